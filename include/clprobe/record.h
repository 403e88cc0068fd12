#pragma once

// What makes a type storable. A record lists its members once, in a static `fields` function, and
// an enum lists its names once, in `names_of`; src/model/json_codec.h derives the JSON from them.

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

namespace clprobe {

// Marks that may follow a field's member: field("probe", self.probe, kId, kInBaseline). A field
// without marks is redacted, and is left out of short baselines.

// It holds an id, which scripts match. Redaction leaves it alone, unless it looks like a path.
inline constexpr struct IdMark {
} kId;
// Its text is clprobe's own, and is never redacted.
inline constexpr struct NotRedactedMark {
} kNotRedacted;
// A short baseline has it, unless it is empty or false.
inline constexpr struct InBaselineMark {
} kInBaseline;
// A short baseline has it where it differs from the member's default.
inline constexpr struct InBaselineIfSetMark {
} kInBaselineIfSet;

template <class Mark, class... Marks>
inline constexpr bool kHasMark = (std::is_same_v<Mark, Marks> || ...);

// A JSON value kept as its compact text.
struct RawJson {
  std::string text;
  bool operator==(const RawJson&) const = default;
};

// A record's `unknown` member: fields and enum values from another release, written back as read.
using UnknownFields = std::map<std::string, RawJson, std::less<>>;

template <class Enum>
std::string_view name_of(Enum value) {
  return names_of(Enum{}).at(static_cast<std::size_t>(value));
}

template <class Enum>
std::optional<Enum> from_name(std::string_view name) {
  const auto names = names_of(Enum{});
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (name == names[i]) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

}  // namespace clprobe
