// The extensions that no other probe is about.

// probe: extensions
// about: Checks that each advertised extension of the language defines its macro, and counts the
//   extensions that the audit has a case for.
// fault-in: the macros of extensions
// workaround: Read CL_DEVICE_EXTENSIONS on the host, and pass a macro of your own with -D.
// wrong-means: other
// deep: yes
// clause: OpenCL C, Preprocessor Directives for Optional Extensions
// impact: edge
// options: {latest_c}
#define TEXT(expansion) #expansion
#define DEFINED(macro) (sizeof TEXT(macro) != sizeof #macro)

// row: $NAME; ; DEFINED($NAME); int 1
// for: NAME = cl_khr_3d_image_writes cl_khr_async_work_group_copy_fence
//   cl_khr_byte_addressable_store
//   cl_khr_depth_images cl_khr_extended_async_copies cl_khr_extended_bit_ops cl_khr_gl_msaa_sharing
//   cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics
//   cl_khr_local_int32_base_atomics
//   cl_khr_local_int32_extended_atomics cl_khr_int64_base_atomics cl_khr_int64_extended_atomics
//   cl_khr_integer_dot_product cl_khr_kernel_clock cl_khr_mipmap_image cl_khr_mipmap_image_writes
//   cl_khr_subgroups cl_khr_subgroup_ballot cl_khr_subgroup_clustered_reduce
//   cl_khr_subgroup_extended_types
//   cl_khr_subgroup_named_barrier cl_khr_subgroup_non_uniform_arithmetic
//   cl_khr_subgroup_non_uniform_vote
//   cl_khr_subgroup_rotate cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative
//   cl_khr_work_group_uniform_arithmetic cl_ext_float_atomics cl_intel_subgroups
//   cl_intel_subgroups_char
//   cl_intel_subgroups_short cl_intel_subgroups_long cl_intel_subgroup_local_block_io
//   cl_intel_bfloat16_conversions cl_intel_split_work_group_barrier cl_amd_media_ops
//   cl_amd_media_ops2
// needs: $NAME

// probe: extension-functions
// about: Calls the functions of the smaller extensions: clocks, bfloat16, split barriers and AMD's
//   media operations.
// fault-in: the functions of a language extension
// workaround: Treat the extension as absent on this device.
// deep: yes
// impact: edge
// options: {latest_c}
#ifdef cl_amd_media_ops
#pragma OPENCL EXTENSION cl_amd_media_ops : enable
#endif
#ifdef cl_amd_media_ops2
#pragma OPENCL EXTENSION cl_amd_media_ops2 : enable
#endif

// A clock may run at any rate, so only that it can be read is asked.
// row: clock_read_$SCOPE; ; (clock_read_$SCOPE() | clock_read_hilo_$SCOPE().lo | 1) != 0; int 1
// for: SCOPE BIT = device 1 | work_group 2 | sub_group 4
// clause: OpenCL C, Kernel Clock Functions
// needs: cl_khr_kernel_clock and CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR & $BIT

// row: to-bfloat16; float2 a = 1.01171875 -2; intel_convert_bfloat162_as_ushort2(a);
//   ushort2 0x3f82 0xc000
// clause: cl_intel_bfloat16_conversions, New OpenCL C Functions
// needs: cl_intel_bfloat16_conversions
// row: from-bfloat16; uint a = 0x3f82; intel_convert_as_bfloat16_float((ushort)a); float 1.015625
// clause: cl_intel_bfloat16_conversions, New OpenCL C Functions
// needs: cl_intel_bfloat16_conversions

// row: amd_$NAME; uint a = 0x11223344, uint b = 0x55667788, uint c = 5; amd_$NAME$ARGUMENTS;
//   uint $WANT
// for: NAME ARGUMENTS WANT NEEDS = bitalign (a,b,c) 0x22ab33bc - | bytealign (a,b,c) 0x44556677 -
//   | sad (a,b,c) 277 -
//   | lerp (a,b,c) 0x33445566 - | unpack1 (a) 0x33 - | pack ((float4)(1,2,3,(float)c)) 0x05030201 -
//   | bfe (a,c,8U) 0x9a 2 | bfm (c,3U) 0xf8 2 | max3 (a,b,c) 0x55667788 2 | min3 (a,b,c) 5 2
//   | median3 (a,b,c) 0x11223344 2
// clause: cl_amd_media_ops$NEEDS
// needs: cl_amd_media_ops$NEEDS

// case: split-barrier
// clause: cl_intel_split_work_group_barrier, New OpenCL C Functions
// needs: cl_intel_split_work_group_barrier
// local: 8
// out: int 7 6 5 4 3 2 1 0
__kernel void split_barrier(__global int *out) {
  __local int cells[8];
  cells[get_local_id(0)] = get_local_id(0);
  intel_work_group_barrier_arrive(CLK_LOCAL_MEM_FENCE);
  intel_work_group_barrier_wait(CLK_LOCAL_MEM_FENCE);
  out[get_local_id(0)] = cells[7 - get_local_id(0)];
}

// case: local-block
// clause: cl_intel_subgroup_local_block_io, New OpenCL C Functions
// needs: cl_intel_subgroup_local_block_io
// local: 64
// out: uint[64] 7
__kernel void local_block(__global uint *out) {
  __local uint cells[64] __attribute__((aligned(16)));
  uint start = get_sub_group_id() * get_max_sub_group_size();
  uint me = get_local_id(0);
  cells[me] = me;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint difference = 0;
  if (64 % get_max_sub_group_size() == 0) {
    difference = intel_sub_group_block_read(cells + start) - start - get_sub_group_local_id();
  }
  out[me] = 7 + difference;
}
