#include "render/markdown.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>
#include <vector>

#include "model/text.h"
#include "model/units.h"
#include "render/bench_markdown.h"
#include "render/device_rows.h"
#include "render/escape.h"
#include "render/overview.h"

namespace clprobe {
namespace {

// No one text may use up the room, however much its escapes make it grow.
std::string escaped_within(std::string_view text, std::size_t bytes) {
  for (std::size_t kept = bytes;; kept /= 2) {
    std::string escaped = markdown_text(shortened(text, kept));
    if (escaped.size() <= 2 * bytes) return escaped;
  }
}

// For a name, and for a sentence or a list.
std::string brief(std::string_view text) { return escaped_within(text, 300); }
std::string at_length(std::string_view text) { return escaped_within(text, 4000); }

std::string markdown_row(const std::vector<std::string>& cells) {
  return "| " + join(cells, " | ") + " |\n";
}

std::string markdown_head(const std::vector<std::string>& titles) {
  return markdown_row(titles) + markdown_row(std::vector<std::string>(titles.size(), "---"));
}

std::string folded(std::string_view summary, const std::string& body) {
  return fmt::format("<details><summary>{}</summary>\n\n{}\n</details>\n\n",
                     html_text(shortened(summary, 400)), body);
}

// Hands out the room in the order in which it is asked for, so ask for what matters most first.
class Room {
 public:
  // The pieces `make(0)` to `make(count - 1)`, up to the first that does not fit in `most` bytes.
  std::string fill(std::string_view what, std::size_t count, std::size_t most,
                   const std::function<std::string(std::size_t)>& make) {
    std::string text;
    for (std::size_t i = 0; i < count; ++i) {
      const std::string piece = make(i);
      if (text.size() + piece.size() > std::min(most, left_)) {
        left_out_.push_back(fmt::format("{} ({} of {})", what, grouped(count - i), grouped(count)));
        break;
      }
      text += piece;
    }
    left_ -= text.size();
    return text;
  }

  std::string what_is_left_out() const {
    if (left_out_.empty()) return "";
    return fmt::format("_Left out for length: {}. The JSON report has everything._\n",
                       join(left_out_, ", "));
  }

