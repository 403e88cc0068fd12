#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>

#include "bench/figures.h"
#include "bench/statistics.h"
#include "model/lists.h"
#include "model/units.h"
#include "render/chart.h"
#include "render/findings_view.h"
#include "render/overview.h"

namespace clprobe {
namespace {

// More than these fit neither a terminal's width nor a chart's colours.
constexpr std::size_t kMostCurves = 5;
constexpr double kTinyFigure = 1e-9;

std::string interval_text(const Estimate& estimate) {
  return figure_text(estimate.low) + " to " + figure_text(estimate.high);
}

std::string sized_variant(const std::string& variant, const std::optional<std::uint64_t>& size) {
  return variant + (size ? ", " + scaled_bytes(*size) : "");
}

// "1.36x faster than global"; empty for a baseline.
std::string contrast_text(const Experiment& experiment, const Measurement& measurement) {
  if (!measurement.comparison) return "";
  return difference_text(experiment, measurement, " than " + measurement.comparison->baseline);
}

// How many rounds were timed, how wide the intervals are and how far the controls strayed.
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

doc::Table bars_table(const Experiment& experiment) {
  double scale = kTinyFigure;
  for (const Measurement& each : experiment.measurements) scale = std::max(scale, each.value.high);
  doc::Table table{.head = {"variant", "median", "+/-", "", "comparison"}, .figures = {1, 2}};
  for (const Measurement& each : experiment.measurements) {
    const Estimate& value = each.value;
    doc::Cell bar;
    bar.bar = {share_of(value.median, 0, scale),
               each.comparison ? doc::Tone::note : doc::Tone::faint,
               std::pair(share_of(value.low, 0, scale), share_of(value.high, 0, scale))};
    const double percent = std::min(999.0, std::ceil(100 * std::abs(uncertainty(value))));
    table.rows.push_back({sized_variant(each.variant, each.size),
                          figure_text(value.median),
                          {fmt::format("{:.0f}%", percent), doc::Tone::faint},
                          bar,
                          contrast_text(experiment, each)});
  }
  return table;
}

// An experiment's points by size and by variant. It is empty for an experiment drawn as bars.
struct CurveGrid {
  std::vector<std::string> variants;
  std::map<std::uint64_t, std::array<const Measurement*, kMostCurves>> rows;
  double least = std::numeric_limits<double>::max();  // of the medians, and above zero
  double most = kTinyFigure;
};

CurveGrid curve_grid(const Experiment& experiment) {
  CurveGrid grid;
  for (const Measurement& point : experiment.measurements) {
    const auto column = static_cast<std::size_t>(
        std::find(grid.variants.begin(), grid.variants.end(), point.variant) -
        grid.variants.begin());
    if (!point.size || column == kMostCurves) return {};
    if (column == grid.variants.size()) grid.variants.push_back(point.variant);
    grid.rows[*point.size].at(column) = &point;
    grid.least = std::min(grid.least, std::max(point.value.median, kTinyFigure));
    grid.most = std::max(grid.most, point.value.median);
  }
  return grid;
}

doc::Blocks curve_blocks(const Experiment& experiment, const CurveGrid& grid, Detail detail) {
  // At least a factor of 8, so that noise on a flat curve does not look like a slope.
  const double bottom = std::log(is_cost(experiment) ? grid.least : grid.least / 2);
  const double top = std::max(std::log(grid.most), bottom + std::log(8.0));
  doc::Chart chart{experiment.title};
  doc::Table table{.head = {"size"}, .figures = {0}};
  for (const std::string& variant : grid.variants) {
    chart.curves.push_back({variant});
    table.figures.push_back(table.head.size());
    table.head.emplace_back(variant);
  }
  table.head.emplace_back(detail == Detail::brief ? "log scale" : "");
  table.head.emplace_back();
  for (const auto& [size, points] : grid.rows) {
    doc::Row& row = table.rows.emplace_back(1, scaled_bytes(size));
    for (std::size_t i = 0; i < grid.variants.size(); ++i) {
      doc::Cell& cell = row.emplace_back();
      if (points.at(i) == nullptr) continue;
      const Estimate& value = points.at(i)->value;
      const std::string exact =
          fmt::format("{} ({})", figure_text(value.median), interval_text(value));
      cell.text = detail == Detail::brief ? figure_text(value.median) : exact;
      chart.curves[i].points.push_back({chart.ticks.size(), value.median, value.low, value.high,
                                        sized_variant(grid.variants[i], size) + ": " + exact});
    }
    row.emplace_back();
    if (points[0] != nullptr && detail == Detail::brief) {
      row.back().bar = {share_of(std::log(points[0]->value.median), bottom, top)};
    }
    const bool is_step = contains(experiment.steps, size);
    row.emplace_back(is_step ? "then a step" : "", doc::Tone::note);
    if (is_step) chart.steps.push_back(chart.ticks.size());
    chart.ticks.push_back(scaled_bytes(size));
  }
  if (detail != Detail::wide) return {std::move(table)};
  return {std::move(chart), doc::Section{"Figures", {std::move(table)}, true}};
}

doc::Section experiment_section(const Experiment& experiment, Detail detail) {
  doc::Section section{fmt::format("{} ({})", experiment.title, experiment.unit)};
  if (experiment.measurements.empty()) {
    section.blocks = {doc::Paragraph{"No result: " + experiment.reason, doc::Tone::warning}};
    return section;
  }
  const CurveGrid grid = curve_grid(experiment);
  section.blocks = grid.rows.empty() ? doc::Blocks{bars_table(experiment)}
                                     : curve_blocks(experiment, grid, detail);
  section.blocks.emplace_back(doc::Paragraph{method_remark(experiment), doc::Tone::faint});
  return section;
}

doc::Section benchmark_section(const Benchmark& benchmark, const Device& device, Detail detail) {
  doc::Section section{fmt::format("{} on {}: timed by the {}'s clock, in {:.1f} s",
                                   benchmark.probe, device.id, name_of(benchmark.clock),
                                   benchmark.seconds)};
  for (const Experiment& each : benchmark.experiments) {
    section.blocks.emplace_back(experiment_section(each, detail));
  }
  doc::Table conclusions;
  for (const Conclusion& each : benchmark.conclusions) {
    conclusions.rows.push_back({each.id, doc::prose(each.message)});
  }
  if (!conclusions.rows.empty()) {
    section.blocks.emplace_back(doc::Section{"Conclusions", {std::move(conclusions)}});
  }
  return section;
}

doc::Section answers_section(const PlacedDevice& placed) {
  doc::Table table{.head = {"question", "answer", "to do"}};
  for (const Benchmark& benchmark : placed.device->benchmarks) {
    for (const Conclusion& each : benchmark.conclusions) {
      table.rows.push_back(
          {each.id,
           {each.answer, each.answer == "inconclusive" ? doc::Tone::warning : doc::Tone::note},
           doc::prose(each.advice)});
    }
  }
  if (table.rows.empty()) return {device_title(placed), {doc::Paragraph{"No conclusions."}}};
  return {device_title(placed), {std::move(table)}};
}

}  // namespace

doc::Document bench_view(const Report& report, Detail detail) {
  const std::vector<PlacedDevice> devices = placed_devices(report);
  if (devices.empty()) return no_device_view(report);
  doc::Document view{"OpenCL benchmarks", notices(report)};
  for (const PlacedDevice& placed : devices) view.blocks.emplace_back(answers_section(placed));
  for (const PlacedDevice& placed : devices) {
    for (const Benchmark& each : placed.device->benchmarks) {
      view.blocks.emplace_back(benchmark_section(each, *placed.device, detail));
    }
  }
  return view;
}

}  // namespace clprobe
