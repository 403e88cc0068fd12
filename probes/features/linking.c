// probe: linking
// about: Compiles and links in separate steps, with headers, libraries and each link option.
// clause: API, Separate Compilation and Linking of Programs
// deep: yes
// after: linking/objects
// impact: edge
// needs: opencl_version >= 1.2 and CL_DEVICE_LINKER_AVAILABLE

static cl_program compiled(const char *text) {
  cl_program made = program_of(text);
  return CHECK(clCompileProgram(made, 1, &device, "", 0, NULL, NULL, NULL, NULL)), made;
}

static cl_program caller(void) {
  static cl_program made;
  return made ? made : (made = compiled("uint plus(uint); __kernel void add(__global uint *w) { w[get_global_id(0)] = plus(w[get_global_id(0)]); }"));
}

static cl_program callee(void) {
  static cl_program made;
  return made ? made : (made = compiled("uint plus(uint n) { return n + 7; }"));
}

static cl_program linked(const char *options, cl_program first, cl_program second) {
  cl_program made = clLinkProgram(context, 1, &device, options, second ? 2 : 1, (cl_program[]){first, second}, NULL, NULL, &error);
  return CHECK(error), made;
}

static void expect_adds(cl_program program, cl_uint step) { use_kernel(program, "add"), expect_kernel_adds(step); }

static void link_with(const char *options) {
  cl_program both[] = {caller(), callee()};
  cl_program made = clLinkProgram(context, 1, &device, options, 2, both, NULL, NULL, &error);
  error ? (void)WRONG("%s: expected CL_SUCCESS, got %d\n", options, error) : use_kernel(made, "add");
}

// case: objects
// title: two objects
static void objects(void) { expect_adds(linked(NULL, caller(), callee()), 7); }

// case: library
// title: an object and a library
// clause: API, Library Linking Options
static void library(void) { expect_adds(linked("", caller(), linked("-create-library", callee(), NULL)), 7); }

// case: libraries-only
// title: a library made of a library that has the kernel
// clause: API, Library Linking Options
// after: linking/library
static void libraries_only(void) {
  cl_program first = linked("-create-library -enable-link-options", caller(), NULL);
  expect_adds(linked("", linked("-create-library", first, callee()), NULL), 7);
}

// case: binary-types
// title: CL_PROGRAM_BINARY_TYPE after each step
// clause: API, Program Object Queries
static void binary_types(void) {
  cl_program steps[] = {program_of("\n"), callee(), linked("-create-library", callee(), NULL), linked("", caller(), callee())};
  const char *names[] = {"a source", "an object", "a library", "an executable"};
  const cl_program_binary_type wanted[] = {CL_PROGRAM_BINARY_TYPE_NONE, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
      CL_PROGRAM_BINARY_TYPE_LIBRARY, CL_PROGRAM_BINARY_TYPE_EXECUTABLE};
  for (int i = 0; i < 4; i++) {
    TRYING("%s", names[i]), EXPECT(cl_program_binary_type, wanted[i], clGetProgramBuildInfo, steps[i], device, CL_PROGRAM_BINARY_TYPE);
    EXPECT(cl_build_status, i ? CL_BUILD_SUCCESS : CL_BUILD_NONE, clGetProgramBuildInfo, steps[i], device, CL_PROGRAM_BUILD_STATUS);
  }
}

// case: object-binary
// title: objects reloaded from their binaries
static void object_binary(void) { expect_adds(linked("", reloaded(caller()), reloaded(callee())), 7); }

// case: library-binary
// title: a library reloaded from its binary
// after: linking/library
static void library_binary(void) { expect_adds(linked("", caller(), reloaded(linked("-create-library", callee(), NULL))), 7); }

// case: executable-binary
// title: a linked program reloaded from its binary
static void executable_binary(void) {
  cl_program again = reloaded(linked("", caller(), callee()));
  CHECK(clBuildProgram(again, 1, &device, NULL, NULL, NULL)), expect_adds(again, 7);
}

