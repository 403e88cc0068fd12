// A case that holds commands back does so on queues of its own, and flushes none of them while it
// does, since clFlush may block.

// probe: events
// about: Waits for commands by their events, and orders commands in two queues by wait lists.
// clause: API, Event Objects

// case: wait
// title: clWaitForEvents
static void wait_for_events(void) {
  cl_mem buffer = buffer_from(seed);
  cl_event done[2];
  memset(words, 0, sizeof words);
  for (int i = 0; i < 2; i++) CHECK(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 128 * i, 128, words + 32 * i, 0, NULL, done + i));
  CHECK(clWaitForEvents(2, done)), expect_from(seed, words);
  if (status_of(done[1]) != CL_COMPLETE) FAIL("the status: expected CL_COMPLETE (0), got %d\n", status_of(done[1]));
}

// case: wait-list
// title: a wait list across two queues
// needs: opencl_version >= 1.1
static void wait_list(void) {
  static cl_uint got[64];
  cl_mem buffer = buffer_from(0);
  cl_command_queue first = new_queue(0), second = new_queue(0);
  cl_event gate = user_event(), written, fetched;
  for (cl_uint i = 0; i < 64; i++) words[i] = seed + i, got[i] = 0;
  CHECK(clEnqueueWriteBuffer(first, buffer, CL_FALSE, 0, sizeof words, words, 1, &gate, &written));
  CHECK(clEnqueueReadBuffer(second, buffer, CL_FALSE, 0, sizeof got, got, 1, &written, &fetched)), expect_held_back(fetched);
  CHECK(clSetUserEventStatus(gate, CL_COMPLETE)), CHECK(clFlush(first)), CHECK(clWaitForEvents(1, &fetched)), expect_from(seed, got);
}

// probe: command-events
// about: Enqueues every kind of buffer command, and checks that it honours its wait list and that
//   its event tells the truth.
// clause: API, Event Objects
// deep: yes
// impact: edge
// needs: opencl_version >= 1.2
// source: __kernel void add_five(__global uint *words) { words[get_global_id(0)] += 5; }

#define COMMAND(type, call) do { \
  cl_event gate = gated ? user_event() : NULL, *list = gated ? &gate : NULL, made = NULL; \
  TRYING(#type), CHECK(call), check(made, type, gate), CHECK(clFinish(queue)); } while (0)

static void each_command(cl_command_queue_properties properties, int gated, void (*check)(cl_event, cl_command_type, cl_event)) {
  cl_mem a = buffer_from(seed), b = buffer_from(0);
  const size_t zero[3] = {0}, box[] = {16, 2, 1};
  void *mapped = NULL;
  queue = new_queue(properties), CHECK(clSetKernelArg(kernel, 0, sizeof a, &a));
  COMMAND(CL_COMMAND_WRITE_BUFFER, clEnqueueWriteBuffer(queue, a, CL_FALSE, 0, 64, words, gated, list, &made));
  COMMAND(CL_COMMAND_READ_BUFFER, clEnqueueReadBuffer(queue, a, CL_FALSE, 0, 64, words, gated, list, &made));
  COMMAND(CL_COMMAND_COPY_BUFFER, clEnqueueCopyBuffer(queue, a, b, 0, 0, 64, gated, list, &made));
  COMMAND(CL_COMMAND_FILL_BUFFER, clEnqueueFillBuffer(queue, a, words, 4, 0, 64, gated, list, &made));
  COMMAND(CL_COMMAND_WRITE_BUFFER_RECT, clEnqueueWriteBufferRect(queue, a, CL_FALSE, zero, zero, box, 32, 64, 32, 64, words, gated, list, &made));
  COMMAND(CL_COMMAND_READ_BUFFER_RECT, clEnqueueReadBufferRect(queue, a, CL_FALSE, zero, zero, box, 32, 64, 32, 64, words, gated, list, &made));
  COMMAND(CL_COMMAND_COPY_BUFFER_RECT, clEnqueueCopyBufferRect(queue, a, b, zero, zero, box, 32, 64, 32, 64, gated, list, &made));
  COMMAND(CL_COMMAND_MAP_BUFFER, (mapped = clEnqueueMapBuffer(queue, a, CL_FALSE, CL_MAP_WRITE, 0, 64, gated, list, &made, &error), error));
  COMMAND(CL_COMMAND_UNMAP_MEM_OBJECT, clEnqueueUnmapMemObject(queue, a, mapped, gated, list, &made));
  COMMAND(CL_COMMAND_NDRANGE_KERNEL, clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){64}, NULL, gated, list, &made));
  COMMAND(CL_COMMAND_MIGRATE_MEM_OBJECTS, clEnqueueMigrateMemObjects(queue, 1, &a, 0, gated, list, &made));
  COMMAND(CL_COMMAND_MARKER, clEnqueueMarkerWithWaitList(queue, gated, list, &made));
  COMMAND(CL_COMMAND_BARRIER, clEnqueueBarrierWithWaitList(queue, gated, list, &made));
}

