#include "audit/jobs.h"

#include <CL/cl.h>
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "audit/probe_runs.h"
#include "cases/registry.h"

namespace clprobe {
namespace {

// Each job by its limit, or by its first case.
std::vector<std::string> order_on(std::uint64_t type, const std::vector<std::string>& run_last,
                                  const std::vector<std::string>& probes = {
                                      "allocation", "work-group", "restrict", "static"}) {
  Properties device;
  device.set("CL_DEVICE_TYPE", type);
  device.set("CL_DEVICE_OPENCL_C_VERSION", std::string("OpenCL C 1.2"));
  device.set("CL_DEVICE_LOCAL_MEM_SIZE", std::uint64_t{32768});
  device.set("CL_DEVICE_MAX_WORK_GROUP_SIZE", std::uint64_t{256});
  const RunOptions options{.probes = probes, .run_last = run_last};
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

TEST(Jobs, WhatMayUseUpAWorkerComesAfterTheRest) {
  const std::vector<std::string> order{"cpp-templates/float", "everyday-math/relaxed",
                                       "vec-type-hint/werror", "algorithms/series-sum",
                                       "teardown/context"};
  std::vector<std::string> planned = order_on(CL_DEVICE_TYPE_CPU, {}, order);
  std::erase_if(planned, [](const std::string& id) { return id.starts_with(kAttributeControls); });
  EXPECT_EQ(planned, order);
}

TEST(Jobs, AHostCaseThatBuildsWithWerrorHasAWorkerToItself) {
  EXPECT_TRUE(needs_own_worker(*find_case("build-options/warnings"), {}));
  EXPECT_FALSE(needs_own_worker(*find_case("build-options/define"), {}));
}

}  // namespace
}  // namespace clprobe
