#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "import/labels.h"

namespace clprobe {

// One property or count, whether it took several rows or shared one.
struct ClinfoEntry {
  ClinfoLabel label;  // of the kind property, a count or null_behaviour; ignored if it is unknown
  std::string name;   // the property's, or the unknown label
  std::string text;
  std::string tag;          // the raw form's "[NV/0]"
  bool may_be_cut = false;  // the input ends in it, and more of it may have followed
  bool is_plain = false;    // of clinfo's plain form
};

// Calls `take` with each entry in clinfo's text, and skips every other line.
void read_entries(std::string_view text, const std::function<void(const ClinfoEntry&)>& take);

}  // namespace clprobe
