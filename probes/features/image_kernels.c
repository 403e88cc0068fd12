// Kernels on images. A case is one type of image, in every format that the device lists for it. A
// work-item has one pixel, and `kind` chooses the function that the format calls for.

// probe: image-reads
// about: Has a kernel read images of every listed format and type, without a sampler.
// clause: OpenCL C, Conversion Rules; Mapping Image Channels to Color Values
// deep: yes
// after: images/copy-2d
// impact: edge
// needs: CL_DEVICE_IMAGE_SUPPORT and opencl_version >= 1.2
// needs: CL_DEVICE_IMAGE3D_MAX_WIDTH > 0
// source: #define READER(type, at) __kernel void read_##type(__read_only type image, __global uint4 *out, int kind) { \
// source:   int4 p = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0); \
// source:   out[p.x + 7 * p.y + 35 * p.z] = kind == 'U' ? read_imageui(image, at) \
// source:       : kind == 'i' ? as_uint4(read_imagei(image, at)) : as_uint4(read_imagef(image, at)); }
// source: READER(image1d_t, p.x) READER(image1d_buffer_t, p.x) READER(image1d_array_t, p.xy)
// source: READER(image2d_t, p.xy) READER(image2d_array_t, p) READER(image3d_t, p)
// source: __kernel void read_nothing(int unused) {}

static int is_stored(int lane) { return strchr(tested.order, "RGBA"[lane]) && !strchr("IL", *tested.order); }

static void read_lanes(int are_stored) {
  Color got[105];
  double wanted[4];
  if (*tested.order == 'D') return;
  for (size_t b = 0; b < 4 * tested.pixel && strchr("nuiU", tested.kind); b++) /* the ends of the range, without and with a sign */
    tested.data[b] = (b / tested.pixel % 2 ? 255 : 0) ^ (b >= 2 * tested.pixel && (b + 1) % (tested.pixel / tested.channels) == 0 ? 0x80 : 0);
  run_on_image(image_of(CL_MEM_COPY_HOST_PTR, tested.data), memset(got, 0xaa, sizeof got));
  for (unsigned i = 0; i < tested.bytes / tested.pixel * 4; i++) {
    color_of(tested.data + i / 4 * tested.pixel, wanted);
    const double size = magnitude(wanted[i % 4]), slack = *tested.order == 's' ? .005 : strchr("nup", tested.kind) && size != 1 ? size * 2.4e-7 : 0;
    if (is_stored(i % 4) == are_stored && differs(i / 4, i % 4, wanted[i % 4], lane_of(got + i / 4, i % 4), slack)) return;
  }
}

static void try_stored(void) { read_lanes(1); }

static void try_missing(void) { if (tested.channels < 4) read_lanes(0); }

static void read_each(const char *name, cl_mem_object_type type, void (*try_it)(void)) {
  cl_program program = its_program();
  use_kernel(program, name), each_format(type, CL_MEM_READ_ONLY, try_it);
}

// case: 1d
static void read_1d(void) { read_each("read_image1d_t", CL_MEM_OBJECT_IMAGE1D, try_stored); }

// case: 1d-buffer
static void read_1d_buffer(void) { read_each("read_image1d_buffer_t", CL_MEM_OBJECT_IMAGE1D_BUFFER, try_stored); }

