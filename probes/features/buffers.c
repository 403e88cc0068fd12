// What nearly every program does with buffers. Offsets and sizes are odd where the call allows it,
// and every case checks the bytes around those that it changes.

// probe: buffer-transfers
// about: Writes, reads, copies and fills parts of a buffer from the host, as ranges and as
//   rectangles.
// clause: API, Reading, Writing and Copying Buffer Objects
// workaround: Move the data with a kernel, or through a map, and check that it arrives.

// case: write
// title: clEnqueueWriteBuffer
static void write_range(void) {
  cl_mem buffer = modelled_buffer();
  CHECK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 13, 301, fresh + 1, 0, NULL, NULL));
  memcpy(model + 13, fresh + 1, 301);
  CHECK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 512, 512, fresh, 0, NULL, NULL));
  memcpy(model + 512, fresh, 512);
  expect_model(buffer);
}

// case: read
// title: clEnqueueReadBuffer
static void read_range(void) {
  cl_mem buffer = modelled_buffer();
  cl_uchar expected[sizeof fresh];
  memcpy(expected, fresh, sizeof fresh);
  memcpy(expected + 1, model + 13, 301);
  memcpy(expected + 400, model + 512, 512);

  CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 13, 301, fresh + 1, 0, NULL, NULL));
  CHECK(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 512, 512, fresh + 400, 0, NULL, NULL));
  CHECK(clFinish(queue));
  expect_bytes(expected, fresh, sizeof fresh);
}

// case: copy
// title: clEnqueueCopyBuffer
static void copy_range(void) {
  cl_mem buffer = modelled_buffer();
  cl_mem other = buffer_of(fresh, sizeof fresh);
  CHECK(clEnqueueCopyBuffer(queue, other, buffer, 7, 13, 301, 0, NULL, NULL));
  memcpy(model + 13, fresh + 7, 301);
  CHECK(clEnqueueCopyBuffer(queue, buffer, buffer, 0, 512, 256, 0, NULL, NULL));
  memcpy(model + 512, model, 256);
  expect_model(buffer);
}

// case: fill
// title: clEnqueueFillBuffer
// clause: API, Filling Buffer Objects
// workaround: Fill the buffer with a kernel, or with clEnqueueWriteBuffer.
// needs: opencl_version >= 1.2
static void fill_range(void) {
  for (size_t pattern_size = 1; pattern_size <= 128; pattern_size *= 2) {
    const size_t offset = pattern_size;
    const size_t bytes = 5 * pattern_size;
    TRYING(as_text("a pattern of %zu bytes", pattern_size));
    cl_mem buffer = modelled_buffer();
    CHECK(clEnqueueFillBuffer(queue, buffer, fresh, pattern_size, offset, bytes, 0, NULL, NULL));
    for (size_t i = 0; i < bytes; i++) {
      model[offset + i] = fresh[i % pattern_size];
    }
    expect_model(buffer);
  }
}

// case: write-rect
// title: clEnqueueWriteBufferRect
// needs: opencl_version >= 1.1
static void write_rect(void) {
  const size_t from[3] = {1, 1, 2};
  const size_t to[3] = {3, 2, 1};
  const size_t box[3] = {11, 3, 2};
  const Pitches on_host = {20, 100};
  const Pitches in_buffer = {32, 192};
  cl_mem buffer = modelled_buffer();
  CHECK(clEnqueueWriteBufferRect(queue, buffer, CL_TRUE, to, from, box, in_buffer.row,
                                 in_buffer.slice, on_host.row, on_host.slice, fresh, 0, NULL,
                                 NULL));
  copy_box(model + offset_of(to, in_buffer), in_buffer, fresh + offset_of(from, on_host), on_host,
           box);
  expect_model(buffer);
}

