/* A program to record: recorded SCENE [WORD]. It uses the first device, and prints sums of its
 * results, which must not change when it is recorded. */
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { kWords = 1024, kBytes = 4 * kWords };

#define ADD(name)                                       \
  "__kernel void " name                                 \
  "(__global uint *out, __global uint *in, uint n) {\n" \
  "  size_t i = get_global_id(0);\n"                    \
  "  out[i] = 3 * in[i] + n;\n"                         \
  "}\n"

static const char *const kSource =
    ADD("add") ADD("other") ADD("third")
    "typedef struct { uint n; uchar small; float part; } Step;\n"
    "__kernel void mixed(__global uint *out, __local uint *scratch, Step step,\n"
    "                    __global uint *none) {\n"
    "  scratch[get_local_id(0)] = step.n + step.small;\n"
    "  out[get_global_id(0)] = scratch[get_local_id(0)] + (none == 0);\n"
    "}\n"
    "__kernel void number(__global uint *out, ulong n) { *out = n != 0; }\n"
    "__kernel void slow(__global uint *out, uint rounds) {\n"
    "  for (volatile uint i = 0; i < rounds; ++i) continue;\n"
    "  for (uint i = 0; i < 1024; ++i) out[i] += 1;\n"
    "}\n"
    "__kernel void brittle(volatile __global uint *count, uint hangs) {\n"
    "  if (++*count < 7) return;\n"
    "  while (hangs) *count = 7;\n"
    "  count[(ulong)1 << 45] = 0;\n"
    "}\n";

static const char* const kImageSource =
    "__kernel void pixels(__write_only image2d_t out, __read_only image2d_t flat, sampler_t how,\n"
    "                     __read_only image3d_t deep, __read_only image1d_array_t rows,\n"
    "                     __read_only image2d_array_t sheets) {\n"
    "  int2 at = (int2)(get_global_id(0), get_global_id(1));\n"
    "  write_imageui(out, at, read_imageui(flat, how, at));\n"
    "}\n"
    "__kernel void line(__global uint *out, __read_only image1d_buffer_t in) {\n"
    "  *out = read_imageui(in, 1).x;\n"
    "}\n";

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;
static cl_int error;
static const char* word = "";

static void check(cl_int status, int line) {
  if (status == CL_SUCCESS) return;
  printf("error %d at line %d\n", status, line);
  exit(1);
}
#define CHECK(status) check(status, __LINE__)
#define PASS(kernel, index, value) CHECK(clSetKernelArg(kernel, index, sizeof(value), &(value)))

static cl_command_queue new_queue(cl_command_queue_properties properties) {
  cl_command_queue made = clCreateCommandQueue(context, device, properties, &error);
  CHECK(error);
  return made;
}

static cl_program from_source(const char* source) {
  return clCreateProgramWithSource(context, 1, &source, NULL, NULL);
}

static cl_program built(cl_program made, const char* options) {
  CHECK(clBuildProgram(made, 0, NULL, options, NULL, NULL));
  return made;
}

static cl_kernel kernel_of(cl_program owner, const char* name) {
  cl_kernel kernel = clCreateKernel(owner, name, &error);
  CHECK(error);
  return kernel;
}

/* first, first + 1 and so on. */
static cl_uint* counting(cl_uint first, size_t bytes) {
  cl_uint* words = aligned_alloc(4096, (bytes + 4095) / 4096 * 4096);
  for (size_t i = 0; i < bytes / 4; ++i) words[i] = first + i;
  return words;
}

static cl_mem buffer(cl_uint first, size_t bytes, cl_mem_flags flags) {
  cl_uint* words = counting(first, bytes);
  cl_mem made = clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, bytes, words, &error);
  CHECK(error);
  free(words);
  return made;
}

static cl_mem plain(cl_uint first) { return buffer(first, kBytes, 0); }

static cl_mem part(cl_mem whole, size_t start, size_t bytes) {
  const cl_buffer_region region = {start, bytes};
  cl_mem made = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &error);
  CHECK(error);
  return made;
}

