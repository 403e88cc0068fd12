// A case that holds commands back does so on queues of its own, and flushes none of them while it
// does, since clFlush may block.

// probe: events
// about: Waits for commands by their events, and orders commands in two queues by wait lists.
// clause: API, Event Objects
// fault-in: clWaitForEvents and wait lists
// workaround: Use one in-order queue, and wait with clFinish.

// case: wait
// title: clWaitForEvents
static void wait_for_events(void) {
  const size_t half = sizeof words / 2;
  cl_mem buffer = buffer_from(seed);
  cl_event done[2];
  memset(words, 0, sizeof words);
  CHECK(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, half, words, 0, NULL, &done[0]));
  CHECK(clEnqueueReadBuffer(queue, buffer, CL_FALSE, half, half, words + 32, 0, NULL, &done[1]));
  CHECK(clWaitForEvents(2, done));
  expect_from(seed, words);
  EXPECT_STATUS("the status", CL_COMPLETE, status_of(done[1]));
}

// case: wait-list
// title: a wait list across two queues
// needs: opencl_version >= 1.1
static void wait_list(void) {
  static cl_uint seen[64];
  cl_mem buffer = buffer_from(0);
  cl_command_queue writer = new_queue(0);
  cl_command_queue reader = new_queue(0);
  cl_event gate = user_event();
  cl_event written;
  cl_event fetched;
  count_from(seed);
  memset(seen, 0, sizeof seen);
  CHECK(clEnqueueWriteBuffer(writer, buffer, CL_FALSE, 0, sizeof words, words, 1, &gate, &written));
  CHECK(clEnqueueReadBuffer(reader, buffer, CL_FALSE, 0, sizeof seen, seen, 1, &written, &fetched));
  expect_held_back(fetched);

  CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
  CHECK(clFlush(writer));
  CHECK(clWaitForEvents(1, &fetched));
  expect_from(seed, seen);
}

// probe: command-events
// about: Enqueues every kind of buffer command, and checks that it honours its wait list and that
//   its event tells the truth.
// clause: API, Event Objects
// fault-in: the events of commands
// workaround: Order commands by an in-order queue, and wait with clFinish.
// deep: yes
// impact: edge
// needs: opencl_version >= 1.2

// The command that is being tried. It waits for a user event, the gate, if `waits` is 1.
static struct {
  cl_command_type type;
  cl_uint waits;
  cl_event gate;
  const cl_event *wait_list;
  cl_event event;
  void (*check)(void);
} command;

static void begin_command(const char *name, cl_command_type type) {
  TRYING(name);
  command.type = type;
  command.gate = command.waits > 0 ? user_event() : NULL;
  command.wait_list = command.waits > 0 ? &command.gate : NULL;
  command.event = NULL;
}

#define BEGIN_COMMAND(type) begin_command(#type, type)

static void end_command(void) {
  command.check();
  CHECK(clFinish(queue));
}

