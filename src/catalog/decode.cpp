#include "catalog/decode.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <functional>

#include "model/lists.h"
#include "model/units.h"

namespace clprobe {
namespace {

using Bytes = std::span<const std::uint8_t>;
using Numbers = std::vector<std::uint64_t>;

constexpr std::size_t kNameBytes = 64;  // in cl_name_version and in Intel's queue families

// `bytes` are four or eight.
std::uint64_t word_of(Bytes bytes) {
  std::uint32_t narrow = 0;
  std::uint64_t wide = 0;
  std::memcpy(bytes.size() == 4 ? static_cast<void*>(&narrow) : &wide, bytes.data(), bytes.size());
  return narrow | wide;
}

std::string text_of(Bytes bytes) {
  return {bytes.begin(), std::find(bytes.begin(), bytes.end(), 0)};
}

template <class Read>
auto entries_of(Bytes bytes, std::size_t size, Read read) {
  std::vector<decltype(read(bytes))> entries;
  for (; !bytes.empty(); bytes = bytes.subspan(size)) entries.push_back(read(bytes.first(size)));
  return entries;
}

std::vector<std::string> texts_of(Bytes bytes) {
  std::vector<std::string> texts;
  while (!bytes.empty()) {
    texts.push_back(text_of(bytes));
    bytes = bytes.subspan(std::min(texts.back().size() + 1, bytes.size()));
  }
  return texts;
}

// Each 'x' of the pattern is one byte.
std::string hex_of(Bytes bytes, std::string_view pattern) {
  std::string hex;
  std::size_t next = 0;
  for (const char mark : pattern) hex += mark == 'x' ? fmt::format("{:02x}", bytes[next++]) : "-";
  return hex;
}

NamedVersion named_version_of(Bytes entry) {
  return {text_of(entry.subspan(4)), static_cast<std::uint32_t>(word_of(entry.first(4)))};
}

std::string queue_family_of(Bytes entry) {
  return fmt::format("{}:{}:{:#x}:{:#x}", text_of(entry.subspan(20, kNameBytes)),
                     word_of(entry.subspan(16, 4)), word_of(entry.first(8)),
                     word_of(entry.subspan(8, 8)));
}

Numbers amd_topology_of(Bytes bytes) {
  constexpr std::uint64_t kPciExpress = 1;
  if (word_of(bytes.first(4)) != kPciExpress) return {};
  return {0, bytes[21], bytes[22], bytes[23]};
}

bool flag_of(Bytes bytes) { return word_of(bytes) != 0; }

// How many bytes an answer has, which is `size` or for a list any multiple, and how it is read.
struct Shape {
  std::size_t size;
  std::function<Value(Bytes)> read;
  bool is_list = false;
};

Shape list_of(std::size_t size, auto read) {
  return {size, [=](Bytes bytes) { return entries_of(bytes, size, read); }, true};
}

Shape shape_of(const PropertyInfo& info) {
  using enum PropertyType;
  switch (info.type) {
    case text:
      return {1, text_of, true};
    case text_list:
      return {1, texts_of, true};
    case boolean:
      return {4, flag_of};
    case handle:
      return {sizeof(void*), flag_of};
    case uint32:
    case version:
    case enumeration:
      return {4, word_of};
    case uint64:
    case bit_field:
      return {8, word_of};
    case size:
      return {sizeof(void*), word_of};
    case uint32_list:
    case enum_list:
      return list_of(4, word_of);
    case uint64_list:
      return list_of(8, word_of);
    case partition_list:  // the extension's entries are cl_ulong, and the core's intptr_t
      return list_of(info.name.ends_with("_EXT") ? 8 : sizeof(void*), word_of);
    case size_list:
      return list_of(sizeof(void*), word_of);
    case handle_list:
      return {sizeof(void*), [](Bytes all) { return std::uint64_t{all.size() / sizeof(void*)}; },
              true};
    case version_list:
      return list_of(4 + kNameBytes, named_version_of);
    case queue_families:
      return list_of(24 + kNameBytes, queue_family_of);
    case uuid:
      return {16, [](Bytes bytes) { return hex_of(bytes, "xxxx-xx-xx-xx-xxxxxx"); }};
    case luid:
      return {8, [](Bytes bytes) { return hex_of(bytes, "xx-xxxxxx"); }};
    case pci_address:
      return {16, list_of(4, word_of).read};
    case dot_product:
      return {24, list_of(4, word_of).read};
    case amd_topology:
      return {24, amd_topology_of};
  }
  return {1, text_of};
}

// A number of four bytes where eight belong, or the other way round, can still be read.
bool is_readable(const PropertyInfo& info, std::size_t size) {
  const Shape shape = shape_of(info);
  if (shape.is_list) return size % shape.size == 0;
  const auto is_word = [](std::size_t bytes) { return bytes == 4 || bytes == 8; };
  return size == shape.size ||
         (info.type != PropertyType::luid && is_word(shape.size) && is_word(size));
}

std::string flaw_of(const PropertyInfo& info, Bytes bytes) {
  if (info.type == PropertyType::text) {
    const bool ends = bytes.empty() || contains(bytes, 0);
    return ends ? "" : "the string does not end in a NUL";
  }
  const Shape shape = shape_of(info);
  // Few vendors say how wide their numbers are, so either width is right for those.
  const bool lenient = shape.is_list || info.is_vendor_query();
  if (lenient ? is_readable(info, bytes.size()) : bytes.size() == shape.size) return "";
  return fmt::format("the answer has {}, where its type has {}{}", quantity(bytes.size(), "bytes"),
                     shape.is_list ? "a multiple of " : "", shape.size);
}

}  // namespace

Decoded decode_answer(const PropertyInfo& info, Bytes bytes) {
  Decoded decoded{.flaw = flaw_of(info, bytes)};
  if (is_readable(info, bytes.size())) decoded.value = shape_of(info).read(bytes);
  return decoded;
}

}  // namespace clprobe
