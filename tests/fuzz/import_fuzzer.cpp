#include <cstddef>
#include <cstdint>
#include <string>

#include "import_checks.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string bytes(data, data + size);
  // The rules and the renderers take far longer than the importers, so only some inputs get that
  // far.
  if (size % 8 == 0) {
    clprobe::check_import(bytes);
  } else {
    clprobe::import_or_refuse(bytes);
  }
  return 0;
}
