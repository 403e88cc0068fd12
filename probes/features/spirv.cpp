#include <initializer_list>

#include "features/features.h"

namespace clprobe {
namespace {

// SPIR-V 1.0 for: __kernel void k(uint value, __global uint *out) { *out = value; }
std::vector<std::uint32_t> store_module(bool is_64_bit) {
  enum Id : std::uint32_t {
    kVoid = 1,
    kUint,
    kPointer,
    kSignature,
    kKernel,
    kValue,
    kOut,
    kEntry,
    kBound
  };
  std::vector<std::uint32_t> words{0x07230203, 0x00010000, 0, kBound, 0};
  const auto emit = [&](std::uint32_t opcode, std::initializer_list<std::uint32_t> operands) {
    words.push_back(static_cast<std::uint32_t>(operands.size() + 1) << 16U | opcode);
    words.insert(words.end(), operands);
  };
  emit(17, {4});                                   // OpCapability Addresses
  emit(17, {6});                                   // OpCapability Kernel
  emit(14, {is_64_bit ? 2U : 1U, 2});              // OpMemoryModel Physical OpenCL
  emit(15, {6, kKernel, 'k'});                     // OpEntryPoint Kernel "k"
  emit(3, {3, 102000});                            // OpSource OpenCL_C 1.2
  emit(19, {kVoid});                               // OpTypeVoid
  emit(21, {kUint, 32, 0});                        // OpTypeInt
  emit(32, {kPointer, 5, kUint});                  // OpTypePointer CrossWorkgroup
  emit(33, {kSignature, kVoid, kUint, kPointer});  // OpTypeFunction
  emit(54, {kVoid, kKernel, 0, kSignature});       // OpFunction
  emit(55, {kUint, kValue});                       // OpFunctionParameter
  emit(55, {kPointer, kOut});                      // OpFunctionParameter
  emit(248, {kEntry});                             // OpLabel
  emit(62, {kOut, kValue, 2, 4});                  // OpStore, aligned to 4
  emit(253, {});                                   // OpReturn
  emit(56, {});                                    // OpFunctionEnd
  return words;
}

std::vector<Case> spirv_cases(const Properties& device, std::uint32_t seed) {
  const std::string versions = device.text("CL_DEVICE_IL_VERSION")
                                   .value_or(device.text("CL_DEVICE_IL_VERSION_KHR").value_or(""));
  if (versions.find("SPIR-V_1.") == std::string::npos) return {};
  Trial trial{{.spirv = store_module(pointer_bytes(device) == 8)}};
  trial.steps = {one_item("k", {word_argument(seed), add_output(trial, literal_words({seed}))})};
  return {{"a store", trial}};
}

}  // namespace

FeatureProbe spirv_probe() {
  return feature_probe("spir-v",
                       "Where the device takes SPIR-V: builds and runs a tiny SPIR-V 1.0 module.",
                       spirv_cases);
}

}  // namespace clprobe
