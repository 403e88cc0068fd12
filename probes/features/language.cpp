// Optional parts of OpenCL C.

#include <fmt/core.h>

#include "features/features.h"

namespace clprobe {
namespace {

Program language_program(const Properties& device, const std::string& part) {
  return program_from("features/language.cl",
                      fmt::format("-D{} {}", part, modern_c_option(device)));
}

std::vector<Case> printf_cases(const Properties& device, std::uint32_t seed) {
  if (parse_version(device.text("CL_DEVICE_OPENCL_C_VERSION").value_or("")) < Version{1, 2})
    return {};
  return {{"one line",
           {.program = program_from("features/language.cl", "-DPRINTF"),
            .steps = {one_item("print", {word_argument(seed)})},
            .expected_output = fmt::format("clprobe {} and {:x}\n", seed, seed ^ 0xffffU)}}};
}

std::vector<Case> sub_group_cases(const Properties& device, std::uint32_t seed) {
  const bool in_language =
      has_extension(device, "cl_khr_subgroups") && !modern_c_option(device).empty();
  if (!in_language && !has_c_feature(device, "__opencl_c_subgroups") &&
      !has_extension(device, "cl_intel_subgroups"))
    return {};
  return {{"broadcast, sum and scan",
           pattern_trial(device, language_program(device, "SUB_GROUPS"), "sub_groups", seed)}};
}

std::vector<Case> generic_cases(const Properties& device, std::uint32_t seed) {
  const bool claimed = is_at_least(device, {3, 0})
                           ? device.flag("CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT") == true
                           : !modern_c_option(device).empty();
  if (!claimed) return {};
  return {{"private, local and global",
           pattern_trial(device, language_program(device, "GENERIC"), "generic_space", seed)}};
}

std::vector<Case> dot_product_cases(const Properties& device, std::uint32_t seed) {
  // Bit 0 is the packed form and bit 1 the vector form; older headers lack their names.
  const std::uint64_t forms =
      device.number("CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR").value_or(0);
  std::vector<Case> cases;
  for (const std::uint64_t form : {1U, 2U}) {
    if ((forms & form) == 0) continue;
    const Program program = language_program(device, fmt::format("DOT_PRODUCT={}", form));
    cases.push_back(
        {form == 1 ? "packed" : "uchar4", pattern_trial(device, program, "dot_product", seed)});
  }
  return cases;
}

}  // namespace

FeatureProbe printf_probe() {
  return feature_probe(
      "printf", "From OpenCL C 1.2: has a kernel print a line, and reads it from standard output.",
      printf_cases);
}

FeatureProbe sub_groups_probe() {
  return feature_probe("sub-groups", "Checks a broadcast, a sum and a scan across each sub-group.",
                       sub_group_cases);
}

FeatureProbe generic_address_space_probe() {
  return feature_probe(
      "generic-address-space",
      "Has one function store through a pointer to private, local and global memory.",
      generic_cases);
}

FeatureProbe integer_dot_product_probe() {
  return feature_probe(
      "integer-dot-product",
      "Compares each advertised 4x8-bit dot product with the same sum written out.",
      dot_product_cases);
}

}  // namespace clprobe
