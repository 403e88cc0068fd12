#include "cli/replay.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "cli/output.h"
#include "cli/run_options.h"
#include "import/load.h"
#include "kernel/source.h"
#include "model/lists.h"
#include "model/text.h"
#include "recording/archive.h"
#include "rules/replayed.h"
#include "system/console.h"

namespace clprobe {
namespace {

constexpr std::string_view kDriverFaultId = "replay-driver-fault";

std::string edited_source(const std::string& path) {
  KernelSource source = load_kernel_source(path, {});
  if (!source.program.spirv.empty())
    throw UserError(fmt::format("--source takes OpenCL C, and {} is SPIR-V", input_name(path)));
  return std::move(source.outline.text);
}

ReplayResult replay_file(const std::string& file, const TemporaryFolder& folder,
                         const ReplayTerms& terms, const RunOptions& options) {
  require_confinement(terms);
  catch_interrupts();
  ReplayResult result =
      replay(unpack_recording(file, folder.path()), folder.path(), terms, options);
  result.report.replay->file = file;
  return result;
}

}  // namespace

Option trusted_option(bool& trusted) {
  return flag_option("--trusted", "Run a recording's kernels unconfined: you trust whoever made it",
                     trusted);
}

ExitCode exit_code_of_replay(const Report& report) {
  const Replay& replay = report.replay.value();
  const ExitCode code = exit_code_of(report);
  if (code != ExitCode::ok && (code != ExitCode::no_device || replay.oclgrind.empty())) return code;
  const auto has = [&](ReplayVerdict verdict) {
    return contains(replay.kernels, verdict, &ReplayedKernel::verdict);
  };
  if (has(ReplayVerdict::driver_fault) || has(ReplayVerdict::program_fault))
    return ExitCode::failed;
  return has(ReplayVerdict::differs) || !has(ReplayVerdict::agrees) ? ExitCode::undecided
                                                                    : ExitCode::ok;
}

RecordedFault::RecordedFault(const std::string& file, const std::string& id, bool trusted,
                             const RunOptions& options)
    : result_(replay_file(
          file, folder_, {.kernel = id == kDriverFaultId ? "" : id, .trusted = trusted}, options)) {
  const std::vector<ReplayedKernel>& kernels = result_.report.replay->kernels;
  kernel_ = find_in(kernels, ReplayVerdict::driver_fault, &ReplayedKernel::verdict);
  if (kernel_ != nullptr) return;
  if (interrupted()) throw UserError("the replay was interrupted");
  throw UserError(
      kernels.size() == 1
          ? fmt::format("here the verdict on {} is {}, so there is no driver's fault to show",
                        kernels[0].name, name_of(kernels[0].verdict))
          : "here no kernel of the recording shows a driver's fault");
}

void refuse_replayed_finding(const Report& report, const std::string& id) {
  if (!report.replay ||
      (!id.starts_with("replay-") && !contains(report.replay->kernels, id, &ReplayedKernel::name)))
    return;
  throw UserError(fmt::format(
      "a replay's report holds no source and no data. Give the recording in its place{}",
      report.replay->file.empty() ? ", from watch --record" : ": " + report.replay->file));
}

Command replay_command() {
  struct State {
    std::string file;
    std::string source;
    ReplayTerms terms;
    RunOptions run;
    Output output;
  };
  const auto state = std::make_shared<State>();
  Option file = text_option("FILE", "FILE", "A recording, from watch --record", state->file);
  file.required = true;
  Option kernel = path_option("--kernel", "Only this kernel", state->terms.kernel);
  kernel.value_name = "NAME";
  const std::vector<Option> own{
      file, kernel,
      path_option("--source", "Build that kernel from this source, in place of the recorded one",
                  state->source),
      trusted_option(state->terms.trusted)};
  return {"replay",
          "Run a recording's launches on every device, and say whose fault a wrong result is",
          joined({own,
                  device_options(state->run),
                  driver_options(state->run),
                  state->output.options(),
                  {state->output.full_option()}}),
          [state] {
            state->output.check();
            if (!state->source.empty()) state->terms.source = edited_source(state->source);
            const TemporaryFolder folder;
            const Report report = replay_file(state->file, folder, state->terms, state->run).report;
            state->output.write(report, replay_view);
            return exit_code_of_replay(report);
          }};
}

}  // namespace clprobe
