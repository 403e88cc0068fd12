#include "interposer/headers.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <optional>
#include <vector>

#include "source/includes.h"
#include "source/options.h"

namespace clprobe::interposer {
namespace {

constexpr off_t kLargestHeader = off_t{32} << 20U;

// Never a pipe, since what we read from one the compiler could not.
std::optional<std::string> regular_file(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  if (status.st_size > kLargestHeader) return std::nullopt;
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return std::nullopt;
  std::string text(status.st_size, '\0');
  const bool is_whole = read(file, text.data(), text.size()) == status.st_size;
  close(file);
  return is_whole ? std::optional(std::move(text)) : std::nullopt;
}

std::optional<HeaderFile> first_of(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    if (std::optional<std::string> text = regular_file(path)) return HeaderFile{path, *text};
  }
  return std::nullopt;
}

std::vector<std::string> paths_by_options(const std::string& name, const std::string& options) {
  std::vector<std::string> paths;
  for (const std::string& folder : option_values("-I", options))
    paths.push_back((folder + '/').append(name));
  // For `#include STRING(FOLDER/name.h)`, with -D FOLDER=/path.
  for (const std::string& macro : option_values("-D", options)) {
    if (const std::size_t equals = macro.find("=/"); equals != std::string::npos)
      paths.push_back((macro.substr(equals + 1) + '/').append(name));
  }
  return paths;
}

}  // namespace

CompiledText as_compiled(const std::string& source, const std::string& options,
                         const std::map<std::string, std::string>& embedded) {
  CompiledText compiled;
  const auto find = [&](const std::string& name,
                        const std::string& includer) -> std::optional<HeaderFile> {
    if (embedded.contains(name)) return HeaderFile{name, embedded.at(name)};
    if (name.starts_with('/')) {
      std::optional<HeaderFile> header = first_of({name});
      if (header) header->name = name.substr(name.rfind('/') + 1);
      return header;
    }
    // Which of these two comes first depends on the driver, and on the #include's brackets.
    const std::optional<HeaderFile> nearby =
        first_of({includer.substr(0, includer.rfind('/') + 1) + name, name});
    const std::optional<HeaderFile> listed = first_of(paths_by_options(name, options));
    if (nearby && listed && nearby->text != listed->text) compiled.is_doubtful = true;
    std::optional<HeaderFile> header = nearby ? nearby : listed;
    if (header) header->name = name;
    return header;
  };
  compiled.text = with_headers_in_place(source, "source", find);
  return compiled;
}

}  // namespace clprobe::interposer
