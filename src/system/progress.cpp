#include "system/progress.h"

#include <fmt/core.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <cstdio>
#include <mutex>

#include "model/text.h"
#include "system/console.h"

namespace clprobe {
namespace {

constexpr const char* kWipeLine = "\r\x1b[K";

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

void log_step(std::string_view text) { stderr_logger().debug(printable(text)); }

void log_warning(std::string_view text) { stderr_logger().warn(printable(text)); }

ProgressLine::ProgressLine(std::size_t total)
    : total_(total),
      visible_(is_terminal(stderr) && environment_variable("TERM") != "dumb" &&
               !stderr_logger().should_log(spdlog::level::debug)) {}

ProgressLine::~ProgressLine() {
  if (visible_) std::fputs(kWipeLine, stderr);
}

void ProgressLine::show(std::string_view activity) const {
  if (!visible_) return;
  const std::lock_guard lock(progress_mutex);
  const std::string text = fmt::format("[{}/{}] {}", done_, total_, printable(activity));
  std::fputs((kWipeLine + wrap(text, terminal_columns(stderr) - 1).front()).c_str(), stderr);
}

void ProgressLine::count_one() {
  const std::lock_guard lock(progress_mutex);
  ++done_;
}

}  // namespace clprobe
