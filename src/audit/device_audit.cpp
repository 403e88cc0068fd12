#include "audit/device_audit.h"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <stop_token>
#include <utility>
#include <variant>

#include "audit/jobs.h"
#include "audit/probe_runs.h"
#include "cases/registry.h"
#include "model/text.h"
#include "model/units.h"
#include "system/console.h"
#include "system/parallel.h"
#include "system/resources.h"

namespace clprobe {
namespace {

// Each worker costs a context, which only a long audit wins back.
constexpr std::uint64_t kMostLanes = 8;
constexpr std::uint64_t kMostDeepLanes = 12;
// What a worker's compiler may take of the host's memory, and its context of the device's.
constexpr std::uint64_t kMemoryPerWorker = kGiB;

WorkerPlan plan_workers(const Target& target, unsigned cores, std::size_t jobs) {
  // Past the limits, one probe can take all of the memory that another is measuring.
  if (target.options.fresh_workers || target.options.beyond || !target.skip_reason.empty() ||
      target.card.stopped) {
    return {};
  }
  const Properties& device = target.device.properties;
  const std::uint64_t fitting = workers_that_fit(device);
  const bool deep = target.options.deep;
  const auto lanes =
      std::min<std::uint64_t>({deep ? kMostDeepLanes : kMostLanes, cores, jobs, fitting});
  // A CPU driver makes a context in less time than it builds a program.
  if (!needs_caution(device)) return {lanes};
  // A GPU's driver makes one context at a time, so the first lanes work while the others wait.
  constexpr std::chrono::milliseconds kStagger{100};
  // Eight lanes get the five spares that NVIDIA's failures use up. A sixth only slows the others.
  return {lanes, std::min(lanes * 2 / 3, fitting - lanes), kStagger, deep && cores > lanes};
}

bool has_smoke(const RunOptions& options) {
  return is_selected(find_feature_probe(kSmokeProbe)->info, options);
}

// A worker's first build can take a second longer than the others, since it loads the compiler's
// library. This gets that done while the first lane runs the smoke test, which alone judges it.
void warm_up(Lane& lane) {
  const auto result = lane.session().run({control_trial(lane.target()).program});
  const auto* outcome = std::get_if<Outcome>(&result);
  if (outcome == nullptr || !outcome->passed()) lane.session().close();
}

class DeviceAudit {
 public:
  DeviceAudit(Device& device, Target target, ProgressLine& progress)
      : device_(device),
        target_(std::move(target)),
        progress_(progress),
        board_(plan_jobs(target_.options, device.properties)) {}

  WorkerVariables run(unsigned cores) {
    WorkerVariables variables;
    const WorkerPlan workers = plan_workers(target_, cores, shared_jobs_);
    if (workers.lanes > 1) {
      log_step(fmt::format("{}: starting {} workers", device_.id, workers.lanes + workers.spares));
      variables = light_contexts();
      target_.location.route.environment.insert(variables.begin(), variables.end());
      Spares spares(target_.location, target_.timeouts, workers);
      // They end together: while one context is torn down, no other can be made.
      std::vector<Lane> lanes;
      lanes.reserve(workers.lanes);
      while (lanes.size() < workers.lanes) lanes.emplace_back(target_, &spares);
      const bool warms_up = target_.timeouts.runs_on_host && has_smoke(target_.options);
      in_parallel(workers.lanes, workers.lanes, [&](std::size_t index) {
        if (pause_unless(all_taken_.get_token(), index * workers.stagger))
          run_lane(lanes[index], index > 0 && warms_up);
      });
      in_parallel(workers.lanes, workers.lanes,
                  [&](std::size_t index) { lanes[index].session().close(); });
    }

    Lane alone(target_);
    std::call_once(begun_, [&] { begin(alone); });
    CaseRuns runs;
    for (std::size_t index = 0; index < jobs_.size(); ++index) {
      Job& job = jobs_[index];
      if (index >= next_) {
        run_job(index, alone);
      } else if (job.wants_another_try() && target_.skip_reason.empty() && !target_.card.stopped &&
                 !interrupted()) {
        job.run(alone);
      }
      runs.merge(job.runs);
    }
    add_limits();
    add_features(runs);
    return variables;
  }

 private:
  void add_limits() {
    for (const LimitProbe& probe : limit_probes()) {
      const auto job = std::ranges::find(jobs_, &probe, &Job::limit);
      if (job != jobs_.end() && job->result) device_.limits.push_back(*job->result);
    }
  }

  void add_features(const CaseRuns& runs) {
    for (const FeatureProbe& probe : feature_probes()) {
      if (probe.info.id == kSmokeProbe || !is_selected(probe.info, target_.options)) continue;
      FeatureResult result = feature_result(probe, device_.properties, target_.options, runs);
      if (result.stopped_by != Stop::interrupt) device_.features.push_back(std::move(result));
    }
    if (!smoke_) return;
    device_.features.insert(device_.features.begin(), *smoke_);
    if (const auto multiple = parse_number(smoke_->details["preferred_multiple"]))
      device_.properties.set("CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE", *multiple);
  }

