#include "system/signals.h"

namespace clprobe {

void set_marker_handlers() {}

std::optional<std::vector<std::string>> signals_with_replaced_handlers() { return std::nullopt; }

}  // namespace clprobe
