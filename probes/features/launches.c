// probe: kernel-calls
// about: Sets arguments and enqueues kernels in the rarer ways: null buffers, clones, tasks, empty
//   ranges and native kernels.
// clause: API, Executing Kernels
// workaround: Launch with clEnqueueNDRangeKernel, on a kernel from clCreateKernel.
// deep: yes
// impact: edge
// source: __kernel void add_given(__global uint *words, uint step, __global uint *maybe) {
// source:   words[get_global_id(0)] += step + (maybe ? 1000 : 0);
// source: }

// Sets every argument, so that a launch adds step + 1000 to each word of the new buffer.
static cl_mem prepare_launch(cl_uint step) {
  cl_mem buffer = buffer_from(seed);
  set_memory_argument(0, buffer);
  CHECK(clSetKernelArg(kernel, 1, sizeof step, &step));
  set_memory_argument(2, buffer);
  return buffer;
}

// case: arguments-at-enqueue
// title: arguments that change while a launch waits
// clause: API, Setting Kernel Arguments
// fault-in: clSetKernelArg while a launch waits
// workaround: Use a kernel object of its own for each launch that is waiting.
// needs: opencl_version >= 1.1
static void arguments_at_enqueue(void) {
  const size_t items = 64;
  cl_mem first = prepare_launch(1);
  cl_event gate = user_event();
  queue = new_queue(0);
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 1, &gate, NULL));

  cl_mem second = prepare_launch(2);
  CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
  launch(items);

  TRYING("the launch that waited");
  expect_buffer_from(seed + 1001, first);
  TRYING("the later launch");
  expect_buffer_from(seed + 1002, second);
}

// case: null-buffer
// title: NULL for a buffer, in both ways
// clause: API, Setting Kernel Arguments
// fault-in: clSetKernelArg with NULL
// workaround: Pass a small buffer in place of NULL.
// risky: yes
static void null_buffer(void) {
  TRYING("a pointer to NULL");
  cl_mem buffer = prepare_launch(1);
  set_memory_argument(2, NULL);
  launch(64);
  expect_buffer_from(seed + 1, buffer);

  TRYING("a NULL pointer");
  buffer = prepare_launch(2);
  CHECK(clSetKernelArg(kernel, 2, sizeof(cl_mem), NULL));
  launch(64);
  expect_buffer_from(seed + 2, buffer);
}

// case: clone
// title: clCloneKernel
// clause: API, Copying Kernel Objects
// needs: opencl_version >= 2.1
static void clone_kernel(void) {
  cl_mem before_cloning = prepare_launch(1);
  cl_kernel copy = clCloneKernel(kernel, &error);
  CHECK(error);
  cl_mem after_cloning = prepare_launch(2);
  launch(64);
  kernel = copy;
  launch(64);

  TRYING("the clone");
  expect_buffer_from(seed + 1001, before_cloning);
  TRYING("the original");
  expect_buffer_from(seed + 1002, after_cloning);
  CHECK(clReleaseKernel(copy));
}

// case: task
// title: clEnqueueTask
static void task(void) {
  cl_mem buffer = prepare_launch(1);
  CHECK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
  read_words(buffer);
  expect_word("the words, the task's own", seed + 1001, words[0]);
  expect_word("the words, the next one", seed + 1, words[1]);
}

// case: empty-range
// title: a global size of 0
// fault-in: clEnqueueNDRangeKernel without work-items
// workaround: Skip the launch when there is nothing to do.
// risky: yes
// needs: opencl_version >= 2.1
static void empty_range(void) {
  const size_t items[2] = {64, 0};
  cl_mem buffer = prepare_launch(1);
  cl_event done;
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, items, NULL, 0, NULL, &done));
  CHECK(clWaitForEvents(1, &done));
  expect_buffer_from(seed, buffer);
}

// case: no-range
// title: NULL for the global size
// fault-in: clEnqueueNDRangeKernel without work-items
// workaround: Skip the launch when there is nothing to do.
// risky: yes
// needs: opencl_version >= 2.1
static void no_range(void) {
  cl_mem buffer = prepare_launch(1);
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, NULL, NULL, 0, NULL, NULL));
  expect_buffer_from(seed, buffer);
}

// case: native
// title: clEnqueueNativeKernel
// needs: CL_DEVICE_EXECUTION_CAPABILITIES & CL_EXEC_NATIVE_KERNEL

// The driver replaces the buffer's handle in `memory` by its address.
typedef struct {
  cl_uint step;
  void *memory;
} NativeArguments;

static void CL_CALLBACK add_natively(void *given) {
  const NativeArguments *arguments = given;
  cl_uint *cells = arguments->memory;
  for (int i = 0; i < 64; i++) {
    cells[i] += arguments->step;
  }
}

static void native(void) {
  cl_mem buffer = buffer_from(seed);
  NativeArguments arguments = {6, buffer};
  const void *handle_places[] = {&arguments.memory};
  CHECK(clEnqueueNativeKernel(queue, add_natively, &arguments, sizeof arguments, 1, &buffer,
                              handle_places, 0, NULL, NULL));
  expect_buffer_from(seed + 6, buffer);
}

