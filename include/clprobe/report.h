#pragma once

// The one model: every command makes or reads a Report, and rules, the gate and the renderers see
// nothing else. Findings are derived from the other fields, so a saved report can be judged anew.

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clprobe/benchmark.h"
#include "clprobe/failure.h"
#include "clprobe/finding.h"
#include "clprobe/fuzz.h"
#include "clprobe/gate.h"
#include "clprobe/host.h"
#include "clprobe/kernel.h"
#include "clprobe/options.h"
#include "clprobe/properties.h"
#include "clprobe/record.h"
#include "clprobe/replay.h"
#include "clprobe/results.h"
#include "clprobe/watch.h"

namespace clprobe {

inline constexpr std::uint32_t kSchemaVersion = 1;

// A query that should have had an answer and had none.
struct FailedQuery {
  std::string property;
  Failure failure;
  UnknownFields unknown;

  bool operator==(const FailedQuery&) const = default;
  static void fields(auto& self, auto& field) {
    field("property", self.property, kInBaseline);
    field("failure", self.failure, kInBaseline);
  }
};

// The formats that a device lists for one image type and one kind of access.
struct ImageFormats {
  std::string image_type;            // "CL_MEM_OBJECT_IMAGE2D"
  std::string access;                // "CL_MEM_READ_ONLY"
  std::vector<std::string> formats;  // "CL_RGBA/CL_FLOAT"
  UnknownFields unknown;

  bool operator==(const ImageFormats&) const = default;
  static void fields(auto& self, auto& field) {
    field("image_type", self.image_type, kInBaseline);
    field("access", self.access, kInBaseline);
    field("formats", self.formats, kInBaseline);
  }
};

struct Device {
  std::string id;  // "P:D", a position and not an identity
  std::string name;
  Properties properties;
  // The sizes that a pasted listing printed in a coarser unit, each with that unit in bytes: the
  // driver's own figure is less than one unit away.
  std::map<std::string, std::uint64_t> rounded;
  std::vector<FailedQuery> failed_queries;
  std::vector<ImageFormats> image_formats;
  std::vector<LimitResult> limits;
  std::vector<FeatureResult> features;
  std::vector<Benchmark> benchmarks;
  std::vector<Finding> findings;
  UnknownFields unknown;

  const LimitResult* limit(std::string_view probe) const;
  const FeatureResult* feature(std::string_view probe) const;

  bool operator==(const Device&) const = default;
  static void fields(auto& self, auto& field) {
    field("id", self.id, kId, kInBaseline);
    field("name", self.name, kInBaseline);
    field("properties", self.properties, kInBaseline);
    field("rounded", self.rounded, kInBaseline);
    field("failed_queries", self.failed_queries, kInBaseline);
    field("image_formats", self.image_formats, kInBaseline);
    field("limits", self.limits, kInBaseline);
    field("features", self.features, kInBaseline);
    field("benchmarks", self.benchmarks);
    field("findings", self.findings, kInBaseline);
  }
};

inline bool is_probed(const Device& device) {
  return !device.limits.empty() || !device.features.empty();
}

// A platform's number is its index in the report: -d removes devices and never a platform.
struct Platform {
  std::string name;
  std::string driver;   // a Driver's `library`; empty in an imported report
  bool hidden = false;  // an application, which loads every driver, does not get its devices
  Properties properties;
  std::vector<FailedQuery> failed_queries;
  std::vector<Device> devices;
  UnknownFields unknown;

  bool operator==(const Platform&) const = default;
  static void fields(auto& self, auto& field) {
    field("name", self.name, kInBaseline);
    field("driver", self.driver, kInBaseline);
    field("hidden", self.hidden, kInBaseline);
    field("properties", self.properties, kInBaseline);
    field("failed_queries", self.failed_queries, kInBaseline);
    field("devices", self.devices, kInBaseline);
  }
};

enum class DriverStatus { ok, load_failed, crash, hang };
constexpr auto names_of(DriverStatus /*tag*/) {
  return std::array{"ok", "load-failed", "crash", "hang"};
}

// How a driver that works alone fares in a process that loads every driver.
struct Conflict {
  std::vector<std::string> with;   // the libraries that it was seen to clash with, pair by pair
  std::optional<Failure> failure;  // set if the process died; otherwise devices went missing
  std::string detail;
  bool ignored = false;  // no other driver is to blame: the loader does not read what names it
  UnknownFields unknown;

