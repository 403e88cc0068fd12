#include "drivers/identity.h"

#include <algorithm>
#include <array>

#include "catalog/decode.h"
#include "catalog/properties.h"
#include "model/lists.h"

namespace clprobe {
namespace {

constexpr std::array<std::string_view, 8> kIdentifyingQueries{
    "CL_DEVICE_NAME",           "CL_DEVICE_VENDOR_ID",        "CL_DEVICE_TYPE",
    "CL_DEVICE_UUID_KHR",       "CL_DEVICE_PCI_BUS_INFO_KHR", "CL_DEVICE_PCI_BUS_ID_NV",
    "CL_DEVICE_PCI_SLOT_ID_NV", "CL_DEVICE_TOPOLOGY_AMD"};

std::optional<Value> value_of(const Question& question, const std::vector<std::uint8_t>& answer) {
  return decode_answer(*find_property(question.name), answer).value;
}

constexpr std::string_view kStandardAddress = "CL_DEVICE_PCI_BUS_INFO_KHR";

// The bus, device and function; empty if no query tells them.
std::vector<std::uint64_t> address_in_domain(const Properties& device) {
  for (const std::string_view query : {kStandardAddress, {"CL_DEVICE_TOPOLOGY_AMD"}}) {
    const auto address = device.numbers(query);
    if (address && address->size() == 4) return {address->begin() + 1, address->end()};
  }
  return {};
}

}  // namespace

std::optional<bool> share_pci_address(const Properties& a, const Properties& b) {
  const Value* standard_a = a.find(kStandardAddress);
  const Value* standard_b = b.find(kStandardAddress);
  if (standard_a != nullptr && standard_b != nullptr) return *standard_a == *standard_b;
  const std::vector<std::uint64_t> first = address_in_domain(a);
  const std::vector<std::uint64_t> second = address_in_domain(b);
  if (first.empty() || second.empty()) return std::nullopt;
  return first == second;
}

void DeviceIdentity::note(const Question& question, const std::vector<std::uint8_t>& answer) {
  if (contains(kIdentifyingQueries, question.name))
    answers.emplace_back(question, value_of(question, answer));
}

bool DeviceIdentity::answers_like(const DeviceIdentity& other) const {
  return std::ranges::equal(answers, other.answers, [](const auto& a, const auto& b) {
    return a.first.name == b.first.name && a.second == b.second;
  });
}

std::variant<Address, Loss> find_device(const DeviceIdentity& identity, Worker& worker,
                                        const Listing& listing, const Timeouts& timeouts) {
  std::vector<Address> candidates;
  for (std::size_t platform = 0; platform < listing.platforms.size(); ++platform) {
    if (listing.platforms[platform].name != identity.platform) continue;
    for (std::size_t device = 0; device < listing.platforms[platform].devices; ++device) {
      const Address address{platform, device};
      candidates.insert(address == identity.address ? candidates.begin() : candidates.end(),
                        address);
    }
  }
  // Twins that answer alike can be told apart only by position, and so not once one is gone.
  if (identity.has_twin && candidates.size() != identity.siblings) candidates.clear();

  for (const Address& address : candidates) {
    bool matches = true;
    for (const auto& [question, value] : identity.answers) {
      const auto reply = worker.ask<InfoReply>(InfoRequest{address, question},
                                               {"clGetDeviceInfo", Phase::query}, timeouts);
      if (const auto* loss = std::get_if<Loss>(&reply)) return *loss;
      matches = value_of(question, std::get<InfoReply>(reply).bytes) == value;
      if (!matches) break;
    }
    if (matches) return address;
  }
  return Loss{Outcome::not_decided("the driver no longer lists the device", Stop::machine)};
}

}  // namespace clprobe
