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

Option benchmark_option(std::string names, std::string help, std::vector<std::string>& target) {
  return {std::move(names), "ID", std::move(help),
          [&target](const std::string& ids) {
            const std::vector<std::string> known = benchmark_ids();
            if (split(ids, ", ").empty()) throw UserError("the benchmark's id is empty");
            for (const std::string& id : split(ids, ", ")) {
              if (!contains(known, id)) {
                throw UserError(
                    fmt::format("'{}' is not a benchmark; there are {}", id, join(known, ", ")));
              }
              target.push_back(id);
            }
          },
          true};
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

// Those of an audit's options that mean something to a benchmark.
std::vector<Option> budget_options(RunOptions& options) {
  std::vector<Option> kept = probe_options(options);
  std::erase_if(kept, [](const Option& option) {
    return option.names != "--memory-budget" && option.names != "--seed";
  });
  return kept;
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
      benchmark_option("--probe", "Run only this benchmark: " + join(benchmark_ids(), ", "),
                       state->run.probes),
      benchmark_option("--skip", "Leave out this benchmark", state->run.skip),
      sample_time_option(state->sample_time)};
  return {"bench", "Time memory spaces, function calls and vector widths",
          joined({device_options(state->run), driver_options(state->run), own,
                  budget_options(state->run), state->output.options()}),
          [state] {
            state->output.check();
            const Report report = run_bench(state->run, state->sample_time);
            state->output.write(report, bench_view);
            return exit_code_of(report);
          }};
}

}  // namespace clprobe
