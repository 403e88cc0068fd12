// An i915 render node inside the process, for Intel's real OpenCL driver with no GPU. Loaded with
// LD_PRELOAD. No kernel runs, and nothing under /dev is opened: a batch only makes the writes that
// mark it complete, so that waits end.
//
//   STAND_IN_GPU=kbl|tgl|dg2   the GPU
//   STAND_IN_FREE_BYTES=N      a busy card, which has no room for a larger object

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <libdrm/i915_drm.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { kPage = 4096 };

static const struct Gpu {
  const char* name;
  int id, revision, subslices, units_each, timer_hertz;
  uint64_t own_memory;
} kGpus[] = {{"kbl", 0x5916, 2, 3, 8, 12000000, 0},
             {"tgl", 0x9a49, 1, 6, 16, 19200000, 0},
             {"dg2", 0x56a0, 8, 32, 16, 19200000, 16ULL << 30}};
static const struct Gpu* gpu;

// By handle. An object with an offset lies in the node, and one without in the driver's own memory.
static struct Object {
  char* bytes;
  uint64_t size, offset;
} objects[1 << 16];

static ino_t node;  // a memfd
static uint64_t next_offset = kPage;
static unsigned counter;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void* pointer(uint64_t number) {
  return (void*)(uintptr_t)number;  // NOLINT(performance-no-int-to-ptr): as i915 passes them
}

static int open_node(const char* path, int flags, int mode) {
  const char* name = getenv("STAND_IN_GPU");
  if (!name || strcmp(path, "/dev/dri/renderD128") != 0) return openat(AT_FDCWD, path, flags, mode);
  for (size_t i = 0; i < COUNT(kGpus); i++) {
    if (strcmp(name, kGpus[i].name) == 0) gpu = &kGpus[i];
  }
  struct stat status;
  const int file = gpu ? memfd_create("i915", MFD_CLOEXEC) : -1;
  if (file < 0 || ftruncate(file, 1LL << 46) != 0 || fstat(file, &status) != 0) return -1;
  node = status.st_ino;
  return file;
}

int open(const char* file, int oflag, ...) {
  va_list more;
  va_start(more, oflag);
  const int mode = va_arg(more, int);
  va_end(more);
  return open_node(file, oflag, mode);
}
int open64(const char* file, int oflag, ...) __attribute__((alias("open")));
int __open_2(const char* path, int oflag) { return open_node(path, oflag, 0); }
int __open64_2(const char* path, int oflag) { return open_node(path, oflag, 0); }

// The driver finds the PCI address in the link of the node's device number, 0:0 for a memfd.
ssize_t readlink(const char* path, char* buf, size_t len) {
  if (!gpu || strcmp(path, "/sys/dev/char/0:0") != 0) return readlinkat(AT_FDCWD, path, buf, len);
  return snprintf(buf, len, "../../devices/pci0000:00/0000:00:02.0/drm/renderD128");
}

static int add_object(struct Object object, uint32_t* handle) {
  for (*handle = 1; *handle < COUNT(objects); ++*handle) {
    if (objects[*handle].size != 0) continue;
    objects[*handle] = object;
    return 0;
  }
  return ENOMEM;
}

static int has_room(uint64_t size) {
  const char* free_bytes = getenv("STAND_IN_FREE_BYTES");
  return !free_bytes || size <= strtoull(free_bytes, NULL, 10);
}

static int create_object(int file, struct drm_i915_gem_create* request) {
  if (!has_room(request->size)) return ENOMEM;
  const uint64_t offset = next_offset;
  char* bytes = mmap(NULL, request->size, PROT_READ | PROT_WRITE, MAP_SHARED, file, (off_t)offset);
  if (bytes == MAP_FAILED) return ENOMEM;
  next_offset += (request->size + kPage - 1) / kPage * kPage;
  return add_object((struct Object){bytes, request->size, offset}, &request->handle);
}

static int adopt_object(struct drm_i915_gem_userptr* request) {
  if (!has_room(request->user_size)) return ENOMEM;
  return add_object((struct Object){pointer(request->user_ptr), request->user_size, 0},
                    &request->handle);
}

static int close_object(struct Object* object) {
  if (object->offset != 0) {
    madvise(object->bytes, object->size, MADV_REMOVE);
    munmap(object->bytes, object->size);
  }
  *object = (struct Object){0};
  return 0;
}

// What the GPU address in two words of a command points to; null if the batch has nothing there.
static uint32_t* target_of(const struct drm_i915_gem_execbuffer2* batch, const uint32_t* words) {
  const uint64_t mask = (1ULL << 48) - 1;
  const uint64_t address = ((uint64_t)words[1] << 32 | (words[0] & ~3U)) & mask;
  const struct drm_i915_gem_exec_object2* used = pointer(batch->buffers_ptr);
  for (unsigned i = 0; i < batch->buffer_count; i++) {
    const uint64_t within = address - (used[i].offset & mask);
    const struct Object* object = &objects[used[i].handle];
    if (within < object->size) return (uint32_t*)(object->bytes + within);
  }
  return NULL;
}

