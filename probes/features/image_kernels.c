// Kernels on images. A case is one type of image, in every format that the device lists for it. A
// work-item has one pixel.

// probe: image-reads
// about: Has a kernel read images of every listed format and type, without a sampler.
// clause: OpenCL C, Conversion Rules; OpenCL C, Mapping Image Channels to Color Values Returned by
//   read_image and Color Values Passed to write_image to Image Channels
// fault-in: read_image
// workaround: Use a format that is not named, or keep the data in a buffer.
// deep: yes
// after: images/copy-2d
// impact: edge
// needs: CL_DEVICE_IMAGE_SUPPORT and opencl_version >= 1.2
// needs: CL_DEVICE_IMAGE3D_MAX_WIDTH > 0

// The first four pixels get the ends of the range: without a sign, and then with one.
static void add_extremes(void) {
  if (is_floating() || tested.type->encoding == PACKED) {
    return;
  }
  for (size_t pixel = 0; pixel < 4; pixel++) {
    store_extreme(pixel, pixel % 2 == 1, pixel >= 2);
  }
}

static double read_tolerance(double expected) {
  if (is_srgb()) {
    return 0.005;
  }
  if (is_integer() || is_floating() || magnitude(expected) == 1) {
    return 0;
  }
  // Two units in the last place.
  return magnitude(expected) * 2.4e-7;
}

// Checks either the lanes that have a channel of their own, or all the others.
static void read_lanes(int with_own_channel) {
  if (tested.order->code == CL_DEPTH) {
    return;
  }
  add_extremes();
  Color seen[MOST_PIXELS];
  memset(seen, 0xaa, sizeof seen);
  run_on_image(new_tested_image(CL_MEM_COPY_HOST_PTR, tested.pixels), seen);

  for (size_t pixel = 0; pixel < tested.pixel_count; pixel++) {
    double expected[4];
    color_of(tested.pixels + pixel * tested.pixel_bytes, expected);
    for (int lane = 0; lane < 4; lane++) {
      const int has_own_channel = strchr(tested.order->channels, "RGBA"[lane]) != NULL;
      if (has_own_channel != with_own_channel) {
        continue;
      }
      const double tolerance = read_tolerance(expected[lane]);
      if (!expect_lane(pixel, lane, expected[lane], lane_of(&seen[pixel], lane), tolerance)) {
        return;
      }
    }
  }
}

static void try_stored(void) {
  read_lanes(1);
}

static void try_missing(void) {
  if (strlen(tested.order->channels) < 4) {
    read_lanes(0);
  }
}

// case: 1d
// source: __kernel void read_1d(__read_only image1d_t image, __global uint4 *out, int suffix) {
// source:   int at = get_global_id(0);
// source:   if (suffix == 'u') {
// source:     out[at] = read_imageui(image, at);
// source:   } else if (suffix == 'i') {
// source:     out[at] = as_uint4(read_imagei(image, at));
// source:   } else {
// source:     out[at] = as_uint4(read_imagef(image, at));
// source:   }
// source: }
static void read_1d(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D, CL_MEM_READ_ONLY, try_stored);
}

// case: 1d-buffer
// source: __kernel void read_1d_buffer(__read_only image1d_buffer_t image, __global uint4 *out,
// source:                              int suffix) {
// source:   int at = get_global_id(0);
// source:   if (suffix == 'u') {
// source:     out[at] = read_imageui(image, at);
// source:   } else if (suffix == 'i') {
// source:     out[at] = as_uint4(read_imagei(image, at));
// source:   } else {
// source:     out[at] = as_uint4(read_imagef(image, at));
// source:   }
// source: }
static void read_1d_buffer(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_READ_ONLY, try_stored);
}

// case: 1d-array
// source: __kernel void read_1d_array(__read_only image1d_array_t image, __global uint4 *out,
// source:                             int suffix) {
// source:   int2 at = (int2)(get_global_id(0), get_global_id(1));
// source:   int pixel = at.x + 7 * at.y;
// source:   if (suffix == 'u') {
// source:     out[pixel] = read_imageui(image, at);
// source:   } else if (suffix == 'i') {
// source:     out[pixel] = as_uint4(read_imagei(image, at));
// source:   } else {
// source:     out[pixel] = as_uint4(read_imagef(image, at));
// source:   }
// source: }
static void read_1d_array(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_READ_ONLY, try_stored);
}

// case: 2d
// source: __kernel void read_2d(__read_only image2d_t image, __global uint4 *out, int suffix) {
// source:   int2 at = (int2)(get_global_id(0), get_global_id(1));
// source:   int pixel = at.x + 7 * at.y;
// source:   if (suffix == 'u') {
// source:     out[pixel] = read_imageui(image, at);
// source:   } else if (suffix == 'i') {
// source:     out[pixel] = as_uint4(read_imagei(image, at));
// source:   } else {
// source:     out[pixel] = as_uint4(read_imagef(image, at));
// source:   }
// source: }
static void read_2d(void) {
  each_format(CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY, try_stored);
}

// case: 2d-array
// source: __kernel void read_2d_array(__read_only image2d_array_t image, __global uint4 *out,
// source:                             int suffix) {
// source:   int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
// source:   int pixel = at.x + 7 * at.y + 35 * at.z;
// source:   if (suffix == 'u') {
// source:     out[pixel] = read_imageui(image, at);
// source:   } else if (suffix == 'i') {
// source:     out[pixel] = as_uint4(read_imagei(image, at));
// source:   } else {
// source:     out[pixel] = as_uint4(read_imagef(image, at));
// source:   }
// source: }
static void read_2d_array(void) {
  each_format(CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_READ_ONLY, try_stored);
}