  // A lane takes a probe only once it has a worker, so that no probe waits for a context. One that
  // gets no worker drops out: some devices take one context at a time.
  void run_lane(Lane& lane, bool waits_for_smoke) {
    const std::stop_token all_taken = all_taken_.get_token();
    if (waits_for_smoke && lane.session().open(all_taken).passed()) warm_up(lane);
    while (!all_taken.stop_requested() && !target_.card.stopped &&
           lane.session().open(all_taken).passed()) {
      std::call_once(begun_, [&] { begin(lane); });
      const auto [first, end] = take_jobs();
      for (std::size_t index = first; index < end; ++index) run_job(index, lane);
    }
  }

  // The next job, and those after it that reuse its build. None, once all are taken.
  std::pair<std::size_t, std::size_t> take_jobs() {
    const std::lock_guard lock(taking_);
    const std::size_t first = next_;
    while (next_ < shared_jobs_ && (next_ == first || jobs_[next_].reuses_build)) ++next_;
    if (next_ == shared_jobs_) all_taken_.request_stop();
    return {first, next_};
  }

  void run_job(std::size_t index, Lane& lane) {
    progress_.show(fmt::format("{} on {} {}", jobs_[index].name(), device_.id, device_.name));
    board_.run(index, lane);
    progress_.count_one(fmt::format("{} {}", device_.id, jobs_[index].summary()));
  }

  // What comes before every other probe.
  void begin(Lane& lane) {
    const FeatureProbe& smoke = *find_feature_probe(kSmokeProbe);
    if (has_smoke(target_.options)) {
      progress_.show(fmt::format("{} on {} {}", kSmokeProbe, device_.id, device_.name));
      smoke_ = run_feature_probe(smoke, lane);
      if (smoke_->stopped_by == Stop::machine || lane.memory_refusals() > 0)
        smoke_ = run_feature_probe(smoke, lane);
      progress_.count_one(
          fmt::format("{} {}: {}", device_.id, kSmokeProbe, name_of(smoke_->result)));
      target_.smoke_passed = smoke_->result == Support::works;
      if (!target_.smoke_passed && target_.skip_reason.empty())
        target_.skip_reason = "the smoke test did not pass";
    }
    if (target_.skip_reason.empty() && !target_.card.stopped)
      add_image_formats(device_, lane.session());
    if (target_.options.fresh_workers) lane.session().close();
  }

  Device& device_;
  Target target_;
  ProgressLine& progress_;
  JobBoard board_;
  std::vector<Job>& jobs_ = board_.jobs();
  // Those at the front, which several lanes may run.
  const std::size_t shared_jobs_ =
      std::ranges::find(jobs_, true, &Job::is_known_fault) - jobs_.begin();
  std::once_flag begun_;
  std::mutex taking_;
  std::size_t next_ = 0;  // the first job that no lane has taken
  std::stop_source all_taken_;
  std::optional<FeatureResult> smoke_;
};

}  // namespace

std::uint64_t workers_that_fit(const Properties& device) {
  std::uint64_t room = available_host_memory() / 2;
  if (!uses_host_memory(device))
    room = std::min(room, device.number("CL_DEVICE_GLOBAL_MEM_SIZE").value_or(0) / 4);
  return std::max<std::uint64_t>(1, room / kMemoryPerWorker);
}

// NVIDIA's driver sets up several hardware queues for each context, one context at a time. A worker
// runs one command at a time, and has no use for them.
WorkerVariables light_contexts() {
  const char* queues = "CUDA_DEVICE_MAX_CONNECTIONS";
  return environment_variable(queues) ? WorkerVariables() : WorkerVariables{{queues, "1"}};
}

std::size_t job_count(const Device& device, const RunOptions& options) {
  return plan_jobs(options, device.properties).size() + (has_smoke(options) ? 1 : 0);
}

WorkerVariables audit_device(Device& device, const DeviceLocation& location, Card& card,
                             const RunOptions& options, unsigned cores, ProgressLine& progress) {
  return DeviceAudit(device, make_target(device, location, card, options), progress).run(cores);
}

void add_image_formats(Device& device, DeviceSession& session) {
  if (device.properties.flag("CL_DEVICE_IMAGE_SUPPORT") != true) return;
  log_step(device.id + " listing image formats");
  const Outcome opened = unless_occupied(session.open());
  const FormatsReply reply =
      opened.passed() ? session.image_formats() : FormatsReply{.failure = opened.failure};
  device.image_formats = reply.lists;
  if (reply.failure)
    device.failed_queries.push_back({"clGetSupportedImageFormats", *reply.failure});
}

}  // namespace clprobe
