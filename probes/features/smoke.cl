// probe: smoke
// about: Builds and runs the plainest kernel, a copy of 64 words. It runs first; if it fails, the
//   device's other probes are skipped.
// fault-in: the plainest kernel

// case: copy
// title: a copy
// clause: API, Executing Kernels
// local: up to 64
// in: uint[64] pattern
// out: uint[64] pattern
__kernel void smoke(__global const uint *in, __global uint *out) {
  out[get_global_id(0)] = in[get_global_id(0)];
}
