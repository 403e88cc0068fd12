/* A program to watch: scenes SCENE [COUNT]. It uses the first GPU, or else the first device.
 * Built with -DOPENED, it opens the loader itself in place of linking it. */
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef OPENED
#define CL(name) ((__typeof__(&name))dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), #name))
#else
#define CL(name) name
#endif

static const char *const kPlain = "__kernel void count(__global uint *out) { ++*out; }";
static const char *const kRich =
    "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
    "double half_of(double x) { return x / 2; }\n"
    "__kernel void blend(__global uint *out, __constant uint *small, __constant uint *table,\n"
    "                    __local uint *scratch, uint4 step) {\n"
    "  __local uint tile[256];\n"
    "  uint i = get_local_id(0);\n"
    "  tile[i] = scratch[i] = small[0] + table[i] + step.x; /* a secret */\n"
    "  barrier(CLK_LOCAL_MEM_FENCE);\n"
    "  out[get_global_id(0)] = tile[15 - i] + scratch[15 - i];\n"
    "}\n";
static const char *const kHidden =
    "#define ARGUMENTS __global uint *out, SPACE uint *table\n"
    "#ifdef SPACE\n"
    "double half_of(double x) { return x / 2; }\n"
    "#endif\n"
    "__constant uint primes[] = {2, 3, 5};\n"
    "__kernel void hidden(ARGUMENTS) {\n"
    "  uint own[500];\n"
    "  for (uint i = 0; i < 500; ++i) own[i] = table[i] + primes[i % 3];\n"
    "  *out = own[table[1]];\n"
    "}";

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static long rounds = 1;

static void check(cl_int status, int line) {
  if (status == CL_SUCCESS) return;
  printf("error %d at line %d\n", status, line);
  exit(1);
}
#define CHECK(status) check(status, __LINE__)

