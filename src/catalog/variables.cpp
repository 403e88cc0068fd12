#include "catalog/variables.h"

#include <string>

#include "model/text.h"

namespace clprobe {
namespace {

struct VariableFamily {
  VariableEffect effect;
  std::string_view names;  // one that ends in '*' is a prefix
};

// The first match counts. Prefixes are kept to those that no other software uses, since a report
// is made to be shared.
constexpr VariableFamily kVariables[] = {
    {VariableEffect::hides,
     "ZE_AFFINITY_MASK FilterDeviceId FilterBdfPath GPU_DEVICE_ORDINAL ROCR_VISIBLE_DEVICES "
     "POCL_DEVICES CUDA_VISIBLE_DEVICES VK_ICD_FILENAMES VK_DRIVER_FILES"},
    {VariableEffect::alters,
     "OPENCL_LAYERS OPENCL_LAYER_PATH OverrideDefaultFP64Settings IGC_EnableDPEmulation "
     "ZEX_NUMBER_OF_CCS EnableLEO OverrideMaxMemAllocSizeMb ClDeviceGlobalMemSizeAvailablePercent "
     "OverrideMaxWorkgroupSize OverrideSlmSize AllowUnrestrictedSize DisableForceToStateless "
     "GPU_MAX_HEAP_SIZE GPU_SINGLE_ALLOC_PERCENT GPU_MAX_WORKGROUP_SIZE GPU_ADD_HBCC_SIZE "
     "HSA_LOCAL_MEMORY_ENABLE HSA_OVERRIDE_GFX_VERSION CL_KHR_FP64 OPENCL_VERSION "
     "AMD_GPU_FORCE_SINGLE_FP_DENORM GPU_ENABLE_WGP_MODE GPU_ENABLE_WAVE32_MODE "
     "ROC_GLOBAL_CU_MASK AMD_OCL_BUILD_OPTIONS AMD_OCL_BUILD_OPTIONS_APPEND POCL_MEMORY_LIMIT "
     "POCL_MAX_WORK_GROUP_SIZE POCL_CPU_LOCAL_MEM_SIZE POCL_CPU_MAX_CU_COUNT "
     "POCL_MAX_COMPUTE_UNITS POCL_MAX_PTHREAD_COUNT POCL_CPU_VENDOR_ID_OVERRIDE "
     "POCL_DRIVER_VERSION_OVERRIDE POCL_PLATFORM_NAME_OVERRIDE POCL_EXTRA_BUILD_FLAGS "
     "POCL_IGNORE_CL_STD RUSTICL_DEVICE_TYPE RUSTICL_CL_VERSION RUSTICL_FEATURES "
     "RUSTICL_MAX_WORK_GROUPS CLVK_MAX_MEM_ALLOC_SIZE_MB "
     "CLVK_PERCENTAGE_OF_AVAILABLE_MEMORY_REPORTED CLVK_OPENCL_VERSION CLVK_DEVICE_EXTENSIONS "
     "CLVK_DEVICE_EXTENSIONS_MASKED CLVK_MAX_COMPUTE_UNITS CLVK_PRINTF_BUFFER_SIZE "
     "CLVK_CONFIG_FILE OCL_STRICT_CONFORMANCE"},
    {VariableEffect::obsolete, "GPU_MAX_ALLOC_PERCENT GPU_FORCE_64BIT_PTR OCL_CODE_CACHE_ENABLE"},
    {VariableEffect::other,
     "OCL_ICD_* CL_CONFIG_* POCL_* RUSTICL_* CLVK_* OCLGRIND_* ZE_ENABLE_PCI_ID_DEVICE_ORDER "
     "NEOReadDebugKeys "
     "NEO_CACHE_PERSISTENT NEO_CACHE_DIR AMD_COMGR_CACHE AMD_COMGR_CACHE_DIR "
     "OPENCL_VENDOR_PATH ZE_FLAT_DEVICE_HIERARCHY CreateMultipleRootDevices GPU_ENABLE_PAL LP_CL "
     "OCL_IGNORE_SELF_TEST MESA_SHADER_CACHE_DISABLE MESA_SHADER_CACHE_DIR CUDA_CACHE_DISABLE"},
};

std::optional<VariableEffect> listed_effect(std::string_view name) {
  for (const VariableFamily& family : kVariables) {
    for (const std::string& pattern : split(family.names)) {
      const bool matches = pattern.ends_with('*')
                               ? name.starts_with(pattern.substr(0, pattern.size() - 1))
                               : name == pattern;
      if (matches) return family.effect;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<VariableEffect> variable_effect(std::string_view name) {
  // Intel's driver also reads its settings under these prefixes.
  for (const std::string_view prefix : {"", "NEO_OCL_", "NEO_"}) {
    if (!name.starts_with(prefix)) continue;
    if (const auto effect = listed_effect(name.substr(prefix.size()))) return effect;
  }
  return std::nullopt;
}

}  // namespace clprobe
