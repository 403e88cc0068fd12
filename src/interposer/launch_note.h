#pragma once

// What the interposer leaves for `watch --record`, in a folder beside the processes' records: a
// file for each content, a note for each launch, and the room that all processes share.

#include <cstdint>
#include <string>

#include "recording/recording.h"

namespace clprobe::layout {

// clprobe asks for a recording by making this folder, with the room's file in it.
inline constexpr const char* kContentsFolder = "contents";
inline constexpr const char* kRoomFile = "room";
inline constexpr const char* kNoteExtension = ".json";

struct Room {
  std::uint64_t size;       // the most bytes of memory to save
  std::uint64_t used;       // or set aside for a launch that is being saved
  std::uint64_t described;  // about how many bytes the launches will take in recording.json
  std::uint64_t serial;     // the last that was given to a launch
};

// It is written before the launch, and again after it.
struct LaunchNote {
  std::uint64_t serial = 0;
  std::uint64_t kernel = 0;  // a KernelEntry's `serial`
  SavedProgram program;
  SavedLaunch launch;         // without its kernel's name, its device and its program
  std::string draft_suffix;   // if set, its memory's files still have this after their names
  bool is_abandoned = false;  // nobody waited for its end

  static void fields(auto& self, auto& field) {
    field("serial", self.serial);
    field("kernel", self.kernel);
    field("program", self.program);
    field("launch", self.launch);
    field("draft_suffix", self.draft_suffix);
    field("is_abandoned", self.is_abandoned);
  }
};

}  // namespace clprobe::layout
