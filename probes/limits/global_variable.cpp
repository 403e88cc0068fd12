#include "limits/limits.h"

namespace clprobe {

LimitProbe global_variable_probe() {
  return {
      .info = {.id = "global-variable",
               .about = "Builds a program-scope __global array, up to 64 MiB since compilers may "
                        "hold several copies of it. One kernel writes it and another reads it.",
               .query = "CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE",
               .unit = "bytes"},
      .plan = [](const Properties& device, std::uint64_t /*reported*/) -> std::optional<LimitPlan> {
        const bool disowned = device.versions("CL_DEVICE_OPENCL_C_FEATURES") &&
                              !has_c_feature(device, "__opencl_c_program_scope_global_variables");
        if (modern_c_option(device).empty() || disowned) return std::nullopt;
        LimitPlan plan = plan_in_bytes(device);
        plan.cap = 64 * kMiB;
        plan.build_each_size = true;
        return plan;
      },
      .trial =
          [](const TrialParameters& parameters) {
            Trial trial{
                program_from("limits/global_variable.cl",
                             modern_c_option(parameters.device) + " " + words_option(parameters))};
            WordCheck(parameters, parameters.size / kWordBytes)
                .add_to(trial, [&](const auto& sample, std::uint32_t count) {
                  return std::vector{
                      spread(parameters.device, "global_variable_write", sample, count),
                      spread(parameters.device, "global_variable_read", sample, count)};
                });
            return trial;
          }};
}

}  // namespace clprobe
