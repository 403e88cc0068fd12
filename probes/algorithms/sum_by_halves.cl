__kernel void $NAME(__global const $T *in, __global $T *totals, uint count) {
  __local $T sums[$N];
  uint me = get_local_id(0);
  sums[me] = get_global_id(0) < count ? in[get_global_id(0)] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint active = get_local_size(0) / 2; active > 0; active >>= 1) {
    if (me < active)
      sums[me] += sums[me + active];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (me == 0)
    totals[get_group_id(0)] = sums[0];
}
