// Making programs and kernels. A kernel here adds a number to each word of a buffer.

// Its options keep this program apart from other cases', since asking for a binary compiles every
// kernel in it.
// probe: programs
// about: Reloads a program from its binary, creates all its kernels at once, and releases what a
//   launch used.
// options: -D STEP=3
// source: __kernel void add_more(__global uint *words) { words[get_global_id(0)] += STEP + 1; }
// source: __kernel void add_step(__global uint *words) { words[get_global_id(0)] += STEP; }

// case: binary
// title: a program reloaded from its binary
// clause: API, Creating Program Objects: clCreateProgramWithBinary
static void from_binary(void) {
  cl_program again = reloaded(its_program());
  CHECK(clBuildProgram(again, 1, &device, "-D STEP=3", NULL, NULL)), use_kernel(again, "add_step"), expect_kernel_adds(3);
  CHECK(clReleaseKernel(kernel)), CHECK(clReleaseProgram(again));
}

// case: every-kernel
// title: clCreateKernelsInProgram
// clause: API, Creating Kernel Objects
static void every_kernel(void) {
  cl_program program = its_program();
  cl_kernel made[8] = {0};
  cl_uint count = 0;
  char names[2][64] = {"", ""};
  CHECK(clCreateKernelsInProgram(program, 8, made, &count));
  if (count != 2) FAIL("the number of kernels: expected 2, got %u\n", count);
  for (int i = 0; i < 2; i++) CHECK(clGetKernelInfo(made[i], CL_KERNEL_FUNCTION_NAME, 63, names[i], NULL)), use_kernel(program, names[i]);
  if (!strcmp(names[0], names[1])) FAIL("the kernels: expected add_more and add_step, got %s twice\n", names[0]);
}

// case: release
// title: releasing what a launch used
// clause: API, Retaining and Releasing Memory Objects, and its like for each object
static void release_all(void) {
  cl_program program = its_program();
  cl_mem buffer = buffer_from(seed);
  cl_event done;
  queue = new_queue(0), use_kernel(program, "add_step"), CHECK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){64}, NULL, 0, NULL, &done)), CHECK(clFinish(queue));
  CHECK(clReleaseEvent(done)), CHECK(clReleaseKernel(kernel)), CHECK(clReleaseMemObject(buffer)), CHECK(clReleaseCommandQueue(queue));
}

// probe: lifetimes
// about: Retains each object and releases it once, releases objects that a command still uses, and
//   releases a whole context.
// clause: API, Retaining and Releasing Memory Objects, and its like for each object
// deep: yes
// impact: edge
// options: -D STEP=3
// source: __kernel void add_more(__global uint *words) { words[get_global_id(0)] += STEP + 1; }
// source: __kernel void add_step(__global uint *words) { words[get_global_id(0)] += STEP; }

// case: retain
// title: objects that are retained, and released once
static void retain_all(void) {
  cl_program program = its_program();
  cl_mem buffer = buffer_from(seed);
  cl_event done;
  CHECK(clRetainContext(context)), CHECK(clReleaseContext(context)), CHECK(clRetainCommandQueue(queue)), CHECK(clReleaseCommandQueue(queue));
  CHECK(clRetainProgram(program)), CHECK(clReleaseProgram(program)), CHECK(clRetainKernel(kernel)), CHECK(clReleaseKernel(kernel));
  CHECK(clRetainMemObject(buffer)), CHECK(clReleaseMemObject(buffer)), CHECK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){64}, NULL, 0, NULL, &done));
  CHECK(clRetainEvent(done)), CHECK(clReleaseEvent(done)), CHECK(clWaitForEvents(1, &done)), expect_words(buffer, seed + 3);
}

// case: release-in-use
// title: releasing objects that a queued command uses
// after: programs/binary
static void release_in_use(void) {
  cl_program program = reloaded(its_program());
  cl_mem buffer = buffer_from(seed), copy = buffer_from(0);
  cl_command_queue brief = new_queue(0);
  cl_event done;
  CHECK(clBuildProgram(program, 1, &device, "-D STEP=3", NULL, NULL)), use_kernel(program, "add_step"), CHECK(clReleaseProgram(program));
  CHECK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer)), CHECK(clEnqueueNDRangeKernel(brief, kernel, 1, NULL, &(size_t){64}, NULL, 0, NULL, NULL));
  CHECK(clEnqueueCopyBuffer(brief, buffer, copy, 0, 0, sizeof words, 0, NULL, &done));
  CHECK(clReleaseKernel(kernel)), CHECK(clReleaseMemObject(buffer)), CHECK(clReleaseCommandQueue(brief));
  CHECK(clWaitForEvents(1, &done)), expect_words(copy, seed + 3);
}

