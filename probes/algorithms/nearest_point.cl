// The points come through local memory a tile at a time, as in a simulation of bodies.
__kernel void $NAME(__global const $T2 *points, __global $T *nearest, uint count) {
  __local $T2 tile[$N];
  uint id = get_global_id(0);
  $T2 own = points[id];
  $T best = 30000;
  for (uint start = 0; start < count; start += $N) {
    tile[get_local_id(0)] = points[start + get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = 0; i < $N; i++) {
      if (start + i == id)
        continue;
      $T2 way = tile[i] - own;
      best = min(best, ($T)(way.x * way.x + way.y * way.y));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  nearest[id] = best;
}
