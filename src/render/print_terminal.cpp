#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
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
constexpr std::size_t kNarrowestNoteBody = 60;
constexpr std::size_t kNarrowestRoom = 20;
constexpr std::size_t kLongestWord = 50;  // a longer word gets no room at the cost of other cells
constexpr std::size_t kWidestProse = 120;

std::string terminal_text(const doc::Cell& cell) {
  if (!cell.bar || !cell.text.empty()) return printable(trim(cell.text));
  std::string bar(1 + static_cast<std::size_t>(std::lround(cell.bar->share * (kBarColumns - 1))),
                  '#');
  return bar;
}

struct Column {
  std::size_t width = 0;
  std::size_t unbroken = 0;  // the least width at which no word or figure is broken
};

std::vector<Column> measured_columns(const doc::Table& table, std::size_t room) {
  std::vector<Column> columns;
  const auto measure = [&](const doc::Row& row) {
    if (row.size() < 2) return;
    columns.resize(std::max(columns.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string text = terminal_text(row[i]);
      Column& column = columns[i];
      column.width = std::max(column.width, std::min(room, display_width(text)));
      const bool is_figure = contains(table.figures, i) && &row != &table.head;
      for (const std::string& word : split(text, is_figure ? "" : " ")) {
        const std::size_t width = display_width(word);
        if (width <= kLongestWord && (i == 0 || !table.clipped))
          column.unbroken = std::max(column.unbroken, width);
      }
    }
  };
  measure(table.head);
  for (const doc::Row& row : table.rows) measure(row);
  return columns;
}

// The widest columns are cut down alike until all fit in `room`. The first is the first to lose
// its longest word, since a cell there can take a line of its own.
std::vector<std::size_t> column_widths(const doc::Table& table, std::size_t room) {
  std::vector<Column> columns = measured_columns(table, room);
  const auto fits = [&] {
    std::size_t total = 0;
    for (const Column& column : columns) total += column.width + kColumnGap;
    return total <= room + kColumnGap;
  };
  const auto cut_down = [&] {
    for (std::size_t most = room; most >= kNarrowestColumn && !fits(); --most) {
      for (Column& column : columns) {
        column.width = std::min(column.width, std::max(most, column.unbroken));
      }
    }
  };
  cut_down();
  if (!fits() && table.last_is_spare) columns.pop_back();
  while (!fits() && columns.front().width > kColumnGap) --columns.front().width;
  for (Column& column : columns) column.unbroken = 0;
  cut_down();
  return transformed(columns, &Column::width);
}

bool has_word_wider_than(const std::string& text, std::size_t width) {
  return std::ranges::any_of(split(text, " "),
                             [&](const std::string& word) { return display_width(word) > width; });
}

std::vector<std::string> first_line_of(const std::string& text, std::size_t width) {
  constexpr std::string_view kMore = " ...";
  if (display_width(text) <= width) return {text};
  return {wrap(text, std::max(width, kNarrowestColumn) - kMore.size()).front().append(kMore)};
}

// Whether an empty line parts it from its neighbours.
bool stands_apart(const doc::Note& note) { return !note.blocks.empty() && !note.compact; }

bool stands_apart(const doc::Block& block) {
  if (const auto* note = std::get_if<doc::Note>(&block.part)) return stands_apart(*note);
  return std::holds_alternative<doc::Table>(block.part) ||
         std::holds_alternative<doc::Section>(block.part);
}

class TerminalPrinter {
 public:
  explicit TerminalPrinter(const Screen& screen) : screen_(screen) {}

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
  std::size_t room_after(std::size_t indent) const {
    return std::max(screen_.columns, indent + kNarrowestRoom) - indent;
  }

  std::string paint(std::string_view text, doc::Tone tone, bool strong = false) const {
    constexpr std::array kCodes{"", "2", "32", "36", "33", "31"};
    const std::string_view code = kCodes.at(static_cast<std::size_t>(tone));
    if (!screen_.colour || text.empty() || (code.empty() && !strong)) return std::string(text);
    return fmt::format("\x1b[{}{}{}m{}\x1b[0m", strong ? "1" : "",
                       strong && !code.empty() ? ";" : "", code, text);
  }

  std::string print(const doc::Paragraph& paragraph, std::size_t indent) const {
    std::string out;
    const std::size_t room = std::min(room_after(indent), kWidestProse - indent);
    for (const std::string& line : wrap(printable(paragraph.text), room)) {
      out.append(indent, ' ').append(paint(line, paragraph.tone, paragraph.strong)).append("\n");
    }
    return out;
  }

  std::string print(const doc::Code& code, std::size_t indent) const {
    const std::size_t room = room_after(indent + 2);
    std::string out;
    for (const std::string& line : code_lines(code.text)) {
      const bool wraps = code.is_log && display_width(line) > room;
      for (const std::string& part : wraps ? wrap(line, room) : std::vector{line}) {
        out.append(part.empty() ? 0 : indent + 2, ' ').append(part).append("\n");
      }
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
        print(doc::Paragraph{note.title, doc::Tone::plain, stands_apart(note)}, indent + width);
    const std::size_t inset =
        room_after(indent + width) < kNarrowestNoteBody && !note.compact ? 2 : width;
    return std::string(indent, ' ') + paint(label, note.tone, note.tone == doc::Tone::error) +
           (title.empty() ? "\n" : title.substr(indent + display_width(label))) +
           blocks(note.blocks, indent + inset);
  }

  std::string print(const doc::Table& table, std::size_t indent) const {
    if (table.rows.empty()) return "";
    const bool has_headings =
        std::ranges::any_of(table.rows, [](const doc::Row& row) { return row.size() == 1; });
    const std::size_t inset = indent + (has_headings ? 2 : 0);
    const std::vector<std::size_t> widths = column_widths(table, room_after(inset));
    doc::Row head = table.head;
    for (doc::Cell& cell : head) cell.tone = doc::Tone::faint;
    std::string out = row_lines(head, table, widths, inset);
    for (const doc::Row& row : table.rows) {
      out += row.size() == 1 ? print(doc::Paragraph{row[0].text, doc::Tone::note}, indent)
                             : row_lines(row, table, widths, inset);
    }
    return out;
  }

  // Each cell wraps under itself. A first cell that cannot stands above the others.
  std::string row_lines(const doc::Row& row, const doc::Table& table,
                        const std::vector<std::size_t>& widths, std::size_t indent) const {
    std::string out;
    std::vector<std::vector<std::string>> cells;
    std::size_t height = 0;
    for (std::size_t i = 0; i < std::min(row.size(), widths.size()); ++i) {
      std::string text = terminal_text(row[i]);
      if (i == 0 && has_word_wider_than(text, widths[i])) {
        out = print(doc::Paragraph{row[i].text, row[i].tone}, indent);
        text.clear();
      }
      cells.push_back(table.clipped ? first_line_of(text, widths[i]) : wrap(text, widths[i]));
      if (!row[i].link.empty()) cells.back().push_back(printable(row[i].link));
      height = std::max(height, cells.back().size());
    }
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

  Screen screen_;
};

}  // namespace

std::string print_terminal(const doc::Document& document, const Screen& screen) {
  return without_workflow_commands(TerminalPrinter(screen).blocks(document.blocks, 0));
}

}  // namespace clprobe
