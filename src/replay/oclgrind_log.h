#pragma once

#include <optional>
#include <string_view>

#include "clprobe/replay.h"
#include "recording/recording.h"

namespace clprobe {

// What Oclgrind wrote about one launch.
struct OclgrindLog {
  std::optional<KernelDefect> defect;  // the gravest; its argument has no name yet
  bool uses_unwritten = false;         // with OCLGRIND_UNINITIALIZED
  bool gave_up = false;                // it met something that it cannot simulate
};

// The launch's memory must be the first that Oclgrind allocated, or arguments are named wrongly.
OclgrindLog read_oclgrind_log(std::string_view text, const SavedLaunch& launch);

inline bool is_invalid_access(const KernelDefect& defect) {
  return defect.kind <= DefectKind::write_to_read_only;
}

}  // namespace clprobe
