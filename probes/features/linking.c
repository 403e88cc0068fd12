// probe: linking
// about: Compiles and links in separate steps, with headers, libraries and each link option.
// clause: API, Separate Compilation and Linking of Programs
// fault-in: clCompileProgram and clLinkProgram
// workaround: Build all the sources together, with clBuildProgram.
// deep: yes
// after: linking/objects
// impact: edge
// needs: opencl_version >= 1.2 and CL_DEVICE_LINKER_AVAILABLE

static cl_program compiled(const char *text) {
  cl_program program = program_of(text);
  CHECK(clCompileProgram(program, 1, &device, "", 0, NULL, NULL, NULL, NULL));
  return program;
}

// An object whose kernel calls `plus`. It is compiled only once.
static cl_program caller(void) {
  static cl_program object;
  if (object == NULL) {
    object = compiled("uint plus(uint n);\n"
                      "__kernel void add(__global uint *words) {\n"
                      "  words[get_global_id(0)] = plus(words[get_global_id(0)]);\n"
                      "}\n");
  }
  return object;
}

static const char *const plus_source = "uint plus(uint n) {\n"
                                       "  return n + 7;\n"
                                       "}\n";

// An object that defines `plus`. It is compiled only once.
static cl_program callee(void) {
  static cl_program object;
  if (object == NULL) {
    object = compiled(plus_source);
  }
  return object;
}

// Leaves the status in `error`. `second` may be NULL.
static cl_program try_to_link(const char *options, cl_program first, cl_program second) {
  const cl_program inputs[] = {first, second};
  const cl_uint count = second != NULL ? 2 : 1;
  return clLinkProgram(context, 1, &device, options, count, inputs, NULL, NULL, &error);
}

static cl_program linked(const char *options, cl_program first, cl_program second) {
  cl_program program = try_to_link(options, first, second);
  CHECK(error);
  return program;
}

static void expect_link_option(const char *option) {
  cl_program program = try_to_link(option, caller(), callee());
  if (expect_success(option, error)) {
    use_kernel(program, "add");
  }
}

// Objects may differ in what their code needs of a back end, and must still link. Each of these
// functions adds 7.
static void link_each_kind_of_code(cl_bool through_library) {
  const struct {
    const char *name;
    const char *body;
  } kinds[] = {
      {"signed arithmetic", "return n + ((int)(n & 255) * 2 + 7) % 2 * 7;"},
      {"floats", "return n + (uint)((float)(n & 1) * 0.25f + 7.5f);"},
      {"vectors and built-in functions", "return n + max((uint4)(n & 3), (uint4)(7)).y;"},
  };
  for (size_t i = 0; i < COUNT(kinds); i++) {
    TRYING(kinds[i].name);
    cl_program function = compiled(as_text("uint plus(uint n) {\n  %s\n}\n", kinds[i].body));
    if (through_library) {
      function = linked("-create-library", function, NULL);
    }
    cl_program program = try_to_link("", caller(), function);
    if (expect_success(NULL, error)) {
      expect_program_adds(program, 7);
    }
  }
}

// case: objects
// title: two objects
static void objects(void) {
  cl_program program = linked(NULL, caller(), callee());
  expect_program_adds(program, 7);
}

// case: library
// title: an object and a library
// clause: API, Library Linking Options
static void library(void) {
  cl_program plus_library = linked("-create-library", callee(), NULL);
  cl_program program = linked("", caller(), plus_library);
  expect_program_adds(program, 7);
}

// case: unlike-objects
// title: objects with different kinds of arithmetic
// workaround: Build all the sources together, with clBuildProgram.
static void unlike_objects(void) {
  link_each_kind_of_code(CL_FALSE);
}

// case: unlike-library
// title: an object and a library with different kinds of arithmetic
// clause: API, Library Linking Options
// after: linking/library
// workaround: Build all the sources together, with clBuildProgram.
static void unlike_library(void) {
  link_each_kind_of_code(CL_TRUE);
}

// case: libraries-only
// title: a library made of a library that has the kernel
// clause: API, Library Linking Options
// after: linking/library
static void libraries_only(void) {
  cl_program inner = linked("-create-library -enable-link-options", caller(), NULL);
  cl_program outer = linked("-create-library", inner, callee());
  cl_program program = linked("", outer, NULL);
  expect_program_adds(program, 7);
}

