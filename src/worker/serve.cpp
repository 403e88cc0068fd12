#include "worker/serve.h"

#include <cstdlib>
#include <new>

#include "clprobe/errors.h"
#include "system/process.h"
#include "worker/executor.h"
#include "worker/platforms.h"

namespace clprobe {
namespace {

class Server {
 public:
  Message operator()(const ListRequest& request) { return platforms_.list(request); }
  Message operator()(const InfoRequest& request) const { return platforms_.ask(request); }
  Message operator()(const FormatsRequest& /*request*/) const { return list_image_formats(open_); }
  Message operator()(const Trial& trial) { return execute(open_, programs_, trial); }

  Message operator()(const LoadRequest& request) const {
    return Listing{.load_error = icd_load_error(request.library)};
  }

  Message operator()(const OpenRequest& request) {
    open_ = platforms_.open(request);
    return Outcome{};
  }

 private:
  Platforms platforms_;
  OpenDevice open_;
  Programs programs_;
};

Outcome our_own_trouble(std::string reason) {
  return {.undecided = Undecided{std::move(reason), Stop::machine}};
}

Message answer(Server& server, const std::string& line) {
  try {
    return std::visit(server, parse_request(line).value());
  } catch (const CallFailed& failed) {
    return Outcome{failed.failure};
  } catch (const MissingCall& missing) {
    return our_own_trouble(missing.owner + " does not have " + missing.name);
  } catch (const std::bad_alloc&) {
    return our_own_trouble("the worker ran out of memory");
  } catch (const std::exception& error) {
    return our_own_trouble(std::string("the worker met an exception: ") + error.what());
  }
}

}  // namespace

void serve() {
  if (!attach_to_parent()) throw UserError("--worker is for clprobe's own use");
  Server server;
  LineReader reader;
  for (std::string bytes; !(bytes = receive_from_parent()).empty();) {
    reader.feed(bytes);
    while (const auto line = reader.next_line()) tell_supervisor(answer(server, *line));
  }
  std::_Exit(0);  // drivers crash and hang in their exit handlers too
}

}  // namespace clprobe