  bool operator==(const Conflict&) const = default;
  static void fields(auto& self, auto& field) {
    field("with", self.with, kInBaseline);
    field("failure", self.failure, kInBaseline);
    field("detail", self.detail);
    field("ignored", self.ignored, kInBaseline);
  }
};

struct Driver {
  std::string library;  // as its ICD file names it
  std::string origin;   // the ICD file or the variable that names it
  DriverStatus status = DriverStatus::ok;
  std::string detail;  // the dlopen text, or the signal and the call under way
  std::string log;     // the end of what it printed before it failed
  std::optional<Conflict> conflict;
  UnknownFields unknown;

  bool operator==(const Driver&) const = default;
  static void fields(auto& self, auto& field) {
    field("library", self.library, kInBaseline);
    field("origin", self.origin);
    field("status", self.status, kInBaseline);
    field("detail", self.detail);
    field("log", self.log);
    field("conflict", self.conflict, kInBaseline);
  }
};

// A device that -d left out.
struct UnselectedDevice {
  std::string id;
  std::string name;
  DeviceType type = DeviceType::unknown;
  UnknownFields unknown;

  bool operator==(const UnselectedDevice&) const = default;
  static void fields(auto& self, auto& field) {
    field("id", self.id, kId, kInBaseline);
    field("name", self.name, kInBaseline);
    field("type", self.type, kInBaseline);
  }
};

struct Tool {
  std::string name = "clprobe";
  std::string version = CLPROBE_VERSION;
  UnknownFields unknown;

  bool operator==(const Tool&) const = default;
  static void fields(auto& self, auto& field) {
    field("name", self.name, kInBaseline);
    field("version", self.version, kInBaseline);
  }
};

enum class Source { live, imported };
constexpr auto names_of(Source /*tag*/) { return std::array{"live", "imported"}; }

struct Report {
  std::uint32_t schema_version = kSchemaVersion;
  Tool tool;
  Source source = Source::live;
  bool complete = true;              // false if interrupted or cut off
  std::vector<std::string> remarks;  // sentences on the report itself, such as why it is incomplete
  RunOptions options;
  Host host;
  std::vector<Driver> drivers;
  std::vector<Finding> findings;  // those that belong to no device
  std::vector<Platform> platforms;
  std::vector<UnselectedDevice> unselected;
  // What `kernel`, `watch`, `replay`, `fuzz` and `check` found. The JSON has each only where it
  // is set.
  std::optional<KernelCheck> kernel;
  std::optional<Watch> watch;
  std::optional<Replay> replay;
  std::optional<Fuzz> fuzz;
  std::optional<GateResult> gate;
  UnknownFields unknown;

  std::vector<Device*> devices();
  std::vector<const Device*> devices() const;

  bool operator==(const Report&) const = default;
  static void fields(auto& self, auto& field) {
    field("schema_version", self.schema_version, kInBaseline);
    field("tool", self.tool, kInBaseline);
    field("source", self.source, kInBaseline);
    field("complete", self.complete);
    field("remarks", self.remarks);
    field("options", self.options, kInBaseline);
    field("host", self.host, kInBaseline);
    field("drivers", self.drivers, kInBaseline);
    field("findings", self.findings, kInBaseline);
    field("platforms", self.platforms, kInBaseline);
    field("unselected", self.unselected, kInBaseline);
    field("kernel", self.kernel);
    field("watch", self.watch);
    field("replay", self.replay);
    field("fuzz", self.fuzz);
    field("gate", self.gate);
  }
};

struct PlacedFinding {
  const Device* device;  // null for a finding that belongs to no device
  const Finding* finding;
};

// Every finding of the report, worst first, and otherwise in the report's order.
std::vector<PlacedFinding> findings_worst_first(const Report& report);

}  // namespace clprobe