// probe: sub-devices
// about: Partitions the device in each way that it lists, asks the parts about themselves, and runs
//   a kernel on one.
// clause: API, Partitioning a Device
// fault-in: clCreateSubDevices
// workaround: Use the whole device.
// deep: yes
// impact: edge
// needs: opencl_version >= 1.2 and CL_DEVICE_PARTITION_MAX_SUB_DEVICES >= 2
//   and CL_DEVICE_MAX_COMPUTE_UNITS >= 2

static cl_device_id parts[4096];

static cl_uint compute_units(void) {
  cl_uint count = 0;
  CHECK(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof count, &count, NULL));
  return count;
}

static int lists_partition(cl_device_partition_property way) {
  cl_device_partition_property listed[16] = {0};
  const size_t room = sizeof listed - sizeof listed[0];
  CHECK(clGetDeviceInfo(device, CL_DEVICE_PARTITION_PROPERTIES, room, listed, NULL));
  for (size_t i = 0; listed[i] != 0; i++) {
    if (listed[i] == way) {
      return 1;
    }
  }
  return 0;
}

// Fills `parts`, and returns their number.
static cl_uint partition(const cl_device_partition_property *properties) {
  if (!lists_partition(properties[0])) {
    SKIP("the device does not list this way to partition it");
  }
  cl_uint count = 0;
  error = clCreateSubDevices(device, properties, 0, NULL, &count);
  if (error == CL_DEVICE_PARTITION_FAILED || count > COUNT(parts)) {
    SKIP("the device cannot be partitioned so");
  }
  CHECK(error);
  CHECK(clCreateSubDevices(device, properties, count, parts, NULL));
  return count;
}

// Also releases the part.
static void expect_part(cl_device_id part, cl_uint units,
                        const cl_device_partition_property *properties) {
  ASK(clGetDeviceInfo, part, CL_DEVICE_MAX_COMPUTE_UNITS);
  EXPECT(cl_uint, units);
  ASK(clGetDeviceInfo, part, CL_DEVICE_PARENT_DEVICE);
  EXPECT(cl_device_id, device);

  // The list may end in one zero or in two, so only its start is compared.
  ASK(clGetDeviceInfo, part, CL_DEVICE_PARTITION_TYPE);
  if (expect_success(answer.query, error) &&
      memcmp(&answer.as, properties, 3 * sizeof properties[0]) != 0) {
    WRONG(.subject = answer.query,
          .expected = as_text("%#zx %zu", (size_t)properties[0], (size_t)properties[1]),
          .seen = as_text("%#zx %zu", answer.as.sizes[0], answer.as.sizes[1]));
  }

  CHECK(clRetainDevice(part));
  CHECK(clReleaseDevice(part));
  CHECK(clReleaseDevice(part));
}

// The second half of the device takes the place of the whole.
static void use_a_half(void) {
  const cl_uint units_each = compute_units() / 2;
  const cl_device_partition_property properties[] = {CL_DEVICE_PARTITION_EQUALLY, units_each, 0};
  partition(properties);
  device = parts[1];
  use_new_context();
}

// case: equally
// title: CL_DEVICE_PARTITION_EQUALLY
static void equally(void) {
  const cl_uint units = compute_units();
  const cl_uint units_each = units / 2;
  const cl_device_partition_property properties[] = {CL_DEVICE_PARTITION_EQUALLY, units_each, 0};
  const cl_uint count = partition(properties);
  expect_number("the number of parts", units / units_each, count);
  for (cl_uint i = 0; i < count; i++) {
    expect_part(parts[i], units_each, properties);
  }
}

// case: by-counts
// title: CL_DEVICE_PARTITION_BY_COUNTS
static void by_counts(void) {
  const cl_uint rest = compute_units() - 1;
  const cl_device_partition_property properties[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, rest,
                                                     CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0};
  const cl_uint count = partition(properties);
  if (count != 2) {
    FAIL(.subject = "the number of parts", .expected = "2", .seen = decimal(count));
  }
  expect_part(parts[0], 1, properties);
  expect_part(parts[1], rest, properties);
}

// case: by-affinity
// title: CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN
// needs: CL_DEVICE_PARTITION_AFFINITY_DOMAIN & CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE
static void by_affinity(void) {
  const cl_device_partition_property properties[] = {
      CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE, 0};
  const cl_uint count = partition(properties);
  for (cl_uint i = 0; i < count; i++) {
    ASK(clGetDeviceInfo, parts[i], CL_DEVICE_PARENT_DEVICE);
    EXPECT(cl_device_id, device);
    CHECK(clReleaseDevice(parts[i]));
  }
}

