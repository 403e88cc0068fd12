#pragma once

// What `clprobe kernel` finds out about source files. Devices are named by their ids.

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clprobe/failure.h"
#include "clprobe/finding.h"
#include "clprobe/record.h"

namespace clprobe {

// One message of a compiler, with every device that gave it.
struct Diagnostic {
  Severity severity = Severity::error;
  std::string file;
  std::uint64_t line = 0;
  std::uint64_t column = 0;
  std::string message;
  std::string text;  // the line, where it is in the file that was named
  std::vector<std::string> devices;
  std::string source;  // the file whose build gave it
  UnknownFields unknown;

  bool operator==(const Diagnostic&) const = default;
  static void fields(auto& self, auto& field) {
    field("severity", self.severity);
    field("file", self.file);
    field("line", self.line);
    field("column", self.column);
    field("message", self.message);
    field("text", self.text);
    field("devices", self.devices);
    field("source", self.source);
  }
};

// How a per-kernel query did on kernels of known size.
enum class Trust {
  untested,
  reliable,  // the size, plus a small overhead
  scaled,    // a fixed multiple of the size
  inflated,  // reliable only in a build without optimisation
  useless,
};
constexpr auto names_of(Trust /*tag*/) {
  return std::array{"untested", "reliable", "scaled", "inflated", "useless"};
}

struct QueryTrust {
  Trust trust = Trust::untested;
  std::uint64_t factor = 1;
  std::uint64_t overhead = 0;
  std::string evidence;  // a clause, unless it is reliable
  UnknownFields unknown;

  bool operator==(const QueryTrust&) const = default;
  static void fields(auto& self, auto& field) {
    field("trust", self.trust);
    field("factor", self.factor);
    field("overhead", self.overhead);
    field("evidence", self.evidence);
  }
};

enum class Basis { unknown, reported, corrected, unoptimised, borrowed, declared };
constexpr auto names_of(Basis /*tag*/) {
  return std::array{"unknown", "reported", "corrected", "unoptimised", "borrowed", "declared"};
}

// How much of something a kernel uses, less the driver's own overhead.
struct Usage {
  std::optional<std::uint64_t> value;
  Basis basis = Basis::unknown;
  bool estimate = false;                  // there is a value, and it is not the driver's own word
  std::optional<std::string> from;        // the device that a borrowed value comes from
  std::optional<std::uint64_t> reported;  // what the driver said, right or wrong
  bool certain = false;                   // an estimate that holds on any device
  UnknownFields unknown;

  bool operator==(const Usage&) const = default;
  static void fields(auto& self, auto& field) {
    field("value", self.value);
    field("basis", self.basis);
    field("estimate", self.estimate);
    field("from", self.from);
    field("reported", self.reported);
    field("certain", self.certain);
  }
};

struct KernelUsage {
  std::string name;
  Usage local_bytes;  // of its own arrays: the sizes of __local arguments are set at launch
  Usage private_bytes;
  Usage constant_arguments;
  Usage local_arguments;
  std::optional<std::uint64_t> largest_group;
  std::vector<std::uint64_t> required_group;
  Usage parameter_bytes;
  Usage read_images;
  Usage write_images;
  Usage read_write_images;
  Usage samplers;
  std::optional<Failure> failure;                // it could not be created
  std::map<std::string, std::uint64_t> figures;  // an offline compiler's, such as registers
  UnknownFields unknown;

  bool operator==(const KernelUsage&) const = default;
  static void fields(auto& self, auto& field) {
    field("name", self.name);
    field("local_bytes", self.local_bytes);
    field("private_bytes", self.private_bytes);
    field("constant_arguments", self.constant_arguments);
    field("local_arguments", self.local_arguments);
    field("largest_group", self.largest_group);
    field("required_group", self.required_group);
    field("parameter_bytes", self.parameter_bytes);
    field("read_images", self.read_images);
    field("write_images", self.write_images);
    field("read_write_images", self.read_write_images);
    field("samplers", self.samplers);
    field("failure", self.failure);
    field("figures", self.figures);
  }
};

// A limit as a kernel meets it. Between `safe` and `fails_from` nothing is known or promised.
struct Ceiling {
  std::optional<std::uint64_t> safe;
  std::optional<std::uint64_t> fails_from;
  bool measured = false;  // an audit saw `safe` work; otherwise the device reports it
  std::string failure;    // a clause on what the audit saw at `fails_from`
  UnknownFields unknown;

