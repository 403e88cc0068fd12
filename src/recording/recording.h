#pragma once

// A program's launches, with all that is needed to run each of them again. Sources and memory are
// not held here: each is a file in a folder, named by a ContentId. docs/recording.md has the
// layout.

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "clprobe/properties.h"
#include "clprobe/record.h"

namespace clprobe {

inline constexpr int kRecordingVersion = 1;

// A file's name in the recording's folder: a hash, and .cl, .spv or .bin. Equal contents have equal
// names.
using ContentId = std::string;

struct SavedDevice {
  Properties platform;
  Properties properties;

  static void fields(auto& self, auto& field) {
    field("platform", self.platform);
    field("properties", self.properties);
  }
};

struct SpecializationConstant {
  std::uint32_t id = 0;
  std::vector<std::uint8_t> value;

  bool operator==(const SpecializationConstant&) const = default;
  static void fields(auto& self, auto& field) {
    field("id", self.id);
    field("value", self.value);
  }
};

// What one call of the compiler was given.
struct SavedUnit {
  // SPIR-V, or OpenCL C that needs no other file: its headers stand in place, between #line marks.
  ContentId content;
  bool is_spirv = false;
  std::string options;  // without those that name folders or files
  std::vector<SpecializationConstant> constants;

  static void fields(auto& self, auto& field) {
    field("content", self.content);
    field("is_spirv", self.is_spirv);
    field("options", self.options);
    field("constants", self.constants);
  }
};

struct SavedProgram {
  std::vector<SavedUnit> units;  // exactly one, unless it is linked
  bool is_linked = false;
  std::string link_options;

  static void fields(auto& self, auto& field) {
    field("units", self.units);
    field("is_linked", self.is_linked);
    field("link_options", self.link_options);
  }
};

// Its pixels are stored without gaps. Sizes that its type lacks are 1.
struct SavedImage {
  std::uint32_t type = 0;  // CL_MEM_OBJECT_IMAGE2D and so on
  std::uint32_t channel_order = 0;
  std::uint32_t channel_type = 0;
  std::uint64_t width = 1;
  std::uint64_t height = 1;
  std::uint64_t depth = 1;
  std::uint64_t array_size = 1;

  static void fields(auto& self, auto& field) {
    field("type", self.type);
    field("channel_order", self.channel_order);
    field("channel_type", self.channel_type);
    field("width", self.width);
    field("height", self.height);
    field("depth", self.depth);
    field("array_size", self.array_size);
  }
};

// A buffer or an image of one launch. Arguments that overlap share one, which covers them all.
struct SavedMemory {
  std::uint64_t size = 0;
  std::uint64_t access = 0;  // CL_MEM_READ_WRITE, CL_MEM_READ_ONLY or CL_MEM_WRITE_ONLY
  std::optional<SavedImage> image;
  ContentId before;
  ContentId after;  // empty if the launch did not finish

  static void fields(auto& self, auto& field) {
    field("size", self.size);
    field("access", self.access);
    field("image", self.image);
    field("before", self.before);
    field("after", self.after);
  }
};

struct SavedSampler {
  bool normalized = false;
  std::uint32_t addressing = 0;
  std::uint32_t filter = 0;

  static void fields(auto& self, auto& field) {
    field("normalized", self.normalized);
    field("addressing", self.addressing);
    field("filter", self.filter);
  }
};

enum class SavedKind { value, memory, null, local, sampler };
constexpr auto names_of(SavedKind /*tag*/) {
  return std::array{"value", "memory", "null", "local", "sampler"};
}

struct SavedArgument {
  SavedKind kind = SavedKind::value;
  std::vector<std::uint8_t> value;
  std::size_t memory = 0;    // a position in the launch's list
  std::uint64_t offset = 0;  // in that memory
  std::uint64_t size = 0;    // of the part of that memory that it is, or of local memory
  std::optional<SavedSampler> sampler;

  static void fields(auto& self, auto& field) {
    field("kind", self.kind);
    field("value", self.value);
    field("memory", self.memory);
    field("offset", self.offset);
    field("size", self.size);
    field("sampler", self.sampler);
  }
};

struct SavedLaunch {
  std::string kernel;
  std::uint64_t number = 1;  // among that kernel's launches in its process, from 1
  std::size_t device = 0;
  std::size_t program = 0;
  std::vector<std::uint64_t> global;
  std::vector<std::uint64_t> local;   // empty if the driver chose
  std::vector<std::uint64_t> offset;  // empty if there was none
  std::vector<SavedArgument> arguments;
  std::vector<SavedMemory> memory;
  bool finished = false;   // its outputs were saved
  std::int32_t error = 0;  // with which the driver refused it, or it ended

  static void fields(auto& self, auto& field) {
    field("kernel", self.kernel);
    field("number", self.number);
    field("device", self.device);
    field("program", self.program);
    field("global", self.global);
    field("local", self.local);
    field("offset", self.offset);
    field("arguments", self.arguments);
    field("memory", self.memory);
    field("finished", self.finished);
    field("error", self.error);
  }
};

// Of a launch's global or local sizes.
inline std::uint64_t work_items_in(const std::vector<std::uint64_t>& sizes) {
  std::uint64_t items = 1;
  for (const std::uint64_t size : sizes) items *= size;
  return items;
}

inline std::uint64_t memory_bytes_of(const SavedLaunch& launch) {
  std::uint64_t bytes = 0;
  for (const SavedMemory& memory : launch.memory) bytes += memory.size;
  return bytes;
}

// A kernel of which no launch could be saved, or whose last one was not saved and had not been seen
// to finish when the program failed. Its name may also be among the launches.
struct UnsavedKernel {
  std::string kernel;
  std::string reason;  // a clause, such as "its program came as a binary"

  static void fields(auto& self, auto& field) {
    field("kernel", self.kernel);
    field("reason", self.reason);
  }
};

// One that has been read is sound: every position and every ContentId in it exists, each file has
// its memory's size, and each argument lies within its memory.
struct Recording {
  std::int64_t version = kRecordingVersion;
  std::string tool_version;
  std::string signal;        // that killed the program, such as "SIGSEGV"; empty if none did
  bool interrupted = false;  // the user ended it, perhaps in a launch that would have finished
  std::vector<SavedDevice> devices;
  std::vector<SavedProgram> programs;
  std::vector<SavedLaunch> launches;  // in the order in which they were made
  std::vector<UnsavedKernel> unsaved;

  static void fields(auto& self, auto& field) {
    field("version", self.version);
    field("tool_version", self.tool_version);
    field("signal", self.signal);
    field("interrupted", self.interrupted);
    field("devices", self.devices);
    field("programs", self.programs);
    field("launches", self.launches);
    field("unsaved", self.unsaved);
  }
};

}  // namespace clprobe
