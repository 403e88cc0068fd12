#include "catalog/findings.h"

namespace clprobe {
namespace {

constexpr FindingInfo kCompilerFindings[] = {
    {"max-constant-size-unknown",
     "The compiler does not know __attribute__((max_constant_size(N))). That is no fault: the "
     "attribute is not in OpenCL C, and only AMD's compiler before ROCm knew it. It was a hint "
     "that a __constant argument fits the constant cache, and changes no result.",
     "It is safe to drop. To keep it for that compiler, write MAX_CONSTANT_SIZE(65536) in its "
     "place, pass -DLEGACY_AMD there alone, and begin with these five lines, which build "
     "everywhere: `#ifdef LEGACY_AMD`, `#define MAX_CONSTANT_SIZE(n) "
     "__attribute__((max_constant_size(n)))`, `#else`, `#define MAX_CONSTANT_SIZE(n)`, `#endif`.",
     Impact::edge},
    {"generic-functions",
     "OpenCL C has no templates and no overloading of your own functions. This note is no "
     "fault of any device. It says which ways round that gave the right results at every vector "
     "width on all the report's devices.",
     "Only generic-macro and generic-define are standard. For a macro, write `#define DEFINE_F(T) "
     "T f_##T(T x) { ... }` and then `DEFINE_F(float2)` for each type.",
     Impact::cosmetic},
};

}  // namespace

std::span<const FindingInfo> compiler_finding_infos() { return kCompilerFindings; }

}  // namespace clprobe
