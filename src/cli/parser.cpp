#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <string_view>

#include "cli/command.h"
#include "cli/examples.h"
#include "model/lists.h"
#include "model/text.h"
#include "system/files.h"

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
  added->type_name(option.is_positional() ? "" : option.value_name)->required(option.required);
  if (option.is_positional() && option.repeatable) return;
  added->expected(1)->allow_extra_args(false);
  added->multi_option_policy(option.repeatable ? CLI::MultiOptionPolicy::TakeAll
                                               : CLI::MultiOptionPolicy::Throw);
}

bool takes_value(const std::vector<Command>& commands, const std::string& word) {
  for (const Command& command : commands) {
    for (const Option& option : command.options) {
      if (!option.value_name.empty() && contains(split(option.names, ","), word)) return true;
    }
  }
  return false;
}

// Puts the command first, wherever it stood among the options, or the default if there is none.
void lead_with_command(std::vector<std::string>& words, const std::vector<Command>& commands) {
  const std::vector<std::string> names = transformed(commands, &Command::name);
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (word->starts_with('-')) {
      if (takes_value(commands, *word) && word + 1 != words.end()) ++word;
    } else if (contains(names, *word)) {
      std::rotate(words.begin(), word, word + 1);
      return;
    } else {
      const bool is_like_file = word->find_first_of("./") != std::string::npos;
      throw UserError(fmt::format(
          "'{}' is not a command{}. {}", *word, suggestion_clause(*word, names),
          is_like_file ? "To read a file, use clprobe show FILE" : "See clprobe --help"));
    }
  }
  const bool about_clprobe =
      !words.empty() && (words[0] == "-h" || words[0] == "--help" || words[0] == "--version");
  if (!about_clprobe) words.insert(words.begin(), names.front());
}

// `command` is empty for clprobe's own help.
std::string examples_help(std::string_view command) {
  std::string text = "Examples:\n";
  for (const Example& example : all_examples()) {
    if (example.command != command) continue;
    text += fmt::format("  {}\n      {}\n", example.line(), example.purpose);
  }
  if (command.empty()) text += "\n`clprobe help COMMAND` lists a command's options.\n";
  return text;
}

// For the first long option among the words that the command did not take.
std::string option_suggestion(const Command& command, const std::vector<std::string>& words) {
  std::vector<std::string> names{"--help"};
  for (const Option& option : command.options) {
    append(names, split(option.names, ","));
  }
  for (const std::string& word : words) {
    if (word.starts_with("--")) return suggestion_clause(word.substr(0, word.find('=')), names);
  }
  return "";
}

}  // namespace

ExitCode run_command_line(std::vector<std::string> words) {
  const std::vector<Command> commands = all_commands();
  CLI::App app("Audits OpenCL devices: runs kernels to see which of a driver's claims hold.",
               "clprobe");
  app.set_version_flag("--version", "clprobe " CLPROBE_VERSION);
  app.allow_windows_style_options(false);  // a path may start with a slash there too
  app.require_subcommand(1);
  for (const Command& command : commands) {
    CLI::App* subcommand = app.add_subcommand(command.name, command.summary);
    for (const Option& option : command.options) add_option(*subcommand, option);
  }

  lead_with_command(words, commands);
  const Command* chosen = find_in(commands, words.front(), &Command::name);
  const std::string name = chosen == nullptr ? "" : chosen->name;
  const bool takes_rest = chosen != nullptr && chosen->rest != nullptr;
  if (const auto mark = std::find(words.begin(), words.end(), "--");
      takes_rest && mark != words.end()) {
    chosen->rest->assign(mark + 1, words.end());
    words.erase(mark, words.end());
  }
  std::reverse(words.begin(), words.end());
  try {
    app.parse(words);
  } catch (const CLI::CallForHelp&) {
    write_stdout(fmt::format("{}\n\n{}", trim(app.help()), examples_help(name)));
    return ExitCode::ok;
  } catch (const CLI::CallForVersion& version) {
    write_stdout(fmt::format("{}\n", version.what()));
    return ExitCode::ok;
  } catch (const CLI::ParseError& error) {
    std::string hint = name.empty() ? "" : option_suggestion(*chosen, app.remaining(true));
    if (takes_rest && chosen->rest->empty()) hint = "; put -- before the command";
    throw UserError(fmt::format("{}{}. See clprobe {} --help", error.what(), hint, name));
  }
  return chosen->run();
}

}  // namespace clprobe