// Enqueues every kind of buffer command, and calls `check` after each.
static void each_command(cl_uint waits, void (*check)(void)) {
  const size_t box[3] = {16, 2, 1};
  const size_t items = 64;
  cl_mem buffer = buffer_from(seed);
  cl_mem other = buffer_from(0);
  set_memory_argument(0, buffer);
  command.waits = waits;
  command.check = check;

  BEGIN_COMMAND(CL_COMMAND_WRITE_BUFFER);
  CHECK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, 64, words, waits, command.wait_list,
                             &command.event));
  end_command();

  BEGIN_COMMAND(CL_COMMAND_READ_BUFFER);
  CHECK(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, 64, words, waits, command.wait_list,
                            &command.event));
  end_command();

  BEGIN_COMMAND(CL_COMMAND_COPY_BUFFER);
  CHECK(clEnqueueCopyBuffer(queue, buffer, other, 0, 0, 64, waits, command.wait_list,
                            &command.event));
  end_command();

  BEGIN_COMMAND(CL_COMMAND_FILL_BUFFER);
  CHECK(clEnqueueFillBuffer(queue, buffer, words, 4, 0, 64, waits, command.wait_list,
                            &command.event));
  end_command();

  BEGIN_COMMAND(CL_COMMAND_WRITE_BUFFER_RECT);
  CHECK(clEnqueueWriteBufferRect(queue, buffer, CL_FALSE, zero_origin, zero_origin, box, 32, 64, 32,
                                 64, words, waits, command.wait_list, &command.event));
  end_command();

  BEGIN_COMMAND(CL_COMMAND_READ_BUFFER_RECT);
  CHECK(clEnqueueReadBufferRect(queue, buffer, CL_FALSE, zero_origin, zero_origin, box, 32, 64, 32,
                                64, words, waits, command.wait_list, &command.event));
  end_command();

  BEGIN_COMMAND(CL_COMMAND_COPY_BUFFER_RECT);
  CHECK(clEnqueueCopyBufferRect(queue, buffer, other, zero_origin, zero_origin, box, 32, 64, 32, 64,
                                waits, command.wait_list, &command.event));
  end_command();

  BEGIN_COMMAND(CL_COMMAND_MAP_BUFFER);
  void *mapped = clEnqueueMapBuffer(queue, buffer, CL_FALSE, CL_MAP_WRITE, 0, 64, waits,
                                    command.wait_list, &command.event, &error);
  CHECK(error);
  end_command();

  BEGIN_COMMAND(CL_COMMAND_UNMAP_MEM_OBJECT);
  CHECK(clEnqueueUnmapMemObject(queue, buffer, mapped, waits, command.wait_list, &command.event));
  end_command();

  BEGIN_COMMAND(CL_COMMAND_NDRANGE_KERNEL);
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, waits, command.wait_list,
                               &command.event));
  end_command();

  BEGIN_COMMAND(CL_COMMAND_MIGRATE_MEM_OBJECTS);
  CHECK(clEnqueueMigrateMemObjects(queue, 1, &buffer, 0, waits, command.wait_list, &command.event));
  end_command();

  BEGIN_COMMAND(CL_COMMAND_MARKER);
  CHECK(clEnqueueMarkerWithWaitList(queue, waits, command.wait_list, &command.event));
  end_command();

  BEGIN_COMMAND(CL_COMMAND_BARRIER);
  CHECK(clEnqueueBarrierWithWaitList(queue, waits, command.wait_list, &command.event));
  end_command();
}

static void check_waiting(void) {
  expect_held_back(command.event);
  CHECK(clSetUserEventStatus(command.gate, CL_COMPLETE));
  CHECK(clWaitForEvents(1, &command.event));
}

// case: queries
// title: each event's type, queue, context and status
// fault-in: clGetEventInfo
// workaround: Keep what you need to know of a command yourself.
// wrong-means: other
// after: buffer-maps/non-blocking
// source: __kernel void add_five(__global uint *words) {
// source:   words[get_global_id(0)] += 5;
// source: }
static void check_queries(void) {
  CHECK(clWaitForEvents(1, &command.event));
  ASK(clGetEventInfo, command.event, CL_EVENT_COMMAND_TYPE);
  EXPECT(cl_command_type, command.type);
  ASK(clGetEventInfo, command.event, CL_EVENT_COMMAND_QUEUE);
  EXPECT(cl_command_queue, queue);
  ASK(clGetEventInfo, command.event, CL_EVENT_CONTEXT);
  EXPECT(cl_context, context);
  ASK(clGetEventInfo, command.event, CL_EVENT_COMMAND_EXECUTION_STATUS);
  EXPECT(cl_int, CL_COMPLETE);
}

static void event_queries(void) {
  queue = new_queue(0);
  each_command(0, check_queries);
}

// case: wait-lists
// title: each command waits for a user event
// after: events/wait-list
// source: __kernel void add_five(__global uint *words) {
// source:   words[get_global_id(0)] += 5;
// source: }
static void wait_lists(void) {
  queue = new_queue(0);
  each_command(1, check_waiting);
}

