#include "audit/device_audit.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <stop_token>

#include "audit/probe_runs.h"
#include "model/text.h"
#include "model/units.h"
#include "registry.h"
#include "system/console.h"
#include "system/parallel.h"
#include "system/resources.h"

namespace clprobe {
namespace {

constexpr std::uint64_t kMostLanes = 8;
// What a worker's compiler may take of the host's memory, and its context of the device's.
constexpr std::uint64_t kMemoryPerWorker = kGiB;

// One probe and, once it has run, its result.
struct Job {
  const LimitProbe* limit = nullptr;
  const FeatureProbe* feature = nullptr;
  std::variant<std::monostate, LimitResult, FeatureResult> result;
  bool found_memory_taken = false;

  const ProbeInfo& info() const { return limit != nullptr ? limit->info : feature->info; }

  void run(Lane& lane) {
    const std::size_t refusals = lane.memory_refusals();
    if (limit != nullptr) {
      result = run_limit_probe(*limit, lane);
    } else {
      result = run_feature_probe(*feature, lane);
    }
    found_memory_taken = lane.memory_refusals() > refusals;
  }

  // Its worker could not start, was killed or found the device's memory taken, all of which the
  // other workers may have brought about.
  bool wants_another_try() const {
    const auto* of_limit = std::get_if<LimitResult>(&result);
    const auto* of_feature = std::get_if<FeatureResult>(&result);
    return found_memory_taken || (of_limit != nullptr && of_limit->stopped_by == Stop::machine) ||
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

// The workers that a device starts with.
struct Crew {
  std::size_t lanes = 1;
  std::size_t spares = 0;
};

Crew crew_for(const Target& target, unsigned cores, std::size_t jobs) {
  // Past the limits, one probe can take all of the memory that another is measuring.
  if (target.options.fresh_workers || target.options.beyond || !target.skip_reason.empty() ||
      target.card.stopped) {
    return {};
  }
  const Properties& device = target.device.properties;
  std::uint64_t room = available_host_memory() / 2;
  if (!uses_host_memory(device))
    room = std::min(room, device.number("CL_DEVICE_GLOBAL_MEM_SIZE").value_or(0) / 4);
  const std::uint64_t fitting = std::max<std::uint64_t>(1, room / kMemoryPerWorker);
  const auto lanes = std::min<std::uint64_t>({kMostLanes, cores, jobs, fitting});
  // A CPU driver makes a context in less time than it builds a program.
  return {lanes, needs_caution(device) ? std::min(lanes * 2 / 3, fitting - lanes) : 0};
}

// NVIDIA's driver sets up several hardware queues for each context, one context at a time. A worker
// runs one command at a time, and has no use for them.
void ask_for_light_contexts(EnvironmentChanges& environment) {
  const char* queues = "CUDA_DEVICE_MAX_CONNECTIONS";
  if (!environment_variable(queues)) environment[queues] = "1";
}

class DeviceAudit {
 public:
  DeviceAudit(Device& device, Target target, ProgressLine& progress)
      : device_(device),
        target_(std::move(target)),
        progress_(progress),
        jobs_(selected_jobs(target_.options)) {}

  void run(unsigned cores) {
    const Crew crew = crew_for(target_, cores, jobs_.size());
    if (crew.lanes > 1) {
      log_step(fmt::format("{}: starting {} workers", device_.id, crew.lanes + crew.spares));
      ask_for_light_contexts(target_.location.route.environment);
      Spares spares(target_.location, target_.timeouts, crew.spares);
      in_parallel(crew.lanes, crew.lanes, [&](std::size_t /*index*/) { run_lane(spares); });
    }

    Lane alone(target_);
    std::call_once(begun_, [&] { begin(alone); });
    for (std::size_t index = 0; index < jobs_.size(); ++index) {
      Job& job = jobs_[index];
      if (index >= next_) {
        run_job(job, alone);
      } else if (job.wants_another_try() && target_.skip_reason.empty() && !target_.card.stopped &&
                 !interrupted()) {
        job.run(alone);
      }
      if (auto* limit = std::get_if<LimitResult>(&job.result)) device_.limits.push_back(*limit);
      if (auto* feature = std::get_if<FeatureResult>(&job.result))
        device_.features.push_back(*feature);
    }
    if (multiple_)
      device_.properties.set("CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE", *multiple_);
  }

 private:
  // A lane takes a probe only once it has a worker, so that no probe waits for a context. One that
  // gets no worker drops out: some devices take one context at a time.
  void run_lane(Spares& spares) {
    Lane lane(target_, &spares);
    const std::stop_token all_taken = all_taken_.get_token();
    while (!all_taken.stop_requested() && !target_.card.stopped &&
           lane.session().open(all_taken).passed()) {
      std::call_once(begun_, [&] { begin(lane); });
      const std::size_t index = next_++;
      if (index + 1 >= jobs_.size()) all_taken_.request_stop();
      if (index >= jobs_.size()) return;
      run_job(jobs_[index], lane);
    }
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
  std::once_flag begun_;
  std::atomic<std::size_t> next_ = 0;  // the first job that no lane has taken
  std::stop_source all_taken_;
  std::optional<std::uint64_t> multiple_;
};

}  // namespace

std::size_t selected_probe_count(const RunOptions& options) {
  return selected_jobs(options).size();
}

void audit_device(Device& device, const DeviceLocation& location, Card& card,
                  const RunOptions& options, unsigned cores, ProgressLine& progress) {
  DeviceAudit(device, make_target(device, location, card, options), progress).run(cores);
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
