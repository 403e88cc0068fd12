__kernel void $NAME(__global const $T *in, __global uint *counts, uint count) {
  __local uint bins[25];
  for (uint bin = get_local_id(0); bin < 25; bin += $N)
    bins[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_global_id(0); i < count; i += get_global_size(0))
    atomic_inc(&bins[(uint)in[i] / 4]);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint bin = get_local_id(0); bin < 25; bin += $N) {
    if (bins[bin] != 0)
      atomic_add(&counts[bin], bins[bin]);
  }
}
