#include "recording/soundness.h"

#include <CL/cl.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "clprobe/errors.h"
#include "model/json_codec.h"
#include "model/lists.h"
#include "model/text.h"

namespace clprobe {
namespace {

constexpr std::size_t kMostSavedDevices = 256;
constexpr std::size_t kMostSavedArguments = 4096;
constexpr std::size_t kLargestValue = 64 * kKiB;
constexpr std::size_t kLongestKernelName = 64 * kKiB;
constexpr std::uint64_t kMostWorkItems = std::uint64_t{1} << 48U;
constexpr std::size_t kDeepestJson = 16;
constexpr std::size_t kMostJsonValues = 8'000'000;
constexpr std::size_t kMostJsonNodes = 2'000'000;  // objects and arrays

std::string flaw_of_shape(const SavedLaunch& launch) {
  const std::size_t dimensions = launch.global.size();
  if (dimensions < 1 || dimensions > 3) return "it does not have 1, 2 or 3 dimensions";
  if ((!launch.local.empty() && launch.local.size() != dimensions) ||
      (!launch.offset.empty() && launch.offset.size() != dimensions)) {
    return "its sizes and its offset differ in their dimensions";
  }
  if (!product_within(launch.global, kMostWorkItems) ||
      !product_within(launch.local, kMostWorkItems)) {
    return "it or its groups have no work-items, or more than 2^48";
  }
  const bool is_far = std::ranges::any_of(launch.offset, [](std::uint64_t offset) {
    return offset > ~std::uint64_t{0} - kMostWorkItems;
  });
  return is_far ? "its offset overflows" : "";
}

std::string flaw_of_memory(const SavedMemory& memory, bool finished) {
  constexpr std::array<std::uint64_t, 3> kAccesses{CL_MEM_READ_WRITE, CL_MEM_READ_ONLY,
                                                   CL_MEM_WRITE_ONLY};
  if (memory.size == 0 || memory.size > kLargestRecording)
    return "is empty, or larger than " + exact_bytes(kLargestRecording);
  if (!contains(kAccesses, memory.access)) return "has an unknown access";
  if (memory.image && image_bytes(*memory.image) != memory.size)
    return "is an image of an unknown format, or one whose pixels do not make up its size";
  if (finished && memory.after.empty()) return "has no contents after a launch that finished";
  if (!finished && !memory.after.empty()) return "has contents after a launch that did not finish";
  return "";
}

std::string flaw_of_argument(const SavedArgument& argument, const SavedLaunch& launch) {
  if (argument.value.size() > kLargestValue) return "has more than " + exact_bytes(kLargestValue);
  if (argument.kind == SavedKind::value && argument.value.empty()) return "has no value";
  if (argument.kind == SavedKind::local && (argument.size == 0 || argument.size > kGiB))
    return "is local memory of no size, or of more than 1 GiB";
  if (argument.kind == SavedKind::sampler) {
    const SavedSampler sampler = argument.sampler.value_or(SavedSampler());
    const bool is_known =
        sampler.addressing >= CL_ADDRESS_NONE && sampler.addressing <= CL_ADDRESS_MIRRORED_REPEAT &&
        (sampler.filter == CL_FILTER_NEAREST || sampler.filter == CL_FILTER_LINEAR);
    if (!is_known) return "is a sampler of unknown modes";
  }
  if (argument.kind != SavedKind::memory) return "";
  if (argument.memory >= launch.memory.size()) return "names memory that is not there";
  const SavedMemory& memory = launch.memory[argument.memory];
  if (argument.size == 0 || argument.size > memory.size ||
      argument.offset > memory.size - argument.size) {
    return "does not lie within its memory";
  }
  return memory.image && argument.size != memory.size ? "is only a part of an image" : "";
}

// A name that has passed this is safe in a path.
void add_content(Contents& contents, const ContentId& id, std::string_view extension,
                 std::optional<std::uint64_t> size) {
  constexpr std::size_t kDigits = 32;
  if (id.find_first_not_of("0123456789abcdef") != kDigits || id.substr(kDigits) != extension) {
    throw UserError(fmt::format("'{}' is not 32 hexadecimal digits and {}",
                                printable(id.substr(0, 2 * kDigits)), extension));
  }
  if (contents.emplace(id, size).first->second != size) throw UserError(id + " is given two sizes");
}

// Before a parser spends memory and stack on it.
void check_json_bulk(std::string_view text) {
  std::size_t depth = 0;
  std::size_t nodes = 0;
  std::size_t values = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') in_string = !in_string;
    if (in_string) {
      if (text[i] == '\\') ++i;
    } else if (text[i] == '[' || text[i] == '{') {
      ++nodes;
      if (++depth > kDeepestJson) throw UserError("recording.json is nested too deeply");
    } else if (text[i] == ']' || text[i] == '}') {
      if (depth > 0) --depth;
    } else if (text[i] == ',') {
      ++values;
    }
  }
  if (nodes > kMostJsonNodes || values > kMostJsonValues) {
    throw UserError(fmt::format("recording.json has more than {} objects and lists, or {} values",
                                grouped(kMostJsonNodes), grouped(kMostJsonValues)));
  }
}

void check_version(const JsonIn& json) {
  const auto version = json.find("version");
  if (version == json.end() || !version->is_number_unsigned() || *version == 0)
    throw UserError("recording.json has no version, or one that is not a whole number");
  if (version->get<std::uint64_t>() > static_cast<std::uint64_t>(kRecordingVersion)) {
    throw UserError(
        fmt::format("it has version {}, and this clprobe reads up to {}; upgrade clprobe",
                    version->dump(), kRecordingVersion));
  }
}

}  // namespace

