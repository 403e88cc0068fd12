// A policy is read, or refused as the user's mistake.

#include <cstddef>
#include <cstdint>
#include <string>

#include "clprobe/errors.h"
#include "gate/policy.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    clprobe::parse_policy(std::string(data, data + size), "policy.toml").required_sizes();
  } catch (const clprobe::UserError&) {
  }
  return 0;
}
