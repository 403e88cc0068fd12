// The host's calls on images. A case is one call on one type of image, in every format that the
// device lists for that type. In the host's memory, a row has 10 pixels and a slice 6 rows.

// probe: image-host-pointers
// about: Creates images of every listed format and type from host memory with row and slice
//   pitches.
// clause: API, Image Descriptor
// deep: yes
// after: image-transfers/write-2d
// impact: edge
// needs: CL_DEVICE_IMAGE_SUPPORT and opencl_version >= 1.2

static void create_with_pitches(cl_mem_flags flags) {
  const int is_1d_array = tested.shape.image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
  const size_t row = 10 * tested.pixel, slice = 6 * row, all[] = {tested.row, tested.size[1], tested.size[2]};
  tested.shape.image_row_pitch = row, tested.shape.image_slice_pitch = is_1d_array || tested.size[2] > 1 ? slice : 0;
  copy_box(tested.data, tested.row, tested.slice, tested.other, is_1d_array ? slice : row, slice, all);
  image_of(flags, tested.other), expect_bytes(tested.data, read_back(), tested.bytes);
}

static void try_copied(void) { create_with_pitches(CL_MEM_COPY_HOST_PTR); }

static void try_used(void) { create_with_pitches(CL_MEM_USE_HOST_PTR); }

// case: copy-1d
static void copy_1d(void) { each_format(CL_MEM_OBJECT_IMAGE1D, CL_MEM_READ_ONLY, try_copied); }

// case: copy-1d-array
// workaround: Make the slice pitch equal to the row pitch.
static void copy_1d_array(void) { each_format(CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_READ_ONLY, try_copied); }

// case: copy-2d
static void copy_2d(void) { each_format(CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY, try_copied); }

// case: copy-2d-array
static void copy_2d_array(void) { each_format(CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_READ_ONLY, try_copied); }

// case: copy-3d
static void copy_3d(void) { each_format(CL_MEM_OBJECT_IMAGE3D, CL_MEM_READ_ONLY, try_copied); }

// case: use-1d
static void use_1d(void) { each_format(CL_MEM_OBJECT_IMAGE1D, CL_MEM_READ_ONLY, try_used); }

// case: use-1d-array
static void use_1d_array(void) { each_format(CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_READ_ONLY, try_used); }

// case: use-2d
static void use_2d(void) { each_format(CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY, try_used); }

// case: use-2d-array
static void use_2d_array(void) { each_format(CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_READ_ONLY, try_used); }

// case: use-3d
static void use_3d(void) { each_format(CL_MEM_OBJECT_IMAGE3D, CL_MEM_READ_ONLY, try_used); }

// probe: image-regions
// about: Reads and writes part of an image of every listed format and type, with row and slice
//   pitches.
// clause: API, Reading, Writing and Copying Image Objects
// deep: yes
// after: image-transfers/write-2d
// impact: edge
// needs: CL_DEVICE_IMAGE_SUPPORT and opencl_version >= 1.2

static void transfer(int is_write, size_t rows_apart) { /* the images of a 1D array are so many rows apart */
  const int is_1d_array = tested.shape.image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
  const size_t row = 10 * tested.pixel, slice = is_1d_array ? rows_apart * row : tested.size[2] > 1 ? 6 * row : 0, step = is_1d_array ? slice : row;
  cl_mem image = image_of(CL_MEM_COPY_HOST_PTR, tested.data);
  choose_inner(), memcpy(tested.got, tested.other, sizeof tested.got);
  if (is_write) {
    CHECK(clEnqueueWriteImage(queue, image, CL_TRUE, inner.origin, inner.region, row, slice, tested.other, 0, NULL, NULL));
    copy_box(tested.data + inner.offset, tested.row, tested.slice, tested.other, step, slice, inner.box);
    expect_bytes(tested.data, read_back(), tested.bytes);
  } else {
    CHECK(clEnqueueReadImage(queue, image, CL_TRUE, inner.origin, inner.region, row, slice, tested.got, 0, NULL, NULL));
    copy_box(tested.other, step, slice, tested.data + inner.offset, tested.row, tested.slice, inner.box);
    expect_bytes(tested.other, tested.got, sizeof tested.got);
  }
}

