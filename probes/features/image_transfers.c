// Each case changes pixels 16 to 31 of 64, and checks them and their neighbours. A buffer image is
// checked through its buffer, so that a fault common to writing and reading cannot cancel out.

// probe: image-transfers
// about: Writes, copies and fills part of a 2D image and of a buffer image from the host, and
//   checks that those pixels changed and no others.
// clause: API, Reading, Writing and Copying Image Objects
// needs: CL_DEVICE_IMAGE_SUPPORT

static const size_t at[] = {16, 0, 0}, part[] = {16, 1, 1};

static cl_mem image_from(cl_uint first) { /* holds first, first + 1 ... */
  for (cl_uint i = 0; i < 64; i++) words[i] = first + i;
  cl_mem image = clCreateImage2D(context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_RGBA, CL_UNSIGNED_INT8}, 64, 1, 0, words, &error);
  return CHECK(error), image;
}

static cl_mem image_over(cl_mem buffer) {
  const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE1D_BUFFER, 64, 1, 1, 1, .buffer = buffer};
  cl_mem image = clCreateImage(context, 0, &(cl_image_format){CL_RGBA, CL_UNSIGNED_INT8}, &shape, NULL, &error);
  return CHECK(error), image;
}

static void expect_changed(cl_uint first, cl_uint step) {
  for (cl_uint i = 0, wanted; wanted = i / 16 == 1 ? first + step * i : seed + i, i < 64; i++)
    if (words[i] != wanted) FAIL("pixel %u: expected %#x, got %#x\n", i, wanted, words[i]);
}

static void expect_changed_image(cl_mem image, cl_uint first, cl_uint step) {
  CHECK(clEnqueueReadImage(queue, image, CL_TRUE, (size_t[3]){0}, (size_t[]){64, 1, 1}, 0, 0, words, 0, NULL, NULL));
  expect_changed(first, step);
}

// case: write-2d
// title: clEnqueueWriteImage on a 2D image
static void write_2d(void) {
  cl_mem image = image_from(seed);
  for (cl_uint i = 0; i < 64; i++) words[i] = ~seed + i;
  CHECK(clEnqueueWriteImage(queue, image, CL_TRUE, at, part, 0, 0, words + 16, 0, NULL, NULL));
  expect_changed_image(image, ~seed, 1);
}

// case: copy-2d
// title: clEnqueueCopyImage on a 2D image
static void copy_2d(void) {
  cl_mem image = image_from(seed), other = image_from(~seed);
  CHECK(clEnqueueCopyImage(queue, other, image, at, at, part, 0, NULL, NULL)), CHECK(clFinish(queue));
  expect_changed_image(image, ~seed, 1);
}

// case: fill-2d
// title: clEnqueueFillImage on a 2D image
// clause: API, Filling Image Objects
// needs: opencl_version >= 1.2
static void fill_2d(void) {
  const union { cl_uchar bytes[4]; cl_uint word; } pixel = {{1, 2, 3, 250}};
  cl_mem image = image_from(seed);
  CHECK(clEnqueueFillImage(queue, image, (cl_uint[]){1, 2, 3, 250}, at, part, 0, NULL, NULL)), CHECK(clFinish(queue));
  expect_changed_image(image, pixel.word, 0);
}

// case: write-buffer
// title: clEnqueueWriteImage on a buffer image
// impact: edge
// needs: opencl_version >= 1.2
static void write_buffer(void) {
  cl_mem buffer = buffer_from(seed), image = image_over(buffer);
  for (cl_uint i = 0; i < 64; i++) words[i] = ~seed + i;
  CHECK(clEnqueueWriteImage(queue, image, CL_TRUE, at, part, 0, 0, words + 16, 0, NULL, NULL)), CHECK(clFinish(queue));
  CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof words, words, 0, NULL, NULL));
  expect_changed(~seed, 1);
}

