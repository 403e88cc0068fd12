// probe: buffer-details
// about: Tries the rarer ways to move a buffer's data: default pitches, migration, several maps
//   at once and a host pointer that is barely aligned.
// clause: API, Reading, Writing and Copying Buffer Objects
// workaround: Move the data with clEnqueueReadBuffer, clEnqueueWriteBuffer or clEnqueueCopyBuffer.
// deep: yes
// impact: edge

// case: rect-default-pitches
// title: rectangles with pitches of 0
// fault-in: rectangle transfers
// workaround: Give both pitches, and not 0.
// needs: opencl_version >= 1.1
static void rect_default_pitches(void) {
  const size_t box[3] = {11, 3, 2};
  const size_t box_bytes = box[0] * box[1] * box[2];
  const size_t early[3] = {0, 1, 1};
  const size_t late[3] = {0, 0, 10};
  // What a pitch of 0 stands for.
  const Pitches tight = {box[0], box[0] * box[1]};
  const Pitches on_host = {20, 20 * box[1]};
  cl_mem buffer = modelled_buffer();
  cl_mem other = buffer_of(fresh, sizeof fresh);

  TRYING("writing and copying");
  CHECK(clEnqueueWriteBufferRect(queue, buffer, CL_TRUE, early, zero_origin, box, 0, 0, on_host.row,
                                 0, fresh, 0, NULL, NULL));
  copy_box(model + offset_of(early, tight), tight, fresh, on_host, box);
  CHECK(clEnqueueCopyBufferRect(queue, other, buffer, early, late, box, 0, 0, 0, 0, 0, NULL, NULL));
  memcpy(model + offset_of(late, tight), fresh + offset_of(early, tight), box_bytes);
  expect_model(buffer);

  TRYING("reading");
  cl_uchar seen[sizeof model] = {0};
  CHECK(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, late, zero_origin, box, 0, 0, 0, 0, seen, 0,
                                NULL, NULL));
  expect_bytes(model + offset_of(late, tight), seen, box_bytes);
}

// case: rect-within
// title: a rectangle copied beside itself, in one buffer
// fault-in: clEnqueueCopyBufferRect within one buffer
// workaround: Copy the rectangle through a second buffer.
// needs: opencl_version >= 1.1
static void rect_within(void) {
  const size_t from[3] = {0, 1, 0};
  const size_t to[3] = {16, 1, 0};
  const size_t box[3] = {11, 3, 2};
  const Pitches pitches = {32, 192};
  cl_mem buffer = modelled_buffer();
  CHECK(clEnqueueCopyBufferRect(queue, buffer, buffer, from, to, box, pitches.row, pitches.slice,
                                pitches.row, pitches.slice, 0, NULL, NULL));
  copy_box(model + offset_of(to, pitches), pitches, model + offset_of(from, pitches), pitches, box);
  expect_model(buffer);
}

// case: rect-within-anywhere
// title: a rectangle copied to each kind of place in its own buffer
// clause: API, Checking for Memory Copy Overlap
// fault-in: clEnqueueCopyBufferRect within one buffer
// workaround: Keep each origin within its row and its slice, or copy through a second buffer.
// after: buffer-details/rect-within
// needs: opencl_version >= 1.1
static void copy_within(const size_t from[3], const size_t to[3]) {
  const size_t box[3] = {4, 2, 2};
  const Pitches pitches = {16, 96};
  cl_mem buffer = modelled_buffer();
  error = clEnqueueCopyBufferRect(queue, buffer, buffer, from, to, box, pitches.row, pitches.slice,
                                  pitches.row, pitches.slice, 0, NULL, NULL);
  if (expect_success(NULL, error)) {
    copy_box(model + offset_of(to, pitches), pitches, model + offset_of(from, pitches), pitches,
             box);
    expect_model(buffer);
  }
  CHECK(clReleaseMemObject(buffer));
}

