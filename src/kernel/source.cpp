#include "kernel/source.h"

#include <fmt/core.h>

#include <chrono>
#include <filesystem>

#include "clprobe/errors.h"
#include "import/load.h"
#include "model/text.h"
#include "system/path.h"

namespace clprobe {
namespace {

std::vector<std::string> source_lines(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    lines.emplace_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

// Gives an #include of a file in `folder` its full path. A compiler that is handed text looks in
// the working directory first, and no quoting gets a folder with a space through every driver's -I.
std::string with_full_include(const std::string& line, const std::filesystem::path& folder) {
  std::string_view rest = trim(line);
  for (const std::string_view word : {"#", "include"}) {
    if (!rest.starts_with(word)) return line;
    rest = trim(rest.substr(word.size()));
  }
  if (!rest.starts_with('"') && !rest.starts_with('<')) return line;
  const std::size_t end = rest.find(rest.front() == '"' ? '"' : '>', 1);
  if (end == std::string_view::npos) return line;
  const std::filesystem::path header = folder / path_of(rest.substr(1, end - 1));
  const std::string full = header.generic_string();
  std::error_code absent;
  if (!std::filesystem::is_regular_file(header, absent) ||
      full.find_first_of("\"\n") != std::string::npos) {
    return line;
  }
  return fmt::format("#include \"{}\"{}", full, rest.substr(end + 1));
}

// Some drivers cache a build by the text that they were given, and would overlook a changed header.
std::string first_line(const std::string& name, bool has_includes) {
  const auto now = std::chrono::system_clock::now().time_since_epoch().count();
  return fmt::format("#line 1 \"{}\" /* {} */\n", line_name(name), has_includes ? now : 0);
}

}  // namespace

std::string line_name(const std::string& name) {
  return replace_all(replace_all(name, "\\", "/"), "\"", "'");
}

KernelSource load_kernel_source(const std::string& path, const std::string& options) {
  const std::string text = read_text(path);
  if (trim(text).empty()) throw UserError(input_name(path) + " is empty");
  if (text.find('\0') != std::string::npos) {
    throw UserError(input_name(path) +
                    " is not text; give OpenCL C source, not a binary or SPIR-V");
  }
  std::error_code no_directory;
  const std::filesystem::path folder =
      std::filesystem::absolute(path_of(path), no_directory).parent_path();

  KernelSource source{path == "-" ? "<stdin>" : printable(path), source_lines(text), options};
  source.folder = (folder / "").generic_string();
  source.folder_as_named = (path_of(path).parent_path() / "").generic_string();
  const bool has_includes = text.find("include") != std::string::npos;
  source.program.source = first_line(source.name, has_includes);
  for (const std::string& line : source.lines)
    source.program.source += with_full_include(line, folder) + "\n";

  // For an #include that a macro names, or that a header in another folder makes.
  const std::string search = folder.generic_string();
  if (has_includes && !search.empty() && search.find_first_of(" \t\n\"'\\") == std::string::npos)
    source.program.options = "-I " + search + " ";
  source.program.options += options;
  return source;
}

}  // namespace clprobe
