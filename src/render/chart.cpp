#include "render/chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "render/escape.h"

namespace clprobe {
namespace {

class Plot {
 public:
  explicit Plot(const doc::Chart& chart) : chart_(chart) {
    for (const doc::Chart::Curve& curve : chart.curves) {
      for (const doc::Chart::Point& point : curve.points) {
        const double octave = std::log2(std::clamp(point.y, 1e-9, 1e18));
        lowest_ = std::min(lowest_, std::floor(octave - 0.1));
        highest_ = std::max(highest_, std::ceil(octave + 0.1));
      }
    }
  }

  std::string markup() const {
    std::string content = axes();
    std::string legend;
    for (std::size_t i = 0; i < chart_.curves.size(); ++i) {
      content += curve(i);
      legend += fmt::format(R"(<span class="series-{}"><i></i> {}</span>)", i,
                            html_text(chart_.curves[i].name));
    }
    return fmt::format(
        "<figure><svg viewBox=\"0 0 {:.0f} {:.0f}\" role=\"img\" aria-label=\"{}\">\n{}</svg>\n"
        "<figcaption>{}</figcaption></figure>\n",
        kRight + 10, kBottom + 24, html_text(chart_.title), content, legend);
  }

 private:
  static constexpr double kLeft = 56;
  static constexpr double kRight = 670;
  static constexpr double kTop = 20;
  static constexpr double kBottom = 250;
  static constexpr std::size_t kMostTicks = 10;

  static std::string label(double x, double y, std::string_view anchor, std::string_view text) {
    return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor,
                       html_text(text));
  }

  static std::string line(std::string_view kind, double x1, double y1, double x2, double y2) {
    return fmt::format(R"(<path class="{}" d="M{:.1f} {:.1f}L{:.1f} {:.1f}"/>)", kind, x1, y1, x2,
                       y2);
  }

  double x_of(std::size_t tick, double past = 0) const {
    return kLeft + (kRight - kLeft) * (static_cast<double>(tick) + 0.5 + past) /
                       static_cast<double>(chart_.ticks.size());
  }

  double y_of(double figure) const {
    return kBottom - (kBottom - kTop) * share_of(std::log2(figure), lowest_, highest_);
  }

  std::string axes() const {
    std::string out;
    const auto octaves = static_cast<int>(highest_ - lowest_);
    for (int octave = 0; octave <= octaves; octave += octaves / int{kMostTicks} + 1) {
      const double figure = std::exp2(lowest_ + octave);
      out += line("grid", kLeft, y_of(figure), kRight, y_of(figure)) +
             label(kLeft - 6, y_of(figure) + 4, "end", fmt::format("{:g}", figure));
    }
    const std::size_t count = chart_.ticks.size();
    for (std::size_t tick = 0; tick < count; tick += (count - 1) / kMostTicks + 1) {
      out += label(x_of(tick), kBottom + 17, "middle", chart_.ticks[tick]);
    }
    for (const std::size_t tick : chart_.steps) {
      const double x = x_of(tick, 0.5);
      out += line("step", x, kTop, x, kBottom) + label(x, kTop - 7, "middle", "step");
    }
    return out + "\n";
  }

  std::string curve(std::size_t index) const {
    std::string points;
    std::string marks;
    for (const doc::Chart::Point& point : chart_.curves[index].points) {
      const double x = x_of(point.x);
      points += fmt::format("{:.1f},{:.1f} ", x, y_of(point.y));
      marks += line("range", x, y_of(point.low), x, y_of(point.high)) +
               fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}"><title>{}</title></circle>)",
                           x, y_of(point.y), index == 0 ? 4 : 2.5, html_text(point.label));
    }
    return fmt::format("<g class=\"series-{}\"><polyline points=\"{}\"/>{}</g>\n", index, points,
                       marks);
  }

  const doc::Chart& chart_;
  double lowest_ = 64;  // these two are whole powers of two, as their exponents
  double highest_ = -64;
};

}  // namespace

std::string chart_markup(const doc::Chart& chart) { return Plot(chart).markup(); }

double share_of(double figure, double from, double to) {
  const double share = (figure - from) / (to - from);
  return std::isnan(share) ? 0 : std::clamp(share, 0.0, 1.0);
}

}  // namespace clprobe
