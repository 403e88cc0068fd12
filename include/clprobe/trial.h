#pragma once

// A trial is data: all that a worker needs to try one thing on a device and check the answer.
// Memory is described in 32-bit words, and every image has one word a pixel (RGBA, 8-bit unsigned).

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "clprobe/record.h"

namespace clprobe {

inline constexpr std::uint64_t kWordBytes = 4;

// What an output holds before the launch, so that a kernel that does nothing cannot pass.
inline constexpr std::uint8_t kUnwritten = 0xaa;

// Test data. It depends on the seed and on all 64 bits of the position and is never zero, so that
// zeros, stale data and wrapped addresses all show. probes/prelude.cl has the kernels' copy, and
// src/repro/frame.c.in the reproducers'.
constexpr std::uint32_t pattern(std::uint32_t seed, std::uint64_t position) {
  const auto high = static_cast<std::uint32_t>(position >> 32U);
  const std::uint32_t x =
      ((static_cast<std::uint32_t>(position) ^ seed) + high * 0x9e3779b9U) * 0x2c1b3c6dU;
  return x != 0 ? x ^ (x >> 15U) : 1;
}

// What a span's words hold: plain words, positions as a low and a high word, or an OpenCL C type.
enum class Element { word, position, i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64 };
constexpr auto names_of(Element /*tag*/) {
  return std::array{"word", "position", "char",  "uchar", "short", "ushort", "int",
                    "uint", "long",     "ulong", "half",  "float", "double"};
}

// `count` words of a memory object, from `offset`: `words` if given, else the pattern from `first`.
struct Span {
  std::uint64_t offset = 0;
  std::uint64_t count = 0;
  std::uint32_t seed = 0;
  std::uint64_t first = 0;
  std::vector<std::uint32_t> words;
  Element element = Element::word;
  std::string label;  // what expected values stand for, where their position would not say
  std::vector<std::string> names;  // or what each of them stands for
  // If given, floats are not compared bit for bit: each may be anything from its value in `words`
  // to its value here. -0 counts as less than +0, and a NaN stands for any NaN.
  std::vector<std::uint32_t> highest;
  // What a wrong value is laid to, in place of its name or the label: see Mismatch::subject.
  std::vector<std::string> subjects;
  std::vector<std::uint32_t> subject_of;  // each value's index in `subjects`; empty for all zero

  std::uint32_t word(std::uint64_t index) const {
    return words.empty() ? pattern(seed, first + index) : words[index];
  }

  static void fields(auto& self, auto& field) {
    field("offset", self.offset);
    field("count", self.count);
    field("seed", self.seed);
    field("first", self.first);
    field("words", self.words);
    field("element", self.element);
    field("label", self.label);
    field("names", self.names);
    field("highest", self.highest);
    field("subjects", self.subjects);
    field("subject_of", self.subject_of);
  }
};

enum class MemoryKind { buffer, image_buffer, image2d, image_array, image3d };
constexpr auto names_of(MemoryKind /*tag*/) {
  return std::array{"buffer", "image_buffer", "image2d", "image_array", "image3d"};
}

enum class Access { read_write, read_only, write_only };
constexpr auto names_of(Access /*tag*/) {
  return std::array{"read_write", "read_only", "write_only"};
}

// A buffer up to this size is created from a copy on the host, and read back whole. A larger one is
// left as it comes around its contents.
inline constexpr std::uint64_t kSmallBufferBytes = 1U << 20U;
// Words moved at a time, which bounds the host's own memory and the time of one call.
inline constexpr std::uint64_t kChunkWords = 1U << 20U;

struct Memory {
  MemoryKind kind = MemoryKind::buffer;
  Access access = Access::read_write;
  std::uint64_t bytes = 0;                         // of a buffer
  std::uint64_t width = 1, height = 1, depth = 1;  // of an image; `depth` counts an array's layers
  std::size_t parent = 0;                          // the earlier buffer under a buffer image
  std::uint8_t background = 0;                     // the byte around the contents of a small buffer
  std::vector<Span> contents;
  std::vector<Span> expected;  // after the last step
  bool observe = false;        // return its words in the outcome

  bool is_image() const { return kind >= MemoryKind::image_buffer; }
  bool is_large_buffer() const { return !is_image() && bytes > kSmallBufferBytes; }
  std::uint64_t words() const { return is_image() ? width * height * depth : bytes / kWordBytes; }

