// Enough of an OpenCL.dll to list the drivers in MOCK_LOADER_DRIVERS. Wine's own loads no DLL.

#include <CL/cl_icd.h>
#include <windows.h>

#include <cstdlib>
#include <sstream>
#include <string>

namespace {

const cl_icd_dispatch& calls_of(cl_platform_id platform) {
  return **reinterpret_cast<const cl_icd_dispatch* const*>(platform);
}

cl_platform_id platform_of(const std::string& library) {
  auto* look_up =
      reinterpret_cast<decltype(clGetExtensionFunctionAddress)*>(reinterpret_cast<void*>(
          GetProcAddress(LoadLibraryA(library.c_str()), "clGetExtensionFunctionAddress")));
  auto* list = reinterpret_cast<decltype(clGetPlatformIDs)*>(look_up("clIcdGetPlatformIDsKHR"));
  cl_platform_id platform = nullptr;
  list(1, &platform, nullptr);
  return platform;
}

}  // namespace

extern "C" {

cl_int CL_API_CALL clGetPlatformIDs(cl_uint num_entries, cl_platform_id* platforms,
                                    cl_uint* num_platforms) {
  const char* names = std::getenv("MOCK_LOADER_DRIVERS");
  std::istringstream libraries(names != nullptr ? names : "");
  cl_uint count = 0;
  for (std::string library; std::getline(libraries, library, ';'); ++count) {
    cl_platform_id platform = platform_of(library);
    if (count < num_entries) platforms[count] = platform;
  }
  if (num_platforms != nullptr) *num_platforms = count;
  return CL_SUCCESS;
}

cl_int CL_API_CALL clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name,
                                     size_t param_value_size, void* param_value,
                                     size_t* param_value_size_ret) {
  return calls_of(platform).clGetPlatformInfo(platform, param_name, param_value_size, param_value,
                                              param_value_size_ret);
}

cl_int CL_API_CALL clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type,
                                  cl_uint num_entries, cl_device_id* devices,
                                  cl_uint* num_devices) {
  return calls_of(platform).clGetDeviceIDs(platform, device_type, num_entries, devices,
                                           num_devices);
}

}  // extern "C"
