#include "kernel/diagnostics.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <tuple>

#include "model/lists.h"
#include "model/text.h"
#include "source/includes.h"
#include "system/path.h"

namespace clprobe {
namespace {

constexpr std::pair<std::string_view, Severity> kDiagnosticLabels[] = {
    {"fatal error: ", Severity::error},
    {"error: ", Severity::error},
    {"warning: ", Severity::warning}};

// Reads "FILE:LINE:COLUMN", from the right since a file's name may hold colons.
bool read_place(std::string_view place, Diagnostic& diagnostic) {
  place = place.substr(0, place.find(" <Spelling="));
  for (std::uint64_t* number : {&diagnostic.column, &diagnostic.line}) {
    const std::size_t colon = place.rfind(':');
    const auto value =
        colon == std::string_view::npos ? std::nullopt : parse_number(place.substr(colon + 1));
    if (!value) return false;
    *number = *value;
    place = place.substr(0, colon);
  }
  diagnostic.file = place;
  return true;
}

bool take_label(std::string_view& text, Diagnostic& diagnostic) {
  for (const auto& [label, severity] : kDiagnosticLabels) {
    if (!text.starts_with(label)) continue;
    text.remove_prefix(label.size());
    diagnostic.severity = severity;
    return true;
  }
  return false;
}

// Clang writes "PLACE: error: MESSAGE [-Wflag]"; some drivers put the label first.
std::optional<Diagnostic> read_diagnostic(std::string_view line) {
  Diagnostic diagnostic;
  const bool labelled = take_label(line, diagnostic);
  for (std::size_t end = line.find(": "); end != std::string_view::npos;
       end = line.find(": ", end + 1)) {
    if (!read_place(line.substr(0, end), diagnostic)) continue;
    if (diagnostic.line == 0) return std::nullopt;  // "<unknown>:0:0"
    std::string_view message = line.substr(end + 2);
    if (!labelled && !take_label(message, diagnostic)) return std::nullopt;
    if (message.ends_with(']')) message = message.substr(0, message.rfind(" [-W"));
    diagnostic.message = trim(message);
    return diagnostic;
  }
  return std::nullopt;
}

// A driver that takes no notice of #line has a name of its own for the text that it was given.
bool is_drivers_name_for_source(const std::string& file, const KernelSource& source) {
  std::error_code absent;
  return file != "<command line>" && file != "<built-in>" && !file.ends_with(".h") &&
         source.program.source.find('"' + file + '"') == std::string::npos &&
         !std::filesystem::exists(path_of(file), absent);
}

// Does for such a driver what the last #line before the diagnostic would have done.
void follow_line_directive(Diagnostic& diagnostic, std::string_view text) {
  constexpr std::string_view kDirective = "#line ";
  const std::uint64_t wanted = diagnostic.line;
  for (std::uint64_t line = 1; line < wanted && !text.empty(); ++line) {
    const std::string_view whole = take_line(text);
    if (!whole.starts_with(kDirective)) continue;
    const std::vector<std::string> parts = split(whole.substr(kDirective.size()), "\"");
    const auto next = parts.size() < 2 ? std::nullopt : parse_number(trim(parts[0]));
    if (!next) continue;
    diagnostic.file = parts[1];
    diagnostic.line = *next + (wanted - line - 1);
  }
}

void place_in_source(Diagnostic& diagnostic, const KernelSource& source) {
  const std::string own_name = line_name(source.name);
  const auto is_in_folder = [&] {
    return !source.folder.empty() && diagnostic.file.starts_with(source.folder);
  };
  if (diagnostic.file != own_name && !is_in_folder() &&
      is_drivers_name_for_source(diagnostic.file, source)) {
    follow_line_directive(diagnostic, source.program.source);
  }
  if (diagnostic.file == own_name) {
    diagnostic.file = source.name;
    if (diagnostic.line >= 1 && diagnostic.line <= source.lines.size())
      diagnostic.text = source.lines[diagnostic.line - 1];
  } else if (is_in_folder()) {
    diagnostic.file.replace(0, source.folder.size(), source.folder_as_named);
  }
}

}  // namespace

std::vector<Diagnostic> read_build_log(const std::string& log, const KernelSource& source) {
  std::vector<Diagnostic> diagnostics;
  for (const std::string& line : split(log, "\r\n")) {
    if (std::optional<Diagnostic> diagnostic = read_diagnostic(line)) {
      place_in_source(*diagnostic, source);
      diagnostic->source = source.name;
      diagnostics.push_back(std::move(*diagnostic));
    }
  }
  return diagnostics;
}

std::vector<Diagnostic> shared_diagnostics(const std::vector<DeviceKernels>& devices,
                                           const KernelSource& source) {
  using Key = std::tuple<Severity, std::string, std::uint64_t, std::uint64_t, std::string>;
  std::map<Key, std::size_t> index_of;
  std::vector<Diagnostic> shared;
  for (const DeviceKernels& device : devices) {
    for (const Diagnostic& one : read_build_log(device.log, source)) {
      // Compilers that agree on an error may differ on what to suggest.
      const std::string gist = one.message.substr(0, one.message.find("; did you mean"));
      const auto [entry, is_new] = index_of.try_emplace(
          Key{one.severity, one.file, one.line, one.column, gist}, shared.size());
      if (is_new) shared.push_back(one);
      std::vector<std::string>& ids = shared[entry->second].devices;
      if (ids.empty() || ids.back() != device.id) ids.push_back(device.id);
    }
  }
  std::stable_partition(shared.begin(), shared.end(),
                        [](const Diagnostic& one) { return one.severity == Severity::error; });
  return shared;
}

bool may_fail_build(const Diagnostic& diagnostic) {
  return diagnostic.severity == Severity::error ||
         diagnostic.message.starts_with("implicit declaration of function");
}

std::vector<Diagnostic> said_by(const std::vector<Diagnostic>& diagnostics,
                                const DeviceKernels& device) {
  std::vector<Diagnostic> said;
  for (const Diagnostic& one : diagnostics) {
    if (one.source == device.file && contains(one.devices, device.id)) said.push_back(one);
  }
  return said;
}

bool has_error(const std::vector<Diagnostic>& diagnostics) {
  return contains(diagnostics, Severity::error, &Diagnostic::severity);
}

}  // namespace clprobe
