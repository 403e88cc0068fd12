__kernel void $NAME(__global const $T *in, __global $T *kept, uint count) {
  __local uchar is_kept[$N];
  uint me = get_local_id(0);
  is_kept[me] = me < count && in[me] >= 50;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (!is_kept[me])
    return;
  uint place = 0;
  for (uint i = 0; i < me; i++)
    place += is_kept[i];
  kept[place] = in[me];
}
