$T2 $NAME_times($T2 a, $T2 b) {
  return ($T2)(fma(a.x, b.x, -a.y * b.y), fma(a.x, b.y, a.y * b.x));
}

// The twiddle factors are the powers of i, so that every result is exact.
__kernel void $NAME(__global const $T2 *in, __global $T2 *out) {
  __local $T2 points[2 * $N];
  const $T2 twiddles[4] = {($T2)(1, 0), ($T2)(0, 1), ($T2)(-1, 0), ($T2)(0, -1)};
  uint me = get_local_id(0);
  points[me] = in[me];
  points[me + $N] = in[me + $N];
  for (uint span = 1; span <= $N; span *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    uint offset = me & (span - 1);
    $T2 even = points[me];
    $T2 odd = $NAME_times(points[me + $N], twiddles[offset % 4]);
    barrier(CLK_LOCAL_MEM_FENCE);
    points[2 * me - offset] = even + odd;
    points[2 * me - offset + span] = even - odd;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[me] = points[me];
  out[me + $N] = points[me + $N];
}
