// Each case changes pixels 16 to 31 of 64, and checks them and their neighbours. A buffer image is
// checked through its buffer, so that a fault common to writing and reading cannot cancel out.

// probe: image-transfers
// about: Writes, copies and fills part of a 2D image and of a buffer image from the host, and
//   checks that those pixels changed and no others.
// clause: API, Reading, Writing and Copying Image Objects
// workaround: Move the pixels with a kernel.
// needs: CL_DEVICE_IMAGE_SUPPORT

static const size_t part_origin[3] = {16, 0, 0};

static const size_t part_region[3] = {16, 1, 1};

static const cl_uint fill_color[4] = {1, 2, 3, 250};

static cl_uint filled_pixel(void) {
  const cl_uchar channels[4] = {1, 2, 3, 250};
  cl_uint pixel = 0;
  memcpy(&pixel, channels, sizeof pixel);
  return pixel;
}

// A row of 64 pixels: first, first + 1 and so on.
static cl_mem image_from(cl_uint first) {
  count_from(first);
  return image_2d(CL_MEM_COPY_HOST_PTR, 64, 1, words);
}

static cl_mem image_over(cl_mem buffer) {
  const cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER,
                               .image_width = 64,
                               .image_height = 1,
                               .image_depth = 1,
                               .image_array_size = 1,
                               .buffer = buffer};
  cl_mem image = clCreateImage(context, 0, &rgba_bytes, &shape, NULL, &error);
  CHECK(error);
  return image;
}

static void read_pixels(cl_mem image) {
  const size_t whole[3] = {64, 1, 1};
  CHECK(clEnqueueReadImage(queue, image, CL_TRUE, zero_origin, whole, 0, 0, words, 0, NULL, NULL));
}

// Pixel i must be first + step * i in the part that was changed, and still seed + i around it.
static void expect_changed(cl_uint first, cl_uint step) {
  for (cl_uint i = 0; i < 64; i++) {
    const cl_uint expected = i >= 16 && i < 32 ? first + step * i : seed + i;
    if (words[i] != expected) {
      FAIL(.place = as_text("pixel %u", i), .expected = hex(expected), .seen = hex(words[i]));
    }
  }
}

// case: write-2d
// title: clEnqueueWriteImage on a 2D image
static void write_2d(void) {
  cl_mem image = image_from(seed);
  count_from(~seed);
  CHECK(clEnqueueWriteImage(queue, image, CL_TRUE, part_origin, part_region, 0, 0, words + 16, 0,
                            NULL, NULL));
  read_pixels(image);
  expect_changed(~seed, 1);
}

// case: copy-2d
// title: clEnqueueCopyImage on a 2D image
static void copy_2d(void) {
  cl_mem image = image_from(seed);
  cl_mem other = image_from(~seed);
  CHECK(clEnqueueCopyImage(queue, other, image, part_origin, part_origin, part_region, 0, NULL,
                           NULL));
  CHECK(clFinish(queue));
  read_pixels(image);
  expect_changed(~seed, 1);
}

// case: fill-2d
// title: clEnqueueFillImage on a 2D image
// clause: API, Filling Image Objects
// needs: opencl_version >= 1.2
static void fill_2d(void) {
  cl_mem image = image_from(seed);
  CHECK(clEnqueueFillImage(queue, image, fill_color, part_origin, part_region, 0, NULL, NULL));
  CHECK(clFinish(queue));
  read_pixels(image);
  expect_changed(filled_pixel(), 0);
}

// case: write-buffer
// title: clEnqueueWriteImage on a buffer image
// fault-in: clEnqueueWriteImage and its like on a buffer image
// workaround: Make the transfer on the buffer under the image.
// impact: edge
// needs: opencl_version >= 1.2
static void write_buffer(void) {
  cl_mem buffer = buffer_from(seed);
  cl_mem image = image_over(buffer);
  count_from(~seed);
  CHECK(clEnqueueWriteImage(queue, image, CL_TRUE, part_origin, part_region, 0, 0, words + 16, 0,
                            NULL, NULL));
  CHECK(clFinish(queue));
  read_words(buffer);
  expect_changed(~seed, 1);
}

