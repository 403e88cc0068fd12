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

std::string in_mebibytes(std::uint64_t bytes) {
  return std::to_string((bytes + kMiB - 1) / kMiB) + "MiB";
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

  // A first launch may take half of what is left, so one huge kernel leaves room for the others.
  // Later ones stay within a part of the room, and a quarter of that for each kernel.
  const std::uint64_t part = due == Due::repeat ? 4 : due == Due::new_shape ? 2 : 1;
  const std::uint64_t needed = part == 1
                                   ? used + (due == Due::first ? 2 : 1) * bytes_
                                   : part * std::max(used + bytes_, 4 * (spent_before + bytes_));
  const bool is_describable = part * part * (described + description_) <= kRoomForDescriptions;
  if (needed <= room_.size && is_describable) return;
  give_back();
  if (!is_describable) throw Unsaved{"the recording has as many launches as it can hold"};
  if (needed > kLargestRecording) throw Unsaved{"its memory is too large for a recording"};
  throw Unsaved{"its memory did not fit; it needs --record-size " + in_mebibytes(needed)};
}

Allowance::~Allowance() { give_back(); }

void Allowance::give_back() {
  std::atomic_ref(room_.used).fetch_sub(bytes_ - spent_);
  std::atomic_ref(room_.described).fetch_sub(description_);
}

}  // namespace clprobe::interposer
