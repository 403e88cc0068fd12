#pragma once

// The verdict on one launch. docs/replay.md gives the rules.

#include <optional>
#include <span>

#include "audit/wrong_launch.h"
#include "replay/referee.h"

namespace clprobe {

// Who can speak on a launch.
struct Witnesses {
  const Implementation& recorded;
  std::optional<LaunchResult> recorded_result;  // empty if the source was edited
  std::span<Runner> devices;
  Referee* referee = nullptr;
  bool waits_for_referee = true;  // where results differ, it gets the time of a build
};

struct LaunchVerdict {
  ReplayedKernel kernel;                    // without its name and its counts of launches
  std::optional<WrongLaunch> wrong_launch;  // of a driver's fault
};

LaunchVerdict judge_launch(const LaunchRequest& request, const LaunchFacts& facts,
                           const Witnesses& witnesses);

}  // namespace clprobe
