// What host cases have in common. A reproducer gets only the definitions that its case uses. So
// each definition is a paragraph of its own, and uses only those above it.

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

static const char *hex(unsigned long long number) {
  return as_text("%#llx", number);
}

static const char *decimal(long long number) {
  return as_text("%lld", number);
}

static void expect_word(const char *subject, cl_uint expected, cl_uint seen) {
  if (seen != expected) {
    WRONG(.subject = subject, .expected = hex(expected), .seen = hex(seen));
  }
}

static void expect_number(const char *subject, long long expected, long long seen) {
  if (seen != expected) {
    WRONG(.subject = subject, .expected = decimal(expected), .seen = decimal(seen));
  }
}

// Unlike CHECK, it lets the case go on. Returns whether the call succeeded.
static int expect_success(const char *subject, cl_int status) {
  if (status != CL_SUCCESS) {
    WRONG(.subject = subject, .expected = "CL_SUCCESS", .seen = decimal(status));
  }
  return status == CL_SUCCESS;
}

static void expect_status(const char *subject, cl_int expected, const char *name, cl_int seen) {
  if (seen != expected) {
    WRONG(.subject = subject, .expected = as_text("%s (%d)", name, expected),
          .seen = decimal(seen));
  }
}

#define EXPECT_STATUS(subject, expected, seen) expect_status(subject, expected, #expected, seen)

// Other programs may hold the memory, which is no fault of the driver's.
static void check_allocation(cl_int status) {
  if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES ||
      status == CL_OUT_OF_HOST_MEMORY) {
    INCONCLUSIVE(as_text("the device has no room for it now (error %d)", status));
  }
  CHECK(status);
}

// Buffers of 64 words that count up.

static cl_uint words[64];

// Sets the words to first, first + 1 and so on.
static void count_from(cl_uint first) {
  for (cl_uint i = 0; i < COUNT(words); i++) {
    words[i] = first + i;
  }
}

static cl_mem buffer_of(void *contents, size_t bytes) {
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, contents, &error);
  CHECK(error);
  return buffer;
}

// A buffer of 64 words: first, first + 1 and so on.
static cl_mem buffer_from(cl_uint first) {
  count_from(first);
  return buffer_of(words, sizeof words);
}

static void read_words(cl_mem buffer) {
  memset(words, 0, sizeof words);
  CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof words, words, 0, NULL, NULL));
}

// Expects 64 words: first, first + 1 and so on.
static void expect_from(cl_uint first, const cl_uint *seen) {
  for (cl_uint i = 0; i < 64; i++) {
    if (seen[i] != first + i) {
      WRONG(.place = as_text("word %u", i), .expected = hex(first + i), .seen = hex(seen[i]));
      return;
    }
  }
}

static void expect_buffer_from(cl_uint first, cl_mem buffer) {
  read_words(buffer);
  expect_from(first, words);
}

static void set_memory_argument(cl_uint index, cl_mem memory) {
  CHECK(clSetKernelArg(kernel, index, sizeof(cl_mem), &memory));
}

static void launch(size_t items) {
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
  CHECK(clFinish(queue));
}

// The kernel must add `step` to each word of its first argument.
static void expect_kernel_adds(cl_uint step) {
  cl_mem buffer = buffer_from(seed);
  set_memory_argument(0, buffer);
  launch(64);
  expect_buffer_from(seed + step, buffer);
}

// Buffers that are checked byte by byte.

// What a buffer should hold. Each change to the buffer is also made here.
static cl_uchar model[1024];

// Other bytes, to write over the model's.
static cl_uchar fresh[1024];

static cl_uint next_random(cl_uint previous) {
  return previous * 1664525 + 1013904223;
}

static void make_test_bytes(void) {
  cl_uint state = seed;
  for (size_t i = 0; i < sizeof model; i++) {
    state = next_random(state);
    model[i] = (cl_uchar)(state >> 24);
    fresh[i] = (cl_uchar)(state >> 16);
  }
}

static cl_mem modelled_buffer(void) {
  make_test_bytes();
  return buffer_of(model, sizeof model);
}

static void expect_bytes(const void *expected_data, const void *seen_data, size_t bytes) {
  const cl_uchar *expected = expected_data;
  const cl_uchar *seen = seen_data;
  for (size_t i = 0; i < bytes; i++) {
    if (seen[i] != expected[i]) {
      WRONG(.place = as_text("byte %zu", i), .expected = hex(expected[i]), .seen = hex(seen[i]));
      return;
    }
  }
}

