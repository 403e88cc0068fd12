// Why there are no devices, or fewer than there could be, and what the environment changes.

#include <fmt/format.h>

#include <algorithm>

#include "catalog/variables.h"
#include "model/lists.h"
#include "model/text.h"
#include "rules/inspection.h"

namespace clprobe {
namespace {

// What keeps devices away is a warning when there are none, and otherwise may be as intended.
Severity obstacle_severity(const ReportIndex& report_index) {
  return report_index.found_nothing() ? Severity::warning : Severity::note;
}

// "NAME=value", or empty if it is not set.
std::string setting(const Report& report, const std::string& name) {
  const auto found = report.host.variables.find(name);
  return found == report.host.variables.end() ? "" : name + "=" + found->second;
}

void diagnose_installation(const Report& report, FindingList& findings) {
  if (!report.host.loader_error.empty()) {
    findings.add("no-loader", "loader", Severity::warning,
                 fmt::format("No OpenCL loader could be loaded: {}.", report.host.loader_error));
  } else if (report.platforms.empty() && report.drivers.empty() && report.host.icd_files.empty()) {
    if (report.source == Source::imported) {
      findings.add("no-platforms", "platforms", Severity::warning,
                   "The loader on that machine found no platform.");
      return;
    }
    if (report.host.os.starts_with("Windows")) {
      findings.add("no-icd-files", "drivers", Severity::warning,
                   "The registry names no OpenCL driver on this machine.",
                   "Install the GPU maker's own driver.");
      return;
    }
    std::string where = setting(report, "OCL_ICD_VENDORS");
    if (where.empty()) where = setting(report, "OPENCL_VENDOR_PATH");
    findings.add("no-icd-files", "drivers", Severity::warning,
                 where.empty() ? "No ICD file registers an OpenCL driver on this machine."
                               : fmt::format("There is no ICD file where {} points.", where),
                 where.empty() ? "" : "Unset the variable, or point it at a folder of .icd files.");
  } else if (report.platforms.empty()) {
    for (const Driver& driver : report.drivers) {
      if (driver.status != DriverStatus::ok) continue;
      findings.add("no-platforms", driver.library, Severity::warning,
                   fmt::format("{} loads, but offers no platform.", driver.library));
    }
  }
}

// A platform that shows no device until a variable asks for one.
struct OptInPlatform {
  std::string_view platform;
  const char* variable;
  std::string_view advice;
  bool only_if_none;  // the variable brings only a stand-in, not worth a word beside real devices
};

constexpr OptInPlatform kOptInPlatforms[] = {
    {"rusticl", "RUSTICL_ENABLE",
     "Set RUSTICL_ENABLE to Mesa's driver for your GPU (radeonsi, iris, nouveau ...), or to "
     "llvmpipe for the CPU.",
     false},
    {"Clover", "LP_CL", "Set LP_CL=1 to run on the CPU, or use Rusticl, which replaces Clover.",
     true},
};

void diagnose_empty_platform(const ReportIndex& report_index, const Platform& platform,
                             FindingList& findings) {
  const Report& report = report_index.report;
  const auto* opt_in = find_in(kOptInPlatforms, platform.name, &OptInPlatform::platform);
  if (opt_in != nullptr && (!opt_in->only_if_none || report_index.found_nothing())) {
    const std::string given = setting(report, opt_in->variable);
    const std::string why = !given.empty() ? given + " names none that is here"
                            : report.source == Source::live
                                ? fmt::format("{} is not set", opt_in->variable)
                                : fmt::format("it may need {}", opt_in->variable);
    findings.add("platform-needs-variable", platform.name, obstacle_severity(report_index),
                 fmt::format("{} has no devices: {}.", platform.name, why),
                 std::string(opt_in->advice));
  } else if (report_index.found_nothing()) {
    findings.add("empty-platform", platform.name, Severity::warning,
                 fmt::format("{} loads, but has no devices.", platform.name));
  }
}

void diagnose_nodes(const ReportIndex& report_index, FindingList& findings) {
  const Report& report = report_index.report;
  for (const DeviceNode& node : report.host.device_nodes) {
    if (node.accessible) continue;
    const std::string advice =
        node.group.empty()
            ? ""
            : fmt::format(
                  "Join the group that owns it, with `sudo usermod -aG {} $USER`, and log "
                  "in again. In a container, pass the group with --group-add.",
                  shell_word(node.group));
    findings.add(
        "device-node-denied", node.path, obstacle_severity(report_index),
        fmt::format("This user may not read and write {}, so drivers cannot reach that GPU.",
                    node.path),
        advice);
  }
}

void note_variables(const ReportIndex& report_index, FindingList& findings) {
  const Report& report = report_index.report;
  const bool has_empty_platform = std::ranges::any_of(
      report.platforms, [](const Platform& platform) { return platform.devices.empty(); });
  for (const auto& [name, value] : report.host.variables) {
    const std::string given = setting(report, name);
    const auto effect = variable_effect(name);
    if (effect == VariableEffect::alters) {
      findings.add("variable-alters-report", name, Severity::note,
                   given + " is set, so a driver that reads it does not show its defaults.");
    } else if (effect == VariableEffect::obsolete) {
      findings.add("obsolete-variable", name, Severity::note,
                   given + " is set, but AMD's current drivers do not read it.");
    } else if (effect == VariableEffect::hides && report_index.found_nothing() &&
               has_empty_platform) {
      findings.add("variable-hides-devices", name, Severity::warning,
                   given + " is set, and limits which devices a driver shows.");
    }
  }
}

}  // namespace

void inspect_host(const ReportIndex& report_index, FindingList& findings) {
  const Report& report = report_index.report;
  // An incomplete report may lack devices only because it ends early.
  if (report.complete) {
    diagnose_installation(report, findings);
    for (const Platform& platform : report.platforms) {
      if (platform.devices.empty() && !report_index.has_unselected_devices(platform)) {
        diagnose_empty_platform(report_index, platform, findings);
      }
    }
  }
  diagnose_nodes(report_index, findings);
  note_variables(report_index, findings);
}

}  // namespace clprobe
