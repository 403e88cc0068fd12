// What host cases have in common. A reproducer gets only those that its case uses.

static cl_uint words[64];

static cl_mem buffer_from(cl_uint first) { /* holds first, first + 1 ... */
  for (cl_uint i = 0; i < 64; i++) words[i] = first + i;
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof words, words, &error);
  return CHECK(error), buffer;
}

static void launch(size_t items) {
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
  CHECK(clFinish(queue));
}

static void expect_from(cl_uint first, const cl_uint *got) {
  for (cl_uint i = 0; i < 64; i++)
    if (got[i] != first + i) FAIL("word %u: expected %#x, got %#x\n", i, first + i, got[i]);
}

// Buffers, checked byte by byte against a model in the host's memory.

static cl_uchar model[1024], fresh[1024]; /* what a buffer should hold, and other data */

static cl_mem buffer_of(void *bytes, size_t count) {
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, count, bytes, &error);
  return CHECK(error), buffer;
}

static cl_mem modelled_buffer(void) {
  for (cl_uint i = 0, x = seed; i < 1024; i++) x = x * 1664525 + 1013904223, model[i] = x >> 24, fresh[i] = x >> 16;
  return buffer_of(model, sizeof model);
}

static void expect_bytes(const cl_uchar *wanted, const cl_uchar *got, size_t count) {
  for (unsigned i = 0; i < count; i++)
    if (got[i] != wanted[i]) { WRONG("byte %u: expected %#x, got %#x\n", i, wanted[i], got[i]); break; }
}

static void expect_model(cl_mem buffer) {
  cl_uchar got[sizeof model] = {0};
  CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof got, got, 0, NULL, NULL)), expect_bytes(model, got, sizeof got);
}

static void copy_box(cl_uchar *to, size_t to_row, size_t to_slice, const cl_uchar *from, size_t row, size_t slice, const size_t *box) {
  for (size_t z = 0; z < box[2]; z++)
    for (size_t y = 0; y < box[1]; y++) memcpy(to + z * to_slice + y * to_row, from + z * slice + y * row, box[0]);
}

static size_t base_alignment(void) { /* in bytes */
  cl_uint bits = 0;
  return CHECK(clGetDeviceInfo(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof bits, &bits, NULL)), bits / 8;
}

static cl_mem part_of(cl_mem whole, size_t origin, size_t count) {
  cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){origin, count}, &error);
  return CHECK(error), part;
}

static cl_mem changed_by_kernel(cl_mem_flags flags, cl_uint *host) {
  for (cl_uint i = 0; i < 64; i++) (host ? host : words)[i] = seed + i;
  cl_mem buffer = clCreateBuffer(context, flags, sizeof words, host, &error);
  CHECK(error), CHECK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
  if (host && flags & CL_MEM_COPY_HOST_PTR) memset(host, 0, sizeof words);
  if (!host) CHECK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof words, words, 0, NULL, NULL));
  return launch(64), buffer;
}

static void use_host_pointer(cl_uint *host) {
  cl_mem buffer = changed_by_kernel(CL_MEM_USE_HOST_PTR, host);
  void *mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, sizeof words, 0, NULL, NULL, &error);
  CHECK(error), expect_from(seed + 5, host);
  if (mapped != host) FAIL("the mapped address: expected the host's pointer, got another\n");
  CHECK(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL)), CHECK(clFinish(queue)), CHECK(clReleaseMemObject(buffer));
}

static cl_mem parent, child; static size_t child_at; /* the child holds seed, seed + 1 ... */

static void make_family(void) {
  child_at = 3 * base_alignment(), parent = clCreateBuffer(context, 0, child_at + 512, NULL, &error), CHECK(error);
  for (cl_uint i = 0; i < 64; i++) words[i] = seed + i;
  CHECK(clEnqueueWriteBuffer(queue, parent, CL_TRUE, child_at, sizeof words, words, 0, NULL, NULL)), child = part_of(parent, child_at, sizeof words);
}