// The buffer must hold the model's bytes, from `offset` on.
static void expect_model_at(cl_mem buffer, size_t offset) {
  cl_uchar seen[sizeof model] = {0};
  CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, sizeof seen, seen, 0, NULL, NULL));
  expect_bytes(model, seen, sizeof seen);
}

static void expect_model(cl_mem buffer) {
  expect_model_at(buffer, 0);
}

// A large buffer that holds the model at `offset`. The rest of it is not touched.
static cl_mem large_buffer(size_t bytes, size_t offset) {
  make_test_bytes();
  cl_mem buffer = clCreateBuffer(context, 0, bytes, NULL, &error);
  check_allocation(error);
  error = clEnqueueWriteBuffer(queue, buffer, CL_TRUE, offset, sizeof model, model, 0, NULL, NULL);
  check_allocation(error);
  return buffer;
}

// The bytes from one row to the next, and from one slice to the next.
typedef struct {
  size_t row;
  size_t slice;
} Pitches;

// Copies on the host. The box has a width in bytes, a number of rows and a number of slices.
static void copy_box(cl_uchar *to, Pitches to_pitches, const cl_uchar *from, Pitches from_pitches,
                     const size_t box[3]) {
  for (size_t z = 0; z < box[2]; z++) {
    for (size_t y = 0; y < box[1]; y++) {
      const size_t to_offset = z * to_pitches.slice + y * to_pitches.row;
      const size_t from_offset = z * from_pitches.slice + y * from_pitches.row;
      memcpy(to + to_offset, from + from_offset, box[0]);
    }
  }
}

static const size_t zero_origin[3] = {0, 0, 0};

static size_t offset_of(const size_t origin[3], Pitches pitches) {
  return origin[0] + origin[1] * pitches.row + origin[2] * pitches.slice;
}

// Host pointers, sub-buffers and shared virtual memory.

// The first address in `room` that is a multiple of `alignment`.
static void *aligned_in(void *room, size_t alignment) {
  const size_t excess = (size_t)room % alignment;
  return (char *)room + (excess == 0 ? 0 : alignment - excess);
}

// Makes a buffer that holds seed, seed + 1 and so on, and runs the kernel on it.
static cl_mem changed_by_kernel(cl_mem_flags flags, cl_uint *host) {
  count_from(seed);
  if (host != NULL) {
    memmove(host, words, sizeof words);
  }
  cl_mem buffer = clCreateBuffer(context, flags, sizeof words, host, &error);
  CHECK(error);
  set_memory_argument(0, buffer);
  if (host == NULL) {
    CHECK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof words, words, 0, NULL, NULL));
  } else if (flags & CL_MEM_COPY_HOST_PTR) {
    // The driver must have taken its copy by now.
    memset(host, 0, sizeof words);
  }
  launch(64);
  return buffer;
}

// The kernel adds 5 to each word. Once the buffer is mapped, that must show at `host`.
static void use_host_pointer(cl_uint *host) {
  cl_mem buffer = changed_by_kernel(CL_MEM_USE_HOST_PTR, host);
  void *mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, sizeof words, 0, NULL,
                                    NULL, &error);
  CHECK(error);
  expect_from(seed + 5, host);
  if (mapped != host) {
    WRONG(.subject = "the mapped address", .expected = "the host's pointer", .seen = "another");
  }
  CHECK(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL));
  CHECK(clFinish(queue));
  CHECK(clReleaseMemObject(buffer));
}

// In bytes.
static size_t base_alignment(void) {
  cl_uint bits = 0;
  CHECK(clGetDeviceInfo(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof bits, &bits, NULL));
  return bits / 8;
}

static cl_mem sub_buffer_of(cl_mem whole, size_t origin, size_t bytes) {
  const cl_buffer_region region = {origin, bytes};
  cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &error);
  CHECK(error);
  return part;
}

// A buffer, and a sub-buffer of 64 words that starts at `origin` in it.
typedef struct {
  cl_mem parent;
  cl_mem child;
  size_t origin;
} Family;

// The child holds seed, seed + 1 and so on, which were written through its parent.
static Family new_family(void) {
  Family family = {.origin = 3 * base_alignment()};
  family.parent = clCreateBuffer(context, 0, family.origin + 2 * sizeof words, NULL, &error);
  CHECK(error);
  count_from(seed);
  CHECK(clEnqueueWriteBuffer(queue, family.parent, CL_TRUE, family.origin, sizeof words, words, 0,
                             NULL, NULL));
  family.child = sub_buffer_of(family.parent, family.origin, sizeof words);
  return family;
}

