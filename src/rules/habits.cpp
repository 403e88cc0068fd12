// What particular drivers are known to do: legal, and surprising to those who have not met it.

#include <CL/cl.h>
#include <fmt/format.h>

#include "model/lists.h"
#include "model/units.h"
#include "rules/inspection.h"

namespace clprobe {
namespace {

// `rest` goes on from the statement of the property's value.
void note_habit(Inspection& at, std::string_view id, std::string_view property,
                std::string_view rest) {
  at.add(id, at.full_name(property), Severity::note, at.stated(property) + std::string(rest));
}

bool is_amd_driver(const Inspection& at) { return at.is_on("AMD Accelerated") && at.is_gpu(); }

// Intel's compute runtime, as opposed to Beignet, Apple's driver or Mesa.
bool is_intel_driver(const Inspection& at) { return at.is_on("Intel(R) OpenCL") && at.is_gpu(); }

void note_allocation(Inspection& at) {
  const auto global = at.number("GLOBAL_MEM_SIZE");
  const auto limit = at.number("MAX_MEM_ALLOC_SIZE");
  if (!global || !limit || *global <= kMiB || *limit >= *global - kMiB) return;
  const std::string memory = scaled_bytes(*global);
  if (at.is_on("NVIDIA CUDA") && *limit <= *global / 4 + kMiB) {
    note_habit(at, "quarter-allocation", "MAX_MEM_ALLOC_SIZE",
               fmt::format(", a quarter of the {} of memory. NVIDIA's driver reports that share as "
                           "a rule, and larger buffers often work.",
                           memory));
  } else if (is_intel_driver(at) && *global > 4 * kGiB && *limit <= 4 * kGiB) {
    note_habit(at, "intel-large-buffers", "MAX_MEM_ALLOC_SIZE",
               fmt::format(" of the {} of memory. On this generation Intel's driver allows half "
                           "of memory, and its usual addressing ends at 4 GiB.",
                           memory));
  } else if (at.is_on("rusticl") && (*limit == 2 * kGiB || *limit == 2 * kGiB - 1)) {
    note_habit(at, "capped-allocation", "MAX_MEM_ALLOC_SIZE",
               fmt::format(" of the {} of memory. Rusticl stops every buffer at 2 GiB.", memory));
  }
}

void note_work_groups(Inspection& at) {
  const auto group = at.number("MAX_WORK_GROUP_SIZE");
  const auto sizes = at.properties.numbers("CL_DEVICE_MAX_WORK_ITEM_SIZES");
  if (!group || !sizes || sizes->empty()) return;
  const std::uint64_t hardware = at.number("MAX_WORK_GROUP_SIZE_AMD").value_or(sizes->front());
  if (is_amd_driver(at) && hardware > *group) {
    note_habit(at, "preferred-work-group-limit", "MAX_WORK_GROUP_SIZE",
               fmt::format(", though the hardware takes {}. AMD's driver reports the size that "
                           "suits any kernel's use of registers.",
                           grouped(hardware)));
  }
  if (*group > sizes->front()) {
    note_habit(at, "narrow-work-items", "MAX_WORK_ITEM_SIZES",
               fmt::format(", so a group of the full {} cannot lie along the first dimension.",
                           quantity(*group, "work-items")));
  } else if (*group > 1 && contains(*sizes, 1)) {
    note_habit(at, "narrow-work-items", "MAX_WORK_ITEM_SIZES",
               ", so groups cannot extend into every dimension.");
  }
}

void note_local_memory(Inspection& at) {
  if (at.number("LOCAL_MEM_TYPE") != CL_GLOBAL || !at.number("TYPE")) return;
  if (at.is_on("rusticl") && at.is_gpu()) {
    note_habit(at, "unreported-local-memory", "LOCAL_MEM_TYPE",
               ". Rusticl says so of every device, also of GPUs that have dedicated local memory.");
  } else {
    note_habit(at, "emulated-local-memory", "LOCAL_MEM_TYPE",
               ": local memory is ordinary global memory here.");
  }
}

// RDNA chips are gfx1010 and up; the earlier ones have three characters after "gfx".
bool is_rdna(const Inspection& at) {
  if (const auto generation = at.number("GFXIP_MAJOR_AMD")) return *generation >= 10;
  const std::string& name = at.device->name;
  return name.starts_with("gfx1") && name.size() >= 7;
}

void note_amd_figures(Inspection& at) {
  if (!is_amd_driver(at)) return;
  if (const auto units = at.number("MAX_COMPUTE_UNITS"); units && is_rdna(at)) {
    note_habit(at, "paired-compute-units", "MAX_COMPUTE_UNITS",
               fmt::format(". On RDNA chips AMD's driver appears to count pairs, so other tools "
                           "may show {}.",
                           grouped(*units * 2)));
  }
  const auto limit = at.number("MAX_MEM_ALLOC_SIZE");
  if (limit > UINT32_MAX && at.number("PIPE_MAX_PACKET_SIZE") == (*limit & UINT32_MAX)) {
    note_habit(at, "truncated-pipe-packet", "PIPE_MAX_PACKET_SIZE",
               ", which is the allocation limit cut to 32 bits.");
  }
}

void note_placeholders(Inspection& at) {
  if (const auto clock = at.number("MAX_CLOCK_FREQUENCY"); clock && *clock <= 1) {
    note_habit(at, "placeholder-figure", "MAX_CLOCK_FREQUENCY",
               ": the driver does not tell the real clock.");
  }
  if (at.number("PROFILING_TIMER_RESOLUTION") == 0) {
    note_habit(at, "placeholder-figure", "PROFILING_TIMER_RESOLUTION",
               ": the driver does not tell how fine its event times are.");
  }
  if (at.is_on("clvk") && at.number("MAX_COMPUTE_UNITS") == 1) {
    note_habit(at, "placeholder-figure", "MAX_COMPUTE_UNITS",
               ", which clvk reports for any GPU that it does not know.");
  }
}

void note_unmaintained_driver(Inspection& at) {
  const auto note = [&](const char* message) {
    at.add("unmaintained-driver", "driver", Severity::note, message);
  };
  if (at.is_on("Clover")) {
    note("This driver, Clover, is no longer maintained. Mesa has replaced it with Rusticl.");
  } else if (at.is_on("Intel Gen OCL Driver")) {
    note(
        "This driver, Beignet, is no longer maintained. From Broadwell on, Intel's compute runtime "
        "replaces it.");
  }
}

}  // namespace

void inspect_habits(Inspection& at) {
  note_unmaintained_driver(at);
  note_allocation(at);
  note_work_groups(at);
  note_local_memory(at);
  note_amd_figures(at);
  note_placeholders(at);
  if (at.flag("KERNEL_EXEC_TIMEOUT_NV") == true) {
    note_habit(at, "kernel-watchdog", "KERNEL_EXEC_TIMEOUT_NV",
               ": a kernel that runs for more than a few seconds is stopped.");
  }
  if (at.is_custom()) {
    note_habit(at, "custom-device", "TYPE",
               at.is_on("rusticl")
                   ? ". Rusticl gives that type to a device that misses OpenCL's minimums."
                   : ", so none of OpenCL's minimums applies.");
  }
}

}  // namespace clprobe
