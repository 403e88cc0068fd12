#include "cli/output.h"

#include <fmt/core.h>

#include "model/report_json.h"
#include "model/text.h"
#include "render/html.h"
#include "render/markdown.h"
#include "render/overview.h"
#include "render/redact.h"
#include "system/console.h"
#include "system/files.h"

namespace clprobe {
namespace {

Format format_of_file(const std::string& file) {
  constexpr std::pair<std::string_view, Format> kExtensions[] = {{".json", Format::json},
                                                                 {".md", Format::markdown},
                                                                 {".markdown", Format::markdown},
                                                                 {".html", Format::html},
                                                                 {".htm", Format::html}};
  for (const auto& [extension, format] : kExtensions) {
    if (lower_case(file).ends_with(extension)) return format;
  }
  return Format::table;
}

std::string rendered(const Report& report, Format format, const TableRenderer& table) {
  switch (format) {
    case Format::json:
      return report_to_json(report);
    case Format::markdown:
      return render_markdown(report);
    case Format::html:
      return render_html(report);
    case Format::table:
      break;
  }
  return table(report, Style{});
}

}  // namespace

std::vector<Option> Output::options() {
  return {
      {"--format", "FORMAT", "table, json, markdown or html",
       [this](const std::string& name) {
         format = from_name<Format>(lower_case(name));
         if (!format)
           throw UserError(fmt::format("'{}' is not table, json, markdown or html", name));
       }},
      {"--json", "", "The same as --format json",
       [this](const std::string&) { format = Format::json; }},
      {"-o,--output", "FILE", "Also write the report to FILE, as its extension says",
       [this](const std::string& path) {
         if (path.empty()) throw UserError("the file's name is empty");
         file = path == "-" ? "" : path;
       }},
      flag_option("--keep-identifiers",
                  "Keep user and host names, home paths, UUIDs and serial numbers in the report",
                  keep_identifiers),
  };
}

Format Output::chosen_format() const { return format.value_or(format_of_file(file)); }

void Output::check() const {
  if (!file.empty()) check_writable(file);
}

void Output::write(const Report& report, const TableRenderer& table) const {
  const Report shareable = keep_identifiers ? report : redacted(report);
  if (file.empty() && format.value_or(Format::table) != Format::table) {
    write_stdout(rendered(shareable, *format, table));
    return;
  }
  const bool is_inventory = report.source == Source::live && !has_probe_results(report);
  const std::string on_terminal = table(is_inventory ? report : shareable, stdout_style());
  try {
    if (!file.empty()) write_file(file, rendered(shareable, chosen_format(), table));
  } catch (const UserError&) {
    write_stdout(on_terminal);  // the work is done, and a disk that filled up must not lose it
    throw;
  }
  write_stdout(on_terminal);
}

Style stdout_style() { return {wants_colour(stdout)}; }

ExitCode exit_code_of(const Report& report) {
  if (interrupted()) return ExitCode::interrupted;
  return report.devices().empty() ? ExitCode::no_device : ExitCode::ok;
}

}  // namespace clprobe
