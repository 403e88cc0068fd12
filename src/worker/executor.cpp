#include "worker/executor.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <thread>

#include "model/text.h"
#include "model/units.h"
#include "system/process.h"
#include "worker/memory.h"

namespace clprobe {
namespace {

[[noreturn]] void wrong_result(std::string detail) {
  throw CallFailed{{.kind = FailureKind::wrong_data, .detail = std::move(detail)}};
}

struct Shape {
  std::vector<std::size_t> global;
  std::vector<std::size_t> local;
};

Shape fitted_shape(const Launch& launch, const KernelFacts& facts) {
  Shape shape{{launch.global.begin(), launch.global.end()},
              {launch.local.begin(), launch.local.end()}};
  const std::uint64_t limit = facts.work_group_size.value_or(0);
  if (launch.fit == GroupFit::exact || limit == 0) return shape;
  if (launch.fit == GroupFit::one_group) {
    shape.global[0] = shape.local[0] = std::min<std::size_t>(shape.local[0], limit);
  }
  while (shape.local[0] > limit) shape.local[0] /= 2;
  return shape;
}

// A finished launch by both clocks.
struct Timed {
  Clock::time_point before;
  Clock::time_point after;
  std::array<cl_ulong, 4> stamps{};  // queued, submitted, started, ended; with a profiling queue

  double wall() const { return Seconds(after - before).count(); }
};

double stamp_seconds(cl_ulong from, cl_ulong to) {
  return static_cast<double>(static_cast<cl_long>(to - from)) * 1e-9;
}

void check_timer(const Timed& first, const Timed& second) {
  constexpr double kTolerance = 1.25;
  constexpr double kSlackSeconds = 0.002;
  const double device = stamp_seconds(first.stamps[3], second.stamps[3]);
  const double least = Seconds(second.before - first.after).count();
  const double most = Seconds(second.after - first.before).count();
  if (device < least / kTolerance - kSlackSeconds || device > most * kTolerance + kSlackSeconds) {
    wrong_result(fmt::format("two kernels ended {:.0f} ms apart, and {:.3g} ms by their timestamps",
                             least * 1e3, device * 1e3));
  }
  const double run = stamp_seconds(second.stamps[2], second.stamps[3]);
  if (run < 0 || run > second.wall() * kTolerance + kSlackSeconds) {
    wrong_result(fmt::format("a kernel took {:.3g} ms at most, and {:.3g} ms by its timestamps",
                             second.wall() * 1e3, run * 1e3));
  }
}

void check_usage(const UsageBound& bound, const KernelFacts& facts) {
  const std::uint64_t said = (bound.is_local ? facts.local_bytes : facts.private_bytes).value_or(0);
  if (said >= bound.least && said <= bound.most) return;
  wrong_result(fmt::format("CL_KERNEL_{}_MEM_SIZE is {} for a kernel that uses {} bytes",
                           bound.is_local ? "LOCAL" : "PRIVATE", said, bound.least));
}

// The steps of one trial.
class StepRunner {
 public:
  StepRunner(const OpenDevice& open, cl_program program, const Trial& trial,
             const TrialMemory& memory, Outcome& outcome)
      : open_(open), program_(program), trial_(trial), memory_(memory), outcome_(outcome) {}

  void operator()(const Launch& launch) {
    const Timed timed = run(launch, trial_.profile);
    outcome_.times.push_back({timed.wall()});
    if (trial_.profile) {
      outcome_.times.back().device_seconds = stamp_seconds(timed.stamps[2], timed.stamps[3]);
    }
  }

  void operator()(const Sweep& sweep) {
    const std::uint64_t window = trial_.memory.at(sweep.out).words();
    for (std::uint64_t next = 0; next < sweep.words; next += window) {
      const std::uint64_t first = std::min(next, sweep.words - window);
      const std::vector halves{static_cast<std::uint32_t>(first),
                               static_cast<std::uint32_t>(first >> 32U)};
      memory_.write(sweep.start, {.count = 2, .words = halves});
      for (const Launch& launch : sweep.launches) run(launch, false);
      memory_.verify(sweep.out, {.count = window, .seed = sweep.seed, .first = first});
    }
  }

