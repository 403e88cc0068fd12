#include "catalog/findings.h"

namespace clprobe {
namespace {

constexpr FindingInfo kProbeFindings[] = {
    {"limit-fails",
     "A size that the specification promises crashed the driver, hung it or gave wrong data. The "
     "same trial passed at a smaller size.",
     "Stay at or under the size that works. `clprobe repro` turns the JSON report into a program "
     "for the driver's maintainers."},
    {"limit-refused",
     "The driver refused, with an error code, a size that the specification promises.",
     "Use the size that works in place of the reported figure, and tell the driver's maintainers."},
    {"limit-broken",
     "The device advertises something that fails even at the probe's tiny control size, so the "
     "fault lies in the feature and not in its limit.",
     "Do not use this feature on this device. `clprobe repro` turns the JSON report into a "
     "program for the driver's maintainers."},
    {"limit-not-promised",
     "The reported figure cannot be reached, but the specification promises less than that "
     "figure: the kernel has its own work-group limit, overhead counts against local memory, and "
     "no size is promised for a program-scope table. A clean refusal is a note. It is a warning "
     "when the driver dies instead, or returns wrong data.",
     "Use the size that works in place of the reported figure."},
    {"memory-unavailable",
     "The driver lacked the resources for a large object. Other programs may hold the device's "
     "memory, so this is a note unless less than an eighth of the reported figure works, which is "
     "the floor of the conformance tests.",
     "Run again when the device is idle. In your own code, check for errors on a buffer's first "
     "use as well as on its creation."},
    {"limit-conservative", "With --beyond, sizes past the reported figure worked.",
     "Nothing past the reported figure is promised: a driver update may take it away.",
     Impact::cosmetic},
    {"limit-unguarded",
     "With --beyond, a size past the reported figure crashed the driver, hung it or silently gave "
     "wrong data. That is legal, since applications must stay within the figure, but no error "
     "will tell them when they do not.",
     "Check sizes against the limit in your own code.", Impact::edge},
    {"wrong-error-code",
     "Asked for an object just past a limit, the driver did not give the error code that the "
     "specification names: it gave another, or created the object. No such object is ever used.",
     "Check sizes against the limit in your own code, and treat any error as a refusal.",
     Impact::cosmetic},
    {"feature-broken",
     "The device advertises a feature, or its OpenCL version requires it, and a small program that "
     "uses it fails to build, crashes, hangs or gives the wrong answer, alone and every time. All "
     "cases with one cause make one finding. It is a warning or a note where the specification "
     "does not bind this device, or where Khronos's conformance tests accept the behaviour.",
     "Do not use what failed on this device. `clprobe show FILE --finding NAME` writes a report "
     "for the driver's maintainers."},
    {"unreliable-kernel-query",
     "For a kernel whose use of local or private memory is known, clGetKernelWorkGroupInfo gives "
     "another figure. The kernels themselves are not affected.",
     "Count a kernel's memory from its source, or ask a device whose driver reports it truly.",
     Impact::cosmetic},
    {"signal-handlers-replaced",
     "When it starts, the driver puts its own signal handlers in place of the program's. That is "
     "legal, but Java, Julia and Go need theirs, and can crash without them.",
     "Set your handlers again once you have a context. For Java, preload libjsig.so.",
     Impact::cosmetic},
    {"probe-inconclusive",
     "A probe could not run, or its results did not repeat. This says nothing against the driver: "
     "the usual causes are a busy machine, too little memory and a short timeout.",
     "Run the probe again on an idle machine, with -v, and with a longer --timeout if it ran out "
     "of time."},
    {"device-fault",
     "A GPU hung, crashed during a launch or lost its context. clprobe runs nothing more on a card "
     "after that, so the trial under way could not be repeated, and its probe is inconclusive. It "
     "is "
     "a warning if the trial was past what the specification promises.",
     "Run that probe alone with --probe to see whether the fault comes again; --beyond goes on "
     "after "
     "faults, and finds the exact size. `clprobe repro` gives the trial as a program."},
    {"device-unstable",
     "The plainest kernel both passed and failed on this device, so any launch may fail, and no "
     "failure can be laid at a limit or a feature.",
     "Look for faults in the system's log, and check the card's temperature, power and clocks."},
    {"trials-stopped",
     "A GPU hung, crashed during a launch or lost its context. It may be driving a desktop, so "
     "clprobe ran nothing more on that card, and the size at which it fails is only bracketed.",
     "Add --skip with the probe that failed to run the others, or --beyond to go on regardless."},
    {"huge-constant-buffer",
     "The device reports a constant buffer of 256 MiB or more, where the specification's minimum "
     "and most hardware's constant memory is 64 KiB. Intel's and AMD's GPU drivers copy the "
     "allocation limit into this field. That is legal, but it says nothing of fast constant "
     "hardware, and code that relies on it fails elsewhere. It is a warning until the "
     "constant-buffer probe has tried the figure and found no fault.",
     "Keep __constant arguments within 64 KiB in portable code, and pass larger tables as "
     "__global const."},
};

}  // namespace

std::span<const FindingInfo> probe_finding_infos() { return kProbeFindings; }

}  // namespace clprobe
