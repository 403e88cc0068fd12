#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clprobe/options.h"
#include "clprobe/report.h"

namespace clprobe {

struct BenchmarkInfo {
  std::string id;
  std::string about;  // for `explain` and the reference page
};
std::vector<BenchmarkInfo> benchmark_infos();

// The ids that --probe and --skip take.
std::vector<std::string> benchmark_ids();

// Times the selected devices, one after another so that none disturbs another. `sample_time` is the
// seconds for which one experiment may go on sampling, if not the default for the kind of device.
Report run_bench(const RunOptions& options, std::optional<double> sample_time);

}  // namespace clprobe
