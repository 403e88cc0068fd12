// The host's calls on images. A case is one call on one type of image, in every format that the
// device lists for that type.

// probe: image-host-pointers
// about: Creates images of every listed format and type from host memory with row and slice
//   pitches.
// clause: API, Image Descriptor
// fault-in: clCreateImage with the pitches of host memory
// workaround: Pack the rows and slices without gaps, or fill the image with clEnqueueWriteImage.
// deep: yes
// after: image-transfers/write-2d
// impact: edge
// needs: CL_DEVICE_IMAGE_SUPPORT and opencl_version >= 1.2

// In the host's memory, a row has 10 pixels and a slice 6 rows.
static void create_with_pitches(cl_mem_flags flags) {
  const int is_1d_array = tested.shape.image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
  const Pitches on_host = {10 * tested.pixel_bytes, 6 * 10 * tested.pixel_bytes};
  tested.shape.image_row_pitch = on_host.row;
  tested.shape.image_slice_pitch = is_1d_array || tested.size[2] > 1 ? on_host.slice : 0;

  const size_t whole[3] = {tested.pitches.row, tested.size[1], tested.size[2]};
  copy_box(tested.pixels, tested.pitches, tested.other, along_axes(on_host), whole);
  new_tested_image(flags, tested.other);
  expect_image_bytes();
}

static void try_copied(void) {
  create_with_pitches(CL_MEM_COPY_HOST_PTR);
}

static void try_used(void) {
  create_with_pitches(CL_MEM_USE_HOST_PTR);
}

// case: copy-1d
static void copy_1d(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D, CL_MEM_READ_ONLY, try_copied);
}

// case: copy-1d-array
// workaround: Make the slice pitch equal to the row pitch.
static void copy_1d_array(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_READ_ONLY, try_copied);
}

// case: copy-2d
static void copy_2d(void) {
  each_format(CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY, try_copied);
}

// case: copy-2d-array
static void copy_2d_array(void) {
  each_format(CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_READ_ONLY, try_copied);
}

// case: copy-3d
static void copy_3d(void) {
  each_format(CL_MEM_OBJECT_IMAGE3D, CL_MEM_READ_ONLY, try_copied);
}

// case: use-1d
static void use_1d(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D, CL_MEM_READ_ONLY, try_used);
}

// case: use-1d-array
static void use_1d_array(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_READ_ONLY, try_used);
}

// case: use-2d
static void use_2d(void) {
  each_format(CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY, try_used);
}

// case: use-2d-array
static void use_2d_array(void) {
  each_format(CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_READ_ONLY, try_used);
}

// case: use-3d
static void use_3d(void) {
  each_format(CL_MEM_OBJECT_IMAGE3D, CL_MEM_READ_ONLY, try_used);
}

// probe: image-regions
// about: Reads and writes part of an image of every listed format and type, with row and slice
//   pitches.
// clause: API, Reading, Writing and Copying Image Objects
// fault-in: clEnqueueReadImage and clEnqueueWriteImage
// workaround: Move the pixels with a kernel, through a buffer.
// deep: yes
// after: image-transfers/write-2d
// impact: edge
// needs: CL_DEVICE_IMAGE_SUPPORT and opencl_version >= 1.2

// The pitches to pass: a row has 10 pixels, and a slice of an image with three axes has 6 rows.
static Pitches host_pitches(size_t rows_for_each_1d_image) {
  Pitches pitches = {10 * tested.pixel_bytes, 0};
  if (tested.shape.image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY) {
    pitches.slice = rows_for_each_1d_image * pitches.row;
  } else if (tested.size[2] > 1) {
    pitches.slice = 6 * pitches.row;
  }
  return pitches;
}

static void read_region(Pitches pitches) {
  const ImagePart part = inner_part();
  cl_mem image = new_tested_image(CL_MEM_COPY_HOST_PTR, tested.pixels);
  memcpy(tested.seen, tested.other, sizeof tested.seen);
  CHECK(clEnqueueReadImage(queue, image, CL_TRUE, part.origin, part.region, pitches.row,
                           pitches.slice, tested.seen, 0, NULL, NULL));
  copy_box(tested.other, along_axes(pitches), tested.pixels + part.offset, tested.pitches,
           part.box);
  expect_bytes(tested.other, tested.seen, sizeof tested.seen);
}

