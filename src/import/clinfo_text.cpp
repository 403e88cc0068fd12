#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <utility>

#include "catalog/properties.h"
#include "import/dump.h"
#include "import/rows.h"
#include "model/lists.h"
#include "model/text.h"

namespace clprobe {
namespace {

bool holds(const Reading& reading, std::string_view name) {
  return reading.properties.find(name) != nullptr;
}

// Whether `text` gives each of the device's extensions a version, the last of them in full.
bool versions_all_of(std::string_view text, const Properties& device) {
  const std::vector<std::string> words = split(text, " \t:");
  if (words.empty() || !(text.ends_with(')') || parse_number(words.back()) >= 0x400000))
    return false;
  const std::set<std::string_view> listed(words.begin(), words.end());
  return std::ranges::all_of(extensions(device),
                             [&](const std::string& name) { return listed.contains(name); });
}

// Whether the entry in which the input ends shows that it is whole. `earlier` is its device's.
bool is_evidently_whole(const ClinfoEntry& entry, const Properties& earlier) {
  if (entry.name == "CL_DEVICE_EXTENSIONS_WITH_VERSION")
    return versions_all_of(entry.text, earlier);
  if (entry.name == "CL_DEVICE_EXTENSIONS") {
    // It is the very last line of AMD's layout. These are the names with which AMD's drivers end
    // it.
    constexpr std::array kLastNames{"cl_amd_assembly_program", "cl_amd_planar_yuv",
                                    "cl_khr_gl_event"};
    const std::string last = entry.text.substr(entry.text.rfind(' ') + 1);
    return entry.label.text.ends_with(':') && contains(kLastNames, last);
  }
  const PropertyInfo* info = find_property(entry.name);
  if (info == nullptr) return false;
  return info->type == PropertyType::boolean ||
         (info->is_figure() && entry.text.find(' ') != entry.text.npos);
}

// Sorts entries into runs, platforms and devices. It goes by what an entry is and not by counts,
// since any part of the text may be missing.
class DumpBuilder {
 public:
  void take(const ClinfoEntry& entry) {
    const bool is_platform_row = entry.name.starts_with("CL_PLATFORM_");
    switch (entry.label.kind) {
      case RowKind::platform_count:
        if (const auto count = parse_number(entry.text)) {
          start_run();
          dump_.platform_count = count;
        }
        break;
      case RowKind::device_count:
        if (const auto count = parse_number(entry.text)) start_section().device_count = count;
        break;
      case RowKind::offline_device_count:
        skips_devices_ = true;
        break;
      case RowKind::null_behaviour:
        dump_.has_ending = true;
        break;
      case RowKind::foreign:
        is_foreign_ = true;
        break;
      case RowKind::ignored:
        if (last_device() != nullptr && !dump_.has_ending) dump_.unread.push_back(entry.name);
        break;
      default:
        if (!entry.label.text.ends_with(':') || entry.text.starts_with("CL_DEVICE_TYPE_")) {
          is_surely_clinfo_ = true;
        }
        if (entry.name.starts_with("CL_ICDL_")) {
          Dump::store(dump_.loader, entry.name, entry.text);
          dump_.has_ending = true;
        } else if (is_platform_row) {
          take_platform_row(entry);
        } else {
          take_device_row(entry);
        }
    }
  }

  std::vector<Dump> finish() {
    start_run();
    return std::move(dumps_);
  }

 private:
  void start_run() {
    if (platform_name_ && !dump_.has_ending) {
      dump_.sections.empty() ? list_platform_name() : void(start_section());
    }
    std::size_t rows = 0;
    for (const Reading& platform : dump_.platforms) rows += platform.properties.all().size();
    std::set<std::string> described;
    for (DeviceSection& section : dump_.sections) {
      // Stray rows make no device, and nor does the closing section's bare repeat of a name.
      std::erase_if(section.devices, [&](const DumpedDevice& device) {
        const auto name = device.properties.text("CL_DEVICE_NAME");
        const std::size_t size = device.properties.all().size();
        if (name && size > 1) described.insert(*name);
        return !section.device_count &&
               (name ? size == 1 && described.contains(*name) : size < kFewestRows);
      });
      for (const DumpedDevice& device : section.devices) rows += device.properties.all().size();
    }
    if ((dump_.platform_count || rows >= kFewestRows) && (is_surely_clinfo_ || !is_foreign_)) {
      dumps_.push_back(std::move(dump_));
    }
    is_foreign_ = is_surely_clinfo_ = false;
    dump_ = {};
    platform_name_.reset();
    skips_devices_ = false;
  }

