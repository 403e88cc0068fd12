#include "render/table.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <vector>

#include "model/text.h"
#include "model/units.h"
#include "render/device_rows.h"
#include "render/portable.h"

namespace clprobe {
namespace {

constexpr std::size_t kNameColumn = 22;
constexpr std::size_t kFigureColumn = 17;
constexpr std::size_t kVerdictColumn = 13;

// A row's last cell wraps under itself.
std::string table_row(const std::string& cells, std::size_t cells_width, std::string_view remark) {
  const std::string lines = paragraph(remark, cells_width);
  if (lines.empty()) return cells.substr(0, cells.find_last_not_of(' ') + 1) + "\n";
  return cells + lines.substr(cells_width);
}

std::string figure_cell(const LimitResult& limit, const std::optional<std::uint64_t>& figure) {
  return figure
             ? figure_text({.unit = limit.unit, .reported = limit.reported, .works = limit.works},
                           *figure)
             : "-";
}

Ink ink_of_row(const ResultRow& row) {
  return std::array{Ink::dim, Ink::green, Ink::cyan, Ink::yellow, Ink::red}.at(
      static_cast<std::size_t>(row.tone));
}

std::string limit_row(const std::array<std::string, 5>& cells, Ink ink, const Style& style) {
  const auto& [name, reported, works, verdict, remark] = cells;
  const std::string left = "  " + pad_right(printable(name), kNameColumn - 2) +
                           pad_left(reported, kFigureColumn) + " " +
                           pad_left(works, kFigureColumn) + "  ";
  const std::string padding(kVerdictColumn - std::min(kVerdictColumn - 1, verdict.size()), ' ');
  const std::size_t width = display_width(left) + verdict.size() + padding.size();
  const std::string row = left + style.paint(ink, verdict) + padding;
  if (width + 12 > kTableWidth) return row + "\n" + paragraph(remark, kNameColumn);
  return table_row(row, width, remark);
}

// The reason in a few words; the findings below the table have it in full.
std::string short_remark(const LimitResult& limit) {
  std::vector<std::string> parts;
  if (limit.failure && limit.verdict != Verdict::inconclusive) {
    const Failure& failure = *limit.failure;
    const std::string how = failure.kind == FailureKind::error && failure.code
                                ? fmt::format("error {}", *failure.code)
                                : replace_all(name_of(failure.kind), "-", " ");
    parts.push_back(limit.exact ? "then " + how
                                : fmt::format("{} at {}", how, figure_cell(limit, failure.size)));
  } else if (limit.stopped_by != Stop::none) {
    parts.push_back(replace_all(name_of(limit.stopped_by), "-", " "));
  }
  if (limit.works) parts.emplace_back(limit.coverage == Coverage::full ? "full" : "sampled");
  return join(parts, "; ");
}

std::string limit_rows(const Device& device, const Style& style) {
  std::string out = style.paint(
      Ink::dim,
      "  " + std::string(trim(limit_row({"limit", "reported", "works", "verdict", "check"},
                                        Ink::plain, Style{}))));
  out += "\n";
  const std::vector<ResultRow> rows = limit_results(device);
  for (std::size_t i = 0; i < device.limits.size(); ++i) {
    const LimitResult& limit = device.limits[i];
    out +=
        limit_row({limit.probe, figure_cell(limit, limit.reported), figure_cell(limit, limit.works),
                   std::string(name_of(limit.verdict)), short_remark(limit)},
                  ink_of_row(rows[i]), style);
  }
  return out;
}

// A row for each probe that needs a word of explanation, and one list for each other result.
std::string feature_rows(const Device& device, const Style& style) {
  std::string out;
  const auto add_row = [&](Support result, Ink ink, std::string_view text) {
    out += table_row("  " + style.paint(ink, pad_right(name_of(result), kVerdictColumn)) + " ",
                     kVerdictColumn + 3, text);
  };
  for (const Support result : {Support::works, Support::unsupported, Support::ignored,
                               Support::rejected, Support::inconclusive}) {
    std::vector<std::string> probes;
    for (const FeatureResult& feature : device.features) {
      if (feature.result == result) probes.push_back(feature.probe);
    }
    if (!probes.empty())
      add_row(result, result == Support::works ? Ink::green : Ink::dim, join(probes, ", "));
  }
  const std::vector<ResultRow> rows = feature_results(device);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const FeatureResult& feature = device.features[i];
    if (feature.result != Support::broken) continue;
    add_row(feature.result, ink_of_row(rows[i]), feature.probe + " - " + feature.reason);
  }
  return style.paint(Ink::dim, "  features and compiler") + "\n" + out;
}

std::string device_heading(const Platform& platform, const Device& device, const Style& style) {
  std::vector<std::string> facts{std::string(name_of(device_type(device.properties))),
                                 platform.name};
  if (const auto version = opencl_version(device.properties)) {
    facts.push_back("OpenCL " + version->text());
  }
  if (const auto driver = device.properties.text("CL_DRIVER_VERSION")) {
    facts.push_back("driver " + std::string(trim(*driver)));
  }
  if (platform.hidden) facts.emplace_back("hidden from applications");
  return style.paint(Ink::bold, trim(paragraph(device.id + " " + device.name, 0))) + "\n" +
         paragraph(join(facts, ", "), 2);
}

}  // namespace

std::string render_table(const Report& report, const Style& style) {
  std::string out;
  for (const Platform& platform : report.platforms) {
    for (const Device& device : platform.devices) {
      out += device_heading(platform, device, style) + "\n";
      if (!device.limits.empty()) out += limit_rows(device, style) + "\n";
      if (!device.features.empty()) out += feature_rows(device, style) + "\n";
    }
  }
  if (out.empty()) out = "No OpenCL device to work on.\n\n";
  return out + render_portable_limits(report, style) + render_findings(report, style);
}

}  // namespace clprobe