static void expect_parent_from(cl_uint first, Family family) {
  CHECK(clFinish(queue));
  memset(words, 0, sizeof words);
  CHECK(clEnqueueReadBuffer(queue, family.parent, CL_TRUE, family.origin, sizeof words, words, 0,
                            NULL, NULL));
  expect_from(first, words);
}

static void *new_shared_memory(cl_svm_mem_flags flags, size_t bytes) {
  void *shared = clSVMAlloc(context, flags, bytes, 0);
  if (shared == NULL) {
    FAIL(.subject = "clSVMAlloc", .expected = "memory", .seen = "NULL");
  }
  return shared;
}

// Contexts, queues and events.

static cl_platform_id platform_of_device(void) {
  cl_platform_id platform = NULL;
  CHECK(clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL));
  return platform;
}

// Sets the pointer to a function that `pointer` points to.
static void find_function(void *pointer, const char *name) {
  cl_platform_id platform = platform_of_device();
  void *address = clGetExtensionFunctionAddressForPlatform(platform, name);
  if (address == NULL) {
    FAIL(.subject = name, .expected = "a function", .seen = "NULL");
  }
  memcpy(pointer, &address, sizeof address);
}

static cl_command_queue new_queue(cl_command_queue_properties properties) {
  cl_command_queue created = clCreateCommandQueue(context, device, properties, &error);
  CHECK(error);
  return created;
}

// A card in exclusive mode takes only one context.
static void check_second_context(cl_int status) {
  if (status == CL_DEVICE_NOT_AVAILABLE || status == CL_INVALID_DEVICE) {
    SKIP("the device takes no second context");
  }
  check_allocation(status);
}

static void use_new_context(void) {
  context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
  check_second_context(error);
  queue = new_queue(0);
}

static cl_event user_event(void) {
  cl_event event = clCreateUserEvent(context, &error);
  CHECK(error);
  return event;
}

static cl_int status_of(cl_event event) {
  // No status has this value.
  cl_int status = 99;
  CHECK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
  return status;
}

static cl_ulong timestamp_of(cl_event event, cl_profiling_info which) {
  cl_ulong nanoseconds = 0;
  CHECK(clGetEventProfilingInfo(event, which, sizeof nanoseconds, &nanoseconds, NULL));
  return nanoseconds;
}

// Both are in nanoseconds. The result is negative if they are in the wrong order.
static double ms_between(cl_ulong earlier, cl_ulong later) {
  return (double)(cl_long)(later - earlier) / 1e6;
}

static double now_ms(void) {
  struct timeval now;
  gettimeofday(&now, NULL);
  return (double)now.tv_sec * 1e3 + (double)now.tv_usec / 1e3;
}

static void wait_ms(double duration) {
  const double end = now_ms() + duration;
  while (now_ms() < end) {
    // C99 cannot sleep.
  }
}

// For a command whose wait list is not done. It is given time to start, which it must not.
static void expect_held_back(cl_event event) {
  wait_ms(5);
  const cl_int status = status_of(event);
  if (status <= CL_RUNNING) {
    WRONG(.subject = "before its wait list is done", .expected = "a waiting command",
          .seen = as_text("status %d", status));
  }
}

// An audit repeats a failure several times, so a late callback is not taken for a lost one.
static void await_callback(const volatile int *calls) {
  const double end = now_ms() + 2000;
  while (*calls == 0 && now_ms() < end) {
    nap();
  }
  if (*calls == 0) {
    FAIL(.subject = "the callback", .expected = "a call", .seen = "none in 2 s");
  }
}

// Programs that a case builds itself.

static const char *const add_step_source = "__kernel void add(__global uint *words) {\n"
                                           "  words[get_global_id(0)] += STEP;\n"
                                           "}\n";

static const char *const add_two_source = "__kernel void add(__global uint *words) {\n"
                                          "  words[get_global_id(0)] += 2;\n"
                                          "}\n";

static cl_program program_of(const char *text) {
  cl_program program = clCreateProgramWithSource(context, 1, &text, NULL, &error);
  CHECK(error);
  return program;
}

static void build(cl_program program, const char *options) {
  CHECK(clBuildProgram(program, 1, &device, options, NULL, NULL));
}

// A build that has a callback may go on after its call has returned.
static void await_build(cl_program program, const volatile int *calls) {
  const double end = now_ms() + 120000;
  cl_build_status status = CL_BUILD_IN_PROGRESS;
  while (*calls == 0 && status == CL_BUILD_IN_PROGRESS && now_ms() < end) {
    CHECK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_STATUS, sizeof status, &status,
                                NULL));
    nap();
  }
  await_callback(calls);
}