// case: linkage
// title: an extern table, and a static function of the same name in each object
// clause: OpenCL C, Storage-Class Specifiers
// needs: opencl_c_version >= 1.2
static void linkage(void) {
  cl_program user = compiled("extern __constant uint table[2]; uint theirs(void); static uint own(void) { return 100; }\n"
      "__kernel void add(__global uint *words) { words[get_global_id(0)] += table[1] + own() + theirs(); }");
  cl_program owner = compiled("__constant uint table[2] = {1, 2}; static uint own(void) { return 30; } uint theirs(void) { return own(); }");
  expect_adds(linked("", user, owner), 132);
}

// case: headers
// title: an embedded header
static void header(void) {
  cl_program text = program_of("#define STEP 4\n");
  cl_program program = program_of("#include \"step.h\"\n__kernel void add(__global uint *words) { words[get_global_id(0)] += STEP; }");
  CHECK(clCompileProgram(program, 1, &device, "", 1, &text, (const char *[]){"step.h"}, NULL, NULL)), expect_adds(linked("", program, NULL), 4);
}

// case: nested-headers
// title: an embedded header in angle brackets, which includes one in a folder
// after: linking/headers
static void nested_headers(void) {
  cl_program texts[] = {program_of("#include \"in/two.h\"\n#define ONE 1\n"), program_of("#define TWO 20\n")};
  cl_program program = program_of("#include <one.h>\n__kernel void add(__global uint *words) { words[get_global_id(0)] += ONE + TWO + MORE; }");
  CHECK(clCompileProgram(program, 0, NULL, "-D MORE=300", 2, texts, (const char *[]){"one.h", "in/two.h"}, NULL, NULL));
  program = clLinkProgram(context, 0, NULL, NULL, 1, &program, NULL, NULL, &error), CHECK(error), expect_adds(program, 321);
}

// case: headers-of-one-name
// title: the first of two embedded headers with one name
// after: linking/headers
static void headers_of_one_name(void) {
  cl_program texts[] = {program_of("#define WHICH 1\n"), program_of("#define WHICH 2\n")};
  cl_program program = program_of("#include \"same.h\"\n__kernel void add(__global uint *words) { words[get_global_id(0)] += WHICH; }");
  CHECK(clCompileProgram(program, 1, &device, "", 2, texts, (const char *[]){"same.h", "same.h"}, NULL, NULL));
  expect_adds(linked("", program, NULL), 1);
}

// case: missing-function
// title: a link that lacks a function
static void missing_function(void) {
  cl_program alone = caller();
  clLinkProgram(context, 1, &device, "", 1, &alone, NULL, NULL, &error);
  if (error != CL_LINK_PROGRAM_FAILURE) FAIL("clLinkProgram: expected CL_LINK_PROGRAM_FAILURE (-17), got %d\n", error);
}

// case: math-options
// title: each maths option
// clause: API, Program Linking Options
// workaround: Give the option to clCompileProgram instead.
static void math_options(void) {
  link_with("-cl-denorms-are-zero"), link_with("-cl-no-signed-zeros"), link_with("-cl-unsafe-math-optimizations");
  link_with("-cl-finite-math-only"), link_with("-cl-fast-relaxed-math");
}

// case: sub-group-option
// title: -cl-no-subgroup-ifp
// clause: API, Program Linking Options
// needs: opencl_version >= 2.1 and sub_groups
static void sub_group_option(void) { link_with("-cl-no-subgroup-ifp"); }

// case: callbacks
// title: the callbacks of clCompileProgram and clLinkProgram
static void CL_CALLBACK finished(cl_program program, void *called) { *(volatile int *)called = program ? 1 : 2; }
static void callbacks(void) {
  static int called[2];
  cl_program both[] = {caller(), program_of("uint plus(uint n) { return n + 7; }")};
  called[0] = called[1] = 0;
  TRYING("clCompileProgram"), CHECK(clCompileProgram(both[1], 1, &device, "", 0, NULL, NULL, finished, called)), await_build(both[1], called);
  TRYING("clLinkProgram");
  cl_program made = clLinkProgram(context, 1, &device, "", 2, both, finished, called + 1, &error);
  CHECK(error), await_build(made, called + 1), expect_adds(made, 7);
  if (called[0] + called[1] != 2) FAIL("a callback's program: expected one, got NULL\n");
}
