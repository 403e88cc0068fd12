#include <memory>

#include "cli/command.h"
#include "cli/run_options.h"
#include "import/load.h"
#include "model/selection.h"
#include "registry.h"
#include "repro/reproducer.h"
#include "rules/rules.h"
#include "system/files.h"

namespace clprobe {

Command repro_command() {
  struct State {
    std::string input;
    std::string probe;
    std::string output;
    RunOptions run;
  };
  const auto state = std::make_shared<State>();
  Option input =
      text_option("FILE", "FILE", "A JSON report, or - for standard input", state->input);
  Option probe =
      text_option("--probe", "ID", "The probe whose failed trial to repeat", state->probe);
  input.required = probe.required = true;
  const Option output =
      text_option("-o,--output", "FILE", "Write the program to FILE", state->output);

  return {"repro", "Print a C program that repeats a failed trial",
          joined({{input, probe, output}, device_options(state->run)}), [state] {
            require_probe_name(state->probe);
            Report report = load_report(state->input);
            select_devices(report, state->run.devices);
            if (report.devices().empty() && !report.unselected.empty()) {
              throw UserError(nothing_selected(report).message);
            }
            const std::string program = c_program(reproducer_for(report, state->probe));
            state->output.empty() ? write_stdout(program) : write_file(state->output, program);
            return ExitCode::ok;
          }};
}

}  // namespace clprobe
