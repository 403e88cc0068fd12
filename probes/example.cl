// probe: example
// about: A model for a probe of your own. Run it with:
//   clprobe --probe-file example.cl --probe example
// clause: OpenCL C, Integer Functions

// A row tries one expression. Its columns are an id, the inputs, the expression and the result.
// row: add-sat; uchar a = 200 1 255, uchar b = 100 2 0; add_sat(a, b); uchar 255 3 255
// row: rotate; uint a = 0x80000001; rotate(a, 4U); uint 0x18

// A case has a kernel of its own, and a line for each of that kernel's arguments.
// case: reverse
// title: reversing through local memory
// clause: OpenCL C, Synchronization Functions
// needs: opencl_version >= 1.1
// local: 4
// in: float 1.5 2.5 3.5 4.5
// value: float 10
// out: float 45 35 25 15
__kernel void reverse(__global const float *in, float scale, __global float *out) {
  __local float tile[4];
  tile[get_local_id(0)] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = scale * tile[3 - get_local_id(0)];
}
