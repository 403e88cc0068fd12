#include "clprobe/errors.h"
#include "system/confinement.h"

namespace clprobe {

std::string why_not_confinable() { return "clprobe cannot confine a process on Windows"; }

EnvironmentChanges confining_variables(const Confinement& /*confinement*/,
                                       const DriverFiles& /*driver*/) {
  throw UserError(why_not_confinable());
}

}  // namespace clprobe
