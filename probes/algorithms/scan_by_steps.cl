__kernel void $NAME(__global const $T *in, __global $T *out, uint count) {
  __local $T sums[$N];
  uint me = get_local_id(0);
  uint id = get_global_id(0);
  sums[me] = id < count ? in[id] : 0;
  for (uint gap = 1; gap < $N; gap *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    $T earlier = me >= gap ? sums[me - gap] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[me] += earlier;
  }
  if (id < count)
    out[id] = sums[me];
}
