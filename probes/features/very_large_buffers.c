// A driver may fill with a kernel, which faults a GPU if it gets the address wrong.
// probe: large-fills
// about: Fills a buffer with patterns of 1, 2 and 16 bytes, at offsets past 2 and 4 GiB and over
//   a length of more than 4 GiB.
// clause: API, Filling Buffer Objects
// fault-in: clEnqueueFillBuffer on a large buffer
// workaround: Fill the buffer with a kernel.
// impact: edge
// needs: opencl_version >= 1.2

static void fill_at(size_t offset) {
  const size_t pattern_sizes[] = {1, 2, 16};
  const size_t bytes = 96;
  cl_mem large = large_buffer(offset + 4096, offset);
  for (size_t i = 0; i < COUNT(pattern_sizes); i++) {
    const size_t pattern_size = pattern_sizes[i];
    const size_t start = 32 * pattern_size;
    TRYING(as_text("a pattern of %zu bytes", pattern_size));
    CHECK(clEnqueueFillBuffer(queue, large, fresh, pattern_size, offset + start, bytes, 0, NULL,
                              NULL));
    CHECK(clFinish(queue));
    for (size_t byte = 0; byte < bytes; byte++) {
      model[start + byte] = fresh[byte % pattern_size];
    }
    expect_model_at(large, offset);
  }
  CHECK(clReleaseMemObject(large));
}

// case: past-64-kib
// title: past 64 KiB
// after: buffer-transfers/fill
static void fill_past_64_kib(void) {
  fill_at(0x10000);
}

// A processor would take seconds to touch so much memory.
// case: over-4-gib
// title: a 1-byte pattern, over 4 GiB
// workaround: Use a pattern of 4 bytes, or fill the buffer with a kernel.
// after: large-fills/past-64-kib
// needs: CL_DEVICE_MAX_MEM_ALLOC_SIZE >= 0x100001000 and not cpu
// memory: 0x100001000
static void fill_over_4_gib(void) {
  const size_t tail = memory_bytes - sizeof model;
  const size_t left_alone = 24;
  cl_mem large = large_buffer(memory_bytes, tail);
  CHECK(clEnqueueFillBuffer(queue, large, fresh, 1, 0, memory_bytes - left_alone, 0, NULL, NULL));
  memset(model, fresh[0], sizeof model - left_alone);
  TRYING("the last 1,024 bytes");
  expect_model_at(large, tail);
  CHECK(clReleaseMemObject(large));
}

// case: past-2-gib
// title: past 2 GiB
// deep: yes
// after: large-fills/over-4-gib
// workaround: Use a pattern of 4 bytes.
// risky: yes
// needs: CL_DEVICE_MAX_MEM_ALLOC_SIZE >= 0x80001000
// memory: 0x80001000
static void fill_past_2_gib(void) {
  fill_at(0x80000000);
}

// case: past-4-gib
// title: past 4 GiB
// workaround: Use a pattern of 4 bytes.
// deep: yes
// after: large-fills/past-2-gib
// risky: yes
// needs: CL_DEVICE_MAX_MEM_ALLOC_SIZE >= 0x100001000
// memory: 0x100001000
static void fill_past_4_gib(void) {
  fill_at((size_t)0x100000000);
}
