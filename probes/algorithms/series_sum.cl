__kernel void $NAME(__global const $T *firsts, __global $T *totals, int terms, int step) {
  $T first = firsts[get_global_id(0)];
  $T total = 0;
  for (int i = 0; i < terms; i++)
    total += first + step * i;
  totals[get_global_id(0)] = total;
}
