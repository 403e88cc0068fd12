// Local ids alone choose the word, so a group that the driver splits leaves words unwritten.
__kernel void work_group(uint seed, __global uint *out) {
  size_t row = get_local_id(1) + get_local_size(1) * get_local_id(2);
  size_t i = get_local_id(0) + get_local_size(0) * row;
  out[i] = pattern(seed, i);
}
