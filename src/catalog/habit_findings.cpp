#include "catalog/findings.h"

namespace clprobe {
namespace {

constexpr FindingInfo kHabitFindings[] = {
    {"quarter-allocation",
     "NVIDIA's driver reports a quarter of global memory as the largest buffer, which was the "
     "minimum of OpenCL 1.x. Larger buffers often work, but nothing promises that.",
     "Split large data over several buffers. `clprobe audit --probe allocation --beyond` finds "
     "the real ceiling.",
     Impact::edge},
    {"intel-large-buffers",
     "Before Xe-HPC, and so on the Arc A-series too, Intel's GPU driver limits a buffer to half "
     "of memory and to just under 4 GiB, where its usual addressing ends. Larger buffers need a "
     "memory flag and a build option; the flag alone has given wrong results with no error.",
     "Above 4 GiB, create the buffer with CL_MEM_ALLOW_UNRESTRICTED_SIZE_INTEL (1 << 23) and "
     "also build with -cl-intel-greater-than-4GB-buffer-required.",
     Impact::edge},
    {"capped-allocation",
     "Mesa's Rusticl limits each buffer to 2 GiB, however much memory the device has.",
     "Split large data over several buffers.", Impact::edge},
    {"preferred-work-group-limit",
     "AMD's GPU driver reports its preferred work-group size, 256, as the limit, because that "
     "size fits any kernel's registers. The hardware takes 1,024, as the sizes for each "
     "dimension show.",
     "For a larger group, give the kernel reqd_work_group_size and check "
     "CL_KERNEL_WORK_GROUP_SIZE.",
     Impact::edge},
    {"narrow-work-items",
     "The limit for one dimension rules out common shapes of work-group: the first dimension is "
     "smaller than the largest group, or another is 1.",
     "Check each dimension against CL_DEVICE_MAX_WORK_ITEM_SIZES, as well as the total."},
    {"emulated-local-memory",
     "The device has no dedicated local memory, as is usual for CPUs. __local works, but it is "
     "the same memory as __global.",
     "Do not expect a copy into __local to pay for itself here; measure it.", Impact::edge},
    {"unreported-local-memory",
     "Mesa's Rusticl reports local memory as emulated on every device, whatever the hardware "
     "has.",
     "Do not choose a kernel by CL_DEVICE_LOCAL_MEM_TYPE on this driver.", Impact::cosmetic},
    {"paired-compute-units",
     "On RDNA GPUs, AMD's driver reports half as many compute units as the data sheet and Mesa "
     "do. It appears to count work-group processors, which hold two units each.",
     "Double the figure before you compare it with another driver's.", Impact::cosmetic},
    {"truncated-pipe-packet",
     "AMD's GPU driver copies the allocation limit into the 32-bit field for the largest pipe "
     "packet, so above 4 GiB the figure is only the remainder.",
     "Read nothing into this figure; the specification's minimum is 1,024 bytes.",
     Impact::cosmetic},
    {"placeholder-figure",
     "The driver gives 0 or 1 for a figure that it does not know, such as the clock or the "
     "timer's resolution. That is legal.",
     "Do not divide by this figure, or rank devices by it.", Impact::cosmetic},
    {"kernel-watchdog",
     "NVIDIA's driver limits how long a kernel may run, usually because the GPU drives a "
     "display. It does not tell the limit: 2 seconds is the default on Windows, and users report "
     "5 to 10 under X11.",
     "Split long work into short launches.", Impact::edge},
    {"unmaintained-driver",
     "Nobody mends this driver any more. Intel has ended Beignet, and Mesa dropped Clover in "
     "release 25.2.",
     "Try the driver that took its place: for Clover, Mesa's Rusticl; for Beignet, Intel's compute "
     "runtime, which needs Broadwell or later."},
    {"custom-device",
     "A custom device need not meet any of the specification's minimums, or accept OpenCL C, so "
     "clprobe holds it to none. Rusticl gives this type to a GPU that misses a minimum.",
     "Check every limit that you need. Programs that ask for a GPU do not get this device."},
};

}  // namespace

std::span<const FindingInfo> habit_finding_infos() { return kHabitFindings; }

}  // namespace clprobe
