#include "cli/command.h"

namespace clprobe {

// Each is defined in the file of its name.
Command audit_command();
Command info_command();
Command show_command();
Command check_command();
Command diff_command();
Command repro_command();
Command kernel_command();
Command watch_command();
Command replay_command();
Command fuzz_command();
Command bench_command();
Command explain_command();
Command generate_command();
Command help_command();
Command version_command();  // with help

std::vector<Command> all_commands() {
  return {
      audit_command(), info_command(),    show_command(),     check_command(),  diff_command(),
      repro_command(), kernel_command(),  watch_command(),    replay_command(), fuzz_command(),
      bench_command(), explain_command(), generate_command(), help_command(),   version_command(),
  };
}

}  // namespace clprobe
