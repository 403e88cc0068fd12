#include "interposer/sampling.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <functional>
#include <string>
#include <string_view>

#include "interposer/gate.h"
#include "model/units.h"
#include "recording/soundness.h"

namespace clprobe::interposer {
namespace {

constexpr std::size_t kShapesAllSaved = 64;
constexpr std::size_t kMostShapes = 4096;  // that are told apart
// Well within what the reader takes, since programs and devices are described too.
constexpr std::uint64_t kRoomForDescriptions = kLargestDescription / 4;

std::size_t hash_of(const layout::Shape& shape) {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(&shape), sizeof shape});
}

// At least what it takes in recording.json.
std::uint64_t description_bytes(const SavedLaunch& launch) {
  std::uint64_t bytes = 512 + 320 * launch.memory.size();
  for (const SavedArgument& argument : launch.arguments) bytes += 128 + 4 * argument.value.size();
  return bytes;
}

// The least room in which the launch is saved. A first launch may take half of what is left, so
// one huge kernel leaves room for the others, and so do the many builds that a tuner makes of one.
std::uint64_t room_needed(Due due, std::uint64_t bytes, std::uint64_t used, std::uint64_t own) {
  switch (due) {
    case Due::first:
      return std::max(used + 2 * bytes, 2 * (own + bytes));
    case Due::new_shape:
      return std::max(2 * (used + bytes), 8 * (own + bytes));
    case Due::repeat:
      return std::max(4 * (used + bytes), 16 * (own + bytes));
    default:
      return used + bytes;
  }
}

std::uint64_t room_for_descriptions(Due due) {
  if (due == Due::repeat) return kRoomForDescriptions / 16;
  return due == Due::new_shape ? kRoomForDescriptions / 4 : kRoomForDescriptions;
}

// With more room, the launches before it take more too.
std::string advice_for(std::uint64_t needed) {
  const std::uint64_t size = std::clamp(std::bit_ceil(2 * needed), kMiB, kLargestRecording);
  return size < kGiB ? std::to_string(size / kMiB) + "MiB" : std::to_string(size / kGiB) + "GiB";
}

}  // namespace

Due Schedule::next(const layout::Shape& shape) {
  ++launches_;
  if (shape != last_shape_ && shapes_.size() < kMostShapes) {
    if (!shapes_.contains(hash_of(shape))) {
      if (shapes_.size() < kShapesAllSaved || std::has_single_bit(shapes_.size() + 1))
        return has_saved_ ? Due::new_shape : Due::first;
      shapes_.insert(hash_of(shape));
    }
    last_shape_ = shape;
  }
  if (launches_ < next_repeat_) return Due::no;
  return has_saved_ ? Due::repeat : Due::first;
}

void Schedule::take(const layout::Shape& shape) {
  if (shapes_.size() < kMostShapes) shapes_.insert(hash_of(shape));
  next_repeat_ = std::bit_ceil(launches_ + 1);
}

Allowance::Allowance(layout::Room& room, const SavedLaunch& launch, Due due,
                     std::uint64_t spent_before)
    : room_(room), description_(description_bytes(launch)) {
  for (const SavedMemory& memory : launch.memory)
    bytes_ += memory.access == CL_MEM_READ_ONLY ? memory.size : 2 * memory.size;
  const std::uint64_t used = std::atomic_ref(room_.used).fetch_add(bytes_);
  const std::uint64_t described = std::atomic_ref(room_.described).fetch_add(description_);
  const std::uint64_t needed = room_needed(due, bytes_, used, spent_before);
  const bool is_describable = described + description_ <= room_for_descriptions(due);
  if (needed <= room_.size && is_describable) return;
  give_back();
  if (!is_describable) throw Unsaved{"the recording has as many launches as it can hold"};
  if (needed > kLargestRecording) throw Unsaved{"its memory is too large for a recording"};
  throw Unsaved{"its memory did not fit; try --record-size " + advice_for(needed)};
}

Allowance::~Allowance() { give_back(); }

void Allowance::give_back() {
  std::atomic_ref(room_.used).fetch_sub(bytes_ - spent_);
  std::atomic_ref(room_.described).fetch_sub(description_);
}

}  // namespace clprobe::interposer
