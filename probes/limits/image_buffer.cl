__kernel void image_buffer(__read_only image1d_buffer_t image, SAMPLE) {
  uint i = get_global_id(0);
  if (i >= count) {
    return;
  }
  uint4 pixel = read_imageui(image, (int)POSITION(i));
  out[i] = as_uint(convert_uchar4(pixel));
}
