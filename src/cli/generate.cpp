// The man page and the shell completions, from the same commands that the parser gets.

#include <fmt/core.h>

#include <memory>

#include "cli/command.h"
#include "model/text.h"
#include "registry.h"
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
      const std::string value = option.names.starts_with('-') ? option.value_name : "";
      page += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n",
                          roff(replace_all(option.names, ",", ", ")), value, roff(option.help));
    }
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
         ".SH SEE ALSO\n.BR clinfo (1)\n";
}

std::string bash_completion() {
  std::vector<std::string> commands;
  std::string options;
  for (const Command& command : all_commands()) {
    std::vector<std::string> names;
    for (const Option& option : command.options) {
      if (option.names.starts_with('-')) names.push_back(replace_all(option.names, ",", " "));
    }
    commands.push_back(command.name);
    options += fmt::format("    {}) words='{} --help' ;;\n", command.name, join(names, " "));
  }
  std::vector<std::string> probes;
  for (const ProbeInfo& probe : all_probe_infos()) probes.emplace_back(probe.id);
  return fmt::format(R"sh(_clprobe() {{
  local word command='' words='' current=${{COMP_WORDS[COMP_CWORD]}}
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    case $word in {0}) command=${{command:-$word}} ;; esac
  done
  case ${{command:-audit}} in
{2}  esac
  if [[ $current != -* ]]; then
    words=''
    [[ -n $command ]] || words='{1}'
  fi
  case ${{COMP_WORDS[COMP_CWORD-1]}} in
    --probe | --skip | explain) words='{3}' ;;
    --format) words='table json markdown html' ;;
    --fail-on) words='note warning error' ;;
    -d | --device) words='cpu gpu accelerator custom' ;;
    -o | --output) words='' ;;
  esac
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}}
complete -o default -F _clprobe clprobe
)sh",
                     join(commands, "|"), join(commands, " "), options, join(probes, " "));
}

}  // namespace

Command generate_command() {
  const auto what = std::make_shared<std::string>();
  Option option = text_option("WHAT", "WHAT", "man or bash", *what);
  option.required = true;
  return {"generate", "Print the man page or the completions for bash", {option}, [what] {
            if (*what != "man" && *what != "bash")
              throw UserError(fmt::format("'{}' is not man or bash", *what));
            write_stdout(*what == "man" ? man_page() : bash_completion());
            return ExitCode::ok;
          }};
}

}  // namespace clprobe