static void write_region(Pitches pitches) {
  const ImagePart part = inner_part();
  cl_mem image = new_tested_image(CL_MEM_COPY_HOST_PTR, tested.pixels);
  CHECK(clEnqueueWriteImage(queue, image, CL_TRUE, part.origin, part.region, pitches.row,
                            pitches.slice, tested.other, 0, NULL, NULL));
  copy_box(tested.pixels + part.offset, tested.pitches, tested.other, along_axes(pitches),
           part.box);
  expect_image_bytes();
}

static void try_read(void) {
  read_region(host_pitches(1));
}

static void try_write(void) {
  write_region(host_pitches(1));
}

// case: read-1d
static void read_1d(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D, CL_MEM_READ_ONLY, try_read);
}

// case: read-1d-buffer
// after: image-transfers/write-buffer
static void read_1d_buffer(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_READ_ONLY, try_read);
}

// case: read-1d-array
static void read_1d_array(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_READ_ONLY, try_read);
}

// case: read-2d
static void read_2d(void) {
  each_format(CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY, try_read);
}

// case: read-2d-array
static void read_2d_array(void) {
  each_format(CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_READ_ONLY, try_read);
}

// case: read-3d
static void read_3d(void) {
  each_format(CL_MEM_OBJECT_IMAGE3D, CL_MEM_READ_ONLY, try_read);
}

// case: write-1d
static void write_1d(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D, CL_MEM_READ_ONLY, try_write);
}

// case: write-1d-buffer
// after: image-transfers/write-buffer
static void write_1d_buffer(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_READ_ONLY, try_write);
}

// case: write-1d-array
static void write_1d_array(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_READ_ONLY, try_write);
}

// case: write-2d
static void write_2d(void) {
  each_format(CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY, try_write);
}

// case: write-2d-array
static void write_2d_array(void) {
  each_format(CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_READ_ONLY, try_write);
}

// case: write-3d
static void write_3d(void) {
  each_format(CL_MEM_OBJECT_IMAGE3D, CL_MEM_READ_ONLY, try_write);
}

// case: read-1d-array-slices
// title: reading a 1D array with a slice pitch above its row pitch
// fault-in: the slice pitch of clEnqueueReadImage and WriteImage
// workaround: For a 1D array, make the slice pitch equal to the row pitch.
// after: image-regions/read-1d-array
static void try_read_slices(void) {
  read_region(host_pitches(6));
}

static void read_slices(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_READ_ONLY, try_read_slices);
}

// case: write-1d-array-slices
// title: writing a 1D array with a slice pitch above its row pitch
// fault-in: the slice pitch of clEnqueueReadImage and WriteImage
// workaround: For a 1D array, make the slice pitch equal to the row pitch.
// after: image-regions/write-1d-array
static void try_write_slices(void) {
  write_region(host_pitches(6));
}

static void write_slices(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_READ_ONLY, try_write_slices);
}

// probe: image-copies
// about: Copies part of an image of every listed format and type to an image of its type, to a
//   2D image, and to and from a buffer.
// clause: API, Reading, Writing and Copying Image Objects
// fault-in: clEnqueueCopyImage
// workaround: Copy the pixels with a kernel.
// deep: yes
// after: image-transfers/copy-2d
// impact: edge
// needs: CL_DEVICE_IMAGE_SUPPORT and opencl_version >= 1.2

