#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "clprobe/report.h"

namespace clprobe {

// Whether a -d selector names the device. It is "P:D"; or a type (cpu, gpu, accelerator, custom);
// or else part of the device's name, its vendor's or its platform's, in any case.
bool selects(std::string_view selector, const Platform& platform, const Device& device);

// Moves the devices that no selector names to `report.unselected`. No selectors keep them all.
void select_devices(Report& report, const std::vector<std::string>& selectors);

}  // namespace clprobe
