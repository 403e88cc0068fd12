// Every value travels as two words, so that no compiler can fold the arithmetic away.
#if BITS == 64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define IN(i) ((__global const double *)in)[i]
#define OUT(i, value) ((__global double *)out)[i] = (value)
#define INTEGER ((__global const long *)in)[0]
#define CONVERT(mode, n) convert_double_##mode(n)
#elif BITS == 32
#define IN(i) as_float(in[2 * i])
#define OUT(i, value) out[2 * i] = as_uint(value)
#define INTEGER as_int(in[0])
#define CONVERT(mode, n) convert_float_##mode(n)
#else
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define IN(i) as_half((ushort)in[2 * i])
#define OUT(i, value) out[2 * i] = as_ushort((half)(value))
#define INTEGER as_int(in[0])
#define CONVERT(mode, n) convert_half_##mode(n)
#endif

__kernel void floats(__global const uint *in, __global uint *out) {
#if defined(FUSED)
  OUT(0, fma(IN(0), IN(1), IN(2)));
#elif defined(ROUNDING)
  OUT(0, CONVERT(rte, INTEGER));
  OUT(1, CONVERT(rtz, INTEGER));
  OUT(2, CONVERT(rtp, -INTEGER));
  OUT(3, CONVERT(rtn, -INTEGER));
#else
  OUT(0, IN(0) * IN(1));
  OUT(1, IN(0) + IN(2));
#endif
}