// case: 3d
// source: __kernel void read_3d(__read_only image3d_t image, __global uint4 *out, int suffix) {
// source:   int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
// source:   int pixel = at.x + 7 * at.y + 35 * at.z;
// source:   if (suffix == 'u') {
// source:     out[pixel] = read_imageui(image, at);
// source:   } else if (suffix == 'i') {
// source:     out[pixel] = as_uint4(read_imagei(image, at));
// source:   } else {
// source:     out[pixel] = as_uint4(read_imagef(image, at));
// source:   }
// source: }
static void read_3d(void) {
  each_format(CL_MEM_OBJECT_IMAGE3D, CL_MEM_READ_ONLY, try_stored);
}

// case: missing-channels-1d-buffer
// title: the channels that a format lacks, 1D buffer
// fault-in: the channels that read_image supplies
// workaround: Do not use a channel that the format lacks: supply its 0 or 1 yourself.
// source: __kernel void read_1d_buffer(__read_only image1d_buffer_t image, __global uint4 *out,
// source:                              int suffix) {
// source:   int at = get_global_id(0);
// source:   if (suffix == 'u') {
// source:     out[at] = read_imageui(image, at);
// source:   } else if (suffix == 'i') {
// source:     out[at] = as_uint4(read_imagei(image, at));
// source:   } else {
// source:     out[at] = as_uint4(read_imagef(image, at));
// source:   }
// source: }
static void missing_channels_1d_buffer(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_READ_ONLY, try_missing);
}

// case: missing-channels-2d
// title: the channels that a format lacks, 2D
// fault-in: the channels that read_image supplies
// workaround: Do not use a channel that the format lacks: supply its 0 or 1 yourself.
// source: __kernel void read_2d(__read_only image2d_t image, __global uint4 *out, int suffix) {
// source:   int2 at = (int2)(get_global_id(0), get_global_id(1));
// source:   int pixel = at.x + 7 * at.y;
// source:   if (suffix == 'u') {
// source:     out[pixel] = read_imageui(image, at);
// source:   } else if (suffix == 'i') {
// source:     out[pixel] = as_uint4(read_imagei(image, at));
// source:   } else {
// source:     out[pixel] = as_uint4(read_imagef(image, at));
// source:   }
// source: }
static void missing_channels_2d(void) {
  each_format(CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY, try_missing);
}

// case: missing-channels-3d
// title: the channels that a format lacks, 3D
// fault-in: the channels that read_image supplies
// workaround: Do not use a channel that the format lacks: supply its 0 or 1 yourself.
// source: __kernel void read_3d(__read_only image3d_t image, __global uint4 *out, int suffix) {
// source:   int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
// source:   int pixel = at.x + 7 * at.y + 35 * at.z;
// source:   if (suffix == 'u') {
// source:     out[pixel] = read_imageui(image, at);
// source:   } else if (suffix == 'i') {
// source:     out[pixel] = as_uint4(read_imagei(image, at));
// source:   } else {
// source:     out[pixel] = as_uint4(read_imagef(image, at));
// source:   }
// source: }
static void missing_channels_3d(void) {
  each_format(CL_MEM_OBJECT_IMAGE3D, CL_MEM_READ_ONLY, try_missing);
}

// probe: image-writes
// about: Has a kernel write images of every listed format and type, with values to round and
//   values to saturate.
// clause: OpenCL C, Conversion Rules
// fault-in: write_image
// workaround: Use a format that is not named, or write to a buffer.
// deep: yes
// after: images/copy-2d
// impact: edge
// needs: CL_DEVICE_IMAGE_SUPPORT and opencl_version >= 1.2
// needs: not embedded or cles_khr_2d_image_array_writes

// Depth and sRGB images are written only with extensions of their own.
static int is_writable(void) {
  return tested.order->code != CL_DEPTH && !is_srgb();
}

static void try_write(void) {
  if (!is_writable()) {
    return;
  }
  Color colors[MOST_PIXELS] = {{{0}}};
  for (size_t pixel = 0; pixel < tested.pixel_count; pixel++) {
    const double steps = pixel % 2 == 1 ? 0.3 : -0.3;
    colors[pixel] = color_to_store(tested.pixels + pixel * tested.pixel_bytes, steps);
  }
  run_on_image(new_tested_image(CL_MEM_COPY_HOST_PTR, tested.other), colors);
  expect_image_colors();
}

// case: 1d
// source: __kernel void write_1d(__write_only image1d_t image, __global uint4 *in, int suffix) {
// source:   int at = get_global_id(0);
// source:   uint4 color = in[at];
// source:   if (suffix == 'u') {
// source:     write_imageui(image, at, color);
// source:   } else if (suffix == 'i') {
// source:     write_imagei(image, at, as_int4(color));
// source:   } else {
// source:     write_imagef(image, at, as_float4(color));
// source:   }
// source: }
static void write_1d(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D, CL_MEM_WRITE_ONLY, try_write);
}

// case: 1d-buffer
// source: __kernel void write_1d_buffer(__write_only image1d_buffer_t image, __global uint4 *in,
// source:                               int suffix) {
// source:   int at = get_global_id(0);
// source:   uint4 color = in[at];
// source:   if (suffix == 'u') {
// source:     write_imageui(image, at, color);
// source:   } else if (suffix == 'i') {
// source:     write_imagei(image, at, as_int4(color));
// source:   } else {
// source:     write_imagef(image, at, as_float4(color));
// source:   }
// source: }
static void write_1d_buffer(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_WRITE_ONLY, try_write);
}

