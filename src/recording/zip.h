#pragma once

// Zip files, a piece at a time. Every function throws UserError with a clause that names the cause.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

namespace clprobe {

inline constexpr std::size_t kZipPieceBytes = std::size_t{256} << 10U;

using TakePiece = std::function<void(std::string_view)>;

class ZipReader {
 public:
  // Names are taken from the folder that holds `landmark`, since a zip that was unpacked and packed
  // again may have all its files in one.
  ZipReader(const std::string& path, std::string_view landmark);

  std::uint64_t size_of(std::string_view name) const { return entry(name).size; }
  // Gives no more bytes than size_of() says.
  void read(std::string_view name, const TakePiece& take) const;
  std::string text(std::string_view name) const;

 private:
  struct Entry {
    std::uint64_t size = 0;
    std::uint64_t packed_size = 0;
    std::uint64_t offset = 0;  // of its local header
    std::uint64_t checksum = 0;
    std::uint64_t method = 0;
    bool is_encrypted = false;
  };

  void list_entries(const std::string& path);
  const Entry& entry(std::string_view name) const;
  // Fewer bytes if the file ends.
  std::string bytes_at(std::uint64_t offset, std::size_t size) const;

  std::unique_ptr<void, void (*)(void*)> file_;
  std::map<std::string, Entry> entries_;
  std::string top_;
};

class ZipWriter {
 public:
  explicit ZipWriter(const std::string& path);

  // `produce` gives the `size` bytes to its argument.
  void add(std::string_view name, std::uint64_t size,
           const std::function<void(const TakePiece&)>& produce);
  void finish();

 private:
  std::unique_ptr<void, void (*)(void*)> zip_;
  bool was_interrupted_;  // before it started, so that was meant for other work
};

}  // namespace clprobe
