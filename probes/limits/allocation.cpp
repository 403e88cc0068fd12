#include "limits/limits.h"

namespace clprobe {

LimitProbe allocation_probe() {
  return {.info = {.id = "allocation",
                   .about = "Creates one buffer. A kernel reads what the host wrote to it, and the "
                            "host reads what a second kernel wrote. The boundary is found to 1%.",
                   .query = "CL_DEVICE_MAX_MEM_ALLOC_SIZE",
                   .unit = "bytes"},
          .plan =
              [](const Properties& device, std::uint64_t /*reported*/) {
                LimitPlan plan = plan_in_bytes(device);
                plan.percent = 1;
                return plan;
              },
          .trial =
              [](const TrialParameters& parameters) {
                Trial trial{program_from("limits/allocation.cl")};
                const WordCheck check(parameters, parameters.size / kWordBytes);
                const std::vector data{
                    add_memory(trial, {.bytes = parameters.size,
                                       .contents = check.contents(),
                                       .expected = check.sampled(~parameters.seed)})};
                const std::vector<Argument> sample =
                    check.add_reader(trial, "allocation_read", data);
                trial.steps.emplace_back(
                    spread(parameters.device, "allocation_write", data + sample, check.count()));
                return trial;
              }};
}

}  // namespace clprobe
