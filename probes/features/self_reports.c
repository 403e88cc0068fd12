// Whether what a driver says in one place agrees with what it says or does in another.

// The indexes depend on an argument, so the arrays must exist.
// probe: kernel-queries
// about: Asks how much local and private memory a kernel uses, for kernels where that is known. A
//   wrong answer is only a note.
// fault-in: clGetKernelWorkGroupInfo
// note: unreliable-kernel-query
// clause: API, Kernel Object Queries: clGetKernelWorkGroupInfo
// impact: cosmetic

// The figure may include the driver's own memory and be rounded up, so only too little is wrong.
static void expect_local_bytes(cl_ulong least) {
  cl_ulong bytes = 0;
  CHECK(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes, &bytes,
                                 NULL));
  if (bytes < least) {
    WRONG(.subject = "CL_KERNEL_LOCAL_MEM_SIZE", .expected = as_text("at least %u", (cl_uint)least),
          .seen = decimal((cl_long)bytes));
  }
}

// case: local-array
// title: a local array
// source: __kernel void local_array(uint n, __global uint *out) {
// source:   __local uint array[128];
// source:   array[(get_local_id(0) + n) % 128] = out[0];
// source:   barrier(CLK_LOCAL_MEM_FENCE);
// source:   out[get_global_id(0)] = array[n % 128];
// source: }
static void local_array(void) {
  expect_local_bytes(128 * sizeof(cl_uint));
}

// case: local-argument
// title: a local argument
// source: __kernel void local_argument(__local uint *array, uint n, __global uint *out) {
// source:   array[(get_local_id(0) + n) % 128] = out[0];
// source:   barrier(CLK_LOCAL_MEM_FENCE);
// source:   out[get_global_id(0)] = array[n % 128];
// source: }
static void local_argument(void) {
  const size_t bytes = 128 * sizeof(cl_uint);
  CHECK(clSetKernelArg(kernel, 0, bytes, NULL));
  expect_local_bytes(bytes);
}

// case: private-array
// title: a private array
// needs: opencl_version >= 1.1
// source: __kernel void private_array(uint n, __global uint *out) {
// source:   uint array[1024];
// source:   for (uint i = 0; i < 1024; i++) {
// source:     array[(i ^ n) % 1024] = out[i];
// source:   }
// source:   out[0] = array[n % 1024];
// source: }

// The figure is a minimum and may leave the array out, so only too much is wrong.
static void private_array(void) {
  cl_ulong bytes = CL_ULONG_MAX;
  CHECK(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_PRIVATE_MEM_SIZE, sizeof bytes, &bytes,
                                 NULL));
  if (bytes > 64 * 4096) {
    WRONG(.subject = "CL_KERNEL_PRIVATE_MEM_SIZE",
          .expected = "near the array's 4096 bytes, or less", .seen = decimal((cl_long)bytes));
  }
}

// probe: limit-errors
// about: Creates a buffer and an image just past their limits, never uses them, and expects the
//   error codes that the specification names. Anything else is only a note.
// fault-in: clCreateBuffer and clCreateImage past a limit
// note: wrong-error-code
// impact: cosmetic

// `object` and `error` are what the call gave.
static void expect_refusal(cl_mem object, cl_int expected, const char *name) {
  if (error != expected && object != NULL) {
    clReleaseMemObject(object);
    FAIL(.expected = as_text("%s (%d)", name, expected), .seen = "an object");
  }
  expect_status(NULL, expected, name, error);
}

// From OpenCL 1.1 to 2.2 a driver may accept such a buffer.
// case: buffer
// title: a buffer one byte too large
// clause: API, Creating Buffer Objects
// needs: opencl_version >= 3.0 and CL_DEVICE_MAX_MEM_ALLOC_SIZE >= 0x100000
// memory: {CL_DEVICE_MAX_MEM_ALLOC_SIZE}
static void too_large_buffer(void) {
  cl_ulong most = 0;
  CHECK(clGetDeviceInfo(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof most, &most, NULL));
  cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, most + 1, NULL, &error);
  expect_refusal(buffer, CL_INVALID_BUFFER_SIZE, "CL_INVALID_BUFFER_SIZE");
}

// case: image
// title: an image one pixel too wide
// clause: API, Creating Image Objects
// needs: CL_DEVICE_IMAGE_SUPPORT and CL_DEVICE_IMAGE2D_MAX_WIDTH > 0
//   and CL_DEVICE_IMAGE2D_MAX_WIDTH < 0x400000
static void too_wide_image(void) {
  char version[1024] = "";
  size_t widest = 0;
  CHECK(clGetDeviceInfo(device, CL_DEVICE_VERSION, sizeof version, version, NULL));
  CHECK(clGetDeviceInfo(device, CL_DEVICE_IMAGE2D_MAX_WIDTH, sizeof widest, &widest, NULL));
  cl_mem image = NULL;
  if (strcmp(version, "OpenCL 1.2") >= 0) {
    const cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = widest + 1, .image_height = 1};
    image = clCreateImage(context, CL_MEM_READ_ONLY, &rgba_bytes, &shape, NULL, &error);
  } else {
    image = clCreateImage2D(context, CL_MEM_READ_ONLY, &rgba_bytes, widest + 1, 1, 0, NULL, &error);
  }
  expect_refusal(image, CL_INVALID_IMAGE_SIZE, "CL_INVALID_IMAGE_SIZE");
}
