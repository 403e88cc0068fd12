#pragma once

// The interposer's own questions to the driver. The program never sees them.

#include <algorithm>
#include <cstring>
#include <string>
#include <vector>

#include "interposer/libraries.h"

namespace clprobe::interposer {

// `otherwise` if the driver does not answer. `about` is what comes before a query's three sizes.
template <class Value>
Value value_of(Value otherwise, auto query, auto... about) {
  Value value = otherwise;
  const bool answered =
      query != nullptr && query(about..., sizeof(Value), &value, nullptr) == CL_SUCCESS;  // NOLINT
  return answered ? value : otherwise;
}

// Empty if the driver does not answer.
std::string bytes_of(auto query, auto... about) {
  constexpr std::size_t kLongest = std::size_t{16} << 20U;
  std::size_t size = 0;
  if (query == nullptr || query(about..., 0, nullptr, &size) != CL_SUCCESS || size > kLongest)
    return {};
  std::string bytes(size, '\0');
  if (size == 0 || query(about..., size, bytes.data(), nullptr) != CL_SUCCESS) return {};
  return bytes;
}

std::string text_of(auto query, auto... about) {
  std::string text = bytes_of(query, about...);
  text.resize(std::min(text.find('\0'), text.size()));
  return text;
}

std::vector<cl_device_id> devices_of(auto query, auto... about) {
  const std::string bytes = bytes_of(query, about...);
  std::vector<cl_device_id> devices(bytes.size() / sizeof(void*));
  if (!devices.empty()) std::memcpy(devices.data(), bytes.data(), devices.size() * sizeof(void*));
  return devices;
}

}  // namespace clprobe::interposer