// case: queries
// title: each event's type, queue, context and status
// after: buffer-maps/non-blocking
static void check_queries(cl_event event, cl_command_type type, cl_event gate) {
  (void)gate, CHECK(clWaitForEvents(1, &event)), EXPECT(cl_command_type, type, clGetEventInfo, event, CL_EVENT_COMMAND_TYPE);
  EXPECT(cl_command_queue, queue, clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE);
  EXPECT(cl_context, context, clGetEventInfo, event, CL_EVENT_CONTEXT);
  EXPECT(cl_int, CL_COMPLETE, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}
static void event_queries(void) { each_command(0, 0, check_queries); }

// case: wait-lists
// title: each command waits for a user event
// after: events/wait-list
static void check_waiting(cl_event event, cl_command_type type, cl_event gate) {
  (void)type, expect_held_back(event), CHECK(clSetUserEventStatus(gate, CL_COMPLETE)), CHECK(clWaitForEvents(1, &event));
}
static void wait_lists(void) { each_command(0, 1, check_waiting); }

// case: timestamps
// title: each command's timestamps are in order
// clause: API, Profiling Operations on Memory Objects and Kernels
// after: profiling-timer/duration
// needs: CL_DEVICE_QUEUE_PROPERTIES & CL_QUEUE_PROFILING_ENABLE
static void check_timestamps(cl_event event, cl_command_type type, cl_event gate) {
  const char *names[] = {"QUEUED", "SUBMIT", "START", "END"};
  cl_ulong at[4] = {0};
  (void)type, (void)gate, CHECK(clWaitForEvents(1, &event));
  for (int i = 0; i < 4; i++)
    if ((error = clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_QUEUED + i, sizeof *at, at + i, NULL)))
      WRONG("CL_PROFILING_COMMAND_%s: expected CL_SUCCESS, got %d\n", names[i], error);
    else if (i > 0 && at[i] < at[i - 1]) WRONG("expected %s after %s, got it %.0f ns before\n", names[i], names[i - 1], (double)(at[i - 1] - at[i]));
}
static void timestamps(void) { each_command(CL_QUEUE_PROFILING_ENABLE, 0, check_timestamps); }

