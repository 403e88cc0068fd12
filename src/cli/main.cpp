#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <exception>

#include "cli/command.h"
#include "model/text.h"
#include "system/console.h"
#include "system/files.h"
#include "worker/serve.h"

namespace clprobe {
namespace {

void add_option(CLI::App& app, const Option& option) {
  const auto take = [&option](const std::string& value) {
    try {
      option.take(value);
    } catch (const UserError& error) {
      throw UserError(fmt::format("{}: {}", split(option.names, ",").back(), error.what()));
    }
  };
  if (option.value_name.empty()) {
    app.add_flag_callback(
        option.names, [take] { take(""); }, option.help);
    return;
  }
  CLI::Option* added = app.add_option_function<std::vector<std::string>>(
      option.names,
      [take](const std::vector<std::string>& values) {
        for (const std::string& value : values) take(value);
      },
      option.help);
  const bool positional = !option.names.starts_with('-');
  added->type_name(positional ? "" : option.value_name)->required(option.required);
  if (positional && option.repeatable) return;
  added->expected(1)->allow_extra_args(false);
  added->multi_option_policy(option.repeatable ? CLI::MultiOptionPolicy::TakeAll
                                               : CLI::MultiOptionPolicy::Throw);
}

bool takes_value(const std::vector<Command>& commands, const std::string& word) {
  for (const Command& command : commands) {
    for (const Option& option : command.options) {
      const std::vector<std::string> names = split(option.names, ",");
      if (!option.value_name.empty() && std::count(names.begin(), names.end(), word) > 0)
        return true;
    }
  }
  return false;
}

// Puts the command first, wherever it stood among the options, or the default if there is none.
void lead_with_command(std::vector<std::string>& words, const std::vector<Command>& commands) {
  std::vector<std::string> names;
  names.reserve(commands.size());
  for (const Command& command : commands) names.push_back(command.name);
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (word->starts_with('-')) {
      if (takes_value(commands, *word) && word + 1 != words.end()) ++word;
    } else if (std::count(names.begin(), names.end(), *word) > 0) {
      std::rotate(words.begin(), word, word + 1);
      return;
    } else {
      throw UserError(fmt::format("'{}' is not a command; the nearest is '{}'. See clprobe --help",
                                  *word, nearest(*word, names)));
    }
  }
  const bool about_clprobe =
      !words.empty() && (words[0] == "-h" || words[0] == "--help" || words[0] == "--version");
  if (!about_clprobe) words.insert(words.begin(), names.front());
}

ExitCode run_command_line(std::vector<std::string> words) {
  const std::vector<Command> commands = all_commands();
  CLI::App app("Audits OpenCL devices: runs kernels to see which of a driver's claims hold.",
               "clprobe");
  app.set_version_flag("--version", "clprobe " CLPROBE_VERSION);
  app.footer("`clprobe COMMAND --help` lists a command's options.");
  app.require_subcommand(1);
  for (const Command& command : commands) {
    CLI::App* subcommand = app.add_subcommand(command.name, command.summary)->footer("");
    for (const Option& option : command.options) add_option(*subcommand, option);
  }

  lead_with_command(words, commands);
  const std::string chosen = words.front();
  std::reverse(words.begin(), words.end());
  try {
    app.parse(words);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    write_stdout(text.str());
    return ExitCode::ok;
  } catch (const CLI::ParseError& error) {
    throw UserError(fmt::format("{}. See clprobe {} --help", error.what(), chosen));
  }
  return std::find_if(commands.begin(), commands.end(),
                      [&](const Command& command) { return command.name == chosen; })
      ->run();
}

void complain(std::string_view message) {
  if (message.empty()) return;
  std::string text = "clprobe: ";
  for (const std::string& line : split(message, "\n")) text += printable(line) + "\n";
  std::fputs(text.c_str(), stderr);
}

ExitCode run_main(int argc, char** argv) {
  try {
    if (argc == 2 && argv[1] == kWorkerArgument) serve();
    prepare_console();
    return run_command_line(program_arguments(argc, argv));
  } catch (const UserError& error) {
    complain(error.what());
    return ExitCode::usage;
  } catch (const std::exception& error) {
    complain(std::string("this is a bug in clprobe; please report it: ") + error.what());
    return ExitCode::bug;
  }
}

}  // namespace
}  // namespace clprobe

int main(int argc, char** argv) { return static_cast<int>(clprobe::run_main(argc, argv)); }
