#pragma once

#include <optional>
#include <stdexcept>
#include <string>

#include "clprobe/errors.h"
#include "import/encoding.h"
#include "import/load.h"
#include "model/report_json.h"
#include "redact/redact.h"
#include "render/print.h"
#include "render/views.h"
#include "rules/rules.h"

namespace clprobe {

inline std::optional<Report> import_or_refuse(const std::string& bytes) {
  try {
    return import_report(decode_text(bytes));
  } catch (const UserError&) {
    return std::nullopt;
  }
}

// What must hold for any bytes at all: they are refused, which gives false, or they make a report
// that can be judged, written in every format and read back. Anything else throws.
inline bool check_import(const std::string& bytes) {
  std::optional<Report> imported = import_or_refuse(bytes);
  if (!imported) return false;
  Report& report = *imported;
  const auto require = [](bool holds, const char* what) {
    if (!holds) throw std::logic_error(what);
  };
  apply_rules(report);
  report = redacted(std::move(report), {{"alice"}, {"den"}, {"/srv/alice"}});
  // Bytes that are not UTF-8 are replaced on the first writing, and only then.
  const Report saved = import_report(report_to_json(report));
  require(import_report(report_to_json(saved)) == saved, "the report changes when it is saved");

  const std::string markdown = print_markdown(saved_view(report, Detail::full));
  require(markdown.size() <= MarkdownLayout{}.limit, "the Markdown is too long");
  const std::string html = print_html(saved_view(report, Detail::wide));
  require(html.find("<script") == html.rfind("<script"), "the page holds a foreign script");
  const std::string text = print_terminal(saved_view(report, Detail::brief));
  require((markdown + html + text).find('\x1b') == std::string::npos,
          "a terminal code got through");
  return true;
}

}  // namespace clprobe
