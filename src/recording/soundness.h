#pragma once

// The limits of a recording, and the checks that let its users trust its figures.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "model/units.h"
#include "recording/recording.h"
#include "recording/sizes.h"

namespace clprobe {

inline constexpr std::uint64_t kLargestRecording = 64 * kGiB;  // unpacked
inline constexpr std::uint64_t kLargestDescription = 64 * kMiB;
inline constexpr std::uint64_t kLargestSavedSource = 64 * kMiB;

// What is wrong with the launch, taken alone, as a clause. Empty if nothing is.
std::string flaw_of(const SavedLaunch& launch);

// Each content that it names, with the size that it must have if it is memory.
using Contents = std::map<ContentId, std::optional<std::uint64_t>>;

// These two throw UserError with a clause that names the flaw.
Contents contents_of(const Recording& recording);
// Reads and checks the text of recording.json.
Recording parse_recording(std::string_view text);

}  // namespace clprobe
