#include "compare/traits.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "compare/evidence.h"
#include "compare/figures.h"
#include "model/text.h"
#include "model/units.h"

namespace clprobe {
namespace {

constexpr std::array<std::string_view, 3> kFeatureFlags{
    "CL_DEVICE_COMPILER_AVAILABLE", "CL_DEVICE_LINKER_AVAILABLE", "CL_DEVICE_IMAGE_SUPPORT"};

constexpr std::uint64_t kUnbounded = std::numeric_limits<std::uint64_t>::max();

Bounds exactly(std::uint64_t value) { return {value, value}; }

Trait set_trait(Aspect aspect, std::string subject, std::vector<std::string> items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
  return {.aspect = aspect, .subject = std::move(subject), .items = std::move(items)};
}

std::string figure_subject(const ProbeInfo& probe) {
  return probe.query == "CL_DEVICE_MAX_WORK_ITEM_SIZES"
             ? fmt::format("{}[{}]", probe.query, probe.element)
             : std::string(probe.query);
}

// Returns the properties that it has dealt with.
std::set<std::string_view> add_figures(const Device& device, std::vector<Trait>& traits) {
  static const std::vector<ProbeInfo> figures = [] {
    std::vector<ProbeInfo> all = all_probe_infos();
    all.push_back({.query = "CL_DEVICE_GLOBAL_MEM_SIZE", .unit = "bytes"});
    return all;
  }();
  std::set<std::string_view> covered;
  for (const ProbeInfo& probe : figures) {
    const auto figure = reported_figure(probe, device.properties);
    if (!figure) continue;
    covered.insert(probe.query);
    const std::uint64_t slack = rounding_of(probe, device);
    traits.push_back({.aspect = Aspect::figure,
                      .subject = figure_subject(probe),
                      .text = quantity(*figure, probe.unit),
                      .bounds = Bounds{*figure - std::min(*figure, slack),
                                       *figure + std::min(kUnbounded - *figure, slack)},
                      .drifts = follows_memory(probe.query, device.properties)});
  }
  return covered;
}

Trait property_trait(const Properties& properties, const std::string& name, const Value& value) {
  if (name == "CL_DEVICE_EXTENSIONS") {
    return set_trait(Aspect::extension, name, extensions(properties));
  }
  if (name.ends_with("_EXTENSIONS") || name == "CL_DEVICE_BUILT_IN_KERNELS") {
    return set_trait(Aspect::property, name, split(property_text(name, value), " ;"));
  }
  if (const auto features = properties.versions(name);
      features && name == "CL_DEVICE_OPENCL_C_FEATURES") {
    std::vector<std::string> names;
    for (const NamedVersion& feature : *features) names.push_back(feature.name);
    return set_trait(Aspect::feature, name, names);
  }
  if (auto bits = bit_names(name, properties)) return set_trait(Aspect::property, name, *bits);
  Trait trait{.subject = name, .text = property_text(name, value)};
  if (const auto flag = properties.flag(name);
      flag && std::count(kFeatureFlags.begin(), kFeatureFlags.end(), name) > 0) {
    trait.aspect = Aspect::feature;
    trait.bounds = exactly(*flag ? 1 : 0);
  } else if (const auto number = properties.number(name);
             number && follows_memory(name, properties)) {
    trait.bounds = exactly(*number);
    trait.drifts = true;
  }
  return trait;
}

void add_properties(const Properties& properties, const std::set<std::string_view>& covered,
                    std::vector<Trait>& traits) {
  for (const auto& [name, value] : properties.all()) {
    if (covered.contains(name) || !is_comparable(name)) continue;
    traits.push_back(property_trait(properties, name, value));
  }
}

// What lies between the last size that worked and the first that failed.
Bounds bracket_of(const LimitResult& limit) {
  const std::uint64_t works = limit.works.value_or(0);
  if (limit.exact) return exactly(works);
  const bool failed_above = limit.failure && limit.failure->size > works;
  return {works, failed_above ? *limit.failure->size - 1 : kUnbounded};
}

// A budget depends on free memory and so does a refusal for lack of it: neither is the device's.
void add_limit(const LimitResult& limit, const Device& device, std::vector<Trait>& traits) {
  const ProbeInfo* probe = known_probe(limit.probe);
  const bool starved = is_starved(limit, device);
  Trait trait{.aspect = Aspect::size,
              .subject = limit.probe,
              .text = starved ? "short of memory" : std::string(name_of(limit.verdict)),
              .drifts = follows_memory(limit.query.value_or(""), device.properties),
              .revision = limit.probe_revision,
              .figure = probe != nullptr ? figure_subject(*probe) : ""};
  const auto bound = [&](Trait& target, Bounds bounds) {
    target.bounds = bounds;
    target.text =
        (bounds.most > bounds.least ? "at least " : "") + quantity(bounds.least, limit.unit);
  };

  if (!contradiction(limit).empty()) {
    trait.text = name_of(Verdict::inconclusive);
  } else if (limit.verdict == Verdict::partial || starved) {
    trait.works = limit.works.value_or(0);
    trait.unit = limit.unit;
  } else if (limit.verdict == Verdict::broken || limit.verdict == Verdict::unsupported) {
    trait.bounds = exactly(0);
  } else if (limit.works && limit.verdict == Verdict::below) {
    bound(trait, bracket_of(limit));
  } else if (limit.works && limit.verdict == Verdict::verified) {
    bound(trait, exactly(*limit.works));
  } else if (limit.works &&
             (limit.verdict == Verdict::above || limit.verdict == Verdict::measured)) {
    bound(trait, limit.reported ? exactly(*limit.reported) : Bounds{1, kUnbounded});
    if (!limit.reported) trait.text = "measured";
    // Nothing is promised out here, and only a clean refusal comes at the same size every time.
    if (limit.failure && limit.failure->kind == FailureKind::error && !trait.drifts) {
      Trait ceiling{.aspect = Aspect::ceiling, .subject = limit.probe, .drifts = true};
      bound(ceiling, bracket_of(limit));
      traits.push_back(std::move(ceiling));
    }
  }
  traits.push_back(std::move(trait));
}

void add_feature(const FeatureResult& feature, const Device& device, std::vector<Trait>& traits) {
  const bool sound = contradiction(feature).empty();
  const Support result = sound ? feature.result : Support::inconclusive;
  traits.push_back({.aspect = Aspect::feature,
                    .subject = feature.probe,
                    .text = std::string(name_of(result)),
                    .revision = feature.probe_revision});
  if (result != Support::inconclusive)
    traits.back().bounds = exactly(result == Support::works ? 1 : 0);
  for (const CaseResult& one : known_cases(feature, device)) {
    if (!sound || one.result == Support::not_run) continue;
    traits.push_back({.aspect = Aspect::feature,
                      .subject = one.id,
                      .text = std::string(name_of(one.result)),
                      .revision = one.revision,
                      .probe = feature.probe});
    // A case has no finding of its own to tell that broken is worse than absent.
    const std::uint64_t rank = one.result == Support::works    ? 2
                               : one.result == Support::broken ? 0
                                                               : 1;
    if (one.result != Support::inconclusive) traits.back().bounds = exactly(rank);
  }
}

void add_findings(const std::vector<Finding>& findings, std::vector<Trait>& traits) {
  for (const Finding& finding : findings) {
    if (is_circumstantial(finding)) continue;
    traits.push_back({.aspect = Aspect::finding,
                      .subject = finding.subject,
                      .finding = finding.id,
                      .text = std::string(name_of(finding.severity)),
                      .bounds = exactly(static_cast<std::uint64_t>(Severity::error) -
                                        static_cast<std::uint64_t>(finding.severity))});
  }
}

}  // namespace

bool is_circumstantial(const Finding& finding) {
  return finding.severity == Severity::note &&
         (finding.id == "probe-inconclusive" || finding.id == "memory-unavailable");
}

Profile TraitPool::profile_of(const Platform& platform, const Device& device) {
  std::vector<Trait> traits;
  if (const DeviceType type = device_type(device.properties); type != DeviceType::unknown) {
    traits.push_back(
        {.aspect = Aspect::device, .subject = "type", .text = std::string(name_of(type))});
  }
  if (const auto version = opencl_version(device.properties)) {
    traits.push_back(
        {.aspect = Aspect::version,
         .subject = "opencl",
         .text = version->text(),
         .bounds = exactly(std::uint64_t{version->major_number} << 32U | version->minor_number)});
  }
  add_properties(platform.properties, {}, traits);
  add_properties(device.properties, add_figures(device, traits), traits);
  for (const ImageFormats& list : device.image_formats) {
    traits.push_back(set_trait(Aspect::property,
                               fmt::format("formats of {}, {}", list.image_type, list.access),
                               list.formats));
  }
  for (const LimitResult& limit : device.limits) add_limit(limit, device, traits);
  for (const FeatureResult& feature : device.features) add_feature(feature, device, traits);
  add_findings(device.findings, traits);
  return stored(std::move(traits));
}

Profile TraitPool::profile_of(const Report& report) {
  std::vector<Trait> traits;
  if (report.source == Source::live && !report.host.os.empty()) {
    std::vector<std::string> variables;
    for (const auto& [name, value] : report.host.variables) {
      variables.push_back(fmt::format("{}={}", name, value));
    }
    traits = {{.subject = "os", .text = report.host.os},
              {.subject = "architecture", .text = report.host.architecture},
              {.subject = "loader", .text = report.host.loader},
              set_trait(Aspect::property, "variables", variables)};
  }
  add_findings(report.findings, traits);
  return stored(std::move(traits));
}

// Of several traits with one key, the worst stands.
Profile TraitPool::stored(std::vector<Trait> traits) {
  std::stable_sort(traits.begin(), traits.end(), [](const Trait& a, const Trait& b) {
    return a.key() != b.key() ? a.key() < b.key() : a.bounds < b.bounds;
  });
  Profile profile;
  profile.reserve(traits.size());
  for (Trait& trait : traits) {
    if (!profile.empty() && profile.back()->key() == trait.key()) continue;
    profile.push_back(&*traits_.insert(std::move(trait)).first);
  }
  return profile;
}

}  // namespace clprobe