  static void fields(auto& self, auto& field) {
    field("kind", self.kind);
    field("access", self.access);
    field("bytes", self.bytes);
    field("width", self.width);
    field("height", self.height);
    field("depth", self.depth);
    field("parent", self.parent);
    field("background", self.background);
    field("contents", self.contents);
    field("expected", self.expected);
    field("observe", self.observe);
  }
};

enum class ArgumentKind { memory, local, value, sampler };
constexpr auto names_of(ArgumentKind /*tag*/) {
  return std::array{"memory", "local", "value", "sampler"};
}

struct Argument {
  ArgumentKind kind = ArgumentKind::value;
  std::uint64_t number = 0;  // an index into Trial::memory, local bytes, or an addressing mode
  Span value;

  static void fields(auto& self, auto& field) {
    field("kind", self.kind);
    field("number", self.number);
    field("value", self.value);
  }
};

// How a one-dimensional launch gives way to the kernel's own work-group limit.
enum class GroupFit {
  exact,      // not at all
  halve,      // the group is halved until it fits
  one_group,  // the launch is a single group, cut down to the limit
};
constexpr auto names_of(GroupFit /*tag*/) { return std::array{"exact", "halve", "one_group"}; }

struct Launch {
  std::string kernel;
  std::vector<Argument> arguments;
  std::vector<std::uint64_t> global;
  std::vector<std::uint64_t> local;  // empty to let the driver choose
  GroupFit fit = GroupFit::exact;
  std::uint64_t offset = 0;  // of the global ids, in the first dimension
  bool warmed_up = false;    // a tiny kernel that has just run, so that a stall is no compilation

  static void fields(auto& self, auto& field) {
    field("kernel", self.kernel);
    field("arguments", self.arguments);
    field("global", self.global);
    field("local", self.local);
    field("fit", self.fit);
    field("offset", self.offset);
    field("warmed_up", self.warmed_up);
  }
};

// Checks `words` words in short launches, a window at a time; the last window ends at the last
// word. The window's first position is written to memory `start` (low word, high word), the
// launches run, and memory `out` must then hold the pattern from that position on.
struct Sweep {
  std::vector<Launch> launches;
  std::size_t start = 0;
  std::size_t out = 0;
  std::uint64_t words = 0;
  std::uint32_t seed = 0;

  static void fields(auto& self, auto& field) {
    field("launches", self.launches);
    field("start", self.start);
    field("out", self.out);
    field("words", self.words);
    field("seed", self.seed);
  }
};

// A host case: a C function under probes/, which makes its own calls. Whatever needs another kind
// of call than the steps above is one of these.
struct HostCall {
  std::string file;
  std::string function;
  std::string kernel;  // of the trial's program, made ready for it; may be empty
  std::uint32_t seed = 0;
  std::uint64_t bytes = 0;  // that it asks the device for, where that is much

  static void fields(auto& self, auto& field) {
    field("file", self.file);
    field("function", self.function);
    field("kernel", self.kernel);
    field("seed", self.seed);
    field("bytes", self.bytes);
  }
};

using Step = std::variant<Launch, Sweep, HostCall>;

struct Program {
  std::string source;  // OpenCL C; empty for a trial that launches nothing
  std::string options;
  std::vector<std::uint32_t> spirv;          // in place of the source
  std::vector<std::string> skipped_kernels;  // that Trial::describe_kernels must not create

  bool empty() const { return source.empty() && spirv.empty(); }

  bool operator==(const Program&) const = default;
  static void fields(auto& self, auto& field) {
    field("source", self.source);
    field("options", self.options);
    field("spirv", self.spirv);
    field("skipped_kernels", self.skipped_kernels);
  }
};

struct Trial {
  Program program;
  std::vector<Memory> memory;
  std::vector<Step> steps;
  bool describe_kernels = false;  // report every kernel of the program, launched or not
  bool profile = false;           // time each launch by its event as well

  // Of its memory objects. A buffer image has none of its own.
  std::uint64_t object_bytes() const {
    std::uint64_t bytes = 0;
    for (const Memory& object : memory) {
      if (object.kind != MemoryKind::image_buffer) bytes += object.words() * kWordBytes;
    }
    return bytes;
  }

  // All that it asks of the device.
  std::uint64_t bytes() const {
    const auto* call = steps.empty() ? nullptr : std::get_if<HostCall>(&steps.front());
    return object_bytes() + (call != nullptr ? call->bytes : 0);
  }

  // The kernels that it launches, each once, in the order of their first use.
  std::vector<std::string> kernel_names() const;

  static void fields(auto& self, auto& field) {
    field("program", self.program);
    field("memory", self.memory);
    field("steps", self.steps);
    field("describe_kernels", self.describe_kernels);
    field("profile", self.profile);
  }
};

}  // namespace clprobe
