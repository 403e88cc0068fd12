// probe: spir-v
// about: Where the device takes SPIR-V: builds and runs a tiny SPIR-V 1.0 module.
// clause: API, Creating Program Objects: clCreateProgramWithIL
// fault-in: clCreateProgramWithIL
// workaround: Build from OpenCL C source on this device.
// impact: edge
// needs: spirv

// __kernel void k(uint value, __global uint *out) { *out = value; }
static cl_uint module[] = {
    0x07230203, 0x10000, 0,      9,   0,  // SPIR-V 1.0, with ids under 9
    0x20011,    4,                        // OpCapability Addresses
    0x20011,    6,                        // OpCapability Kernel
    0x3000e,    2,       2,               // OpMemoryModel Physical64 OpenCL
    0x4000f,    6,       5,      'k',     // OpEntryPoint Kernel %5 "k"
    0x30003,    3,       102000,          // OpSource OpenCL_C 102000
    0x20013,    1,                        // %1 = OpTypeVoid
    0x40015,    2,       32,     0,       // %2 = OpTypeInt 32 0
    0x40020,    3,       5,      2,       // %3 = OpTypePointer CrossWorkgroup %2
    0x50021,    4,       1,      2,   3,  // %4 = OpTypeFunction %1 %2 %3
    0x50036,    1,       5,      0,   4,  // %5 = OpFunction %1 None %4
    0x30037,    2,       6,               // %6 = OpFunctionParameter %2
    0x30037,    3,       7,               // %7 = OpFunctionParameter %3
    0x200f8,    8,                        // %8 = OpLabel
    0x5003e,    7,       6,      2,   4,  // OpStore %7 %6 Aligned 4
    0x100fd,                              // OpReturn
    0x10038,                              // OpFunctionEnd
};

// In OpMemoryModel, Physical32 is 1 and Physical64 is 2.
static void set_addressing_model(void) {
  cl_uint bits = 0;
  CHECK(clGetDeviceInfo(device, CL_DEVICE_ADDRESS_BITS, sizeof bits, &bits, NULL));
  module[10] = bits / 32;
}

static void expect_store(cl_program program) {
  build(program, "");
  use_kernel(program, "k");
  cl_uint stored = 0;
  cl_mem out = buffer_of(&stored, sizeof stored);
  CHECK(clSetKernelArg(kernel, 0, sizeof seed, &seed));
  set_memory_argument(1, out);
  launch(1);
  CHECK(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof stored, &stored, 0, NULL, NULL));
  expect_word("the value", seed, stored);
}

// case: core
// title: a store
// needs: opencl_version >= 2.1
static void core(void) {
  set_addressing_model();
  cl_program program = clCreateProgramWithIL(context, module, sizeof module, &error);
  CHECK(error);
  expect_store(program);
}

// case: extension
// title: a store, through cl_khr_il_program
// needs: opencl_version < 2.1
static void extension(void) {
  cl_program(CL_API_CALL * create_program)(cl_context, const void *, size_t, cl_int *) = NULL;
  set_addressing_model();
  find_function(&create_program, "clCreateProgramWithILKHR");
  cl_program program = create_program(context, module, sizeof module, &error);
  CHECK(error);
  expect_store(program);
}
