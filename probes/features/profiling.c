// The host's clock brackets each launch, so a busy machine widens the bounds and never fails them.
// A first launch is not measured, since it may include a compilation.

// probe: profiling-timer
// about: Runs kernels a known time apart. Their timestamps must agree with the host's clock to a
//   quarter.
// clause: API, Profiling Operations on Memory Objects and Kernels
// impact: edge
// needs: CL_DEVICE_QUEUE_PROPERTIES & CL_QUEUE_PROFILING_ENABLE
// source: __kernel void idle(uint unused) {}

// The pause is long against the timer's resolution, which can be as coarse as the system's tick.
// case: interval
// title: the time between two kernels
static void interval(void) {
  size_t tick = 0;
  cl_ulong end[3];
  cl_event event;
  CHECK(clGetDeviceInfo(device, CL_DEVICE_PROFILING_TIMER_RESOLUTION, sizeof tick, &tick, NULL));
  double before[3], after[3], pause = tick < 2e6 ? 40 : tick < 5e7 ? tick / 5e4 : 1000;
  cl_command_queue timed = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &error);
  CHECK(error), CHECK(clSetKernelArg(kernel, 0, sizeof seed, &seed));
  for (int i = 0; i < 3; i++) {
    do before[i] = now(); while (i == 2 && before[2] < after[1] + pause);
    CHECK(clEnqueueNDRangeKernel(timed, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, &event)), CHECK(clFinish(timed));
    after[i] = now();
    CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end[i], &end[i], NULL));
  }
  double apart = (cl_long)(end[2] - end[1]) / 1e6, least = before[2] - after[1], most = after[2] - before[1];
  if (apart < least / 1.25 - 2 || apart > most * 1.25 + 2) FAIL("expected %.0f ms, got %.3g ms\n", least, apart);
}

// case: duration
// title: the time that one kernel takes
static void duration(void) {
  cl_ulong start, end;
  cl_event event;
  cl_command_queue timed = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &error);
  CHECK(error), CHECK(clSetKernelArg(kernel, 0, sizeof seed, &seed));
  double before = 0;
  for (int i = 0; i < 2; i++) {
    before = now();
    CHECK(clEnqueueNDRangeKernel(timed, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, &event)), CHECK(clFinish(timed));
  }
  double most = now() - before;
  CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
  CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
  double took = (cl_long)(end - start) / 1e6;
  if (took < 0 || took > most * 1.25 + 2) FAIL("expected at most %.3g ms, got %.3g ms\n", most, took);
}