static cl_program program_of_kernel(void) {
  cl_program program = NULL;
  CHECK(clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL));
  return program;
}

static void use_kernel(cl_program program, const char *name) {
  kernel = clCreateKernel(program, name, &error);
  CHECK(error);
}

// The program's kernel `add` must add `step` to each word.
static void expect_program_adds(cl_program program, cl_uint step) {
  use_kernel(program, "add");
  expect_kernel_adds(step);
}

// A new program from the binary of this one. It is not built yet.
static cl_program reloaded(cl_program program) {
  size_t bytes = 0;
  CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL));
  unsigned char *binary = calloc(bytes + 1, 1);
  CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
  const unsigned char *binaries[] = {binary};
  cl_program copy = clCreateProgramWithBinary(context, 1, &device, &bytes, binaries, NULL, &error);
  free(binary);
  CHECK(error);
  return copy;
}

// What kernels print.

static size_t printing_items;

// It must not end the case, since standard output is diverted while it runs.
static void run_printing_kernel(void) {
  error = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &printing_items, NULL, 0, NULL, NULL);
  if (error == CL_SUCCESS) {
    error = clFinish(queue);
  }
}

static const char *printed_by(size_t items) {
  printing_items = items;
  const char *output = output_of(run_printing_kernel);
  CHECK(error);
  return output;
}

// The first line of the text, in quotes.
static const char *quoted_line(const char *text) {
  return as_text("\"%.*s\"", (int)strcspn(text, "\r\n"), text);
}

// Queries.

// What the last query gave. Its status is in `error`.
static struct {
  const char *query;
  size_t bytes;
  union {
    cl_ulong bits;
    size_t size;
    size_t sizes[512];
    char text[4096];
  } as;
} answer;

static void clear_answer(const char *query) {
  memset(&answer, 0, sizeof answer);
  answer.query = query;
  // No answer is this long, so a size that the driver does not set shows.
  answer.bytes = 9999;
}

#define ASK(call, object, query) \
  clear_answer(#query);          \
  error = call(object, query, 4000, &answer.as, &answer.bytes)

// For the calls that take a device or an index after the object.
#define ASK_FOR(call, object, which, query) \
  clear_answer(#query);                     \
  error = call(object, which, query, 4000, &answer.as, &answer.bytes)

// Returns whether the query succeeded and gave that many bytes.
static int expect_answer_bytes(size_t bytes) {
  if (!expect_success(answer.query, error)) {
    return 0;
  }
  if (answer.bytes != bytes) {
    WRONG(.subject = answer.query, .expected = as_text("%zu bytes", bytes),
          .seen = as_text("%zu", answer.bytes));
  }
  return answer.bytes == bytes;
}

static void expect_answer(const void *expected, size_t bytes) {
  if (expect_answer_bytes(bytes) && memcmp(&answer.as, expected, bytes) != 0) {
    cl_ulong start = 0;
    memcpy(&start, expected, bytes < sizeof start ? bytes : sizeof start);
    WRONG(.subject = answer.query, .expected = hex(start), .seen = hex(answer.as.bits));
  }
}

#define EXPECT(type, expected) expect_answer(&(type){expected}, sizeof(type))

static void expect_text(const char *expected) {
  if (!expect_success(answer.query, error)) {
    return;
  }
  if (strcmp(answer.as.text, expected) != 0) {
    WRONG(.subject = answer.query, .expected = as_text("\"%s\"", expected),
          .seen = as_text("\"%.100s\"", answer.as.text));
  } else if (answer.bytes <= strlen(expected)) {
    WRONG(.subject = answer.query, .expected = "a size that counts the final zero",
          .seen = as_text("%zu", answer.bytes));
  }
}

// Also releases the program.
static void expect_failed_build(cl_program program) {
  ASK_FOR(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_STATUS);
  EXPECT(cl_build_status, CL_BUILD_ERROR);
  size_t log_bytes = 0;
  CHECK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &log_bytes));
  CHECK(clReleaseProgram(program));
}

// Images.

static const cl_image_format rgba_bytes = {CL_RGBA, CL_UNSIGNED_INT8};

// An image with one word for each pixel.
static cl_mem image_2d(cl_mem_flags flags, size_t width, size_t height, void *pixels) {
  cl_mem image = clCreateImage2D(context, flags, &rgba_bytes, width, height, 0, pixels, &error);
  CHECK(error);
  return image;
}