static cl_kernel adder(cl_program owner, const char* name, cl_mem out, cl_mem in, cl_uint n) {
  cl_kernel kernel = kernel_of(owner, name);
  PASS(kernel, 0, out);
  PASS(kernel, 1, in);
  PASS(kernel, 2, n);
  return kernel;
}

static cl_event launch_after(cl_command_queue on, cl_kernel kernel, size_t items, cl_event first) {
  const size_t one = 1;
  cl_event done;
  CHECK(clEnqueueNDRangeKernel(on, kernel, 1, NULL, &items, &one, first != NULL,
                               first != NULL ? &first : NULL, &done));
  return done;
}

static void launch(cl_kernel kernel, size_t items) {
  CHECK(clReleaseEvent(launch_after(queue, kernel, items, NULL)));
}

static void print_sum(cl_mem memory) {
  cl_uint words[kWords];
  cl_uint sum = 0;
  CHECK(clFinish(queue));
  CHECK(clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, kBytes, words, 0, NULL, NULL));
  for (size_t i = 0; i < kWords; ++i) sum += words[i];
  printf("%u\n", sum);
}

static void small(void) {
  cl_mem out = buffer(0, 64, 0);
  cl_kernel kernel = adder(built(from_source(ADD("add")), NULL), "add", out, out, 7);
  launch(kernel, 16);
  launch(kernel, 16);
}

/* Each launch has a shape of its own, so each is saved. */
static void buffers(void) {
  cl_mem out = plain(0);
  cl_mem whole = buffer(5000, 4 * kBytes, 0);
  cl_kernel early = adder(program, "add", out, buffer(100, kBytes, CL_MEM_READ_ONLY), 1);
  launch(adder(program, "add", out, out, 2), 1);
  launch(adder(program, "add", part(whole, 2048, kBytes), part(whole, 1024, 2048), 3), 2);
  launch(adder(program, "add", part(whole, 8192, 1024), part(whole, 1024, 1024), 4), 3);
  launch(adder(program, "add", buffer(200, kBytes, CL_MEM_HOST_NO_ACCESS),
               buffer(300, kBytes, CL_MEM_HOST_WRITE_ONLY), 5),
         4);
  cl_mem own = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, kBytes, counting(400, kBytes), NULL);
  launch(adder(program, "add", own, own, 6), 5);
  launch(early, 6);
  print_sum(out);
  print_sum(whole);
  print_sum(own);
}

static void values(void) {
  cl_mem out = plain(0);
  cl_mem none = NULL;
  const struct {
    cl_uint n;
    cl_uchar small;
    cl_uchar padding[3];
    cl_float part;
  } step = {40, 2, {0}, 0.5f};
  cl_kernel mixed = kernel_of(program, "mixed");
  PASS(mixed, 0, out);
  CHECK(clSetKernelArg(mixed, 1, 64, NULL));
  PASS(mixed, 2, step);
  CHECK(clSetKernelArg(mixed, 3, sizeof none, NULL));
  const size_t offset[] = {8, 0};
  const size_t global[] = {32, 1};
  CHECK(clEnqueueNDRangeKernel(queue, mixed, 2, offset, global, (size_t[]){16, 1}, 0, NULL, NULL));
  printf("%d\n",
         clEnqueueNDRangeKernel(queue, mixed, 1, NULL, global, &(size_t){1 << 20}, 0, NULL, NULL));
  cl_kernel number = kernel_of(program, "number");
  PASS(number, 0, out);
  PASS(number, 1, out);
  CHECK(clEnqueueTask(queue, number, 0, NULL, NULL));
  print_sum(out);
}

static void clones(void) {
  cl_mem out = plain(0);
  cl_kernel original = adder(program, "add", out, plain(100), 1);
  cl_kernel clone = clCloneKernel(original, &error);
  CHECK(error);
  PASS(original, 2, (cl_uint){2});
  launch(clone, 1);
  launch(original, 2);
  print_sum(out);
}

static cl_mem image(cl_image_desc shape, cl_mem_flags flags, size_t bytes) {
  const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
  cl_uint* words = bytes > 0 ? counting(0, bytes) : NULL;
  flags |= bytes > 0 ? CL_MEM_COPY_HOST_PTR : 0;
  cl_mem made = clCreateImage(context, flags, &format, &shape, words, &error);
  CHECK(error);
  free(words);
  return made;
}

