#if HAS_SUB_GROUPS
#define SIZE_IN_USE get_max_sub_group_size()
#else
#define SIZE_IN_USE 0
#endif

__kernel __attribute__((intel_reqd_sub_group_size(NARROW))) void narrow(__global uint *out) {
  if (get_global_id(0) == 0) out[0] = SIZE_IN_USE;
}

__kernel __attribute__((intel_reqd_sub_group_size(WIDE))) void wide(__global uint *out) {
  if (get_global_id(0) == 0) out[1] = SIZE_IN_USE;
}
