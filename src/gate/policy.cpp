#include "gate/policy.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <functional>

#include "catalog/findings.h"
#include "clprobe/errors.h"
#include "compare/figures.h"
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
  if (std::count(valid.begin(), valid.end(), name) > 0) return;
  refuse(where,
         fmt::format("'{}' is not {}; the nearest is '{}'", name, what, nearest(name, valid)));
}

void require_keys(const toml::table& table, const std::vector<std::string>& keys,
                  std::string_view what) {
  for (const auto& [key, value] : table) require_known(key.str(), keys, what, key.source());
}

void require_finding(std::string_view id, const toml::source_region& where) {
  std::vector<std::string> ids;
  for (const FindingInfo& info : all_finding_infos()) ids.emplace_back(info.id);
  require_known(id, ids, "a finding's id", where);
}

void require_probe(std::string_view id, bool limit, const toml::source_region& where) {
  const ProbeInfo* probe = known_probe(id);
  if (probe != nullptr && (probe->group == ProbeGroup::limits) != limit) {
    refuse(where, fmt::format("'{}' belongs under {}", id, limit ? "features" : "limits"));
  }
  if (id.starts_with("cl_")) refuse(where, fmt::format("'{}' belongs under extensions", id));
  std::vector<std::string> ids;
  for (const ProbeInfo& info : all_probe_infos()) {
    if ((info.group == ProbeGroup::limits) == limit) ids.emplace_back(info.id);
  }
  require_known(id, ids, limit ? "a limit probe" : "a feature probe", where);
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

Requirement read_requirement(const toml::table& table) {
  require_keys(table, {"device", "limits", "features", "extensions", "opencl"},
               "a key of [[require]]");
  if (table.empty()) refuse(table.source(), "this [[require]] asks for nothing");
  Requirement requirement{.device = optional_text(table, "device")};
  if (const toml::node* limits = table.get("limits")) {
    for (const auto& [probe, size] : table_at(*limits, "limits")) {
      require_probe(probe.str(), true, probe.source());
      requirement.limits[std::string(probe.str())] = size_at(size, *known_probe(probe.str()));
    }
  }
  for (const toml::node* entry : entries_at(table, "features")) {
    requirement.features.push_back(text_at(*entry, "a feature"));
    require_probe(requirement.features.back(), false, entry->source());
  }
  for (const toml::node* entry : entries_at(table, "extensions")) {
    for (std::string& name : split(text_at(*entry, "an extension"), " ,")) {
      requirement.extensions.push_back(std::move(name));
    }
  }
  if (const toml::node* opencl = table.get("opencl")) requirement.opencl = version_at(*opencl);
  return requirement;
}

Waiver read_waiver(const toml::table& table) {
  require_keys(table, {"finding", "subject", "device", "reason", "until"}, "a key of [[waive]]");
  Waiver waiver{.finding = optional_text(table, "finding"),
                .subject = optional_text(table, "subject"),
                .device = optional_text(table, "device"),
                .reason = optional_text(table, "reason"),
                .line = table.source().begin.line};
  if (waiver.finding.empty()) refuse(table.source(), "this [[waive]] needs a finding = \"ID\"");
  require_finding(waiver.finding, table.get("finding")->source());
  if (waiver.reason.empty()) refuse(table.source(), "this [[waive]] needs a reason = \"...\"");
  if (const toml::node* until = table.get("until")) waiver.until = date_at(*until);
  return waiver;
}

Policy read_policy(const toml::table& root) {
  require_keys(root, {"require", "severity", "waive"}, "a section of a policy");
  Policy policy;
  for (const toml::node* entry : entries_at(root, "require")) {
    policy.requirements.push_back(read_requirement(table_at(*entry, "require")));
  }
  if (const toml::node* severities = root.get("severity")) {
    for (const auto& [id, level] : table_at(*severities, "severity")) {
      require_finding(id.str(), id.source());
      const std::string name = lower_case(text_at(level, "a severity"));
      require_known(name, {"note", "warning", "error"}, "a severity", level.source());
      policy.severities[std::string(id.str())] = *from_name<Severity>(name);
    }
  }
  for (const toml::node* entry : entries_at(root, "waive")) {
    policy.waivers.push_back(read_waiver(table_at(*entry, "waive")));
  }
  return policy;
}

// The line itself shows what the parser's words do not, such as a curly quote or a bare 64k.
std::string syntax_complaint(const toml::parse_error& error, std::string_view text) {
  for (std::uint32_t line = 1; line < error.source().begin.line; ++line) {
    text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
    if (text.empty()) break;
  }
  const std::string_view line = trim(text.substr(0, std::min<std::size_t>(text.find('\n'), 200)));
  return fmt::format(
      "not valid TOML: {}\n  {}\nText, and sizes with a unit, go in straight quotes: \"64 KiB\"",
      error.description(), line);
}

// Copying from a web page brings no-break spaces and code fences. Lines keep their numbers.
std::string unpasted(std::string_view text) {
  const std::string spaced = replace_all(text, "\u00a0", " ");
  return replace_all("\n" + spaced, "\n```", "\n#``").substr(1);
}

}  // namespace

Policy parse_policy(std::string_view pasted, const std::string& file) {
  const std::string text = unpasted(pasted);
  // What a failed download or a redirection onto itself leaves behind must not pass as "no needs".
  if (trim(text).empty()) throw UserError(fmt::format("{}: the policy is empty", file));
  PolicyMistake mistake;
  try {
    return read_policy(toml::parse(text));
  } catch (const toml::parse_error& error) {
    mistake = {error.source().begin.line, syntax_complaint(error, text)};
  } catch (PolicyMistake& found) {
    mistake = std::move(found);
  }
  throw UserError(fmt::format("{}: line {}: {}", file, mistake.line, mistake.message));
}

}  // namespace clprobe
