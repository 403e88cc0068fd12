#pragma once

// How contents are named. The interposer uses this too, so it needs no library.

#include <string>
#include <string_view>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace clprobe {

// The 32 hexadecimal digits with which a ContentId starts.
inline std::string digits_of(XXH128_hash_t hash) {
  XXH128_canonical_t bytes;
  XXH128_canonicalFromHash(&bytes, hash);
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string digits;
  for (const unsigned byte : bytes.digest) {
    digits += kDigits[byte / 16];
    digits += kDigits[byte % 16];
  }
  return digits;
}

inline std::string content_digits(std::string_view content) {
  return digits_of(XXH3_128bits(content.data(), content.size()));
}

}  // namespace clprobe
