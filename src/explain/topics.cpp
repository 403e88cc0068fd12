#include "explain/topics.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <string_view>
#include <utility>

#include "bench/bench.h"
#include "cases/registry.h"
#include "catalog/error_codes.h"
#include "catalog/extensions.h"
#include "catalog/findings.h"
#include "catalog/properties.h"
#include "model/text.h"
#include "model/units.h"

namespace clprobe {
namespace {

void add_probes(std::vector<Topic>& topics) {
  constexpr std::array kHeadings{"Limit probes", "Feature probes", "Compiler probes"};
  std::vector<ProbeInfo> probes = all_probe_infos();
  for (std::size_t group = 0; group < kHeadings.size(); ++group) {
    for (const ProbeInfo& probe : probes) {
      if (probe.group != static_cast<ProbeGroup>(group)) continue;
      std::string text(probe.about);
      if (!probe.query.empty()) text += fmt::format(" It tests {}.", probe.query);
      if (probe.beyond_only) text += " It runs only with --beyond.";
      if (probe.deep) {
        text += fmt::format(" It has {}, and runs with --deep.",
                            quantity(case_infos(probe.id).size(), "cases"));
      }
      topics.push_back({.id = std::string(probe.id),
                        .group = kHeadings.at(group),
                        .text = std::move(text),
                        .command = fmt::format("clprobe audit --probe {}{}", probe.id,
                                               probe.beyond_only ? " --beyond" : "")});
    }
  }
  std::stable_partition(probes.begin(), probes.end(),
                        [](const ProbeInfo& probe) { return !probe.deep; });
  for (const ProbeInfo& probe : probes) {
    for (const CaseInfo& one : case_infos(probe.id)) {
      topics.push_back({.id = one.id,
                        .kind = TopicKind::probe_case,
                        .group = std::string(probe.deep ? kDeepCases : "Cases"),
                        .text = one.title,
                        .command = "clprobe audit --probe " + one.id,
                        .impact = one.impact,
                        .clause = one.clause});
    }
  }
  for (const auto& [id, about] : benchmark_infos()) {
    topics.push_back(
        {id, TopicKind::benchmark, "Benchmarks", about, "", "clprobe bench --probe " + id});
  }
}

void add_findings(std::vector<Topic>& topics) {
  for (const FindingGroup& group : finding_groups()) {
    for (const FindingInfo& info : group.findings) {
      topics.push_back({std::string(info.id), TopicKind::finding, std::string(group.title),
                        std::string(info.meaning), std::string(info.advice)});
    }
  }
}

void add_error_codes(std::vector<Topic>& topics) {
  for (const auto& [code, name, meaning, advice] : error_code_infos()) {
    topics.push_back({.id = std::string(name),
                      .kind = TopicKind::error_code,
                      .group = "Error codes",
                      .text = fmt::format("{} Its code is {}.", meaning, code),
                      .advice = std::string(advice),
                      .aliases = {std::to_string(code)}});
  }
}

void add_extensions(std::vector<Topic>& topics) {
  std::map<std::string, std::vector<std::string>> queries;
  std::map<std::string, std::string> gives;
  for (const ExtensionInfo& info : extension_infos()) gives[std::string(info.name)] = info.gives;
  for (const Scope scope : {Scope::platform, Scope::device}) {
    for (const PropertyInfo& info : property_table(scope)) {
      for (const std::string& condition : split(info.since, "|")) {
        if (!condition.starts_with("cl_")) continue;
        const std::string name = condition.substr(0, condition.find('@'));
        queries[name].emplace_back(info.name);
        gives.try_emplace(name);
      }
    }
  }
  for (auto& [name, text] : gives) {
    if (!queries[name].empty()) text += fmt::format(" It brings {}.", join(queries[name], ", "));
    topics.push_back({name, TopicKind::extension, "Extensions", std::string(trim(text))});
  }
}

// "OpenCL 2.1 or cl_khr_il_program".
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

void add_properties(std::vector<Topic>& topics, Scope scope, const char* heading) {
  for (const PropertyInfo& info : property_table(scope)) {
    Topic topic{
        std::string(info.name), TopicKind::property, heading,
        fmt::format("{}: {}{}{}. Query {:#06x}, from {}.", info.group, info.label,
                    info.unit.empty() ? "" : ", in ", info.unit, info.code, property_source(info))};
    for (const PropertyAlias& alias : property_aliases()) {
      if (alias.main_name != info.name) continue;
      topic.text += fmt::format(" Also named {}.", alias.name);
      topic.aliases.emplace_back(alias.name);
    }
    topics.push_back(std::move(topic));
  }
}

}  // namespace

const std::vector<Topic>& all_topics() {
  static const std::vector<Topic> all = [] {
    std::vector<Topic> topics;
    add_probes(topics);
    add_findings(topics);
    add_error_codes(topics);
    add_extensions(topics);
    add_properties(topics, Scope::platform, "Platform properties");
    add_properties(topics, Scope::device, "Device properties");
    return topics;
  }();
  return all;
}

Topics case_topics(const Topic& probe) {
  Topics cases;
  for (const Topic& topic : all_topics()) {
    const bool is_case = probe.kind == TopicKind::probe && topic.kind == TopicKind::probe_case;
    if (is_case && probe_of(topic.id) == probe.id) cases.push_back(&topic);
  }
  return cases;
}

}  // namespace clprobe