  // Rows of platforms or devices after the end of a run belong to a run whose start is missing.
  void start_headless_run() {
    auto name = std::exchange(platform_name_, std::nullopt);
    start_run();
    platform_name_ = std::move(name);
  }

  DeviceSection& start_section() {
    if (dump_.has_ending) start_headless_run();
    skips_devices_ = false;
    return dump_.sections.emplace_back(DeviceSection{std::exchange(platform_name_, std::nullopt)});
  }

  void store(Reading& reading, const ClinfoEntry& entry) {
    if (entry.may_be_cut && !is_evidently_whole(entry, reading.properties)) {
      dump_.ends_inside_row = true;
    } else if (!Dump::store(reading, entry.name, entry.text) && !entry.text.empty()) {
      dump_.unread.push_back(entry.name);
    }
  }

  Reading& platform_for(std::string_view name) {
    if (dump_.platforms.empty() || holds(dump_.platforms.back(), name) ||
        (is_first_platform_row(name) && !dump_.platforms.back().properties.all().empty())) {
      dump_.platforms.emplace_back();
    }
    return dump_.platforms.back();
  }

  bool is_first_platform_row(std::string_view name) const {
    return name == (is_amd_layout_ ? "CL_PLATFORM_PROFILE" : "CL_PLATFORM_NAME");
  }

  void list_platform_name() {
    if (!platform_name_) return;
    platform_for("CL_PLATFORM_NAME").properties.set("CL_PLATFORM_NAME", *platform_name_);
    platform_name_.reset();
  }

  // A platform's name is a row of the list, the heading of its devices, or part of the closing
  // section. Only the next entry tells which.
  void take_platform_row(const ClinfoEntry& entry) {
    is_amd_layout_ = entry.label.text.ends_with(':');
    if (entry.name == "CL_PLATFORM_NAME") {
      if (dump_.sections.empty() && !dump_.has_ending) list_platform_name();
      if (!entry.may_be_cut) platform_name_ = entry.text;
      return;
    }
    if (dump_.has_ending || !dump_.sections.empty()) start_headless_run();
    list_platform_name();
    store(platform_for(entry.name), entry);
  }

  DumpedDevice* last_device() {
    const bool has_one = !dump_.sections.empty() && !dump_.sections.back().devices.empty();
    return has_one ? &dump_.sections.back().devices.back() : nullptr;
  }

  bool starts_device(const ClinfoEntry& entry, const DumpedDevice& last) const {
    if (!entry.tag.empty() && entry.tag != device_tag_) return true;
    const bool is_first_row =
        entry.name == (entry.label.text.ends_with(':') ? "CL_DEVICE_TYPE" : "CL_DEVICE_NAME");
    return is_first_row || (last.has_last_row && holds(last, entry.name));
  }

  void take_device_row(const ClinfoEntry& entry) {
    const bool is_amd_row = entry.label.text.ends_with(':');
    // rocminfo, which people paste beside clinfo, has "Device Type: GPU".
    if (is_amd_row && entry.name == "CL_DEVICE_TYPE" && !entry.text.starts_with("CL_")) return;
    if (dump_.has_ending || (skips_devices_ && !platform_name_)) return;
    DumpedDevice* device = platform_name_ ? nullptr : last_device();
    if (entry.label.commonplace && (device == nullptr || device->has_last_row)) {
      if (dump_.platform_count > 0U && dump_.platforms.empty()) is_foreign_ = true;
      return;
    }

    if (platform_name_ || dump_.sections.empty()) start_section();
    if (device == nullptr || starts_device(entry, *device)) {
      device = &dump_.sections.back().devices.emplace_back();
    }
    device_tag_ = entry.tag;
    store(*device, entry);
    if (entry.name != "CL_DEVICE_EXTENSIONS") return;
    device->has_last_row = true;
    if (entry.may_be_cut && dump_.lacks_devices()) device->properties.erase(entry.name);
  }

  std::vector<Dump> dumps_;
  Dump dump_;
  std::optional<std::string> platform_name_;  // seen, and not yet placed
  std::string device_tag_;
  bool is_amd_layout_ = false;
  bool is_foreign_ = false;        // the run has a row where no clinfo prints it
  bool is_surely_clinfo_ = false;  // and one that hardly any other program prints
  bool skips_devices_ = false;     // AMD's offline devices are compiler targets, not hardware
};

}  // namespace

std::vector<Dump> read_clinfo_text(std::string_view text) {
  DumpBuilder builder;
  read_entries(text, [&](const ClinfoEntry& entry) { builder.take(entry); });
  return builder.finish();
}

}  // namespace clprobe
