#pragma once

// What an audit of one device has to do, and in which order.

#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "audit/lane.h"
#include "cases/batches.h"
#include "cases/results.h"

namespace clprobe {

// A limit or a batch of cases and, once it has run, what came of it.
struct Job {
  const LimitProbe* limit = nullptr;
  Batch batch;
  bool is_known_fault = false;         // it will stop the card, so even second tries come before it
  bool reuses_build = false;           // of the job before it, whose lane had best run it too
  std::vector<std::size_t> waits_for;  // earlier jobs, by position
  std::optional<std::size_t> prerequisite;  // the one among them whose case must not fail

  std::optional<LimitResult> result;
  CaseRuns runs;
  bool found_memory_taken = false;

  std::string_view name() const;
  void run(Lane& lane);
  // "local-memory: verified, up to 48 KiB", for someone who is waiting.
  std::string summary() const;

  // Its worker could not start, was killed or found the device's memory taken, all of which the
  // other workers may have brought about.
  bool wants_another_try() const;
};

// Limits, then cases, then the cases that wait for another or may use up their worker. On a GPU,
// the known faults and then the risky cases come last. The smoke test is not among them, since it
// runs before all.
std::vector<Job> plan_jobs(const RunOptions& options, const Properties& device);

// Lets several lanes run a list of jobs, each job after those that it waits for.
class JobBoard {
 public:
  explicit JobBoard(std::vector<Job> jobs) : jobs_(std::move(jobs)), done_(jobs_.size()) {}

  std::vector<Job>& jobs() { return jobs_; }
  // Every earlier job must have been taken by some lane.
  void run(std::size_t index, Lane& lane);

 private:
  std::vector<Job> jobs_;
  std::vector<bool> done_;
  std::mutex mutex_;
  std::condition_variable one_is_done_;
};

}  // namespace clprobe