static void try_images(void) {
  const ImagePart part = inner_part();
  const size_t from_origin[3] = {2, part.origin[1], 0};
  const size_t from_offset = 2 * tested.pixel_bytes + part.origin[1] * tested.pitches.row;
  cl_mem from = new_tested_image(CL_MEM_COPY_HOST_PTR, tested.other);
  cl_mem under_from = tested.shape.buffer;
  cl_mem to = new_tested_image(CL_MEM_COPY_HOST_PTR, tested.pixels);
  CHECK(clEnqueueCopyImage(queue, from, to, from_origin, part.origin, part.region, 0, NULL, NULL));
  copy_box(tested.pixels + part.offset, tested.pitches, tested.other + from_offset, tested.pitches,
           part.box);
  expect_image_bytes();
  CHECK(clReleaseMemObject(from));
  if (under_from != NULL) {
    CHECK(clReleaseMemObject(under_from));
  }
}

// A part of the image goes to one place in a buffer, and is replaced from another.
static void try_buffers(void) {
  const size_t buffer_bytes = 2048;
  const size_t out_offset = 48;
  const size_t in_offset = 1040;
  const ImagePart part = inner_part();
  const Pitches tight = {part.box[0], part.box[0] * part.box[1]};
  cl_mem image = new_tested_image(CL_MEM_COPY_HOST_PTR, tested.pixels);
  cl_mem buffer = buffer_of(tested.other, buffer_bytes);

  CHECK(clEnqueueCopyImageToBuffer(queue, image, buffer, part.origin, part.region, out_offset, 0,
                                   NULL, NULL));
  copy_box(tested.other + out_offset, tight, tested.pixels + part.offset, tested.pitches, part.box);
  CHECK(clEnqueueCopyBufferToImage(queue, buffer, image, in_offset, part.origin, part.region, 0,
                                   NULL, NULL));
  copy_box(tested.pixels + part.offset, tested.pitches, tested.other + in_offset, tight, part.box);

  CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, buffer_bytes, tested.seen, 0, NULL, NULL));
  expect_bytes(tested.other, tested.seen, buffer_bytes);
  expect_image_bytes();
  CHECK(clReleaseMemObject(buffer));
}

// A part of one row or one slice goes to a 2D image, and comes back a pixel to the left.
static void try_flat(void) {
  if (tested.order->code != CL_RGBA || tested.type->encoding != UNSIGNED) {
    return;
  }
  const cl_image_desc flat_shape = {
      .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 9, .image_height = 9};
  cl_mem image = new_tested_image(CL_MEM_COPY_HOST_PTR, tested.pixels);
  cl_mem flat = clCreateImage(context, CL_MEM_READ_ONLY, &tested.format, &flat_shape, NULL, &error);
  CHECK(error);

  const ImagePart part = inner_part();
  const size_t region[3] = {part.region[0], tested.size[2] > 1 ? 3 : 1, 1};
  const size_t in_flat[3] = {3, 2, 0};
  const size_t to_the_left[3] = {part.origin[0] - 1, part.origin[1], part.origin[2]};
  CHECK(clEnqueueCopyImage(queue, image, flat, part.origin, in_flat, region, 0, NULL, NULL));
  CHECK(clEnqueueCopyImage(queue, flat, image, in_flat, to_the_left, region, 0, NULL, NULL));

  const size_t box[3] = {part.box[0], region[1], region[2]};
  memcpy(tested.other, tested.pixels, tested.bytes);
  copy_box(tested.pixels + part.offset - tested.pixel_bytes, tested.pitches,
           tested.other + part.offset, tested.pitches, box);
  expect_image_bytes();
  CHECK(clReleaseMemObject(flat));
}

// case: within-one
// title: to a part of the same image that does not overlap

// The left half of 8 by 8 pixels is copied over the right half.
static void within_one(void) {
  const size_t right[3] = {4, 0, 0};
  const size_t half[3] = {4, 8, 1};
  const size_t whole[3] = {8, 8, 1};
  count_from(seed);
  cl_mem image = image_2d(CL_MEM_COPY_HOST_PTR, 8, 8, words);
  CHECK(clEnqueueCopyImage(queue, image, image, zero_origin, right, half, 0, NULL, NULL));
  CHECK(clEnqueueReadImage(queue, image, CL_TRUE, zero_origin, whole, 0, 0, words, 0, NULL, NULL));
  for (cl_uint i = 0; i < 64; i++) {
    const cl_uint expected = seed + (i % 8 < 4 ? i : i - 4);
    if (words[i] != expected) {
      FAIL(.place = as_text("pixel %u", i), .expected = hex(expected), .seen = hex(words[i]));
    }
  }
}

