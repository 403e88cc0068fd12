#pragma once

// What a record lacks, found out once the program has ended: where its devices are in the
// inventory, how its kernels' arguments are declared, and whether the driver's figures are true.

#include <string>
#include <vector>

#include "drivers/inventory.h"
#include "watch/records.h"

namespace clprobe {

// Gives each device its id. One that the inventory lacks is added to it, as the program saw it.
void place_devices(ProcessRecords& records, Report& inventory);

// Fills in names and types from the kernel's declaration, where no macro can have changed it.
void read_declarations(const RecordedBuild& build, const std::vector<RecordedKernel*>& kernels);

// For each build, and each kernel that was launched. It may build in a worker, and never launches.
// `wants_uses` if an audit is going to be held against what the kernels use.
void describe_launched_kernels(ProcessRecords& records, Inventory& inventory, bool wants_uses);

}  // namespace clprobe
