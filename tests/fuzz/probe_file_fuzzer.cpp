// A user's file of probes is read, or refused as the user's mistake.

#include <cstddef>
#include <cstdint>
#include <string>

#include "cases/case.h"
#include "clprobe/errors.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    for (const auto& probe : clprobe::read_probes("mine.cl", std::string(data, data + size), false))
      probe.revision();
  } catch (const clprobe::UserError&) {
  }
  return 0;
}
