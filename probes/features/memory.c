// Other ways than a plain buffer to give a kernel memory.

// probe: svm
// about: Has a kernel copy within shared virtual memory, coarse- and fine-grained as advertised.
// clause: API, Shared Virtual Memory
// impact: edge
// source: __kernel void copy_up(__global uint *words) { words[64 + get_global_id(0)] = words[get_global_id(0)]; }

// case: coarse-grained
// needs: CL_DEVICE_SVM_CAPABILITIES & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER
static void coarse_grained(void) {
  cl_uint *shared = clSVMAlloc(context, CL_MEM_READ_WRITE, 512, 0);
  if (!shared) FAIL("clSVMAlloc: expected memory, got NULL\n");
  CHECK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, shared, 512, 0, NULL, NULL));
  for (cl_uint i = 0; i < 128; i++) shared[i] = seed + i;
  CHECK(clEnqueueSVMUnmap(queue, shared, 0, NULL, NULL)), CHECK(clSetKernelArgSVMPointer(kernel, 0, shared));
  launch(64);
  CHECK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, shared, 512, 0, NULL, NULL));
  expect_from(seed, shared + 64);
  CHECK(clEnqueueSVMUnmap(queue, shared, 0, NULL, NULL)), CHECK(clFinish(queue));
}

// Fine-grained memory is promised to work without mapping, so it gets none.
// case: fine-grained
// needs: CL_DEVICE_SVM_CAPABILITIES & CL_DEVICE_SVM_FINE_GRAIN_BUFFER
static void fine_grained(void) {
  cl_uint *shared = clSVMAlloc(context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, 512, 0);
  if (!shared) FAIL("clSVMAlloc: expected memory, got NULL\n");
  for (cl_uint i = 0; i < 128; i++) shared[i] = seed + i;
  CHECK(clSetKernelArgSVMPointer(kernel, 0, shared));
  launch(64);
  expect_from(seed, shared + 64);
}

// probe: sub-buffer-alignment
// about: Has a kernel read a sub-buffer that starts at CL_DEVICE_MEM_BASE_ADDR_ALIGN.

// The origin is the alignment itself, an odd multiple, so that no stricter one would do. The host's
// copy is never freed, since Clover reads it again to make the sub-buffer.
// case: read
// title: at the reported alignment
// clause: API, Creating Buffer Objects: clCreateSubBuffer
// needs: opencl_version >= 1.1 and not CL_DEVICE_MEM_BASE_ADDR_ALIGN & 31
// needs: CL_DEVICE_MEM_BASE_ADDR_ALIGN > 0 and CL_DEVICE_MEM_BASE_ADDR_ALIGN <= 0x800000
// source: __kernel void first_and_last(__global uint *in, __global uint *out) { out[0] = in[0], out[1] = in[63]; }
static void read_sub_buffer(void) {
  static cl_uint all[(1 << 18) + 64], bits, got[2];
  CHECK(clGetDeviceInfo(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof bits, &bits, NULL));
  for (cl_uint i = 0; i < 64; i++) all[bits / 32 + i] = seed + i;
  cl_mem whole = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bits / 8 + 256, all, &error);
  CHECK(error);
  cl_mem part = clCreateSubBuffer(whole, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){bits / 8, 256}, &error);
  CHECK(error);
  cl_mem out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof got, (cl_uint[2]){0}, &error);
  CHECK(error), CHECK(clSetKernelArg(kernel, 0, sizeof part, &part)), CHECK(clSetKernelArg(kernel, 1, sizeof out, &out));
  launch(1);
  CHECK(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof got, got, 0, NULL, NULL));
  if (got[0] != seed || got[1] != seed + 63) FAIL("the ends: expected %#x %#x, got %#x %#x\n", seed, seed + 63, got[0], got[1]);
}
