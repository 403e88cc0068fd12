#pragma once

// From the notes that the interposer leaves to a Recording.

#include <cstdint>
#include <string>

#include "recording/recording.h"
#include "watch/command.h"
#include "watch/records.h"

namespace clprobe {

inline constexpr std::uint64_t kDefaultRecordSize = std::uint64_t{1} << 30U;

// Makes the processes whose records go in `folder` save up to `size` bytes of their launches'
// memory. Returns the folder that the contents will be in.
std::string ask_for_launches(const std::string& folder, std::uint64_t size);

// Each kernel that was launched is among its launches, or is unsaved.
Recording collect_launches(const ProcessRecords& records, const CommandEnd& end,
                           const std::string& contents);

// What the file holds and what it lacks, as lines for the user who is about to send it.
std::string recording_summary(const Recording& recording, const std::string& path);

}  // namespace clprobe
