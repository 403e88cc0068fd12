// Each mistake does no harm if the driver lets it through, and nothing is launched.

// probe: refusals
// about: Makes harmless mistakes in calls, and expects the error codes that the specification
//   names.
// fault-in: error codes for mistakes in calls
// workaround: Check your arguments yourself, and treat any error code as a refusal.
// note: wrong-error-code
// deep: yes
// impact: cosmetic
// needs: opencl_version >= 1.2

// case: buffers
// title: mistakes with buffers
// clause: API, Buffer Objects
static void buffer_mistakes(void) {
  cl_mem buffer = buffer_from(0);
  cl_mem hidden = clCreateBuffer(context, CL_MEM_HOST_NO_ACCESS, 64, NULL, &error);
  CHECK(error);

  clCreateBuffer(context, 0, 0, NULL, &error);
  EXPECT_STATUS("an empty buffer", CL_INVALID_BUFFER_SIZE, error);

  clCreateBuffer(context, 0, 64, words, &error);
  EXPECT_STATUS("a host pointer without a flag", CL_INVALID_HOST_PTR, error);

  clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 64, NULL, &error);
  EXPECT_STATUS("flags that exclude each other", CL_INVALID_VALUE, error);

  const cl_buffer_region too_long = {0, 2 * sizeof words};
  clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &too_long, &error);
  EXPECT_STATUS("a sub-buffer past the end", CL_INVALID_VALUE, error);

  error = clEnqueueCopyBuffer(queue, buffer, buffer, 0, 32, 64, 0, NULL, NULL);
  EXPECT_STATUS("a copy onto itself", CL_MEM_COPY_OVERLAP, error);

  error = clEnqueueReadBuffer(queue, hidden, CL_TRUE, 0, 64, words, 0, NULL, NULL);
  EXPECT_STATUS("a read that the flags forbid", CL_INVALID_OPERATION, error);

  error = clGetMemObjectInfo(buffer, CL_MEM_SIZE, 1, words, NULL);
  EXPECT_STATUS("too little room for an answer", CL_INVALID_VALUE, error);
  CHECK(clFinish(queue));
}

// case: kernels
// title: mistakes with kernels
// clause: API, Kernel Objects
// source: __kernel void add_given(__global uint *words, uint step, __global uint *maybe) {
// source:   words[get_global_id(0)] += step + (maybe ? 1000 : 0);
// source: }
static void kernel_mistakes(void) {
  const cl_uint value = 0;
  cl_program built = program_of_kernel();
  cl_program unbuilt = program_of("__kernel void add(int unused) {}");

  clCreateKernel(built, "no_such_kernel", &error);
  EXPECT_STATUS("a name that the program lacks", CL_INVALID_KERNEL_NAME, error);

  clCreateKernel(unbuilt, "add", &error);
  EXPECT_STATUS("a program that is not built", CL_INVALID_PROGRAM_EXECUTABLE, error);

  error = clSetKernelArg(kernel, 3, sizeof value, &value);
  EXPECT_STATUS("an argument past the last", CL_INVALID_ARG_INDEX, error);

  error = clSetKernelArg(kernel, 1, sizeof value / 2, &value);
  EXPECT_STATUS("a value that is too small", CL_INVALID_ARG_SIZE, error);
}

// case: events
// title: mistakes with events
// clause: API, Event Objects
static void event_mistakes(void) {
  cl_event gate = user_event();
  cl_mem buffer = buffer_from(0);
  cl_event done;
  cl_ulong stamp = 0;
  CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
  CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 64, words, 0, NULL, &done));

  error = clSetUserEventStatus(gate, CL_COMPLETE);
  EXPECT_STATUS("a user event set twice", CL_INVALID_OPERATION, error);

  error = clGetEventProfilingInfo(gate, CL_PROFILING_COMMAND_END, sizeof stamp, &stamp, NULL);
  EXPECT_STATUS("the time of a user event", CL_PROFILING_INFO_NOT_AVAILABLE, error);

  error = clGetEventProfilingInfo(done, CL_PROFILING_COMMAND_END, sizeof stamp, &stamp, NULL);
  EXPECT_STATUS("a time without profiling", CL_PROFILING_INFO_NOT_AVAILABLE, error);
}