// `channels` has a letter for each channel that a pixel stores.
typedef struct {
  cl_channel_order code;
  const char *name;
  const char *channels;
} ChannelOrder;

// Vendors' orders are left out. So are most of those with an ignored channel, whose size has varied
// between versions of the specification.
static const ChannelOrder channel_orders[] = {
    {CL_R, "CL_R", "R"},
    {CL_A, "CL_A", "A"},
    {CL_RG, "CL_RG", "RG"},
    {CL_RA, "CL_RA", "RA"},
    {CL_RGB, "CL_RGB", "RGB"},
    {CL_RGBA, "CL_RGBA", "RGBA"},
    {CL_BGRA, "CL_BGRA", "BGRA"},
    {CL_ARGB, "CL_ARGB", "ARGB"},
    {CL_INTENSITY, "CL_INTENSITY", "I"},
    {CL_LUMINANCE, "CL_LUMINANCE", "L"},
    {CL_RGBx, "CL_RGBx", "RGB"},
    {CL_DEPTH, "CL_DEPTH", "D"},
    {CL_sRGBA, "CL_sRGBA", "RGBA"},
    {CL_sBGRA, "CL_sBGRA", "BGRA"},
    {CL_ABGR, "CL_ABGR", "ABGR"},
};

typedef enum {
  SNORM,
  UNORM,
  PACKED,
  SIGNED,
  UNSIGNED,
  HALF,
  SINGLE
} Encoding;

// `bytes` is the size of a channel, or for a packed type of the whole pixel.
typedef struct {
  cl_channel_type code;
  const char *name;
  Encoding encoding;
  size_t bytes;
} ChannelType;

static const ChannelType channel_types[] = {
    {CL_SNORM_INT8, "CL_SNORM_INT8", SNORM, 1},
    {CL_SNORM_INT16, "CL_SNORM_INT16", SNORM, 2},
    {CL_UNORM_INT8, "CL_UNORM_INT8", UNORM, 1},
    {CL_UNORM_INT16, "CL_UNORM_INT16", UNORM, 2},
    {CL_UNORM_SHORT_565, "CL_UNORM_SHORT_565", PACKED, 2},
    {CL_UNORM_SHORT_555, "CL_UNORM_SHORT_555", PACKED, 2},
    {CL_UNORM_INT_101010, "CL_UNORM_INT_101010", PACKED, 4},
    {CL_UNORM_INT_101010_2, "CL_UNORM_INT_101010_2", PACKED, 4},
    {CL_SIGNED_INT8, "CL_SIGNED_INT8", SIGNED, 1},
    {CL_SIGNED_INT16, "CL_SIGNED_INT16", SIGNED, 2},
    {CL_SIGNED_INT32, "CL_SIGNED_INT32", SIGNED, 4},
    {CL_UNSIGNED_INT8, "CL_UNSIGNED_INT8", UNSIGNED, 1},
    {CL_UNSIGNED_INT16, "CL_UNSIGNED_INT16", UNSIGNED, 2},
    {CL_UNSIGNED_INT32, "CL_UNSIGNED_INT32", UNSIGNED, 4},
    {CL_HALF_FLOAT, "CL_HALF_FLOAT", HALF, 2},
    {CL_FLOAT, "CL_FLOAT", SINGLE, 4},
};

// The image that is being tried. It is 7 by 5 by 3 pixels, as far as its type has those axes.
static struct {
  // Aligns the arrays after it for any type of pixel.
  cl_ulong16 alignment;
  cl_uchar pixels[8192];  // what the image should hold
  cl_uchar other[8192];   // other pixels
  cl_uchar seen[8192];    // what it does hold
  cl_image_format format;
  const ChannelOrder *order;
  const ChannelType *type;
  cl_image_desc shape;
  cl_mem_flags access;
  cl_mem image;
  size_t size[3];
  size_t pixel_count;
  size_t pixel_bytes;
  size_t bytes;
  Pitches pitches;
  size_t images_made;
} tested;