// case: binary-types
// title: CL_PROGRAM_BINARY_TYPE after each step
// clause: API, Program Object Queries
// fault-in: CL_PROGRAM_BINARY_TYPE
// workaround: Keep your own record of what each program is.
// wrong-means: other
static void expect_stage(cl_program program, cl_program_binary_type type, cl_build_status status) {
  ASK_FOR(clGetProgramBuildInfo, program, device, CL_PROGRAM_BINARY_TYPE);
  EXPECT(cl_program_binary_type, type);
  ASK_FOR(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_STATUS);
  EXPECT(cl_build_status, status);
}

static void binary_types(void) {
  cl_program unbuilt = program_of("\n");
  cl_program object = callee();
  cl_program plus_library = linked("-create-library", object, NULL);
  cl_program executable = linked("", caller(), object);
  TRYING("a source");
  expect_stage(unbuilt, CL_PROGRAM_BINARY_TYPE_NONE, CL_BUILD_NONE);
  TRYING("an object");
  expect_stage(object, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT, CL_BUILD_SUCCESS);
  TRYING("a library");
  expect_stage(plus_library, CL_PROGRAM_BINARY_TYPE_LIBRARY, CL_BUILD_SUCCESS);
  TRYING("an executable");
  expect_stage(executable, CL_PROGRAM_BINARY_TYPE_EXECUTABLE, CL_BUILD_SUCCESS);
}

// case: object-binary
// title: objects reloaded from their binaries
static void object_binary(void) {
  cl_program first = reloaded(caller());
  cl_program second = reloaded(callee());
  cl_program program = linked("", first, second);
  expect_program_adds(program, 7);
}

// case: library-binary
// title: a library reloaded from its binary
// after: linking/library
static void library_binary(void) {
  cl_program plus_library = linked("-create-library", callee(), NULL);
  cl_program copy = reloaded(plus_library);
  cl_program program = linked("", caller(), copy);
  expect_program_adds(program, 7);
}

// case: executable-binary
// title: a linked program reloaded from its binary
static void executable_binary(void) {
  cl_program program = linked("", caller(), callee());
  cl_program copy = reloaded(program);
  build(copy, NULL);
  expect_program_adds(copy, 7);
}

// case: linkage
// title: an extern table, and a static function of the same name in each object
// clause: OpenCL C, Storage-Class Specifiers
// needs: opencl_c_version >= 1.2
static void linkage(void) {
  cl_program user = compiled("extern __constant uint table[2];\n"
                             "uint theirs(void);\n"
                             "static uint own(void) {\n"
                             "  return 100;\n"
                             "}\n"
                             "__kernel void add(__global uint *words) {\n"
                             "  words[get_global_id(0)] += table[1] + own() + theirs();\n"
                             "}\n");
  cl_program owner = compiled("__constant uint table[2] = {1, 2};\n"
                              "static uint own(void) {\n"
                              "  return 30;\n"
                              "}\n"
                              "uint theirs(void) {\n"
                              "  return own();\n"
                              "}\n");
  cl_program program = linked("", user, owner);
  expect_program_adds(program, 2 + 100 + 30);
}

// case: headers
// title: an embedded header
// fault-in: the headers of clCompileProgram
// workaround: Put the headers in a folder, and name it with -I.
static void embedded_header(void) {
  const char *name = "step.h";
  cl_program header = program_of("#define STEP 4\n");
  cl_program object = program_of(as_text("#include \"step.h\"\n%s", add_step_source));
  CHECK(clCompileProgram(object, 1, &device, "", 1, &header, &name, NULL, NULL));
  cl_program program = linked("", object, NULL);
  expect_program_adds(program, 4);
}

// case: nested-headers
// title: an embedded header in angle brackets, which includes one in a folder
// fault-in: the headers of clCompileProgram
// workaround: Put the headers in a folder, and name it with -I.
// after: linking/headers
static void nested_headers(void) {
  const char *names[2] = {"one.h", "in/two.h"};
  cl_program headers[2];
  headers[0] = program_of("#include \"in/two.h\"\n#define ONE 1\n");
  headers[1] = program_of("#define TWO 20\n");
  cl_program object = program_of("#include <one.h>\n"
                                 "__kernel void add(__global uint *words) {\n"
                                 "  words[get_global_id(0)] += ONE + TWO + MORE;\n"
                                 "}\n");
  CHECK(clCompileProgram(object, 0, NULL, "-D MORE=300", 2, headers, names, NULL, NULL));
  cl_program program = clLinkProgram(context, 0, NULL, NULL, 1, &object, NULL, NULL, &error);
  CHECK(error);
  expect_program_adds(program, 321);
}

