#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>

#include "interposer/record_layout.h"

namespace clprobe::interposer {

// This process's record. Not safe for threads.
class RecordFile {
 public:
  // Makes a new file in the folder. It holds no descriptor open, since programs close those.
  explicit RecordFile(const char* folder);
  bool is_open() const { return start_ != nullptr; }

  layout::Header& header() const { return *at<layout::Header>(0); }
  layout::Ref ref_of(const void* entry) const {
    return entry == nullptr ? 0
                            : static_cast<layout::Ref>(static_cast<const char*>(entry) - start_);
  }
  template <class Entry>
  Entry* at(layout::Ref ref) const {
    return reinterpret_cast<Entry*>(start_ + ref);
  }

  // These three give null or 0 once the file is full. New bytes are zero.
  void* allocate(std::size_t bytes);
  // The same text is stored once.
  layout::Ref text(std::string_view text);
  template <class Entry>
  Entry* add(layout::Ref& list, const Entry& entry) {
    auto* added = static_cast<Entry*>(allocate(sizeof entry));
    if (added == nullptr) return nullptr;
    *added = entry;
    added->next = list;
    __atomic_store_n(&list, ref_of(added), __ATOMIC_RELEASE);
    return added;
  }

  std::string_view text_at(layout::Ref ref) const;

 private:
  bool grow(std::size_t size);

  std::string path_;
  char* start_ = nullptr;
  std::size_t size_ = 0;
  std::size_t used_ = sizeof(layout::Header);
  std::unordered_map<std::string_view, layout::Ref> texts_;
};

}  // namespace clprobe::interposer