// case: timestamps
// title: each command's timestamps are in order
// clause: API, Profiling Operations on Memory Objects and Kernels
// fault-in: clGetEventProfilingInfo
// workaround: Time commands on the host, around clFinish.
// wrong-means: other
// after: profiling-timer/duration
// needs: CL_DEVICE_QUEUE_PROPERTIES & CL_QUEUE_PROFILING_ENABLE
// source: __kernel void add_five(__global uint *words) {
// source:   words[get_global_id(0)] += 5;
// source: }
static void check_timestamps(void) {
  const struct {
    cl_profiling_info code;
    const char *name;
  } stages[] = {
      {CL_PROFILING_COMMAND_QUEUED, "CL_PROFILING_COMMAND_QUEUED"},
      {CL_PROFILING_COMMAND_SUBMIT, "CL_PROFILING_COMMAND_SUBMIT"},
      {CL_PROFILING_COMMAND_START, "CL_PROFILING_COMMAND_START"},
      {CL_PROFILING_COMMAND_END, "CL_PROFILING_COMMAND_END"},
  };
  CHECK(clWaitForEvents(1, &command.event));
  cl_ulong previous = 0;
  for (size_t i = 0; i < COUNT(stages); i++) {
    cl_ulong stamp = 0;
    error = clGetEventProfilingInfo(command.event, stages[i].code, sizeof stamp, &stamp, NULL);
    if (!expect_success(stages[i].name, error)) {
      return;
    }
    // Which pair is out of order may differ from run to run, so all have one subject.
    if (stamp < previous) {
      WRONG(.place = stages[i].name, .expected = as_text("a time after %s", stages[i - 1].name),
            .seen = as_text("one %.0f ns before", (double)(previous - stamp)));
    }
    previous = stamp;
  }
}

static void timestamps(void) {
  queue = new_queue(CL_QUEUE_PROFILING_ENABLE);
  each_command(0, check_timestamps);
}

// case: images
// title: each image command's type and wait list
// after: image-transfers/fill-2d
// needs: CL_DEVICE_IMAGE_SUPPORT
static void check_image_command(void) {
  check_waiting();
  ASK(clGetEventInfo, command.event, CL_EVENT_COMMAND_TYPE);
  EXPECT(cl_command_type, command.type);
}

static void image_commands(void) {
  const size_t region[3] = {4, 1, 1};
  cl_mem buffer = buffer_from(0);
  cl_mem image = image_2d(CL_MEM_COPY_HOST_PTR, 8, 1, words);
  cl_mem other = image_2d(0, 8, 1, NULL);
  queue = new_queue(0);
  command.waits = 1;
  command.check = check_image_command;

  BEGIN_COMMAND(CL_COMMAND_WRITE_IMAGE);
  CHECK(clEnqueueWriteImage(queue, image, CL_FALSE, zero_origin, region, 0, 0, words, 1,
                            &command.gate, &command.event));
  end_command();

  BEGIN_COMMAND(CL_COMMAND_READ_IMAGE);
  CHECK(clEnqueueReadImage(queue, image, CL_FALSE, zero_origin, region, 0, 0, words, 1,
                           &command.gate, &command.event));
  end_command();

  BEGIN_COMMAND(CL_COMMAND_COPY_IMAGE);
  CHECK(clEnqueueCopyImage(queue, image, other, zero_origin, zero_origin, region, 1, &command.gate,
                           &command.event));
  end_command();

  BEGIN_COMMAND(CL_COMMAND_FILL_IMAGE);
  CHECK(clEnqueueFillImage(queue, image, words, zero_origin, region, 1, &command.gate,
                           &command.event));
  end_command();

  BEGIN_COMMAND(CL_COMMAND_COPY_IMAGE_TO_BUFFER);
  CHECK(clEnqueueCopyImageToBuffer(queue, image, buffer, zero_origin, region, 0, 1, &command.gate,
                                   &command.event));
  end_command();

  BEGIN_COMMAND(CL_COMMAND_COPY_BUFFER_TO_IMAGE);
  CHECK(clEnqueueCopyBufferToImage(queue, buffer, image, 0, zero_origin, region, 1, &command.gate,
                                   &command.event));
  end_command();

  BEGIN_COMMAND(CL_COMMAND_MAP_IMAGE);
  size_t row_pitch = 0;
  clEnqueueMapImage(queue, image, CL_FALSE, CL_MAP_READ, zero_origin, region, &row_pitch, NULL, 1,
                    &command.gate, &command.event, &error);
  CHECK(error);
  end_command();
}

