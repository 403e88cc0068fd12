#pragma once

// What `clprobe watch` saw a program ask of OpenCL. Devices are named by their ids.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "clprobe/kernel.h"
#include "clprobe/needs.h"
#include "clprobe/record.h"

namespace clprobe {

// The memory and the images that the program needs on one device, and the calls that it makes.
struct WatchedDevice {
  std::string id;
  Needs needs;
  UnknownFields unknown;

  bool operator==(const WatchedDevice&) const = default;
  static void fields(auto& self, auto& field) {
    field("id", self.id, kId);
    field("needs", self.needs);
  }
};

enum class BuildOrigin { unknown, source, binary, il };
constexpr auto names_of(BuildOrigin /*tag*/) {
  return std::array{"unknown", "source", "binary", "il"};
}

struct WatchedBuild {
  std::string device;
  BuildOrigin origin = BuildOrigin::unknown;
  std::string options;
  bool built = false;
  Needs needs;                         // its language, extensions and __constant tables
  std::optional<std::string> source;   // only with --source
  std::vector<std::string> not_known;  // "extensions", if it may need more of them
  UnknownFields unknown;

  bool operator==(const WatchedBuild&) const = default;
  static void fields(auto& self, auto& field) {
    field("device", self.device);
    field("origin", self.origin);
    field("options", self.options);
    field("built", self.built);
    field("needs", self.needs);
    field("source", self.source);
    field("not_known", self.not_known);
  }
};

enum class PassedAs { unknown, value, global, constant, local, image, sampler };
constexpr auto names_of(PassedAs /*tag*/) {
  return std::array{"unknown", "value", "global", "constant", "local", "image", "sampler"};
}

struct WatchedArgument {
  std::string name;  // may be empty
  PassedAs kind = PassedAs::unknown;
  std::uint64_t bytes = 0;  // the most that was passed
  UnknownFields unknown;

  bool operator==(const WatchedArgument&) const = default;
  static void fields(auto& self, auto& field) {
    field("name", self.name);
    field("kind", self.kind);
    field("bytes", self.bytes);
  }
};

struct LaunchShape {
  std::vector<std::uint64_t> global;
  std::vector<std::uint64_t> local;  // empty if it was left to the driver
  UnknownFields unknown;

  bool operator==(const LaunchShape&) const = default;
  static void fields(auto& self, auto& field) {
    field("global", self.global);
    field("local", self.local);
  }
};

// A kernel that was launched. Its name is the subject of its needs.
struct WatchedKernel {
  std::string device;
  std::optional<std::uint64_t> build;  // an index into Watch::builds
  std::uint64_t launches = 0;
  Needs needs;
  std::vector<std::string> not_known;  // resources of which it may need more than that
  // What the driver said, right or wrong.
  std::optional<std::uint64_t> reported_local_bytes;
  std::optional<std::uint64_t> reported_private_bytes;
  std::vector<WatchedArgument> arguments;
  std::vector<LaunchShape> shapes;  // the first distinct ones
  bool more_shapes = false;
  UnknownFields unknown;

  bool operator==(const WatchedKernel&) const = default;
  static void fields(auto& self, auto& field) {
    field("device", self.device);
    field("build", self.build);
    field("launches", self.launches);
    field("needs", self.needs);
    field("not_known", self.not_known);
    field("reported_local_bytes", self.reported_local_bytes);
    field("reported_private_bytes", self.reported_private_bytes);
    field("arguments", self.arguments);
    field("shapes", self.shapes);
    field("more_shapes", self.more_shapes);
  }
};

// A call, and whichever of these it was about.
struct WatchedCall {
  std::string call;
  std::string device;
  std::optional<std::uint64_t> build;
  std::string kernel;
  std::optional<std::uint64_t> argument;  // from 0
  std::optional<std::uint64_t> bytes;
  UnknownFields unknown;

  bool operator==(const WatchedCall&) const = default;
  static void fields(auto& self, auto& field) {
    field("call", self.call, kId);
    field("device", self.device);
    field("build", self.build);
    field("kernel", self.kernel);
    field("argument", self.argument);
    field("bytes", self.bytes);
  }
};

// The calls that failed alike. The sizes are those of the first.
struct FailedCall : WatchedCall {
  std::int32_t code = 0;
  std::uint64_t count = 0;
  // For a call that waited: the kernels that had not finished. `kernel` is the last of them.
  std::uint64_t unfinished = 0;
  std::string log;

