// One group. Each work-item fills an array of its own, which must outlast a barrier.
__kernel void private_memory(SAMPLE) {
  uint array[WORDS];
  uint me = get_local_id(0);
  for (uint i = 0; i < count; i++) {
    array[POSITION(i)] = pattern(seed, POSITION(i)) + me;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = me; i < count; i += get_local_size(0)) {
    out[i] = array[POSITION(i)] - me;
  }
}
