// What nearly every program does with buffers. Offsets and sizes are odd where the call allows it,
// and every case checks the bytes around those that it changes.

// probe: buffer-transfers
// about: Writes, reads, copies and fills parts of a buffer from the host, as ranges and as
//   rectangles.
// clause: API, Reading, Writing and Copying Buffer Objects

// case: write
// title: clEnqueueWriteBuffer
static void write_range(void) {
  cl_mem buffer = modelled_buffer();
  CHECK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 13, 301, fresh + 1, 0, NULL, NULL)), memcpy(model + 13, fresh + 1, 301);
  CHECK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 512, 512, fresh, 0, NULL, NULL)), memcpy(model + 512, fresh, 512);
  expect_model(buffer);
}

// case: read
// title: clEnqueueReadBuffer
static void read_range(void) {
  cl_mem buffer = modelled_buffer();
  cl_uchar wanted[sizeof fresh];
  memcpy(wanted, fresh, sizeof fresh), memcpy(wanted + 1, model + 13, 301), memcpy(wanted + 400, model + 512, 512);
  CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 13, 301, fresh + 1, 0, NULL, NULL));
  CHECK(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 512, 512, fresh + 400, 0, NULL, NULL)), CHECK(clFinish(queue));
  expect_bytes(wanted, fresh, sizeof fresh);
}

// case: copy
// title: clEnqueueCopyBuffer
static void copy_range(void) {
  cl_mem buffer = modelled_buffer(), other = buffer_of(fresh, sizeof fresh);
  CHECK(clEnqueueCopyBuffer(queue, other, buffer, 7, 13, 301, 0, NULL, NULL)), memcpy(model + 13, fresh + 7, 301);
  CHECK(clEnqueueCopyBuffer(queue, buffer, buffer, 0, 512, 256, 0, NULL, NULL)), memcpy(model + 512, model, 256);
  expect_model(buffer);
}

// case: fill
// title: clEnqueueFillBuffer
// clause: API, Filling Buffer Objects
// needs: opencl_version >= 1.2
static void fill_range(void) {
  for (unsigned size = 1; size <= 128; size *= 2) {
    cl_mem buffer = modelled_buffer();
    for (unsigned i = 0; i < 5 * size; i++) model[size + i] = fresh[i % size];
    TRYING("a pattern of %u bytes", size), CHECK(clEnqueueFillBuffer(queue, buffer, fresh, size, size, 5 * size, 0, NULL, NULL));
    expect_model(buffer);
  }
}

// case: write-rect
// title: clEnqueueWriteBufferRect
// needs: opencl_version >= 1.1
static void write_rect(void) {
  cl_mem buffer = modelled_buffer();
  const size_t to[] = {3, 2, 1}, from[] = {1, 1, 2}, box[] = {11, 3, 2};
  CHECK(clEnqueueWriteBufferRect(queue, buffer, CL_TRUE, to, from, box, 32, 192, 20, 100, fresh, 0, NULL, NULL));
  copy_box(model + 3 + 2 * 32 + 192, 32, 192, fresh + 1 + 20 + 2 * 100, 20, 100, box), expect_model(buffer);
}

// case: read-rect
// title: clEnqueueReadBufferRect
// needs: opencl_version >= 1.1
static void read_rect(void) {
  cl_mem buffer = modelled_buffer();
  const size_t from[] = {3, 2, 1}, to[] = {1, 1, 2}, box[] = {11, 3, 2};
  cl_uchar wanted[sizeof fresh];
  memcpy(wanted, fresh, sizeof fresh), copy_box(wanted + 1 + 20 + 2 * 100, 20, 100, model + 3 + 2 * 32 + 192, 32, 192, box);
  CHECK(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, from, to, box, 32, 192, 20, 100, fresh, 0, NULL, NULL));
  expect_bytes(wanted, fresh, sizeof fresh);
}

// case: copy-rect
// title: clEnqueueCopyBufferRect
// needs: opencl_version >= 1.1
static void copy_rect(void) {
  cl_mem buffer = modelled_buffer(), other = buffer_of(fresh, sizeof fresh);
  const size_t to[] = {3, 2, 1}, from[] = {1, 1, 2}, box[] = {11, 3, 2};
  CHECK(clEnqueueCopyBufferRect(queue, other, buffer, from, to, box, 20, 100, 32, 192, 0, NULL, NULL));
  copy_box(model + 3 + 2 * 32 + 192, 32, 192, fresh + 1 + 20 + 2 * 100, 20, 100, box), expect_model(buffer);
}

// probe: buffer-maps
// about: Maps parts of a buffer to read and to write them.
// clause: API, Mapping Buffer Objects
// after: buffer-maps/read

