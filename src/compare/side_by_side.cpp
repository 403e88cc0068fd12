#include "compare/side_by_side.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "compare/figures.h"
#include "model/text.h"
#include "model/units.h"
#include "registry.h"

namespace clprobe {
namespace {

// One subject, with a value for each device.
class Sheet {
 public:
  struct Line {
    DeviceDifference difference;
    Impact impact = Impact::cosmetic;
    std::set<std::string> seen;  // what the values amount to, without what a budget did to them
  };

  explicit Sheet(std::size_t columns) : columns_(columns) {}

  Line& line(DifferenceKind kind, const std::string& subject) {
    const auto [entry, is_new] = index_of_.try_emplace({kind, subject}, lines_.size());
    if (is_new) lines_.push_back({{kind, subject, std::vector<std::string>(columns_)}});
    return lines_[entry->second];
  }

  Line& put(DifferenceKind kind, const std::string& subject, std::size_t column,
            std::string value) {
    Line& found = line(kind, subject);
    found.seen.insert(value);
    found.difference.values[column] = std::move(value);
    return found;
  }

  // For a device that is known to have nothing but what it has put there.
  void fill(DifferenceKind kind, std::size_t column, const std::string& value) {
    for (Line& each : lines_) {
      if (each.difference.kind != kind || !each.difference.values[column].empty()) continue;
      each.difference.values[column] = value;
      each.seen.insert(value);
    }
  }

  std::vector<DeviceDifference> differences() && {
    std::erase_if(lines_, [](const Line& each) {
      const std::vector<std::string>& values = each.difference.values;
      const bool is_untried_somewhere = each.difference.kind == DifferenceKind::fault &&
                                        std::count(values.begin(), values.end(), "") > 0;
      return each.seen.size() < 2 && !is_untried_somewhere;
    });
    std::stable_sort(lines_.begin(), lines_.end(), [](const Line& a, const Line& b) {
      return std::tie(a.difference.kind, b.impact) < std::tie(b.difference.kind, a.impact);
    });
    std::vector<DeviceDifference> all;
    all.reserve(lines_.size());
    for (Line& each : lines_) all.push_back(std::move(each.difference));
    return all;
  }

