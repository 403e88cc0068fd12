#pragma once

// A trial is data: all that a worker needs to try one thing on a device and check the answer.
// Memory is described in 32-bit words, and every image has one word a pixel (RGBA, 8-bit unsigned).

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "clprobe/record.h"

namespace clprobe {

inline constexpr std::uint64_t kWordBytes = 4;

// Test data. It depends on the seed and on all 64 bits of the position and is never zero, so that
// zeros, stale data and wrapped addresses all show. probes/prelude.cl has the kernels' copy.
constexpr std::uint32_t pattern(std::uint32_t seed, std::uint64_t position) {
  std::uint32_t x = (static_cast<std::uint32_t>(position) ^ seed) * 0x2c1b3c6dU;
  x = (x ^ (x >> 15U)) * 0x297a2d39U;
  return ((x ^ (x >> 15U)) + static_cast<std::uint32_t>(position >> 32U) * 0x9e3779b9U) | 1U;
}

// `count` words of a memory object, from `offset`: `words` if given, else the pattern from `first`.
struct Span {
  std::uint64_t offset = 0;
  std::uint64_t count = 0;
  std::uint32_t seed = 0;
  std::uint64_t first = 0;
  std::vector<std::uint32_t> words;
  std::string label;  // what expected words stand for, where their position would not say

  std::uint32_t word(std::uint64_t index) const {
    return words.empty() ? pattern(seed, first + index) : words[index];
  }

  static void fields(auto& self, auto& field) {
    field("offset", self.offset);
    field("count", self.count);
    field("seed", self.seed);
    field("first", self.first);
    field("words", self.words);
    field("label", self.label);
  }
};

enum class MemoryKind {
  buffer,
  sub_buffer,
  svm,
  fine_svm,
  image_buffer,
  image2d,
  image_array,
  image3d
};
constexpr auto names_of(MemoryKind /*tag*/) {
  return std::array{"buffer",       "sub_buffer", "svm",         "fine_svm",
                    "image_buffer", "image2d",    "image_array", "image3d"};
}

enum class Access { read_write, read_only, write_only };
constexpr auto names_of(Access /*tag*/) {
  return std::array{"read_write", "read_only", "write_only"};
}

// A buffer up to this size starts as zeros around its contents; a larger one is left as it comes.
inline constexpr std::uint64_t kZeroedBufferBytes = 1U << 20U;

struct Memory {
  MemoryKind kind = MemoryKind::buffer;
  Access access = Access::read_write;
  std::uint64_t bytes = 0;                         // of a buffer
  std::uint64_t width = 1, height = 1, depth = 1;  // of an image; `depth` counts an array's layers
  std::size_t parent = 0;    // the earlier buffer under a sub-buffer or a buffer image
  std::uint64_t origin = 0;  // a sub-buffer's offset in bytes
  std::vector<Span> contents;
  std::vector<Span> expected;  // after the last step
  bool observe = false;        // return its words in the outcome

  bool is_image() const { return kind >= MemoryKind::image_buffer; }
  bool is_svm() const { return kind == MemoryKind::svm || kind == MemoryKind::fine_svm; }
  std::uint64_t words() const { return is_image() ? width * height * depth : bytes / kWordBytes; }

  static void fields(auto& self, auto& field) {
    field("kind", self.kind);
    field("access", self.access);
    field("bytes", self.bytes);
    field("width", self.width);
    field("height", self.height);
    field("depth", self.depth);
    field("parent", self.parent);
    field("origin", self.origin);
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

// What the driver must say of a kernel's memory once its arguments are set.
struct UsageBound {
  bool is_local = true;  // or private
  std::uint64_t least = 0;
  std::uint64_t most = 0;

  static void fields(auto& self, auto& field) {
    field("is_local", self.is_local);
    field("least", self.least);
    field("most", self.most);
  }
};

struct Launch {
  std::string kernel;
  std::vector<Argument> arguments;
  std::vector<std::uint64_t> global;
  std::vector<std::uint64_t> local;
  GroupFit fit = GroupFit::exact;
  std::uint64_t offset = 0;  // of the global ids, in the first dimension
  std::optional<UsageBound> usage;

  static void fields(auto& self, auto& field) {
    field("kernel", self.kernel);
    field("arguments", self.arguments);
    field("global", self.global);
    field("local", self.local);
    field("fit", self.fit);
    field("usage", self.usage);
    field("offset", self.offset);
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

enum class TransferKind { write, fill, copy };
constexpr auto names_of(TransferKind /*tag*/) { return std::array{"write", "fill", "copy"}; }

// A host command on the pixels of `span`, which lie in one row of an image. A fill uses the span's
// first word; a copy takes the same pixels of the image `source`.
struct Transfer {
  TransferKind kind = TransferKind::write;
  std::size_t image = 0;
  Span span;
  std::size_t source = 0;

  static void fields(auto& self, auto& field) {
    field("kind", self.kind);
    field("image", self.image);
    field("span", self.span);
    field("source", self.source);
  }
};

// Runs the launch twice with a pause between, and holds the events' timestamps against the host's
// clock. The host brackets each launch, so a busy machine widens the bounds and never fails them.
struct TimerCheck {
  Launch launch;
  std::uint32_t pause_milliseconds = 0;

  static void fields(auto& self, auto& field) {
    field("launch", self.launch);
    field("pause_milliseconds", self.pause_milliseconds);
  }
};

using Step = std::variant<Launch, Sweep, Transfer, TimerCheck>;

// OpenCL C, or a SPIR-V module, or neither for a trial that launches nothing.
struct Program {
  std::string source;
  std::string options;
  std::vector<std::uint32_t> spirv;

  bool empty() const { return source.empty() && spirv.empty(); }

  bool operator==(const Program&) const = default;
  static void fields(auto& self, auto& field) {
    field("source", self.source);
    field("options", self.options);
    field("spirv", self.spirv);
  }
};

struct Trial {
  Program program;
  std::vector<Memory> memory;
  std::vector<Step> steps;
  std::string expected_output;  // what the kernels must print
  // Turns the trial round: it passes only if creating its memory fails with this code.
  std::optional<std::int32_t> expected_refusal;
  bool describe_kernels = false;  // report every kernel of the program, launched or not
  bool profile = false;           // time each launch by its event as well

  std::uint64_t buffer_bytes() const {
    std::uint64_t bytes = 0;
    for (const Memory& object : memory) bytes += object.bytes;
    return bytes;
  }

  static void fields(auto& self, auto& field) {
    field("program", self.program);
    field("memory", self.memory);
    field("steps", self.steps);
    field("expected_output", self.expected_output);
    field("expected_refusal", self.expected_refusal);
    field("describe_kernels", self.describe_kernels);
    field("profile", self.profile);
  }
};

}  // namespace clprobe
