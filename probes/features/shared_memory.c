// What OpenCL 2.0 added: the commands of shared virtual memory, pipes, and queues on the device.

// probe: svm-commands
// about: Copies, fills, migrates and frees shared virtual memory, and has kernels follow pointers
//   in it.
// clause: API, Shared Virtual Memory
// fault-in: the SVM calls
// workaround: Use buffers in place of shared virtual memory.
// deep: yes
// after: svm/coarse-grained
// impact: edge
// needs: opencl_version >= 2.0 and CL_DEVICE_SVM_CAPABILITIES & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER

static void *shared_copy(const void *contents, size_t bytes) {
  void *shared = new_shared_memory(CL_MEM_READ_WRITE, bytes);
  CHECK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, shared, bytes, 0, NULL, NULL));
  memcpy(shared, contents, bytes);
  CHECK(clEnqueueSVMUnmap(queue, shared, 0, NULL, NULL));
  return shared;
}

static void expect_shared(const void *expected, void *shared, size_t bytes) {
  CHECK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, shared, bytes, 0, NULL, NULL));
  expect_bytes(expected, shared, bytes);
  CHECK(clEnqueueSVMUnmap(queue, shared, 0, NULL, NULL));
  CHECK(clFinish(queue));
}

// case: copy
// title: clEnqueueSVMMemcpy
static void svm_copy(void) {
  const size_t bytes = 301;
  make_test_bytes();
  cl_uchar *shared = shared_copy(model, sizeof model);
  cl_uchar *other = shared_copy(fresh, sizeof fresh);

  TRYING("from the host");
  CHECK(clEnqueueSVMMemcpy(queue, CL_TRUE, shared + 13, fresh + 1, bytes, 0, NULL, NULL));
  memcpy(model + 13, fresh + 1, bytes);
  expect_shared(model, shared, sizeof model);

  TRYING("between allocations");
  CHECK(clEnqueueSVMMemcpy(queue, CL_FALSE, shared + 501, other + 7, bytes, 0, NULL, NULL));
  memcpy(model + 501, fresh + 7, bytes);
  expect_shared(model, shared, sizeof model);

  TRYING("to the host");
  cl_uchar seen[sizeof fresh] = {0};
  CHECK(clEnqueueSVMMemcpy(queue, CL_TRUE, seen, other + 5, bytes, 0, NULL, NULL));
  expect_bytes(fresh + 5, seen, bytes);
}

// case: fill
// title: clEnqueueSVMMemFill
static void svm_fill(void) {
  make_test_bytes();
  cl_uchar *shared = shared_copy(model, sizeof model);
  for (size_t pattern_size = 128; pattern_size > 0; pattern_size /= 2) {
    const size_t offset = pattern_size;
    const size_t bytes = 5 * pattern_size;
    const cl_uchar *filling = fresh + offset;
    TRYING(as_text("a pattern of %zu bytes", pattern_size));
    CHECK(clEnqueueSVMMemFill(queue, shared + offset, filling, pattern_size, bytes, 0, NULL, NULL));
    for (size_t i = 0; i < bytes; i++) {
      model[offset + i] = filling[i % pattern_size];
    }
    expect_shared(model, shared, sizeof model);
  }
}

// case: map-part
// title: a map of part of an allocation
static void map_part(void) {
  const size_t offset = 128;
  const size_t bytes = 256;
  make_test_bytes();
  cl_uchar *shared = shared_copy(model, sizeof model);
  CHECK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, shared + offset, bytes, 0, NULL, NULL));
  expect_bytes(model + offset, shared + offset, bytes);
  memcpy(shared + offset, fresh, bytes);
  memcpy(model + offset, fresh, bytes);
  CHECK(clEnqueueSVMUnmap(queue, shared + offset, 0, NULL, NULL));
  expect_shared(model, shared, sizeof model);
}

// case: migrate
// title: clEnqueueSVMMigrateMem
// needs: opencl_version >= 2.1
static void svm_migrate(void) {
  const size_t half = sizeof words / 2;
  count_from(seed);
  void *shared = shared_copy(words, sizeof words);
  const void *pointers[] = {shared};
  CHECK(clEnqueueSVMMigrateMem(queue, 1, pointers, NULL, 0, 0, NULL, NULL));
  CHECK(
      clEnqueueSVMMigrateMem(queue, 1, pointers, &half, CL_MIGRATE_MEM_OBJECT_HOST, 0, NULL, NULL));
  expect_shared(words, shared, sizeof words);
}

// case: free
// title: clSVMFree, and clEnqueueSVMFree with and without a callback
static volatile int free_calls;