static void write_through_map(cl_map_flags flags) {
  cl_mem buffer = modelled_buffer();
  cl_uchar *mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags, 13, 301, 0, NULL, NULL, &error);
  CHECK(error), expect_bytes(model + 13, mapped, flags & (CL_MAP_READ | CL_MAP_WRITE) ? 301 : 0);
  memcpy(mapped, fresh, 301), memcpy(model + 13, fresh, 301);
  CHECK(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL)), expect_model(buffer);
}

// case: read
// title: CL_MAP_READ
static void map_to_read(void) {
  cl_mem buffer = modelled_buffer();
  CHECK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, 64, fresh, 0, NULL, NULL)), memcpy(model, fresh, 64);
  cl_uchar *mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 13, 301, 0, NULL, NULL, &error);
  CHECK(error), expect_bytes(model + 13, mapped, 301);
  CHECK(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL)), expect_model(buffer);
}

// case: write
// title: CL_MAP_WRITE
static void map_to_write(void) { write_through_map(CL_MAP_WRITE), write_through_map(CL_MAP_READ | CL_MAP_WRITE); }

// case: invalidate
// title: CL_MAP_WRITE_INVALIDATE_REGION
// needs: opencl_version >= 1.2
static void map_to_replace(void) { write_through_map(CL_MAP_WRITE_INVALIDATE_REGION); }

// case: non-blocking
// title: a map that does not block
static void map_without_blocking(void) {
  cl_mem buffer = modelled_buffer();
  cl_event done;
  cl_uchar *mapped = clEnqueueMapBuffer(queue, buffer, CL_FALSE, CL_MAP_READ, 0, sizeof model, 0, NULL, &done, &error);
  CHECK(error), CHECK(clWaitForEvents(1, &done)), expect_bytes(model, mapped, sizeof model);
  CHECK(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL)), CHECK(clFinish(queue));
}

// probe: buffer-flags
// about: Has a kernel change a buffer made with each host-pointer flag and each host-access flag.
// clause: API, Creating Buffer Objects
// source: __kernel void add_five(__global uint *words) { words[get_global_id(0)] += 5; }

// case: copy-host-ptr
// title: CL_MEM_COPY_HOST_PTR
static void copy_host_ptr(void) { expect_words(changed_by_kernel(CL_MEM_COPY_HOST_PTR, words), seed + 5); }

// case: alloc-host-ptr
// title: CL_MEM_ALLOC_HOST_PTR
static void alloc_host_ptr(void) {
  expect_words(changed_by_kernel(CL_MEM_ALLOC_HOST_PTR, NULL), seed + 5);
  expect_words(changed_by_kernel(CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR, words), seed + 5);
}

// case: use-host-ptr
// title: CL_MEM_USE_HOST_PTR
static void use_host_ptr(void) {
  static cl_uint room[2048];
  use_host_pointer(room + -(size_t)room % 4096 / 4); /* at the start of a page */
}

// case: host-access
// title: CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY and CL_MEM_HOST_NO_ACCESS
// needs: opencl_version >= 1.2
static void host_access(void) {
  expect_words(changed_by_kernel(CL_MEM_HOST_READ_ONLY | CL_MEM_COPY_HOST_PTR, words), seed + 5);
  cl_mem hidden[] = {changed_by_kernel(CL_MEM_HOST_WRITE_ONLY, NULL), changed_by_kernel(CL_MEM_HOST_NO_ACCESS | CL_MEM_COPY_HOST_PTR, words)};
  cl_mem shown[] = {buffer_from(0), buffer_from(0)};
  for (int i = 0; i < 2; i++) CHECK(clEnqueueCopyBuffer(queue, hidden[i], shown[i], 0, 0, sizeof words, 0, NULL, NULL)), expect_words(shown[i], seed + 5);
}

// probe: sub-buffers
// about: Changes a sub-buffer and looks at its parent, and the reverse.
// clause: API, Creating Buffer Objects: clCreateSubBuffer
// needs: opencl_version >= 1.1 and not CL_DEVICE_MEM_BASE_ADDR_ALIGN & 31
// needs: CL_DEVICE_MEM_BASE_ADDR_ALIGN > 0 and CL_DEVICE_MEM_BASE_ADDR_ALIGN <= 0x800000

// case: read
// title: reading what the parent was given
static void read_child(void) { make_family(), expect_words(child, seed); }

// case: write
// title: clEnqueueWriteBuffer
static void write_child(void) {
  make_family();
  for (cl_uint i = 0; i < 64; i++) words[i] = ~seed + i;
  CHECK(clEnqueueWriteBuffer(queue, child, CL_TRUE, 0, sizeof words, words, 0, NULL, NULL)), expect_in_parent(~seed);
}

// case: kernel
// title: a kernel's writes
// source: __kernel void add_five(__global uint *words) { words[get_global_id(0)] += 5; }
static void kernel_on_child(void) { make_family(), CHECK(clSetKernelArg(kernel, 0, sizeof child, &child)), launch(64), expect_in_parent(seed + 5); }

