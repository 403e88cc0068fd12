// The tables that put devices side by side.

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "model/text.h"
#include "render/device_rows.h"
#include "render/escape.h"
#include "render/html_sections.h"

namespace clprobe {
namespace {

// More devices get further tables, which keeps a fleet's page linear in size.
constexpr std::size_t kMostColumns = 12;

std::string comparison_row(const ComparisonRow& row, DeviceColumns devices) {
  if (row.is_title) {  // it names the devices again, since the table's head scrolls away
    std::string markup = "<tr class=\"title\"><th>" + row.heading + "</th>";
    for (const PlacedDevice& placed : devices) {
      markup +=
          "<td>" + (devices.size() > 1 ? html_text(device_title(*placed.device)) : "") + "</td>";
    }
    return markup + "</tr>\n";
  }
  const bool alike = std::equal(row.cells.begin() + 1, row.cells.end(), row.cells.begin());
  std::string markup = fmt::format("<tr{}><th scope=\"row\">{}</th>",
                                   alike ? "" : " class=\"differs\"", row.heading);
  for (const std::string& cell : row.cells) {
    markup += cell.empty() ? "<td class=\"unknown\">unknown</td>" : "<td>" + cell + "</td>";
  }
  return markup + "</tr>\n";
}

std::string comparison_table(DeviceColumns devices, const std::vector<ComparisonRow>& rows,
                             std::string_view scale) {
  std::string markup = fmt::format(
      "<div class=\"scroll\" tabindex=\"0\"><table style=\"--columns:{}\">\n<thead><tr><td></td>",
      devices.size());
  for (const PlacedDevice& placed : devices) {
    markup += fmt::format("<th scope=\"col\">{}<small>{}</small>{}</th>",
                          html_text(device_title(*placed.device)),
                          html_text(shortened(placed.platform->name, 100)), scale);
  }
  markup += "</tr></thead>\n<tbody>\n";
  for (const ComparisonRow& row : rows) markup += comparison_row(row, devices);
  return markup + "</tbody></table></div>\n";
}

std::vector<ComparisonRow> fact_comparison(DeviceColumns devices) {
  std::vector<ComparisonRow> rows;
  for (const PlacedDevice& placed : devices) {
    const Facts facts = device_facts(placed);
    rows.resize(facts.size());
    for (std::size_t i = 0; i < facts.size(); ++i) {
      rows[i].heading = facts[i].label;
      rows[i].cells.push_back(html_text(shortened(facts[i].value, 300)));
    }
  }
  return rows;
}

// A long list, such as the extensions, starts folded.
std::string property_cell(const std::string& value) {
  constexpr std::size_t kLongValue = 200;
  if (value.size() <= kLongValue) return html_text(value);
  return fmt::format("<details><summary>{}</summary>{}</details>", html_text(shortened(value, 40)),
                     html_text(value));
}

std::vector<ComparisonRow> property_comparison(DeviceColumns devices) {
  struct Line {
    std::string group;
    ComparisonRow row;
  };
  std::map<std::tuple<Scope, std::size_t, std::string>, Line> lines;
  const auto add = [&](Scope scope, const auto& owner, std::size_t column) {
    for (const PropertyRow& property : property_rows(owner.properties, owner.failed_queries)) {
      Line& line = lines[{scope, property.order, property.name}];
      line.group = scope == Scope::platform ? "Platform" : property.group;
      line.row.heading = fmt::format("{}<code>{}</code>", html_text(property.label),
                                     replace_all(html_text(property.name), "_", "_<wbr>"));
      line.row.cells.resize(devices.size());
      line.row.cells[column] = property_cell(property.value);
    }
  };
  for (std::size_t column = 0; column < devices.size(); ++column) {
    const Platform& platform = *devices[column].platform;
    add(Scope::device, *devices[column].device, column);
    // Only for its first devices: a large platform with many would make the page quadratic.
    if (static_cast<std::size_t>(devices[column].device - platform.devices.data()) < kMostColumns) {
      add(Scope::platform, platform, column);
    }
  }
  std::vector<ComparisonRow> rows;
  std::string group;
  for (auto& [key, line] : lines) {
    if (line.group != group) rows.push_back({html_text(line.group), {}, true});
    group = line.group;
    rows.push_back(std::move(line.row));
  }
  return rows;
}

}  // namespace

std::string comparison_tables(
    DeviceColumns devices, const std::function<std::vector<ComparisonRow>(DeviceColumns)>& rows_of,
    std::string_view scale) {
  std::string markup;
  while (!devices.empty()) {
    const DeviceColumns columns = devices.first(std::min(devices.size(), kMostColumns));
    const std::vector<ComparisonRow> rows = rows_of(columns);
    if (!rows.empty()) markup += comparison_table(columns, rows, scale);
    devices = devices.subspan(columns.size());
  }
  return markup;
}

std::string html_devices(const Report& report) {
  const std::string tables = comparison_tables(placed_devices(report), fact_comparison);
  return tables.empty() ? "<p>No OpenCL device to work on.</p>\n" : tables;
}

std::string html_properties(const Report& report) {
  const std::vector<PlacedDevice> devices = placed_devices(report);
  const std::string tables = comparison_tables(devices, property_comparison);
  if (tables.empty()) return "";
  // The controls stay hidden where scripts do not run.
  return fmt::format(
      "<div id=\"controls\" hidden>"
      "<input id=\"filter\" type=\"search\" placeholder=\"Filter by name or value\" "
      "aria-label=\"Filter properties\">"
      "<label{}><input id=\"differences\" type=\"checkbox\"> Only differences</label>"
      "<output id=\"shown\"></output></div>\n{}",
      devices.size() > 1 ? "" : " hidden", tables);
}

}  // namespace clprobe
