// Four independent chains of multiply-adds. Every value stays a small whole number, so the result
// is exact, fused or not. No two elements start alike, or a compiler could work out just one.
#define RAMP1 0
#define RAMP2 0, 1
#define RAMP3 0, 1, 2
#define RAMP4 0, 1, 2, 3
#define RAMP8 RAMP4, 4, 5, 6, 7
#define RAMP16 RAMP8, 8, 9, 10, 11, 12, 13, 14, 15

#define ADVANCE(i)            \
  a = mad(a, factor, addend); \
  b = mad(b, factor, addend); \
  c = mad(c, factor, addend); \
  d = mad(d, factor, addend);

#define ARITHMETIC(type, n, repeats)                                                \
  kernel void arithmetic_##n(uint steps, float times, float plus, RESULTS) {        \
    const type factor = times, addend = plus;                                       \
    const type start = (type)(RAMP##n) + (float)LANE;                               \
    type a = start, b = start + 16, c = start + 32, d = start + 48;                 \
    ROLLED for (uint step = 0; step < steps; ++step) { TIMES##repeats(ADVANCE, 0) } \
    const type gain = a + b + c + d - 4 * start;                                    \
    REPORT((uint)TOTAL##n(gain));                                                   \
  }
