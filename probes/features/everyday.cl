// What ordinary programs ask of a kernel.

// probe: group-shapes
// about: Launches odd, prime, flat and cubic work-groups, and lets the driver choose one.
// clause: API, Executing Kernels: local_work_size
// fault-in: clEnqueueNDRangeKernel with some group shapes
// workaround: Give a local size of one dimension that is a power of two, and pad the global size.
#define PLACE(axis) (get_group_id(axis) * get_local_size(axis) + get_local_id(axis))
__kernel void group_shape(__global uint *out) {
  size_t width = get_global_size(0);
  size_t height = get_global_size(1);
  size_t item = get_global_id(0) + width * (get_global_id(1) + height * get_global_id(2));
  out[item] = PLACE(0) + width * (PLACE(1) + height * PLACE(2));
}

// case: chosen-$NAME
// title: a group of the driver's choice, for $GLOBAL work-items
// for: NAME ITEMS GLOBAL = round 4096 4096 | prime 1009 1009 | 2d 780 39 20
// global: $GLOBAL
// out: uint[$ITEMS] from 0

// case: $NAME
// title: a group of $NAME
// for: NAME ITEMS LOCAL GLOBAL = 61 305 61 305 | 3x5 90 3,5 9,10 | 16x16 1536 16,16 48,32
//   | 4x2x4 384 4,2,4 8,6,8
// global: $GLOBAL
// local: $LOCAL
// out: uint[$ITEMS] from 0

// Each work-item fills its share of local memory, and then checks that of the one opposite.
// probe: limits-together
// about: Runs many of the largest work-groups at once, each with nearly all of local memory.
// fault-in: clEnqueueNDRangeKernel at two limits at once
// workaround: Use a smaller group, or less local memory.

// case: group-and-local
// title: the largest group with the most local memory
// clause: API, Executing Kernels; API, Setting Kernel Arguments
// needs: CL_DEVICE_LOCAL_MEM_SIZE >= 1024 and largest_group <= 16384
// global: {busy_items}
// local: up to {largest_group_2}
// value: uint {local_words}
// local-memory: uint[{local_words}]
// inout: uint 0 0 -> 1 0
// names: ran wrong
__kernel void together(uint words, __local uint *scratch, __global uint *result) {
  uint size = get_local_size(0);
  uint me = get_local_id(0);
  uint mark = get_group_id(0) << 20;
  for (uint i = me; i < words; i += size) {
    scratch[i] = mark + i;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = size - 1 - me; i < words; i += size) {
    if (scratch[i] != mark + i) {
      result[1] = 1;
    }
  }
  if (get_global_id(0) == get_global_size(0) - 1) {
    result[0] = 1;
  }
}

