#include "worker/serve.h"

#include <cstdlib>
#include <new>

#include "clprobe/errors.h"
#include "system/process.h"
#include "system/signals.h"
#include "worker/executor.h"
#include "worker/host_calls.h"
#include "worker/platforms.h"
#include "worker/saved_launch.h"

namespace clprobe {
namespace {

class Server {
 public:
  Message operator()(const ListRequest& request) { return platforms_.list(request); }
  Message operator()(const InfoRequest& request) const { return platforms_.ask(request); }
  Message operator()(const FormatsRequest& /*request*/) const { return list_image_formats(open_); }
  Message operator()(const Trial& trial) { return execute(open_, programs_, trial); }

  Message operator()(const LaunchRequest& request) {
    return run_saved_launch(open_, programs_, request);
  }

  Message operator()(const LoadRequest& request) const {
    return Listing{.load_error = icd_load_error(request.library)};
  }

  Message operator()(const OpenRequest& request) {
    open_ = platforms_.open(request);
    note_replaced_handlers();
    return Outcome{};
  }

 private:
  Platforms platforms_;
  OpenDevice open_;
  Programs programs_;
};

Message answer(Server& server, const std::string& line) {
  try {
    return std::visit(server, parse_request(line).value());
  } catch (const CallFailed& failed) {
    return Outcome{failed.failure};
  } catch (const NoEvidence& missing) {
    return Outcome::not_decided(missing.reason, missing.stop);
  } catch (const NotAdvertised& missing) {
    return Outcome{.undecided = Undecided{.reason = missing.reason, .not_advertised = true}};
  } catch (const std::bad_alloc&) {
    return Outcome::not_decided("the worker ran out of memory", Stop::machine);
  } catch (const std::exception& error) {
    return Outcome::not_decided(std::string("the worker met an exception: ") + error.what(),
                                Stop::machine);
  }
}

// A worker that cannot confine itself ends, and its driver is not to blame.
bool attach_or_tell_why_not() {
  try {
    return attach_to_parent();
  } catch (const UserError& error) {
    tell_supervisor(Outcome::not_decided(error.what(), Stop::machine));
    throw;
  }
}

}  // namespace

void serve() {
  if (!attach_or_tell_why_not()) throw UserError("--worker is for clprobe's own use");
  set_marker_handlers();
  Server server;
  LineReader reader(std::string::npos);  // a request can hold a user's whole source
  for (std::string bytes; !(bytes = receive_from_parent()).empty();) {
    reader.feed(bytes);
    while (const auto line = reader.next_line()) tell_supervisor(answer(server, *line));
  }
  std::_Exit(0);  // drivers crash and hang in their exit handlers too
}

}  // namespace clprobe
