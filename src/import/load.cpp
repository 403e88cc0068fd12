#include "import/load.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "clprobe/errors.h"
#include "import/encoding.h"
#include "model/units.h"
#include "recording/archive.h"
#include "system/claims.h"
#include "system/files.h"

namespace clprobe {
namespace {

[[noreturn]] void cannot_read(const std::string& path, const std::string& cause) {
  throw UserError(fmt::format("cannot read {}: {}", input_name(path), cause));
}

std::string read_stream(const std::string& path, std::FILE* stream) {
  std::string bytes;
  std::string block(64 * kKiB, '\0');
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), stream)) {
    if (bytes.size() + count > kMaxInputBytes)
      cannot_read(path, "it is larger than " + exact_bytes(kMaxInputBytes));
    bytes.append(block, 0, count);
  }
  if (std::ferror(stream) != 0) cannot_read(path, std::generic_category().message(errno));
  return bytes;
}

}  // namespace

std::string read_bytes(const std::string& path) {
  claim_input(path);
  if (path == "-") return read_stream(path, stdin);
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(open_file(path, "rb"), close);
  if (!file) cannot_read(path, std::generic_category().message(errno));
  return read_stream(path, file.get());
}

std::string input_name(const std::string& path) { return path == "-" ? "standard input" : path; }

std::string read_text(const std::string& path) { return decode_text(read_bytes(path)); }

Report load_report(const std::string& path) {
  if (is_zip_file(path)) {
    throw UserError(fmt::format("{} is a zip. If it is a recording, give it to clprobe replay",
                                input_name(path)));
  }
  const std::string text = read_text(path);
  try {
    return import_report(text);
  } catch (const UserError& error) {
    throw UserError(fmt::format("{}: {}", input_name(path), error.what()));
  }
}

}  // namespace clprobe
