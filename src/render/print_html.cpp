#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "clprobe/embedded.h"
#include "clprobe/record.h"
#include "model/lists.h"
#include "model/text.h"
#include "render/chart.h"
#include "render/escape.h"
#include "render/print.h"

namespace clprobe {
namespace {

constexpr std::string_view kHtmlPage = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{0}</title>
<style>
{1}</style>
</head>
<body>
<header>
<h1>{0}</h1>
<nav>{2}</nav>
</header>
<main>
{3}</main>
<script>
{4}</script>
</body>
</html>
)";

constexpr std::size_t kLongestName = 40;  // a longer cell may wrap, and is given room to

// The controls stay hidden where scripts do not run.
constexpr std::string_view kTableControls =
    R"(<div class="controls" hidden><input type="search" placeholder="Filter by name or value" )"
    R"(aria-label="Filter the rows"><label{}><input type="checkbox"> Only differences</label>)"
    "<output></output></div>\n";

std::string html_prose(std::string_view text) {
  std::string out;
  for (const auto& [words, is_code] : prose_spans(text)) {
    out += is_code ? "<code>" + html_text(words) + "</code>" : html_text(words);
  }
  return out;
}

std::string class_of(doc::Tone tone) {
  return tone == doc::Tone::plain ? "" : fmt::format(" class=\"{}\"", name_of(tone));
}

std::string html_bar(const doc::Bar& bar) {
  std::string out =
      fmt::format(R"(<div class="bar {}" aria-hidden="true"><i style="width:{:.1f}%"></i>)",
                  name_of(bar.tone), 100 * bar.share);
  if (const auto& range = bar.interval) {
    out += fmt::format(R"(<b style="left:{:.1f}%;right:{:.1f}%"></b>)", 100 * range->first,
                       100 - 100 * range->second);
  }
  return out + "</div>";
}

std::string html_cell(const doc::Cell& cell, bool may_fold) {
  constexpr std::size_t kLongValue = 200;
  std::string out = cell.is_prose ? html_prose(cell.text) : html_text(cell.text);
  if (!cell.link.empty()) out = fmt::format("<a href=\"{}\">{}</a>", html_text(cell.link), out);
  if (may_fold && cell.text.size() > kLongValue) {
    out = fmt::format("<details><summary>{}</summary>{}</details>",
                      html_text(shortened(cell.text, 40)), out);
  } else if (cell.tone != doc::Tone::plain || cell.bar) {
    out = fmt::format("<span{}>{}</span>", class_of(cell.tone), out);
  }
  if (!cell.hint.empty()) {
    out += "<small>" + replace_all(html_text(cell.hint), "_", "_<wbr>") + "</small>";
  }
  return (cell.bar ? html_bar(*cell.bar) : "") + out;
}

std::string html_row(const doc::Row& row, const doc::Table& table, std::string_view tag) {
  if (row.size() == 1) {
    return fmt::format("<tr class=\"title\"><th colspan=\"{}\">{}</th></tr>\n",
                       std::max<std::size_t>(2, table.head.size()), html_text(row[0].text));
  }
  const auto differs = [&](const doc::Cell& cell) { return cell.text != row[1].text; };
  const bool is_marked =
      table.searchable && row.size() > 2 && std::any_of(row.begin() + 2, row.end(), differs);
  std::string out = is_marked ? "<tr class=\"differs\">" : "<tr>";
  for (std::size_t i = 0; i < row.size(); ++i) {
    const bool is_figure = contains(table.figures, i);
    const std::string& text = row[i].text;
    const char* kind = is_figure                             ? " class=\"figure\""
                       : text.size() > kLongestName          ? " class=\"long\""
                       : text.find(' ') == std::string::npos ? " class=\"name\""
                                                             : "";
    out += fmt::format("<{0}{1}>{2}</{0}>", tag, kind, html_cell(row[i], table.searchable));
  }
  return out + "</tr>\n";
}

class HtmlPrinter {
 public:
  std::string blocks(const doc::Blocks& blocks, std::size_t level) {
    std::string out;
    for (const doc::Block& block : blocks) {
      out += std::visit([&](const auto& part) { return this->print(part, level); }, block.part);
    }
    return out;
  }

