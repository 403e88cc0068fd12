// What objects say of themselves.

// probe: object-queries
// about: Asks a context, a queue, a buffer, a sampler, an event and a program everything that their
//   version defines.
// fault-in: the clGet...Info calls
// workaround: Keep what you made the object with, and do not ask it.
// wrong-means: other
// deep: yes
// impact: edge

// A count of references or of maps may be stale by the time it is read, so any number will do.
static void expect_some_count(void) {
  expect_answer_bytes(sizeof(cl_uint));
}

// case: context
// title: a context
// clause: API, Contexts: clGetContextInfo
// fault-in: clGetContextInfo
// needs: opencl_version >= 1.1
static void ask_context(void) {
  ASK(clGetContextInfo, context, CL_CONTEXT_NUM_DEVICES);
  EXPECT(cl_uint, 1);
  ASK(clGetContextInfo, context, CL_CONTEXT_DEVICES);
  EXPECT(cl_device_id, device);
  ASK(clGetContextInfo, context, CL_CONTEXT_REFERENCE_COUNT);
  expect_some_count();
}

// case: context-from-type
// title: a context made from a type of device
// clause: API, Contexts: clCreateContextFromType
// fault-in: clCreateContextFromType
static void context_from_type(void) {
  cl_platform_id platform = platform_of_device();
  cl_device_type type = 0;
  CHECK(clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL));
  type &= ~(cl_device_type)CL_DEVICE_TYPE_DEFAULT;
  cl_uint count = 0;
  CHECK(clGetDeviceIDs(platform, type, 0, NULL, &count));
  if (count != 1) {
    SKIP("the context would open other devices too");
  }

  const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform,
                                              0};
  cl_context second = clCreateContextFromType(properties, type, NULL, NULL, &error);
  check_second_context(error);
  ASK(clGetContextInfo, second, CL_CONTEXT_DEVICES);
  EXPECT(cl_device_id, device);
  ASK(clGetContextInfo, second, CL_CONTEXT_PROPERTIES);
  expect_answer(properties, sizeof properties);
  CHECK(clReleaseContext(second));
}

// case: format-list
// title: a list of image formats with room for one
// clause: API, Querying List of Supported Image Formats
// fault-in: clGetSupportedImageFormats
// needs: CL_DEVICE_IMAGE_SUPPORT
static void format_list(void) {
  cl_image_format formats[1024] = {{0}};
  CHECK(clGetSupportedImageFormats(context, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, 1, formats,
                                   NULL));
  if (formats[1].image_channel_order != 0) {
    WRONG(.subject = "the list", .expected = "one format", .seen = "more");
  } else if (formats[0].image_channel_order == 0) {
    WRONG(.subject = "the list", .expected = "one format", .seen = "none");
  }
}

// case: queue
// title: a queue
// clause: API, Command-Queues: clGetCommandQueueInfo
// fault-in: clGetCommandQueueInfo
static void ask_queue(void) {
  const cl_command_queue_properties choices[] = {
      0,
      CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
      CL_QUEUE_PROFILING_ENABLE,
      CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE,
  };
  cl_command_queue_properties supported = 0;
  CHECK(clGetDeviceInfo(device, CL_DEVICE_QUEUE_PROPERTIES, sizeof supported, &supported, NULL));
  for (size_t i = 0; i < COUNT(choices); i++) {
    const cl_command_queue_properties properties = choices[i] & supported;
    cl_command_queue asked = new_queue(properties);
    ASK(clGetCommandQueueInfo, asked, CL_QUEUE_PROPERTIES);
    EXPECT(cl_command_queue_properties, properties);
    ASK(clGetCommandQueueInfo, asked, CL_QUEUE_CONTEXT);
    EXPECT(cl_context, context);
    ASK(clGetCommandQueueInfo, asked, CL_QUEUE_DEVICE);
    EXPECT(cl_device_id, device);
    ASK(clGetCommandQueueInfo, asked, CL_QUEUE_REFERENCE_COUNT);
    expect_some_count();
    CHECK(clReleaseCommandQueue(asked));
  }
}

