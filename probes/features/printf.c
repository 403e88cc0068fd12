// probe: printf
// about: From OpenCL C 1.2: has a kernel print a line, and reads it from standard output.

// case: one-line
// title: one line
// clause: OpenCL C, printf
// impact: edge
// needs: opencl_c_version >= 1.2
// source: __kernel void print(uint n) { printf("clprobe %u %s %x\n", n, "and", n ^ 0xffffU); }
static void print(void) {
  error = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL);
  if (error == CL_SUCCESS) error = clFinish(queue);
}
static void one_line(void) {
  char wanted[64];
  sprintf(wanted, "clprobe %u and %x", seed, seed ^ 0xffffu);
  CHECK(clSetKernelArg(kernel, 0, sizeof seed, &seed));
  const char *text = output_of(print);
  CHECK(error);
  if (!strstr(text, wanted)) FAIL("the output: expected \"%s\", got \"%.*s\"\n", wanted, (int)strcspn(text, "\r\n"), text);
}

// The argument z is zero, so that no value is known to the compiler. No value needs rounding at a
// tie, and none is printed in a form that the implementation may choose.
// probe: printf-formats
// about: Has kernels print with each conversion, flag, length modifier and vector width, and checks
//   the text and printf's result.
// clause: OpenCL C, printf Format String
// deep: yes
// after: printf/one-line
// impact: edge
// needs: opencl_c_version >= 1.2

static size_t printers = 1;

static void run_printers(void) {
  error = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &printers, NULL, 0, NULL, NULL);
  if (error == CL_SUCCESS) error = clFinish(queue);
}

static const char *printed_by(size_t items) {
  printers = items, CHECK(clSetKernelArg(kernel, 0, 4, &(cl_int){0}));
  const char *text = output_of(run_printers);
  return CHECK(error), text;
}

static void expect_lines(const char *wanted) { /* each starts with a label and "=" */
  const char *text = printed_by(1);
  for (char line[200], label[32]; sscanf(wanted, "%199[^\n]", line) == 1; wanted += strlen(line) + 1) {
    sprintf(label, "%.*s", (int)strcspn(line, "=") + 1, line);
    const char *got = strstr(text, label) ? strstr(text, label) : "";
    const int length = strcspn(got, "\r\n");
    if (length != (int)strlen(line) || strncmp(got, line, length))
      WRONG("%.*s: expected \"%s\", got \"%.*s\"\n", (int)strlen(label) - 1, label, line, length, got);
  }
}

// case: integers
// source: __kernel void print_integers(int z) {
// source:   printf("signed=%d %i %d\n", z - 42, z + 7, z + INT_MIN), printf("unsigned=%u %o %x %X\n", z + UINT_MAX, z + 8u, z + 0xabcu, z + 0xabcu);
// source:   printf("narrow=%hhd %hhu %hd %hu %hhx\n", z + 0x1ff, z + 0x1ff, z + 0x1ffff, z + 0x1ffff, (char)(z - 2));
// source: }
static void integers(void) { expect_lines("signed=-42 7 -2147483648\nunsigned=4294967295 10 abc ABC\nnarrow=-1 255 -1 65535 fe\n"); }

// case: longs
// needs: int64
// source: __kernel void print_longs(int z) { printf("longs=%d %ld %lu %lx %d\n", z + 1, z + LONG_MIN, z + ULONG_MAX, z + 0x123456789abUL, z + 2); }
static void longs(void) { expect_lines("longs=1 -9223372036854775808 18446744073709551615 123456789ab 2\n"); }

// case: flags
// title: flags, widths and precisions of integers
// source: __kernel void print_flags(int z) {
// source:   printf("widths=[%5d] [%-5d] [%05d] [%-05d] [%1d]\n", z + 42, z + 42, z - 42, z + 42, z + 123);
// source:   printf("signs=[%+d] [% d] [%+ d] [%+d]\n", z + 1, z + 1, z + 1, z - 1);
// source:   printf("alternative=[%#o] [%#x] [%#X] [%#x] [%#06x]\n", z + 8, z + 255, z + 255, z, z + 255);
// source:   printf("precisions=[%.4d] [%6.3d] [%06.3d] [%.0d] [%-6.3x]\n", z + 42, z - 42, z + 42, z, z + 10);
// source: }
static void flags(void) {
  expect_lines("widths=[   42] [42   ] [-0042] [42   ] [123]\nsigns=[+1] [ 1] [+1] [-1]\nalternative=[010] [0xff] [0XFF] [0] [0x00ff]\n"
      "precisions=[0042] [  -042] [   042] [] [00a   ]\n");
}