// case: 1d-array
static void read_1d_array(void) { read_each("read_image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY, try_stored); }

// case: 2d
static void read_2d(void) { read_each("read_image2d_t", CL_MEM_OBJECT_IMAGE2D, try_stored); }

// case: 2d-array
static void read_2d_array(void) { read_each("read_image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY, try_stored); }

// case: 3d
static void read_3d(void) { read_each("read_image3d_t", CL_MEM_OBJECT_IMAGE3D, try_stored); }

// case: missing-channels-1d-buffer
// title: the channels that a format lacks, 1D buffer
static void missing_channels_1d_buffer(void) { read_each("read_image1d_buffer_t", CL_MEM_OBJECT_IMAGE1D_BUFFER, try_missing); }

// case: missing-channels-2d
// title: the channels that a format lacks, 2D
static void missing_channels_2d(void) { read_each("read_image2d_t", CL_MEM_OBJECT_IMAGE2D, try_missing); }

// case: missing-channels-3d
// title: the channels that a format lacks, 3D
static void missing_channels_3d(void) { read_each("read_image3d_t", CL_MEM_OBJECT_IMAGE3D, try_missing); }

// probe: image-writes
// about: Has a kernel write images of every listed format and type, with values to round and
//   values to saturate.
// clause: OpenCL C, Conversion Rules
// deep: yes
// after: images/copy-2d
// impact: edge
// needs: CL_DEVICE_IMAGE_SUPPORT and opencl_version >= 1.2
// needs: not embedded or cles_khr_2d_image_array_writes
// source: #define WRITER(type, at) __kernel void write_##type(__write_only type image, __global uint4 *in, int kind) { \
// source:   int4 p = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0); \
// source:   uint4 color = in[p.x + 7 * p.y + 35 * p.z]; \
// source:   if (kind == 'U') write_imageui(image, at, color); \
// source:   else if (kind == 'i') write_imagei(image, at, as_int4(color)); else write_imagef(image, at, as_float4(color)); }
// source: #ifdef WRITES_3D
// source: #pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
// source: WRITER(image3d_t, p)
// source: #else
// source: WRITER(image1d_t, p.x) WRITER(image1d_buffer_t, p.x) WRITER(image1d_array_t, p.xy) WRITER(image2d_t, p.xy) WRITER(image2d_array_t, p)
// source: #endif
// source: __kernel void write_nothing(int unused) {}

static int is_writable(void) { return !strchr("Ds", *tested.order); } /* these two have extensions of their own */

static void try_write(void) {
  Color colors[105];
  if (!is_writable()) return;
  for (size_t i = 0; i < tested.bytes / tested.pixel; i++) colors[i] = color_to_store(tested.data + i * tested.pixel, i % 2 ? .3 : -.3);
  run_on_image(image_of(CL_MEM_COPY_HOST_PTR, tested.other), colors), expect_colors();
}

static void try_saturation(void) { /* even pixels are too low, and odd ones too high */
  Color colors[105];
  const size_t step = tested.pixel / tested.channels, is_signed = strchr("ni", tested.kind) != NULL;
  if (!is_writable() || !strchr("nuiU", tested.kind) || step == 4) return;
  for (size_t i = 0; i < 4 * 35; i++)
    if (strchr("iU", tested.kind)) colors[i / 4].i[i % 4] = i / 4 % 2 ? 70000 : is_signed ? -70000 : 0;
    else colors[i / 4].f[i % 4] = i / 4 % 2 ? 1.5f : -1.5f;
  for (size_t b = 0; b < tested.bytes; b++) tested.data[b] = (b / tested.pixel % 2 ? 255 : 0) ^ (is_signed && (b + 1) % step == 0 ? 0x80 : 0);
  run_on_image(image_of(CL_MEM_COPY_HOST_PTR, tested.other), colors), expect_colors();
}

static void write_each(const char *name, cl_mem_object_type type, void (*try_it)(void)) {
  cl_program program = its_program();
  use_kernel(program, name), each_format(type, CL_MEM_WRITE_ONLY, try_it);
}

// case: 1d
static void write_1d(void) { write_each("write_image1d_t", CL_MEM_OBJECT_IMAGE1D, try_write); }

// case: 1d-buffer
static void write_1d_buffer(void) { write_each("write_image1d_buffer_t", CL_MEM_OBJECT_IMAGE1D_BUFFER, try_write); }

// case: 1d-array
static void write_1d_array(void) { write_each("write_image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY, try_write); }

// case: 2d
static void write_2d(void) { write_each("write_image2d_t", CL_MEM_OBJECT_IMAGE2D, try_write); }

// case: 2d-array
static void write_2d_array(void) { write_each("write_image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY, try_write); }

// case: 3d
// after: image3d-writes/write
// needs: cl_khr_3d_image_writes
// options: {latest_c} -D WRITES_3D
static void write_3d(void) { write_each("write_image3d_t", CL_MEM_OBJECT_IMAGE3D, try_write); }

// case: saturation
// title: values out of range
static void saturation(void) { write_each("write_image2d_t", CL_MEM_OBJECT_IMAGE2D, try_saturation); }

// Coordinates lie a quarter of a pixel from its edge, inside the image and around it. The
// specification bounds no error of a linear filter, so a twentieth of the range is allowed.
// probe: image-samplers
// about: Has a kernel sample each type of image with each addressing and filter mode, inside it
//   and past its borders and layers.
// clause: OpenCL C, Addressing and Filter Modes
// deep: yes
// after: images/copy-2d
// impact: edge
// needs: CL_DEVICE_IMAGE_SUPPORT and opencl_version >= 1.2
// needs: CL_DEVICE_IMAGE3D_MAX_WIDTH > 0
// source: #define SAMPLE(type, at, whole) __kernel void sample_##type(__read_only type image, __global float4 *io, int kind, sampler_t s) { \
// source:   __global float4 *it = io + get_global_id(0) + 7 * get_global_id(1) + 35 * get_global_id(2); float4 p = *it; int4 n = convert_int4(p); \
// source:   *it = kind == 'U' ? as_float4(read_imageui(image, s, at)) : kind == 'i' ? as_float4(read_imagei(image, s, at)) \
// source:       : n.w ? read_imagef(image, s, whole) : read_imagef(image, s, at); }
// source: SAMPLE(image1d_t, p.x, n.x) SAMPLE(image1d_array_t, p.xy, n.xy) SAMPLE(image2d_t, p.xy, n.xy) SAMPLE(image2d_array_t, p, n) SAMPLE(image3d_t, p, n)
// source: __kernel void sample_nothing(int unused) {}

static struct { const char *name; cl_uint addressing, is_linear, is_normalized, is_whole, any_format, only_outside; double layer_shift; } mode;

static int below(double x) { return (int)(x + 64) - 64; }

static void add_taps(const double *at, int axis, int layer_axis, size_t offset, int is_outside, double weight, double *sum) {
  double color[4] = {0, 0, 0, strchr(tested.order, 'x') || *tested.order == 'I' || (*tested.order != 'L' && strchr(tested.order, 'A')) ? 0 : 1};
  if (axis == 3 || tested.size[axis] == 1) {
    if (!is_outside) color_of(tested.data + offset, color);
    for (int lane = 0; lane < 4; lane++) sum[lane] += weight * color[lane];
    return;
  }
  const int size = tested.size[axis], is_layer = axis == layer_axis, is_linear = mode.is_linear && !is_layer;
  for (int tap = 0; tap <= is_linear; tap++) {
    const double u = at[axis] + (is_layer ? .5 : is_linear ? -.5 : 0), share = !is_linear ? 1 : tap ? u - below(u) : 1 - (u - below(u));
    int i = below(u) + tap - (is_layer && u == below(u) && below(u) % 2), wrapped = (i + 64 * size) % (2 * size);
    if (is_layer || mode.addressing == CL_ADDRESS_CLAMP_TO_EDGE) i = i < 0 ? 0 : i < size ? i : size - 1;
    else if (mode.addressing == CL_ADDRESS_REPEAT) i = wrapped % size;
    else if (mode.addressing == CL_ADDRESS_MIRRORED_REPEAT) i = wrapped < size ? wrapped : 2 * size - 1 - wrapped;
    add_taps(at, axis + 1, layer_axis, offset + i * (axis == 0 ? tested.pixel : axis == 1 ? tested.row : tested.slice), is_outside || i < 0 || i >= size, weight * share, sum);
  }
}

static void try_sampling(void) {
  const int layer_axis = tested.shape.image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : tested.shape.image_type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? 2 : 3;
  const int is_integer = strchr("iU", tested.kind) != NULL, is_plain = tested.format.image_channel_order == CL_RGBA && tested.pixel == 4 && strchr("uiU", tested.kind);
  if (*tested.order == 'D' || !(is_plain || mode.any_format) || (is_integer && (mode.is_linear || mode.is_whole)) || (mode.is_linear && strchr("hf", tested.kind))) return;
  if (!mode.any_format)
    TRYING("%s %s %s %s", mode.name + 7, mode.is_normalized ? "normalized" : "unnormalized", mode.is_linear ? "linear" : "nearest",
        (const char *[]){"none", "clamp-to-edge", "clamp", "repeat", "mirrored-repeat"}[mode.addressing - CL_ADDRESS_NONE]);
  double at[105][3];
  Color io[105] = {{{0}}};
  for (int i = 0; i < 105 * 3; i++) {
    const int axis = i % 3, size = tested.size[axis], draw = tested.other[i] + tested.other[i + 512] / 16, is_free = mode.addressing != CL_ADDRESS_NONE;
    double *it = &at[i / 3][axis], pixel = !is_free ? draw % (size - (size > 1)) + .5 * mode.is_linear : i / 3 % 2 ? draw % (size + 2) - 1 : draw % (4 * size) - 2 * size + size / 2;
    if (mode.only_outside && axis == i / 3 % 2) pixel = draw % 2 ? -1 : size;
    *it = pixel + (mode.is_whole ? 0 : axis == layer_axis && mode.layer_shift ? mode.layer_shift : tested.other[i + 1024] % 2 ? .25 : .75);
    io[i / 3].f[axis] = mode.is_normalized && axis != layer_axis ? *it / size : *it, io[i / 3].f[3] = mode.is_whole;
  }
  run_on_image(image_of(CL_MEM_COPY_HOST_PTR, tested.data), io);
  for (unsigned i = 0; i < tested.bytes / tested.pixel * 4; i++) {
    double wanted[4] = {0};
    add_taps(at[i / 4], 0, layer_axis, 0, 0, 1, wanted);
    const double got = lane_of(io + i / 4, i % 4), slack = mode.is_linear ? .05 : strchr("nup", tested.kind) ? .005 : 0;
    if (magnitude(got - wanted[i % 4]) <= slack) continue;
    WRONG("at pixel %g %g %g, %c: expected %g, got %g\n", at[i / 4][0], at[i / 4][1], at[i / 4][2], "rgba"[i % 4], wanted[i % 4], got);
    return;
  }
}

static void sample(const char *name, cl_mem_object_type type, cl_bool is_normalized, cl_addressing_mode addressing, cl_filter_mode filter) {
  cl_program program = its_program();
  cl_sampler sampler = clCreateSampler(context, is_normalized, addressing, filter, &error);
  mode.name = name, mode.is_normalized = is_normalized, mode.addressing = addressing, mode.is_linear = filter == CL_FILTER_LINEAR;
  CHECK(error), use_kernel(program, name), CHECK(clSetKernelArg(kernel, 3, sizeof sampler, &sampler)), each_format(type, CL_MEM_READ_ONLY, try_sampling);
}

static void sample_plain(cl_addressing_mode addressing, cl_filter_mode filter, cl_bool is_whole) { /* the two that repeat need normalized coordinates */
  memset(&mode, 0, sizeof mode), mode.is_whole = is_whole;
  for (int normalized = addressing >= CL_ADDRESS_REPEAT; normalized <= !is_whole; normalized++)
    sample("sample_image2d_t", CL_MEM_OBJECT_IMAGE2D, normalized, addressing, filter), sample("sample_image1d_t", CL_MEM_OBJECT_IMAGE1D, normalized, addressing, filter),
        sample("sample_image3d_t", CL_MEM_OBJECT_IMAGE3D, normalized, addressing, filter);
}

static void sample_array(const char *name, cl_mem_object_type type, cl_bool is_normalized, cl_addressing_mode last) {
  memset(&mode, 0, sizeof mode);
  for (cl_addressing_mode addressing = CL_ADDRESS_NONE; addressing <= last; addressing++)
    sample(name, type, is_normalized, addressing, CL_FILTER_NEAREST), sample(name, type, is_normalized, addressing, CL_FILTER_LINEAR);
}

// case: nearest-none
static void nearest_none(void) { sample_plain(CL_ADDRESS_NONE, CL_FILTER_NEAREST, CL_FALSE); }

// case: nearest-clamp-to-edge
static void nearest_clamp_to_edge(void) { sample_plain(CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, CL_FALSE); }

// case: nearest-clamp
static void nearest_clamp(void) { sample_plain(CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, CL_FALSE); }

// case: nearest-repeat
static void nearest_repeat(void) { sample_plain(CL_ADDRESS_REPEAT, CL_FILTER_NEAREST, CL_FALSE); }

// case: nearest-mirrored-repeat
static void nearest_mirrored_repeat(void) { sample_plain(CL_ADDRESS_MIRRORED_REPEAT, CL_FILTER_NEAREST, CL_FALSE); }

// case: linear-none
static void linear_none(void) { sample_plain(CL_ADDRESS_NONE, CL_FILTER_LINEAR, CL_FALSE); }

// case: linear-clamp-to-edge
static void linear_clamp_to_edge(void) { sample_plain(CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_LINEAR, CL_FALSE); }

// case: linear-clamp
static void linear_clamp(void) { sample_plain(CL_ADDRESS_CLAMP, CL_FILTER_LINEAR, CL_FALSE); }

// case: linear-repeat
static void linear_repeat(void) { sample_plain(CL_ADDRESS_REPEAT, CL_FILTER_LINEAR, CL_FALSE); }

// case: linear-mirrored-repeat
static void linear_mirrored_repeat(void) { sample_plain(CL_ADDRESS_MIRRORED_REPEAT, CL_FILTER_LINEAR, CL_FALSE); }

// case: integer-coordinates
static void integer_coordinates(void) { sample_plain(CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, CL_TRUE), sample_plain(CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, CL_TRUE); }

// case: 1d-array-unnormalized
// clause: OpenCL C, Selecting an Image From an Image Array
static void unnormalized_1d_array(void) { sample_array("sample_image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_FALSE, CL_ADDRESS_CLAMP); }

// case: 1d-array-normalized
// clause: OpenCL C, Selecting an Image From an Image Array
static void normalized_1d_array(void) { sample_array("sample_image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_TRUE, CL_ADDRESS_MIRRORED_REPEAT); }

// case: 2d-array-unnormalized
// clause: OpenCL C, Selecting an Image From an Image Array
static void unnormalized_2d_array(void) { sample_array("sample_image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_FALSE, CL_ADDRESS_CLAMP); }

// case: 2d-array-normalized
// clause: OpenCL C, Selecting an Image From an Image Array
static void normalized_2d_array(void) { sample_array("sample_image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_TRUE, CL_ADDRESS_MIRRORED_REPEAT); }

// case: layer-ties
// title: a layer's index that lies halfway between two
// clause: OpenCL C, Selecting an Image From an Image Array
static void layer_ties(void) {
  memset(&mode, 0, sizeof mode), mode.layer_shift = .5, sample("sample_image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST);
}

// case: borders
// title: the border colour of every format
// clause: OpenCL C, Determining the Border Color or Value
static void borders(void) {
  memset(&mode, 0, sizeof mode), mode.any_format = mode.only_outside = 1, sample("sample_image2d_t", CL_MEM_OBJECT_IMAGE2D, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST);
}

// case: linear-formats
// title: a linear filter on every normalized format
static void linear_formats(void) {
  memset(&mode, 0, sizeof mode), mode.any_format = 1, sample("sample_image2d_t", CL_MEM_OBJECT_IMAGE2D, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_LINEAR);
}

// probe: image-functions
// about: Has kernels ask images for their sizes and formats, use samplers from their source, and
//   use depth, half, sRGB and read-write images.
// clause: OpenCL C, Image Read and Write Functions
// deep: yes
// after: images/copy-2d
// impact: edge
// needs: CL_DEVICE_IMAGE_SUPPORT and opencl_version >= 1.2

static void try_copy(void) { /* the kernel reads one image, and writes another */
  cl_mem from = image_of(CL_MEM_COPY_HOST_PTR, tested.data), to = image_of(CL_MEM_COPY_HOST_PTR, tested.other);
  CHECK(clSetKernelArg(kernel, 0, sizeof from, &from)), CHECK(clSetKernelArg(kernel, 1, sizeof to, &to));
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, tested.size, NULL, 0, NULL, NULL)), expect_colors(), CHECK(clReleaseMemObject(from));
}

// case: queries
// title: the sizes and the format of each type of image
// clause: OpenCL C, Built-in Image Query Functions
// needs: CL_DEVICE_IMAGE3D_MAX_WIDTH > 0
// source: #define ASKED(i) get_image_width(i), get_image_channel_order(i) == CLK_RGBA, get_image_channel_data_type(i) == CLK_SIGNED_INT16
// source: __kernel void ask_images(image1d_t a, image1d_array_t b, image2d_t c, image2d_array_t d, image3d_t e, __global int *out) {
// source:   int all[] = {ASKED(a), ASKED(b), ASKED(c), ASKED(d), ASKED(e), get_image_array_size(b), get_image_array_size(d), get_image_height(c),
// source:       get_image_height(d), get_image_height(e), get_image_depth(e), get_image_dim(c).x, get_image_dim(c).y, get_image_dim(d).x,
// source:       get_image_dim(d).y, get_image_dim(e).x, get_image_dim(e).y, get_image_dim(e).z, get_image_dim(e).w};
// source:   for (int i = 0; i < 29; i++) out[i] = all[i];
// source: }
static void queries(void) {
  const cl_mem_object_type types[] = {CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_OBJECT_IMAGE3D};
  const cl_uint wanted[] = {7, 1, 1, 7, 1, 1, 7, 1, 1, 7, 1, 1, 7, 1, 1, 6, 6, 5, 5, 5, 3, 7, 5, 7, 5, 7, 5, 3, 0};
  cl_mem out = buffer_from(100);
  for (cl_uint i = 0; i < 5; i++) {
    cl_mem image = clCreateImage(context, CL_MEM_READ_ONLY, &(cl_image_format){CL_RGBA, CL_SIGNED_INT16}, &(cl_image_desc){.image_type = types[i], 7, 5, 3, 6}, NULL, &error);
    CHECK(error), CHECK(clSetKernelArg(kernel, i, sizeof image, &image));
  }
  CHECK(clSetKernelArg(kernel, 5, sizeof out, &out)), launch(1), CHECK(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof words, words, 0, NULL, NULL));
  for (int i = 0; i < 29; i++)
    if (words[i] != wanted[i]) WRONG("all[%d]: expected %u, got %u\n", i, wanted[i], words[i]);
}

// case: format-queries
// title: the channel order and data type of every format
// clause: OpenCL C, Built-in Image Query Functions
// source: __kernel void ask_format(__read_only image2d_t image, __global int4 *out, int kind) {
// source:   int order = get_image_channel_order(image), type = get_image_channel_data_type(image), x = get_global_id(0) + 7 * get_global_id(1);
// source:   int orders[] = {CLK_R, CLK_A, CLK_RG, CLK_RA, CLK_RGB, CLK_RGBA, CLK_BGRA, CLK_ARGB, CLK_INTENSITY, CLK_LUMINANCE};
// source:   int types[] = {CLK_SNORM_INT8, CLK_SNORM_INT16, CLK_UNORM_INT8, CLK_UNORM_INT16, CLK_UNORM_SHORT_565, CLK_UNORM_SHORT_555, CLK_UNORM_INT_101010,
// source:       CLK_SIGNED_INT8, CLK_SIGNED_INT16, CLK_SIGNED_INT32, CLK_UNSIGNED_INT8, CLK_UNSIGNED_INT16, CLK_UNSIGNED_INT32, CLK_HALF_FLOAT, CLK_FLOAT};
// source:   out[x] = (int4)(order, orders[x % 10], type, types[x % 15]);
// source: }
static void try_format(void) {
  const cl_uint order = tested.format.image_channel_order - CL_R, type = tested.format.image_channel_data_type - CL_SNORM_INT8;
  Color got[105] = {{{0}}};
  if (order >= 10 || type >= 15) return;
  run_on_image(image_of(0, NULL), got);
  if (got->i[0] != got[order].i[1] || !got[1].i[1]) WRONG("get_image_channel_order: expected %#x, got %#x\n", got[order].i[1], got->i[0]);
  if (got->i[2] != got[type].i[3]) WRONG("get_image_channel_data_type: expected %#x, got %#x\n", got[type].i[3], got->i[2]);
}
static void format_queries(void) { each_format(CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY, try_format); }

// case: source-samplers
// title: samplers declared in the source
// clause: OpenCL C, Samplers
// source: __constant sampler_t repeating = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;
// source: __constant sampler_t mirroring = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_NEAREST;
// source: float red_at(__read_only image2d_t image, sampler_t sampler, float x) { return read_imagef(image, sampler, (float2)(x, .5f)).x; }
// source: __kernel void source_samplers(__read_only image2d_t image, __global float *out) {
// source:   const sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
// source:   const sampler_t border = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
// source:   const sampler_t linear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
// source:   out[0] = red_at(image, repeating, 1.375f), out[1] = red_at(image, mirroring, 1.375f), out[2] = red_at(image, edge, 5.5f);
// source:   out[3] = red_at(image, border, 5.5f), out[4] = red_at(image, linear, 1);
// source: }
static void source_samplers(void) {
  const char *names[] = {"repeating", "mirroring", "edge", "border", "linear"};
  cl_uchar pixels[16] = {51, [4] = 102, [8] = 153, [12] = 204};
  cl_float wanted[] = {.4f, .6f, .8f, 0, .3f}, got[] = {9, 9, 9, 9, 9};
  cl_mem out = buffer_of(got, sizeof got), image = clCreateImage2D(context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_RGBA, CL_UNORM_INT8}, 4, 1, 0, pixels, &error);
  CHECK(error), CHECK(clSetKernelArg(kernel, 0, sizeof image, &image)), CHECK(clSetKernelArg(kernel, 1, sizeof out, &out)), launch(1);
  CHECK(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof got, got, 0, NULL, NULL));
  for (int i = 0; i < 5; i++)
    if (!(magnitude(got[i] - wanted[i]) < .05)) WRONG("%s: expected %g, got %g\n", names[i], wanted[i], got[i]);
}

// case: read-write
// title: reading and writing one image
// needs: __opencl_c_read_write_images or CL2.0
// options: {latest_c}
// source: __kernel void read_and_write(__read_write image2d_t from, __read_write image2d_t to) {
// source:   int2 at = (int2)(get_global_id(0), get_global_id(1));
// source:   uint4 color = read_imageui(from, at);
// source:   write_imageui(to, at, color / 2), atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
// source:   write_imageui(to, at, 2 * read_imageui(to, at) + color % 2);
// source: }
static void try_integers(void) { if (tested.kind == 'U') try_copy(); }
static void read_write(void) { each_format(CL_MEM_OBJECT_IMAGE2D, CL_MEM_KERNEL_READ_AND_WRITE, try_integers); }

// case: depth
// title: depth images
// needs: cl_khr_depth_images and latest_c_version >= 2.0
// options: {latest_c}
// source: __kernel void copy_depth(__read_only image2d_depth_t from, __write_only image2d_depth_t to) {
// source:   int2 at = (int2)(get_global_id(0), get_global_id(1));
// source:   write_imagef(to, at, read_imagef(from, at));
// source: }
static void try_depth(void) { /* a float is kept under 1 */
  for (size_t b = 3; b < tested.bytes && tested.kind == 'f'; b += 4) tested.data[b] = 0x3e;
  if (*tested.order == 'D') try_copy();
}
static void depth(void) { each_format(CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_WRITE, try_depth); }

// case: srgb-writes
// title: writing sRGB images
// needs: cl_khr_srgb_image_writes
// source: __kernel void copy_srgb(__read_only image2d_t from, __write_only image2d_t to) {
// source:   int2 at = (int2)(get_global_id(0), get_global_id(1));
// source:   write_imagef(to, at, read_imagef(from, at));
// source: }
static void try_srgb(void) { if (*tested.order == 's') try_copy(); }
static void srgb_writes(void) { each_format(CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_WRITE, try_srgb); }

// case: half
// title: read_imageh and write_imageh
// after: image-reads/2d
// needs: cl_khr_fp16
// source: #pragma OPENCL EXTENSION cl_khr_fp16 : enable
// source: __kernel void copy_halves(__read_only image2d_t from, __write_only image2d_t to) {
// source:   int2 at = (int2)(get_global_id(0), get_global_id(1));
// source:   write_imageh(to, at, read_imageh(from, at));
// source: }
static void try_half(void) { if (tested.kind == 'h' && *tested.order != 'D') try_copy(); }
static void halves(void) { each_format(CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_WRITE, try_half); }