static void choose_shape(cl_mem_object_type type) {
  const int is_1d = type == CL_MEM_OBJECT_IMAGE1D || type == CL_MEM_OBJECT_IMAGE1D_BUFFER;
  const int has_slices = type == CL_MEM_OBJECT_IMAGE3D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
  tested.size[0] = 7;
  tested.size[1] = is_1d ? 1 : 5;
  tested.size[2] = has_slices ? 3 : 1;
  tested.pixel_count = tested.size[0] * tested.size[1] * tested.size[2];
  tested.shape = (cl_image_desc){.image_type = type, .image_width = tested.size[0]};
  if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY) {
    tested.shape.image_array_size = tested.size[1];
  } else if (!is_1d) {
    tested.shape.image_height = tested.size[1];
  }
  if (type == CL_MEM_OBJECT_IMAGE2D_ARRAY) {
    tested.shape.image_array_size = tested.size[2];
  } else if (has_slices) {
    tested.shape.image_depth = tested.size[2];
  }
}

// Returns 0 for a format that is left out.
static int choose_format(cl_image_format format) {
  tested.format = format;
  tested.order = NULL;
  tested.type = NULL;
  for (size_t i = 0; i < COUNT(channel_orders); i++) {
    if (channel_orders[i].code == format.image_channel_order) {
      tested.order = &channel_orders[i];
    }
  }
  for (size_t i = 0; i < COUNT(channel_types); i++) {
    if (channel_types[i].code == format.image_channel_data_type) {
      tested.type = &channel_types[i];
    }
  }
  if (tested.order == NULL || tested.type == NULL) {
    return 0;
  }
  const size_t channels = strlen(tested.order->channels);
  const int is_packed = tested.type->encoding == PACKED;
  tested.pixel_bytes = tested.type->bytes * (is_packed ? 1 : channels);
  tested.pitches.row = tested.size[0] * tested.pixel_bytes;
  tested.pitches.slice = tested.size[1] * tested.pitches.row;
  tested.bytes = tested.pixel_count * tested.pixel_bytes;
  return channels != 3 || is_packed;
}

// The low seven bits of each byte are from 8 to 119. So there is no NaN, denormal or -128, which a
// copy may change.
static void make_test_pixels(cl_uint *state) {
  const cl_uint mask = tested.type->encoding == PACKED ? 0x3f : 0xff;
  for (size_t i = 0; i < 2048 + 300 * tested.pixel_bytes; i++) {
    *state = next_random(*state);
    const cl_uint pixel_low = 8 + *state / (CL_UINT_MAX / 112 + 1);
    const cl_uint other_low = 8 + (*state >> 9) % 112;
    tested.pixels[i] = (cl_uchar)((pixel_low | ((*state >> 8) & 0x80)) & mask);
    tested.other[i] = (cl_uchar)((other_low | ((*state >> 16) & 0x80)) & mask);
  }
}

// Calls `try_format` for each format that the device lists, with `tested` set up for it.
static void each_format(cl_mem_object_type type, cl_mem_flags flags, void (*try_format)(void)) {
  cl_image_format formats[1024];
  cl_uint count = 0;
  CHECK(clGetSupportedImageFormats(context, flags, type, COUNT(formats), formats, &count));
  tested.access = flags & (CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY);
  tested.images_made = 0;
  cl_uint state = seed;
  for (cl_uint i = 0; i < count && i < COUNT(formats); i++) {
    choose_shape(type);
    if (!choose_format(formats[i])) {
      continue;
    }
    make_test_pixels(&state);
    tested.image = NULL;
    TRYING(as_text("%s %s", tested.order->name, tested.type->name));
    try_format();
    if (tested.image != NULL) {
      CHECK(clFinish(queue));
      CHECK(clReleaseMemObject(tested.image));
    }
    if (tested.shape.buffer != NULL) {
      CHECK(clReleaseMemObject(tested.shape.buffer));
    }
  }
  if (tested.images_made == 0) {
    SKIP("the device lists no such image format");
  }
}

// Makes an image of the tested format and shape, which also becomes tested.image.
static cl_mem new_tested_image(cl_mem_flags flags, void *pixels) {
  if (tested.shape.image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
    tested.shape.buffer = buffer_of(pixels, tested.bytes);
    flags = 0;
    pixels = NULL;
  }
  flags |= tested.access;
  tested.image = clCreateImage(context, flags, &tested.format, &tested.shape, pixels, &error);
  CHECK(error);
  tested.images_made++;
  return tested.image;
}

// Sets tested.seen. A buffer image is read through its buffer, so two faults cannot cancel out.
static void read_tested_image(void) {
  memset(tested.seen, 0, tested.bytes);
  CHECK(clFinish(queue));
  if (tested.shape.buffer != NULL) {
    CHECK(clEnqueueReadBuffer(queue, tested.shape.buffer, CL_TRUE, 0, tested.bytes, tested.seen, 0,
                              NULL, NULL));
  } else {
    CHECK(clEnqueueReadImage(queue, tested.image, CL_TRUE, zero_origin, tested.size, 0, 0,
                             tested.seen, 0, NULL, NULL));
  }
}

