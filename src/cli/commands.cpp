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
Command bench_command();
Command explain_command();
Command generate_command();

std::vector<Command> all_commands() {
  return {
    audit_command(),
#if __has_include("cli/info.cpp")
        info_command(),
#endif
#if __has_include("cli/show.cpp")
        show_command(),
#endif
#if __has_include("cli/check.cpp")
        check_command(),
#endif
#if __has_include("cli/diff.cpp")
        diff_command(),
#endif
#if __has_include("cli/repro.cpp")
        repro_command(),
#endif
#if __has_include("cli/kernel.cpp")
        kernel_command(),
#endif
#if __has_include("cli/bench.cpp")
        bench_command(),
#endif
#if __has_include("cli/explain.cpp")
        explain_command(),
#endif
        generate_command(),
  };
}

}  // namespace clprobe
