// minizip writes zips and lists them. Debian 12's misreads the sizes and offsets from 4 GiB up, so
// those are taken from the list here, and zlib inflates the entries.

#include "recording/zip.h"

#include <fmt/format.h>
#include <minizip/unzip.h>
#include <minizip/zip.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>
#include <vector>

#include "clprobe/errors.h"
#include "model/text.h"
#include "model/units.h"
#include "system/console.h"
#include "system/files.h"

namespace clprobe {
namespace {

constexpr std::uint64_t kMostZipEntries = 300'000;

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

// Deflating noise takes twenty times as long as storing it.
bool deflates_well(std::string_view sample) {
  constexpr std::size_t kSampleBytes = 64 * kKiB;
  if (sample.size() < kSampleBytes) return true;
  std::vector<Bytef> packed(kSampleBytes * 3 / 4);
  uLongf size = packed.size();
  return compress2(packed.data(), &size, reinterpret_cast<const Bytef*>(sample.data()),
                   kSampleBytes, Z_BEST_SPEED) == Z_OK;
}

void check_file_call(bool succeeded) {
  if (!succeeded) throw UserError(std::generic_category().message(errno));
}

// Little-endian. Bytes past the end count as zeros.
std::uint64_t number_at(std::string_view bytes, std::size_t start, std::size_t size) {
  std::uint64_t number = 0;
  for (std::size_t i = 0; i < size && start + i < bytes.size(); ++i)
    number |= std::uint64_t{static_cast<unsigned char>(bytes[start + i])} << (8 * i);
  return number;
}

// The 64-bit figures of an entry, which stand among its extra fields.
std::string_view wide_figures_in(std::string_view extra) {
  while (extra.size() >= 4) {
    const std::string_view field = extra.substr(4, number_at(extra, 2, 2));
    if (number_at(extra, 0, 2) == 1) return field;
    extra.remove_prefix(4 + field.size());
  }
  return {};
}

class Inflater {
 public:
  Inflater() {
    if (inflateInit2(&stream_, -MAX_WBITS) != Z_OK) throw UserError("there is no memory for zlib");
  }
  ~Inflater() { inflateEnd(&stream_); }
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;

  // False if the bytes are damaged.
  bool add(std::string packed, const TakePiece& take) {
    stream_.next_in = reinterpret_cast<Bytef*>(packed.data());
    stream_.avail_in = static_cast<uInt>(packed.size());
    do {
      stream_.next_out = reinterpret_cast<Bytef*>(piece_.data());
      stream_.avail_out = static_cast<uInt>(piece_.size());
      const int status = inflate(&stream_, Z_NO_FLUSH);
      if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) return false;
      take({piece_.data(), piece_.size() - stream_.avail_out});
    } while (stream_.avail_out == 0);
    return stream_.avail_in == 0;
  }

 private:
  z_stream stream_{};
  std::vector<char> piece_ = std::vector<char>(32 * kKiB);
};

}  // namespace

ZipReader::ZipReader(const std::string& path, std::string_view landmark)
    : file_(open_file(path, "rb"), [](void* file) { std::fclose(static_cast<std::FILE*>(file)); }) {
  check_file_call(file_ != nullptr);
  list_entries(path);
  std::size_t count = 0;
  for (const auto& [name, facts] : entries_) {
    const std::size_t start = name.rfind('/') + 1;
    if (name.substr(start) != landmark) continue;
    top_ = name.substr(0, start);
    ++count;
  }
  if (count > 1) throw UserError(fmt::format("it has {} in {} folders", landmark, count));
}

void ZipReader::list_entries(const std::string& path) {
  constexpr std::size_t kHeaderBytes = 46;
  constexpr std::size_t kOffsetInHeader = 42;
  constexpr std::size_t kLongestName = 1024;
  zlib_filefunc64_def functions = file_functions();
  const std::unique_ptr<void, int (*)(unzFile)> zip(unzOpen2_64(path.c_str(), &functions),
                                                    unzClose);
  if (!zip) throw UserError("it is cut or damaged: the list that ends a zip is missing");
  unz_global_info64 whole{};
  unzGetGlobalInfo64(zip.get(), &whole);
  if (whole.number_entry > kMostZipEntries)
    throw UserError(fmt::format("it has more than {} entries", grouped(kMostZipEntries)));
  for (std::uint64_t i = 0; i < whole.number_entry; ++i) {
    unz_file_info64 facts{};
    if ((i == 0 ? unzGoToFirstFile(zip.get()) : unzGoToNextFile(zip.get())) != UNZ_OK ||
        unzGetCurrentFileInfo64(zip.get(), &facts, nullptr, 0, nullptr, 0, nullptr, 0) != UNZ_OK) {
      throw UserError("it is damaged, in its list of files");
    }
    if (facts.size_filename > kLongestName) continue;
    const std::size_t name_end = kHeaderBytes + facts.size_filename;
    const std::string header =
        bytes_at(unzGetOffset64(zip.get()), name_end + facts.size_file_extra);
    if (header.size() < name_end || !header.starts_with("PK\1\2"))
      throw UserError("it is damaged, in its list of files");
    Entry found{facts.uncompressed_size,
                facts.compressed_size,
                number_at(header, kOffsetInHeader, 4),
                facts.crc,
                facts.compression_method,
                (facts.flag & 1U) != 0};
    const std::string_view wide = wide_figures_in(std::string_view(header).substr(name_end));
    std::size_t taken = 0;
    // Where the header has its three figures, in the order of the wide ones.
    for (const auto& [place, figure] : {std::pair{std::size_t{24}, &found.size},
                                        {20, &found.packed_size},
                                        {kOffsetInHeader, &found.offset}}) {
      if (number_at(header, place, 4) == 0xffffffff) *figure = number_at(wide, 8 * taken++, 8);
    }
    const std::string name =
        replace_all(header.substr(kHeaderBytes, facts.size_filename), "\\", "/");
    if (!entries_.emplace(name, found).second)
      throw UserError(fmt::format("it has {} twice", printable(name)));
  }
}

