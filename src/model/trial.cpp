#include "clprobe/trial.h"

#include "model/lists.h"

namespace clprobe {

std::vector<std::string> Trial::kernel_names() const {
  std::vector<std::string> names;
  const auto add = [&](const std::string& name) {
    if (!name.empty()) add_new(names, name);
  };
  for (const Step& step : steps) {
    if (const auto* launch = std::get_if<Launch>(&step)) add(launch->kernel);
    if (const auto* call = std::get_if<HostCall>(&step)) add(call->kernel);
    if (const auto* sweep = std::get_if<Sweep>(&step)) {
      for (const Launch& launch : sweep->launches) add(launch.kernel);
    }
  }
  return names;
}

}  // namespace clprobe