// case: images-1d
static void images_1d(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D, CL_MEM_READ_ONLY, try_images);
}

// case: images-1d-buffer
// after: image-transfers/copy-buffer
static void images_1d_buffer(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_READ_ONLY, try_images);
}

// case: images-1d-array
static void images_1d_array(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_READ_ONLY, try_images);
}

// case: images-2d
static void images_2d(void) {
  each_format(CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY, try_images);
}

// case: images-2d-array
static void images_2d_array(void) {
  each_format(CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_READ_ONLY, try_images);
}

// case: images-3d
static void images_3d(void) {
  each_format(CL_MEM_OBJECT_IMAGE3D, CL_MEM_READ_ONLY, try_images);
}

// case: buffers-1d
// fault-in: clEnqueueCopyImageToBuffer and BufferToImage
static void buffers_1d(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D, CL_MEM_READ_ONLY, try_buffers);
}

// case: buffers-1d-buffer
// fault-in: clEnqueueCopyImageToBuffer and BufferToImage
// after: image-transfers/copy-buffer
static void buffers_1d_buffer(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_READ_ONLY, try_buffers);
}

// case: buffers-1d-array
// fault-in: clEnqueueCopyImageToBuffer and BufferToImage
static void buffers_1d_array(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_READ_ONLY, try_buffers);
}

// case: buffers-2d
// fault-in: clEnqueueCopyImageToBuffer and BufferToImage
static void buffers_2d(void) {
  each_format(CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY, try_buffers);
}

// case: buffers-2d-array
// fault-in: clEnqueueCopyImageToBuffer and BufferToImage
static void buffers_2d_array(void) {
  each_format(CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_READ_ONLY, try_buffers);
}

// case: buffers-3d
// fault-in: clEnqueueCopyImageToBuffer and BufferToImage
static void buffers_3d(void) {
  each_format(CL_MEM_OBJECT_IMAGE3D, CL_MEM_READ_ONLY, try_buffers);
}

// case: through-2d-1d
static void through_2d_1d(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D, CL_MEM_READ_ONLY, try_flat);
}

// case: through-2d-1d-buffer
// after: image-transfers/copy-buffer
static void through_2d_1d_buffer(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_READ_ONLY, try_flat);
}

// case: through-2d-1d-array
static void through_2d_1d_array(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_READ_ONLY, try_flat);
}

// case: through-2d-2d-array
static void through_2d_2d_array(void) {
  each_format(CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_READ_ONLY, try_flat);
}

// case: through-2d-3d
static void through_2d_3d(void) {
  each_format(CL_MEM_OBJECT_IMAGE3D, CL_MEM_READ_ONLY, try_flat);
}

// probe: image-fills
// about: Fills part of an image of every listed format and type with a colour.
// clause: API, Filling Image Objects
// fault-in: clEnqueueFillImage
// workaround: Fill the image with a kernel, or with clEnqueueWriteImage.
// deep: yes
// after: image-transfers/fill-2d
// impact: edge
// needs: CL_DEVICE_IMAGE_SUPPORT and opencl_version >= 1.2

// The colour is that of the first pixel in tested.other.
static void try_fill(void) {
  const ImagePart part = inner_part();
  const Color color = color_to_store(tested.other, 0);
  cl_mem image = new_tested_image(CL_MEM_COPY_HOST_PTR, tested.pixels);
  CHECK(clEnqueueFillImage(queue, image, &color, part.origin, part.region, 0, NULL, NULL));

  for (size_t x = 1; x < part.region[0]; x++) {
    memcpy(tested.other + x * tested.pixel_bytes, tested.other, tested.pixel_bytes);
  }
  const Pitches same_row = {0, 0};
  copy_box(tested.pixels + part.offset, tested.pitches, tested.other, same_row, part.box);
  expect_image_colors();
}

