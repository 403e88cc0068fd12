#include "gate/policy.h"

#include <fmt/format.h>

// A policy nests three deep. The default, 256, would multiply what require_shallow() allows.
#define TOML_MAX_NESTED_VALUES 8
// toml++ 3.3 asserts on a header such as "[!", and without the assertion reports it rightly.
#define TOML_ASSERT(condition) static_assert(true)
#include <toml++/toml.h>

#include <algorithm>

#include "cases/registry.h"
#include "catalog/findings.h"
#include "clprobe/errors.h"
#include "fit/resources.h"
#include "model/lists.h"
#include "model/text.h"
#include "model/units.h"

namespace clprobe {
namespace {

struct PolicyMistake {
  std::uint32_t line;
  std::string message;
};

[[noreturn]] void refuse(const toml::source_region& where, std::string message) {
  throw PolicyMistake{where.begin.line, std::move(message)};
}

void require_known(std::string_view name, const std::vector<std::string>& valid,
                   std::string_view what, const toml::source_region& where) {
  if (contains(valid, name)) return;
  constexpr std::size_t kMostListed = 8;
  std::string hint = suggestion_clause(name, valid);
  if (hint.empty()) {
    hint = valid.size() <= kMostListed ? "; those are " + join(valid, ", ")
                                       : "; `clprobe explain` lists them";
  }
  refuse(where, fmt::format("'{}' is not {}{}", name, what, hint));
}

void require_keys(const toml::table& table, const std::vector<std::string>& keys,
                  std::string_view what) {
  for (const auto& [key, value] : table) require_known(key.str(), keys, what, key.source());
}

// What a policy may name.
struct PolicyNames {
  std::vector<std::string> findings;
  std::vector<std::string> limits;
  std::vector<std::string> features;  // and their cases

