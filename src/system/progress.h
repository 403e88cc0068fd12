#pragma once

// What a run says on stderr while it works. Safe to call from any thread.

#include <cstddef>
#include <string_view>

namespace clprobe {

void enable_verbose_log();

// With -v, one unbuffered line, so that even a frozen machine leaves a clue.
void log_step(std::string_view text);

void log_warning(std::string_view text);

// On a terminal, one line that is rewritten as the work goes on and wiped at its end.
class ProgressLine {
 public:
  explicit ProgressLine(std::size_t total);
  ~ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;

  void show(std::string_view activity) const;
  void count_one();

 private:
  std::size_t total_;
  std::size_t done_ = 0;
  bool visible_;
};

}  // namespace clprobe