  void operator()(const Transfer& transfer) const { memory_.transfer(transfer); }

  void operator()(const TimerCheck& check) {
    run(check.launch, true);  // may include a compilation, which would widen the bounds
    const Timed first = run(check.launch, true);
    std::this_thread::sleep_for(std::chrono::milliseconds(check.pause_milliseconds));
    check_timer(first, run(check.launch, true));
  }

 private:
  struct Kernel {
    Owned<cl_kernel> handle;
    std::optional<KernelFacts> facts;
  };

  void set_argument(cl_kernel kernel, cl_uint position, const Argument& argument) {
    const auto set = CLPROBE_CALL(clSetKernelArg);
    switch (argument.kind) {
      case ArgumentKind::memory:
        return memory_.set_argument(kernel, position, argument.number);
      case ArgumentKind::local:
        return set(kernel, position, argument.number, nullptr);
      case ArgumentKind::value:
        return set(kernel, position, argument.value.count * kWordBytes,
                   words_of(argument.value, 0, argument.value.count).data());
      case ArgumentKind::sampler:
        break;
    }
    cl_sampler sampler =
        CLPROBE_CALL(clCreateSampler)
            .create(open_.context, CL_FALSE, static_cast<cl_addressing_mode>(argument.number),
                    CL_FILTER_NEAREST);
    samplers_.emplace_back(sampler);
    set(kernel, position, sizeof(cl_sampler), &sampler);
  }

  const Kernel& prepared_kernel(const Launch& launch) {
    Kernel& kernel = kernels_[launch.kernel];
    if (kernel.handle.get() == nullptr) {
      kernel.handle = Owned(CLPROBE_CALL(clCreateKernel).create(program_, launch.kernel.c_str()));
    }
    for (cl_uint i = 0; i < launch.arguments.size(); ++i) {
      set_argument(kernel.handle.get(), i, launch.arguments[i]);
    }
    if (!kernel.facts) {
      kernel.facts = kernel_facts(open_, kernel.handle.get(), launch.kernel);
      tell_supervisor(*kernel.facts);
    }
    return kernel;
  }

  cl_command_queue queue_for(bool profile) const {
    if (!profile) return open_.queue;
    static cl_command_queue profiling =  // a worker opens one device in its life
        CLPROBE_CALL(clCreateCommandQueue)
            .create(open_.context, open_.device, CL_QUEUE_PROFILING_ENABLE);
    CLPROBE_CALL(clFinish)(open_.queue);
    return profiling;
  }

