// Reads along the one axis whose `x`, `y` or `z` is 1.
__kernel void image_size(__read_only IMAGE image, int x, int y, int z, SAMPLE) {
  const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
  uint i = get_global_id(0);
  if (i >= count) {
    return;
  }
  int p = POSITION(i);
#if DIMENSIONS == 2
  uint4 pixel = read_imageui(image, nearest, (int2)(p * x, p * y));
#else
  uint4 pixel = read_imageui(image, nearest, (int4)(p * x, p * y, p * z, 0));
#endif
  out[i] = as_uint(convert_uchar4(pixel));
}
