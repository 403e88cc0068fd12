#pragma once

// The words of a finding on a failed trial. The first of the cases shows their fault best.

#include <span>
#include <string>

#include "rules/broken_cases.h"

namespace clprobe {

// "local-memory: a crash in clFinish at 48 KiB".
std::string limit_title(const LimitResult& limit, const Failure& failure);

// "normalize: wrong results at zeros".
std::string fault_title(std::span<const BrokenCase> cases);

// One example, what else the fault touches, and what the specification says if that is not plain.
std::string fault_message(std::span<const BrokenCase> cases, const Device& device);

// May be empty.
std::string fault_advice(std::span<const BrokenCase> cases);

// With an error code's name in place of its number.
Mismatch with_error_name(Mismatch mismatch);

// The first error of a build log, or the last words of a driver that died.
std::string drivers_words(const Failure& failure);

}  // namespace clprobe
