#pragma once

// What a device's results amount to, in plain words.

#include <string>

#include "clprobe/report.h"
#include "render/document.h"

namespace clprobe {

struct DeviceVerdict {
  doc::Tone tone = doc::Tone::plain;
  std::string word;      // such as "no fault", "faults" or "not probed"
  std::string sentence;  // the same, with its ground
  std::string tally;     // sentences on how many limits and cases held
  std::string summary;   // a few words to go beside `word`
};

// It says what was seen. No sample shows that a device is fit, and a driver with faults may still
// run many programs well.
DeviceVerdict verdict_on(const Report& report, const Device& device);

}  // namespace clprobe
