// What is imported, through the rules, redaction and every format. That takes far longer than
// the readers alone.

#include <cstddef>
#include <cstdint>

#include "import_checks.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  clprobe::check_import({data, data + size});
  return 0;
}
