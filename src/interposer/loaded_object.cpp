#include "interposer/loaded_object.h"

#include <sys/mman.h>
#include <unistd.h>

namespace clprobe::interposer {
namespace {

std::uint32_t gnu_hash_of(std::string_view name) {
  std::uint32_t hash = 5381;
  for (const unsigned char letter : name) hash = hash * 33 + letter;
  return hash;
}

std::uint32_t elf_hash_of(std::string_view name) {
  std::uint32_t hash = 0;
  for (const unsigned char letter : name) {
    hash = (hash << 4U) + letter;
    hash = (hash ^ (hash >> 24U & 0xf0U)) & 0x0fffffffU;
  }
  return hash;
}

int protection_of(const ElfW(Phdr) & segment) {
  return PROT_READ | ((segment.p_flags & PF_W) != 0 ? PROT_WRITE : 0) |
         ((segment.p_flags & PF_X) != 0 ? PROT_EXEC : 0);
}

}  // namespace

LoadedObject::LoadedObject(const dl_phdr_info& info)
    : base_(info.dlpi_addr), segments_(info.dlpi_phdr, info.dlpi_phnum) {
  std::array<std::uintptr_t, DT_JMPREL + 1> values{};
  std::uintptr_t gnu_hash = 0;
  for (const auto& segment : segments_) {
    if (segment.p_type != PT_DYNAMIC) continue;
    for (const auto* entry = at<ElfW(Dyn)>(segment.p_vaddr); entry->d_tag != DT_NULL; ++entry) {
      if (entry->d_tag > 0 && entry->d_tag <= DT_JMPREL) values[entry->d_tag] = entry->d_un.d_val;
      if (entry->d_tag == DT_GNU_HASH) gnu_hash = entry->d_un.d_val;
    }
  }
  // The dynamic linker has added the base to these, unless they are in read-only memory.
  const auto offset = [&](std::uintptr_t value) { return value < base_ ? value : value - base_; };
  symbols_ = at<Symbol>(offset(values[DT_SYMTAB]));
  names_ = at<char>(offset(values[DT_STRTAB]));
  soname_ = values[DT_SONAME];
  if (values[DT_HASH] != 0) hash_ = at<std::uint32_t>(offset(values[DT_HASH]));
  if (gnu_hash != 0) gnu_hash_ = at<std::uint32_t>(offset(gnu_hash));
  using Relocation = ElfW(Rela);
  relocations_ = {
      {{at<Relocation>(offset(values[DT_RELA])), values[DT_RELASZ] / sizeof(Relocation)},
       {at<Relocation>(offset(values[DT_JMPREL])), values[DT_PLTRELSZ] / sizeof(Relocation)}}};
}

std::vector<LoadedObject::Symbol*> LoadedObject::functions_named(std::string_view name) const {
  std::vector<Symbol*> found;
  const auto consider = [&](std::uint32_t index) {
    Symbol& symbol = symbols_[index];
    const bool is_function = ELF64_ST_TYPE(symbol.st_info) == STT_FUNC;
    if (is_function && symbol.st_shndx != SHN_UNDEF && name == names_ + symbol.st_name)
      found.push_back(&symbol);
  };
  if (gnu_hash_ != nullptr && gnu_hash_[0] > 0) {
    // Four words, a Bloom filter, the buckets, and for each symbol a word that is odd at the end of
    // its bucket.
    const std::uint32_t bucket_count = gnu_hash_[0];
    const std::uint32_t first_symbol = gnu_hash_[1];
    const std::uint32_t* buckets = gnu_hash_ + 4 + gnu_hash_[2] * (sizeof(void*) / 4);
    const std::uint32_t* chains = buckets + bucket_count;
    for (std::uint32_t i = buckets[gnu_hash_of(name) % bucket_count]; i != 0; ++i) {
      consider(i);
      if (chains[i - first_symbol] % 2 == 1) break;
    }
  } else if (hash_ != nullptr && hash_[0] > 0) {
    // Two words, the buckets, and for each symbol the next in its bucket.
    const std::uint32_t* buckets = hash_ + 2;
    const std::uint32_t* chains = buckets + hash_[0];
    for (std::uint32_t i = buckets[elf_hash_of(name) % hash_[0]]; i != 0; i = chains[i])
      consider(i);
  }
  return found;
}

bool LoadedObject::write_word(void* place, std::uintptr_t word) const {
  const auto page_size = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
  const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(place) - base_;
  int protection = 0;
  bool is_made_read_only = false;
  for (const auto& segment : segments_) {
    const std::uintptr_t end = segment.p_vaddr + segment.p_memsz;
    if (offset < segment.p_vaddr || offset >= end) continue;
    if (segment.p_type == PT_LOAD) protection = protection_of(segment);
    // The dynamic linker leaves the last page writable, if this segment has only a part of it.
    if (segment.p_type == PT_GNU_RELRO) is_made_read_only = offset / page_size < end / page_size;
  }
  if (is_made_read_only) protection = PROT_READ;
  void* page = at<void>(offset / page_size * page_size);
  if (protection == 0 || mprotect(page, page_size, protection | PROT_WRITE) != 0) return false;
  __atomic_store_n(static_cast<std::uintptr_t*>(place), word, __ATOMIC_RELEASE);
  mprotect(page, page_size, protection);
  return true;
}

bool LoadedObject::write(void*& place, void* value) const {
  return write_word(&place, reinterpret_cast<std::uintptr_t>(value));
}

bool LoadedObject::redirect(Symbol& symbol, void* function) const {
  return write_word(&symbol.st_value, reinterpret_cast<std::uintptr_t>(function) - base_);
}

}  // namespace clprobe::interposer
