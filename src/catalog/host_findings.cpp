#include "catalog/findings.h"

namespace clprobe {
namespace {

constexpr FindingInfo kHostFindings[] = {
    {"no-loader",
     "The ICD loader, the library through which applications reach every OpenCL driver, is "
     "missing or does not load.",
     "Install a loader: ocl-icd-libopencl1 on Debian and Ubuntu, ocl-icd on Fedora and Arch. On "
     "Windows it comes with the GPU's driver."},
    {"no-icd-files",
     "No driver is registered. The loader finds drivers through the .icd files in "
     "/etc/OpenCL/vendors, or in the folder that OCL_ICD_VENDORS names; each file holds the name "
     "of a driver's library. On Windows it finds them through the registry.",
     "Install your GPU's OpenCL driver, or PoCL (pocl-opencl-icd on Debian and Ubuntu) to run on "
     "the CPU. If a driver is installed already, write its library's name into a file such as "
     "/etc/OpenCL/vendors/mine.icd."},
    {"no-platforms",
     "No driver offers a platform. Some drivers withhold theirs when they find no hardware that "
     "they support.",
     "Check that the GPU's kernel driver is loaded and matches the OpenCL driver, and that a "
     "container is given the GPU. `clprobe info` on that machine tries each driver alone."},
    {"empty-platform",
     "No device was found at all, though this platform loads. Its driver sees no hardware that "
     "it supports.",
     "Check that the driver supports this GPU, that the GPU's kernel driver is loaded, and that "
     "a container is given the GPU's files under /dev. PoCL also needs a cache folder that it can "
     "write; POCL_CACHE_DIR names one."},
    {"platform-needs-variable",
     "The platform shows no device until an environment variable asks for one: RUSTICL_ENABLE "
     "for Mesa's Rusticl, LP_CL for Clover on the CPU. It is a warning when there is no device "
     "at all, and otherwise a note.",
     "Set the variable that the message names, in the application's environment too."},
    {"device-node-denied",
     "A GPU's file under /dev exists, but this user may not read and write it. Drivers then act "
     "as if the GPU were not there. It is a warning when there is no device at all, and "
     "otherwise a note.",
     "Have an administrator give you read and write access to the file, usually through the "
     "render or video group."},
    {"variable-hides-devices",
     "No device was found, and a variable is set that limits which devices a driver shows.",
     "Unset the variable, or correct its value, and run again."},
    {"variable-alters-report",
     "A variable is set that changes what a driver reports or how it builds kernels, so the "
     "report describes this configuration and not the driver's defaults.",
     "Unset it to see the defaults, or make sure that your application runs with the same value.",
     Impact::cosmetic},
    {"obsolete-variable",
     "A variable is set that old guides recommend and AMD's current drivers no longer read.",
     "Remove it. GPU_SINGLE_ALLOC_PERCENT has taken the place of GPU_MAX_ALLOC_PERCENT.",
     Impact::cosmetic},
};

}  // namespace

std::span<const FindingInfo> host_finding_infos() { return kHostFindings; }

}  // namespace clprobe
