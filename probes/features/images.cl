#if defined(COPY_2D)
__kernel void images(__read_only image2d_t from, __write_only image2d_t to) {
  const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
  int2 at = (int2)(get_global_id(0) % 8, get_global_id(0) / 8);
  write_imageui(to, at, read_imageui(from, nearest, at));
}
#elif defined(WRITE_3D)
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
__kernel void image3d_writes(__global const uint *in, __write_only image3d_t to) {
  uint i = get_global_id(0), w = in[i];
  write_imageui(to, (int4)(i % 8, i / 8 % 4, i / 32, 0), (uint4)(w & 255, w >> 8 & 255, w >> 16 & 255, w >> 24));
}
#else
__kernel void image_queries(__read_only IMAGE image, __global uint *out) {
  out[0] = get_image_width(image);
}
#endif
