// Making programs and kernels. A kernel here adds a number to each word of a buffer.

// Its options keep this program apart from other cases', since asking for a binary compiles every
// kernel in it.
// probe: programs
// about: Reloads a program from its binary, creates all its kernels at once, and releases what a
//   launch used.
// options: -D STEP=3
// source: __kernel void add_more(__global uint *words) {
// source:   words[get_global_id(0)] += STEP + 1;
// source: }
// source: __kernel void add_step(__global uint *words) {
// source:   words[get_global_id(0)] += STEP;
// source: }

// case: binary
// title: a program reloaded from its binary
// clause: API, Creating Program Objects: clCreateProgramWithBinary
// fault-in: clCreateProgramWithBinary
// workaround: Build from source every time, and keep no cache of binaries.
static void from_binary(void) {
  cl_program copy = reloaded(program_of_kernel());
  build(copy, "-D STEP=3");
  use_kernel(copy, "add_step");
  expect_kernel_adds(3);
  CHECK(clReleaseKernel(kernel));
  CHECK(clReleaseProgram(copy));
}

// case: every-kernel
// title: clCreateKernelsInProgram
// clause: API, Creating Kernel Objects
// fault-in: clCreateKernelsInProgram
// workaround: Create each kernel by its name, with clCreateKernel.
static void every_kernel(void) {
  cl_program program = program_of_kernel();
  cl_kernel kernels[8] = {0};
  cl_uint count = 0;
  CHECK(clCreateKernelsInProgram(program, COUNT(kernels), kernels, &count));
  if (count != 2) {
    FAIL(.subject = "the number of kernels", .expected = "2", .seen = decimal(count));
  }

  char names[2][64] = {"", ""};
  for (int i = 0; i < 2; i++) {
    CHECK(
        clGetKernelInfo(kernels[i], CL_KERNEL_FUNCTION_NAME, sizeof names[i] - 1, names[i], NULL));
    use_kernel(program, names[i]);
  }
  if (strcmp(names[0], names[1]) == 0) {
    WRONG(.subject = "the kernels", .expected = "add_more and add_step",
          .seen = as_text("%s twice", names[0]));
  }
}

// case: release
// title: releasing what a launch used
// clause: API, Retaining and Releasing Memory Objects: and its like for each object
// fault-in: the clRelease calls
// workaround: Leave the objects to the end of the process.
static void release_all(void) {
  const size_t items = 64;
  cl_program program = program_of_kernel();
  cl_mem buffer = buffer_from(seed);
  cl_event done;
  queue = new_queue(0);
  use_kernel(program, "add_step");
  set_memory_argument(0, buffer);
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, &done));
  CHECK(clFinish(queue));

  CHECK(clReleaseEvent(done));
  CHECK(clReleaseKernel(kernel));
  CHECK(clReleaseMemObject(buffer));
  CHECK(clReleaseCommandQueue(queue));
}

// probe: lifetimes
// about: Retains each object and releases it once, releases objects that a command still uses, and
//   releases a whole context.
// clause: API, Retaining and Releasing Memory Objects: and its like for each object
// fault-in: the clRetain and clRelease calls
// workaround: Call clFinish first, and release objects in the reverse of the order that you made
//   them in.
// deep: yes
// impact: edge
// options: -D STEP=3
// source: __kernel void add_more(__global uint *words) {
// source:   words[get_global_id(0)] += STEP + 1;
// source: }
// source: __kernel void add_step(__global uint *words) {
// source:   words[get_global_id(0)] += STEP;
// source: }

// case: retain
// title: objects that are retained, and released once
static void retain_all(void) {
  const size_t items = 64;
  cl_program program = program_of_kernel();
  cl_mem buffer = buffer_from(seed);
  CHECK(clRetainContext(context));
  CHECK(clReleaseContext(context));
  CHECK(clRetainCommandQueue(queue));
  CHECK(clReleaseCommandQueue(queue));
  CHECK(clRetainProgram(program));
  CHECK(clReleaseProgram(program));
  CHECK(clRetainKernel(kernel));
  CHECK(clReleaseKernel(kernel));
  CHECK(clRetainMemObject(buffer));
  CHECK(clReleaseMemObject(buffer));

  cl_event done;
  set_memory_argument(0, buffer);
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, &done));
  CHECK(clRetainEvent(done));
  CHECK(clReleaseEvent(done));
  CHECK(clWaitForEvents(1, &done));
  expect_buffer_from(seed + 3, buffer);
}

