#pragma once

#include <string_view>

namespace clprobe {

// The sole argument with which the supervisor starts this executable as a worker.
inline constexpr std::string_view kWorkerArgument = "--worker";

// Answers the supervisor's requests until it hangs up.
[[noreturn]] void serve();

}  // namespace clprobe
