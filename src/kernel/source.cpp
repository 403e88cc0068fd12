#include "kernel/source.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <filesystem>
#include <optional>

#include "clprobe/errors.h"
#include "import/encoding.h"
#include "import/load.h"
#include "model/text.h"
#include "source/includes.h"
#include "source/options.h"
#include "system/path.h"

namespace clprobe {
namespace {

std::vector<std::string> source_lines(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) lines.emplace_back(take_line(text));
  return lines;
}

// As #define lines, since no quoting gets every value through every driver's -D.
std::string command_line_macros(const std::vector<std::string>& macros) {
  return macros.empty() ? "" : "#line 1 \"<command line>\"\n" + definitions_of(macros);
}

// With its full path, if that can stand in an #include.
std::optional<HeaderFile> header_in(const std::filesystem::path& folder, const std::string& name) {
  std::error_code absent;
  const std::filesystem::path path = std::filesystem::absolute(folder / path_of(name), absent);
  const std::string full = path.generic_string();
  if (!std::filesystem::is_regular_file(path, absent)) return std::nullopt;
  if (full.find_first_of("\"\n") != std::string::npos) return std::nullopt;
  try {
    return HeaderFile{full, read_text(full)};
  } catch (const UserError&) {  // the compiler will say so, if it comes to this line
    return std::nullopt;
  }
}

// Empty if the bytes are not meant as SPIR-V.
std::vector<std::uint32_t> spirv_words(const std::string& bytes, const std::string& path) {
  constexpr std::size_t kHeaderBytes = 5 * kWordBytes;
  if (!bytes.starts_with("\x03\x02\x23\x07")) return {};
  if (bytes.size() <= kHeaderBytes || bytes.size() % kWordBytes != 0)
    throw UserError(input_name(path) + " is not text, and not a whole SPIR-V module");
  std::vector<std::uint32_t> words(bytes.size() / kWordBytes);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

bool passes_every_driver(const std::filesystem::path& folder) {
  return folder.generic_string().find_first_of(" \t\n\"'\\") == std::string::npos;
}

// Some drivers cache a build by the text that they were given, and would overlook a changed header.
std::string first_line(const std::string& name, bool has_includes) {
  const auto now = std::chrono::system_clock::now().time_since_epoch().count();
  return fmt::format("#line 1 \"{}\" /* {} */\n", line_name(name), has_includes ? now : 0);
}

}  // namespace

std::string BuildOptions::text() const {
  std::string all;
  for (const std::string& folder : include_folders) all += "-I " + folder + " ";
  for (const std::string& macro : macros) all += "-D " + macro + " ";
  return others.empty() ? std::string(trim(all)) : all + others;
}

KernelSource load_kernel_source(const std::string& path, const BuildOptions& options) {
  const std::string bytes = read_bytes(path);
  KernelSource source{.name = path == "-" ? "<stdin>" : printable(path),
                      .program = {.options = options.others, .spirv = spirv_words(bytes, path)}};
  if (!source.program.spirv.empty()) return source;
  const std::string text = decode_text(bytes);
  if (trim(text).empty()) throw UserError(input_name(path) + " is empty");
  if (text.find('\0') != std::string::npos)
    throw UserError(input_name(path) + " is not text; give OpenCL C source or SPIR-V");

  std::error_code no_directory;
  const std::filesystem::path folder =
      std::filesystem::absolute(path_of(path), no_directory).parent_path();
  source.lines = source_lines(text);
  source.folder = (folder / "").generic_string();
  source.folder_as_named = (path_of(path).parent_path() / "").generic_string();

  // The file's own folder is for an #include that a macro names, or that a header elsewhere makes.
  const bool has_includes = text.find("include") != std::string::npos;
  std::vector<std::filesystem::path> search;
  if (has_includes && !folder.empty()) search.push_back(folder);
  for (const std::string& other : options.include_folders) search.push_back(path_of(other));
  std::string search_options;
  for (const std::filesystem::path& each : search) {
    if (passes_every_driver(each)) search_options += "-I " + each.generic_string() + " ";
  }
  // No quoting gets a folder with a space through every driver's -I.
  const bool drivers_can_search = std::ranges::all_of(search, passes_every_driver);
  for (const std::string& other : option_values("-I", options.others))
    search.push_back(path_of(other));
  const auto find = [&](const std::string& name, const std::string& includer) {
    auto header = header_in(includer.empty() ? folder : path_of(includer).parent_path(), name);
    for (const std::filesystem::path& other : search) {
      if (!header) header = header_in(other, name);
    }
    return header;
  };

  const std::string head =
      command_line_macros(options.macros) + first_line(source.name, has_includes);
  source.outline =
      outline_of(head + with_headers_in_place(text, source.name, find) + "\n", options.others);
  // A compiler that is handed text would look in the working directory first.
  const auto beside = [&](const std::string& name, const std::string& /*includer*/) {
    return header_in(folder, name);
  };
  source.program.source =
      drivers_can_search ? head + with_full_includes(text, beside) + "\n" : source.outline.text;
  source.program.options = search_options + options.others;
  return source;
}

}  // namespace clprobe
