#include <csignal>
#include <utility>

#include "system/signals.h"

namespace clprobe {
namespace {

// src/repro/frame.c.in has the same list.
constexpr std::pair<int, const char*> kMarkedSignals[] = {
    {SIGSEGV, "SIGSEGV"}, {SIGBUS, "SIGBUS"},   {SIGFPE, "SIGFPE"},  {SIGILL, "SIGILL"},
    {SIGINT, "SIGINT"},   {SIGTERM, "SIGTERM"}, {SIGUSR2, "SIGUSR2"}};

void marker_handler(int number) {
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

void set_marker_handlers() {
  for (const auto& [number, name] : kMarkedSignals) std::signal(number, marker_handler);
}

std::optional<std::vector<std::string>> signals_with_replaced_handlers() {
  std::vector<std::string> names;
  for (const auto& [number, name] : kMarkedSignals) {
    struct sigaction action {};
    sigaction(number, nullptr, &action);
    if (action.sa_handler != marker_handler) names.emplace_back(name);
  }
  return names;
}

}  // namespace clprobe
