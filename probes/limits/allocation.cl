__kernel void allocation_read(__global const uint *data, SAMPLE) {
  uint i = get_global_id(0);
  if (i < count) {
    out[i] = data[POSITION(i)];
  }
}

__kernel void allocation_write(__global uint *data, SAMPLE) {
  uint i = get_global_id(0);
  if (i < count) {
    data[POSITION(i)] = pattern(~seed, POSITION(i));
  }
}
