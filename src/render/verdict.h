#pragma once

// What a device's results amount to, in plain words.

#include <string>

#include "clprobe/report.h"
#include "render/document.h"

namespace clprobe {

struct DeviceVerdict {
  doc::Tone tone = doc::Tone::plain;
  std::string word;      // "fit", "not fit", "in doubt", "no verdict" or "not probed"
  std::string sentence;  // the same, with its ground
  std::string tally;     // sentences on how many limits and cases held
  std::string failures;  // a sentence that names those that did not; empty if all did
  std::string summary;   // a few words to go beside `word`
};

// A device is fit only after a whole audit that found no fault of common impact.
DeviceVerdict verdict_on(const Report& report, const Device& device);

}  // namespace clprobe
