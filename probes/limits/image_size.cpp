#include <array>

#include "limits/limits.h"

namespace clprobe {
namespace {

const char* image_options(MemoryKind kind) {
  if (kind == MemoryKind::image2d) return "-DIMAGE=image2d_t -DDIMENSIONS=2";
  return kind == MemoryKind::image3d ? "-DIMAGE=image3d_t -DDIMENSIONS=3"
                                     : "-DIMAGE=image2d_array_t -DDIMENSIONS=3";
}

Trial image_size_trial(const TrialParameters& parameters, MemoryKind kind, std::size_t axis) {
  std::array<std::uint64_t, 3> extent{1, 1, kind == MemoryKind::image3d ? 2U : 1U};
  extent.at(axis) = parameters.size;
  const WordCheck check(parameters, parameters.size);
  Trial trial{program_from("limits/image_size.cl", image_options(kind))};
  std::vector arguments{add_memory(trial, {.kind = kind,
                                           .access = Access::read_only,
                                           .width = extent[0],
                                           .height = extent[1],
                                           .depth = extent[2],
                                           .contents = check.contents()})};
  for (std::size_t i = 0; i < extent.size(); ++i)
    arguments.push_back(word_argument(i == axis ? 1 : 0));
  check.add_reader(trial, "image_size", arguments);
  return trial;
}

}  // namespace

LimitProbe image_size_probe(std::string_view id, std::string_view query, MemoryKind kind,
                            std::size_t axis) {
  const bool is_array = kind == MemoryKind::image_array;
  return {
      .info =
          {.id = id,
           .about =
               "Creates an RGBA image with this dimension at its limit and the others "
               "at their least, since no product of them is promised, and has a kernel read it.",
           .query = query,
           .unit = is_array ? "images" : "pixels"},
      .plan = [=](const Properties& device,
                  std::uint64_t /*reported*/) -> std::optional<LimitPlan> {
        if (!has_images(device) || (is_array && !is_at_least(device, {1, 2}))) return std::nullopt;
        // Drivers pad rows and slices to whole tiles.
        constexpr std::array<std::uint64_t, 3> kPaddedBytes{64, 512, 4 * kKiB};
        return LimitPlan{.control = 4,
                         .cap = 4 * kMiB,
                         .other_limit = largest_allocation(device) / (2 * kWordBytes),
                         .bytes_each = kPaddedBytes.at(axis),
                         .checked_whole = kWholeWords};
      },
      .trial =
          [=](const TrialParameters& parameters) {
            return image_size_trial(parameters, kind, axis);
          }};
}

LimitProbe image_buffer_probe() {
  return {
      .info = {.id = "image-buffer",
               .about =
                   "Creates a one-dimensional RGBA image over a buffer, no larger than one "
                   "allocation, and has a kernel read it. The pixels go in through the buffer.",
               .query = "CL_DEVICE_IMAGE_MAX_BUFFER_SIZE",
               .unit = "pixels"},
      .plan = [](const Properties& device, std::uint64_t /*reported*/) -> std::optional<LimitPlan> {
        if (!has_images(device) || !is_at_least(device, {1, 2})) return std::nullopt;
        return LimitPlan{.control = 16,
                         .cap = 2 * kGiB,  // a kernel's coordinate is an int
                         .other_limit = largest_allocation(device) / kWordBytes,
                         .bytes_each = kWordBytes,
                         .checked_whole = kWholeWords};
      },
      .trial =
          [](const TrialParameters& parameters) {
            Trial trial{program_from("limits/image_buffer.cl")};
            const WordCheck check(parameters, parameters.size);
            const Argument pixels = add_memory(
                trial, {.bytes = parameters.size * kWordBytes, .contents = check.contents()});
            const Memory image{.kind = MemoryKind::image_buffer,
                               .access = Access::read_only,
                               .width = parameters.size,
                               .parent = pixels.number};
            check.add_reader(trial, "image_buffer", {add_memory(trial, image)});
            return trial;
          }};
}

}  // namespace clprobe