// No two of these regions share a byte, and the specification's check_copy_overlap agrees.
// An origin may lie past the end of its row or slice, and a region may run over that end.
static void rect_within_anywhere(void) {
  const struct {
    const char *name;
    size_t first[3];
    size_t second[3];
  } pairs[] = {
      {"touching in a row", {0, 0, 0}, {4, 0, 0}},
      {"touching in a slice", {0, 0, 0}, {0, 2, 0}},
      {"in the next slices", {0, 0, 0}, {0, 0, 2}},
      {"in shared slices", {1, 0, 0}, {2, 3, 1}},
      {"over the end of a row", {4, 0, 0}, {14, 0, 0}},
      {"over the end of a slice", {0, 2, 0}, {0, 5, 0}},
      {"an origin past its row", {0, 0, 0}, {40, 0, 0}},
      {"an origin rows past its row", {0, 0, 0}, {50, 0, 0}},
      {"an origin slices past its row", {0, 0, 0}, {400, 0, 0}},
      {"an origin past its slice", {0, 0, 0}, {0, 9, 0}},
      {"an origin slices past its slice", {0, 0, 0}, {0, 24, 0}},
  };
  for (size_t i = 0; i < COUNT(pairs); i++) {
    TRYING(pairs[i].name);
    copy_within(pairs[i].first, pairs[i].second);
    copy_within(pairs[i].second, pairs[i].first);
  }
}

// case: fill-pattern-reused
// title: a fill whose pattern is overwritten after the call
// clause: API, Filling Buffer Objects
// fault-in: the pattern of clEnqueueFillBuffer
// workaround: Keep the pattern unchanged until the fill has ended.
// after: buffer-transfers/fill
// needs: opencl_version >= 1.2
static void fill_pattern_reused(void) {
  const size_t pattern_size = 16;
  cl_mem buffer = modelled_buffer();
  cl_event gate = user_event();
  queue = new_queue(0);
  CHECK(clEnqueueFillBuffer(queue, buffer, fresh, pattern_size, 0, sizeof model, 1, &gate, NULL));
  for (size_t i = 0; i < sizeof model; i++) {
    model[i] = fresh[i % pattern_size];
  }
  memset(fresh, 0, pattern_size);
  CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
  expect_model(buffer);
}

// case: migrate
// title: clEnqueueMigrateMemObjects
// clause: API, Migrating Memory Objects
// needs: opencl_version >= 1.2
static void migrate(void) {
  cl_mem buffer = modelled_buffer();
  cl_mem other = buffer_from(seed);
  const cl_mem both[] = {buffer, other};

  TRYING("to the device");
  CHECK(clEnqueueMigrateMemObjects(queue, 2, both, 0, 0, NULL, NULL));
  expect_model(buffer);

  TRYING("to the host");
  CHECK(clEnqueueCopyBuffer(queue, other, buffer, 0, 0, sizeof words, 0, NULL, NULL));
  memcpy(model, words, sizeof words);
  CHECK(clEnqueueMigrateMemObjects(queue, 2, both, CL_MIGRATE_MEM_OBJECT_HOST, 0, NULL, NULL));
  expect_model(buffer);

  TRYING("without contents");
  CHECK(clEnqueueMigrateMemObjects(queue, 1, &buffer, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0,
                                   NULL, NULL));
  CHECK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof fresh, fresh, 0, NULL, NULL));
  memcpy(model, fresh, sizeof model);
  expect_model(buffer);
}

// case: several-maps
// title: several maps of one buffer at once
// clause: API, Accessing Mapped Regions of a Memory Object
// fault-in: clEnqueueMapBuffer
// workaround: Map a buffer once at a time.
// after: buffer-maps/write

// Only maps for reading may overlap.
static void several_maps(void) {
  const size_t bytes = 200;
  struct {
    cl_map_flags flags;
    size_t offset;
    void *address;
  } maps[] = {
      {CL_MAP_WRITE, 0, NULL},  {CL_MAP_WRITE, 200, NULL}, {CL_MAP_READ, 600, NULL},
      {CL_MAP_READ, 600, NULL}, {CL_MAP_READ, 650, NULL},
  };
  cl_mem buffer = modelled_buffer();
  for (size_t i = 0; i < COUNT(maps); i++) {
    maps[i].address = clEnqueueMapBuffer(queue, buffer, CL_TRUE, maps[i].flags, maps[i].offset,
                                         bytes, 0, NULL, NULL, &error);
    CHECK(error);
  }
  for (size_t i = 0; i < COUNT(maps); i++) {
    const size_t offset = maps[i].offset;
    expect_bytes(model + offset, maps[i].address, bytes);
    if (maps[i].flags == CL_MAP_WRITE) {
      memcpy(maps[i].address, fresh + offset, bytes);
      memcpy(model + offset, fresh + offset, bytes);
    }
    CHECK(clEnqueueUnmapMemObject(queue, buffer, maps[i].address, 0, NULL, NULL));
    CHECK(clFinish(queue));
  }
  expect_model(buffer);
}

