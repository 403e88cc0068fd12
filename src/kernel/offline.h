#pragma once

// AMD's and Intel's offline compilers, which need no device and no driver.

#include <string>
#include <vector>

#include "clprobe/outcome.h"
#include "clprobe/report.h"
#include "clprobe/trial.h"
#include "system/process.h"

namespace clprobe {

class OfflineCompiler {
 public:
  // `target` is "gfx" and a number for clang, and otherwise a device of ocloc's. `path` is the
  // compiler, or empty to look for one. Throws UserError unless it builds a trivial kernel.
  OfflineCompiler(const std::string& target, const std::string& path, Seconds timeout);

  // Its one device, without an id, which has the few limits that are known without a driver.
  Platform platform() const;
  bool takes_spirv() const { return !is_amd(); }

  Outcome compile(const Program& program, const std::string& label) const;

 private:
  bool is_amd() const { return target_.starts_with("gfx"); }
  void ask_for_versions(const std::string& log);
  std::vector<std::string> command(const Program& program, const std::string& input,
                                   const std::string& folder) const;

  std::string target_;
  std::string path_;
  std::string device_libraries_;  // empty where clang finds them itself
  Seconds timeout_;
  std::vector<Version> versions_;  // the IP versions of the Intel GPUs that the target names
};

}  // namespace clprobe
