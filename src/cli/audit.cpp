#include "audit/audit.h"

#include <memory>

#include "cli/command.h"
#include "cli/output.h"
#include "cli/run_options.h"

namespace clprobe {

Command audit_command() {
  struct State {
    RunOptions run;
    Output output;
  };
  const auto state = std::make_shared<State>();
  return {"audit", "Run kernels to see which of each device's claims hold (the default)",
          joined({device_options(state->run),
                  driver_options(state->run),
                  probe_options(state->run),
                  state->output.options(),
                  {state->output.full_option(), state->output.source_option()}}),
          [state] {
            state->output.check();
            const Report report = run_audit(state->run);
            state->output.write(report, audit_view);
            return exit_code_of(report);
          }};
}

}  // namespace clprobe
