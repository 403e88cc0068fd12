// The man page, from the same commands that the parser gets.

#include <fmt/format.h>

#include <map>
#include <memory>

#include "cli/command.h"
#include "cli/examples.h"
#include "model/text.h"
#include "system/files.h"

namespace clprobe {
namespace {

std::string roff(std::string_view text) {
  return "\\&" + replace_all(replace_all(text, "\\", "\\e"), "-", "\\-");
}

std::string man_page() {
  std::string page =
      ".TH CLPROBE 1 \"\" \"clprobe " CLPROBE_VERSION
      "\"\n"
      ".SH NAME\nclprobe \\- audit OpenCL devices by running kernels\n"
      ".SH SYNOPSIS\n.B clprobe\n[\\fICOMMAND\\fR] [\\fIOPTIONS\\fR]\n"
      ".SH DESCRIPTION\nFinds out which of a driver's reported limits and features hold. Each "
      "driver runs in a\n"
      "process of its own, so a crash or a hang is a result. Results go to standard output, and\n"
      "progress to standard error.\n.SH COMMANDS\n";
  for (const Command& command : all_commands()) {
    page += fmt::format(".SS {}\n{}\n", command.name, roff(command.summary));
    for (const Option& option : command.options) {
      const std::string value = option.is_positional() ? "" : option.value_name;
      page += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n",
                          roff(replace_all(option.names, ",", ", ")), value, roff(option.help));
    }
  }
  std::string examples;
  for (const Example& example : all_examples()) {
    if (example.command.empty()) continue;
    examples += fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(example.line()), roff(example.purpose));
  }
  return page +
         ".SH EXIT STATUS\n"
         ".IP 0\nThe command did its job, whatever it found; for check, the gate passed.\n"
         ".IP 1\ncheck failed, diff found a difference that matters, or a kernel does not fit.\n"
         ".IP 2\nBad usage, or a file that cannot be read or written.\n"
         ".IP 3\nNo device to work on.\n"
         ".IP 4\ncheck could not decide.\n"
         ".IP 70\nA bug in clprobe.\n"
         ".IP 130\nInterrupted.\n"
         ".SH EXAMPLES\n" +
         examples + ".SH SEE ALSO\n.BR clinfo (1)\n";
}

}  // namespace

Command generate_command() {
  const auto what = std::make_shared<std::string>();
  Option option = text_option("WHAT", "WHAT", "man, bash, zsh or fish", *what);
  option.required = true;
  return {"generate", "Print the man page, or the completions for a shell", {option}, [what] {
            const std::map<std::string, std::string (*)()> writers{{"man", man_page},
                                                                   {"bash", bash_completions},
                                                                   {"zsh", zsh_completions},
                                                                   {"fish", fish_completions}};
            if (!writers.contains(*what))
              throw UserError(fmt::format("'{}' is not man, bash, zsh or fish", *what));
            write_stdout(writers.at(*what)());
            return ExitCode::ok;
          }};
}

}  // namespace clprobe
