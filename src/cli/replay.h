#pragma once

// What `watch`, `show` and `repro` share with `replay`.

#include <string>

#include "cli/command.h"
#include "replay/replay.h"
#include "system/files.h"

namespace clprobe {

Option trusted_option(bool& trusted);

ExitCode exit_code_of_replay(const Report& report);

// A driver's fault in a recording, which is replayed to find it.
class RecordedFault {
 public:
  // `id` is a kernel's name, or the id of such findings. Throws UserError if there is no such
  // fault.
  RecordedFault(const std::string& file, const std::string& id, bool trusted,
                const RunOptions& options);

  const Report& report() const { return result_.report; }
  const ReplayedKernel& kernel() const { return *kernel_; }
  const WrongLaunch& launch() const { return result_.wrong_launches.at(kernel_->name); }

 private:
  TemporaryFolder folder_;
  ReplayResult result_;
  const ReplayedKernel* kernel_ = nullptr;
};

// A replay's report has no source and no data. Throws UserError if `id` is of one of its kernels.
void refuse_replayed_finding(const Report& report, const std::string& id);

}  // namespace clprobe