// case: context
// title: releasing a context and everything in it
// after: programs/binary
static void release_context(void) {
  cl_program program = its_program();
  cl_event done;
  use_new_context(), program = reloaded(program), CHECK(clBuildProgram(program, 1, &device, "-D STEP=3", NULL, NULL));
  cl_mem buffer = buffer_from(seed);
  use_kernel(program, "add_step"), CHECK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){64}, NULL, 0, NULL, &done)), CHECK(clFinish(queue));
  CHECK(clReleaseEvent(done)), CHECK(clReleaseKernel(kernel)), CHECK(clReleaseProgram(program)), CHECK(clReleaseMemObject(buffer));
  CHECK(clReleaseCommandQueue(queue)), CHECK(clReleaseContext(context));
}

// probe: program-sources
// about: Builds programs from several strings, a second time, with a mistake in them, and after the
//   compiler has been unloaded.
// clause: API, Building Program Executables
// deep: yes
// impact: edge

// case: strings
// title: several strings, with and without lengths
// clause: API, Creating Program Objects
static void strings(void) {
  const char *parts[] = {"__kernel void add(__global uint *wo!", "rds) { words[get_global_id(0)]", " += 12; }!"};
  cl_program program = clCreateProgramWithSource(context, 3, parts, (size_t[]){strlen(parts[0]) - 1, 0, strlen(parts[2]) - 1}, &error);
  CHECK(error), CHECK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL)), use_kernel(program, "add"), expect_kernel_adds(12);
  EXPECT_TEXT("__kernel void add(__global uint *words) { words[get_global_id(0)] += 12; }", clGetProgramInfo, program, CL_PROGRAM_SOURCE);
}

// case: rebuild
// title: a second build with other options
static void rebuild(void) {
  cl_program program = built_from("__kernel void add(__global uint *words) { words[get_global_id(0)] += STEP; }", "-D STEP=1");
  use_kernel(program, "add"), CHECK(clReleaseKernel(kernel));
  CHECK(clBuildProgram(program, 1, &device, "-D STEP=2", NULL, NULL)), use_kernel(program, "add"), expect_kernel_adds(2);
}

// case: mistake
// title: a program with a mistake
static void mistake(void) {
  cl_program program = program_of("__kernel void add(__global uint *words) { *words = undeclared; }");
  error = clBuildProgram(program, 1, &device, "", NULL, NULL);
  if (error != CL_BUILD_PROGRAM_FAILURE) WRONG("clBuildProgram: expected CL_BUILD_PROGRAM_FAILURE (-11), got %d\n", error);
  EXPECT(cl_build_status, CL_BUILD_ERROR, clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_STATUS);
  CHECK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &answer.size)), CHECK(clReleaseProgram(program));
}

// case: built-in-kernels
// title: the built-in kernels that the device lists
// clause: API, Creating Program Objects: clCreateProgramWithBuiltInKernels
// needs: opencl_version >= 1.2
static void built_in_kernels(void) {
  static char names[1 << 16];
  CHECK(clGetDeviceInfo(device, CL_DEVICE_BUILT_IN_KERNELS, sizeof names - 1, names, NULL));
  if (!names[strspn(names, "; ")]) SKIP("the device lists no built-in kernel\n");
  for (char *name = names, *next; *(name += strspn(name, "; ")); name = next) {
    next = name + strcspn(name, "; ");
    if (*next) *next++ = 0;
    TRYING("%s", name);
    cl_program program = clCreateProgramWithBuiltInKernels(context, 1, &device, name, &error);
    if (!error) kernel = clCreateKernel(program, name, &error);
    if (error == CL_INVALID_PROGRAM_EXECUTABLE && !clBuildProgram(program, 1, &device, "", NULL, NULL)) kernel = clCreateKernel(program, name, &error);
    if (error) WRONG("creating it: expected CL_SUCCESS, got %d\n", error);
  }
}

// case: unloaded-compiler
// title: a build after clUnloadPlatformCompiler
// clause: API, Unloading the OpenCL Compiler
// needs: opencl_version >= 1.2
static void unloaded_compiler(void) {
  cl_platform_id owner = its_platform();
  CHECK(clUnloadPlatformCompiler(owner));
  use_kernel(built_from("__kernel void add(__global uint *words) { words[get_global_id(0)] += STEP; }", "-D STEP=2"), "add");
  expect_kernel_adds(2);
}

// The specification asks for a space after -D, and says nothing of quotes in a definition. The
// optimization options are tried with the built-in functions.
// probe: build-options
// about: Builds with each form of -D and -I, and with the standard options that change no result.
// clause: API, Compiler Options
// deep: yes
// impact: edge

static void expect_accepted(const char *const *options) { /* together, and then each alone to find the culprit */
  char all[512] = "";
  cl_program program = program_of("__kernel void add(__global uint *words) { words[get_global_id(0)] += 2; }");
  for (int i = 0; options[i]; i++) strcat(strcat(all, " "), options[i]);
  cl_int together = clBuildProgram(program, 1, &device, all, NULL, NULL);
  for (int i = 0; together && options[i]; i++) {
    error = clBuildProgram(program, 1, &device, options[i], NULL, NULL);
    if (error) WRONG("%s: expected CL_SUCCESS, got %d\n", options[i], error), together = 1;
  }
  if (together < 0) FAIL("all the options together: expected CL_SUCCESS, got %d\n", together);
  if (!together) use_kernel(program, "add"), expect_kernel_adds(2);
}

