#include "fit/known_limit.h"

#include <fmt/format.h>

#include <algorithm>

#include "catalog/minimums.h"
#include "catalog/properties.h"
#include "model/units.h"

namespace clprobe {
namespace {

bool is_consistent(const LimitResult& limit) {
  const bool sized = limit.works && limit.reported;
  const bool fails_only_above = !limit.failure || limit.failure->size > limit.works;
  switch (limit.verdict) {
    case Verdict::verified:
      return sized && limit.works == limit.reported && fails_only_above;
    case Verdict::above:
      return sized && limit.works > limit.reported && fails_only_above;
    case Verdict::partial:
      return sized && limit.works <= limit.reported && !limit.failure;
    case Verdict::measured:
      return limit.works && fails_only_above;
    case Verdict::below:
      return limit.failure.has_value();
    case Verdict::unsupported:
      return !limit.failure;
    case Verdict::broken:
    case Verdict::inconclusive:
      break;
  }
  return true;
}

// A device without images, or of a version before the query, allows nothing.
std::optional<std::uint64_t> figure_on(const Properties& device, const ProbeInfo& probe) {
  const Minimum* minimum = find_minimum(probe.query);
  const bool is_of_images = minimum != nullptr && (minimum->given == Given::images ||
                                                   minimum->given == Given::read_write_images);
  if (is_of_images && device.flag("CL_DEVICE_IMAGE_SUPPORT") == false) return 0;
  if (const auto figure = reported_figure(probe, device)) return figure;
  const PropertyInfo* query = find_property(probe.query);
  if (query != nullptr && opencl_version(device) && !is_available(*query, device)) return 0;
  return std::nullopt;
}

Tried progress_of(const LimitResult& limit, const Device& audit) {
  if (limit.verdict == Verdict::inconclusive || !is_consistent(limit)) return Tried::inconclusive;
  if (limit.verdict == Verdict::partial) return Tried::partly;
  const auto tells_of_shortage = [&](const Finding& finding) {
    return finding.id == "memory-unavailable" && finding.subject == limit.probe;
  };
  return std::ranges::any_of(audit.findings, tells_of_shortage) ? Tried::short_of_memory
                                                                : Tried::fully;
}

}  // namespace

KnownLimit known_limit(const ProbeInfo& probe, const Device& device, const Device* audit) {
  KnownLimit known{.reported = figure_on(device.properties, probe)};
  const auto unit = device.rounded.find(std::string(probe.query));
  if (unit != device.rounded.end() && unit->second > 0) known.rounding = unit->second - 1;

  const LimitResult* limit = audit != nullptr ? audit->limit(probe.id) : nullptr;
  if (limit == nullptr) return known;
  if (!known.reported) known.reported = limit->reported;
  known.tried = progress_of(*limit, *audit);
  if (!known.has_result()) return known;

  if (limit->failure) known.failure = &*limit->failure;
  if (limit->verdict == Verdict::broken || limit->verdict == Verdict::unsupported) {
    known.most = 0;
    known.ends_early = limit->verdict == Verdict::broken || known.reported > 0U;
    return known;
  }
  known.works = limit->works.value_or(0);
  known.ends_early = limit->verdict == Verdict::below || limit->verdict == Verdict::measured;
  if (limit->exact && known.tried != Tried::partly) {
    known.most = known.works;
  } else if (limit->failure && limit->failure->size > known.works) {
    known.most = *limit->failure->size - 1;
  }
  return known;
}

std::string contradiction(const LimitResult& limit) {
  if (is_consistent(limit)) return "";
  const auto amount = [&](const std::optional<std::uint64_t>& size) {
    return size ? quantity(*size, limit.unit) : "no size";
  };
  return fmt::format("it is called {}, with {} working of {} reported and {}",
                     name_of(limit.verdict), amount(limit.works), amount(limit.reported),
                     limit.failure ? "a failure at " + amount(limit.failure->size) : "no failure");
}

}  // namespace clprobe
