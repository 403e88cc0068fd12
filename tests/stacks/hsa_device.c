// One AMD GPU in place of libhsa-runtime64's, for AMD's real OpenCL driver and compiler. Loaded
// with LD_PRELOAD. This file has the device and its memory, whose figures are made up here, and
// hsa_queues.c the rest. The runtime's own checks, such as its code loader's, are absent.
//
//   STAND_IN_GPU=gfx906|gfx90a|gfx1100

#include <stdio.h>
#include <stdlib.h>

#include "hsa_stand_in.h"

enum { kCpu = 1, kGpu };
enum { kFinePool = 1, kArgumentPool, kCoarsePool, kDevicePool, kLocalPool };

static const struct Gpu {
  const char *name, *features, *product;
  uint32_t chip, units, wavefront;
  uint64_t memory;
} kGpus[] = {{"gfx906", ":sramecc+:xnack-", "AMD Radeon (TM) Pro VII", 0x66a1, 60, 64, 16ULL << 30},
             {"gfx90a", ":sramecc+:xnack-", "AMD Instinct MI210", 0x740f, 104, 64, 64ULL << 30},
             {"gfx1100", "", "Radeon RX 7900 XTX", 0x744c, 96, 32, 24ULL << 30}};
static const struct Gpu* gpu;
static char isa_name[64];
static uint32_t flush_register;
static uint64_t blank[64];  // any code object, and the descriptor of any image or sampler

static hsa_status_t put_text(void* value, const char* text) {
  return put(value, text, strlen(text) + 1);
}

