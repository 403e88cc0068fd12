// The same as the host's pattern().
uint pattern(uint seed, size_t position) {
  uint x = ((uint)position ^ seed) * 0x2c1b3c6dU;
  x = (x ^ (x >> 15)) * 0x297a2d39U;
  return ((x ^ (x >> 15)) + (uint)(position >> 16 >> 16) * 0x9e3779b9U) | 1U;
}