// case: property-lists
// title: the lists of properties that objects were made with
// clause: API, Command-Queues; API, Memory Object Queries
// needs: opencl_version >= 3.0
static void property_lists(void) {
  const cl_queue_properties queue_list[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
  const cl_mem_properties empty_list[] = {0};
  cl_command_queue listed_queue =
      clCreateCommandQueueWithProperties(context, device, queue_list, &error);
  CHECK(error);
  cl_mem listed_buffer = clCreateBufferWithProperties(context, empty_list, 0, 64, NULL, &error);
  CHECK(error);
  cl_mem plain_buffer = buffer_from(0);

  TRYING("a queue with a list");
  ASK(clGetCommandQueueInfo, listed_queue, CL_QUEUE_PROPERTIES_ARRAY);
  expect_answer(queue_list, sizeof queue_list);
  ASK(clGetCommandQueueInfo, listed_queue, CL_QUEUE_PROPERTIES);
  EXPECT(cl_command_queue_properties, CL_QUEUE_PROFILING_ENABLE);

  TRYING("a queue without");
  ASK(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES_ARRAY);
  expect_answer_bytes(0);

  TRYING("a buffer with an empty list");
  ASK(clGetMemObjectInfo, listed_buffer, CL_MEM_PROPERTIES);
  expect_answer(empty_list, sizeof empty_list);

  TRYING("a buffer without");
  ASK(clGetMemObjectInfo, plain_buffer, CL_MEM_PROPERTIES);
  expect_answer_bytes(0);
}

// case: buffer
// title: a buffer
// clause: API, Memory Object Queries
// fault-in: clGetMemObjectInfo
// needs: opencl_version >= 1.1
static void ask_buffer_with(cl_mem_flags flags, void *host) {
  cl_mem buffer = clCreateBuffer(context, flags, sizeof words, host, &error);
  CHECK(error);
  ASK(clGetMemObjectInfo, buffer, CL_MEM_TYPE);
  EXPECT(cl_mem_object_type, CL_MEM_OBJECT_BUFFER);
  ASK(clGetMemObjectInfo, buffer, CL_MEM_FLAGS);
  EXPECT(cl_mem_flags, flags);
  ASK(clGetMemObjectInfo, buffer, CL_MEM_SIZE);
  EXPECT(size_t, sizeof words);
  ASK(clGetMemObjectInfo, buffer, CL_MEM_HOST_PTR);
  EXPECT(void *, (flags & CL_MEM_USE_HOST_PTR) ? host : NULL);
  ASK(clGetMemObjectInfo, buffer, CL_MEM_CONTEXT);
  EXPECT(cl_context, context);
  ASK(clGetMemObjectInfo, buffer, CL_MEM_ASSOCIATED_MEMOBJECT);
  EXPECT(cl_mem, NULL);
  ASK(clGetMemObjectInfo, buffer, CL_MEM_OFFSET);
  EXPECT(size_t, 0);
  ASK(clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT);
  expect_some_count();
  ASK(clGetMemObjectInfo, buffer, CL_MEM_REFERENCE_COUNT);
  expect_some_count();
  CHECK(clReleaseMemObject(buffer));
}

static void ask_buffer(void) {
  ask_buffer_with(CL_MEM_READ_WRITE, NULL);
  ask_buffer_with(CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, words);
  ask_buffer_with(CL_MEM_WRITE_ONLY | CL_MEM_ALLOC_HOST_PTR, NULL);
  ask_buffer_with(CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, words);
}

// case: sub-buffer
// title: a sub-buffer
// clause: API, Memory Object Queries
// fault-in: clGetMemObjectInfo
// needs: opencl_version >= 1.1 and CL_DEVICE_MEM_BASE_ADDR_ALIGN >= 8
//   and CL_DEVICE_MEM_BASE_ADDR_ALIGN <= 0x80000
static void ask_sub_buffer(void) {
  static char room[0x30000];
  const size_t origin = base_alignment();
  char *host = aligned_in(room, origin);
  cl_mem whole =
      clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, origin + 256, host, &error);
  CHECK(error);
  cl_mem part = sub_buffer_of(whole, origin, 128);
  ASK(clGetMemObjectInfo, part, CL_MEM_ASSOCIATED_MEMOBJECT);
  EXPECT(cl_mem, whole);
  ASK(clGetMemObjectInfo, part, CL_MEM_OFFSET);
  EXPECT(size_t, origin);
  ASK(clGetMemObjectInfo, part, CL_MEM_SIZE);
  EXPECT(size_t, 128);
  ASK(clGetMemObjectInfo, part, CL_MEM_HOST_PTR);
  EXPECT(void *, host + origin);
  ASK(clGetMemObjectInfo, part, CL_MEM_CONTEXT);
  EXPECT(cl_context, context);
  ASK(clGetMemObjectInfo, part, CL_MEM_TYPE);
  EXPECT(cl_mem_object_type, CL_MEM_OBJECT_BUFFER);

  ASK(clGetMemObjectInfo, part, CL_MEM_FLAGS);
  const cl_mem_flags any_access = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
  if (expect_success(answer.query, error) && (answer.as.bits & any_access) != CL_MEM_READ_ONLY) {
    WRONG(.subject = answer.query, .expected = "its parent's CL_MEM_READ_ONLY",
          .seen = hex(answer.as.bits));
  }
  CHECK(clReleaseMemObject(part));
  CHECK(clReleaseMemObject(whole));
}