// case: images
// title: each image command's type and wait list
// after: image-transfers/fill-2d
// needs: CL_DEVICE_IMAGE_SUPPORT
static void check_image(cl_event event, cl_command_type type, cl_event gate) {
  expect_held_back(event), CHECK(clSetUserEventStatus(gate, CL_COMPLETE)), CHECK(clWaitForEvents(1, &event));
  EXPECT(cl_command_type, type, clGetEventInfo, event, CL_EVENT_COMMAND_TYPE);
}
static void image_commands(void) {
  const size_t zero[3] = {0}, box[] = {4, 1, 1}, gated = 1;
  cl_mem buffer = buffer_from(0), image = clCreateImage2D(context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_RGBA, CL_UNSIGNED_INT8}, 8, 1, 0, words, &error);
  cl_mem other = (CHECK(error), clCreateImage2D(context, 0, &(cl_image_format){CL_RGBA, CL_UNSIGNED_INT8}, 8, 1, 0, NULL, &error));
  void (*check)(cl_event, cl_command_type, cl_event) = check_image;
  size_t row;
  CHECK(error), queue = new_queue(0);
  COMMAND(CL_COMMAND_WRITE_IMAGE, clEnqueueWriteImage(queue, image, CL_FALSE, zero, box, 0, 0, words, 1, list, &made));
  COMMAND(CL_COMMAND_READ_IMAGE, clEnqueueReadImage(queue, image, CL_FALSE, zero, box, 0, 0, words, 1, list, &made));
  COMMAND(CL_COMMAND_COPY_IMAGE, clEnqueueCopyImage(queue, image, other, zero, zero, box, 1, list, &made));
  COMMAND(CL_COMMAND_FILL_IMAGE, clEnqueueFillImage(queue, image, words, zero, box, 1, list, &made));
  COMMAND(CL_COMMAND_COPY_IMAGE_TO_BUFFER, clEnqueueCopyImageToBuffer(queue, image, buffer, zero, box, 0, 1, list, &made));
  COMMAND(CL_COMMAND_COPY_BUFFER_TO_IMAGE, clEnqueueCopyBufferToImage(queue, buffer, image, 0, zero, box, 1, list, &made));
  COMMAND(CL_COMMAND_MAP_IMAGE, (clEnqueueMapImage(queue, image, CL_FALSE, CL_MAP_READ, zero, box, &row, NULL, 1, list, &made, &error), error));
}

// case: complete-timestamp
// title: CL_PROFILING_COMMAND_COMPLETE
// clause: API, Profiling Operations on Memory Objects and Kernels
// after: profiling-timer/duration
// needs: opencl_version >= 2.0
static void complete_timestamp(void) {
  cl_ulong end = 0, complete = 0;
  cl_mem buffer = buffer_from(seed);
  cl_event event;
  queue = new_queue(CL_QUEUE_PROFILING_ENABLE), CHECK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){64}, NULL, 0, NULL, &event)), CHECK(clWaitForEvents(1, &event));
  CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
  CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_COMPLETE, sizeof complete, &complete, NULL));
  if (complete < end) FAIL("expected it after CL_PROFILING_COMMAND_END, got it %.0f ns before\n", (double)(end - complete));
}

// probe: host-timer
// about: Where the platform has a host timer: reads it and the device's, a known time apart.
// deep: yes

// case: interval
// title: clGetDeviceAndHostTimer and clGetHostTimer
// clause: API, Querying Devices: clGetDeviceAndHostTimer
// impact: edge
// needs: opencl_version >= 2.1
static void host_timer(void) {
  cl_platform_id owner = its_platform();
  cl_ulong tick = 0, first[2] = {0}, second[2] = {0}, last = 0;
  CHECK(clGetPlatformInfo(owner, CL_PLATFORM_HOST_TIMER_RESOLUTION, sizeof tick, &tick, NULL));
  if (!tick) SKIP("the platform has no host timer\n");
  double start = now();
  CHECK(clGetDeviceAndHostTimer(device, first, first + 1));
  for (double end = now() + 40; now() < end;) continue;
  CHECK(clGetDeviceAndHostTimer(device, second, second + 1)), CHECK(clGetHostTimer(device, &last));
  double most = now() - start, apart[] = {(cl_long)(second[0] - first[0]) / 1e6, (cl_long)(second[1] - first[1]) / 1e6, (cl_long)(last - first[1]) / 1e6};
  for (int i = 0; i < 3; i++)
    if (apart[i] < 20 || apart[i] > most * 1.25 + 20) WRONG("the %s timer: expected 40 ms, got %.3g ms\n", i ? "host's" : "device's", apart[i]);
}