static void expect_in_parent(cl_uint first) {
  CHECK(clFinish(queue)), memset(words, 0, sizeof words);
  CHECK(clEnqueueReadBuffer(queue, parent, CL_TRUE, child_at, sizeof words, words, 0, NULL, NULL)), expect_from(first, words);
}

// Contexts, queues and events.

static cl_platform_id its_platform(void) {
  cl_platform_id found = NULL;
  return CHECK(clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof found, &found, NULL)), found;
}

static cl_command_queue new_queue(cl_command_queue_properties properties) {
  cl_command_queue made = clCreateCommandQueue(context, device, properties, &error);
  return CHECK(error), made;
}

static void check_second_context(void) { /* a card in exclusive mode has room for one */
  if (error == CL_DEVICE_NOT_AVAILABLE || error == CL_INVALID_DEVICE) SKIP("the device takes no second context\n");
  CHECK(error);
}

static void use_new_context(void) {
  context = clCreateContext(NULL, 1, &device, NULL, NULL, &error), check_second_context(), queue = new_queue(0);
}

static cl_event user_event(void) {
  cl_event made = clCreateUserEvent(context, &error);
  return CHECK(error), made;
}

static cl_int status_of(cl_event event) {
  cl_int status = 99;
  return CHECK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL)), status;
}

static double now(void) { struct timeval t; return gettimeofday(&t, NULL), t.tv_sec * 1e3 + t.tv_usec / 1e3; }

static void expect_held_back(cl_event event) {
  for (double end = now() + 5; now() < end;) continue;
  if (status_of(event) <= CL_RUNNING) WRONG("before its wait list is done: expected a waiting command, got status %d\n", status_of(event));
}

// A failure counts only after six in a row, so a late callback is not taken for a lost one.
static void await_callback(volatile int *called) {
  for (double end = now() + 2000; !*called; nap())
    if (now() > end && !*called) FAIL("the callback: expected a call, got none in 2 s\n");
}

// Programs that a case builds itself.

static cl_program program_of(const char *text) {
  cl_program made = clCreateProgramWithSource(context, 1, &text, NULL, &error);
  return CHECK(error), made;
}

static cl_program built_from(const char *text, const char *options) {
  cl_program made = program_of(text);
  return CHECK(clBuildProgram(made, 1, &device, options, NULL, NULL)), made;
}

static void await_build(cl_program program, volatile int *called) { /* which may go on after its call has returned */
  cl_build_status status = CL_BUILD_IN_PROGRESS;
  for (double end = now() + 120000; !*called && status == CL_BUILD_IN_PROGRESS && now() < end; nap())
    CHECK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_STATUS, sizeof status, &status, NULL));
  await_callback(called);
}

static cl_program its_program(void) {
  cl_program found = NULL;
  return CHECK(clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof found, &found, NULL)), found;
}

static void use_kernel(cl_program program, const char *name) { kernel = clCreateKernel(program, name, &error), CHECK(error); }

static cl_program reloaded(cl_program program) { /* from its binary, and not yet built */
  size_t size = 0;
  CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
  const unsigned char *binary = calloc(size + 1, 1);
  CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
  program = clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, &error);
  return free((void *)binary), CHECK(error), program;
}

static void expect_words(cl_mem buffer, cl_uint first) {
  memset(words, 0, sizeof words), CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof words, words, 0, NULL, NULL));
  expect_from(first, words);
}

static void expect_kernel_adds(cl_uint step) { /* to each word of its first argument */
  cl_mem buffer = buffer_from(seed);
  CHECK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer)), launch(64), expect_words(buffer, seed + step);
}

// Queries. The arguments after `call` are those before the answer's size.

static struct { union { cl_ulong number; size_t sizes[512]; char text[4096]; } as; size_t size; } answer;

#define ASK(call, ...) (memset(&answer, 0, sizeof answer), answer.size = 9999, error = call(__VA_ARGS__, 4000, &answer.as, &answer.size))