// case: complete-timestamp
// title: CL_PROFILING_COMMAND_COMPLETE
// clause: API, Profiling Operations on Memory Objects and Kernels
// fault-in: clGetEventProfilingInfo
// workaround: Use CL_PROFILING_COMMAND_END.
// wrong-means: other
// after: profiling-timer/duration
// needs: opencl_version >= 2.0
// source: __kernel void add_five(__global uint *words) {
// source:   words[get_global_id(0)] += 5;
// source: }
static void complete_timestamp(void) {
  const size_t items = 64;
  cl_event event;
  set_memory_argument(0, buffer_from(seed));
  queue = new_queue(CL_QUEUE_PROFILING_ENABLE);
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, &event));
  CHECK(clWaitForEvents(1, &event));
  const cl_ulong end = timestamp_of(event, CL_PROFILING_COMMAND_END);
  const cl_ulong complete = timestamp_of(event, CL_PROFILING_COMMAND_COMPLETE);
  if (complete < end) {
    WRONG(.expected = "a time after CL_PROFILING_COMMAND_END",
          .seen = as_text("one %.0f ns before", (double)(end - complete)));
  }
}

// probe: host-timer
// about: Where the platform has a host timer: reads it and the device's, a known time apart.
// fault-in: clGetHostTimer
// workaround: Use the system's own clock.
// wrong-means: other
// deep: yes

// case: interval
// title: clGetDeviceAndHostTimer and clGetHostTimer
// clause: API, Querying Devices: clGetDeviceAndHostTimer
// impact: edge
// needs: opencl_version >= 2.1
static void expect_40_ms(const char *timer, double seen_ms, double elapsed_ms) {
  if (seen_ms < 20 || seen_ms > elapsed_ms * 1.25 + 20) {
    WRONG(.subject = timer, .expected = "40 ms", .seen = as_text("%.3g ms", seen_ms));
  }
}

static void host_timer(void) {
  cl_platform_id platform = platform_of_device();
  cl_ulong resolution = 0;
  CHECK(clGetPlatformInfo(platform, CL_PLATFORM_HOST_TIMER_RESOLUTION, sizeof resolution,
                          &resolution, NULL));
  if (resolution == 0) {
    SKIP("the platform has no host timer");
  }

  cl_ulong device_before = 0;
  cl_ulong host_before = 0;
  cl_ulong device_after = 0;
  cl_ulong host_after = 0;
  cl_ulong host_alone = 0;
  const double start = now_ms();
  CHECK(clGetDeviceAndHostTimer(device, &device_before, &host_before));
  wait_ms(40);
  CHECK(clGetDeviceAndHostTimer(device, &device_after, &host_after));
  CHECK(clGetHostTimer(device, &host_alone));
  const double elapsed = now_ms() - start;

  expect_40_ms("the device's timer", ms_between(device_before, device_after), elapsed);
  expect_40_ms("the host's timer", ms_between(host_before, host_after), elapsed);
  expect_40_ms("the host's timer, alone", ms_between(host_before, host_alone), elapsed);
}

// After a command is terminated, its context may stop working, so each case has its own. Any error
// is then allowed; only a claim that all went well is not.
// A blocking read on a failed event is left out: Intel's GPU drivers spin on it without end, which
// looks like compiling and would cost minutes.
// probe: failed-events
// about: Fails a user event that commands wait for, and checks that they are terminated.
// clause: API, Event Objects: clSetUserEventStatus
// fault-in: clSetUserEventStatus with an error
// workaround: Keep your own record of which commands you cancelled, and do not go by their status.
// deep: yes
// after: events/wait-list
// risky: yes
// spoils-context: yes
// impact: edge
// needs: opencl_version >= 1.1

static cl_event write_after(cl_event gate) {
  cl_mem buffer = buffer_from(seed);
  cl_event written;
  CHECK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, sizeof words, words, 1, &gate, &written));
  return written;
}

