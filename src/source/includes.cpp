#include "source/includes.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "model/lists.h"
#include "source/lexer.h"

namespace clprobe {
namespace {

// Headers that include each other under many #ifs could otherwise grow without bound.
constexpr std::size_t kMostInlinedBytes = std::size_t{32} << 20U;

// `replace` gets each directive with its parts and the number of the next line.
std::string with_directives_replaced(const std::string& text, const auto& replace) {
  std::string result;
  std::size_t copied = 0;
  std::size_t line = 1;
  for (const Token& token : tokens_of(text)) {
    if (!token.is_directive()) continue;
    const std::string_view before(text.data() + copied, token.text.data());
    line += std::count(before.begin(), before.end(), '\n') +
            std::count(token.text.begin(), token.text.end(), '\n');
    result.append(before).append(replace(token, parts_of(token), line + 1));
    copied += before.size() + token.text.size();
  }
  return result.append(text, copied);
}

// What the directive includes, if it spells that out.
std::string spelt_header(const std::vector<Token>& parts) {
  if (parts.size() < 2 || parts[0].text != "include") return "";
  const std::string_view rest(parts[1].text.begin(), parts.back().text.end());
  const bool is_spelt = rest.size() > 2 && (rest.front() == '"' || rest.front() == '<');
  return is_spelt ? std::string(rest.substr(1, rest.size() - 2)) : "";
}

// From `STRING(FOLDER/name.h)`, "name.h".
std::string guessed_header(std::span<const Token> tokens) {
  constexpr std::string_view kMarks = "/(), \t\"";
  std::string_view name(tokens.front().text.begin(), tokens.back().text.end());
  if (tokens.size() == 1 && name.size() > 2 && name.front() == '"')
    return std::string(name.substr(1, name.size() - 2));
  name = name.substr(0, name.find_last_not_of(kMarks) + 1);
  name.remove_prefix(name.find_last_of(kMarks) + 1);
  return name.find('.') == std::string_view::npos ? "" : std::string(name);
}

bool is_pragma_once(const std::vector<Token>& parts) {
  return parts.size() == 2 && parts[0].text == "pragma" && parts[1].text == "once";
}

std::string line_directive(std::size_t line, const std::string& file) {
  return "#line " + std::to_string(line) + " \"" + line_name(file) + '"';
}

class HeaderInliner {
 public:
  explicit HeaderInliner(const FindHeader& find) : find_(find) {}

  // `path` is empty for the source itself. A guard's #if is no branch: whoever includes the header
  // has had what is in it.
  std::string expanded(const std::string& text, const std::string& path,
                       const std::string& own_name, bool has_guard) {
    bool has_grown = false;
    const auto replace = [&](const Token& directive, const std::vector<Token>& parts,
                             std::size_t next_line) {
      follow_conditional(parts[0].text, std::exchange(has_guard, false));
      if (is_pragma_once(parts)) return std::string();
      const std::string name = header_named_by(parts);
      const std::optional<HeaderFile> header = name.empty() ? std::nullopt : find_(name, path);
      const std::string line = fmt::format("\n{}", line_directive(next_line, own_name));
      // A compiler counts the lines of a branch that it skips, but not the #line in it.
      const bool ends_branch = parts[0].text.starts_with("el") || parts[0].text == "endif";
      if (!header) return std::string(directive.text) + (has_grown && ends_branch ? line : "");
      has_grown = true;
      return in_place(*header) + line;
    };
    return with_directives_replaced(text, replace);
  }

 private:
  struct Inclusion {
    std::size_t number = 0;
    std::vector<std::size_t> branches;  // that it stood in when it was last put in place
    bool is_open = false;
  };

  // A macro that is defined as a header's name.
  struct Alias {
    std::string header;
    std::vector<std::size_t> branches;
  };

  // Empty if the directive includes nothing, or nothing that can be made out.
  std::string header_named_by(const std::vector<Token>& parts) {
    const std::string macro(parts.size() > 1 ? parts[1].text : "");
    if (parts[0].text == "undef") aliases_.erase(macro);
    if (parts[0].text == "define" && parts.size() > 2)
      aliases_[macro] = {guessed_header(std::span(parts).subspan(2)), branches_};
    if (parts[0].text != "include" || parts.size() < 2) return "";
    if (aliases_.contains(macro) && parts.size() == 2)
      return has_passed(aliases_.at(macro).branches) ? aliases_.at(macro).header : "";
    const std::string spelt = spelt_header(parts);
    return spelt.empty() ? guessed_header(std::span(parts).subspan(1)) : spelt;
  }

  void follow_conditional(std::string_view directive, bool is_guard) {
    const bool continues = directive.starts_with("el");
    if ((continues || directive == "endif") && !branches_.empty()) branches_.pop_back();
    if (continues || directive.starts_with("if")) branches_.push_back(is_guard ? 0 : ++count_);
  }

  // Whether a compiler that has come this far has passed through those branches.
  bool has_passed(const std::vector<std::size_t>& branches) const {
    return std::ranges::all_of(
        branches, [&](std::size_t branch) { return branch == 0 || contains(branches_, branch); });
  }

  std::string in_place(const HeaderFile& header) {
    constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
    const std::string text =
        header.text.substr(header.text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
    const std::vector<Token> tokens = tokens_of(text);
    const bool is_once = std::ranges::any_of(tokens, [](const Token& token) {
      return token.is_directive() && is_pragma_once(parts_of(token));
    });
    const std::string guard(header_guard(tokens));
    const auto [entry, is_new] = inclusions_.try_emplace(text, Inclusion{inclusions_.size()});
    Inclusion& inclusion = entry->second;
    const std::string macro = is_once ? "CLPROBE_ONCE_" + std::to_string(inclusion.number) : guard;

    const std::string& name = header.name.empty() ? header.path : header.name;
    const bool is_repeat = !is_new && !macro.empty() && has_passed(inclusion.branches);
    if (is_repeat || inclusion.is_open || bytes_ > kMostInlinedBytes) {
      const std::string directive = "#include \"" + name + '"';
      return macro.empty() ? directive : "#ifndef " + macro + "\n" + directive + "\n#endif";
    }
    bytes_ += text.size();
    inclusion.branches = branches_;
    inclusion.is_open = true;
    const std::string body =
        line_directive(1, name) + "\n" + expanded(text, header.path, name, !guard.empty());
    inclusion.is_open = false;
    return is_once ? "#ifndef " + macro + "\n#define " + macro + "\n" + body + "\n#endif" : body;
  }

  const FindHeader& find_;
  std::map<std::string, Inclusion> inclusions_;  // by the header's text, whatever its path
  std::vector<std::size_t> branches_;            // of the #ifs that are open
  std::map<std::string, Alias> aliases_;
  std::size_t count_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace

std::string with_headers_in_place(const std::string& text, const std::string& name,
                                  const FindHeader& find) {
  return HeaderInliner(find).expanded(text, "", name, false);
}

std::string with_full_includes(const std::string& text, const FindHeader& find) {
  return with_directives_replaced(
      text, [&](const Token& directive, const std::vector<Token>& parts, std::size_t /*line*/) {
        const std::string name = spelt_header(parts);
        const bool is_one_line = directive.text.find('\n') == std::string_view::npos;
        const auto header = !name.empty() && is_one_line ? find(name, "") : std::nullopt;
        return header ? "#include \"" + header->path + '"' : std::string(directive.text);
      });
}

std::string line_name(std::string name) {
  std::replace(name.begin(), name.end(), '\\', '/');
  std::replace(name.begin(), name.end(), '"', '\'');
  return name;
}

}  // namespace clprobe
