#include "gate/short_baseline.h"

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include "compare/evidence.h"
#include "compare/figures.h"
#include "compare/traits.h"
#include "model/json_codec.h"
#include "model/text.h"
#include "rules/rules.h"

namespace clprobe {
namespace {

using FindingKeys = std::set<std::tuple<std::string, std::string, Severity>>;

// Of the machine and of each device.
std::vector<FindingKeys> finding_keys(Report& report) {
  apply_rules(report);
  std::vector<FindingKeys> keys;
  const auto add = [&](const std::vector<Finding>& findings) {
    keys.emplace_back();
    for (const Finding& one : findings) keys.back().emplace(one.id, one.subject, one.severity);
  };
  add(report.findings);
  for (const Device* device : report.devices()) add(device->findings);
  return keys;
}

// Drops what is not compared, unless a finding rests on it: findings are derived anew on reading.
class Pruner {
 public:
  explicit Pruner(Report& report) : report_(report), findings_(finding_keys(report)) {}

  // `drop` gets a part of the report and a key, and takes that entry out.
  template <class Part, class Key>
  void prune(Part& part, const std::vector<Key>& keys, const auto& drop) {
    const auto try_without = [&](const std::vector<Key>& some) {
      Part whole = part;
      for (const Key& key : some) drop(part, key);
      if (finding_keys(report_) == findings_) return true;
      part = std::move(whole);
      return false;
    };
    if (keys.empty() || try_without(keys)) return;
    for (const Key& key : keys) try_without({key});
  }

  void prune_properties(Properties& properties, bool keep_address) {
    std::vector<std::string> names;
    for (const auto& [name, value] : properties.all()) {
      if (!is_comparable(name) && !(keep_address && is_address(name))) names.push_back(name);
    }
    prune(properties, names, [](Properties& from, const std::string& name) { from.erase(name); });
  }

 private:
  Report& report_;
  std::vector<FindingKeys> findings_;
};

void prune_report(Report& report) {
  Pruner pruner(report);
  std::vector<std::string> variables;
  for (const auto& [name, value] : report.host.variables) variables.push_back(name);
  pruner.prune(report.host.variables, variables, [](auto& from, auto& name) { from.erase(name); });
  const auto drop = [](auto& from, const auto& entry) { std::erase(from, entry); };
  pruner.prune(report.host.device_nodes, std::vector(report.host.device_nodes), drop);
  for (Platform& platform : report.platforms) {
    pruner.prune_properties(platform.properties, false);
    std::map<std::string, std::size_t> named;
    for (const Device& device : platform.devices) ++named[device.name];
    for (Device& device : platform.devices) {
      pruner.prune_properties(device.properties, named[device.name] > 1);
      pruner.prune(device.image_formats, std::vector(device.image_formats), drop);
      for (LimitResult& limit : device.limits) {
        // How far a budget reaches follows the free memory and the machine's speed.
        const bool varies =
            limit.stopped_by == Stop::memory_budget || limit.stopped_by == Stop::time;
        if (limit.verdict == Verdict::partial && varies && limit.works)
          limit.works = std::bit_floor(*limit.works);
      }
      for (FeatureResult& feature : device.features) feature.cases = known_cases(feature, device);
    }
  }
  apply_rules(report);
  for (Device* device : report.devices()) std::erase_if(device->findings, is_circumstantial);
}

// The fields that are kept of the objects under each key.
const std::map<std::string_view, std::string_view> kKeptFields{
    {"", "schema_version tool source options host drivers findings platforms unselected"},
    {"tool", "name version"},
    {"options", "devices probes skip user_probes deep beyond"},
    {"host", "variables device_nodes"},
    {"drivers", "library status conflict"},
    {"conflict", "with failure"},
    {"findings", "id subject severity"},
    {"platforms", "name driver hidden properties failed_queries devices"},
    {"devices", "id name properties rounded failed_queries image_formats limits features findings"},
    {"limits",
     "probe verdict works reported promised unit query exact stopped_by failure worst_failure "
     "probe_revision"},
    {"features", "probe result stopped_by failure probe_revision cases"},
    {"cases", "id result impact stopped_by failure revision"},
    {"failed_queries", "property failure"},
    {"failure", "kind size call code"},
    {"worst_failure", "kind size call code"},
};

bool is_default(std::string_view key, const JsonOut& value) {
  if (key == "conflict") return value.is_null();  // even an empty one is a finding
  return value.empty() || value == false || (key == "stopped_by" && value == "none") ||
         (key == "impact" && value == "common");
}

JsonOut kept_fields(const JsonOut& json, std::string_view key) {
  const auto fields = kKeptFields.find(key);
  if (fields == kKeptFields.end() || !json.is_structured()) return json;
  JsonOut kept = json.is_array() ? JsonOut::array() : JsonOut::object();
  if (json.is_array()) {
    for (const JsonOut& item : json) kept.push_back(kept_fields(item, key));
    return kept;
  }
  for (const std::string& field : split(fields->second)) {
    JsonOut value = kept_fields(json.value(field, JsonOut()), field);
    if (!is_default(field, value)) kept[field] = std::move(value);
  }
  return kept;
}

// The report, its properties and its lists of records have a line for each entry.
std::string compact_text(const JsonOut& json, std::string_view key, const std::string& indent) {
  if (!json.is_structured() || json.empty()) return json_text(json);
  const bool is_list = json.is_array();
  const bool has_lines = is_list ? json.front().is_object() && (json.size() > 1 || key != "cases")
                                 : key.empty() || key == "properties";
  const std::string inner = has_lines ? indent + "  " : indent;
  std::vector<std::string> entries;
  for (const auto& [name, item] : json.items()) {
    entries.push_back(is_list ? compact_text(item, "item", inner)
                              : json_text(name) + ": " + compact_text(item, name, inner));
  }
  const std::string body =
      has_lines ? "\n" + inner + join(entries, ",\n" + inner) + "\n" + indent : join(entries, ", ");
  return is_list ? "[" + body + "]" : "{" + body + "}";
}

}  // namespace

std::string short_baseline(Report report) {
  prune_report(report);
  return compact_text(kept_fields(encode(report), ""), "", "") + "\n";
}

}  // namespace clprobe
