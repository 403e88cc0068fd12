// Prints what the memory watch would see: the host's room, and a worker that holds a known amount.

#include <fmt/format.h>

#include "model/units.h"
#include "system/process.h"
#include "system/resources.h"

int main() {  // NOLINT(bugprone-exception-escape): the test then fails
  using namespace clprobe;
  constexpr std::size_t kTouched = 256 * kMiB;
  if (attach_to_parent()) {
    const std::string held(kTouched, 'x');
    send_to_parent(std::string_view(held).substr(0, 1));
    receive_from_parent();
    return 0;
  }
  ChildProcess child("", {});
  while (child.exchange(Seconds(1)).empty() && !child.end()) {
  }
  fmt::print(R"({{"touched": {}, "resident": {}, "available": {}, "cores": {}}})", kTouched,
             child.usage().resident_bytes, available_host_memory(), usable_cores());
}
