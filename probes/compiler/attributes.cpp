#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "clprobe/embedded.h"
#include "compiler/attribute_probe.h"
#include "compiler/compiler.h"

namespace clprobe {
namespace {

auto marked_with(AttributePlace place, std::string_view text) {
  return [=](const Properties& device, std::uint32_t seed) {
    return marked_trial(device, seed, place, text);
  };
}

Trial unroll_hint_trial(const Properties& device, std::uint32_t seed) {
  Trial trial = marked_trial(device, seed, AttributePlace::loop, "opencl_unroll_hint(2)");
  trial.program.options = modern_c_option(device);
  return trial;
}

std::uint64_t required_row(const Properties& device) {
  return std::bit_floor(std::min<std::uint64_t>(4, largest_row(device)));
}

Trial required_group_trial(const Properties& device, std::uint32_t seed) {
  const std::uint64_t row = required_row(device);
  Trial trial = marked_trial(device, seed, AttributePlace::kernel,
                             fmt::format("reqd_work_group_size({}, 1, 1)", row));
  auto& launch = std::get<Launch>(trial.steps.front());
  launch.local = {row};
  launch.fit = GroupFit::exact;
  return trial;
}

AttributeEffect required_group_effect(const Properties& device, const Outcome& outcome) {
  const std::vector<std::uint64_t> asked{required_row(device), 1, 1};
  const bool seen = !outcome.kernels.empty() && outcome.kernels.front().required_group == asked;
  return {seen, seen ? "the kernel reports that group" : "the kernel does not report that group"};
}

// The kernel reads the member `value` of each record, which must lie `offset` bytes into `stride`.
auto layout_of(std::string_view record, std::uint64_t offset, std::uint64_t stride) {
  return [=](const Properties& device, std::uint32_t seed) {
    constexpr std::uint64_t kRecords = 64;
    // Room for the natural layout as well, so that a compiler that uses it reads within bounds.
    std::vector<std::uint32_t> in(kRecords * std::max(stride, 2 * kWordBytes) / kWordBytes);
    for (std::size_t i = 0; i < in.size(); ++i) in[i] = pattern(seed, i);
    std::vector<std::uint32_t> values(kRecords);
    for (std::size_t i = 0; i < values.size(); ++i) {
      std::memcpy(&values[i], reinterpret_cast<const char*>(in.data()) + i * stride + offset,
                  kWordBytes);
    }
    Trial trial{{fmt::format("typedef struct {} record;\n\n{}", record,
                             embedded_file("probes/compiler/layout.cl"))}};
    const std::vector arguments{add_input(trial, literal_words(in)),
                                add_output(trial, literal_words(values))};
    trial.steps = {spread(device, "layout", arguments, kRecords)};
    return trial;
  };
}

// The trial has checked the values read, which only that layout gives.
AttributeEffect layout_effect(const Properties& /*device*/, const Outcome& /*outcome*/) {
  return {true, "a struct has the layout asked for"};
}

// Two sizes, since either alone may be the one that the compiler would have chosen.
std::vector<std::uint32_t> sub_group_sizes_to_ask(const Properties& device) {
  auto listed =
      device.numbers("CL_DEVICE_SUB_GROUP_SIZES_INTEL").value_or(std::vector<std::uint64_t>{});
  std::erase_if(listed, [&](auto size) { return size < 2 || size > largest_row(device); });
  if (listed.size() < 2) return {8, 16};
  std::sort(listed.begin(), listed.end());
  const std::size_t first = listed.size() > 2 && listed.front() < 8 ? 1 : 0;
  return {static_cast<std::uint32_t>(listed[first]), static_cast<std::uint32_t>(listed[first + 1])};
}

Trial sub_group_size_trial(const Properties& device, std::uint32_t /*seed*/) {
  const std::vector<std::uint32_t> sizes = sub_group_sizes_to_ask(device);
  // By the queries, since some compilers define the macros of every extension.
  const bool has_sub_groups =
      has_extension(device, "cl_intel_subgroups") || has_c_feature(device, "__opencl_c_subgroups");
  Trial trial{program_from("compiler/sub_group_size.cl",
                           fmt::format("-DNARROW={} -DWIDE={} -DHAS_SUB_GROUPS={:d} {}", sizes[0],
                                       sizes[1], has_sub_groups, modern_c_option(device)))};
  const Argument out = add_memory(trial, {.bytes = 2 * kWordBytes, .observe = true});
  trial.steps = {one_group(device, "narrow", {out}, sizes[1]),
                 one_group(device, "wide", {out}, sizes[1])};
  return trial;
}

AttributeEffect sub_group_size_effect(const Properties& device, const Outcome& outcome) {
  if (outcome.observed == sub_group_sizes_to_ask(device))
    return {true, "sub-groups have the sizes asked for"};
  return {false, outcome.observed.at(0) == 0 ? "the device has no sub-groups"
                                             : "sub-groups do not have the sizes asked for"};
}

// Whole wavefronts, and no device's own limit.
constexpr std::uint64_t kFlatGroup = 192;

Trial flat_group_trial(const Properties& device, std::uint32_t seed) {
  return marked_trial(device, seed, AttributePlace::kernel,
                      fmt::format("amdgpu_flat_work_group_size(1, {})", kFlatGroup));
}

AttributeEffect flat_group_effect(const Properties& /*device*/, const Outcome& outcome) {
  const bool seen =
      !outcome.kernels.empty() && outcome.kernels.front().work_group_size == kFlatGroup;
  return {seen, seen ? "the kernel reports that limit" : "the kernel does not report that limit"};
}

}  // namespace

std::vector<FeatureProbe> attribute_probes() {
  using enum AttributePlace;
  const std::vector<Attribute> attributes{
      {"max-constant-size", "max_constant_size",
       "Runs a kernel with max_constant_size on a __constant argument, an attribute of AMD's "
       "compiler before ROCm. Builds it with -Werror too, and compares with a made-up attribute.",
       false, marked_with(argument, "max_constant_size(65536)")},
      {"reqd-work-group-size", "reqd_work_group_size",
       "Runs a kernel with reqd_work_group_size, and checks that the kernel reports that group. "
       "Builds it with -Werror too.",
       true, required_group_trial, required_group_effect},
      {"vec-type-hint", "vec_type_hint",
       "Runs a kernel with vec_type_hint, and builds it with -Werror too. A hint has no effect "
       "that can be checked.",
       true, marked_with(kernel, "vec_type_hint(uint4)")},
      {"noinline", "noinline",
       "Runs a kernel that calls a noinline function. Builds it with -Werror too, and compares "
       "with a made-up attribute. Whether the call remains is not checked.",
       false, marked_with(function, "noinline")},
      {"always-inline", "always_inline",
       "Runs a kernel that calls an always_inline function. Builds it with -Werror too, and "
       "compares with a made-up attribute. Whether the call is inlined is not checked.",
       false, marked_with(function, "always_inline")},
      {"opencl-unroll-hint", "opencl_unroll_hint",
       "Runs a loop with opencl_unroll_hint, as OpenCL C 2.0 or 3.0 where the device has one. "
       "Builds it with -Werror too, and compares with a made-up attribute. Whether the loop is "
       "unrolled is not checked.",
       false, unroll_hint_trial},
      {"aligned", "aligned",
       "Has a kernel read structs with an aligned(16) member from where the host put them. Builds "
       "it with -Werror too.",
       true, layout_of("{ uint tag; uint value __attribute__((aligned(16))); }", 16, 32),
       layout_effect},
      {"packed", "packed",
       "Has a kernel read packed structs of five bytes from where the host put them. Builds it "
       "with -Werror too.",
       true, layout_of("__attribute__((packed)) { uchar tag; uint value; }", 1, 5), layout_effect},
      {"intel-sub-group-size", "intel_reqd_sub_group_size",
       "Runs two kernels with different values of Intel's intel_reqd_sub_group_size, and checks "
       "the size of their sub-groups. Builds them with -Werror too.",
       false, sub_group_size_trial, sub_group_size_effect},
      {"amdgpu-group-size", "amdgpu_flat_work_group_size",
       "Runs a kernel with AMD's amdgpu_flat_work_group_size, and checks that the kernel reports "
       "that limit. Builds it with -Werror too.",
       false, flat_group_trial, flat_group_effect},
  };
  std::vector<FeatureProbe> probes;
  probes.reserve(attributes.size());
  for (const Attribute& attribute : attributes) probes.push_back(attribute_probe(attribute));
  return probes;
}

}  // namespace clprobe
