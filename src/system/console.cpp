#include "system/console.h"

#include <cstdlib>

namespace clprobe {

std::optional<std::string> environment_variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

bool wants_colour(std::FILE* stream) {
  return is_terminal(stream) && !environment_variable("NO_COLOR") &&
         environment_variable("TERM") != "dumb";
}

}  // namespace clprobe
