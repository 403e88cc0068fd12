#pragma once

// The names of enum values and of the bits of bit fields.

#include <cstdint>
#include <span>
#include <string_view>

namespace clprobe {

struct Constant {
  std::uint64_t value = 0;
  std::string_view name;  // as `clinfo --raw` spells it
  std::string_view label;
  std::string_view spellings;  // other programs' words for it, in lower case, between '|'
  bool raw_as_number = false;  // clinfo prints this bit as a number, so --raw does too
};

// In the order in which `clinfo --raw` prints the bits.
using Constants = std::span<const Constant>;

inline constexpr Constant kDeviceTypes[] = {
    {0x10, "CL_DEVICE_TYPE_CUSTOM", "custom"},  {0x8, "CL_DEVICE_TYPE_ACCELERATOR", "accelerator"},
    {0x4, "CL_DEVICE_TYPE_GPU", "GPU"},         {0x2, "CL_DEVICE_TYPE_CPU", "CPU"},
    {0x1, "CL_DEVICE_TYPE_DEFAULT", "default"},
};

inline constexpr Constant kFpConfig[] = {
    {0x1, "CL_FP_DENORM", "denormals", "denorms"},
    {0x2, "CL_FP_INF_NAN", "infinity and NaN", "inf-quietnans"},
    {0x4, "CL_FP_ROUND_TO_NEAREST", "round to nearest", "round-to-nearest"},
    {0x8, "CL_FP_ROUND_TO_ZERO", "round to zero", "round-to-zero"},
    {0x10, "CL_FP_ROUND_TO_INF", "round to infinity", "round-to-inf"},
    {0x20, "CL_FP_FMA", "fused multiply-add", "fma"},
    {0x40, "CL_FP_SOFT_FLOAT", "done in software"},
    {0x80, "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT", "correctly rounded divide and sqrt"},
};

inline constexpr Constant kCacheTypes[] = {
    {0, "CL_NONE", "none"},
    {1, "CL_READ_ONLY_CACHE", "read-only", "read only"},
    {2, "CL_READ_WRITE_CACHE", "read and write", "read/write"},
};

inline constexpr Constant kLocalMemoryTypes[] = {
    {0, "CL_NONE", "none"},
    {1, "CL_LOCAL", "dedicated", "local|scratchpad"},
    {2, "CL_GLOBAL", "in global memory", "global"},
};

inline constexpr Constant kExecution[] = {
    {0x1, "CL_EXEC_KERNEL", "OpenCL kernels"},
    {0x2, "CL_EXEC_NATIVE_KERNEL", "native kernels"},
};

inline constexpr Constant kQueueProperties[] = {
    {0x1, "CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE", "out of order", "out-of-order execution"},
    {0x2, "CL_QUEUE_PROFILING_ENABLE", "profiling"},
    {0x4, "CL_QUEUE_ON_DEVICE", "on device", "", true},
    {0x8, "CL_QUEUE_ON_DEVICE_DEFAULT", "default on device", "", true},
    {0x20000000, "CL_QUEUE_NO_SYNC_OPERATIONS_INTEL", "no synchronisation", "", true},
};

inline constexpr Constant kPartitions[] = {
    {0, "CL_NONE", "none"},
    {0x1086, "CL_DEVICE_PARTITION_EQUALLY", "equally"},
    {0x1087, "CL_DEVICE_PARTITION_BY_COUNTS", "by counts"},
    {0x1088, "CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN", "by affinity domain"},
    {0x4052, "CL_DEVICE_PARTITION_BY_NAMES_INTEL", "by names", "by names (intel)"},
};

inline constexpr Constant kPartitionsExt[] = {
    {0, "CL_NONE", "none"},
    {0x4050, "CL_DEVICE_PARTITION_EQUALLY_EXT", "equally"},
    {0x4051, "CL_DEVICE_PARTITION_BY_COUNTS_EXT", "by counts"},
    {0x4052, "CL_DEVICE_PARTITION_BY_NAMES_INTEL_EXT", "by names", "by names (intel)"},
    {0x4053, "CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN_EXT", "by affinity domain"},
};

inline constexpr Constant kAffinityDomains[] = {
    {0x1, "CL_DEVICE_AFFINITY_DOMAIN_NUMA", "NUMA"},
    {0x2, "CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE", "L4 cache"},
    {0x4, "CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE", "L3 cache"},
    {0x8, "CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE", "L2 cache"},
    {0x10, "CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE", "L1 cache"},
    {0x20, "CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE", "next partitionable"},
};

inline constexpr Constant kAffinityDomainsExt[] = {
    {0, "CL_NONE", "none"},
    {0x1, "CL_AFFINITY_DOMAIN_L1_CACHE_EXT", "L1 cache"},
    {0x2, "CL_AFFINITY_DOMAIN_L2_CACHE_EXT", "L2 cache"},
    {0x3, "CL_AFFINITY_DOMAIN_L3_CACHE_EXT", "L3 cache"},
    {0x4, "CL_AFFINITY_DOMAIN_L4_CACHE_EXT", "L4 cache"},
    {0x10, "CL_AFFINITY_DOMAIN_NUMA_EXT", "NUMA"},
    {0x100, "CL_AFFINITY_DOMAIN_NEXT_FISSIONABLE_EXT", "next partitionable", "next fissionable"},
};

inline constexpr Constant kSvm[] = {
    {0x1, "CL_DEVICE_SVM_COARSE_GRAIN_BUFFER", "coarse-grain buffers"},
    {0x2, "CL_DEVICE_SVM_FINE_GRAIN_BUFFER", "fine-grain buffers"},
    {0x4, "CL_DEVICE_SVM_FINE_GRAIN_SYSTEM", "fine-grain system"},
    {0x8, "CL_DEVICE_SVM_ATOMICS", "atomics"},
};

inline constexpr Constant kAtomics[] = {
    {0x1, "CL_DEVICE_ATOMIC_ORDER_RELAXED", "relaxed"},
    {0x2, "CL_DEVICE_ATOMIC_ORDER_ACQ_REL", "acquire/release"},
    {0x4, "CL_DEVICE_ATOMIC_ORDER_SEQ_CST", "sequentially consistent", "sequentially-consistent"},
    {0x8, "CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM", "work-item scope"},
    {0x10, "CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP", "work-group scope"},
    {0x20, "CL_DEVICE_ATOMIC_SCOPE_DEVICE", "device scope"},
    {0x40, "CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES", "all-devices scope"},
};

inline constexpr Constant kDeviceEnqueue[] = {
    {0x1, "CL_DEVICE_QUEUE_SUPPORTED", "supported"},
    {0x2, "CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT", "replaceable default queue"},
};

inline constexpr Constant kDotProduct[] = {
    {0x1, "CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR", "4x8-bit packed"},
    {0x2, "CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR", "4x8-bit"},
};

inline constexpr Constant kKernelClock[] = {
    {0x1, "CL_DEVICE_KERNEL_CLOCK_SCOPE_DEVICE_KHR", "device"},
    {0x2, "CL_DEVICE_KERNEL_CLOCK_SCOPE_WORK_GROUP_KHR", "work-group"},
    {0x4, "CL_DEVICE_KERNEL_CLOCK_SCOPE_SUB_GROUP_KHR", "sub-group"},
};

inline constexpr Constant kCommandBuffer[] = {
    {0x1, "CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR", "kernel printf"},
    {0x2, "CL_COMMAND_BUFFER_CAPABILITY_DEVICE_SIDE_ENQUEUE_KHR", "device-side enqueue",
     "device side enqueue"},
    {0x4, "CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR", "simultaneous use"},
    {0x8, "CL_COMMAND_BUFFER_CAPABILITY_OUT_OF_ORDER_KHR", "out of order"},
    {0x10, "CL_COMMAND_BUFFER_CAPABILITY_MULTIPLE_QUEUE_KHR", "several queues", "", true},
};

inline constexpr Constant kPlatformCommandBuffer[] = {
    {0x1, "CL_COMMAND_BUFFER_PLATFORM_UNIVERSAL_SYNC_KHR", "universal synchronisation"},
    {0x2, "CL_COMMAND_BUFFER_PLATFORM_REMAP_QUEUES_KHR", "remap queues"},
    {0x4, "CL_COMMAND_BUFFER_PLATFORM_AUTOMATIC_REMAP_KHR", "automatic remap"},
};

inline constexpr Constant kMutableDispatch[] = {
    {0x1, "CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR", "global offset"},
    {0x2, "CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR", "global size", "local offset"},
    {0x4, "CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR", "local size"},
    {0x8, "CL_MUTABLE_DISPATCH_ARGUMENTS_KHR", "arguments"},
    {0x10, "CL_MUTABLE_DISPATCH_EXEC_INFO_KHR", "execution info", "exec info"},
};

inline constexpr Constant kTerminate[] = {
    {0x1, "CL_DEVICE_TERMINATE_CAPABILITY_CONTEXT_KHR", "context"},
};

inline constexpr Constant kSemaphoreTypes[] = {
    {1, "CL_SEMAPHORE_TYPE_BINARY_KHR", "binary"},
};

inline constexpr Constant kSemaphoreHandles[] = {
    {0x2055, "CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR", "opaque file descriptor", "opaque fd"},
    {0x2056, "CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KHR", "opaque Win32"},
    {0x2057, "CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KMT_KHR", "opaque Win32 KMT"},
    {0x2058, "CL_SEMAPHORE_HANDLE_SYNC_FD_KHR", "sync file descriptor", "sync fd"},
    {0x2059, "CL_SEMAPHORE_HANDLE_D3D12_FENCE_KHR", "D3D12 fence"},
    {0x2068, "CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_NAME_KHR", "opaque Win32 name"},
};

inline constexpr Constant kMemoryHandles[] = {
    {0x2060, "CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR", "opaque file descriptor", "opaque fd"},
    {0x2061, "CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KHR", "opaque Win32", "opaqe win32"},
    {0x2062, "CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KMT_KHR", "opaque Win32 KMT"},
    {0x2063, "CL_EXTERNAL_MEMORY_HANDLE_D3D11_TEXTURE_KHR", "D3D11 texture"},
    {0x2064, "CL_EXTERNAL_MEMORY_HANDLE_D3D11_TEXTURE_KMT_KHR", "D3D11 texture KMT"},
    {0x2065, "CL_EXTERNAL_MEMORY_HANDLE_D3D12_HEAP_KHR", "D3D12 heap"},
    {0x2066, "CL_EXTERNAL_MEMORY_HANDLE_D3D12_RESOURCE_KHR", "D3D12 resource"},
    {0x2067, "CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR", "dma-buf", "dma buffer"},
    {0x2069, "CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_NAME_KHR", "opaque Win32 name"},
};

inline constexpr Constant kFloatAtomics[] = {
    {0x1, "CL_DEVICE_GLOBAL_FP_ATOMIC_LOAD_STORE_EXT", "global load/store"},
    {0x2, "CL_DEVICE_GLOBAL_FP_ATOMIC_ADD_EXT", "global add"},
    {0x4, "CL_DEVICE_GLOBAL_FP_ATOMIC_MIN_MAX_EXT", "global min/max"},
    {0x10000, "CL_DEVICE_LOCAL_FP_ATOMIC_LOAD_STORE_EXT", "local load/store"},
    {0x20000, "CL_DEVICE_LOCAL_FP_ATOMIC_ADD_EXT", "local add"},
    {0x40000, "CL_DEVICE_LOCAL_FP_ATOMIC_MIN_MAX_EXT", "local min/max"},
};

inline constexpr Constant kIntelSharedMemory[] = {
    {0x1, "CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL", "access", "usm access"},
    {0x2, "CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL", "atomic", "usm atomic access"},
    {0x4, "CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL", "concurrent",
     "usm concurrent access"},
    {0x8, "CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL", "concurrent atomic",
     "usm concurrent atomic access"},
};

inline constexpr Constant kIntelFeatures[] = {
    {0x1, "CL_DEVICE_FEATURE_FLAG_DP4A_INTEL", "DP4A"},
    {0x2, "CL_DEVICE_FEATURE_FLAG_DPAS_INTEL", "DPAS"},
};

inline constexpr Constant kIntelQueueCapabilities[] = {
    {0x1, "CL_QUEUE_CAPABILITY_CREATE_SINGLE_QUEUE_EVENTS_INTEL", "single-queue events",
     "create single-queue events"},
    {0x2, "CL_QUEUE_CAPABILITY_CREATE_CROSS_QUEUE_EVENTS_INTEL", "cross-queue events",
     "create cross-queue events"},
    {0x4, "CL_QUEUE_CAPABILITY_SINGLE_QUEUE_EVENT_WAIT_LIST_INTEL", "single-queue wait lists",
     "single-queue wait list"},
    {0x8, "CL_QUEUE_CAPABILITY_CROSS_QUEUE_EVENT_WAIT_LIST_INTEL", "cross-queue wait lists",
     "cross-queue wait list"},
    {0x100, "CL_QUEUE_CAPABILITY_TRANSFER_BUFFER_INTEL", "buffer transfers", "transfer buffer"},
    {0x200, "CL_QUEUE_CAPABILITY_TRANSFER_BUFFER_RECT_INTEL", "rectangle transfers",
     "transfer buffer rect"},
    {0x400, "CL_QUEUE_CAPABILITY_MAP_BUFFER_INTEL", "buffer maps", "map buffer"},
    {0x800, "CL_QUEUE_CAPABILITY_FILL_BUFFER_INTEL", "buffer fills", "fill buffer"},
    {0x1000, "CL_QUEUE_CAPABILITY_TRANSFER_IMAGE_INTEL", "image transfers", "transfer image"},
    {0x2000, "CL_QUEUE_CAPABILITY_MAP_IMAGE_INTEL", "image maps", "map image"},
    {0x4000, "CL_QUEUE_CAPABILITY_FILL_IMAGE_INTEL", "image fills", "fill image"},
    {0x8000, "CL_QUEUE_CAPABILITY_TRANSFER_BUFFER_IMAGE_INTEL", "buffer to image",
     "transfer buffer to image"},
    {0x10000, "CL_QUEUE_CAPABILITY_TRANSFER_IMAGE_BUFFER_INTEL", "image to buffer",
     "transfer image to buffer"},
    {0x1000000, "CL_QUEUE_CAPABILITY_MARKER_INTEL", "markers", "marker enqueue"},
    {0x2000000, "CL_QUEUE_CAPABILITY_BARRIER_INTEL", "barriers", "barrier enqueue"},
    {0x4000000, "CL_QUEUE_CAPABILITY_KERNEL_INTEL", "kernels", "kernel enqueue"},
};

inline constexpr Constant kIntelInterops[] = {
    {0, "CL_NONE", "end of set"},
    {0x2008, "CL_GL_CONTEXT_KHR", "OpenGL", "gl"},
    {0x2009, "CL_EGL_DISPLAY_KHR", "EGL", "cl_egl_dispaly_khr"},
    {0x200A, "CL_GLX_DISPLAY_KHR", "GLX"},
    {0x200B, "CL_WGL_HDC_KHR", "WGL"},
    {0x200C, "CL_CGL_SHAREGROUP_KHR", "CGL"},
    {0x2025, "CL_CONTEXT_ADAPTER_D3D9_KHR", "D3D9", "d3d9 (khr)"},
    {0x2026, "CL_CONTEXT_ADAPTER_D3D9EX_KHR", "D3D9Ex", "d3d9ex (khr)"},
    {0x2027, "CL_CONTEXT_ADAPTER_DXVA_KHR", "DXVA", "dxva (khr)"},
    {0x4014, "CL_CONTEXT_D3D10_DEVICE_KHR", "D3D10"},
    {0x401D, "CL_CONTEXT_D3D11_DEVICE_KHR", "D3D11"},
    {0x4026, "CL_CONTEXT_D3D9_DEVICE_INTEL", "Intel D3D9", "d3d9 (intel)"},
    {0x4072, "CL_CONTEXT_D3D9EX_DEVICE_INTEL", "Intel D3D9Ex", "d3d9ex (intel)"},
    {0x4073, "CL_CONTEXT_DXVA_DEVICE_INTEL", "Intel DXVA", "dxva (intel)"},
    {0x4097, "CL_CONTEXT_VA_API_DISPLAY_INTEL", "VA-API"},
};

inline constexpr Constant kArmScheduling[] = {
    {0x1, "CL_DEVICE_SCHEDULING_KERNEL_BATCHING_ARM", "kernel batching"},
    {0x2, "CL_DEVICE_SCHEDULING_WORKGROUP_BATCH_SIZE_ARM", "work-group batch size"},
    {0x4, "CL_DEVICE_SCHEDULING_WORKGROUP_BATCH_SIZE_MODIFIER_ARM", "batch size modifier",
     "work-group batch size modifier"},
    {0x8, "CL_DEVICE_SCHEDULING_DEFERRED_FLUSH_ARM", "deferred flush"},
    {0x10, "CL_DEVICE_SCHEDULING_REGISTER_ALLOCATION_ARM", "register allocation"},
    {0x20, "CL_DEVICE_SCHEDULING_WARP_THROTTLING_ARM", "warp throttling"},
    {0x40, "CL_DEVICE_SCHEDULING_COMPUTE_UNIT_BATCH_QUEUE_SIZE_ARM", "batch queue size",
     "compute unit batch queue size"},
    {0x80, "CL_DEVICE_SCHEDULING_COMPUTE_UNIT_LIMIT_ARM", "compute unit limit", "", true},
};

inline constexpr Constant kArmTermination[] = {
    {0x1, "CL_DEVICE_CONTROLLED_TERMINATION_SUCCESS_ARM", "success", "controlled success"},
    {0x2, "CL_DEVICE_CONTROLLED_TERMINATION_FAILURE_ARM", "failure",
     "controlled failure|controlled failurure"},
    {0x4, "CL_DEVICE_CONTROLLED_TERMINATION_QUERY_ARM", "query"},
};

inline constexpr Constant kImgMemory[] = {
    {0x1, "CL_MEM_ALLOC_RELAX_REQUIREMENTS_IMG", "relaxed requirements"},
    {0x2, "CL_MEM_ALLOC_GPU_WRITE_COMBINE_IMG", "GPU write-combined"},
    {0x4, "CL_MEM_ALLOC_GPU_CACHED_IMG", "GPU cached"},
    {0x8, "CL_MEM_ALLOC_CPU_LOCAL_IMG", "CPU local"},
    {0x10, "CL_MEM_ALLOC_GPU_LOCAL_IMG", "GPU local"},
    {0x20, "CL_MEM_ALLOC_GPU_PRIVATE_IMG", "GPU private"},
};

}  // namespace clprobe
