// Each step adds one to every element, by a factor and an addend that the compiler cannot know.
#define SET(i) array[i] = start + (i);
#define UPDATE_fixed(i) array[i] = mad(array[i], factor, addend);
#define UPDATE_computed(i) UPDATE_fixed((step + (i)) & (sizeof array / sizeof array[0] - 1))
#define GATHER(i) sum += array[i];

#define PRIVATE_ARRAY(index, n)                                                        \
  kernel void private_##index##_##n(uint steps, float factor, float addend, RESULTS) { \
    const float start = LANE;                                                          \
    float array[n];                                                                    \
    TIMES##n(SET, 0)                                                                   \
    ROLLED for (uint step = 0; step < steps; ++step) { TIMES##n(UPDATE_##index, 0) }   \
    float sum = 0;                                                                     \
    TIMES##n(GATHER, 0)                                                                \
    REPORT((uint)(sum - n * start));                                                   \
  }
