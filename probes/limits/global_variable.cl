__global uint table[WORDS];

__kernel void global_variable_write(SAMPLE) {
  uint i = get_global_id(0);
  if (i < count) {
    table[POSITION(i)] = pattern(seed, POSITION(i));
  }
}

__kernel void global_variable_read(SAMPLE) {
  uint i = get_global_id(0);
  if (i < count) {
    out[i] = table[POSITION(i)];
  }
}
