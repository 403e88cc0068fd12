// Every expected result is exact, so results are compared bit for bit.

// probe: fp64
// about: With cl_khr_fp64: a product and a sum of doubles that no float could hold.
// clause: OpenCL C, Double-Precision Floating-Point Support
// fault-in: arithmetic on double
// workaround: Compute in float on this device, or on the host.
// row: product; double a = 50331653, double b = 41943049; a * b; double 2111062988029997
// row: sum; double a = 50331653, double b = 33554468; a + b; double 83886121

// probe: fp16
// about: With cl_khr_fp16: a product and a sum of halves.
// clause: OpenCL C, Half-Precision Floating-Point
// fault-in: arithmetic on half
// workaround: Keep halves for storage, with vload_half, and compute in float.
// row: product; half a = 29, half b = 27; a * b; half 783
// row: sum; half a = 29, half b = 23; a + b; half 52

// probe: fp-denormals
// about: Multiplies and adds denormals in each precision that has CL_FP_DENORM.
// clause: OpenCL C, INF, NaN and Denormalized Numbers
// fault-in: arithmetic on denormals
// workaround: Scale the values so that they stay normal.
// impact: edge
// row: float-product; float a = 0x5p-149, float b = 2; a * b; float 0xap-149
// needs: CL_DEVICE_SINGLE_FP_CONFIG & CL_FP_DENORM
// row: float-sum; float a = 0x5p-149, float b = 0x3p-149; a + b; float 0x8p-149
// needs: CL_DEVICE_SINGLE_FP_CONFIG & CL_FP_DENORM
// row: double-product; double a = 0x5p-1074, double b = 2; a * b; double 0xap-1074
// needs: CL_DEVICE_DOUBLE_FP_CONFIG & CL_FP_DENORM
// row: double-sum; double a = 0x5p-1074, double b = 0x3p-1074; a + b; double 0x8p-1074
// needs: CL_DEVICE_DOUBLE_FP_CONFIG & CL_FP_DENORM
// row: half-product; half a = 0x5p-24, half b = 2; a * b; half 0xap-24
// needs: CL_DEVICE_HALF_FP_CONFIG & CL_FP_DENORM
// row: half-sum; half a = 0x5p-24, half b = 0x3p-24; a + b; half 0x8p-24
// needs: CL_DEVICE_HALF_FP_CONFIG & CL_FP_DENORM

// (1 + e)(1 - e) rounds to 1, so only a fused operation keeps the -e^2.
// probe: fp-fma
// about: Checks that fma() rounds only once, in each precision that has CL_FP_FMA.
// clause: OpenCL C, Math Functions
// fault-in: fma
// workaround: Do not count on fma rounding only once.
// impact: edge
// row: float; float a = 0x1.0008p0, float b = 0x1.fffp-1, float c = -1; fma(a, b, c);
//   float -0x1p-26
// needs: CL_DEVICE_SINGLE_FP_CONFIG & CL_FP_FMA
// row: double; double a = 0x1.0000001p0, double b = 0x1.ffffffep-1, double c = -1; fma(a, b, c);
//   double -0x1p-56
// needs: CL_DEVICE_DOUBLE_FP_CONFIG & CL_FP_FMA
// row: half; half a = 0x1.02p0, half b = 0x1.fcp-1, half c = -1; fma(a, b, c); half -0x1p-14
// needs: CL_DEVICE_HALF_FP_CONFIG & CL_FP_FMA

// An odd integer just too long for the fraction lies halfway between two values. The upper is even.
// probe: fp-rounding
// about: Converts an integer that lies halfway between two values, in each rounding mode that each
//   precision claims.
// clause: OpenCL C, Rounding Modes
// fault-in: convert_ with a rounding mode
// workaround: Round the value yourself, so that the conversion is exact.
// impact: edge
// row: float-rte; int n = 16777219; convert_float_rte(n); float 16777220
// needs: CL_DEVICE_SINGLE_FP_CONFIG & CL_FP_ROUND_TO_NEAREST
// row: float-rtz; int n = 16777219; convert_float_rtz(n); float 16777218
// needs: CL_DEVICE_SINGLE_FP_CONFIG & CL_FP_ROUND_TO_ZERO
// row: float-rtp; int n = -16777219; convert_float_rtp(n); float -16777218
// needs: CL_DEVICE_SINGLE_FP_CONFIG & CL_FP_ROUND_TO_INF
// row: float-rtn; int n = -16777219; convert_float_rtn(n); float -16777220
// needs: CL_DEVICE_SINGLE_FP_CONFIG & CL_FP_ROUND_TO_INF
// row: double-rte; long n = 9007199254740995; convert_double_rte(n); double 9007199254740996
// needs: CL_DEVICE_DOUBLE_FP_CONFIG & CL_FP_ROUND_TO_NEAREST
// row: double-rtz; long n = 9007199254740995; convert_double_rtz(n); double 9007199254740994
// needs: CL_DEVICE_DOUBLE_FP_CONFIG & CL_FP_ROUND_TO_ZERO
// row: double-rtp; long n = -9007199254740995; convert_double_rtp(n); double -9007199254740994
// needs: CL_DEVICE_DOUBLE_FP_CONFIG & CL_FP_ROUND_TO_INF
// row: double-rtn; long n = -9007199254740995; convert_double_rtn(n); double -9007199254740996
// needs: CL_DEVICE_DOUBLE_FP_CONFIG & CL_FP_ROUND_TO_INF
// row: half-rte; int n = 2051; convert_half_rte(n); half 2052
// needs: CL_DEVICE_HALF_FP_CONFIG & CL_FP_ROUND_TO_NEAREST
// row: half-rtz; int n = 2051; convert_half_rtz(n); half 2050
// needs: CL_DEVICE_HALF_FP_CONFIG & CL_FP_ROUND_TO_ZERO
// row: half-rtp; int n = -2051; convert_half_rtp(n); half -2050
// needs: CL_DEVICE_HALF_FP_CONFIG & CL_FP_ROUND_TO_INF
// row: half-rtn; int n = -2051; convert_half_rtn(n); half -2052
// needs: CL_DEVICE_HALF_FP_CONFIG & CL_FP_ROUND_TO_INF
