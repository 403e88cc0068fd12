#pragma once

// Reports for the tests of rules: a device that meets every rule with nothing to spare, and a small
// language of edits to it.

#include <string>
#include <string_view>
#include <vector>

#include "clprobe/report.h"

namespace clprobe::samples {

// One full-profile GPU of the given OpenCL version, "1.0" to "3.1". Edits are separated by ';':
//   LOCAL_MEM_SIZE=1024   sets a property; CL_DEVICE_ may be left out; lists have ',' between
//                         entries, and a versioned entry is "name:major.minor"
//   !LOCAL_MEM_SIZE       makes it unknown
//   +name, -name          adds or removes an extension, or an __opencl_c_ feature
//   platform=NAME, name=NAME, imported, cut-off, embedded
Report report_of(std::string_view version, std::string_view edits = {});

// "id subject severity" for each finding that the rules give, with CL_DEVICE_ left out.
std::vector<std::string> findings_of(Report report);

}  // namespace clprobe::samples
