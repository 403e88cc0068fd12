#include <fmt/format.h>

#include <array>

#include "catalog/findings.h"
#include "model/text.h"
#include "rules/rules.h"

namespace clprobe {
namespace {

constexpr std::array kGenericProbes{"generic-macro", "generic-define", "overloadable", "_Generic",
                                    "cpp-templates"};

// The devices, by id, on which one way of writing generic functions is not known to work.
struct GenericGaps {
  std::vector<std::string> fails_on;
  std::vector<std::string> untried_on;
};

GenericGaps generic_gaps(const std::vector<const Device*>& devices, std::string_view probe) {
  GenericGaps gaps;
  for (const Device* device : devices) {
    const FeatureResult* tried = device->feature(probe);
    if (tried == nullptr || tried->result == Support::inconclusive) {
      gaps.untried_on.push_back(device->id);
    } else if (tried->result != Support::works) {
      gaps.fails_on.push_back(device->id);
    }
  }
  return gaps;
}

}  // namespace

std::vector<Finding> judge_compiler(const Device& device) {
  const FeatureResult* tried = device.feature("max-constant-size");
  if (tried == nullptr || (tried->result != Support::ignored && tried->result != Support::rejected))
    return {};
  const auto werror = tried->details.find("werror");
  const bool stops_werror = werror != tried->details.end() && werror->second == "fails";
  const std::string_view outcome = tried->result == Support::rejected ? "rejects it"
                                   : stops_werror ? "ignores it, and fails the build under -Werror"
                                                  : "treats it like a made-up attribute";
  return {make_finding(
      "max-constant-size-unknown", tried->probe, Severity::note,
      fmt::format("Only AMD's compiler before ROCm knew the attribute max_constant_size. This "
                  "compiler {}.",
                  outcome))};
}

std::vector<Finding> judge_compilers(const Report& report) {
  const std::vector<const Device*> devices = report.devices();
  std::vector<std::string> everywhere;
  std::string exceptions;
  for (const char* probe : kGenericProbes) {
    const GenericGaps gaps = generic_gaps(devices, probe);
    if (gaps.untried_on.size() == devices.size()) continue;
    if (!gaps.fails_on.empty()) {
      exceptions += fmt::format(" {} does not work on {}.", probe, join(gaps.fails_on, ", "));
    } else if (!gaps.untried_on.empty()) {
      exceptions += fmt::format(" {} has no result on {}.", probe, join(gaps.untried_on, ", "));
    } else {
      everywhere.emplace_back(probe);
    }
  }
  if (everywhere.empty() && exceptions.empty()) return {};
  return {make_finding(
      "generic-functions", "compiler", Severity::note,
      fmt::format(
          "Ways to write one function for float to float16 that worked on {}: {}.{}",
          devices.size() == 1 ? "this device" : fmt::format("all {} devices", devices.size()),
          everywhere.empty() ? "none" : join(everywhere, ", "), exceptions))};
}

}  // namespace clprobe
