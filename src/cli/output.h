#pragma once

// Where a command's report goes, and in which format.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "clprobe/report.h"
#include "render/terminal.h"

namespace clprobe {

enum class Format { table, json, markdown, html };
constexpr auto names_of(Format /*tag*/) { return std::array{"table", "json", "markdown", "html"}; }

// A command's own way of showing a report on the terminal.
using TableRenderer = std::function<std::string(const Report&, const Style&)>;

struct Output {
  std::optional<Format> format;  // as given by --format or --json
  std::string file;              // -o; empty for none
  bool keep_identifiers = false;

  // --format, --json, -o and --keep-identifiers.
  std::vector<Option> options();

  // As given, or else as the extension of the file says.
  Format chosen_format() const;

  // Call before the work starts: throws UserError if the result could not be written.
  void check() const;

  // With -o, the file gets the chosen format and standard output gets the table. Everything is
  // redacted unless identifiers are to be kept, except the table of a live inventory on standard
  // output, which stands in for clinfo's.
  void write(const Report& report, const TableRenderer& table) const;
};

Style stdout_style();

// For a command that did its job: interrupted, no device, or ok.
ExitCode exit_code_of(const Report& report);

}  // namespace clprobe
