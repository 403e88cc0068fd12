// OpenCL C itself. Inputs come at run time, so that the compiler cannot work out the answer.

// probe: structs
// about: Passes, returns, copies and lays out structs and unions.
// fault-in: structs and unions in kernels
// workaround: Use separate variables in place of the struct or the union.
// deep: yes
// global: 1

// case: by-value
// title: a struct passed to a function, which changes its copy
// clause: C99 6.5.2.2, Function calls
// fault-in: a struct passed by value
// workaround: In the function, copy the struct to a new variable before you change it.
// value: int 1
// out: int 7 3
// names: callee caller
typedef struct {
  int cells[5];
} Five;
__attribute__((noinline)) int doubled(Five five) {
  five.cells[2] *= 2;
  return five.cells[2] + five.cells[0];
}
__kernel void by_value(int first, __global int *out) {
  Five five;
  for (int i = 0; i < 5; i++) {
    five.cells[i] = first + i;
  }
  out[0] = doubled(five);
  out[1] = five.cells[2];
}

// case: returned
// title: a struct returned from a function
// clause: C99 6.8.6.4, The return statement
// value: int 5
// out: int 5 6 7 8
typedef struct {
  char small;
  struct {
    short middle;
    float4 lanes;
  } inner;
  int last;
} Nested;
__attribute__((noinline)) Nested nested_from(int n) {
  Nested made = {n, {n + 1, (float4)(n + 2)}, n + 3};
  return made;
}
__kernel void returned(int n, __global int *out) {
  Nested got = nested_from(n);
  Nested copy = got;
  out[0] = copy.small;
  out[1] = copy.inner.middle;
  out[2] = copy.inner.lanes.w;
  out[3] = copy.last;
}

// case: padded-argument
// title: a padded struct as a kernel's argument
// clause: API, Setting Kernel Arguments; OpenCL C, Alignment of Types
// fault-in: clSetKernelArg with a struct
// workaround: Pass the struct in a buffer, or pad it with members of your own.
// needs: int64 and opencl_c_version >= 1.1 and CL_DEVICE_ENDIAN_LITTLE
// value: uint 1 0 2 0 0x40003 5 0x80706 0
// out: int 1 2 5 8 32
typedef struct {
  char a;
  long b;
  short3 c;
  char d[3];
} Padded;
__kernel void padded_argument(Padded padded, __global int *out) {
  out[0] = padded.a;
  out[1] = padded.b;
  out[2] = padded.c.z;
  out[3] = padded.d[2];
  out[4] = sizeof padded;
}

// case: changed-argument
// title: a struct argument, which each work-item changes for itself
// clause: C99 6.9.1, Function definitions
// fault-in: a struct passed by value
// workaround: Copy the argument to a new variable before you change it.
// global: 8
// local: 8
// value: int 10 20 30 40
// out: int 10 21 32 43 14 25 36 47
typedef struct {
  int cells[4];
} Four;
__kernel void changed_argument(Four four, __global int *out) {
  int me = get_global_id(0);
  four.cells[me % 4] += me;
  out[me] = four.cells[me % 4];
}

// case: in-memory
// title: padded structs copied through each address space
// clause: OpenCL C, Alignment of Types
// needs: CL_DEVICE_ENDIAN_LITTLE
// in: uint 1 2 3 0 11 12 13 0 21 22 23 0
// value: int 1
// out: int 11 12 13 12
typedef struct __attribute__((aligned(16))) {
  uchar a;
  int b;
  short c;
} Record;
__kernel void in_memory(__global const Record *in, int which, __global int *out) {
  __local Record shared[2];
  Record own[2];
  shared[which] = in[which];
  own[1 - which] = shared[which];
  out[0] = own[0].a;
  out[1] = own[0].b;
  out[2] = own[0].c;
  __global const char *later = (__global const char *)&in[which].c;
  __global const char *earlier = (__global const char *)&in[0].b;
  out[3] = later - earlier - 8;
}

