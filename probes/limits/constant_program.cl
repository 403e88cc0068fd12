#define ENTRY(p) p##U * 0x9e3779b2U + SEED,
__constant uint table[WORDS] = {EACH(ENTRY)};
// A right entry cancels out, and leaves the pattern.
__kernel void constant_program(SAMPLE) {
  uint i = get_global_id(0);
  if (i >= count) return;
  uint p = POSITION(i);
  out[i] = table[p] - (p * 0x9e3779b2U + seed) + pattern(seed, p);
}
