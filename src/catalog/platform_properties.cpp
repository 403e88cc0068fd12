// The platform queries.

#include "catalog/property_rows.h"

namespace clprobe {

std::vector<PropertyGroup> platform_property_groups() {
  using enum PropertyType;
  // clang-format off
  return {
    {"Platform", {
      {"CL_PLATFORM_NAME", 0x0902, text, "Name"},
      {"CL_PLATFORM_VENDOR", 0x0903, text, "Vendor"},
      {"CL_PLATFORM_VERSION", 0x0901, text, "Version"},
      {"CL_PLATFORM_PROFILE", 0x0900, text, "Profile"},
      {"CL_PLATFORM_EXTENSIONS", 0x0904, text, "Extensions"},
      {"CL_PLATFORM_EXTENSIONS_WITH_VERSION", 0x0907, version_list, "Extensions and their versions", "3.0"},
      {"CL_PLATFORM_NUMERIC_VERSION", 0x0906, version, "Numeric version", "3.0"},
      {"CL_PLATFORM_ICD_SUFFIX_KHR", 0x0920, text, "Function suffix", "cl_khr_icd"},
      {"CL_PLATFORM_UNLOADABLE_KHR", 0x0921, boolean, "Can be unloaded", "cl_khr_icd_unloadable"},
      {"CL_PLATFORM_HOST_TIMER_RESOLUTION", 0x0905, uint64, "Host timer resolution", "2.1", "ns"},
      {"CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR", 0x2044, enum_list, "Memory imports",
       "cl_khr_external_memory", "", 0, kMemoryHandles},
      {"CL_PLATFORM_SEMAPHORE_TYPES_KHR", 0x2036, enum_list, "Semaphore types", "cl_khr_semaphore",
       "", 0, kSemaphoreTypes},
      {"CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR", 0x2037, enum_list, "Semaphore imports",
       "cl_khr_external_semaphore", "", 0, kSemaphoreHandles},
      {"CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR", 0x2038, enum_list, "Semaphore exports",
       "cl_khr_external_semaphore", "", 0, kSemaphoreHandles},
      {"CL_PLATFORM_COMMAND_BUFFER_CAPABILITIES_KHR", 0x0908, bit_field, "Command buffers",
       "cl_khr_command_buffer_multi_device", "", kExperimental, kPlatformCommandBuffer},
      {"CL_PLATFORM_SVM_TYPE_CAPABILITIES_KHR", 0x0909, uint64_list, "Unified SVM types",
       "cl_khr_unified_svm", "", kHex | kExperimental},
    }},
  };
  // clang-format on
}

}  // namespace clprobe
