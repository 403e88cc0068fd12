#pragma once

// What devices claim, for those that no probe has tried.

#include <vector>

#include "render/overview.h"

namespace clprobe {

// Side by side.
doc::Blocks claims_tables(const std::vector<PlacedDevice>& devices, Detail detail);

// What many programs need and a device does not have: doubles, and images.
doc::Blocks lacks_blocks(const Report& report);

// Where to look first, and what to run there or here.
doc::Section steps_after_claims(const Report& report);

// Whether it is a huge constant buffer that tells this device from no other in the report. Nearly
// half of all devices claim one, so alone it is no lead.
bool is_commonplace_claim(const Report& report, const Finding& finding);

}  // namespace clprobe