const ZipReader::Entry& ZipReader::entry(std::string_view name) const {
  const auto found = entries_.find(top_ + std::string(name));
  if (found == entries_.end()) throw UserError(fmt::format("it has no {}", name));
  if (found->second.is_encrypted) throw UserError("it is encrypted; zip it without a password");
  if (found->second.method != 0 && found->second.method != Z_DEFLATED)
    throw UserError(fmt::format("{} is compressed by another method than deflate", name));
  return found->second;
}

std::string ZipReader::bytes_at(std::uint64_t offset, std::size_t size) const {
  if (file_functions().zseek64_file(nullptr, file_.get(), offset, ZLIB_FILEFUNC_SEEK_SET) != 0)
    return "";
  std::string bytes(size, '\0');
  bytes.resize(std::fread(bytes.data(), 1, size, static_cast<std::FILE*>(file_.get())));
  return bytes;
}

void ZipReader::read(std::string_view name, const TakePiece& take) const {
  constexpr std::size_t kHeaderBytes = 30;
  const Entry& facts = entry(name);
  const auto expect = [&](bool holds) {
    if (!holds) throw UserError(fmt::format("it is damaged, in {}", name));
  };
  std::uint64_t size = 0;
  uLong checksum = 0;
  const TakePiece check_and_take = [&](std::string_view piece) {
    if (interrupted()) throw UserError("interrupted");
    size += piece.size();
    expect(size <= facts.size);
    checksum = crc32(checksum, reinterpret_cast<const Bytef*>(piece.data()),
                     static_cast<uInt>(piece.size()));
    take(piece);
  };
  const std::string header = bytes_at(facts.offset, kHeaderBytes);
  expect(header.starts_with("PK\3\4"));
  expect(facts.packed_size / 2 <=
         facts.size + kKiB);  // or many entries could share endless padding
  // The lengths of its name and of its extra fields end the header.
  const std::uint64_t start =
      facts.offset + kHeaderBytes + number_at(header, 26, 2) + number_at(header, 28, 2);
  Inflater inflater;
  for (std::uint64_t done = 0; done < facts.packed_size; done += kZipPieceBytes) {
    const std::size_t wanted = std::min<std::uint64_t>(kZipPieceBytes, facts.packed_size - done);
    std::string packed = bytes_at(start + done, wanted);
    expect(packed.size() == wanted);
    if (facts.method == Z_DEFLATED) {
      expect(inflater.add(std::move(packed), check_and_take));
    } else {
      check_and_take(packed);
    }
  }
  expect(size == facts.size && checksum == facts.checksum);
}

std::string ZipReader::text(std::string_view name) const {
  std::string whole;
  read(name, [&](std::string_view piece) { whole.append(piece); });
  return whole;
}

ZipWriter::ZipWriter(const std::string& path)
    : zip_(nullptr, [](void* zip) { zipClose(zip, nullptr); }), was_interrupted_(interrupted()) {
  zlib_filefunc64_def functions = file_functions();
  zip_.reset(zipOpen2_64(path.c_str(), APPEND_STATUS_CREATE, nullptr, &functions));
  check_file_call(zip_ != nullptr);
}

void ZipWriter::add(std::string_view name, std::uint64_t size,
                    const std::function<void(const TakePiece&)>& produce) {
  zip_fileinfo facts{};  // with the first day that a zip can have
  facts.tmz_date.tm_mday = 1;
  facts.tmz_date.tm_year = 1980;
  bool is_open = false;
  const auto open_for = [&](std::string_view sample) {
    if (std::exchange(is_open, true)) return;
    const bool deflates = deflates_well(sample);
    check_file_call(zipOpenNewFileInZip64(zip_.get(), std::string(name).c_str(), &facts, nullptr, 0,
                                          nullptr, 0, nullptr, deflates ? Z_DEFLATED : 0,
                                          deflates ? Z_BEST_SPEED : 0,
                                          size >= 2 * kGiB ? 1 : 0) == ZIP_OK);
  };
  produce([&](std::string_view piece) {
    if (interrupted() && !was_interrupted_) throw UserError("interrupted");
    open_for(piece);
    check_file_call(zipWriteInFileInZip(zip_.get(), piece.data(),
                                        static_cast<unsigned>(piece.size())) == ZIP_OK);
  });
  open_for("");
  check_file_call(zipCloseFileInZip(zip_.get()) == ZIP_OK);
}

void ZipWriter::finish() { check_file_call(zipClose(zip_.release(), nullptr) == ZIP_OK); }

}  // namespace clprobe
