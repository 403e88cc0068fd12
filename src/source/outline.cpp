#include "source/outline.h"

#include <algorithm>
#include <initializer_list>
#include <map>
#include <span>

#include "model/lists.h"
#include "model/text.h"
#include "source/lexer.h"
#include "source/options.h"

namespace clprobe {
namespace {

using Tokens = std::span<const Token>;
using DefinitionKind = Definition::Kind;

// A private array of up to this many elements is not worth a question.
constexpr std::uint64_t kFewElements = 64;

bool is_one_of(const Token& token, std::initializer_list<std::string_view> words) {
  return contains(words, token.text);
}

bool has_one_of(Tokens tokens, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(tokens, [&](const Token& token) { return is_one_of(token, words); });
}

// Projects spell qualifiers by macros such as KERNEL_FQ and LOCAL_VK.
bool hints_at(Tokens tokens, std::string_view qualifier) {
  return std::ranges::any_of(
      tokens, [&](const Token& token) { return contains_ignoring_case(token.text, qualifier); });
}

int nesting_of(const Token& token) {
  if (is_one_of(token, {"(", "["})) return 1;
  return is_one_of(token, {")", "]"}) ? -1 : 0;
}

// The place of the bracket that closes the one at `open`, or the end.
std::size_t closing(Tokens tokens, std::size_t open) {
  int depth = 0;
  while (open < tokens.size() && (depth += nesting_of(tokens[open])) > 0) ++open;
  return open;
}

// The places of the tokens outside brackets, opening ones included. Attributes are left out.
std::vector<std::size_t> outermost(Tokens tokens) {
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].text == "__attribute__") {
      i = closing(tokens, i + 1);
      continue;
    }
    places.push_back(i);
    if (nesting_of(tokens[i]) > 0) i = closing(tokens, i);
  }
  return places;
}

std::optional<std::vector<Parameter>> parameters_in(Tokens list) {
  std::vector<Parameter> parameters;
  if (list.empty() || (list.size() == 1 && list[0].text == "void")) return parameters;
  std::vector<std::vector<std::string>> pieces(1);
  for (const std::size_t i : outermost(list)) {
    if (list[i].text == ",") {
      pieces.emplace_back();
    } else if (list[i].text == "[" && !pieces.back().empty()) {
      pieces.back().emplace(pieces.back().end() - 1, "*");
    } else if (list[i].text != "(") {
      pieces.back().emplace_back(list[i].text);
    }
  }
  for (std::vector<std::string>& words : pieces) {
    if (words.size() < 2) return std::nullopt;
    const std::string name = words.back();
    words.pop_back();
    parameters.push_back({join(words, " "), name});
  }
  return parameters;
}

class OutlineReader {
 public:
  explicit OutlineReader(Outline& outline) : outline_(outline) {}