  bool operator==(const Ceiling&) const = default;
  static void fields(auto& self, auto& field) {
    field("safe", self.safe);
    field("fails_from", self.fails_from);
    field("measured", self.measured);
    field("failure", self.failure);
  }
};

struct Ceilings {
  Ceiling local_bytes;
  Ceiling private_bytes;           // of a work-item that runs alone
  Ceiling private_bytes_in_group;  // of each work-item of a small kernel's largest group
  Ceiling constant_arguments;
  Ceiling group;
  std::array<Ceiling, 3> group_sides;
  Ceiling parameter_bytes;
  Ceiling constant_buffer_bytes;
  UnknownFields unknown;

  bool operator==(const Ceilings&) const = default;
  static void fields(auto& self, auto& field) {
    field("local_bytes", self.local_bytes);
    field("private_bytes", self.private_bytes);
    field("private_bytes_in_group", self.private_bytes_in_group);
    field("constant_arguments", self.constant_arguments);
    field("group", self.group);
    field("group_x", self.group_sides[0]);
    field("group_y", self.group_sides[1]);
    field("group_z", self.group_sides[2]);
    field("parameter_bytes", self.parameter_bytes);
    field("constant_buffer_bytes", self.constant_buffer_bytes);
  }
};

// `estimated`: the device is in a paste or a report, and another compiler built the file.
enum class BuildStatus { inconclusive, built, failed, estimated };
constexpr auto names_of(BuildStatus /*tag*/) {
  return std::array{"inconclusive", "built", "failed", "estimated"};
}

// One file on one device.
struct DeviceKernels {
  std::string id;
  std::string name;
  std::string platform;
  BuildStatus build = BuildStatus::inconclusive;
  std::string reason;  // a clause, unless it built
  std::optional<Failure> failure;
  std::string log;
  bool builds_without_werror = false;  // it failed, and `kernels` are from that second build
  QueryTrust local_query;
  QueryTrust private_query;
  std::optional<std::uint64_t> small_kernel_group;  // the largest group of a trivial kernel
  Ceilings limits;
  std::vector<KernelUsage> kernels;
  std::string file;
  std::string builds_with;  // it failed, and `kernels` are from a build with this -cl-std
  Usage constant_bytes;     // of the __constant arrays that its kernels use
  UnknownFields unknown;

  bool operator==(const DeviceKernels&) const = default;
  static void fields(auto& self, auto& field) {
    field("id", self.id, kId);
    field("name", self.name);
    field("platform", self.platform);
    field("build", self.build);
    field("reason", self.reason);
    field("failure", self.failure);
    field("log", self.log);
    field("builds_without_werror", self.builds_without_werror);
    field("local_query", self.local_query);
    field("private_query", self.private_query);
    field("small_kernel_group", self.small_kernel_group);
    field("limits", self.limits);
    field("kernels", self.kernels);
    field("file", self.file);
    field("builds_with", self.builds_with);
    field("constant_bytes", self.constant_bytes);
  }
};

// A finding about the user's source. Its subject is a kernel's name, or empty for the whole file.
// Only what is certain is an error.
struct KernelFinding : Finding {
  static constexpr std::string_view kPrefix = "kernel-";

  std::string cause;    // the id without its prefix
  std::string example;  // lines of source that go with the advice
  std::vector<std::string> devices;
  std::string file;

  bool operator==(const KernelFinding&) const = default;
  static void fields(auto& self, auto& field) {
    Finding::fields(self, field);
    field("cause", self.cause, kId);
    field("kernel", self.subject);
    field("example", self.example);
    field("devices", self.devices);
    field("file", self.file);
  }
};

struct KernelCheck {
  std::string file;  // the first of `files`
  std::string options;
  bool failed = false;  // some problem is an error
  std::vector<Diagnostic> diagnostics;
  std::vector<DeviceKernels> devices;
  std::vector<KernelFinding> problems;  // worst first
  std::vector<std::string> files;
  std::string code;  // never saved: the files without comments, whose words a report must not hold
  UnknownFields unknown;

  bool operator==(const KernelCheck&) const = default;
  static void fields(auto& self, auto& field) {
    field("file", self.file);
    field("options", self.options);
    field("failed", self.failed);
    field("diagnostics", self.diagnostics);
    field("devices", self.devices);
    field("problems", self.problems);
    field("files", self.files);
  }
};

}  // namespace clprobe
