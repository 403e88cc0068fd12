#include "cli/output.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>

#include "model/report_json.h"
#include "model/text.h"
#include "redact/redact.h"
#include "render/overview.h"
#include "render/print.h"
#include "system/claims.h"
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

}  // namespace

Screen screen_of(std::FILE* stream) {
  constexpr std::uint64_t kFewestColumns = 40;
  constexpr std::uint64_t kMostColumns = 1000;
  std::uint64_t columns = parse_number(environment_variable("COLUMNS").value_or("")).value_or(0);
  if (columns == 0) columns = is_terminal(stream) ? terminal_columns(stream) : Screen().columns;
  return {std::clamp(columns, kFewestColumns, kMostColumns), wants_colour(stream)};
}

std::string printed(const doc::Document& document, Format format, const Screen& screen) {
  if (format == Format::markdown) return print_markdown(document);
  return format == Format::html ? print_html(document) : print_terminal(document, screen);
}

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

Option Output::full_option() {
  return flag_option("--full", "Show everything in the table, as the other formats do", full);
}

Option Output::source_option() {
  keep_source = false;
  return flag_option("--source", "Keep your code, and logs that may quote it, in the report",
                     keep_source);
}

Format Output::chosen_format() const { return format.value_or(format_of_file(file)); }

void Output::check() const {
  if (!file.empty()) claim_output(file);
}

void Output::write(const std::function<std::string(Format, bool)>& text) const {
  const auto print = [this](const std::string& words) {
    if (!on_stderr) return write_stdout(words);
    std::fwrite(words.data(), 1, words.size(), stderr);
  };
  if (!prints_table()) {
    print(text(*format, false));
    return;
  }
  const std::string table = text(Format::table, true);
  try {
    if (!file.empty()) write_file(file, text(chosen_format(), false));
  } catch (const UserError&) {
    print(table);  // the work is done, and a disk that filled up must not lose it
    throw;
  }
  print(table);
}

std::string Output::text_of(const std::function<doc::Document(Detail)>& view, Format chosen,
                            bool on_terminal) const {
  const Detail detail = chosen == Format::html               ? Detail::wide
                        : chosen == Format::markdown || full ? Detail::full
                                                             : Detail::brief;
  return printed(view(detail), chosen,
                 on_terminal ? screen_of(on_stderr ? stderr : stdout) : Screen());
}

void Output::write(const Report& report, const ReportView& view,
                   const std::function<std::string(const Report&)>& table) const {
  const Report shareable = keep_identifiers ? report : redacted(report);
  std::optional<Report> stripped;
  if (!keep_source) stripped = without_source(shareable);
  const bool is_inventory = report.source == Source::live && !has_probe_results(report) &&
                            !report.gate && !report.kernel && !report.watch && !report.replay;
  write([&](Format chosen, bool on_terminal) {
    const Report& for_terminal = is_inventory ? report : shareable;
    const Report& for_files = stripped ? *stripped : shareable;
    const Report& shown = on_terminal ? for_terminal : for_files;
    if (chosen == Format::json) return report_to_json(shown);
    if (chosen == Format::table && table) return without_workflow_commands(table(shown));
    return text_of([&](Detail detail) { return view(shown, detail); }, chosen, on_terminal);
  });
}

ExitCode exit_code_of(const Report& report) {
  if (interrupted()) return ExitCode::interrupted;
  return report.devices().empty() ? ExitCode::no_device : ExitCode::ok;
}

}  // namespace clprobe