hsa_status_t hsa_init(void) {
  const char* name = getenv("STAND_IN_GPU");
  for (size_t i = 0; name && i < sizeof kGpus / sizeof *kGpus; i++) {
    if (strcmp(name, kGpus[i].name) == 0) gpu = &kGpus[i];
  }
  if (!gpu) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  snprintf(isa_name, sizeof isa_name, "amdgcn-amd-amdhsa--%s%s", gpu->name, gpu->features);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_system_get_info(hsa_system_info_t attribute, void* value) {
  if (attribute == HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY) return PUT(value, uint64_t, 1000000000);
  if (attribute == HSA_SYSTEM_INFO_TIMESTAMP) return PUT(value, uint64_t, nanoseconds());
  return PUT(value, bool, false);
}

hsa_status_t hsa_iterate_agents(hsa_status_t (*callback)(hsa_agent_t, void*), void* data) {
  callback((hsa_agent_t){kCpu}, data);
  return callback((hsa_agent_t){kGpu}, data);
}

hsa_status_t hsa_agent_iterate_isas(hsa_agent_t, hsa_status_t (*callback)(hsa_isa_t, void*),
                                    void* data) {
  return callback((hsa_isa_t){1}, data);
}

hsa_status_t hsa_isa_get_info_alt(hsa_isa_t, hsa_isa_info_t attribute, void* value) {
  if (attribute == HSA_ISA_INFO_NAME) return put_text(value, isa_name);
  return PUT(value, uint32_t, strlen(isa_name) + 1);
}

// The answers that are one 32-bit number. Whatever is not listed is zero.
static uint32_t agent_number(hsa_agent_t agent, uint32_t attribute) {
  const uint32_t answers[][2] = {
      {HSA_AGENT_INFO_DEVICE, agent.handle == kGpu ? HSA_DEVICE_TYPE_GPU : HSA_DEVICE_TYPE_CPU},
      {HSA_AGENT_INFO_WAVEFRONT_SIZE, gpu->wavefront},
      {HSA_AGENT_INFO_WORKGROUP_MAX_SIZE, 1024},
      {HSA_AGENT_INFO_QUEUE_MAX_SIZE, 131072},
      {HSA_AMD_AGENT_INFO_CHIP_ID, gpu->chip},
      {HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT, gpu->units},
      {HSA_AMD_AGENT_INFO_COOPERATIVE_COMPUTE_UNIT_COUNT, gpu->units},
      {HSA_AMD_AGENT_INFO_CACHELINE_SIZE, 64},
      {HSA_AMD_AGENT_INFO_MAX_CLOCK_FREQUENCY, 1700},
      {HSA_AMD_AGENT_INFO_MEMORY_MAX_FREQUENCY, 1000},
      {HSA_AMD_AGENT_INFO_MEMORY_WIDTH, 4096},
      {HSA_AMD_AGENT_INFO_MAX_WAVES_PER_CU, 40},
      {HSA_AMD_AGENT_INFO_NUM_SIMDS_PER_CU, 4},
      {HSA_AMD_AGENT_INFO_BDFID, 0x300},
      {HSA_AMD_AGENT_INFO_NUM_SDMA_ENG, 2},
      {HSA_AMD_AGENT_INFO_DRIVER_NODE_ID, 1},
      {HSA_AMD_AGENT_INFO_NUM_XCC, 1},
      {HSA_EXT_AGENT_INFO_MAX_SAMPLER_HANDLERS, 16},
      {HSA_EXT_AGENT_INFO_MAX_IMAGE_RD_HANDLES, 128},
      {HSA_EXT_AGENT_INFO_MAX_IMAGE_RORW_HANDLES, 64},
      {HSA_EXT_AGENT_INFO_IMAGE_1D_MAX_ELEMENTS, 16384},
      {HSA_EXT_AGENT_INFO_IMAGE_1DA_MAX_ELEMENTS, 16384},
      {HSA_EXT_AGENT_INFO_IMAGE_1DB_MAX_ELEMENTS, 1 << 27},
      {HSA_EXT_AGENT_INFO_IMAGE_ARRAY_MAX_LAYERS, 8192}};
  for (size_t i = 0; i < sizeof answers / sizeof *answers; i++) {
    if (answers[i][0] == attribute) return answers[i][1];
  }
  return 0;
}

hsa_status_t hsa_agent_get_info(hsa_agent_t agent, hsa_agent_info_t attribute, void* value) {
  switch ((int)attribute) {
    case HSA_AGENT_INFO_NAME:
      return put_text(value, gpu->name);
    case HSA_AMD_AGENT_INFO_PRODUCT_NAME:
      return put_text(value, gpu->product);
    case HSA_AMD_AGENT_INFO_UUID:
      return put_text(value, "GPU-0123456789abcdef");
    case HSA_AGENT_INFO_WORKGROUP_MAX_DIM:
      return PUT(value, uint16_t, 1024, 1024, 1024);
    case HSA_AGENT_INFO_VERSION_MAJOR:
    case HSA_AGENT_INFO_VERSION_MINOR:
      return PUT(value, uint16_t, 1);
    case HSA_AGENT_INFO_CACHE_SIZE:
      return PUT(value, uint32_t, 16 << 10, 8 << 20, 0, 0);
    case HSA_AGENT_INFO_EXTENSIONS:
      return PUT(value, uint8_t, [0] = 1 << HSA_EXTENSION_IMAGES, [127] = 0);
    case HSA_AMD_AGENT_INFO_MEMORY_AVAIL:
      return PUT(value, uint64_t, gpu->memory);
    case HSA_AMD_AGENT_INFO_TIMESTAMP_FREQUENCY:
      return PUT(value, uint64_t, 25000000);
    case HSA_AMD_AGENT_INFO_HDP_FLUSH:
      return PUT(value, void*, &flush_register, &flush_register);
    case HSA_AMD_AGENT_INFO_COOPERATIVE_QUEUES:  // NOLINT(bugprone-branch-clone): other widths
    case HSA_AMD_AGENT_INFO_SVM_DIRECT_HOST_ACCESS:
      return PUT(value, bool, false);
    case HSA_AMD_AGENT_INFO_MEMORY_PROPERTIES:
    case HSA_AMD_AGENT_INFO_AQL_EXTENSIONS:
      return PUT(value, uint64_t, 0);
    case HSA_EXT_AGENT_INFO_IMAGE_2D_MAX_ELEMENTS:
    case HSA_EXT_AGENT_INFO_IMAGE_2DA_MAX_ELEMENTS:
      return PUT(value, uint32_t, 16384, 16384);
    case HSA_EXT_AGENT_INFO_IMAGE_3D_MAX_ELEMENTS:
      return PUT(value, uint32_t, 16384, 16384, 8192);
    default:
      return PUT(value, uint32_t, agent_number(agent, attribute));
  }
}

hsa_status_t hsa_amd_agent_iterate_memory_pools(
    hsa_agent_t agent, hsa_status_t (*callback)(hsa_amd_memory_pool_t, void*), void* data) {
  for (uint64_t pool = kFinePool; pool <= kLocalPool; pool++) {
    if ((pool >= kDevicePool) == (agent.handle == kGpu))
      callback((hsa_amd_memory_pool_t){pool}, data);
  }
  return HSA_STATUS_SUCCESS;
}

static uint32_t pool_flags(uint64_t pool) {
  const uint32_t fine = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED;
  if (pool == kArgumentPool) return fine | HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT;
  return pool == kFinePool ? fine : HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED;
}

hsa_status_t hsa_amd_memory_pool_get_info(hsa_amd_memory_pool_t memory_pool,
                                          hsa_amd_memory_pool_info_t attribute, void* value) {
  const bool is_local = memory_pool.handle == kLocalPool;
  switch (attribute) {
    case HSA_AMD_MEMORY_POOL_INFO_SEGMENT:
      return PUT(value, uint32_t, is_local ? HSA_AMD_SEGMENT_GROUP : HSA_AMD_SEGMENT_GLOBAL);
    case HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS:
      return PUT(value, uint32_t, pool_flags(memory_pool.handle));
    case HSA_AMD_MEMORY_POOL_INFO_SIZE:
      return PUT(value, size_t, is_local ? 65536 : gpu->memory - (16 << 20));
    default:  // granules and alignments
      return PUT(value, size_t, 4096);
  }
}

// The GPU is one hop away and reaches every pool. The CPU does not reach the GPU's.
hsa_status_t hsa_amd_agent_memory_pool_get_info(hsa_agent_t agent, hsa_amd_memory_pool_t,
                                                hsa_amd_agent_memory_pool_info_t attribute,
                                                void* value) {
  const hsa_amd_memory_pool_link_info_t link = {.atomic_support_32bit = true,
                                                .atomic_support_64bit = true,
                                                .link_type = HSA_AMD_LINK_INFO_TYPE_PCIE,
                                                .numa_distance = 20};
  if (attribute == HSA_AMD_AGENT_MEMORY_POOL_INFO_LINK_INFO) return put(value, &link, sizeof link);
  return PUT(value, uint32_t,
             attribute == HSA_AMD_AGENT_MEMORY_POOL_INFO_NUM_LINK_HOPS || agent.handle == kGpu);
}

hsa_status_t hsa_amd_memory_pool_allocate(hsa_amd_memory_pool_t, size_t size, uint32_t,
                                          void** ptr) {
  *ptr = aligned_alloc(4096, (size + 4095) / 4096 * 4096);  // the driver maps whole pages anew
  return *ptr ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_OUT_OF_RESOURCES;
}

hsa_status_t hsa_amd_memory_pool_free(void* ptr) {
  free(ptr);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_lock_to_pool(void* host_ptr, size_t, hsa_agent_t*, int,
                                         hsa_amd_memory_pool_t, uint32_t, void** agent_ptr) {
  return PUT(agent_ptr, void*, host_ptr);
}

hsa_status_t hsa_executable_symbol_get_info(hsa_executable_symbol_t,
                                            hsa_executable_symbol_info_t attribute, void* value) {
  if (attribute == HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT) return PUT(value, void*, blank);
  if (attribute == HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_DYNAMIC_CALLSTACK)
    return PUT(value, bool, false);
  return HSA_STATUS_ERROR;
}

// Every pixel is taken as four bytes: nothing is ever stored there.
hsa_status_t hsa_ext_image_data_get_info(hsa_agent_t,
                                         const hsa_ext_image_descriptor_t* image_descriptor,
                                         hsa_access_permission_t,
                                         hsa_ext_image_data_info_t* image_data_info) {
  const hsa_ext_image_descriptor_t* image = image_descriptor;
  const size_t pixels =
      image->width * (image->height ?: 1) * (image->depth ?: 1) * (image->array_size ?: 1);
  *image_data_info = (hsa_ext_image_data_info_t){.size = pixels * 4, .alignment = 256};
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_ext_image_create(hsa_agent_t, const hsa_ext_image_descriptor_t*, const void*,
                                  hsa_access_permission_t, hsa_ext_image_t* image) {
  return PUT(image, void*, blank);
}

hsa_status_t hsa_ext_image_create_with_layout(hsa_agent_t, const hsa_ext_image_descriptor_t*,
                                              const void*, hsa_access_permission_t,
                                              hsa_ext_image_data_layout_t, size_t, size_t,
                                              hsa_ext_image_t* image) {
  return PUT(image, void*, blank);
}

hsa_status_t hsa_ext_sampler_create(hsa_agent_t, const hsa_ext_sampler_descriptor_t*,
                                    hsa_ext_sampler_t* sampler) {
  return PUT(sampler, void*, blank);
}

SUCCEEDS(hsa_shut_down);
SUCCEEDS(hsa_system_get_major_extension_table);
SUCCEEDS(hsa_amd_coherency_set_type);
SUCCEEDS(hsa_amd_agents_allow_access);
SUCCEEDS(hsa_amd_enable_logging);
SUCCEEDS(hsa_amd_memory_unlock);
SUCCEEDS(hsa_memory_register);
SUCCEEDS(hsa_memory_deregister);
SUCCEEDS(hsa_code_object_reader_create_from_memory);
SUCCEEDS(hsa_code_object_reader_destroy);
SUCCEEDS(hsa_executable_create_alt);
SUCCEEDS(hsa_executable_load_agent_code_object);
SUCCEEDS(hsa_executable_freeze);
SUCCEEDS(hsa_executable_destroy);
SUCCEEDS(hsa_executable_get_symbol_by_name);
SUCCEEDS(hsa_executable_iterate_symbols);
SUCCEEDS(hsa_ext_image_destroy);
SUCCEEDS(hsa_ext_image_import);
SUCCEEDS(hsa_ext_image_export);
SUCCEEDS(hsa_ext_sampler_destroy);
