// probe: images
// about: Has a kernel copy one 2D image to another, through a sampler.
// fault-in: read_imageui and write_imageui
// workaround: Use buffers in place of images on this device.

// case: copy-2d
// title: a 2D copy
// clause: OpenCL C, Image Read and Write Functions
// needs: CL_DEVICE_IMAGE_SUPPORT
// in: image2d[8x8] pattern
// out: image2d[8x8] pattern
__kernel void copy_image(__read_only image2d_t from, __write_only image2d_t to) {
  const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
  int2 at = (int2)(get_global_id(0) % 8, get_global_id(0) / 8);
  write_imageui(to, at, read_imageui(from, nearest, at));
}

// probe: image3d-writes
// about: With cl_khr_3d_image_writes: has a kernel fill a 3D image.
// fault-in: write_image on a 3D image
// workaround: Write to a buffer, and copy that with clEnqueueCopyBufferToImage.

// case: write
// title: a 3D write
// clause: OpenCL C, 3D Image Writes
// impact: edge
// needs: CL_DEVICE_IMAGE_SUPPORT and cl_khr_3d_image_writes
// options: {latest_c}
// in: uint[64] pattern
// out: image3d[8x4x2] pattern
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
__kernel void write_3d(__global const uchar4 *in, __write_only image3d_t to) {
  int i = get_global_id(0);
  write_imageui(to, (int4)(i % 8, i / 8 % 4, i / 32, 0), convert_uint4(in[i]));
}

// probe: image-queries
// about: Has a kernel ask for the width of a 2D image and of a buffer image.
// clause: OpenCL C, Built-in Image Query Functions
// fault-in: get_image_width and the other image queries
// workaround: Pass the width as an argument.
// needs: CL_DEVICE_IMAGE_SUPPORT

// case: width-2d
// title: get_image_width of a 2D image
// in: image2d[37x1] pattern
// out: int 37
__kernel void width_2d(__read_only image2d_t image, __global int *width) {
  *width = get_image_width(image);
}

// case: width-buffer
// title: get_image_width of a buffer image
// impact: edge
// needs: opencl_version >= 1.2
// in: image1d_buffer[37] pattern
// out: int 37
__kernel void width_buffer(__read_only image1d_buffer_t image, __global int *width) {
  *width = get_image_width(image);
}
