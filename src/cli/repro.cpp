#include <memory>

#include "cli/command.h"
#include "cli/replay.h"
#include "cli/run_options.h"
#include "import/load.h"
#include "model/selection.h"
#include "model/text.h"
#include "recording/archive.h"
#include "repro/fault.h"
#include "repro/launch_code.h"
#include "repro/reduced.h"
#include "rules/rules.h"
#include "system/claims.h"
#include "system/files.h"
#include "system/progress.h"

namespace clprobe {
namespace {

// The user is told what else there was to choose from.
Fault choose_fault(const std::vector<Fault>& faults) {
  Fault chosen = with_reduced_kernel(faults.front());
  if (!chosen.remark.empty()) log_warning(chosen.remark);
  std::vector<std::string> others;
  for (const Fault& fault : faults) {
    if (&fault != &faults.front() && fault.device == chosen.device && fault.failed_case)
      others.push_back(fault.failed_case->id);
  }
  if (!others.empty())
    log_warning("These cases failed too; name one for its program: " + join(others, ", "));
  if (has_changed(chosen))
    log_warning(
        "The probe has changed since the report was made, so this program is today's trial and may "
        "not show the same fault.");
  return chosen;
}

std::string from_report(const std::string& file, const std::string& id, const RunOptions& options) {
  Report report = load_report(file);
  refuse_replayed_finding(report, id);
  select_devices(report, options.devices);
  if (report.devices().empty() && !report.unselected.empty())
    throw UserError(nothing_selected(report).message);
  apply_rules(report);
  return reproducer(report, choose_fault(find_faults(report, id)));
}

std::string from_recording(const RecordedFault& fault) {
  return launch_reproducer(fault.report(), fault.launch());
}

}  // namespace

Command repro_command() {
  struct State {
    std::string input;
    std::string probe;
    std::string finding;
    std::string output;
    bool trusted = false;
    RunOptions run;
  };
  const auto state = std::make_shared<State>();
  Option input =
      text_option("FILE", "FILE", "A JSON report or a recording; - is a report on standard input",
                  state->input);
  input.required = true;
  const std::vector<Option> own{
      input,
      text_option("--probe", "ID", "The probe or case whose failed trial to repeat", state->probe),
      text_option("--finding", "ID", "Or a finding, by its id or its subject", state->finding),
      probe_file_option(state->run),
      trusted_option(state->trusted),
      text_option("-o,--output", "FILE", "Write the program to FILE", state->output)};

  return {"repro", "Print a C program that repeats a failed trial or query",
          joined({own, device_options(state->run)}), [state] {
            if (state->probe.empty() == state->finding.empty())
              throw UserError("give either --probe or --finding. See clprobe repro --help");
            const bool is_to_file = !state->output.empty() && state->output != "-";
            if (is_to_file) claim_output(state->output);
            const std::string id = state->probe + state->finding;
            const std::string program = without_workflow_commands(
                is_zip_file(state->input)
                    ? from_recording({state->input, id, state->trusted, state->run})
                    : from_report(state->input, id, state->run));
            is_to_file ? write_file(state->output, program) : write_stdout(program);
            return ExitCode::ok;
          }};
}

}  // namespace clprobe
