// probe: cl-std
// about: Builds and runs a kernel with -cl-std for each OpenCL C version that the device claims,
//   and compares __OPENCL_C_VERSION__ with it.
// clause: API, Options Controlling the OpenCL C Version
// fault-in: -cl-std
// workaround: Ask for an earlier version of OpenCL C, or leave the option out.
// value: uint seed
// out: uint seed
// observe: uint
__kernel void language_version(uint seed, __global uint *out, __global uint *version) {
  *out = seed;
#ifdef __OPENCL_C_VERSION__
  *version = __OPENCL_C_VERSION__;
#endif
}
// case: CL1.1
// needs: CL1.1
// options: -cl-std=CL1.1
// case: CL1.2
// needs: CL1.2
// options: -cl-std=CL1.2
// case: CL2.0
// needs: CL2.0
// options: -cl-std=CL2.0
// case: CL3.0
// needs: CL3.0
// options: -cl-std=CL3.0
// case: CL3.1
// needs: CL3.1
// options: -cl-std=CL3.1

// probe: restrict
// about: Runs a kernel with restrict on its pointers, which every OpenCL C must accept.
// fault-in: restrict
// workaround: Leave the qualifier out: it changes no result.
// case: pointers
// title: restrict pointers
// clause: C99 6.7.3, Type qualifiers
// in: uint[64] pattern
// out: uint[64] pattern
uint read_restricted(__global const uint *restrict in, size_t i) {
  return in[i];
}
__kernel void restricted(__global const uint *restrict in, __global uint *restrict out) {
  out[get_global_id(0)] = read_restricted(in, get_global_id(0));
}

// probe: static
// about: Runs a kernel that calls a static function, which is standard from OpenCL C 1.2.
// fault-in: static functions
// workaround: Leave `static` out.
// case: function
// title: a static function
// clause: OpenCL C, Storage-Class Specifiers
// optional: opencl_c_version < 1.2
// in: uint[64] pattern
// out: uint[64] pattern
static uint read_static(__global const uint *in, size_t i) {
  return in[i];
}
__kernel void calls_static(__global const uint *in, __global uint *out) {
  out[get_global_id(0)] = read_static(in, get_global_id(0));
}

// By C99's rules a plain inline function has no definition to link to, which shows once the call is
// not inlined. Only a CPU is asked to launch what may have been left unlinked on purpose.
// probe: inline
// about: Runs a kernel that calls a plain inline function, and tries it with -cl-opt-disable too.
//   By C99's rules such a function need not link.
// clause: C99 6.7.4, Function specifiers
// fault-in: inline functions
// workaround: Write `static inline`, or leave `inline` out.
// impact: edge
// optional: yes
// in: uint[64] pattern
// out: uint[64] pattern
inline uint read_inline(__global const uint *in, size_t i) {
  return in[i];
}
__kernel void calls_inline(__global const uint *in, __global uint *out) {
  out[get_global_id(0)] = read_inline(in, get_global_id(0));
}
// case: optimised
// case: unoptimised
// needs: cpu
// options: -cl-opt-disable
// case: unoptimised-build
// needs: not cpu
// options: -cl-opt-disable
// global: none