// case: union
// title: a union read as another type
// clause: OpenCL C, Reinterpreting Types Using Unions
// needs: CL_DEVICE_ENDIAN_LITTLE
// value: float 1.5
// out: uint 0x3fc00000 0x3f 0x3fc0 0x40400000
__kernel void in_union(float value, __global uint *out) {
  union {
    float f[2];
    uint u;
    uchar4 bytes;
    ushort4 shorts;
    uint2 pair;
  } mixed;
  mixed.f[0] = value;
  mixed.f[1] = 2 * value;
  out[0] = mixed.u;
  out[1] = mixed.bytes.w;
  out[2] = mixed.shorts.y;
  out[3] = mixed.pair.y;
}

// case: initialisers
// title: designated and partial initialisers
// clause: C99 6.7.8, Initialization
// value: int 3
// out: int 0 3 0 9 0
typedef struct {
  int first;
  int second;
  int rest[20];
} Sparse;
__kernel void initialisers(int n, __global int *out) {
  Sparse sparse = {.second = n, .rest[3] = 9};
  int zeros[40] = {1};
  out[0] = sparse.first;
  out[1] = sparse.second;
  out[2] = sparse.rest[n + 1];
  out[3] = sparse.rest[n];
  out[4] = zeros[10 * n];
}

// probe: pointers
// about: Follows tables of pointers, pointers in structs and pointers chosen at run time.
// fault-in: pointers in kernels
// workaround: Keep indexes in place of pointers, and use the arguments of the kernel directly.
// deep: yes
// impact: edge
// global: 1

// case: constant-table
// title: a constant table of pointers to constants
// clause: C99 6.6, Constant expressions; OpenCL C, __constant (or constant)
// fault-in: __constant tables of pointers
// workaround: Keep indexes in the table, and not pointers.
// risky: yes
// value: int 1
// out: int 4
__constant int first_pair[2] = {1, 2};
__constant int second_pair[2] = {3, 4};
__constant int *__constant pairs[2] = {first_pair, second_pair};
__kernel void constant_table(int n, __global int *out) {
  *out = pairs[n][n];
}

// case: constant-data
// title: constant structs, vectors and strings
// clause: OpenCL C, __constant (or constant)
// value: int 1
// out: int 4 6 8 101
typedef struct {
  char tag;
  int2 pair;
  float scale;
} Entry;
__constant Entry entries[2] = {{1, (int2)(2, 3), 0.5f}, {4, (int2)(5, 6), 8.0f}};
__constant char greeting[] = "hello";
__kernel void constant_data(int n, __global int *out) {
  out[0] = entries[n].tag;
  out[1] = entries[n].pair.y;
  out[2] = entries[n].scale;
  out[3] = greeting[n];
}

// case: private-table
// title: private tables of pointers into each address space
// clause: OpenCL C, Address Space Qualifiers
// in: int 10 11 12
// in: int 20 21 22
// value: int 1
// out: int 21 31 41
__kernel void private_table(__global const int *a, __global const int *b, int n,
                            __global int *out) {
  __local int left[2];
  __local int right[2];
  int x = 40;
  int y = 41;
  __global const int *globals[2] = {a, b};
  __local int *locals[2] = {left, right};
  int *privates[2] = {&x, &y};
  left[1] = 30;
  right[1] = 31;
  out[0] = globals[n][n];
  out[1] = locals[n][n];
  out[2] = *privates[n];
}

// case: in-struct
// title: a pointer in a struct, and a pointer to it
// clause: C99 6.5.3.2, Address and indirection operators
// in: int[8] from 10
// value: int 3
// out: int 13 3 1
typedef struct {
  __global const int *at;
  int left;
} Cursor;
__attribute__((noinline)) void advance(__global const int **at) {
  ++*at;
}
__kernel void in_struct(__global const int *in, int steps, __global int *out) {
  Cursor cursor = {in, steps};
  while (cursor.left-- > 0) {
    advance(&cursor.at);
  }
  out[0] = *cursor.at;
  out[1] = cursor.at - in;
  out[2] = cursor.at > in;
}