// case: status
// title: the status of a terminated command
static void failed_status(void) {
  cl_event gate = user_event();
  cl_event written = write_after(gate);
  // From here on, any call may fail.
  clSetUserEventStatus(gate, -1);
  if (clWaitForEvents(1, &written) == CL_SUCCESS) {
    WRONG(.subject = "clWaitForEvents", .expected = "an error", .seen = "CL_SUCCESS");
  }
  cl_int status = -1;
  clGetEventInfo(written, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
  if (status == CL_COMPLETE) {
    WRONG(.subject = "the command's status", .expected = "a negative one", .seen = "CL_COMPLETE");
  }
}

// case: callback
// title: the callback of a terminated command
// fault-in: clSetEventCallback on a terminated command
// clause: API, Event Objects: clSetEventCallback
static volatile int end_calls;

static volatile cl_int end_status;

static void CL_CALLBACK on_end(cl_event event, cl_int status, void *user_data) {
  (void)event;
  (void)user_data;
  end_status = status;
  end_calls = 1;
}

static void failed_callback(void) {
  cl_event gate = user_event();
  cl_event written = write_after(gate);
  end_calls = 0;
  CHECK(clSetEventCallback(written, CL_COMPLETE, on_end, NULL));
  // From here on, any call may fail.
  clSetUserEventStatus(gate, -1);
  clWaitForEvents(1, &written);
  await_callback(&end_calls);
  if (end_status >= 0) {
    WRONG(.subject = "the callback's status", .expected = "a negative one",
          .seen = decimal(end_status));
  }
}

// probe: callbacks
// about: Sets each kind of callback, and checks that it is called with the right arguments.
// clause: API, Event Objects: clSetEventCallback
// fault-in: clSetEventCallback
// workaround: Wait for the event on a thread of your own.
// deep: yes
// impact: edge
// needs: opencl_version >= 1.1

// What a callback was given. It gets one of these as its user data.
typedef struct {
  volatile int calls;
  void *volatile object;
  volatile cl_int status;
} Heard;

static Heard heard[3];

static void CL_CALLBACK on_event(cl_event event, cl_int status, void *user_data) {
  Heard *record = user_data;
  record->object = event;
  record->status = status;
  record->calls++;
}

static void expect_one_call(const Heard *record, const void *object) {
  await_callback(&record->calls);
  if (record->calls != 1) {
    WRONG(.subject = "the callback", .expected = "one call", .seen = decimal(record->calls));
  }
  if (record->object != object) {
    WRONG(.subject = "the callback's object", .expected = "its own", .seen = "another");
  }
}

static void finish_gated(cl_event gate) {
  CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
  CHECK(clFinish(queue));
}

// Sets a callback for each state up to `last_state`. CL_COMPLETE is 0, CL_RUNNING 1 and
// CL_SUBMITTED 2.
static void hear_states(cl_int last_state, cl_bool after_the_end) {
  cl_mem from = buffer_from(seed);
  cl_mem to = buffer_from(0);
  cl_event gate = user_event();
  cl_event copied;
  memset(heard, 0, sizeof heard);
  queue = new_queue(0);
  CHECK(clEnqueueCopyBuffer(queue, from, to, 0, 0, sizeof words, 1, &gate, &copied));
  if (after_the_end) {
    finish_gated(gate);
  }
  for (cl_int state = CL_COMPLETE; state <= last_state; state++) {
    CHECK(clSetEventCallback(copied, state, on_event, &heard[state]));
  }
  if (!after_the_end) {
    finish_gated(gate);
  }

  for (cl_int state = CL_COMPLETE; state <= last_state; state++) {
    TRYING(as_text("the callback for state %d", state));
    expect_one_call(&heard[state], copied);
    const cl_int status = heard[state].status;
    if (status > state || status < CL_COMPLETE) {
      WRONG(.subject = "the callback's status", .expected = decimal(state),
            .seen = decimal(status));
    }
  }
}

// case: complete
// title: CL_COMPLETE
static void on_complete(void) {
  hear_states(CL_COMPLETE, CL_FALSE);
}

// case: each-state
// title: CL_SUBMITTED and CL_RUNNING
// after: callbacks/complete
// needs: opencl_version >= 1.2
static void on_each_state(void) {
  hear_states(CL_SUBMITTED, CL_FALSE);
}

// case: late
// title: one set after the command has ended
// after: callbacks/complete
static void set_late(void) {
  hear_states(CL_COMPLETE, CL_TRUE);
}

// case: user-event
// title: that of a user event
static void on_user_event(void) {
  cl_event gate = user_event();
  memset(heard, 0, sizeof heard);
  CHECK(clSetEventCallback(gate, CL_COMPLETE, on_event, &heard[0]));
  expect_number("before the event is set, the number of calls", 0, heard[0].calls);
  CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
  expect_one_call(&heard[0], gate);
}

// case: buffer-destructor
// title: a buffer's destructors, last first
// clause: API, Retaining and Releasing Memory Objects
// fault-in: clSetMemObjectDestructorCallback
// workaround: Free host memory yourself, after clFinish and the last release.

// In place of a status, it records how many callbacks came before it.
static void CL_CALLBACK on_buffer(cl_mem buffer, void *user_data) {
  Heard *record = user_data;
  record->object = buffer;
  record->status = heard[0].calls + heard[1].calls;
  record->calls++;
}

static void buffer_destructor(void) {
  cl_mem buffer = buffer_from(seed);
  memset(heard, 0, sizeof heard);
  CHECK(clSetMemObjectDestructorCallback(buffer, on_buffer, &heard[0]));
  CHECK(clSetMemObjectDestructorCallback(buffer, on_buffer, &heard[1]));
  CHECK(clReleaseMemObject(buffer));
  expect_one_call(&heard[0], buffer);
  expect_one_call(&heard[1], buffer);
  if (heard[1].status != 0) {
    WRONG(.subject = "the order", .expected = "the last one set first", .seen = "it last");
  }
}

// case: context-destructor
// title: a context's destructor
// clause: API, Contexts: clSetContextDestructorCallback
// fault-in: clSetContextDestructorCallback
// workaround: Clean up yourself, after the last release.
// needs: opencl_version >= 3.0
static void CL_CALLBACK on_context(cl_context released, void *user_data) {
  Heard *record = user_data;
  record->object = released;
  record->calls++;
}

static void context_destructor(void) {
  cl_context second = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
  check_second_context(error);
  memset(heard, 0, sizeof heard);
  CHECK(clSetContextDestructorCallback(second, on_context, &heard[0]));
  CHECK(clReleaseContext(second));
  expect_one_call(&heard[0], second);
}

// case: build
// title: that of clBuildProgram
// clause: API, Building Program Executables
// fault-in: the callback of clBuildProgram
// workaround: Build without a callback.
static void CL_CALLBACK on_build(cl_program program, void *user_data) {
  Heard *record = user_data;
  record->object = program;
  record->calls++;
}

static void build_callback(void) {
  cl_program program = program_of(add_two_source);
  memset(heard, 0, sizeof heard);
  CHECK(clBuildProgram(program, 1, &device, "", on_build, &heard[0]));
  await_build(program, &heard[0].calls);
  expect_one_call(&heard[0], program);
  use_kernel(program, "add");
}

// probe: queue-order
// about: Orders commands by markers and barriers, and by wait lists in an out-of-order queue.
// clause: API, Markers, Barriers and Waiting for Events
// fault-in: the order of commands in a queue
// workaround: Use an in-order queue, and wait with clFinish.
// deep: yes
// after: events/wait-list
// impact: edge
// needs: opencl_version >= 1.1

// Enqueues two copies, of which the second needs the first. `separate` enqueues what keeps them in
// order, and gets the first one's event. Without it, a wait list does.
static void copy_twice(cl_command_queue_properties properties, void (*separate)(cl_event)) {
  cl_mem input = buffer_from(seed);
  cl_mem middle = buffer_from(0);
  cl_mem output = buffer_from(0);
  cl_event gate = user_event();
  cl_event first;
  cl_event second;
  queue = new_queue(properties);
  CHECK(clEnqueueCopyBuffer(queue, input, middle, 0, 0, sizeof words, 1, &gate, &first));
  if (separate != NULL) {
    separate(first);
    CHECK(clEnqueueCopyBuffer(queue, middle, output, 0, 0, sizeof words, 0, NULL, &second));
  } else {
    CHECK(clEnqueueCopyBuffer(queue, middle, output, 0, 0, sizeof words, 1, &first, &second));
  }
  expect_held_back(second);

  CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
  CHECK(clFinish(queue));
  expect_buffer_from(seed, output);
}

static cl_command_queue_properties out_of_order_if_supported(void) {
  cl_command_queue_properties supported = 0;
  CHECK(clGetDeviceInfo(device, CL_DEVICE_QUEUE_PROPERTIES, sizeof supported, &supported, NULL));
  return supported & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
}

// case: in-order
// title: an in-order queue behind a waiting command
// clause: API, Command-Queues
static void enqueue_nothing(cl_event first) {
  (void)first;
}

static void in_order(void) {
  copy_twice(0, enqueue_nothing);
}

// case: flush
// title: a flushed command ends without a wait
// clause: API, Flush and Finish
static void flush_alone(void) {
  cl_mem from = buffer_from(seed);
  cl_mem to = buffer_from(0);
  cl_event copied;
  CHECK(clEnqueueCopyBuffer(queue, from, to, 0, 0, sizeof words, 0, NULL, &copied));
  CHECK(clFlush(queue));
  const double end = now_ms() + 10000;
  while (status_of(copied) > CL_COMPLETE && now_ms() < end) {
    nap();
  }
  EXPECT_STATUS("the status after 10 s", CL_COMPLETE, status_of(copied));
}

// case: out-of-order
// title: a wait list in an out-of-order queue
// clause: API, Out-of-Order Execution of Kernels and Memory Object Commands
// needs: CL_DEVICE_QUEUE_PROPERTIES & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE
static void out_of_order(void) {
  copy_twice(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
}

// case: out-of-order-kernels
// title: a chain of kernels in an out-of-order queue
// clause: API, Out-of-Order Execution of Kernels and Memory Object Commands
// needs: CL_DEVICE_QUEUE_PROPERTIES & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE
// source: __kernel void add_five(__global uint *words) {
// source:   words[get_global_id(0)] += 5;
// source: }
static void out_of_order_kernels(void) {
  const size_t items = 64;
  const cl_uint launches = 20;
  cl_mem buffer = buffer_from(seed);
  cl_event gate = user_event();
  queue = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  set_memory_argument(0, buffer);
  cl_event previous = gate;
  for (cl_uint i = 0; i < launches; i++) {
    cl_event launched;
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 1, &previous, &launched));
    previous = launched;
  }
  CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
  CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof words, words, 1, &previous, NULL));
  expect_from(seed + 5 * launches, words);
}