static void expect_image_bytes(void) {
  read_tested_image();
  expect_bytes(tested.pixels, tested.seen, tested.bytes);
}

// The second axis of a 1D array counts its images, and those are a slice pitch apart.
static Pitches along_axes(Pitches pitches) {
  if (tested.shape.image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY) {
    pitches.row = pitches.slice;
  }
  return pitches;
}

// A part of the tested image. `box` and `offset` are `region` and `origin` in bytes.
typedef struct {
  size_t origin[3];
  size_t region[3];
  size_t box[3];
  size_t offset;
} ImagePart;

// It starts one pixel from the corner, along each axis that the image has.
static ImagePart inner_part(void) {
  ImagePart part;
  for (int axis = 0; axis < 3; axis++) {
    part.origin[axis] = tested.size[axis] > 1 ? 1 : 0;
    part.region[axis] = tested.size[axis] / 2 + 1;
    part.box[axis] = part.region[axis];
  }
  part.box[0] *= tested.pixel_bytes;
  const size_t start[3] = {tested.pixel_bytes, part.origin[1], part.origin[2]};
  part.offset = offset_of(start, tested.pitches);
  return part;
}

// The colours of pixels.

static int is_srgb(void) {
  return tested.order->code == CL_sRGBA || tested.order->code == CL_sBGRA;
}

static int is_integer(void) {
  return tested.type->encoding == SIGNED || tested.type->encoding == UNSIGNED;
}

static int is_floating(void) {
  return tested.type->encoding == HALF || tested.type->encoding == SINGLE;
}

// The first channel is in the highest bits.
static double packed_channel(const cl_uchar *pixel, size_t channel) {
  unsigned bits[4] = {10, 10, 10, tested.type->code == CL_UNORM_INT_101010_2 ? 2 : 0};
  if (tested.pixel_bytes == 2) {
    bits[0] = 5;
    bits[1] = tested.type->code == CL_UNORM_SHORT_565 ? 6 : 5;
    bits[2] = 5;
  }
  cl_uint raw = 0;
  memcpy(&raw, pixel, tested.pixel_bytes);
  for (size_t later = channel + 1; later < 4; later++) {
    raw >>= bits[later];
  }
  const cl_uint highest = (1U << bits[channel]) - 1;
  return (double)(raw & highest) / highest;
}

// For zero and for normal numbers.
static double half_value(cl_uint raw) {
  const double sign = raw & 0x8000 ? -1 : 1;
  const double significand = 1024 + raw % 1024;
  const cl_uint exponent = (raw >> 10) & 31;
  return raw == 0 ? 0 : sign * significand * (1U << exponent) / (1U << 25);
}

static double channel_value(const cl_uchar *pixel, size_t channel) {
  if (tested.type->encoding == PACKED) {
    return packed_channel(pixel, channel);
  }
  union {
    cl_uint raw;
    float real;
  } stored = {0};
  memcpy(&stored, pixel + channel * tested.type->bytes, tested.type->bytes);
  const double range = (double)(1ULL << (8 * tested.type->bytes));
  const double with_sign = stored.raw < range / 2 ? stored.raw : stored.raw - range;
  switch (tested.type->encoding) {
    case SNORM:
      return with_sign == -range / 2 ? -1 : with_sign / (range / 2 - 1);
    case UNORM:
      return stored.raw / (range - 1);
    case SIGNED:
      return with_sign;
    case UNSIGNED:
      return stored.raw;
    case HALF:
      return half_value(stored.raw);
    default:
      return stored.real;
  }
}

// The power 2.4 is the square times the square's fifth root. Newton's method finds that root, so
// that the program needs no maths library.
static double srgb_to_linear(double value) {
  if (value <= 0.04045) {
    return value / 12.92;
  }
  const double base = (value + 0.055) / 1.055;
  const double square = base * base;
  double root = 1;
  for (int step = 0; step < 30; step++) {
    root = (4 * root + square / (root * root * root * root)) / 5;
  }
  return square * root;
}

// Whether a channel, by its letter, gives this lane of a colour its value.
static int feeds_lane(char channel, int lane) {
  switch (channel) {
    case 'I':
      return 1;
    case 'L':
      return lane < 3;
    case 'D':
      return lane == 0;
    default:
      return channel == "RGBA"[lane];
  }
}

