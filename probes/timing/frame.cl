// What timed kernels share. A timed kernel ends with one plain store, as an application's would, so
// that no check stands in the way of a vectorising compiler; check_results looks at it afterwards.
#define VERDICT global uint* verdicts, uint slot
#define RESULTS global uint* results

#define GROUP_START ((uint)(get_group_id(0) * get_local_size(0)))
#define PLACE ((GROUP_START & (RESULT_WORDS - 1)) + (uint)get_local_id(0))
#define LANE ((GROUP_START & (TILE - 1)) + (uint)get_local_id(0))
#define REPORT(value) results[PLACE] = (value) + PLACE

// Loops are unrolled by hand, alike on every device. More would only lengthen the build.
#define ROLLED _Pragma("unroll 1")
#define TIMES2(F, i) F(i) F(i + 1)
#define TIMES4(F, i) TIMES2(F, i) TIMES2(F, i + 2)
#define TIMES8(F, i) TIMES4(F, i) TIMES4(F, i + 4)
#define TIMES16(F, i) TIMES8(F, i) TIMES8(F, i + 8)
#define TIMES32(F, i) TIMES16(F, i) TIMES16(F, i + 16)
#define TIMES64(F, i) TIMES32(F, i) TIMES32(F, i + 32)
#define TIMES128(F, i) TIMES64(F, i) TIMES64(F, i + 64)
#define TIMES256(F, i) TIMES128(F, i) TIMES128(F, i + 128)

// The sum of a vector's elements.
#define TOTAL1(v) (v)
#define TOTAL2(v) ((v).x + (v).y)
#define TOTAL3(v) ((v).x + (v).y + (v).z)
#define TOTAL4(v) TOTAL2((v).lo + (v).hi)
#define TOTAL8(v) TOTAL4((v).lo + (v).hi)
#define TOTAL16(v) TOTAL8((v).lo + (v).hi)

// Leaves two verdicts: how many results it looked at, and whether any was wrong. It spoils them, so
// that the next launch cannot pass on them. It has no atomics, on which some compilers crash.
kernel void check_results(RESULTS, uint words, uint expected, VERDICT) {
  const uint stride = words / TILE;
  if (get_global_id(0) >= stride) return;
  uint wrong = 0;
  for (uint i = get_global_id(0); i < words; i += stride) {
    wrong |= results[i] ^ (expected + i);
    results[i] = ~i;
  }
  if (get_global_id(0) == 0) verdicts[slot] = words;
  if (wrong != 0) verdicts[slot + 1] = 1;
}
