#include "clprobe/finding.h"

#include <algorithm>

namespace clprobe {

bool Finding::is_about(std::string_view probe) const {
  return subject == probe || std::ranges::any_of(cases, [&](std::string_view one) {
           return one.substr(0, one.find('/')) == probe;
         });
}

}  // namespace clprobe