// case: 1d-array
// source: __kernel void write_1d_array(__write_only image1d_array_t image, __global uint4 *in,
// source:                              int suffix) {
// source:   int2 at = (int2)(get_global_id(0), get_global_id(1));
// source:   int pixel = at.x + 7 * at.y;
// source:   uint4 color = in[pixel];
// source:   if (suffix == 'u') {
// source:     write_imageui(image, at, color);
// source:   } else if (suffix == 'i') {
// source:     write_imagei(image, at, as_int4(color));
// source:   } else {
// source:     write_imagef(image, at, as_float4(color));
// source:   }
// source: }
static void write_1d_array(void) {
  each_format(CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_WRITE_ONLY, try_write);
}

// case: 2d
// source: __kernel void write_2d(__write_only image2d_t image, __global uint4 *in, int suffix) {
// source:   int2 at = (int2)(get_global_id(0), get_global_id(1));
// source:   int pixel = at.x + 7 * at.y;
// source:   uint4 color = in[pixel];
// source:   if (suffix == 'u') {
// source:     write_imageui(image, at, color);
// source:   } else if (suffix == 'i') {
// source:     write_imagei(image, at, as_int4(color));
// source:   } else {
// source:     write_imagef(image, at, as_float4(color));
// source:   }
// source: }
static void write_2d(void) {
  each_format(CL_MEM_OBJECT_IMAGE2D, CL_MEM_WRITE_ONLY, try_write);
}

// case: 2d-array
// source: __kernel void write_2d_array(__write_only image2d_array_t image, __global uint4 *in,
// source:                              int suffix) {
// source:   int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
// source:   int pixel = at.x + 7 * at.y + 35 * at.z;
// source:   uint4 color = in[pixel];
// source:   if (suffix == 'u') {
// source:     write_imageui(image, at, color);
// source:   } else if (suffix == 'i') {
// source:     write_imagei(image, at, as_int4(color));
// source:   } else {
// source:     write_imagef(image, at, as_float4(color));
// source:   }
// source: }
static void write_2d_array(void) {
  each_format(CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_WRITE_ONLY, try_write);
}

// case: 3d
// after: image3d-writes/write
// needs: cl_khr_3d_image_writes
// options: {latest_c}
// source: #pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
// source: __kernel void write_3d(__write_only image3d_t image, __global uint4 *in, int suffix) {
// source:   int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
// source:   int pixel = at.x + 7 * at.y + 35 * at.z;
// source:   uint4 color = in[pixel];
// source:   if (suffix == 'u') {
// source:     write_imageui(image, at, color);
// source:   } else if (suffix == 'i') {
// source:     write_imagei(image, at, as_int4(color));
// source:   } else {
// source:     write_imagef(image, at, as_float4(color));
// source:   }
// source: }
static void write_3d(void) {
  each_format(CL_MEM_OBJECT_IMAGE3D, CL_MEM_WRITE_ONLY, try_write);
}

// case: saturation
// title: values out of range
// source: __kernel void write_2d(__write_only image2d_t image, __global uint4 *in, int suffix) {
// source:   int2 at = (int2)(get_global_id(0), get_global_id(1));
// source:   int pixel = at.x + 7 * at.y;
// source:   uint4 color = in[pixel];
// source:   if (suffix == 'u') {
// source:     write_imageui(image, at, color);
// source:   } else if (suffix == 'i') {
// source:     write_imagei(image, at, as_int4(color));
// source:   } else {
// source:     write_imagef(image, at, as_float4(color));
// source:   }
// source: }

// Even pixels are given too low a value, and odd ones too high a value.
static void try_saturation(void) {
  const Encoding encoding = tested.type->encoding;
  if (!is_writable() || is_floating() || encoding == PACKED || tested.type->bytes == 4) {
    return;
  }
  const int has_sign = encoding == SNORM || encoding == SIGNED;
  const cl_int too_low = has_sign ? -70000 : 0;
  Color colors[MOST_PIXELS] = {{{0}}};
  for (size_t pixel = 0; pixel < tested.pixel_count; pixel++) {
    const int is_high = pixel % 2 == 1;
    store_extreme(pixel, is_high, has_sign);
    for (int lane = 0; lane < 4; lane++) {
      if (is_integer()) {
        colors[pixel].ints[lane] = is_high ? 70000 : too_low;
      } else {
        colors[pixel].floats[lane] = is_high ? 1.5f : -1.5f;
      }
    }
  }
  run_on_image(new_tested_image(CL_MEM_COPY_HOST_PTR, tested.other), colors);
  expect_image_colors();
}

static void saturation(void) {
  each_format(CL_MEM_OBJECT_IMAGE2D, CL_MEM_WRITE_ONLY, try_saturation);
}