// case: copy-buffer
// title: clEnqueueCopyImage on a buffer image
// fault-in: clEnqueueWriteImage and its like on a buffer image
// workaround: Make the transfer on the buffer under the image.
// impact: edge
// needs: opencl_version >= 1.2
static void copy_buffer(void) {
  cl_mem buffer = buffer_from(seed);
  cl_mem image = image_over(buffer);
  cl_mem other = image_over(buffer_from(~seed));
  CHECK(clEnqueueCopyImage(queue, other, image, part_origin, part_origin, part_region, 0, NULL,
                           NULL));
  CHECK(clFinish(queue));
  read_words(buffer);
  expect_changed(~seed, 1);
}

// case: fill-buffer
// title: clEnqueueFillImage on a buffer image
// clause: API, Filling Image Objects
// fault-in: clEnqueueWriteImage and its like on a buffer image
// workaround: Make the transfer on the buffer under the image.
// impact: edge
// needs: opencl_version >= 1.2
static void fill_buffer(void) {
  cl_mem buffer = buffer_from(seed);
  cl_mem image = image_over(buffer);
  CHECK(clEnqueueFillImage(queue, image, fill_color, part_origin, part_region, 0, NULL, NULL));
  CHECK(clFinish(queue));
  read_words(buffer);
  expect_changed(filled_pixel(), 0);
}

// case: map-buffer
// title: clEnqueueMapImage on a buffer image
// clause: API, Mapping Image Objects
// fault-in: clEnqueueWriteImage and its like on a buffer image
// workaround: Make the transfer on the buffer under the image.
// impact: edge
// needs: opencl_version >= 1.2
static void map_buffer(void) {
  cl_mem image = image_over(buffer_from(seed));
  size_t row_pitch = 0;
  void *mapped = clEnqueueMapImage(queue, image, CL_TRUE, CL_MAP_READ, part_origin, part_region,
                                   &row_pitch, NULL, 0, NULL, NULL, &error);
  CHECK(error);
  expect_bytes(words + 16, mapped, 16 * sizeof(cl_uint));
  CHECK(clEnqueueUnmapMemObject(queue, image, mapped, 0, NULL, NULL));
  CHECK(clFinish(queue));
}

// probe: image-area
// about: Has a kernel read the corners of an image of up to 8192 by 8192 pixels.
// clause: API, Querying Devices: CL_DEVICE_IMAGE2D_MAX_WIDTH and CL_DEVICE_IMAGE2D_MAX_HEIGHT
// fault-in: read_image on a large image
// workaround: Split the image into tiles.
// after: images/copy-2d
// needs: CL_DEVICE_IMAGE_SUPPORT and square_image_bytes >= 0x10000
// source: __kernel void corners(__read_only image2d_t image, int last, __global uint *out) {
// source:   const sampler_t nearest =
// source:       CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
// source:   int corner = get_global_id(0);
// source:   int2 at = (int2)(corner % 2, corner / 2) * last;
// source:   out[corner] = as_uint(convert_uchar4(read_imageui(image, nearest, at)));
// source: }

static void read_corners(cl_ulong image_bytes) {
  const size_t one_pixel[3] = {1, 1, 1};
  size_t side = 2;
  while (side * side * sizeof(cl_uint) < image_bytes) {
    side *= 2;
  }
  const cl_int last = (cl_int)side - 1;
  cl_mem out = buffer_from(0);
  cl_mem image = image_2d(CL_MEM_READ_ONLY, side, side, NULL);
  for (cl_uint corner = 0; corner < 4; corner++) {
    const size_t origin[3] = {corner % 2 * (side - 1), corner / 2 * (side - 1), 0};
    const cl_uint pixel = seed + corner;
    CHECK(
        clEnqueueWriteImage(queue, image, CL_TRUE, origin, one_pixel, 0, 0, &pixel, 0, NULL, NULL));
  }

  set_memory_argument(0, image);
  CHECK(clSetKernelArg(kernel, 1, sizeof last, &last));
  set_memory_argument(2, out);
  launch(4);
  read_words(out);
  CHECK(clReleaseMemObject(image));
  for (cl_uint corner = 0; corner < 4; corner++) {
    if (words[corner] != seed + corner) {
      FAIL(.place = as_text("corner %u of %zu by %zu", corner, side, side),
           .expected = hex(seed + corner), .seen = hex(words[corner]));
    }
  }
}

// case: small
// title: 128 by 128 pixels
static void small_corners(void) {
  read_corners(0x10000);
}

// case: corners
// title: an image that is large in both dimensions
// memory: {square_image_bytes}
static void corners(void) {
  read_corners(memory_bytes);
}
