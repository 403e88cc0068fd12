#pragma once

#include <vector>

#include "compare/facts.h"

namespace clprobe {

// What most of the devices have, fact by fact, so that it exists even where no two machines are
// quite the same. A tie goes to the better value, and so the worse machine is the one named.
Facts usual_facts(const std::vector<const Facts*>& devices);

}  // namespace clprobe
