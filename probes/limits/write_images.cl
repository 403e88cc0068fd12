#define ARGUMENT(i) , __write_only image2d_t image##i
#define WRITE(i) write_imageui(image##i, (int2)(0, 0), convert_uint4(as_uchar4(in[i])));
__kernel void write_images(__global const uint *in EACH(ARGUMENT)) {
  EACH(WRITE)
}
