#pragma once

#include "kit.h"

namespace clprobe {

LimitProbe constant_buffer_probe();
LimitProbe constant_args_probe();
LimitProbe constant_program_probe();
LimitProbe allocation_probe();
LimitProbe local_memory_probe();
LimitProbe local_static_probe();
LimitProbe global_variable_probe();
LimitProbe work_group_probe();
LimitProbe work_item_probe(std::string_view id, std::size_t axis);
LimitProbe parameter_size_probe();
LimitProbe image_size_probe(std::string_view id, std::string_view query, MemoryKind kind,
                            std::size_t axis);
LimitProbe image_buffer_probe();
LimitProbe read_images_probe();
LimitProbe write_images_probe();
LimitProbe samplers_probe();
LimitProbe private_memory_probe();
LimitProbe private_memory_group_probe();
LimitProbe constant_total_probe();
LimitProbe total_memory_probe();

// The plan that most limits in bytes start from: whole words, sampled when there are many.
inline LimitPlan plan_in_bytes(const Properties& device) {
  return {.control = 64,
          .step = kWordBytes,
          .cap = pointer_bytes(device) == 4 ? 4 * kGiB - 1 : kNoLimit,
          .bytes_each = 1,
          .checked_whole = kWholeWords * kWordBytes};
}

inline std::string words_option(const TrialParameters& parameters) {
  return "-DWORDS=" + std::to_string(parameters.size / kWordBytes);
}

}  // namespace clprobe
