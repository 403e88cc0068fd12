// What objects say of themselves. A reference count may be stale by the time it is read, so only its
// size is checked.

// probe: object-queries
// about: Asks a context, a queue, a buffer, a sampler, an event and a program everything that their
//   version defines.
// deep: yes
// impact: edge

#define EXPECT_COUNT(call, ...) (ASK(call, __VA_ARGS__), expect_answer(#__VA_ARGS__, &answer.as, sizeof(cl_uint)))

// case: context
// title: a context
// clause: API, Contexts: clGetContextInfo
// needs: opencl_version >= 1.1
static void ask_context(void) {
  EXPECT(cl_uint, 1, clGetContextInfo, context, CL_CONTEXT_NUM_DEVICES), EXPECT(cl_device_id, device, clGetContextInfo, context, CL_CONTEXT_DEVICES);
  EXPECT_COUNT(clGetContextInfo, context, CL_CONTEXT_REFERENCE_COUNT);
}

// case: context-from-type
// title: a context made from a type of device
// clause: API, Contexts: clCreateContextFromType
static void context_from_type(void) {
  const cl_context_properties given[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)its_platform(), 0};
  cl_uint count = 0;
  cl_device_type type = 0;
  CHECK(clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL));
  type &= ~(cl_device_type)CL_DEVICE_TYPE_DEFAULT, CHECK(clGetDeviceIDs((cl_platform_id)given[1], type, 0, NULL, &count));
  if (count != 1) SKIP("the context would open other devices too\n");
  cl_context made = clCreateContextFromType(given, type, NULL, NULL, &error);
  check_second_context(), EXPECT(cl_device_id, device, clGetContextInfo, made, CL_CONTEXT_DEVICES);
  EXPECT_LIST(given, sizeof given, clGetContextInfo, made, CL_CONTEXT_PROPERTIES), CHECK(clReleaseContext(made));
}

// case: format-list
// title: a list of image formats with room for one
// clause: API, Querying List of Supported Image Formats
// needs: CL_DEVICE_IMAGE_SUPPORT
static void format_list(void) {
  cl_image_format listed[1024] = {{0}};
  CHECK(clGetSupportedImageFormats(context, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, 1, listed, NULL));
  if (!listed[0].image_channel_order || listed[1].image_channel_order) FAIL("the list: expected one format, got %s\n", listed[1].image_channel_order ? "more" : "none");
}

// case: queue
// title: a queue
// clause: API, Command-Queues: clGetCommandQueueInfo
static void ask_queue(void) {
  cl_command_queue_properties all = 0;
  CHECK(clGetDeviceInfo(device, CL_DEVICE_QUEUE_PROPERTIES, sizeof all, &all, NULL));
  for (cl_command_queue_properties some = 0; some < 4; some++) {
    cl_command_queue made = new_queue(some & all);
    EXPECT(cl_command_queue_properties, some & all, clGetCommandQueueInfo, made, CL_QUEUE_PROPERTIES);
    EXPECT(cl_context, context, clGetCommandQueueInfo, made, CL_QUEUE_CONTEXT), EXPECT(cl_device_id, device, clGetCommandQueueInfo, made, CL_QUEUE_DEVICE);
    EXPECT_COUNT(clGetCommandQueueInfo, made, CL_QUEUE_REFERENCE_COUNT), CHECK(clReleaseCommandQueue(made));
  }
}

