__kernel void $NAME(__global const $T *in, __global $T *out) {
  __local $T sums[2 * $N];
  int me = get_local_id(0);
  sums[2 * me] = in[2 * me];
  sums[2 * me + 1] = in[2 * me + 1];
  int gap = 1;
  for (int active = $N; active > 0; active /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    int right = gap * (2 * me + 2) - 1;
    if (me < active)
      sums[right] += sums[right - gap];
    gap *= 2;
  }
  if (me == 0)
    sums[2 * $N - 1] = 0;
  for (int active = 1; active <= $N; active *= 2) {
    gap /= 2;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < active) {
      int right = gap * (2 * me + 2) - 1;
      $T left_sum = sums[right - gap];
      sums[right - gap] = sums[right];
      sums[right] += left_sum;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[2 * me] = sums[2 * me];
  out[2 * me + 1] = sums[2 * me + 1];
}
