#include "interposer/record_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>

namespace clprobe::interposer {
namespace {

constexpr std::size_t kGrowth = std::size_t{64} << 10U;

}  // namespace

RecordFile::RecordFile(const char* folder) : path_(std::string(folder) + "/XXXXXX") {
  const int file = mkostemp(path_.data(), O_CLOEXEC);
  if (file < 0) return;
  if (grow(used_)) {
    void* start = mmap(nullptr, layout::kLargestFile, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (start != MAP_FAILED) start_ = static_cast<char*>(start);
  }
  close(file);
}

// The disk's room is taken first, since a page that it cannot back would kill the program.
bool RecordFile::grow(std::size_t size) {
  size = (size + kGrowth - 1) / kGrowth * kGrowth;
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  if (size > layout::kLargestFile || size > limit.rlim_cur) return false;
  const int file = open(path_.c_str(), O_RDWR | O_CLOEXEC);
  if (file < 0) return false;
  const bool grew =
      posix_fallocate(file, static_cast<off_t>(size_), static_cast<off_t>(size - size_)) == 0;
  close(file);
  if (grew) size_ = size;
  return grew;
}

void* RecordFile::allocate(std::size_t bytes) {
  const std::size_t end = used_ + (bytes + 7) / 8 * 8;
  if (end > size_ && !grow(end)) {
    header().full = true;
    return nullptr;
  }
  void* place = start_ + used_;
  used_ = end;
  return place;
}

layout::Ref RecordFile::text(std::string_view text) {
  if (text.empty()) return 0;
  if (const auto known = texts_.find(text); known != texts_.end()) return known->second;
  auto* stored = static_cast<layout::Text*>(allocate(sizeof(layout::Text) + text.size()));
  if (stored == nullptr) return 0;
  stored->length = text.size();
  std::memcpy(stored + 1, text.data(), text.size());
  return texts_[text_at(ref_of(stored))] = ref_of(stored);
}

std::string_view RecordFile::text_at(layout::Ref ref) const {
  if (ref == 0) return {};
  const auto* stored = at<layout::Text>(ref);
  return {reinterpret_cast<const char*>(stored + 1), stored->length};
}

}  // namespace clprobe::interposer
