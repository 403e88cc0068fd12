// What `kernel` and `replay` read: a user's source, and what compilers and Oclgrind say of it.

#include <cstddef>
#include <cstdint>
#include <string>

#include "kernel/diagnostics.h"
#include "kernel/offline_figures.h"
#include "kernel/source.h"
#include "replay/layout.h"
#include "replay/oclgrind_log.h"
#include "source/outline.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text(data, data + size);
  const clprobe::Outline outline = clprobe::outline_of(text);
  clprobe::reached_from(outline, {outline.definitions.back().name}, {});
  clprobe::read_build_log(text, {.name = "k.cl", .lines = {"__kernel void k() {", "}"}});
  clprobe::amd_kernels(text);
  clprobe::intel_kernels(text, text);

  const clprobe::Leeway leeway = clprobe::leeway_of(text, "", outline.definitions.back().name, {});
  clprobe::SavedLaunch launch{.memory = {{.size = 64}}};
  launch.arguments.assign(leeway.parameters.size(),
                          {.kind = clprobe::SavedKind::memory, .size = 64});
  clprobe::memory_layouts(launch, leeway, text, "");
  clprobe::read_oclgrind_log(text, launch);
  return 0;
}
