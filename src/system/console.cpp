#include "system/console.h"

namespace clprobe {

bool wants_colour(std::FILE* stream) {
  return is_terminal(stream) && !environment_variable("NO_COLOR") &&
         environment_variable("TERM") != "dumb";
}

}  // namespace clprobe
