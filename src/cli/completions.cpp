#include <fmt/format.h>

#include <span>

#include "bench/bench.h"
#include "cases/registry.h"
#include "catalog/findings.h"
#include "cli/command.h"
#include "cli/output.h"
#include "model/lists.h"
#include "model/text.h"

namespace clprobe {
namespace {

std::string ids_of(const auto& infos) {
  const auto id = [](const auto& info) { return std::string(info.id); };
  return join(transformed(infos, id), " ");
}

std::string command_words(std::string_view between) {
  return join(transformed(all_commands(), &Command::name), between);
}

// An option's help names the values that it takes.
std::string join_names_in(std::span<const char* const> names, const std::string& help) {
  std::vector<std::string> named(names.begin(), names.end());
  std::erase_if(named, [&](const auto& name) { return !contains_ignoring_case(help, name); });
  return join(named, " ");
}

// The words that an option takes, with spaces between; empty if they cannot be listed.
std::string value_words(const Command& command, const Option& option) {
  if (option.value_name == "DEVICE") return "cpu gpu accelerator custom";
  if (option.value_name == "LEVEL") return join_names_in(names_of(Severity{}), option.help);
  if (option.value_name == "FORMAT") return join_names_in(names_of(Format{}), option.help);
  if (command.name == "help") return command_words(" ");
  if (option.value_name != "ID") return "";
  if (command.name == "bench") return join(benchmark_ids(), " ");
  const std::string probes = ids_of(all_probe_infos());
  return option.is_positional() ? probes + " " + ids_of(all_finding_infos()) : probes;
}

// The same in all three shells, but for a backslash, which no help text has.
std::string shell_quoted(std::string_view text) {
  return "'" + replace_all(text, "'", "'\\''") + "'";
}

std::string bash_cases(const Command& command) {
  std::string cases;
  std::string flags = "--help";
  std::string operands;
  for (const Option& option : command.options) {
    if (option.is_positional()) {
      operands = value_words(command, option);
      continue;
    }
    flags += " " + replace_all(option.names, ",", " ");
    if (option.value_name.empty()) continue;
    cases += fmt::format("    {0}:{1}:*) words='{2}' ;;\n", command.name,
                         replace_all(option.names, ",", ":* | " + command.name + ":"),
                         value_words(command, option));
  }
  return cases + fmt::format("    {0}:*:-*) words='{1}' ;;\n    {0}:*) words='{2}' ;;\n",
                             command.name, flags, operands);
}

std::string zsh_specs(const Command& command) {
  std::string specs;
  for (const Option& option : command.options) {
    const std::string words = value_words(command, option);
    const std::string action = !words.empty()                ? "(" + words + ")"
                               : option.value_name == "FILE" ? "_files"
                                                             : " ";
    const std::string value = option.value_name.empty()
                                  ? ""
                                  : ":" + replace_all(option.value_name, ":", "\\:") + ":" + action;
    const std::string times = option.repeatable ? "*" : "";
    if (option.is_positional()) {
      specs += " \\\n      " + shell_quoted(times + value);
      continue;
    }
    const std::string help = replace_all(replace_all(option.help, "[", "\\["), "]", "\\]");
    for (const std::string& name : split(option.names, ","))
      specs += " \\\n      " + shell_quoted(fmt::format("{}{}[{}]{}", times, name, help, value));
  }
  return specs;
}

std::string fish_line(const Command& command, const Option& option) {
  std::string line =
      fmt::format("complete -c clprobe -n 'test (__clprobe_command) = {}'", command.name);
  const std::string words = value_words(command, option);
  if (!words.empty()) line += " -a " + shell_quoted(words);
  if (option.value_name == "FILE") line += " -F";
  if (option.is_positional()) return line + "\n";
  for (const std::string& name : split(option.names, ","))
    line += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
  if (!option.value_name.empty()) line += option.value_name == "FILE" ? " -r" : " -x";
  return line + " -d " + shell_quoted(option.help) + "\n";
}

}  // namespace

std::string bash_completions() {
  std::string cases;
  for (const Command& command : all_commands()) cases += bash_cases(command);
  return fmt::format(R"sh(_clprobe() {{
  local word command='' words='' current=${{COMP_WORDS[COMP_CWORD]}}
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    case $word in {0}) command=${{command:-$word}} ;; esac
  done
  case ${{command:-audit}}:${{COMP_WORDS[COMP_CWORD-1]}}:$current in
{2}  esac
  if ((COMP_CWORD == 1)) && [[ $current != -* ]]; then words='{1}'; fi
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}}
complete -o default -F _clprobe clprobe
)sh",
                     command_words("|"), command_words(" "), cases);
}

std::string zsh_completions() {
  std::string commands;
  std::string cases;
  for (const Command& command : all_commands()) {
    commands += "\n    " + shell_quoted(command.name + ":" + command.summary);
    cases += fmt::format("  {})\n    _arguments{} ;;\n", command.name, zsh_specs(command));
  }
  return fmt::format(R"sh(#compdef clprobe
local command=audit
if ((CURRENT == 2)) && [[ $words[2] != -* ]]; then
  local -a commands=({0})
  _describe command commands
  return
elif [[ $words[2] != -* ]]; then
  command=$words[2]
  shift words
  ((CURRENT--))
fi
case $command in
{1}esac
)sh",
                     commands, cases);
}

std::string fish_completions() {
  std::string script = fmt::format(R"sh(function __clprobe_command
  for word in (commandline -opc)[2..-1] audit
    contains -- $word {} && echo $word && return
  end
end
complete -c clprobe -f
)sh",
                                   command_words(" "));
  for (const Command& command : all_commands()) {
    script += fmt::format("complete -c clprobe -n __fish_use_subcommand -a {} -d {}\n",
                          command.name, shell_quoted(command.summary));
    for (const Option& option : command.options) script += fish_line(command, option);
  }
  return script;
}

}  // namespace clprobe