// Coordinates lie a quarter of a pixel from its edge, inside the image and around it. A kernel
// replaces each coordinate by the colour there. A fourth coordinate of 1 asks for whole numbers.
// probe: image-samplers
// about: Has a kernel sample each type of image with each addressing and filter mode, inside it
//   and past its borders and layers.
// clause: OpenCL C, Addressing and Filter Modes
// fault-in: read_image with a sampler
// workaround: Read whole pixels at integer coordinates, and do the addressing and filtering in the
//   kernel.
// deep: yes
// after: images/copy-2d
// impact: edge
// needs: CL_DEVICE_IMAGE_SUPPORT and opencl_version >= 1.2
// needs: CL_DEVICE_IMAGE3D_MAX_WIDTH > 0
// source: #define SAMPLE(type, at, whole_at)                                               \
// source:   __kernel void sample_##type(__read_only type image, __global float4 *cells,    \
// source:                               int suffix, sampler_t sampler) {                   \
// source:     int pixel = get_global_id(0) + 7 * get_global_id(1) + 35 * get_global_id(2); \
// source:     float4 point = cells[pixel];                                                 \
// source:     int4 whole = convert_int4(point);                                            \
// source:     if (suffix == 'u') {                                                         \
// source:       cells[pixel] = as_float4(read_imageui(image, sampler, at));                \
// source:     } else if (suffix == 'i') {                                                  \
// source:       cells[pixel] = as_float4(read_imagei(image, sampler, at));                 \
// source:     } else if (whole.w) {                                                        \
// source:       cells[pixel] = read_imagef(image, sampler, whole_at);                      \
// source:     } else {                                                                     \
// source:       cells[pixel] = read_imagef(image, sampler, at);                            \
// source:     }                                                                            \
// source:   }
// source: SAMPLE(image1d_t, point.x, whole.x)
// source: SAMPLE(image1d_array_t, point.xy, whole.xy)
// source: SAMPLE(image2d_t, point.xy, whole.xy)
// source: SAMPLE(image2d_array_t, point, whole)
// source: SAMPLE(image3d_t, point, whole)
// source: __kernel void sample_nothing(int unused) {}

typedef struct {
  const char *type_name;  // of the image, in OpenCL C
  cl_mem_object_type type;
  cl_bool is_normalized;
  cl_addressing_mode addressing;
  cl_filter_mode filter;
  cl_bool is_whole;        // the coordinates are integers
  cl_bool any_format;      // and not only CL_RGBA with 8-bit channels
  cl_bool only_outside;    // every point lies just past a border
  cl_bool between_layers;  // an array's index lies halfway between two
} Sampling;

// The way of sampling that is being tried.
static Sampling mode;

// 3 for an image that is not an array.
static int layer_axis(void) {
  switch (mode.type) {
    case CL_MEM_OBJECT_IMAGE1D_ARRAY:
      return 1;
    case CL_MEM_OBJECT_IMAGE2D_ARRAY:
      return 2;
    default:
      return 3;
  }
}

// For values above -64.
static int round_down(double value) {
  return (int)(value + 64) - 64;
}

static int round_to_even(double value) {
  const int nearest = round_down(value + 0.5);
  return nearest == value + 0.5 && nearest % 2 != 0 ? nearest - 1 : nearest;
}

// The pixel that an index stands for along an axis. With CL_ADDRESS_CLAMP it may lie outside.
static int addressed(int index, int size, cl_addressing_mode addressing) {
  const int in_two_periods = (index + 64 * size) % (2 * size);
  switch (addressing) {
    case CL_ADDRESS_CLAMP_TO_EDGE:
      if (index < 0) {
        return 0;
      }
      return index < size ? index : size - 1;
    case CL_ADDRESS_REPEAT:
      return in_two_periods % size;
    case CL_ADDRESS_MIRRORED_REPEAT:
      return in_two_periods < size ? in_two_periods : 2 * size - 1 - in_two_periods;
    default:
      return index;
  }
}

// The two pixels that a coordinate reads along one axis, and the weight of each.
typedef struct {
  int index[2];
  double weight[2];
} Taps;

static Taps taps_along(int axis, double coordinate) {
  const int size = (int)tested.size[axis];
  Taps taps = {{0, 0}, {1, 0}};
  if (size == 1) {
    return taps;
  }
  if (axis == layer_axis()) {
    taps.index[0] = addressed(round_to_even(coordinate), size, CL_ADDRESS_CLAMP_TO_EDGE);
  } else if (mode.filter == CL_FILTER_NEAREST) {
    taps.index[0] = addressed(round_down(coordinate), size, mode.addressing);
  } else {
    const int first = round_down(coordinate - 0.5);
    taps.index[0] = addressed(first, size, mode.addressing);
    taps.index[1] = addressed(first + 1, size, mode.addressing);
    taps.weight[1] = coordinate - 0.5 - first;
    taps.weight[0] = 1 - taps.weight[1];
  }
  return taps;
}

// Outside the image, that is the border's colour.
static void color_at(const int index[3], double color[4]) {
  for (int axis = 0; axis < 3; axis++) {
    if (index[axis] < 0 || index[axis] >= (int)tested.size[axis]) {
      const int is_transparent =
          strpbrk(tested.order->channels, "AI") != NULL || tested.order->code == CL_RGBx;
      memset(color, 0, 4 * sizeof color[0]);
      color[3] = is_transparent ? 0 : 1;
      return;
    }
  }
  const size_t origin[3] = {index[0] * tested.pixel_bytes, index[1], index[2]};
  color_of(tested.pixels + offset_of(origin, tested.pitches), color);
}

// What the specification gives for a point, which is measured in pixels.
static void sample_on_host(const double point[3], double sum[4]) {
  const Taps x = taps_along(0, point[0]);
  const Taps y = taps_along(1, point[1]);
  const Taps z = taps_along(2, point[2]);
  memset(sum, 0, 4 * sizeof sum[0]);
  for (int corner = 0; corner < 8; corner++) {
    const int i = corner % 2;
    const int j = corner / 2 % 2;
    const int k = corner / 4;
    const int index[3] = {x.index[i], y.index[j], z.index[k]};
    const double weight = x.weight[i] * y.weight[j] * z.weight[k];
    if (weight == 0) {
      continue;
    }
    double color[4];
    color_at(index, color);
    for (int lane = 0; lane < 4; lane++) {
      sum[lane] += weight * color[lane];
    }
  }
}

