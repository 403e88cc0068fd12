$T $NAME_pixel(__global const $T *image, int side, int x, int y) {
  return image[clamp(y, 0, side - 1) * side + clamp(x, 0, side - 1)];
}

__kernel void $NAME(__global const $T *image, __global $T *out, int side) {
  __local $T tile[$N + 2][$N + 2];
  int x = get_global_id(0);
  int y = get_global_id(1);
  int i = get_local_id(0) + 1;
  int j = get_local_id(1) + 1;
  tile[j][i] = $NAME_pixel(image, side, x, y);
  if (i == 1)
    tile[j][0] = $NAME_pixel(image, side, x - 1, y);
  if (i == $N)
    tile[j][$N + 1] = $NAME_pixel(image, side, x + 1, y);
  if (j == 1)
    tile[0][i] = $NAME_pixel(image, side, x, y - 1);
  if (j == $N)
    tile[$N + 1][i] = $NAME_pixel(image, side, x, y + 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (x >= side || y >= side)
    return;
  $T around = tile[j][i - 1] + tile[j][i + 1] + tile[j - 1][i] + tile[j + 1][i];
  out[y * side + x] = around - 4 * tile[j][i];
}