  bool operator==(const FailedCall&) const = default;
  static void fields(auto& self, auto& field) {
    WatchedCall::fields(self, field);
    field("code", self.code);
    field("count", self.count);
    field("unfinished", self.unfinished);
    field("log", self.log);
  }
};

// A kernel's launches that were not seen to finish: the last shape, and the largest arguments.
struct UnfinishedLaunch {
  std::string kernel;
  std::string device;
  LaunchShape shape;
  std::vector<WatchedArgument> arguments;
  UnknownFields unknown;

  bool operator==(const UnfinishedLaunch&) const = default;
  static void fields(auto& self, auto& field) {
    field("kernel", self.kernel);
    field("device", self.device);
    field("shape", self.shape);
    field("arguments", self.arguments);
  }
};

enum class Likelihood {
  possible,  // more than every device must take, and not seen to work on this one
  likely,    // past what the device reports, or what an audit saw fail
};
constexpr auto names_of(Likelihood /*tag*/) { return std::array{"possible", "likely"}; }

struct Suspect {
  Likelihood likelihood = Likelihood::possible;
  std::string kernel;  // empty for a memory object
  std::string device;
  Need need;
  std::string message;
  std::string advice;
  UnknownFields unknown;

  bool operator==(const Suspect&) const = default;
  static void fields(auto& self, auto& field) {
    field("likelihood", self.likelihood);
    field("kernel", self.kernel);
    field("device", self.device);
    field("need", self.need);
    field("message", self.message);
    field("advice", self.advice);
  }
};

// A process that ended, or lost its work, with OpenCL under way.
struct WatchedStop {
  std::string process;
  std::vector<WatchedCall> calls;          // in flight
  std::vector<UnfinishedLaunch> launches;  // the latest first
  std::vector<Suspect> suspects;           // the likeliest first
  UnknownFields unknown;

  bool operator==(const WatchedStop&) const = default;
  static void fields(auto& self, auto& field) {
    field("process", self.process);
    field("calls", self.calls);
    field("launches", self.launches);
    field("suspects", self.suspects);
  }
};

enum class Fit { undecided, fits, may_not_fit, does_not_fit };
constexpr auto names_of(Fit /*tag*/) {
  return std::array{"undecided", "fits", "may-not-fit", "does-not-fit"};
}

// A device that the needs were held against.
struct WatchTarget {
  std::string id;  // as problems name it
  std::string name;
  std::string file;  // of --for; empty for a device that the program used
  bool audited = false;
  Fit fit = Fit::undecided;
  std::vector<std::string> not_checked;  // resources, for want of the need or of the limit
  UnknownFields unknown;

  bool operator==(const WatchTarget&) const = default;
  static void fields(auto& self, auto& field) {
    field("id", self.id, kId);
    field("name", self.name);
    field("file", self.file);
    field("audited", self.audited);
    field("fit", self.fit);
    field("not_checked", self.not_checked);
  }
};

struct Watch {
  std::string command;  // without its arguments, which may hold secrets
  std::optional<std::int32_t> exit_status;
  std::string signal;          // that killed it, such as "SIGSEGV"
  std::string interrupted_by;  // a signal that was sent to it and to clprobe, or through clprobe
  bool sync = false;
  std::vector<std::string> variables;  // "NAME=value", which clprobe set to turn caches off
  std::uint64_t processes = 0;         // that were seen to call OpenCL
  std::vector<WatchedDevice> devices;
  std::vector<WatchedBuild> builds;
  std::vector<WatchedKernel> kernels;
  std::vector<FailedCall> failed_calls;
  std::vector<WatchedStop> stops;
  std::vector<WatchTarget> targets;
  std::vector<KernelFinding> problems;  // worst first
  UnknownFields unknown;

  bool operator==(const Watch&) const = default;
  static void fields(auto& self, auto& field) {
    field("command", self.command);
    field("exit_status", self.exit_status);
    field("signal", self.signal);
    field("interrupted_by", self.interrupted_by);
    field("sync", self.sync);
    field("variables", self.variables);
    field("processes", self.processes);
    field("devices", self.devices);
    field("builds", self.builds);
    field("kernels", self.kernels);
    field("failed_calls", self.failed_calls);
    field("stops", self.stops);
    field("targets", self.targets);
    field("problems", self.problems);
  }
};

}  // namespace clprobe