static volatile int free_got_arguments;

static void CL_CALLBACK on_free(cl_command_queue given_queue, cl_uint count, void **pointers,
                                void *user_data) {
  (void)user_data;
  free_got_arguments = given_queue != NULL && count == 1 && pointers[0] != NULL;
  free_calls = 1;
}

static void svm_free(void) {
  void *first = shared_copy(words, 64);
  void *second = shared_copy(words, 64);
  free_calls = 0;
  CHECK(clEnqueueSVMFree(queue, 1, &first, NULL, NULL, 0, NULL, NULL));
  CHECK(clEnqueueSVMFree(queue, 1, &second, on_free, NULL, 0, NULL, NULL));
  CHECK(clFinish(queue));
  await_callback(&free_calls);
  // With a callback, the program frees the memory itself.
  clSVMFree(context, second);
  clSVMFree(context, NULL);
  if (!free_got_arguments) {
    WRONG(.subject = "the callback's arguments", .expected = "the queue and one pointer",
          .seen = "others");
  }
}

// case: alignment
// title: the alignment of clSVMAlloc
// needs: not embedded
static void svm_alignment(void) {
  const cl_uint alignments[] = {0, 1, 2, 4, 8, 16, 32, 64, 128};
  for (size_t i = 0; i < COUNT(alignments); i++) {
    // 0 asks for the size of the largest type, long16.
    const size_t least = alignments[i] == 0 ? 128 : alignments[i];
    void *shared = clSVMAlloc(context, CL_MEM_READ_WRITE, 24, alignments[i]);
    if (shared == NULL || (size_t)shared % least != 0) {
      WRONG(.subject = as_text("an alignment of %u", alignments[i]), .expected = "such an address",
            .seen = as_text("%p", shared));
    }
  }
}

// case: buffer
// title: a buffer over shared memory
static void buffer_over(void) {
  count_from(seed);
  void *shared = shared_copy(words, sizeof words);
  cl_mem plain = buffer_from(0);
  CHECK(clFinish(queue));
  cl_mem over = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof words, shared, &error);
  CHECK(error);

  TRYING("over shared memory");
  ASK(clGetMemObjectInfo, over, CL_MEM_USES_SVM_POINTER);
  EXPECT(cl_bool, CL_TRUE);
  expect_buffer_from(seed, over);

  TRYING("a plain buffer");
  ASK(clGetMemObjectInfo, plain, CL_MEM_USES_SVM_POINTER);
  EXPECT(cl_bool, CL_FALSE);
}

// case: inner-pointer
// title: an argument that points into an allocation
// source: __kernel void add_five(__global uint *words) {
// source:   words[get_global_id(0)] += 5;
// source: }

// The kernel gets the second half, and must leave the first alone.
static void inner_pointer(void) {
  cl_uint both_halves[128] = {0};
  count_from(seed);
  memcpy(both_halves + 64, words, sizeof words);
  cl_uint *shared = shared_copy(both_halves, sizeof both_halves);
  CHECK(clSetKernelArgSVMPointer(kernel, 0, shared + 64));
  launch(64);
  count_from(seed + 5);
  memcpy(both_halves + 64, words, sizeof words);
  expect_shared(both_halves, shared, sizeof both_halves);
}

// case: indirect
// title: a pointer that a kernel finds in memory
// clause: API, Setting Kernel Arguments: clSetKernelExecInfo
// risky: yes
// source: typedef struct {
// source:   __global uint *words;
// source: } Link;
// source: __kernel void follow(__global void *link) {
// source:   ((__global Link *)link)->words[get_global_id(0)] += 5;
// source: }
static void indirect(void) {
  count_from(seed);
  void *target = shared_copy(words, sizeof words);
  void *holder = shared_copy(&target, sizeof target);
  CHECK(clSetKernelArgSVMPointer(kernel, 0, holder));
  CHECK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof target, &target));
  launch(64);
  count_from(seed + 5);
  expect_shared(words, target, sizeof words);
}

// case: system
// title: the host's own memory
// risky: yes
// needs: CL_DEVICE_SVM_CAPABILITIES & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM
// source: __kernel void add_five(__global uint *words) {
// source:   words[get_global_id(0)] += 5;
// source: }
static void system_memory(void) {
  cl_uint *on_heap = malloc(sizeof words);
  count_from(seed);
  memcpy(on_heap, words, sizeof words);
  CHECK(clSetKernelArgSVMPointer(kernel, 0, on_heap));
  launch(64);
  expect_from(seed + 5, on_heap);
  free(on_heap);
}

