#include "catalog/decode.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "model/lists.h"
#include "model/units.h"

namespace clprobe {
namespace {

using Bytes = std::span<const std::uint8_t>;
using Numbers = std::vector<std::uint64_t>;

constexpr std::size_t kNameBytes = 64;  // in cl_name_version and in Intel's queue families

// How many bytes an answer has: `size` exactly, or for a list any multiple of it.
struct Shape {
  std::size_t size;
  bool is_list = false;
};

Shape shape_of(const PropertyInfo& info) {
  using enum PropertyType;
  switch (info.type) {
    case text:
    case text_list:
      return {1, true};
    case boolean:
    case uint32:
    case version:
    case enumeration:
      return {4};
    case uint64:
    case bit_field:
    case luid:
      return {8};
    case size:
    case handle:
      return {sizeof(void*)};
    case uint32_list:
    case enum_list:
      return {4, true};
    case uint64_list:
      return {8, true};
    case partition_list:  // the extension's entries are cl_ulong, and the core's intptr_t
      return {info.name.ends_with("_EXT") ? 8 : sizeof(void*), true};
    case size_list:
    case handle_list:
      return {sizeof(void*), true};
    case version_list:
      return {4 + kNameBytes, true};
    case uuid:
    case pci_address:
      return {16};
    case amd_topology:
    case dot_product:
      return {24};
    case queue_families:
      return {24 + kNameBytes, true};
  }
  return {1};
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

Value value_of(const PropertyInfo& info, Bytes bytes) {
  using enum PropertyType;
  const Shape shape = shape_of(info);
  switch (info.type) {
    case text:
      return text_of(bytes);
    case text_list:
      return texts_of(bytes);
    case boolean:
    case handle:
      return word_of(bytes) != 0;
    case handle_list:
      return std::uint64_t{bytes.size() / shape.size};
    case version_list:
      return entries_of(bytes, shape.size, named_version_of);
    case queue_families:
      return entries_of(bytes, shape.size, queue_family_of);
    case uuid:
      return hex_of(bytes, "xxxx-xx-xx-xx-xxxxxx");
    case luid:
      return hex_of(bytes, "xx-xxxxxx");
    case pci_address:
    case dot_product:
      return entries_of(bytes, 4, word_of);
    case amd_topology:
      return amd_topology_of(bytes);
    default:
      return shape.is_list ? Value(entries_of(bytes, shape.size, word_of)) : Value(word_of(bytes));
  }
}

}  // namespace

Decoded decode_answer(const PropertyInfo& info, Bytes bytes) {
  Decoded decoded{.flaw = flaw_of(info, bytes)};
  if (is_readable(info, bytes.size())) decoded.value = value_of(info, bytes);
  return decoded;
}

}  // namespace clprobe