  void read() {
    outline_.definitions.emplace_back();
    outline_.branches.push_back({0, outline_.text.size()});
    const std::vector<Token> tokens = tokens_of(outline_.text);
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (tokens[i].is_directive()) {
        read_directive(tokens[i], !guard_at(Tokens(tokens).subspan(i)).empty());
        continue;
      }
      if (tokens[i].is_word()) {
        const bool is_call = i + 1 < tokens.size() && tokens[i + 1].text == "(";
        (at_.blocks > 0 ? outline_.definitions[at_.function].mentions : loose_)
            .insert({std::string(tokens[i].text), is_call, at_.branch});
      }
      read_code(tokens[i]);
    }
    outline_.definitions.front().mentions.merge(loose_);
  }

 private:
  // Each branch of an #if starts from the same place, so that their braces are not added up.
  struct Place {
    std::size_t branch = 0;
    std::size_t function = 0;
    int blocks = 0;
    int brackets = 0;
    int aggregates = 0;            // the braces of a struct or an initialiser
    std::vector<Token> statement;  // so far, without what those hold
    bool is_conditional = false;   // an #if stands between its brackets
  };

  std::size_t end_of(const Token& token) const {
    return token.text.data() + token.text.size() - outline_.text.data();
  }

  void read_directive(const Token& directive, bool is_guard) {
    const std::vector<Token> parts = parts_of(directive);
    if (parts.front().text == "define" && parts.size() > 1) {
      Definition macro{DefinitionKind::macro, std::string(parts[1].text), at_.branch};
      for (const Token& part : Tokens(parts).subspan(2)) {
        if (part.is_word()) macro.mentions.insert({std::string(part.text), true, at_.branch});
      }
      outline_.definitions.push_back(std::move(macro));
    } else if (parts.front().text == "pragma" && parts.size() > 3 && parts[2].text == "EXTENSION") {
      outline_.definitions.front().mentions.insert({std::string(parts[3].text), false, at_.branch});
    } else if (parts.front().text == "include") {
      outline_.branches[at_.branch].has_include = true;
    } else if (parts.front().text.starts_with("if")) {
      open_ifs_.push_back(at_);
      start_branch(directive, is_guard);
    } else if (parts.front().text.starts_with("el") && !open_ifs_.empty()) {
      end_branch(directive);
      at_ = open_ifs_.back();
      start_branch(directive, false);
    } else if (parts.front().text == "endif" && !open_ifs_.empty()) {
      end_branch(directive);
      at_.branch = open_ifs_.back().branch;
      open_ifs_.pop_back();
    }
  }

  void end_branch(const Token& directive) {
    if (at_.branch != open_ifs_.back().branch)
      outline_.branches[at_.branch].end = end_of(directive) - directive.text.size();
  }

  void start_branch(const Token& directive, bool is_guard) {
    if (at_.brackets > 0) {  // perhaps a macro's arguments, where no #pragma may stand
      at_.is_conditional = true;
      return;
    }
    at_.branch = outline_.branches.size();
    outline_.branches.push_back({end_of(directive), outline_.text.size(), is_guard});
  }

  void read_code(const Token& token) {
    const char mark = token.text.front();
    if (at_.aggregates > 0) {
      at_.aggregates += static_cast<int>(mark == '{') - static_cast<int>(mark == '}');
    } else if (mark == '{') {
      open_brace();
    } else if (mark == '}') {
      at_.blocks = std::max(0, at_.blocks - 1);
      end_statement(0);
    } else if (mark == ';' && at_.brackets == 0) {
      end_statement(note_arrays(end_of(token)));
    } else {
      at_.brackets = std::max(0, at_.brackets + nesting_of(token));
      at_.statement.push_back(token);
    }
  }

  void end_statement(std::size_t owner) {
    outline_.definitions[owner].mentions.merge(loose_);
    loose_.clear();
    at_.statement.clear();
    at_.brackets = 0;
    at_.is_conditional = false;
  }

  void open_brace() {
    const Tokens head = at_.statement;
    const std::vector<std::size_t> outer = outermost(head);
    const bool is_initialiser =
        std::ranges::any_of(outer, [&](std::size_t i) { return head[i].text == "="; });
    const bool has_parameters = outer.size() > 1 && head[outer.back()].text == "(";
    if (at_.brackets > 0 || is_initialiser || has_one_of(head, {"typedef"}) ||
        (!has_parameters && has_one_of(head, {"struct", "union", "enum", "class"}))) {
      ++at_.aggregates;
      return;
    }
    if (at_.blocks == 0 && !has_parameters) return end_statement(0);  // extern "C", a namespace
    if (at_.blocks == 0) {
      const std::size_t open = outer.back();
      at_.function = outline_.definitions.size();
      outline_.definitions.push_back(
          {DefinitionKind::function, std::string(head[open - 1].text), at_.branch,
           hints_at(head.first(open - 1), "kernel") && has_one_of(head.first(open), {"void"}),
           at_.is_conditional
               ? std::nullopt
               : parameters_in(head.subspan(open + 1, closing(head, open) - open - 1))});
    }
    ++at_.blocks;
    end_statement(at_.function);
  }

  // Returns the definition that the statement's words belong to.
  std::size_t note_arrays(std::size_t end) {
    const Tokens all = at_.statement;
    const std::vector<std::size_t> outer = outermost(all);
    const bool in_function = at_.blocks > 0;
    if (outer.size() < 3 || !all[outer[0]].is_word() ||
        (in_function && !all[outer[1]].is_word() && all[outer[1]].text != "*") ||
        has_one_of(all, {"typedef", "extern", "return", "if", "else", "do", "for", "while", "case",
                         "default"})) {
      return 0;
    }
    std::size_t owner = 0;
    bool in_initialiser = false;
    for (const std::size_t i : outer) {
      if (is_one_of(all[i], {"=", ","})) in_initialiser = all[i].text == "=";
      if (all[i].text == "=" && has_one_of(all.first(i), {"sampler_t"})) {
        owner = outline_.definitions.size();
        outline_.definitions.push_back(
            {DefinitionKind::sampler, std::string(all[i - 1].text), at_.branch});
      }
      if (in_initialiser || i < 2 || all[i].text != "[" || !all[i - 1].is_word()) continue;
      const std::string name(all[i - 1].text);
      if (!in_function) {
        owner = outline_.definitions.size();
        outline_.definitions.push_back({DefinitionKind::table, name, at_.branch});
      } else if (is_small(all, i) && !hints_at(all, "local") && !hints_at(all, "constant")) {
        continue;
      }
      outline_.arrays.push_back({name, in_function ? at_.function : owner, end});
    }
    return owner;
  }

  static bool is_small(Tokens all, std::size_t open) {
    return open + 2 < all.size() && all[open + 2].text == "]" &&
           parse_number(all[open + 1].text).value_or(kFewElements + 1) <= kFewElements &&
           (open + 3 == all.size() || all[open + 3].text != "[");
  }

  Outline& outline_;
  Place at_;
  std::vector<Place> open_ifs_;
  std::set<Mention> loose_;  // of the statement at file scope
};

}  // namespace

