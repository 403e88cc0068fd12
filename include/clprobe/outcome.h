#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "clprobe/failure.h"
#include "clprobe/results.h"

namespace clprobe {

// What a driver says of one kernel. Several drivers get these wrong; a query that fails is empty.
struct KernelFacts {
  std::string name;
  std::optional<std::uint64_t> work_group_size;
  std::optional<std::uint64_t> preferred_multiple;
  std::optional<std::uint64_t> local_bytes;  // of a launched kernel, with its arguments set
  std::optional<std::uint64_t> private_bytes;
  std::vector<std::uint64_t> required_group;  // reqd_work_group_size; empty without one
  // Only with Trial::describe_kernels, and where the driver tells.
  // Each as a declaration without its name: "__constant float*", "__write_only image2d_t".
  std::optional<std::vector<std::string>> arguments;
  std::optional<Failure> failure;                // it could not be created
  std::map<std::string, std::uint64_t> figures;  // an offline compiler's, such as registers

  static void fields(auto& self, auto& field) {
    field("name", self.name);
    field("work_group_size", self.work_group_size);
    field("preferred_multiple", self.preferred_multiple);
    field("local_bytes", self.local_bytes);
    field("private_bytes", self.private_bytes);
    field("required_group", self.required_group);
    field("arguments", self.arguments);
    field("failure", self.failure);
  }
};

struct LaunchTime {
  double wall_seconds = 0;
  std::optional<double> device_seconds;  // with Trial::profile

  static void fields(auto& self, auto& field) {
    field("wall_seconds", self.wall_seconds);
    field("device_seconds", self.device_seconds);
  }
};

// Why a trial has no result, through no fault of the driver's.
struct Undecided {
  std::string reason;
  Stop stop = Stop::none;
  bool not_advertised = false;  // a host case found that the device does not claim its subject

  static void fields(auto& self, auto& field) {
    field("reason", self.reason);
    field("stop", self.stop);
    field("not_advertised", self.not_advertised);
  }
};

// How a trial went. At most one of `failure` and `undecided` is set.
struct Outcome {
  std::optional<Failure> failure;
  std::optional<Undecided> undecided;
  bool context_lost = false;  // after the failure, even a tiny transfer no longer worked
  bool stopped_card = false;  // set by the supervisor: the failure ended all trials on this GPU
  std::string build_log;
  std::vector<KernelFacts> kernels;
  std::vector<LaunchTime> times;        // one for each Launch step
  std::vector<std::uint32_t> observed;  // the words of the observed memory objects, in order

  bool passed() const { return !failure && !undecided; }
  bool not_advertised() const { return undecided && undecided->not_advertised; }
  bool build_refused() const {
    return failure && failure->kind == FailureKind::error && failure->call == "clBuildProgram";
  }

  static Outcome not_decided(std::string reason, Stop stop = Stop::none) {
    return {.undecided = Undecided{std::move(reason), stop}};
  }

  static void fields(auto& self, auto& field) {
    field("failure", self.failure);
    field("undecided", self.undecided);
    field("context_lost", self.context_lost);
    field("build_log", self.build_log);
    field("kernels", self.kernels);
    field("times", self.times);
    field("observed", self.observed);
  }
};

}  // namespace clprobe
