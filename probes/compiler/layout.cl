__kernel void layout(__global const record *in, __global uint *out) {
  out[get_global_id(0)] = in[get_global_id(0)].value;
}
