#include "kernel/ceilings.h"

#include "compare/match.h"
#include "model/text.h"
#include "registry.h"

namespace clprobe {
namespace {

Ceiling ceiling_from(std::optional<std::uint64_t> reported, const LimitResult* probed) {
  Ceiling ceiling;
  if (reported) ceiling = {reported, *reported == kNoLimit ? kNoLimit : *reported + 1};
  if (probed == nullptr || !probed->works) return ceiling;
  switch (probed->verdict) {
    case Verdict::verified:
      ceiling.measured = true;
      break;
    case Verdict::above:  // what is past the reported figure works today, and is not promised
      ceiling.measured = true;
      ceiling.fails_from = *probed->works + 1;
      break;
    case Verdict::below:
    case Verdict::measured:
      ceiling.safe = probed->works;
      ceiling.measured = true;
      if (probed->failure && probed->failure->size) {
        ceiling.fails_from = probed->failure->size;
        ceiling.failure = describe(*probed->failure);
      }
      break;
    default:
      break;
  }
  return ceiling;
}

}  // namespace

std::map<std::string, const Device*> audited_twins(const Report& live, const Report& saved) {
  const Roster then(saved);
  const Roster now(live);
  std::map<std::string, const Device*> twins;
  for (const auto& [before, after] : match_devices(then, now)) {
    if (before == nullptr || after == nullptr || before->device->limits.empty()) continue;
    const Device& audited = *before->device;
    const Device& device = *after->device;
    if (split(audited.name) == split(device.name) &&
        audited.properties.text("CL_DRIVER_VERSION") ==
            device.properties.text("CL_DRIVER_VERSION")) {
      twins[device.id] = &audited;
    }
  }
  return twins;
}

Ceilings ceilings_of(const Device& device, const Device* audited) {
  const auto of_probe = [&](std::string_view id) {
    std::optional<std::uint64_t> reported;
    for (const LimitProbe& probe : limit_probes()) {
      if (probe.info.id == id) reported = reported_figure(probe.info, device.properties);
    }
    return ceiling_from(reported, audited != nullptr ? audited->limit(id) : nullptr);
  };
  return {
      .local_bytes = of_probe("local-static"),
      .private_bytes = of_probe("private-memory"),
      .private_bytes_in_group = of_probe("private-memory-group"),
      .constant_arguments = of_probe("constant-args"),
      .group = of_probe("work-group"),
      .group_sides = {of_probe("work-item-x"), of_probe("work-item-y"), of_probe("work-item-z")}};
}

}  // namespace clprobe