// After a command is terminated, its context may stop working, so each case has its own. Any error
// is then allowed; only a claim that all went well is not.
// A blocking read on a failed event is left out: Intel's GPU drivers spin on it without end, which
// looks like compiling and would cost minutes.
// probe: failed-events
// about: Fails a user event that commands wait for, and checks that they are terminated.
// clause: API, Event Objects: clSetUserEventStatus
// deep: yes
// after: events/wait-list
// risky: yes
// spoils-context: yes
// impact: edge
// needs: opencl_version >= 1.1

static cl_event doomed_write(cl_event *gate) {
  cl_event written;
  *gate = user_event();
  cl_mem buffer = buffer_from(seed);
  return CHECK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, sizeof words, words, 1, gate, &written)), written;
}

// case: status
// title: the status of a terminated command
static void failed_status(void) {
  cl_event gate, written = doomed_write(&gate);
  cl_int status = -1;
  clSetUserEventStatus(gate, -1);
  if (!clWaitForEvents(1, &written)) WRONG("clWaitForEvents: expected an error, got CL_SUCCESS\n");
  clGetEventInfo(written, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
  if (status == CL_COMPLETE) WRONG("the command's status: expected a negative one, got CL_COMPLETE\n");
}

// case: callback
// title: the callback of a terminated command
// clause: API, Event Objects: clSetEventCallback
static void CL_CALLBACK ended(cl_event event, cl_int status, void *called) { (void)event, *(volatile int *)called = status < 0 ? -1 : 1; }
static void failed_callback(void) {
  static int called;
  cl_event gate, written = doomed_write(&gate);
  called = 0, CHECK(clSetEventCallback(written, CL_COMPLETE, ended, &called));
  clSetUserEventStatus(gate, -1), clWaitForEvents(1, &written), await_callback(&called);
  if (called > 0) FAIL("the callback's status: expected a negative one, got none\n");
}

// probe: callbacks
// about: Sets each kind of callback, and checks that it is called with the right arguments.
// clause: API, Event Objects: clSetEventCallback
// deep: yes
// impact: edge
// needs: opencl_version >= 1.1

static struct Heard { volatile int called; void *volatile object; volatile cl_int status; } heard[3];

static void CL_CALLBACK on_event(cl_event event, cl_int status, void *data) {
  struct Heard *it = data;
  it->object = event, it->status = status, it->called++;
}

static void expect_heard(int which, void *object) {
  await_callback(&heard[which].called);
  if (heard[which].called != 1) WRONG("the callback: expected one call, got %d\n", heard[which].called);
  if (heard[which].object != object) WRONG("the callback's object: expected its own, got another\n");
}

static void hear_states(int last, int is_late) { /* CL_COMPLETE, CL_RUNNING and CL_SUBMITTED are 0 to 2 */
  cl_mem from = buffer_from(seed), to = buffer_from(0);
  cl_event gate = user_event(), done;
  memset(heard, 0, sizeof heard), queue = new_queue(0), CHECK(clEnqueueCopyBuffer(queue, from, to, 0, 0, sizeof words, 1, &gate, &done));
  if (is_late) CHECK(clSetUserEventStatus(gate, CL_COMPLETE)), CHECK(clFinish(queue));
  for (int state = 0; state <= last; state++) CHECK(clSetEventCallback(done, state, on_event, heard + state));
  if (!is_late) CHECK(clSetUserEventStatus(gate, CL_COMPLETE)), CHECK(clFinish(queue));
  for (int state = 0; state <= last; state++) {
    TRYING("the callback for state %d", state), expect_heard(state, done);
    if (heard[state].status > state || heard[state].status < 0) WRONG("its status: expected %d, got %d\n", state, heard[state].status);
  }
}

// case: complete
// title: CL_COMPLETE
static void on_complete(void) { hear_states(CL_COMPLETE, 0); }

// case: each-state
// title: CL_SUBMITTED and CL_RUNNING
// after: callbacks/complete
// needs: opencl_version >= 1.2
static void on_each_state(void) { hear_states(CL_SUBMITTED, 0); }

// case: late
// title: one set after the command has ended
// after: callbacks/complete
static void set_late(void) { hear_states(CL_COMPLETE, 1); }

// case: user-event
// title: that of a user event
static void on_user_event(void) {
  cl_event gate = user_event();
  memset(heard, 0, sizeof heard), CHECK(clSetEventCallback(gate, CL_COMPLETE, on_event, heard));
  if (heard->called) FAIL("before the event is set: expected no call, got one\n");
  CHECK(clSetUserEventStatus(gate, CL_COMPLETE)), expect_heard(0, gate);
}

// case: buffer-destructor
// title: a buffer's destructors, last first
// clause: API, Retaining and Releasing Memory Objects
static void CL_CALLBACK on_buffer(cl_mem buffer, void *data) {
  struct Heard *it = data;
  it->object = buffer, it->status = heard[0].called + heard[1].called, it->called++;
}
static void buffer_destructor(void) {
  cl_mem buffer = buffer_from(seed);
  memset(heard, 0, sizeof heard);
  for (int i = 0; i < 2; i++) CHECK(clSetMemObjectDestructorCallback(buffer, on_buffer, heard + i));
  CHECK(clReleaseMemObject(buffer)), expect_heard(0, buffer), expect_heard(1, buffer);
  if (heard[1].status != 0) FAIL("the order: expected the last one set first, got it last\n");
}

// case: context-destructor
// title: a context's destructor
// clause: API, Contexts: clSetContextDestructorCallback
// needs: opencl_version >= 3.0
static void CL_CALLBACK on_context(cl_context gone, void *data) { (void)data, heard->object = gone, heard->called++; }
static void context_destructor(void) {
  cl_context brief = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
  check_second_context(), memset(heard, 0, sizeof heard), CHECK(clSetContextDestructorCallback(brief, on_context, NULL));
  CHECK(clReleaseContext(brief)), expect_heard(0, brief);
}

// case: build
// title: that of clBuildProgram
// clause: API, Building Program Executables
static void CL_CALLBACK on_build(cl_program program, void *data) { (void)data, heard->object = program, heard->called++; }
static void build_callback(void) {
  cl_program program = program_of("__kernel void add(__global uint *words) { words[get_global_id(0)] += 2; }");
  memset(heard, 0, sizeof heard), CHECK(clBuildProgram(program, 1, &device, "", on_build, NULL));
  await_build(program, &heard->called), expect_heard(0, program), use_kernel(program, "add");
}

// probe: queue-order
// about: Orders commands by markers and barriers, and by wait lists in an out-of-order queue.
// clause: API, Markers, Barriers and Waiting for Events
// deep: yes
// after: events/wait-list
// impact: edge
// needs: opencl_version >= 1.1

static void copy_around(cl_command_queue_properties properties, void (*separate)(cl_event first)) { /* the second copy needs the first */
  cl_mem a = buffer_from(seed), b = buffer_from(0), c = buffer_from(0);
  cl_event gate = user_event(), first, second;
  queue = new_queue(properties), CHECK(clEnqueueCopyBuffer(queue, a, b, 0, 0, sizeof words, 1, &gate, &first));
  if (separate) separate(first);
  CHECK(clEnqueueCopyBuffer(queue, b, c, 0, 0, sizeof words, !separate, separate ? NULL : &first, &second)), expect_held_back(second);
  CHECK(clSetUserEventStatus(gate, CL_COMPLETE)), CHECK(clFinish(queue)), expect_words(c, seed);
}

static cl_command_queue_properties loosest(void) {
  cl_command_queue_properties all = 0;
  return CHECK(clGetDeviceInfo(device, CL_DEVICE_QUEUE_PROPERTIES, sizeof all, &all, NULL)), all & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
}

// case: in-order
// title: an in-order queue behind a waiting command
// clause: API, Command-Queues
static void nothing(cl_event first) { (void)first; }
static void in_order(void) { copy_around(0, nothing); }

// case: flush
// title: a flushed command ends without a wait
// clause: API, Flush and Finish
static void flush_alone(void) {
  cl_mem from = buffer_from(seed), to = buffer_from(0);
  cl_event done;
  CHECK(clEnqueueCopyBuffer(queue, from, to, 0, 0, sizeof words, 0, NULL, &done)), CHECK(clFlush(queue));
  for (double end = now() + 10000; status_of(done) > CL_COMPLETE && now() < end;) nap();
  if (status_of(done) != CL_COMPLETE) FAIL("the status after 10 s: expected CL_COMPLETE (0), got %d\n", status_of(done));
}

// case: out-of-order
// title: a wait list in an out-of-order queue
// clause: API, Out-of-Order Execution of Kernels and Memory Object Commands
// needs: CL_DEVICE_QUEUE_PROPERTIES & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE
static void out_of_order(void) { copy_around(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL); }

// case: out-of-order-kernels
// title: a chain of kernels in an out-of-order queue
// clause: API, Out-of-Order Execution of Kernels and Memory Object Commands
// needs: CL_DEVICE_QUEUE_PROPERTIES & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE
// source: __kernel void add_five(__global uint *words) { words[get_global_id(0)] += 5; }
static void out_of_order_kernels(void) {
  cl_mem buffer = buffer_from(seed);
  cl_event chain[21] = {user_event()};
  queue = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE), CHECK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
  for (int i = 0; i < 20; i++) CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){64}, NULL, 1, chain + i, chain + i + 1));
  CHECK(clSetUserEventStatus(chain[0], CL_COMPLETE));
  CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof words, words, 1, chain + 20, NULL)), expect_from(seed + 100, words);
}

