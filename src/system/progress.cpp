#include "system/progress.h"

#include <fmt/format.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <cmath>
#include <cstdio>
#include <mutex>

#include "model/text.h"
#include "system/console.h"

namespace clprobe {
namespace {

constexpr const char* kWipeLine = "\r\x1b[K";

constexpr std::size_t kResultsShown = 8;

std::mutex progress_mutex;

spdlog::logger& stderr_logger() {
  static spdlog::logger logger = [] {
    spdlog::logger made("clprobe", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made.set_pattern("clprobe: %l: %v");
    return made;
  }();
  return logger;
}

}  // namespace

void enable_verbose_log() {
  stderr_logger().set_level(spdlog::level::debug);
  stderr_logger().set_pattern("%T.%e %v");
}

void log_step(std::string_view text) {
  stderr_logger().debug(without_workflow_commands(printable(text)));
}

void log_warning(std::string_view text) {
  stderr_logger().warn(without_workflow_commands(printable(text)));
}

ProgressLine::ProgressLine(std::size_t total)
    : total_(total),
      visible_(is_terminal(stderr) && environment_variable("TERM") != "dumb" &&
               !stderr_logger().should_log(spdlog::level::debug)) {}

ProgressLine::~ProgressLine() {
  if (visible_) std::fputs(wiping().c_str(), stderr);
}

void ProgressLine::show(std::string_view activity) const {
  const std::lock_guard lock(progress_mutex);
  activity_ = printable(activity);
  draw();
}

void ProgressLine::count_one(std::string_view result) {
  const std::lock_guard lock(progress_mutex);
  ++done_;
  if (!result.empty()) results_.push_back(printable(result));
  if (results_.size() > kResultsShown) results_.pop_front();
  draw();
}

std::string ProgressLine::wiping() const {
  std::string codes = kWipeLine;
  for (std::size_t i = 0; i < results_drawn_; ++i) codes += fmt::format("\x1b[A{}", kWipeLine);
  return codes;
}

void ProgressLine::draw() const {
  if (!visible_) return;
  const double seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  std::string left;
  if (seconds > 2 && done_ * 10 >= total_ && done_ > 0 && done_ < total_)
    left = fmt::format(
        ", about {:.0f} s left",
        std::ceil(seconds * static_cast<double>(total_ - done_) / static_cast<double>(done_)));
  const auto fitted = [](const std::string& line) {
    return wrap(line, terminal_columns(stderr) - 1).front();
  };
  std::string text = wiping();
  for (const std::string& result : results_) text += fitted(result) + "\n";
  results_drawn_ = results_.size();
  text += fitted(fmt::format("[{}/{}{}] {}", done_, total_, left, activity_));
  std::fputs(text.c_str(), stderr);
}

}  // namespace clprobe
