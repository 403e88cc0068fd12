#pragma once

#include <string>
#include <vector>

namespace clprobe {

// What names the person and the machine. The environment and the system may disagree, as under
// sudo, so each has every spelling that is known.
struct Identity {
  std::vector<std::string> users;
  std::vector<std::string> hosts;
  std::vector<std::string> homes;
};

Identity local_identity();

}  // namespace clprobe
