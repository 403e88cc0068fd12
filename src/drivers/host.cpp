#include "drivers/host.h"

#include "catalog/variables.h"

namespace clprobe {

Host describe_host(const std::vector<std::string>& icd_files) {
  Host host{.os = host_os(),
            .architecture = host_architecture(),
            .icd_files = icd_files,
            .device_nodes = gpu_device_nodes()};
  for (const std::string& entry : host_environment()) {
    const std::size_t equals = entry.find('=');
    const std::string name = entry.substr(0, equals);
    if (equals != std::string::npos && variable_effect(name)) {
      host.variables[name] = entry.substr(equals + 1);
    }
  }
  return host;
}

}  // namespace clprobe
