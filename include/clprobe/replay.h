#pragma once

// What `replay` found. It holds no source, and of the user's data only the values that differ.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "clprobe/failure.h"
#include "clprobe/record.h"
#include "clprobe/results.h"

namespace clprobe {

// A kernel gets the last of these that any of its launches has.
enum class ReplayVerdict { not_compared, agrees, differs, driver_fault, program_fault };
constexpr auto names_of(ReplayVerdict /*tag*/) {
  return std::array{"not-compared", "agrees", "differs", "driver-fault", "program-fault"};
}

// A kernel's argument.
struct ArgumentName {
  std::uint64_t index = 0;
  std::string name;  // empty if the source does not show it
  UnknownFields unknown;

  bool operator==(const ArgumentName&) const = default;
  static void fields(auto& self, auto& field) {
    field("index", self.index);
    field("name", self.name);
  }
};

enum class DefectKind {
  invalid_read,
  invalid_write,
  write_to_read_only,
  read_of_write_only,
  misaligned_access,
  index_past_array,
  race,
  divergent_barrier,
};
constexpr auto names_of(DefectKind /*tag*/) {
  return std::array{"invalid-read",
                    "invalid-write",
                    "write-to-read-only",
                    "read-of-write-only",
                    "misaligned-access",
                    "index-past-array",
                    "race",
                    "divergent-barrier"};
}

// What Oclgrind saw a kernel do wrong.
struct KernelDefect {
  DefectKind kind = DefectKind::invalid_read;
  std::string file;  // that has the line; empty for the recorded source itself
  std::optional<std::uint64_t> line;
  std::optional<std::uint64_t> other_line;  // of a race's second access
  std::string space;                        // "global", "local" and so on
  std::optional<ArgumentName> argument;
  std::optional<std::int64_t> offset;  // in bytes, from the start of that argument
  std::uint64_t bytes = 0;             // of the access
  std::uint64_t argument_bytes = 0;
  UnknownFields unknown;

  bool operator==(const KernelDefect&) const = default;
  static void fields(auto& self, auto& field) {
    field("kind", self.kind);
    field("file", self.file);
    field("line", self.line);
    field("other_line", self.other_line);
    field("space", self.space, kNotRedacted);
    field("argument", self.argument);
    field("offset", self.offset);
    field("bytes", self.bytes);
    field("argument_bytes", self.argument_bytes);
  }
};

struct SeenValue {
  std::string value;
  std::vector<std::string> on;  // the implementations that gave it
  UnknownFields unknown;

  bool operator==(const SeenValue&) const = default;
  static void fields(auto& self, auto& field) {
    field("value", self.value, kNotRedacted);
    field("on", self.on);
  }
};

// One element in which results differ by more than rounding.
struct ResultDifference {
  ArgumentName argument;
  std::uint64_t element = 0;
  std::string type;               // as which it was read
  std::vector<SeenValue> values;  // the odd one first
  std::uint64_t elements = 0;     // that differ, in all arguments
  UnknownFields unknown;

  bool operator==(const ResultDifference&) const = default;
  static void fields(auto& self, auto& field) {
    field("argument", self.argument);
    field("element", self.element);
    field("type", self.type, kNotRedacted);
    field("values", self.values);
    field("elements", self.elements);
  }
};

// An implementation that gave no result for a launch.
struct AbsentWitness {
  std::string name;
  std::string reason;
  UnknownFields unknown;

  bool operator==(const AbsentWitness&) const = default;
  static void fields(auto& self, auto& field) {
    field("name", self.name);
    field("reason", self.reason);
  }
};

struct ReplayedKernel {
  std::string name;
  ReplayVerdict verdict = ReplayVerdict::not_compared;
  std::uint64_t launches = 0;  // that were recorded
  std::uint64_t compared = 0;  // of those; the first fault ends them

  // The rest is of the launch that decided the verdict.
  std::uint64_t launch = 0;            // its number among the kernel's launches in the program
  std::vector<std::string> witnesses;  // whose results agree
  std::vector<AbsentWitness> absent;
  std::uint64_t work_items = 0;
  std::uint64_t work_items_checked = 0;  // by Oclgrind
  std::optional<KernelDefect> defect;
  std::string odd_one;  // the implementation that differs; for a driver's fault, the accused
  std::optional<ResultDifference> difference;
  std::optional<Failure> failure;  // of the odd one, if it did not finish
  bool repeated = false;           // it did the same in a fresh worker
  std::vector<Workaround> workarounds;
  std::string reason;  // for the verdict, where the fields above do not give it
  std::string advice;  // what would settle it
  UnknownFields unknown;

  bool operator==(const ReplayedKernel&) const = default;
  static void fields(auto& self, auto& field) {
    field("name", self.name);
    field("verdict", self.verdict);
    field("launches", self.launches);
    field("compared", self.compared);
    field("launch", self.launch);
    field("witnesses", self.witnesses);
    field("absent", self.absent);
    field("work_items", self.work_items);
    field("work_items_checked", self.work_items_checked);
    field("defect", self.defect);
    field("odd_one", self.odd_one);
    field("difference", self.difference);
    field("failure", self.failure);
    field("repeated", self.repeated);
    field("workarounds", self.workarounds);
    field("reason", self.reason);
    field("advice", self.advice);
  }
};

struct Replay {
  std::string file;                   // the recording; empty if it was not kept
  std::vector<std::string> recorded;  // the implementations that the program used
  std::vector<std::string> at_hand;   // those that ran its launches again
  std::string oclgrind;               // its version; empty if it is not installed
  bool confined = false;
  bool edited = false;  // with another source, so the recorded results were not used
  std::vector<ReplayedKernel> kernels;
  UnknownFields unknown;

  bool operator==(const Replay&) const = default;
  static void fields(auto& self, auto& field) {
    field("file", self.file);
    field("recorded", self.recorded);
    field("at_hand", self.at_hand);
    field("oclgrind", self.oclgrind);
    field("confined", self.confined);
    field("edited", self.edited);
    field("kernels", self.kernels);
  }
};

}  // namespace clprobe
