#include <fmt/format.h>

#include <algorithm>

#include "model/lists.h"
#include "model/text.h"
#include "model/units.h"
#include "render/escape.h"
#include "render/print.h"

namespace clprobe {
namespace {

constexpr std::size_t kNameBytes = 300;
constexpr std::size_t kSentenceBytes = 4000;
constexpr std::size_t kLastLineBytes = 1500;

// A table's cell ends at a bar even inside code, so there such code is written as plain text.
std::string markdown_prose(std::string_view text, bool in_cell) {
  std::string out;
  for (const auto& [words, is_code] : prose_spans(text)) {
    if (is_code && !(in_cell && words.find('|') != std::string_view::npos)) {
      out += "`" + printable(words) + "`";
    } else {
      out += markdown_span(words);
    }
  }
  return out;
}

// No one text may use up the room, however much its escapes make it grow.
std::string markdown_within(std::string_view text, std::size_t bytes, bool is_prose = false,
                            bool in_cell = false) {
  for (std::size_t kept = bytes;; kept /= 2) {
    const std::string part = shortened(trim(text), kept);
    std::string escaped = is_prose ? markdown_prose(part, in_cell) : markdown_text(part);
    if (escaped.size() <= 2 * bytes) return without_workflow_commands(escaped);
  }
}

std::string markdown_cells(const doc::Row& row, std::size_t columns) {
  std::string line = "|";
  for (std::size_t i = 0; i < columns; ++i) {
    const doc::Cell cell = i < row.size() ? row[i] : doc::Cell();
    std::string text = markdown_within(cell.text, kSentenceBytes, cell.is_prose, true);
    if (!cell.link.empty()) text = fmt::format("[{}]({})", text, cell.link);
    const bool strong = !text.empty() && (row.size() == 1 || cell.tone > doc::Tone::note);
    line += strong ? " **" + text + "** |" : " " + text + " |";
  }
  return line + "\n";
}

bool is_blank(const doc::Block& block) {
  if (const auto* section = std::get_if<doc::Section>(&block.part)) {
    return std::ranges::all_of(section->blocks, is_blank);
  }
  const auto* table = std::get_if<doc::Table>(&block.part);
  return table != nullptr && table->rows.empty();
}

// Prints until `room` is used up. Folds are whole or absent, and share `fold_room`.
class MarkdownPrinter {
 public:
  MarkdownPrinter(std::size_t room, std::size_t fold_room) : room_(room), fold_room_(fold_room) {}

  void blocks(const doc::Blocks& blocks, std::size_t level) {
    for (const doc::Block& block : blocks) {
      if (is_cut_) return;
      if (is_blank(block)) continue;
      std::visit([&](const auto& part) { this->print(part, level); }, block.part);
    }
  }

  const std::string& text() const { return text_; }

  std::string what_is_left_out() const {
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < std::min<std::size_t>(left_out_.size(), 3); ++i) {
      parts.push_back(markdown_within(left_out_[i], 100));
    }
    if (parts.size() < left_out_.size()) {
      parts.push_back(quantity(left_out_.size() - parts.size(), "more folds"));
    }
    if (is_cut_) parts.emplace_back("the end");
    if (parts.empty()) return "";
    return fmt::format("_Left out for length: {}. The JSON report has everything._\n",
                       join(parts, "; "));
  }

 private:
  void add(const std::string& piece) {
    is_cut_ = is_cut_ || piece.size() > room_;
    if (is_cut_) return;
    room_ -= piece.size();
    text_ += piece;
  }

  void print(const doc::Paragraph& paragraph, std::size_t /*level*/) {
    const std::string text = markdown_within(paragraph.text, kSentenceBytes, true);
    if (!text.empty()) add(paragraph.strong ? "**" + text + "**\n\n" : text + "\n\n");
  }

  void print(const doc::Code& code, std::size_t /*level*/) {
    const std::string lines = without_workflow_commands(join(code_lines(code.text), "\n"));
    std::size_t longest = 2;
    std::size_t run = 0;
    for (const char c : lines) longest = std::max(longest, run = c == '`' ? run + 1 : 0);
    const std::string fence(longest + 1, '`');
    if (!lines.empty()) add(fmt::format("{0}{1}\n{2}\n{0}\n\n", fence, code.language, lines));
  }

  void print(const doc::Chart& /*chart*/, std::size_t /*level*/) {}

  void print(const doc::Table& table, std::size_t /*level*/) {
    std::size_t columns = table.head.size();
    for (const doc::Row& row : table.rows) columns = std::max(columns, row.size());
    std::string rule = "|";
    for (std::size_t i = 0; i < columns; ++i) {
      rule += contains(table.figures, i) ? "--:|" : "---|";
    }
    add(markdown_cells(table.head, columns) + rule + "\n");
    for (const doc::Row& row : table.rows) add(markdown_cells(row, columns));
    text_ += "\n";
    room_ -= std::min<std::size_t>(room_, 1);
  }

  void print(const doc::Section& section, std::size_t level) {
    if (!section.folded) {
      add(fmt::format("{} {}\n\n", std::string(std::min<std::size_t>(level, 6), '#'),
                      markdown_within(section.title, kNameBytes)));
      blocks(section.blocks, level + 1);
      return;
    }
    MarkdownPrinter inner(fold_room_, fold_room_);
    inner.add(without_workflow_commands(fmt::format(
        "<details><summary>{}</summary>\n\n", html_text(shortened(section.title, kNameBytes)))));
    inner.blocks(section.blocks, level + 1);
    inner.add("</details>\n\n");
    if (inner.is_cut_ || inner.text_.size() > fold_room_) {
      left_out_.push_back(section.title);
    } else {
      fold_room_ -= inner.text_.size();
      text_ += inner.text_;
      left_out_.insert(left_out_.end(), inner.left_out_.begin(), inner.left_out_.end());
    }
  }

  void print(const doc::Note& note, std::size_t level) {
    add(fmt::format("**{}:** {}\n\n", markdown_within(note.label, kNameBytes),
                    markdown_within(note.title, kSentenceBytes)));
    blocks(note.blocks, level);
  }

  std::string text_;
  std::size_t room_;
  std::size_t fold_room_;
  bool is_cut_ = false;
  std::vector<std::string> left_out_;
};

}  // namespace

std::string print_markdown(const doc::Document& document, const MarkdownLayout& layout) {
  const std::string title = fmt::format("{} {}\n\n", std::string(layout.title_level, '#'),
                                        markdown_within(document.title, kNameBytes));
  const std::size_t room = layout.limit - title.size() - kLastLineBytes;
  MarkdownPrinter unfolded(room, 0);
  unfolded.blocks(document.blocks, layout.title_level + 1);
  MarkdownPrinter printer(room, room - std::min(room, unfolded.text().size()));
  printer.blocks(document.blocks, layout.title_level + 1);
  return std::string(trim(title + printer.text() + printer.what_is_left_out())) + "\n";
}

}  // namespace clprobe
