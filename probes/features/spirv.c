// probe: spir-v
// about: Where the device takes SPIR-V: builds and runs a tiny SPIR-V 1.0 module.
// clause: API, Creating Program Objects: clCreateProgramWithIL
// impact: edge
// needs: spirv

// An instruction starts with its length and its opcode. In order: the capabilities Addresses and
// Kernel, the memory model, the entry point "k", the source language, the types void, uint, a global
// pointer and the function's, then the function, its two parameters, a label, a store and the return.
static cl_uint module[] = { /* __kernel void k(uint value, __global uint *out) { *out = value; } */
    0x07230203, 0x10000, 0, 9, 0, 0x20011, 4, 0x20011, 6, 0x3000e, 2, 2, 0x4000f, 6, 5, 'k', 0x30003, 3, 102000, 0x20013, 1,
    0x40015, 2, 32, 0, 0x40020, 3, 5, 2, 0x50021, 4, 1, 2, 3, 0x50036, 1, 5, 0, 4, 0x30037, 2, 6, 0x30037, 3, 7, 0x200f8, 8,
    0x5003e, 7, 6, 2, 4, 0x100fd, 0x10038};

static void run_module(cl_program program) {
  cl_uint got = 0;
  CHECK(error), CHECK(clBuildProgram(program, 1, &device, "", NULL, NULL));
  cl_kernel k = clCreateKernel(program, "k", &error);
  CHECK(error);
  cl_mem out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof got, &got, &error);
  CHECK(error), CHECK(clSetKernelArg(k, 0, sizeof seed, &seed)), CHECK(clSetKernelArg(k, 1, sizeof out, &out));
  CHECK(clEnqueueNDRangeKernel(queue, k, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL)), CHECK(clFinish(queue));
  CHECK(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof got, &got, 0, NULL, NULL));
  if (got != seed) FAIL("the value: expected %#x, got %#x\n", seed, got);
}

// case: core
// title: a store
// needs: opencl_version >= 2.1
static void core(void) {
  CHECK(clGetDeviceInfo(device, CL_DEVICE_ADDRESS_BITS, 4, &module[10], NULL)), module[10] /= 32;
  run_module(clCreateProgramWithIL(context, module, sizeof module, &error));
}

// case: extension
// title: a store, through cl_khr_il_program
// needs: opencl_version < 2.1
static void extension(void) {
  union { void *address; cl_program (CL_API_CALL *create)(cl_context, const void *, size_t, cl_int *); } khr;
  cl_platform_id platform;
  CHECK(clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL));
  CHECK(clGetDeviceInfo(device, CL_DEVICE_ADDRESS_BITS, 4, &module[10], NULL)), module[10] /= 32;
  khr.address = clGetExtensionFunctionAddressForPlatform(platform, "clCreateProgramWithILKHR");
  khr.address ? run_module(khr.create(context, module, sizeof module, &error)) : FAIL("the function: expected one, got NULL\n");
}
