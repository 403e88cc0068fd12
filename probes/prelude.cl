uint pattern(uint seed, size_t at) {
  uint x = (((uint)at ^ seed) + (uint)(at >> 16 >> 16) * 0x9e3779b9U) * 0x2c1b3c6dU;
  return x ? x ^ x >> 15 : 1;
}
