// A macro for each entry would double the time that a large table takes to compile.
#define SIXTEEN_ENTRIES(p)                                                                        \
  p##0a5, p##1a5, p##2a5, p##3a5, p##4a5, p##5a5, p##6a5, p##7a5, p##8a5, p##9a5, p##aa5, p##ba5, \
      p##ca5, p##da5, p##ea5, p##fa5,
__constant uint table[WORDS] = {EACH(SIXTEEN_ENTRIES) LAST_ENTRIES};
// A right entry cancels out, and leaves the pattern.
__kernel void constant_program(SAMPLE) {
  uint i = get_global_id(0);
  if (i >= count) {
    return;
  }
  uint p = POSITION(i);
  out[i] = table[p] - (p << 8 | 0xa5) + pattern(seed, p);
}