// case: floats
// source: __kernel void print_floats(int z) {
// source:   printf("fixed=%f %.2f %.0f %F %f\n", z + 1.5f, z + 0.876f, z + 2.75f, z - 0.25f, z + 1e10f);
// source:   printf("exponent=%e %.2E %.0e %e\n", z + 1234.5f, z + 0.0078125f, z + 256.f, z + 0.f);
// source:   printf("general=%g %g %G %.3g %g\n", z + 100.f, z + 0x1p-20f, z + 1e10f, z + 3.14159f, z + 0.5f);
// source:   printf("padded=[%8.2f] [%-8.2f] [%08.2f] [%+.1f] [% .1f] [%#.0f] [%#g]\n", z + 1.5f, z + 1.5f, z - 1.5f, z + 1.f, z + 1.f, z + 3.f, z + 2.f);
// source: }
static void floats(void) {
  expect_lines("fixed=1.500000 0.88 3 -0.250000 10000000000.000000\nexponent=1.234500e+03 7.81E-03 3e+02 0.000000e+00\n"
      "general=100 9.53674e-07 1E+10 3.14 0.5\npadded=[    1.50] [1.50    ] [-0001.50] [+1.0] [ 1.0] [3.] [2.00000]\n");
}

// case: special-floats
// title: hexadecimal floats, infinities, NaN and a negative zero
// needs: CL_DEVICE_SINGLE_FP_CONFIG & CL_FP_INF_NAN
// source: __kernel void print_specials(int z) {
// source:   printf("%a %A %f %F %f %.1f end\n", z + 0x1.234p5f, z - 0.75f, z + INFINITY, z - INFINITY, z + NAN, as_float(z + INT_MIN));
// source: }
static void special_floats(void) {
  char got[6][40] = {""};
  const char *text = printed_by(1);
  sscanf(text, "%39s %39s %39s %39s %39s %39s", got[0], got[1], got[2], got[3], got[4], got[5]);
  if (strncmp(got[0], "0x", 2) || strtod(got[0], NULL) != 0x1.234p5) WRONG("%%a: expected 0x1.234p+5, got %s\n", got[0]);
  if (strncmp(got[1], "-0X", 3) || strtod(got[1], NULL) != -.75) WRONG("%%A: expected -0X1.8P-1, got %s\n", got[1]);
  if (strncmp(got[2], "inf", 3) || strncmp(got[3], "-INF", 4)) WRONG("infinities: expected inf -INF, got %s %s\n", got[2], got[3]);
  if (!strstr(got[4], "nan")) WRONG("NaN: expected nan, got %s\n", got[4]);
  if (strcmp(got[5], "-0.0")) WRONG("a negative zero: expected -0.0, got %s\n", got[5]);
}

// case: doubles
// needs: cl_khr_fp64
// source: #pragma OPENCL EXTENSION cl_khr_fp64 : enable
// source: __kernel void print_doubles(int z) { printf("doubles=%d %.12f %e %d\n", z + 1, z + 1.000000000123, z + 1e300, z + 2); }
static void doubles(void) { expect_lines("doubles=1 1.000000000123 1.000000e+300 2\n"); }

// case: text
// title: characters, strings and a format without conversions
// source: __kernel void print_text(int z) {
// source:   printf("characters=%c[%3c][%-3c]\n", z + 'a', z + 'b', z + 'c'), printf("plain=100%% \"sure\"\t\\\n");
// source:   printf("strings=%s[%6s][%-6s][%.2s][%s][%s]\n", "one", "two", "six", "ten", "", "%d"), printf("pieces="), printf("%d", z), printf("%s\n", "!");
// source: }
static void text_only(void) { expect_lines("characters=a[  b][c  ]\nplain=100% \"sure\"\t\\\nstrings=one[   two][six   ][te][][%d]\npieces=0!\n"); }

// Different work-items' output may be mixed, so each prints one letter.
// case: work-items
// title: 26 work-items
// source: __kernel void print_letters(int z) { printf("%c", (int)get_global_id(0) + z + 'a'); }
static void work_items(void) {
  const char *text = printed_by(26);
  for (char letter = 'a'; letter <= 'z'; letter++)
    if (!strchr(text, letter)) FAIL("the output: expected each letter, got \"%.60s\"\n", text);
}

// case: result
// title: printf's result
// clause: OpenCL C, printf
// source: __kernel void print_result(int z, __global int *out) { out[0] = printf("%d\n", z), out[1] = printf("plain\n"); }
static void result(void) {
  cl_mem out = buffer_from(9);
  CHECK(clSetKernelArg(kernel, 1, sizeof out, &out)), printed_by(1), CHECK(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, 8, words, 0, NULL, NULL));
  if (words[0] || words[1]) FAIL("the results: expected 0 and 0, got %d and %d\n", (int)words[0], (int)words[1]);
}

