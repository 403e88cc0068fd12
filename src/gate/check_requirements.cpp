// A policy's [[require]] tables. A claim can fail a requirement, but only a probe can meet one.

#include <fmt/core.h>

#include "compare/figures.h"
#include "gate/check_list.h"
#include "model/selection.h"
#include "model/text.h"
#include "model/units.h"

namespace clprobe {
namespace {

struct Assessment {
  std::optional<bool> met;  // empty if the report cannot tell
  std::string evidence;     // a clause
  std::string advice;       // empty for the catalogue's
};

Assessment not_run(const ProbeInfo& probe, const Report& report) {
  if (report.source == Source::imported) {
    return {std::nullopt, "clinfo output shows only what a driver claims",
            "Run `clprobe check` on the device itself, or on a report of `clprobe audit` from it."};
  }
  return {std::nullopt, "the probe was not run",
          probe.beyond_only
              ? "This probe runs only with --beyond."
              : fmt::format("Run an audit whose --probe and --skip let {} run.", probe.id)};
}

Assessment stopped_short(const LimitResult& limit, std::uint64_t need) {
  const std::string seen =
      "it was seen to work only up to " + quantity(limit.works.value_or(0), limit.unit);
  switch (limit.stopped_by) {
    case Stop::memory_budget:
      return {std::nullopt, "the memory budget stopped the probe, so " + seen,
              limit.unit == "bytes" ? fmt::format("Raise --memory-budget to somewhat more than {}.",
                                                  scaled_bytes(need))
                                    : "Raise --memory-budget."};
    case Stop::time:
      return {std::nullopt, "the probe ran out of time, so " + seen, "Raise --probe-time."};
    default:
      return {std::nullopt,
              limit.reason.empty() ? seen : fmt::format("{} ({})", seen, limit.reason)};
  }
}

Assessment assess_limit(const ProbeInfo& probe, std::uint64_t need, const Device& device,
                        const Report& report) {
  const LimitResult* limit = device.limit(probe.id);
  const auto amount = [&](std::uint64_t size) { return quantity(size, probe.unit); };
  const bool decided = limit != nullptr && limit->verdict != Verdict::inconclusive;
  if (decided) {
    if (limit->verdict == Verdict::unsupported) return {false, "the device does not support it"};
    if (limit->verdict == Verdict::broken) return {false, "it fails at any size"};
    if (limit->works >= need) return {true, "it works up to " + amount(*limit->works)};
    const bool fell_short = limit->verdict == Verdict::below && limit->exact;
    if (fell_short || (limit->failure && limit->failure->size && limit->failure->size <= need)) {
      return {false, "it works only up to " + amount(limit->works.value_or(0))};
    }
  }
  const auto reported = limit != nullptr && limit->reported
                            ? limit->reported
                            : reported_figure(probe, device.properties);
  if (reported && *reported < need) return {false, "the device reports only " + amount(*reported)};
  if (limit == nullptr) return not_run(probe, report);
  if (!decided) {
    return {std::nullopt, fmt::format("the probe was inconclusive ({})", limit->reason),
            limit->stopped_by == Stop::memory_budget ? "Raise --memory-budget." : ""};
  }
  return stopped_short(*limit, need);
}

Assessment assess_feature(const ProbeInfo& probe, const Device& device, const Report& report) {
  const FeatureResult* feature = device.feature(probe.id);
  if (feature == nullptr) return not_run(probe, report);
  std::string evidence = fmt::format("the probe ended as {}", name_of(feature->result));
  if (!feature->reason.empty()) evidence += fmt::format(" ({})", feature->reason);
  if (feature->result == Support::inconclusive) return {std::nullopt, evidence};
  return {feature->result == Support::works, evidence};
}

Assessment assess_extension(const std::string& name, const DeviceRef& ref) {
  const Properties& properties = ref.device->properties;
  if (has_extension(properties, name)) return {true, "the device lists it"};
  if (has_extension(ref.platform->properties, name)) return {true, "the platform lists it"};
  if (!properties.text("CL_DEVICE_EXTENSIONS")) {
    return {std::nullopt, "the report lacks the device's extensions"};
  }
  const std::string closest = nearest(name, extensions(properties));
  return {false, closest.empty()
                     ? "the device lists no extension"
                     : fmt::format("the device does not list it (the nearest is {})", closest)};
}

Assessment assess_version(const Version& need, const Device& device) {
  const auto version = opencl_version(device.properties);
  if (!version) return {std::nullopt, "the report lacks the device's version"};
  return {*version >= need, "the device has " + version->text()};
}

void check_requirement(const Requirement& requirement, const DeviceRef& ref, const Report& report,
                       CheckList& checklist) {
  const auto enter = [&](const std::string& subject, const std::string& need,
                         const Assessment& assessment) {
    const std::string message =
        fmt::format("The policy requires {}, {} {}.", need, assessment.met == true ? "and" : "but",
                    assessment.evidence);
    constexpr CheckKind kKind = CheckKind::requirement;
    GateCheck& check =
        !assessment.met
            ? checklist.add_undecided(ref, kKind, "requirement-untested", subject, message)
        : *assessment.met
            ? checklist.add_passed(ref, kKind, subject, message)
            : checklist.add_error(ref, kKind, "requirement-not-met", subject, message);
    if (!assessment.advice.empty()) check.advice = assessment.advice;
  };
  if (requirement.opencl) {
    enter("opencl", "OpenCL " + requirement.opencl->text(),
          assess_version(*requirement.opencl, *ref.device));
  }
  for (const auto& [id, size] : requirement.limits) {
    const ProbeInfo& probe = *known_probe(id);
    enter(id, fmt::format("{} of {}", id, quantity(size, probe.unit)),
          assess_limit(probe, size, *ref.device, report));
  }
  for (const std::string& id : requirement.features) {
    enter(id, id, assess_feature(*known_probe(id), *ref.device, report));
  }
  for (const std::string& name : requirement.extensions) {
    enter(name, name, assess_extension(name, ref));
  }
}

void report_no_match(const std::string& selector, bool left_out, const Report& report,
                     CheckList& checklist) {
  const std::string message =
      fmt::format("The policy requires a device that matches \"{}\", but {}.", selector,
                  left_out ? "-d left it out" : "there is none");
  if (report.complete || left_out) {
    checklist.add_error({}, CheckKind::requirement, "required-device-missing", selector, message);
  } else {
    checklist.add_undecided({}, CheckKind::requirement, "requirement-untested", selector, message);
  }
}

}  // namespace

void check_requirements(const Report& report, const Roster& roster, const GateTerms& terms,
                        CheckList& checklist) {
  for (const Requirement& requirement : terms.policy.requirements) {
    const std::string& selector = requirement.device;
    bool matched = false;
    bool left_out = false;
    for (const DeviceRef& ref : roster.all()) {
      if (!selector.empty() && !selects(selector, *ref.platform, *ref.device)) continue;
      (ref.left_out ? left_out : matched) = true;
      if (!ref.left_out) {
        check_requirement(requirement, ref, report, checklist);
      } else if (is_asked_for(ref, terms.asked)) {
        checklist
            .add_undecided(
                ref, CheckKind::requirement, "requirement-untested", "device",
                "The policy has requirements for this device, but the audit left it out.")
            .advice = "Audit it too, or give `check` the same -d as the audit.";
      }
    }
    if (selector.empty()) continue;
    if (matched) {
      checklist.add_passed({}, CheckKind::requirement, selector,
                           fmt::format("A device matches \"{}\".", selector));
    } else {
      report_no_match(selector, left_out, report, checklist);
    }
  }
}

}  // namespace clprobe
