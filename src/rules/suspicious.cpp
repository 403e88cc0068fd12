// Figures that break no rule, and that no real device is likely to have.

#include <fmt/format.h>

#include <bit>

#include "model/units.h"
#include "rules/inspection.h"

namespace clprobe {
namespace {

// A warning, until the probe of that figure has tried it and found no fault.
void suspect(Inspection& at, std::string_view id, std::string_view property, std::string message,
             std::string_view probe = {}) {
  const LimitResult* tried = probe.empty() ? nullptr : at.device->limit(probe);
  const bool held = tried != nullptr && tried->works &&
                    (tried->verdict == Verdict::verified || tried->verdict == Verdict::partial ||
                     tried->verdict == Verdict::above);
  if (held) {
    message += fmt::format(" The {} probe found no fault up to {}.", probe,
                           quantity(*tried->works, tried->unit));
  }
  at.add(id, at.full_name(property), held ? Severity::note : Severity::warning, std::move(message));
}

bool exceeds(const Inspection& at, std::string_view property, std::string_view bound) {
  return at.number(bound) && at.number(property) > at.number(bound);
}

void suspect_sizes(Inspection& at) {
  if (exceeds(at, "MAX_MEM_ALLOC_SIZE", "GLOBAL_MEM_SIZE")) {
    suspect(at, "allocation-above-memory", "MAX_MEM_ALLOC_SIZE",
            fmt::format("{}, but {}: one buffer could be larger than all of memory.",
                        at.stated("MAX_MEM_ALLOC_SIZE"), at.stated("GLOBAL_MEM_SIZE")),
            "allocation");
  }
  if (exceeds(at, "MAX_CONSTANT_BUFFER_SIZE", "MAX_MEM_ALLOC_SIZE")) {
    suspect(at, "constant-above-allocation", "MAX_CONSTANT_BUFFER_SIZE",
            fmt::format("{}, but {}: no buffer of that size can be made.",
                        at.stated("MAX_CONSTANT_BUFFER_SIZE"), at.stated("MAX_MEM_ALLOC_SIZE")),
            "constant-buffer");
  }
  const auto global = at.number("GLOBAL_MEM_SIZE");
  if (global > 0U && at.number("LOCAL_MEM_SIZE") >= global) {
    suspect(at, "huge-local-memory", "LOCAL_MEM_SIZE",
            fmt::format("{}, and {}: each work-group could take all of memory.",
                        at.stated("LOCAL_MEM_SIZE"), at.stated("GLOBAL_MEM_SIZE")),
            "local-memory");
  }
}

void suspect_global_memory(Inspection& at) {
  const auto global = at.number("GLOBAL_MEM_SIZE");
  if (!global) return;
  const auto tell = [&](std::string_view id, std::string_view why) {
    suspect(at, id, "GLOBAL_MEM_SIZE", fmt::format("{}{}.", at.stated("GLOBAL_MEM_SIZE"), why));
  };
  if (at.is_gpu() && *global >= 1024 * kGiB && std::has_single_bit(*global)) {
    tell("implausible-memory", ", which looks like the size of an address space");
  } else if (at.number("ADDRESS_BITS") == 32 && *global > 4 * kGiB) {
    tell("implausible-memory", ", more than the device's 32-bit addresses can reach");
  }
  if (!at.is_gpu()) return;
  const auto unified = at.flag("HOST_UNIFIED_MEMORY");
  if (at.number("VENDOR_ID") == 0x8086 && unified == false && *global <= 256 * kMiB) {
    tell("tiny-global-memory",
         "; a discrete Intel GPU has been seen to report so little with Resizable BAR off");
  } else if (at.number("VENDOR_ID") == 0x1002 && at.since({2, 0}) && *global <= 512 * kMiB) {
    tell("tiny-global-memory",
         "; on an AMD APU that is likely to be only the part that the firmware sets aside");
  }
}

void suspect_cache(Inspection& at) {
  const auto size = at.number("GLOBAL_MEM_CACHE_SIZE");
  if (size > 0U && exceeds(at, "GLOBAL_MEM_CACHELINE_SIZE", "GLOBAL_MEM_CACHE_SIZE")) {
    suspect(at, "swapped-cache-figures", "GLOBAL_MEM_CACHE_SIZE",
            fmt::format("{} and {}: the two look swapped.", at.stated("GLOBAL_MEM_CACHE_SIZE"),
                        at.stated("GLOBAL_MEM_CACHELINE_SIZE")));
  }
}

void suspect_counts(Inspection& at) {
  constexpr std::uint64_t kMostSamplers = 4096;
  constexpr std::uint64_t kMostComputeUnits = 2000;
  constexpr std::uint64_t kMostMegahertz = 10000;
  constexpr std::uint64_t kLargestGroup = 1U << 20;
  if (const auto samplers = at.number("MAX_SAMPLERS"); samplers > kMostSamplers) {
    const bool is_id = samplers == at.number("PCIE_ID_AMD");
    const bool like_id = at.number("VENDOR_ID") == 0x1002 && *samplers <= 0xFFFF;
    const std::string why = is_id || like_id
                                ? fmt::format(", or {:#x}, which {} the board's PCI id", *samplers,
                                              is_id ? "is" : "looks like")
                                : ", far more than a kernel could be given";
    suspect(at, "implausible-sampler-count", "MAX_SAMPLERS", at.stated("MAX_SAMPLERS") + why + ".",
            "samplers");
  }
  if (at.number("MAX_COMPUTE_UNITS") >= kMostComputeUnits) {
    suspect(at, "implausible-compute-units", "MAX_COMPUTE_UNITS",
            at.stated("MAX_COMPUTE_UNITS") + "; the largest devices have about a thousand.");
  }
  if (at.number("MAX_CLOCK_FREQUENCY") > kMostMegahertz) {
    suspect(at, "implausible-clock", "MAX_CLOCK_FREQUENCY",
            at.stated("MAX_CLOCK_FREQUENCY") + "; no device runs above 10,000 MHz.");
  }
  if (at.number("MAX_WORK_GROUP_SIZE") > kLargestGroup) {
    suspect(at, "implausible-work-group", "MAX_WORK_GROUP_SIZE",
            at.stated("MAX_WORK_GROUP_SIZE") + ", which looks like a way of saying \"no limit\".",
            "work-group");
  }
  if (const auto bits = at.number("MEM_BASE_ADDR_ALIGN");
      bits > 0U && !std::has_single_bit(*bits)) {
    suspect(at, "implausible-alignment", "MEM_BASE_ADDR_ALIGN",
            at.stated("MEM_BASE_ADDR_ALIGN") + ", which is not a power of 2.");
  }
}

}  // namespace

void inspect_suspicious(Inspection& at) {
  suspect_sizes(at);
  suspect_global_memory(at);
  suspect_cache(at);
  suspect_counts(at);
}

}  // namespace clprobe
