#pragma once

// Where a command's report goes, and in which format.

#include <cstdio>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "clprobe/report.h"
#include "render/print.h"
#include "render/views.h"

namespace clprobe {

enum class Format { table, json, markdown, html };
constexpr auto names_of(Format /*tag*/) { return std::array{"table", "json", "markdown", "html"}; }

// As wide as COLUMNS says, or else as the terminal is.
Screen screen_of(std::FILE* stream);

// In any format but JSON.
std::string printed(const doc::Document& document, Format format, const Screen& screen);

using ReportView = std::function<doc::Document(const Report&, Detail)>;

struct Output {
  std::optional<Format> format;  // as given by --format or --json
  std::string file;              // -o; empty for none
  bool keep_identifiers = false;
  bool keep_source = true;
  bool full = false;
  bool on_stderr = false;  // in place of standard output, where that is another program's

  // --format, --json, -o and --keep-identifiers.
  std::vector<Option> options();
  Option full_option();
  // For a command that reads the user's code. Without the flag, only the terminal's table has any.
  Option source_option();

  // As given, or else as the extension of the file says.
  Format chosen_format() const;

  // Call before the work starts: throws if the result could not be written, or would replace an
  // input.
  void check() const;

  // Whether standard output gets the table.
  bool prints_table() const {
    return !file.empty() || format.value_or(Format::table) == Format::table;
  }

  // With -o, the file gets the chosen format and standard output gets the table. `text` is told
  // the format, and whether it is for standard output's table.
  void write(const std::function<std::string(Format, bool on_terminal)>& text) const;

  // The view in that format, with as much detail as suits it.
  std::string text_of(const std::function<doc::Document(Detail)>& view, Format chosen,
                      bool on_terminal) const;

  // Everything is redacted unless identifiers are to be kept, except the table of a live inventory
  // on standard output, which stands in for clinfo's. `table`, if given, replaces the view's.
  void write(const Report& report, const ReportView& view,
             const std::function<std::string(const Report&)>& table = {}) const;
};

// For a command that did its job: interrupted, no device, or ok.
ExitCode exit_code_of(const Report& report);

}  // namespace clprobe
