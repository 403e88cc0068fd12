#pragma once

// Finding the installed drivers, and pointing a worker's loader at some of them.

#include <optional>
#include <string>
#include <vector>

#include "system/files.h"
#include "system/process.h"
#include "worker/protocol.h"

namespace clprobe {

struct Icd {
  std::string library;         // empty if its file names none
  std::string origin;          // the file or the variable that names it
  std::string error;           // why loaders may make nothing of what names it
  bool needs_ocl_icd = false;  // OCL_ICD_VENDORS names this one file or library, and no folder
};

// The ICD files in the vendors folder. Only some loaders let OPENCL_VENDOR_PATH move it.
std::vector<std::string> find_icd_files(bool with_vendor_path);

// Every driver that either loader would load, the Khronos loader or ocl-icd: those of `files`, and
// those that variables or the registry name. Each is listed once.
std::vector<Icd> find_icds(const std::vector<std::string>& files);

// `loader` is its name as a worker gives it.
inline bool is_ocl_icd(const std::string& loader) {
  return loader.starts_with("OpenCL ICD Loader");
}

// How to start a worker and have it list a chosen set of drivers.
struct Route {
  EnvironmentChanges environment;
  ListRequest request;
};

Route route_to(const std::string& library);

// A route to two drivers, in this order where the loader keeps order. It is valid while this lives.
class PairRoute {
 public:
  PairRoute(const std::string& first, const std::string& second);

  // Null where the loader cannot be narrowed, or there is no folder to write to.
  const Route* route() const { return route_ ? &*route_ : nullptr; }

 private:
  std::optional<TemporaryFolder> folder_;
  std::optional<Route> route_;
};

}  // namespace clprobe
