// The table repeats every 16 words and a step reads one word of each kind, so every work-item comes
// to the same sum wherever it starts.

kernel void fill_table(global uint* words) {
  words[get_global_id(0)] = read_table[get_global_id(0)];
}

#define FETCH(i) sum += words[at + (i) * 17];
// Every variant has the barrier, which changes how a CPU driver arranges the work-items' loops.
#define READ(start)                                  \
  barrier(CLK_LOCAL_MEM_FENCE);                      \
  uint at = (start) & (TABLE_WORDS / 2 - 1);         \
  uint sum = 0;                                      \
  ROLLED for (uint step = 0; step < steps; ++step) { \
    TIMES16(FETCH, 0)                                \
    at = (at + stride) & (TABLE_WORDS / 2 - 1);      \
  }                                                  \
  REPORT(sum);

#define LOOP uint steps, uint stride, RESULTS

#define READER_global(name, start) \
  kernel void name(global const uint* words, LOOP) { READ(start) }
#define READER_argument(name, start) \
  kernel void name(constant uint* words, LOOP) { READ(start) }
#define READER_table(name, start)      \
  kernel void name(LOOP) {             \
    constant uint* words = read_table; \
    READ(start)                        \
  }
#define READER_local(name, start)                                                               \
  kernel void name(global const uint* from, local uint* words, LOOP) {                          \
    for (uint i = get_local_id(0); i < TABLE_WORDS; i += get_local_size(0)) words[i] = from[i]; \
    READ(start)                                                                                 \
  }

#define START_uniform 0
#define START_scattered (LANE * 37)