// The commands that matter here, by the opcodes of Intel's manuals.
enum {
  kBatchEnd = 0x0a,
  kFirstWithLength = 0x10,
  kStoreData = 0x20,
  kFlush = 0x26,
  kBatchStart = 0x31,
  kOneWordPipelineCommands = 0x0d,
  kPipeControl = 0x7a00,
};

static int writes_immediate(uint32_t word) { return (word >> 14 & 3) == 1; }

static void store(uint32_t* to, const uint32_t* from, size_t words) {
  if (to) memcpy(to, from, words * sizeof *to);
}

// Follows the batch, and carries out only its stores of immediate data.
static int execute(const struct drm_i915_gem_execbuffer2* batch) {
  const struct drm_i915_gem_exec_object2* used = pointer(batch->buffers_ptr);
  char* start = objects[used[batch->buffer_count - 1].handle].bytes;
  const uint32_t* command = (uint32_t*)(start + batch->batch_start_offset);
  const uint32_t* caller = NULL;
  for (int steps = 0; command && steps < 1000000; steps++) {
    const unsigned opcode = command[0] >> 29 == 0 ? command[0] >> 23 : ~0U;
    if (opcode == kBatchEnd) {
      command = caller;
      caller = NULL;
    } else if (opcode == kBatchStart) {
      if (command[0] >> 22 & 1) caller = command + 3;
      command = target_of(batch, command + 1);
    } else {
      if (opcode == kStoreData || (opcode == kFlush && writes_immediate(command[0])))
        store(target_of(batch, command + 1), command + 3, 1);
      if (command[0] >> 16 == kPipeControl && writes_immediate(command[1]))
        store(target_of(batch, command + 2), command + 4, 2);
      const int one_word =
          opcode < kFirstWithLength || command[0] >> 27 == kOneWordPipelineCommands;
      command += one_word ? 1 : (command[0] & (opcode == kFlush ? 0x3f : 0xff)) + 2;
    }
  }
  return 0;
}

// Each of these three fills in zeroed memory, and returns the answer's size.
static size_t describe_topology(struct drm_i915_query_topology_info* info) {
  const int stride = gpu->units_each / 8;
  const int masks = (gpu->subslices + 7) / 8;
  *info = (struct drm_i915_query_topology_info){.max_slices = 1,
                                                .max_subslices = gpu->subslices,
                                                .max_eus_per_subslice = gpu->units_each,
                                                .subslice_offset = 1,
                                                .subslice_stride = masks,
                                                .eu_offset = 1 + masks,
                                                .eu_stride = stride};
  info->data[0] = 1;
  for (int i = 0; i < gpu->subslices; i++) info->data[1 + i / 8] |= 1 << i % 8;
  memset(info->data + info->eu_offset, 0xff, gpu->subslices * stride);
  return sizeof *info + info->eu_offset + gpu->subslices * stride;
}

static size_t describe_engines(struct drm_i915_query_engine_info* info) {
  info->num_engines = gpu->own_memory ? 3 : 2;
  info->engines[0].engine.engine_class = I915_ENGINE_CLASS_RENDER;
  info->engines[1].engine.engine_class = I915_ENGINE_CLASS_COPY;
  info->engines[2].engine.engine_class = I915_ENGINE_CLASS_COMPUTE;
  return sizeof *info + info->num_engines * sizeof *info->engines;
}

static size_t describe_memory(struct drm_i915_query_memory_regions* info) {
  struct drm_i915_memory_region_info* host = &info->regions[0];
  struct drm_i915_memory_region_info* own = &info->regions[1];
  info->num_regions = gpu->own_memory ? 2 : 1;
  host->probed_size = host->unallocated_size = sysconf(_SC_PHYS_PAGES) * kPage;
  own->region.memory_class = I915_MEMORY_CLASS_DEVICE;
  own->probed_size = own->unallocated_size = gpu->own_memory;
  return sizeof *info + info->num_regions * sizeof *info->regions;
}

static int answer_queries(const struct drm_i915_query* query) {
  struct drm_i915_query_item* item = pointer(query->items_ptr);
  for (unsigned i = 0; i < query->num_items; i++, item++) {
    void* info = calloc(1, kPage);
    const size_t size = item->query_id == DRM_I915_QUERY_TOPOLOGY_INFO    ? describe_topology(info)
                        : item->query_id == DRM_I915_QUERY_ENGINE_INFO    ? describe_engines(info)
                        : item->query_id == DRM_I915_QUERY_MEMORY_REGIONS ? describe_memory(info)
                                                                          : 0;
    if (item->length != 0) memcpy(pointer(item->data_ptr), info, size);
    item->length = size != 0 ? (int)size : -EINVAL;
    free(info);
  }
  return 0;
}

