#include <fmt/core.h>

#include "kit.h"
#include "timing/stage.h"
#include "timing/widths.h"

namespace clprobe {
namespace {

constexpr std::uint32_t kBlockRows = 16;
constexpr int kTrialFills = 4;
constexpr std::uint64_t kFilledPerItem = 4 * kWordBytes;

void fill_stream(Stage& stage, const Argument& words, std::uint64_t bytes, std::uint64_t piece) {
  for (std::uint64_t done = 0; done < bytes; done += piece) {
    stage.add_tiles("fill_stream",
                    {words, word_argument(static_cast<std::uint32_t>(done / kFilledPerItem))},
                    piece / kFilledPerItem / kTile);
  }
}

struct Stream {
  Rig rig;
  std::uint32_t width;

  Timing operator()(Stage& stage, std::uint32_t tiles) const {
    const std::uint64_t bytes = rig.largest_buffer;
    const Argument words = stage.buffer(
        bytes, [&](const Argument& fresh) { fill_stream(stage, fresh, bytes, rig.piece); });
    const std::uint64_t block = kBlockRows * kTile * width * kWordBytes;
    // Each launch goes on where the last one ended, so that it finds nothing in a cache.
    const std::uint64_t skipped = stage.advance(tiles * block) % bytes / block;
    const auto row_words = static_cast<std::uint32_t>(kTile * width);
    const std::uint32_t sum = width * row_words * (kBlockRows * (kBlockRows - 1) / 2) +
                              kBlockRows * (width * (width - 1) / 2);
    return {stage.add_checked(fmt::format("stream_{}", width),
                              {words, word_argument(static_cast<std::uint32_t>(skipped)),
                               word_argument(static_cast<std::uint32_t>(bytes / block))},
                              tiles, sum),
            {},
            static_cast<double>(tiles * block)};
  }
};

// One program serves all three uses, and is built once.
Program streaming_program() {
  std::string kernels;
  for (const std::uint32_t width : kVectorWidths) {
    kernels += fmt::format("STREAM({}, {}, {})\n", vector_type("uint", width), width,
                           width == 3 ? "PACKED_ROWS" : "ROWS");
  }
  return timing_program("streaming.cl", "", kernels);
}

Contender streamer(const Rig& rig, std::uint32_t width, std::optional<std::size_t> baseline) {
  return {vector_type("uint", width), {}, baseline, kMostTiles, Stream{rig, width}};
}

}  // namespace

Design streaming_design(const Rig& rig) {
  return {"streaming",
          fmt::format("Streaming {} of global memory", scaled_bytes(rig.largest_buffer)),
          "GB/s",
          streaming_program(),
          {streamer(rig, 1, {}), streamer(rig, 4, {}), streamer(rig, 16, {})}};
}

Design loads_design(const Rig& rig) {
  Design design{"loads",
                fmt::format("Loads from {} of global memory, by vector width",
                            scaled_bytes(rig.largest_buffer)),
                "GB/s", streaming_program()};
  for (const std::uint32_t width : kVectorWidths) {
    design.contenders.push_back(
        streamer(rig, width, width == 1 ? std::nullopt : std::optional<std::size_t>(0)));
  }
  return design;
}

Trial filling_trial(const Properties& device, std::uint64_t bytes) {
  Stage stage(device, streaming_program());
  const Argument words = stage.buffer(bytes);
  for (int fill = 0; fill < kTrialFills; ++fill) fill_stream(stage, words, bytes, bytes);
  return std::move(stage).finish();
}

}  // namespace clprobe
