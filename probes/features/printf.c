// probe: printf
// about: From OpenCL C 1.2: has a kernel print a line, and reads it from standard output.
// fault-in: printf
// workaround: Write the values to a buffer, and print them on the host.

// case: one-line
// title: one line
// clause: OpenCL C, printf
// impact: edge
// needs: opencl_c_version >= 1.2
// source: __kernel void print(uint n) {
// source:   printf("clprobe %u %s %x\n", n, "and", n ^ 0xffffU);
// source: }
static void one_line(void) {
  CHECK(clSetKernelArg(kernel, 0, sizeof seed, &seed));
  const char *output = printed_by(1);
  const char *expected = as_text("clprobe %u and %x", seed, seed ^ 0xffffU);
  if (strstr(output, expected) == NULL) {
    WRONG(.subject = "the output", .expected = quoted_line(expected), .seen = quoted_line(output));
  }
}

// The argument `zero` keeps every value from the compiler. No value needs rounding at a tie, and
// none is printed in a form that the implementation may choose.
// probe: printf-formats
// about: Has kernels print with each conversion, flag, length modifier and vector width, and checks
//   the text and printf's result.
// clause: OpenCL C, printf Format String
// fault-in: printf
// workaround: Keep to plain conversions such as %d and %f, or print on the host.
// deep: yes
// after: printf/one-line
// impact: edge
// needs: opencl_c_version >= 1.2

static const char *output_for(size_t items) {
  const cl_int zero = 0;
  CHECK(clSetKernelArg(kernel, 0, sizeof zero, &zero));
  return printed_by(items);
}

// The output must have the line "LABEL=VALUES".
static void expect_line(const char *output, const char *label, const char *values) {
  const char *line = strstr(output, as_text("%s=", label));
  const char *expected = as_text("\"%s=%s\"", label, values);
  const char *seen = quoted_line(line != NULL ? line : "");
  if (strcmp(seen, expected) != 0) {
    WRONG(.subject = label, .expected = expected, .seen = seen);
  }
}

// case: integers
// source: __kernel void print_integers(int zero) {
// source:   printf("signed=%d %i %d\n", zero - 42, zero + 7, zero + INT_MIN);
// source:   printf("unsigned=%u %o %x %X\n", zero + UINT_MAX, zero + 8u, zero + 0xabcu,
// source:          zero + 0xabcu);
// source:   printf("narrow=%hhd %hhu %hd %hu %hhx\n", zero + 0x1ff, zero + 0x1ff, zero + 0x1ffff,
// source:          zero + 0x1ffff, (char)(zero - 2));
// source: }
static void integers(void) {
  const char *output = output_for(1);
  expect_line(output, "signed", "-42 7 -2147483648");
  expect_line(output, "unsigned", "4294967295 10 abc ABC");
  expect_line(output, "narrow", "-1 255 -1 65535 fe");
}

// case: longs
// needs: int64
// source: __kernel void print_longs(int zero) {
// source:   printf("longs=%d %ld %lu %lx %d\n", zero + 1, zero + LONG_MIN, zero + ULONG_MAX,
// source:          zero + 0x123456789abUL, zero + 2);
// source: }
static void longs(void) {
  const char *output = output_for(1);
  expect_line(output, "longs", "1 -9223372036854775808 18446744073709551615 123456789ab 2");
}

// case: flags
// title: flags, widths and precisions of integers
// source: __kernel void print_flags(int zero) {
// source:   printf("widths=[%5d] [%-5d] [%05d] [%-05d] [%1d]\n", zero + 42, zero + 42, zero - 42,
// source:          zero + 42, zero + 123);
// source:   printf("signs=[%+d] [% d] [%+ d] [%+d]\n", zero + 1, zero + 1, zero + 1, zero - 1);
// source:   printf("alternative=[%#o] [%#x] [%#X] [%#x] [%#06x]\n", zero + 8, zero + 255,
// source:          zero + 255, zero, zero + 255);
// source:   printf("precisions=[%.4d] [%6.3d] [%06.3d] [%.0d] [%-6.3x]\n", zero + 42, zero - 42,
// source:          zero + 42, zero, zero + 10);
// source: }
static void flags(void) {
  const char *output = output_for(1);
  expect_line(output, "widths", "[   42] [42   ] [-0042] [42   ] [123]");
  expect_line(output, "signs", "[+1] [ 1] [+1] [-1]");
  expect_line(output, "alternative", "[010] [0xff] [0XFF] [0] [0x00ff]");
  expect_line(output, "precisions", "[0042] [  -042] [   042] [] [00a   ]");
}