static void try_read(void) { transfer(0, 1); }

static void try_write(void) { transfer(1, 1); }

// case: read-1d
static void read_1d(void) { each_format(CL_MEM_OBJECT_IMAGE1D, CL_MEM_READ_ONLY, try_read); }

// case: read-1d-buffer
// after: image-transfers/write-buffer
static void read_1d_buffer(void) { each_format(CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_READ_ONLY, try_read); }

// case: read-1d-array
static void read_1d_array(void) { each_format(CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_READ_ONLY, try_read); }

// case: read-2d
static void read_2d(void) { each_format(CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY, try_read); }

// case: read-2d-array
static void read_2d_array(void) { each_format(CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_READ_ONLY, try_read); }

// case: read-3d
static void read_3d(void) { each_format(CL_MEM_OBJECT_IMAGE3D, CL_MEM_READ_ONLY, try_read); }

// case: write-1d
static void write_1d(void) { each_format(CL_MEM_OBJECT_IMAGE1D, CL_MEM_READ_ONLY, try_write); }

// case: write-1d-buffer
// after: image-transfers/write-buffer
static void write_1d_buffer(void) { each_format(CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_READ_ONLY, try_write); }

// case: write-1d-array
static void write_1d_array(void) { each_format(CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_READ_ONLY, try_write); }

// case: write-2d
static void write_2d(void) { each_format(CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY, try_write); }

// case: write-2d-array
static void write_2d_array(void) { each_format(CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_READ_ONLY, try_write); }

// case: write-3d
static void write_3d(void) { each_format(CL_MEM_OBJECT_IMAGE3D, CL_MEM_READ_ONLY, try_write); }

// case: read-1d-array-slices
// title: reading a 1D array with a slice pitch above its row pitch
// after: image-regions/read-1d-array
static void try_read_slices(void) { transfer(0, 6); }
static void read_slices(void) { each_format(CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_READ_ONLY, try_read_slices); }

// case: write-1d-array-slices
// title: writing a 1D array with a slice pitch above its row pitch
// after: image-regions/write-1d-array
static void try_write_slices(void) { transfer(1, 6); }
static void write_slices(void) { each_format(CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_READ_ONLY, try_write_slices); }

// probe: image-copies
// about: Copies part of an image of every listed format and type to an image of its type, to a
//   2D image, and to and from a buffer.
// clause: API, Reading, Writing and Copying Image Objects
// deep: yes
// after: image-transfers/copy-2d
// impact: edge
// needs: CL_DEVICE_IMAGE_SUPPORT and opencl_version >= 1.2

static void try_images(void) {
  cl_mem from = image_of(CL_MEM_COPY_HOST_PTR, tested.other), under = tested.shape.buffer, to = image_of(CL_MEM_COPY_HOST_PTR, tested.data);
  choose_inner();
  const size_t origin[] = {2, inner.origin[1], 0};
  CHECK(clEnqueueCopyImage(queue, from, to, origin, inner.origin, inner.region, 0, NULL, NULL));
  copy_box(tested.data + inner.offset, tested.row, tested.slice, tested.other + 2 * tested.pixel + origin[1] * tested.row, tested.row, tested.slice, inner.box);
  expect_bytes(tested.data, read_back(), tested.bytes), CHECK(clReleaseMemObject(from));
  if (under) CHECK(clReleaseMemObject(under));
}

static void try_buffers(void) { /* out of the image, and other data into it */
  cl_mem image = image_of(CL_MEM_COPY_HOST_PTR, tested.data), buffer = buffer_of(tested.other, 2048);
  choose_inner();
  const size_t row = inner.box[0], slice = row * inner.box[1];
  CHECK(clEnqueueCopyImageToBuffer(queue, image, buffer, inner.origin, inner.region, 48, 0, NULL, NULL));
  CHECK(clEnqueueCopyBufferToImage(queue, buffer, image, 1040, inner.origin, inner.region, 0, NULL, NULL));
  copy_box(tested.other + 48, row, slice, tested.data + inner.offset, tested.row, tested.slice, inner.box);
  copy_box(tested.data + inner.offset, tested.row, tested.slice, tested.other + 1040, row, slice, inner.box);
  CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 2048, tested.got, 0, NULL, NULL)), expect_bytes(tested.other, tested.got, 2048);
  expect_bytes(tested.data, read_back(), tested.bytes), CHECK(clReleaseMemObject(buffer));
}