  explicit PolicyNames(std::vector<std::string> saved_ids) : features(std::move(saved_ids)) {
    for (const FindingInfo& info : all_finding_infos()) findings.emplace_back(info.id);
    for (const ProbeInfo& info : all_probe_infos()) {
      (info.group == ProbeGroup::limits ? limits : features).emplace_back(info.id);
      for (CaseInfo& one : case_infos(info.id)) features.push_back(std::move(one.id));
    }
  }
};

void require_probe(std::string_view id, bool limit, const PolicyNames& names,
                   const toml::source_region& where) {
  if (contains(limit ? names.features : names.limits, id)) {
    refuse(where, fmt::format("'{}' belongs under {}", id, limit ? "features" : "limits"));
  }
  if (id.starts_with("cl_")) refuse(where, fmt::format("'{}' belongs under extensions", id));
  require_known(id, limit ? names.limits : names.features,
                limit                ? "a limit probe"
                : id == probe_of(id) ? "a feature probe"
                                     : "a case",
                where);
}

const toml::table& table_at(const toml::node& node, std::string_view key) {
  if (!node.is_table()) refuse(node.source(), fmt::format("{} must be a table", key));
  return *node.as_table();
}

std::string text_at(const toml::node& node, std::string_view key) {
  if (!node.is_string()) refuse(node.source(), fmt::format("{} must be text in quotes", key));
  std::string text(trim(node.as_string()->get()));
  if (text.empty()) refuse(node.source(), fmt::format("{} is empty", key));
  return text;
}

std::string optional_text(const toml::table& table, std::string_view key) {
  return table.contains(key) ? text_at(*table.get(key), key) : "";
}

// A single value stands for a list of one.
std::vector<const toml::node*> entries_at(const toml::table& table, std::string_view key) {
  const toml::node* node = table.get(key);
  if (node == nullptr) return {};
  if (!node->is_array()) return {node};
  std::vector<const toml::node*> entries;
  for (const toml::node& entry : *node->as_array()) entries.push_back(&entry);
  return entries;
}

// Numbers as they would be written in quotes, so that one reader serves both.
std::string scalar_text(const toml::node& node) {
  if (node.is_integer()) return std::to_string(node.as_integer()->get());
  if (node.is_floating_point()) return fmt::format("{}", node.as_floating_point()->get());
  return std::string(trim(node.value_or(std::string_view())));
}

std::uint64_t size_at(const toml::node& node, const ProbeInfo& probe) {
  const std::string text = scalar_text(node);
  const std::uint64_t size = parse_size(text).value_or(0);
  const bool bytes = probe.unit == "bytes";
  const bool has_byte_unit = !text.starts_with("0x") && contains_ignoring_case(text, "b");
  // TOML reads an unquoted 4.096 as a fraction, and its writer may have meant thousands.
  if (size == 0 || node.is_floating_point() || (!bytes && has_byte_unit)) {
    refuse(node.source(),
           bytes
               ? fmt::format("{} needs a size above 0, such as 65536 or \"1.5 MiB\"", probe.id)
               : fmt::format("{} needs a number of {} above 0, such as 256", probe.id, probe.unit));
  }
  return size;
}

Version version_at(const toml::node& node) {
  std::string text = scalar_text(node);
  if (text.find('.') == std::string::npos) text += ".0";
  const auto version = parse_version(text);
  if (!version || !text.ends_with(version->text())) {
    refuse(node.source(), "opencl needs a version such as \"1.2\"");
  }
  return *version;
}

std::chrono::year_month_day date_at(const toml::node& node) {
  std::vector<std::uint64_t> parts;
  if (const auto* date = node.as_date()) {
    parts = {date->get().year, date->get().month, date->get().day};
  } else if (const std::string text = scalar_text(node); text.size() == 10 && text[4] == '-') {
    for (const std::string& part : split(text, "-"))
      parts.push_back(parse_number(part).value_or(0));
  }
  parts.resize(3);
  const std::chrono::year_month_day day = std::chrono::year(static_cast<int>(parts[0])) /
                                          static_cast<int>(parts[1]) / static_cast<int>(parts[2]);
  if (!day.ok()) refuse(node.source(), "until needs a date such as 2027-06-30");
  return day;
}

std::map<std::string, std::uint64_t> sizes_at(const toml::table& table, std::string_view key,
                                              const PolicyNames& names) {
  std::map<std::string, std::uint64_t> sizes;
  if (!table.contains(key)) return sizes;
  for (const auto& [id, size] : table_at(*table.get(key), key)) {
    require_probe(id.str(), true, names, id.source());
    const ProbeInfo& probe = *known_probe(id.str());
    if (key == "reported_at_most" && probe.query.empty()) {
      refuse(id.source(),
             fmt::format("no query reports {}, so there is no figure to cap", probe.id));
    }
    sizes[std::string(id.str())] = size_at(size, probe);
  }
  return sizes;
}

Requirement read_requirement(const toml::table& table, const PolicyNames& names) {
  require_keys(table, {"device", "limits", "reported_at_most", "features", "extensions", "opencl"},
               "a key of [[require]]");
  if (table.empty()) refuse(table.source(), "this [[require]] asks for nothing");
  Requirement requirement{.device = optional_text(table, "device"),
                          .limits = sizes_at(table, "limits", names),
                          .reported_at_most = sizes_at(table, "reported_at_most", names)};
  for (const toml::node* entry : entries_at(table, "features")) {
    requirement.features.push_back(text_at(*entry, "a feature"));
    require_probe(requirement.features.back(), false, names, entry->source());
  }
  for (const toml::node* entry : entries_at(table, "extensions")) {
    append(requirement.extensions, split(text_at(*entry, "an extension"), " ,"));
  }
  if (const toml::node* opencl = table.get("opencl")) requirement.opencl = version_at(*opencl);
  return requirement;
}

Waiver read_waiver(const toml::table& table, const PolicyNames& names) {
  require_keys(table, {"finding", "subject", "cause", "device", "reason", "until"},
               "a key of [[waive]]");
  Waiver waiver{.finding = optional_text(table, "finding"),
                .subject = optional_text(table, "subject"),
                .cause = optional_text(table, "cause"),
                .device = optional_text(table, "device"),
                .reason = optional_text(table, "reason"),
                .line = table.source().begin.line};
  if (waiver.finding.empty()) refuse(table.source(), "this [[waive]] needs a finding = \"ID\"");
  const toml::source_region& where = table.get("finding")->source();
  if (!contains(names.findings, waiver.finding) &&
      (contains(names.features, waiver.finding) || contains(names.limits, waiver.finding))) {
    refuse(where, fmt::format("'{}' belongs under subject, beside a finding such as "
                              "\"feature-broken\" or \"limit-fails\"",
                              waiver.finding));
  }
  require_known(waiver.finding, names.findings, "a finding's id", where);
  if (waiver.reason.empty()) refuse(table.source(), "this [[waive]] needs a reason = \"...\"");
  if (const toml::node* until = table.get("until")) waiver.until = date_at(*until);
  return waiver;
}

Policy read_policy(const toml::table& root, const PolicyNames& names) {
  require_keys(root, {"require", "severity", "waive"}, "a section of a policy");
  Policy policy;
  for (const toml::node* entry : entries_at(root, "require")) {
    policy.requirements.push_back(read_requirement(table_at(*entry, "require"), names));
  }
  if (const toml::node* severities = root.get("severity")) {
    std::vector<std::string> ids = names.findings;
    append(ids, names.limits);
    append(ids, names.features);
    for (const auto& [id, level] : table_at(*severities, "severity")) {
      require_known(id.str(), ids, "the id of a finding, a probe or a case", id.source());
      const std::string name = lower_case(text_at(level, "a severity"));
      require_known(name, {"note", "warning", "error"}, "a severity", level.source());
      policy.severities[std::string(id.str())] = *from_name<Severity>(name);
    }
  }
  for (const toml::node* entry : entries_at(root, "waive")) {
    policy.waivers.push_back(read_waiver(table_at(*entry, "waive"), names));
  }
  return policy;
}

// The line itself shows what the parser's words do not, such as a curly quote or a bare 64k.
std::string syntax_complaint(const toml::parse_error& error, std::string_view text) {
  for (std::uint32_t line = 1; line < error.source().begin.line; ++line) take_line(text);
  const std::string_view line = trim(take_line(text).substr(0, 200));
  return fmt::format(
      "not valid TOML: {}\n  {}\nText, and sizes with a unit, go in straight quotes: \"64 KiB\"",
      error.description(), line);
}

// Each dot of a key nests a table. The parser recurses once a level, and searches all such tables
// for each key, so their number is bounded before it starts.
void require_shallow(std::string_view text) {
  constexpr std::size_t kMostInLine = 500;
  constexpr std::size_t kMostInFile = 20000;
  std::uint32_t line = 1;
  std::size_t in_line = 0;
  std::size_t in_file = 0;
  for (const char c : text) {
    if (c == '\n') {
      ++line;
      in_line = 0;
    } else if (c == '.' && (++in_line > kMostInLine || ++in_file > kMostInFile)) {
      throw PolicyMistake{
          line,
          fmt::format("too many dotted keys: a policy may have {} dots in a line, and {} in all",
                      kMostInLine, grouped(kMostInFile))};
    }
  }
}

// Copying from a web page brings no-break spaces and code fences. Lines keep their numbers.
std::string unpasted(std::string_view text) {
  const std::string spaced = replace_all(text, "\u00a0", " ");
  return replace_all("\n" + spaced, "\n```", "\n#``").substr(1);
}

}  // namespace

std::map<std::string, std::vector<std::uint64_t>> Policy::required_sizes() const {
  std::map<std::string, std::vector<std::uint64_t>> all;
  for (const Requirement& requirement : requirements) {
    for (const auto& [probe, size] : requirement.limits) {
      std::vector<std::uint64_t>& sizes = all[probe];
      const auto place = std::lower_bound(sizes.begin(), sizes.end(), size);
      if (place == sizes.end() || *place != size) sizes.insert(place, size);
    }
  }
  return all;
}

Policy parse_policy(std::string_view pasted, const std::string& file,
                    const std::vector<std::string>& saved_ids) {
  const std::string text = unpasted(pasted);
  // What a failed download or a redirection onto itself leaves behind must not pass as "no needs".
  if (trim(text).empty()) throw UserError(fmt::format("{}: the policy is empty", file));
  PolicyMistake mistake;
  try {
    require_shallow(text);
    return read_policy(toml::parse(text), PolicyNames(saved_ids));
  } catch (const toml::parse_error& error) {
    mistake = {error.source().begin.line, syntax_complaint(error, text)};
  } catch (PolicyMistake& found) {
    mistake = std::move(found);
  }
  throw UserError(fmt::format("{}: line {}: {}", file, mistake.line, mistake.message));
}

}  // namespace clprobe