static int get_parameter(const struct drm_i915_getparam* request) {
  const int answers[][2] = {
      {I915_PARAM_CHIPSET_ID, gpu->id}, {I915_PARAM_REVISION, gpu->revision},
      {I915_PARAM_HAS_EXEC_SOFTPIN, 1}, {I915_PARAM_HAS_SCHEDULER, 7},
      {I915_PARAM_MMAP_GTT_VERSION, 4}, {I915_PARAM_CS_TIMESTAMP_FREQUENCY, gpu->timer_hertz}};
  for (size_t i = 0; i < COUNT(answers); i++) {
    if (answers[i][0] != request->param) continue;
    *request->value = answers[i][1];
    return 0;
  }
  return EINVAL;
}

static int get_context_parameter(struct drm_i915_gem_context_param* request) {
  if (request->param == I915_CONTEXT_PARAM_SSEU) return EINVAL;
  request->value = request->param == I915_CONTEXT_PARAM_GTT_SIZE ? 1ULL << 48 : 1;
  return 0;
}

static int get_version(struct drm_version* version) {
  strncpy(version->name, "i915", version->name_len);
  version->name_len = strlen("i915");
  return 0;
}

// Returns an errno, or zero.
static int answer(int file, unsigned number, void* request) {
  switch (number) {
    case _IOC_NR(DRM_IOCTL_VERSION):
      return get_version(request);
    case _IOC_NR(DRM_IOCTL_I915_GETPARAM):
      return get_parameter(request);
    case _IOC_NR(DRM_IOCTL_I915_QUERY):
      return answer_queries(request);
    case _IOC_NR(DRM_IOCTL_I915_GEM_CONTEXT_GETPARAM):
      return get_context_parameter(request);
    case _IOC_NR(DRM_IOCTL_I915_GEM_USERPTR):
      return adopt_object(request);
    case _IOC_NR(DRM_IOCTL_I915_GEM_CREATE):
    case _IOC_NR(DRM_IOCTL_I915_GEM_CREATE_EXT):
      return create_object(file, request);
    case _IOC_NR(DRM_IOCTL_GEM_CLOSE):
      return close_object(&objects[((struct drm_gem_close*)request)->handle]);
    case _IOC_NR(DRM_IOCTL_I915_GEM_EXECBUFFER2):
      return execute(request);
    case _IOC_NR(DRM_IOCTL_I915_GEM_MMAP_OFFSET): {
      struct drm_i915_gem_mmap_offset* map = request;
      map->offset = objects[map->handle].offset;
      return 0;
    }
    case _IOC_NR(DRM_IOCTL_I915_GEM_CONTEXT_CREATE):
      ((struct drm_i915_gem_context_create*)request)->ctx_id = ++counter;
      return 0;
    case _IOC_NR(DRM_IOCTL_I915_GEM_VM_CREATE):
      ((struct drm_i915_gem_vm_control*)request)->vm_id = ++counter;
      return 0;
    case _IOC_NR(DRM_IOCTL_I915_REG_READ):  // the timer, which rises in both of its halves
      ((struct drm_i915_reg_read*)request)->val = ++counter * 0x100000001ULL;
      return 0;
    case _IOC_NR(DRM_IOCTL_I915_GEM_CONTEXT_SETPARAM):
    case _IOC_NR(DRM_IOCTL_I915_GEM_CONTEXT_DESTROY):
    case _IOC_NR(DRM_IOCTL_I915_GEM_VM_DESTROY):
    case _IOC_NR(DRM_IOCTL_I915_GEM_WAIT):
    case _IOC_NR(DRM_IOCTL_I915_GET_RESET_STATS):
    case _IOC_NR(DRM_IOCTL_I915_GEM_SET_DOMAIN):
    case _IOC_NR(DRM_IOCTL_I915_GEM_SET_TILING):
    case _IOC_NR(DRM_IOCTL_I915_GEM_GET_TILING):
      return 0;
    default:
      return EINVAL;
  }
}

int ioctl(int fd, unsigned long request, ...) {
  va_list more;
  va_start(more, request);
  void* argument = va_arg(more, void*);
  va_end(more);

  struct stat status;
  if (_IOC_TYPE(request) != DRM_IOCTL_BASE || fstat(fd, &status) != 0 || status.st_ino != node)
    return ((__typeof__(&ioctl))dlsym(RTLD_NEXT, "ioctl"))(fd, request, argument);
  pthread_mutex_lock(&lock);
  const int error = answer(fd, _IOC_NR(request), argument);
  pthread_mutex_unlock(&lock);
  if (error == 0) return 0;
  errno = error;
  return -1;
}