static void images(void) {
  cl_program owner = built(from_source(kImageSource), word);
  cl_kernel pixels = kernel_of(owner, "pixels");
  cl_mem out = image((cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 4, 2}, CL_MEM_WRITE_ONLY, 32);
  cl_mem flat = image((cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 4, 2, .image_row_pitch = 64},
                      CL_MEM_READ_ONLY, 128);
  cl_mem deep = image((cl_image_desc){CL_MEM_OBJECT_IMAGE3D, 2, 3, 4}, CL_MEM_HOST_NO_ACCESS, 96);
  cl_mem rows =
      image((cl_image_desc){CL_MEM_OBJECT_IMAGE1D_ARRAY, 5, .image_array_size = 3}, 0, 60);
  /* Each of its layers is more than is read at a time. */
  cl_mem sheets = image((cl_image_desc){CL_MEM_OBJECT_IMAGE2D_ARRAY, 2048, 2100, 0, 2},
                        CL_MEM_READ_ONLY, (size_t)2048 * 2100 * 2 * 4);
  cl_sampler how = clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL);
  PASS(pixels, 0, out);
  PASS(pixels, 1, flat);
  PASS(pixels, 2, how);
  PASS(pixels, 3, deep);
  PASS(pixels, 4, rows);
  PASS(pixels, 5, sheets);
  CHECK(clEnqueueNDRangeKernel(queue, pixels, 2, NULL, (size_t[]){4, 2}, NULL, 0, NULL, NULL));

  cl_mem words = plain(0);
  cl_mem base = plain(50);
  cl_mem in = image((cl_image_desc){CL_MEM_OBJECT_IMAGE1D_BUFFER, 8, .buffer = base}, 0, 0);
  cl_kernel line = kernel_of(owner, "line");
  PASS(line, 0, words);
  PASS(line, 1, in);
  launch(line, 1);
  PASS(line, 0, base);
  launch(line, 2);
  print_sum(words);
}

static void run_add(cl_program owner, const char* name) {
  cl_mem out = plain(0);
  launch(adder(owner, name, out, plain(100), 1), 4);
  print_sum(out);
}

static unsigned char* bytes_of_file(const char* path, size_t* size) {
  FILE* file = fopen(path, "rb");
  if (file == NULL) return NULL;
  unsigned char* bytes = malloc(1 << 24);
  *size = fread(bytes, 1, 1 << 24, file);
  fclose(file);
  return bytes;
}

/* Builds k.cl, with WORD for its options. */
static void file(void) {
  size_t size = 0;
  const char* source = (const char*)bytes_of_file("k.cl", &size);
  run_add(built(clCreateProgramWithSource(context, 1, &source, &size, NULL), word), "add");
}

static void spirv(void) {
  size_t size = 0;
  const unsigned char* module = bytes_of_file("k.spv", &size);
  cl_program made = clCreateProgramWithIL(context, module, size, &error);
  CHECK(error);
  CHECK(clSetProgramSpecializationConstant(made, 9, sizeof(cl_uint), &(cl_uint){3}));
  run_add(built(made, NULL), "add");
}

static void linked(void) {
  cl_program header = from_source("uint times(uint x);\n");
  cl_program parts[] = {
      from_source("#include \"times.h\"\n"
                  "__kernel void add(__global uint *out, __global uint *in, uint n) {\n"
                  "  out[get_global_id(0)] = times(in[get_global_id(0)]) + n;\n"
                  "}\n"),
      from_source("uint times(uint x) { return FACTOR * x; }\n")};
  const char* name = "times.h";
  CHECK(clCompileProgram(parts[0], 0, NULL, "-w", 1, &header, &name, NULL, NULL));
  CHECK(clCompileProgram(parts[1], 0, NULL, "-DFACTOR=3", 0, NULL, NULL, NULL, NULL));
  cl_program whole = clLinkProgram(context, 0, NULL, word, 2, parts, NULL, NULL, &error);
  CHECK(error);
  run_add(whole, "add");
}

