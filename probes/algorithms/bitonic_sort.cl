void $NAME_order(__local $T *first, __local $T *second, bool rising) {
  if ((*first > *second) != rising)
    return;
  $T held = *first;
  *first = *second;
  *second = held;
}

__kernel void $NAME(__global const $T *in, __global $T *out) {
  __local $T keys[$N];
  uint me = get_local_id(0);
  keys[me] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint size = 2; size <= $N; size <<= 1) {
    for (uint gap = size / 2; gap > 0; gap >>= 1) {
      uint partner = me ^ gap;
      if (partner > me)
        $NAME_order(&keys[me], &keys[partner], (me & size) == 0);
      barrier(CLK_LOCAL_MEM_FENCE);
    }
  }
  out[get_global_id(0)] = keys[me];
}
