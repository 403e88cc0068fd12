#include "compare/match.h"

#include <CL/cl.h>

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "compare/figures.h"
#include "model/text.h"

namespace clprobe {
namespace {

// What is known of a device's identity. An empty clue matches nothing.
struct Clues {
  std::string family;  // the same for one implementation across its releases
  std::string type;
  std::string name;
  std::string position;
  std::string address;
  std::string driver_version;
  std::string vendor;
  std::string vendor_id;
  std::string compute_units;
  std::string is_cpu;
};

using Clue = std::string Clues::*;

// From the strongest evidence to the weakest; the family must always agree.
const std::vector<std::vector<Clue>>& matching_rounds() {
  static const std::vector<std::vector<Clue>> rounds{
      {&Clues::name, &Clues::address},
      {&Clues::name, &Clues::driver_version, &Clues::position},
      {&Clues::name, &Clues::driver_version},
      {&Clues::name, &Clues::position},
      {&Clues::name},
      {&Clues::type, &Clues::vendor, &Clues::address},
      {&Clues::type, &Clues::vendor, &Clues::compute_units},
      {&Clues::type, &Clues::vendor},
      {&Clues::type, &Clues::vendor_id},
      {&Clues::is_cpu},  // a CPU driver takes the name and the vendor of whatever it runs on
  };
  return rounds;
}

std::string clue_text(const Properties& properties, std::string_view name) {
  const Value* value = properties.find(name);
  return value == nullptr ? "" : property_text(name, *value);
}

// An update may bring the standard query beside AMD's own, and the two read alike.
std::string address_clue(const Properties& properties) {
  std::string clue = clue_text(properties, "CL_DEVICE_PCI_BUS_INFO_KHR");
  if (!clue.empty()) return clue;
  for (const std::string_view name : kAddressProperties) clue += clue_text(properties, name);
  return clue;
}

// Platforms do get renamed. One whose name the other report lacks goes by its vendor.
std::string family_of(const Platform& platform, const std::set<std::string>& other_names) {
  const std::string name(trim(platform.name));
  const std::string vendor = clue_text(platform.properties, "CL_PLATFORM_VENDOR");
  return other_names.contains(name) || vendor.empty() ? "name " + name : "vendor " + vendor;
}

std::vector<Clues> clues_of(const DeviceList& device_list, const DeviceList& other) {
  std::set<std::string> other_names;
  for (const DeviceRef& ref : other.all()) other_names.emplace(trim(ref.platform->name));

  std::vector<Clues> all;
  for (const DeviceRef& ref : device_list.all()) {
    const Properties& properties = ref.device->properties;
    const DeviceType type = device_type(properties);
    Clues clues{.family = family_of(*ref.platform, other_names),
                .type = std::string(name_of(type)),
                .name = "name " + join(split(ref.device->name), " "),
                .position = ref.device->id,
                .driver_version = clue_text(properties, "CL_DRIVER_VERSION"),
                .vendor = clue_text(properties, "CL_DEVICE_VENDOR"),
                .vendor_id = clue_text(properties, "CL_DEVICE_VENDOR_ID"),
                .compute_units = clue_text(properties, "CL_DEVICE_MAX_COMPUTE_UNITS"),
                .is_cpu = type == DeviceType::cpu ? "yes" : ""};
    clues.address = address_clue(properties);
    all.push_back(std::move(clues));
  }
  return all;
}

std::optional<std::vector<std::string>> round_key(const Clues& clues,
                                                  const std::vector<Clue>& round) {
  std::vector<std::string> key{clues.family};
  for (const Clue clue : round) {
    if ((clues.*clue).empty()) return std::nullopt;
    key.push_back(clues.*clue);
  }
  return key;
}

Device stand_in_for(const UnselectedDevice& unselected) {
  constexpr std::array<std::uint64_t, 5> kTypeBits{
      0, CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ACCELERATOR, CL_DEVICE_TYPE_CUSTOM};
  Device device{.id = unselected.id, .name = unselected.name};
  device.properties.set("CL_DEVICE_TYPE", kTypeBits.at(static_cast<std::size_t>(unselected.type)));
  return device;
}

}  // namespace

DeviceList::DeviceList(const Report& report) {
  for (const Platform& platform : report.platforms) {
    for (const Device& device : platform.devices) all_.push_back({&platform, &device});
  }
  stand_ins_.reserve(report.unselected.size());
  for (const UnselectedDevice& unselected : report.unselected) {
    const auto index = parse_number(unselected.id.substr(0, unselected.id.find(':')));
    if (!index || *index >= report.platforms.size()) continue;
    stand_ins_.push_back(stand_in_for(unselected));
    all_.push_back({&report.platforms[*index], &stand_ins_.back(), true});
  }
}

std::vector<DevicePair> match_devices(const DeviceList& before, const DeviceList& after) {
  const std::vector<Clues> old_clues = clues_of(before, after);
  const std::vector<Clues> new_clues = clues_of(after, before);
  std::vector<bool> taken(old_clues.size());
  std::vector<DevicePair> pairs;
  for (const DeviceRef& ref : after.all()) pairs.push_back({nullptr, &ref});

  for (const std::vector<Clue>& round : matching_rounds()) {
    std::multimap<std::vector<std::string>, std::size_t> waiting;
    for (std::size_t i = 0; i < old_clues.size(); ++i) {
      if (auto key = round_key(old_clues[i], round); key && !taken[i]) waiting.emplace(*key, i);
    }
    for (std::size_t i = 0; i < new_clues.size(); ++i) {
      const auto key = round_key(new_clues[i], round);
      if (!key || pairs[i].before != nullptr) continue;
      const auto first = waiting.lower_bound(*key);
      if (first == waiting.end() || first->first != *key) continue;
      pairs[i].before = &before.all()[first->second];
      taken[first->second] = true;
      waiting.erase(first);
    }
  }
  for (std::size_t i = 0; i < taken.size(); ++i) {
    if (!taken[i]) pairs.push_back({&before.all()[i], nullptr});
  }
  return pairs;
}

std::map<std::string, const Device*> audited_twins(const Report& live, const Report& saved) {
  const DeviceList then(saved);
  const DeviceList now(live);
  std::map<std::string, const Device*> twins;
  for (const auto& [before, after] : match_devices(then, now)) {
    if (before == nullptr || after == nullptr) continue;
    const Device& audited = *before->device;
    if (!is_probed(audited)) continue;
    const Device& device = *after->device;
    if (split(audited.name) == split(device.name) &&
        audited.properties.text("CL_DRIVER_VERSION") ==
            device.properties.text("CL_DRIVER_VERSION")) {
      twins[device.id] = &audited;
    }
  }
  return twins;
}

}  // namespace clprobe
