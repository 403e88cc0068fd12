// A chain has one node in every NODE words, and a node holds the index of the next.

kernel void link_chain(global uint* chain, uint first, uint nodes) {
  const uint node = first + get_global_id(0);
  if (node < nodes) chain[node * NODE] = ((node * MULTIPLIER + INCREMENT) & (nodes - 1)) * NODE;
}

// The whole group draws the chain into the caches of its compute unit. No index has its top bit
// set, which the compiler cannot know.
#define TOUCH(i) seen |= words[((node + (i)) & (nodes - 1)) * NODE];
#define WARM                                                                              \
  uint seen = 0;                                                                          \
  const uint share = (nodes / 16 / get_local_size(0) + 1) * 16;                           \
  const uint end = min(nodes, share * ((uint)get_local_id(0) + 1));                       \
  for (uint node = share * get_local_id(0); node < end; node += 16) { TIMES16(TOUCH, 0) } \
  if (seen >> 31 != 0) verdicts[slot] = 0;

// Then one work-item goes on alone.
#define ALONE                   \
  barrier(CLK_LOCAL_MEM_FENCE); \
  if (get_local_id(0) != 0) return;

// The sum depends on every turn of the loop, where the last node alone would repeat with the chain.
#define HOP(i) at = words[at];
#define CHASE                                        \
  uint sum = 1;                                      \
  ROLLED for (uint turn = 0; turn < turns; ++turn) { \
    TIMES16(HOP, 0)                                  \
    sum += at | 1;                                   \
  }                                                  \
  verdicts[slot] = sum;

#define COPY(first, stride) \
  for (uint node = first; node < nodes; node += stride) words[node * NODE] = chain[node * NODE];

#define WALK uint nodes, uint at, uint turns, VERDICT

kernel void chase_global(global const uint* words, WALK) { WARM ALONE CHASE }

#ifdef WITH_TABLE
kernel void chase_table(WALK) {
  constant uint* words = chain_table;
  WARM ALONE CHASE
}
#else
kernel void chase_argument(constant uint* words, WALK) { WARM ALONE CHASE }

kernel void chase_local(global const uint* chain, local uint* words, WALK) {
  COPY(get_local_id(0), get_local_size(0)) ALONE CHASE
}

kernel void chase_private(global const uint* chain, WALK) {
  uint words[PRIVATE_WORDS];
  ALONE COPY(0, 1) CHASE
}
#endif
