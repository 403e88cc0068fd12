// The page's sections on what the probes found.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>

#include "render/device_rows.h"
#include "render/escape.h"
#include "render/html_sections.h"

namespace clprobe {
namespace {

// From 1 to a power of 1024, with a grid line at each.
class LogScale {
 public:
  explicit LogScale(const std::vector<PlacedDevice>& devices) {
    for (const PlacedDevice& placed : devices) {
      for (const ResultRow& row : limit_results(*placed.device)) {
        const std::uint64_t most = std::max(row.reported.value_or(0), row.works.value_or(0));
        steps_ = std::max<std::size_t>(steps_, (std::bit_width(most) + 9) / 10);
      }
    }
  }

  std::size_t steps() const { return steps_; }

  double percent(std::uint64_t figure) const {
    return figure == 0 ? 0
                       : 10 * std::log2(static_cast<double>(figure)) / static_cast<double>(steps_);
  }

  std::string axis() const {
    constexpr std::array kTicks{"1", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"};
    std::string ticks;
    for (std::size_t i = 0; i < steps_; ++i) ticks += fmt::format("<span>{}</span>", kTicks.at(i));
    return "<div class=\"axis\" aria-hidden=\"true\">" + ticks + "</div>";
  }

 private:
  std::size_t steps_ = 1;
};

std::string result_badge(const ResultRow& row) {
  return fmt::format("<span class=\"badge {}\">{}</span>", name_of(row.tone), row.result);
}

std::string result_remark(const ResultRow& row) {
  return row.remark.empty() ? "" : "<p class=\"remark\">" + html_text(row.remark) + "</p>";
}

std::string limit_cell(const ResultRow& row, const LogScale& scale) {
  std::string bars;
  std::string figures;
  if (row.reported) {
    bars += fmt::format("<div class=\"reported\" style=\"width:{:.1f}%\"></div>",
                        scale.percent(*row.reported));
    figures = figure_text(row, *row.reported) + (row.works == row.reported ? "" : " reported");
  }
  if (row.works) {
    bars += fmt::format("<div class=\"works {}\" style=\"width:{:.1f}%\"></div>", name_of(row.tone),
                        scale.percent(*row.works));
    if (row.works != row.reported) {
      figures +=
          fmt::format("{}<b>{}</b> works", row.reported ? ", " : "", figure_text(row, *row.works));
    }
  }
  if (!bars.empty()) bars = "<div class=\"bars\" aria-hidden=\"true\">" + bars + "</div>";
  return fmt::format("{}{}{}{}{}", bars, result_badge(row), figures.empty() ? "" : ": ", figures,
                     result_remark(row));
}

// A row for each probe that any of the devices has, in the order in which they first come.
std::vector<ComparisonRow> result_comparison(
    DeviceColumns devices, std::vector<ResultRow> (*results_of)(const Device&),
    const std::function<std::string(const ResultRow&)>& cell_of, const std::string& otherwise) {
  std::vector<ComparisonRow> rows;
  std::map<std::string, std::size_t> indices;
  for (std::size_t column = 0; column < devices.size(); ++column) {
    for (const ResultRow& result : results_of(*devices[column].device)) {
      const auto [entry, is_new] = indices.try_emplace(result.name, rows.size());
      if (is_new) {
        const std::string unit =
            result.unit.empty() ? "" : "<small>" + html_text(result.unit) + "</small>";
        rows.push_back({html_text(result.name) + unit, std::vector(devices.size(), otherwise)});
      }
      rows[entry->second].cells[column] = cell_of(result);
    }
  }
  return rows;
}

}  // namespace

std::string html_limits(const Report& report) {
  const std::vector<PlacedDevice> devices = placed_devices(report);
  const LogScale scale(devices);
  const auto cell_of = [&](const ResultRow& row) { return limit_cell(row, scale); };
  const std::string tables = comparison_tables(
      devices,
      [&](DeviceColumns columns) { return result_comparison(columns, limit_results, cell_of, ""); },
      scale.axis());
  if (tables.empty()) return "";
  return fmt::format(
      "<p class=\"legend\"><span><i class=\"reported\"></i> reported</span>{}"
      "<span>Log scale: each grid line is 1,024 times the one before.</span></p>\n"
      "<div style=\"--steps:{}\">{}</div>\n",
      has_probe_results(report) ? "<span><i class=\"works good\"></i> seen to work</span>" : "",
      scale.steps(), tables);
}

std::string html_features(const Report& report) {
  const auto cell_of = [](const ResultRow& row) { return result_badge(row) + result_remark(row); };
  return comparison_tables(placed_devices(report), [&](DeviceColumns columns) {
    return result_comparison(columns, feature_results, cell_of,
                             result_badge({.result = "not probed"}));
  });
}

}  // namespace clprobe
