#pragma once

// A device's results and properties as rows for every format, in plain text.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "catalog/query.h"
#include "clprobe/report.h"

namespace clprobe {

// How a result reads at a glance. The names are classes in page.css.
enum class Tone { plain, good, note, warning, error };
constexpr auto names_of(Tone /*tag*/) {
  return std::array{"plain", "good", "note", "warning", "error"};
}

struct ResultRow {
  std::string name;    // the probe's id
  std::string result;  // a verdict, a feature's result, or "not probed"
  std::string remark;
  Tone tone = Tone::plain;
  std::string unit;  // this and the figures: only of a limit
  std::optional<std::uint64_t> reported;
  std::optional<std::uint64_t> works;
};

// The limits that were probed, and then the reported figures of those that were not.
std::vector<ResultRow> limit_results(const Device& device);
std::vector<ResultRow> feature_results(const Device& device);

// A figure of the row, never rounded where that would hide a difference from the other.
std::string figure_text(const ResultRow& row, std::uint64_t figure);

struct PropertyRow {
  std::size_t order = 0;  // in the property table; those that it lacks come last
  std::string name;
  std::string label;
  std::string group;
  std::string value;  // or how the query failed
};

// In the table's order, without second names.
std::vector<PropertyRow> property_rows(const Properties& properties,
                                       const std::vector<FailedQuery>& failed_queries);

}  // namespace clprobe
