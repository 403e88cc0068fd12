#pragma once

// Reads a launch's memory from its device, a piece at a time, into the files of the recording.
// Every function throws Unsaved if it fails.

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "interposer/gate.h"
#include "interposer/launch_note.h"

namespace clprobe::interposer {

// A stretch of a SavedMemory, and where it is on the device.
struct Stretch {
  cl_mem object = nullptr;
  const char* pointer = nullptr;  // in its place, for shared virtual memory
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  bool is_host_readable = true;
};

using TakeBytes = std::function<void(std::string_view)>;

// Nothing may be pending on the queue.
void read_memory(Gate& gate, cl_command_queue queue, const SavedMemory& memory,
                 const std::vector<Stretch>& stretches, const TakeBytes& take);

class ContentFolder {
 public:
  explicit ContentFolder(std::string path) : path_(std::move(path)) {}

  struct Stored {
    ContentId id;
    bool is_new = false;
  };

  // `produce` gives the bytes to its argument. The file is named by its id and the `suffix`.
  Stored store(const std::function<void(const TakeBytes&)>& produce, std::string_view extension,
               const std::string& suffix = "") const;
  void write(const layout::LaunchNote& note) const;
  // Removes the note and its drafts. It does not throw.
  void remove(const layout::LaunchNote& note) const;

 private:
  std::string path_of(const layout::LaunchNote& note) const;

  std::string path_;
};

}  // namespace clprobe::interposer