 private:
  // The rest is for headings and for the line above.
  std::size_t left_ = kMarkdownLimit - 5000;
  std::vector<std::string> left_out_;
};

std::string markdown_finding(const MergedFinding& group) {
  const Finding& finding = *group.finding;
  std::string text = fmt::format("- **{}: {}**", name_of(finding.severity), brief(finding.id));
  if (!group.place.empty()) text += " on " + brief(group.place);
  text += "<br>" + at_length(finding.message);
  if (!finding.advice.empty()) text += "<br>_To do:_ " + at_length(finding.advice);
  return text + "\n";
}

std::string markdown_device(const PlacedDevice& placed, bool is_first) {
  std::vector<std::string> titles{"Device"};
  std::vector<std::string> cells{brief(device_title(*placed.device))};
  for (const Fact& fact : device_facts(placed)) {
    titles.push_back(fact.label);
    cells.push_back(fact.value.empty() ? "unknown" : brief(fact.value));
  }
  return (is_first ? "\n### Devices\n\n" + markdown_head(titles) : "") + markdown_row(cells);
}

// "20 verified, 1 below".
std::string result_counts(const std::vector<ResultRow>& rows) {
  std::map<std::string_view, std::size_t> counts;
  for (const ResultRow& row : rows) ++counts[row.result];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [result, count] : counts) parts.push_back(fmt::format("{} {}", count, result));
  return join(parts, ", ");
}

std::string markdown_result(const ResultRow& row) {
  return row.tone > Tone::note ? "**" + row.result + "**" : row.result;
}

std::string markdown_limits(const Device& device) {
  const std::vector<ResultRow> rows = limit_results(device);
  if (rows.empty()) return "";
  std::string table = markdown_head({"Limit", "Reported", "Works", "Verdict", "Remark"});
  for (const ResultRow& row : rows) {
    table += markdown_row({brief(row.name), row.reported ? figure_text(row, *row.reported) : "",
                           row.works ? figure_text(row, *row.works) : "", markdown_result(row),
                           at_length(row.remark)});
  }
  return folded(fmt::format("Limits of {}: {}", device_title(device), result_counts(rows)), table);
}

std::string markdown_features(const Device& device) {
  const std::vector<ResultRow> rows = feature_results(device);
  if (rows.empty()) return "";
  std::string table = markdown_head({"Feature", "Result", "Remark"});
  for (const ResultRow& row : rows) {
    table += markdown_row({brief(row.name), markdown_result(row), at_length(row.remark)});
  }
  return folded(fmt::format("Features of {}: {}", device_title(device), result_counts(rows)),
                table);
}

std::string markdown_machine(const Report& report) {
  std::string list;
  for (const Fact& fact : machine_facts(report)) {
    list += fmt::format("- {}: {}\n", fact.label, at_length(fact.value));
  }
  return list.empty() ? "" : folded("Host and drivers", list);
}

// For a twin of an earlier device, only the rows that differ.
std::string markdown_properties(const Device& device, const Device& twin) {
  std::map<std::string, std::string> known;
  if (&twin != &device) {
    for (PropertyRow& row : property_rows(twin.properties, twin.failed_queries)) {
      known[row.name] = std::move(row.value);
    }
  }
  std::string rows;
  for (const PropertyRow& row : property_rows(device.properties, device.failed_queries)) {
    const auto same = known.find(row.name);
    if (same == known.end() || same->second != row.value) {
      rows += markdown_row({brief(row.name), at_length(row.value)});
    }
    if (same != known.end()) known.erase(same);
  }
  for (const auto& missing : known) rows += markdown_row({brief(missing.first), "unknown"});
  return folded("Properties of " + device_title(device) +
                    (&twin == &device ? "" : ", where they differ from " + twin.id),
                rows.empty() ? "None.\n" : markdown_head({"Property", "Value"}) + rows);
}

std::string markdown_logs(const Report& report, Room& room) {
  Facts logs = driver_logs(report);
  for (const Device* device : report.devices()) {
    for (Fact& log : probe_logs(*device)) logs.push_back(std::move(log));
  }
  return room.fill("logs", logs.size(), 12'000, [&](std::size_t i) {
    return folded("Log of " + logs[i].label, html_lines(tail(logs[i].value, 2000)) + "\n");
  });
}

}  // namespace

std::string render_markdown(const Report& report) {
  const std::vector<MergedFinding> findings = merged_findings(report);
  const std::vector<PlacedDevice> devices = placed_devices(report);
  Room room;

  std::string out = "## OpenCL report\n\n" + brief(provenance(report)) + "\n\n";
  if (!report.complete) out += "**This report is incomplete.**\n\n";
  out += room.fill("remarks", report.remarks.size(), 9000,
                   [&](std::size_t i) { return at_length(report.remarks[i]) + "\n\n"; });
  out += "### Findings: " + finding_counts(report) + "\n\n";
  out += room.fill("findings", findings.size(), 35'000,
                   [&](std::size_t i) { return markdown_finding(findings[i]); });
  out += room.fill("devices", devices.size(), 10'000,
                   [&](std::size_t i) { return markdown_device(devices[i], i == 0); });
  out += devices.empty() ? "\nNo OpenCL device to work on.\n\n" : "\n";

  const std::string machine = room.fill("host and drivers", 1, 10'000,
                                        [&](std::size_t) { return markdown_machine(report); });
  out += room.fill("devices' results", devices.size(), kMarkdownLimit, [&](std::size_t i) {
    return markdown_limits(*devices[i].device) + markdown_features(*devices[i].device) +
           markdown_benchmarks(*devices[i].device);
  });
  out += markdown_logs(report, room);
  std::map<std::pair<const Platform*, std::string_view>, const Device*> first_of_name;
  out += room.fill("devices' properties", devices.size(), kMarkdownLimit, [&](std::size_t i) {
    const auto [platform, device] = devices[i];
    const Device* twin = first_of_name.try_emplace({platform, device->name}, device).first->second;
    return markdown_properties(*device, *twin);
  });
  return out + machine + room.what_is_left_out();
}

}  // namespace clprobe
