#include "compiler/compiler.h"

namespace clprobe {

std::vector<FeatureProbe> compiler_probes() { return {}; }

}  // namespace clprobe