static void try_flat(void) { /* a row or a slice goes to a 2D image, and comes back a pixel to the left */
  if (tested.format.image_channel_order != CL_RGBA || tested.kind != 'U') return;
  cl_mem image = image_of(CL_MEM_COPY_HOST_PTR, tested.data);
  cl_mem flat = clCreateImage(context, CL_MEM_READ_ONLY, &tested.format, &(cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE2D, 9, 9}, NULL, &error);
  CHECK(error), choose_inner(), inner.box[1] = inner.region[1] = tested.size[2] > 1 ? 3 : 1, inner.box[2] = inner.region[2] = 1;
  CHECK(clEnqueueCopyImage(queue, image, flat, inner.origin, (size_t[]){3, 2, 0}, inner.region, 0, NULL, NULL)), inner.origin[0]--;
  CHECK(clEnqueueCopyImage(queue, flat, image, (size_t[]){3, 2, 0}, inner.origin, inner.region, 0, NULL, NULL));
  memcpy(tested.other, tested.data, tested.bytes);
  copy_box(tested.data + inner.offset - tested.pixel, tested.row, 0, tested.other + inner.offset, tested.row, 0, inner.box);
  expect_bytes(tested.data, read_back(), tested.bytes), CHECK(clReleaseMemObject(flat));
}

// case: within-one
// title: to a part of the same image that does not overlap
static void within_one(void) {
  const size_t zero[3] = {0}, right[] = {4, 0, 0}, half[] = {4, 8, 1};
  for (cl_uint i = 0; i < 64; i++) words[i] = seed + i;
  cl_mem image = clCreateImage2D(context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_RGBA, CL_UNSIGNED_INT8}, 8, 8, 0, words, &error);
  CHECK(error), CHECK(clEnqueueCopyImage(queue, image, image, zero, right, half, 0, NULL, NULL));
  CHECK(clEnqueueReadImage(queue, image, CL_TRUE, zero, (size_t[]){8, 8, 1}, 0, 0, words, 0, NULL, NULL));
  for (cl_uint i = 0; i < 64; i++)
    if (words[i] != seed + (i & ~4U)) FAIL("pixel %u: expected %#x, got %#x\n", i, seed + (i & ~4U), words[i]);
}

// case: images-1d
static void images_1d(void) { each_format(CL_MEM_OBJECT_IMAGE1D, CL_MEM_READ_ONLY, try_images); }

// case: images-1d-buffer
// after: image-transfers/copy-buffer
static void images_1d_buffer(void) { each_format(CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_READ_ONLY, try_images); }

// case: images-1d-array
static void images_1d_array(void) { each_format(CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_READ_ONLY, try_images); }

// case: images-2d
static void images_2d(void) { each_format(CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY, try_images); }

// case: images-2d-array
static void images_2d_array(void) { each_format(CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_READ_ONLY, try_images); }

// case: images-3d
static void images_3d(void) { each_format(CL_MEM_OBJECT_IMAGE3D, CL_MEM_READ_ONLY, try_images); }

// case: buffers-1d
static void buffers_1d(void) { each_format(CL_MEM_OBJECT_IMAGE1D, CL_MEM_READ_ONLY, try_buffers); }

// case: buffers-1d-buffer
// after: image-transfers/copy-buffer
static void buffers_1d_buffer(void) { each_format(CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_READ_ONLY, try_buffers); }

// case: buffers-1d-array
static void buffers_1d_array(void) { each_format(CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_READ_ONLY, try_buffers); }

// case: buffers-2d
static void buffers_2d(void) { each_format(CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY, try_buffers); }

// case: buffers-2d-array
static void buffers_2d_array(void) { each_format(CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_READ_ONLY, try_buffers); }

// case: buffers-3d
static void buffers_3d(void) { each_format(CL_MEM_OBJECT_IMAGE3D, CL_MEM_READ_ONLY, try_buffers); }