// The colour that a kernel must read from this pixel.
static void color_of(const cl_uchar *pixel, double color[4]) {
  const char *channels = tested.order->channels;
  for (int lane = 0; lane < 4; lane++) {
    color[lane] = lane == 3 ? 1 : 0;
  }
  for (size_t channel = 0; channels[channel] != '\0'; channel++) {
    double value = channel_value(pixel, channel);
    if (is_srgb() && channel < 3) {
      value = srgb_to_linear(value);
    }
    for (int lane = 0; lane < 4; lane++) {
      if (feeds_lane(channels[channel], lane)) {
        color[lane] = value;
      }
    }
  }
}

static double magnitude(double value) {
  return value < 0 ? -value : value;
}

// Returns whether the lane is right.
static int expect_lane(size_t pixel, int lane, double expected, double seen, double tolerance) {
  if (magnitude(seen - expected) <= tolerance) {
    return 1;
  }
  WRONG(.place = as_text("pixel %zu, %c", pixel, "rgba"[lane]),
        .expected = as_text("%.9g", expected), .seen = as_text("%.9g", seen));
  return 0;
}

// The image must hold the colours of tested.pixels. An sRGB value may be a step off.
static void expect_image_colors(void) {
  const double tolerance = is_srgb() ? 0.01 : 0;
  read_tested_image();
  for (size_t pixel = 0; pixel < tested.pixel_count; pixel++) {
    double expected[4];
    double seen[4];
    color_of(tested.pixels + pixel * tested.pixel_bytes, expected);
    color_of(tested.seen + pixel * tested.pixel_bytes, seen);
    for (int lane = 0; lane < 4; lane++) {
      if (!expect_lane(pixel, lane, expected[lane], seen[lane], tolerance)) {
        return;
      }
    }
  }
}

// Gives each channel of a pixel in tested.pixels the lowest or the highest value of an integer.
static void store_extreme(size_t pixel, int is_highest, int has_sign) {
  cl_uchar *bytes = tested.pixels + pixel * tested.pixel_bytes;
  memset(bytes, is_highest ? 0xff : 0, tested.pixel_bytes);
  if (!has_sign) {
    return;
  }
  for (size_t top = tested.type->bytes - 1; top < tested.pixel_bytes; top += tested.type->bytes) {
    bytes[top] ^= 0x80;
  }
}

typedef union {
  cl_float floats[4];
  cl_int ints[4];
  cl_uint uints[4];
} Color;

static double lane_of(const Color *color, int lane) {
  switch (tested.type->encoding) {
    case SIGNED:
      return color->ints[lane];
    case UNSIGNED:
      return color->uints[lane];
    default:
      return color->floats[lane];
  }
}

// A colour that must be stored as this pixel. A normalized value is moved by `steps`, a part of the
// distance to its neighbour. The specification allows an error of 0.6, so 0.3 must be rounded back.
static Color color_to_store(const cl_uchar *pixel, double steps) {
  const size_t bits = 8 * tested.type->bytes;
  double nudge = 0;
  if (tested.type->encoding == UNORM) {
    nudge = steps / (1U << bits);
  } else if (tested.type->encoding == SNORM) {
    nudge = steps / (1U << (bits - 1));
  }
  double exact[4];
  color_of(pixel, exact);
  Color color;
  for (int lane = 0; lane < 4; lane++) {
    if (is_integer()) {
      color.uints[lane] = (cl_uint)(cl_long)exact[lane];
    } else {
      color.floats[lane] = (cl_float)(exact[lane] + nudge);
    }
  }
  return color;
}

#define MOST_PIXELS ((size_t)7 * 5 * 3)

// Runs a work-item for each pixel. The kernel takes the image, a colour for each pixel, and the
// suffix of the function that suits the format: 'f', 'i', or 'u' for "ui".
static void run_on_image(cl_mem image, Color colors[MOST_PIXELS]) {
  const size_t bytes = MOST_PIXELS * sizeof(Color);
  cl_int suffix = 'f';
  if (is_integer()) {
    suffix = tested.type->encoding == SIGNED ? 'i' : 'u';
  }
  cl_mem buffer = buffer_of(colors, bytes);
  set_memory_argument(0, image);
  set_memory_argument(1, buffer);
  CHECK(clSetKernelArg(kernel, 2, sizeof suffix, &suffix));
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 3, NULL, tested.size, NULL, 0, NULL, NULL));
  CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, colors, 0, NULL, NULL));
  CHECK(clReleaseMemObject(buffer));
}
