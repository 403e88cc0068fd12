#include "catalog/findings.h"

namespace clprobe {
namespace {

constexpr FindingInfo kSpecificationFindings[] = {
    {"query-crash",
     "The driver ended its process when it was asked for one property. Any application that asks "
     "for it dies the same way. The other properties were read in a new process.",
     "Do not make this query on this driver, and send this report to its maintainers."},
    {"query-hang",
     "The driver stopped answering when it was asked for one property. The other properties were "
     "read in a new process.",
     "Do not make this query on this driver, and send this report to its maintainers. If the "
     "driver is only slow, raise --timeout."},
    {"query-failed",
     "The driver refused a query that its version or one of its extensions promises. It is a "
     "note for a vendor's query, for a provisional extension and in pasted text, and otherwise a "
     "warning.",
     "Check the error code of this query in your own code, and have a default ready.",
     Impact::cosmetic},
    {"query-malformed",
     "The answer to a query does not have the size of its type, or is a string without its final "
     "NUL. It is an error where a limit cannot be read, a note for a vendor's query or a "
     "provisional extension, and otherwise a warning.",
     "Ask for the size before the value, and clear the buffer first. Tell the driver's "
     "maintainers.",
     Impact::cosmetic},
    {"test-kernel-failed",
     "The kernel's preferred work-group multiple is missing because a trivial kernel could not "
     "be built or queried. Usually no kernel builds on such a device: Mesa's Clover, for one, "
     "lists GPUs for which it has no kernel library.",
     "Run `clprobe audit` on that machine to see the build log. With Clover, try Rusticl "
     "instead."},
    {"below-minimum",
     "A limit is below the minimum for the device's own OpenCL version and profile. That breaks "
     "the specification. It is only a warning where the conformance tests accept the figure. "
     "Custom devices have no minimums.",
     "Query this limit instead of assuming the minimum, and tell the driver's maintainers."},
    {"missing-capability",
     "The device or platform lacks something that its own OpenCL version and profile require: a "
     "floating-point mode, a queue property, a compiler, a version of OpenCL C or of SPIR-V. "
     "That breaks the specification. It is only a warning for an experimental extension.",
     "Test for the capability instead of inferring it from the version, and tell the driver's "
     "maintainers.",
     Impact::edge},
    {"missing-extension",
     "The device does not list an extension name that its own OpenCL version requires. The "
     "feature may work all the same, but code that looks for the name will not use it. It is "
     "only a warning where editions of the specification differ.",
     "Accept the OpenCL version as well as the name, and tell the driver's maintainers.",
     Impact::edge},
    {"invalid-value", "A property has a value or a form that the specification does not allow.",
     "Do not rely on this value, and tell the driver's maintainers.", Impact::cosmetic},
    {"inconsistent-values",
     "Two reported values contradict each other where the specification ties them together. It "
     "is only a warning where the tie is implied, or comes from the conformance tests alone.",
     "Go by the value that promises less, and tell the driver's maintainers.", Impact::cosmetic},
    {"feature-mismatch",
     "On OpenCL 3.x an optional feature shows in a query, in the list of OpenCL C features and "
     "in its limits, and some features need others. Here they disagree, which breaks the "
     "specification.",
     "Use the feature only where both the query and the OpenCL C macro say that it is there, and "
     "tell the driver's maintainers.",
     Impact::cosmetic},
    {"unusual-value",
     "A value is legal, or was under some edition of the specification, but is not what programs "
     "or the conformance tests expect.",
     "Make sure that your code accepts this value.", Impact::cosmetic},
    {"short-platform-extensions",
     "From OpenCL 2.1 a platform should list every extension that all its devices have. Many do "
     "not.",
     "Look for an extension in CL_DEVICE_EXTENSIONS.", Impact::cosmetic},
};

}  // namespace

std::span<const FindingInfo> specification_finding_infos() { return kSpecificationFindings; }

}  // namespace clprobe
