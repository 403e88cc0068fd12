// Only the first few work-items have a value to test, and none of those is past the end.
__kernel void $NAME(__global const $T *in, __global $T *out, int active, int length) {
  __local $T marks[$N];
  size_t me = get_local_id(0);
  marks[me] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (me < active) {
    if (me >= length)
      return;
    if (in[me] > 5)
      marks[me] = in[me];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[me] = marks[$N - 1 - me];
}
