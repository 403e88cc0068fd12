#pragma once

#include <string>
#include <vector>

#include "clprobe/report.h"
#include "compare/changes.h"

namespace clprobe {

// One device's changes. Both positions are empty for those of the machine or of a watched program,
// and one is for a device that only one report has.
struct DeviceDiff {
  std::string before;  // its position in each report
  std::string after;
  std::string name;
  std::string platform;
  std::vector<Change> changes;

  static void fields(auto& self, auto& field) {
    field("before", self.before);
    field("after", self.after);
    field("name", self.name);
    field("platform", self.platform);
    field("changes", self.changes);
  }
};

struct ReportDiff {
  bool matters = false;  // there is a loss or a gain
  std::vector<std::string> remarks;
  std::vector<DeviceDiff> devices;

  static void fields(auto& self, auto& field) {
    field("matters", self.matters);
    field("remarks", self.remarks);
    field("devices", self.devices);
  }
};

// Both reports must have had the same rules applied, and be redacted alike.
ReportDiff diff_reports(const Report& before, const Report& after);

// Adds what `kernel`, `watch` and `check` recorded in the two reports. A kernel's new warning or
// error is a loss, and so is a watched program's failure. The gate's verdict is only mentioned,
// since it also depends on a policy and a baseline.
void diff_sections(const Report& before, const Report& after, ReportDiff& diff);

}  // namespace clprobe
