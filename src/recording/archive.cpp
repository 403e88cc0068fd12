#include "recording/archive.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>
#include <system_error>
#include <vector>

#include "clprobe/errors.h"
#include "model/json_codec.h"
#include "recording/content.h"
#include "recording/soundness.h"
#include "recording/zip.h"
#include "system/claims.h"
#include "system/console.h"
#include "system/files.h"
#include "system/path.h"

namespace clprobe {
namespace {

constexpr std::string_view kDescriptionName = "recording.json";
constexpr std::uint64_t kSpareRoom = 64 * kMiB;  // for what drivers write during a replay

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using OwnedFile = std::unique_ptr<std::FILE, FileCloser>;

OwnedFile opened(const std::string& path, const char* mode) {
  OwnedFile file(open_file(path, mode));
  if (!file) throw UserError(std::generic_category().message(errno));
  return file;
}

void read_pieces(std::FILE* file, const TakePiece& take) {
  std::vector<char> piece(kZipPieceBytes);
  while (const std::size_t size = std::fread(piece.data(), 1, piece.size(), file)) {
    take({piece.data(), size});
  }
  if (std::ferror(file) != 0) throw UserError(std::generic_category().message(errno));
}

void write_piece(std::FILE* file, std::string_view piece) {
  if (std::fwrite(piece.data(), 1, piece.size(), file) != piece.size() || std::fflush(file) != 0)
    throw UserError("cannot unpack it (set TMPDIR): " + std::generic_category().message(errno));
}

// Empty unless it is a regular file.
std::string start_of_file(const std::string& path, std::size_t size) {
  std::error_code ignored;
  if (path == "-" || !std::filesystem::is_regular_file(path_of(path), ignored)) return "";
  const OwnedFile file(open_file(path, "rb"));
  std::string start(file ? size : 0, '\0');
  if (file) start.resize(std::fread(start.data(), 1, start.size(), file.get()));
  return start;
}

void check_sizes(const ZipReader& zip, const Contents& contents, const std::string& folder) {
  std::uint64_t total = 0;
  for (const auto& [id, wanted] : contents) {
    const std::string name = entry_name(id);
    const std::uint64_t size = zip.size_of(name);
    if (wanted && size != *wanted)
      throw UserError(
          fmt::format("{} has {}, not {}", name, exact_bytes(size), exact_bytes(*wanted)));
    if (!wanted && size > kLargestSavedSource)
      throw UserError(fmt::format("{} is larger than {}", name, exact_bytes(kLargestSavedSource)));
    total += size;
  }
  if (total > kLargestRecording)
    throw UserError("unpacked, it is larger than " + exact_bytes(kLargestRecording));
  if (is_full(folder, total + kSpareRoom)) {
    throw UserError(fmt::format("unpacked, it needs {}, and TMPDIR has too little room",
                                scaled_bytes(total + kSpareRoom)));
  }
}

Recording unpack_zip(const std::string& path, const std::string& folder) {
  if (!start_of_file(path, 2).starts_with("PK"))
    throw UserError("it is not a zip, as the recordings of `clprobe watch --record` are");
  ZipReader zip(path, kDescriptionName);
  if (zip.size_of(kDescriptionName) > kLargestDescription)
    throw UserError("recording.json is larger than " + exact_bytes(kLargestDescription));
  Recording recording = parse_recording(zip.text(kDescriptionName));
  const Contents contents = contents_of(recording);
  check_sizes(zip, contents, folder);
  for (const auto& [id, size] : contents) {
    const std::string entry = entry_name(id);
    const OwnedFile file = opened(fmt::format("{}/{}", folder, id), "wb");
    if (size) {
      zip.read(entry, [&](std::string_view piece) { write_piece(file.get(), piece); });
      continue;
    }
    // The recorded outputs are not those of another source, and would accuse their driver.
    const std::string source = zip.text(entry);
    if (!id.starts_with(content_digits(source))) {
      throw UserError(entry +
                      " has changed since it was recorded; to try an edited source, give it to "
                      "`replay --source` with the original recording");
    }
    write_piece(file.get(), source);
  }
  return recording;
}

// A zip is read from its end, which a pipe does not allow.
std::string copy_of_stream(std::FILE* stream, const std::string& folder) {
  std::string path = folder + "/piped.zip";
  const OwnedFile copy = opened(path, "wb");
  std::uint64_t total = 0;
  read_pieces(stream, [&](std::string_view piece) {
    if (total == 0 && !piece.starts_with("PK")) throw UserError("it is not a zip");
    if (interrupted()) throw UserError("interrupted");
    total += piece.size();
    if (total > kLargestRecording)
      throw UserError("it is larger than " + exact_bytes(kLargestRecording));
    write_piece(copy.get(), piece);
  });
  return path;
}

}  // namespace

bool is_zip_file(const std::string& path) { return start_of_file(path, 4) == "PK\3\4"; }

std::string entry_name(const ContentId& id) {
  return (id.ends_with(".bin") ? "data/" : "sources/") + id;
}

Recording unpack_recording(const std::string& path, const std::string& folder) {
  claim_input(path);
  try {
    if (path == "-") return unpack_zip(copy_of_stream(stdin, folder), folder);
    std::error_code ignored;
    if (std::filesystem::is_directory(path_of(path), ignored))
      throw UserError("it is a folder; give the zip itself");
    const OwnedFile file = opened(path, "rb");
    const bool is_regular = std::filesystem::is_regular_file(path_of(path), ignored);
    return unpack_zip(is_regular ? path : copy_of_stream(file.get(), folder), folder);
  } catch (const UserError& error) {
    throw UserError(
        fmt::format("cannot read {}: {}", path == "-" ? "standard input" : path, error.what()));
  }
}

void claim_recording(const std::string& path) {
  constexpr std::size_t kFirstName = 30;  // where a zip has that of its first entry
  std::error_code ignored;
  if (path == "-" || std::filesystem::is_other(path_of(path), ignored))
    throw UserError(fmt::format("cannot write {}: a recording needs a file, not a stream", path));
  claim_output(path);
  const std::string start = start_of_file(path, kFirstName + kDescriptionName.size());
  if (!start.empty() && !start.ends_with(kDescriptionName))
    throw UserError(fmt::format("will not write {}: it is there, and is no recording", path));
}

void pack_recording(const Recording& recording, const std::string& folder,
                    const std::string& path) {
  write_private_file(path, [&](const std::string& draft) {
    ZipWriter zip(draft);
    const std::string description = json_text(encode(recording)) + "\n";
    zip.add(kDescriptionName, description.size(),
            [&](const TakePiece& take) { take(description); });
    for (const auto& [id, size] : contents_of(recording)) {
      const std::string content = fmt::format("{}/{}", folder, id);
      zip.add(entry_name(id), std::filesystem::file_size(path_of(content)),
              [&](const TakePiece& take) { read_pieces(opened(content, "rb").get(), take); });
    }
    zip.finish();
  });
}

}  // namespace clprobe
