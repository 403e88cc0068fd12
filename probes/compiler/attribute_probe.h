#pragma once

// The one way in which every attribute is tried and judged.

#include <functional>
#include <string>
#include <string_view>

#include "kit.h"

namespace clprobe {

// Whether a kernel that ran showed what the attribute is for.
struct AttributeEffect {
  bool seen = false;
  std::string evidence;  // a clause
};

struct Attribute {
  std::string_view id;
  std::string_view name;  // as a compiler's log spells it
  std::string_view about;
  bool standard = false;  // every OpenCL C has it, so a kernel that uses it must work
  std::function<Trial(const Properties&, std::uint32_t seed)> trial;
  std::function<AttributeEffect(const Properties&, const Outcome&)> effect;  // none for a hint
};

enum class AttributePlace { kernel, argument, function, loop };

// A small kernel with `__attribute__((text))` in that place, and a check of its results.
Trial marked_trial(const Properties& device, std::uint32_t seed, AttributePlace place,
                   std::string_view text);

FeatureProbe attribute_probe(const Attribute& attribute);

}  // namespace clprobe
