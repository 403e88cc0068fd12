#include "render/bench_chart.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "bench/figures.h"
#include "model/units.h"
#include "render/bench_rows.h"
#include "render/escape.h"

namespace clprobe {
namespace {

constexpr double kChartWidth = 680;

std::string svg_text(double x, double y, std::string_view anchor, std::string_view text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor,
                     html_text(shortened(text, 50)));
}

std::string svg_line(std::string_view kind, double x1, double y1, double x2, double y2) {
  return fmt::format(R"(<path class="{}" d="M{:.1f} {:.1f}L{:.1f} {:.1f}"/>)", kind, x1, y1, x2,
                     y2);
}

std::string svg_tooltip(const Experiment& experiment, const Measurement& point) {
  const std::string text =
      fmt::format("{}: {} {} ({}) {}", variant_label(point), figure_text(point.value.median),
                  experiment.unit, interval_text(point.value), contrast_text(point));
  return "<title>" + html_text(text) + "</title>";
}

std::string svg_of(const Experiment& experiment, double height, const std::string& content) {
  return fmt::format(
      "<svg viewBox=\"0 0 {:.0f} {:.0f}\" role=\"img\" aria-label=\"{}\">\n{}</svg>\n", kChartWidth,
      height, html_text(experiment.title), content);
}

std::string bar_chart(const Experiment& experiment) {
  constexpr double kLeft = 210;
  constexpr double kLength = 210;
  constexpr double kRow = 24;
  const double scale = bar_scale(experiment);
  const auto x_of = [&](double figure) {
    return kLeft + kLength * share_between(figure, 0, scale);
  };
  std::string content;
  double y = kRow / 2;
  for (const Measurement& bar : experiment.measurements) {
    content += fmt::format(
        R"(<g class="{}">{}<rect x="{:.0f}" y="{:.1f}" width="{:.1f}" height="14"/></g>)",
        bar.comparison ? "series-1" : "series-0", svg_tooltip(experiment, bar), kLeft, y - 7,
        std::max(1.0, x_of(bar.value.median) - kLeft));
    content += svg_line("interval", x_of(bar.value.low), y, x_of(bar.value.high), y);
    for (const double end : {bar.value.low, bar.value.high}) {
      content += svg_line("interval", x_of(end), y - 4, x_of(end), y + 4);
    }
    content += svg_text(kLeft - 8, y + 4, "end", variant_label(bar)) +
               svg_text(kLeft + kLength + 52, y + 4, "end", figure_text(bar.value.median)) +
               svg_text(kLeft + kLength + 62, y + 4, "start",
                        bar.comparison ? difference_text(*bar.comparison) : "") +
               "\n";
    y += kRow;
  }
  return svg_of(experiment, y - kRow / 2, content);
}

class CurveChart {
 public:
  CurveChart(const Experiment& experiment, const CurveGrid& grid)
      : experiment_(experiment),
        grid_(grid),
        lowest_(std::floor(std::log2(grid.least / 1.1))),
        highest_(std::ceil(std::log2(grid.most) + 0.1)) {}

  std::string markup() const {
    std::string content = axes();
    std::string legend;
    for (std::size_t column = 0; column < grid_.variants.size(); ++column) {
      content += curve(column);
      legend += fmt::format(R"(<span class="series-{}"><i></i> {}</span>)", column,
                            html_text(grid_.variants[column]));
    }
    return svg_of(experiment_, kBottom + 24, content) + "<p class=\"legend\">" + legend + "</p>\n";
  }

 private:
  static constexpr double kLeft = 56;
  static constexpr double kRight = kChartWidth - 10;
  static constexpr double kTop = 20;
  static constexpr double kBottom = 250;
  static constexpr std::size_t kMostTicks = 10;

  // Sizes double, so even spacing is a logarithmic axis.
  double x_of(double row) const {
    return kLeft + (kRight - kLeft) * (row + 0.5) / static_cast<double>(grid_.sizes.size());
  }

  double y_of(double figure) const {
    return kBottom - (kBottom - kTop) * share_between(std::log2(figure), lowest_, highest_);
  }

  std::string axes() const {
    std::string out;
    const auto octaves = static_cast<int>(highest_ - lowest_);
    for (int octave = 0; octave <= octaves; octave += octaves / int{kMostTicks} + 1) {
      const double figure = std::exp2(lowest_ + octave);
      out += svg_line("grid", kLeft, y_of(figure), kRight, y_of(figure)) +
             svg_text(kLeft - 6, y_of(figure) + 4, "end", fmt::format("{:g}", figure));
    }
    const std::size_t every = (grid_.sizes.size() - 1) / kMostTicks + 1;
    for (std::size_t row = 0; row < grid_.sizes.size(); ++row) {
      const auto at = static_cast<double>(row);
      if (row % every == 0) {
        out += svg_text(x_of(at), kBottom + 17, "middle", scaled_bytes(grid_.sizes[row]));
      }
      if (!is_step(experiment_, grid_.sizes[row])) continue;
      out += svg_line("step", x_of(at + 0.5), kTop, x_of(at + 0.5), kBottom) +
             svg_text(x_of(at + 0.5), kTop - 7, "middle", "step");
    }
    return out + "\n";
  }

  std::string curve(std::size_t column) const {
    std::string points;
    std::string marks;
    for (std::size_t row = 0; row < grid_.rows.size(); ++row) {
      const Measurement* point = grid_.rows[row][column];
      if (point == nullptr) continue;
      const double x = x_of(static_cast<double>(row));
      const double y = y_of(point->value.median);
      points += fmt::format("{:.1f},{:.1f} ", x, y);
      marks += svg_line("range", x, y_of(point->value.low), x, y_of(point->value.high)) +
               fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}">{}</circle>)", x, y,
                           column == 0 ? 4 : 2.5, svg_tooltip(experiment_, *point));
    }
    return fmt::format("<g class=\"series-{}\"><polyline points=\"{}\"/>{}</g>\n", column, points,
                       marks);
  }

  const Experiment& experiment_;
  const CurveGrid& grid_;
  double lowest_;  // these two are whole powers of two, as their exponents
  double highest_;
};

}  // namespace

std::string bench_chart(const Experiment& experiment) {
  const CurveGrid grid = curve_grid(experiment);
  return grid.rows.empty() ? bar_chart(experiment) : CurveChart(experiment, grid).markup();
}

}  // namespace clprobe
