#define ARGUMENT(i) , __constant uint *c##i
#define READ(i) out[i] = c##i[0];
__kernel void constant_args(__global uint *out EACH(ARGUMENT)) {
  EACH(READ)
}
