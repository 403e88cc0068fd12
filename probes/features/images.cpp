#include "features/features.h"

namespace clprobe {
namespace {

constexpr std::uint64_t kRowPixels = 8;

// An image of 64 pixels that a kernel must fill with the pattern.
Memory written_image(MemoryKind kind, std::uint64_t depth, std::uint32_t seed) {
  Memory image{.kind = kind,
               .access = Access::write_only,
               .width = kRowPixels,
               .height = 8 / depth,
               .depth = depth};
  for (std::uint64_t at = 0; at < image.words(); at += kRowPixels)
    image.expected.push_back({at, kRowPixels, seed, at});
  return image;
}

std::vector<Case> image_cases(const Properties& device, std::uint32_t seed) {
  if (!has_images(device)) return {};
  Trial trial{program_from("features/images.cl", "-DCOPY_2D")};
  const Memory from{.kind = MemoryKind::image2d,
                    .access = Access::read_only,
                    .width = kRowPixels,
                    .height = 8,
                    .contents = {pattern_words(seed, 64)}};
  trial.steps = {spread(
      device, "images",
      {add_memory(trial, from), add_memory(trial, written_image(MemoryKind::image2d, 1, seed))},
      64)};
  return {{"a 2D copy", trial}};
}

std::vector<Case> image3d_write_cases(const Properties& device, std::uint32_t seed) {
  if (!has_images(device) || !has_extension(device, "cl_khr_3d_image_writes")) return {};
  Trial trial{program_from("features/images.cl", "-DWRITE_3D " + modern_c_option(device))};
  trial.steps = {spread(device, "image3d_writes",
                        {add_input(trial, pattern_words(seed, 64)),
                         add_memory(trial, written_image(MemoryKind::image3d, 2, seed))},
                        64)};
  return {{"a 3D write", trial}};
}

// Adds an image of one row that holds the pattern. A buffer image comes right after its buffer.
std::size_t add_row_image(Trial& trial, MemoryKind kind, std::uint64_t width, std::uint32_t seed) {
  Memory image{.kind = kind, .width = width};
  if (kind == MemoryKind::image_buffer) {
    image.parent = add_input(trial, pattern_words(seed, width)).number;
  } else {
    image.contents = {pattern_words(seed, width)};
  }
  return add_memory(trial, image).number;
}

struct RowKind {
  MemoryKind kind;
  std::string name;
  std::string type;
};

std::vector<RowKind> row_kinds(const Properties& device) {
  std::vector<RowKind> kinds;
  if (has_images(device)) kinds.push_back({MemoryKind::image2d, "a 2D image", "image2d_t"});
  if (has_images(device) && is_at_least(device, {1, 2}))
    kinds.push_back({MemoryKind::image_buffer, "a buffer image", "image1d_buffer_t"});
  return kinds;
}

std::vector<Case> image_query_cases(const Properties& device, std::uint32_t seed) {
  std::vector<Case> cases;
  const std::uint32_t width = 16 + seed % 64;
  for (const RowKind& row : row_kinds(device)) {
    Trial trial{program_from("features/images.cl", "-DIMAGE=" + row.type)};
    const Argument image{ArgumentKind::memory, add_row_image(trial, row.kind, width, seed)};
    trial.steps = {one_item("image_queries", {image, add_output(trial, literal_words({width}))})};
    cases.push_back({"get_image_width of " + row.name, trial});
  }
  return cases;
}

// Changes pixels 16 to 31 of 64, and checks them and their neighbours: for a buffer image, through
// its buffer, so that a fault common to writing and reading cannot cancel out.
Trial transfer_trial(MemoryKind kind, TransferKind transfer, std::uint32_t seed) {
  Trial trial;
  const std::size_t image = add_row_image(trial, kind, 64, seed);
  Span changed{16, 16, ~seed, 16};
  if (transfer == TransferKind::fill) changed.words.assign(changed.count, pattern(~seed, 0));
  const std::size_t source =
      transfer == TransferKind::copy ? add_row_image(trial, kind, 64, ~seed) : 0;
  trial.steps = {Transfer{transfer, image, changed, source}};
  trial.memory.front().expected = {{0, 16, seed, 0}, changed, {32, 32, seed, 32}};
  return trial;
}

std::vector<Case> image_transfer_cases(const Properties& device, std::uint32_t seed) {
  std::vector<Case> cases;
  for (const RowKind& row : row_kinds(device)) {
    cases.push_back({"clEnqueueWriteImage on " + row.name,
                     transfer_trial(row.kind, TransferKind::write, seed), false});
    cases.push_back({"clEnqueueCopyImage on " + row.name,
                     transfer_trial(row.kind, TransferKind::copy, seed), false});
    if (!is_at_least(device, {1, 2})) continue;
    cases.push_back({"clEnqueueFillImage on " + row.name,
                     transfer_trial(row.kind, TransferKind::fill, seed), false});
  }
  return cases;
}

}  // namespace

FeatureProbe images_probe() {
  return feature_probe("images", "Has a kernel copy one 2D image to another, through a sampler.",
                       image_cases);
}

FeatureProbe image3d_writes_probe() {
  return feature_probe("image3d-writes",
                       "With cl_khr_3d_image_writes: has a kernel fill a 3D image.",
                       image3d_write_cases);
}

FeatureProbe image_queries_probe() {
  return feature_probe("image-queries",
                       "Has a kernel ask for the width of a 2D image and of a buffer image.",
                       image_query_cases);
}

FeatureProbe image_transfers_probe() {
  FeatureProbe probe = feature_probe(
      "image-transfers",
      "Writes, copies and fills part of a 2D image and of a buffer image from the host, and checks "
      "that those pixels changed and no others.",
      image_transfer_cases);
  probe.conclude = broken_by_each_failure;
  return probe;
}

}  // namespace clprobe
