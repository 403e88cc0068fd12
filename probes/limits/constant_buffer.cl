__kernel void constant_buffer(__constant uint *table, SAMPLE) {
  uint i = get_global_id(0);
  if (i < count) {
    out[i] = table[POSITION(i)];
  }
}
