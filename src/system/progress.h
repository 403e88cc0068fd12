#pragma once

// What a run says on stderr while it works. Safe to call from any thread.

#include <chrono>
#include <cstddef>
#include <deque>
#include <string>
#include <string_view>

namespace clprobe {

void enable_verbose_log();

// With -v, one unbuffered line, so that even a frozen machine leaves a clue.
void log_step(std::string_view text);

void log_warning(std::string_view text);

// On a terminal, the latest results over a line that tells what is under way and how long is left.
// They are rewritten as the work goes on, and wiped at its end.
class ProgressLine {
 public:
  explicit ProgressLine(std::size_t total);
  ~ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;

  void show(std::string_view activity) const;
  void count_one(std::string_view result = "");

 private:
  void draw() const;
  std::string wiping() const;

  std::size_t total_;
  std::size_t done_ = 0;
  bool visible_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  mutable std::string activity_;
  std::deque<std::string> results_;
  mutable std::size_t results_drawn_ = 0;
};

}  // namespace clprobe
