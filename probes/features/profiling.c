// The host's clock brackets each launch, so a busy machine widens the bounds and never fails them.

// probe: profiling-timer
// about: Runs kernels a known time apart. Their timestamps must agree with the host's clock to a
//   quarter.
// clause: API, Profiling Operations on Memory Objects and Kernels
// fault-in: clGetEventProfilingInfo
// workaround: Time kernels on the host, around clFinish.
// wrong-means: other
// impact: edge
// needs: CL_DEVICE_QUEUE_PROPERTIES & CL_QUEUE_PROFILING_ENABLE
// source: __kernel void idle(uint unused) {}

// A launch, with the host's clock in ms before it was enqueued and after it had ended.
typedef struct {
  double before;
  double after;
  cl_event event;
} TimedLaunch;

static TimedLaunch timed_launch(void) {
  const size_t items = 1;
  TimedLaunch timed = {.before = now_ms()};
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, &timed.event));
  CHECK(clFinish(queue));
  timed.after = now_ms();
  return timed;
}

// The first launch may include a compilation, so it is not measured.
static void warm_up(void) {
  queue = new_queue(CL_QUEUE_PROFILING_ENABLE);
  CHECK(clSetKernelArg(kernel, 0, sizeof seed, &seed));
  timed_launch();
}

// case: interval
// title: the time between two kernels

// Twenty ticks of the timer, which can be as coarse as the system's, and from 40 ms to 1 s.
static double pause_ms(void) {
  size_t tick_ns = 0;
  CHECK(clGetDeviceInfo(device, CL_DEVICE_PROFILING_TIMER_RESOLUTION, sizeof tick_ns, &tick_ns,
                        NULL));
  const double twenty_ticks = 20 * (double)tick_ns / 1e6;
  if (twenty_ticks < 40) {
    return 40;
  }
  return twenty_ticks < 1000 ? twenty_ticks : 1000;
}

static void interval(void) {
  warm_up();
  const TimedLaunch first = timed_launch();
  const cl_ulong first_end = timestamp_of(first.event, CL_PROFILING_COMMAND_END);
  wait_ms(pause_ms());
  const TimedLaunch second = timed_launch();
  const cl_ulong second_end = timestamp_of(second.event, CL_PROFILING_COMMAND_END);

  const double seen = ms_between(first_end, second_end);
  const double least = second.before - first.after;
  const double most = second.after - first.before;
  if (seen < least / 1.25 - 2 || seen > most * 1.25 + 2) {
    WRONG(.expected = as_text("%.0f ms", least), .seen = as_text("%.3g ms", seen));
  }
}

// case: duration
// title: the time that one kernel takes
static void duration(void) {
  warm_up();
  const TimedLaunch timed = timed_launch();
  const cl_ulong start = timestamp_of(timed.event, CL_PROFILING_COMMAND_START);
  const cl_ulong end = timestamp_of(timed.event, CL_PROFILING_COMMAND_END);

  const double seen = ms_between(start, end);
  const double most = timed.after - timed.before;
  if (seen < 0 || seen > most * 1.25 + 2) {
    WRONG(.expected = as_text("at most %.3g ms", most), .seen = as_text("%.3g ms", seen));
  }
}
