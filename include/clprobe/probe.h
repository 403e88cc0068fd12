#pragma once

// A limit probe is a pure function from a device's properties to trials. It makes no OpenCL call
// and starts no process, so a report holds enough to make any of its trials again. Feature and
// compiler probes are lists of cases: see src/cases/case.h.

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clprobe/finding.h"
#include "clprobe/outcome.h"
#include "clprobe/properties.h"
#include "clprobe/results.h"
#include "clprobe/trial.h"

namespace clprobe {

enum class ProbeGroup { limits, features, compiler };
constexpr auto names_of(ProbeGroup /*tag*/) { return std::array{"limits", "features", "compiler"}; }

// What a probe is, apart from how it runs. The texts last as long as the process.
struct ProbeInfo {
  std::string_view id;
  ProbeGroup group = ProbeGroup::limits;
  std::string_view about;   // what it does, for `explain` and the reference page
  std::string_view query;   // the property that a limit probe tests; empty if none reports it
  std::size_t element = 0;  // which entry of that property, where it is a list
  std::string_view unit;    // of a limit probe's sizes
  bool beyond_only = false;
  bool deep = false;       // runs only with --deep, or when it is named
  bool from_user = false;  // added by --probe-file
  // For a probe of what no working program depends on: the finding, a note, that a failure gives.
  std::string_view note;
};

// What a case is, apart from how it runs.
struct CaseInfo {
  std::string id;     // "probe/case"
  std::string title;  // a few words, such as "a global offset of 2^31"
  std::string clause;
  Impact impact = Impact::common;
  std::string workaround;  // what to do if it fails
  // The call, function or construct that it tries. Cases of one topic that fail alike are one
  // fault.
  std::string topic;
};

// The figure that a limit probe tests, if the device gave one.
std::optional<std::uint64_t> reported_figure(const ProbeInfo& probe, const Properties& device);

inline constexpr std::uint64_t kNoLimit = std::numeric_limits<std::uint64_t>::max();

// How to search one limit on one device. Sizes are in the probe's unit.
struct LimitPlan {
  std::uint64_t control = 1;     // so small that a failure is the feature's and not the limit's
  std::uint64_t step = 1;        // the boundary is found to this,
  std::uint64_t percent = 0;     // or to this share of the size
  std::uint64_t cap = kNoLimit;  // the probe never goes past this
  std::uint64_t other_limit = kNoLimit;    // going past this breaks another reported limit
  std::uint64_t promised = kNoLimit;       // where the specification promises less than the figure
  std::uint64_t bytes_each = 0;            // of memory for each unit of size, against the budget
  std::uint64_t checked_whole = kNoLimit;  // larger sizes are sampled, unless the run is thorough
  bool build_each_size = false;
  std::uint64_t known_boundary = 0;  // of some drivers, to be tried first once a larger size fails
  // Lowers the promise by what the driver says of the kernel in a trial of the given size.
  std::function<std::uint64_t(std::uint64_t, const KernelFacts&)> kernel_promise;
  // The nearest size at or under the given one that a trial can have, where not all can.
  std::function<std::uint64_t(std::uint64_t)> fit;
};

// One trial's particulars.
struct TrialParameters {
  const Properties& device;
  std::uint64_t size = 0;
  std::uint32_t seed = 0;
  bool thorough = false;
};

struct LimitProbe {
  ProbeInfo info;
  // Empty if the device does not advertise the feature. `reported` is zero if no query gives it.
  std::function<std::optional<LimitPlan>(const Properties& device, std::uint64_t reported)> plan;
  std::function<Trial(const TrialParameters&)> trial;

  // Each size gets its own data from the run's seed.
  Trial trial_at(const Properties& device, std::uint64_t size, std::uint32_t seed,
                 bool thorough) const {
    return trial({device, size, pattern(seed, size), thorough});
  }

  // A hash of what it does, taken from one of its trials.
  std::uint32_t revision() const;
};

}  // namespace clprobe