// case: as-integer
// title: a pointer turned into an integer and back
// clause: OpenCL C, Built-in Scalar Data Types: uintptr_t
// in: int[8] from 10
// value: int 8
// out: int 12 {CL_DEVICE_ADDRESS_BITS}
__kernel void as_integer(__global const int *in, int bytes, __global int *out) {
  out[0] = *(__global const int *)((uintptr_t)in + bytes);
  out[1] = 8 * sizeof(size_t);
}

// case: narrow-stores
// title: neighbours storing single bytes and shorts
// clause: OpenCL C, Byte-Addressable Storage
// fault-in: stores of char and short
// workaround: Have one work-item store each whole word.
// needs: cl_khr_byte_addressable_store or opencl_c_version >= 1.1
// global: 32
// local: 32
// out: uchar[32] from 1
// out: ushort[32] from 2
__kernel void narrow_stores(__global uchar *bytes, __global ushort *shorts) {
  __local uchar shared[32];
  uint me = get_local_id(0);
  shared[31 - me] = 32 - me;
  barrier(CLK_LOCAL_MEM_FENCE);
  bytes[me] = shared[me];
  shorts[me] = me + 2;
}

// case: second-results
// title: a math function's second result in global and local memory
// clause: OpenCL C, Math Functions
// fault-in: math functions with a second result
// workaround: Give the function a pointer to a private variable, or work the second result out
//   yourself.
// value: float 10.25
// out: float 10 10 0.5
// out: int 4
__kernel void second_results(float x, __global float *out, __global int *exponent) {
  __local float whole;
  frexp(x, exponent);
  out[2] = modf(x, out) + fract(x, &whole);
  out[1] = whole;
}

// case: named-spaces
// title: to_global, to_local and to_private
// clause: OpenCL C, Address Space Qualifier Functions
// needs: latest_c_version == 200 or __opencl_c_generic_address_space
// options: {latest_c}
// value: int 0
// out: int 1 1 1
__kernel void named_spaces(int first, __global int *out) {
  __local int shared;
  int own;
  int *places[3] = {out, &shared, &own};
  out[0] = to_global(places[first]) == out;
  out[1] = to_local(places[first + 1]) == &shared;
  out[2] = to_private(places[first + 2]) == &own;
}

// case: program-scope
// title: program-scope variables, with a pointer among them
// clause: OpenCL C, Usage for Declaration Scopes and Variable Types
// needs: latest_c_version == 200 or __opencl_c_program_scope_global_variables
// options: {latest_c}
// value: int 1
// out: int 0 6 7
__global int untouched[4];
__global int given[2] = {5, 6};
__global int *__global second_given = &given[1];
__kernel void program_scope(int n, __global int *out) {
  static __global int kept = 7;
  out[0] = untouched[n];
  out[1] = second_given[n - 1];
  out[2] = kept;
}

