#include "repro/c_code.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <optional>

#include "model/elements.h"
#include "model/text.h"

namespace clprobe {
namespace {

constexpr std::size_t kLineWidth = 100;
// Fewer statements than this are clearer as they are.
constexpr std::size_t kWorthALoop = 4;

std::string c_number(std::uint64_t number) {
  return number >> 63U != 0 ? fmt::format("{:#x}", number) : std::to_string(number);
}

std::optional<std::uint64_t> common_step(const std::vector<std::uint64_t>& values) {
  const std::uint64_t step = values.size() > 1 ? values[1] - values[0] : 0;
  for (std::size_t i = 1; i < values.size(); ++i) {
    if (values[i] < values[i - 1] || values[i] - values[i - 1] != step) return std::nullopt;
  }
  return step;
}

// An "@" inside a string literal stays.
std::string with_places(std::string_view text,
                        const std::function<std::string(std::size_t)>& place) {
  std::string filled;
  std::size_t count = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\')
      filled += text[i++];
    else if (text[i] == '"')
      quoted = !quoted;
    const std::string next = text[i] == '@' && !quoted ? place(count++) : std::string(1, text[i]);
    if (text[i] == '@' && next == "0" && filled.ends_with(" + "))
      filled.resize(filled.size() - 3);
    else
      filled += next;
  }
  return filled;
}

// Breaks a long line after commas that are not in a string.
std::string wrapped(const std::string& statement, std::size_t indent) {
  std::string text;
  std::string line = std::string(indent, ' ') + statement;
  while (line.size() > kLineWidth) {
    std::size_t cut = 0;
    bool quoted = false;
    for (std::size_t i = 0; i < kLineWidth; i += line[i] == '\\' ? 2 : 1) {
      quoted = quoted != (line[i] == '"');
      if (!quoted && line[i] == ',' && line[i + 1] == ' ') cut = i + 1;
    }
    if (cut == 0) break;
    text += line.substr(0, cut) + "\n";
    line = std::string(indent + 4, ' ') + line.substr(cut + 1);
  }
  return text + line + "\n";
}

// An empty statement is a blank line.
std::string laid_out(const std::vector<std::string>& statements) {
  std::string text;
  std::size_t indent = 2;
  for (const std::string& statement : statements) {
    if (statement.empty()) text += '\n';
    for (const std::string& line : split(statement, "\n")) {
      if (line.starts_with('}')) indent -= 2;
      text += wrapped(line, indent);
      if (line.ends_with('{')) indent += 2;
    }
  }
  return text;
}

}  // namespace

// '?' is escaped because of trigraphs; an octal escape, unlike a hexadecimal one, has an end.
std::string c_string(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\' || (c == '?' && literal.ends_with('?'))) literal += '\\';
    const bool starts_workflow_command = c == '[' && literal.ends_with("##");
    if (c >= ' ' && c <= '~' && !starts_workflow_command) {
      literal += c;
    } else {
      literal += c == '\n' ? "\\n" : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
    }
  }
  return literal + "\"";
}

std::string c_string_constant(std::string_view name, std::string_view text) {
  const std::string head = fmt::format("static const char *const {} =", name);
  std::vector<std::string> literals;
  do {
    std::size_t length = std::min({text.find('\n'), text.size() - 1, kLineWidth}) + 1;
    while (c_string(text.substr(0, length)).size() + 5 > kLineWidth) {
      const std::size_t space = text.rfind(' ', length - 2);
      length = space == std::string_view::npos ? length - 1 : space + 1;
    }
    literals.push_back(c_string(text.substr(0, length)));
    text.remove_prefix(std::min(length, text.size()));
  } while (!text.empty());
  const bool fits_beside =
      literals.size() == 1 && head.size() + literals[0].size() + 2 <= kLineWidth;
  return head + (fits_beside ? " " : "\n    ") + join(literals, "\n    ") + ";\n\n";
}

std::string c_literal(Element element, std::uint64_t bits) {
  if (element == Element::f16 || (element == Element::u64 && bits >> 63U != 0))
    return fmt::format("{:#x}", bits);
  std::string text = element_text(element, bits);
  if (text == "-9223372036854775808") return "CL_LONG_MIN";
  if (!is_floating(element)) return text;
  if (text.ends_with("inf") || text.ends_with("nan"))
    return replace_all(replace_all(text, "inf", "CL_INFINITY"), "nan", "CL_NAN");
  const bool is_whole = text.find_first_of(".e") == std::string::npos;
  if (is_whole && text != "-0" && text.size() < 8) return text;
  return text + (is_whole ? ".0" : "") + (element == Element::f32 ? "f" : "");
}

std::string c_sizes(const std::vector<std::uint64_t>& sizes) {
  std::vector<std::string> items;
  items.reserve(sizes.size());
  for (const std::uint64_t size : sizes) items.push_back(std::to_string(size));
  return sizes.empty() ? "NULL" : "(size_t[]){" + join(items, ", ") + "}";
}

CStatement& CStatement::operator+=(const CStatement& next) {
  text += (text.empty() ? "" : "\n") + next.text;
  numbers.insert(numbers.end(), next.numbers.begin(), next.numbers.end());
  return *this;
}

void CodeWriter::add(CStatement statement) { statements_.push_back(std::move(statement)); }

void CodeWriter::add_blank_line() {
  if (!statements_.empty() && !statements_.back().text.empty()) statements_.emplace_back();
}

std::string CodeWriter::column(const std::vector<std::uint64_t>& values, std::string_view index) {
  if (const std::optional<std::uint64_t> step = common_step(values)) {
    if (*step == 0) return c_number(values.front());
    const std::string scaled =
        *step == 1 ? std::string(index) : fmt::format("{} * {}", *step, index);
    return values.front() == 0 ? scaled : fmt::format("{} + {}", c_number(values.front()), scaled);
  }
  auto table = std::find(tables_.begin(), tables_.end(), values);
  if (table == tables_.end()) table = tables_.insert(table, values);
  return fmt::format("table{}[{}]", table - tables_.begin(), index);
}

std::string CodeWriter::loop(std::span<const CStatement> alike) {
  std::vector<std::vector<std::uint64_t>> columns(alike.front().numbers.size());
  for (std::size_t place = 0; place < columns.size(); ++place) {
    for (const CStatement& statement : alike) columns[place].push_back(statement.numbers[place]);
  }
  const std::string body = with_places(
      alike.front().text, [&](std::size_t place) { return column(columns[place], "i"); });
  return fmt::format("for (cl_ulong i = 0; i < {}; i++) {{\n{}\n}}", alike.size(), body);
}

std::string CodeWriter::text() {
  std::vector<std::string> lines;
  for (auto first = statements_.cbegin(); first != statements_.cend();) {
    const auto end = std::find_if(first, statements_.cend(), [&](const CStatement& other) {
      return other.text != first->text;
    });
    const std::span<const CStatement> alike(first, end);
    first = end;
    if (alike.size() >= kWorthALoop) {
      lines.push_back(loop(alike));
      continue;
    }
    for (const CStatement& statement : alike) {
      lines.push_back(with_places(
          statement.text, [&](std::size_t place) { return c_number(statement.numbers[place]); }));
    }
  }
  std::vector<std::string> tables;
  for (const std::vector<std::uint64_t>& table : tables_) {
    std::vector<std::string> values(table.size());
    std::transform(table.begin(), table.end(), values.begin(), c_number);
    tables.push_back(fmt::format("static const cl_ulong table{}[] = {{{}}};", tables.size(),
                                 join(values, ", ")));
  }
  return laid_out(tables) + laid_out(lines);
}

}  // namespace clprobe
