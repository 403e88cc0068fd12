// The rules on reported values. Each case states every finding that its device must get.

#include <gmock/gmock.h>

#include <span>

#include "catalog/findings.h"
#include "model/text.h"
#include "rules/rules.h"
#include "unit/rules/sample_report.h"

namespace clprobe::samples {
namespace {

using testing::HasSubstr;

struct ValueCase {
  const char* version;
  const char* edits;
  const char* findings;  // between ';'
};

// clang-format off
constexpr ValueCase kMinimumCases[] = {
  {"1.0", "IMAGE2D_MAX_WIDTH=4096", "below-minimum IMAGE2D_MAX_WIDTH warning"},
  {"1.0", "IMAGE2D_MAX_WIDTH=4095", "below-minimum IMAGE2D_MAX_WIDTH error"},
  {"3.0", "IMAGE2D_MAX_HEIGHT=8192", "below-minimum IMAGE2D_MAX_HEIGHT warning"},
  {"3.0", "IMAGE2D_MAX_HEIGHT=8191", "below-minimum IMAGE2D_MAX_HEIGHT error"},
  {"2.0", "IMAGE2D_MAX_WIDTH=8192", "below-minimum IMAGE2D_MAX_WIDTH warning"},
  {"2.0", "IMAGE2D_MAX_WIDTH=8191", "below-minimum IMAGE2D_MAX_WIDTH error"},
  {"2.0", "MAX_WRITE_IMAGE_ARGS=8", "below-minimum MAX_WRITE_IMAGE_ARGS warning"},
  {"2.0", "MAX_WRITE_IMAGE_ARGS=7", "below-minimum MAX_WRITE_IMAGE_ARGS error"},
  {"3.0", "MAX_WRITE_IMAGE_ARGS=8", "below-minimum MAX_WRITE_IMAGE_ARGS warning"},
  {"3.0", "MAX_WRITE_IMAGE_ARGS=7", "below-minimum MAX_WRITE_IMAGE_ARGS error"},
  {"3.0", "embedded;+cles_khr_int64;MAX_WRITE_IMAGE_ARGS=1", "below-minimum MAX_WRITE_IMAGE_ARGS warning"},
  {"1.2", "MAX_MEM_ALLOC_SIZE=0x1FFFF000", ""},
  {"1.2", "MAX_MEM_ALLOC_SIZE=0x1FF00000", "below-minimum MAX_MEM_ALLOC_SIZE error"},
  {"1.2", "GLOBAL_MEM_SIZE=0x10000000;MAX_MEM_ALLOC_SIZE=0x7FFFFFF", "below-minimum MAX_MEM_ALLOC_SIZE error"},
  {"1.2", "embedded;GLOBAL_MEM_SIZE=0x400000;MAX_MEM_ALLOC_SIZE=0x100000", ""},
  {"1.2", "ADDRESS_BITS=64;GLOBAL_MEM_SIZE=0x400000000;MAX_MEM_ALLOC_SIZE=0xC0000000", "below-minimum MAX_MEM_ALLOC_SIZE warning"},
  {"2.0", "ADDRESS_BITS=64;GLOBAL_MEM_SIZE=0x400000000;MAX_MEM_ALLOC_SIZE=0x40000000", ""},
  {"2.0", "GLOBAL_MEM_SIZE=0x4000000;MAX_MEM_ALLOC_SIZE=0x1FFFFFF", "below-minimum MAX_MEM_ALLOC_SIZE error"},
  {"1.2", "!GLOBAL_MEM_SIZE;MAX_MEM_ALLOC_SIZE=0x8000000", ""},
  {"1.2", "MAX_WORK_ITEM_SIZES=64,64,0", "below-minimum MAX_WORK_ITEM_SIZES error"},
  {"1.2", "MAX_WORK_ITEM_DIMENSIONS=2;MAX_WORK_ITEM_SIZES=64,64", "below-minimum MAX_WORK_ITEM_DIMENSIONS error"},
  {"1.2", "MAX_COMPUTE_UNITS=0;PARTITION_MAX_SUB_DEVICES=0", "below-minimum MAX_COMPUTE_UNITS error"},
  {"1.2", "MAX_WORK_GROUP_SIZE=0", "below-minimum MAX_WORK_GROUP_SIZE error"},
  {"1.2", "MEM_BASE_ADDR_ALIGN=512", "below-minimum MEM_BASE_ADDR_ALIGN warning"},
  {"1.2", "embedded;MEM_BASE_ADDR_ALIGN=512", ""},
  {"1.2", "embedded;+cles_khr_int64;MEM_BASE_ADDR_ALIGN=512", "below-minimum MEM_BASE_ADDR_ALIGN warning"},
  {"1.2", "MIN_DATA_TYPE_ALIGN_SIZE=1", ""},
  {"1.2", "embedded;IMAGE3D_MAX_WIDTH=0", ""},
  {"1.2", "IMAGE_SUPPORT=0;MAX_SAMPLERS=0;IMAGE2D_MAX_WIDTH=0", ""},
  {"1.2", "TYPE=16;LOCAL_MEM_SIZE=0;LOCAL_MEM_TYPE=0;SINGLE_FP_CONFIG=0", "custom-device TYPE note"},
  {"1.2", "!VERSION;LOCAL_MEM_SIZE=1", ""},
  {"1.2", "!PROFILE;LOCAL_MEM_SIZE=1024", ""},
  {"1.2", "VERSION=OpenCL 4.0 ;LOCAL_MEM_SIZE=1", ""},
  {"2.0", "MAX_NAMED_BARRIER_COUNT_KHR=8", ""},
  {"2.0", "MAX_NAMED_BARRIER_COUNT_KHR=7", "below-minimum MAX_NAMED_BARRIER_COUNT_KHR error"},
  {"2.0", "MAX_GLOBAL_VARIABLE_SIZE=0", "below-minimum MAX_GLOBAL_VARIABLE_SIZE error"},
  {"2.1", "MAX_NUM_SUB_GROUPS=0", "below-minimum MAX_NUM_SUB_GROUPS error"},
  {"3.0", "MAX_NUM_SUB_GROUPS=0;-__opencl_c_subgroups", ""},
  {"3.1", "MAX_NUM_SUB_GROUPS=0;-__opencl_c_subgroups", "below-minimum MAX_NUM_SUB_GROUPS error"},
  {"3.0", "MAX_READ_WRITE_IMAGE_ARGS=0;-__opencl_c_read_write_images", ""},
  {"3.0", "MAX_PIPE_ARGS=0", "below-minimum MAX_PIPE_ARGS error"},
};

constexpr ValueCase kRequiredCases[] = {
  {"1.2", "SINGLE_FP_CONFIG=0xC", "missing-capability SINGLE_FP_CONFIG error"},
  {"1.2", "embedded;SINGLE_FP_CONFIG=8", ""},
  {"1.2", "embedded;SINGLE_FP_CONFIG=2", "missing-capability SINGLE_FP_CONFIG error"},
  {"1.2", "+cl_khr_fp64;!PREFERRED_VECTOR_WIDTH_DOUBLE;DOUBLE_FP_CONFIG=0x27", "missing-capability DOUBLE_FP_CONFIG error"},
  {"2.0", "+cl_khr_fp64;PREFERRED_VECTOR_WIDTH_DOUBLE=1;DOUBLE_FP_CONFIG=0x27", ""},
  {"1.2", "PREFERRED_VECTOR_WIDTH_DOUBLE=1;DOUBLE_FP_CONFIG=0x3F", "missing-extension cl_khr_fp64 error"},
  {"1.2", "embedded;+cl_khr_fp64;PREFERRED_VECTOR_WIDTH_DOUBLE=1;DOUBLE_FP_CONFIG=0x3F", "missing-extension cles_khr_int64 error"},
  {"1.0", "+cl_khr_fp16;HALF_FP_CONFIG=8", ""},
  {"1.0", "+cl_khr_fp16;HALF_FP_CONFIG=6", ""},
  {"1.0", "+cl_khr_fp16;HALF_FP_CONFIG=4", "missing-capability HALF_FP_CONFIG error"},
  {"1.2", "EXECUTION_CAPABILITIES=2", "missing-capability EXECUTION_CAPABILITIES error"},
  {"1.2", "QUEUE_PROPERTIES=1", "missing-capability QUEUE_PROPERTIES error"},
  {"2.0", "QUEUE_ON_DEVICE_PROPERTIES=2", "missing-capability QUEUE_ON_DEVICE_PROPERTIES error"},
  {"3.0", "QUEUE_ON_DEVICE_PROPERTIES=1", "missing-capability QUEUE_ON_DEVICE_PROPERTIES error"},
  {"2.0", "SVM_CAPABILITIES=0", "missing-capability SVM_CAPABILITIES error"},
  {"3.0", "SVM_CAPABILITIES=0", ""},
  {"3.0", "ATOMIC_MEMORY_CAPABILITIES=1", "missing-capability ATOMIC_MEMORY_CAPABILITIES error"},
  {"3.0", "ATOMIC_FENCE_CAPABILITIES=0x11", "missing-capability ATOMIC_FENCE_CAPABILITIES error"},
  {"1.2", "+cl_khr_integer_dot_product;INTEGER_DOT_PRODUCT_CAPABILITIES_KHR=0", "missing-capability INTEGER_DOT_PRODUCT_CAPABILITIES_KHR error"},
  {"1.0", "+cl_khr_integer_dot_product;EXTENSIONS_WITH_VERSION=cl_khr_integer_dot_product:2.0;INTEGER_DOT_PRODUCT_CAPABILITIES_KHR=1", "missing-capability INTEGER_DOT_PRODUCT_CAPABILITIES_KHR error"},
  {"3.0", "COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR=2", ""},
  {"3.0", "COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR=1", "missing-capability COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR warning"},
  {"1.1", "COMPILER_AVAILABLE=0", "missing-capability COMPILER_AVAILABLE error"},
  {"1.2", "LINKER_AVAILABLE=0", "missing-capability LINKER_AVAILABLE error"},
  {"1.2", "embedded;COMPILER_AVAILABLE=0;LINKER_AVAILABLE=0;OPENCL_C_VERSION=", ""},
  {"1.2", "embedded;LINKER_AVAILABLE=0", "inconsistent-values LINKER_AVAILABLE error"},
  {"1.1", "-cl_khr_byte_addressable_store", "missing-extension cl_khr_byte_addressable_store error"},
  {"1.1", "cut-off;-cl_khr_byte_addressable_store", ""},
  {"1.1", "!EXTENSIONS", ""},
  {"2.0", "-cl_khr_local_int32_base_atomics", "missing-extension cl_khr_local_int32_base_atomics warning"},
  {"3.0", "-cl_khr_local_int32_base_atomics", "missing-extension cl_khr_local_int32_base_atomics error"},
  {"2.0", "-cl_khr_depth_images", "missing-extension cl_khr_depth_images error"},
  {"2.0", "-cl_khr_depth_images;IMAGE_SUPPORT=0;IMAGE_PITCH_ALIGNMENT=0;IMAGE_BASE_ADDRESS_ALIGNMENT=0", ""},
  {"3.1", "-cl_khr_subgroup_rotate", "missing-extension cl_khr_subgroup_rotate error"},
  {"2.1", "IL_VERSION=", "missing-capability IL_VERSION error"},
  {"2.1", "IL_VERSION=SPIR-V_1.2", "unusual-value IL_VERSION note"},
  {"2.2", "IL_VERSION=SPIR-V_1.0 SPIR-V_1.1", "missing-capability IL_VERSION error"},
  {"3.0", "IL_VERSION=", ""},
  {"3.0", "IL_VERSION=;+cl_khr_il_program", "missing-capability IL_VERSION error"},
  {"3.1", "IL_VERSION=SPIR-V_1.0 SPIR-V_1.3", "missing-capability IL_VERSION error"},
  {"1.2", "OPENCL_C_VERSION=OpenCL C 1.1 ", "missing-capability OPENCL_C_VERSION error"},
  {"1.2", "OPENCL_C_VERSION=OpenCL C 2.0 ", "unusual-value OPENCL_C_VERSION note"},
  {"3.0", "OPENCL_C_VERSION=OpenCL C 3.0 ", "inconsistent-values OPENCL_C_VERSION warning"},
  {"3.0", "OPENCL_C_VERSION=OpenCL C 3.0 ;ATOMIC_MEMORY_CAPABILITIES=0x77;WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT=1;"
          "+__opencl_c_atomic_order_acq_rel;+__opencl_c_atomic_order_seq_cst;+__opencl_c_atomic_scope_device;"
          "+__opencl_c_atomic_scope_all_devices;+__opencl_c_work_group_collective_functions", ""},
  {"3.0", "OPENCL_C_ALL_VERSIONS=OpenCL C:1.2,OpenCL C:3.0", "missing-capability OPENCL_C_ALL_VERSIONS error"},
  {"3.0", "imported;OPENCL_C_ALL_VERSIONS=OpenCL C:1.0", ""},
  {"3.0", "OPENCL_C_ALL_VERSIONS=C:1.0,OpenCL C:1.1,OpenCL C:1.2,OpenCL C:3.0", "invalid-value OPENCL_C_ALL_VERSIONS warning"},
};

constexpr ValueCase kConsistencyCases[] = {
  {"1.2", "VERSION=OpenCL 1.2", ""},
  {"1.2", "VERSION=OpenCL 1.2beta", "invalid-value VERSION error"},
  {"1.2", "VERSION=1.2 ", "invalid-value VERSION error"},
  {"1.2", "VERSION=OpenCL 1.5 ", "invalid-value VERSION warning"},
  {"3.1", "VERSION=OpenCL 3.2 ", ""},
  {"1.2", "OPENCL_C_VERSION=", "invalid-value OPENCL_C_VERSION error"},
  {"1.2", "PROFILE=FULL", "invalid-value PROFILE warning"},
  {"3.0", "IL_VERSION=SPIR-V", "invalid-value IL_VERSION warning"},
  {"3.0", "LATEST_CONFORMANCE_VERSION_PASSED=v2024-13-01-00", "unusual-value LATEST_CONFORMANCE_VERSION_PASSED note"},
  {"3.0", "NUMERIC_VERSION=0xC00005", ""},
  {"3.0", "NUMERIC_VERSION=0x800000", "inconsistent-values NUMERIC_VERSION warning"},
  {"1.2", "OPENCL_C_NUMERIC_VERSION_KHR=0xC00000", "inconsistent-values OPENCL_C_NUMERIC_VERSION_KHR warning"},
  {"1.0", "EXTENSIONS=a  b a ;EXTENSIONS_WITH_VERSION=b:1.0,a:1.0", ""},
  {"1.0", "EXTENSIONS=a b;EXTENSIONS_WITH_VERSION=a:1.0,c:1.0", "inconsistent-values EXTENSIONS_WITH_VERSION warning"},
  {"1.0", "EXTENSIONS=a;EXTENSIONS_WITH_VERSION=a:1.0,a:2.0", "invalid-value EXTENSIONS_WITH_VERSION warning"},
  {"3.0", "ILS_WITH_VERSION=SPIR-V:1.2,SPIR-V:1.1,SPIR-V:1.0", ""},
  {"3.0", "ILS_WITH_VERSION=SPIR-V:1.0", "inconsistent-values ILS_WITH_VERSION warning"},
  {"3.0", "imported;ILS_WITH_VERSION=SPIR-V:1.0", ""},
  {"3.0", "BUILT_IN_KERNELS=k;BUILT_IN_KERNELS_WITH_VERSION=", "inconsistent-values BUILT_IN_KERNELS_WITH_VERSION warning"},
  {"1.2", "ADDRESS_BITS=48", "invalid-value ADDRESS_BITS warning"},
  {"1.2", "LOCAL_MEM_TYPE=0", "invalid-value LOCAL_MEM_TYPE warning"},
  {"1.2", "GLOBAL_MEM_CACHE_TYPE=3", "invalid-value GLOBAL_MEM_CACHE_TYPE warning"},
  {"1.2", "TYPE=5", ""},
  {"3.0", "TYPE=5", "unusual-value TYPE note"},
  {"3.1", "TYPE=5", "invalid-value TYPE warning"},
  {"1.2", "TYPE=20", "invalid-value TYPE warning;custom-device TYPE note"},
  {"2.1", "VENDOR_ID=0xA8670000", ""},
  {"3.0", "VENDOR_ID=0xA8670000", "unusual-value VENDOR_ID note"},
  {"3.0", "LUID_VALID_KHR=0;NODE_MASK_KHR=0", ""},
  {"3.0", "LUID_VALID_KHR=1;NODE_MASK_KHR=3", "invalid-value NODE_MASK_KHR warning"},
  {"1.2", "MAX_WORK_ITEM_SIZES=64,64", "inconsistent-values MAX_WORK_ITEM_SIZES warning"},
  {"2.1", "+cl_khr_subgroups", "inconsistent-values SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS warning"},
  {"1.2", "PARTITION_MAX_SUB_DEVICES=2", "inconsistent-values PARTITION_MAX_SUB_DEVICES warning"},
  {"1.2", "PARTITION_PROPERTIES=", "invalid-value PARTITION_PROPERTIES warning"},
  {"1.2", "imported;PARTITION_PROPERTIES=", ""},
  {"1.2", "PARTITION_AFFINITY_DOMAIN=1", "inconsistent-values PARTITION_AFFINITY_DOMAIN warning"},
  {"1.2", "PARTITION_AFFINITY_DOMAIN=1;PARTITION_PROPERTIES=0x1088", ""},
  {"1.2", "PARENT_DEVICE=1", "invalid-value PARENT_DEVICE warning"},
  {"1.2", "REFERENCE_COUNT=2", "invalid-value REFERENCE_COUNT warning"},
  {"1.2", "PARTITION_TYPE=0", ""},
  {"1.2", "PARTITION_TYPE=0x1086,1,0", "invalid-value PARTITION_TYPE warning"},
  {"1.2", "NATIVE_VECTOR_WIDTH_HALF=1", "inconsistent-values cl_khr_fp16 warning"},
  {"1.2", "+cl_khr_fp16", "inconsistent-values cl_khr_fp16 warning"},
  {"1.2", "PREFERRED_VECTOR_WIDTH_DOUBLE=1", "inconsistent-values cl_khr_fp64 warning"},
  {"1.1", "PREFERRED_VECTOR_WIDTH_DOUBLE=1;+cl_amd_fp64", ""},
  {"2.0", "IMAGE_PITCH_ALIGNMENT=0", "invalid-value IMAGE_PITCH_ALIGNMENT warning"},
  {"3.0", "IMAGE_BASE_ADDRESS_ALIGNMENT=3", "invalid-value IMAGE_BASE_ADDRESS_ALIGNMENT warning"},
  {"3.0", "-cl_khr_image2d_from_buffer;IMAGE_PITCH_ALIGNMENT=0", "invalid-value IMAGE_BASE_ADDRESS_ALIGNMENT warning"},
  {"3.0", "SVM_CAPABILITIES=9", "unusual-value SVM_CAPABILITIES note"},
  {"3.0", "SVM_CAPABILITIES=2", "unusual-value SVM_CAPABILITIES note"},
  {"1.2", "CL_PLATFORM_PROFILE=EMBEDDED_PROFILE", "inconsistent-values PROFILE warning"},
  {"1.2", "CL_PLATFORM_PROFILE=FULL_PROFILE;embedded", ""},
  {"1.2", "CL_PLATFORM_VERSION=OpenCL 1.1 ", "unusual-value VERSION note"},
  {"1.2", "CL_PLATFORM_VERSION=OpenCL", "invalid-value P/CL_PLATFORM_VERSION error"},
  {"1.2", "CL_PLATFORM_VERSION=OpenCL 2.1 ;CL_PLATFORM_HOST_TIMER_RESOLUTION=0", "missing-capability P/CL_PLATFORM_HOST_TIMER_RESOLUTION error"},
  {"1.2", "CL_PLATFORM_VERSION=OpenCL 3.0 ;CL_PLATFORM_HOST_TIMER_RESOLUTION=0", ""},
  {"1.2", "CL_PLATFORM_VERSION=OpenCL 1.2 ;CL_PLATFORM_EXTENSIONS=cl_khr_icd cl_amd_event_callback", ""},
  {"1.2", "CL_PLATFORM_VERSION=OpenCL 1.2 ;CL_PLATFORM_EXTENSIONS=cl_khr_gl_sharing", "inconsistent-values P/CL_PLATFORM_EXTENSIONS warning"},
  {"1.2", "CL_PLATFORM_VERSION=OpenCL 3.0 ;CL_PLATFORM_EXTENSIONS=cl_khr_icd", "short-platform-extensions P/CL_PLATFORM_EXTENSIONS note"},
  {"1.0", "CL_PLATFORM_VERSION=OpenCL 3.0 ;CL_PLATFORM_EXTENSIONS=cl_khr_icd a;+a", ""},
};

constexpr ValueCase kOptionalFeatureCases[] = {
  {"3.0", "-__opencl_c_images", "feature-mismatch __opencl_c_images warning"},
  {"3.0", "-__opencl_c_int64", "feature-mismatch __opencl_c_int64 warning"},
  {"3.0", "-__opencl_c_read_write_images", "feature-mismatch __opencl_c_read_write_images warning"},
  {"3.0", "-cl_khr_3d_image_writes", "feature-mismatch __opencl_c_3d_image_writes warning"},
  {"3.0", "+__opencl_c_fp64", "feature-mismatch __opencl_c_fp64 warning"},
  {"3.0", "+__opencl_c_work_group_collective_functions", "feature-mismatch __opencl_c_work_group_collective_functions warning"},
  {"3.0", "+__opencl_c_atomic_order_acq_rel", "feature-mismatch __opencl_c_atomic_order_acq_rel warning"},
  {"3.0", "ATOMIC_MEMORY_CAPABILITIES=0x31", "feature-mismatch __opencl_c_atomic_scope_device warning"},
  {"3.0", "KERNEL_CLOCK_CAPABILITIES_KHR=5;+__opencl_c_kernel_clock_scope_device", "feature-mismatch __opencl_c_kernel_clock_scope_sub_group warning"},
  {"3.1", "INTEGER_DOT_PRODUCT_CAPABILITIES_KHR=3", "feature-mismatch __opencl_c_integer_dot_product_input_4x8bit warning"},
  {"3.0", "+__opencl_c_something_new", ""},
  {"3.0", "!OPENCL_C_FEATURES", ""},
  {"3.0", "cut-off;-__opencl_c_images", ""},
  {"3.0", "PIPE_SUPPORT=0;-__opencl_c_pipes", "feature-mismatch __opencl_c_pipes warning"},
  {"3.0", "PIPE_SUPPORT=0;-__opencl_c_pipes;MAX_PIPE_ARGS=0;PIPE_MAX_ACTIVE_RESERVATIONS=0;PIPE_MAX_PACKET_SIZE=0", ""},
  {"3.0", "DEVICE_ENQUEUE_CAPABILITIES=0;-__opencl_c_device_enqueue", "feature-mismatch __opencl_c_device_enqueue warning"},
  {"3.0", "GENERIC_ADDRESS_SPACE_SUPPORT=0;-__opencl_c_generic_address_space", "feature-mismatch __opencl_c_pipes warning;feature-mismatch __opencl_c_device_enqueue warning"},
  {"3.0", "MAX_GLOBAL_VARIABLE_SIZE=0;-__opencl_c_program_scope_global_variables;GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE=1", "feature-mismatch __opencl_c_program_scope_global_variables warning;feature-mismatch __opencl_c_device_enqueue warning"},
  {"3.0", "IMAGE_SUPPORT=0;-__opencl_c_images", "feature-mismatch __opencl_c_images warning;feature-mismatch __opencl_c_read_write_images warning;feature-mismatch __opencl_c_3d_image_writes warning"},
  {"3.0", "MAX_NUM_SUB_GROUPS=0;-__opencl_c_subgroups;SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS=1", "feature-mismatch __opencl_c_subgroups warning"},
  {"3.0", "embedded;-__opencl_c_int64", ""},
  {"3.0", "embedded;-__opencl_c_int64;ADDRESS_BITS=64", "feature-mismatch __opencl_c_int64 warning"},
  {"3.0", "ATOMIC_FENCE_CAPABILITIES=0x53", "inconsistent-values ATOMIC_FENCE_CAPABILITIES warning"},
  {"3.0", "ATOMIC_MEMORY_CAPABILITIES=0x15;+__opencl_c_atomic_order_seq_cst", "inconsistent-values ATOMIC_MEMORY_CAPABILITIES warning"},
};

constexpr ValueCase kSuspiciousCases[] = {
  {"1.2", "MAX_MEM_ALLOC_SIZE=0x80000000", ""},
  {"1.2", "MAX_MEM_ALLOC_SIZE=0x80000001", "allocation-above-memory MAX_MEM_ALLOC_SIZE warning"},
  {"2.0", "GLOBAL_MEM_SIZE=0x8000000;MAX_MEM_ALLOC_SIZE=0x2000000;MAX_CONSTANT_BUFFER_SIZE=0x2000001", "constant-above-allocation MAX_CONSTANT_BUFFER_SIZE warning"},
  {"1.2", "LOCAL_MEM_SIZE=0x80000000", "huge-local-memory LOCAL_MEM_SIZE warning"},
  {"2.0", "ADDRESS_BITS=64;GLOBAL_MEM_SIZE=0x10000000000;MAX_MEM_ALLOC_SIZE=0x40000000", "implausible-memory GLOBAL_MEM_SIZE warning"},
  {"2.0", "TYPE=2;ADDRESS_BITS=64;GLOBAL_MEM_SIZE=0x10000000000;MAX_MEM_ALLOC_SIZE=0x40000000", ""},
  {"2.0", "GLOBAL_MEM_SIZE=0x200000000;MAX_MEM_ALLOC_SIZE=0x40000000", "implausible-memory GLOBAL_MEM_SIZE warning"},
  {"2.0", "VENDOR_ID=0x8086;GLOBAL_MEM_SIZE=0xF300000;MAX_MEM_ALLOC_SIZE=0x7980000", "tiny-global-memory GLOBAL_MEM_SIZE warning"},
  {"2.0", "VENDOR_ID=0x8086;GLOBAL_MEM_SIZE=0xF300000;MAX_MEM_ALLOC_SIZE=0x7980000;HOST_UNIFIED_MEMORY=1", ""},
  {"2.0", "VENDOR_ID=0x1002;GLOBAL_MEM_SIZE=0x20000000", "tiny-global-memory GLOBAL_MEM_SIZE warning"},
  {"1.2", "GLOBAL_MEM_CACHE_SIZE=64;GLOBAL_MEM_CACHELINE_SIZE=9437184", "swapped-cache-figures GLOBAL_MEM_CACHE_SIZE warning"},
  {"1.2", "GLOBAL_MEM_CACHE_SIZE=0", ""},
  {"1.2", "MAX_SAMPLERS=480", ""},
  {"1.2", "MAX_SAMPLERS=26723", "implausible-sampler-count MAX_SAMPLERS warning"},
  {"1.2", "MAX_CLOCK_FREQUENCY=6200", ""},
  {"1.2", "MAX_CLOCK_FREQUENCY=35824600", "implausible-clock MAX_CLOCK_FREQUENCY warning"},
  {"1.2", "MAX_COMPUTE_UNITS=1024", ""},
  {"1.2", "MAX_COMPUTE_UNITS=9999", "implausible-compute-units MAX_COMPUTE_UNITS warning"},
  {"1.2", "!MAX_WORK_ITEM_SIZES;MAX_WORK_GROUP_SIZE=67108864", "implausible-work-group MAX_WORK_GROUP_SIZE warning"},
  {"1.2", "MEM_BASE_ADDR_ALIGN=1536", "implausible-alignment MEM_BASE_ADDR_ALIGN warning"},
};

constexpr ValueCase kHabitCases[] = {
  {"1.2", "platform=NVIDIA CUDA", "quarter-allocation MAX_MEM_ALLOC_SIZE note"},
  {"1.2", "platform=NVIDIA CUDA;MAX_MEM_ALLOC_SIZE=0x40000000", ""},
  {"3.0", "platform=Intel(R) OpenCL Graphics;ADDRESS_BITS=64;GLOBAL_MEM_SIZE=0x400000000;MAX_MEM_ALLOC_SIZE=4294959104", "intel-large-buffers MAX_MEM_ALLOC_SIZE note"},
  {"3.0", "platform=Intel(R) OpenCL Graphics;ADDRESS_BITS=64;GLOBAL_MEM_SIZE=0x400000000;MAX_MEM_ALLOC_SIZE=0x300000000", ""},
  {"3.0", "platform=rusticl;GLOBAL_MEM_SIZE=0x100000000;MAX_MEM_ALLOC_SIZE=0x7FFFFFFF", "capped-allocation MAX_MEM_ALLOC_SIZE note"},
  {"3.0", "platform=rusticl;MAX_MEM_ALLOC_SIZE=0x7FFFFFFF", ""},
  {"2.0", "platform=AMD Accelerated Parallel Processing;MAX_WORK_GROUP_SIZE=256;MAX_WORK_ITEM_SIZES=1024,1024,1024", "preferred-work-group-limit MAX_WORK_GROUP_SIZE note"},
  {"2.0", "MAX_WORK_GROUP_SIZE=256;MAX_WORK_ITEM_SIZES=1024,1024,1024", ""},
  {"2.0", "platform=AMD Accelerated Parallel Processing;name=gfx1100", "paired-compute-units MAX_COMPUTE_UNITS note"},
  {"2.0", "platform=AMD Accelerated Parallel Processing;name=gfx906", ""},
  {"2.0", "platform=AMD Accelerated Parallel Processing;ADDRESS_BITS=64;GLOBAL_MEM_SIZE=0x200000000;MAX_MEM_ALLOC_SIZE=0x1B3333333;PIPE_MAX_PACKET_SIZE=0xB3333333", "truncated-pipe-packet PIPE_MAX_PACKET_SIZE note"},
  {"1.2", "MAX_WORK_ITEM_SIZES=64,1,1", "narrow-work-items MAX_WORK_ITEM_SIZES note"},
  {"1.2", "MAX_WORK_GROUP_SIZE=128", "narrow-work-items MAX_WORK_ITEM_SIZES note"},
  {"1.2", "LOCAL_MEM_TYPE=2", "emulated-local-memory LOCAL_MEM_TYPE note"},
  {"1.2", "LOCAL_MEM_TYPE=2;platform=rusticl", "unreported-local-memory LOCAL_MEM_TYPE note"},
  {"1.2", "MAX_CLOCK_FREQUENCY=1", "placeholder-figure MAX_CLOCK_FREQUENCY note"},
  {"1.2", "PROFILING_TIMER_RESOLUTION=0", "placeholder-figure PROFILING_TIMER_RESOLUTION note"},
  {"1.2", "platform=clvk", "placeholder-figure MAX_COMPUTE_UNITS note"},
  {"1.2", "platform=Clover", "unmaintained-driver driver note"},
  {"1.2", "KERNEL_EXEC_TIMEOUT_NV=0", ""},
  {"1.2", "KERNEL_EXEC_TIMEOUT_NV=1", "kernel-watchdog KERNEL_EXEC_TIMEOUT_NV note"},
};
// clang-format on

void run_cases(std::span<const ValueCase> cases) {
  for (const auto& [version, edits, findings] : cases) {
    EXPECT_THAT(findings_of(report_of(version, edits)),
                testing::UnorderedElementsAreArray(split(findings, ";")))
        << "OpenCL " << version << " with " << edits;
  }
}

TEST(ValueRules, Minimums) { run_cases(kMinimumCases); }
TEST(ValueRules, RequiredCapabilities) { run_cases(kRequiredCases); }
TEST(ValueRules, Consistency) { run_cases(kConsistencyCases); }
TEST(ValueRules, OptionalFeatures) { run_cases(kOptionalFeatureCases); }
TEST(ValueRules, SuspiciousFigures) { run_cases(kSuspiciousCases); }
TEST(ValueRules, Habits) { run_cases(kHabitCases); }

TEST(ValueRules, ADeviceAtEveryMinimumHasNoFinding) {
  for (const char* version : {"1.0", "1.1", "1.2", "2.0", "2.1", "2.2", "3.0", "3.1"}) {
    EXPECT_THAT(findings_of(report_of(version)), testing::IsEmpty()) << version;
  }
}

TEST(ValueRules, EachFigureIsTheLeastThatPasses) {
  struct Least {
    const char* version;
    const char* edits;
    const char* figures;
  };
  constexpr Least kLeast[] = {
      {"1.0", "", "MAX_PARAMETER_SIZE=256 LOCAL_MEM_SIZE=16384 MAX_CONSTANT_BUFFER_SIZE=65536"},
      {"1.1", "", "MAX_PARAMETER_SIZE=1024 LOCAL_MEM_SIZE=32768 MIN_DATA_TYPE_ALIGN_SIZE=128"},
      {"1.2", "",
       "MAX_CONSTANT_ARGS=8 PRINTF_BUFFER_SIZE=1048576 MAX_READ_IMAGE_ARGS=128 MAX_SAMPLERS=16 "
       "MAX_WRITE_IMAGE_ARGS=8 IMAGE2D_MAX_WIDTH=8192 IMAGE2D_MAX_HEIGHT=8192 "
       "IMAGE3D_MAX_WIDTH=2048 IMAGE3D_MAX_HEIGHT=2048 IMAGE3D_MAX_DEPTH=2048 "
       "IMAGE_MAX_BUFFER_SIZE=65536 IMAGE_MAX_ARRAY_SIZE=2048"},
      {"2.0", "",
       "MAX_WRITE_IMAGE_ARGS=64 MAX_READ_WRITE_IMAGE_ARGS=64 IMAGE2D_MAX_WIDTH=16384 "
       "IMAGE2D_MAX_HEIGHT=16384 PIPE_MAX_ACTIVE_RESERVATIONS=1 MAX_ON_DEVICE_QUEUES=1"},
      {"3.0", "",
       "MAX_READ_WRITE_IMAGE_ARGS=64 MAX_GLOBAL_VARIABLE_SIZE=65536 MAX_PIPE_ARGS=16 "
       "PIPE_MAX_PACKET_SIZE=1024 QUEUE_ON_DEVICE_PREFERRED_SIZE=16384 "
       "QUEUE_ON_DEVICE_MAX_SIZE=262144 MAX_ON_DEVICE_EVENTS=1024"},
      {"1.2", "embedded",
       "MAX_PARAMETER_SIZE=256 MAX_CONSTANT_BUFFER_SIZE=1024 MAX_CONSTANT_ARGS=4 "
       "LOCAL_MEM_SIZE=1024 PRINTF_BUFFER_SIZE=1024 MAX_READ_IMAGE_ARGS=8 MAX_WRITE_IMAGE_ARGS=1 "
       "IMAGE2D_MAX_WIDTH=2048 IMAGE2D_MAX_HEIGHT=2048 IMAGE_MAX_BUFFER_SIZE=2048 "
       "IMAGE_MAX_ARRAY_SIZE=256 MAX_SAMPLERS=8"},
      {"2.0", "embedded",
       "MAX_WRITE_IMAGE_ARGS=8 MAX_READ_WRITE_IMAGE_ARGS=8 IMAGE3D_MAX_WIDTH=2048 "
       "IMAGE3D_MAX_HEIGHT=2048 IMAGE3D_MAX_DEPTH=2048 QUEUE_ON_DEVICE_MAX_SIZE=65536"},
  };
  for (const auto& [version, edits, figures] : kLeast) {
    for (const std::string& figure : split(figures)) {
      const std::vector<std::string> parts = split(figure, "=");
      const std::string enough = join({edits, figure}, ";");
      const std::string lacking =
          join({edits, parts[0] + "=" + std::to_string(*parse_number(parts[1]) - 1)}, ";");
      const bool tests_accept_less =
          std::string_view(version) == "2.0" &&
          (parts[0] == "MAX_WRITE_IMAGE_ARGS" || parts[0].starts_with("IMAGE2D_"));
      const bool is_cosmetic = parts[0] == "MIN_DATA_TYPE_ALIGN_SIZE";
      const std::string finding =
          "below-minimum " + parts[0] + (tests_accept_less || is_cosmetic ? " warning" : " error");
      run_cases({{{version, enough.c_str(), ""}, {version, lacking.c_str(), finding.c_str()}}});
    }
  }
}

TEST(ValueRules, TheImpactSaysWhoMeetsIt) {
  struct ImpactCase {
    const char* version;
    const char* edits;
    Impact impact;
  };
  constexpr ImpactCase kCases[] = {
      {"1.2", "LOCAL_MEM_SIZE=1024", Impact::common},
      {"1.2", "GLOBAL_MEM_SIZE=0x10000000;MAX_MEM_ALLOC_SIZE=0x7FFFFFF", Impact::common},
      {"1.2", "MAX_MEM_ALLOC_SIZE=0x10000000", Impact::edge},
      {"1.2", "ADDRESS_BITS=64;GLOBAL_MEM_SIZE=0x400000000;MAX_MEM_ALLOC_SIZE=0x80000000",
       Impact::cosmetic},
      {"2.0", "MAX_WRITE_IMAGE_ARGS=7", Impact::common},
      {"2.0", "MAX_WRITE_IMAGE_ARGS=8", Impact::edge},
      {"2.0", "MAX_GLOBAL_VARIABLE_SIZE=64000;platform=Portable Computing Language", Impact::edge},
      {"1.2", "PRINTF_BUFFER_SIZE=1024", Impact::edge},
      {"1.2", "MEM_BASE_ADDR_ALIGN=512", Impact::cosmetic},
      {"1.1", "COMPILER_AVAILABLE=0", Impact::common},
      {"1.2", "LINKER_AVAILABLE=0", Impact::edge},
      {"1.2", "MAX_SAMPLERS=26723", Impact::common},
      {"1.2", "PREFERRED_VECTOR_WIDTH_DOUBLE=1", Impact::cosmetic},
      {"3.0", "-__opencl_c_images", Impact::cosmetic},
  };
  for (const auto& [version, edits, impact] : kCases) {
    Report report = report_of(version, edits);
    apply_rules(report);
    ASSERT_EQ(report.devices()[0]->findings.size(), 1U) << edits;
    EXPECT_EQ(report.devices()[0]->findings[0].impact, impact) << edits;
  }
}

TEST(ValueRules, AMissingValueIsNeverAFinding) {
  for (const char* version : {"1.0", "1.2", "2.1", "3.0", "3.1"}) {
    const Report whole = report_of(version);
    for (const auto& [name, value] : whole.devices()[0]->properties.all()) {
      EXPECT_THAT(findings_of(report_of(version, "!" + name)), testing::IsEmpty())
          << version << " without " << name;
    }
  }
}

TEST(ValueRules, AValueOfAnotherTypeIsUnknown) {
  Report report = report_of("3.1");
  Properties& properties = report.devices()[0]->properties;
  const Properties before = properties;
  for (const auto& [name, value] : before.all()) {
    if (name != "CL_DEVICE_VERSION") properties.set(name, RawJson{"{}"});
  }
  EXPECT_THAT(findings_of(report), testing::IsEmpty());
}

TEST(ValueRules, AViolationGivesTheFigureTheRequirementAndTheSection) {
  Report report = report_of("1.2", "LOCAL_MEM_SIZE=16384");
  apply_rules(report);
  EXPECT_EQ(report.devices()[0]->findings.at(0).message,
            "CL_DEVICE_LOCAL_MEM_SIZE is 16 KiB; OpenCL 1.2 requires at least 32 KiB (API "
            "specification, section 4.2).");
}

TEST(ValueRules, ASuspiciousFigureThatAProbeTriedIsANote) {
  for (const auto& [verdict, severity] : {std::pair{Verdict::verified, Severity::note},
                                          {Verdict::partial, Severity::note},
                                          {Verdict::unsupported, Severity::warning}}) {
    Report report = report_of("1.2", "MAX_SAMPLERS=26723;PCIE_ID_AMD=26723");
    Device& device = *report.devices()[0];
    device.limits.push_back(
        {.probe = "samplers", .unit = "samplers", .works = 128, .verdict = verdict});
    apply_rules(report);
    ASSERT_EQ(device.findings.size(), 1U);
    EXPECT_EQ(device.findings[0].severity, severity);
    EXPECT_THAT(device.findings[0].message, HasSubstr("0x6863, which is the board's PCI id"));
  }
}

TEST(ValueRules, AnAbsentFeatureOffersNoImageFormats) {
  const auto with_formats = [](const char* edits) {
    Report report = report_of("3.0", edits);
    report.devices()[0]->image_formats = {
        {"CL_MEM_OBJECT_IMAGE3D", "CL_MEM_WRITE_ONLY", {"CL_R/CL_FLOAT"}},
        {"CL_MEM_OBJECT_IMAGE2D", "CL_MEM_KERNEL_READ_AND_WRITE", {"CL_DEPTH/CL_FLOAT"}}};
    return findings_of(report);
  };
  EXPECT_THAT(with_formats(""), testing::IsEmpty());
  EXPECT_THAT(
      with_formats("-cl_khr_depth_images;-cl_khr_3d_image_writes;-__opencl_c_3d_image_writes;"
                   "MAX_READ_WRITE_IMAGE_ARGS=0;-__opencl_c_read_write_images"),
      testing::UnorderedElementsAre("feature-mismatch cl_khr_depth_images warning",
                                    "feature-mismatch __opencl_c_3d_image_writes warning",
                                    "feature-mismatch __opencl_c_read_write_images warning"));
}

TEST(ValueRules, FailedQueries) {
  struct QueryCase {
    const char* edits;
    const char* property;
    FailureKind kind;
    const char* finding;
  };
  constexpr QueryCase kCases[] = {
      {"", "CL_DEVICE_VENDOR", FailureKind::error, "query-failed VENDOR warning"},
      {"imported", "CL_DEVICE_VENDOR", FailureKind::error, "query-failed VENDOR note"},
      {"", "CL_DEVICE_VENDOR", FailureKind::wrong_data, "query-malformed VENDOR warning"},
      {"", "CL_DEVICE_TYPE", FailureKind::wrong_data, "query-malformed TYPE warning"},
      {"", "CL_DEVICE_VENDOR", FailureKind::crash, "query-crash VENDOR error"},
      {"", "CL_DEVICE_PCI_BUS_ID_NV", FailureKind::hang, "query-hang PCI_BUS_ID_NV error"},
      {"+cl_nv_device_attribute_query", "CL_DEVICE_PCI_BUS_ID_NV", FailureKind::error, ""},
      {"+cl_nv_device_attribute_query", "CL_DEVICE_WARP_SIZE_NV", FailureKind::error,
       "query-failed WARP_SIZE_NV note"},
      {"+cl_khr_semaphore;EXTENSIONS_WITH_VERSION=cl_khr_semaphore:0.9",
       "CL_DEVICE_SEMAPHORE_TYPES_KHR", FailureKind::error,
       "query-failed SEMAPHORE_TYPES_KHR note"},
      {"imported", "CL_DEVICE_HALF_FP_CONFIG", FailureKind::error, ""},
      {"", "CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE", FailureKind::error,
       "test-kernel-failed CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE warning"},
  };
  for (const auto& [edits, property, kind, finding] : kCases) {
    Report report = report_of("1.0", edits);
    report.devices()[0]->failed_queries.push_back({property, {.kind = kind}});
    EXPECT_EQ(findings_of(report), split(finding, ";")) << property << " with " << edits;
  }
}

TEST(ValueRules, EverySuspiciousFigureAndHabitHasACase) {
  std::string expected;
  for (const auto cases :
       {std::span<const ValueCase>(kSuspiciousCases), {kHabitCases}, {kMinimumCases}}) {
    for (const ValueCase& each : cases) expected += std::string(";") + each.findings;
  }
  for (const auto group : {suspicious_finding_infos(), habit_finding_infos()}) {
    for (const FindingInfo& info : group) {
      EXPECT_THAT(expected, HasSubstr(";" + std::string(info.id) + " "));
    }
  }
}

}  // namespace
}  // namespace clprobe::samples
