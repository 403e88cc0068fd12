#include "recording/archive.h"

#include <fmt/format.h>
#include <minizip/unzip.h>
#include <minizip/zip.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string_view>
#include <system_error>
#include <vector>

#include "clprobe/errors.h"
#include "model/json_codec.h"
#include "model/text.h"
#include "recording/content.h"
#include "recording/soundness.h"
#include "system/claims.h"
#include "system/console.h"
#include "system/files.h"
#include "system/path.h"

namespace clprobe {
namespace {

constexpr std::string_view kDescriptionName = "recording.json";
constexpr std::size_t kPieceBytes = 256 * kKiB;
constexpr std::uint64_t kSpareRoom = 64 * kMiB;  // for what drivers write during a replay

using TakePiece = std::function<void(std::string_view)>;

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using OwnedFile = std::unique_ptr<std::FILE, FileCloser>;

[[noreturn]] void throw_system_error() { throw UserError(std::generic_category().message(errno)); }

OwnedFile opened(const std::string& path, const char* mode) {
  OwnedFile file(open_file(path, mode));
  if (!file) throw_system_error();
  return file;
}

void read_pieces(std::FILE* file, const TakePiece& take) {
  std::vector<char> piece(kPieceBytes);
  while (const std::size_t size = std::fread(piece.data(), 1, piece.size(), file)) {
    take({piece.data(), size});
  }
  if (std::ferror(file) != 0) throw_system_error();
}

void write_piece(std::FILE* file, std::string_view piece) {
  if (std::fwrite(piece.data(), 1, piece.size(), file) != piece.size() || std::fflush(file) != 0)
    throw UserError("cannot unpack it (set TMPDIR): " + std::generic_category().message(errno));
}

// minizip's own, but for names, which are UTF-8 on Windows too.
zlib_filefunc64_def file_functions() {
  zlib_filefunc64_def functions{};
  fill_fopen64_filefunc(&functions);
  functions.zopen64_file = [](voidpf /*unused*/, const void* path, int mode) -> voidpf {
    const bool creates = (mode & ZLIB_FILEFUNC_MODE_CREATE) != 0;
    return open_file(static_cast<const char*>(path), creates ? "wb" : "rb");
  };
  return functions;
}

class ZipReader {
 public:
  struct Entry {
    std::string name;
    unz64_file_pos position{};
    unz_file_info64 facts{};
  };

  explicit ZipReader(const std::string& path) {
    zlib_filefunc64_def functions = file_functions();
    zip_.reset(unzOpen2_64(path.c_str(), &functions));
    if (!zip_ && !is_zip_file(path))
      throw UserError("it is not a zip, as the recordings of `clprobe watch --record` are");
    if (!zip_) throw UserError("it is cut or damaged: the list that ends a zip is missing");
    list_entries();
    find_top_folder();
  }

  const Entry& entry(std::string_view name) const {
    const auto found = entries_.find(top_ + std::string(name));
    if (found == entries_.end()) throw UserError(fmt::format("it has no {}", name));
    const unz_file_info64& facts = found->second.facts;
    if ((facts.flag & 1U) != 0) throw UserError("it is encrypted; zip it without a password");
    if (facts.compression_method != 0 && facts.compression_method != Z_DEFLATED)
      throw UserError(fmt::format("{} is compressed by another method than deflate", name));
    return found->second;
  }

  // Gives no more bytes than the entry is said to have.
  void read(const Entry& entry, const TakePiece& take) {
    const auto expect = [&](bool holds) {
      if (!holds) throw UserError(fmt::format("it is damaged, in {}", printable(entry.name)));
    };
    expect(unzGoToFilePos64(zip_.get(), &entry.position) == UNZ_OK);
    expect(unzOpenCurrentFile(zip_.get()) == UNZ_OK);
    for (std::uint64_t left = entry.facts.uncompressed_size; left > 0;) {
      const auto wanted = static_cast<unsigned>(std::min<std::uint64_t>(left, piece_.size()));
      const int size = unzReadCurrentFile(zip_.get(), piece_.data(), wanted);
      expect(size > 0);
      if (interrupted()) throw UserError("interrupted");
      take({piece_.data(), static_cast<std::size_t>(size)});
      left -= static_cast<std::uint64_t>(size);
    }
    expect(unzCloseCurrentFile(zip_.get()) == UNZ_OK);
  }

  std::string text(const Entry& entry) {
    std::string whole;
    read(entry, [&](std::string_view piece) { whole.append(piece); });
    return whole;
  }

 private:
  void list_entries() {
    constexpr std::size_t kLongestName = 1024;
    unz_global_info64 whole{};
    unzGetGlobalInfo64(zip_.get(), &whole);
    if (whole.number_entry > kMostRecordingEntries)
      throw UserError(fmt::format("it has more than {} files", grouped(kMostRecordingEntries)));
    for (std::uint64_t i = 0; i < whole.number_entry; ++i) {
      Entry entry;
      const int moved = i == 0 ? unzGoToFirstFile(zip_.get()) : unzGoToNextFile(zip_.get());
      if (moved != UNZ_OK || unzGetFilePos64(zip_.get(), &entry.position) != UNZ_OK ||
          unzGetCurrentFileInfo64(zip_.get(), &entry.facts, piece_.data(), kLongestName, nullptr, 0,
                                  nullptr, 0) != UNZ_OK) {
        throw UserError("it is damaged, in its list of files");
      }
      if (entry.facts.size_filename >= kLongestName) continue;
      entry.name = replace_all({piece_.data(), entry.facts.size_filename}, "\\", "/");
      if (!entries_.emplace(entry.name, entry).second)
        throw UserError(fmt::format("it has {} twice", printable(entry.name)));
    }
  }

