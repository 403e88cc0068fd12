// probe: buffer-details
// about: Tries the rarer ways to move a buffer's data: default pitches, migration, several maps
//   at once and a host pointer that is barely aligned.
// clause: API, Reading, Writing and Copying Buffer Objects
// deep: yes
// impact: edge

// case: rect-default-pitches
// title: rectangles with pitches of 0
// needs: opencl_version >= 1.1
static void rect_default_pitches(void) {
  cl_mem buffer = modelled_buffer(), other = buffer_of(fresh, sizeof fresh);
  const size_t start[3] = {0}, to[] = {0, 1, 1}, tenth[] = {0, 0, 10}, box[] = {11, 3, 2};
  cl_uchar got[66] = {0};
  CHECK(clEnqueueWriteBufferRect(queue, buffer, CL_TRUE, to, start, box, 0, 0, 20, 0, fresh, 0, NULL, NULL));
  CHECK(clEnqueueCopyBufferRect(queue, other, buffer, to, tenth, box, 0, 0, 0, 0, 0, NULL, NULL));
  copy_box(model + 44, 11, 33, fresh, 20, 60, box), memcpy(model + 330, fresh + 44, 66), expect_model(buffer);
  CHECK(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, tenth, start, box, 0, 0, 0, 0, got, 0, NULL, NULL));
  expect_bytes(model + 330, got, sizeof got);
}

// case: rect-within
// title: a rectangle copied beside itself, in one buffer
// needs: opencl_version >= 1.1
static void rect_within(void) {
  cl_mem buffer = modelled_buffer();
  const size_t from[] = {0, 1, 0}, to[] = {16, 1, 0}, box[] = {11, 3, 2};
  CHECK(clEnqueueCopyBufferRect(queue, buffer, buffer, from, to, box, 32, 192, 32, 192, 0, NULL, NULL));
  copy_box(model + 48, 32, 192, model + 32, 32, 192, box), expect_model(buffer);
}

// case: fill-pattern-reused
// title: a fill whose pattern is overwritten after the call
// clause: API, Filling Buffer Objects
// after: buffer-transfers/fill
// needs: opencl_version >= 1.2
static void fill_pattern_reused(void) {
  cl_mem buffer = modelled_buffer();
  cl_event gate = user_event();
  queue = new_queue(0), CHECK(clEnqueueFillBuffer(queue, buffer, fresh, 16, 0, sizeof model, 1, &gate, NULL));
  for (unsigned i = 0; i < sizeof model; i++) model[i] = fresh[i % 16];
  memset(fresh, 0, 16), CHECK(clSetUserEventStatus(gate, CL_COMPLETE)), expect_model(buffer);
}

// case: migrate
// title: clEnqueueMigrateMemObjects
// clause: API, Migrating Memory Objects
// needs: opencl_version >= 1.2
static void migrate(void) {
  cl_mem both[] = {modelled_buffer(), buffer_from(seed)};
  TRYING("to the device"), CHECK(clEnqueueMigrateMemObjects(queue, 2, both, 0, 0, NULL, NULL)), expect_model(both[0]);
  CHECK(clEnqueueCopyBuffer(queue, both[1], both[0], 0, 0, sizeof words, 0, NULL, NULL)), memcpy(model, words, sizeof words);
  TRYING("to the host"), CHECK(clEnqueueMigrateMemObjects(queue, 2, both, CL_MIGRATE_MEM_OBJECT_HOST, 0, NULL, NULL)), expect_model(both[0]);
  TRYING("without contents"), CHECK(clEnqueueMigrateMemObjects(queue, 1, both, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0, NULL, NULL));
  CHECK(clEnqueueWriteBuffer(queue, both[0], CL_TRUE, 0, sizeof fresh, fresh, 0, NULL, NULL));
  memcpy(model, fresh, sizeof model), expect_model(both[0]);
}