// case: atomics
// title: memory allocated for atomics
// needs: CL_DEVICE_SVM_CAPABILITIES & CL_DEVICE_SVM_FINE_GRAIN_BUFFER
//   and CL_DEVICE_SVM_CAPABILITIES & CL_DEVICE_SVM_ATOMICS
// source: __kernel void count_shared(__global uint *count) {
// source:   atomic_inc(count);
// source: }
static void svm_atomics(void) {
  const cl_svm_mem_flags flags =
      CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS;
  cl_uint *count = new_shared_memory(flags, sizeof(cl_uint));
  *count = seed;
  CHECK(clSetKernelArgSVMPointer(kernel, 0, count));
  launch(64);
  expect_word("the count", seed + 64, *count);
}

// probe: pipes
// about: Sends packets from one kernel to another through a pipe, with and without reservations.
// clause: OpenCL C, Pipe Functions
// fault-in: pipes
// workaround: Pass the packets in a buffer, with an atomic counter.
// deep: yes
// risky: yes
// impact: edge
// needs: __opencl_c_pipes or CL2.0
// options: {latest_c}

// Runs one end of the pipe. Its kernel takes the pipe, and a buffer with a word for each work-item.
static void run_end(const char *kernel_name, cl_mem channel, cl_mem buffer, size_t items) {
  use_kernel(program_of_kernel(), kernel_name);
  set_memory_argument(0, channel);
  set_memory_argument(1, buffer);
  launch(items);
}

// Sends seed, seed + 1 and so on. Leaves what the receiver stored in `words`, and returns the pipe.
static cl_mem through_pipe(const char *sender, const char *receiver, size_t items) {
  cl_mem sent = buffer_from(seed);
  cl_mem received = buffer_from(0);
  cl_mem channel = clCreatePipe(context, 0, sizeof(cl_uint), 128, NULL, &error);
  CHECK(error);
  run_end(sender, channel, sent, items);
  run_end(receiver, channel, received, items);
  read_words(received);
  return channel;
}

// Work-items reach a pipe in any order, so each packet need only arrive once.
static void expect_packets(cl_uint count) {
  int has_arrived[64] = {0};
  for (cl_uint i = 0; i < count; i++) {
    const cl_uint number = words[i] - seed;
    if (number >= count || has_arrived[number]) {
      FAIL(.place = as_text("packet %u", i), .expected = as_text("a new one from %#x up", seed),
           .seen = hex(words[i]));
    }
    has_arrived[number] = 1;
  }
}

// case: packets
// title: write_pipe and read_pipe
// source: __kernel void pipe_send(__write_only pipe uint to, __global uint *words) {
// source:   uint packet = words[get_global_id(0)];
// source:   write_pipe(to, &packet);
// source: }
// source: __kernel void pipe_receive(__read_only pipe uint from, __global uint *words) {
// source:   uint packet = 0;
// source:   read_pipe(from, &packet);
// source:   words[get_global_id(0)] = packet;
// source: }
static void packets(void) {
  through_pipe("pipe_send", "pipe_receive", 64);
  expect_packets(64);
}

// case: reservation
// title: a work-item's reservation
// source: __kernel void send_reserved(__write_only pipe uint to, __global uint *words) {
// source:   uint packet = words[get_global_id(0)];
// source:   reserve_id_t place = reserve_write_pipe(to, 1);
// source:   if (is_valid_reserve_id(place)) {
// source:     write_pipe(to, place, 0, &packet);
// source:     commit_write_pipe(to, place);
// source:   }
// source: }
// source: __kernel void receive_reserved(__read_only pipe uint from, __global uint *words) {
// source:   uint packet = 0;
// source:   reserve_id_t place = reserve_read_pipe(from, 1);
// source:   if (is_valid_reserve_id(place)) {
// source:     read_pipe(from, place, 0, &packet);
// source:     commit_read_pipe(from, place);
// source:   }
// source:   words[get_global_id(0)] = packet;
// source: }

// A device need allow only one reservation at a time.
static void reservation(void) {
  through_pipe("send_reserved", "receive_reserved", 1);
  expect_packets(1);
}

