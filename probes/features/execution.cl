#if defined(LONG_LOOP)
__kernel void long_loop(uint seed, uint rounds, __global uint *out) {
  uint i = 0;
  for (; i < rounds; i++) seed = (seed ^ seed >> 7) * 33U + i;
  out[0] = i;
  out[1] = seed;
}

#elif defined(GLOBAL_ID)
__kernel void global_id(uint seed, __global uint *out) {
  size_t id = get_global_id(0), i = get_group_id(0) * get_local_size(0) + get_local_id(0);
  out[i] = (uint)id;
  out[64 + i] = (uint)(id >> 16 >> 16);
  out[128 + i] = seed;
}

#elif defined(GROUPS)
__kernel void many_groups(uint seed, __global uint *out) {
  out[get_group_id(0)] = pattern(seed, get_group_id(0));
}

#elif defined(BARRIER)
// Each work-item checks what the one opposite wrote; any difference then spoils the output.
__kernel void group_barrier(uint seed, __global uint *out, __local uint *scratch) {
  uint me = get_local_id(0), all = get_local_size(0), opposite = all - 1 - me;
  scratch[me] = pattern(seed, me);
  barrier(CLK_LOCAL_MEM_FENCE);
  uint difference = scratch[opposite] ^ pattern(seed, opposite);
  barrier(CLK_LOCAL_MEM_FENCE);
  scratch[me] = difference;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = me; i < 64; i += all) {
    uint spoilt = 0;
    for (uint j = i; j < all; j += 64) spoilt |= scratch[j];
    out[i] = pattern(seed, i) ^ spoilt;
  }
}
#endif
