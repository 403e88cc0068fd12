// One group takes the whole array in strides, and then joins neighbours in doubling steps.
__kernel void $NAME(__global const $T *in, __global $T *range, int count) {
  __local $T lows[$N];
  __local $T highs[$N];
  $T low = 30000;
  $T high = 0;
  for (uint i = get_local_id(0); i < (uint)count; i += get_local_size(0)) {
    low = min(low, in[i]);
    high = max(high, in[i]);
  }
  lows[get_local_id(0)] = low;
  highs[get_local_id(0)] = high;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint gap = 1; gap < get_local_size(0); gap *= 2) {
    if (get_local_id(0) + gap < get_local_size(0) && get_local_id(0) % (2 * gap) == 0) {
      lows[get_local_id(0)] = min(lows[get_local_id(0)], lows[get_local_id(0) + gap]);
      highs[get_local_id(0)] = max(highs[get_local_id(0)], highs[get_local_id(0) + gap]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (get_local_id(0) == 0) {
    range[0] = lows[0];
    range[1] = highs[0];
  }
}
