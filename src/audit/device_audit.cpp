#include "audit/device_audit.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "audit/probe_runs.h"
#include "model/text.h"
#include "model/units.h"
#include "registry.h"
#include "system/console.h"
#include "system/parallel.h"
#include "system/resources.h"

namespace clprobe {
namespace {

constexpr std::uint64_t kMostLanes = 6;
// A GPU driver makes its contexts one at a time, and more slowly the more it is asked for at once.
constexpr std::uint64_t kMostGpuLanes = 3;
// What a lane's compiler may take of the host's memory, and its context of the device's.
constexpr std::uint64_t kMemoryPerLane = kGiB;

// One probe and, once it has run, its result.
struct Job {
  const LimitProbe* limit = nullptr;
  const FeatureProbe* feature = nullptr;
  std::variant<std::monostate, LimitResult, FeatureResult> result;

  const ProbeInfo& info() const { return limit != nullptr ? limit->info : feature->info; }

  void run(Lane& lane) {
    if (limit != nullptr) {
      result = run_limit_probe(*limit, lane);
    } else {
      result = run_feature_probe(*feature, lane);
    }
  }

  // Its worker could not start or was killed, which the other lanes may have brought about.
  bool wants_another_try() const {
    const auto* of_limit = std::get_if<LimitResult>(&result);
    const auto* of_feature = std::get_if<FeatureResult>(&result);
    return (of_limit != nullptr && of_limit->stopped_by == Stop::machine) ||
           (of_feature != nullptr && of_feature->stopped_by == Stop::machine);
  }
};

std::vector<Job> selected_jobs(const RunOptions& options) {
  std::vector<Job> jobs;
  for (const LimitProbe& probe : limit_probes()) jobs.push_back({.limit = &probe});
  for (const FeatureProbe& probe : feature_probes()) jobs.push_back({.feature = &probe});
  std::erase_if(jobs, [&](const Job& job) { return !is_selected(job.info(), options); });
  return jobs;
}

std::size_t lane_count(const Target& target, unsigned cores, std::size_t jobs) {
  // Past the limits, one probe can take all of the memory that another is measuring.
  if (target.options.fresh_workers || target.options.beyond) return 1;
  const std::uint64_t most = needs_caution(target.device.properties) ? kMostGpuLanes : kMostLanes;
  const std::uint64_t device_memory =
      target.device.properties.number("CL_DEVICE_GLOBAL_MEM_SIZE").value_or(0);
  std::uint64_t room = available_host_memory() / 2;
  if (!uses_host_memory(target.device.properties)) room = std::min(room, device_memory / 4);
  return std::max<std::uint64_t>(
      1, std::min<std::uint64_t>({most, cores, jobs, room / kMemoryPerLane}));
}

class DeviceAudit {
 public:
  DeviceAudit(Device& device, Target target, ProgressLine& progress)
      : device_(device),
        target_(std::move(target)),
        progress_(progress),
        jobs_(selected_jobs(target_.options)) {}

  void run(unsigned cores) {
    const std::size_t count =
        target_.skip_reason.empty() ? lane_count(target_, cores, jobs_.size()) : 1;
    std::once_flag begun;
    in_parallel(count, count, [&](std::size_t /*index*/) {
      Lane lane(target_);
      bool has_begun = false;
      std::call_once(begun, [&] {
        begin(lane);
        has_begun = true;
      });
      // Some devices take one context at a time.
      if (!has_begun && !may_add_lane(lane)) return;
      for (std::size_t next = next_++; next < jobs_.size(); next = next_++)
        run_job(jobs_[next], lane);
    });

    Lane alone(target_);
    for (Job& job : jobs_) {
      if (count > 1 && job.wants_another_try() && !interrupted()) job.run(alone);
      if (auto* limit = std::get_if<LimitResult>(&job.result)) device_.limits.push_back(*limit);
      if (auto* feature = std::get_if<FeatureResult>(&job.result))
        device_.features.push_back(*feature);
    }
    if (multiple_)
      device_.properties.set("CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE", *multiple_);
  }

 private:
  bool may_add_lane(Lane& lane) const {
    return target_.skip_reason.empty() && !target_.card.stopped && lane.session().open().passed();
  }

  void run_job(Job& job, Lane& lane) {
    if (interrupted() || job.info().id == kSmokeProbe) return;
    progress_.show(fmt::format("{} on {} {}", job.info().id, device_.id, device_.name));
    job.run(lane);
    progress_.count_one();
  }

  // What comes before every other probe.
  void begin(Lane& lane) {
    const auto smoke = std::find_if(jobs_.begin(), jobs_.end(),
                                    [](const Job& job) { return job.info().id == kSmokeProbe; });
    if (smoke != jobs_.end()) {
      progress_.show(fmt::format("{} on {} {}", kSmokeProbe, device_.id, device_.name));
      smoke->run(lane);
      if (smoke->wants_another_try()) smoke->run(lane);
      progress_.count_one();
      const FeatureResult& result = std::get<FeatureResult>(smoke->result);
      if (result.result != Support::works && target_.skip_reason.empty()) {
        target_.skip_reason = "the smoke test did not pass";
      }
      if (const auto found = result.details.find("preferred_multiple");
          found != result.details.end()) {
        multiple_ = parse_number(found->second);
      }
    }
    if (target_.skip_reason.empty() && !target_.card.stopped)
      add_image_formats(device_, lane.session());
    if (target_.options.fresh_workers) lane.session().close();
  }

  Device& device_;
  Target target_;
  ProgressLine& progress_;
  std::vector<Job> jobs_;
  std::atomic<std::size_t> next_ = 0;
  std::optional<std::uint64_t> multiple_;
};

}  // namespace

std::size_t selected_probe_count(const RunOptions& options) {
  return selected_jobs(options).size();
}

void audit_device(Device& device, const Reach& reach, Card& card, const RunOptions& options,
                  unsigned cores, ProgressLine& progress) {
  DeviceAudit(device, make_target(device, reach, card, options), progress).run(cores);
}

void add_image_formats(Device& device, DeviceSession& session) {
  if (device.properties.flag("CL_DEVICE_IMAGE_SUPPORT") != true) return;
  log_step(device.id + " listing image formats");
  const Outcome opened = session.open();
  const FormatsReply reply =
      opened.passed() ? session.image_formats() : FormatsReply{.failure = opened.failure};
  device.image_formats = reply.lists;
  if (reply.failure)
    device.failed_queries.push_back({"clGetSupportedImageFormats", *reply.failure});
}

}  // namespace clprobe
