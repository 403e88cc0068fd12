// Two radix-2 stages in registers. A full transform would exchange values at the barrier.
__kernel void $NAME(__global const $T *in, __global const $T *twiddles, __global $T *out) {
  int me = get_local_id(0);
  $T even = in[me];
  $T odd = in[$N + me];
  $T twiddle = twiddles[me];

  $T old = even;
  even = fma(twiddle, odd, old);
  odd = fma(-twiddle, odd, old);
  barrier(CLK_LOCAL_MEM_FENCE);

  old = even;
  even = fma(twiddle, odd, old);
  odd = fma(-twiddle, odd, old);
  out[me] = even;
  out[$N + me] = odd;
}
