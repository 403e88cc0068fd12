#pragma once

// What `clprobe bench` measured on one device. No rule reads it: timings never become findings.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "clprobe/failure.h"
#include "clprobe/record.h"

namespace clprobe {

// A median with its 95% confidence interval.
struct Estimate {
  double median = 0;
  double low = 0;
  double high = 0;
  UnknownFields unknown;

  bool operator==(const Estimate&) const = default;
  static void fields(auto& self, auto& field) {
    field("median", self.median);
    field("low", self.low);
    field("high", self.high);
  }
};

enum class Difference { inconclusive, none, faster, slower };
constexpr auto names_of(Difference /*tag*/) {
  return std::array{"inconclusive", "none", "faster", "slower"};
}

// A variant against its baseline, round by round.
struct Contrast {
  std::string baseline;  // a Measurement's `variant`
  std::optional<std::uint64_t> baseline_size;
  Estimate speedup;  // above 1 where the variant is the faster
  Estimate control;  // the same figure for the baseline against itself
  Difference difference = Difference::inconclusive;
  UnknownFields unknown;

  bool operator==(const Contrast&) const = default;
  static void fields(auto& self, auto& field) {
    field("baseline", self.baseline);
    field("baseline_size", self.baseline_size);
    field("speedup", self.speedup);
    field("control", self.control);
    field("difference", self.difference);
  }
};

// One bar, or one point of a curve. Figures are in the experiment's unit.
struct Measurement {
  std::string variant;
  std::optional<std::uint64_t> size;  // in bytes, for a point of a curve
  Estimate value;
  std::vector<double> samples;  // one for each round
  std::optional<Contrast> comparison;
  UnknownFields unknown;

  bool operator==(const Measurement&) const = default;
  static void fields(auto& self, auto& field) {
    field("variant", self.variant);
    field("size", self.size);
    field("value", self.value);
    field("samples", self.samples);
    field("comparison", self.comparison);
  }
};

// Variants that were timed in the same rounds. If any of them failed, none has a measurement.
struct Experiment {
  std::string id;
  std::string title;
  std::string unit;  // "ns" is a cost; the others, such as "GB/s", are rates
  std::vector<Measurement> measurements;
  std::vector<std::uint64_t> steps;  // the sizes after which the first curve gets markedly worse
  std::string reason;                // why there are no measurements
  std::optional<Failure> failure;
  UnknownFields unknown;

  bool operator==(const Experiment&) const = default;
  static void fields(auto& self, auto& field) {
    field("id", self.id, kId);
    field("title", self.title);
    field("unit", self.unit, kId);
    field("measurements", self.measurements);
    field("steps", self.steps);
    field("reason", self.reason);
    field("failure", self.failure);
  }
};

struct Conclusion {
  std::string id;
  std::string answer;  // one of a few words for each id, or "inconclusive"; for scripts
  std::string message;
  std::string advice;
  UnknownFields unknown;

  bool operator==(const Conclusion&) const = default;
  static void fields(auto& self, auto& field) {
    field("id", self.id, kId);
    field("answer", self.answer);
    field("message", self.message);
    field("advice", self.advice);
  }
};

enum class BenchClock { host, device };
constexpr auto names_of(BenchClock /*tag*/) { return std::array{"host", "device"}; }

struct Benchmark {
  std::string probe;
  BenchClock clock = BenchClock::host;
  std::vector<Experiment> experiments;
  std::vector<Conclusion> conclusions;  // only from experiments in which every result was right
  double seconds = 0;
  UnknownFields unknown;

  bool operator==(const Benchmark&) const = default;
  static void fields(auto& self, auto& field) {
    field("probe", self.probe, kId);
    field("clock", self.clock);
    field("experiments", self.experiments);
    field("conclusions", self.conclusions);
    field("seconds", self.seconds);
  }
};

}  // namespace clprobe
