#include "cli/output.h"

#include <fmt/core.h>

#include "model/report_json.h"
#include "model/text.h"
#include "render/redact.h"
#include "system/console.h"
#include "system/files.h"

namespace clprobe {
namespace {

Format format_of_file(const std::string& file) {
  return lower_case(file).ends_with(".json") ? Format::json : Format::table;
}

std::string rendered(const Report& report, Format format, const TableRenderer& table,
                     const Style& style) {
  return format == Format::json ? report_to_json(report) : table(report, style);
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
      text_option("-o,--output", "FILE", "Also write the report to FILE, as its extension says",
                  file),
      flag_option("--keep-identifiers",
                  "Keep user and host names, home paths, UUIDs and serial numbers in the report",
                  keep_identifiers),
  };
}

void Output::check() const {
  if (!file.empty()) check_writable(file);
}

void Output::write(const Report& report, const TableRenderer& table) const {
  const auto attachment = [&](Format chosen) {
    return rendered(keep_identifiers ? report : redacted(report), chosen, table, Style{});
  };
  if (file.empty() && format.value_or(Format::table) != Format::table) {
    write_stdout(attachment(*format));
    return;
  }
  if (!file.empty()) write_file(file, attachment(format.value_or(format_of_file(file))));
  write_stdout(table(report, stdout_style()));
}

Style stdout_style() { return {wants_colour(stdout)}; }

ExitCode exit_code_of(const Report& report) {
  if (interrupted()) return ExitCode::interrupted;
  return report.devices().empty() ? ExitCode::no_device : ExitCode::ok;
}

}  // namespace clprobe
