#include "catalog/findings.h"

namespace clprobe {
namespace {

constexpr FindingInfo kSuspiciousFindings[] = {
    {"allocation-above-memory",
     "The largest buffer is reported as larger than all of global memory. No rule forbids that, "
     "but one of the two figures is likely to be wrong. It drops to a note once the allocation "
     "probe has found no fault.",
     "Size buffers by the smaller figure. `clprobe audit --probe allocation` tries the limit."},
    {"constant-above-allocation",
     "The largest constant buffer is reported as larger than the largest buffer of any kind. It "
     "drops to a note once the constant-buffer probe has found no fault.",
     "Size constant buffers by the smaller figure."},
    {"huge-local-memory",
     "Local memory is reported as at least as large as global memory, where real devices have "
     "tens or hundreds of KiB. It drops to a note once the local-memory probe has found no "
     "fault.",
     "Put your own cap on local arrays. `clprobe audit --probe local-memory` tries the limit."},
    {"implausible-memory",
     "Global memory is reported as a round terabyte or more on a GPU, or as more than a 32-bit "
     "device can address.",
     "Do not size your data from this figure alone."},
    {"tiny-global-memory",
     "A recent GPU reports very little memory. Users have seen that on discrete Intel GPUs with "
     "Resizable BAR off, and on AMD APUs, where only the memory that the firmware sets aside "
     "seems to count.",
     "In the firmware's settings, turn on Resizable BAR for a discrete GPU, or give an "
     "integrated one more memory."},
    {"swapped-cache-figures",
     "The cache line is reported as larger than the whole cache. Apple's CPU device gives the "
     "two figures the wrong way round.",
     "Take the smaller figure for the line and the larger for the cache.", Impact::cosmetic},
    {"implausible-sampler-count",
     "The sampler limit is in the thousands. Some releases of AMD's ROCm put the board's PCI id "
     "in this field. It drops to a note once the samplers probe has found no fault.",
     "Use at most 16 samplers, the specification's minimum."},
    {"implausible-compute-units",
     "Thousands of compute units are reported. Some drivers give a placeholder such as 9999 when "
     "they do not know.",
     "Do not derive launch sizes or a device ranking from this figure."},
    {"implausible-clock", "The clock is reported as over 10 GHz, which no device reaches.",
     "Do not derive a device ranking or a time estimate from this figure.", Impact::edge},
    {"implausible-work-group",
     "A work-group of over a million work-items is reported, as FPGA drivers do when they have "
     "no fixed limit. It drops to a note once the work-group probe has found no fault.",
     "Put your own cap on the work-group size, and ask CL_KERNEL_WORK_GROUP_SIZE for each "
     "kernel."},
    {"implausible-alignment",
     "The base address alignment is not a power of 2, so masks computed from it are wrong.",
     "Round sub-buffer offsets by division, not with a mask. The figure is in bits.", Impact::edge},
};

}  // namespace

std::span<const FindingInfo> suspicious_finding_infos() { return kSuspiciousFindings; }

}  // namespace clprobe
