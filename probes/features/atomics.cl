#ifdef WIDE
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
__kernel void atomics64(uint seed, __global ulong *out) {
  atom_add(out, (ulong)pattern(seed, get_global_id(0)));
}
#else
__kernel void atomics32(uint seed, __global uint *out) {
  __local uint sum;
  uint mine = pattern(seed, get_global_id(0));
  if (get_local_id(0) == 0) sum = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&out[0], mine);
  atomic_max(&out[1], mine);
  atomic_add(&sum, mine);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) atomic_add(&out[2], sum);
}
#endif
