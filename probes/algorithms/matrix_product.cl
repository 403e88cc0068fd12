__kernel void $NAME(__global const $T *a, __global const $T *b, __global $T *product, int side) {
  __local $T tile_a[$N][$N];
  __local $T tile_b[$N][$N];
  int x = get_local_id(0);
  int y = get_local_id(1);
  int column = get_global_id(0);
  int row = get_global_id(1);
  $T sum = 0;
  for (int start = 0; start < side; start += $N) {
    tile_a[y][x] = row < side && start + x < side ? a[row * side + start + x] : 0;
    tile_b[y][x] = column < side && start + y < side ? b[(start + y) * side + column] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < $N; k++)
      sum += tile_a[y][k] * tile_b[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (row < side && column < side)
    product[row * side + column] = sum;
}