// case: sampler
// title: a sampler in each mode
// clause: API, Sampler Object Queries
// fault-in: clGetSamplerInfo
// needs: CL_DEVICE_IMAGE_SUPPORT and opencl_version >= 1.1
static void ask_sampler_with(cl_bool normalized, cl_addressing_mode addressing,
                             cl_filter_mode filter) {
  cl_sampler sampler = clCreateSampler(context, normalized, addressing, filter, &error);
  CHECK(error);
  CHECK(clRetainSampler(sampler));
  CHECK(clReleaseSampler(sampler));
  ASK(clGetSamplerInfo, sampler, CL_SAMPLER_NORMALIZED_COORDS);
  EXPECT(cl_bool, normalized);
  ASK(clGetSamplerInfo, sampler, CL_SAMPLER_ADDRESSING_MODE);
  EXPECT(cl_addressing_mode, addressing);
  ASK(clGetSamplerInfo, sampler, CL_SAMPLER_FILTER_MODE);
  EXPECT(cl_filter_mode, filter);
  ASK(clGetSamplerInfo, sampler, CL_SAMPLER_CONTEXT);
  EXPECT(cl_context, context);
  ASK(clGetSamplerInfo, sampler, CL_SAMPLER_REFERENCE_COUNT);
  expect_some_count();
  CHECK(clReleaseSampler(sampler));
}

static void ask_sampler(void) {
  for (cl_bool normalized = CL_FALSE; normalized <= CL_TRUE; normalized++) {
    // The two modes that repeat need normalized coordinates.
    const cl_addressing_mode last = normalized ? CL_ADDRESS_MIRRORED_REPEAT : CL_ADDRESS_CLAMP;
    for (cl_addressing_mode addressing = CL_ADDRESS_NONE; addressing <= last; addressing++) {
      ask_sampler_with(normalized, addressing, CL_FILTER_NEAREST);
      ask_sampler_with(normalized, addressing, CL_FILTER_LINEAR);
    }
  }
}

// case: sampler-defaults
// title: a sampler made from a list of properties
// clause: API, Creating Sampler Objects
// fault-in: clGetSamplerInfo
// needs: CL_DEVICE_IMAGE_SUPPORT and opencl_version >= 2.0
static void sampler_defaults(void) {
  const cl_sampler_properties properties[] = {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0};
  cl_sampler sampler = clCreateSamplerWithProperties(context, properties, &error);
  CHECK(error);
  ASK(clGetSamplerInfo, sampler, CL_SAMPLER_NORMALIZED_COORDS);
  EXPECT(cl_bool, CL_TRUE);
  ASK(clGetSamplerInfo, sampler, CL_SAMPLER_ADDRESSING_MODE);
  EXPECT(cl_addressing_mode, CL_ADDRESS_CLAMP);
  ASK(clGetSamplerInfo, sampler, CL_SAMPLER_FILTER_MODE);
  EXPECT(cl_filter_mode, CL_FILTER_LINEAR);
}

