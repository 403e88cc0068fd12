// Each mistake does no harm if the driver lets it through, and nothing is launched.

// probe: refusals
// about: Makes harmless mistakes in calls, and expects the error codes that the specification names.
// note: wrong-error-code
// deep: yes
// impact: cosmetic
// needs: opencl_version >= 1.2

#define EXPECT_ERROR(what, code, status) ((error = (status)) != code ? WRONG("%s: expected %s (%d), got %d\n", what, #code, code, error) : (void)0)

// case: buffers
// title: mistakes with buffers
// clause: API, Buffer Objects
static void buffer_mistakes(void) {
  cl_mem buffer = buffer_from(0), hidden = clCreateBuffer(context, CL_MEM_HOST_NO_ACCESS, 64, NULL, &error);
  cl_int status = (CHECK(error), 0);
  EXPECT_ERROR("an empty buffer", CL_INVALID_BUFFER_SIZE, (clCreateBuffer(context, 0, 0, NULL, &status), status));
  EXPECT_ERROR("a host pointer without a flag", CL_INVALID_HOST_PTR, (clCreateBuffer(context, 0, 64, words, &status), status));
  EXPECT_ERROR("flags that exclude each other", CL_INVALID_VALUE, (clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 64, NULL, &status), status));
  EXPECT_ERROR("a sub-buffer past the end", CL_INVALID_VALUE, (clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 512}, &status), status));
  EXPECT_ERROR("a copy onto itself", CL_MEM_COPY_OVERLAP, clEnqueueCopyBuffer(queue, buffer, buffer, 0, 32, 64, 0, NULL, NULL));
  EXPECT_ERROR("a read that the flags forbid", CL_INVALID_OPERATION, clEnqueueReadBuffer(queue, hidden, CL_TRUE, 0, 64, words, 0, NULL, NULL));
  EXPECT_ERROR("too little room for an answer", CL_INVALID_VALUE, clGetMemObjectInfo(buffer, CL_MEM_SIZE, 1, words, NULL));
  CHECK(clFinish(queue));
}

// case: kernels
// title: mistakes with kernels
// clause: API, Kernel Objects
// source: __kernel void add_given(__global uint *words, uint step, __global uint *maybe) { words[get_global_id(0)] += step + (maybe ? 1000 : 0); }
static void kernel_mistakes(void) {
  cl_program program = its_program(), unbuilt = program_of("__kernel void add(int unused) {}");
  cl_int status = 0;
  EXPECT_ERROR("a name that the program lacks", CL_INVALID_KERNEL_NAME, (clCreateKernel(program, "no_such_kernel", &status), status));
  EXPECT_ERROR("a program that is not built", CL_INVALID_PROGRAM_EXECUTABLE, (clCreateKernel(unbuilt, "add", &status), status));
  EXPECT_ERROR("an argument past the last", CL_INVALID_ARG_INDEX, clSetKernelArg(kernel, 3, 4, words));
  EXPECT_ERROR("a value that is too small", CL_INVALID_ARG_SIZE, clSetKernelArg(kernel, 1, 2, words));
}

// case: events
// title: mistakes with events
// clause: API, Event Objects
static void event_mistakes(void) {
  cl_event gate = user_event(), done;
  cl_ulong stamp;
  cl_mem buffer = buffer_from(0);
  CHECK(clSetUserEventStatus(gate, CL_COMPLETE)), CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 64, words, 0, NULL, &done));
  EXPECT_ERROR("a user event set twice", CL_INVALID_OPERATION, clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_ERROR("the time of a user event", CL_PROFILING_INFO_NOT_AVAILABLE, clGetEventProfilingInfo(gate, CL_PROFILING_COMMAND_END, 8, &stamp, NULL));
  EXPECT_ERROR("a time without profiling", CL_PROFILING_INFO_NOT_AVAILABLE, clGetEventProfilingInfo(done, CL_PROFILING_COMMAND_END, 8, &stamp, NULL));
}
