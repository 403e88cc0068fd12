#include "kernel/includes.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>

#include "clprobe/errors.h"
#include "import/load.h"
#include "kernel/source.h"
#include "model/text.h"
#include "source/lexer.h"
#include "system/path.h"

namespace clprobe {
namespace {

using Path = std::filesystem::path;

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

// From `#include STRING(FOLDER/name.h)`, "name.h".
std::string guessed_header(const std::vector<Token>& parts) {
  if (parts.size() < 2 || parts[0].text != "include") return "";
  const std::vector<std::string> pieces =
      split(std::string_view(parts[1].text.begin(), parts.back().text.end()), "/(), \t\"");
  return !pieces.empty() && pieces.back().find('.') != std::string::npos ? pieces.back() : "";
}

// Its full path, if that can stand in an #include.
std::optional<std::string> found_in(const Path& folder, const std::string& header) {
  std::error_code absent;
  const Path path = std::filesystem::absolute(folder / path_of(header), absent);
  const std::string full = path.generic_string();
  if (header.empty() || !std::filesystem::is_regular_file(path, absent) ||
      full.find_first_of("\"\n") != std::string::npos) {
    return std::nullopt;
  }
  return full;
}

class HeaderInliner {
 public:
  explicit HeaderInliner(const std::vector<Path>& search) : search_(search) {}

  std::string expanded(const std::string& text, const std::string& name, const Path& folder) {
    return with_directives_replaced(
        text, [&](const Token& directive, const std::vector<Token>& parts, std::size_t next_line) {
          const auto header = find(parts, folder);
          if (!header) return is_pragma_once(parts) ? std::string() : std::string(directive.text);
          return fmt::format("{}\n#line {} \"{}\"", in_place(*header), next_line, line_name(name));
        });
  }

 private:
  static bool is_pragma_once(const std::vector<Token>& parts) {
    return parts.size() == 2 && parts[0].text == "pragma" && parts[1].text == "once";
  }

  std::optional<std::string> find(const std::vector<Token>& parts, const Path& folder) const {
    const std::string spelt = spelt_header(parts);
    const std::string header = spelt.empty() ? guessed_header(parts) : spelt;
    if (header.empty()) return std::nullopt;
    std::optional<std::string> found = found_in(folder, header);
    for (const Path& other : search_) {
      if (!found) found = found_in(other, header);
    }
    return found;
  }

  std::string in_place(const std::string& header) {
    std::error_code absent;
    const auto [entry, is_new] =
        guards_.try_emplace(std::filesystem::weakly_canonical(path_of(header), absent));
    std::string body = fmt::format("#include \"{}\"", header);
    try {
      if (is_new) {
        const std::string text = read_text(header);
        const std::vector<Token> tokens = tokens_of(text);
        if (std::any_of(tokens.begin(), tokens.end(), [](const Token& token) {
              return token.is_directive() && is_pragma_once(parts_of(token));
            })) {
          entry->second = fmt::format("CLPROBE_ONCE_{}", guards_.size());
        }
        body = fmt::format("#line 1 \"{}\"\n{}", header,
                           expanded(text, header, path_of(header).parent_path()));
      }
    } catch (const UserError&) {  // the compiler will say so, if it comes to this line
      return body;
    }
    if (entry->second.empty()) return body;
    return fmt::format("#ifndef {0}\n#define {0}\n{1}\n#endif", entry->second, body);
  }

  const std::vector<Path>& search_;
  std::map<Path, std::string> guards_;  // of each header so far: the macro for its #pragma once
};

}  // namespace

std::string with_full_includes(const std::string& text, const Path& folder) {
  return with_directives_replaced(
      text, [&](const Token& directive, const std::vector<Token>& parts, std::size_t /*line*/) {
        const auto header = found_in(folder, spelt_header(parts));
        if (!header || directive.text.find('\n') != std::string_view::npos)
          return std::string(directive.text);
        return fmt::format("#include \"{}\"", *header);
      });
}

std::string with_headers_in_place(const std::string& text, const std::string& name,
                                  const Path& folder, const std::vector<Path>& search) {
  return HeaderInliner(search).expanded(text, name, folder);
}

}  // namespace clprobe