// case: read-rect
// title: clEnqueueReadBufferRect
// needs: opencl_version >= 1.1
static void read_rect(void) {
  const size_t from[3] = {3, 2, 1};
  const size_t to[3] = {1, 1, 2};
  const size_t box[3] = {11, 3, 2};
  const Pitches in_buffer = {32, 192};
  const Pitches on_host = {20, 100};
  cl_mem buffer = modelled_buffer();
  cl_uchar expected[sizeof fresh];
  memcpy(expected, fresh, sizeof fresh);
  copy_box(expected + offset_of(to, on_host), on_host, model + offset_of(from, in_buffer),
           in_buffer, box);
  CHECK(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, from, to, box, in_buffer.row,
                                in_buffer.slice, on_host.row, on_host.slice, fresh, 0, NULL, NULL));
  expect_bytes(expected, fresh, sizeof fresh);
}

// case: copy-rect
// title: clEnqueueCopyBufferRect
// needs: opencl_version >= 1.1
static void copy_rect(void) {
  const size_t from[3] = {1, 1, 2};
  const size_t to[3] = {3, 2, 1};
  const size_t box[3] = {11, 3, 2};
  const Pitches in_other = {20, 100};
  const Pitches in_buffer = {32, 192};
  cl_mem buffer = modelled_buffer();
  cl_mem other = buffer_of(fresh, sizeof fresh);
  CHECK(clEnqueueCopyBufferRect(queue, other, buffer, from, to, box, in_other.row, in_other.slice,
                                in_buffer.row, in_buffer.slice, 0, NULL, NULL));
  copy_box(model + offset_of(to, in_buffer), in_buffer, fresh + offset_of(from, in_other), in_other,
           box);
  expect_model(buffer);
}

// probe: buffer-maps
// about: Maps parts of a buffer to read and to write them.
// clause: API, Mapping Buffer Objects
// fault-in: clEnqueueMapBuffer
// workaround: Use clEnqueueReadBuffer and clEnqueueWriteBuffer in place of a map.
// after: buffer-maps/read

static void write_through_map(cl_map_flags flags) {
  const size_t offset = 13;
  const size_t bytes = 301;
  cl_mem buffer = modelled_buffer();
  void *mapped =
      clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags, offset, bytes, 0, NULL, NULL, &error);
  CHECK(error);
  if (flags & (CL_MAP_READ | CL_MAP_WRITE)) {
    expect_bytes(model + offset, mapped, bytes);
  }
  memcpy(mapped, fresh, bytes);
  memcpy(model + offset, fresh, bytes);
  CHECK(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL));
  expect_model(buffer);
}

// case: read
// title: CL_MAP_READ
static void map_to_read(void) {
  const size_t offset = 13;
  const size_t bytes = 301;
  cl_mem buffer = modelled_buffer();
  CHECK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, 64, fresh, 0, NULL, NULL));
  memcpy(model, fresh, 64);
  void *mapped =
      clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, offset, bytes, 0, NULL, NULL, &error);
  CHECK(error);
  expect_bytes(model + offset, mapped, bytes);
  CHECK(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL));
  expect_model(buffer);
}

// case: write
// title: CL_MAP_WRITE
static void map_to_write(void) {
  TRYING("CL_MAP_WRITE alone");
  write_through_map(CL_MAP_WRITE);
  TRYING("with CL_MAP_READ");
  write_through_map(CL_MAP_READ | CL_MAP_WRITE);
}

// case: invalidate
// title: CL_MAP_WRITE_INVALIDATE_REGION
// needs: opencl_version >= 1.2
static void map_to_replace(void) {
  write_through_map(CL_MAP_WRITE_INVALIDATE_REGION);
}

// case: non-blocking
// title: a map that does not block
static void map_without_blocking(void) {
  cl_mem buffer = modelled_buffer();
  cl_event done;
  void *mapped = clEnqueueMapBuffer(queue, buffer, CL_FALSE, CL_MAP_READ, 0, sizeof model, 0, NULL,
                                    &done, &error);
  CHECK(error);
  CHECK(clWaitForEvents(1, &done));
  expect_bytes(model, mapped, sizeof model);
  CHECK(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL));
  CHECK(clFinish(queue));
}

// probe: buffer-flags
// about: Has a kernel change a buffer made with each host-pointer flag and each host-access flag.
// clause: API, Creating Buffer Objects
// fault-in: the flags of clCreateBuffer
// workaround: Create the buffer without that flag, and fill it with clEnqueueWriteBuffer.
// source: __kernel void add_five(__global uint *words) {
// source:   words[get_global_id(0)] += 5;
// source: }

