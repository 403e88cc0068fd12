void $NAME_step(__local $T *ring, uint me) {
  $T next = ring[(me + 1) % $N];
  barrier(CLK_LOCAL_MEM_FENCE);
  ring[me] = next;
  barrier(CLK_LOCAL_MEM_FENCE);
}

__kernel void $NAME(__global const $T *in, __global $T *out, uint steps) {
  __local $T ring[$N];
  uint me = get_local_id(0);
  ring[me] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint step = 0; step < steps; step++)
    $NAME_step(ring, me);
  out[get_global_id(0)] = ring[me];
}