// case: release-in-use
// title: releasing objects that a queued command uses
// after: programs/binary
static void release_in_use(void) {
  const size_t items = 64;
  cl_program program = reloaded(program_of_kernel());
  cl_mem buffer = buffer_from(seed);
  cl_mem copy = buffer_from(0);
  cl_command_queue own_queue = new_queue(0);
  build(program, "-D STEP=3");
  use_kernel(program, "add_step");
  CHECK(clReleaseProgram(program));

  cl_event copied;
  set_memory_argument(0, buffer);
  CHECK(clEnqueueNDRangeKernel(own_queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
  CHECK(clEnqueueCopyBuffer(own_queue, buffer, copy, 0, 0, sizeof words, 0, NULL, &copied));
  CHECK(clReleaseKernel(kernel));
  CHECK(clReleaseMemObject(buffer));
  CHECK(clReleaseCommandQueue(own_queue));

  CHECK(clWaitForEvents(1, &copied));
  expect_buffer_from(seed + 3, copy);
}

// case: context
// title: releasing a context and everything in it
// after: programs/binary
static void release_context(void) {
  const size_t items = 64;
  cl_program original = program_of_kernel();
  use_new_context();
  cl_program program = reloaded(original);
  build(program, "-D STEP=3");
  cl_mem buffer = buffer_from(seed);
  use_kernel(program, "add_step");
  set_memory_argument(0, buffer);
  cl_event done;
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, &done));
  CHECK(clFinish(queue));

  CHECK(clReleaseEvent(done));
  CHECK(clReleaseKernel(kernel));
  CHECK(clReleaseProgram(program));
  CHECK(clReleaseMemObject(buffer));
  CHECK(clReleaseCommandQueue(queue));
  CHECK(clReleaseContext(context));
}

// probe: program-sources
// about: Builds programs from several strings, a second time, with a mistake in them, and after the
//   compiler has been unloaded.
// clause: API, Building Program Executables
// fault-in: clBuildProgram
// workaround: Make a new program for each build, from one string.
// deep: yes
// impact: edge

// case: strings
// title: several strings, with and without lengths
// clause: API, Creating Program Objects

// The lengths leave out each "!". A length of 0 stands for the whole string.
static void strings(void) {
  const char *pieces[] = {"__kernel void add(__global uint *wo!", "rds) { words[get_global_id(0)]",
                          " += 12; }!"};
  const size_t lengths[] = {strlen(pieces[0]) - 1, 0, strlen(pieces[2]) - 1};
  cl_program program = clCreateProgramWithSource(context, COUNT(pieces), pieces, lengths, &error);
  CHECK(error);
  CHECK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
  expect_program_adds(program, 12);
  ASK(clGetProgramInfo, program, CL_PROGRAM_SOURCE);
  expect_text("__kernel void add(__global uint *words) { words[get_global_id(0)] += 12; }");
}

// case: rebuild
// title: a second build with other options
static void rebuild(void) {
  cl_program program = program_of(add_step_source);
  build(program, "-D STEP=1");
  use_kernel(program, "add");
  CHECK(clReleaseKernel(kernel));
  build(program, "-D STEP=2");
  expect_program_adds(program, 2);
}

// case: mistake
// title: a program with a mistake
static void mistake(void) {
  cl_program program = program_of("__kernel void add(__global uint *words) {\n"
                                  "  *words = undeclared;\n"
                                  "}\n");
  error = clBuildProgram(program, 1, &device, "", NULL, NULL);
  EXPECT_STATUS("clBuildProgram", CL_BUILD_PROGRAM_FAILURE, error);
  expect_failed_build(program);
}

// case: built-in-kernels
// title: the built-in kernels that the device lists
// clause: API, Creating Program Objects: clCreateProgramWithBuiltInKernels
// fault-in: clCreateProgramWithBuiltInKernels
// workaround: Treat CL_DEVICE_BUILT_IN_KERNELS as empty on this device.
// needs: opencl_version >= 1.2
static cl_int create_built_in(const char *name) {
  cl_program program = clCreateProgramWithBuiltInKernels(context, 1, &device, name, &error);
  if (error != CL_SUCCESS) {
    return error;
  }
  clCreateKernel(program, name, &error);
  // Some drivers want the program built first.
  if (error == CL_INVALID_PROGRAM_EXECUTABLE &&
      clBuildProgram(program, 1, &device, "", NULL, NULL) == CL_SUCCESS) {
    clCreateKernel(program, name, &error);
  }
  return error;
}

