// Other ways than a plain buffer to give a kernel memory.

#include <CL/cl.h>

#include "features/features.h"

namespace clprobe {
namespace {

std::vector<Case> svm_cases(const Properties& device, std::uint32_t seed) {
  const std::uint64_t claims = device.number("CL_DEVICE_SVM_CAPABILITIES").value_or(0);
  std::vector<Case> cases;
  const auto add_case = [&](const char* name, MemoryKind kind) {
    const std::vector words{pattern_words(seed, kCopiedWords)};
    Trial trial;
    const Argument from =
        add_memory(trial, {.kind = kind, .bytes = kCopiedWords * kWordBytes, .contents = words});
    const Argument to =
        add_memory(trial, {.kind = kind, .bytes = kCopiedWords * kWordBytes, .expected = words});
    trial.steps = {add_copy_program(device, trial, from, to)};
    cases.push_back({name, trial});
  };
  if ((claims & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER) != 0)
    add_case("coarse-grained", MemoryKind::svm);
  if ((claims & CL_DEVICE_SVM_FINE_GRAIN_BUFFER) != 0)
    add_case("fine-grained", MemoryKind::fine_svm);
  return cases;
}

// The origin is the alignment itself, an odd multiple, so that no stricter one would do.
std::vector<Case> sub_buffer_cases(const Properties& device, std::uint32_t seed) {
  const std::uint64_t origin = device.number("CL_DEVICE_MEM_BASE_ADDR_ALIGN").value_or(0) / 8;
  if (!is_at_least(device, {1, 1}) || origin == 0 || origin % kWordBytes != 0 || origin > kMiB)
    return {};
  const std::uint64_t skipped = origin / kWordBytes;
  Trial trial;
  const Argument whole = add_input(trial, pattern_words(seed, skipped + kCopiedWords));
  const Argument part = add_memory(trial, {.kind = MemoryKind::sub_buffer,
                                           .bytes = kCopiedWords * kWordBytes,
                                           .parent = whole.number,
                                           .origin = origin});
  const Argument out = add_output(trial, pattern_words(seed, kCopiedWords, skipped));
  trial.steps = {add_copy_program(device, trial, part, out)};
  return {{"at the reported alignment", trial}};
}

}  // namespace

FeatureProbe svm_probe() {
  return feature_probe("svm",
                       "Has a kernel copy between shared virtual memory buffers, coarse- and "
                       "fine-grained as advertised.",
                       svm_cases);
}

FeatureProbe sub_buffer_probe() {
  return feature_probe(
      "sub-buffer-alignment",
      "Has a kernel read a sub-buffer that starts at CL_DEVICE_MEM_BASE_ADDR_ALIGN.",
      sub_buffer_cases);
}

}  // namespace clprobe
