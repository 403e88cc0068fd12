// What `kernel` reads: a user's source, and what compilers say of it.

#include <cstddef>
#include <cstdint>
#include <string>

#include "kernel/diagnostics.h"
#include "kernel/offline_figures.h"
#include "kernel/source.h"
#include "source/outline.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text(data, data + size);
  const clprobe::Outline outline = clprobe::outline_of(text);
  clprobe::reached_from(outline, {outline.definitions.back().name}, {});
  clprobe::read_build_log(text, {.name = "k.cl", .lines = {"__kernel void k() {", "}"}});
  clprobe::amd_kernels(text);
  clprobe::intel_kernels(text, text);
  return 0;
}