// case: copy-host-ptr
// title: CL_MEM_COPY_HOST_PTR
static void copy_host_ptr(void) {
  cl_mem buffer = changed_by_kernel(CL_MEM_COPY_HOST_PTR, words);
  expect_buffer_from(seed + 5, buffer);
}

// case: alloc-host-ptr
// title: CL_MEM_ALLOC_HOST_PTR
static void alloc_host_ptr(void) {
  TRYING("CL_MEM_ALLOC_HOST_PTR alone");
  cl_mem written = changed_by_kernel(CL_MEM_ALLOC_HOST_PTR, NULL);
  expect_buffer_from(seed + 5, written);

  TRYING("with CL_MEM_COPY_HOST_PTR");
  cl_mem copied = changed_by_kernel(CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR, words);
  expect_buffer_from(seed + 5, copied);
}

// case: use-host-ptr
// title: CL_MEM_USE_HOST_PTR
static void use_host_ptr(void) {
  static cl_uint room[2048];
  cl_uint *page = aligned_in(room, 4096);
  use_host_pointer(page);
}

// case: host-access
// title: CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY and CL_MEM_HOST_NO_ACCESS
// needs: opencl_version >= 1.2

// For a buffer that the host may not read.
static void expect_copy_from(cl_uint first, cl_mem hidden) {
  cl_mem copy = buffer_from(0);
  CHECK(clEnqueueCopyBuffer(queue, hidden, copy, 0, 0, sizeof words, 0, NULL, NULL));
  expect_buffer_from(first, copy);
}

static void host_access(void) {
  TRYING("CL_MEM_HOST_READ_ONLY");
  cl_mem read_only = changed_by_kernel(CL_MEM_HOST_READ_ONLY | CL_MEM_COPY_HOST_PTR, words);
  expect_buffer_from(seed + 5, read_only);

  TRYING("CL_MEM_HOST_WRITE_ONLY");
  cl_mem write_only = changed_by_kernel(CL_MEM_HOST_WRITE_ONLY, NULL);
  expect_copy_from(seed + 5, write_only);

  TRYING("CL_MEM_HOST_NO_ACCESS");
  cl_mem no_access = changed_by_kernel(CL_MEM_HOST_NO_ACCESS | CL_MEM_COPY_HOST_PTR, words);
  expect_copy_from(seed + 5, no_access);
}

// probe: sub-buffers
// about: Changes a sub-buffer and looks at its parent, and the reverse.
// clause: API, Creating Buffer Objects: clCreateSubBuffer
// fault-in: clCreateSubBuffer
// workaround: Use the parent buffer with an offset in place of a sub-buffer.
// needs: opencl_version >= 1.1 and not CL_DEVICE_MEM_BASE_ADDR_ALIGN & 31
// needs: CL_DEVICE_MEM_BASE_ADDR_ALIGN > 0 and CL_DEVICE_MEM_BASE_ADDR_ALIGN <= 0x800000

// case: read
// title: reading what the parent was given
static void read_child(void) {
  const Family family = new_family();
  expect_buffer_from(seed, family.child);
}

// case: write
// title: clEnqueueWriteBuffer
static void write_child(void) {
  const Family family = new_family();
  count_from(~seed);
  CHECK(clEnqueueWriteBuffer(queue, family.child, CL_TRUE, 0, sizeof words, words, 0, NULL, NULL));
  expect_parent_from(~seed, family);
}

// case: kernel
// title: a kernel's writes
// source: __kernel void add_five(__global uint *words) {
// source:   words[get_global_id(0)] += 5;
// source: }
static void kernel_on_child(void) {
  const Family family = new_family();
  set_memory_argument(0, family.child);
  launch(64);
  expect_parent_from(seed + 5, family);
}

