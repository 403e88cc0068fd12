// Limits on how many arguments of one kind a kernel may have. Every argument is used.

#include <CL/cl.h>
#include <fmt/format.h>

#include <algorithm>

#include "limits/limits.h"

namespace clprobe {
namespace {

// The figure is promised only as far as that many arguments fit beside the kernel's `others`, and
// within the 128 or 255 arguments that a kernel may have. An image or a sampler takes as much room
// as a pointer. A CPU, which no launch can harm, is tried as far as they fit alone: most report
// exactly that many.
LimitPlan count_plan(const Properties& device, std::uint64_t others) {
  const std::uint64_t room = device.number("CL_DEVICE_MAX_PARAMETER_SIZE").value_or(256);
  const std::uint64_t alone = room / pointer_bytes(device);
  const std::uint64_t fitting = alone - std::min(alone, others);
  return {.cap = 1024,
          .other_limit = device_type(device) == DeviceType::cpu ? alone : fitting,
          .promised = std::min<std::uint64_t>(fitting, (room == 1024 ? 128 : 255) - others),
          .build_each_size = true};
}

std::optional<LimitPlan> image_count_plan(const Properties& device, std::uint64_t /*reported*/) {
  if (!has_images(device)) return std::nullopt;
  return count_plan(device, 1);
}

std::optional<LimitPlan> sampler_count_plan(const Properties& device, std::uint64_t /*reported*/) {
  if (!has_images(device)) return std::nullopt;
  return count_plan(device, 2);
}

Trial counted(std::string_view file, std::uint64_t count, std::string options = "") {
  Trial trial{program_from(file, std::move(options))};
  trial.program.source.insert(0, each_macro(count));
  return trial;
}

// A CPU's compiler inlines its image functions, and can then take many seconds to optimise a kernel
// with hundreds of calls. How the arguments are passed does not depend on that. A helper function
// would compile faster still, but Rusticl 22.3 fails on a kernel that passes it a sampler.
std::string image_options(const Properties& device) {
  return device_type(device) == DeviceType::cpu ? "-cl-opt-disable " : "";
}

Trial constant_args_trial(const TrialParameters& parameters) {
  Trial trial = counted("limits/constant_args.cl", parameters.size);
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
  Trial trial = counted("limits/read_images.cl", parameters.size, image_options(parameters.device));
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
  Trial trial =
      counted("limits/write_images.cl", parameters.size, image_options(parameters.device));
  std::vector arguments{add_input(trial, pattern_words(parameters.seed, parameters.size))};
  for (std::uint64_t i = 0; i < parameters.size; ++i) {
    arguments.push_back(add_memory(trial, {.kind = MemoryKind::image2d,
                                           .access = Access::write_only,
                                           .expected = {pattern_words(parameters.seed, 1, i)}}));
  }
  trial.steps = {one_item("write_images", arguments)};
  return trial;
}

Trial samplers_trial(const TrialParameters& parameters) {
  const std::uint64_t last = parameters.size - 1;
  Trial trial = counted("limits/samplers.cl", parameters.size,
                        fmt::format("{}-DLAST={}", image_options(parameters.device), last));
  const Memory out{.bytes = (parameters.size + 1) * kWordBytes,
                   .expected = {pattern_words(parameters.seed, parameters.size),
                                {parameters.size, 1, parameters.seed, last}}};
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
          .plan = image_count_plan,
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
      .plan = image_count_plan,
      .trial = write_images_trial};
}

LimitProbe samplers_probe() {
  return {
      .info = {.id = "samplers",
               .about = "Passes this many samplers and has the kernel read an image through each.",
               .query = "CL_DEVICE_MAX_SAMPLERS",
               .unit = "samplers"},
      .plan = sampler_count_plan,
      .trial = samplers_trial};
}

}  // namespace clprobe
