#include "catalog/findings.h"

namespace clprobe {

std::span<const FindingInfo> gate_finding_infos() { return {}; }

}  // namespace clprobe