// case: barrier
// title: clEnqueueBarrierWithWaitList, with and without a list
// needs: opencl_version >= 1.2
static void barrier_for_all(cl_event first) { (void)first, CHECK(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL)); }
static void barrier_for_one(cl_event first) { CHECK(clEnqueueBarrierWithWaitList(queue, 1, &first, NULL)); }
static void barriers(void) { copy_around(loosest(), barrier_for_all), copy_around(loosest(), barrier_for_one); }

// case: marker
// title: clEnqueueMarkerWithWaitList without a list
// needs: opencl_version >= 1.2
static void marker_for_all(cl_event first) {
  CHECK(clEnqueueMarkerWithWaitList(queue, 0, NULL, &first)), expect_held_back(first), CHECK(clEnqueueBarrierWithWaitList(queue, 1, &first, NULL));
}
static void marker(void) { copy_around(loosest(), marker_for_all); }

// case: old-marker-and-barrier
// title: clEnqueueMarker and clEnqueueBarrier, of OpenCL 1.1
static void old_pair(cl_event first) { CHECK(clEnqueueMarker(queue, &first)), expect_held_back(first), CHECK(clEnqueueBarrier(queue)); }
static void old_marker_and_barrier(void) { copy_around(loosest(), old_pair); }

// case: old-wait
// title: clEnqueueWaitForEvents, of OpenCL 1.1
// workaround: Call clEnqueueBarrierWithWaitList instead.
// risky: yes
static void old_wait(void) {
  cl_mem from = buffer_from(seed), to = buffer_from(0);
  cl_event done;
  queue = new_queue(loosest()), CHECK(clEnqueueCopyBuffer(queue, from, to, 0, 0, sizeof words, 0, NULL, &done));
  CHECK(clEnqueueWaitForEvents(queue, 1, &done)), expect_words(to, seed);
}
