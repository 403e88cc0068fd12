#pragma once

// A command is data and one function, so that parsing, --help, the man page and the completions
// have one source, and only one file includes the parser.

#include <functional>
#include <string>
#include <vector>

#include "clprobe/errors.h"

namespace clprobe {

struct Option {
  std::string names;       // "-d,--device"; a name without a dash is a positional argument
  std::string value_name;  // "FILE"; empty for a flag
  std::string help;
  std::function<void(const std::string&)> take;  // once for each value; throws UserError
  bool repeatable = false;
  bool required = false;

  bool is_positional() const { return !names.starts_with('-'); }
};

struct Command {
  std::string name;
  std::string summary;
  std::vector<Option> options;
  std::function<ExitCode()> run;             // shares its state with the options
  std::vector<std::string>* rest = nullptr;  // if set, takes the words after "--" as they are
};

Option flag_option(std::string names, std::string help, bool& target);
Option text_option(std::string names, std::string value_name, std::string help,
                   std::string& target);
Option list_option(std::string names, std::string value_name, std::string help,
                   std::vector<std::string>& target);
// Like text_option(), but refuses an empty name: an unset shell variable must not turn a check off.
Option path_option(std::string names, std::string help, std::string& target);

// The options of several groups, in order.
std::vector<Option> joined(const std::vector<std::vector<Option>>& groups);

// Every command; the first is the default.
std::vector<Command> all_commands();

// Parses the words after the program's name, and runs their command.
ExitCode run_command_line(std::vector<std::string> words);

// Completion scripts for shells.
std::string bash_completions();
std::string zsh_completions();
std::string fish_completions();

}  // namespace clprobe
