#include "audit/card.h"

#include <algorithm>
#include <map>

#include "drivers/identity.h"
#include "model/units.h"

namespace clprobe {
namespace {

// No card has this much of its own, so a driver that says so is drawing on the host.
constexpr std::uint64_t kIncredibleMemory = 1024 * kGiB;

}  // namespace

bool needs_caution(const Properties& device) { return device_type(device) != DeviceType::cpu; }

bool uses_host_memory(const Properties& device) {
  return device_type(device) == DeviceType::cpu ||
         device.flag("CL_DEVICE_HOST_UNIFIED_MEMORY") == true ||
         device.flag("CL_DEVICE_INTEGRATED_MEMORY_NV") == true ||
         device.number("CL_DEVICE_GLOBAL_MEM_SIZE").value_or(kIncredibleMemory) >=
             kIncredibleMemory;
}

bool may_be_same_card(const Properties& a, const Properties& b) {
  if (!needs_caution(a) || !needs_caution(b)) return false;
  return share_pci_address(a, b).value_or(a.number("CL_DEVICE_VENDOR_ID") ==
                                          b.number("CL_DEVICE_VENDOR_ID"));
}

std::uint64_t memory_budget(const Properties& device, const RunOptions& options,
                            std::uint64_t host_available) {
  if (options.memory_budget) return *options.memory_budget;
  std::uint64_t memory = device.number("CL_DEVICE_GLOBAL_MEM_SIZE").value_or(host_available);
  const auto free_kib = device.numbers("CL_DEVICE_GLOBAL_FREE_MEMORY_AMD");
  if (free_kib && !free_kib->empty() && free_kib->front() < memory / kKiB)
    memory = free_kib->front() * kKiB;
  if (!uses_host_memory(device)) return memory / 2;
  const std::uint64_t half = std::min(memory, host_available) / 2;
  return std::min(half, options.host_memory_budget.value_or(half));
}

std::vector<std::vector<Slot>> device_queues(Report& report) {
  std::vector<Slot> slots;
  for (Platform& platform : report.platforms) {
    const auto earlier = static_cast<std::ptrdiff_t>(slots.size());
    for (Device& device : platform.devices) {
      const auto end = slots.begin() + earlier;
      const auto twin = std::find_if(slots.begin(), end, [&](const Slot& other) {
        return may_be_same_card(other.device->properties, device.properties);
      });
      slots.push_back({&device, twin != end ? twin->card : slots.size()});
    }
  }

  const std::size_t host_queue = slots.size();
  std::map<std::size_t, std::vector<Slot>> by_queue;
  for (const Slot& slot : slots) {
    const bool on_host = std::any_of(slots.begin(), slots.end(), [&](const Slot& other) {
      return other.card == slot.card && uses_host_memory(other.device->properties);
    });
    by_queue[on_host ? host_queue : slot.card].push_back(slot);
  }
  std::vector<std::vector<Slot>> queues;
  queues.reserve(by_queue.size());
  for (auto& entry : by_queue) queues.push_back(std::move(entry.second));
  return queues;
}

}  // namespace clprobe
