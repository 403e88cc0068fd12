// Whether what a driver says in one place agrees with what it says or does in another.

#include <CL/cl.h>
#include <fmt/core.h>

#include "features/features.h"
#include "model/text.h"

namespace clprobe {
namespace {

struct Macro {
  std::string name;
  bool expected;
};

std::vector<Macro> expected_macros(const Properties& device) {
  std::vector<Macro> macros{{"__IMAGE_SUPPORT__", has_images(device)}, {"__ENDIAN_LITTLE__", true}};
  for (const char* name : {"cl_khr_fp64", "cl_khr_fp16"})
    macros.push_back({name, has_extension(device, name)});
  if (!device.versions("CL_DEVICE_OPENCL_C_FEATURES")) return macros;
  for (const char* feature :
       {"3d_image_writes", "atomic_order_acq_rel", "atomic_order_seq_cst", "atomic_scope_device",
        "atomic_scope_all_devices", "device_enqueue", "fp64", "generic_address_space", "images",
        "int64", "pipes", "program_scope_global_variables", "read_write_images", "subgroups",
        "work_group_collective_functions"}) {
    const std::string name = std::string("__opencl_c_") + feature;
    macros.push_back({name, has_c_feature(device, name)});
  }
  return macros;
}

std::vector<Case> macro_cases(const Properties& device, std::uint32_t seed) {
  Memory out{.bytes = kWordBytes, .expected = {literal_words({seed})}};
  std::string body = "  out[0] = seed;\n";
  for (const auto& [name, expected] : expected_macros(device)) {
    body += fmt::format("#ifdef {}\n  out[{}] = 1;\n#endif\n", name, out.words());
    out.expected.push_back(
        labelled_word(out.words(), expected ? 1 : 0, "whether " + name + " is defined"));
    out.bytes += kWordBytes;
  }
  Trial trial{
      program_of("__kernel void feature_macros(uint seed, __global uint *out) {\n" + body + "}\n",
                 modern_c_option(device))};
  trial.steps = {one_item("feature_macros", {word_argument(seed), add_memory(trial, out)})};
  return {{"macros against queries", trial}};
}

std::vector<Case> kernel_query_cases(const Properties& device, std::uint32_t seed) {
  const auto usage_case = [&](const char* name, const char* option, UsageBound bound) {
    Trial trial = pattern_trial(device, program_from("features/usage.cl", option), "usage", seed);
    auto& launch = std::get<Launch>(trial.steps.front());
    launch.usage = bound;
    if (*option == '\0') launch.arguments.push_back(local_argument(bound.least));
    return Case{name, trial, false};
  };
  // The upper bounds leave room for a driver's own overhead. Private memory has none, as a compiler
  // may count several work-items as one.
  return {usage_case("a local array", "-DSTATIC", {true, 512, 1023}),
          usage_case("a local argument", "", {true, 512, 1023}),
          usage_case("a private array", "-DPRIVATE", {false, 4096, kNoLimit})};
}

std::vector<Case> limit_error_cases(const Properties& device, std::uint32_t /*seed*/) {
  std::vector<Case> cases;
  const auto add_case = [&](const char* name, const Memory& memory, std::int32_t code) {
    cases.push_back({fmt::format("{}, which should get {}", name, error_text(code)),
                     {.memory = {memory}, .expected_refusal = code},
                     false});
  };
  // From OpenCL 1.1 to 2.2 a driver may accept such a buffer.
  const std::uint64_t bytes = largest_allocation(device) + 1;
  if (is_at_least(device, {3, 0}) && bytes > kZeroedBufferBytes) {
    add_case("a buffer one byte too large", {.bytes = bytes}, CL_INVALID_BUFFER_SIZE);
  }
  const std::uint64_t width = device.number("CL_DEVICE_IMAGE2D_MAX_WIDTH").value_or(0);
  if (has_images(device) && width > 0 && width < 4 * kMiB) {
    add_case("an image one pixel too wide",
             {.kind = MemoryKind::image2d, .access = Access::read_only, .width = width + 1},
             CL_INVALID_IMAGE_SIZE);
  }
  return cases;
}

}  // namespace

void broken_by_each_failure(const Properties& /*device*/, const std::vector<CaseOutcome>& outcomes,
                            FeatureResult& result) {
  std::vector<std::string> faults;
  for (const auto& [name, outcome] : outcomes) {
    if (!outcome.failure) continue;
    const Failure& failure = *outcome.failure;
    faults.push_back(
        fmt::format("{}: {}", name,
                    failure.kind == FailureKind::wrong_data ? failure.detail : describe(failure)));
    if (result.failure) continue;
    result.result = Support::broken;
    result.failed_case = name;
    result.failure = failure;
  }
  if (!faults.empty()) result.reason = join(faults, "; ");
}

FeatureProbe feature_macros_probe() {
  return feature_probe(
      "feature-macros",
      "Checks that the compiler defines the macros of the advertised features, and no others.",
      macro_cases);
}

FeatureProbe kernel_queries_probe() {
  FeatureProbe probe = feature_probe("kernel-queries",
                                     "Asks how much local and private memory a kernel uses, for "
                                     "kernels where that is known. A wrong answer is only a note.",
                                     kernel_query_cases);
  probe.conclude = broken_by_each_failure;
  return probe;
}

FeatureProbe limit_errors_probe() {
  FeatureProbe probe =
      feature_probe("limit-errors",
                    "Creates a buffer and an image just past their limits, never uses them, and "
                    "expects the error "
                    "codes that the specification names. Anything else is only a note.",
                    limit_error_cases);
  probe.conclude = broken_by_each_failure;
  return probe;
}

}  // namespace clprobe