// probe: vectors
// about: Checks swizzles, vector operators, reinterpretation and the functions that mix a vector
//   with a scalar.
// fault-in: vector expressions
// workaround: Write the expression for each lane, on scalars.
// deep: yes
// clause: OpenCL C, Vector Components; OpenCL C, Operators
// impact: edge
// needs: opencl_c_version >= 1.1
// row: swizzle; int4 a = 1 2 3 4; (int8)(a.wzyx, a.xxy, a.s3); int8 4 3 2 1 1 1 2 4
// row: halves; short16 a = 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15;
//   (short8)(a.hi.lo.odd, a.even.hi.even, a.sFa, a.lo.s70); short8 9 11 8 12 15 10 7 0
// row: assigned; float4 a = 1 2 3 4; (a.wx = a.xw, a.odd += 10, a.z += 1, a); float4 4 12 4 11
// row: three-lanes; uchar3 a = 1 2 3; (uchar4)(a.lo, a.hi.x, (uchar)(sizeof a + vec_step(a)));
//   uchar4 1 2 3 8
// row: compared; float4 a = 1 2 3 4, float4 b = 4 2 1 4; (a < b) + 2 * (a == b) + 4 * (a >= b);
//   int4 -1 -6 -4 -6
// row: compared-narrow; uchar4 a = 1 200 3 4, uchar4 b = 4 2 3 0; a > b; char4 0 -1 0 -1
// row: logical; int4 a = 0 5 0 -2, int4 b = 0 0 7 1; (a && b) + 2 * (a || b) + 4 * !a;
//   int4 -4 -2 -6 -3
// row: logical-float; float4 a = 0 0.5 -0 2, float4 b = 1 1 1 0; (a && b) + 2 * !a; int4 -2 -1 -2 0
// needs: opencl_c_version >= 1.2
// row: conditional; int4 a = -1 1 0 -8, float4 b = 1 2 3 4; a ? b : -b; float4 1 -2 -3 4
// row: unary; long2 a = 5 -9; (++a, ~a - -a + a); long2 5 -9
// row: widened; uchar4 a = 250 1 2 3, uint b = 10; a + (uchar)b; uchar4 4 11 12 13
// row: from-bool; int a = 7; (int2)(bool)a; int2 -1 -1
// clause: OpenCL C, Explicit Casts
// row: reinterpreted; float4 a = 1 -2 0 0.5; as_uint4(a) + (uint)(as_float(0x40000000) == 2);
//   uint4 0x3f800001 0xc0000001 1 0x3f000001
// clause: OpenCL C, Reinterpreting Types Using as_type() and as_typen()
// row: bitselect-float; float2 a = 1 -2, float2 b = -3 4; bitselect(a, b, (float2)-0.0f);
//   float2 -1 2
// clause: OpenCL C, Relational Functions
// row: nan; uint2 a = 0 5; isnan(nan(a)) + isnan(nan(a.y)) * 3; int2 2 2
// clause: OpenCL C, Math Functions
// row: with-scalar-$NAME; float4 a = -2 0.5 2 8, float b = 1; $CALL; float4 $WANT
// for: NAME CALL WANT = fmax fmax(a,b) 1 1 2 8 | fmin fmin(a,b) -2 0.5 1 1 | max max(a,b) 1 1 2 8
//   | min min(a,b) -2 0.5 1 1
//   | clamp clamp(a,b,4*b) 1 1 2 4 | step step(b,a) 0 0 1 1 | ldexp ldexp(a,(int)b) -4 1 4 16
//   | mix rint(mix(a,5*a,b/4)) -4 1 4 16 | smoothstep rint(4*smoothstep(b,3*b,a))+1 1 1 3 5
// clause: OpenCL C, Math Functions; OpenCL C, Common Functions
// fault-in: functions of a vector and a scalar
// workaround: Widen the scalar to a vector yourself, as in `max(a, (float4)b)`.
// row: with-integer-$NAME; short4 a = -2 0 2 8, int b = 1; $CALL; short4 $WANT
// for: NAME CALL WANT = max max(a,(short)b) 1 1 2 8 | min min(a,(short)b) -2 0 1 1
//   | clamp clamp(a,(short)b,(short)4) 1 1 2 4
// clause: OpenCL C, Integer Functions
// fault-in: functions of a vector and a scalar
// workaround: Widen the scalar to a vector yourself, as in `max(a, (short4)b)`.