// case: short-vectors
// title: vectors of 2 and 3 chars and shorts
// source: __kernel void print_short_vectors(int z) {
// source:   printf("mixed=%v2hhx %v3hd %d\n", (uchar2)(z + 250, 251), (short3)(z - 1, 2, 3), z + 7);
// source:   printf("chars=%v3hhd %d\n", (char3)(z - 1, 2, 3), z + 7), printf("shorts=%v2hu %d\n", (ushort2)(z + 65535, 2), z + 7);
// source: }
static void short_vectors(void) { expect_lines("mixed=fa,fb -1,2,3 7\nchars=-1,2,3 7\nshorts=65535,2 7\n"); }

// A driver that lays out wider vectors wrongly may read them from a misaligned address.
// case: vectors-of-4
// title: vectors of 4, and of 2 ints and floats
// after: printf-formats/short-vectors
// risky: yes
// source: __kernel void print_fours(int z) {
// source:   int4 v = (int4)(-1, 2, 3, 4) + z;
// source:   printf("chars=%#v4hhx %d\n", convert_uchar4(v), z), printf("shorts=%v4hd %d\n", convert_short4(v), z);
// source:   printf("ints=%3v2hld %v4hlx %d\n", v.lo, as_uint4(v), z), printf("floats=%.1v2hlf %.0v4hle %d\n", convert_float2(v.lo), convert_float4(v), z);
// source: }
static void vectors_of_4(void) {
  expect_lines("chars=0xff,0x2,0x3,0x4 0\nshorts=-1,2,3,4 0\nints= -1,  2 ffffffff,2,3,4 0\nfloats=-1.0,2.0 -1e+00,2e+00,3e+00,4e+00 0\n");
}

// case: vectors-of-3
// title: vectors of 3 ints and floats, between other arguments
// after: printf-formats/short-vectors
// risky: yes
// source: __kernel void print_threes(int z) {
// source:   printf("ints=%d %v3hld %d\n", z + 6, (int3)(z - 1, 2, 3), z + 7), printf("floats=%v3hlg %d\n", (float3)(z - 1, 2, 3), z + 7);
// source: }
static void vectors_of_3(void) { expect_lines("ints=6 -1,2,3 7\nfloats=-1,2,3 7\n"); }

// case: wide-vectors
// title: vectors of 8 and 16
// after: printf-formats/short-vectors
// risky: yes
// source: __kernel void print_wide_vectors(int z) {
// source:   int16 v = (int16)(-1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16) + z;
// source:   printf("chars=%v8hhu %v16hhd %d\n", convert_uchar8(v.lo), convert_char16(v), z);
// source:   printf("shorts=%v8hu %v16hd %d\n", convert_ushort8(v.lo), convert_short16(v), z);
// source:   printf("ints=%v8hli %v16hld %d\n", v.lo, v, z), printf("floats=%v8hlg %v16hlg %d\n", convert_float8(v.lo), convert_float16(v), z);
// source: }
static void wide_vectors(void) {
  expect_lines("chars=255,2,3,4,5,6,7,8 -1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16 0\nshorts=65535,2,3,4,5,6,7,8 -1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16 0\n"
      "ints=-1,2,3,4,5,6,7,8 -1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16 0\nfloats=-1,2,3,4,5,6,7,8 -1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16 0\n");
}

// case: long-vectors
// after: printf-formats/short-vectors
// risky: yes
// needs: int64
// source: __kernel void print_long_vectors(int z) {
// source:   long8 v = (long8)(-0x100000000L, 2, 3, 4, 5, 6, 7, 8) + z;
// source:   printf("longs=%v2ld %v4lx %v8ld %d\n", v.s01, as_ulong4(v.lo), v, z);
// source: }
static void long_vectors(void) { expect_lines("longs=-4294967296,2 ffffffff00000000,2,3,4 -4294967296,2,3,4,5,6,7,8 0\n"); }

// case: double-vectors
// after: printf-formats/short-vectors
// risky: yes
// needs: cl_khr_fp64
// source: #pragma OPENCL EXTENSION cl_khr_fp64 : enable
// source: __kernel void print_double_vectors(int z) { printf("doubles=%.10v2lf %d\n", (double2)(z + 1.0000000001, -2), z + 3); }
static void double_vectors(void) { expect_lines("doubles=1.0000000001,-2.0000000000 3\n"); }

// case: halves
// after: printf-formats/short-vectors
// risky: yes
// needs: cl_khr_fp16
// source: #pragma OPENCL EXTENSION cl_khr_fp16 : enable
// source: __kernel void print_halves(int z) { printf("halves=%.2f %.2v4hf %d\n", (half)(z + 1.5f), convert_half4((float4)(z + .25f, -2, 3, 4)), z); }
static void halves(void) { expect_lines("halves=1.50 0.25,-2.00,3.00,4.00 0\n"); }