// case: group-reservation
// title: a work-group's reservation
// source: __kernel void send_as_group(__write_only pipe uint to, __global uint *words) {
// source:   uint packet = words[get_global_id(0)];
// source:   reserve_id_t place = work_group_reserve_write_pipe(to, get_local_size(0));
// source:   if (is_valid_reserve_id(place)) {
// source:     write_pipe(to, place, get_local_id(0), &packet);
// source:     work_group_commit_write_pipe(to, place);
// source:   }
// source: }
// source: __kernel void receive_as_group(__read_only pipe uint from, __global uint *words) {
// source:   uint packet = 0;
// source:   reserve_id_t place = work_group_reserve_read_pipe(from, get_local_size(0));
// source:   if (is_valid_reserve_id(place)) {
// source:     read_pipe(from, place, get_local_id(0), &packet);
// source:     work_group_commit_read_pipe(from, place);
// source:   }
// source:   words[get_global_id(0)] = packet;
// source: }
static void group_reservation(void) {
  through_pipe("send_as_group", "receive_as_group", 1);
  expect_packets(1);
}

// case: queries
// title: the sizes that a pipe reports
// clause: API, Pipe Object Queries
// source: __kernel void fill_pipe(__write_only pipe uint to, __global uint *words) {
// source:   uint packet = words[get_global_id(0)];
// source:   write_pipe(to, &packet);
// source: }
// source: __kernel void ask_pipe(__read_only pipe uint from, __global uint *words) {
// source:   uint item = get_global_id(0);
// source:   words[item] = item == 0 ? get_pipe_num_packets(from) : get_pipe_max_packets(from);
// source: }
static void pipe_queries(void) {
  cl_mem channel = through_pipe("fill_pipe", "ask_pipe", 64);
  ASK(clGetPipeInfo, channel, CL_PIPE_PACKET_SIZE);
  EXPECT(cl_uint, sizeof(cl_uint));
  ASK(clGetPipeInfo, channel, CL_PIPE_MAX_PACKETS);
  EXPECT(cl_uint, 128);
  ASK(clGetMemObjectInfo, channel, CL_MEM_TYPE);
  EXPECT(cl_mem_object_type, CL_MEM_OBJECT_PIPE);
  expect_number("get_pipe_num_packets", 64, words[0]);
  expect_number("get_pipe_max_packets", 128, words[1]);
}

// probe: device-enqueue
// about: Has a kernel enqueue others, with local memory and with events.
// clause: OpenCL C, Enqueuing Kernels
// fault-in: enqueue_kernel
// workaround: Enqueue the child kernels from the host.
// deep: yes
// risky: yes
// impact: edge
// needs: __opencl_c_device_enqueue or CL2.0
// options: {latest_c}

// A device has only one default queue, so it is made once.
static cl_command_queue device_queue(void) {
  static cl_command_queue created;
  if (created == NULL) {
    const cl_command_queue_properties flags =
        CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT;
    const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, flags, 0};
    created = clCreateCommandQueueWithProperties(context, device, properties, &error);
    CHECK(error);
  }
  return created;
}

static void expect_children_add(cl_uint step) {
  cl_mem buffer = buffer_from(seed);
  device_queue();
  set_memory_argument(0, buffer);
  launch(1);
  expect_buffer_from(seed + step, buffer);
}

// case: child
// title: enqueue_kernel
// source: __kernel void one_child(__global uint *words) {
// source:   uint step = 7;
// source:   enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(64), ^{
// source:     words[get_global_id(0)] += step;
// source:   });
// source: }
static void one_child(void) {
  expect_children_add(7);
}

// case: local-memory
// title: a child with local memory
// source: __kernel void local_child(__global uint *words) {
// source:   enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(64, 1),
// source:                  ^(__local void *room) {
// source:                    volatile __local uint *step = (volatile __local uint *)room;
// source:                    *step = 8;
// source:                    words[get_global_id(0)] += *step;
// source:                  }, 4u);
// source: }
static void local_child(void) {
  expect_children_add(8);
}

// case: events
// title: children ordered by events
// source: __kernel void ordered_children(__global uint *words) {
// source:   clk_event_t gate = create_user_event();
// source:   clk_event_t first;
// source:   enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(64),
// source:                  1, &gate, &first, ^{
// source:                    words[get_global_id(0)] ^= 0x55;
// source:                  });
// source:   enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(64),
// source:                  1, &first, NULL, ^{
// source:                    words[get_global_id(0)] = (words[get_global_id(0)] ^ 0x55) + 9;
// source:                  });
// source:   set_user_event_status(gate, CL_COMPLETE);
// source:   release_event(gate);
// source:   release_event(first);
// source: }
static void ordered_children(void) {
  expect_children_add(9);
}

// case: default-queue
// title: CL_QUEUE_DEVICE_DEFAULT
// clause: API, Command-Queues: clGetCommandQueueInfo
// needs: opencl_version >= 2.1
static void default_queue(void) {
  cl_command_queue on_device = device_queue();
  ASK(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE_DEFAULT);
  EXPECT(cl_command_queue, on_device);
}