// case: floats
// source: __kernel void print_floats(int zero) {
// source:   printf("fixed=%f %.2f %.0f %F %f\n", zero + 1.5f, zero + 0.876f, zero + 2.75f,
// source:          zero - 0.25f, zero + 1e10f);
// source:   printf("exponent=%e %.2E %.0e %e\n", zero + 1234.5f, zero + 0.0078125f, zero + 256.f,
// source:          zero + 0.f);
// source:   printf("general=%g %g %G %.3g %g\n", zero + 100.f, zero + 0x1p-20f, zero + 1e10f,
// source:          zero + 3.14159f, zero + 0.5f);
// source:   printf("padded=[%8.2f] [%-8.2f] [%08.2f] [%+.1f] [% .1f] [%#.0f] [%#g]\n", zero + 1.5f,
// source:          zero + 1.5f, zero - 1.5f, zero + 1.f, zero + 1.f, zero + 3.f, zero + 2.f);
// source: }
static void floats(void) {
  const char *output = output_for(1);
  expect_line(output, "fixed", "1.500000 0.88 3 -0.250000 10000000000.000000");
  expect_line(output, "exponent", "1.234500e+03 7.81E-03 3e+02 0.000000e+00");
  expect_line(output, "general", "100 9.53674e-07 1E+10 3.14 0.5");
  expect_line(output, "padded", "[    1.50] [1.50    ] [-0001.50] [+1.0] [ 1.0] [3.] [2.00000]");
}

// case: special-floats
// title: hexadecimal floats, infinities, NaN and a negative zero
// needs: CL_DEVICE_SINGLE_FP_CONFIG & CL_FP_INF_NAN
// source: __kernel void print_specials(int zero) {
// source:   printf("%a %A %f %F %f %.1f end\n", zero + 0x1.234p5f, zero - 0.75f, zero + INFINITY,
// source:          zero - INFINITY, zero + NAN, as_float(zero + INT_MIN));
// source: }
static int starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

// An implementation has some choice in each of these forms but the last.
static void special_floats(void) {
  char seen[6][40] = {""};
  sscanf(output_for(1), "%39s %39s %39s %39s %39s %39s", seen[0], seen[1], seen[2], seen[3],
         seen[4], seen[5]);
  if (!starts_with(seen[0], "0x") || strtod(seen[0], NULL) != 0x1.234p5) {
    WRONG(.subject = "%a", .expected = "0x1.234p+5", .seen = seen[0]);
  }
  if (!starts_with(seen[1], "-0X") || strtod(seen[1], NULL) != -0.75) {
    WRONG(.subject = "%A", .expected = "-0X1.8P-1", .seen = seen[1]);
  }
  if (!starts_with(seen[2], "inf") || !starts_with(seen[3], "-INF")) {
    WRONG(.subject = "infinities", .expected = "inf -INF",
          .seen = as_text("%s %s", seen[2], seen[3]));
  }
  if (strstr(seen[4], "nan") == NULL) {
    WRONG(.subject = "NaN", .expected = "nan", .seen = seen[4]);
  }
  if (strcmp(seen[5], "-0.0") != 0) {
    WRONG(.subject = "a negative zero", .expected = "-0.0", .seen = seen[5]);
  }
}

// case: doubles
// needs: cl_khr_fp64
// source: #pragma OPENCL EXTENSION cl_khr_fp64 : enable
// source: __kernel void print_doubles(int zero) {
// source:   printf("doubles=%d %.12f %e %d\n", zero + 1, zero + 1.000000000123, zero + 1e300,
// source:          zero + 2);
// source: }
static void doubles(void) {
  const char *output = output_for(1);
  expect_line(output, "doubles", "1 1.000000000123 1.000000e+300 2");
}

