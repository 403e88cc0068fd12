#include "source/options.h"

namespace clprobe {

std::vector<std::string> quoted_option_words(const std::string& options) {
  std::vector<std::string> words(1);
  bool in_quotes = false;
  for (const char letter : options) {
    if (letter == '"') in_quotes = !in_quotes;
    if (in_quotes || (letter != ' ' && letter != '\t' && letter != '\n')) {
      words.back() += letter;
    } else {
      words.emplace_back();
    }
  }
  std::erase(words, "");
  return words;
}

std::vector<std::string> option_words(const std::string& options) {
  std::vector<std::string> words = quoted_option_words(options);
  for (std::string& word : words) std::erase(word, '"');
  std::erase(words, "");
  return words;
}

std::vector<std::string> option_values(std::string_view option, const std::string& options) {
  const std::vector<std::string> words = option_words(options);
  std::vector<std::string> values;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i] == option && i + 1 < words.size()) {
      values.push_back(words[++i]);
    } else if (words[i].starts_with(option)) {
      values.push_back(words[i].substr(option.size()));
    }
  }
  return values;
}

std::string definitions_of(const std::vector<std::string>& macros) {
  std::string lines;
  for (const std::string& macro : macros) {
    const std::size_t equals = macro.find('=');
    lines.append("#define ").append(macro.substr(0, equals)).append(" ");
    lines.append(equals == std::string::npos ? "1" : macro.substr(equals + 1)).append("\n");
  }
  return lines;
}

}  // namespace clprobe
