#include "gate/policy_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include "cases/registry.h"
#include "clprobe/errors.h"
#include "compare/evidence.h"
#include "compare/figures.h"
#include "fit/fit.h"
#include "fit/resources.h"
#include "gate/gate.h"
#include "model/lists.h"
#include "model/selection.h"
#include "model/text.h"
#include "model/total_needs.h"
#include "model/units.h"

namespace clprobe {
namespace {

std::string toml_string(std::string_view text) {
  const std::string escaped = replace_all(replace_all(printable(text), "\\", "\\\\"), "\"", "\\\"");
  return '"' + replace_all(escaped, "##[", "##\\u005b") + '"';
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
std::string narrowest_selector(const DeviceRef& ref, const DeviceList& device_list) {
  for (const std::string& selector : {selector_for(ref), std::string(trim(ref.platform->name))}) {
    const bool names_only_its_like =
        std::ranges::all_of(device_list.all(), [&](const DeviceRef& other) {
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
  const std::string figure =
      unit == "bytes" && size % kKiB == 0 ? toml_string(exact_bytes(size)) : std::to_string(size);
  return fmt::format("limits.{} = {}\n", probe, figure);
}

// The least that every one of the like devices was seen to do.
std::optional<std::uint64_t> safe_size(const ProbeInfo& probe,
                                       const std::vector<const Device*>& devices) {
  std::optional<std::uint64_t> least;
  for (const Device* device : devices) {
    const KnownLimit known = known_limit(probe, *device);
    if (known.works == 0) return std::nullopt;
    std::uint64_t size = std::min(known.works, known.reported.value_or(known.works));
    // The next run may have less memory or time to work with.
    const Stop stop = device->limit(probe.id)->stopped_by;
    if (follows_memory(probe.query, device->properties) || stop == Stop::memory_budget ||
        stop == Stop::time) {
      size = std::max<std::uint64_t>(std::bit_floor(size) / 2, 1);
    }
    least = std::min(size, least.value_or(size));
  }
  return least;
}

std::string requirement_text(const std::string& selector, const std::vector<const Device*>& like) {
  const Device& first = *like.front();
  std::string text = fmt::format("[[require]]\ndevice = {}\n", toml_string(selector));
  std::optional<Version> version = opencl_version(first.properties);
  std::map<std::string, std::size_t> listings;  // by extension
  for (const Device* device : like) {
    version = std::min(version, opencl_version(device->properties));
    const std::vector<std::string> listed = extensions(device->properties);
    for (const std::string& name : std::set(listed.begin(), listed.end())) ++listings[name];
  }
  if (version) text += fmt::format("opencl = \"{}\"\n", version->text());
  std::vector<std::string> features;
  for (const ProbeInfo& probe : all_probe_infos()) {
    const auto works = [&](const Device* device) {
      const FeatureResult* feature = device->feature(probe.id);
      return feature != nullptr && feature->result == Support::works &&
             contradiction(*feature).empty() && std::ranges::none_of(feature->cases, is_left_out);
    };
    if (probe.beyond_only || probe.deep) continue;
    if (std::ranges::all_of(like, works)) {
      features.emplace_back(probe.id);
    } else if (const auto size = safe_size(probe, like)) {
      text += limit_line(probe.id, *size, probe.unit);
    } else if (const auto figure = reported_figure(probe, first.properties); figure > 0U) {
      text += commented_out(fmt::format("{}  # reported, not seen to work",
                                        trim(limit_line(probe.id, *figure, probe.unit))));
    }
  }
  std::vector<std::string> names;
  for (const auto& [name, count] : listings) {
    if (count == like.size() && printable(name) == name && name.find(',') == std::string::npos)
      names.push_back(name);
  }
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
# features    these probes or cases must end as "works"; `clprobe explain` lists all ids
# extensions  the device must list these
#
# To cap what a device may claim: reported_at_most.constant-buffer = "1 GiB"
)";

constexpr std::string_view kNeedsHeader =
    R"(# What a watched program needs of its OpenCL devices: clprobe check --policy FILE
#
# These are the sizes of one run. Raise those that grow with the program's input, and lower those
# that it chose to suit the device. Each must be seen to work; units are binary.

[[require]]
# device = "gpu"  # a type, or part of a name; without it, every device must meet these
)";

std::string needs_text(Watch watch) {
  // A group that the program sized from a query is no requirement.
  for (WatchedKernel& kernel : watch.kernels) {
    std::erase_if(kernel.needs.amounts,
                  [](const Need& need) { return need.asked && is_of_group(need.resource); });
  }
  const Needs total = total_needs(watch);
  if (total.amounts.empty())
    throw UserError("the watched program used no device, so it has no needs to make a policy of");
  std::string text(kNeedsHeader);
  // Any device that is older cannot compile that language.
  if (total.language.starts_with("CL")) {
    if (const auto version = parse_version(total.language.substr(2)))
      text += fmt::format("opencl = \"{}\"\n", version->text());
  }
  std::map<std::string, std::uint64_t> sizes;  // by probe, which two resources may share
  for (const Need& need : total.amounts) {
    const std::vector<std::string> probes = split(info_of(need.resource).probes);
    if (!probes.empty()) sizes[probes.back()] = std::max(sizes[probes.back()], need.amount);
  }
  for (const auto& [id, size] : sizes) {
    const ProbeInfo& probe = *known_probe(id);
    const std::string line = limit_line(id, size, probe.unit);
    text +=
        probe.beyond_only ? fmt::format("# {}  # probed only with --beyond\n", trim(line)) : line;
  }
  std::vector<std::string> names = total.extensions;
  std::erase_if(names, [](const std::string& name) { return !name.starts_with("cl_"); });
  if (has_unknown_extensions(watch))
    text += "# It may need more extensions: clprobe did not see the whole source of each build.\n";
  return text + toml_list("extensions", names);
}

constexpr std::string_view kPolicySeverities = R"(
# Change how severe a finding is: "note", "warning" or "error".
[severity]
# huge-constant-buffer = "error"

# A waiver accepts a finding, which stays visible. `cause`, `subject` and `device` narrow it, and
# `until = 2030-12-31` ends it.
)";

constexpr std::size_t kCommentWidth = 98;

// A waiver for each finding that would fail the gate. Those of a dead device are only offered.
std::string starter_waivers(const Report& report) {
  std::set<std::string> dead;
  for (const Device* device : report.devices()) {
    if (is_dead(*device)) dead.insert(device->id);
  }
  const GateResult result =
      judge_gate(report, {.offered_reason = "Known when this policy was written"});
  std::string text;
  std::set<std::string> written;
  for (const GateCheck* check : result.worst_first()) {
    const bool is_idle = dead.contains(check->device) && check->subject != kSmokeProbe &&
                         check->status == CheckStatus::undecided;
    if (check->waiver.empty() || is_idle || !written.insert(check->waiver).second) continue;
    text += "\n" + commented_out(join(wrap(printable(check->message), kCommentWidth), "\n"));
    text += dead.contains(check->device) ? commented_out(check->waiver) : check->waiver;
  }
  if (!text.empty())
    return "# These findings fail the gate today. Delete those that you cannot live with.\n" + text;
  const Waiver example{
      .finding = "limit-refused", .subject = "local-memory", .reason = GateTerms().offered_reason};
  return "# For example:\n\n" + commented_out(waiver_text(example, {}));
}

}  // namespace

std::string waiver_text(const Waiver& waiver, const DeviceRef& where) {
  std::string text = "[[waive]]\n";
  const auto add = [&](std::string_view key, std::string_view value) {
    if (!trim(value).empty()) text += fmt::format("{} = {}\n", key, toml_string(value));
  };
  add("finding", waiver.finding);
  add("cause", waiver.cause);
  add("subject", waiver.subject);
  if (where.device != nullptr) add("device", selector_for(where));
  add("reason", waiver.reason);
  return text;
}

std::string starter_policy(const Report& report) {
  if (report.watch)
    return fmt::format("{}{}{}", needs_text(*report.watch), kPolicySeverities,
                       starter_waivers(report));
  const DeviceList device_list(report);
  std::vector<DeviceRef> audited = device_list.all();
  std::erase_if(audited, [](const DeviceRef& ref) { return ref.left_out; });
  const auto selector = [&](const DeviceRef& ref) { return narrowest_selector(ref, device_list); };

  std::string text(kPolicyHeader);
  for (const std::vector<DeviceRef>& like : grouped_by(audited, selector)) {
    const DeviceRef& ref = like.front();
    text +=
        fmt::format("\n# {} ({}), on {}\n", printable(ref.device->name),
                    name_of(device_type(ref.device->properties)), printable(ref.platform->name));
    text += requirement_text(selector(ref), transformed(like, &DeviceRef::device));
  }
  return fmt::format("{}{}{}", text, kPolicySeverities, starter_waivers(report));
}

}  // namespace clprobe
