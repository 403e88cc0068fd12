#include "bench/bench.h"

#include <fmt/format.h>

#include "audit/audit.h"
#include "audit/probe_runs.h"
#include "bench/conclusions.h"
#include "bench/sampler.h"
#include "bench/setup.h"
#include "cases/registry.h"
#include "clprobe/errors.h"
#include "drivers/inventory.h"
#include "model/lists.h"
#include "system/console.h"
#include "system/progress.h"

namespace clprobe {
namespace {

struct Inquiry {
  Design (*design)(const BenchSetup&);
  Conclusions (*conclude)(const Experiment&, const Properties&);
};

struct BenchProbe {
  std::string id;
  std::string about;
  std::vector<Inquiry> inquiries;
};

std::vector<BenchProbe> bench_probes() {
  return {
      {"memory-spaces",
       "Times latency and bandwidth in global, constant, local and private memory, to tell "
       "whether each is faster than global memory or the same under another name.",
       {{latency_design, conclude_latency},
        {table_latency_design, conclude_table_latency},
        {shared_reads_design, conclude_shared_reads},
        {table_reads_design, conclude_table_reads},
        {streaming_design, conclude_streaming},
        {private_array_design, conclude_private_array}}},
      {"function-calls",
       "Times the same work in place and through plain, always_inline and noinline "
       "functions, with and without const restrict.",
       {{calls_design, conclude_calls}}},
      {"vector-widths",
       "Times arithmetic and loads at vector widths 1 to 16, against the width that "
       "the driver says it prefers.",
       {{arithmetic_design, conclude_arithmetic}, {loads_design, conclude_loads}}},
  };
}

std::vector<BenchProbe> selected_bench_probes(const RunOptions& options) {
  std::vector<BenchProbe> probes = bench_probes();
  std::erase_if(probes, [&](const BenchProbe& probe) {
    return (!options.probes.empty() && !contains(options.probes, probe.id)) ||
           contains(options.skip, probe.id);
  });
  return probes;
}

// Runs a feature probe that the timings lean on, and records its result.
bool feature_works(std::string_view id, Device& device, Lane& lane) {
  device.features.push_back(run_feature_probe(*find_feature_probe(id), lane));
  return device.features.back().result == Support::works;
}

// A CPU's threads take a while to wake and share the work, and other programs disturb them more.
Sampling sampling_for(const Properties& device, std::optional<double> sample_time) {
  const bool on_cpu = device_type(device) == DeviceType::cpu;
  return {.launch_seconds = on_cpu ? 0.008 : 0.001,
          .seconds = sample_time.value_or(on_cpu ? 2 : 0.25)};
}

Benchmark run_bench_probe(const BenchProbe& probe, const BenchSetup& setup, Sampling sampling,
                          Lane& lane, const ProgressLine& progress) {
  const auto start = Clock::now();
  Benchmark benchmark{probe.id, sampling.clock};
  for (const Inquiry& inquiry : probe.inquiries) {
    const Design design = inquiry.design(setup);
    const std::string label = fmt::format("{} {}", probe.id, design.id);
    progress.show(fmt::format("{} {}", lane.target().device.id, label));
    TrialTerms terms;
    sampling.run = [&](const Trial& trial) {
      Outcome outcome = lane.run(trial, label, terms);
      terms.program_known = true;
      return outcome;
    };
    const Experiment& experiment =
        benchmark.experiments.emplace_back(run_experiment(design, setup, sampling));
    if (!experiment.measurements.empty())
      append(benchmark.conclusions, inquiry.conclude(experiment, setup.device));
  }
  benchmark.seconds = seconds_since(start);
  return benchmark;
}

void bench_device(Device& device, Target target, std::optional<double> sample_time,
                  ProgressLine& progress) {
  Lane lane(target);
  progress.show(device.id + " checking the clock");
  if (!feature_works(kSmokeProbe, device, lane) && target.skip_reason.empty()) {
    target.skip_reason = "the plainest kernel did not run: " + device.features.back().reason;
  }
  if (!has_room_to_bench(target) && target.skip_reason.empty()) {
    target.skip_reason = "the memory budget or the allocation limit is too small";
  }
  Sampling sampling = sampling_for(device.properties, sample_time);
  if (feature_works("profiling-timer", device, lane)) sampling.clock = BenchClock::device;
  const BenchSetup setup = make_bench_setup(lane, feature_works("long-loop", device, lane));
  for (const BenchProbe& probe : selected_bench_probes(target.options)) {
    device.benchmarks.push_back(run_bench_probe(probe, setup, sampling, lane, progress));
    progress.count_one();
  }
}

}  // namespace

std::vector<BenchmarkInfo> benchmark_infos() {
  std::vector<BenchmarkInfo> infos;
  for (const BenchProbe& probe : bench_probes()) infos.push_back({probe.id, probe.about});
  return infos;
}

std::vector<std::string> benchmark_ids() { return transformed(bench_probes(), &BenchProbe::id); }

Report run_bench(const RunOptions& options, std::optional<double> sample_time) {
  const std::size_t probes = selected_bench_probes(options).size();
  if (probes == 0) throw UserError("--probe and --skip leave no benchmark to run");
  Inventory inventory = list_devices(options);
  std::vector<Card> cards(inventory.report.devices().size());
  ProgressLine progress(cards.size() * probes);
  for (const std::vector<Slot>& queue : device_queues(inventory.report)) {
    for (const auto& [device, card] : queue) {
      if (interrupted()) break;
      bench_device(*device,
                   make_target(*device, inventory.locations.at(device->id), cards[card], options),
                   sample_time, progress);
    }
  }
  return finish_report(std::move(inventory.report));
}

}  // namespace clprobe