// case: property-lists
// title: the lists of properties that objects were made with
// clause: API, clGetCommandQueueInfo and clGetMemObjectInfo
// needs: opencl_version >= 3.0
static void property_lists(void) {
  const cl_ulong given[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
  cl_command_queue made = clCreateCommandQueueWithProperties(context, device, given, &error);
  cl_mem with = (CHECK(error), clCreateBufferWithProperties(context, given + 2, 0, 64, NULL, &error)), without = (CHECK(error), buffer_from(0));
  TRYING("a queue with a list"), EXPECT_LIST(given, sizeof given, clGetCommandQueueInfo, made, CL_QUEUE_PROPERTIES_ARRAY);
  EXPECT(cl_command_queue_properties, given[1], clGetCommandQueueInfo, made, CL_QUEUE_PROPERTIES);
  TRYING("a queue without"), EXPECT_LIST(given, 0, clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES_ARRAY);
  TRYING("a buffer with an empty list"), EXPECT(cl_ulong, 0, clGetMemObjectInfo, with, CL_MEM_PROPERTIES);
  TRYING("a buffer without"), EXPECT_LIST(given, 0, clGetMemObjectInfo, without, CL_MEM_PROPERTIES);
}

// case: buffer
// title: a buffer
// clause: API, Memory Object Queries
// needs: opencl_version >= 1.1
static void ask_buffer(void) {
  const cl_mem_flags all[] = {CL_MEM_READ_WRITE, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, CL_MEM_WRITE_ONLY | CL_MEM_ALLOC_HOST_PTR, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR};
  for (int i = 0; i < 4; i++) {
    cl_mem made = clCreateBuffer(context, all[i], sizeof words, i % 2 ? words : NULL, &error);
    CHECK(error), EXPECT(cl_mem_object_type, CL_MEM_OBJECT_BUFFER, clGetMemObjectInfo, made, CL_MEM_TYPE);
    EXPECT(cl_mem_flags, all[i], clGetMemObjectInfo, made, CL_MEM_FLAGS), EXPECT(size_t, sizeof words, clGetMemObjectInfo, made, CL_MEM_SIZE);
    EXPECT(void *, i == 1 ? words : NULL, clGetMemObjectInfo, made, CL_MEM_HOST_PTR), EXPECT(cl_context, context, clGetMemObjectInfo, made, CL_MEM_CONTEXT);
    EXPECT(cl_mem, NULL, clGetMemObjectInfo, made, CL_MEM_ASSOCIATED_MEMOBJECT), EXPECT(size_t, 0, clGetMemObjectInfo, made, CL_MEM_OFFSET);
    EXPECT_COUNT(clGetMemObjectInfo, made, CL_MEM_MAP_COUNT), EXPECT_COUNT(clGetMemObjectInfo, made, CL_MEM_REFERENCE_COUNT);
    CHECK(clReleaseMemObject(made));
  }
}

// case: sub-buffer
// title: a sub-buffer
// clause: API, Memory Object Queries
// needs: opencl_version >= 1.1 and CL_DEVICE_MEM_BASE_ADDR_ALIGN >= 8 and CL_DEVICE_MEM_BASE_ADDR_ALIGN <= 0x80000
static void ask_sub_buffer(void) {
  static char room[0x30000];
  const size_t at = base_alignment();
  char *host = room + -(size_t)room % at;
  cl_mem whole = clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, at + 256, host, &error), part = (CHECK(error), part_of(whole, at, 128));
  EXPECT(cl_mem, whole, clGetMemObjectInfo, part, CL_MEM_ASSOCIATED_MEMOBJECT), EXPECT(size_t, at, clGetMemObjectInfo, part, CL_MEM_OFFSET);
  EXPECT(size_t, 128, clGetMemObjectInfo, part, CL_MEM_SIZE), EXPECT(void *, host + at, clGetMemObjectInfo, part, CL_MEM_HOST_PTR);
  EXPECT(cl_context, context, clGetMemObjectInfo, part, CL_MEM_CONTEXT), EXPECT(cl_mem_object_type, CL_MEM_OBJECT_BUFFER, clGetMemObjectInfo, part, CL_MEM_TYPE);
  if (ASK(clGetMemObjectInfo, part, CL_MEM_FLAGS) || (answer.as.number & 7) != CL_MEM_READ_ONLY)
    WRONG("CL_MEM_FLAGS: expected its parent's CL_MEM_READ_ONLY, got %#x\n", (unsigned)answer.as.number);
  CHECK(clReleaseMemObject(part)), CHECK(clReleaseMemObject(whole));
}

