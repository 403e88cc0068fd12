// Kernels whose use of memory is known. The indexes depend on the seed, so the arrays must exist.
#ifdef PRIVATE
__kernel void usage(uint seed, __global uint *out) {
  uint array[1024];
  for (uint i = 0; i < 1024; i++) array[(i ^ seed) % 1024] = pattern(seed, (i ^ seed) % 1024);
  out[get_global_id(0)] = array[get_global_id(0) % 1024];
}
#else
#ifdef STATIC
__kernel void usage(uint seed, __global uint *out) {
  __local uint array[128];
#else
__kernel void usage(uint seed, __global uint *out, __local uint *array) {
#endif
  uint at = (get_local_id(0) + seed) % 128;
  array[at] = pattern(seed, get_global_id(0));
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = array[at];
}
#endif
