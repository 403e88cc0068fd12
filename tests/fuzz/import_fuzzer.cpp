// The readers of clinfo's text, applications' listings and saved reports.

#include <cstddef>
#include <cstdint>

#include "import_checks.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  clprobe::import_or_refuse({data, data + size});
  return 0;
}
