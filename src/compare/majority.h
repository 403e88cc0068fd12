#pragma once

#include <vector>

#include "compare/traits.h"

namespace clprobe {

// What most of the profiles have, trait by trait, so that it exists even where no two machines are
// quite the same. A tie goes to the better value, and so the worse machine is the one named.
Profile majority_profile(const std::vector<const Profile*>& profiles);

}  // namespace clprobe