// case: copy
// title: clEnqueueCopyBuffer, from one and to one
// after: buffer-transfers/copy
static void copy_child(void) {
  cl_mem saved = buffer_from(0);
  cl_mem replacement = buffer_from(~seed);
  const Family family = new_family();
  CHECK(clEnqueueCopyBuffer(queue, family.child, saved, 0, 0, sizeof words, 0, NULL, NULL));
  CHECK(clEnqueueCopyBuffer(queue, replacement, family.child, 0, 0, sizeof words, 0, NULL, NULL));
  TRYING("to a sub-buffer");
  expect_parent_from(~seed, family);
  TRYING("from a sub-buffer");
  expect_buffer_from(seed, saved);
}

// case: map
// title: clEnqueueMapBuffer
// after: buffer-maps/write
static void map_child(void) {
  const Family family = new_family();
  cl_uint *mapped = clEnqueueMapBuffer(queue, family.child, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                       sizeof words, 0, NULL, NULL, &error);
  CHECK(error);
  for (size_t i = 0; i < COUNT(words); i++) {
    mapped[i] += 9;
  }
  CHECK(clEnqueueUnmapMemObject(queue, family.child, mapped, 0, NULL, NULL));
  expect_parent_from(seed + 9, family);
}

// case: fill
// title: clEnqueueFillBuffer
// after: buffer-transfers/fill
// needs: opencl_version >= 1.2
static void fill_child(void) {
  const size_t pattern_size = 64;
  const Family family = new_family();
  count_from(~seed);
  for (size_t offset = 0; offset < sizeof words; offset += pattern_size) {
    const cl_uint *part = words + offset / sizeof(cl_uint);
    CHECK(clEnqueueFillBuffer(queue, family.child, part, pattern_size, offset, pattern_size, 0,
                              NULL, NULL));
  }
  expect_parent_from(~seed, family);
}

// probe: large-offsets
// about: Writes, copies, fills and maps small parts of one buffer, at offsets past 2 and 4 GiB.
// clause: API, Reading, Writing and Copying Buffer Objects
// fault-in: transfers at a large offset
// workaround: Split the data into buffers that are smaller than that offset.
// needs: opencl_version >= 1.2

// Only small windows are touched. The buffer's start holds other data, so that an offset that is
// cut to 31 or 32 bits cannot pass.
static void transfer_at(size_t offset) {
  cl_mem large = large_buffer(offset + 4096, offset);
  CHECK(clEnqueueWriteBuffer(queue, large, CL_TRUE, 0, sizeof fresh, fresh, 0, NULL, NULL));
  CHECK(clEnqueueCopyBuffer(queue, large, large, offset, offset + 100, 100, 0, NULL, NULL));
  memcpy(model + 100, model, 100);
  CHECK(clEnqueueFillBuffer(queue, large, fresh, 4, offset + 300, 4, 0, NULL, NULL));
  memcpy(model + 300, fresh, 4);

  TRYING("the map");
  void *mapped = clEnqueueMapBuffer(queue, large, CL_TRUE, CL_MAP_WRITE, offset + 500, 100, 0, NULL,
                                    NULL, &error);
  CHECK(error);
  expect_bytes(model + 500, mapped, 100);
  memcpy(mapped, fresh, 100);
  memcpy(model + 500, fresh, 100);
  CHECK(clEnqueueUnmapMemObject(queue, large, mapped, 0, NULL, NULL));

  TRYING("the copy at 100, the fill at 300 and the map at 500");
  expect_model_at(large, offset);

  TRYING("the buffer's start");
  memcpy(model, fresh, sizeof model);
  expect_model_at(large, 0);
  CHECK(clReleaseMemObject(large));
}

// case: past-64-kib
// title: past 64 KiB
// after: buffer-maps/write
static void past_64_kib(void) {
  transfer_at(0x10000);
}

// case: past-2-gib
// title: past 2 GiB
// after: large-offsets/past-64-kib
// impact: edge
// needs: CL_DEVICE_MAX_MEM_ALLOC_SIZE >= 0x80001000
// memory: 0x80001000
static void past_2_gib(void) {
  transfer_at(0x80000000);
}

// case: past-4-gib
// title: past 4 GiB
// after: large-offsets/past-2-gib
// impact: edge
// needs: CL_DEVICE_MAX_MEM_ALLOC_SIZE >= 0x100001000
// memory: 0x100001000
static void past_4_gib(void) {
  transfer_at((size_t)0x100000000);
}
