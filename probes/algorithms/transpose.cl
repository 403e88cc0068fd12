__kernel void $NAME(__global const $T *in, __global $T *out, uint width, uint height) {
  __local $T tile[$N][$N + 1];
  uint x = get_global_id(0);
  uint y = get_global_id(1);
  if (x < width && y < height)
    tile[get_local_id(1)][get_local_id(0)] = in[y * width + x];
  barrier(CLK_LOCAL_MEM_FENCE);

  x = get_group_id(1) * $N + get_local_id(0);
  y = get_group_id(0) * $N + get_local_id(1);
  if (x >= height || y >= width)
    return;
  out[y * height + x] = tile[get_local_id(0)][get_local_id(1)];
}
