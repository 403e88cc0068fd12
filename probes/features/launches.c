// probe: kernel-calls
// about: Sets arguments and enqueues kernels in the rarer ways: null buffers, clones, tasks, empty
//   ranges and native kernels.
// clause: API, Executing Kernels
// deep: yes
// impact: edge
// source: __kernel void add_given(__global uint *words, uint step, __global uint *maybe) { words[get_global_id(0)] += step + (maybe ? 1000 : 0); }

static cl_mem prepared(cl_uint step) {
  cl_mem buffer = buffer_from(seed);
  CHECK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer)), CHECK(clSetKernelArg(kernel, 1, sizeof step, &step));
  return CHECK(clSetKernelArg(kernel, 2, sizeof buffer, &buffer)), buffer;
}

// case: arguments-at-enqueue
// title: arguments that change while a launch waits
// clause: API, Setting Kernel Arguments
// needs: opencl_version >= 1.1
static void arguments_at_enqueue(void) {
  cl_mem first = prepared(1), second;
  cl_event gate = user_event();
  queue = new_queue(0), CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){64}, NULL, 1, &gate, NULL));
  second = prepared(2), CHECK(clSetUserEventStatus(gate, CL_COMPLETE)), launch(64), expect_words(first, seed + 1001), expect_words(second, seed + 1002);
}

// case: null-buffer
// title: NULL for a buffer, in both ways
// clause: API, Setting Kernel Arguments
// risky: yes
static void null_buffer(void) {
  cl_mem buffer = prepared(1), none = NULL;
  TRYING("a pointer to NULL"), CHECK(clSetKernelArg(kernel, 2, sizeof none, &none)), launch(64), expect_words(buffer, seed + 1);
  TRYING("a NULL pointer"), buffer = prepared(2), CHECK(clSetKernelArg(kernel, 2, sizeof none, NULL)), launch(64), expect_words(buffer, seed + 2);
}

// case: clone
// title: clCloneKernel
// clause: API, Copying Kernel Objects
// needs: opencl_version >= 2.1
static void clone_kernel(void) {
  cl_mem first = prepared(1), second;
  cl_kernel copy = clCloneKernel(kernel, &error);
  CHECK(error), second = prepared(2), launch(64), kernel = copy, launch(64);
  TRYING("the clone"), expect_words(first, seed + 1001), TRYING("the original"), expect_words(second, seed + 1002), CHECK(clReleaseKernel(copy));
}

// case: task
// title: clEnqueueTask
static void task(void) {
  cl_mem buffer = prepared(1);
  CHECK(clEnqueueTask(queue, kernel, 0, NULL, NULL)), CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 8, words, 0, NULL, NULL));
  if (words[0] != seed + 1001 || words[1] != seed + 1) FAIL("the words: expected %#x %#x, got %#x %#x\n", seed + 1001, seed + 1, words[0], words[1]);
}

// case: empty-range
// title: a global size of 0
// risky: yes
// needs: opencl_version >= 2.1
static void empty_range(void) {
  cl_mem buffer = prepared(1);
  cl_event done;
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, (size_t[]){64, 0}, NULL, 0, NULL, &done)), CHECK(clWaitForEvents(1, &done));
  expect_words(buffer, seed);
}

// case: no-range
// title: NULL for the global size
// risky: yes
// needs: opencl_version >= 2.1
static void no_range(void) {
  cl_mem buffer = prepared(1);
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, NULL, NULL, 0, NULL, NULL)), expect_words(buffer, seed);
}

// case: native
// title: clEnqueueNativeKernel
// needs: CL_DEVICE_EXECUTION_CAPABILITIES & CL_EXEC_NATIVE_KERNEL
struct Native { cl_uint step; void *memory; };
static void CL_CALLBACK add_natively(void *given) {
  const struct Native *it = given;
  for (int i = 0; i < 64; i++) ((cl_uint *)it->memory)[i] += it->step;
}
static void native(void) {
  cl_mem buffer = buffer_from(seed);
  struct Native given = {6, buffer};
  CHECK(clEnqueueNativeKernel(queue, add_natively, &given, sizeof given, 1, &buffer, (const void *[]){&given.memory}, 0, NULL, NULL));
  expect_words(buffer, seed + 6);
}

// probe: sub-devices
// about: Partitions the device in each way that it lists, asks the parts about themselves, and runs
//   a kernel on one.
// clause: API, Partitioning a Device
// deep: yes
// impact: edge
// needs: opencl_version >= 1.2 and CL_DEVICE_PARTITION_MAX_SUB_DEVICES >= 2 and CL_DEVICE_MAX_COMPUTE_UNITS >= 2

static cl_device_id parts[4096];

static cl_uint partitioned(const cl_device_partition_property *how) { /* returns the number of parts */
  cl_device_partition_property listed[16] = {0}, *way = listed;
  cl_uint count = 0;
  CHECK(clGetDeviceInfo(device, CL_DEVICE_PARTITION_PROPERTIES, sizeof listed - sizeof *listed, listed, NULL));
  while (*way && *way != *how) way++;
  if (!*way) SKIP("the device does not list this way to partition it\n");
  error = clCreateSubDevices(device, how, 0, NULL, &count);
  if (error == CL_DEVICE_PARTITION_FAILED || count > 4096) SKIP("the device cannot be partitioned so\n");
  return CHECK(error), CHECK(clCreateSubDevices(device, how, count, parts, NULL)), count;
}

