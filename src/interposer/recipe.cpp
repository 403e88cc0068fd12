#include "interposer/recipe.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>

#include "model/lists.h"
#include "recording/soundness.h"
#include "source/lexer.h"
#include "source/options.h"

namespace clprobe::interposer {
namespace {

// The others stay as they were written, since drivers differ in how they read quotation marks.
std::string without_paths(const std::string& options) {
  constexpr std::array<std::string_view, 4> kOfFolders{"-I", "-isystem", "-iquote", "-idirafter"};
  std::string kept;
  bool is_path = false;
  for (std::string word : quoted_option_words(options)) {
    if (std::exchange(is_path, word == "-s" || contains(kOfFolders, word)) || is_path) continue;
    const auto starts_it = [&](std::string_view option) {
      return word.starts_with(option) || (word[0] == '"' && word.substr(1).starts_with(option));
    };
    if (std::ranges::any_of(kOfFolders, starts_it)) continue;
    // A macro that names the folder of headers, which are in place by now. -DOP=/ names none.
    const std::size_t start = word.find_first_not_of("=\"\\", word.find('='));
    if (start != std::string::npos && word[start] == '/') {
      const std::string path = word.substr(start, word.find_last_not_of("\"\\") + 1 - start);
      if (path.find_first_not_of('/') != std::string::npos && access(path.c_str(), F_OK) == 0)
        word.replace(start, path.size(), ".");
    }
    kept.append(kept.empty() ? "" : " ").append(word);
  }
  return kept;
}

// `statement` is without its semicolon, and without what its braces hold.
bool is_changing_variable(std::span<const std::string_view> statement) {
  const auto end = std::ranges::find(statement, "=");
  std::span<const std::string_view> head(statement.begin(), end);
  const auto has = [&](std::string_view word) { return contains(head, word); };
  const bool is_constant = std::ranges::any_of(head, [](std::string_view word) {
    return word.find("constant") != std::string::npos || word.find("CONST") != std::string::npos;
  });
  if (head.size() < 2 || is_constant || (has("const") && !has("*")) || has("typedef") ||
      has("sampler_t") || has("constexpr") || has("using")) {
    return false;
  }
  if (end != statement.end()) return true;
  const bool is_type = head.back() == "}" || (head.size() == 2 && has("struct"));
  return !is_type && (head.back() != ")" || (has("__attribute__") && has("[")));
}

// Macros can hide one.
bool declares_program_variable(std::string_view source) {
  std::vector<std::string_view> statement;
  int depth = 0;
  bool in_function = false;
  for (const Token& token : tokens_of(source)) {
    if (token.is_directive()) continue;
    if (token.text == "{" && depth++ == 0)
      in_function = !statement.empty() && statement.back() == ")" && !contains(statement, "=");
    if (token.text == "}") depth = std::max(0, depth - 1);
    if (depth > 0 && !in_function) continue;
    const bool is_brace = token.text == "{" || token.text == "}";
    if (token.text != ";" && !(in_function && is_brace)) {
      statement.push_back(token.text);
      continue;
    }
    const bool lasts = !in_function || (contains(statement, "static") && statement.back() != ")");
    if (lasts && is_changing_variable(statement)) return true;
    statement.clear();
    in_function = in_function && depth > 0;
  }
  return false;
}

bool module_has_variable(std::string_view module) {
  constexpr std::size_t kHeaderWords = 5;
  constexpr std::uint32_t kOpVariable = 59;
  constexpr std::uint32_t kCrossWorkgroup = 5;
  std::vector<std::uint32_t> words(module.size() / 4);
  std::memcpy(words.data(), module.data(), 4 * words.size());
  for (std::size_t i = kHeaderWords; i + 3 < words.size(); i += std::max(words[i] >> 16U, 1U)) {
    if ((words[i] & 0xffffU) == kOpVariable && words[i + 3] == kCrossWorkgroup) return true;
  }
  return false;
}

bool source_has_variable(std::string_view source, const std::string& options, bool has_storage) {
  const std::vector<std::string> languages = option_values("-cl-std=", options);
  const bool allows_them = !languages.empty() && !languages.back().starts_with("CL1");
  if (allows_them && has_storage && source.find("constant") == std::string_view::npos) return true;
  return (allows_them || has_storage) && declares_program_variable(source);
}

}  // namespace

bool has_program_variables(const Recipe& recipe, bool has_storage) {
  for (std::size_t i = 0; i < recipe.contents.size(); ++i) {
    const SavedUnit& unit = recipe.program.units[i];
    if (unit.is_spirv ? module_has_variable(recipe.contents[i])
                      : source_has_variable(recipe.contents[i], unit.options, has_storage)) {
      return true;
    }
  }
  return false;
}

Recipe compiled_recipe(std::string_view content, SavedUnit unit) {
  Recipe recipe{.contents = {content}};
  if (content.empty() || content.size() > kLargestSavedSource) {
    recipe.obstacle = "its source is too large to save";
  } else if (unit.is_spirv && !content.starts_with("\x03\x02\x23\x07")) {
    recipe.obstacle = "its program came in an intermediate language other than SPIR-V";
  } else if (!option_values("-include", unit.options).empty() ||
             !option_values("-imacros", unit.options).empty()) {
    recipe.obstacle = "an option of its build includes a file";
  } else if (!unit.is_spirv && content.find("__has_include") != std::string_view::npos) {
    recipe.obstacle = "its source asks which files there are, with __has_include";
  }
  unit.options = without_paths(unit.options);
  recipe.program.units.push_back(std::move(unit));
  return recipe;
}

Recipes linked_recipes(const std::vector<Recipes>& inputs) {
  Recipes all;
  for (const Recipes& input : inputs) {
    for (const auto& [device, part] : input) {
      Recipe& linked = all[device];
      linked.program.is_linked = true;
      append(linked.program.units, part.program.units);
      append(linked.contents, part.contents);
      if (linked.obstacle.empty()) linked.obstacle = part.obstacle;
    }
  }
  for (const Recipes& input : inputs)
    std::erase_if(all, [&](const auto& linked) { return !input.contains(linked.first); });
  return all;
}

}  // namespace clprobe::interposer