// case: barrier
// title: clEnqueueBarrierWithWaitList, with and without a list
// fault-in: clEnqueueBarrierWithWaitList
// needs: opencl_version >= 1.2
static void barrier_for_all(cl_event first) {
  (void)first;
  CHECK(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL));
}

static void barrier_for_one(cl_event first) {
  CHECK(clEnqueueBarrierWithWaitList(queue, 1, &first, NULL));
}

static void barriers(void) {
  TRYING("without a list");
  copy_twice(out_of_order_if_supported(), barrier_for_all);
  TRYING("with a list");
  copy_twice(out_of_order_if_supported(), barrier_for_one);
}

// case: marker
// title: clEnqueueMarkerWithWaitList without a list
// fault-in: clEnqueueMarkerWithWaitList
// needs: opencl_version >= 1.2
static void marker_for_all(cl_event first) {
  (void)first;
  cl_event marked;
  CHECK(clEnqueueMarkerWithWaitList(queue, 0, NULL, &marked));
  expect_held_back(marked);
  CHECK(clEnqueueBarrierWithWaitList(queue, 1, &marked, NULL));
}

static void marker(void) {
  copy_twice(out_of_order_if_supported(), marker_for_all);
}

// case: old-marker-and-barrier
// title: clEnqueueMarker and clEnqueueBarrier, of OpenCL 1.1
// fault-in: clEnqueueMarker and clEnqueueBarrier
// workaround: Call the forms that take a wait list.
static void enqueue_old_pair(cl_event first) {
  (void)first;
  cl_event marked;
  CHECK(clEnqueueMarker(queue, &marked));
  expect_held_back(marked);
  CHECK(clEnqueueBarrier(queue));
}

static void old_marker_and_barrier(void) {
  copy_twice(out_of_order_if_supported(), enqueue_old_pair);
}

// case: old-wait
// title: clEnqueueWaitForEvents, of OpenCL 1.1
// fault-in: clEnqueueWaitForEvents
// workaround: Call clEnqueueBarrierWithWaitList instead.
// risky: yes
static void old_wait(void) {
  cl_mem from = buffer_from(seed);
  cl_mem to = buffer_from(0);
  cl_event copied;
  queue = new_queue(out_of_order_if_supported());
  CHECK(clEnqueueCopyBuffer(queue, from, to, 0, 0, sizeof words, 0, NULL, &copied));
  CHECK(clEnqueueWaitForEvents(queue, 1, &copied));
  expect_buffer_from(seed, to);
}