// case: user-event
// title: a user event
// clause: API, Event Objects: clGetEventInfo
// fault-in: clGetEventInfo
// needs: opencl_version >= 1.1
static void ask_user_event(void) {
  cl_event event = user_event();
  ASK(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
  EXPECT(cl_int, CL_SUBMITTED);
  ASK(clGetEventInfo, event, CL_EVENT_REFERENCE_COUNT);
  expect_some_count();
  ASK(clGetEventInfo, event, CL_EVENT_COMMAND_TYPE);
  EXPECT(cl_command_type, CL_COMMAND_USER);
  ASK(clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE);
  EXPECT(cl_command_queue, NULL);
  ASK(clGetEventInfo, event, CL_EVENT_CONTEXT);
  EXPECT(cl_context, context);

  CHECK(clSetUserEventStatus(event, CL_COMPLETE));
  CHECK(clWaitForEvents(1, &event));
  ASK(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
  EXPECT(cl_int, CL_COMPLETE);
}

// case: unbuilt-program
// title: a program that has not been built
// clause: API, Program Object Queries
// fault-in: clGetProgramInfo
static void ask_unbuilt_program(void) {
  cl_program program = program_of("int unused;");
  ASK(clGetProgramInfo, program, CL_PROGRAM_CONTEXT);
  EXPECT(cl_context, context);
  ASK(clGetProgramInfo, program, CL_PROGRAM_NUM_DEVICES);
  EXPECT(cl_uint, 1);
  ASK(clGetProgramInfo, program, CL_PROGRAM_DEVICES);
  EXPECT(cl_device_id, device);
  ASK(clGetProgramInfo, program, CL_PROGRAM_REFERENCE_COUNT);
  expect_some_count();
  ASK_FOR(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_STATUS);
  EXPECT(cl_build_status, CL_BUILD_NONE);
  ASK_FOR(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_OPTIONS);
  expect_text("");
  ASK_FOR(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG);
  expect_text("");
}

// case: program
// title: a built program
// clause: API, Program Object Queries
// fault-in: clGetProgramInfo
// needs: opencl_version >= 1.2
// options: -D STEP=3
// source: __kernel void add_more(__global uint *words) {
// source:   words[get_global_id(0)] += STEP + 1;
// source: }
// source: __kernel void add_step(__global uint *words) {
// source:   words[get_global_id(0)] += STEP;
// source: }
static void ask_program(void) {
  cl_program program = program_of_kernel();
  ASK(clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS);
  EXPECT(size_t, 2);

  // The names may come in either order.
  ASK(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES);
  const int is_step_first = strncmp(answer.as.text, "add_step", strlen("add_step")) == 0;
  expect_text(is_step_first ? "add_step;add_more" : "add_more;add_step");

  ASK_FOR(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_STATUS);
  EXPECT(cl_build_status, CL_BUILD_SUCCESS);
  ASK_FOR(clGetProgramBuildInfo, program, device, CL_PROGRAM_BINARY_TYPE);
  EXPECT(cl_program_binary_type, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
  ASK_FOR(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_OPTIONS);
  if (expect_success(answer.query, error) && strstr(answer.as.text, "-D STEP=3") == NULL) {
    WRONG(.subject = answer.query, .expected = "\"-D STEP=3\"",
          .seen = as_text("\"%.100s\"", answer.as.text));
  }
}

// probe: kernel-info
// about: Asks kernels for their names, attributes and required sizes, and for each argument's type
//   and qualifiers.
// clause: API, Kernel Object Queries
// fault-in: clGetKernelInfo and clGetKernelArgInfo
// workaround: Take what you need to know from the kernel's source.
// wrong-means: other
// deep: yes
// impact: edge
// needs: opencl_version >= 1.2
// options: -cl-kernel-arg-info

// case: basics
// title: a kernel's name, arguments and sizes
// source: typedef struct {
// source:   int n;
// source: } pair_t;
// source: struct tagged {
// source:   int n;
// source: };
// source: __kernel __attribute__((reqd_work_group_size(1, 1, 1))) void sized(__global int *out) {
// source:   *out = 1;
// source: }
// source: __kernel void described(__global const float4 *restrict a,
// source:                         __local volatile unsigned int *b, __constant char *c,
// source:                         const unsigned short d, __global int *const e, pair_t f,
// source:                         __global struct tagged *g, uchar16 h) {
// source:   *e = a->x + *b + *c + d + f.n + g->n + h.x;
// source: }
static void basics(void) {
  ASK(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
  expect_text("described");
  ASK(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
  EXPECT(cl_uint, 8);
  ASK(clGetKernelInfo, kernel, CL_KERNEL_CONTEXT);
  EXPECT(cl_context, context);
  const size_t none_required[3] = {0, 0, 0};
  ASK_FOR(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
  expect_answer(none_required, sizeof none_required);

  size_t most = 0;
  CHECK(clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof most, &most, NULL));
  ASK_FOR(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_WORK_GROUP_SIZE);
  if (expect_success(answer.query, error) && (answer.as.size < 1 || answer.as.size > most)) {
    WRONG(.subject = answer.query, .expected = as_text("1 to %zu", most),
          .seen = as_text("%zu", answer.as.size));
  }

  const size_t required[3] = {1, 1, 1};
  use_kernel(program_of_kernel(), "sized");
  ASK_FOR(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
  expect_answer(required, sizeof required);
}

// case: attributes
// title: CL_KERNEL_ATTRIBUTES
// fault-in: CL_KERNEL_ATTRIBUTES
// impact: cosmetic
// source: __attribute__((reqd_work_group_size(1,1,1)))
// source: __kernel void with_size(__global int *out) {
// source:   *out = 1;
// source: }
// source: __attribute__((work_group_size_hint(4,2,1))) __attribute__((vec_type_hint(int4)))
// source: __kernel void with_hints(__global int *out) {
// source:   *out = 1;
// source: }
// source: __attribute__((vec_type_hint(float)))
// source: __kernel void with_scalar_hint(__global int *out) {
// source:   *out = 1;
// source: }

// Spaces do not count.
static void expect_attribute(const char *kernel_name, const char *attribute) {
  char reported[1024] = "";
  use_kernel(program_of_kernel(), kernel_name);
  CHECK(clGetKernelInfo(kernel, CL_KERNEL_ATTRIBUTES, sizeof reported - 1, reported, NULL));
  char without_spaces[sizeof reported] = "";
  size_t length = 0;
  for (const char *letter = reported; *letter != '\0'; letter++) {
    if (*letter != ' ') {
      without_spaces[length++] = *letter;
    }
  }
  if (strstr(without_spaces, attribute) == NULL) {
    WRONG(.subject = attribute, .expected = "it among CL_KERNEL_ATTRIBUTES",
          .seen = as_text("\"%.100s\"", reported));
  }
}

static void attributes(void) {
  expect_attribute("with_size", "reqd_work_group_size(1,1,1)");
  expect_attribute("with_hints", "work_group_size_hint(4,2,1)");
  expect_attribute("with_hints", "vec_type_hint(int4)");
  expect_attribute("with_scalar_hint", "vec_type_hint(float)");
}

// case: argument-names
// title: the names and types of arguments
// source: typedef struct {
// source:   int n;
// source: } pair_t;
// source: struct tagged {
// source:   int n;
// source: };
// source: __kernel __attribute__((reqd_work_group_size(1, 1, 1))) void sized(__global int *out) {
// source:   *out = 1;
// source: }
// source: __kernel void described(__global const float4 *restrict a,
// source:                         __local volatile unsigned int *b, __constant char *c,
// source:                         const unsigned short d, __global int *const e, pair_t f,
// source:                         __global struct tagged *g, uchar16 h) {
// source:   *e = a->x + *b + *c + d + f.n + g->n + h.x;
// source: }
static void argument_names(void) {
  // The space in "struct tagged*" may or may not be removed, so that type is not asked for.
  const char *const types[] = {"float4*", "uint*",  "char*", "ushort",
                               "int*",    "pair_t", NULL,    "uchar16"};
  for (cl_uint i = 0; i < COUNT(types); i++) {
    const char name[] = {(char)('a' + i), '\0'};
    TRYING(as_text("argument %s", name));
    ASK_FOR(clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_NAME);
    expect_text(name);
    if (types[i] != NULL) {
      ASK_FOR(clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_TYPE_NAME);
      expect_text(types[i]);
    }
  }
}

// case: argument-qualifiers
// title: the address spaces and qualifiers of arguments
// source: typedef struct {
// source:   int n;
// source: } pair_t;
// source: struct tagged {
// source:   int n;
// source: };
// source: __kernel __attribute__((reqd_work_group_size(1, 1, 1))) void sized(__global int *out) {
// source:   *out = 1;
// source: }
// source: __kernel void described(__global const float4 *restrict a,
// source:                         __local volatile unsigned int *b, __constant char *c,
// source:                         const unsigned short d, __global int *const e, pair_t f,
// source:                         __global struct tagged *g, uchar16 h) {
// source:   *e = a->x + *b + *c + d + f.n + g->n + h.x;
// source: }
static void argument_qualifiers(void) {
  const struct {
    cl_kernel_arg_address_qualifier space;
    cl_kernel_arg_type_qualifier qualifiers;
  } arguments[] = {
      {CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT},
      {CL_KERNEL_ARG_ADDRESS_LOCAL, CL_KERNEL_ARG_TYPE_VOLATILE},
      {CL_KERNEL_ARG_ADDRESS_CONSTANT, CL_KERNEL_ARG_TYPE_CONST},
      {CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_TYPE_NONE},
      {CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_TYPE_NONE},
      {CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_TYPE_NONE},
      {CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_TYPE_NONE},
      {CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_TYPE_NONE},
  };
  for (cl_uint i = 0; i < COUNT(arguments); i++) {
    TRYING(as_text("argument %c", 'a' + i));
    ASK_FOR(clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
    EXPECT(cl_kernel_arg_address_qualifier, arguments[i].space);
    ASK_FOR(clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_ACCESS_QUALIFIER);
    EXPECT(cl_kernel_arg_access_qualifier, CL_KERNEL_ARG_ACCESS_NONE);
    ASK_FOR(clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_TYPE_QUALIFIER);
    EXPECT(cl_kernel_arg_type_qualifier, arguments[i].qualifiers);
  }
}

// case: image-arguments
// title: the types and access qualifiers of images and samplers
// needs: CL_DEVICE_IMAGE_SUPPORT
// source: __kernel void pictures(__read_only image2d_t a, __write_only image2d_t b,
// source:                        image1d_array_t c, sampler_t d) {}
static void image_arguments(void) {
  const struct {
    const char *type;
    cl_kernel_arg_access_qualifier access;
  } arguments[] = {
      {"image2d_t", CL_KERNEL_ARG_ACCESS_READ_ONLY},
      {"image2d_t", CL_KERNEL_ARG_ACCESS_WRITE_ONLY},
      {"image1d_array_t", CL_KERNEL_ARG_ACCESS_READ_ONLY},
      {"sampler_t", CL_KERNEL_ARG_ACCESS_NONE},
  };
  for (cl_uint i = 0; i < COUNT(arguments); i++) {
    TRYING(as_text("argument %c", 'a' + i));
    ASK_FOR(clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_TYPE_NAME);
    expect_text(arguments[i].type);
    ASK_FOR(clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_ACCESS_QUALIFIER);
    EXPECT(cl_kernel_arg_access_qualifier, arguments[i].access);
  }
}

// probe: null-arguments
// about: Leaves out each argument that the specification allows to be NULL.
// fault-in: calls with NULL for an optional argument
// workaround: Pass a variable, the device or an empty list in place of NULL.
// wrong-means: refusal
// deep: yes
// impact: edge
// needs: opencl_version >= 1.1
// options: -D STEP=3

static void expect_object(const char *call, const void *object) {
  if (object == NULL) {
    WRONG(.subject = call, .expected = "an object", .seen = "NULL");
  }
}

#define EXPECT_OBJECT(call, ...) expect_object(#call, call(__VA_ARGS__))

static size_t reported_bytes;

static void expect_some_size(const char *subject, cl_int status) {
  if (expect_success(subject, status) && reported_bytes == 0) {
    WRONG(.subject = subject, .expected = "a size", .seen = "0");
  }
}

// The arguments after `call` are those that come before the query.
#define EXPECT_SIZE_OF(query, call, ...) \
  reported_bytes = 0;                    \
  expect_some_size(#call ", " #query, call(__VA_ARGS__, query, 0, NULL, &reported_bytes))

// case: error-codes
// title: no place for an error code
// clause: API, The OpenCL Runtime: errcode_ret of each call that creates an object
// source: __kernel void add_more(__global uint *words) {
// source:   words[get_global_id(0)] += STEP + 1;
// source: }
// source: __kernel void add_step(__global uint *words) {
// source:   words[get_global_id(0)] += STEP;
// source: }
static void no_error_codes(void) {
  const char *text = "int unused;";
  const cl_buffer_region region = {0, 64};
  cl_program program = program_of_kernel();
  cl_mem whole = buffer_from(0);
  EXPECT_OBJECT(clCreateCommandQueue, context, device, 0, NULL);
  EXPECT_OBJECT(clCreateBuffer, context, 0, 64, NULL, NULL);
  EXPECT_OBJECT(clCreateSubBuffer, whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
  EXPECT_OBJECT(clCreateProgramWithSource, context, 1, &text, NULL, NULL);
  EXPECT_OBJECT(clCreateKernel, program, "add_step", NULL);
  EXPECT_OBJECT(clCreateUserEvent, context, NULL);
  EXPECT_OBJECT(clEnqueueMapBuffer, queue, whole, CL_TRUE, CL_MAP_READ, 0, 64, 0, NULL, NULL, NULL);
}

// case: images
// title: no error code and no slice pitch, with images
// clause: API, Image Objects
// needs: CL_DEVICE_IMAGE_SUPPORT and opencl_version >= 1.2
static void images_without(void) {
  cl_uint count = 0;
  CHECK(clGetSupportedImageFormats(context, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, 0, NULL,
                                   &count));
  cl_image_format formats[1024];
  CHECK(clGetSupportedImageFormats(context, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, COUNT(formats),
                                   formats, NULL));

  const cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
  const cl_image_desc shape = {
      .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 4, .image_height = 4};
  EXPECT_OBJECT(clCreateSampler, context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST, NULL);
  EXPECT_OBJECT(clCreateImage2D, context, 0, &format, 4, 4, 0, NULL, NULL);
  cl_mem image = clCreateImage(context, 0, &format, &shape, NULL, NULL);
  if (image == NULL) {
    FAIL(.subject = "clCreateImage", .expected = "an object", .seen = "NULL");
  }

  const size_t region[3] = {4, 4, 1};
  size_t row_pitch = 0;
  EXPECT_SIZE_OF(CL_IMAGE_WIDTH, clGetImageInfo, image);
  EXPECT_OBJECT(clEnqueueMapImage, queue, image, CL_TRUE, CL_MAP_READ, zero_origin, region,
                &row_pitch, NULL, 0, NULL, NULL, NULL);
}

// case: answers
// title: a query for a size alone
// clause: API, The OpenCL Runtime: param_value of each query
// source: __kernel void add_more(__global uint *words) {
// source:   words[get_global_id(0)] += STEP + 1;
// source: }
// source: __kernel void add_step(__global uint *words) {
// source:   words[get_global_id(0)] += STEP;
// source: }
static void sizes_only(void) {
  cl_program program = program_of_kernel();
  cl_mem buffer = buffer_from(0);
  cl_event event = user_event();
  EXPECT_SIZE_OF(CL_CONTEXT_DEVICES, clGetContextInfo, context);
  EXPECT_SIZE_OF(CL_QUEUE_DEVICE, clGetCommandQueueInfo, queue);
  EXPECT_SIZE_OF(CL_MEM_SIZE, clGetMemObjectInfo, buffer);
  EXPECT_SIZE_OF(CL_EVENT_COMMAND_TYPE, clGetEventInfo, event);
  EXPECT_SIZE_OF(CL_PROGRAM_SOURCE, clGetProgramInfo, program);
  EXPECT_SIZE_OF(CL_PROGRAM_BINARY_SIZES, clGetProgramInfo, program);
  EXPECT_SIZE_OF(CL_PROGRAM_BINARIES, clGetProgramInfo, program);
  EXPECT_SIZE_OF(CL_PROGRAM_BUILD_OPTIONS, clGetProgramBuildInfo, program, device);
  EXPECT_SIZE_OF(CL_KERNEL_FUNCTION_NAME, clGetKernelInfo, kernel);
  EXPECT_SIZE_OF(CL_KERNEL_WORK_GROUP_SIZE, clGetKernelWorkGroupInfo, kernel, device);
}

// case: kernel-device
// title: no device in clGetKernelWorkGroupInfo
// clause: API, Kernel Object Queries
// fault-in: clGetKernelWorkGroupInfo with NULL
// workaround: Pass the device.
// source: __kernel void add_more(__global uint *words) {
// source:   words[get_global_id(0)] += STEP + 1;
// source: }
// source: __kernel void add_step(__global uint *words) {
// source:   words[get_global_id(0)] += STEP;
// source: }
static void no_device(void) {
  size_t with_device = 0;
  CHECK(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof with_device,
                                 &with_device, NULL));
  ASK_FOR(clGetKernelWorkGroupInfo, kernel, NULL, CL_KERNEL_WORK_GROUP_SIZE);
  EXPECT(size_t, with_device);
}

// case: kernel-lists
// title: no list, and no count, in clCreateKernelsInProgram
// clause: API, Creating Kernel Objects
// source: __kernel void add_more(__global uint *words) {
// source:   words[get_global_id(0)] += STEP + 1;
// source: }
// source: __kernel void add_step(__global uint *words) {
// source:   words[get_global_id(0)] += STEP;
// source: }
static void no_kernel_list(void) {
  cl_program program = program_of_kernel();
  cl_uint count = 0;
  CHECK(clCreateKernelsInProgram(program, 0, NULL, &count));
  expect_number("the kernels, counted without a list", 2, count);

  cl_kernel kernels[2] = {NULL, NULL};
  CHECK(clCreateKernelsInProgram(program, 2, kernels, NULL));
  expect_object("the kernels, listed without a count", kernels[1]);
}

// case: queue-properties
// title: no properties for a queue
// clause: API, Command-Queues
// needs: opencl_version >= 2.0
static void no_queue_properties(void) {
  EXPECT_OBJECT(clCreateCommandQueueWithProperties, context, device, NULL, NULL);
}

// case: sampler-properties
// title: no properties for a sampler
// clause: API, Creating Sampler Objects
// fault-in: clCreateSamplerWithProperties with NULL
// workaround: Pass a list that names all three properties, or call clCreateSampler.
// needs: opencl_version >= 2.0 and CL_DEVICE_IMAGE_SUPPORT
static void no_sampler_properties(void) {
  EXPECT_OBJECT(clCreateSamplerWithProperties, context, NULL, NULL);
}

// case: buffer-properties
// title: no properties for a buffer
// clause: API, Creating Buffer Objects
// needs: opencl_version >= 3.0
static void no_buffer_properties(void) {
  EXPECT_OBJECT(clCreateBufferWithProperties, context, NULL, 0, 64, NULL, NULL);
}
