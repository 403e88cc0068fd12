// Other ways than a plain buffer to give a kernel memory.

// probe: svm
// about: Has a kernel copy within shared virtual memory, coarse- and fine-grained as advertised.
// clause: API, Shared Virtual Memory
// fault-in: clSVMAlloc
// workaround: Use buffers in place of shared virtual memory.
// impact: edge
// source: __kernel void copy_up(__global uint *words) {
// source:   words[64 + get_global_id(0)] = words[get_global_id(0)];
// source: }

// case: coarse-grained
// needs: CL_DEVICE_SVM_CAPABILITIES & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER
static void coarse_grained(void) {
  const size_t bytes = 128 * sizeof(cl_uint);
  cl_uint *shared = new_shared_memory(CL_MEM_READ_WRITE, bytes);
  CHECK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, shared, bytes, 0, NULL, NULL));
  for (cl_uint i = 0; i < 128; i++) {
    shared[i] = seed + i;
  }
  CHECK(clEnqueueSVMUnmap(queue, shared, 0, NULL, NULL));

  CHECK(clSetKernelArgSVMPointer(kernel, 0, shared));
  launch(64);

  CHECK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, shared, bytes, 0, NULL, NULL));
  expect_from(seed, shared + 64);
  CHECK(clEnqueueSVMUnmap(queue, shared, 0, NULL, NULL));
  CHECK(clFinish(queue));
}

// case: fine-grained
// needs: CL_DEVICE_SVM_CAPABILITIES & CL_DEVICE_SVM_FINE_GRAIN_BUFFER

// Fine-grained memory must work without being mapped.
static void fine_grained(void) {
  const size_t bytes = 128 * sizeof(cl_uint);
  cl_uint *shared = new_shared_memory(CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, bytes);
  for (cl_uint i = 0; i < 128; i++) {
    shared[i] = seed + i;
  }
  CHECK(clSetKernelArgSVMPointer(kernel, 0, shared));
  launch(64);
  expect_from(seed, shared + 64);
}

// probe: sub-buffer-alignment
// about: Has a kernel read a sub-buffer that starts at CL_DEVICE_MEM_BASE_ADDR_ALIGN.
// fault-in: clCreateSubBuffer at the reported alignment
// workaround: Start sub-buffers at a multiple of 4 KiB, or pass an offset to the kernel.

// case: read
// title: at the reported alignment
// clause: API, Creating Buffer Objects: clCreateSubBuffer
// needs: opencl_version >= 1.1 and not CL_DEVICE_MEM_BASE_ADDR_ALIGN & 31
// needs: CL_DEVICE_MEM_BASE_ADDR_ALIGN > 0 and CL_DEVICE_MEM_BASE_ADDR_ALIGN <= 0x800000
// source: __kernel void first_and_last(__global uint *in, __global uint *out) {
// source:   out[0] = in[0];
// source:   out[1] = in[63];
// source: }

// The origin is the alignment itself, an odd multiple, so that no stricter one would do.
static void read_sub_buffer(void) {
  // It is never freed, since Clover reads it again to make the sub-buffer.
  static cl_uint contents[(1 << 18) + 64];
  const cl_buffer_region region = {base_alignment(), 64 * sizeof(cl_uint)};
  for (cl_uint i = 0; i < 64; i++) {
    contents[region.origin / sizeof(cl_uint) + i] = seed + i;
  }
  cl_mem whole = buffer_of(contents, region.origin + region.size);
  cl_mem part =
      clCreateSubBuffer(whole, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, &error);
  CHECK(error);

  cl_uint ends[2] = {0, 0};
  cl_mem out = buffer_of(ends, sizeof ends);
  set_memory_argument(0, part);
  set_memory_argument(1, out);
  launch(1);
  CHECK(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof ends, ends, 0, NULL, NULL));
  expect_word("the ends, the first word", seed, ends[0]);
  expect_word("the ends, the last word", seed + 63, ends[1]);
}
