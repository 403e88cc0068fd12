// A row of 16^n entries, from the hexadecimal digits that their positions start with.
#define ROW0(p) p##U * 0x9e3779b2U + SEED,
#define ROW1(p) ROW0(p##0) ROW0(p##1) ROW0(p##2) ROW0(p##3) ROW0(p##4) ROW0(p##5) ROW0(p##6) ROW0(p##7) \
                ROW0(p##8) ROW0(p##9) ROW0(p##a) ROW0(p##b) ROW0(p##c) ROW0(p##d) ROW0(p##e) ROW0(p##f)
#define ROW2(p) ROW1(p##0) ROW1(p##1) ROW1(p##2) ROW1(p##3) ROW1(p##4) ROW1(p##5) ROW1(p##6) ROW1(p##7) \
                ROW1(p##8) ROW1(p##9) ROW1(p##a) ROW1(p##b) ROW1(p##c) ROW1(p##d) ROW1(p##e) ROW1(p##f)
#define ROW3(p) ROW2(p##0) ROW2(p##1) ROW2(p##2) ROW2(p##3) ROW2(p##4) ROW2(p##5) ROW2(p##6) ROW2(p##7) \
                ROW2(p##8) ROW2(p##9) ROW2(p##a) ROW2(p##b) ROW2(p##c) ROW2(p##d) ROW2(p##e) ROW2(p##f)

__constant uint table[WORDS] = {
@ROWS@
};

// A right entry cancels out, and leaves the pattern.
__kernel void constant_program(SAMPLE) {
  uint i = get_global_id(0);
  if (i >= count) return;
  uint p = POSITION(i);
  out[i] = table[p] - (p * 0x9e3779b2U + seed) + pattern(seed, p);
}
