#define ARGUMENT(i) , __read_only image2d_t image##i
#define READ(i) out[i] = as_uint(convert_uchar4(read_imageui(image##i, nearest, (int2)(0, 0))));
__kernel void read_images(__global uint *out EACH(ARGUMENT)) {
  const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
  EACH(READ)
}
