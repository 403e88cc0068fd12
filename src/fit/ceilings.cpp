#include "fit/ceilings.h"

#include <algorithm>

#include "clprobe/probe.h"
#include "compare/match.h"
#include "fit/resources.h"
#include "model/text.h"

namespace clprobe {
namespace {

Ceiling reported_ceiling(const ResourceInfo& info, const Device& device) {
  const Properties& properties = device.properties;
  const std::string name = "CL_DEVICE_" + std::string(info.property);
  std::optional<std::uint64_t> figure = properties.number(name);
  if (const auto list = properties.numbers(name); list && info.element < list->size())
    figure = (*list)[info.element];
  const auto version = opencl_version(properties);
  if ((info.needs_images() && properties.flag("CL_DEVICE_IMAGE_SUPPORT") == false) ||
      (info.resource == Resource::read_write_images && version && *version < Version{2, 0})) {
    figure = 0;
  }
  if (!figure) return {};
  const auto rounded = device.rounded.find(name);
  const std::uint64_t step = rounded == device.rounded.end() ? 1 : rounded->second;
  return {figure, *figure + std::min(step, kNoLimit - *figure)};
}

Ceiling corrected(Ceiling ceiling, std::string_view probes, const Device* audit) {
  const LimitResult* probed = nullptr;
  for (const std::string& probe : split(probes)) {
    if (probed == nullptr && audit != nullptr) probed = audit->limit(probe);
  }
  if (probed != nullptr && probed->verdict == Verdict::broken && probed->failure)
    return {0, ceiling.fails_from, true, describe(*probed->failure)};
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
    if (before == nullptr || after == nullptr) continue;
    const Device& audited = *before->device;
    if (audited.limits.empty() && audited.features.empty()) continue;
    const Device& device = *after->device;
    if (split(audited.name) == split(device.name) &&
        audited.properties.text("CL_DRIVER_VERSION") ==
            device.properties.text("CL_DRIVER_VERSION")) {
      twins[device.id] = &audited;
    }
  }
  return twins;
}

Ceiling ceiling_of(Resource resource, const KnownDevice& known) {
  const ResourceInfo& info = info_of(resource);
  return corrected(reported_ceiling(info, *known.device), info.probes, known.audit);
}

Ceiling private_ceiling_in_group(const KnownDevice& known) {
  return corrected({}, "private-memory-group", known.audit);
}

Ceilings ceilings_of(const KnownDevice& known) {
  const auto of = [&](Resource resource) { return ceiling_of(resource, known); };
  return {.local_bytes = of(Resource::local_memory),
          .private_bytes = of(Resource::private_memory),
          .private_bytes_in_group = private_ceiling_in_group(known),
          .constant_arguments = of(Resource::constant_args),
          .group = of(Resource::work_group),
          .group_sides = {of(Resource::work_item_x), of(Resource::work_item_y),
                          of(Resource::work_item_z)},
          .parameter_bytes = of(Resource::parameter_size),
          .constant_buffer_bytes = of(Resource::constant_buffer)};
}

}  // namespace clprobe
