#include "rules/portable.h"

#include <optional>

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

PortableLimit smallest_of(const ResourceInfo& limit, const std::vector<const Device*>& devices,
                          Evidence evidence) {
  const PropertyInfo& info = *find_property(limit.property);
  const bool is_side = limit.property == "CL_DEVICE_MAX_WORK_ITEM_SIZES";
  PortableLimit smallest{
      std::string(info.name), limit.element,
      is_side ? std::string("Max work-items in ") + "xyz"[limit.element] : std::string(info.label),
      std::string(info.unit)};
  for (std::size_t index = 0; index < devices.size(); ++index) {
    const SafeFigure figure = safe_figure(limit, *devices[index], evidence);
    if (!figure.tried) smallest.untried_on.push_back(index);
    if (!figure.value) {
      smallest.unknown_on.push_back(index);
    } else if (smallest.set_by.empty() || *figure.value < smallest.value) {
      smallest.value = *figure.value;
      smallest.measured = figure.measured;
      smallest.set_by = {index};
    } else if (*figure.value == smallest.value) {
      smallest.measured = smallest.measured || figure.measured;
      smallest.set_by.push_back(index);
    }
  }
  return smallest;
}

}  // namespace

std::vector<PortableLimit> portable_limits(const std::vector<const Device*>& devices,
                                           Evidence evidence) {
  std::vector<PortableLimit> limits;
  for (const ResourceInfo* limit : reported_limits()) {
    PortableLimit smallest = smallest_of(*limit, devices, evidence);
    if (!smallest.set_by.empty()) limits.push_back(std::move(smallest));
  }
  return limits;
}

}  // namespace clprobe