// probe: language-constants
// about: Checks the values of the predefined limits and mathematical constants.
// fault-in: predefined constants
// workaround: Write the number in place of its macro.
// deep: yes
// clause: OpenCL C, Floating-point Macros and Pragmas; OpenCL C, Integer Macros
// impact: edge
// row: float-limits; ; (float4)(FLT_MAX, FLT_MIN, FLT_EPSILON, MAXFLOAT);
//   float4 0x1.fffffep127 0x1p-126 0x1p-23 0x1.fffffep127
// row: float-digits; ; (int8)(FLT_DIG, FLT_MANT_DIG, FLT_MAX_10_EXP, FLT_MAX_EXP, FLT_MIN_10_EXP,
//   FLT_MIN_EXP, FLT_RADIX, CHAR_BIT); int8 6 24 38 128 -37 -125 2 8
// row: float-constants; ; (float8)(M_E_F, M_LOG2E_F, M_LN2_F, M_LN10_F, M_PI_F, M_1_PI_F,
//   M_SQRT2_F, M_2_SQRTPI_F);
//   float8 2.718281828 1.442695041 0.693147181 2.302585093 3.141592654 0.318309886 1.414213562
//   1.128379167
// needs: opencl_c_version >= 1.1
// row: double-constants; ; (double4)(DBL_MAX, DBL_EPSILON, M_E, M_PI);
//   double4 0x1.fffffffffffffp1023 0x1p-52 2.718281828459045235 3.141592653589793238
// row: half-limits; ; (half4)(HALF_MAX, HALF_MIN, HALF_EPSILON, M_PI_H);
//   half4 65504 0x1p-14 0x1p-10 3.140625
// row: integer-limits; ; (int8)(CHAR_MIN, CHAR_MAX, UCHAR_MAX, SHRT_MIN, SHRT_MAX, USHRT_MAX,
//   INT_MIN, INT_MAX); int8 -128 127 255 -32768 32767 65535 -2147483648 2147483647
// row: long-limits; ; (ulong4)((ulong)UINT_MAX, (ulong)LONG_MAX, (ulong)LONG_MIN, ULONG_MAX);
//   ulong4 0xffffffff 0x7fffffffffffffff 0x8000000000000000 0xffffffffffffffff
// row: ilogb; float a = 0; ilogb(a) == FP_ILOGB0 && ilogb(a + NAN) == FP_ILOGBNAN; int 1
// needs: CL_DEVICE_SINGLE_FP_CONFIG & CL_FP_INF_NAN
// row: version; ; __OPENCL_VERSION__; int {opencl_version}
// clause: OpenCL C, Preprocessor Directives and Macros
// impact: cosmetic

// probe: control-flow
// about: Runs branches and loops that differ between work-items, and barriers among them.
// fault-in: switch, goto and calls of kernels
// workaround: Write that part with if, plain loops and ordinary functions.
// deep: yes
// global: 8
// local: 8

// case: switch
// title: a switch that falls through
// clause: C99 6.8.4.2, The switch statement
// out: int 11 10 100 7 7 1100 7 7
__kernel void switched(__global int *out) {
  int sum = 0;
  switch (get_global_id(0)) {
    case 0:
      sum += 1;
    case 1:
      sum += 10;
      break;
    case 5:
      sum += 1000;
    case 2:
      sum += 100;
      break;
    default:
      sum = 7;
  }
  out[get_global_id(0)] = sum;
}

// case: jumps
// title: break, continue and goto out of nested loops
// clause: C99 6.8.6, Jump statements
// out: int 0 0 1 1 3 3 106 106
__kernel void jumps(__global int *out) {
  int me = get_global_id(0);
  int count = 0;
  for (int i = 0; i < me; i++) {
    if (i % 2 == 0) {
      continue;
    }
    for (int j = 0;; j += 2) {
      if (j > i) {
        break;
      }
      if (++count == 6) {
        goto many;
      }
    }
  }
  out[me] = count;
  return;
many:
  out[me] = count + 100;
}

// case: kernel-call
// title: a kernel that calls a kernel
// clause: OpenCL C, Function Qualifiers
// out: int[8] from 5
__kernel void inner_kernel(__global int *out, int add) {
  out[get_global_id(0)] = get_global_id(0) + add;
}
__kernel void outer_kernel(__global int *out) {
  inner_kernel(out, 5);
}

