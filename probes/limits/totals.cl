// The buffers lie end to end, and each but the last has `share` words.
#define ARGUMENT(k) SPACE uint *data##k,
#define READ(k)                                \
  if (POSITION(i) - k * share < share) {       \
    out[i] = data##k[POSITION(i) - k * share]; \
  }
__kernel void totals(EACH(ARGUMENT) uint share_low, uint share_high, SAMPLE) {
  size_t i = get_global_id(0);
  size_t share = share_low | (size_t)share_high << 16 << 16;
  if (i < count) {
    EACH(READ)
  }
}
