#include "render/bench_rows.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "bench/figures.h"
#include "bench/statistics.h"
#include "model/units.h"

namespace clprobe {
namespace {

// More than these fit neither a terminal's width nor a chart's colours.
constexpr std::size_t kMostCurves = 5;
constexpr double kTinyFigure = 1e-9;

}  // namespace

bool has_benchmarks(const Report& report) {
  const std::vector<const Device*> devices = report.devices();
  return std::any_of(devices.begin(), devices.end(),
                     [](const Device* device) { return !device->benchmarks.empty(); });
}

CurveGrid curve_grid(const Experiment& experiment) {
  CurveGrid grid{.least = std::numeric_limits<double>::max(), .most = kTinyFigure};
  std::map<std::uint64_t, std::vector<const Measurement*>> rows;
  for (const Measurement& point : experiment.measurements) {
    const auto column = static_cast<std::size_t>(
        std::find(grid.variants.begin(), grid.variants.end(), point.variant) -
        grid.variants.begin());
    if (!point.size || column == kMostCurves) return {};
    if (column == grid.variants.size()) grid.variants.push_back(point.variant);
    rows.try_emplace(*point.size, kMostCurves).first->second[column] = &point;
    grid.least = std::min(grid.least, std::max(point.value.median, kTinyFigure));
    grid.most = std::max(grid.most, point.value.median);
  }
  for (auto& [size, row] : rows) {
    row.resize(grid.variants.size());
    grid.sizes.push_back(size);
    grid.rows.push_back(std::move(row));
  }
  return grid;
}

bool is_step(const Experiment& experiment, std::uint64_t size) {
  return std::count(experiment.steps.begin(), experiment.steps.end(), size) > 0;
}

double bar_scale(const Experiment& experiment) {
  double scale = kTinyFigure;
  for (const Measurement& each : experiment.measurements) scale = std::max(scale, each.value.high);
  return scale;
}

double share_between(double figure, double from, double to) {
  const double share = (figure - from) / (to - from);
  return std::isnan(share) ? 0 : std::clamp(share, 0.0, 1.0);
}

std::string experiment_heading(const Experiment& experiment) {
  return fmt::format("{} ({})", experiment.title, experiment.unit);
}

std::string clock_remark(const Benchmark& benchmark) {
  return fmt::format("timed by the {}'s clock, in {:.1f} s", name_of(benchmark.clock),
                     benchmark.seconds);
}

std::string interval_text(const Estimate& estimate) {
  return figure_text(estimate.low) + " to " + figure_text(estimate.high);
}

std::string variant_label(const Measurement& measurement) {
  return measurement.variant + (measurement.size ? ", " + scaled_bytes(*measurement.size) : "");
}

std::string contrast_text(const Measurement& measurement) {
  if (!measurement.comparison) return "";
  const Contrast& contrast = *measurement.comparison;
  if (contrast.difference != Difference::faster && contrast.difference != Difference::slower) {
    return difference_text(contrast);
  }
  // What follows a comma is left out where the variant has it too.
  const std::size_t comma = std::min(contrast.baseline.find(','), contrast.baseline.size());
  const bool shared = measurement.variant.ends_with(contrast.baseline.substr(comma));
  return difference_text(contrast) + " than " +
         (shared ? contrast.baseline.substr(0, comma) : contrast.baseline);
}

std::string method_remark(const Experiment& experiment) {
  std::size_t rounds = 0;
  double widest = 0;
  std::optional<Estimate> controls;
  for (const Measurement& each : experiment.measurements) {
    rounds = std::max(rounds, each.samples.size());
    widest = std::max(widest, uncertainty(each.value));
    if (!each.comparison) continue;
    const Estimate& control = each.comparison->control;
    if (!controls) controls = control;
    controls->low = std::min(controls->low, control.low);
    controls->high = std::max(controls->high, control.high);
  }
  return fmt::format("Medians of {} rounds; widest 95% interval +/-{:.1f}%{}.", rounds,
                     100 * widest,
                     controls ? "; a kernel against itself " + interval_text(*controls) : "");
}

}  // namespace clprobe