static void expect_answer(const char *arguments, const void *wanted, size_t size) {
  const char *query = strrchr(arguments, ' ') + 1;
  unsigned long long number = 0;
  memcpy(&number, wanted, size < 8 ? size : 8);
  if (error) WRONG("%s: expected CL_SUCCESS, got %d\n", query, error);
  else if (answer.size != size) WRONG("%s: expected %u bytes, got %u\n", query, (unsigned)size, (unsigned)answer.size);
  else if (memcmp(&answer.as, wanted, size)) WRONG("%s: expected %#llx, got %#llx\n", query, number, (unsigned long long)answer.as.number);
}

#define EXPECT(type, wanted, call, ...) (ASK(call, __VA_ARGS__), expect_answer(#__VA_ARGS__, &(type){wanted}, sizeof(type)))

#define EXPECT_LIST(list, size, call, ...) (ASK(call, __VA_ARGS__), expect_answer(#__VA_ARGS__, list, size))

static void expect_text(const char *arguments, const char *wanted) {
  const char *query = strrchr(arguments, ' ') + 1;
  if (error) WRONG("%s: expected CL_SUCCESS, got %d\n", query, error);
  else if (strcmp(answer.as.text, wanted)) WRONG("%s: expected \"%s\", got \"%.100s\"\n", query, wanted, answer.as.text);
  else if (answer.size <= strlen(wanted)) WRONG("%s: expected a size that counts the final zero, got %u\n", query, (unsigned)answer.size);
}

#define EXPECT_TEXT(wanted, call, ...) (ASK(call, __VA_ARGS__), expect_text(#__VA_ARGS__, wanted))

// Images of every listed format. Each is 7 by 5 by 3 pixels, as far as its type has those axes.
// `kind` is n or u for normalized values with and without a sign, p for packed ones, i or U for
// integers, and h or f for half and float. The data has no NaN, denormal or -128, which a copy may
// change. Left out are vendors' formats and those with an ignored channel, whose size has varied
// between versions of the specification.

static struct {
  cl_ulong16 alignment; cl_uchar data[8192], other[8192], got[8192]; /* what the image should hold, other data, what it holds */
  cl_image_format format; cl_image_desc shape; cl_mem_flags flags; cl_mem image; const char *order; char kind;
  size_t size[3], channels, pixel, row, slice, bytes, made;
} tested;

