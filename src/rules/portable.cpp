#include "rules/portable.h"

#include <optional>
#include <utility>

#include "catalog/properties.h"
#include "fit/known_limit.h"
#include "fit/resources.h"

namespace clprobe {
namespace {

struct SafeFigure {
  std::optional<std::uint64_t> value;
  bool measured = false;
  bool tried = false;
};

SafeFigure safe_figure(const ResourceInfo& limit, const Device& device, Evidence evidence) {
  SafeFigure figure;
  for (const ProbeInfo& probe : limit.probe_infos) {
    const KnownLimit known = known_limit(probe, device);
    const auto size =
        evidence == Evidence::seen && known.tried == Tried::partly ? known.works : known.safe();
    if (size && (!figure.value || size < figure.value)) {
      figure.value = size;
      figure.measured = size != known.reported;
    }
    figure.tried = figure.tried || known.has_result();
  }
  return figure;
}

}  // namespace

PortableLimits::PortableLimits(Evidence evidence) : evidence_(evidence) {
  for (const ResourceInfo* limit : reported_limits()) {
    const PropertyInfo& info = *find_property(limit->property);
    const bool is_side = limit->property == "CL_DEVICE_MAX_WORK_ITEM_SIZES";
    limits_.push_back({std::string(info.name), limit->element,
                       is_side ? std::string("Max work-items in ") + "xyz"[limit->element]
                               : std::string(info.label),
                       std::string(info.unit)});
  }
}

void PortableLimits::add(const Device& device, std::size_t owner) {
  auto limit = limits_.begin();
  for (const ResourceInfo* info : reported_limits()) {
    PortableLimit& smallest = *limit++;
    const SafeFigure figure = safe_figure(*info, device, evidence_);
    if (!figure.tried) smallest.untried_on.push_back(owner);
    if (!figure.value) {
      smallest.unknown_on.push_back(owner);
    } else if (smallest.set_by.empty() || *figure.value < smallest.value) {
      smallest.value = *figure.value;
      smallest.measured = figure.measured;
      smallest.set_by = {owner};
    } else if (*figure.value == smallest.value) {
      smallest.measured = smallest.measured || figure.measured;
      if (smallest.set_by.back() != owner) smallest.set_by.push_back(owner);
    }
  }
}

std::vector<PortableLimit> PortableLimits::take() && {
  std::erase_if(limits_, [](const PortableLimit& limit) { return limit.set_by.empty(); });
  return std::move(limits_);
}

std::vector<PortableLimit> portable_limits(const std::vector<const Device*>& devices,
                                           Evidence evidence) {
  PortableLimits limits(evidence);
  for (std::size_t index = 0; index < devices.size(); ++index) limits.add(*devices[index], index);
  return std::move(limits).take();
}

}  // namespace clprobe
