#include "render/bench_table.h"

#include <fmt/core.h>

#include <cmath>

#include "bench/figures.h"
#include "bench/statistics.h"
#include "model/text.h"
#include "model/units.h"
#include "render/bench_rows.h"
#include "render/escape.h"

namespace clprobe {
namespace {

constexpr std::size_t kBenchIndent = 4;
constexpr std::size_t kBenchLabel = 30;
constexpr std::size_t kBenchFigure = 10;
constexpr std::size_t kBenchBar = 15;
constexpr std::size_t kBenchCurve = 26;
constexpr std::size_t kAnswerIndent = 22;

std::string bench_heading(std::string_view text, std::size_t indent, Ink ink, const Style& style) {
  return std::string(indent, ' ') + style.paint(ink, trim(paragraph(text, indent))) + "\n";
}

std::string bench_cell(std::string_view text, std::size_t width) {
  const std::string shown = printable(text);
  return display_width(shown) <= width ? shown : shortened(shown, width - 1);
}

std::string bench_line(const std::string& cells) {
  return std::string(kBenchIndent, ' ') + cells.substr(0, cells.find_last_not_of(' ') + 1) + "\n";
}

std::string text_bar(double share, std::size_t width, const Style& style) {
  const auto length =
      1 + static_cast<std::size_t>(std::lround(share * static_cast<double>(width - 1)));
  return style.paint(Ink::cyan, std::string(length, '#')) + std::string(width - length, ' ');
}

std::string bar_lines(const Experiment& experiment, const Style& style) {
  constexpr std::size_t kRemarkAt = kBenchIndent + kBenchLabel + kBenchFigure + 9 + kBenchBar + 2;
  const double scale = bar_scale(experiment);
  std::string out;
  for (const Measurement& each : experiment.measurements) {
    const std::string spread = fmt::format(
        "+/-{:.0f}%", std::min(999.0, std::ceil(100 * std::abs(uncertainty(each.value)))));
    out += bench_line(pad_right(bench_cell(variant_label(each), kBenchLabel), kBenchLabel) +
                      pad_left(figure_text(each.value.median), kBenchFigure) + " " +
                      style.paint(Ink::dim, pad_right(spread, 8)) +
                      text_bar(share_between(each.value.median, 0, scale), kBenchBar, style) +
                      "  " + bench_cell(contrast_text(each), kTableWidth - kRemarkAt));
  }
  return out;
}

// A variant's name takes two lines, so that its column can be narrow.
std::string curve_headings(const CurveGrid& grid, const Style& style) {
  std::string upper(kBenchFigure, ' ');
  std::string lower = pad_left("size", kBenchFigure);
  for (const std::string& variant : grid.variants) {
    const std::size_t space = variant.rfind(' ');
    const std::string first = space == std::string::npos ? "" : variant.substr(0, space);
    upper += pad_left(bench_cell(first, kBenchFigure - 1), kBenchFigure);
    lower += pad_left(bench_cell(variant.substr(space + 1), kBenchFigure - 1), kBenchFigure);
  }
  lower += "  " + bench_cell(grid.variants.front(), kBenchCurve - 11) + ", log scale";
  return style.paint(Ink::dim, (trim(upper).empty() ? "" : bench_line(upper)) + bench_line(lower));
}

std::string curve_lines(const Experiment& experiment, const CurveGrid& grid, const Style& style) {
  // At least a factor of 8, so that noise on a flat curve does not look like a slope.
  const double top = std::log(grid.most);
  const double bottom = is_cost(experiment) ? std::log(grid.least) : std::log(grid.least / 2);
  const double span = std::max(top - bottom, std::log(8.0));
  std::string out = curve_headings(grid, style);
  for (std::size_t i = 0; i < grid.sizes.size(); ++i) {
    std::string cells = pad_left(scaled_bytes(grid.sizes[i]), kBenchFigure);
    for (const Measurement* point : grid.rows[i]) {
      cells += pad_left(point != nullptr ? figure_text(point->value.median) : "", kBenchFigure);
    }
    if (const Measurement* first = grid.rows[i].front()) {
      const double share = share_between(std::log(first->value.median), bottom, bottom + span);
      cells += "  " + text_bar(share, kBenchCurve, style);
    }
    if (is_step(experiment, grid.sizes[i])) cells += style.paint(Ink::yellow, " <- step");
    out += bench_line(cells);
  }
  return out;
}

std::string experiment_lines(const Experiment& experiment, const Style& style) {
  const std::string heading = bench_heading(experiment_heading(experiment), 2, Ink::plain, style);
  if (experiment.measurements.empty()) {
    return heading +
           bench_heading("No result: " + experiment.reason, kBenchIndent, Ink::yellow, style);
  }
  const CurveGrid grid = curve_grid(experiment);
  return heading +
         (grid.rows.empty() ? bar_lines(experiment, style) : curve_lines(experiment, grid, style)) +
         bench_heading(method_remark(experiment), kBenchIndent, Ink::dim, style);
}

std::string conclusion_lines(const Conclusion& conclusion, const Style& style) {
  const std::string id = pad_right(bench_cell(conclusion.id, kAnswerIndent - 3), kAnswerIndent - 2);
  std::string out = "  " + style.paint(Ink::bold, id) +
                    std::string(trim(paragraph(conclusion.message, kAnswerIndent))) + "\n";
  if (!conclusion.advice.empty()) out += paragraph("To do: " + conclusion.advice, kAnswerIndent);
  return out;
}

std::string device_bench_lines(const Device& device, const Style& style) {
  std::string out;
  std::string conclusions;
  for (const Benchmark& benchmark : device.benchmarks) {
    out += bench_heading(benchmark.probe + ": " + clock_remark(benchmark), 0, Ink::bold, style);
    for (const Experiment& each : benchmark.experiments)
      out += experiment_lines(each, style) + "\n";
    for (const Conclusion& each : benchmark.conclusions)
      conclusions += conclusion_lines(each, style);
  }
  const std::string title =
      fmt::format("Conclusions for {}{}", device.id, conclusions.empty() ? ": none" : "");
  return out + bench_heading(title, 0, Ink::bold, style) + conclusions;
}

}  // namespace

std::string render_bench_table(const Report& report, const Style& style) {
  if (report.devices().empty()) {
    return "No OpenCL device to work on.\n\n" + render_findings(report, style);
  }
  std::vector<std::string> parts;
  for (const Platform& platform : report.platforms) {
    for (const Device& device : platform.devices) {
      const std::string name = fmt::format("{} {} ({})", device.id, device.name, platform.name);
      parts.push_back(bench_heading(name, 0, Ink::bold, style) + "\n" +
                      device_bench_lines(device, style));
    }
  }
  if (!report.complete) parts.push_back(style.paint(Ink::yellow, "This report is incomplete.\n"));
  for (const std::string& remark : report.remarks) parts.push_back(paragraph(remark, 0));
  return join(parts, "\n");
}

}  // namespace clprobe