static void each_format(cl_mem_object_type type, cl_mem_flags flags, void (*try_it)(void)) {
  const char *orders[] = {"R", "A", "RG", "RA", "RGB", "RGBA", "BGRA", "ARGB", "INTENSITY", "LUMINANCE", 0, 0, "RGBx", "DEPTH", 0, 0, 0,
      "sRGBA", "sBGRA", "ABGR"}, *types[] = {"SNORM_INT8", "SNORM_INT16", "UNORM_INT8", "UNORM_INT16", "UNORM_SHORT_565", "UNORM_SHORT_555",
      "UNORM_INT_101010", "SIGNED_INT8", "SIGNED_INT16", "SIGNED_INT32", "UNSIGNED_INT8", "UNSIGNED_INT16", "UNSIGNED_INT32", "HALF_FLOAT",
      "FLOAT", 0, "UNORM_INT_101010_2"};
  cl_image_format listed[1024];
  cl_uint count = 0, x = seed, deep = type == CL_MEM_OBJECT_IMAGE3D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
  CHECK(clGetSupportedImageFormats(context, flags, type, 1024, listed, &count)), tested.flags = flags & 7, tested.made = 0;
  tested.size[0] = 7, tested.size[1] = type == CL_MEM_OBJECT_IMAGE1D || type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? 1 : 5, tested.size[2] = deep ? 3 : 1;
  for (cl_uint i = 0; i < count && i < 1024; i++) {
    cl_uint o = listed[i].image_channel_order - CL_R, t = listed[i].image_channel_data_type - CL_SNORM_INT8;
    if (o >= 20 || t >= 17 || !orders[o] || !types[t]) continue;
    tested.format = listed[i], tested.order = orders[o], tested.kind = "nnuupppiiiUUUhf p"[t];
    tested.channels = strchr("ILD", *orders[o]) ? 1 : strspn(orders[o] + (*orders[o] == 's'), "RGBA");
    if (tested.channels == 3 && tested.kind != 'p') continue;
    tested.pixel = ("12122241241242404"[t] - '0') * (tested.kind == 'p' ? 1 : tested.channels);
    tested.row = 7 * tested.pixel, tested.slice = tested.row * tested.size[1], tested.bytes = tested.slice * tested.size[2];
    tested.shape = (cl_image_desc){.image_type = type, 7, deep || type == CL_MEM_OBJECT_IMAGE2D ? 5 : 0, type == CL_MEM_OBJECT_IMAGE3D ? 3 : 0,
        type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? 3 : type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 5 : 0}, tested.image = NULL;
    for (cl_uint b = 0, mask = tested.kind == 'p' ? 0x3f : 0xff; b < 2048 + 300 * tested.pixel; b++)
      x = x * 1664525 + 1013904223, tested.data[b] = ((8 + x / 0x2492493) | (x >> 8 & 0x80)) & mask, tested.other[b] = ((8 + (x >> 9) % 0x70) | (x >> 16 & 0x80)) & mask;
    TRYING("CL_%s CL_%s", orders[o], types[t]), try_it();
    if (tested.image) CHECK(clFinish(queue)), CHECK(clReleaseMemObject(tested.image));
    if (tested.shape.buffer) CHECK(clReleaseMemObject(tested.shape.buffer));
  }
  if (!tested.made) SKIP("the device lists no such image format\n");
}

static cl_mem image_of(cl_mem_flags flags, void *pixels) { /* sets tested.image */
  if (tested.shape.image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER) tested.shape.buffer = buffer_of(pixels, tested.bytes), flags = 0, pixels = NULL;
  tested.image = clCreateImage(context, tested.flags | flags, &tested.format, &tested.shape, pixels, &error);
  return CHECK(error), tested.made++, tested.image;
}

static cl_uchar *read_back(void) { /* a buffer image through its buffer, so that two faults cannot cancel out */
  memset(tested.got, 0, tested.bytes), CHECK(clFinish(queue));
  if (tested.shape.buffer) CHECK(clEnqueueReadBuffer(queue, tested.shape.buffer, CL_TRUE, 0, tested.bytes, tested.got, 0, NULL, NULL));
  else CHECK(clEnqueueReadImage(queue, tested.image, CL_TRUE, (size_t[3]){0}, tested.size, 0, 0, tested.got, 0, NULL, NULL));
  return tested.got;
}

static struct { size_t origin[3], region[3], box[3], offset; } inner; /* a part of the image; box and offset are in bytes */

static void choose_inner(void) {
  for (int i = 0; i < 3; i++) inner.origin[i] = tested.size[i] > 1, inner.box[i] = inner.region[i] = tested.size[i] / 2 + 1;
  inner.box[0] *= tested.pixel, inner.offset = tested.pixel + inner.origin[1] * tested.row + inner.origin[2] * tested.slice;
}

