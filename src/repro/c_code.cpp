#include "repro/c_code.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <optional>

#include "model/text.h"

namespace clprobe {
namespace {

constexpr std::size_t kLineWidth = 130;
// Fewer statements than this are clearer as they are, unless their numbers simply count.
constexpr std::size_t kWorthATable = 4;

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
    filled += text[i] == '@' && !quoted ? place(count++) : std::string(1, text[i]);
  }
  return replace_all(replace_all(filled, "[0 + ", "["), " 0 + ", " ");
}

// Breaks long lines after a comma that is not in a string.
std::string indented(std::string_view code) {
  std::string text;
  for (std::string line : split(code, "\n")) {
    for (line.insert(0, "  "); line.size() > kLineWidth;) {
      std::size_t cut = 0;
      bool quoted = false;
      for (std::size_t i = 0; i < kLineWidth; i += line[i] == '\\' ? 2 : 1) {
        quoted = quoted != (line[i] == '"');
        if (!quoted && line[i] == ',' && line[i + 1] == ' ') cut = i + 1;
      }
      if (cut == 0) break;
      text += line.substr(0, cut) + "\n";
      line = "     " + line.substr(cut);
    }
    text += line + "\n";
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

Statement& Statement::operator+=(const Statement& next) {
  text += (text.empty() ? "" : "\n") + next.text;
  numbers.insert(numbers.end(), next.numbers.begin(), next.numbers.end());
  return *this;
}

void CodeWriter::add(Statement statement) { entries_.push_back({std::move(statement)}); }

void CodeWriter::add_beside(Statement statement) {
  entries_.push_back({std::move(statement), true});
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

// Empty if the statements are better left apart.
std::string CodeWriter::loop(const std::vector<Entry>::const_iterator& first, std::size_t count) {
  std::vector<std::vector<std::uint64_t>> columns(first->statement.numbers.size());
  for (std::size_t place = 0; place < columns.size(); ++place) {
    for (auto entry = first; columns[place].size() < count; ++entry)
      columns[place].push_back(entry->statement.numbers[place]);
    if (count < kWorthATable && common_step(columns[place]).value_or(2) > 1) return "";
  }
  const std::string& text = first->statement.text;
  const std::string body =
      with_places(text, [&](std::size_t place) { return column(columns[place], "i"); });
  const std::string head = fmt::format("for (cl_ulong i = 0; i < {}; i++)", count);
  const bool is_one_statement = body.find('\n') == std::string::npos;
  if (is_one_statement && head.size() + body.size() + 3 <= kLineWidth) return head + " " + body;
  const std::string inner = "\n  " + replace_all(body, "\n", "\n  ");
  return is_one_statement ? head + inner : head + " {" + inner + "\n}";
}

std::string CodeWriter::text() {
  std::vector<std::string> lines;
  bool has_room = false;  // beside the last line
  for (auto entry = entries_.cbegin(); entry != entries_.cend();) {
    const auto end = std::find_if(entry, entries_.cend(), [&](const Entry& other) {
      return other.statement.text != entry->statement.text;
    });
    if (const std::string folded = end - entry > 1 ? loop(entry, end - entry) : "";
        !folded.empty()) {
      lines.push_back(folded);
      has_room = false;
      entry = end;
    }
    for (; entry != end; ++entry) {
      const std::string line = with_places(entry->statement.text, [&](std::size_t place) {
        return c_number(entry->statement.numbers[place]);
      });
      if (entry->beside && has_room && lines.back().size() + line.size() + 3 <= kLineWidth) {
        lines.back() += " " + std::string(trim(line));
      } else {
        lines.push_back(line);
      }
      has_room = entry->beside;
    }
  }
  std::string tables;
  for (std::size_t i = 0; i < tables_.size(); ++i) {
    std::vector<std::string> values(tables_[i].size());
    std::transform(tables_[i].begin(), tables_[i].end(), values.begin(), c_number);
    tables += fmt::format("static const cl_ulong table{}[] = {{{}}};\n", i, join(values, ", "));
  }
  return indented(tables + join(lines, "\n"));
}

}  // namespace clprobe
