#include "import/encoding.h"

#include <utf8.h>

#include <algorithm>
#include <bit>
#include <optional>
#include <string_view>

namespace clprobe {
namespace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

// Without a mark, UTF-16 shows in the zero halves of the first two ASCII characters.
std::optional<std::endian> utf16_order(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe")) return std::endian::little;
  if (bytes.starts_with("\xfe\xff")) return std::endian::big;
  if (bytes.size() < 4) return std::nullopt;
  if (bytes[0] != 0 && bytes[1] == 0 && bytes[2] != 0 && bytes[3] == 0) return std::endian::little;
  if (bytes[0] == 0 && bytes[1] != 0 && bytes[2] == 0 && bytes[3] != 0) return std::endian::big;
  return std::nullopt;
}

std::string from_utf16(std::string_view bytes, std::endian order) {
  const std::size_t low = order == std::endian::little ? 0 : 1;
  std::u16string units(bytes.size() / 2, u'\0');
  for (std::size_t i = 0; i < units.size(); ++i) {
    units[i] = static_cast<char16_t>(static_cast<unsigned char>(bytes[2 * i + low]) |
                                     static_cast<unsigned char>(bytes[2 * i + 1 - low]) << 8U);
  }
  // utfcpp refuses half of a surrogate pair, which must not cost the whole text.
  const auto is_half = [&](std::size_t i, unsigned first) {
    return i < units.size() && (units[i] & 0xfc00U) == first;
  };
  for (std::size_t i = 0; i < units.size(); ++i) {
    if (is_half(i, 0xd800) && is_half(i + 1, 0xdc00)) {
      ++i;
    } else if (is_half(i, 0xd800) || is_half(i, 0xdc00)) {
      units[i] = u'?';
    }
  }
  return utf8::utf16to8(units);
}

// A run of carriage returns before "\n" is one line end: CRLF that was converted twice has two.
void unify_line_ends(std::string& text) {
  std::size_t kept = 0;
  for (std::size_t at = 0; at < text.size();) {
    if (text[at] != '\r') {
      text[kept++] = text[at++];
      continue;
    }
    const std::size_t run_end = std::min(text.find_first_not_of('\r', at), text.size());
    if (run_end < text.size() && text[run_end] == '\n') at = run_end;
    for (; at < run_end; ++at) text[kept++] = '\n';
  }
  text.resize(kept);
}

}  // namespace

std::string decode_text(std::string bytes) {
  if (const auto order = utf16_order(bytes)) bytes = from_utf16(bytes, *order);
  std::string_view text = bytes;
  while (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  bytes.erase(0, bytes.size() - text.size());
  unify_line_ends(bytes);
  return bytes;
}

}  // namespace clprobe
