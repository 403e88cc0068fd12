__kernel void $NAME(__global const $T *a, __global const $T *b, __global $T *total, uint count) {
  __local $T of_group;
  if (get_local_id(0) == 0)
    of_group = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  $T own = 0;
  for (size_t i = get_global_id(0); i < count; i += get_global_size(0))
    own += a[i] * b[i];
  atomic_add(&of_group, own);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0)
    atomic_add(total, of_group);
}
