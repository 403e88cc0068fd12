#include <memory>

#include "cli/command.h"
#include "cli/output.h"
#include "cli/run_options.h"
#include "import/load.h"
#include "model/selection.h"
#include "rules/rules.h"

namespace clprobe {

Command show_command() {
  struct State {
    std::string file;
    RunOptions run;
    Output output;
  };
  const auto state = std::make_shared<State>();
  Option file = text_option(
      "FILE", "FILE",
      "A saved report, or what clinfo or an application printed; - is standard input", state->file);
  file.required = true;
  return {"show", "Judge a saved report or a pasted listing by today's rules",
          joined({{file},
                  device_options(state->run),
                  state->output.options(),
                  {state->output.full_option()}}),
          [state] {
            state->output.check();
            Report report = load_report(state->file);
            select_devices(report, state->run.devices);
            apply_rules(report);
            state->output.write(report, saved_view);
            return exit_code_of(report);
          }};
}

}  // namespace clprobe
