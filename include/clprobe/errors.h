#pragma once

#include <stdexcept>

namespace clprobe {

enum class ExitCode {
  ok = 0,
  failed = 1,
  usage = 2,
  no_device = 3,
  undecided = 4,
  bug = 70,
  interrupted = 130,
};

// Bad usage, an input that cannot be read or an output that cannot be written. The message names
// the cause. Any other exception is a bug in clprobe; a driver's failure is a value, never thrown.
class UserError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace clprobe