static cl_uint units(void) {
  cl_uint count = 0;
  return CHECK(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof count, &count, NULL)), count;
}

static void expect_part(cl_device_id part, cl_uint its_units, const cl_device_partition_property *how) {
  EXPECT(cl_uint, its_units, clGetDeviceInfo, part, CL_DEVICE_MAX_COMPUTE_UNITS), EXPECT(cl_device_id, device, clGetDeviceInfo, part, CL_DEVICE_PARENT_DEVICE);
  if (ASK(clGetDeviceInfo, part, CL_DEVICE_PARTITION_TYPE) || memcmp(&answer.as, how, 3 * sizeof *how)) /* a list may end in one zero or two */
    WRONG("CL_DEVICE_PARTITION_TYPE: expected %#x %d, got %#x %d\n", (int)how[0], (int)how[1], (int)answer.as.sizes[0], (int)answer.as.sizes[1]);
  CHECK(clRetainDevice(part)), CHECK(clReleaseDevice(part)), CHECK(clReleaseDevice(part));
}

static void use_a_half(void) {
  partitioned((cl_device_partition_property[]){CL_DEVICE_PARTITION_EQUALLY, units() / 2, 0}), device = parts[1], use_new_context();
}

// case: equally
// title: CL_DEVICE_PARTITION_EQUALLY
static void equally(void) {
  const cl_device_partition_property how[] = {CL_DEVICE_PARTITION_EQUALLY, units() / 2, 0};
  const cl_uint count = partitioned(how), wanted = units() / how[1];
  if (count != wanted) FAIL("the number of parts: expected %u, got %u\n", wanted, count);
  for (cl_uint i = 0; i < count; i++) expect_part(parts[i], how[1], how);
}

// case: by-counts
// title: CL_DEVICE_PARTITION_BY_COUNTS
static void by_counts(void) {
  const cl_device_partition_property how[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, units() - 1, CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0};
  const cl_uint count = partitioned(how);
  if (count != 2) FAIL("the number of parts: expected 2, got %u\n", count);
  expect_part(parts[0], 1, how), expect_part(parts[1], how[2], how);
}

// case: by-affinity
// title: CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN
// needs: CL_DEVICE_PARTITION_AFFINITY_DOMAIN & CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE
static void by_affinity(void) {
  const cl_uint count = partitioned((cl_device_partition_property[]){CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE, 0});
  for (cl_uint i = 0; i < count; i++) EXPECT(cl_device_id, device, clGetDeviceInfo, parts[i], CL_DEVICE_PARENT_DEVICE), CHECK(clReleaseDevice(parts[i]));
}

// case: owners
// title: the device that a context, a queue and a program name
// clause: API, Contexts: clGetContextInfo
static void owners(void) {
  use_a_half();
  cl_program program = program_of("int unused;");
  EXPECT(cl_device_id, device, clGetContextInfo, context, CL_CONTEXT_DEVICES), EXPECT(cl_device_id, device, clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
  EXPECT(cl_device_id, device, clGetProgramInfo, program, CL_PROGRAM_DEVICES);
}

// case: kernel
// title: a kernel on a part
static void kernel_on_part(void) {
  use_a_half(), use_kernel(built_from("__kernel void add(__global uint *words) { words[get_global_id(0)] += STEP; }", "-D STEP=2"), "add");
  expect_kernel_adds(2);
}

// probe: sub-group-queries
// about: Asks for a kernel's sub-group size and count, and compares them with what the kernel sees.
// deep: yes

// case: size-and-count
// title: clGetKernelSubGroupInfo
// clause: API, Kernel Object Queries
// impact: edge
// needs: opencl_version >= 2.1 and __opencl_c_subgroups and CL_DEVICE_MAX_NUM_SUB_GROUPS > 0
// options: {latest_c}
// source: __kernel void count_sub_groups(__global uint *out) { if (get_global_id(0) == 0) out[0] = get_max_sub_group_size(), out[1] = get_num_sub_groups(); }
static void size_and_count(void) {
  cl_mem out = buffer_from(0);
  size_t group = 0;
  CHECK(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof group, &group, NULL)), group = group < 64 ? group : 64;
  CHECK(clSetKernelArg(kernel, 0, sizeof out, &out)), CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &group, &group, 0, NULL, NULL));
  CHECK(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, 8, words, 0, NULL, NULL));
  for (cl_uint i = 0; i < 2; i++) {
    size_t said = 0;
    CHECK(clGetKernelSubGroupInfo(kernel, device, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE + i, sizeof group, &group, sizeof said, &said, NULL));
    if (said != words[i]) WRONG("the %s: expected the kernel's %u, got %u\n", i ? "count" : "size", words[i], (unsigned)said);
  }
}