// case: sampler
// title: a sampler in each mode
// clause: API, Sampler Object Queries
// needs: CL_DEVICE_IMAGE_SUPPORT and opencl_version >= 1.1
static void ask_sampler(void) {
  for (cl_uint i = 0; i < 16; i++) {
    const cl_uint normalized = i >= 6, addressing = CL_ADDRESS_NONE + (normalized ? i - 6 : i) / 2, filter = CL_FILTER_NEAREST + i % 2;
    cl_sampler made = clCreateSampler(context, normalized, addressing, filter, &error);
    CHECK(error), CHECK(clRetainSampler(made)), CHECK(clReleaseSampler(made)), EXPECT(cl_bool, normalized, clGetSamplerInfo, made, CL_SAMPLER_NORMALIZED_COORDS);
    EXPECT(cl_uint, addressing, clGetSamplerInfo, made, CL_SAMPLER_ADDRESSING_MODE), EXPECT(cl_uint, filter, clGetSamplerInfo, made, CL_SAMPLER_FILTER_MODE);
    EXPECT(cl_context, context, clGetSamplerInfo, made, CL_SAMPLER_CONTEXT), EXPECT_COUNT(clGetSamplerInfo, made, CL_SAMPLER_REFERENCE_COUNT);
    CHECK(clReleaseSampler(made));
  }
}

// case: sampler-defaults
// title: a sampler made from a list of properties
// clause: API, Creating Sampler Objects
// needs: CL_DEVICE_IMAGE_SUPPORT and opencl_version >= 2.0
static void sampler_defaults(void) {
  cl_sampler made = clCreateSamplerWithProperties(context, (cl_sampler_properties[]){CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0}, &error);
  CHECK(error), EXPECT(cl_bool, CL_TRUE, clGetSamplerInfo, made, CL_SAMPLER_NORMALIZED_COORDS);
  EXPECT(cl_uint, CL_ADDRESS_CLAMP, clGetSamplerInfo, made, CL_SAMPLER_ADDRESSING_MODE);
  EXPECT(cl_uint, CL_FILTER_LINEAR, clGetSamplerInfo, made, CL_SAMPLER_FILTER_MODE);
}

