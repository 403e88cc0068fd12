#include <fmt/format.h>

#include "limits/limits.h"

namespace clprobe {
namespace {

Trial constant_table_trial(const TrialParameters& parameters) {
  const std::uint64_t words = parameters.size / kWordBytes;
  std::string last_entries = "#define LAST_ENTRIES";
  for (std::uint64_t position = words / 16 * 16; position < words; ++position)
    last_entries += fmt::format(" {:#x}a5,", position);
  Trial trial{program_from("limits/constant_program.cl", words_option(parameters))};
  trial.program.source.insert(0, each_macro(words / 16) + last_entries + "\n");
  WordCheck(parameters, words).add_reader(trial, "constant_program", {});
  return trial;
}

}  // namespace

LimitProbe constant_program_probe() {
  return {.info = {.id = "constant-program",
                   .about = "Builds a program-scope __constant table as large as the constant "
                            "buffer, up to 1 MiB, and has a kernel read it. The specification "
                            "promises no size for such a table.",
                   .query = "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE",
                   .unit = "bytes"},
          .plan =
              [](const Properties& device, std::uint64_t /*reported*/) {
                LimitPlan plan = plan_in_bytes(device);
                plan.cap = kMiB;
                plan.promised = 0;
                plan.build_each_size = true;
                plan.known_boundary = 65532 * kWordBytes;  // the operands of one SPIR-V instruction
                return plan;
              },
          .trial = constant_table_trial};
}

}  // namespace clprobe
