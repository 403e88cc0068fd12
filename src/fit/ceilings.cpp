#include <algorithm>

#include "fit/fit.h"
#include "fit/known_limit.h"
#include "fit/resources.h"

namespace clprobe {
namespace {

Ceiling ceiling_from(const KnownLimit& limit) {
  Ceiling ceiling{limit.safe()};
  ceiling.measured = limit.has_result() && limit.tried != Tried::partly;
  if (limit.reported) {
    // What is past the reported figure may work today, and is not promised.
    const std::uint64_t rounded_up =
        *limit.reported + std::min(limit.rounding, kNoLimit - *limit.reported);
    ceiling.fails_from = std::min(std::max(rounded_up, limit.works), kNoLimit - 1) + 1;
  }
  if (limit.ends_early && limit.failure != nullptr) {
    ceiling.failure = describe(*limit.failure);
    // A probe that fails at every size may do so for a cause that a kernel does not meet.
    if (limit.works > 0) ceiling.fails_from = limit.failure->size.value_or(limit.works + 1);
  }
  return ceiling;
}

}  // namespace

Ceiling ceiling_of(Resource resource, const KnownDevice& known) {
  KnownLimit limit;
  for (const ProbeInfo& probe : info_of(resource).probe_infos) {
    if (!limit.has_result()) limit = known_limit(probe, *known.device, known.audit);
  }
  return ceiling_from(limit);
}

Ceiling private_ceiling_in_group(const KnownDevice& known) {
  return ceiling_from(
      known_limit(*known_probe("private-memory-group"), *known.device, known.audit));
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