// case: text
// title: characters, strings and a format without conversions
// source: __kernel void print_text(int zero) {
// source:   printf("characters=%c[%3c][%-3c]\n", zero + 'a', zero + 'b', zero + 'c');
// source:   printf("plain=100%% \"sure\"\t\\\n");
// source:   printf("strings=%s[%6s][%-6s][%.2s][%s][%s]\n", "one", "two", "six", "ten", "", "%d");
// source:   printf("pieces=");
// source:   printf("%d", zero);
// source:   printf("%s\n", "!");
// source: }
static void text_only(void) {
  const char *output = output_for(1);
  expect_line(output, "characters", "a[  b][c  ]");
  expect_line(output, "plain", "100% \"sure\"\t\\");
  expect_line(output, "strings", "one[   two][six   ][te][][%d]");
  expect_line(output, "pieces", "0!");
}

// case: work-items
// title: 26 work-items
// source: __kernel void print_letters(int zero) {
// source:   printf("%c", (int)get_global_id(0) + zero + 'a');
// source: }

// Different work-items' output may be mixed, so each prints one letter.
static void work_items(void) {
  const char *output = output_for(26);
  for (int letter = 'a'; letter <= 'z'; letter++) {
    if (strchr(output, letter) == NULL) {
      FAIL(.subject = "the output", .expected = "each letter",
           .seen = as_text("\"%.60s\"", output));
    }
  }
}

// case: result
// title: printf's result
// clause: OpenCL C, printf
// fault-in: the result of printf
// workaround: Do not test what printf returns.
// wrong-means: other
// source: __kernel void print_result(int zero, __global int *out) {
// source:   out[0] = printf("%d\n", zero);
// source:   out[1] = printf("plain\n");
// source: }
static void result(void) {
  cl_mem out = buffer_from(9);
  set_memory_argument(1, out);
  output_for(1);
  read_words(out);
  expect_number("the results, with a conversion", 0, (cl_int)words[0]);
  expect_number("the results, without a conversion", 0, (cl_int)words[1]);
}

// case: short-vectors
// title: vectors of 2 and 3 chars and shorts
// fault-in: printf of vectors
// workaround: Print each lane as a scalar.
// source: __kernel void print_short_vectors(int zero) {
// source:   printf("mixed=%v2hhx %v3hd %d\n", (uchar2)(zero + 250, 251), (short3)(zero - 1, 2, 3),
// source:          zero + 7);
// source:   printf("chars=%v3hhd %d\n", (char3)(zero - 1, 2, 3), zero + 7);
// source:   printf("shorts=%v2hu %d\n", (ushort2)(zero + 65535, 2), zero + 7);
// source: }
static void short_vectors(void) {
  const char *output = output_for(1);
  expect_line(output, "mixed", "fa,fb -1,2,3 7");
  expect_line(output, "chars", "-1,2,3 7");
  expect_line(output, "shorts", "65535,2 7");
}

// A driver that lays out wider vectors wrongly may read them from a misaligned address.
// case: vectors-of-4
// title: vectors of 4, and of 2 ints and floats
// fault-in: printf of vectors
// workaround: Print each lane as a scalar.
// after: printf-formats/short-vectors
// risky: yes
// source: __kernel void print_fours(int zero) {
// source:   int4 lanes = (int4)(-1, 2, 3, 4) + zero;
// source:   printf("chars=%#v4hhx %d\n", convert_uchar4(lanes), zero);
// source:   printf("shorts=%v4hd %d\n", convert_short4(lanes), zero);
// source:   printf("ints=%3v2hld %v4hlx %d\n", lanes.lo, as_uint4(lanes), zero);
// source:   printf("floats=%.1v2hlf %.0v4hle %d\n", convert_float2(lanes.lo),
// source:          convert_float4(lanes), zero);
// source: }
static void vectors_of_4(void) {
  const char *output = output_for(1);
  expect_line(output, "chars", "0xff,0x2,0x3,0x4 0");
  expect_line(output, "shorts", "-1,2,3,4 0");
  expect_line(output, "ints", " -1,  2 ffffffff,2,3,4 0");
  expect_line(output, "floats", "-1.0,2.0 -1e+00,2e+00,3e+00,4e+00 0");
}