/* As a library with a cache does: the first run makes the binary, and later ones find it. */
static void cached(void) {
  size_t size = 0;
  const unsigned char* binary = bytes_of_file("k.bin", &size);
  if (binary == NULL) {
    cl_program first = built(from_source(ADD("add")), "-DFIRST");
    CHECK(clGetProgramInfo(first, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    binary = malloc(size);
    CHECK(clGetProgramInfo(first, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    CHECK(clReleaseProgram(first));
    FILE* cache = fopen("k.bin", "wb");
    fwrite(binary, 1, size, cache);
    fclose(cache);
  }
  run_add(built(clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, NULL), NULL),
          "add");
}

/* Its third launch is not sampled, so it is still running when this returns. */
static cl_event fill_slowly(cl_command_queue on, cl_mem memory) {
  cl_kernel slow = kernel_of(program, "slow");
  cl_event done = NULL;
  PASS(slow, 0, memory);
  for (int i = 1; i <= 3; ++i) {
    PASS(slow, 1, (cl_uint){i == 3 ? 100000000 : 0});
    done = launch_after(on, slow, 1, done);
  }
  CHECK(clFlush(on));
  return done;
}

/* WORD says what orders `add` after `slow`. */
static void queues(void) {
  cl_mem out = plain(0);
  cl_mem in = plain(100);
  const int is_unordered = strcmp(word, "out-of-order") == 0;
  cl_command_queue first = new_queue(is_unordered ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0);
  cl_event filled = fill_slowly(first, in);
  if (strcmp(word, "released") == 0) CHECK(clReleaseCommandQueue(first));
  cl_event done =
      launch_after(is_unordered ? first : queue, adder(program, "add", out, in, 1), 8, filled);
  CHECK(clWaitForEvents(1, &done));
  print_sum(out);
}

static void* add_often(void* shared) {
  cl_kernel kernel = adder(program, "add", shared, shared, 1);
  for (size_t items = 1; items <= 60; ++items) launch(kernel, items);
  return NULL;
}

/* They share a queue and a buffer. */
static void threads(void) {
  pthread_t all[4];
  cl_mem shared = plain(0);
  for (int i = 0; i < 4; ++i) pthread_create(&all[i], NULL, add_often, shared);
  for (int i = 0; i < 4; ++i) pthread_join(all[i], NULL);
  print_sum(shared);
}

/* `other` waits for a user event, and `third` for `other`. One more is never used. */
static void gated(void) {
  cl_mem out = plain(0);
  cl_event gate = clCreateUserEvent(context, NULL);
  clCreateUserEvent(context, NULL);
  cl_kernel add = adder(program, "add", out, out, 1);
  launch_after(queue, adder(program, "other", out, out, 2), 4, gate);
  launch(adder(program, "third", out, out, 3), 4);
  launch(add, 4);
  CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
  launch(add, 4);
  print_sum(out);
}

static sem_t called;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void CL_CALLBACK launch_other(cl_event event, cl_int status, void* kernel) {
  launch(kernel, 4);
  sem_post(&called);
}

static void CL_CALLBACK take_lock(cl_event event, cl_int status, void* unused) {
  sem_post(&called);
  pthread_mutex_lock(&lock);
  pthread_mutex_unlock(&lock);
}

/* Has the driver call the function on a thread of its own. */
static void call_back(void(CL_CALLBACK* function)(cl_event, cl_int, void*), void* data) {
  cl_event gate = clCreateUserEvent(context, NULL);
  cl_event done = launch_after(queue, adder(program, "third", plain(0), plain(0), 0), 4, gate);
  CHECK(clSetEventCallback(done, CL_COMPLETE, function, data));
  CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
  CHECK(clFlush(queue));
  sem_wait(&called);
}

static void callbacks(void) {
  cl_mem out = plain(0);
  sem_init(&called, 0, 0);
  call_back(launch_other, adder(program, "other", out, out, 1));
  CHECK(clFinish(queue));
  pthread_mutex_lock(&lock);
  call_back(take_lock, NULL);
  launch(adder(program, "add", out, out, 2), 4);
  pthread_mutex_unlock(&lock);
  print_sum(out);
}

static void mapped(void) {
  cl_mem out = plain(0);
  cl_mem in = plain(100);
  cl_uint* words =
      clEnqueueMapBuffer(queue, in, CL_TRUE, CL_MAP_WRITE, 0, kBytes, 0, NULL, NULL, NULL);
  launch(adder(program, "other", plain(0), part(in, 1024, 1024), 1), 4);
  CHECK(clFinish(queue));
  words[0] = 77;
  CHECK(clEnqueueUnmapMemObject(queue, in, words, 0, NULL, NULL));
  launch(adder(program, "add", out, in, 1), 4);
  print_sum(out);
}

/* `other` gets a buffer with a pointer in it, and `third` is told of such pointers. */
static void shared(void) {
  cl_mem out = plain(0);
  void* in = clSVMAlloc(context, CL_MEM_READ_WRITE, kBytes, 0);
  CHECK(clEnqueueSVMMemcpy(queue, CL_TRUE, in, counting(100, kBytes), kBytes, 0, NULL, NULL));
  cl_kernel add = adder(program, "add", out, out, 1);
  CHECK(clSetKernelArgSVMPointer(add, 1, in));
  launch(add, 4);
  cl_mem links = plain(0);
  CHECK(clEnqueueWriteBuffer(queue, links, CL_TRUE, 64, sizeof in, &in, 0, NULL, NULL));
  launch(adder(program, "other", out, links, 1), 4);
  cl_kernel third = adder(program, "third", out, out, 1);
  CHECK(clSetKernelExecInfo(third, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof in, &in));
  launch(third, 4);
  print_sum(out);
}

/* `add` has one shape, and `other` has 1,000. */
static void many(void) {
  cl_mem out = plain(0);
  cl_kernel add = adder(program, "add", out, out, 1);
  cl_kernel other = adder(program, "other", out, out, 1);
  for (size_t i = 1; i <= 1000; ++i) {
    launch(add, 4);
    launch(other, i);
  }
  print_sum(out);
}

/* `other` has a buffer of WORD MiB, and `add` comes after it. Prints the peak of resident KiB. */
static void large(void) {
  const size_t bytes = (size_t)atol(word) << 20;
  cl_mem big = clCreateBuffer(context, 0, bytes, NULL, &error);
  CHECK(error);
  cl_uint* noise = counting(0, 1 << 20);
  cl_uint state = 1;
  for (size_t start = 0; start < bytes; start += 1 << 20) {
    for (size_t i = 0; i < (1 << 20) / 4; ++i) noise[i] = state = state * 1664525 + 1013904223;
    CHECK(clEnqueueWriteBuffer(queue, big, CL_TRUE, start, 1 << 20, noise, 0, NULL, NULL));
  }
  cl_kernel other = adder(program, "other", big, big, 1);
  for (int i = 0; i < 4; ++i) launch(other, 4);
  run_add(program, "add");
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  printf("%ld\n", usage.ru_maxrss);
}

/* Its seventh launch crashes, or with a WORD hangs. */
static void brittle(void) {
  cl_mem count = plain(0);
  cl_kernel kernel = kernel_of(program, "brittle");
  PASS(kernel, 0, count);
  PASS(kernel, 1, (cl_uint){*word != '\0'});
  for (int i = 0; i < 7; ++i) launch(kernel, 1);
  print_sum(count);
}

int main(int argc, char** argv) {
  static const struct {
    const char* name;
    void (*run)(void);
  } scenes[] = {{"small", small},   {"buffers", buffers}, {"values", values},
                {"clones", clones}, {"images", images},   {"file", file},
                {"spirv", spirv},   {"linked", linked},   {"cached", cached},
                {"queues", queues}, {"threads", threads}, {"gated", gated},
                {"mapped", mapped}, {"shared", shared},   {"callbacks", callbacks},
                {"many", many},     {"large", large},     {"brittle", brittle}};
  if (argc > 2) word = argv[2];
  for (size_t i = 0; argc > 1 && i < sizeof scenes / sizeof *scenes; ++i) {
    if (strcmp(argv[1], scenes[i].name) != 0) continue;
    cl_platform_id platform;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = new_queue(0);
    program = built(from_source(kSource), scenes[i].run == values ? word : "-cl-kernel-arg-info");
    scenes[i].run();
    CHECK(clFinish(queue));
    return 0;
  }
  return 2;
}
