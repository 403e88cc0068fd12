#include "watch/saved_launches.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <system_error>
#include <utility>
#include <vector>

#include "clprobe/errors.h"
#include "interposer/launch_note.h"
#include "model/json_codec.h"
#include "model/lists.h"
#include "model/text.h"
#include "model/units.h"
#include "recording/soundness.h"
#include "system/files.h"
#include "system/path.h"

namespace clprobe {
namespace {

// By the serials of their kernels.
std::map<std::uint64_t, std::vector<layout::LaunchNote>> read_notes(const std::string& contents) {
  std::map<std::uint64_t, std::vector<layout::LaunchNote>> notes;
  std::error_code error;
  for (std::filesystem::directory_iterator file(path_of(contents), error), end;
       !error && file != end; file.increment(error)) {
    if (file->path().extension() != layout::kNoteExtension) continue;
    std::ifstream text(file->path(), std::ios::binary);
    layout::LaunchNote note;
    try {
      decode(JsonIn::parse(text, nullptr, false), note);
    } catch (const JsonShapeError&) {
      continue;  // a process that is still running has just removed it
    }
    notes[note.kernel].push_back(std::move(note));
  }
  return notes;
}

class LaunchCollector {
 public:
  LaunchCollector(const ProcessRecords& records, const CommandEnd& end, const std::string& contents)
      : records_(records), end_(end), contents_(contents), notes_(read_notes(contents)) {}

  Recording collect() {
    for (const RecordedProcess& process : records_.processes) {
      for (const RecordedKernel& kernel : process.kernels) {
        if (kernel.figures.launches > 0) add_kernel(kernel, has_failed(process));
      }
    }
    for (auto& [serial, launch] : launches_) recording_.launches.push_back(std::move(launch));
    return std::move(recording_);
  }

 private:
  bool has_failed(const RecordedProcess& process) const {
    const bool has_late_error = std::ranges::any_of(
        process.failures, [](const RecordedCall& one) { return one.call.unfinished > 0; });
    const bool has_died = !process.exited && (!end_.is_clean() || !process.in_flight.empty());
    return has_late_error || has_died || !end_.interrupted_by.empty();
  }

  void add_kernel(const RecordedKernel& kernel, bool has_failed) {
    const bool is_open = has_failed && kernel.figures.open_queues > 0;
    std::string reason =
        kernel.unsaved.empty() ? "the program ended while it was being saved" : kernel.unsaved;
    bool has_any = false;
    bool has_last = false;
    for (layout::LaunchNote& note : notes_[kernel.figures.serial]) {
      if (note.is_abandoned && !is_open) continue;
      note.launch.kernel = kernel.name;
      if (const std::string flaw = flaw_of(note.launch); !flaw.empty()) {
        reason = flaw;
        continue;
      }
      has_any = true;
      has_last = has_last || note.launch.number == kernel.figures.launches;
      add_launch(std::move(note), records_.devices[kernel.device]);
    }
    if (has_any && (has_last || !is_open)) return;
    if (has_any) {
      reason = fmt::format("its launch {} may have been running when the program stopped, and {}",
                           grouped(kernel.figures.launches),
                           kernel.unsaved.empty() ? "was not sampled; --sync saves such a launch"
                                                  : "was not saved; the latest cause: " + reason);
    }
    if (unsaved_.emplace(kernel.name, reason).second)
      recording_.unsaved.push_back({kernel.name, reason});
  }

  void add_launch(layout::LaunchNote note, const RecordedDevice& device) {
    for (const SavedMemory& memory : note.launch.memory) {
      const std::string path = fmt::format("{}/{}", contents_, memory.before);
      std::error_code is_renamed;
      if (!note.draft_suffix.empty())
        std::filesystem::rename(path_of(path + note.draft_suffix), path_of(path), is_renamed);
    }
    note.launch.device = position_in(recording_.devices, {device.platform, device.properties});
    note.launch.program = position_in(recording_.programs, note.program);
    launches_[note.serial] = std::move(note.launch);
  }

  // Adds the item unless an equal one is there.
  template <class Item>
  std::size_t position_in(std::vector<Item>& items, const Item& item) {
    const auto [entry, is_new] = positions_.emplace(json_text(encode(item)), items.size());
    if (is_new) items.push_back(item);
    return entry->second;
  }

  const ProcessRecords& records_;
  const CommandEnd& end_;
  const std::string& contents_;
  std::map<std::uint64_t, std::vector<layout::LaunchNote>> notes_;
  Recording recording_{.tool_version = CLPROBE_VERSION,
                       .signal = end_.signal_name,
                       .interrupted = !end_.interrupted_by.empty()};
  std::map<std::uint64_t, SavedLaunch> launches_;  // by their serials
  std::map<std::string, std::size_t> positions_;   // by the items' JSON
  std::set<std::pair<std::string, std::string>> unsaved_;
};

std::string counted_as(std::size_t count, const char* one, const char* several) {
  return fmt::format("{} {}", grouped(count), count == 1 ? one : several);
}

}  // namespace

std::string ask_for_launches(const std::string& folder, std::uint64_t size) {
  std::string contents = fmt::format("{}/{}", folder, layout::kContentsFolder);
  std::error_code shown_by_the_write;
  std::filesystem::create_directory(path_of(contents), shown_by_the_write);
  const layout::Room room{.size = size};
  write_file(fmt::format("{}/{}", contents, layout::kRoomFile),
             {reinterpret_cast<const char*>(&room), sizeof room});
  return contents;
}

Recording collect_launches(const ProcessRecords& records, const CommandEnd& end,
                           const std::string& contents) {
  return LaunchCollector(records, end, contents).collect();
}

std::string recording_summary(const Recording& recording, const std::string& path) {
  constexpr std::size_t kMostNames = 5;
  std::set<std::string> kernels;
  for (const SavedLaunch& launch : recording.launches) kernels.insert(launch.kernel);
  std::size_t sources = 0;
  std::uint64_t data = 0;
  for (const auto& [id, size] : contents_of(recording)) {
    sources += size ? 0 : 1;
    data += size.value_or(0);
  }
  std::string text = fmt::format("{} holds no launch.\n", printable(path));
  if (!kernels.empty()) {
    text = fmt::format("{} holds {} of {}, with {} and {} of the program's data.\n",
                       printable(path), counted_as(recording.launches.size(), "launch", "launches"),
                       counted_as(kernels.size(), "kernel", "kernels"),
                       counted_as(sources, "source", "sources"), scaled_bytes(data));
    text += "Whoever you send it to can read that code and data.\n";
  }
  std::map<std::string, std::vector<std::string>> by_reason;
  for (const UnsavedKernel& one : recording.unsaved) by_reason[one.reason].push_back(one.kernel);
  for (const auto& [reason, names] : by_reason)
    text += printable(fmt::format("Not saved: {}: {}.", some_of(names, kMostNames), reason)) + "\n";
  return text;
}

}  // namespace clprobe
