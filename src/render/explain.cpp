#include "render/explain.h"

#include <fmt/core.h>

#include "bench/bench.h"
#include "catalog/findings.h"
#include "catalog/properties.h"
#include "clprobe/errors.h"
#include "model/text.h"
#include "registry.h"

namespace clprobe {
namespace {

constexpr std::size_t kExplainIdWidth = 30;

constexpr std::pair<ProbeGroup, std::string_view> kProbeHeadings[] = {
    {ProbeGroup::limits, "Limit probes"},
    {ProbeGroup::features, "Feature probes"},
    {ProbeGroup::compiler, "Compiler probes"}};

std::vector<ProbeInfo> probes_of_group(ProbeGroup group) {
  std::vector<ProbeInfo> probes = all_probe_infos();
  std::erase_if(probes, [&](const ProbeInfo& probe) { return probe.group != group; });
  return probes;
}

std::string probe_story(const ProbeInfo& probe) {
  std::string story(probe.about);
  if (!probe.query.empty()) story += fmt::format(" It tests {}.", probe.query);
  if (probe.beyond_only) story += " It runs only with --beyond.";
  return story;
}

// "OpenCL 2.1, or cl_khr_il_program".
std::string property_source(const PropertyInfo& info) {
  std::vector<std::string> conditions = split(info.since, "|");
  for (const PropertyAlias& alias : property_aliases()) {
    if (alias.main_name == info.name && info.since != "1.0") conditions.emplace_back(alias.since);
  }
  for (std::string& condition : conditions) {
    condition = (parse_version(condition) ? "OpenCL " : "") + replace_all(condition, "@", " ");
  }
  return info.has(kOfKernel) ? "a kernel, in audits" : join(conditions, " or ");
}

std::string property_story(const PropertyInfo& info) {
  std::string story =
      fmt::format("{}: {}{}{}. Query {:#06x}, from {}.", info.group, info.label,
                  info.unit.empty() ? "" : ", in ", info.unit, info.code, property_source(info));
  for (const PropertyAlias& alias : property_aliases()) {
    if (alias.main_name == info.name) story += fmt::format(" Also named {}.", alias.name);
  }
  for (const ProbeInfo& probe : all_probe_infos()) {
    if (probe.query == info.name) story += fmt::format(" The {} probe tests it.", probe.id);
  }
  return story;
}

std::string explain_list_row(std::string_view id, std::string_view text) {
  const std::vector<std::string> lines =
      wrap(text.substr(0, text.find(". ")), kTableWidth - kExplainIdWidth - 6);
  std::string start = lines.empty() ? "" : lines.front();
  if (start.ends_with('.')) start.pop_back();
  return fmt::format("  {}{}{}\n", pad_right(std::string(id) + " ", kExplainIdWidth), start,
                     lines.size() > 1 ? " ..." : "");
}

std::string explain_entry(std::string_view id, std::string_view kind, std::string_view text,
                          const Style& style) {
  return fmt::format("{} ({})\n\n{}", style.paint(Ink::bold, id), kind, paragraph(text, 2));
}

// The catalogue's text, safe in a table cell. What stands between backticks is code already.
std::string reference_cell(std::string_view text) {
  std::string cell;
  bool in_code = false;
  char before = ' ';
  for (const char letter : text) {
    in_code = in_code != (letter == '`');
    const bool opens_emphasis = letter == '_' && (before == ' ' || before == '_' || before == '(');
    if (letter == '|' || (!in_code && (opens_emphasis || letter == '*' || letter == '<')))
      cell += '\\';
    cell += letter;
    before = letter;
  }
  return cell;
}

std::string reference_section(std::string_view title, std::string_view header,
                              const std::string& rows) {
  if (rows.empty()) return "";
  std::string rule = "|";
  for (std::size_t i = split(header, "|").size(); i > 0; --i) rule += "---|";
  return fmt::format("\n## {}\n\n{}\n{}\n{}", title, header, rule, rows);
}

}  // namespace

std::string render_explain_list(const Style& style) {
  std::string out;
  const auto add = [&](std::string_view title, const std::string& rows) {
    if (!rows.empty()) out += style.paint(Ink::bold, title) + "\n" + rows + "\n";
  };
  for (const auto& [group, title] : kProbeHeadings) {
    std::string rows;
    for (const ProbeInfo& probe : probes_of_group(group))
      rows += explain_list_row(probe.id, probe.about);
    add(title, rows);
  }
  std::string benchmarks;
  for (const auto& [id, about] : benchmark_infos()) benchmarks += explain_list_row(id, about);
  add("Benchmarks", benchmarks);
  for (const FindingGroup& group : finding_groups()) {
    std::string rows;
    for (const FindingInfo& info : group.findings) rows += explain_list_row(info.id, info.meaning);
    add(group.title, rows);
  }
  return out +
         "`clprobe explain ID` tells more. ID may also be a property, such as CL_DEVICE_TYPE.\n";
}

std::string render_explanation(std::string_view id, const Style& style) {
  const std::string wanted = lower_case(trim(id));
  std::vector<std::string> known;
  std::vector<std::string> entries;
  const auto is_wanted = [&](std::string_view name) {
    known.emplace_back(name);
    return lower_case(name) == wanted;
  };
  for (const ProbeInfo& probe : all_probe_infos()) {
    if (!is_wanted(probe.id)) continue;
    entries.push_back(explain_entry(probe.id, "probe", probe_story(probe), style) +
                      fmt::format("\n  To run it: clprobe audit --probe {}{}\n", probe.id,
                                  probe.beyond_only ? " --beyond" : ""));
  }
  for (const BenchmarkInfo& info : benchmark_infos()) {
    if (!is_wanted(info.id)) continue;
    entries.push_back(explain_entry(info.id, "benchmark", info.about, style) +
                      fmt::format("\n  To run it: clprobe bench --probe {}\n", info.id));
  }
  for (const FindingInfo& info : all_finding_infos()) {
    if (!is_wanted(info.id)) continue;
    entries.push_back(explain_entry(info.id, "finding", info.meaning, style) + "\n" +
                      paragraph(fmt::format("To do: {}", info.advice), 2));
  }
  const auto add_property = [&](std::string_view name) {
    if (!is_wanted(name)) return;
    const PropertyInfo& info = *find_property(name);
    entries.push_back(explain_entry(info.name, "property", property_story(info), style));
  };
  for (const Scope scope : {Scope::platform, Scope::device}) {
    for (const PropertyInfo& info : property_table(scope)) add_property(info.name);
  }
  for (const PropertyAlias& alias : property_aliases()) add_property(alias.name);
  if (entries.empty()) {
    throw UserError(
        fmt::format("'{}' is not a probe, a finding or a property; the nearest is {}. "
                    "`clprobe explain` lists the probes and findings",
                    id, nearest(id, known)));
  }
  return join(entries, "\n");
}

std::string render_reference_page() {
  std::string out =
      "# Probes, findings and properties\n\n"
      "`clprobe explain ID` prints any one of these. This page is generated: after changing a "
      "probe or the\ncatalogue, run `build/clprobe explain --format markdown > "
      "docs/reference.md`.\n";
  for (const auto& [group, title] : kProbeHeadings) {
    std::string rows;
    for (const ProbeInfo& probe : probes_of_group(group)) {
      rows += fmt::format("| `{}` | {} |\n", probe.id, reference_cell(probe_story(probe)));
    }
    out += reference_section(title, "| Probe | What it does |", rows);
  }
  std::string benchmarks;
  for (const auto& [id, about] : benchmark_infos())
    benchmarks += fmt::format("| `{}` | {} |\n", id, reference_cell(about));
  out += reference_section("Benchmarks", "| Benchmark | What it does |", benchmarks);
  for (const FindingGroup& group : finding_groups()) {
    std::string rows;
    for (const FindingInfo& info : group.findings) {
      rows += fmt::format("| `{}` | {} | {} |\n", info.id, reference_cell(info.meaning),
                          reference_cell(info.advice));
    }
    out += reference_section(group.title, "| Finding | What it means | What to do |", rows);
  }
  for (const Scope scope : {Scope::platform, Scope::device}) {
    std::string rows;
    for (const PropertyInfo& info : property_table(scope)) {
      rows += fmt::format("| `{}` | {} | {} | {} |\n", info.name, info.label, info.unit,
                          property_source(info));
    }
    out += reference_section(scope == Scope::platform ? "Platform properties" : "Device properties",
                             "| Property | Label | Unit | From |", rows);
  }
  return out;
}

}  // namespace clprobe
