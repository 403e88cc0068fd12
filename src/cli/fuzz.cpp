#include "fuzz/fuzz.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <memory>

#include "cases/registry.h"
#include "cli/command.h"
#include "cli/output.h"
#include "cli/run_options.h"
#include "model/text.h"
#include "system/files.h"
#include "system/path.h"

namespace clprobe {
namespace {

Option count_option(std::string names, std::string help, std::uint64_t most,
                    std::uint64_t& target) {
  return {std::move(names), "N", std::move(help), [most, &target](const std::string& text) {
            target = parse_number(text).value_or(0);
            if (target == 0 || target > most)
              throw UserError(fmt::format("'{}' is not a whole number from 1 to {}", text, most));
          }};
}

void prepare_folder(const std::string& folder) {
  std::error_code problem;
  std::filesystem::create_directories(path_of(folder), problem);
  if (problem)
    throw UserError(fmt::format("cannot make the folder {}: {}", folder, problem.message()));
  check_writable(folder + "/fuzz.cl");
}

ExitCode exit_code_of_fuzz(const Report& report) {
  if (const ExitCode code = exit_code_of(report); code != ExitCode::ok) return code;
  const std::vector<FuzzedDevice>& devices = report.fuzz->devices;
  if (std::ranges::any_of(devices, [](const FuzzedDevice& each) { return !each.faults.empty(); }) ||
      std::ranges::any_of(report.devices(),
                          [](const Device* device) { return fails_smoke(*device); }))
    return ExitCode::failed;
  // A run that tried nothing must not pass for a clean one.
  return std::ranges::any_of(devices, [](const FuzzedDevice& each) { return each.passed > 0; })
             ? ExitCode::ok
             : ExitCode::no_device;
}

}  // namespace

Command fuzz_command() {
  struct State {
    RunOptions run;
    FuzzTerms terms;
    Output output;
  };
  const auto state = std::make_shared<State>();
  FuzzTerms& terms = state->terms;
  Option keep = path_option("--keep", "Save each fault there, as a probe file", terms.folder);
  keep.value_name = "FOLDER";
  const std::vector<Option> own{
      seconds_option("--time", "How long to search, on all devices together (60)", terms.seconds),
      seed_option("Choose the kernels; each seed gives others (1)", state->run), keep,
      count_option("--kernels", "End sooner, after this many on each device", kMostFuzzedKernels,
                   terms.kernels),
      count_option("--batch", "How many kernels share a program (16)", 256, terms.batch)};
  return {"fuzz", "Run random kernels for as long as you like, and reduce those that fail",
          joined({own,
                  device_options(state->run),
                  driver_options(state->run),
                  state->output.options(),
                  {state->output.full_option()}}),
          [state] {
            state->output.check();
            if (!state->terms.folder.empty()) prepare_folder(state->terms.folder);
            const Report report = run_fuzz(state->run, state->terms);
            state->output.write(report, fuzz_view);
            return exit_code_of_fuzz(report);
          }};
}

}  // namespace clprobe