std::string flaw_of(const SavedLaunch& launch) {
  if (launch.kernel.empty() || launch.kernel.size() > kLongestKernelName ||
      printable(launch.kernel) != launch.kernel) {
    return "its kernel's name is empty, too long or not text";
  }
  if (std::string flaw = flaw_of_shape(launch); !flaw.empty()) return flaw;
  if (launch.arguments.size() > kMostSavedArguments)
    return fmt::format("it has more than {} arguments", grouped(kMostSavedArguments));
  if (launch.memory.size() > launch.arguments.size())
    return "it has more memory objects than arguments";
  if (launch.finished && launch.error != 0) return "it both finished and failed";
  std::uint64_t total = 0;
  for (std::size_t i = 0; i < launch.memory.size(); ++i) {
    const std::string flaw = flaw_of_memory(launch.memory[i], launch.finished);
    if (!flaw.empty()) return fmt::format("its memory {} {}", i, flaw);
    total += launch.memory[i].size;
  }
  if (total > kLargestRecording) return "its memory is above " + exact_bytes(kLargestRecording);
  for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
    const std::string flaw = flaw_of_argument(launch.arguments[i], launch);
    if (!flaw.empty()) return fmt::format("its argument {} {}", i, flaw);
  }
  return "";
}

Contents contents_of(const Recording& recording) {
  Contents contents;
  for (const SavedProgram& program : recording.programs) {
    for (const SavedUnit& unit : program.units)
      add_content(contents, unit.content, unit.is_spirv ? ".spv" : ".cl", std::nullopt);
  }
  for (const SavedLaunch& launch : recording.launches) {
    for (const SavedMemory& memory : launch.memory) {
      add_content(contents, memory.before, ".bin", memory.size);
      if (launch.finished) add_content(contents, memory.after, ".bin", memory.size);
    }
  }
  return contents;
}

Recording parse_recording(std::string_view text) {
  check_json_bulk(text);
  Recording recording;
  try {
    const JsonIn json = JsonIn::parse(text);
    check_version(json);
    decode(json, recording);
  } catch (const JsonIn::exception& error) {
    throw UserError("recording.json is not JSON in UTF-8: " +
                    printable(std::string_view(error.what()).substr(0, 200)));
  } catch (const JsonShapeError& error) {
    throw UserError(
        fmt::format("at {} in recording.json, {}", printable(error.path), error.what()));
  }
  if (recording.devices.size() > kMostSavedDevices)
    throw UserError(fmt::format("it has more than {} devices", kMostSavedDevices));
  for (std::size_t i = 0; i < recording.programs.size(); ++i) {
    const SavedProgram& program = recording.programs[i];
    if (program.units.empty() || (program.units.size() > 1 && !program.is_linked))
      throw UserError(fmt::format("/programs/{} has no unit, or several and is not linked", i));
  }
  for (std::size_t i = 0; i < recording.launches.size(); ++i) {
    const SavedLaunch& launch = recording.launches[i];
    std::string flaw = flaw_of(launch);
    if (launch.device >= recording.devices.size()) flaw = "its device is not there";
    if (launch.program >= recording.programs.size()) flaw = "its program is not there";
    if (!flaw.empty()) throw UserError(fmt::format("/launches/{} is unsound: {}", i, flaw));
  }
  return recording;
}

}  // namespace clprobe
