// `help` and `version`, for those who try them before the options of the same names.

#include <memory>
#include <string>

#include "cli/command.h"

namespace clprobe {

Command help_command() {
  const auto name = std::make_shared<std::string>();
  return {
      "help",
      "Show the commands, or one command's options",
      {text_option("COMMAND", "COMMAND", "The command to describe", *name)},
      [name] {
        return name->empty() ? run_command_line({"--help"}) : run_command_line({*name, "--help"});
      }};
}

Command version_command() {
  return {"version", "Print clprobe's version", {}, [] { return run_command_line({"--version"}); }};
}

}  // namespace clprobe
