#include "render/bench_markdown.h"

#include <fmt/core.h>

#include "bench/figures.h"
#include "model/units.h"
#include "render/bench_rows.h"
#include "render/escape.h"

namespace clprobe {
namespace {

std::string median_and_interval(const Estimate& estimate) {
  return fmt::format("{} ({})", figure_text(estimate.median), interval_text(estimate));
}

std::string markdown_curves(const Experiment& experiment, const CurveGrid& grid) {
  std::string out = "| Size |";
  std::string rule = "\n|---|";
  for (const std::string& variant : grid.variants) {
    out += " " + markdown_text(variant) + " |";
    rule += "--:|";
  }
  out += rule + "\n";
  for (std::size_t i = 0; i < grid.sizes.size(); ++i) {
    out += fmt::format("| {}{} |", scaled_bytes(grid.sizes[i]),
                       is_step(experiment, grid.sizes[i]) ? ", then a step" : "");
    for (const Measurement* point : grid.rows[i]) {
      out += point != nullptr ? " " + median_and_interval(point->value) + " |" : " |";
    }
    out += "\n";
  }
  return out;
}

std::string markdown_bars(const Experiment& experiment) {
  std::string out = "| Variant | Median (95% interval) | Comparison |\n|---|--:|---|\n";
  for (const Measurement& each : experiment.measurements) {
    out += fmt::format("| {} | {} | {} |\n", markdown_text(variant_label(each)),
                       median_and_interval(each.value), markdown_text(contrast_text(each)));
  }
  return out;
}

std::string markdown_experiment(const Experiment& experiment) {
  const std::string heading = "**" + markdown_text(experiment_heading(experiment)) + "**\n\n";
  if (experiment.measurements.empty()) {
    return heading + "No result: " + markdown_text(experiment.reason) + "\n\n";
  }
  const CurveGrid grid = curve_grid(experiment);
  return heading +
         (grid.rows.empty() ? markdown_bars(experiment) : markdown_curves(experiment, grid)) +
         "\n" + method_remark(experiment) + "\n\n";
}

}  // namespace

std::string markdown_benchmarks(const Device& device) {
  if (device.benchmarks.empty()) return "";
  std::string conclusions;
  std::string figures;
  for (const Benchmark& benchmark : device.benchmarks) {
    for (const Conclusion& each : benchmark.conclusions) {
      conclusions += fmt::format("- **{}**: {} *To do:* {}\n", markdown_text(each.id),
                                 markdown_text(each.message), markdown_text(each.advice));
    }
    figures += fmt::format("<details><summary>{}: {}</summary>\n\n", html_text(benchmark.probe),
                           clock_remark(benchmark));
    for (const Experiment& each : benchmark.experiments) figures += markdown_experiment(each);
    figures += "</details>\n\n";
  }
  return fmt::format("### Benchmarks of {}\n\n{}\n{}", markdown_text(device.id + " " + device.name),
                     conclusions.empty() ? "No conclusions.\n" : conclusions, figures);
}

}  // namespace clprobe
