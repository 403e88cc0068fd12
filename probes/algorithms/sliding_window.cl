// Each work-item moves a window of three values over four places, and keeps each median.
__kernel void $NAME(__global const $T *in, __global $T *medians, uint count) {
  uint start = 4 * get_global_id(0);
  if (start >= count)
    return;
  $T window[3] = {0, in[start], in[start + 1]};
  for (uint i = start; i < start + 4 && i < count; i++) {
    for (int k = 0; k < 2; k++)
      window[k] = window[k + 1];
    window[2] = in[i + 2];
    medians[i] = max(min(window[0], window[1]), min(max(window[0], window[1]), window[2]));
  }
}
