// What OpenCL 2.0 added: the commands of shared virtual memory, pipes, and queues on the device.

// probe: svm-commands
// about: Copies, fills, migrates and frees shared virtual memory, and has kernels follow pointers
//   in it.
// clause: API, Shared Virtual Memory
// deep: yes
// after: svm/coarse-grained
// impact: edge
// needs: opencl_version >= 2.0 and CL_DEVICE_SVM_CAPABILITIES & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER

static void *shared_copy(const void *bytes, size_t count) {
  void *shared = clSVMAlloc(context, CL_MEM_READ_WRITE, count, 0);
  if (!shared) FAIL("clSVMAlloc: expected memory, got NULL\n");
  CHECK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, shared, count, 0, NULL, NULL)), memcpy(shared, bytes, count);
  return CHECK(clEnqueueSVMUnmap(queue, shared, 0, NULL, NULL)), shared;
}

static void expect_shared(const void *wanted, void *shared, size_t count) {
  CHECK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, shared, count, 0, NULL, NULL)), expect_bytes(wanted, shared, count);
  CHECK(clEnqueueSVMUnmap(queue, shared, 0, NULL, NULL)), CHECK(clFinish(queue));
}

static cl_uint *counted_from(cl_uint first) {
  for (cl_uint i = 0; i < 64; i++) words[i] = first + i;
  return words;
}

// case: copy
// title: clEnqueueSVMMemcpy
static void svm_copy(void) {
  modelled_buffer();
  cl_uchar *shared = shared_copy(model, 1024), *other = shared_copy(fresh, 1024), got[301] = {0};
  CHECK(clEnqueueSVMMemcpy(queue, CL_TRUE, shared + 13, fresh + 1, 301, 0, NULL, NULL)), memcpy(model + 13, fresh + 1, 301);
  TRYING("from the host"), expect_shared(model, shared, 1024);
  CHECK(clEnqueueSVMMemcpy(queue, CL_FALSE, shared + 501, other + 7, 301, 0, NULL, NULL)), memcpy(model + 501, fresh + 7, 301);
  TRYING("between allocations"), expect_shared(model, shared, 1024);
  TRYING("to the host"), CHECK(clEnqueueSVMMemcpy(queue, CL_TRUE, got, other + 5, 301, 0, NULL, NULL)), expect_bytes(fresh + 5, got, 301);
}

// case: fill
// title: clEnqueueSVMMemFill
static void svm_fill(void) {
  modelled_buffer();
  cl_uchar *shared = shared_copy(model, 1024);
  for (unsigned size = 128; size > 0; size /= 2) {
    for (unsigned i = 0; i < 5 * size; i++) model[size + i] = fresh[size + i % size];
    TRYING("a pattern of %u bytes", size), CHECK(clEnqueueSVMMemFill(queue, shared + size, fresh + size, size, 5 * size, 0, NULL, NULL));
    expect_shared(model, shared, 1024);
  }
}

// case: map-part
// title: a map of part of an allocation
static void map_part(void) {
  modelled_buffer();
  cl_uchar *shared = shared_copy(model, 1024);
  CHECK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, shared + 128, 256, 0, NULL, NULL)), expect_bytes(model + 128, shared + 128, 256);
  memcpy(shared + 128, fresh, 256), memcpy(model + 128, fresh, 256);
  CHECK(clEnqueueSVMUnmap(queue, shared + 128, 0, NULL, NULL)), expect_shared(model, shared, 1024);
}

// case: migrate
// title: clEnqueueSVMMigrateMem
// needs: opencl_version >= 2.1
static void svm_migrate(void) {
  void *shared = shared_copy(counted_from(seed), sizeof words);
  CHECK(clEnqueueSVMMigrateMem(queue, 1, (const void *[]){shared}, NULL, 0, 0, NULL, NULL));
  CHECK(clEnqueueSVMMigrateMem(queue, 1, (const void *[]){shared}, (size_t[]){128}, CL_MIGRATE_MEM_OBJECT_HOST, 0, NULL, NULL));
  expect_shared(words, shared, sizeof words);
}

// case: free
// title: clSVMFree, and clEnqueueSVMFree with and without a callback
static void CL_CALLBACK on_free(cl_command_queue its, cl_uint count, void **pointers, void *called) { *(volatile int *)called = its && count == 1 && *pointers ? 1 : 2; }
static void svm_free(void) {
  static int called;
  void *first = shared_copy(words, 64), *second = shared_copy(words, 64);
  called = 0, CHECK(clEnqueueSVMFree(queue, 1, &first, NULL, NULL, 0, NULL, NULL)), CHECK(clEnqueueSVMFree(queue, 1, &second, on_free, &called, 0, NULL, NULL));
  CHECK(clFinish(queue)), await_callback(&called), clSVMFree(context, second), clSVMFree(context, NULL);
  if (called != 1) FAIL("the callback's arguments: expected the queue and one pointer, got others\n");
}

