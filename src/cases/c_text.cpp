#include "cases/c_text.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <set>
#include <unordered_map>
#include <utility>

#include "model/text.h"
#include "source/lexer.h"

namespace clprobe {
namespace {

bool is_name(const std::string& token) { return Token{token}.is_word(); }

int depth_change(const std::string& token) {
  if (token == "(" || token == "[" || token == "{") return 1;
  return token == ")" || token == "]" || token == "}" ? -1 : 0;
}

// What a definition declares: a macro's name, or each outermost word that one of "([=,;" follows.
std::vector<std::string> declared_names(const std::vector<std::string>& tokens) {
  if (!tokens.empty() && tokens.front() == "#") return {tokens.at(2)};
  std::vector<std::string> names;
  int depth = 0;
  for (std::size_t i = 0; i + 1 < tokens.size(); depth += depth_change(tokens[i++])) {
    if (depth == 0 && is_name(tokens[i]) && tokens[i + 1].find_first_of("([=,;") == 0)
      names.push_back(tokens[i]);
  }
  return names;
}

struct Definition {
  std::vector<std::string> names;
  std::set<std::string> words;
};

// Most cases ask for the same helpers, so what is worked out here is kept.
class Definitions {
 public:
  explicit Definitions(std::string_view text) {
    while (!(text = trim(text)).empty()) {
      std::size_t end = text.find("\n\n");
      while (end != text.npos && text[end + 2] == ' ') end = text.find("\n\n", end + 2);
      texts_.push_back(std::string(text.substr(0, end)) + "\n\n");
      text.remove_prefix(std::min(end, text.size()));
    }
    for (std::size_t i = 0; i < texts_.size(); ++i) {
      for (const std::string& name : parsed(texts_[i]).names) declaring_.emplace(name, i);
    }
  }

  std::string needed_by(std::string_view code) {
    std::string needed;
    for (const std::size_t index : used_by(c_tokens(code), texts_.size())) needed += texts_[index];
    return needed;
  }

 private:
  static const Definition& parsed(const std::string& text) {
    static std::unordered_map<std::string, Definition> known;
    const auto [entry, is_new] = known.try_emplace(text);
    if (is_new) {
      const std::vector<std::string> tokens = c_tokens(text);
      entry->second = {declared_names(tokens), {tokens.begin(), tokens.end()}};
    }
    return entry->second;
  }

  // The definitions before `end` that these words need, directly or not.
  template <class Words>
  std::set<std::size_t> used_by(const Words& words, std::size_t end) {
    std::set<std::size_t> used;
    for (const std::string& word : words) {
      const auto [first, last] = declaring_.equal_range(word);
      for (auto found = first; found != last; ++found) {
        const std::size_t index = found->second;
        if (index >= end || !used.insert(index).second) continue;
        if (!needs_.contains(index)) needs_[index] = used_by(parsed(texts_[index]).words, index);
        used.insert(needs_[index].begin(), needs_[index].end());
      }
    }
    return used;
  }

  std::vector<std::string> texts_;
  std::unordered_multimap<std::string, std::size_t> declaring_;
  std::map<std::size_t, std::set<std::size_t>> needs_;
};

}  // namespace

std::vector<std::string> c_tokens(std::string_view code) {
  std::vector<std::string> tokens;
  for (const Token& token : tokens_of(code)) {
    tokens.emplace_back(token.is_directive() ? "#" : token.text);
    if (!token.is_directive()) continue;
    for (const Token& part : parts_of(token)) tokens.emplace_back(part.text);
  }
  return tokens;
}

int open_brackets(std::string_view code) {
  int depth = 0;
  for (const std::string& token : c_tokens(code)) depth += depth_change(token);
  return depth;
}

std::optional<Signature> last_function(std::string_view code, std::string_view keyword) {
  const std::vector<std::string> tokens = c_tokens(code);
  const auto start = std::find_if(tokens.rbegin(), tokens.rend(), [&](const std::string& token) {
    return token == keyword || token == "__" + std::string(keyword);
  });
  if (start == tokens.rend()) return std::nullopt;

  // The name follows "void" and any attributes, and the parameters follow the name.
  std::vector<std::vector<std::string>> words(1);  // of the name, and then of each parameter
  int depth = 0;
  for (auto token = std::find(start.base(), tokens.end(), "void"); token != tokens.end(); ++token) {
    const bool in_parameters = words.size() > 1;
    if (in_parameters && depth == 1 && *token == ")") break;
    const bool opens =
        !in_parameters && depth == 0 && *token == "(" && token[-1] != "__attribute__";
    if (opens || (in_parameters && depth == 1 && *token == ",")) words.emplace_back();
    if (depth == (in_parameters ? 1 : 0) && is_name(*token) && *token != "__attribute__")
      words.back().push_back(*token);
    depth += depth_change(*token);
  }
  if (words.size() < 2) return std::nullopt;
  Signature signature{words.front().back(), std::vector<std::string>()};
  for (auto parameter = words.begin() + 1; parameter != words.end(); ++parameter) {
    if (parameter->empty() || *parameter == std::vector<std::string>{"void"}) continue;
    if (parameter->size() == 1) return Signature{signature.name};
    signature.parameters->push_back(parameter->back());
  }
  return signature;
}

std::string definitions_for(std::string_view code, std::string_view library) {
  static std::mutex lock;
  static std::unordered_map<std::string, Definitions> known;
  const std::scoped_lock held(lock);
  return known.try_emplace(std::string(library), library).first->second.needed_by(code);
}

std::string without_unused_macros(std::string_view library, std::string_view code) {
  // Whole lines, each with its continuations and with a comment that stands above it.
  std::vector<std::string> pieces;
  for (bool goes_on = false; !library.empty();) {
    const std::string_view line = take_line(library);
    if (!goes_on) pieces.emplace_back();
    pieces.back() += std::string(line) + "\n";
    goes_on = line.ends_with('\\') || (line.starts_with("/*") && line.ends_with("*/"));
  }
  std::string used(code);
  std::multimap<std::string, std::size_t> unused;  // by name, the pieces that are macros
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const std::vector<std::string> tokens = c_tokens(pieces[i]);
    if (tokens.size() > 2 && tokens[0] == "#" && tokens[1] == "define") {
      unused.emplace(tokens[2], i);
    } else {
      used += pieces[i];
    }
  }
  while (!used.empty()) {
    const std::vector<std::string> tokens =
        c_tokens(replace_all(std::exchange(used, ""), "##", " @ "));
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      // A word to which more is pasted may become any name that starts with it.
      const bool is_pasted = i + 1 < tokens.size() && tokens[i + 1] == "@";
      std::erase_if(unused, [&](const auto& macro) {
        const bool is_meant =
            is_pasted ? macro.first.starts_with(tokens[i]) : macro.first == tokens[i];
        if (is_meant) used += pieces[macro.second];
        return is_meant;
      });
    }
  }
  for (const auto& [name, index] : unused) pieces[index].clear();
  return join(pieces, "");
}

}  // namespace clprobe