// case: 1d
static void fill_1d(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D, CL_MEM_READ_ONLY, try_fill);
}

// case: 1d-buffer
// after: image-transfers/fill-buffer
static void fill_1d_buffer(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_READ_ONLY, try_fill);
}

// case: 1d-array
static void fill_1d_array(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_READ_ONLY, try_fill);
}

// case: 2d
static void fill_2d(void) {
  each_format(CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY, try_fill);
}

// case: 2d-array
static void fill_2d_array(void) {
  each_format(CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_READ_ONLY, try_fill);
}

// case: 3d
static void fill_3d(void) {
  each_format(CL_MEM_OBJECT_IMAGE3D, CL_MEM_READ_ONLY, try_fill);
}

// probe: image-maps
// about: Maps part of an image of every listed format and type, and reads and changes it.
// clause: API, Mapping Image Objects
// fault-in: clEnqueueMapImage
// workaround: Use clEnqueueReadImage and clEnqueueWriteImage in place of a map.
// deep: yes
// after: buffer-maps/write
// impact: edge
// needs: CL_DEVICE_IMAGE_SUPPORT and opencl_version >= 1.2

static void map_inner(cl_mem_flags creation_flags, cl_map_flags map_flags) {
  const ImagePart part = inner_part();
  cl_uchar *host = tested.other + 4096;
  memcpy(host, tested.pixels, tested.bytes);
  cl_mem image = new_tested_image(creation_flags, host);
  Pitches pitches = {0, 0};
  cl_uchar *mapped = clEnqueueMapImage(queue, image, CL_TRUE, map_flags, part.origin, part.region,
                                       &pitches.row, &pitches.slice, 0, NULL, NULL, &error);
  CHECK(error);

  pitches = along_axes(pitches);
  const int rows_overlap = tested.size[1] > 1 && pitches.row < part.box[0];
  const int slices_overlap = tested.size[2] > 1 && pitches.slice < pitches.row * part.box[1];
  if (rows_overlap || slices_overlap) {
    FAIL(.subject = "the pitches", .expected = "room for the region",
         .seen = as_text("%zu and %zu", pitches.row, pitches.slice));
  }
  if (creation_flags == CL_MEM_USE_HOST_PTR && mapped != host + part.offset) {
    WRONG(.subject = "the address", .expected = "one in the host's memory", .seen = "another");
  }

  if (map_flags & CL_MAP_READ) {
    memcpy(tested.seen, tested.pixels, tested.bytes);
    copy_box(tested.seen + part.offset, tested.pitches, mapped, pitches, part.box);
    expect_bytes(tested.pixels, tested.seen, tested.bytes);
  }

  copy_box(mapped, pitches, tested.other, tested.pitches, part.box);
  copy_box(tested.pixels + part.offset, tested.pitches, tested.other, tested.pitches, part.box);
  CHECK(clEnqueueUnmapMemObject(queue, image, mapped, 0, NULL, NULL));
  expect_image_bytes();
}

static void try_map(void) {
  map_inner(CL_MEM_COPY_HOST_PTR, CL_MAP_READ | CL_MAP_WRITE);
}

static void try_host_memory(void) {
  if (tested.order->code == CL_RGBA) {
    map_inner(CL_MEM_USE_HOST_PTR, CL_MAP_READ | CL_MAP_WRITE);
  }
}

// case: 1d
static void map_1d(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D, CL_MEM_READ_ONLY, try_map);
}

// case: 1d-buffer
// after: image-transfers/map-buffer
static void map_1d_buffer(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_READ_ONLY, try_map);
}

// case: 1d-array
static void map_1d_array(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_READ_ONLY, try_map);
}

// case: 2d
static void map_2d(void) {
  each_format(CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY, try_map);
}

// case: 2d-array
static void map_2d_array(void) {
  each_format(CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_READ_ONLY, try_map);
}

// case: 3d
static void map_3d(void) {
  each_format(CL_MEM_OBJECT_IMAGE3D, CL_MEM_READ_ONLY, try_map);
}