// case: alignment
// title: the alignment of clSVMAlloc
// needs: not embedded
static void alignment(void) {
  for (cl_uint asked = 0; asked <= 128; asked = asked ? 2 * asked : 1) {
    void *shared = clSVMAlloc(context, CL_MEM_READ_WRITE, 24, asked);
    if (!shared || (size_t)shared % (asked ? asked : 128)) WRONG("an alignment of %u: expected such an address, got %p\n", asked, shared);
  }
}

// case: buffer
// title: a buffer over shared memory
static void buffer_over(void) {
  void *shared = shared_copy(counted_from(seed), sizeof words);
  cl_mem plain = buffer_from(0), over = (CHECK(clFinish(queue)), clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof words, shared, &error));
  CHECK(error), TRYING("over shared memory"), EXPECT(cl_bool, CL_TRUE, clGetMemObjectInfo, over, CL_MEM_USES_SVM_POINTER), expect_words(over, seed);
  TRYING("a plain buffer"), EXPECT(cl_bool, CL_FALSE, clGetMemObjectInfo, plain, CL_MEM_USES_SVM_POINTER);
}

// case: inner-pointer
// title: an argument that points into an allocation
// source: __kernel void add_five(__global uint *words) { words[get_global_id(0)] += 5; }
static void inner_pointer(void) {
  cl_uint both[128] = {0}, *shared = (memcpy(both + 64, counted_from(seed), sizeof words), shared_copy(both, sizeof both));
  CHECK(clSetKernelArgSVMPointer(kernel, 0, shared + 64)), launch(64);
  memcpy(both + 64, counted_from(seed + 5), sizeof words), expect_shared(both, shared, sizeof both);
}

// case: indirect
// title: a pointer that a kernel finds in memory
// clause: API, Setting Kernel Arguments: clSetKernelExecInfo
// risky: yes
// source: typedef struct { __global uint *words; } Link;
// source: __kernel void follow(__global void *link) { ((__global Link *)link)->words[get_global_id(0)] += 5; }
static void indirect(void) {
  void *target = shared_copy(counted_from(seed), sizeof words), *holder = shared_copy(&target, sizeof target);
  CHECK(clSetKernelArgSVMPointer(kernel, 0, holder)), CHECK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof target, &target));
  launch(64), expect_shared(counted_from(seed + 5), target, sizeof words);
}

// case: system
// title: the host's own memory
// risky: yes
// needs: CL_DEVICE_SVM_CAPABILITIES & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM
// source: __kernel void add_five(__global uint *words) { words[get_global_id(0)] += 5; }
static void system_memory(void) {
  cl_uint *own = malloc(sizeof words);
  CHECK(clSetKernelArgSVMPointer(kernel, 0, memcpy(own, counted_from(seed), sizeof words))), launch(64), expect_from(seed + 5, own), free(own);
}

// case: atomics
// title: memory allocated for atomics
// needs: CL_DEVICE_SVM_CAPABILITIES & CL_DEVICE_SVM_FINE_GRAIN_BUFFER and CL_DEVICE_SVM_CAPABILITIES & CL_DEVICE_SVM_ATOMICS
// source: __kernel void count_shared(__global uint *count) { atomic_inc(count); }
static void svm_atomics(void) {
  cl_uint *count = clSVMAlloc(context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS, 4, 0);
  if (!count) FAIL("clSVMAlloc: expected memory, got NULL\n");
  *count = seed, CHECK(clSetKernelArgSVMPointer(kernel, 0, count)), launch(64);
  if (*count != seed + 64) FAIL("the count: expected %#x, got %#x\n", seed + 64, *count);
}

// Work-items reach a pipe in any order, so each packet need only arrive once.
// probe: pipes
// about: Sends packets from one kernel to another through a pipe, with and without reservations.
// clause: OpenCL C, Pipe Functions
// deep: yes
// risky: yes
// impact: edge
// needs: __opencl_c_pipes or CL2.0
// options: {latest_c}
// source: __kernel void pipe_send(__write_only pipe uint to, uint how, __global uint *words) {
// source:   uint i = get_global_id(0), packet = words[i];
// source:   reserve_id_t place;
// source:   if (how == 0) write_pipe(to, &packet);
// source:   if (how == 1 && is_valid_reserve_id(place = reserve_write_pipe(to, 1))) write_pipe(to, place, 0, &packet), commit_write_pipe(to, place);
// source:   if (how == 2 && is_valid_reserve_id(place = work_group_reserve_write_pipe(to, get_local_size(0))))
// source:     write_pipe(to, place, get_local_id(0), &packet), work_group_commit_write_pipe(to, place);
// source: }
// source: __kernel void pipe_receive(__read_only pipe uint from, uint how, __global uint *words) {
// source:   uint i = get_global_id(0), packet = 0;
// source:   reserve_id_t place;
// source:   if (how == 0) read_pipe(from, &packet);
// source:   if (how == 1 && is_valid_reserve_id(place = reserve_read_pipe(from, 1))) read_pipe(from, place, 0, &packet), commit_read_pipe(from, place);
// source:   if (how == 2 && is_valid_reserve_id(place = work_group_reserve_read_pipe(from, get_local_size(0))))
// source:     read_pipe(from, place, get_local_id(0), &packet), work_group_commit_read_pipe(from, place);
// source:   words[i] = how == 3 ? (i ? get_pipe_max_packets(from) : get_pipe_num_packets(from)) : packet;
// source: }