static void built_in_kernels(void) {
  static char names[1 << 16];
  CHECK(clGetDeviceInfo(device, CL_DEVICE_BUILT_IN_KERNELS, sizeof names - 1, names, NULL));
  char *name = names + strspn(names, "; ");
  if (*name == '\0') {
    SKIP("the device lists no built-in kernel");
  }
  while (*name != '\0') {
    char *end = name + strcspn(name, "; ");
    char *next = end + strspn(end, "; ");
    *end = '\0';
    TRYING(name);
    expect_success(NULL, create_built_in(name));
    name = next;
  }
}

// case: unloaded-compiler
// title: a build after clUnloadPlatformCompiler
// clause: API, Unloading the OpenCL Compiler
// needs: opencl_version >= 1.2
static void unloaded_compiler(void) {
  cl_platform_id platform = platform_of_device();
  CHECK(clUnloadPlatformCompiler(platform));
  cl_program program = program_of(add_step_source);
  build(program, "-D STEP=2");
  expect_program_adds(program, 2);
}

// The specification asks for a space after -D, and says nothing of quotes in a definition. The
// optimization options are tried with the built-in functions.
// probe: build-options
// about: Builds with each form of -D and -I, and with the standard options that change no result.
// clause: API, Compiler Options
// fault-in: the options of clBuildProgram
// workaround: Leave that option out, and put its macros or headers in the source.
// deep: yes
// impact: edge

static void expect_accepted(const char *option) {
  cl_program program = program_of(add_two_source);
  error = clBuildProgram(program, 1, &device, option, NULL, NULL);
  if (expect_success(option, error)) {
    expect_program_adds(program, 2);
  }
}

// `options` must lead the compiler to the folder.
static void include_from(const char *folder, const char *options) {
  char path[4200];
  snprintf(path, sizeof path, "%s/step.h", folder);
  FILE *header = fopen(path, "w");
  if (header == NULL) {
    INCONCLUSIVE("there is no folder to write a header in");
  }
  fputs("#define STEP 17\n", header);
  if (fclose(header) != 0) {
    INCONCLUSIVE("there is no room to write a header");
  }

  cl_program program = program_of(as_text("#include \"step.h\"\n%s", add_step_source));
  build(program, options);
  expect_program_adds(program, 17);
}

// case: define
// title: -D with and without a value
// clause: API, Preprocessor Options
// options: -D FLAG -D NUMBER=20  -D NOTHING= -D SUM=(1+2)*100 -D SAME=4000==4000 -D lower_9=0x1000
// source: __kernel void with_macros(__global uint *words) {
// source:   words[get_global_id(0)] += FLAG + NUMBER NOTHING + SUM + (SAME) + lower_9;
// source: }
static void define(void) {
  expect_kernel_adds(1 + 20 + 300 + 1 + 0x1000);
}

// case: define-one-letter
// title: -D with names of one letter
// clause: API, Preprocessor Options
// workaround: Give the macro a longer name.
// options: -D A -D B=2
// source: __kernel void one_letter(__global uint *words) {
// source:   words[get_global_id(0)] += A + B;
// source: }
static void define_one_letter(void) {
  expect_kernel_adds(3);
}

// case: include
// title: -I
// clause: API, Preprocessor Options
static void include(void) {
  const char *folder = new_folder("headers");
  if (strchr(folder, ' ') != NULL) {
    INCONCLUSIVE("the folder for temporary files has a space in its name");
  }
  include_from(folder, as_text("-I %s", folder));
}

// case: include-quoted
// title: -I with a quoted folder that has a space in its name
// clause: API, Preprocessor Options
// after: build-options/include
static void include_quoted(void) {
  const char *folder = new_folder("my headers");
  include_from(folder, as_text("-I \"%s\"", folder));
}

// case: options-1-0
// title: the options of OpenCL 1.0