// case: through-2d-1d
static void through_2d_1d(void) { each_format(CL_MEM_OBJECT_IMAGE1D, CL_MEM_READ_ONLY, try_flat); }

// case: through-2d-1d-buffer
// after: image-transfers/copy-buffer
static void through_2d_1d_buffer(void) { each_format(CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_READ_ONLY, try_flat); }

// case: through-2d-1d-array
static void through_2d_1d_array(void) { each_format(CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_READ_ONLY, try_flat); }

// case: through-2d-2d-array
static void through_2d_2d_array(void) { each_format(CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_READ_ONLY, try_flat); }

// case: through-2d-3d
static void through_2d_3d(void) { each_format(CL_MEM_OBJECT_IMAGE3D, CL_MEM_READ_ONLY, try_flat); }

// probe: image-fills
// about: Fills part of an image of every listed format and type with a colour.
// clause: API, Filling Image Objects
// deep: yes
// after: image-transfers/fill-2d
// impact: edge
// needs: CL_DEVICE_IMAGE_SUPPORT and opencl_version >= 1.2

static void try_fill(void) {
  const Color color = color_to_store(tested.other, 0);
  cl_mem image = image_of(CL_MEM_COPY_HOST_PTR, tested.data);
  choose_inner(), CHECK(clEnqueueFillImage(queue, image, &color, inner.origin, inner.region, 0, NULL, NULL));
  for (size_t x = 1; x < inner.region[0]; x++) memcpy(tested.other + x * tested.pixel, tested.other, tested.pixel);
  copy_box(tested.data + inner.offset, tested.row, tested.slice, tested.other, 0, 0, inner.box), expect_colors();
}

// case: 1d
static void fill_1d(void) { each_format(CL_MEM_OBJECT_IMAGE1D, CL_MEM_READ_ONLY, try_fill); }

// case: 1d-buffer
// after: image-transfers/fill-buffer
static void fill_1d_buffer(void) { each_format(CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_READ_ONLY, try_fill); }

// case: 1d-array
static void fill_1d_array(void) { each_format(CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_READ_ONLY, try_fill); }

// case: 2d
static void fill_2d(void) { each_format(CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY, try_fill); }

// case: 2d-array
static void fill_2d_array(void) { each_format(CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_READ_ONLY, try_fill); }

// case: 3d
static void fill_3d(void) { each_format(CL_MEM_OBJECT_IMAGE3D, CL_MEM_READ_ONLY, try_fill); }

// probe: image-maps
// about: Maps part of an image of every listed format and type, and reads and changes it.
// clause: API, Mapping Image Objects
// deep: yes
// after: buffer-maps/write
// impact: edge
// needs: CL_DEVICE_IMAGE_SUPPORT and opencl_version >= 1.2

static void map_inner(cl_mem_flags made_with, cl_map_flags flags) {
  cl_mem image = image_of(made_with, memcpy(tested.other + 4096, tested.data, tested.bytes));
  const int is_1d_array = tested.shape.image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
  size_t row = 0, slice = 0;
  cl_uchar *mapped = (choose_inner(), clEnqueueMapImage(queue, image, CL_TRUE, flags, inner.origin, inner.region, &row, &slice, 0, NULL, NULL, &error));
  CHECK(error), row = is_1d_array ? slice : row;
  if ((tested.size[1] > 1 && row < inner.box[0]) || (tested.size[2] > 1 && slice < row * inner.box[1]))
    FAIL("the pitches: expected room for the region, got %u and %u\n", (unsigned)row, (unsigned)slice);
  if (made_with == CL_MEM_USE_HOST_PTR && mapped != tested.other + 4096 + inner.offset) WRONG("the address: expected one in the host's memory, got another\n");
  memcpy(tested.got, tested.data, tested.bytes), copy_box(tested.got + inner.offset, tested.row, tested.slice, mapped, row, slice, inner.box);
  if (flags & CL_MAP_READ) expect_bytes(tested.data, tested.got, tested.bytes);
  copy_box(mapped, row, slice, tested.other, tested.row, tested.slice, inner.box);
  copy_box(tested.data + inner.offset, tested.row, tested.slice, tested.other, tested.row, tested.slice, inner.box);
  CHECK(clEnqueueUnmapMemObject(queue, image, mapped, 0, NULL, NULL)), expect_bytes(tested.data, read_back(), tested.bytes);
}

