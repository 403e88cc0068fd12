#pragma once

// Many machines at once: which are alike, which stand out, and what is safe on all of them.

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "clprobe/report.h"
#include "compare/changes.h"
#include "rules/portable.h"

namespace clprobe {

// A device that differs from its group. In each change, `before` is what the group usually has.
struct FleetOutlier {
  std::string machine;
  std::string device;  // its position; empty where the number of devices differs
  std::vector<Change> changes;

  static void fields(auto& self, auto& field) {
    field("machine", self.machine);
    field("device", self.device);
    field("changes", self.changes);
  }
};

// The devices of one name, on one platform, with one driver version.
struct FleetGroup {
  std::string name;
  std::string platform;
  std::string driver_version;
  std::uint64_t devices = 0;
  std::vector<std::string> machines;
  std::vector<FleetOutlier> outliers;

  static void fields(auto& self, auto& field) {
    field("name", self.name);
    field("platform", self.platform);
    field("driver_version", self.driver_version);
    field("devices", self.devices);
    field("machines", self.machines);
    field("outliers", self.outliers);
  }
};

struct FleetTrouble {
  std::string machine;
  std::string message;

  static void fields(auto& self, auto& field) {
    field("machine", self.machine);
    field("message", self.message);
  }
};

struct FleetLimit {
  std::string property;
  std::uint64_t element = 0;
  std::string label;
  std::string unit;
  std::uint64_t value = 0;
  bool measured = false;            // a probe found less than was reported
  std::vector<std::string> set_by;  // machines
  std::uint64_t unknown_on = 0;     // how many devices report no figure

  static void fields(auto& self, auto& field) {
    field("property", self.property);
    field("element", self.element);
    field("label", self.label);
    field("unit", self.unit);
    field("value", self.value);
    field("measured", self.measured);
    field("set_by", self.set_by);
    field("unknown_on", self.unknown_on);
  }
};

struct Fleet {
  bool matters = false;  // a machine is in trouble, or has a loss or a gain against its group
  std::uint64_t machines = 0;
  std::vector<FleetGroup> groups;  // the largest first
  std::vector<FleetTrouble> troubles;
  std::vector<FleetTrouble> unreadable;
  std::vector<FleetLimit> safe_limits;

  static void fields(auto& self, auto& field) {
    field("matters", self.matters);
    field("machines", self.machines);
    field("groups", self.groups);
    field("troubles", self.troubles);
    field("unreadable", self.unreadable);
    field("safe_limits", self.safe_limits);
  }
};

// Takes reports one at a time and keeps only their facts; time and memory grow linearly.
class FleetSurvey {
 public:
  // The report must have today's rules applied.
  void add(const std::string& machine, const Report& report);
  void add_unreadable(const std::string& machine, const std::string& message);
  Fleet finish() &&;

 private:
  struct Member {
    std::size_t machine;
    std::string device;
    Facts facts;
  };
  struct SharedWarning {
    std::string message;
    std::vector<std::size_t> machines;
  };

  void note_troubles(const Report& report);
  void note_missing_devices();
  FleetGroup judge_group(const std::vector<Member>& members) const;

  Fleet fleet_;
  FactStore store_;
  std::vector<std::string> machines_;
  std::map<std::tuple<std::string, std::string, std::string>, std::vector<Member>> groups_;
  std::map<std::set<std::string>, std::vector<std::size_t>>
      machines_with_;                              // by their devices' names
  std::map<std::string, SharedWarning> warnings_;  // those of no device, by id and subject
  PortableLimits limits_{Evidence::failures};
};

// What most of the devices have, fact by fact, so that it exists even where no two machines are
// quite the same. A tie goes to the better value, and so the worse machine is the one named.
Facts usual_facts(const std::vector<const Facts*>& devices);

}  // namespace clprobe