static void include_from(const char *folder, const char *form) {
  char text[4200];
  FILE *header = fopen(strcat(strcpy(text, folder), "/step.h"), "w");
  if (!header) SKIP("there is no folder to write a header in\n");
  fputs("#define STEP 17\n", header), fclose(header), sprintf(text, form, folder);
  use_kernel(built_from("#include \"step.h\"\n__kernel void add(__global uint *words) { words[get_global_id(0)] += STEP; }", text), "add");
  expect_kernel_adds(17);
}

static cl_int build_with_warning(const char *options) { /* leaves the log in answer */
  cl_program program = program_of("__kernel void warn(__global int *out) { *out = 1.5f; }");
  cl_int status = clBuildProgram(program, 1, &device, options, NULL, NULL);
  return ASK(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG), status;
}

// case: define
// title: -D with and without a value
// clause: API, Preprocessor Options
// options: -D FLAG -D NUMBER=20  -D NOTHING= -D SUM=(1+2)*100 -D SAME=4000==4000 -D lower_9=0x1000
// source: __kernel void with_macros(__global uint *words) { words[get_global_id(0)] += FLAG + NUMBER NOTHING + SUM + (SAME) + lower_9; }
static void define(void) { expect_kernel_adds(1 + 20 + 300 + 1 + 0x1000); }

// case: define-one-letter
// title: -D with names of one letter
// clause: API, Preprocessor Options
// workaround: Give the macro a longer name.
// options: -D A -D B=2
// source: __kernel void one_letter(__global uint *words) { words[get_global_id(0)] += A + B; }
static void define_one_letter(void) { expect_kernel_adds(3); }

// case: include
// title: -I
// clause: API, Preprocessor Options
static void include(void) {
  const char *folder = new_folder("headers");
  strchr(folder, ' ') ? SKIP("the folder for temporary files has a space in its name\n") : include_from(folder, "-I %s");
}

// case: include-quoted
// title: -I with a quoted folder that has a space in its name
// clause: API, Preprocessor Options
// after: build-options/include
static void include_quoted(void) { include_from(new_folder("my headers"), "-I \"%s\""); }

// case: options-1-0
// title: the options of OpenCL 1.0
static void options_1_0(void) {
  expect_accepted((const char *[]){"-cl-single-precision-constant", "-cl-denorms-are-zero", "-cl-opt-disable", "-cl-mad-enable",
      "-cl-no-signed-zeros", "-cl-unsafe-math-optimizations", "-cl-finite-math-only", "-cl-fast-relaxed-math", "-w", "-Werror", NULL});
}

// case: options-2-0
// title: the option -g of OpenCL 2.0
// needs: opencl_version >= 2.0
static void options_2_0(void) { expect_accepted((const char *[]){"-g", NULL}); }

// This option and the next are about optional features, so only a device that has them is asked.
// case: uniform-groups
// title: -cl-uniform-work-group-size
// needs: opencl_version >= 2.0 and opencl_version < 3.0 or CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT
static void uniform_groups(void) { expect_accepted((const char *[]){"-cl-uniform-work-group-size", NULL}); }

// case: options-2-1
// title: the option of OpenCL 2.1
// needs: opencl_version >= 2.1 and sub_groups
static void options_2_1(void) { expect_accepted((const char *[]){"-cl-no-subgroup-ifp", NULL}); }

// case: correctly-rounded
// title: -cl-fp32-correctly-rounded-divide-sqrt
// needs: opencl_version >= 1.2 and CL_DEVICE_SINGLE_FP_CONFIG & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT
static void correctly_rounded(void) { expect_accepted((const char *[]){"-cl-fp32-correctly-rounded-divide-sqrt", NULL}); }

// case: effects
// title: what -cl-single-precision-constant and -cl-fast-relaxed-math change
// options: -cl-single-precision-constant -cl-fast-relaxed-math
// source: __kernel void effects(__global uint *words) { words[get_global_id(0)] += sizeof(1.0) + 16 * __FAST_RELAXED_MATH__; }
static void effects(void) { expect_kernel_adds(4 + 16); }

// case: warnings
// title: -Werror and -w
// clause: API, Options to Request or Suppress Warnings
// impact: cosmetic
static void warnings(void) {
  if (build_with_warning("") || !strstr(answer.as.text, "implicit conversion")) SKIP("the compiler gives no warning to try them on\n");
  if (!build_with_warning("-Werror")) WRONG("-Werror: expected a failed build, got CL_SUCCESS\n");
  if (build_with_warning("-w") || strstr(answer.as.text, "implicit conversion")) WRONG("-w: expected no warning, got one\n");
}