static void try_map(void) { map_inner(CL_MEM_COPY_HOST_PTR, CL_MAP_READ | CL_MAP_WRITE); }

static void try_host_memory(void) {
  if (tested.format.image_channel_order == CL_RGBA) map_inner(CL_MEM_USE_HOST_PTR, CL_MAP_READ | CL_MAP_WRITE);
}

// case: 1d
static void map_1d(void) { each_format(CL_MEM_OBJECT_IMAGE1D, CL_MEM_READ_ONLY, try_map); }

// case: 1d-buffer
// after: image-transfers/map-buffer
static void map_1d_buffer(void) { each_format(CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_READ_ONLY, try_map); }

// case: 1d-array
static void map_1d_array(void) { each_format(CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_READ_ONLY, try_map); }

// case: 2d
static void map_2d(void) { each_format(CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY, try_map); }

// case: 2d-array
static void map_2d_array(void) { each_format(CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_READ_ONLY, try_map); }

// case: 3d
static void map_3d(void) { each_format(CL_MEM_OBJECT_IMAGE3D, CL_MEM_READ_ONLY, try_map); }

// case: host-memory-1d
static void host_memory_1d(void) { each_format(CL_MEM_OBJECT_IMAGE1D, CL_MEM_READ_ONLY, try_host_memory); }

// case: host-memory-1d-array
static void host_memory_1d_array(void) { each_format(CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_READ_ONLY, try_host_memory); }

// case: host-memory-2d
static void host_memory_2d(void) { each_format(CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY, try_host_memory); }

// case: host-memory-2d-array
static void host_memory_2d_array(void) { each_format(CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_READ_ONLY, try_host_memory); }

// case: host-memory-3d
static void host_memory_3d(void) { each_format(CL_MEM_OBJECT_IMAGE3D, CL_MEM_READ_ONLY, try_host_memory); }

// case: invalidate
// title: CL_MAP_WRITE_INVALIDATE_REGION
static void try_invalidate(void) { map_inner(CL_MEM_COPY_HOST_PTR, CL_MAP_WRITE_INVALIDATE_REGION); }
static void invalidate(void) { each_format(CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY, try_invalidate); }

// Drivers may pad their rows, and say so, so only a pitch that is too small is wrong.
// probe: image-info
// about: Asks an image of every listed format and type for its format and sizes.
// clause: API, Image Object Queries
// deep: yes
// impact: edge
// needs: CL_DEVICE_IMAGE_SUPPORT and opencl_version >= 1.2

static void try_info(void) {
  const cl_mem_object_type type = tested.shape.image_type;
  const int is_1d_array = type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
  cl_mem image = image_of(0, type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? tested.data : NULL);
  EXPECT_LIST(&tested.format, sizeof tested.format, clGetImageInfo, image, CL_IMAGE_FORMAT);
  EXPECT(size_t, tested.pixel, clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE);
  if (tested.made > 1) return; /* the rest is the same for every format */
  EXPECT(size_t, 7, clGetImageInfo, image, CL_IMAGE_WIDTH);
  EXPECT(size_t, tested.size[1] > 1 && !is_1d_array ? 5 : 0, clGetImageInfo, image, CL_IMAGE_HEIGHT);
  EXPECT(size_t, type == CL_MEM_OBJECT_IMAGE3D ? 3 : 0, clGetImageInfo, image, CL_IMAGE_DEPTH);
  EXPECT(size_t, is_1d_array ? 5 : type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? 3 : 0, clGetImageInfo, image, CL_IMAGE_ARRAY_SIZE);
  EXPECT(cl_mem, tested.shape.buffer, clGetImageInfo, image, CL_IMAGE_BUFFER);
  EXPECT(cl_uint, 0, clGetImageInfo, image, CL_IMAGE_NUM_MIP_LEVELS), EXPECT(cl_uint, 0, clGetImageInfo, image, CL_IMAGE_NUM_SAMPLES);
  EXPECT(cl_mem_object_type, type, clGetMemObjectInfo, image, CL_MEM_TYPE);
  if (ASK(clGetImageInfo, image, CL_IMAGE_ROW_PITCH) || *answer.as.sizes < tested.row)
    WRONG("CL_IMAGE_ROW_PITCH: expected %u, got %u\n", (unsigned)tested.row, (unsigned)*answer.as.sizes);
  const size_t slice = is_1d_array ? tested.row : tested.size[2] > 1 ? tested.slice : 0;
  if (ASK(clGetImageInfo, image, CL_IMAGE_SLICE_PITCH) || (slice ? *answer.as.sizes < slice : *answer.as.sizes > 0))
    WRONG("CL_IMAGE_SLICE_PITCH: expected %u, got %u\n", (unsigned)slice, (unsigned)*answer.as.sizes);
}

