#include "gate/policy_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include "catalog/findings.h"
#include "compare/figures.h"
#include "model/selection.h"
#include "model/text.h"
#include "model/units.h"

namespace clprobe {
namespace {

std::string toml_string(std::string_view text) {
  return '"' + replace_all(replace_all(printable(text), "\\", "\\\\"), "\"", "\\\"") + '"';
}

bool names_device(const std::string& selector, const DeviceRef& ref) {
  return !selector.empty() && printable(selector) == selector &&
         selects(selector, *ref.platform, *ref.device);
}

// A name outlasts a position, but cannot be typed if it holds control characters.
std::string selector_for(const DeviceRef& ref) {
  const std::string name(trim(ref.device->name));
  return names_device(name, ref) ? name : ref.device->id;
}

// Drivers can share a device's name, and one driver can have unlike devices.
std::string narrowest_selector(const DeviceRef& ref, const Roster& roster) {
  for (const std::string& selector : {selector_for(ref), std::string(trim(ref.platform->name))}) {
    const bool names_only_its_like =
        std::all_of(roster.all().begin(), roster.all().end(), [&](const DeviceRef& other) {
          return (other.platform == ref.platform && other.device->name == ref.device->name) ||
                 !names_device(selector, other);
        });
    if (names_device(selector, ref) && names_only_its_like) return selector;
  }
  return ref.device->id;
}

std::string toml_list(std::string_view key, const std::vector<std::string>& items) {
  if (items.empty()) return "";
  std::string text = fmt::format("{} = [\n", key);
  for (const std::string& item : items) text += fmt::format("  {},\n", toml_string(item));
  return text + "]\n";
}

std::string commented_out(std::string_view text) {
  std::string comment;
  for (const std::string& line : split(text, "\n")) comment += fmt::format("# {}\n", line);
  return comment;
}

std::string limit_line(std::string_view probe, std::uint64_t size, std::string_view unit) {
  const std::string figure = unit == "bytes" && !exact_bytes(size).ends_with(" B")
                                 ? toml_string(exact_bytes(size))
                                 : std::to_string(size);
  return fmt::format("limits.{} = {}\n", probe, figure);
}

// The least that every one of the like devices was seen to do.
std::optional<std::uint64_t> safe_size(const ProbeInfo& probe,
                                       const std::vector<const Device*>& devices) {
  std::optional<std::uint64_t> least;
  for (const Device* device : devices) {
    const LimitResult* limit = device->limit(probe.id);
    if (limit == nullptr || limit->works.value_or(0) == 0 ||
        limit->verdict == Verdict::inconclusive || limit->verdict == Verdict::broken) {
      return std::nullopt;
    }
    std::uint64_t size = std::min(*limit->works, limit->reported.value_or(*limit->works));
    // The next run may have less memory or time to work with.
    if (follows_memory(probe.query, device->properties) ||
        limit->stopped_by == Stop::memory_budget || limit->stopped_by == Stop::time) {
      size = std::max<std::uint64_t>(std::bit_floor(size) / 2, 1);
    }
    least = std::min(size, least.value_or(size));
  }
  return least;
}

std::string requirement_text(const std::string& selector, const std::vector<const Device*>& like) {
  const Device& first = *like.front();
  std::string text = fmt::format("[[require]]\ndevice = {}\n", toml_string(selector));
  if (const auto version = opencl_version(first.properties)) {
    text += fmt::format("opencl = \"{}\"\n", version->text());
  }
  std::vector<std::string> features;
  for (const ProbeInfo& probe : all_probe_infos()) {
    const auto works = [&](const Device* device) {
      const FeatureResult* feature = device->feature(probe.id);
      return feature != nullptr && feature->result == Support::works;
    };
    if (probe.beyond_only) continue;
    if (std::all_of(like.begin(), like.end(), works)) {
      features.emplace_back(probe.id);
    } else if (const auto size = safe_size(probe, like)) {
      text += limit_line(probe.id, *size, probe.unit);
    } else if (const auto figure = reported_figure(probe, first.properties); figure > 0U) {
      text += commented_out(fmt::format("{}  # reported, not seen to work",
                                        trim(limit_line(probe.id, *figure, probe.unit))));
    }
  }
  std::vector<std::string> names = extensions(first.properties);
  std::erase_if(names, [](const std::string& name) { return printable(name) != name; });
  return text + toml_list("features", features) + toml_list("extensions", names);
}

constexpr std::string_view kPolicyHeader =
    R"(# What this project needs of its OpenCL devices: clprobe check --policy FILE
#
# Each [[require]] lists what one kind of device offers today. Delete what you do not need, and
# lower the rest to what you do. Sizes that depend on free memory are already lowered.
#
# device      as -d: a type such as "gpu", or part of a name; leave it out for every device
# limits      at least this size must be seen to work; units are binary
# features    these probes must end as "works"; `clprobe explain` lists all ids
# extensions  the device must list these
)";

constexpr std::string_view kPolicySeverities = R"(
# Change how severe a finding is: "note", "warning" or "error".
[severity]
# huge-constant-buffer = "error"

# A waiver accepts a finding, which stays visible. `subject` and `device` narrow it, and
# `until = 2030-12-31` ends it.
)";

}  // namespace

std::string waiver_text(std::string_view finding, std::string_view subject,
                        const DeviceRef& where) {
  std::string text = fmt::format("[[waive]]\nfinding = {}\n", toml_string(finding));
  if (!trim(subject).empty()) text += fmt::format("subject = {}\n", toml_string(subject));
  if (where.device != nullptr && !selector_for(where).empty()) {
    text += fmt::format("device = {}\n", toml_string(selector_for(where)));
  }
  return text + "reason = \"Say why this is acceptable\"\n";
}

std::string starter_policy(const Report& report) {
  const Roster roster(report);
  std::vector<std::pair<std::string, const DeviceRef*>> kinds;
  std::map<std::string, std::vector<const Device*>> like;
  std::set<std::string> waivers;
  const auto offer_waivers = [&](const std::vector<Finding>& findings, const DeviceRef& where) {
    for (const Finding& finding : findings) {
      if (finding.severity == Severity::note || find_finding_info(finding.id) == nullptr) continue;
      waivers.insert(waiver_text(finding.id, finding.subject, where));
    }
  };
  offer_waivers(report.findings, {});
  for (const DeviceRef& ref : roster.all()) {
    if (ref.left_out) continue;
    const std::string selector = narrowest_selector(ref, roster);
    if (like[selector].empty()) kinds.emplace_back(selector, &ref);
    like[selector].push_back(ref.device);
    offer_waivers(ref.device->findings, ref);
  }

  std::string text(kPolicyHeader);
  for (const auto& [selector, ref] : kinds) {
    text += fmt::format("\n# {} ({}), on {}\n{}", printable(ref->device->name),
                        name_of(device_type(ref->device->properties)),
                        printable(ref->platform->name), requirement_text(selector, like[selector]));
  }
  text += kPolicySeverities;
  text += waivers.empty() ? "# For example:\n" : "# These findings fail the gate today:\n";
  if (waivers.empty()) waivers.insert(waiver_text("limit-refused", "local-memory", {}));
  for (const std::string& waiver : waivers) text += "\n" + commented_out(waiver);
  return text;
}

}  // namespace clprobe
