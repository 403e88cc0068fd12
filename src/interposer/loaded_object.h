#pragma once

// An executable or a shared library, as the dynamic linker has mapped it into this process.

#include <link.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace clprobe::interposer {

class LoadedObject {
 public:
  using Symbol = ElfW(Sym);

  explicit LoadedObject(const dl_phdr_info& info);

  // The same for as long as it stays loaded.
  const void* id() const { return segments_.data(); }
  std::string_view soname() const { return soname_ == 0 ? "" : names_ + soname_; }

  // Those that it defines and exports: one for each version of the symbol.
  std::vector<Symbol*> functions_named(std::string_view name) const;
  void* address_of(const Symbol& symbol) const { return at<void>(symbol.st_value); }

  // Calls `take` with each symbol that the object refers to, and the place that holds its address.
  void for_each_reference(const auto& take) const {
    for (const std::span<const ElfW(Rela)> table : relocations_) {
      for (const auto& relocation : table) {
        const std::size_t index = ELF64_R_SYM(relocation.r_info);
        if (index != 0) take(names_ + symbols_[index].st_name, at<void*>(relocation.r_offset));
      }
    }
  }

  // These two change the object even where it is read-only. False if the system forbids that.
  bool write(void*& place, void* value) const;
  bool redirect(Symbol& symbol, void* function) const;

 private:
  template <class Type>
  Type* at(std::uintptr_t offset) const {
    return reinterpret_cast<Type*>(base_ + offset);  // NOLINT(performance-no-int-to-ptr)
  }
  bool write_word(void* place, std::uintptr_t word) const;

  std::uintptr_t base_;
  std::span<const ElfW(Phdr)> segments_;
  Symbol* symbols_ = nullptr;
  const char* names_ = nullptr;
  std::size_t soname_ = 0;
  const std::uint32_t* hash_ = nullptr;
  const std::uint32_t* gnu_hash_ = nullptr;
  std::array<std::span<const ElfW(Rela)>, 2> relocations_;
};

template <class Take>
void for_each_loaded_object(Take take) {
  dl_iterate_phdr(
      [](dl_phdr_info* info, std::size_t /*size*/, void* data) {
        (*static_cast<Take*>(data))(LoadedObject(*info));
        return 0;
      },
      &take);
}

}  // namespace clprobe::interposer
