#include <bit>
#include <map>
#include <set>

#include "compare/facts.h"
#include "compare/figures.h"
#include "gate/baseline.h"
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
    }
  }
  apply_rules(report);
  for (Device* device : report.devices()) std::erase_if(device->findings, is_circumstantial);
}

// The fields that are marked for a baseline.
template <class T>
JsonOut baseline_json(const T& value) {
  using json_detail::kIs;
  if constexpr (kIs<T, std::optional>) {
    return value ? baseline_json(*value) : JsonOut();
  } else if constexpr (kIs<T, std::vector>) {
    JsonOut array = JsonOut::array();
    for (const auto& item : value) array.push_back(baseline_json(item));
    return array;
  } else if constexpr (json_detail::KeepsUnknown<T>) {
    JsonOut object = JsonOut::object();
    auto field = [&]<class Member, class... Marks>(const char* key, const Member& member,
                                                   Marks... /*marks*/) {
      if constexpr (kHasMark<InBaselineMark, Marks...>) {
        const JsonOut json = baseline_json(member);
        // An optional record says something by being there, even if it is empty.
        const bool is_empty = kIs<Member, std::optional> ? json.is_null() : json.empty();
        if (!is_empty && json != false) object[key] = json;
      } else if constexpr (kHasMark<InBaselineIfSetMark, Marks...>) {
        static const JsonOut defaults = encode(T{});
        if (encode(member) != defaults[key]) object[key] = encode(member);
      } else {
        return;
      }
      if (const auto later = value.unknown.find(key); later != value.unknown.end())
        object[key] = encode(later->second);
    };
    T::fields(value, field);
    return object;
  } else {
    return encode(value);
  }
}

// The report, its properties and its lists of records have a line for each entry.
std::string compact_text(const JsonOut& json, std::string_view key, const std::string& indent) {
  if (!json.is_structured() || json.empty()) return json_text(json);
  const bool is_list = json.is_array();
  const bool is_part_of_result = key == "mismatches" || key == "above_failure";
  const bool is_lone_case = key == "cases" && json.size() == 1;
  const bool has_lines = is_list ? json.front().is_object() && !is_part_of_result && !is_lone_case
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
  return compact_text(baseline_json(report), "", "") + "\n";
}

}  // namespace clprobe