// case: vectors-of-3
// title: vectors of 3 ints and floats, between other arguments
// fault-in: printf of vectors
// workaround: Print each lane as a scalar.
// after: printf-formats/short-vectors
// risky: yes
// source: __kernel void print_threes(int zero) {
// source:   printf("ints=%d %v3hld %d\n", zero + 6, (int3)(zero - 1, 2, 3), zero + 7);
// source:   printf("floats=%v3hlg %d\n", (float3)(zero - 1, 2, 3), zero + 7);
// source: }
static void vectors_of_3(void) {
  const char *output = output_for(1);
  expect_line(output, "ints", "6 -1,2,3 7");
  expect_line(output, "floats", "-1,2,3 7");
}

// case: wide-vectors
// title: vectors of 8 and 16
// fault-in: printf of vectors
// workaround: Print each lane as a scalar.
// after: printf-formats/short-vectors
// risky: yes
// source: __kernel void print_wide_vectors(int zero) {
// source:   int16 lanes = (int16)(-1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16) + zero;
// source:   printf("chars=%v8hhu %v16hhd %d\n", convert_uchar8(lanes.lo), convert_char16(lanes),
// source:          zero);
// source:   printf("shorts=%v8hu %v16hd %d\n", convert_ushort8(lanes.lo), convert_short16(lanes),
// source:          zero);
// source:   printf("ints=%v8hli %v16hld %d\n", lanes.lo, lanes, zero);
// source:   printf("floats=%v8hlg %v16hlg %d\n", convert_float8(lanes.lo), convert_float16(lanes),
// source:          zero);
// source: }
static void wide_vectors(void) {
  const char *output = output_for(1);
  expect_line(output, "chars", "255,2,3,4,5,6,7,8 -1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16 0");
  expect_line(output, "shorts", "65535,2,3,4,5,6,7,8 -1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16 0");
  expect_line(output, "ints", "-1,2,3,4,5,6,7,8 -1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16 0");
  expect_line(output, "floats", "-1,2,3,4,5,6,7,8 -1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16 0");
}

// case: long-vectors
// fault-in: printf of vectors
// workaround: Print each lane as a scalar.
// after: printf-formats/short-vectors
// risky: yes
// needs: int64
// source: __kernel void print_long_vectors(int zero) {
// source:   long8 lanes = (long8)(-0x100000000L, 2, 3, 4, 5, 6, 7, 8) + zero;
// source:   printf("longs=%v2ld %v4lx %v8ld %d\n", lanes.s01, as_ulong4(lanes.lo), lanes, zero);
// source: }
static void long_vectors(void) {
  const char *output = output_for(1);
  expect_line(output, "longs", "-4294967296,2 ffffffff00000000,2,3,4 -4294967296,2,3,4,5,6,7,8 0");
}

// case: double-vectors
// fault-in: printf of vectors
// workaround: Print each lane as a scalar.
// after: printf-formats/short-vectors
// risky: yes
// needs: cl_khr_fp64
// source: #pragma OPENCL EXTENSION cl_khr_fp64 : enable
// source: __kernel void print_double_vectors(int zero) {
// source:   printf("doubles=%.10v2lf %d\n", (double2)(zero + 1.0000000001, -2), zero + 3);
// source: }
static void double_vectors(void) {
  const char *output = output_for(1);
  expect_line(output, "doubles", "1.0000000001,-2.0000000000 3");
}

// case: halves
// after: printf-formats/short-vectors
// risky: yes
// needs: cl_khr_fp16
// source: #pragma OPENCL EXTENSION cl_khr_fp16 : enable
// source: __kernel void print_halves(int zero) {
// source:   printf("halves=%.2f %.2v4hf %d\n", (half)(zero + 1.5f),
// source:          convert_half4((float4)(zero + .25f, -2, 3, 4)), zero);
// source: }
static void halves(void) {
  const char *output = output_for(1);
  expect_line(output, "halves", "1.50 0.25,-2.00,3.00,4.00 0");
}
