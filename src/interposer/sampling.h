#pragma once

// Which launches are saved, and how they share the room.

#include <cstdint>
#include <set>

#include "interposer/launch_note.h"
#include "interposer/record_layout.h"

namespace clprobe::interposer {

// Why a launch is to be saved. A `draft` is kept only if the launch goes wrong.
enum class Due { no, first, new_shape, repeat, draft };

// One kernel's launches: the first, the first of each shape, and launches 2, 4, 8 and so on. Past
// 64 shapes, it takes the 128th, the 256th and so on.
class Schedule {
 public:
  // Counts the launch. What is due stays due until it is taken.
  Due next(const layout::Shape& shape);
  void take(const layout::Shape& shape);
  void note_saved() { has_saved_ = true; }
  std::uint64_t launches() const { return launches_; }

 private:
  std::uint64_t launches_ = 0;
  std::uint64_t next_repeat_ = 1;
  bool has_saved_ = false;
  layout::Shape last_shape_{};  // one that is not new
  std::set<std::size_t> shapes_;
};

// Room that is set aside for one launch. What is not spent goes back.
class Allowance {
 public:
  // `spent_before` is by kernels of the same name. Throws Unsaved if the launch does not fit.
  Allowance(layout::Room& room, const SavedLaunch& launch, Due due, std::uint64_t spent_before);
  ~Allowance();
  Allowance(const Allowance&) = delete;
  Allowance& operator=(const Allowance&) = delete;

  void spend(std::uint64_t bytes) { spent_ += bytes; }
  std::uint64_t spent() const { return spent_; }
  // The launch will be in the recording.
  void keep() { description_ = 0; }
  void refund() { spent_ = 0; }

 private:
  void give_back();

  layout::Room& room_;
  std::uint64_t bytes_ = 0;
  std::uint64_t description_ = 0;
  std::uint64_t spent_ = 0;
};

}  // namespace clprobe::interposer