// The bounds are loose, to leave any rounding to --deep. Before OpenCL C 2.0, relaxed math has
// none.
// probe: everyday-math
// about: Calls the common math and integer functions at ordinary values, plainly and under each
//   standard optimisation option.
// clause: OpenCL C, Math Functions; OpenCL C, Integer Functions; API, Optimization Options
// fault-in: common math and integer functions
// workaround: Write the function that is named yourself, or leave out the build option under which
//   it fails.
// needs: opencl_c_version >= 1.1
// global: 1
// value: float2 0.75 2.5
// value: int2 -1000 77
// out: float 0.6816388 0.7316889 0.9315965 0.8480621 0.7227342 1.19029 0.2914568 0.635149 12.18249
//   5.656854 0.9162907 1.321928 0.39794 1.988177 1.988177 1.581139 0.6324555 0.3 0.5 2.875 2.875 2
//   3
//   1.75 2.5 1 2.0625 3.75 2.610077 0.9578263 5.656854
//   0.6816388 2.117 1.681793 0.9162907 1.581139
// out: int 1000 -1000 77 -5 -12 -76 -1 -76995 25 616 -462 -2147483648 -2
// names: sin cos tan asin acos atan atan2 tanh exp exp2 log log2 log10 pow powr sqrt rsqrt divide
//   fmod fma mad floor round fabs fmax clamp mix dot length normalize half_exp2
//   native_sin native_exp native_exp2 native_log native_sqrt
//   abs min max int_clamp int_divide modulo mul_hi mad24 clz rotate hadd sub_sat convert_int
/* The native_ functions promise no accuracy, so only a wild result is passed on. */
float roughly(float result, float right) {
  return fabs(result - right) < 0.1f ? right : result;
}
__kernel void everyday(float2 pair, int2 n, __global float *floats, __global int *ints) {
  float x = pair.x;
  float y = pair.y;
  *floats++ = sin(x);
  *floats++ = cos(x);
  *floats++ = tan(x);
  *floats++ = asin(x);
  *floats++ = acos(x);
  *floats++ = atan(y);
  *floats++ = atan2(x, y);
  *floats++ = tanh(x);
  *floats++ = exp(y);
  *floats++ = exp2(y);
  *floats++ = log(y);
  *floats++ = log2(y);
  *floats++ = log10(y);
  *floats++ = pow(y, x);
  *floats++ = powr(y, x);
  *floats++ = sqrt(y);
  *floats++ = rsqrt(y);
  *floats++ = x / y;
  *floats++ = fmod(y, 1.0f);
  *floats++ = fma(x, y, 1.0f);
  *floats++ = mad(x, y, 1.0f);
  *floats++ = floor(y);
  *floats++ = round(y);
  *floats++ = fabs(x - y);
  *floats++ = fmax(x, y);
  *floats++ = clamp(y, 0.0f, 1.0f);
  *floats++ = mix(x, y, x);
  *floats++ = dot(pair, pair.yx);
  *floats++ = length(pair);
  *floats++ = normalize(pair).y;
  *floats++ = half_exp2(y);
  *floats++ = roughly(native_sin(x), 0.6816388f);
  *floats++ = roughly(native_exp(x), 2.117f);
  *floats++ = roughly(native_exp2(x), 1.681793f);
  *floats++ = roughly(native_log(y), 0.9162907f);
  *floats++ = roughly(native_sqrt(y), 1.581139f);
  *ints++ = abs(n.x);
  *ints++ = min(n.x, n.y);
  *ints++ = max(n.x, n.y);
  *ints++ = clamp(n.x, -5, 5);
  *ints++ = n.x / n.y;
  *ints++ = n.x % n.y;
  *ints++ = mul_hi(n.x, n.y);
  *ints++ = mad24(n.x, n.y, 5);
  *ints++ = clz(n.y);
  *ints++ = rotate(n.y, 3);
  *ints++ = hadd(n.x, n.y);
  *ints++ = sub_sat(INT_MIN, n.y);
  *ints++ = convert_int(-y);
}

// case: plain
// title: without options
// within: 0.002

// case: unoptimised
// title: with -cl-opt-disable
// options: -cl-opt-disable
// within: 0.002
// after: everyday-math/plain

// case: loosened
// title: with the options that loosen IEEE 754
// options: -cl-mad-enable -cl-no-signed-zeros -cl-finite-math-only -cl-denorms-are-zero
//   -cl-single-precision-constant
// within: 0.002
// after: everyday-math/plain

// case: relaxed
// title: with -cl-fast-relaxed-math
// options: -cl-unsafe-math-optimizations -cl-fast-relaxed-math
// within: 0.05
// after: everyday-math/plain

// probe: everyday-kernels
// about: Runs a reduction with a barrier in its loop, and passes a struct and vectors as arguments.

// case: barrier-in-loop
// title: a barrier in a loop
// clause: OpenCL C, Synchronization Functions
// fault-in: kernels with barriers
// workaround: Compare your program's results with another driver's.
// global: 96
// local: 32
// out: uint 496 1520 2544
__kernel void tree_sum(__global uint *sums) {
  __local uint part[32];
  uint me = get_local_id(0);
  part[me] = get_global_id(0);
  for (uint half_way = get_local_size(0) / 2; half_way > 0; half_way /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < half_way) {
      part[me] += part[me + half_way];
    }
  }
  if (me == 0) {
    sums[get_group_id(0)] = part[0];
  }
}

// case: struct-argument
// title: a struct as an argument
// clause: API, Setting Kernel Arguments
// fault-in: clSetKernelArg with a struct
// workaround: Pass the struct in a buffer, or its members one by one.
// global: 1
// value: int 11 22 33
// value: int4 44 55 66 77
// out: int 11 22 33 77
typedef struct {
  int width;
  int height[2];
} Settings;
__kernel void takes_struct(Settings settings, int4 vector, __global int *out) {
  out[0] = settings.width;
  out[1] = settings.height[0];
  out[2] = settings.height[1];
  out[3] = vector.w;
}