// case: use-unaligned-host-ptr
// title: CL_MEM_USE_HOST_PTR, aligned only as its type
// clause: API, Alignment of Application Data Types
// fault-in: CL_MEM_USE_HOST_PTR
// workaround: Align host memory to a page, or use CL_MEM_COPY_HOST_PTR.
// source: __kernel void add_five(__global uint *words) {
// source:   words[get_global_id(0)] += 5;
// source: }
static void use_unaligned_host_ptr(void) {
  static cl_uint room[2048];
  cl_uint *page = aligned_in(room, 4096);
  use_host_pointer(page + 1);
}

// probe: sub-buffer-details
// about: Tries rectangles on a sub-buffer, two of one parent, and one that outlives its parent.
// clause: API, Creating Buffer Objects: clCreateSubBuffer
// fault-in: clCreateSubBuffer
// workaround: Use the parent buffer with an offset in place of a sub-buffer.
// deep: yes
// after: sub-buffers/read
// impact: edge
// needs: opencl_version >= 1.1 and not CL_DEVICE_MEM_BASE_ADDR_ALIGN & 31
// needs: CL_DEVICE_MEM_BASE_ADDR_ALIGN > 0 and CL_DEVICE_MEM_BASE_ADDR_ALIGN <= 0x800000

// case: rect
// title: rectangles
// after: buffer-transfers/copy-rect

// The box is the whole sub-buffer.
static void rect_of_child(void) {
  const size_t box[3] = {32, 4, 2};
  const size_t row = 32;
  const size_t slice = 128;
  cl_mem other = buffer_from(7);
  const Family family = new_family();

  TRYING("clEnqueueReadBufferRect");
  memset(words, 0, sizeof words);
  CHECK(clEnqueueReadBufferRect(queue, family.child, CL_TRUE, zero_origin, zero_origin, box, row,
                                slice, row, slice, words, 0, NULL, NULL));
  expect_from(seed, words);

  TRYING("clEnqueueCopyBufferRect");
  CHECK(clEnqueueCopyBufferRect(queue, other, family.child, zero_origin, zero_origin, box, row,
                                slice, row, slice, 0, NULL, NULL));
  expect_parent_from(7, family);

  TRYING("clEnqueueWriteBufferRect");
  count_from(~seed);
  CHECK(clEnqueueWriteBufferRect(queue, family.child, CL_TRUE, zero_origin, zero_origin, box, row,
                                 slice, row, slice, words, 0, NULL, NULL));
  expect_parent_from(~seed, family);
}

// case: siblings
// title: a copy between two sub-buffers of one parent
// after: sub-buffers/copy
static void siblings(void) {
  const size_t alignment = base_alignment();
  const size_t spacing = alignment < sizeof words ? sizeof words : alignment;
  cl_mem parent = clCreateBuffer(context, 0, 3 * spacing, NULL, &error);
  CHECK(error);
  cl_mem input = buffer_from(seed);
  cl_mem first = sub_buffer_of(parent, spacing, sizeof words);
  cl_mem second = sub_buffer_of(parent, 2 * spacing, sizeof words);
  CHECK(clEnqueueCopyBuffer(queue, input, parent, 0, spacing, sizeof words, 0, NULL, NULL));
  CHECK(clEnqueueCopyBuffer(queue, first, second, 0, 0, sizeof words, 0, NULL, NULL));
  expect_buffer_from(seed, second);
}

// case: of-copied-data
// title: one made after its parent's host data is gone
static void of_copied_data(void) {
  cl_mem parent = buffer_from(seed);
  memset(words, 0, sizeof words);
  cl_mem child = sub_buffer_of(parent, 0, sizeof words);
  expect_buffer_from(seed, child);
}

// case: parent-released
// title: one whose parent has been released
// clause: API, Retaining and Releasing Memory Objects
static void parent_released(void) {
  const Family family = new_family();
  CHECK(clReleaseMemObject(family.parent));
  // If the parent's memory was freed, this buffer may take its place.
  buffer_from(0);
  expect_buffer_from(seed, family.child);
}
