typedef struct {
  $T value;
  uint index;
} $NAME_entry;

$NAME_entry $NAME_better($NAME_entry a, $NAME_entry b) {
  if (a.value != b.value)
    return a.value > b.value ? a : b;
  return a.index < b.index ? a : b;
}

__kernel void $NAME(__global const $T *in, __global uint *winners) {
  __local $NAME_entry best[$N];
  uint me = get_local_id(0);
  $NAME_entry own = {in[get_global_id(0)], get_global_id(0)};
  best[me] = own;
  for (uint left = $N; left > 1; left = (left + 1) / 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < left / 2)
      best[me] = $NAME_better(best[me], best[me + (left + 1) / 2]);
  }
  if (me == 0)
    winners[get_group_id(0)] = best[0].index;
}
