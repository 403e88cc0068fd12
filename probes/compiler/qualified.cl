ON_FUNCTION uint passed_on(__global const uint *ON_POINTER in, size_t i) { return in[i]; }

__kernel void qualified(__global const uint *ON_POINTER in, __global uint *ON_POINTER out) {
  out[get_global_id(0)] = passed_on(in, get_global_id(0));
}
