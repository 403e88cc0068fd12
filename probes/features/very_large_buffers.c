// A driver may fill with a kernel, which faults a GPU if it gets the address wrong.
// probe: large-fills
// about: Fills a buffer with patterns of 1, 2 and 16 bytes, at offsets past 2 and 4 GiB and over
//   a length of more than 4 GiB.
// clause: API, Filling Buffer Objects
// deep: yes
// impact: edge
// needs: opencl_version >= 1.2

static void fill_at(size_t at) {
  cl_mem little = modelled_buffer(), large = clCreateBuffer(context, 0, at + 4096, NULL, &error);
  if (!error) error = clEnqueueWriteBuffer(queue, large, CL_TRUE, at, 1024, model, 0, NULL, NULL);
  if (error <= CL_MEM_OBJECT_ALLOCATION_FAILURE && error >= CL_OUT_OF_HOST_MEMORY) SKIP("the device has no room for the buffer now\n");
  for (unsigned size = (CHECK(error), 1); size <= 16; size *= size == 1 ? 2 : 8) {
    cl_uchar got[1024] = {0};
    for (unsigned i = 0; i < 96; i++) model[32 * size + i] = fresh[i % size];
    TRYING("a pattern of %u bytes", size), CHECK(clEnqueueFillBuffer(queue, large, fresh, size, at + 32 * size, 96, 0, NULL, NULL));
    CHECK(clFinish(queue)), CHECK(clEnqueueReadBuffer(queue, large, CL_TRUE, at, 1024, got, 0, NULL, NULL)), expect_bytes(model, got, 1024);
  }
  CHECK(clReleaseMemObject(large)), CHECK(clReleaseMemObject(little));
}

// case: past-64-kib
// title: past 64 KiB
// after: buffer-transfers/fill
static void fill_past_64_kib(void) { fill_at(0x10000); }

// A processor would take seconds to touch so much memory.
// case: over-4-gib
// title: a length of over 4 GiB
// after: large-fills/past-64-kib
// needs: CL_DEVICE_MAX_MEM_ALLOC_SIZE >= 0x100001000 and not cpu
// memory: 0x100001000
static void fill_over_4_gib(void) {
  cl_mem little = modelled_buffer(), large = clCreateBuffer(context, 0, memory_bytes, NULL, &error);
  if (!error) error = clEnqueueWriteBuffer(queue, large, CL_TRUE, memory_bytes - 1024, 1024, model, 0, NULL, NULL);
  if (error <= CL_MEM_OBJECT_ALLOCATION_FAILURE && error >= CL_OUT_OF_HOST_MEMORY) SKIP("the device has no room for the buffer now\n");
  CHECK(error), memset(model, *fresh, 1000), CHECK(clEnqueueFillBuffer(queue, large, model, 1, 0, memory_bytes - 24, 0, NULL, NULL));
  CHECK(clEnqueueReadBuffer(queue, large, CL_TRUE, memory_bytes - 1024, 1024, fresh, 0, NULL, NULL));
  TRYING("the last 1,024 bytes"), expect_bytes(model, fresh, 1024), CHECK(clReleaseMemObject(large)), CHECK(clReleaseMemObject(little));
}

// case: past-2-gib
// title: past 2 GiB
// after: large-fills/over-4-gib
// workaround: Use a pattern of 4 bytes.
// risky: yes
// needs: CL_DEVICE_MAX_MEM_ALLOC_SIZE >= 0x80001000
// memory: 0x80001000
static void fill_past_2_gib(void) { fill_at(0x80000000); }

// case: past-4-gib
// title: past 4 GiB
// after: large-fills/past-2-gib
// risky: yes
// needs: CL_DEVICE_MAX_MEM_ALLOC_SIZE >= 0x100001000
// memory: 0x100001000
static void fill_past_4_gib(void) { fill_at((size_t)0x100000000); }
