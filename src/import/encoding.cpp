#include "import/encoding.h"

#define UTF8PROC_STATIC
#include <utf8proc.h>

#include <algorithm>
#include <array>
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

// Half of a surrogate pair becomes "?", so that it does not cost the whole text.
std::string from_utf16(std::string_view bytes, std::endian order) {
  const std::size_t low = order == std::endian::little ? 0 : 1;
  const auto unit_at = [&](std::size_t at) -> utf8proc_int32_t {
    if (at + 1 >= bytes.size()) return 0;
    return static_cast<unsigned char>(bytes[at + low]) +
           256 * static_cast<unsigned char>(bytes[at + 1 - low]);
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    utf8proc_int32_t code = unit_at(at);
    if ((code & 0xfc00) == 0xd800 && (unit_at(at + 2) & 0xfc00) == 0xdc00) {
      at += 2;
      code = 0x10000 + (code - 0xd800) * 0x400 + (unit_at(at) - 0xdc00);
    }
    std::array<utf8proc_uint8_t, 4> encoded{};
    const auto length =
        utf8proc_encode_char(utf8proc_codepoint_valid(code) ? code : '?', encoded.data());
    text.append(encoded.begin(), encoded.begin() + length);
  }
  return text;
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
