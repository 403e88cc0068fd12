#pragma once

// What a supervisor and a worker say to each other: one line of JSON a message. A worker answers
// each request with any number of progress messages and then one reply.

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "catalog/query.h"
#include "clprobe/outcome.h"
#include "clprobe/report.h"
#include "clprobe/trial.h"
#include "recording/recording.h"

namespace clprobe {

// Always the first request. With a `library`, that one ICD is checked and listed; without, whatever
// the loader finds.
struct ListRequest {
  std::string library;
  bool terse = false;  // ask the platforms only what a loader must: another question has killed one
  std::vector<std::string> direct;  // if any, these ICDs are opened in turn, and no loader is

  static void fields(auto& self, auto& field) {
    field("library", self.library);
    field("terse", self.terse);
    field("direct", self.direct);
  }
};

// Positions in this worker's own listing.
struct Address {
  std::size_t platform = 0;
  std::optional<std::size_t> device;

  auto operator<=>(const Address&) const = default;
  static void fields(auto& self, auto& field) {
    field("platform", self.platform);
    field("device", self.device);
  }
};

struct InfoRequest {
  Address address;
  Question question;

  static void fields(auto& self, auto& field) {
    field("address", self.address);
    field("question", self.question);
  }
};

// Makes the context and the queue that the requests below use. Answered by an Outcome.
struct OpenRequest {
  Address address;
  Version version;  // the device's: calls that it does not have may be null pointers
  bool uses_host_memory = false;

  static void fields(auto& self, auto& field) {
    field("address", self.address);
    field("major", self.version.major_number);
    field("minor", self.version.minor_number);
    field("uses_host_memory", self.uses_host_memory);
  }
};

struct FormatsRequest {
  static void fields(auto& /*self*/, auto& /*field*/) {}
};

// Why a library will not load beside the drivers that are in already. Answered by a Listing.
struct LoadRequest {
  std::string library;

  static void fields(auto& self, auto& field) { field("library", self.library); }
};

// A recorded program, with its sources.
struct SavedBuild {
  std::vector<Program> units;
  std::vector<SpecializationConstant> constants;  // of a single unit of SPIR-V
  std::optional<std::string> link_options;        // set if the units are compiled and linked

  bool operator==(const SavedBuild&) const = default;
  static void fields(auto& self, auto& field) {
    field("units", self.units);
    field("constants", self.constants);
    field("link_options", self.link_options);
  }
};

// Of the worker's own arithmetic during a launch, which is what a simulator computes with.
enum class HostRounding { nearest, up, down, flushing };
constexpr auto names_of(HostRounding /*tag*/) {
  return std::array{"nearest", "up", "down", "flushing"};
}

// Runs a recorded launch. Answered by an Outcome.
struct LaunchRequest {
  SavedBuild build;
  SavedLaunch launch;
  std::string contents;  // the folder that has its inputs
  std::string outputs;   // how the path of each output_file() begins
  HostRounding rounding = HostRounding::nearest;

  static void fields(auto& self, auto& field) {
    field("build", self.build);
    field("launch", self.launch);
    field("contents", self.contents);
    field("outputs", self.outputs);
    field("rounding", self.rounding);
  }
};

inline std::string output_file(const std::string& outputs, std::size_t memory) {
  return outputs + "-" + std::to_string(memory);
}

using Request = std::variant<ListRequest, InfoRequest, OpenRequest, FormatsRequest, LoadRequest,
                             Trial, LaunchRequest>;

// The kind of work under way decides how long it may take, and what a stall or a crash means.
// `rerun` is the launch of a kernel that has been warmed up, and the wait for it.
enum class Phase { query, set_up, launch, wait, rerun };
constexpr auto names_of(Phase /*tag*/) {
  return std::array{"query", "set-up", "launch", "wait", "rerun"};
}

// Progress: sent before the call is made.
struct Calling {
  std::string call;
  Phase phase = Phase::set_up;
  std::string kernel;  // that is being created, with Trial::describe_kernels

  static void fields(auto& self, auto& field) {
    field("call", self.call);
    field("phase", self.phase);
    field("kernel", self.kernel);
  }
};

struct ListedPlatform {
  // These two identify it in another worker: its name, and the library whose code serves it.
  std::string name;
  std::string code_file;
  std::size_t devices = 0;
  std::optional<Failure> failure;  // if asking for its devices failed

  static void fields(auto& self, auto& field) {
    field("name", self.name);
    field("code_file", self.code_file);
    field("devices", self.devices);
    field("failure", self.failure);
  }
};

struct Listing {
  std::string loader;
  std::string loader_error;
  std::string load_error;  // of the library that the request named
  std::vector<ListedPlatform> platforms;
  std::vector<std::string> layers;

  static void fields(auto& self, auto& field) {
    field("loader", self.loader);
    field("loader_error", self.loader_error);
    field("load_error", self.load_error);
    field("platforms", self.platforms);
    field("layers", self.layers);
  }
};

struct InfoReply {
  std::vector<std::uint8_t> bytes;
  std::optional<Failure> failure;

  static void fields(auto& self, auto& field) {
    field("bytes", self.bytes);
    field("failure", self.failure);
  }
};

struct FormatsReply {
  std::vector<ImageFormats> lists;
  std::optional<Failure> failure;

  static void fields(auto& self, auto& field) {
    field("lists", self.lists);
    field("failure", self.failure);
  }
};

// Progress: the trial is ready to use the device. The worker goes on when it is sent kYourTurn.
struct AwaitingTurn {
  static void fields(auto& /*self*/, auto& /*field*/) {}
};
inline constexpr std::string_view kYourTurn = "\n";

// KernelFacts are progress too: they are sent before a launch, which may be the worker's last act.
using Message =
    std::variant<Calling, KernelFacts, Listing, InfoReply, FormatsReply, Outcome, AwaitingTurn>;

std::string to_line(const Request& request);
std::string to_line(const Message& message);

// Empty if the line is no such thing; a driver can scribble on a worker's memory and descriptors.
std::optional<Request> parse_request(std::string_view line);
std::optional<Message> parse_message(std::string_view line);

// Cuts a stream of bytes into lines. One that outgrows `longest` is handed over unfinished; the
// default is more than any real message from a worker.
class LineReader {
 public:
  explicit LineReader(std::size_t longest = std::size_t{16} << 20U) : longest_(longest) {}

  void feed(std::string_view bytes);
  std::optional<std::string> next_line();

 private:
  std::size_t longest_;
  std::string buffer_;
  std::size_t start_ = 0;     // of the next line
  std::size_t searched_ = 0;  // no line ends before this
};

}  // namespace clprobe
