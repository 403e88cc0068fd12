#pragma once

#include <string_view>

namespace clprobe {

// The subject of a built-in function's results that are zero, as they should be, but of the other
// sign. They are kept apart, since they come at inputs of every class and would hide worse faults.
inline constexpr std::string_view kZeroSigns = "signs of zeros";

}  // namespace clprobe
