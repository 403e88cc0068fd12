#include "watch/confirm.h"

#include <optional>

#include "audit/device_audit.h"
#include "fit/resources.h"
#include "model/lists.h"
#include "system/console.h"

namespace clprobe {
namespace {

constexpr std::size_t kMostProbes = 2;
constexpr double kTimeoutsForProbe = 6;

// No limit is reported for private memory, so its probes go on until something fails. On a CPU that
// costs a worker, and on a GPU it may cost the display.
std::optional<std::string> safe_probe_for(const Need& need, const KnownDevice& known) {
  if (need.resource == Resource::private_memory) {
    if (!has_thread_stacks(known)) return std::nullopt;
    return need.amount < kLargeForStack ? "private-memory-group" : "private-memory";
  }
  const ResourceInfo& info = info_of(need.resource);
  if (info.probes.empty() || need.amount > ceiling_of(need.resource, known).safe)
    return std::nullopt;
  const ProbeInfo& probe = info.probe_infos.back();
  return probe.beyond_only ? std::nullopt : std::optional(std::string(probe.id));
}

}  // namespace

std::map<std::string, Device> probe_suspects(const std::vector<WatchedStop>& stops,
                                             const UsedDevices& used, Inventory& inventory) {
  std::map<std::string, std::vector<std::string>> probes;  // by device
  std::size_t count = 0;
  for (const WatchedStop& stop : stops) {
    for (const Suspect& suspect : stop.suspects) {
      if (suspect.likelihood == Likelihood::likely) break;
      const KnownDevice& known = used.at(suspect.device);
      const std::optional<std::string> probe = safe_probe_for(suspect.need, known);
      if (!probe || count == kMostProbes || !inventory.locations.contains(suspect.device) ||
          (known.audit != nullptr && known.audit->limit(*probe) != nullptr) ||
          contains(probes[suspect.device], *probe)) {
        continue;
      }
      probes[suspect.device].push_back(*probe);
      ++count;
    }
  }

  std::map<std::string, Device> audits;
  for (Device* const listed : inventory.report.devices()) {
    Device& device = *listed;
    const std::string& id = device.id;
    RunOptions options = inventory.report.options;
    options.probe_time = kTimeoutsForProbe * options.timeout;
    Card card;
    for (const std::string& probe : probes[id]) {
      if (interrupted()) break;
      options.probes = {probe};
      options.beyond = known_probe(probe)->beyond_only;
      Device probed = device;
      probed.limits.clear();
      ProgressLine progress(job_count(probed, options));
      audit_device(probed, inventory.locations.at(id), card, options, 1, progress);
      append(device.limits, probed.limits);
    }
    if (device.limits.empty()) continue;
    const Device* earlier = used.at(id).audit;
    Device& audit = audits[id] = earlier != nullptr ? *earlier : device;
    if (earlier != nullptr) append(audit.limits, device.limits);
  }
  return audits;
}

}  // namespace clprobe
