// The words to check lie in runs of equal length.
// `starts` has each run's position, in two halves.
#define SAMPLE __global const uint *starts, uint run, uint count, uint seed, __global uint *out
#define POSITION(i) \
  ((starts[(i) / run * 2] | (size_t)starts[(i) / run * 2 + 1] << 16 << 16) + (i) % run)
