#include <fmt/format.h>

#include "kit.h"
#include "timing/trial_builder.h"
#include "timing/widths.h"

namespace clprobe {
namespace {

constexpr std::uint32_t kBlockRows = 16;
constexpr int kTrialFills = 4;
constexpr std::uint64_t kFilledPerItem = 4 * kWordBytes;

void fill_stream(TrialBuilder& builder, const Argument& words, std::uint64_t bytes,
                 std::uint64_t piece) {
  for (std::uint64_t done = 0; done < bytes; done += piece) {
    builder.add_tiles("fill_stream",
                      {words, word_argument(static_cast<std::uint32_t>(done / kFilledPerItem))},
                      piece / kFilledPerItem / kTile);
  }
}

struct Stream {
  BenchSetup setup;
  std::uint32_t width;

  Timing operator()(TrialBuilder& builder, std::uint32_t tiles) const {
    const std::uint64_t bytes = setup.largest_buffer;
    const Argument words = builder.buffer(
        bytes, [&](const Argument& fresh) { fill_stream(builder, fresh, bytes, setup.piece); });
    const std::uint64_t block = kBlockRows * kTile * width * kWordBytes;
    // Each launch goes on where the last one ended, so that it finds nothing in a cache.
    const std::uint64_t skipped = builder.advance(tiles * block) % bytes / block;
    const auto row_words = static_cast<std::uint32_t>(kTile * width);
    const std::uint32_t sum = width * row_words * (kBlockRows * (kBlockRows - 1) / 2) +
                              kBlockRows * (width * (width - 1) / 2);
    return {builder.add_checked(fmt::format("stream_{}", width),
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

Contender streamer(const BenchSetup& setup, std::uint32_t width,
                   std::optional<std::size_t> baseline) {
  return {vector_type("uint", width), {}, baseline, kMostTiles, Stream{setup, width}};
}

}  // namespace

Design streaming_design(const BenchSetup& setup) {
  return {"streaming",
          fmt::format("Streaming {} of global memory", scaled_bytes(setup.largest_buffer)),
          "GB/s",
          streaming_program(),
          {streamer(setup, 1, {}), streamer(setup, 4, {}), streamer(setup, 16, {})}};
}

Design loads_design(const BenchSetup& setup) {
  Design design{"loads",
                fmt::format("Loads from {} of global memory, by vector width",
                            scaled_bytes(setup.largest_buffer)),
                "GB/s", streaming_program()};
  for (const std::uint32_t width : kVectorWidths) {
    design.contenders.push_back(
        streamer(setup, width, width == 1 ? std::nullopt : std::optional<std::size_t>(0)));
  }
  return design;
}

Trial filling_trial(const Properties& device, std::uint64_t bytes) {
  TrialBuilder builder(device, streaming_program());
  const Argument words = builder.buffer(bytes);
  for (int fill = 0; fill < kTrialFills; ++fill) fill_stream(builder, words, bytes, bytes);
  return std::move(builder).finish();
}

}  // namespace clprobe
