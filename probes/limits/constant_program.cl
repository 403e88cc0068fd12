#define ENTRY(p) p##a5,
__constant uint table[WORDS] = {EACH(ENTRY)};
// A right entry cancels out, and leaves the pattern.
__kernel void constant_program(SAMPLE) {
  uint i = get_global_id(0);
  if (i >= count) {
    return;
  }
  uint p = POSITION(i);
  out[i] = table[p] - (p << 8 | 0xa5) + pattern(seed, p);
}
