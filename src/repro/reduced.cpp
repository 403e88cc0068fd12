#include "repro/reduced.h"

#include <fmt/format.h>

#include <memory>

#include "audit/reduction.h"
#include "cases/registry.h"
#include "cases/results.h"
#include "drivers/inventory.h"
#include "system/files.h"
#include "system/progress.h"

namespace clprobe {
namespace {

// After this long, any kernel of few enough lines will do.
constexpr double kReductionSeconds = 90;

const Device* same_device_in(const Report& here, const Fault& fault) {
  const auto version_of = [](const Device& device) {
    return device.properties.text("CL_DRIVER_VERSION");
  };
  for (const Platform& platform : here.platforms) {
    for (const Device& device : platform.devices) {
      if (platform.name == fault.platform->name && device.name == fault.device->name &&
          version_of(device) == version_of(*fault.device))
        return &device;
    }
  }
  return nullptr;
}

}  // namespace

Fault with_reduced_kernel(Fault fault) {
  const Case* each = fault.failed_case ? find_case(fault.failed_case->id) : nullptr;
  if (each == nullptr || !each->generated) return fault;
  const RunOptions options;
  const Inventory inventory = list_devices(options);
  const Device* device = same_device_in(inventory.report, fault);
  if (device == nullptr) {
    fault.remark =
        "The kernel is not reduced, since this machine lacks the report's device and driver.";
    return fault;
  }

  ProgressLine progress(1);
  progress.show(fmt::format("reducing {} on {}", each->info.id, device->name));
  Card card;
  Target target = make_target(*device, inventory.locations.at(device->id), card, options);
  const TemporaryFolder caches;
  keep_caches_in(caches.path(), target);
  Lane lane(target);
  const auto start = Clock::now();
  const auto will_do = [&](const tree::RandomKernel& kernel) {
    return seconds_since(start) > kReductionSeconds && tree::is_short(kernel);
  };
  std::optional<FailingKernel> reduced = proven(lane, reduction_steps(lane, *each, will_do));
  if (!reduced) {
    fault.remark = "The kernel is not reduced, since it did not fail again on this machine.";
    return fault;
  }
  // The report knows it by the name of the whole kernel.
  reduced->generated.info.id = each->info.id;
  reduced->generated.info.title = each->info.title + ", reduced";
  fault.reduced = std::make_shared<const Case>(std::move(reduced->generated));
  record_failure(*reduced->outcome.failure, *fault.failed_case);
  return fault;
}

}  // namespace clprobe