 private:
  std::size_t columns_;
  std::vector<Line> lines_;
  std::map<std::pair<DifferenceKind, std::string>, std::size_t> index_of_;
};

std::string sized(std::uint64_t figure, std::string_view unit) {
  if (unit != "bytes") return grouped(figure);
  return figure < kMiB ? exact_bytes(figure) : scaled_bytes(figure);
}

void note_fault(Sheet::Line& line, Impact impact) {
  line.difference.kind = DifferenceKind::fault;
  line.impact = std::max(line.impact, impact);
}

// A limit is its reported figure, unless a probe found less. Figures that follow the machine's
// memory drift, and a listing's may be rounded, so those count as equal within their error.
void add_limits(Sheet& sheet, std::size_t column, const std::vector<const Device*>& devices,
                const std::vector<ProbeInfo>& probes) {
  const Device& device = *devices[column];
  for (const ProbeInfo& probe : probes) {
    const std::string subject(probe.id);
    const LimitResult* tried = device.limit(probe.id);
    if (tried != nullptr &&
        (tried->verdict == Verdict::below || tried->verdict == Verdict::broken)) {
      const std::string text =
          tried->works ? "fails past " + sized(*tried->works, probe.unit) : "broken";
      Sheet::Line& line = sheet.put(DifferenceKind::limit, subject, column, text);
      const bool is_grave =
          std::any_of(device.findings.begin(), device.findings.end(), [&](const Finding& one) {
            return one.subject == subject && one.severity > Severity::note;
          });
      if (is_grave) note_fault(line, Impact::common);
      continue;
    }
    const auto figure = reported_figure(probe, device.properties);
    if (!figure) continue;
    const auto error_of = [&](const Device& one) {
      const auto unit = one.rounded.find(std::string(probe.query));
      return unit != one.rounded.end() ? unit->second : 0;
    };
    const auto first = std::find_if(devices.begin(), devices.end(), [&](const Device* other) {
      const auto theirs = reported_figure(probe, other->properties);
      const std::uint64_t error =
          std::max({error_of(device), error_of(*other), std::uint64_t{1},
                    follows_memory(probe.query, device.properties) ? *figure / 20 : 0});
      return theirs && std::max(*theirs, *figure) - std::min(*theirs, *figure) < error;
    });
    Sheet::Line& line = sheet.line(DifferenceKind::limit, subject);
    // A second probe of one figure has a line only where it fails.
    const bool is_second =
        &probe != &*std::find_if(probes.begin(), probes.end(), [&](const ProbeInfo& one) {
          return one.query == probe.query && one.element == probe.element;
        });
    line.seen.insert(
        is_second ? "" : std::to_string(reported_figure(probe, (*first)->properties).value_or(0)));
    line.difference.values[column] =
        (error_of(device) > 0 ? "about " : "") + sized(*figure, probe.unit);
  }
}

// Only a case that fails somewhere has a line of its own.
void add_features(Sheet& sheet, std::size_t column, const Device& device,
                  const std::set<std::string>& failing) {
  for (const FeatureResult& feature : device.features) {
    bool is_told = false;
    for (const CaseResult& one : cases_of(feature, device.properties)) {
      if (!failing.contains(one.id) || one.result == Support::not_run ||
          one.result == Support::inconclusive) {
        continue;
      }
      is_told = is_told || one.result == Support::broken;
      note_fault(sheet.put(DifferenceKind::fault, one.id, column, std::string(name_of(one.result))),
                 one.impact);
    }
    if (feature.result == Support::inconclusive || feature.result == Support::not_run) continue;
    const bool is_broken = feature.result == Support::broken;
    Sheet::Line& line = sheet.line(DifferenceKind::feature, feature.probe);
    line.difference.values[column] = name_of(feature.result);
    line.seen.emplace(is_broken && is_told ? "works" : name_of(feature.result));
    if (is_broken && !is_told) note_fault(line, Impact::common);
  }
}

void add_description(Sheet& sheet, std::size_t column, const Device& device,
                     const std::set<std::string_view>& limits) {
  const Properties& properties = device.properties;
  if (const auto version = opencl_version(properties)) {
    sheet.put(DifferenceKind::feature, "OpenCL", column, version->text());
  }
  if (const auto version =
          parse_version(properties.text("CL_DEVICE_OPENCL_C_VERSION").value_or(""))) {
    sheet.put(DifferenceKind::feature, "OpenCL C", column, version->text());
  }
  for (const std::string& name : extensions(properties))
    sheet.put(DifferenceKind::extension, name, column, "yes");
  for (const NamedVersion& one :
       properties.versions("CL_DEVICE_OPENCL_C_FEATURES").value_or(std::vector<NamedVersion>())) {
    sheet.put(DifferenceKind::extension, one.name, column, "yes");
  }
  constexpr std::array<std::string_view, 6> kNeeded{
      "CL_DEVICE_IMAGE_SUPPORT", "CL_DEVICE_COMPILER_AVAILABLE",
      "CL_DEVICE_ADDRESS_BITS",  "CL_DEVICE_ENDIAN_LITTLE",
      "CL_DEVICE_PROFILE",       "CL_DEVICE_MEM_BASE_ADDR_ALIGN"};
  for (const auto& [name, value] : properties.all()) {
    if (limits.contains(name) || !is_comparable(name) ||
        name.find("_EXTENSIONS") != std::string::npos || name == "CL_DEVICE_OPENCL_C_FEATURES" ||
        name == "CL_DEVICE_NAME" || name == "CL_DRIVER_VERSION") {
      continue;
    }
    const bool is_needed = std::count(kNeeded.begin(), kNeeded.end(), name) > 0;
    const std::string text = property_text(name, value);
    sheet.put(is_needed ? DifferenceKind::feature : DifferenceKind::property, name, column,
              text.empty() ? "none" : text);
  }
  for (const Finding& finding : device.findings) {
    if (finding.impact != Impact::common || known_probe(finding.subject) != nullptr ||
        device.feature(finding.subject) != nullptr) {
      continue;
    }
    if (finding.severity == Severity::note && !limits.contains(finding.subject)) continue;
    sheet.put(DifferenceKind::finding, finding.id, column, std::string(name_of(finding.severity)));
  }
}

}  // namespace

DeviceComparison compare_devices(const std::vector<std::pair<std::string, Report>>& reports) {
  DeviceComparison comparison;
  std::vector<const Device*> devices;
  std::set<std::string> failing;
  for (const auto& [file, report] : reports) {
    for (const Platform& platform : report.platforms) {
      for (const Device& device : platform.devices) {
        devices.push_back(&device);
        comparison.devices.push_back(
            {file, device.id, device.name, platform.name,
             std::string(trim(device.properties.text("CL_DRIVER_VERSION").value_or(""))),
             !device.limits.empty() || !device.features.empty()});
        for (const FeatureResult& feature : device.features) {
          for (const CaseResult& one : cases_of(feature, device.properties)) {
            if (one.result == Support::broken) failing.insert(one.id);
          }
        }
      }
    }
  }
  std::vector<ProbeInfo> probes{
      {.id = "global-memory", .query = "CL_DEVICE_GLOBAL_MEM_SIZE", .unit = "bytes"}};
  for (const ProbeInfo& probe : all_probe_infos()) {
    if (!probe.query.empty() && !probe.beyond_only) probes.push_back(probe);
  }
  std::set<std::string_view> limits;
  for (const ProbeInfo& probe : probes) limits.insert(probe.query);

  Sheet sheet(devices.size());
  for (std::size_t column = 0; column < devices.size(); ++column) {
    add_limits(sheet, column, devices, probes);
    add_features(sheet, column, *devices[column], failing);
    add_description(sheet, column, *devices[column], limits);
  }
  for (std::size_t column = 0; column < devices.size(); ++column) {
    sheet.fill(DifferenceKind::finding, column, "none");
    if (!extensions(devices[column]->properties).empty())
      sheet.fill(DifferenceKind::extension, column, "no");
  }
  comparison.differences = std::move(sheet).differences();
  comparison.matters = !comparison.differences.empty() &&
                       comparison.differences.front().kind != DifferenceKind::property;
  return comparison;
}

}  // namespace clprobe