static void open_device(void) {
  cl_platform_id platforms[16];
  cl_uint count = 0;
  CHECK(CL(clGetPlatformIDs)(16, platforms, &count));
  for (cl_uint i = 0; i < count; ++i) {
    cl_device_id first;
    cl_device_type type = 0;
    if (CL(clGetDeviceIDs)(platforms[i], CL_DEVICE_TYPE_ALL, 1, &first, NULL) != 0) continue;
    CL(clGetDeviceInfo)(first, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    if (device == NULL || (type & CL_DEVICE_TYPE_GPU)) device = first;
    if (type & CL_DEVICE_TYPE_GPU) break;
  }
  context = CL(clCreateContext)(NULL, 1, &device, NULL, NULL, NULL);
  queue = CL(clCreateCommandQueue)(context, device, 0, NULL);
}

static cl_program build(const char *source, const char *options) {
  cl_program program = CL(clCreateProgramWithSource)(context, 1, &source, NULL, NULL);
  return CL(clBuildProgram)(program, 0, NULL, options, NULL, NULL) == 0 ? program : NULL;
}

static cl_mem buffer(size_t bytes) {
  cl_uint *words = calloc(bytes, 1);
  for (size_t i = 1; i < bytes / 4; ++i) words[i] = i;
  cl_mem made = CL(clCreateBuffer)(context, CL_MEM_COPY_HOST_PTR, bytes, words, NULL);
  free(words);
  return made;
}

static void pass(cl_kernel kernel, cl_uint index, cl_mem memory) {
  CHECK(CL(clSetKernelArg)(kernel, index, sizeof memory, &memory));
}

static void launch(cl_kernel kernel, size_t items, size_t group) {
  CHECK(CL(clEnqueueNDRangeKernel)(queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL));
}

static void print_first(cl_mem memory) {
  cl_uint word = 0;
  CHECK(CL(clEnqueueReadBuffer)(queue, memory, CL_TRUE, 0, sizeof word, &word, 0, NULL, NULL));
  printf("%u\n", word);
  fflush(stdout);
}

static cl_kernel counter(cl_program program, cl_mem out) {
  cl_kernel kernel = CL(clCreateKernel)(program, "count", NULL);
  pass(kernel, 0, out);
  return kernel;
}

static cl_kernel blender(cl_mem out, cl_mem table) {
  cl_kernel kernel = CL(clCreateKernel)(build(kRich, "-cl-std=CL1.2"), "blend", NULL);
  const cl_uint4 step = {{7}};
  pass(kernel, 0, out);
  pass(kernel, 1, out);
  pass(kernel, 2, table);
  CHECK(CL(clSetKernelArg)(kernel, 3, 2048, NULL));
  CHECK(CL(clSetKernelArg)(kernel, 4, sizeof step, &step));
  return kernel;
}

/* A part of a buffer keeps the whole alive, so the peak is 1,256,000 bytes. */
static void needs(void) {
  CL(clReleaseMemObject)(buffer(900000));
  cl_mem whole = buffer(1000000);
  const cl_buffer_region region = {0, 100000};
  cl_mem table = CL(clCreateSubBuffer)(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
  CL(clReleaseMemObject)(whole);
  cl_mem out = buffer(256000);
  const cl_buffer_region start = {0, 64};
  cl_kernel kernel = blender(out, table);
  pass(kernel, 1, CL(clCreateSubBuffer)(out, 0, CL_BUFFER_CREATE_TYPE_REGION, &start, NULL));
  launch(kernel, 16, 16);
  print_first(out);
  launch(kernel, 4096, 16);
  CHECK(CL(clFinish)(queue));
  CL(clReleaseMemObject)(table);

  const cl_image_format format = {CL_RGBA, CL_FLOAT};
  const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, 300, 20};
  CL(clCreateImage)(context, CL_MEM_READ_ONLY, &format, &shape, NULL, NULL);
  for (int i = 0; i < 3; ++i) printf("%d\n", CL(clSetKernelArg)(kernel, 9, sizeof out, &out));
  printf("%d\n", build("__kernel void bad() { no_such_name = 1; }", "-DBAD") != NULL);
}

/* No driver or reader of the source can tell which argument is __constant; then the same program
 * as a binary. */
static void hidden(void) {
  cl_program program = build(kHidden, "-DSPACE=__constant");
  size_t size = 0;
  CHECK(CL(clGetProgramInfo)(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
  const unsigned char *binary = malloc(size);
  CHECK(CL(clGetProgramInfo)(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
  cl_program copy = CL(clCreateProgramWithBinary)(context, 1, &device, &size, &binary, NULL, NULL);
  CHECK(CL(clBuildProgram)(copy, 0, NULL, "-w", NULL, NULL));
  for (int i = 0; i < 2; ++i) {
    cl_kernel kernel;
    CHECK(CL(clCreateKernelsInProgram)(i == 0 ? program : copy, 1, &kernel, NULL));
    pass(kernel, 0, buffer(4));
    pass(kernel, 1, buffer(5000));
    launch(kernel, 1, 1);
  }
  CHECK(CL(clFinish)(queue));
}

static void *count_rounds(void *program) {
  for (long i = 0; i < rounds; ++i) {
    cl_mem out = buffer(4);
    cl_kernel kernel = counter(program, out);
    launch(kernel, 1, 1);
    CHECK(CL(clFinish)(queue));
    CL(clReleaseKernel)(kernel);
    CL(clReleaseMemObject)(out);
  }
  return NULL;
}

static void threads(void) {
  pthread_t all[4];
  cl_program program = build(kPlain, NULL);
  count_rounds(program);
  for (int i = 0; i < 4; ++i) pthread_create(&all[i], NULL, count_rounds, program);
  for (int i = 0; i < 4; ++i) pthread_join(all[i], NULL);
  if (fork() == 0) _exit(CL(clGetDeviceInfo)(device, 0, 0, NULL, NULL) == CL_SUCCESS);
  wait(NULL);
}

/* Two kernels are in the queue when the program waits, or dies by the signal COUNT. */
static void two(void) {
  cl_mem out = buffer(1024);
  cl_kernel first = blender(out, buffer(1024));
  cl_kernel second = counter(build(kPlain, NULL), out);
  launch(first, 16, 16);
  launch(second, 1, 1);
  if (rounds > 1) raise(rounds);
  CHECK(CL(clFinish)(queue));
}

/* A launch waits for a user event, which is set only if COUNT is 1. */
static void gated(void) {
  cl_mem out = buffer(4);
  cl_kernel kernel = counter(build(kPlain, NULL), out);
  cl_event gate = CL(clCreateUserEvent)(context, NULL);
  cl_event done;
  const size_t one = 1;
  CHECK(CL(clEnqueueNDRangeKernel)(queue, kernel, 1, NULL, &one, &one, 1, &gate, &done));
  if (rounds == 1) CHECK(CL(clSetUserEventStatus)(gate, CL_COMPLETE));
  puts("waiting");
  fflush(stdout);
  CHECK(CL(clWaitForEvents)(1, &done));
  raise(SIGKILL);
}

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec + now.tv_nsec / 1e9;
}

/* Prints the count, the loop's seconds, and the peak of resident KiB. */
static void launches(void) {
  cl_mem out = buffer(4);
  cl_kernel kernel = counter(build(kPlain, NULL), out);
  const double start = seconds();
  for (long i = 1; i <= rounds; ++i) {
    pass(kernel, 0, out);
    launch(kernel, 1, 1);
    if (i % 1000 == 0) CHECK(CL(clFinish)(queue));
  }
  print_first(out);
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  printf("%.3f %ld\n", seconds() - start, usage.ru_maxrss);
}

/* What the dynamic linker shows a program that has not opened a loader. */
static void lookups(void) {
  printf("%d\n", dlsym(RTLD_DEFAULT, "clGetPlatformIDs") != NULL);
  printf("%d\n", dlerror() != NULL);
  printf("%d\n", dlsym(RTLD_NEXT, "dlsym") == (void *)dlsym);
  printf("%d\n", dlsym(RTLD_DEFAULT, "close") != NULL && dlerror() == NULL);
}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    void (*run)(void);
  } scenes[] = {{"needs", needs}, {"hidden", hidden},     {"threads", threads}, {"two", two},
                {"gated", gated}, {"launches", launches}, {"lookups", lookups}};
  if (argc > 2) rounds = atol(argv[2]);
  for (size_t i = 0; argc > 1 && i < sizeof scenes / sizeof *scenes; ++i) {
    if (strcmp(argv[1], scenes[i].name) != 0) continue;
    if (scenes[i].run != lookups) open_device();
    scenes[i].run();
    return 0;
  }
  return 2;
}