static void color_of(const cl_uchar *pixel, double *color) { /* as read_image gives it */
  const cl_uint type = tested.format.image_channel_data_type, packed = tested.kind == 'p', step = tested.pixel / tested.channels;
  color[0] = color[1] = color[2] = 0, color[3] = 1;
  for (cl_uint c = 0, left = type == CL_UNORM_SHORT_555 ? 15 : type == CL_UNORM_INT_101010 ? 30 : 8 * tested.pixel; c < tested.channels; c++) {
    cl_uint bits = !packed ? 8 * step : tested.pixel == 2 ? 5u + (type == CL_UNORM_SHORT_565 && c == 1) : c == 3 ? 2u : 10u;
    union { cl_uint raw; float real; } as = {0};
    packed ? (void)(memcpy(&as, pixel, tested.pixel), as.raw = as.raw >> (left -= bits) & ((1 << bits) - 1)) : (void)memcpy(&as, pixel + c * step, step);
    double top = 1ull << bits, whole = as.raw < top / 2 ? as.raw : as.raw - top, root = 1, value = as.raw / (top - 1);
    if (strchr("iUf", tested.kind)) value = tested.kind == 'i' ? whole : tested.kind == 'U' ? (double)as.raw : as.real;
    if (tested.kind == 'n') value = whole == -top / 2 ? -1 : whole / (top / 2 - 1);
    if (tested.kind == 'h' && as.raw) value = (whole < 0 ? -1. : 1.) * (1024 + as.raw % 1024) * (1u << (as.raw >> 10 & 31)) / (1 << 25);
    double base = (value + .055) / 1.055; /* sRGB raises it to 2.4, by way of the fifth root of its square */
    for (int n = 0; n < 30 && *tested.order == 's'; n++) root = (4 * root + base * base / (root * root * root * root)) / 5;
    if (*tested.order == 's' && c < 3) value = value <= .04045 ? value / 12.92 : base * base * root;
    for (int lane = 0, letter = tested.order[c + (*tested.order == 's')]; lane < 4; lane++)
      if (letter == "RGBA"[lane] || letter == 'I' || (letter == 'L' && lane < 3) || (letter == 'D' && lane == 0)) color[lane] = value;
  }
}

static double magnitude(double x) { return x < 0 ? -x : x; }

static int differs(unsigned pixel, int lane, double wanted, double got, double slack) {
  if (magnitude(got - wanted) <= slack) return 0;
  return WRONG("pixel %u, %c: expected %.9g, got %.9g\n", pixel, "rgba"[lane], wanted, got), 1;
}

typedef union { cl_float f[4]; cl_int i[4]; cl_uint u[4]; } Color;

static double lane_of(const Color *color, int lane) {
  return tested.kind == 'i' ? (double)color->i[lane] : tested.kind == 'U' ? (double)color->u[lane] : color->f[lane];
}

// A normalized value is moved by a part of a step. The specification allows an error of 0.6, so up to
// 0.3 it must be rounded back.
static Color color_to_store(const cl_uchar *pixel, double steps) {
  double color[4], nudge = !strchr("nu", tested.kind) ? 0 : steps / (1 << (8 * tested.pixel / tested.channels - (tested.kind == 'n')));
  Color made;
  color_of(pixel, color);
  for (int lane = 0; lane < 4; lane++)
    if (strchr("iU", tested.kind)) made.u[lane] = (cl_long)color[lane];
    else made.f[lane] = color[lane] + nudge;
  return made;
}

static void run_on_image(cl_mem image, Color *colors) { /* 105 of them, in and out */
  cl_mem buffer = buffer_of(colors, 105 * sizeof *colors);
  CHECK(clSetKernelArg(kernel, 0, sizeof image, &image)), CHECK(clSetKernelArg(kernel, 1, sizeof buffer, &buffer));
  CHECK(clSetKernelArg(kernel, 2, 4, &(cl_int){tested.kind})), CHECK(clEnqueueNDRangeKernel(queue, kernel, 3, NULL, tested.size, NULL, 0, NULL, NULL));
  CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 105 * sizeof *colors, colors, 0, NULL, NULL)), CHECK(clReleaseMemObject(buffer));
}

static void expect_colors(void) { /* sRGB may be a step off */
  double wanted[4], got[4];
  const cl_uchar *held = read_back();
  for (unsigned i = 0; i < tested.bytes / tested.pixel * 4; i++) {
    color_of(tested.data + i / 4 * tested.pixel, wanted), color_of(held + i / 4 * tested.pixel, got);
    if (differs(i / 4, i % 4, wanted[i % 4], got[i % 4], *tested.order == 's' ? .01 : 0)) return;
  }
}