  // One that was unpacked and packed again may lie in a folder, beside other files.
  void find_top_folder() {
    std::size_t count = 0;
    for (const auto& [name, entry] : entries_) {
      const std::size_t start = name.rfind('/') + 1;
      if (name.substr(start) != kDescriptionName) continue;
      top_ = name.substr(0, start);
      ++count;
    }
    if (count > 1) throw UserError(fmt::format("it holds {} recordings; zip each alone", count));
  }

  std::unique_ptr<void, int (*)(unzFile)> zip_{nullptr, unzClose};
  std::map<std::string, Entry> entries_;
  std::string top_;
  std::vector<char> piece_ = std::vector<char>(kPieceBytes);
};

void check_sizes(const ZipReader& zip, const Contents& contents, const std::string& folder) {
  std::uint64_t total = 0;
  for (const auto& [id, wanted] : contents) {
    const std::string name = entry_name(id);
    const std::uint64_t size = zip.entry(name).facts.uncompressed_size;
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
  ZipReader zip(path);
  const ZipReader::Entry description = zip.entry(kDescriptionName);
  if (description.facts.uncompressed_size > kLargestDescription)
    throw UserError("recording.json is larger than " + exact_bytes(kLargestDescription));
  Recording recording = parse_recording(zip.text(description));
  const Contents contents = contents_of(recording);
  check_sizes(zip, contents, folder);
  for (const auto& [id, size] : contents) {
    const ZipReader::Entry entry = zip.entry(entry_name(id));
    const OwnedFile file = opened(fmt::format("{}/{}", folder, id), "wb");
    if (size) {
      zip.read(entry, [&](std::string_view piece) { write_piece(file.get(), piece); });
      continue;
    }
    // The recorded outputs are not those of another source, and would accuse their driver.
    const std::string source = zip.text(entry);
    if (!id.starts_with(content_digits(source))) {
      throw UserError(entry_name(id) +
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

// Deflating noise takes twenty times as long as storing it.
bool deflates_well(std::string_view sample) {
  constexpr std::size_t kSampleBytes = 64 * kKiB;
  if (sample.size() < kSampleBytes) return true;
  std::vector<Bytef> packed(kSampleBytes * 3 / 4);
  uLongf size = packed.size();
  return compress2(packed.data(), &size, reinterpret_cast<const Bytef*>(sample.data()),
                   kSampleBytes, Z_BEST_SPEED) == Z_OK;
}

class ZipWriter {
 public:
  explicit ZipWriter(const std::string& path) {
    zlib_filefunc64_def functions = file_functions();
    zip_.reset(zipOpen2_64(path.c_str(), APPEND_STATUS_CREATE, nullptr, &functions));
    if (!zip_) throw_system_error();
  }

  void add_text(std::string_view name, std::string_view text) {
    start(std::string(name), text.size(), text);
    write(text);
    check(zipCloseFileInZip(zip_.get()));
  }

  void add_file(const std::string& name, const std::string& path) {
    const OwnedFile file = opened(path, "rb");
    std::string sample(kPieceBytes, '\0');
    sample.resize(std::fread(sample.data(), 1, sample.size(), file.get()));
    start(name, std::filesystem::file_size(path_of(path)), sample);
    write(sample);
    read_pieces(file.get(), [&](std::string_view piece) { write(piece); });
    check(zipCloseFileInZip(zip_.get()));
  }

  void finish() { check(zipClose(zip_.release(), nullptr)); }

 private:
  static void check(int status) {
    if (status != ZIP_OK) throw_system_error();
  }

  void start(const std::string& name, std::uint64_t size, std::string_view sample) {
    zip_fileinfo facts{};  // with the first day that a zip can have
    facts.tmz_date.tm_mday = 1;
    facts.tmz_date.tm_year = 1980;
    const bool deflates = deflates_well(sample);
    check(zipOpenNewFileInZip64(zip_.get(), name.c_str(), &facts, nullptr, 0, nullptr, 0, nullptr,
                                deflates ? Z_DEFLATED : 0, deflates ? Z_BEST_SPEED : 0,
                                size >= 2 * kGiB ? 1 : 0));
  }

  void write(std::string_view piece) {
    if (interrupted() && !was_interrupted_) throw UserError("interrupted");
    check(zipWriteInFileInZip(zip_.get(), piece.data(), static_cast<unsigned>(piece.size())));
  }

  std::unique_ptr<void, int (*)(zipFile)> zip_{nullptr,
                                               [](zipFile zip) { return zipClose(zip, nullptr); }};
  bool was_interrupted_ = interrupted();  // then it was meant for the work before this
};

// Empty unless it is a regular file.
std::string start_of_file(const std::string& path, std::size_t size) {
  std::error_code ignored;
  if (path == "-" || !std::filesystem::is_regular_file(path_of(path), ignored)) return "";
  const OwnedFile file(open_file(path, "rb"));
  std::string start(file ? size : 0, '\0');
  if (file) start.resize(std::fread(start.data(), 1, start.size(), file.get()));
  return start;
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
    zip.add_text(kDescriptionName, json_text(encode(recording)) + "\n");
    for (const auto& [id, size] : contents_of(recording))
      zip.add_file(entry_name(id), fmt::format("{}/{}", folder, id));
    zip.finish();
  });
}

}  // namespace clprobe
