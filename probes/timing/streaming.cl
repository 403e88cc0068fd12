// Each word holds its own index.
kernel void fill_stream(global uint4* words, uint first) {
  const uint i = first + get_global_id(0);
  words[i] = (uint4)(0, 1, 2, 3) + 4 * i;
}

// A tile of work-items reads one block: 16 rows, in each of which neighbours read neighbours.
#define ROW(i) sum += row[(i) * TILE];
#define PACKED_ROW(i) \
  sum += (uint3)(row[(i) * TILE * 3], row[(i) * TILE * 3 + 1], row[(i) * TILE * 3 + 2]);
#define ROWS(type)                                              \
  global const type* row = (global const type*)(words + first); \
  TIMES16(ROW, 0)
// A uint3 in memory takes the room of four, so packed triples are read a word at a time.
#define PACKED_ROWS(type)                 \
  global const uint* row = words + first; \
  TIMES16(PACKED_ROW, 0)

#define STREAM(type, n, rows)                                                         \
  kernel void stream_##n(global const uint* words, uint skip, uint blocks, RESULTS) { \
    const uint first = ((skip + GROUP_START / TILE) % blocks * 16 * TILE + LANE) * n; \
    type sum = 0;                                                                     \
    rows(type)                                                                        \
    REPORT(TOTAL##n(sum) - 16 * n * first);                                           \
  }
