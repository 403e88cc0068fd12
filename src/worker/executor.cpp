#include "worker/executor.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>

#include "model/units.h"
#include "system/process.h"
#include "worker/host_calls.h"
#include "worker/memory.h"

namespace clprobe {
namespace {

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

// The steps of one trial.
class StepRunner {
 public:
  StepRunner(const OpenDevice& open, cl_program program, const Trial& trial,
             const TrialMemory& memory, Outcome& outcome)
      : open_(open), trial_(trial), memory_(memory), outcome_(outcome) {
    for (const std::string& name : trial.kernel_names())
      kernels_[name].handle = Owned(CLPROBE_CALL(clCreateKernel).create(program, name.c_str()));
  }

  void operator()(const Launch& launch) { outcome_.times.push_back(run(launch, trial_.profile)); }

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

  void operator()(const HostCall& call) {
    run_host_call(open_, call,
                  call.kernel.empty() ? nullptr : kernels_.at(call.kernel).handle.get());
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
    Kernel& kernel = kernels_.at(launch.kernel);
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

  LaunchTime run(const Launch& launch, bool profile) {
    const Kernel& kernel = prepared_kernel(launch);
    const Shape shape = fitted_shape(launch, *kernel.facts);
    const std::array<std::size_t, 3> offset{launch.offset, 0, 0};
    cl_command_queue queue = queue_for(profile);

    cl_event event = nullptr;
    const auto start = Clock::now();
    CLPROBE_CALL(clEnqueueNDRangeKernel, launch.warmed_up ? Phase::rerun : Phase::launch)
    (queue, kernel.handle.get(), static_cast<cl_uint>(shape.global.size()),
     launch.offset != 0 ? offset.data() : nullptr, shape.global.data(),
     shape.local.empty() ? nullptr : shape.local.data(), 0U, nullptr, &event);
    const Owned owner(event);
    CLPROBE_CALL(clFinish, launch.warmed_up ? Phase::rerun : Phase::wait)(queue);
    LaunchTime time{seconds_since(start)};

    check_launch_event(event);
    if (profile) {
      const auto stamp = [&](cl_profiling_info which) {
        cl_ulong nanoseconds = 0;
        CLPROBE_CALL(clGetEventProfilingInfo)
        (event, which, sizeof nanoseconds, &nanoseconds, nullptr);
        return nanoseconds;
      };
      const cl_ulong began = stamp(CL_PROFILING_COMMAND_START);
      time.device_seconds =
          1e-9 * static_cast<double>(static_cast<cl_long>(stamp(CL_PROFILING_COMMAND_END) - began));
    }
    return time;
  }

  const OpenDevice& open_;
  const Trial& trial_;
  const TrialMemory& memory_;
  Outcome& outcome_;
  std::vector<Owned<cl_sampler>> samplers_;
  std::map<std::string, Kernel> kernels_;
};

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
  if (!host_could_hold(open.uses_host_memory ? trial.object_bytes() : 0)) {
    outcome.undecided = {"the host's limits allow the process no more memory", Stop::memory_budget};
    return;
  }
  const BuiltProgram built =
      trial.program.empty() ? BuiltProgram() : programs.build(open, trial.program);
  outcome.build_log = built.log;
  if (trial.describe_kernels) outcome.kernels = describe_kernels(open, built);

  // A host case asks for its turn when it needs it.
  if (!trial.steps.empty() && !std::holds_alternative<HostCall>(trial.steps.front())) await_turn();
  const TrialMemory memory(open, trial.memory);
  StepRunner runner(open, built.handle, trial, memory, outcome);
  for (const Step& step : trial.steps) std::visit(runner, step);
  memory.verify_all();
  for (std::size_t i = 0; i < trial.memory.size(); ++i) {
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
    outcome.failure->detail = detail_of(failed.failure);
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