// case: copy
// title: clEnqueueCopyBuffer, from one and to one
// after: buffer-transfers/copy
static void copy_child(void) {
  cl_mem before = buffer_from(0), after = buffer_from(~seed);
  make_family(), CHECK(clEnqueueCopyBuffer(queue, child, before, 0, 0, sizeof words, 0, NULL, NULL));
  CHECK(clEnqueueCopyBuffer(queue, after, child, 0, 0, sizeof words, 0, NULL, NULL)), expect_in_parent(~seed), expect_words(before, seed);
}

// case: map
// title: clEnqueueMapBuffer
// after: buffer-maps/write
static void map_child(void) {
  make_family();
  cl_uint *mapped = clEnqueueMapBuffer(queue, child, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, sizeof words, 0, NULL, NULL, &error);
  for (cl_uint i = (CHECK(error), 0); i < 64; i++) mapped[i] += 9;
  CHECK(clEnqueueUnmapMemObject(queue, child, mapped, 0, NULL, NULL)), expect_in_parent(seed + 9);
}

// case: fill
// title: clEnqueueFillBuffer
// after: buffer-transfers/fill
// needs: opencl_version >= 1.2
static void fill_child(void) {
  make_family();
  for (cl_uint i = 0; i < 64; i++) words[i] = ~seed + i;
  for (cl_uint i = 0; i < 64; i += 16) CHECK(clEnqueueFillBuffer(queue, child, words + i, 64, 4 * i, 64, 0, NULL, NULL));
  expect_in_parent(~seed);
}

// Only small windows are touched. The buffer's start holds other data, so that an offset
// cut to 31 or 32 bits cannot pass. Other programs may hold the memory, which is no fault.
// probe: large-offsets
// about: Writes, copies, fills and maps small parts of one buffer, at offsets past 2 and 4 GiB.
// clause: API, Reading, Writing and Copying Buffer Objects
// needs: opencl_version >= 1.2

static void try_at(size_t at) {
  cl_mem little = modelled_buffer(), large = clCreateBuffer(context, 0, at + 4096, NULL, &error);
  if (!error) error = clEnqueueWriteBuffer(queue, large, CL_TRUE, at, 1024, model, 0, NULL, NULL);
  if (error <= CL_MEM_OBJECT_ALLOCATION_FAILURE && error >= CL_OUT_OF_HOST_MEMORY) SKIP("the device has no room for the buffer now\n");
  CHECK(error), CHECK(clEnqueueWriteBuffer(queue, large, CL_TRUE, 0, 1024, fresh, 0, NULL, NULL));
  CHECK(clEnqueueCopyBuffer(queue, large, large, at, at + 100, 100, 0, NULL, NULL)), memcpy(model + 100, model, 100);
  CHECK(clEnqueueFillBuffer(queue, large, fresh, 4, at + 300, 4, 0, NULL, NULL)), memcpy(model + 300, fresh, 4);
  cl_uchar got[1024] = {0}, *mapped = clEnqueueMapBuffer(queue, large, CL_TRUE, CL_MAP_WRITE, at + 500, 100, 0, NULL, NULL, &error);
  CHECK(error), TRYING("the map"), expect_bytes(model + 500, mapped, 100), memcpy(mapped, fresh, 100), memcpy(model + 500, fresh, 100);
  CHECK(clEnqueueUnmapMemObject(queue, large, mapped, 0, NULL, NULL)), TRYING("the copy at 100, the fill at 300 and the map at 500");
  CHECK(clEnqueueReadBuffer(queue, large, CL_TRUE, at, 1024, got, 0, NULL, NULL)), expect_bytes(model, got, 1024), TRYING("the buffer's start");
  CHECK(clEnqueueReadBuffer(queue, large, CL_TRUE, 0, 1024, got, 0, NULL, NULL)), expect_bytes(fresh, got, 1024);
  CHECK(clReleaseMemObject(large)), CHECK(clReleaseMemObject(little));
}

// case: past-64-kib
// title: past 64 KiB
// after: buffer-maps/write
static void past_64_kib(void) { try_at(0x10000); }

// case: past-2-gib
// title: past 2 GiB
// after: large-offsets/past-64-kib
// impact: edge
// needs: CL_DEVICE_MAX_MEM_ALLOC_SIZE >= 0x80001000
// memory: 0x80001000
static void past_2_gib(void) { try_at(0x80000000); }

// case: past-4-gib
// title: past 4 GiB
// after: large-offsets/past-2-gib
// impact: edge
// needs: CL_DEVICE_MAX_MEM_ALLOC_SIZE >= 0x100001000
// memory: 0x100001000
static void past_4_gib(void) { try_at((size_t)0x100000000); }