// In pixels. tested.other supplies the random numbers.
static double choose_coordinate(int item, int axis) {
  const cl_uchar *draws = &tested.other[3 * item + axis];
  const int draw = draws[0] + draws[512] / 16;
  const int size = (int)tested.size[axis];
  double start = 0;
  if (mode.only_outside && axis == item % 2) {
    start = draw % 2 == 1 ? -1 : size;
  } else if (mode.addressing == CL_ADDRESS_NONE) {
    // Every pixel that is read must lie inside.
    start = size > 1 ? draw % (size - 1) : 0;
    start += mode.filter == CL_FILTER_LINEAR ? 0.5 : 0;
  } else if (item % 2 == 1) {
    // Up to one pixel outside.
    start = draw % (size + 2) - 1;
  } else {
    // Up to one and a half times the image's size outside.
    const int lowest = size / 2 - 2 * size;
    start = lowest + draw % (4 * size);
  }

  if (mode.is_whole) {
    return start;
  }
  if (mode.between_layers && axis == layer_axis()) {
    return start + 0.5;
  }
  return start + (draws[1024] % 2 == 1 ? 0.25 : 0.75);
}

static int suits_mode(void) {
  const int is_linear = mode.filter == CL_FILTER_LINEAR;
  if (tested.order->code == CL_DEPTH || (is_floating() && is_linear) ||
      (is_integer() && (is_linear || mode.is_whole))) {
    return 0;
  }
  return mode.any_format || (tested.order->code == CL_RGBA && tested.type->bytes == 1 &&
                             tested.type->encoding != SNORM);
}

static const char *mode_name(void) {
  const char *const addressing_names[] = {"none", "clamp-to-edge", "clamp", "repeat",
                                          "mirrored-repeat"};
  return as_text("%s %s %s %s", mode.type_name, mode.is_normalized ? "normalized" : "unnormalized",
                 mode.filter == CL_FILTER_LINEAR ? "linear" : "nearest",
                 addressing_names[mode.addressing - CL_ADDRESS_NONE]);
}

// The specification bounds no error of a linear filter, so a twentieth of the range is allowed.
static double sampling_tolerance(void) {
  if (mode.filter == CL_FILTER_LINEAR) {
    return 0.05;
  }
  return is_integer() || is_floating() ? 0 : 0.005;
}

static void try_sampling(void) {
  if (!suits_mode()) {
    return;
  }
  if (!mode.any_format) {
    TRYING(mode_name());
  }
  double points[MOST_PIXELS][3];
  Color cells[MOST_PIXELS];
  for (int item = 0; item < (int)MOST_PIXELS; item++) {
    for (int axis = 0; axis < 3; axis++) {
      const size_t unit = mode.is_normalized && axis != layer_axis() ? tested.size[axis] : 1;
      points[item][axis] = choose_coordinate(item, axis);
      cells[item].floats[axis] = (cl_float)(points[item][axis] / (double)unit);
    }
    cells[item].floats[3] = mode.is_whole ? 1 : 0;
  }
  run_on_image(new_tested_image(CL_MEM_COPY_HOST_PTR, tested.pixels), cells);

  for (size_t item = 0; item < tested.pixel_count; item++) {
    const double *point = points[item];
    double expected[4];
    sample_on_host(point, expected);
    for (int lane = 0; lane < 4; lane++) {
      const double seen = lane_of(&cells[item], lane);
      if (magnitude(seen - expected[lane]) <= sampling_tolerance()) {
        continue;
      }
      WRONG(.place = as_text("at pixel %g %g %g, %c", point[0], point[1], point[2], "rgba"[lane]),
            .expected = as_text("%g", expected[lane]), .seen = as_text("%g", seen));
      return;
    }
  }
}

static void sample(const char *type_name, cl_mem_object_type type, Sampling sampling) {
  mode = sampling;
  mode.type_name = type_name;
  mode.type = type;
  cl_program program = program_of_kernel();
  cl_sampler sampler =
      clCreateSampler(context, mode.is_normalized, mode.addressing, mode.filter, &error);
  CHECK(error);
  use_kernel(program, as_text("sample_%s", type_name));
  CHECK(clSetKernelArg(kernel, 3, sizeof(cl_sampler), &sampler));
  each_format(type, CL_MEM_READ_ONLY, try_sampling);
}

static void sample_each_type(Sampling sampling) {
  sample("image2d_t", CL_MEM_OBJECT_IMAGE2D, sampling);
  sample("image1d_t", CL_MEM_OBJECT_IMAGE1D, sampling);
  sample("image3d_t", CL_MEM_OBJECT_IMAGE3D, sampling);
}

static void sample_plain(cl_addressing_mode addressing, cl_filter_mode filter) {
  Sampling sampling = {.addressing = addressing, .filter = filter};
  // The two modes that repeat need normalized coordinates.
  if (addressing != CL_ADDRESS_REPEAT && addressing != CL_ADDRESS_MIRRORED_REPEAT) {
    sample_each_type(sampling);
  }
  sampling.is_normalized = CL_TRUE;
  sample_each_type(sampling);
}

// With both filters, and every addressing mode that the coordinates allow.
static void sample_array(const char *type_name, cl_mem_object_type type, cl_bool is_normalized) {
  const cl_addressing_mode last = is_normalized ? CL_ADDRESS_MIRRORED_REPEAT : CL_ADDRESS_CLAMP;
  for (cl_addressing_mode addressing = CL_ADDRESS_NONE; addressing <= last; addressing++) {
    Sampling sampling = {.is_normalized = is_normalized, .addressing = addressing};
    sampling.filter = CL_FILTER_NEAREST;
    sample(type_name, type, sampling);
    sampling.filter = CL_FILTER_LINEAR;
    sample(type_name, type, sampling);
  }
}