Outline outline_of(std::string text, const std::string& options) {
  Outline outline{std::move(text)};
  OutlineReader(outline).read();
  Outline macros{definitions_of(option_values("-D", options))};
  OutlineReader(macros).read();
  outline.definitions.insert(outline.definitions.end(), macros.definitions.begin() + 1,
                             macros.definitions.end());
  return outline;
}

std::size_t declared_samplers(const Outline& outline, const std::string& kernel,
                              const Branches& taken) {
  std::set<std::string_view> names;
  for (const std::size_t i : reached_from(outline, {kernel}, taken)) {
    if (outline.definitions[i].kind == DefinitionKind::sampler)
      names.insert(outline.definitions[i].name);
  }
  return names.size();
}

bool defines_all(const Outline& outline, const std::vector<std::string>& functions) {
  return std::ranges::all_of(functions, [&](const std::string& name) {
    return contains(outline.definitions, name, &Definition::name);
  });
}

std::set<std::size_t> reached_from(const Outline& outline, const std::vector<std::string>& names,
                                   const Branches& taken) {
  std::multimap<std::string_view, std::size_t> unreached;
  for (std::size_t i = 0; i < outline.definitions.size(); ++i) {
    if (counts(outline.definitions[i].branch, taken))
      unreached.emplace(outline.definitions[i].name, i);
  }
  std::set<std::size_t> reached;
  std::vector<std::string_view> pending(names.begin(), names.end());
  while (!pending.empty()) {
    const auto [first, last] = unreached.equal_range(pending.back());
    pending.pop_back();
    for (auto entry = first; entry != last; ++entry) {
      reached.insert(entry->second);
      for (const Mention& mention : outline.definitions[entry->second].mentions) {
        if (counts(mention.branch, taken)) pending.emplace_back(mention.word);
      }
    }
    unreached.erase(first, last);
  }
  return reached;
}

}  // namespace clprobe
