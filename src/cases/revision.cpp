// Revisions are hashes of content, so that nobody has to remember to raise one.

#include <fmt/format.h>

#include <type_traits>
#include <variant>

#include "cases/case.h"
#include "model/text.h"
#include "model/units.h"
#include "source/lexer.h"

namespace clprobe {
namespace {

// FNV-1a, over the same members that make a record's JSON.
class ContentHash {
 public:
  template <class T>
  void operator()(std::string_view key, const T& value) {
    if constexpr (std::is_same_v<T, std::string>) {
      for (const unsigned char letter : fmt::format("{}={};", key, value))
        state_ = (state_ ^ letter) * 0x01000193U;
    } else if constexpr (std::is_enum_v<T> || std::is_integral_v<T>) {
      (*this)(key, std::to_string(static_cast<std::uint64_t>(value)));
    } else if constexpr (std::is_same_v<T, Step>) {
      std::visit([&](const auto& step) { (*this)(key, step); }, value);
    } else if constexpr (requires { value.begin(); }) {
      for (const auto& item : value) (*this)(key, item);
    } else {
      T::fields(value, *this);
    }
  }

  // Zero stands for unknown, and 1 is in every report from before revisions were hashes.
  std::uint32_t value() const { return state_ < 2 ? 2 : state_; }

 private:
  std::uint32_t state_ = 0x811c9dc5U;
};

// The code without its comments and its layout. Only the end of a directive's line has a meaning.
std::string bare_tokens(std::string_view code) {
  std::string bare;
  for (const Token& token : tokens_of(code)) {
    if (token.is_directive()) {
      bare += "# ";
      for (const Token& part : parts_of(token)) bare += fmt::format("{} ", part.text);
      bare += '\n';
    } else {
      bare += fmt::format("{} ", token.text);
    }
  }
  return bare;
}

}  // namespace

std::uint32_t Case::revision() const {
  ContentHash hash;
  hash("code", bare_tokens(shared_source + own_source + host_code()));
  for (const HeaderLine& line : arguments) hash(line.key, split(line.text));
  for (const char* key : {"options", "global", "local", "offset", "warm-up", "within"}) {
    if (const HeaderLine* line = setting(key)) hash(key, split(line->text));
  }
  return hash.value();
}

std::uint32_t FeatureProbe::revision() const {
  ContentHash hash;
  for (const Case& each : cases) hash(each.info.id, each.revision());
  return hash.value();
}

// On a device with no properties, so that it is the same on all. The size is one that is sampled.
std::uint32_t LimitProbe::revision() const {
  ContentHash hash;
  Trial sample = trial_at(Properties(), info.unit == "bytes" ? 4 * kMiB : 16, 1, false);
  sample.program.source = bare_tokens(sample.program.source);
  hash("trial", sample);
  return hash.value();
}

}  // namespace clprobe