// case: nearest-none
static void nearest_none(void) {
  sample_plain(CL_ADDRESS_NONE, CL_FILTER_NEAREST);
}

// case: nearest-clamp-to-edge
static void nearest_clamp_to_edge(void) {
  sample_plain(CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST);
}

// case: nearest-clamp
static void nearest_clamp(void) {
  sample_plain(CL_ADDRESS_CLAMP, CL_FILTER_NEAREST);
}

// case: nearest-repeat
static void nearest_repeat(void) {
  sample_plain(CL_ADDRESS_REPEAT, CL_FILTER_NEAREST);
}

// case: nearest-mirrored-repeat
static void nearest_mirrored_repeat(void) {
  sample_plain(CL_ADDRESS_MIRRORED_REPEAT, CL_FILTER_NEAREST);
}

// case: linear-none
static void linear_none(void) {
  sample_plain(CL_ADDRESS_NONE, CL_FILTER_LINEAR);
}

// case: linear-clamp-to-edge
static void linear_clamp_to_edge(void) {
  sample_plain(CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_LINEAR);
}

// case: linear-clamp
static void linear_clamp(void) {
  sample_plain(CL_ADDRESS_CLAMP, CL_FILTER_LINEAR);
}

// case: linear-repeat
static void linear_repeat(void) {
  sample_plain(CL_ADDRESS_REPEAT, CL_FILTER_LINEAR);
}

// case: linear-mirrored-repeat
static void linear_mirrored_repeat(void) {
  sample_plain(CL_ADDRESS_MIRRORED_REPEAT, CL_FILTER_LINEAR);
}

// case: integer-coordinates
static void integer_coordinates(void) {
  Sampling sampling = {.filter = CL_FILTER_NEAREST, .is_whole = CL_TRUE};
  sampling.addressing = CL_ADDRESS_CLAMP;
  sample_each_type(sampling);
  sampling.addressing = CL_ADDRESS_CLAMP_TO_EDGE;
  sample_each_type(sampling);
}