// case: headers-of-one-name
// title: the first of two embedded headers with one name
// fault-in: the headers of clCompileProgram
// workaround: Give each header a name of its own.
// after: linking/headers
static void headers_of_one_name(void) {
  const char *names[2] = {"same.h", "same.h"};
  cl_program headers[2];
  headers[0] = program_of("#define STEP 1\n");
  headers[1] = program_of("#define STEP 2\n");
  cl_program object = program_of(as_text("#include \"same.h\"\n%s", add_step_source));
  CHECK(clCompileProgram(object, 1, &device, "", 2, headers, names, NULL, NULL));
  cl_program program = linked("", object, NULL);
  expect_program_adds(program, 1);
}

// case: missing-function
// title: a link that lacks a function
// fault-in: clLinkProgram when a link fails
// wrong-means: other
static void missing_function(void) {
  try_to_link("", caller(), NULL);
  EXPECT_STATUS("clLinkProgram", CL_LINK_PROGRAM_FAILURE, error);
}

// case: failed-link
// title: the program and the log of a link that fails
// fault-in: clLinkProgram when a link fails
// wrong-means: other
// after: linking/missing-function
// workaround: Build all the sources together, with clBuildProgram, to get a log.

// "If the linking operation can begin, clLinkProgram returns a valid non-zero program object."
static void failed_link(void) {
  cl_program program = try_to_link("", caller(), NULL);
  if (program == NULL) {
    FAIL(.subject = "clLinkProgram", .expected = "a program that holds the log", .seen = "NULL");
  }
  expect_failed_build(program);
}

// case: failed-compile
// title: the status and the log of an object with a mistake
// fault-in: clCompileProgram when a source has a mistake
// workaround: Treat any error code as a failed compilation.
// wrong-means: other
static void failed_compile(void) {
  cl_program object = program_of("uint plus(uint n) {\n"
                                 "  return n + undeclared;\n"
                                 "}\n");
  error = clCompileProgram(object, 1, &device, "", 0, NULL, NULL, NULL, NULL);
  EXPECT_STATUS("clCompileProgram", CL_COMPILE_PROGRAM_FAILURE, error);
  expect_failed_build(object);
}

// case: math-options
// title: each maths option
// clause: API, Program Linking Options
// fault-in: the options of clLinkProgram
// workaround: Give the option to clCompileProgram instead.
static void math_options(void) {
  expect_link_option("-cl-denorms-are-zero");
  expect_link_option("-cl-no-signed-zeros");
  expect_link_option("-cl-unsafe-math-optimizations");
  expect_link_option("-cl-finite-math-only");
  expect_link_option("-cl-fast-relaxed-math");
}

// case: sub-group-option
// title: -cl-no-subgroup-ifp
// clause: API, Program Linking Options
// fault-in: the options of clLinkProgram
// workaround: Give the option to clCompileProgram instead.
// needs: opencl_version >= 2.1 and sub_groups
static void sub_group_option(void) {
  expect_link_option("-cl-no-subgroup-ifp");
}

// case: callbacks
// title: the callbacks of clCompileProgram and clLinkProgram
typedef struct {
  volatile int calls;
  cl_program volatile program;
} Notice;

static void CL_CALLBACK on_finished(cl_program program, void *user_data) {
  Notice *notice = user_data;
  notice->program = program;
  notice->calls = 1;
}

static void await_notice(cl_program program, const Notice *notice) {
  await_build(program, &notice->calls);
  if (notice->program == NULL) {
    WRONG(.subject = "the callback's program", .expected = "one", .seen = "NULL");
  }
}

static void callbacks(void) {
  static Notice of_compile;
  static Notice of_link;
  cl_program inputs[2];
  inputs[0] = caller();
  inputs[1] = program_of(plus_source);

  TRYING("clCompileProgram");
  of_compile.calls = 0;
  CHECK(clCompileProgram(inputs[1], 1, &device, "", 0, NULL, NULL, on_finished, &of_compile));
  await_notice(inputs[1], &of_compile);

  TRYING("clLinkProgram");
  of_link.calls = 0;
  cl_program program =
      clLinkProgram(context, 1, &device, "", 2, inputs, on_finished, &of_link, &error);
  CHECK(error);
  await_notice(program, &of_link);
  expect_program_adds(program, 7);
}