// case: barrier-in-branch
// clause: OpenCL C, Synchronization Functions
// fault-in: kernels with barriers
// workaround: Compare your program's results with another driver's.
// value: int 1
// out: int 7 6 5 4 3 2 1 0
__attribute__((noinline)) int mirrored_branch(__local int *cells, int value) {
  cells[get_local_id(0)] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  value = cells[7 - get_local_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  return value;
}
__kernel void barrier_in_branch(int n, __global int *out) {
  __local int cells[8];
  int value = get_local_id(0);
  if (n > 0) {
    value = mirrored_branch(cells, value);
  }
  out[get_local_id(0)] = value;
}

// case: barrier-in-switch
// clause: OpenCL C, Synchronization Functions
// fault-in: kernels with barriers
// workaround: Compare your program's results with another driver's.
// value: int 1
// out: int 7 6 5 4 3 2 1 0
__attribute__((noinline)) int mirrored_switch(__local int *cells, int value) {
  cells[get_local_id(0)] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  value = cells[7 - get_local_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  return value;
}
__kernel void barrier_in_switch(int n, __global int *out) {
  __local int cells[8];
  int value = get_local_id(0);
  switch (n) {
    case 1:
      value = mirrored_switch(cells, value);
  }
  out[get_local_id(0)] = value;
}

// case: barrier-in-nested_loops
// clause: OpenCL C, Synchronization Functions
// fault-in: kernels with barriers
// workaround: Compare your program's results with another driver's.
// value: int 1
// out: int 7 6 5 4 3 2 1 0
__attribute__((noinline)) int mirrored_nested_loops(__local int *cells, int value) {
  cells[get_local_id(0)] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  value = cells[7 - get_local_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  return value;
}
__kernel void barrier_in_nested_loops(int n, __global int *out) {
  __local int cells[8];
  int value = get_local_id(0);
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < 3 * n; j++) {
      value = mirrored_nested_loops(cells, value);
    }
  }
  out[get_local_id(0)] = value;
}

// case: barrier-in-broken_loop
// clause: OpenCL C, Synchronization Functions
// fault-in: kernels with barriers
// workaround: Compare your program's results with another driver's.
// value: int 1
// out: int 7 6 5 4 3 2 1 0
__attribute__((noinline)) int mirrored_broken_loop(__local int *cells, int value) {
  cells[get_local_id(0)] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  value = cells[7 - get_local_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  return value;
}
__kernel void barrier_in_broken_loop(int n, __global int *out) {
  __local int cells[8];
  int value = get_local_id(0);
  for (int i = 0; i < 9; i++) {
    if (i >= 3 * n) {
      break;
    }
    value = mirrored_broken_loop(cells, value);
  }
  out[get_local_id(0)] = value;
}

// case: private-across-barrier
// title: a private array that lives across a barrier
// clause: OpenCL C, Synchronization Functions
// fault-in: kernels with barriers
// workaround: Compare your program's results with another driver's.
// value: int 2
// out: int 27 36 45 54 63 72 81 90
__kernel void private_across(int n, __global int *out) {
  __local int cells[8];
  int me = get_local_id(0);
  int own[4];
  for (int i = 0; i < 4; i++) {
    own[i] = 10 * (me + i);
  }
  cells[me] = me;
  mem_fence(CLK_LOCAL_MEM_FENCE);
  read_mem_fence(CLK_LOCAL_MEM_FENCE);
  write_mem_fence(CLK_GLOBAL_MEM_FENCE);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[me] = own[n] + cells[7 - me];
}

// case: global-barrier
// title: a global value that is read before a barrier, and stored after it
// clause: OpenCL C, Synchronization Functions
// fault-in: kernels with barriers
// workaround: Compare your program's results with another driver's.
// global: 16
// inout: int[16] 9 -> 7 6 5 4 3 2 1 0 9 9 9 9 9 9 9 9
__kernel void barrier_for_global(__global int *cells) {
  int me = get_local_id(0);
  if (get_group_id(0) > 0) {
    return;
  }
  cells[me] = me;
  barrier(CLK_GLOBAL_MEM_FENCE);
  int opposite = cells[7 - me];
  barrier(CLK_GLOBAL_MEM_FENCE);
  cells[me] = opposite;
}

// case: uneven-loops-before-barrier
// title: two loops whose trip counts differ between work-items, and then a barrier
// clause: OpenCL C, Synchronization Functions
// fault-in: kernels with barriers
// workaround: Compare your program's results with another driver's.
// global: 16
// local: 16
// in: int[16] from 0
// out: int 0 3 9 18 30 45 63 84 108 135 165 198 234 273 315 360
__kernel void uneven_loops(__global const int *in, __global int *out) {
  uint me = get_local_id(0);
  int first = 0;
  for (uint i = 0; i <= me; i++) {
    first += in[i];
  }
  int second = 0;
  for (uint i = 0; i <= me; i++) {
    second += 2 * in[i];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[me] = first + second;
}

// All meet the barrier in the first two rounds, and none in a later one.
// case: barrier-in-uneven-loop
// title: a barrier in a loop whose trip count differs between work-items
// clause: OpenCL C, Synchronization Functions
// fault-in: barrier in a loop whose trip count differs
// workaround: Give a loop that holds a barrier the same trip count in every work-item.
// impact: edge
// risky: yes
// warm-up: int 0
// value: int 1
// out: int 8 9 11 14 18 23 29 36
__kernel void uneven_loop(int uneven, __global int *out) {
  __local int cells[8];
  int me = get_local_id(0);
  int sum = 0;
  cells[me] = me;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int round = 0; round < 2 + uneven * me; round++) {
    sum += round;
    if (round < 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
    }
  }
  out[me] = sum + cells[7 - me];
}

// probe: work-item-functions
// about: Asks for every size and id of a 2D launch with an offset, and of dimensions that it lacks.
// fault-in: get_global_size and the other work-item functions
// workaround: Ask only about the dimensions that the launch has, or pass the sizes as arguments.
// deep: yes
// clause: OpenCL C, Work-Item Functions
// impact: edge
// needs: opencl_version >= 1.1
// global: 12 10
// local: 4 2
// offset: 100
#define IS_LAST_ITEM (get_global_id(0) == 111 && get_global_id(1) == 9)

// case: dimension-$D
// for: D WANT = 0 2 12 111 4 3 3 2 100 | 1 2 10 9 2 1 5 4 0 | 2 2 1 0 1 0 1 0 0
//   | 3 2 1 0 1 0 1 0 0 | 1000 2 1 0 1 0 1 0 0
// value: uint $D
// out: uint $WANT
// names: get_work_dim get_global_size get_global_id get_local_size get_local_id get_num_groups
//   get_group_id get_global_offset
__kernel void ask_dimension(uint d, __global uint *out) {
  if (!IS_LAST_ITEM) {
    return;
  }
  out[0] = get_work_dim();
  out[1] = get_global_size(d);
  out[2] = get_global_id(d);
  out[3] = get_local_size(d);
  out[4] = get_local_id(d);
  out[5] = get_num_groups(d);
  out[6] = get_group_id(d);
  out[7] = get_global_offset(d);
}

// case: constant-dimension
// title: a fourth dimension, as a constant
// out: uint 1 0 1 0 1 0 0
// names: get_global_size get_global_id get_local_size get_local_id get_num_groups get_group_id
//   get_global_offset
__kernel void ask_fourth(__global uint *out) {
  if (!IS_LAST_ITEM) {
    return;
  }
  out[0] = get_global_size(3);
  out[1] = get_global_id(3);
  out[2] = get_local_size(3);
  out[3] = get_local_id(3);
  out[4] = get_num_groups(3);
  out[5] = get_group_id(3);
  out[6] = get_global_offset(3);
}

// case: linear
// title: the linear ids
// needs: latest_c_version
// options: {latest_c}
// out: uint 119 7 4 2
// names: get_global_linear_id get_local_linear_id get_enqueued_local_size(0)
//   get_enqueued_local_size(1)
__kernel void ask_linear(__global uint *out) {
  if (IS_LAST_ITEM) {
    out[0] = get_global_linear_id();
    out[1] = get_local_linear_id();
    out[2] = get_enqueued_local_size(0);
    out[3] = get_enqueued_local_size(1);
  }
}

// case: non-uniform
// title: a last group that is smaller
// needs: latest_c_version == 200 or CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT
// options: {latest_c}
// local: 5 4
// out: uint 2 2 5 3 2 1 3
// names: get_local_size(0) get_local_size(1) get_enqueued_local_size get_num_groups get_group_id
//   get_local_id get_local_linear_id
__kernel void ask_non_uniform(__global uint *out) {
  if (!IS_LAST_ITEM) {
    return;
  }
  out[0] = get_local_size(0);
  out[1] = get_local_size(1);
  out[2] = get_enqueued_local_size(0);
  out[3] = get_num_groups(0);
  out[4] = get_group_id(0);
  out[5] = get_local_id(0);
  out[6] = get_local_linear_id();
}
