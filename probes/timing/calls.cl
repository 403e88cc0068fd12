// The same tiny piece of work in four forms. The store in each step may change the keys as far as
// the compiler knows, unless `restrict` says otherwise.
#define WORK(x, keys) (((x) ^ (keys)[0]) + (keys)[1])

#define KEYS_plain global uint* keys
#define KEYS_qualified global const uint* restrict keys
#define OUT_plain global uint* results
#define OUT_qualified global uint* restrict results

#define CALLER(form, pointers, work)                                                  \
  kernel void call_##form##_##pointers(KEYS_##pointers, uint steps, OUT_##pointers) { \
    const uint place = PLACE;                                                         \
    uint x = place;                                                                   \
    for (uint step = 0; step < steps; ++step) {                                       \
      x = work(x, keys);                                                              \
      x = work(x, keys);                                                              \
      x = work(x, keys);                                                              \
      x = work(x, keys);                                                              \
      results[place] = x;                                                             \
    }                                                                                 \
  }

#define CALLEE(form, pointers, attributes)                                                    \
  attributes uint work_##form##_##pointers(uint x, KEYS_##pointers) { return WORK(x, keys); } \
  CALLER(form, pointers, work_##form##_##pointers)

#define FORMS(pointers)                                     \
  CALLER(in_place, pointers, WORK)                          \
  CALLEE(function, pointers, )                              \
  CALLEE(inlined, pointers, __attribute__((always_inline))) \
  CALLEE(outlined, pointers, __attribute__((noinline)))

FORMS(plain)
FORMS(qualified)

kernel void set_keys(global uint* keys, uint mask, uint addend) {
  if (get_global_id(0) < 2) keys[get_global_id(0)] = get_global_id(0) == 0 ? mask : addend;
}
