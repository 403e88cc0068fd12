// Optional parts of OpenCL C. The driver chooses the size of a sub-group, so each kernel takes the
// right answer off again and leaves its input.

// probe: sub-groups
// about: Checks a broadcast, a sum and a scan across each sub-group.
// clause: OpenCL C, Sub-Group Functions
// fault-in: sub-group functions
// workaround: Exchange the values through local memory, behind a barrier.
// impact: edge
// needs: sub_groups
// options: {latest_c}
// local: up to 64
// in: uint[64] from 1000
// out: uint[64] from 1000
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

// case: broadcast
__kernel void sub_broadcast(__global const uint *in, __global uint *out) {
  uint seen = sub_group_broadcast(get_sub_group_local_id() + 5, 0);
  uint expected = 5;
  out[get_global_id(0)] = in[get_global_id(0)] + seen - expected;
}

// case: reduce
__kernel void sub_reduce(__global const uint *in, __global uint *out) {
  uint seen = sub_group_reduce_add(1U);
  uint expected = get_sub_group_size();
  out[get_global_id(0)] = in[get_global_id(0)] + seen - expected;
}

// case: scan
__kernel void sub_scan(__global const uint *in, __global uint *out) {
  uint seen = sub_group_scan_exclusive_add(2U);
  uint expected = 2 * get_sub_group_local_id();
  out[get_global_id(0)] = in[get_global_id(0)] + seen - expected;
}

// probe: generic-address-space
// about: Has one function store through a pointer to private, local and global memory.
// clause: OpenCL C, The Generic Address Space
// fault-in: generic pointers
// workaround: Name the address space of every pointer.
// impact: edge
// needs: CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT or opencl_version < 3.0
//   and opencl_c_version >= 2.0
// options: {latest_c}
// in: uint[64] pattern
// out: uint[64] pattern
void store(uint *anywhere, uint value) {
  *anywhere = value;
}

// case: private
__kernel void to_private_memory(__global const uint *in, __global uint *out) {
  uint own;
  store(&own, in[get_global_id(0)]);
  out[get_global_id(0)] = own;
}

// case: local
__kernel void to_local_memory(__global const uint *in, __global uint *out) {
  __local uint shared[64];
  store(&shared[get_local_id(0)], in[get_global_id(0)]);
  out[get_global_id(0)] = shared[get_local_id(0)];
}

// case: global
__kernel void to_global_memory(__global const uint *in, __global uint *out) {
  store(&out[get_global_id(0)], in[get_global_id(0)]);
}

// Bit 0 of the capabilities is the packed form, and bit 1 the vector form.
// probe: integer-dot-product
// about: Checks each advertised 4x8-bit dot product.
// clause: OpenCL C, Integer Dot Product
// fault-in: dot of 8-bit integers
// workaround: Multiply and add the four lanes yourself.
// impact: edge
// options: {latest_c}
// row: packed; uint a = 0x01020304 0xff80fe7f, uint b = 0x05060708 0xfffd8081;
//   dot_4x8packed_uu_uint(a, b); uint 70 146304
// needs: CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR & 1
// row: uchar4; uchar4 a = 1 2 3 4 255 128 254 127, uchar4 b = 5 6 7 8 255 253 128 129; dot(a, b);
//   uint 70 146304
// needs: CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR & 2
