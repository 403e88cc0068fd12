#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "model/lists.h"
#include "model/text.h"
#include "render/escape.h"
#include "render/print.h"

namespace clprobe {
namespace {

constexpr std::size_t kColumnGap = 2;
constexpr std::size_t kNarrowestColumn = 8;
constexpr std::size_t kBarColumns = 15;
constexpr std::size_t kNoteLabelColumns = 9;

std::string terminal_text(const doc::Cell& cell) {
  if (!cell.bar || !cell.text.empty()) return printable(trim(cell.text));
  std::string bar(1 + static_cast<std::size_t>(std::lround(cell.bar->share * (kBarColumns - 1))),
                  '#');
  return bar;
}

// What each column needs, with the widest cut down alike until all fit in `room`.
std::vector<std::size_t> column_widths(const doc::Table& table, std::size_t room) {
  std::vector<std::size_t> widths;
  const auto measure = [&](const doc::Row& row) {
    if (row.size() < 2) return;
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], std::min(room, display_width(terminal_text(row[i]))));
    }
  };
  measure(table.head);
  for (const doc::Row& row : table.rows) measure(row);
  const auto total = [&] {
    return std::accumulate(widths.begin(), widths.end(), kColumnGap * widths.size());
  };
  for (std::size_t most = room; most >= kNarrowestColumn && total() > room + kColumnGap; --most) {
    for (std::size_t& width : widths) width = std::min(width, most);
  }
  return widths;
}

// Whether an empty line parts it from its neighbours.
bool stands_apart(const doc::Block& block) {
  if (const auto* note = std::get_if<doc::Note>(&block.part)) return !note->blocks.empty();
  return std::holds_alternative<doc::Table>(block.part) ||
         std::holds_alternative<doc::Section>(block.part);
}

class TerminalPrinter {
 public:
  explicit TerminalPrinter(bool colour) : colour_(colour) {}

  std::string blocks(const doc::Blocks& blocks, std::size_t indent) const {
    std::string out;
    bool after_apart = false;
    for (const doc::Block& block : blocks) {
      const std::string text =
          std::visit([&](const auto& part) { return this->print(part, indent); }, block.part);
      if (text.empty()) continue;
      if (!out.empty() && (after_apart || stands_apart(block))) out += '\n';
      after_apart = stands_apart(block);
      out += text;
    }
    return out;
  }

 private:
  std::string paint(std::string_view text, doc::Tone tone, bool strong = false) const {
    constexpr std::array kCodes{"", "2", "32", "36", "33", "31"};
    const std::string_view code = kCodes.at(static_cast<std::size_t>(tone));
    if (!colour_ || text.empty() || (code.empty() && !strong)) return std::string(text);
    return fmt::format("\x1b[{}{}{}m{}\x1b[0m", strong ? "1" : "",
                       strong && !code.empty() ? ";" : "", code, text);
  }

  std::string print(const doc::Paragraph& paragraph, std::size_t indent) const {
    std::string out;
    for (const std::string& line : wrap(printable(paragraph.text), kTerminalWidth - indent)) {
      out.append(indent, ' ').append(paint(line, paragraph.tone, paragraph.strong)).append("\n");
    }
    return out;
  }

  static std::string print(const doc::Code& code, std::size_t indent) {
    std::string out;
    for (const std::string& line : code_lines(code.text)) {
      out.append(line.empty() ? 0 : indent + 2, ' ').append(line).append("\n");
    }
    return out;
  }

  static std::string print(const doc::Chart& /*chart*/, std::size_t /*indent*/) { return ""; }

  std::string print(const doc::Section& section, std::size_t indent) const {
    const std::string body = blocks(section.blocks, indent + 2);
    if (body.empty()) return "";
    return print(doc::Paragraph{section.title, doc::Tone::plain, true}, indent) + body;
  }

  std::string print(const doc::Note& note, std::size_t indent) const {
    const std::string label = printable(note.label);
    const std::size_t width = std::max(kNoteLabelColumns, display_width(label) + 1);
    const std::string title =
        print(doc::Paragraph{note.title, doc::Tone::plain, !note.blocks.empty()}, indent + width);
    return std::string(indent, ' ') + paint(label, note.tone, note.tone == doc::Tone::error) +
           (title.empty() ? "\n" : title.substr(indent + display_width(label))) +
           blocks(note.blocks, indent + width);
  }

  std::string print(const doc::Table& table, std::size_t indent) const {
    if (table.rows.empty()) return "";
    const bool has_headings =
        std::ranges::any_of(table.rows, [](const doc::Row& row) { return row.size() == 1; });
    const std::size_t inset = indent + (has_headings ? 2 : 0);
    const std::vector<std::size_t> widths = column_widths(table, kTerminalWidth - inset);
    doc::Row head = table.head;
    for (doc::Cell& cell : head) cell.tone = doc::Tone::faint;
    std::string out = row_lines(head, table, widths, inset);
    for (const doc::Row& row : table.rows) {
      out += row.size() == 1 ? print(doc::Paragraph{row[0].text, doc::Tone::note}, indent)
                             : row_lines(row, table, widths, inset);
    }
    return out;
  }

  // Each cell wraps under itself.
  std::string row_lines(const doc::Row& row, const doc::Table& table,
                        const std::vector<std::size_t>& widths, std::size_t indent) const {
    std::vector<std::vector<std::string>> cells;
    std::size_t height = 0;
    for (std::size_t i = 0; i < std::min(row.size(), widths.size()); ++i) {
      height = std::max(height, cells.emplace_back(wrap(terminal_text(row[i]), widths[i])).size());
    }
    std::string out;
    for (std::size_t line = 0; line < height; ++line) {
      std::size_t spaces = indent;
      for (std::size_t i = 0; i < cells.size(); ++i) {
        const std::string text = line < cells[i].size() ? cells[i][line] : "";
        const std::size_t slack = widths[i] - std::min(widths[i], display_width(text));
        const bool is_figure = contains(table.figures, i);
        if (is_figure) spaces += slack;
        if (!text.empty()) {
          out.append(std::exchange(spaces, 0), ' ');
          out += paint(text, row[i].bar && row[i].text.empty() ? row[i].bar->tone : row[i].tone);
        }
        spaces += kColumnGap + (is_figure ? 0 : slack);
      }
      out += '\n';
    }
    return out;
  }

  bool colour_;
};

}  // namespace

std::string print_terminal(const doc::Document& document, bool colour) {
  return without_workflow_commands(TerminalPrinter(colour).blocks(document.blocks, 0));
}

}  // namespace clprobe