  // To the outermost sections.
  const std::string& links() const { return links_; }

 private:
  static std::string print(const doc::Paragraph& paragraph, std::size_t /*level*/) {
    if (paragraph.text.empty()) return "";
    const std::string text = html_prose(paragraph.text);
    return fmt::format("<p{}>{}</p>\n", class_of(paragraph.tone),
                       paragraph.strong ? "<b>" + text + "</b>" : text);
  }

  static std::string print(const doc::Code& code, std::size_t /*level*/) {
    std::string lines;
    for (const std::string& line : code_lines(code.text)) lines += html_text(line) + "\n";
    return lines.empty() ? "" : "<pre>" + lines + "</pre>\n";
  }

  static std::string print(const doc::Chart& chart, std::size_t /*level*/) {
    return chart_markup(chart);
  }

  static std::string print(const doc::Table& table, std::size_t /*level*/) {
    if (table.rows.empty()) return "";
    std::string out;
    if (table.searchable) out = fmt::format(kTableControls, table.head.size() > 2 ? "" : " hidden");
    out += "<div class=\"scroll\" tabindex=\"0\"><table>\n";
    if (!table.head.empty()) out += "<thead>" + html_row(table.head, table, "th") + "</thead>\n";
    out += "<tbody>\n";
    for (const doc::Row& row : table.rows) out += html_row(row, table, "td");
    return out + "</tbody></table></div>\n";
  }

  std::string print(const doc::Section& section, std::size_t level) {
    const std::string body = blocks(section.blocks, level + 1);
    if (body.empty()) return "";
    const std::string title = html_text(section.title);
    if (section.folded) {
      return fmt::format("<details><summary>{}</summary>\n{}</details>\n", title, body);
    }
    const std::string id = anchor(section.title);
    // A device's title starts with its position, and stands at the top anyway.
    if (level == 2 && !id.empty() && id[0] >= 'a') {
      links_ += fmt::format("<a href=\"#{}\">{}</a>", id, html_text(shortened(section.title, 50)));
    }
    return fmt::format("<section id=\"{0}\">\n<h{1}>{2}</h{1}>\n{3}</section>\n", id,
                       std::min<std::size_t>(level, 6), title, body);
  }

  std::string print(const doc::Note& note, std::size_t level) {
    const std::string title = fmt::format("<b{}>{}</b> {}", class_of(note.tone),
                                          html_text(note.label), html_text(note.title));
    if (!note.folded || note.blocks.empty()) {
      return fmt::format("<aside class=\"{}\"><p>{}</p>\n{}</aside>\n", name_of(note.tone), title,
                         blocks(note.blocks, level + 1));
    }
    return fmt::format("<aside class=\"{}\"><details><summary>{}</summary>\n{}</details></aside>\n",
                       name_of(note.tone), title, blocks(note.blocks, level + 1));
  }

  std::string anchor(std::string_view title) {
    std::string id = lower_case(title.substr(0, 60));
    std::replace_if(
        id.begin(), id.end(), [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); },
        '-');
    const std::size_t uses = ++anchors_[id];
    return uses == 1 ? id : fmt::format("{}_{}", id, uses);
  }

  std::string links_;
  std::map<std::string, std::size_t> anchors_;
};

}  // namespace

std::string print_html(const doc::Document& document) {
  HtmlPrinter printer;
  const std::string body = printer.blocks(document.blocks, 2);
  return without_workflow_commands(
      fmt::format(kHtmlPage, html_text(document.title), embedded_file("src/render/page.css"),
                  printer.links(), body, embedded_file("src/render/page.js")));
}

}  // namespace clprobe