static cl_mem through_pipe(cl_uint sent, cl_uint received, size_t items) { /* leaves what the receiver stored in words */
  cl_program program = its_program();
  cl_mem ends[] = {buffer_from(seed), buffer_from(0)}, made = clCreatePipe(context, 0, 4, 128, NULL, &error);
  for (int i = (CHECK(error), 0); i < 2; i++) {
    use_kernel(program, i ? "pipe_receive" : "pipe_send"), CHECK(clSetKernelArg(kernel, 0, sizeof made, &made));
    CHECK(clSetKernelArg(kernel, 1, 4, i ? &received : &sent)), CHECK(clSetKernelArg(kernel, 2, sizeof *ends, ends + i)), launch(items);
  }
  return CHECK(clEnqueueReadBuffer(queue, ends[1], CL_TRUE, 0, sizeof words, words, 0, NULL, NULL)), made;
}

static void expect_packets(cl_uint how, cl_uint items) {
  cl_ulong seen = 0;
  through_pipe(how, how, items);
  for (cl_uint i = 0; i < items; i++)
    if (words[i] - seed >= items || seen >> (words[i] - seed) & 1) FAIL("packet %u: expected a new one from %#x up, got %#x\n", i, seed, words[i]);
    else seen |= 1ull << (words[i] - seed);
}

// case: packets
// title: write_pipe and read_pipe
static void packets(void) { expect_packets(0, 64); }

// A device need allow only one reservation at a time.
// case: reservation
// title: a work-item's reservation
static void reservation(void) { expect_packets(1, 1); }

// case: group-reservation
// title: a work-group's reservation
static void group_reservation(void) { expect_packets(2, 1); }

// case: queries
// title: the sizes that a pipe reports
// clause: API, Pipe Object Queries
static void pipe_queries(void) {
  cl_mem made = through_pipe(0, 3, 64);
  EXPECT(cl_uint, 4, clGetPipeInfo, made, CL_PIPE_PACKET_SIZE), EXPECT(cl_uint, 128, clGetPipeInfo, made, CL_PIPE_MAX_PACKETS);
  EXPECT(cl_mem_object_type, CL_MEM_OBJECT_PIPE, clGetMemObjectInfo, made, CL_MEM_TYPE);
  if (words[0] != 64) WRONG("get_pipe_num_packets: expected 64, got %u\n", words[0]);
  if (words[1] != 128) WRONG("get_pipe_max_packets: expected 128, got %u\n", words[1]);
}

// probe: device-enqueue
// about: Has a kernel enqueue others, with local memory and with events.
// clause: OpenCL C, Enqueuing Kernels
// deep: yes
// risky: yes
// impact: edge
// needs: __opencl_c_device_enqueue or CL2.0
// options: {latest_c}

static cl_command_queue device_queue(void) {
  static cl_command_queue made;
  const cl_queue_properties given[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT, 0};
  if (!made) made = clCreateCommandQueueWithProperties(context, device, given, &error), CHECK(error);
  return made;
}

static void expect_children_add(cl_uint step) {
  cl_mem buffer = buffer_from(seed);
  device_queue(), CHECK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer)), launch(1), expect_words(buffer, seed + step);
}

// case: child
// title: enqueue_kernel
// source: __kernel void one_child(__global uint *words) {
// source:   uint step = 7;
// source:   enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(64), ^{ words[get_global_id(0)] += step; });
// source: }
static void one_child(void) { expect_children_add(7); }

// case: local-memory
// title: a child with local memory
// source: __kernel void local_child(__global uint *words) {
// source:   enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(64, 1),
// source:       ^(__local void *room) { *(volatile __local uint *)room = 8; words[get_global_id(0)] += *(volatile __local uint *)room; }, 4u);
// source: }
static void local_child(void) { expect_children_add(8); }

// case: events
// title: children ordered by events
// source: __kernel void ordered_children(__global uint *words) {
// source:   clk_event_t gate = create_user_event(), first;
// source:   enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(64), 1, &gate, &first, ^{ words[get_global_id(0)] ^= 0x55; });
// source:   enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(64), 1, &first, NULL,
// source:       ^{ words[get_global_id(0)] = (words[get_global_id(0)] ^ 0x55) + 9; });
// source:   set_user_event_status(gate, CL_COMPLETE), release_event(gate), release_event(first);
// source: }
static void ordered_children(void) { expect_children_add(9); }

// case: default-queue
// title: CL_QUEUE_DEVICE_DEFAULT
// clause: API, Command-Queues: clGetCommandQueueInfo
// needs: opencl_version >= 2.1
static void default_queue(void) {
  cl_command_queue made = device_queue();
  EXPECT(cl_command_queue, made, clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE_DEFAULT);
}
