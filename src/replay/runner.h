#pragma once

// Running recorded launches on one device.

#include <cstdint>
#include <optional>
#include <string>

#include "audit/lane.h"
#include "replay/comparison.h"

namespace clprobe {

// A driver on a device, here or where the recording was made.
struct Implementation {
  std::string name;    // "PoCL 7.1"
  std::string family;  // those of one maker share their faults, and are one witness
  SavedDevice properties;

  bool is_same_as(const Implementation& other) const;
};

Implementation implementation_of(const SavedDevice& device);

// What one implementation made of a launch: outputs, a death, or neither for some reason.
struct LaunchResult {
  std::optional<MemoryFiles> outputs;
  std::optional<Failure> death;  // a crash, a hang or a fault of the device, during the launch
  std::string reason;            // a clause, unless there are outputs
  bool build_refused = false;
  bool was_busy = false;  // during a hang, so that it may have been compiling
  double seconds = 0;
  std::uint64_t private_bytes = 0;  // of each work-item, as the driver says
};

class Runner {
 public:
  // `id` is for a device that its driver's name does not tell from others.
  Runner(Implementation implementation, Target target, std::string id = "")
      : implementation_(std::move(implementation)),
        id_(std::move(id)),
        target_(std::move(target)),
        session_(target_.location, target_.timeouts) {}

  const Implementation& implementation() const { return implementation_; }
  std::string label() const { return implementation_.name + (id_.empty() ? "" : " (" + id_ + ")"); }
  const Target& target() const { return target_; }
  bool has_worker() const { return session_.is_open(); }
  void end_worker() { session_.close(); }

  // `request.outputs` is the folder for the results. Each run gets files of its own there.
  LaunchResult run(LaunchRequest request);

  // Launches nothing.
  Outcome build(const Program& program);

 private:
  std::string why_unfit_for(const LaunchRequest& request) const;
  LaunchResult run_as_given(const LaunchRequest& request);

  Implementation implementation_;
  std::string id_;
  Target target_;
  DeviceSession session_;
};

// The same launch, with more options for its compiler.
LaunchRequest with_options(LaunchRequest request, std::string_view options);

// The same build, without the options that begin so.
SavedBuild without_options(SavedBuild build, const std::vector<std::string>& prefixes);

}  // namespace clprobe
