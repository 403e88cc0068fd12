__kernel void language_version(__global const uint *in, __global uint *out,
                               __global uint *version) {
  *out = *in;
#ifdef __OPENCL_C_VERSION__
  *version = __OPENCL_C_VERSION__;
#endif
}
