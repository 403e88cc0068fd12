// In each kernel but the first, right answers cancel out and leave the pattern.
#if defined(PRINTF)
__kernel void print(uint seed) { printf("clprobe %u %s %x\n", seed, "and", seed ^ 0xffffU); }

#elif defined(SUB_GROUPS)
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
__kernel void sub_groups(uint seed, __global uint *out) {
  uint me = get_sub_group_local_id();
  out[get_global_id(0)] = pattern(sub_group_broadcast(seed + me, 0), get_global_id(0)) +
                          (sub_group_reduce_add(1U) - get_sub_group_size()) +
                          (sub_group_scan_exclusive_add(2U) - 2 * me);
}

#elif defined(GENERIC)
void store(uint *anywhere, uint value) { *anywhere = value; }
__kernel void generic_space(uint seed, __global uint *out) {
  __local uint shared[64];
  uint own;
  size_t me = get_local_id(0);
  store(&own, pattern(seed, get_global_id(0)));
  store(&shared[me], own);
  store(&out[get_global_id(0)], shared[me]);
}

#elif defined(DOT_PRODUCT)
__kernel void dot_product(uint seed, __global uint *out) {
  uint a = pattern(seed, get_global_id(0)), b = pattern(~seed, get_global_id(0));
  uint4 parts = convert_uint4(as_uchar4(a)) * convert_uint4(as_uchar4(b));
#if DOT_PRODUCT == 1
  uint product = dot_4x8packed_uu_uint(a, b);
#else
  uint product = dot(as_uchar4(a), as_uchar4(b));
#endif
  out[get_global_id(0)] = a + product - (parts.x + parts.y + parts.z + parts.w);
}
#endif
