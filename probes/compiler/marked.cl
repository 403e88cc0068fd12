ON_FUNCTION uint mixed(uint sum, uint word) { return sum * 31 + word; }

__kernel ON_KERNEL void marked(__constant uint *in ON_ARGUMENT, uint rounds, __global uint *out) {
  uint sum = 0;
  ON_LOOP
  for (uint i = 0; i < rounds; i++) sum = mixed(sum, in[get_global_id(0) + i]);
  out[get_global_id(0)] = sum;
}