// case: user-event
// title: a user event
// clause: API, Event Objects: clGetEventInfo
// needs: opencl_version >= 1.1
static void ask_user_event(void) {
  cl_event made = user_event();
  EXPECT(cl_int, CL_SUBMITTED, clGetEventInfo, made, CL_EVENT_COMMAND_EXECUTION_STATUS), EXPECT_COUNT(clGetEventInfo, made, CL_EVENT_REFERENCE_COUNT);
  EXPECT(cl_command_type, CL_COMMAND_USER, clGetEventInfo, made, CL_EVENT_COMMAND_TYPE);
  EXPECT(cl_command_queue, NULL, clGetEventInfo, made, CL_EVENT_COMMAND_QUEUE), EXPECT(cl_context, context, clGetEventInfo, made, CL_EVENT_CONTEXT);
  CHECK(clSetUserEventStatus(made, CL_COMPLETE)), CHECK(clWaitForEvents(1, &made));
  EXPECT(cl_int, CL_COMPLETE, clGetEventInfo, made, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

// case: unbuilt-program
// title: a program that has not been built
// clause: API, Program Object Queries
static void ask_unbuilt_program(void) {
  cl_program made = program_of("int unused;");
  EXPECT(cl_context, context, clGetProgramInfo, made, CL_PROGRAM_CONTEXT), EXPECT(cl_uint, 1, clGetProgramInfo, made, CL_PROGRAM_NUM_DEVICES);
  EXPECT(cl_device_id, device, clGetProgramInfo, made, CL_PROGRAM_DEVICES), EXPECT_COUNT(clGetProgramInfo, made, CL_PROGRAM_REFERENCE_COUNT);
  EXPECT(cl_build_status, CL_BUILD_NONE, clGetProgramBuildInfo, made, device, CL_PROGRAM_BUILD_STATUS);
  EXPECT_TEXT("", clGetProgramBuildInfo, made, device, CL_PROGRAM_BUILD_OPTIONS), EXPECT_TEXT("", clGetProgramBuildInfo, made, device, CL_PROGRAM_BUILD_LOG);
}

// case: program
// title: a built program
// clause: API, Program Object Queries
// needs: opencl_version >= 1.2
// options: -D STEP=3
// source: __kernel void add_more(__global uint *words) { words[get_global_id(0)] += STEP + 1; }
// source: __kernel void add_step(__global uint *words) { words[get_global_id(0)] += STEP; }
static void ask_program(void) {
  cl_program made = its_program();
  EXPECT(size_t, 2, clGetProgramInfo, made, CL_PROGRAM_NUM_KERNELS), ASK(clGetProgramInfo, made, CL_PROGRAM_KERNEL_NAMES);
  expect_text(" CL_PROGRAM_KERNEL_NAMES", answer.as.text[4] == 's' ? "add_step;add_more" : "add_more;add_step");
  EXPECT(cl_build_status, CL_BUILD_SUCCESS, clGetProgramBuildInfo, made, device, CL_PROGRAM_BUILD_STATUS);
  EXPECT(cl_program_binary_type, CL_PROGRAM_BINARY_TYPE_EXECUTABLE, clGetProgramBuildInfo, made, device, CL_PROGRAM_BINARY_TYPE);
  if (ASK(clGetProgramBuildInfo, made, device, CL_PROGRAM_BUILD_OPTIONS) || !strstr(answer.as.text, "-D STEP=3"))
    WRONG("CL_PROGRAM_BUILD_OPTIONS: expected \"-D STEP=3\", got \"%.100s\"\n", answer.as.text);
}

// probe: kernel-info
// about: Asks kernels for their names, attributes and required sizes, and for each argument's type
//   and qualifiers.
// clause: API, Kernel Object Queries
// deep: yes
// impact: edge
// needs: opencl_version >= 1.2
// options: -cl-kernel-arg-info
// source: typedef struct { int n; } pair_t; struct tagged { int n; };
// source: __kernel __attribute__((reqd_work_group_size(1,1,1))) void sized(__global int *out) { *out = 1; }
// source: __kernel __attribute__((work_group_size_hint(4,2,1))) __attribute__((vec_type_hint(int4))) void hinted(__global int *out) { *out = 1; }
// source: __kernel __attribute__((vec_type_hint(float))) void scalar(__global int *out) { *out = 1; }
// source: #ifdef __IMAGE_SUPPORT__
// source: __kernel void pictures(__read_only image2d_t a, __write_only image2d_t b, image1d_array_t c, sampler_t d) {}
// source: #endif
// source: __kernel void described(__global const float4 *restrict a, __local volatile unsigned int *b, __constant char *c, const unsigned short d,
// source:     __global int *const e, pair_t f, __global struct tagged *g, uchar16 h) { *e = a->x + *b + *c + d + f.n + g->n + h.x; }

static void expect_attribute(const char *name, const char *wanted) { /* spaces do not count */
  cl_program program = its_program();
  char said[1024] = "", got[1024] = "", *end = got;
  use_kernel(program, name), CHECK(clGetKernelInfo(kernel, CL_KERNEL_ATTRIBUTES, sizeof said - 1, said, NULL));
  for (const char *letter = said; *letter; letter++)
    if (*letter != ' ') *end++ = *letter;
  if (!strstr(got, wanted)) WRONG("%s: expected it among CL_KERNEL_ATTRIBUTES, got \"%.100s\"\n", wanted, said);
}

// case: basics
// title: a kernel's name, arguments and sizes
static void basics(void) {
  cl_program program = its_program();
  size_t most = 0;
  EXPECT_TEXT("described", clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME), EXPECT(cl_uint, 8, clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
  EXPECT(cl_context, context, clGetKernelInfo, kernel, CL_KERNEL_CONTEXT);
  EXPECT_LIST((size_t[3]){0}, sizeof(size_t[3]), clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
  CHECK(clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof most, &most, NULL));
  if (ASK(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_WORK_GROUP_SIZE) || *answer.as.sizes < 1 || *answer.as.sizes > most)
    WRONG("CL_KERNEL_WORK_GROUP_SIZE: expected 1 to %u, got %u\n", (unsigned)most, (unsigned)*answer.as.sizes);
  const size_t required[] = {1, 1, 1};
  use_kernel(program, "sized"), EXPECT_LIST(required, sizeof required, clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
}

// case: attributes
// title: CL_KERNEL_ATTRIBUTES
// impact: cosmetic
static void attributes(void) {
  expect_attribute("sized", "reqd_work_group_size(1,1,1)"), expect_attribute("hinted", "work_group_size_hint(4,2,1)");
  expect_attribute("hinted", "vec_type_hint(int4)"), expect_attribute("scalar", "vec_type_hint(float)");
}

// case: argument-names
// title: the names and types of arguments
static void argument_names(void) {
  const char *types[] = {"float4*", "uint*", "char*", "ushort", "int*", "pair_t", "struct tagged*", "uchar16"};
  for (cl_uint i = 0; i < 8; i++) {
    const char name[] = {'a' + i, 0};
    TRYING("argument %s", name), EXPECT_TEXT(name, clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_NAME);
    if (i != 6) EXPECT_TEXT(types[i], clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_TYPE_NAME); /* its space may or may not go */
  }
}

// case: argument-qualifiers
// title: the address spaces and qualifiers of arguments
static void argument_qualifiers(void) {
  const cl_uint spaces[] = {0, 1, 2, 3, 0, 3, 0, 3}; /* global, local, constant, private */
  const cl_bitfield qualifiers[8] = {CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT, CL_KERNEL_ARG_TYPE_VOLATILE, CL_KERNEL_ARG_TYPE_CONST};
  for (cl_uint i = 0; i < 8; i++) {
    TRYING("argument %c", 'a' + i), EXPECT(cl_uint, CL_KERNEL_ARG_ADDRESS_GLOBAL + spaces[i], clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
    EXPECT(cl_uint, CL_KERNEL_ARG_ACCESS_NONE, clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_ACCESS_QUALIFIER);
    EXPECT(cl_bitfield, qualifiers[i], clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_TYPE_QUALIFIER);
  }
}

// case: image-arguments
// title: the types and access qualifiers of images and samplers
// needs: CL_DEVICE_IMAGE_SUPPORT
static void image_arguments(void) {
  const char *types[] = {"image2d_t", "image2d_t", "image1d_array_t", "sampler_t"};
  const cl_uint wanted[] = {CL_KERNEL_ARG_ACCESS_READ_ONLY, CL_KERNEL_ARG_ACCESS_WRITE_ONLY, CL_KERNEL_ARG_ACCESS_READ_ONLY, CL_KERNEL_ARG_ACCESS_NONE};
  cl_program program = its_program();
  use_kernel(program, "pictures");
  for (cl_uint i = 0; i < 4; i++) {
    TRYING("argument %c", 'a' + i), EXPECT_TEXT(types[i], clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_TYPE_NAME);
    EXPECT(cl_uint, wanted[i], clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_ACCESS_QUALIFIER);
  }
}

// probe: null-arguments
// about: Leaves out each argument that the specification allows to be NULL.
// deep: yes
// impact: edge
// needs: opencl_version >= 1.1
// options: -D STEP=3
// source: __kernel void add_more(__global uint *words) { words[get_global_id(0)] += STEP + 1; }
// source: __kernel void add_step(__global uint *words) { words[get_global_id(0)] += STEP; }

#define EXPECT_OBJECT(call, ...) (call(__VA_ARGS__) ? (void)0 : (void)WRONG("%s: expected an object, got NULL\n", #call))

#define EXPECT_SIZE_ONLY(call, ...) (answer.size = 0, error = call(__VA_ARGS__, 0, NULL, &answer.size), \
  error || !answer.size ? (void)WRONG("%s: expected a size, got %u and status %d\n", #call, (unsigned)answer.size, error) : (void)0)

// case: error-codes
// title: no place for an error code
// clause: API, errcode_ret of each call that creates an object
static void no_error_codes(void) {
  const char *text = "int unused;";
  cl_program program = its_program();
  cl_mem whole = buffer_from(0);
  EXPECT_OBJECT(clCreateCommandQueue, context, device, 0, NULL), EXPECT_OBJECT(clCreateBuffer, context, 0, 64, NULL, NULL);
  EXPECT_OBJECT(clCreateSubBuffer, whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 64}, NULL);
  EXPECT_OBJECT(clCreateProgramWithSource, context, 1, &text, NULL, NULL), EXPECT_OBJECT(clCreateKernel, program, "add_step", NULL);
  EXPECT_OBJECT(clCreateUserEvent, context, NULL), EXPECT_OBJECT(clEnqueueMapBuffer, queue, whole, CL_TRUE, CL_MAP_READ, 0, 64, 0, NULL, NULL, NULL);
}

// case: images
// title: no error code and no slice pitch, with images
// clause: API, Image Objects
// needs: CL_DEVICE_IMAGE_SUPPORT and opencl_version >= 1.2
static void images_without(void) {
  const cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
  cl_image_format listed[1024];
  cl_uint count = 0;
  CHECK(clGetSupportedImageFormats(context, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, 0, NULL, &count));
  CHECK(clGetSupportedImageFormats(context, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, 1024, listed, NULL));
  EXPECT_OBJECT(clCreateSampler, context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST, NULL), EXPECT_OBJECT(clCreateImage2D, context, 0, &format, 4, 4, 0, NULL, NULL);
  cl_mem image = clCreateImage(context, 0, &format, &(cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE2D, 4, 4}, NULL, NULL);
  if (!image) FAIL("clCreateImage: expected an object, got NULL\n");
  EXPECT_SIZE_ONLY(clGetImageInfo, image, CL_IMAGE_WIDTH);
  EXPECT_OBJECT(clEnqueueMapImage, queue, image, CL_TRUE, CL_MAP_READ, (size_t[3]){0}, (size_t[]){4, 4, 1}, &(size_t){0}, NULL, 0, NULL, NULL, NULL);
}

// case: answers
// title: a query for a size alone
// clause: API, param_value of each query
static void sizes_only(void) {
  cl_program program = its_program();
  cl_mem buffer = buffer_from(0);
  cl_event event = user_event();
  EXPECT_SIZE_ONLY(clGetContextInfo, context, CL_CONTEXT_DEVICES), EXPECT_SIZE_ONLY(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
  EXPECT_SIZE_ONLY(clGetMemObjectInfo, buffer, CL_MEM_SIZE), EXPECT_SIZE_ONLY(clGetEventInfo, event, CL_EVENT_COMMAND_TYPE);
  EXPECT_SIZE_ONLY(clGetProgramInfo, program, CL_PROGRAM_SOURCE), EXPECT_SIZE_ONLY(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
  EXPECT_SIZE_ONLY(clGetProgramInfo, program, CL_PROGRAM_BINARIES), EXPECT_SIZE_ONLY(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_OPTIONS);
  EXPECT_SIZE_ONLY(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME), EXPECT_SIZE_ONLY(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_WORK_GROUP_SIZE);
}

// case: kernel-device
// title: no device in clGetKernelWorkGroupInfo
// clause: API, Kernel Object Queries
static void no_device(void) {
  size_t most = 0;
  CHECK(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof most, &most, NULL));
  EXPECT(size_t, most, clGetKernelWorkGroupInfo, kernel, NULL, CL_KERNEL_WORK_GROUP_SIZE);
}

// case: kernel-lists
// title: no list, and no count, in clCreateKernelsInProgram
// clause: API, Creating Kernel Objects
static void no_kernel_list(void) {
  cl_program program = its_program();
  cl_kernel made[2] = {0};
  cl_uint count = 0;
  CHECK(clCreateKernelsInProgram(program, 0, NULL, &count)), CHECK(clCreateKernelsInProgram(program, 2, made, NULL));
  if (count != 2 || !made[1]) FAIL("the kernels: expected 2, got a count of %u and %d\n", count, !!made[0] + !!made[1]);
}

// case: queue-properties
// title: no properties for a queue
// clause: API, Command-Queues
// needs: opencl_version >= 2.0
static void no_queue_properties(void) { EXPECT_OBJECT(clCreateCommandQueueWithProperties, context, device, NULL, NULL); }

// case: sampler-properties
// title: no properties for a sampler
// clause: API, Creating Sampler Objects
// needs: opencl_version >= 2.0 and CL_DEVICE_IMAGE_SUPPORT
static void no_sampler_properties(void) { EXPECT_OBJECT(clCreateSamplerWithProperties, context, NULL, NULL); }

// case: buffer-properties
// title: no properties for a buffer
// clause: API, Creating Buffer Objects
// needs: opencl_version >= 3.0
static void no_buffer_properties(void) { EXPECT_OBJECT(clCreateBufferWithProperties, context, NULL, 0, 64, NULL, NULL); }
