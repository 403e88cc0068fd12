// The views of `audit`, `show` and `info`.

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "model/text.h"
#include "render/claims_view.h"
#include "render/escape.h"
#include "render/findings_view.h"
#include "render/gate_table.h"
#include "render/print.h"
#include "render/properties_view.h"
#include "render/results_view.h"
#include "render/verdict.h"

namespace clprobe {
namespace {

constexpr std::ptrdiff_t kLinesForOneDevice = 60;
constexpr std::size_t kMostLesserFindings = 12;
constexpr std::size_t kMostLeadingVerdicts = 12;
constexpr std::size_t kMostListedProbes = 20;

std::string report_title(const Report& report) {
  const std::vector<const Device*> devices = report.devices();
  if (devices.empty()) return "OpenCL report";
  return fmt::format("OpenCL report: {}{}", shortened(trim(devices[0]->name), 100),
                     devices.size() > 1 ? fmt::format(" and {} more", devices.size() - 1) : "");
}

doc::Paragraph unprobed_notice() {
  return {"Nothing was probed: every figure is only what a driver claims.", doc::Tone::warning,
          true};
}

doc::Section verdict_section(const Report& report, const PlacedDevice& placed) {
  const DeviceVerdict verdict = verdict_on(report, *placed.device);
  return {device_title(placed),
          {doc::Paragraph{device_facts(placed), doc::Tone::faint},
           doc::Paragraph{verdict.sentence, verdict.tone, true}, doc::Paragraph{verdict.tally}}};
}

doc::Section results_section(const PlacedDevice& placed, bool is_alone, Detail detail) {
  const Device& device = *placed.device;
  return {is_alone ? "Limits and features" : device_title(placed),
          {limits_table(device, detail),
           features_table(device,
                          detail != Detail::brief || device.features.size() <= kMostListedProbes)}};
}

doc::Section summary_section(const Report& report) {
  doc::Table table;
  for (const PlacedDevice& placed : placed_devices(report)) {
    const DeviceVerdict verdict = verdict_on(report, *placed.device);
    table.rows.push_back({device_title(placed, 42), {verdict.word, verdict.tone}, verdict.summary});
  }
  return {"Summary", {std::move(table)}};
}

doc::Blocks log_folds(const Report& report) {
  doc::Blocks blocks;
  std::set<std::string> shown;
  const auto add = [&](const std::string& title, const std::string& log) {
    if (trim(log).empty() || !shown.insert(log).second) return;
    blocks.emplace_back(doc::Section{"Log of " + title, {log_code(log)}, true});
  };
  for (const Driver& driver : report.drivers) add(driver.library, driver.log);
  for (const Device* device : report.devices()) {
    for (const LimitResult& limit : device->limits) {
      if (limit.failure) add(limit.probe + " on " + device->id, limit.failure->log);
    }
    for (const FeatureResult& feature : device->features) {
      for (const CaseResult& one : shown_cases(feature)) {
        if (one.failure) add(one.id + " on " + device->id, one.failure->log);
      }
    }
  }
  return blocks;
}

// In the order in which Markdown keeps them, where it has no room for all.
doc::Blocks details_of(const Report& report, Detail detail) {
  doc::Table machine = machine_table(report);
  machine.rows.push_back({report.source == Source::imported ? "Imported by" : "Made by",
                          report.tool.name + " " + report.tool.version});
  doc::Section details{"Details", {doc::Section{"Host and drivers", {std::move(machine)}, true}}};
  for (const PlacedDevice& placed : placed_devices(report)) {
    if (placed.device->features.empty()) continue;
    details.blocks.emplace_back(
        doc::Section{"Cases of " + device_title(placed), {cases_table(*placed.device)}, true});
  }
  doc::append(details.blocks, log_folds(report));
  doc::Blocks blocks{std::move(details)};
  doc::append(blocks, detail == Detail::wide ? properties_side_by_side(report)
                                             : property_listing(report, true));
  return blocks;
}

// A deep audit finds more than any one program meets.
doc::Section steps_after_deep_audit(const Report& report) {
  const auto has_fault = [](const Device* device) {
    return std::ranges::any_of(device->findings,
                               [](const Finding& one) { return !one.cause.empty(); });
  };
  if (!report.options.deep || std::ranges::none_of(report.devices(), has_fault)) return {};
  doc::Blocks steps =
      command_blocks("To see whether your kernels use any of it, with this report saved as JSON:",
                     "clprobe kernel FILE.cl --for report.json");
  doc::append(steps,
              command_blocks("To compare their results with other drivers', as `replay` does:",
                             "clprobe watch --replay -- YOUR-PROGRAM"));
  return {"Does any of this touch your program?", std::move(steps)};
}

doc::Blocks probed_blocks(const Report& report, FindingSections findings, Detail detail) {
  const std::vector<PlacedDevice> devices = placed_devices(report);
  doc::Blocks blocks = notices(report);
  // So many verdicts would bury the findings, and might leave Markdown no room for them.
  if (devices.size() > kMostLeadingVerdicts)
    doc::append(blocks, std::exchange(findings.faults, {}));
  doc::Blocks results;
  std::vector<PlacedDevice> unprobed;
  for (const PlacedDevice& placed : devices) {
    blocks.emplace_back(verdict_section(report, placed));
    if (is_probed(*placed.device)) {
      results.emplace_back(results_section(placed, devices.size() == 1, detail));
    } else {
      unprobed.push_back(placed);
    }
  }
  doc::append(results, claims_tables(unprobed, detail));
  if (devices.size() > 1) results = {doc::Section{"Limits and features", std::move(results)}};
  doc::append(blocks, std::move(findings.faults));
  doc::append(blocks, std::move(results));
  doc::append(blocks, std::move(findings.others));
  blocks.emplace_back(safe_limits_section(report, detail));
  return blocks;
}

doc::Blocks unprobed_blocks(const Report& report, FindingSections findings, Detail detail) {
  doc::Blocks blocks{unprobed_notice()};
  doc::append(blocks, notices(report));
  doc::append(blocks, lacks_blocks(report));
  const std::vector<PlacedFinding> all = findings_worst_first(report);
  const auto is_fault = [](const PlacedFinding& one) { return is_grave(*one.finding); };
  if (report.complete && std::ranges::none_of(all, is_fault)) {
    blocks.emplace_back(
        doc::Paragraph{"The rules find no fault in the claims that ordinary programs would meet."});
  }
  doc::append(blocks, std::move(findings.faults));
  blocks.emplace_back(steps_after_claims(report));
  blocks.emplace_back(doc::Section{"Claims", claims_tables(placed_devices(report), detail)});
  doc::append(blocks, std::move(findings.others));
  if (detail != Detail::brief) blocks.emplace_back(safe_limits_section(report, detail));
  return blocks;
}

doc::Paragraph where_to_find_more(const std::string& left_out) {
  return {(left_out.empty() ? "" : "Not shown: " + left_out + ". ") +
              "--full shows all; `clprobe explain ID` tells more.",
          doc::Tone::faint};
}

doc::Document view_with(const Report& report, Detail detail, std::size_t most_lesser) {
  FindingSections findings = finding_sections(report, detail, most_lesser);
  const std::string left_out = findings.left_out;
  const auto blocks_of = has_probe_results(report) ? probed_blocks : unprobed_blocks;
  doc::Document view{report_title(report), blocks_of(report, std::move(findings), detail)};
  if (detail == Detail::brief) {
    view.blocks.emplace_back(where_to_find_more(left_out));
  } else {
    doc::append(view.blocks, details_of(report, detail));
  }
  if (detail != Detail::wide && report.devices().size() > 1)
    view.blocks.emplace_back(summary_section(report));
  view.blocks.emplace_back(steps_after_deep_audit(report));
  return view;
}

}  // namespace

doc::Document audit_view(const Report& report, Detail detail) {
  if (report.devices().empty()) {
    doc::Document view = no_device_view(report);
    if (detail != Detail::brief) doc::append(view.blocks, details_of(report, detail));
    return view;
  }
  // Lesser findings give way until one device's report is short enough.
  for (std::size_t most = kMostLesserFindings;; --most) {
    doc::Document view = view_with(report, detail, most);
    if (detail != Detail::brief || report.devices().size() > 1 || most <= 1) return view;
    const std::string text = print_terminal(view);
    if (std::count(text.begin(), text.end(), '\n') <= kLinesForOneDevice) return view;
  }
}

doc::Document info_view(const Report& report, Detail detail) {
  if (detail != Detail::brief) return audit_view(report, detail);
  doc::Document view{report_title(report), {doc::Section{"Host", {machine_table(report)}}}};
  doc::append(view.blocks, property_listing(report, false));
  if (report.devices().empty()) {
    doc::append(view.blocks, no_device_view(report).blocks);
    return view;
  }
  view.blocks.emplace_back(safe_limits_section(report, Detail::full));
  doc::append(view.blocks, all_findings(report));
  doc::append(view.blocks, notices(report));
  view.blocks.emplace_back(unprobed_notice());
  view.blocks.emplace_back(doc::Paragraph{"`clprobe audit` finds out which of them hold."});
  return view;
}

doc::Document saved_view(const Report& report, Detail detail) {
  const std::vector<const Device*> devices = report.devices();
  const bool is_bench = std::ranges::any_of(
      devices, [](const Device* device) { return !device->benchmarks.empty(); });
  doc::Document view = (report.kernel   ? kernel_view
                        : report.replay ? replay_view
                        : report.fuzz   ? fuzz_view
                        : is_bench      ? bench_view
                                        : audit_view)(report, detail);
  if ((report.kernel || is_bench) && !devices.empty() && detail != Detail::brief) {
    doc::append(view.blocks, all_findings(report));
    doc::append(view.blocks, details_of(report, detail));
  }
  if (report.gate) view.blocks.insert(view.blocks.begin(), recorded_gate(report, detail));
  return view;
}

}  // namespace clprobe
