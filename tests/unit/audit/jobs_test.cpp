#include "audit/jobs.h"

#include <CL/cl.h>
#include <gmock/gmock.h>

#include <string>
#include <vector>

namespace clprobe {
namespace {

// Each job by its limit, or by its first case.
std::vector<std::string> order_on(std::uint64_t type, const std::vector<std::string>& run_last) {
  Properties device;
  device.set("CL_DEVICE_TYPE", type);
  const RunOptions options{.probes = {"allocation", "work-group", "restrict", "static"},
                           .run_last = run_last};
  std::vector<std::string> order;
  for (const Job& job : plan_jobs(options, device))
    order.emplace_back(job.limit != nullptr ? job.name() : job.batch.front()->info.id);
  return order;
}

TEST(Jobs, KnownFaultsComeLastOnAGpuAlone) {
  const std::vector<std::string> faults{"allocation", "restrict/pointers"};
  EXPECT_THAT(
      order_on(CL_DEVICE_TYPE_GPU, faults),
      testing::ElementsAre("work-group", "static/function", "allocation", "restrict/pointers"));
  EXPECT_EQ(order_on(CL_DEVICE_TYPE_CPU, faults), order_on(CL_DEVICE_TYPE_CPU, {}));
}

}  // namespace
}  // namespace clprobe
