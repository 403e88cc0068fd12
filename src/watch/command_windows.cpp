#include <cstdlib>

#include "clprobe/errors.h"
#include "watch/command.h"

namespace clprobe {

std::vector<std::string> cache_variables() { return {}; }

CommandEnd run_command(const std::vector<std::string>& /*words*/, const std::string& /*folder*/,
                       bool /*sync*/, const std::function<void(double)>& /*tick*/) {
  throw UserError("watch works only on Linux");
}

bool is_running(std::uint32_t /*pid*/) { return false; }

void end_like(const CommandEnd& end) { std::exit(end.exit_status.value_or(1)); }

}  // namespace clprobe
