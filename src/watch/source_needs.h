#pragma once

// What a build needs, by its source, its headers and its options.

#include <vector>

#include "fit/inquiry.h"
#include "watch/records.h"

namespace clprobe {

struct SourceSettings {
  Compile compile;  // the device's compiler; it gives nothing if it is out of reach or of time
  bool wants_uses = false;
  bool asked_for_extensions = false;  // the program did, of its device
};

// Fills in the build's needs, and the uses and the declared arrays of its launched kernels.
void add_source_needs(RecordedBuild& build, const std::vector<RecordedKernel*>& kernels,
                      const SourceSettings& settings);

}  // namespace clprobe