// case: host-memory-1d
static void host_memory_1d(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D, CL_MEM_READ_ONLY, try_host_memory);
}

// case: host-memory-1d-array
static void host_memory_1d_array(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_READ_ONLY, try_host_memory);
}

// case: host-memory-2d
static void host_memory_2d(void) {
  each_format(CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY, try_host_memory);
}

// case: host-memory-2d-array
static void host_memory_2d_array(void) {
  each_format(CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_READ_ONLY, try_host_memory);
}

// case: host-memory-3d
static void host_memory_3d(void) {
  each_format(CL_MEM_OBJECT_IMAGE3D, CL_MEM_READ_ONLY, try_host_memory);
}

// case: invalidate
// title: CL_MAP_WRITE_INVALIDATE_REGION
static void try_invalidate(void) {
  map_inner(CL_MEM_COPY_HOST_PTR, CL_MAP_WRITE_INVALIDATE_REGION);
}

static void invalidate(void) {
  each_format(CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY, try_invalidate);
}

// probe: image-info
// about: Asks an image of every listed format and type for its format and sizes.
// clause: API, Image Object Queries
// fault-in: clGetImageInfo
// workaround: Keep the sizes that you made the image with, and work out its pitches from them.
// wrong-means: other
// deep: yes
// impact: edge
// needs: CL_DEVICE_IMAGE_SUPPORT and opencl_version >= 1.2

// A driver may pad rows and slices, so only a pitch that is too small is wrong. One of 0 is exact.
static void expect_pitch(size_t least) {
  const int is_right = least == 0 ? answer.as.size == 0 : answer.as.size >= least;
  if (expect_success(answer.query, error) && !is_right) {
    WRONG(.subject = answer.query, .expected = as_text("%zu", least),
          .seen = as_text("%zu", answer.as.size));
  }
}

static void expect_shape(cl_mem image) {
  const cl_mem_object_type type = tested.shape.image_type;
  size_t height = tested.size[1] > 1 ? tested.size[1] : 0;
  size_t layers = type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? tested.size[2] : 0;
  size_t slice_pitch = tested.size[2] > 1 ? tested.pitches.slice : 0;
  if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY) {
    height = 0;
    layers = tested.size[1];
    slice_pitch = tested.pitches.row;
  }
  ASK(clGetImageInfo, image, CL_IMAGE_WIDTH);
  EXPECT(size_t, tested.size[0]);
  ASK(clGetImageInfo, image, CL_IMAGE_HEIGHT);
  EXPECT(size_t, height);
  ASK(clGetImageInfo, image, CL_IMAGE_DEPTH);
  EXPECT(size_t, type == CL_MEM_OBJECT_IMAGE3D ? tested.size[2] : 0);
  ASK(clGetImageInfo, image, CL_IMAGE_ARRAY_SIZE);
  EXPECT(size_t, layers);
  ASK(clGetImageInfo, image, CL_IMAGE_BUFFER);
  EXPECT(cl_mem, tested.shape.buffer);
  ASK(clGetImageInfo, image, CL_IMAGE_NUM_MIP_LEVELS);
  EXPECT(cl_uint, 0);
  ASK(clGetImageInfo, image, CL_IMAGE_NUM_SAMPLES);
  EXPECT(cl_uint, 0);
  ASK(clGetMemObjectInfo, image, CL_MEM_TYPE);
  EXPECT(cl_mem_object_type, type);
  ASK(clGetImageInfo, image, CL_IMAGE_ROW_PITCH);
  expect_pitch(tested.pitches.row);
  ASK(clGetImageInfo, image, CL_IMAGE_SLICE_PITCH);
  expect_pitch(slice_pitch);
}

static void try_info(void) {
  const int is_over_buffer = tested.shape.image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER;
  cl_mem image = new_tested_image(0, is_over_buffer ? tested.pixels : NULL);
  ASK(clGetImageInfo, image, CL_IMAGE_FORMAT);
  expect_answer(&tested.format, sizeof tested.format);
  ASK(clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE);
  EXPECT(size_t, tested.pixel_bytes);

  // The rest does not depend on the format.
  if (tested.images_made == 1) {
    expect_shape(image);
  }
}

