#pragma once

// From measurements to sentences. Each function takes an experiment that has measurements.

#include <vector>

#include "clprobe/benchmark.h"
#include "clprobe/properties.h"

namespace clprobe {

using Conclusions = std::vector<Conclusion>;

Conclusions conclude_latency(const Experiment& experiment, const Properties& device);
Conclusions conclude_table_latency(const Experiment& experiment, const Properties& device);
Conclusions conclude_shared_reads(const Experiment& experiment, const Properties& device);
Conclusions conclude_table_reads(const Experiment& experiment, const Properties& device);
Conclusions conclude_streaming(const Experiment& experiment, const Properties& device);
Conclusions conclude_private_array(const Experiment& experiment, const Properties& device);
Conclusions conclude_calls(const Experiment& experiment, const Properties& device);
Conclusions conclude_arithmetic(const Experiment& experiment, const Properties& device);
Conclusions conclude_loads(const Experiment& experiment, const Properties& device);

enum class Holds { no, yes, unknown };

// Whether a variant is faster than its baseline by `factor` or more; under 1, slower by that much.
// A difference can be measurable and still too small to be worth changing code for.
Holds differs_by(const Measurement& measurement, double factor);

// For a question that the noise left open. `subject` completes "too noisy to tell ...".
Conclusion too_noisy(std::string id, std::string_view subject);

// Whether the intervals are too wide for a curve without a step to be called flat.
bool could_hide_step(const Experiment& experiment);

// The first measurement of a variant that the experiment's design has.
const Measurement& measurement_of(const Experiment& experiment, std::string_view variant);
const Measurement& fastest_of(const Experiment& experiment);

}  // namespace clprobe