  Timed run(const Launch& launch, bool profile) {
    const Kernel& kernel = prepared_kernel(launch);
    if (launch.usage) check_usage(*launch.usage, *kernel.facts);
    const Shape shape = fitted_shape(launch, *kernel.facts);
    const std::array<std::size_t, 3> offset{launch.offset, 0, 0};
    cl_command_queue queue = queue_for(profile);

    cl_event event = nullptr;
    Timed timed{Clock::now()};
    CLPROBE_CALL(clEnqueueNDRangeKernel, Phase::launch)
    (queue, kernel.handle.get(), static_cast<cl_uint>(shape.global.size()),
     launch.offset != 0 ? offset.data() : nullptr, shape.global.data(),
     shape.local.empty() ? nullptr : shape.local.data(), 0U, nullptr, &event);
    const Owned owner(event);
    CLPROBE_CALL(clFinish, Phase::wait)(queue);
    timed.after = Clock::now();

    cl_int status = CL_COMPLETE;
    CLPROBE_CALL(clGetEventInfo, Phase::wait)
        .attempt(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
    if (status < 0) {
      throw CallFailed{
          {.call = "clEnqueueNDRangeKernel", .code = status, .detail = "in its event"}};
    }
    for (cl_uint i = 0; profile && i < timed.stamps.size(); ++i) {
      CLPROBE_CALL(clGetEventProfilingInfo)
      (event, CL_PROFILING_COMMAND_QUEUED + i, sizeof(cl_ulong), &timed.stamps.at(i), nullptr);
    }
    return timed;
  }

  const OpenDevice& open_;
  cl_program program_;
  const Trial& trial_;
  const TrialMemory& memory_;
  Outcome& outcome_;
  std::vector<Owned<cl_sampler>> samplers_;
  std::map<std::string, Kernel> kernels_;
};

void expect_refusal(const OpenDevice& open, const Trial& trial) {
  try {
    const TrialMemory memory(open, trial.memory);
  } catch (const CallFailed& failed) {
    if (failed.failure.code == trial.expected_refusal) return;
    throw;
  }
  wrong_result("the object was created");
}

// Under a resource limit or strict overcommit, a driver on the host reports the process's own limit
// as a lack of device memory, or aborts. The block is never touched, so asking costs nothing.
bool host_could_hold(std::uint64_t bytes) {
  constexpr std::uint64_t kRoomToCompile = 256 * kMiB;
  void* volatile block = std::malloc(bytes + kRoomToCompile);
  const bool granted = block != nullptr;
  std::free(block);
  return granted;
}

void run_trial(const OpenDevice& open, Programs& programs, const Trial& trial, Outcome& outcome) {
  if (trial.expected_refusal) return expect_refusal(open, trial);
  if (!host_could_hold(open.uses_host_memory ? trial.buffer_bytes() : 0)) {
    outcome.undecided = {"the host's limits allow the process no more memory", Stop::memory_budget};
    return;
  }
  const BuiltProgram built =
      trial.program.empty() ? BuiltProgram() : programs.build(open, trial.program);
  outcome.build_log = built.log;
  if (trial.describe_kernels) outcome.kernels = describe_kernels(open, built.handle);

  const TrialMemory memory(open, trial.memory);
  StepRunner runner(open, built.handle, trial, memory, outcome);
  const auto run_steps = [&] {
    for (const Step& step : trial.steps) std::visit(runner, step);
  };
  if (trial.expected_output.empty()) {
    run_steps();
  } else if (const auto captured = capture_stdout(run_steps); !captured) {
    outcome.undecided = {"no text arrived, and the driver may print where clprobe cannot read"};
    return;
  } else if (const std::string printed = replace_all(*captured, "\r", "");
             printed.find(trial.expected_output) == std::string::npos) {
    wrong_result(fmt::format("expected the text \"{}\", got \"{}\"", trim(trial.expected_output),
                             tail(printed, 200)));
  }
  for (std::size_t i = 0; i < trial.memory.size(); ++i) {
    for (const Span& span : trial.memory[i].expected) memory.verify(i, span);
    if (!trial.memory[i].observe) continue;
    const std::vector<std::uint32_t> words = memory.read(i, 0, trial.memory[i].words());
    outcome.observed.insert(outcome.observed.end(), words.begin(), words.end());
  }
}

bool context_answers(const OpenDevice& open) {
  const std::vector<Memory> tiny{{.bytes = kWordBytes}};
  const Span word{.count = 1};
  try {
    const TrialMemory memory(open, tiny);
    memory.write(0, word);
    memory.verify(0, word);
    return true;
  } catch (const CallFailed& failed) {
    return failed.failure.code == CL_MEM_OBJECT_ALLOCATION_FAILURE;  // a full device is not lost
  }
}

}  // namespace

Outcome execute(const OpenDevice& open, Programs& programs, const Trial& trial) {
  Outcome outcome;
  try {
    run_trial(open, programs, trial, outcome);
  } catch (const CallFailed& failed) {
    outcome.failure = failed.failure;
    if (outcome.build_refused()) outcome.build_log = failed.failure.log;
    // A launch that faults on a GPU shows as an error from the wait, or from what follows it.
    const std::string& call = failed.failure.call;
    if (call == "clFinish" || call.starts_with("clEnqueue")) {
      outcome.context_lost = !context_answers(open);
    }
  }
  return outcome;
}

}  // namespace clprobe
