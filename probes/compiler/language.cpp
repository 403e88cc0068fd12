#include <fmt/core.h>

#include <algorithm>

#include "catalog/properties.h"
#include "clprobe/embedded.h"
#include "compiler/compiler.h"
#include "model/text.h"

namespace clprobe {
namespace {

std::optional<Version> stated_language(const Properties& device) {
  return parse_version(device.text("CL_DEVICE_OPENCL_C_VERSION").value_or(""));
}

// The versions that the device claims and -cl-std can name: there is no CL1.0.
std::vector<Version> claimed_languages(const Properties& device) {
  const auto listed = device.versions("CL_DEVICE_OPENCL_C_ALL_VERSIONS");
  const auto is_claimed = [&](Version version) {
    if (listed && !listed->empty()) {
      return std::any_of(listed->begin(), listed->end(), [&](const NamedVersion& entry) {
        return unpack_version(entry.version) == version;
      });
    }
    // A version brings the 1.x versions under it, but 3.0 does not bring 2.0.
    const std::optional<Version> stated = stated_language(device);
    return version.major_number == 1 ? stated >= version : stated == version;
  };
  std::vector<Version> versions{{1, 1}, {1, 2}, {2, 0}, {3, 0}, {3, 1}};
  std::erase_if(versions, [&](Version version) { return !is_claimed(version); });
  return versions;
}

std::vector<Case> language_cases(const Properties& device, std::uint32_t seed) {
  std::vector<Case> cases;
  for (const Version version : claimed_languages(device)) {
    const std::string name = "CL" + version.text();
    Trial trial{program_from("compiler/language_version.cl", "-cl-std=" + name)};
    const Span word = pattern_words(seed, 1, cases.size());
    trial.steps = {
        one_item("language_version", {add_input(trial, word), add_output(trial, word),
                                      add_memory(trial, {.bytes = kWordBytes, .observe = true})})};
    cases.push_back({name, trial});
  }
  return cases;
}

void conclude_languages(const Properties& device, const std::vector<CaseOutcome>& outcomes,
                        FeatureResult& result) {
  const std::vector<Version> versions = claimed_languages(device);
  std::vector<std::string> unheeded;
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    const std::uint32_t macro = outcomes[i].outcome.observed.at(0);
    const Version asked = versions.at(i);
    // OpenCL C 1.1 has no such macro.
    const bool heeded =
        asked < Version{1, 2} || macro == asked.major_number * 100 + asked.minor_number * 10;
    result.details[outcomes[i].name] = name_of(heeded ? Support::works : Support::ignored);
    if (!heeded) unheeded.push_back(fmt::format("{} under {}", macro, outcomes[i].name));
  }
  if (unheeded.empty()) return;
  result.result = Support::ignored;
  result.reason = "accepted, but __OPENCL_C_VERSION__ is " + join(unheeded, " and ");
}

Trial qualified_trial(const Properties& device, std::uint32_t seed, std::string_view on_function,
                      std::string_view on_pointer) {
  Trial trial{{fmt::format("#define ON_FUNCTION {}\n#define ON_POINTER {}\n{}", on_function,
                           on_pointer, embedded_file("probes/compiler/qualified.cl"))}};
  const Span words = pattern_words(seed, 64);
  trial.steps = {spread(device, "qualified", {add_input(trial, words), add_output(trial, words)},
                        words.count)};
  return trial;
}

std::vector<Case> restrict_cases(const Properties& device, std::uint32_t seed) {
  return {{"restrict pointers", qualified_trial(device, seed, "", "restrict")}};
}

std::vector<Case> static_cases(const Properties& device, std::uint32_t seed) {
  return {{"a static function", qualified_trial(device, seed, "static", ""),
           stated_language(device) >= Version{1, 2}}};
}

void conclude_keyword(const Properties& /*device*/, const std::vector<CaseOutcome>& outcomes,
                      FeatureResult& result) {
  reject_if_failed(outcomes.front(), result);
}

// By C99's rules a plain inline function has no definition to link to, which shows once the call
// is not inlined. Only a CPU is asked to launch what may have been left unlinked on purpose.
std::vector<Case> inline_cases(const Properties& device, std::uint32_t seed) {
  const Trial plain = qualified_trial(device, seed, "inline", "");
  Trial unoptimised = device_type(device) == DeviceType::cpu ? plain : Trial{plain.program};
  unoptimised.program.options = "-cl-opt-disable";
  return {{"optimised", plain, false}, {"-cl-opt-disable", unoptimised, false}};
}

void conclude_inline(const Properties& /*device*/, const std::vector<CaseOutcome>& outcomes,
                     FeatureResult& result) {
  const Outcome& unoptimised = outcomes.back().outcome;
  const bool ran = !unoptimised.times.empty();
  result.details["unoptimised"] = !unoptimised.passed() ? "fails" : ran ? "works" : "builds";
  if (reject_if_failed(outcomes.front(), result)) return;
  result.reason = !unoptimised.passed() ? "works, but not with -cl-opt-disable; write static inline"
                  : ran                 ? "works, with -cl-opt-disable too"
                                        : "works, and builds with -cl-opt-disable";
}

}  // namespace

std::vector<FeatureProbe> language_probes() {
  return {
      {.info = {"cl-std", ProbeGroup::compiler,
                "Builds and runs a kernel with -cl-std for each OpenCL C version that the device "
                "claims, and compares __OPENCL_C_VERSION__ with it."},
       .cases = language_cases,
       .conclude = conclude_languages},
      {.info = {"restrict", ProbeGroup::compiler,
                "Runs a kernel with restrict on its pointers, which every OpenCL C must accept."},
       .cases = restrict_cases},
      {.info = {"static", ProbeGroup::compiler,
                "Runs a kernel that calls a static function, which is standard from OpenCL C 1.2."},
       .cases = static_cases,
       .conclude = conclude_keyword},
      {.info = {"inline", ProbeGroup::compiler,
                "Runs a kernel that calls a plain inline function, and tries it with "
                "-cl-opt-disable too. By C99's rules such a function need not link."},
       .cases = inline_cases,
       .conclude = conclude_inline},
  };
}

}  // namespace clprobe