// They are tried together. Only if that fails is each tried alone, to find the cause.
static void options_1_0(void) {
  const char *const options[] = {
      "-cl-single-precision-constant",
      "-cl-denorms-are-zero",
      "-cl-opt-disable",
      "-cl-mad-enable",
      "-cl-no-signed-zeros",
      "-cl-unsafe-math-optimizations",
      "-cl-finite-math-only",
      "-cl-fast-relaxed-math",
      "-w",
      "-Werror",
  };
  const char *all = "";
  for (size_t i = 0; i < COUNT(options); i++) {
    all = as_text("%s %s", all, options[i]);
  }
  cl_program program = program_of(add_two_source);
  const cl_int status_together = clBuildProgram(program, 1, &device, all, NULL, NULL);
  if (status_together == CL_SUCCESS) {
    expect_program_adds(program, 2);
    return;
  }

  int each_works_alone = 1;
  for (size_t i = 0; i < COUNT(options); i++) {
    error = clBuildProgram(program, 1, &device, options[i], NULL, NULL);
    if (!expect_success(options[i], error)) {
      each_works_alone = 0;
    }
  }
  if (each_works_alone) {
    expect_success("all the options together", status_together);
  }
}

// case: options-2-0
// title: the option -g of OpenCL 2.0
// needs: opencl_version >= 2.0
static void options_2_0(void) {
  expect_accepted("-g");
}

// case: uniform-groups
// title: -cl-uniform-work-group-size
// needs: opencl_version >= 2.0 and opencl_version < 3.0 or CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT
static void uniform_groups(void) {
  expect_accepted("-cl-uniform-work-group-size");
}

// The specification ties this option and -cl-no-subgroup-ifp to a version, and not to a feature.
// case: uniform-groups-anyway
// title: -cl-uniform-work-group-size, on a device whose groups are always uniform
// clause: API, Optimization Options
// workaround: Leave the option out on this device, where it would change nothing.
// needs: opencl_version >= 3.0 and not CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT
static void uniform_groups_anyway(void) {
  expect_accepted("-cl-uniform-work-group-size");
}

// case: options-2-1
// title: the option of OpenCL 2.1
// needs: opencl_version >= 2.1 and sub_groups
static void options_2_1(void) {
  expect_accepted("-cl-no-subgroup-ifp");
}

// case: options-2-1-anyway
// title: -cl-no-subgroup-ifp, on a device without sub-groups
// clause: API, Optimization Options
// workaround: Leave the option out on this device, where it would change nothing.
// needs: opencl_version >= 2.1 and not sub_groups
static void options_2_1_anyway(void) {
  expect_accepted("-cl-no-subgroup-ifp");
}

// case: correctly-rounded
// title: -cl-fp32-correctly-rounded-divide-sqrt
// needs: opencl_version >= 1.2 and CL_DEVICE_SINGLE_FP_CONFIG & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT
static void correctly_rounded(void) {
  expect_accepted("-cl-fp32-correctly-rounded-divide-sqrt");
}

// case: effects
// title: what -cl-single-precision-constant and -cl-fast-relaxed-math change
// options: -cl-single-precision-constant -cl-fast-relaxed-math
// source: __kernel void effects(__global uint *words) {
// source:   words[get_global_id(0)] += sizeof(1.0) + 16 * __FAST_RELAXED_MATH__;
// source: }
static void effects(void) {
  expect_kernel_adds(4 + 16);
}

// case: warnings
// title: -Werror and -w
// clause: API, Options to Request or Suppress Warnings
// fault-in: -Werror and -w
// workaround: Read the build log, and do not count on either option.
// impact: cosmetic

// Returns the build's status, and leaves its log in `answer`.
static cl_int build_with_warning(const char *options) {
  cl_program program = program_of("__kernel void warn(__global int *out) {\n"
                                  "  *out = 1.5f;\n"
                                  "}\n");
  const cl_int status = clBuildProgram(program, 1, &device, options, NULL, NULL);
  ASK_FOR(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG);
  return status;
}

static int log_has_warning(void) {
  return strstr(answer.as.text, "implicit conversion") != NULL;
}

static void warnings(void) {
  if (build_with_warning("") != CL_SUCCESS || !log_has_warning()) {
    SKIP("the compiler gives no warning to try them on");
  }
  if (build_with_warning("-Werror") == CL_SUCCESS) {
    WRONG(.subject = "-Werror", .expected = "a failed build", .seen = "CL_SUCCESS");
  }
  if (expect_success("-w", build_with_warning("-w")) && log_has_warning()) {
    WRONG(.subject = "-w", .expected = "no warning", .seen = "one");
  }
}
