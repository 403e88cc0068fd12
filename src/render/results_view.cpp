#include "render/results_view.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cases/registry.h"
#include "catalog/value_text.h"
#include "model/lists.h"
#include "model/text.h"
#include "model/units.h"
#include "render/chart.h"
#include "rules/portable.h"

namespace clprobe {
namespace {

// Of memory and groups: the limits on images follow them.
constexpr std::size_t kMainSafeLimits = 7;

// Never rounded where that would hide a difference between what is reported and what works.
std::string limit_figure(const LimitResult& limit, const std::optional<std::uint64_t>& figure) {
  if (!figure) return "-";
  if (limit.unit == "bytes" && limit.reported && limit.works && limit.reported != limit.works) {
    const auto [low, high] = std::minmax(*limit.reported, *limit.works);
    if (high - low <= high / 50) return grouped(*figure) + " B";
  }
  return short_figure(*figure, limit.unit);
}

// The reason in a few words; the findings have it in full.
std::string short_remark(const LimitResult& limit) {
  std::vector<std::string> parts;
  if (limit.failure && limit.verdict != Verdict::inconclusive) {
    const Failure& failure = *limit.failure;
    const std::string how = failure.kind == FailureKind::error && failure.code
                                ? fmt::format("error {}", *failure.code)
                                : replace_all(name_of(failure.kind), "-", " ");
    parts.push_back(limit.exact ? "then " + how
                                : fmt::format("{} at {}", how, limit_figure(limit, failure.size)));
  } else if (limit.stopped_by != Stop::none) {
    parts.push_back(replace_all(name_of(limit.stopped_by), "-", " "));
  }
  if (limit.works) parts.emplace_back(limit.coverage == Coverage::full ? "full" : "sampled");
  return join(parts, "; ");
}

doc::Tone tone_of(Verdict verdict, Severity worst_finding) {
  if (worst_finding > Severity::note) return tone_of(worst_finding);
  if (verdict == Verdict::verified || verdict == Verdict::above) return doc::Tone::good;
  return verdict == Verdict::unsupported ? doc::Tone::faint : doc::Tone::note;
}

doc::Tone tone_of(Support result, Impact impact = Impact::common) {
  if (result == Support::broken)
    return impact == Impact::common ? doc::Tone::error : doc::Tone::warning;
  if (result == Support::works) return doc::Tone::good;
  return result == Support::inconclusive ? doc::Tone::note : doc::Tone::faint;
}

doc::Row limit_row(const LimitResult& limit, doc::Tone tone, Detail detail) {
  doc::Row row{limit.probe,
               limit_figure(limit, limit.reported),
               limit_figure(limit, limit.works),
               {std::string(name_of(limit.verdict)), tone},
               short_remark(limit)};
  if (limit.reported > 0U && limit.verdict != Verdict::unsupported) {
    row[2].bar = {share_of(static_cast<double>(limit.works.value_or(0)), 0,
                           static_cast<double>(*limit.reported)),
                  tone};
  }
  if (detail != Detail::brief && limit.verdict != Verdict::verified && !limit.reason.empty()) {
    row[4].text =
        limit.reason + (limit.works && limit.coverage == Coverage::sampled ? "; sampled" : "");
  }
  return row;
}

bool same_texts(const doc::Row& a, const doc::Row& b) {
  return std::equal(a.begin() + 1, a.end(), b.begin() + 1, b.end(),
                    [](const doc::Cell& x, const doc::Cell& y) { return x.text == y.text; });
}

// Makes "work-item-{x,y}" of two rows that differ only in the last word of their names.
bool fold_into(doc::Row& last, const doc::Row& row) {
  std::string& name = last[0].text;
  const std::size_t stem = row[0].text.rfind('-') + 1;
  if (stem == 0 || !name.starts_with(row[0].text.substr(0, stem)) || !same_texts(last, row)) {
    return false;
  }
  if (name.ends_with('}')) {
    name.pop_back();
  } else {
    name.insert(stem, "{");
  }
  name += "," + row[0].text.substr(stem) + "}";
  return true;
}

std::string case_remark(const CaseResult& one) {
  std::string remark = one.reason.empty() && one.failure ? describe(*one.failure) : one.reason;
  if (one.result == Support::broken && !one.clause.empty()) remark += " (" + one.clause + ")";
  return remark;
}

std::string extension_tally(const FeatureResult& feature, bool names_all) {
  const auto names = [&](const char* key) {
    return feature.details.contains(key) ? split(feature.details.at(key))
                                         : std::vector<std::string>();
  };
  std::size_t listed = names("tried").size();
  std::string rest;
  for (const auto& [key, words] :
       {std::pair{"macro_only", "only the macro of"}, std::pair{"untried", "nothing of"}}) {
    const std::vector<std::string> some = names(key);
    listed += some.size();
    if (!some.empty())
      rest += fmt::format("; {} {}", words, some_of(some, names_all ? some.size() : 3));
  }
  return fmt::format("tried {} of {}{}", names("tried").size(), listed, rest);
}

}  // namespace

doc::Table limits_table(const Device& device, Detail detail) {
  std::map<std::string_view, Severity> worst;
  for (const Finding& finding : device.findings) {
    worst[finding.subject] = std::max(worst[finding.subject], finding.severity);
  }
  doc::Table table{.head = {"limit", "reported", "works", "verdict", "check"},
                   .figures = {1, 2},
                   .last_is_spare = detail == Detail::brief};
  for (const LimitResult& limit : device.limits) {
    doc::Row row = limit_row(limit, tone_of(limit.verdict, worst[limit.probe]), detail);
    if (detail == Detail::brief) {
      if (limit.verdict == Verdict::unsupported) continue;
      if (limit.unit != "bytes" && !table.rows.empty() && fold_into(table.rows.back(), row))
        continue;
    }
    table.rows.push_back(std::move(row));
  }
  return table;
}

doc::Table features_table(const Device& device, bool with_working) {
  std::map<Support, std::vector<std::string>> probes;
  for (const LimitResult& limit : device.limits) {
    if (limit.verdict == Verdict::unsupported) probes[Support::unsupported].push_back(limit.probe);
  }
  for (const FeatureResult& feature : device.features)
    probes[feature.result].push_back(feature.probe);
  doc::Table table;
  for (const auto& [result, names] : probes) {
    if (result == Support::broken || (result == Support::works && !with_working)) continue;
    table.rows.push_back({{std::string(name_of(result)), tone_of(result)},
                          some_of(names, with_working ? names.size() : 16)});
  }
  if (const FeatureResult* extensions = device.feature(kExtensionsProbe))
    table.rows.push_back({"extensions", extension_tally(*extensions, with_working)});
  return table;
}

doc::Table cases_table(const Device& device) {
  doc::Table table{.head = {"case", "result", "impact", "remark"}};
  for (const FeatureResult& feature : device.features) {
    std::vector<CaseResult> cases = shown_cases(feature);
    // A deep probe has up to hundreds, so only those that say something get a row.
    if (const FeatureProbe* probe = find_feature_probe(feature.probe);
        probe != nullptr && probe->info.deep) {
      for (const Support plain : {Support::works, Support::unsupported}) {
        const std::size_t count =
            std::erase_if(cases, [&](const CaseResult& one) { return one.result == plain; });
        if (count > 0)
          table.rows.push_back({feature.probe + "/*",
                                {std::string(name_of(plain)), tone_of(plain)},
                                "",
                                quantity(count, "cases")});
      }
    }
    for (const CaseResult& one : cases) {
      table.rows.push_back(
          {one.id,
           {replace_all(name_of(one.result), "-", " "), tone_of(one.result, one.impact)},
           std::string(name_of(one.impact)),
           case_remark(one)});
    }
    for (const auto& [key, value] : feature.details) {
      table.rows.push_back({feature.probe, "", "", fmt::format("{}: {}", key, value)});
    }
  }
  return table;
}

doc::Section safe_limits_section(const Report& report, Detail detail) {
  const std::vector<const Device*> devices = report.devices();
  if (devices.size() < 2) return {};
  const auto ids = [&](const std::vector<std::size_t>& indices) {
    const auto names = transformed(indices, [&](std::size_t index) { return devices[index]->id; });
    return indices.size() == devices.size() ? "all" : some_of(names, 4);
  };
  doc::Table table{.head = {"limit", "value", "set by", "seen to work"}};
  for (const PortableLimit& limit : portable_limits(devices, Evidence::seen)) {
    if (detail == Detail::brief && table.rows.size() == kMainSafeLimits) break;
    std::string seen = "yes";
    if (!limit.untried_on.empty()) {
      seen = limit.untried_on.size() == devices.size() ? "no, only reported"
                                                       : "not on " + ids(limit.untried_on);
    }
    if (!limit.unknown_on.empty()) seen = "no; unknown on " + ids(limit.unknown_on);
    const bool is_rounded = devices[limit.set_by.front()]->rounded.contains(limit.property);
    table.rows.push_back({limit.label,
                          limit.value == 0 ? "none"
                          : is_rounded     ? "about " + scaled_bytes(limit.value)
                                           : exact_and_scaled(limit.value, limit.unit),
                          ids(limit.set_by), limit.value == 0 ? "" : seen});
  }
  if (table.rows.empty()) return {};
  return {fmt::format("Safe on all {} devices", devices.size()), {std::move(table)}};
}

}  // namespace clprobe