// case: 1d-array-unnormalized
// clause: OpenCL C, Selecting an Image From an Image Array
static void unnormalized_1d_array(void) {
  sample_array("image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_FALSE);
}

// case: 1d-array-normalized
// clause: OpenCL C, Selecting an Image From an Image Array
static void normalized_1d_array(void) {
  sample_array("image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_TRUE);
}

// case: 2d-array-unnormalized
// clause: OpenCL C, Selecting an Image From an Image Array
static void unnormalized_2d_array(void) {
  sample_array("image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_FALSE);
}

// case: 2d-array-normalized
// clause: OpenCL C, Selecting an Image From an Image Array
static void normalized_2d_array(void) {
  sample_array("image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_TRUE);
}

// case: layer-ties
// title: a layer's index that lies halfway between two
// clause: OpenCL C, Selecting an Image From an Image Array
static void layer_ties(void) {
  const Sampling sampling = {.addressing = CL_ADDRESS_CLAMP_TO_EDGE,
                             .filter = CL_FILTER_NEAREST,
                             .between_layers = CL_TRUE};
  sample("image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY, sampling);
}

// case: borders
// title: the border colour of every format
// clause: OpenCL C, Determining the Border Color or Value
// fault-in: the border colour of read_image
// workaround: Test the coordinates in the kernel, and supply the border colour yourself.
static void borders(void) {
  const Sampling sampling = {.addressing = CL_ADDRESS_CLAMP,
                             .filter = CL_FILTER_NEAREST,
                             .any_format = CL_TRUE,
                             .only_outside = CL_TRUE};
  sample("image2d_t", CL_MEM_OBJECT_IMAGE2D, sampling);
}

// case: linear-formats
// title: a linear filter on every normalized format
static void linear_formats(void) {
  const Sampling sampling = {
      .addressing = CL_ADDRESS_CLAMP_TO_EDGE, .filter = CL_FILTER_LINEAR, .any_format = CL_TRUE};
  sample("image2d_t", CL_MEM_OBJECT_IMAGE2D, sampling);
}

// probe: image-functions
// about: Has kernels ask images for their sizes and formats, use samplers from their source, and
//   use depth, half, sRGB and read-write images.
// clause: OpenCL C, Image Read and Write Functions
// fault-in: image functions in kernels
// workaround: Keep to read_imagef and write_imagef on separate images, with samplers from the host.
// deep: yes
// after: images/copy-2d
// impact: edge
// needs: CL_DEVICE_IMAGE_SUPPORT and opencl_version >= 1.2

// The kernel reads one image, and writes another.
static void try_copy(void) {
  cl_mem from = new_tested_image(CL_MEM_COPY_HOST_PTR, tested.pixels);
  cl_mem to = new_tested_image(CL_MEM_COPY_HOST_PTR, tested.other);
  set_memory_argument(0, from);
  set_memory_argument(1, to);
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, tested.size, NULL, 0, NULL, NULL));
  expect_image_colors();
  CHECK(clReleaseMemObject(from));
}

// case: queries
// title: the sizes and the format of each type of image
// clause: OpenCL C, Built-in Image Query Functions
// fault-in: get_image_width and the other image queries
// workaround: Pass the sizes as arguments.
// needs: CL_DEVICE_IMAGE3D_MAX_WIDTH > 0
// source: #define ASK_ANY(image)                                 \
// source:   *out++ = get_image_width(image);                     \
// source:   *out++ = get_image_channel_order(image) == CLK_RGBA; \
// source:   *out++ = get_image_channel_data_type(image) == CLK_SIGNED_INT16
// source: __kernel void ask_images(image1d_t row, image1d_array_t rows, image2d_t plane,
// source:                          image2d_array_t planes, image3d_t volume, __global int *out) {
// source:   ASK_ANY(row);
// source:   ASK_ANY(rows);
// source:   ASK_ANY(plane);
// source:   ASK_ANY(planes);
// source:   ASK_ANY(volume);
// source:   *out++ = get_image_array_size(rows);
// source:   *out++ = get_image_array_size(planes);
// source:   *out++ = get_image_height(plane);
// source:   *out++ = get_image_height(planes);
// source:   *out++ = get_image_height(volume);
// source:   *out++ = get_image_depth(volume);
// source:   *out++ = get_image_dim(plane).x;
// source:   *out++ = get_image_dim(plane).y;
// source:   *out++ = get_image_dim(planes).x;
// source:   *out++ = get_image_dim(planes).y;
// source:   *out++ = get_image_dim(volume).x;
// source:   *out++ = get_image_dim(volume).y;
// source:   *out++ = get_image_dim(volume).z;
// source:   *out++ = get_image_dim(volume).w;
// source: }
static void queries(void) {
  const struct {
    cl_mem_object_type code;
    const char *name;
  } types[] = {
      {CL_MEM_OBJECT_IMAGE1D, "image1d_t"}, {CL_MEM_OBJECT_IMAGE1D_ARRAY, "image1d_array_t"},
      {CL_MEM_OBJECT_IMAGE2D, "image2d_t"}, {CL_MEM_OBJECT_IMAGE2D_ARRAY, "image2d_array_t"},
      {CL_MEM_OBJECT_IMAGE3D, "image3d_t"},
  };
  const struct {
    const char *name;
    cl_uint expected;
  } sizes[] = {
      {"image1d_array_t, get_image_array_size", 6},
      {"image2d_array_t, get_image_array_size", 6},
      {"image2d_t, get_image_height", 5},
      {"image2d_array_t, get_image_height", 5},
      {"image3d_t, get_image_height", 5},
      {"image3d_t, get_image_depth", 3},
      {"image2d_t, get_image_dim.x", 7},
      {"image2d_t, get_image_dim.y", 5},
      {"image2d_array_t, get_image_dim.x", 7},
      {"image2d_array_t, get_image_dim.y", 5},
      {"image3d_t, get_image_dim.x", 7},
      {"image3d_t, get_image_dim.y", 5},
      {"image3d_t, get_image_dim.z", 3},
      {"image3d_t, get_image_dim.w", 0},
  };
  const cl_image_format format = {CL_RGBA, CL_SIGNED_INT16};
  cl_image_desc shape = {
      .image_width = 7, .image_height = 5, .image_depth = 3, .image_array_size = 6};
  cl_mem out = buffer_from(100);
  for (cl_uint i = 0; i < COUNT(types); i++) {
    shape.image_type = types[i].code;
    cl_mem image = clCreateImage(context, CL_MEM_READ_ONLY, &format, &shape, NULL, &error);
    CHECK(error);
    set_memory_argument(i, image);
  }
  set_memory_argument(COUNT(types), out);
  launch(1);
  read_words(out);

  const cl_uint *seen = words;
  for (size_t i = 0; i < COUNT(types); i++) {
    expect_number(as_text("%s, get_image_width", types[i].name), 7, *seen++);
    expect_number(as_text("%s, get_image_channel_order is right", types[i].name), 1, *seen++);
    expect_number(as_text("%s, get_image_channel_data_type is right", types[i].name), 1, *seen++);
  }
  for (size_t i = 0; i < COUNT(sizes); i++) {
    expect_number(sizes[i].name, sizes[i].expected, *seen++);
  }
}

// case: format-queries
// title: the channel order and data type of every format
// clause: OpenCL C, Built-in Image Query Functions
// fault-in: get_image_width and the other image queries
// workaround: Pass the format as an argument.
// source: __kernel void ask_format(__read_only image2d_t image, __global int4 *out, int unused) {
// source:   int orders[] = {CLK_R,    CLK_A,    CLK_RG,   CLK_RA,        CLK_RGB,
// source:                   CLK_RGBA, CLK_BGRA, CLK_ARGB, CLK_INTENSITY, CLK_LUMINANCE};
// source:   int types[] = {CLK_SNORM_INT8,       CLK_SNORM_INT16,     CLK_UNORM_INT8,
// source:                  CLK_UNORM_INT16,      CLK_UNORM_SHORT_565, CLK_UNORM_SHORT_555,
// source:                  CLK_UNORM_INT_101010, CLK_SIGNED_INT8,     CLK_SIGNED_INT16,
// source:                  CLK_SIGNED_INT32,     CLK_UNSIGNED_INT8,   CLK_UNSIGNED_INT16,
// source:                  CLK_UNSIGNED_INT32,   CLK_HALF_FLOAT,      CLK_FLOAT};
// source:   int order = get_image_channel_order(image);
// source:   int type = get_image_channel_data_type(image);
// source:   int item = get_global_id(0) + 7 * get_global_id(1);
// source:   out[item] = (int4)(order, orders[item % 10], type, types[item % 15]);
// source: }

// The kernel's constants need not equal the host's. So beside its answers, work-item i stores the
// kernel's constants for the order CL_R + i and for the type CL_SNORM_INT8 + i.
static void try_constants(void) {
  const cl_uint order = tested.order->code - CL_R;
  const cl_uint type = tested.type->code - CL_SNORM_INT8;
  if (order >= 10 || type >= 15) {
    return;
  }
  Color seen[MOST_PIXELS] = {{{0}}};
  run_on_image(new_tested_image(0, NULL), seen);
  if (seen[1].uints[1] == 0) {
    WRONG(.subject = "CLK_A", .expected = "a constant", .seen = "0");
  }
  expect_word("get_image_channel_order", seen[order].uints[1], seen[0].uints[0]);
  expect_word("get_image_channel_data_type", seen[type].uints[3], seen[0].uints[2]);
}

static void format_queries(void) {
  each_format(CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY, try_constants);
}

// case: source-samplers
// title: samplers declared in the source
// clause: OpenCL C, Samplers
// source: __constant sampler_t repeating =
// source:     CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;
// source: __constant sampler_t mirroring =
// source:     CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_NEAREST;
// source: float red_at(__read_only image2d_t image, sampler_t sampler, float x) {
// source:   return read_imagef(image, sampler, (float2)(x, 0.5f)).x;
// source: }
// source: __kernel void source_samplers(__read_only image2d_t image, __global float *out) {
// source:   const sampler_t edge =
// source:       CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
// source:   const sampler_t border =
// source:       CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
// source:   const sampler_t linear =
// source:       CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
// source:   out[0] = red_at(image, repeating, 1.375f);
// source:   out[1] = red_at(image, mirroring, 1.375f);
// source:   out[2] = red_at(image, edge, 5.5f);
// source:   out[3] = red_at(image, border, 5.5f);
// source:   out[4] = red_at(image, linear, 1);
// source: }
static void source_samplers(void) {
  const char *const names[] = {"repeating", "mirroring", "edge", "border", "linear"};
  const cl_float expected[] = {0.4f, 0.6f, 0.8f, 0, 0.3f};
  const cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
  // Their reds are 0.2, 0.4, 0.6 and 0.8.
  cl_uchar pixels[4][4] = {{51}, {102}, {153}, {204}};
  cl_float seen[] = {9, 9, 9, 9, 9};
  cl_mem out = buffer_of(seen, sizeof seen);
  cl_mem image = clCreateImage2D(context, CL_MEM_COPY_HOST_PTR, &format, 4, 1, 0, pixels, &error);
  CHECK(error);
  set_memory_argument(0, image);
  set_memory_argument(1, out);
  launch(1);
  CHECK(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof seen, seen, 0, NULL, NULL));
  for (size_t i = 0; i < COUNT(names); i++) {
    const int is_close = magnitude(seen[i] - expected[i]) < 0.05;
    if (!is_close) {
      WRONG(.subject = names[i], .expected = as_text("%g", expected[i]),
            .seen = as_text("%g", seen[i]));
    }
  }
}

// case: read-write
// title: reading and writing one image
// needs: __opencl_c_read_write_images or CL2.0
// options: {latest_c}
// source: __kernel void read_and_write(__read_write image2d_t from, __read_write image2d_t to) {
// source:   int2 at = (int2)(get_global_id(0), get_global_id(1));
// source:   uint4 color = read_imageui(from, at);
// source:   write_imageui(to, at, color / 2);
// source:   atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel,
// source:                          memory_scope_work_item);
// source:   write_imageui(to, at, 2 * read_imageui(to, at) + color % 2);
// source: }
static void try_unsigned(void) {
  if (tested.type->encoding == UNSIGNED) {
    try_copy();
  }
}

static void read_write(void) {
  each_format(CL_MEM_OBJECT_IMAGE2D, CL_MEM_KERNEL_READ_AND_WRITE, try_unsigned);
}

// case: depth
// title: depth images
// needs: cl_khr_depth_images and latest_c_version >= 2.0
// options: {latest_c}
// source: __kernel void copy_depth(__read_only image2d_depth_t from,
// source:                          __write_only image2d_depth_t to) {
// source:   int2 at = (int2)(get_global_id(0), get_global_id(1));
// source:   write_imagef(to, at, read_imagef(from, at));
// source: }
static void try_depth(void) {
  if (tested.order->code != CL_DEPTH) {
    return;
  }
  if (tested.type->encoding == SINGLE) {
    // This highest byte keeps a float between 0 and 1.
    for (size_t top = 3; top < tested.bytes; top += sizeof(cl_float)) {
      tested.pixels[top] = 0x3e;
    }
  }
  try_copy();
}

static void depth(void) {
  each_format(CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_WRITE, try_depth);
}

// case: srgb-writes
// title: writing sRGB images
// needs: cl_khr_srgb_image_writes
// source: __kernel void copy_srgb(__read_only image2d_t from, __write_only image2d_t to) {
// source:   int2 at = (int2)(get_global_id(0), get_global_id(1));
// source:   write_imagef(to, at, read_imagef(from, at));
// source: }
static void try_srgb(void) {
  if (is_srgb()) {
    try_copy();
  }
}

static void srgb_writes(void) {
  each_format(CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_WRITE, try_srgb);
}

// case: half
// title: read_imageh and write_imageh
// after: image-reads/2d
// needs: cl_khr_fp16
// source: #pragma OPENCL EXTENSION cl_khr_fp16 : enable
// source: __kernel void copy_halves(__read_only image2d_t from, __write_only image2d_t to) {
// source:   int2 at = (int2)(get_global_id(0), get_global_id(1));
// source:   write_imageh(to, at, read_imageh(from, at));
// source: }
static void try_half(void) {
  if (tested.type->encoding == HALF && tested.order->code != CL_DEPTH) {
    try_copy();
  }
}

static void halves(void) {
  each_format(CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_WRITE, try_half);
}