// case: 1d
static void info_1d(void) { each_format(CL_MEM_OBJECT_IMAGE1D, CL_MEM_READ_ONLY, try_info); }

// case: 1d-buffer
static void info_1d_buffer(void) { each_format(CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_READ_ONLY, try_info); }

// case: 1d-array
static void info_1d_array(void) { each_format(CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_READ_ONLY, try_info); }

// case: 2d
static void info_2d(void) { each_format(CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY, try_info); }

// case: 2d-array
static void info_2d_array(void) { each_format(CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_READ_ONLY, try_info); }

// case: 3d
static void info_3d(void) { each_format(CL_MEM_OBJECT_IMAGE3D, CL_MEM_READ_ONLY, try_info); }

// case: unused-sizes
// title: a 1D image whose descriptor has sizes that are not used
// after: image-info/1d
static void try_unused(void) { tested.shape.image_height = tested.shape.image_depth = tested.shape.image_array_size = 1, try_info(); }
static void unused_sizes(void) { each_format(CL_MEM_OBJECT_IMAGE1D, CL_MEM_READ_ONLY, try_unused); }

// probe: image-views
// about: Makes a 2D image that shares its pixels with a buffer.
// clause: API, Image Descriptor
// deep: yes
// after: image-transfers/write-2d
// impact: edge
// needs: CL_DEVICE_IMAGE_SUPPORT and opencl_version >= 1.2

// case: 2d-from-buffer
// title: a 2D image over a buffer
// needs: cl_khr_image2d_from_buffer or opencl_version >= 2.0 and CL_DEVICE_IMAGE_PITCH_ALIGNMENT > 0
static void from_buffer(void) {
  static cl_uint pixels[3 * 4096];
  cl_uint apart = 0, got[3][5] = {{0}};
  CHECK(clGetDeviceInfo(device, CL_DEVICE_IMAGE_PITCH_ALIGNMENT, sizeof apart, &apart, NULL));
  if (!apart || apart > 4096) SKIP("its pitch alignment is %u pixels\n", apart);
  while (apart < 8) apart *= 2;
  for (cl_uint i = 0; i < 3 * apart; i++) pixels[i] = seed + i;
  const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, 5, 3, .image_row_pitch = 4 * apart, .buffer = buffer_of(pixels, 12 * apart)};
  cl_mem image = clCreateImage(context, 0, &(cl_image_format){CL_RGBA, CL_UNSIGNED_INT8}, &shape, NULL, &error);
  CHECK(error), CHECK(clEnqueueReadImage(queue, image, CL_TRUE, (size_t[3]){0}, (size_t[]){5, 3, 1}, 0, 0, got, 0, NULL, NULL));
  for (int y = 0; y < 3; y++) TRYING("reading row %d", y), expect_bytes((cl_uchar *)(pixels + y * apart), (cl_uchar *)got[y], 20);
  TRYING("writing"), CHECK(clEnqueueWriteImage(queue, image, CL_TRUE, (size_t[]){0, 2, 0}, (size_t[]){5, 1, 1}, 0, 0, pixels, 0, NULL, NULL));
  CHECK(clFinish(queue)), CHECK(clEnqueueReadBuffer(queue, shape.buffer, CL_TRUE, 8 * apart, 20, got[1], 0, NULL, NULL));
  expect_bytes((cl_uchar *)pixels, (cl_uchar *)got[1], 20);
}
