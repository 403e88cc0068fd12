__kernel void $NAME(__global const $T *in, __global $T *out) {
  __local $T row[$N];
  int me = get_local_id(0);
  row[me] = in[me];
  barrier(CLK_LOCAL_MEM_FENCE);
  $T held = row[$N - 1 - me];
  barrier(CLK_LOCAL_MEM_FENCE);
  row[me] = held;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[me] = row[me];
}
