// One group. Each word is read by another work-item than the one that wrote it.
#ifdef WORDS
__kernel void local_static(SAMPLE) {
  __local uint scratch[WORDS];
#else
__kernel void local_memory(__local uint *scratch, SAMPLE) {
#endif
  uint me = get_local_id(0);
  uint all = get_local_size(0);
  for (uint i = me; i < count; i += all) {
    scratch[POSITION(i)] = pattern(seed, POSITION(i));
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = (me + 1) % all; i < count; i += all) {
    out[i] = scratch[POSITION(i)];
  }
}
