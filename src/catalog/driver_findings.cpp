#include "catalog/findings.h"

namespace clprobe {
namespace {

constexpr FindingInfo kDriverFindings[] = {
    {"driver-load-failed",
     "An ICD file names a library that is missing, cannot be loaded or is not an OpenCL driver. "
     "Loaders skip it without a word, so its devices are absent from every application.",
     "Reinstall the driver, or remove its ICD file if the driver is gone for good."},
    {"driver-crash",
     "The driver ended its process while it was being loaded or asked for its devices. Any "
     "application that lists OpenCL platforms can die the same way.",
     "Update the driver or remove its ICD file, and send this report to its maintainers.",
     Impact::common, Harm::crash},
    {"driver-hang",
     "The driver stopped answering while it was being loaded or asked for its devices. Any "
     "application that lists OpenCL platforms can hang the same way.",
     "Look for GPU errors in the kernel log. If the driver is only slow, raise --timeout.",
     Impact::common, Harm::crash},
    {"driver-conflict",
     "The driver works in a process of its own, but not in one that loads every driver, as "
     "applications do. Drivers clash when they need different versions of one library, such as "
     "LLVM or libstdc++. clprobe tries pairs of drivers to name the other one.",
     "Point OCL_ICD_VENDORS at a folder that holds only the ICD files that an application needs."},
    {"driver-ignored",
     "The driver works, but the loader does not read the file, variable or registry value that "
     "names it. Loaders differ in which variables they read.",
     "Name the library alone on one line of an .icd file, in the vendors folder or in a folder "
     "that "
     "OCL_ICD_VENDORS names. On Windows, name it in the registry."},
    {"no-matching-device", "Devices were found, but -d names none of them.",
     "Give -d a position such as 0:0, a type (cpu, gpu, accelerator, custom) or part of a name."},
};

}  // namespace

std::span<const FindingInfo> driver_finding_infos() { return kDriverFindings; }

}  // namespace clprobe
