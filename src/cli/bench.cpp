#include "bench/bench.h"

#include <fmt/format.h>

#include <cstdlib>
#include <memory>

#include "cli/command.h"
#include "cli/output.h"
#include "cli/run_options.h"
#include "model/lists.h"
#include "model/text.h"

namespace clprobe {
namespace {

void require_benchmark(const std::string& id) {
  if (contains(benchmark_ids(), id)) return;
  throw UserError(
      fmt::format("'{}' is not a benchmark; there are {}", id, join(benchmark_ids(), ", ")));
}

Option sample_time_option(std::optional<double>& target) {
  return {"--sample-time", "SECONDS",
          "How long one experiment samples while its intervals are wide (0.25; 2 on a CPU)",
          [&target](const std::string& text) {
            char* end = nullptr;
            target = std::strtod(text.c_str(), &end);
            if (text.empty() || *end != '\0' || !(*target >= 0 && *target <= 1e6)) {
              throw UserError(fmt::format("'{}' is not a number of seconds up to 1000000", text));
            }
          }};
}

}  // namespace

Command bench_command() {
  struct State {
    RunOptions run;
    std::optional<double> sample_time;
    Output output;
  };
  const auto state = std::make_shared<State>();
  const std::vector<Option> own{
      id_list_option("--probe", "Run only this benchmark: " + join(benchmark_ids(), ", "),
                     "benchmark", require_benchmark, state->run.probes),
      id_list_option("--skip", "Leave out this benchmark", "benchmark", require_benchmark,
                     state->run.skip),
      sample_time_option(state->sample_time), memory_budget_option(state->run),
      seed_option("Vary the data and the sampled places (1)", state->run)};
  return {"bench", "Time memory spaces, function calls and vector widths",
          joined({device_options(state->run), driver_options(state->run), own,
                  state->output.options()}),
          [state] {
            state->output.check();
            const Report report = run_bench(state->run, state->sample_time);
            state->output.write(report, bench_view);
            return exit_code_of(report);
          }};
}

}  // namespace clprobe