// case: owners
// title: the device that a context, a queue and a program name
// clause: API, Contexts: clGetContextInfo
// fault-in: CL_CONTEXT_DEVICES and CL_PROGRAM_DEVICES of a sub-device
// workaround: Keep the handle of the sub-device, and do not ask an object for it.
// wrong-means: other
static void owners(void) {
  use_a_half();
  cl_program program = program_of("int unused;");
  ASK(clGetContextInfo, context, CL_CONTEXT_DEVICES);
  EXPECT(cl_device_id, device);
  ASK(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
  EXPECT(cl_device_id, device);
  ASK(clGetProgramInfo, program, CL_PROGRAM_DEVICES);
  EXPECT(cl_device_id, device);
}

// case: kernel
// title: a kernel on a part
static void kernel_on_part(void) {
  use_a_half();
  cl_program program = program_of(add_step_source);
  build(program, "-D STEP=2");
  expect_program_adds(program, 2);
}

// probe: sub-group-queries
// about: Asks for a kernel's sub-group size and count, and compares them with what the kernel sees.
// fault-in: clGetKernelSubGroupInfo
// workaround: Have a kernel report get_max_sub_group_size.
// wrong-means: other
// deep: yes

// case: size-and-count
// title: clGetKernelSubGroupInfo
// clause: API, Kernel Object Queries
// impact: edge
// needs: opencl_version >= 2.1 and __opencl_c_subgroups and CL_DEVICE_MAX_NUM_SUB_GROUPS > 0
// options: {latest_c}
// source: __kernel void count_sub_groups(__global uint *out) {
// source:   if (get_global_id(0) == 0) {
// source:     out[0] = get_max_sub_group_size();
// source:     out[1] = get_num_sub_groups();
// source:   }
// source: }
static size_t ask_for_group(cl_kernel_sub_group_info query, size_t group) {
  size_t reported = 0;
  CHECK(clGetKernelSubGroupInfo(kernel, device, query, sizeof group, &group, sizeof reported,
                                &reported, NULL));
  return reported;
}

// What the kernel sees is what the host must be told.
static void size_and_count(void) {
  cl_mem out = buffer_from(0);
  size_t group = 0;
  CHECK(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof group, &group,
                                 NULL));
  if (group > 64) {
    group = 64;
  }
  set_memory_argument(0, out);
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &group, &group, 0, NULL, NULL));
  read_words(out);

  const size_t size = ask_for_group(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, group);
  expect_number("the size", words[0], (long long)size);
  const size_t count = ask_for_group(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, group);
  expect_number("the count", words[1], (long long)count);
}

// Older versions of the specification made such a launch an error.
// probe: required-groups
// about: Launches kernels that have reqd_work_group_size without giving a local size.
// fault-in: reqd_work_group_size without a local size
// deep: yes

// case: null-local-size
// title: NULL for the local size, with reqd_work_group_size
// clause: API, Executing Kernels: CL_INVALID_WORK_GROUP_SIZE
// after: reqd-work-group-size/plain
// workaround: Pass the required size as the local size.
// impact: edge
// needs: opencl_version >= 3.0 and largest_group >= 8
// source: void store_group(__global uint *out) {
// source:   if (get_global_id(0) + get_global_id(1) + get_global_id(2) == 0) {
// source:     out[0] = get_local_size(0);
// source:     out[1] = get_local_size(1);
// source:     out[2] = get_local_size(2);
// source:   }
// source: }
// source: __kernel __attribute__((reqd_work_group_size(4, 1, 1))) void in_1d(__global uint *out) {
// source:   store_group(out);
// source: }
// source: __kernel __attribute__((reqd_work_group_size(4, 2, 1))) void in_2d(__global uint *out) {
// source:   store_group(out);
// source: }
// source: __kernel __attribute__((reqd_work_group_size(2, 2, 2))) void in_3d(__global uint *out) {
// source:   store_group(out);
// source: }
static void expect_required_group(cl_uint dimensions, const size_t required[3]) {
  const size_t items[3] = {16, 4, 4};
  cl_mem out = buffer_from(100);
  use_kernel(program_of_kernel(), as_text("in_%ud", dimensions));
  set_memory_argument(0, out);
  error = clEnqueueNDRangeKernel(queue, kernel, dimensions, NULL, items, NULL, 0, NULL, NULL);
  if (!expect_success(NULL, error)) {
    return;
  }
  read_words(out);
  if (words[0] != required[0] || words[1] != required[1] || words[2] != required[2]) {
    WRONG(.expected = as_text("a group of %zu %zu %zu", required[0], required[1], required[2]),
          .seen = as_text("%u %u %u", words[0], words[1], words[2]));
  }
}

static void null_local_size(void) {
  const size_t groups[3][3] = {{4, 1, 1}, {4, 2, 1}, {2, 2, 2}};
  ASK(clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_ITEM_SIZES);
  CHECK(error);
  if (answer.as.sizes[0] < 4 || answer.as.sizes[1] < 2 || answer.as.sizes[2] < 2) {
    SKIP("the device's work-groups are too small");
  }
  for (cl_uint dimensions = 1; dimensions <= 3; dimensions++) {
    TRYING(as_text("a %uD launch", dimensions));
    expect_required_group(dimensions, groups[dimensions - 1]);
  }
}
