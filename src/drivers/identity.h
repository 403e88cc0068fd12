#pragma once

// A driver may list its devices in another order in each process, or lose one. So a new worker
// finds its device by what that device answered before, and not by its position.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "clprobe/properties.h"
#include "drivers/worker.h"

namespace clprobe {

struct DeviceIdentity {
  Address address;           // in the first listing
  std::string platform;      // its name there
  std::size_t siblings = 0;  // how many devices the platforms of that name had
  bool has_twin = false;     // one of them gave the same answers
  // As values, since some answers have padding that the driver does not clear.
  std::vector<std::pair<Question, std::optional<Value>>> answers;

  // Keeps the answer if it is one that tells devices apart.
  void note(const Question& question, const std::vector<std::uint8_t>& answer);
  bool answers_like(const DeviceIdentity& other) const;
};

// The device's position in this worker's listing. The loss is undecided if it is not there.
std::variant<Address, Loss> find_device(const DeviceIdentity& identity, Worker& worker,
                                        const Listing& listing, const Timeouts& timeouts);

// Whether two devices, perhaps of different drivers, sit at one PCI address; empty unless both
// tell. AMD's own query has no domain, so that is compared only where both have one.
std::optional<bool> share_pci_address(const Properties& a, const Properties& b);

}  // namespace clprobe
