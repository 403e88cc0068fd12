#include <cstdlib>

#include "clprobe/errors.h"
#include "watch/command.h"

namespace clprobe {

// Nothing below is reached without a folder.
RecordFolder::RecordFolder() { throw UserError("watch works only on Linux"); }
RecordFolder::~RecordFolder() = default;

std::string name_of_signal(int /*signal*/) { return ""; }

CommandEnd run_command(const std::vector<std::string>& /*words*/, const RecordFolder& /*folder*/,
                       bool /*sync*/, const std::function<void(double)>& /*tick*/) {
  return {};
}

bool is_running(std::uint32_t /*pid*/) { return false; }

void end_like(const CommandEnd& end) { std::exit(end.exit_status.value_or(1)); }

}  // namespace clprobe