// case: 1d
static void info_1d(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D, CL_MEM_READ_ONLY, try_info);
}

// case: 1d-buffer
static void info_1d_buffer(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_READ_ONLY, try_info);
}

// case: 1d-array
static void info_1d_array(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_READ_ONLY, try_info);
}

// case: 2d
static void info_2d(void) {
  each_format(CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY, try_info);
}

// case: 2d-array
static void info_2d_array(void) {
  each_format(CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_READ_ONLY, try_info);
}

// case: 3d
static void info_3d(void) {
  each_format(CL_MEM_OBJECT_IMAGE3D, CL_MEM_READ_ONLY, try_info);
}

// case: unused-sizes
// title: a 1D image whose descriptor has sizes that are not used
// after: image-info/1d
static void try_unused(void) {
  tested.shape.image_height = 1;
  tested.shape.image_depth = 1;
  tested.shape.image_array_size = 1;
  try_info();
}

static void unused_sizes(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D, CL_MEM_READ_ONLY, try_unused);
}

// probe: image-views
// about: Makes a 2D image that shares its pixels with a buffer.
// clause: API, Image Descriptor
// fault-in: clCreateImage from a buffer
// workaround: Copy with clEnqueueCopyBufferToImage in place of sharing the memory.
// deep: yes
// after: image-transfers/write-2d
// impact: edge
// needs: CL_DEVICE_IMAGE_SUPPORT and opencl_version >= 1.2

// case: 2d-from-buffer
// title: a 2D image over a buffer
// needs: cl_khr_image2d_from_buffer or opencl_version >= 2.0
//   and CL_DEVICE_IMAGE_PITCH_ALIGNMENT > 0
static void image_over_buffer(void) {
  static cl_uint pixels[3 * 4096];
  cl_uint alignment = 0;
  CHECK(
      clGetDeviceInfo(device, CL_DEVICE_IMAGE_PITCH_ALIGNMENT, sizeof alignment, &alignment, NULL));
  if (alignment == 0 || alignment > 4096) {
    SKIP(as_text("its pitch alignment is %u pixels", alignment));
  }
  size_t row_pixels = alignment;
  while (row_pixels < 8) {
    row_pixels *= 2;
  }
  const size_t row_pitch = row_pixels * sizeof(cl_uint);
  for (cl_uint i = 0; i < 3 * row_pixels; i++) {
    pixels[i] = seed + i;
  }
  cl_mem buffer = buffer_of(pixels, 3 * row_pitch);
  const cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                               .image_width = 5,
                               .image_height = 3,
                               .image_row_pitch = row_pitch,
                               .buffer = buffer};
  cl_mem image = clCreateImage(context, 0, &rgba_bytes, &shape, NULL, &error);
  CHECK(error);

  TRYING("reading");
  const size_t whole[3] = {5, 3, 1};
  cl_uint expected[3][5];
  cl_uint seen[3][5] = {{0}};
  for (size_t y = 0; y < 3; y++) {
    memcpy(expected[y], pixels + y * row_pixels, sizeof expected[y]);
  }
  CHECK(clEnqueueReadImage(queue, image, CL_TRUE, zero_origin, whole, 0, 0, seen, 0, NULL, NULL));
  expect_bytes(expected, seen, sizeof seen);

  TRYING("writing");
  const size_t last_row[3] = {0, 2, 0};
  const size_t one_row[3] = {5, 1, 1};
  cl_uint written[5] = {0};
  CHECK(clEnqueueWriteImage(queue, image, CL_TRUE, last_row, one_row, 0, 0, pixels, 0, NULL, NULL));
  CHECK(clFinish(queue));
  CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 2 * row_pitch, sizeof written, written, 0, NULL,
                            NULL));
  expect_bytes(pixels, written, sizeof written);
}
