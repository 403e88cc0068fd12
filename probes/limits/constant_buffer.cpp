#include "limits/limits.h"

namespace clprobe {

LimitProbe constant_buffer_probe() {
  return {.info = {.id = "constant-buffer",
                   .about = "Passes one buffer as a __constant argument, with no other constants, "
                            "and has a kernel read it.",
                   .query = "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE",
                   .unit = "bytes"},
          .plan =
              [](const Properties& device, std::uint64_t /*reported*/) {
                LimitPlan plan = plan_in_bytes(device);
                plan.other_limit = largest_allocation(device);
                return plan;
              },
          .trial =
              [](const TrialParameters& parameters) {
                Trial trial{program_from("limits/constant_buffer.cl")};
                const WordCheck check(parameters, parameters.size / kWordBytes);
                const Memory table{.access = Access::read_only,
                                   .bytes = parameters.size,
                                   .contents = check.contents()};
                check.add_reader(trial, "constant_buffer", {add_memory(trial, table)});
                return trial;
              }};
}

}  // namespace clprobe
