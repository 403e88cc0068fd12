// A stranger's recording. A zip's checksum would stop every change to its recording.json, so an
// input that is no zip is taken for that file.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include "clprobe/errors.h"
#include "recording/archive.h"
#include "recording/soundness.h"
#include "system/files.h"

namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

// What those who use a recording rely on.
void check_sound(const clprobe::Recording& recording) {
  for (const auto& [id, size] : clprobe::contents_of(recording))
    require(id.find_first_of("/\\") == std::string::npos && id.front() != '.');
  for (const clprobe::SavedLaunch& launch : recording.launches) {
    require(launch.device < recording.devices.size() && launch.program < recording.programs.size());
    for (const clprobe::SavedArgument& argument : launch.arguments) {
      if (argument.kind != clprobe::SavedKind::memory) continue;
      const std::uint64_t size = launch.memory.at(argument.memory).size;
      require(argument.offset < size && argument.size <= size - argument.offset);
    }
  }
}

void unpack(std::string_view bytes) {
  static const clprobe::TemporaryFolder own;
  const std::string zip = own.path() + "/input.zip";
  std::ofstream(zip, std::ios::binary) << bytes;
  const clprobe::TemporaryFolder folder;
  const clprobe::Recording recording = clprobe::unpack_recording(zip, folder.path());
  check_sound(recording);
  for (const auto& [id, size] : clprobe::contents_of(recording)) {
    const std::uint64_t found = std::filesystem::file_size(folder.path() + "/" + id);
    require(found == size.value_or(found));
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string bytes(data, data + size);
  try {
    if (bytes.starts_with("PK")) {
      unpack(bytes);
    } else {
      check_sound(clprobe::parse_recording(bytes));
    }
  } catch (const clprobe::UserError&) {
    return 0;
  }
  return 0;
}