// case: several-maps
// title: several maps of one buffer at once
// clause: API, Accessing Mapped Regions of a Memory Object
// after: buffer-maps/write
static void several_maps(void) {
  cl_mem buffer = modelled_buffer();
  const size_t from[] = {0, 200, 600, 600, 650}; /* two to write, and three to read that overlap */
  cl_uchar *mapped[5];
  for (int i = 0; i < 5; i++)
    mapped[i] = clEnqueueMapBuffer(queue, buffer, CL_TRUE, i < 2 ? CL_MAP_WRITE : CL_MAP_READ, from[i], 200, 0, NULL, NULL, &error), CHECK(error);
  for (int i = 0; i < 5; i++) {
    expect_bytes(model + from[i], mapped[i], 200);
    if (i < 2) memcpy(mapped[i], fresh + from[i], 200), memcpy(model + from[i], fresh + from[i], 200);
    CHECK(clEnqueueUnmapMemObject(queue, buffer, mapped[i], 0, NULL, NULL)), CHECK(clFinish(queue));
  }
  expect_model(buffer);
}

// case: use-unaligned-host-ptr
// title: CL_MEM_USE_HOST_PTR, aligned only as its type
// clause: API, Alignment of Application Data Types
// source: __kernel void add_five(__global uint *words) { words[get_global_id(0)] += 5; }
static void use_unaligned_host_ptr(void) {
  static cl_uint room[2048];
  use_host_pointer(room + -(size_t)room % 4096 / 4 + 1);
}

// probe: sub-buffer-details
// about: Tries rectangles on a sub-buffer, two of one parent, and one that outlives its parent.
// clause: API, Creating Buffer Objects: clCreateSubBuffer
// deep: yes
// after: sub-buffers/read
// impact: edge
// needs: opencl_version >= 1.1 and not CL_DEVICE_MEM_BASE_ADDR_ALIGN & 31
// needs: CL_DEVICE_MEM_BASE_ADDR_ALIGN > 0 and CL_DEVICE_MEM_BASE_ADDR_ALIGN <= 0x800000

// case: rect
// title: rectangles
// after: buffer-transfers/copy-rect
static void rect_of_child(void) {
  const size_t start[3] = {0}, box[] = {32, 4, 2};
  cl_mem other = buffer_from(7);
  make_family(), memset(words, 0, sizeof words), TRYING("clEnqueueReadBufferRect");
  CHECK(clEnqueueReadBufferRect(queue, child, CL_TRUE, start, start, box, 32, 128, 32, 128, words, 0, NULL, NULL)), expect_from(seed, words);
  TRYING("clEnqueueCopyBufferRect");
  CHECK(clEnqueueCopyBufferRect(queue, other, child, start, start, box, 32, 128, 32, 128, 0, NULL, NULL)), expect_in_parent(7);
  for (cl_uint i = 0; i < 64; i++) words[i] = ~seed + i;
  TRYING("clEnqueueWriteBufferRect");
  CHECK(clEnqueueWriteBufferRect(queue, child, CL_TRUE, start, start, box, 32, 128, 32, 128, words, 0, NULL, NULL)), expect_in_parent(~seed);
}

// case: siblings
// title: a copy between two sub-buffers of one parent
// after: sub-buffers/copy
static void siblings(void) {
  size_t apart = base_alignment() < 256 ? 256 : base_alignment();
  cl_mem whole = clCreateBuffer(context, 0, 3 * apart, NULL, &error), given = (CHECK(error), buffer_from(seed));
  cl_mem first = part_of(whole, apart, sizeof words), second = part_of(whole, 2 * apart, sizeof words);
  CHECK(clEnqueueCopyBuffer(queue, given, whole, 0, apart, sizeof words, 0, NULL, NULL));
  CHECK(clEnqueueCopyBuffer(queue, first, second, 0, 0, sizeof words, 0, NULL, NULL)), expect_words(second, seed);
}

// case: of-copied-data
// title: one made after its parent's host data is gone
static void of_copied_data(void) {
  cl_mem whole = buffer_from(seed);
  memset(words, 0, sizeof words), expect_words(part_of(whole, 0, sizeof words), seed);
}

// case: parent-released
// title: one whose parent has been released
// clause: API, Retaining and Releasing Memory Objects
static void parent_released(void) { make_family(), CHECK(clReleaseMemObject(parent)), buffer_from(0), expect_words(child, seed); }
