// Limits on how many arguments of one kind a kernel may have. Every argument is used.

#include <CL/cl.h>

#include <algorithm>

#include "limits/limits.h"

namespace clprobe {
namespace {

const std::string kReadPixel =
    "#define READ(i, image, sampler, at) { \\\n"
    "  uint4 p = read_imageui(image, sampler, (int2)(at, 0)); \\\n"
    "  out[i] = p.x | p.y << 8 | p.z << 16 | p.w << 24; }\n";

// The figure is tried if that many pointers fit the parameter size. It is promised only as far as
// they fit beside the kernel's `others`, and within the 128 or 255 arguments that a kernel may
// have.
LimitPlan count_plan(const Properties& device, std::uint64_t others) {
  const std::uint64_t parameter_bytes = device.number("CL_DEVICE_MAX_PARAMETER_SIZE").value_or(256);
  const std::uint64_t pointers = parameter_bytes / pointer_bytes(device);
  const std::uint64_t most = std::min<std::uint64_t>(pointers, parameter_bytes == 1024 ? 128 : 255);
  return {.cap = 1024,
          .other_limit = pointers,
          .promised = most - std::min(most, others),
          .build_each_size = true};
}

auto image_count_plan(std::uint64_t others) {
  return [others](const Properties& device, std::uint64_t /*reported*/) {
    return has_images(device) ? std::optional(count_plan(device, others)) : std::nullopt;
  };
}

Trial constant_args_trial(const TrialParameters& parameters) {
  Trial trial{program_of("__kernel void constant_args(__global uint *out" +
                         repeated(parameters.size, ",\n    __constant uint *c{0}") + ") {\n" +
                         repeated(parameters.size, "  out[{0}] = c{0}[0];\n") + "}\n")};
  std::vector arguments{add_output(trial, pattern_words(parameters.seed, parameters.size))};
  for (std::uint64_t i = 0; i < parameters.size; ++i) {
    arguments.push_back(add_memory(trial, {.access = Access::read_only,
                                           .bytes = kWordBytes,
                                           .contents = {pattern_words(parameters.seed, 1, i)}}));
  }
  trial.steps = {one_item("constant_args", arguments)};
  return trial;
}

Trial read_images_trial(const TrialParameters& parameters) {
  Trial trial{program_of(kReadPixel + "__kernel void read_images(__global uint *out" +
                         repeated(parameters.size, ",\n    __read_only image2d_t image{0}") +
                         ") {\n" +
                         "  const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | "
                         "CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;\n" +
                         repeated(parameters.size, "  READ({0}, image{0}, nearest, 0)\n") + "}\n")};
  std::vector arguments{add_output(trial, pattern_words(parameters.seed, parameters.size))};
  for (std::uint64_t i = 0; i < parameters.size; ++i) {
    arguments.push_back(add_memory(trial, {.kind = MemoryKind::image2d,
                                           .access = Access::read_only,
                                           .contents = {pattern_words(parameters.seed, 1, i)}}));
  }
  trial.steps = {one_item("read_images", arguments)};
  return trial;
}

Trial write_images_trial(const TrialParameters& parameters) {
  Trial trial{
      program_of("#define WRITE(image, w) write_imageui(image, (int2)(0, 0), \\\n"
                 "  (uint4)(w & 255, w >> 8 & 255, w >> 16 & 255, w >> 24));\n"
                 "__kernel void write_images(__global const uint *in" +
                 repeated(parameters.size, ",\n    __write_only image2d_t image{0}") + ") {\n" +
                 repeated(parameters.size, "  WRITE(image{0}, in[{0}])\n") + "}\n")};
  std::vector arguments{add_input(trial, pattern_words(parameters.seed, parameters.size))};
  for (std::uint64_t i = 0; i < parameters.size; ++i) {
    arguments.push_back(add_memory(trial, {.kind = MemoryKind::image2d,
                                           .access = Access::write_only,
                                           .expected = {pattern_words(parameters.seed, 1, i)}}));
  }
  trial.steps = {one_item("write_images", arguments)};
  return trial;
}

// Sampler i reads pixel i. The last one alone clamps to the edge, and also reads past the image:
// a driver that lets it share another's slot gives the border colour.
Trial samplers_trial(const TrialParameters& parameters) {
  const std::string past = std::to_string(parameters.size + 7);
  std::string reads = repeated(parameters.size, "  READ({0}, image, sampler{0}, {0})\n");
  Memory out{.bytes = parameters.size * kWordBytes,
             .expected = {pattern_words(parameters.seed, parameters.size)}};
  const std::uint64_t last = parameters.size - 1;
  reads += "  READ(" + std::to_string(parameters.size) + ", image, sampler" + std::to_string(last) +
           ", " + past + ")\n";
  out.expected.push_back({parameters.size, 1, parameters.seed, last});
  out.bytes += kWordBytes;

  Trial trial{program_of(
      kReadPixel + "__kernel void samplers(__global uint *out, __read_only image2d_t image" +
      repeated(parameters.size, ",\n    sampler_t sampler{0}") + ") {\n" + reads + "}\n")};
  std::vector arguments{
      add_memory(trial, out),
      add_memory(trial, {.kind = MemoryKind::image2d,
                         .access = Access::read_only,
                         .width = parameters.size,
                         .contents = {pattern_words(parameters.seed, parameters.size)}})};
  for (std::uint64_t i = 0; i < parameters.size; ++i) {
    const std::uint64_t mode = i == last ? CL_ADDRESS_CLAMP_TO_EDGE : CL_ADDRESS_CLAMP;
    arguments.push_back({ArgumentKind::sampler, mode});
  }
  trial.steps = {one_item("samplers", arguments)};
  return trial;
}

}  // namespace

LimitProbe constant_args_probe() {
  return {.info = {.id = "constant-args",
                   .about = "Passes this many tiny buffers as __constant arguments, and has the "
                            "kernel read each.",
                   .query = "CL_DEVICE_MAX_CONSTANT_ARGS",
                   .unit = "arguments"},
          .plan = [](const Properties& device,
                     std::uint64_t /*reported*/) { return count_plan(device, 1); },
          .trial = constant_args_trial};
}

LimitProbe read_images_probe() {
  return {.info = {.id = "read-images",
                   .about = "Passes this many one-pixel images and has the kernel read each. The "
                            "promise leaves room for the output pointer among the arguments.",
                   .query = "CL_DEVICE_MAX_READ_IMAGE_ARGS",
                   .unit = "images"},
          .plan = image_count_plan(1),
          .trial = read_images_trial};
}

LimitProbe write_images_probe() {
  return {
      .info =
          {.id = "write-images",
           .about =
               "Passes this many one-pixel images, has the kernel write each, and reads them back.",
           .query = "CL_DEVICE_MAX_WRITE_IMAGE_ARGS",
           .unit = "images"},
      .plan = image_count_plan(1),
      .trial = write_images_trial};
}

LimitProbe samplers_probe() {
  return {
      .info = {.id = "samplers",
               .about = "Passes this many samplers and has the kernel read an image through each.",
               .query = "CL_DEVICE_MAX_SAMPLERS",
               .unit = "samplers"},
      .plan = image_count_plan(2),
      .trial = samplers_trial};
}

}  // namespace clprobe
