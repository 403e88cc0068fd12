#include "compare/facts.h"

#include <fmt/format.h>

#include <algorithm>

#include "cases/computed.h"
#include "compare/evidence.h"
#include "compare/figures.h"
#include "fit/resources.h"
#include "model/lists.h"
#include "model/text.h"
#include "model/units.h"

namespace clprobe {
namespace {

constexpr std::array<std::string_view, 3> kFeatureFlags{
    "CL_DEVICE_COMPILER_AVAILABLE", "CL_DEVICE_LINKER_AVAILABLE", "CL_DEVICE_IMAGE_SUPPORT"};

Range exactly(std::uint64_t value) { return {value, value}; }

Fact set_fact(FactKind kind, std::string subject, std::vector<std::string> items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
  return {.kind = kind, .subject = std::move(subject), .items = std::move(items)};
}

// Returns the properties that it has dealt with.
std::set<std::string_view> add_figures(const Device& device, std::vector<Fact>& facts) {
  std::set<std::string_view> covered;
  for (const ResourceInfo* limit : reported_limits()) {
    const ProbeInfo& probe = limit->probe_infos.front();
    const KnownLimit known = known_limit(probe, device, nullptr);
    if (!known.reported) continue;
    covered.insert(probe.query);
    const std::uint64_t figure = *known.reported;
    facts.push_back({.kind = FactKind::figure,
                     .subject = figure_subject(probe),
                     .text = quantity(figure, probe.unit),
                     .range = Range{figure - std::min(figure, known.rounding),
                                    figure + std::min(kNoLimit - figure, known.rounding)},
                     .drifts = follows_memory(probe.query, device.properties)});
  }
  return covered;
}

Fact property_fact(const Properties& properties, const std::string& name, const Value& value) {
  if (name == "CL_DEVICE_EXTENSIONS") {
    return set_fact(FactKind::extension, name, extensions(properties));
  }
  if (name.ends_with("_EXTENSIONS") || name == "CL_DEVICE_BUILT_IN_KERNELS") {
    return set_fact(FactKind::property, name, split(property_text(name, value), " ;"));
  }
  if (const auto features = properties.versions(name);
      features && name == "CL_DEVICE_OPENCL_C_FEATURES") {
    std::vector<std::string> names;
    for (const NamedVersion& feature : *features) names.push_back(feature.name);
    return set_fact(FactKind::feature, name, names);
  }
  if (auto bits = bit_names(name, properties)) return set_fact(FactKind::property, name, *bits);
  Fact fact{.subject = name, .text = property_text(name, value)};
  if (const auto flag = properties.flag(name); flag && contains(kFeatureFlags, name)) {
    fact.kind = FactKind::feature;
    fact.range = exactly(*flag ? 1 : 0);
  } else if (const auto number = properties.number(name);
             number && follows_memory(name, properties)) {
    fact.range = exactly(*number);
    fact.drifts = true;
  }
  return fact;
}

void add_properties(const Properties& properties, const std::set<std::string_view>& covered,
                    std::vector<Fact>& facts) {
  for (const auto& [name, value] : properties.all()) {
    if (covered.contains(name) || !is_comparable(name)) continue;
    facts.push_back(property_fact(properties, name, value));
  }
}

// Some forms of clinfo do not print these flags, so a paste that lacks them says nothing of them.
void mark_unshown_flags(std::vector<Fact>& facts) {
  for (Fact& fact : facts) {
    if (fact.subject.ends_with("_FP_CONFIG"))
      fact.unknown_items = {"CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT", "CL_FP_SOFT_FLOAT"};
  }
}

Fact size_fact(FactKind kind, const LimitResult& limit, Range range) {
  return {.kind = kind,
          .subject = limit.probe,
          .text = (range.most > range.least ? "at least " : "") + quantity(range.least, limit.unit),
          .range = range};
}

void add_limit(const LimitResult& limit, const Device& device, std::vector<Fact>& facts) {
  const ProbeInfo* ours = known_probe(limit.probe);
  const ProbeInfo probe = ours != nullptr ? *ours : ProbeInfo{.id = limit.probe};
  const KnownLimit known = known_limit(probe, device);
  const bool drifts = follows_memory(probe.query, device.properties);
  const bool goes_past = limit.verdict == Verdict::above || limit.verdict == Verdict::measured;
  // A budget depends on free memory and so does a refusal for lack of it: neither is the device's.
  Range range{known.works, known.tried == Tried::fully ? known.most : kNoLimit};
  if (limit.verdict == Verdict::verified || goes_past)
    range = limit.reported ? exactly(*limit.reported) : Range{1, kNoLimit};

  Fact fact = size_fact(FactKind::size, limit, range);
  fact.drifts = drifts;
  fact.tried = known.tried;
  fact.figure = figure_subject(probe);
  if (range.most == 0 || limit.verdict == Verdict::measured) fact.text = name_of(limit.verdict);
  if (known.tried == Tried::fully && known.failure != nullptr && known.ends_early && !goes_past)
    fact.failure = summary_of(limit);
  if (known.tried == Tried::short_of_memory) fact.text += ", then short of memory";
  if (known.tried == Tried::inconclusive) {
    fact.text = name_of(Verdict::inconclusive);
    fact.range.reset();
  }
  facts.push_back(std::move(fact));

  // Nothing is promised out here, and only a clean refusal comes at the same size every time.
  if (goes_past && known.failure != nullptr && known.failure->kind == FailureKind::error && !drifts)
    facts.emplace_back(size_fact(FactKind::ceiling, limit, {known.works, known.most})).drifts =
        true;
}

Fact result_fact(const std::string& subject, Support result, std::uint64_t rank) {
  const bool decided = result != Support::inconclusive;
  return {.kind = FactKind::feature,
          .subject = subject,
          .text = std::string(name_of(result)),
          .range = decided ? std::optional(exactly(rank)) : std::nullopt,
          .tried = decided ? Tried::fully : Tried::inconclusive};
}

void add_feature(const FeatureResult& feature, std::vector<Fact>& facts) {
  const bool sound = contradiction(feature).empty();
  facts.push_back(result_fact(feature.probe, sound ? feature.result : Support::inconclusive,
                              feature.result == Support::works ? 1 : 0));
  for (const CaseResult& one : feature.cases) {
    if (!sound || one.result == Support::not_run) continue;
    // A case has no finding of its own to tell that broken is worse than absent.
    const std::uint64_t rank = one.result == Support::works    ? 2
                               : one.result == Support::broken ? 0
                                                               : 1;
    Fact& fact = facts.emplace_back(result_fact(one.id, one.result, rank));
    fact.probe = feature.probe;
    if (one.result == Support::broken && one.failure) fact.failure = summary_of(*one.failure);
    // Which of its outputs a miscompiled kernel gets wrong may differ from run to run.
    if (fact.failure && is_of_ordinary_kernels(feature.probe)) fact.failure->subjects.clear();
  }
}

void add_version(std::string subject, std::optional<Version> version, std::vector<Fact>& facts) {
  if (!version) return;
  facts.push_back(
      {.kind = FactKind::version,
       .subject = std::move(subject),
       .text = version->text(),
       .range = exactly(std::uint64_t{version->major_number} << 32U | version->minor_number)});
}

void add_findings(const std::vector<Finding>& findings, std::vector<Fact>& facts) {
  for (const Finding& finding : findings) {
    if (!is_circumstantial(finding))
      facts.push_back(finding_fact(finding.id, finding.subject, finding.severity));
  }
}

}  // namespace

const Fact* find_fact(const Facts& facts, FactKind kind, std::string_view subject) {
  const Fact::Key key{kind, subject, ""};
  const auto found = std::partition_point(facts.begin(), facts.end(),
                                          [&](const Fact* fact) { return fact->key() < key; });
  return found != facts.end() && (*found)->key() == key ? *found : nullptr;
}

std::string figure_subject(const ProbeInfo& probe) {
  return probe.query == "CL_DEVICE_MAX_WORK_ITEM_SIZES"
             ? fmt::format("{}[{}]", probe.query, probe.element)
             : std::string(probe.query);
}

Fact finding_fact(const std::string& id, const std::string& subject, Severity severity) {
  return {.kind = FactKind::finding,
          .subject = subject,
          .finding = id,
          .text = std::string(name_of(severity)),
          .range = exactly(rank_of(severity))};
}

bool is_circumstantial(const Finding& finding) {
  return finding.severity == Severity::note &&
         (finding.id == "probe-inconclusive" || finding.id == "memory-unavailable");
}

Facts FactStore::facts_of(const Platform& platform, const Device& device) {
  std::vector<Fact> facts;
  if (const DeviceType type = device_type(device.properties); type != DeviceType::unknown) {
    facts.push_back(
        {.kind = FactKind::device, .subject = "type", .text = std::string(name_of(type))});
  }
  add_version("opencl", opencl_version(device.properties), facts);
  add_version("opencl-c", opencl_c_version(device.properties), facts);
  add_properties(platform.properties, {}, facts);
  add_properties(device.properties, add_figures(device, facts), facts);
  const bool is_pasted = platform.driver.empty();
  if (is_pasted) mark_unshown_flags(facts);
  for (const ImageFormats& list : device.image_formats) {
    facts.push_back(set_fact(FactKind::property,
                             fmt::format("formats of {}, {}", list.image_type, list.access),
                             list.formats));
  }
  for (const LimitResult& limit : device.limits) add_limit(limit, device, facts);
  for (const FeatureResult& feature : device.features) add_feature(feature, facts);
  add_findings(device.findings, facts);
  return stored(std::move(facts));
}

Facts FactStore::facts_of(const Report& report) {
  std::vector<Fact> facts;
  if (report.source == Source::live && !report.host.os.empty()) {
    std::vector<std::string> variables;
    for (const auto& [name, value] : report.host.variables) {
      variables.push_back(fmt::format("{}={}", name, value));
    }
    facts = {{.subject = "os", .text = report.host.os},
             {.subject = "architecture", .text = report.host.architecture},
             {.subject = "loader", .text = report.host.loader},
             set_fact(FactKind::property, "variables", variables)};
  }
  add_findings(report.findings, facts);
  return stored(std::move(facts));
}

Facts FactStore::stored(std::vector<Fact> facts) {
  std::stable_sort(facts.begin(), facts.end(), [](const Fact& a, const Fact& b) {
    return a.key() != b.key() ? a.key() < b.key() : a.range < b.range;
  });
  Facts kept;
  kept.reserve(facts.size());
  for (Fact& fact : facts) {
    if (!kept.empty() && kept.back()->key() == fact.key()) continue;
    kept.push_back(&*facts_.insert(std::move(fact)).first);
  }
  return kept;
}

}  // namespace clprobe
