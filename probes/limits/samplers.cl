// Sampler i reads pixel i. The last one alone clamps to the edge, and also reads past the image:
// a driver that lets it share another's slot gives the border colour.
#define ARGUMENT(i) , sampler_t sampler##i
#define PIXEL(sampler, x) as_uint(convert_uchar4(read_imageui(image, sampler, (int2)(x, 0))))
#define READ(i)                            \
  out[i] = PIXEL(sampler##i, i);           \
  if (i == LAST) {                         \
    out[i + 1] = PIXEL(sampler##i, i + 8); \
  }
__kernel void samplers(__global uint *out, __read_only image2d_t image EACH(ARGUMENT)) {
  EACH(READ)
}
