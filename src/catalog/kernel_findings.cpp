#include "catalog/kernel_findings.h"

namespace clprobe {
namespace {

constexpr FindingInfo kKernelFindings[] = {
    {"kernel-build", "The file does not build on a device.", "Mend the errors above."},
    {"kernel-werror", "The file builds only without -Werror, which turns its warnings into errors.",
     "Mend the warnings above, or leave out -Werror."},
    {"kernel-compiler-crash",
     "A compiler crashed or hung on the file, twice, though it builds a trivial kernel.",
     "No source should do that to a compiler. Cut the file down until it builds, to find what to "
     "avoid, and tell the driver's maintainers."},
    {"kernel-options", "The driver refuses the build options.",
     "Check --options. Some drivers take no quotes or spaces in a value."},
    {"kernel-inconclusive",
     "The file was not checked on a device, for a reason that is not in the file.",
     "Run again with -v, or `clprobe audit` to try the device itself."},
    {"kernel-no-kernel", "The file builds, but defines no kernel.",
     "If an #if hides its kernels, give the -D in --options."},
    {"kernel-max-constant-size",
     "The file uses the attribute max_constant_size, which only AMD's compiler before ROCm knew.",
     "It was only a hint, and is safe to drop."},
    {"kernel-local-memory", "A kernel's own __local arrays need more than the device has.",
     "Make its __local arrays smaller, or size them by -D for each device."},
    {"kernel-private-memory", "A kernel needs more private memory than an audit saw work.",
     "Move its large private arrays to a __global buffer."},
    {"kernel-private-memory-group",
     "A whole group of a kernel needs more private memory than an audit saw work.",
     "Move its large private arrays to a __global buffer."},
    {"kernel-private-memory-untested",
     "A kernel has much private memory for its largest group, and no audit has found that limit.",
     "Run `clprobe audit --beyond --probe private-memory,private-memory-group -o audit.json`, and "
     "then this command with --report audit.json."},
    {"kernel-constant-args", "A kernel has more __constant arguments than the device takes.",
     "Pass some as __global const, or join them in one buffer."},
    {"kernel-work-group", "A kernel requires a larger group than the device gives it.",
     "Require a smaller group, or set it by -D for each device."},
    {"kernel-minimum-local-memory",
     "A kernel fits here, but needs more local memory than the specification makes every device "
     "have.",
     "Check CL_DEVICE_LOCAL_MEM_SIZE at run time, and keep a smaller variant."},
    {"kernel-minimum-constant-args",
     "A kernel fits here, but has more __constant arguments than the specification makes every "
     "device take.",
     "Pass some as __global const, or join them in one buffer."},
    {"kernel-minimum-work-group",
     "A kernel requires a group of more than one work-item, which the specification does not "
     "promise.",
     "Check CL_KERNEL_WORK_GROUP_SIZE at run time."},
    {"kernel-not-audited",
     "The report given with --report has no probed limits for a device, so its reported ones "
     "stand.",
     "Make a new report with `clprobe audit -o FILE.json`."},
};

}  // namespace

std::span<const FindingInfo> kernel_finding_infos() { return kKernelFindings; }

}  // namespace clprobe
