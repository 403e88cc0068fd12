#include "render/device_rows.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "catalog/properties.h"
#include "catalog/value_text.h"
#include "model/text.h"
#include "model/units.h"
#include "registry.h"

namespace clprobe {
namespace {

// A probe's row takes the tone of the worst finding about it. A mere note never makes it worse.
class Tones {
 public:
  explicit Tones(const Device& device) {
    for (const Finding& finding : device.findings) {
      worst_[finding.subject] = std::max(worst_[finding.subject], finding.severity);
    }
  }

  Tone of(std::string_view probe, Tone otherwise) const {
    const auto found = worst_.find(probe);
    if (found == worst_.end()) return otherwise;
    if (found->second == Severity::note) return std::min(otherwise, Tone::note);
    return found->second == Severity::error ? Tone::error : Tone::warning;
  }

 private:
  std::map<std::string_view, Severity> worst_;
};

Tone tone_of(Verdict verdict) {
  if (verdict == Verdict::verified || verdict == Verdict::above) return Tone::good;
  if (verdict == Verdict::broken) return Tone::error;
  return verdict == Verdict::unsupported ? Tone::plain : Tone::note;
}

Tone tone_of(Support support) {
  if (support == Support::works) return Tone::good;
  if (support == Support::broken) return Tone::error;
  return support == Support::unsupported ? Tone::plain : Tone::note;
}

std::vector<ResultRow> unprobed_limits(const Device& device) {
  static const std::vector<ProbeInfo> probes = all_probe_infos();
  std::vector<ResultRow> rows;
  for (const ProbeInfo& probe : probes) {
    const auto figure = reported_figure(probe, device.properties);
    if (probe.group != ProbeGroup::limits || probe.beyond_only || !figure) continue;
    if (device.limit(probe.id) != nullptr) continue;
    rows.push_back({.name = std::string(probe.id),
                    .result = "not probed",
                    .unit = std::string(probe.unit),
                    .reported = figure});
  }
  return rows;
}

std::string reason_or_failure(const auto& result) {
  return result.reason.empty() && result.failure ? describe(*result.failure) : result.reason;
}

PropertyRow row_for(std::string_view name) {
  const PropertyInfo* info = find_property(name);
  if (info == nullptr) return {SIZE_MAX, std::string(name), "", "Other"};
  const auto order = static_cast<std::size_t>(info - property_table(info->scope).data());
  return {order, std::string(name), std::string(info->label), std::string(info->group)};
}

}  // namespace

std::vector<ResultRow> limit_results(const Device& device) {
  const Tones tones(device);
  std::vector<ResultRow> rows;
  for (const LimitResult& limit : device.limits) {
    std::string remark = reason_or_failure(limit);
    if (limit.verdict == Verdict::verified && !limit.failure) {
      remark = limit.coverage == Coverage::sampled ? "sampled" : "";
    }
    rows.push_back({limit.probe, std::string(name_of(limit.verdict)), remark,
                    tones.of(limit.probe, tone_of(limit.verdict)), limit.unit, limit.reported,
                    limit.works});
  }
  for (ResultRow& row : unprobed_limits(device)) rows.push_back(std::move(row));
  return rows;
}

std::vector<ResultRow> feature_results(const Device& device) {
  const Tones tones(device);
  std::vector<ResultRow> rows;
  for (const FeatureResult& feature : device.features) {
    std::string remark = reason_or_failure(feature);
    for (const auto& [key, value] : feature.details) {
      remark += fmt::format("{}{}: {}", remark.empty() ? "" : "; ", key, value);
    }
    rows.push_back({feature.probe, std::string(name_of(feature.result)), remark,
                    tones.of(feature.probe, tone_of(feature.result))});
  }
  return rows;
}

std::string figure_text(const ResultRow& row, std::uint64_t figure) {
  if (row.unit != "bytes") return grouped(figure);
  if (row.reported && row.works && row.reported != row.works) {
    const auto [low, high] = std::minmax(*row.reported, *row.works);
    if (high - low <= high / 50) return grouped(figure) + " B";
  }
  return figure < kMiB ? exact_bytes(figure) : scaled_bytes(figure);
}

std::vector<PropertyRow> property_rows(const Properties& properties,
                                       const std::vector<FailedQuery>& failed_queries) {
  std::vector<PropertyRow> rows;
  for (const auto& [name, value] : properties.all()) {
    const PropertyInfo* info = find_property(name);
    if (is_alias(name) && properties.find(info->name) != nullptr) continue;
    const auto items = readable_items(info != nullptr ? *info : PropertyInfo{.name = name}, value);
    rows.push_back(row_for(name));
    rows.back().value = items.empty() ? "none" : join(items, ", ");
  }
  for (const FailedQuery& failed : failed_queries) {
    if (properties.find(failed.property) != nullptr) continue;
    rows.push_back(row_for(failed.property));
    rows.back().value = "failed: " + describe(failed.failure);
  }
  std::stable_sort(rows.begin(), rows.end(),
                   [](const PropertyRow& a, const PropertyRow& b) { return a.order < b.order; });
  return rows;
}

}  // namespace clprobe
