// Whether what a driver says in one place agrees with what it says or does in another.

// Local memory may include the driver's own and be rounded up, so only too little is wrong. The
// indexes depend on an argument, so the arrays must exist.
// probe: kernel-queries
// about: Asks how much local and private memory a kernel uses, for kernels where that is known. A
//   wrong answer is only a note.
// note: unreliable-kernel-query
// clause: API, Kernel Object Queries: clGetKernelWorkGroupInfo
// impact: cosmetic

static void expect_local_bytes(void) {
  cl_ulong bytes = 0;
  CHECK(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes, &bytes, NULL));
  if (bytes < 512) FAIL("CL_KERNEL_LOCAL_MEM_SIZE: expected at least 512, got %u\n", (cl_uint)bytes);
}

// case: local-array
// title: a local array
// source: __kernel void local_array(uint n, __global uint *out) {
// source:   __local uint array[128];
// source:   array[(get_local_id(0) + n) % 128] = out[0];
// source:   barrier(CLK_LOCAL_MEM_FENCE);
// source:   out[get_global_id(0)] = array[n % 128];
// source: }
static void local_array(void) { expect_local_bytes(); }

// case: local-argument
// title: a local argument
// source: __kernel void local_argument(__local uint *array, uint n, __global uint *out) {
// source:   array[(get_local_id(0) + n) % 128] = out[0];
// source:   barrier(CLK_LOCAL_MEM_FENCE);
// source:   out[get_global_id(0)] = array[n % 128];
// source: }
static void local_argument(void) {
  CHECK(clSetKernelArg(kernel, 0, 512, NULL));
  expect_local_bytes();
}

// The figure is only a minimum, so any is legal. There must be one.
// case: private-array
// title: a private array
// source: __kernel void private_array(uint n, __global uint *out) {
// source:   uint array[1024];
// source:   for (uint i = 0; i < 1024; i++) array[(i ^ n) % 1024] = out[i];
// source:   out[0] = array[n % 1024];
// source: }
// needs: opencl_version >= 1.1
static void private_array(void) {
  cl_ulong bytes = CL_ULONG_MAX;
  CHECK(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_PRIVATE_MEM_SIZE, sizeof bytes, &bytes, NULL));
  if (bytes == CL_ULONG_MAX) FAIL("CL_KERNEL_PRIVATE_MEM_SIZE: expected a size, got none\n");
}

// probe: limit-errors
// about: Creates a buffer and an image just past their limits, never uses them, and expects the
//   error codes that the specification names. Anything else is only a note.
// note: wrong-error-code
// impact: cosmetic

static void expect_refusal(cl_mem object, cl_int wanted, const char *name) {
  if (error == wanted) return;
  if (!object) FAIL("expected %s (%d), got %d\n", name, wanted, error);
  clReleaseMemObject(object);
  FAIL("expected %s (%d), got an object\n", name, wanted);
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
// needs: CL_DEVICE_IMAGE_SUPPORT and CL_DEVICE_IMAGE2D_MAX_WIDTH > 0 and CL_DEVICE_IMAGE2D_MAX_WIDTH < 0x400000
static void too_wide_image(void) {
  const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
  cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_height = 1};
  char version[1024] = "";
  CHECK(clGetDeviceInfo(device, CL_DEVICE_VERSION, sizeof version, version, NULL));
  CHECK(clGetDeviceInfo(device, CL_DEVICE_IMAGE2D_MAX_WIDTH, sizeof(size_t), &shape.image_width, NULL));
  shape.image_width++;
  cl_mem image = strcmp(version, "OpenCL 1.2") >= 0 ? clCreateImage(context, CL_MEM_READ_ONLY, &format, &shape, NULL, &error)
      : clCreateImage2D(context, CL_MEM_READ_ONLY, &format, shape.image_width, 1, 0, NULL, &error);
  expect_refusal(image, CL_INVALID_IMAGE_SIZE, "CL_INVALID_IMAGE_SIZE");
}