// case: copy-buffer
// title: clEnqueueCopyImage on a buffer image
// impact: edge
// needs: opencl_version >= 1.2
static void copy_buffer(void) {
  cl_mem buffer = buffer_from(seed), image = image_over(buffer), other = image_over(buffer_from(~seed));
  CHECK(clEnqueueCopyImage(queue, other, image, at, at, part, 0, NULL, NULL)), CHECK(clFinish(queue));
  CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof words, words, 0, NULL, NULL));
  expect_changed(~seed, 1);
}

// case: fill-buffer
// title: clEnqueueFillImage on a buffer image
// clause: API, Filling Image Objects
// impact: edge
// needs: opencl_version >= 1.2
static void fill_buffer(void) {
  const union { cl_uchar bytes[4]; cl_uint word; } pixel = {{1, 2, 3, 250}};
  cl_mem buffer = buffer_from(seed), image = image_over(buffer);
  CHECK(clEnqueueFillImage(queue, image, (cl_uint[]){1, 2, 3, 250}, at, part, 0, NULL, NULL)), CHECK(clFinish(queue));
  CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof words, words, 0, NULL, NULL));
  expect_changed(pixel.word, 0);
}

// case: map-buffer
// title: clEnqueueMapImage on a buffer image
// clause: API, Mapping Image Objects
// impact: edge
// needs: opencl_version >= 1.2
static void map_buffer(void) {
  cl_mem image = image_over(buffer_from(seed));
  cl_uint *mapped = clEnqueueMapImage(queue, image, CL_TRUE, CL_MAP_READ, at, part, &(size_t){0}, NULL, 0, NULL, NULL, &error);
  CHECK(error), expect_bytes((cl_uchar *)(words + 16), (cl_uchar *)mapped, 64);
  CHECK(clEnqueueUnmapMemObject(queue, image, mapped, 0, NULL, NULL)), CHECK(clFinish(queue));
}

// probe: image-area
// about: Has a kernel read the corners of an image of up to 8192 by 8192 pixels.
// clause: API, Querying Devices: CL_DEVICE_IMAGE2D_MAX_WIDTH and CL_DEVICE_IMAGE2D_MAX_HEIGHT
// after: images/copy-2d
// needs: CL_DEVICE_IMAGE_SUPPORT and square_image_bytes >= 0x10000
// source: __kernel void corners(__read_only image2d_t image, int last, __global uint *out) {
// source:   const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
// source:   int i = get_global_id(0);
// source:   out[i] = as_uint(convert_uchar4(read_imageui(image, nearest, (int2)(i % 2, i / 2) * last)));
// source: }

static void read_corners(cl_ulong bytes) {
  size_t side = 2;
  while (4 * side * side < bytes) side *= 2;
  cl_mem out = buffer_from(0), image = clCreateImage2D(context, CL_MEM_READ_ONLY, &(cl_image_format){CL_RGBA, CL_UNSIGNED_INT8}, side, side, 0, NULL, &error);
  for (cl_uint i = (CHECK(error), 0); i < 4; i++)
    CHECK(clEnqueueWriteImage(queue, image, CL_TRUE, (size_t[]){i % 2 * (side - 1), i / 2 * (side - 1), 0}, (size_t[]){1, 1, 1}, 0, 0, &(cl_uint){seed + i}, 0, NULL, NULL));
  CHECK(clSetKernelArg(kernel, 0, sizeof image, &image)), CHECK(clSetKernelArg(kernel, 1, 4, &(cl_int){side - 1}));
  CHECK(clSetKernelArg(kernel, 2, sizeof out, &out)), launch(4);
  CHECK(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, 16, words, 0, NULL, NULL)), CHECK(clReleaseMemObject(image));
  for (cl_uint i = 0; i < 4; i++)
    if (words[i] != seed + i) FAIL("corner %u of %u by %u: expected %#x, got %#x\n", i, (cl_uint)side, (cl_uint)side, seed + i, words[i]);
}

// case: small
// title: 128 by 128 pixels
static void small_corners(void) { read_corners(0x10000); }

// case: corners
// title: an image that is large in both dimensions
// memory: {square_image_bytes}
static void corners(void) { read_corners(memory_bytes); }
