// Built-in functions that move data.

// Each width goes from an address that is not a vector's, through every address space.
// probe: vector-loads
// about: Moves each type with vload and vstore at each width, and with shuffle.
// fault-in: vload and vstore
// workaround: Load and store the lanes one by one.
// deep: yes
// clause: OpenCL C, Vector Data Load and Store Functions
// impact: edge
// needs: opencl_c_version >= 1.1
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// case: vload-$T
// for: T NEEDS = char yes | ushort yes | int yes | ulong int64 | float yes | double cl_khr_fp64
// needs: $NEEDS
// after: vector-loads/vload-int
// global: 1
// in: $T[36] from 1
// out: $T[33] from 4
#define MOVE(N)                                        \
  vstore##N(vload##N(1, in + 3 + at - N), 0, own + 1); \
  vstore##N(vload##N(0, own + 1), 0, shared + 1);      \
  vstore##N(vload##N(0, shared + 1), 0, out + at);     \
  at += N
__kernel void vload_$T(__constant $T *in, __global $T *out) {
  __local $T shared[17];
  $T own[17];
  int at = 0;
  MOVE(2);
  MOVE(3);
  MOVE(4);
  MOVE(8);
  MOVE(16);
}

// Only the low bits of a mask count.
// case: shuffle-$T
// for: T MASK NEEDS = char uchar yes | short ushort yes | int uint yes | long ulong int64
//   | float uint yes | double ulong cl_khr_fp64
// clause: OpenCL C, Miscellaneous Vector Functions
// fault-in: shuffle and shuffle2
// workaround: Choose the lanes with a swizzle, or through a private array.
// needs: $NEEDS
// global: 1
// in: $T[16] from 0
// in: $MASK 7 0 250 13 6 33 2 12
// out: $T 3 0 2 1 2 1 2 0 7 0 10 13 6 1 2 12 7 0 2 5
__kernel void shuffle_$T(__global const $T8 *in, __global const $MASK8 *mask, __global $T4 *out) {
  $T8 one = shuffle(in[0].lo, *mask);
  $T8 two = shuffle2(in[0], in[1], *mask);
  out[0] = one.lo;
  out[1] = one.hi;
  out[2] = two.lo;
  out[3] = two.hi;
  out[4] = shuffle(in[0], (*mask).lo);
}

// Every device has these, with or without cl_khr_fp16. The values are ties, near ties, denormals
// and overflows.
// probe: half-storage
// about: Loads and stores halves at each width, and with each rounding.
// fault-in: vload_half and vstore_half
// workaround: Store floats, or convert between half and float on the host.
// deep: yes
// clause: OpenCL C, Vector Data Load and Store Functions
// impact: edge
// needs: opencl_c_version >= 1.1 and not embedded
// after: half-storage/three-lanes
// global: 1
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// case: vload$FORM_half$N
// for: FORM N = - - | - 2 | - 4 | - 8 | - 16 | a 2 | a 4 | a 8 | a 16
// in: half 1.5 -2 0 -0 inf -inf 65504 0x1p-24 -0x3ffp-24 0x1p-14 0.333251953125 1000 -1 2 3 4
// out: float 1.5 -2 0 -0 inf -inf 65504 0x1p-24 -0x3ffp-24 0x1p-14 0.333251953125 1000 -1 2 3 4
__kernel void load$FORM_half$N(__global const half *in, __global float$N *out) {
  for (int i = 0; i < 16 / vec_step(*out); i++) {
    out[i] = vload$FORM_half$N(i, in);
  }
}

// A 3-vector takes three halves, or four in the aligned forms.
// case: three-lanes
// title: the 3-vector forms
// in: half[8] from 1
// inout: half[16] 0 -> 0 0 0 4 5 6 0 0 0 0 0 0 5 6 7 0
__kernel void half_three(__global const half *in, __global half *out) {
  vstore_half3(vload_half3(1, in), 1, out);
  vstorea_half3(vloada_half3(1, in), 3, out);
}

// case: vstore$FORM_half$N$MODE-$T
// for: T NEEDS = float yes | double cl_khr_fp64
// for: FORM N = - - | - 4 | a 8
// for: MODE WANT = - 2048 2052 -2048 2050 inf -inf 0 0x2p-24 -0 0x1p-14 65504 -0 inf 1.5 -2050 0
//   | _rte 2048 2052 -2048 2050 inf -inf 0 0x2p-24 -0 0x1p-14 65504 -0 inf 1.5 -2050 0
//   | _rtz 2048 2050 -2048 2048 65504 -65504 0 0x1p-24 -0 0x3ffp-24 65504 -0 inf 1.5 -2048 0
//   | _rtp 2050 2052 -2048 2050 inf -65504 0x1p-24 0x2p-24 -0 0x1p-14 inf -0 inf 1.5 -2048 0x1p-24
//   | _rtn 2048 2050 -2050 2048 65504 -inf 0 0x1p-24 -0x1p-24 0x3ffp-24 65504 -0 inf 1.5 -2050 0
// needs: $NEEDS
// in: $T 2049 2051 -2049 2049.001 65520 -1e10 0x1p-25 0x3p-25 -1e-20 0x7ffp-25 65519 -0 inf 1.5
//   -2049.5 1e-30
// out: half $WANT
__kernel void store$FORM_half$N$MODE_$T(__global const $T$N *in, __global half *out) {
  for (int i = 0; i < 16 / vec_step(*in); i++) {
    vstore$FORM_half$N$MODE(in[i], i, out);
  }
}

// probe: async-copies
// about: Copies between global and local memory with each asynchronous function.
// fault-in: async_work_group_copy
// workaround: Copy with a loop, and then wait at a barrier.
// deep: yes
// clause: OpenCL C, Async Copies From Global to Local Memory, Local to Global Memory, and Prefetch
// impact: edge
// needs: opencl_c_version >= 1.1
// after: async-copies/copy-float
// global: 8
// local: 8

// The count is not a multiple of the group, and the second copy shares the first one's event.
// case: copy-$T
// for: T COUNT = uchar 37 | short4 11 | float 37 | uint16 5
// in: $T[$COUNT] from 1
// out: $T[$COUNT] from 1
__kernel void async_copy_$T(__global const $T *in, __global $T *out) {
  __local $T tile[$COUNT];
  prefetch(in, $COUNT);
  event_t done = async_work_group_copy(tile, in, 2, 0);
  done = async_work_group_copy(tile + 2, in + 2, $COUNT - 2, done);
  wait_group_events(1, &done);
  barrier(CLK_LOCAL_MEM_FENCE);
  done = async_work_group_copy(out, tile, $COUNT, 0);
  wait_group_events(1, &done);
}

// case: strided-$T
// for: T = ushort int
// in: $T[12] from 0
// inout: $T[8] 99 -> 0 99 3 99 6 99 9 99
__kernel void async_strided_$T(__global const $T *in, __global $T *out) {
  __local $T tile[4];
  event_t done = async_work_group_strided_copy(tile, in, 4, 3, 0);
  wait_group_events(1, &done);
  barrier(CLK_LOCAL_MEM_FENCE);
  done = async_work_group_strided_copy(out, tile, 4, 2, 0);
  wait_group_events(1, &done);
}

// case: three-lanes
// title: a 3-vector, which is copied as four
// in: int[12] from 1
// out: int 1 2 3 5 6 7 9 10 11
__kernel void async_three(__global const int3 *in, __global int *out) {
  __local int3 tile[3];
  uint me = get_local_id(0);
  event_t done = async_work_group_copy(tile, in, 3, 0);
  wait_group_events(1, &done);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (me < 3) {
    out[3 * me] = tile[me].x;
    out[3 * me + 1] = tile[me].y;
    out[3 * me + 2] = tile[me].z;
  }
}

// case: rectangle
// title: async_work_group_copy_2D2D
// needs: cl_khr_extended_async_copies
// in: int[16] from 0
// out: int 5 6 9 10
__kernel void async_rectangle(__global const int *in, __global int *out) {
  __local int tile[4];
  event_t done = async_work_group_copy_2D2D(tile, 0, in, 5, sizeof(int), 2, 2, 4, 2, 0);
  wait_group_events(1, &done);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) < 4) {
    out[get_local_id(0)] = tile[get_local_id(0)];
  }
}

// case: fence
// title: async_work_group_copy_fence
// needs: cl_khr_async_work_group_copy_fence
// in: int[16] from 1
// out: int[16] from 1
__kernel void async_fence(__global const int *in, __global int *out) {
  __local int tile[16];
  event_t done = async_work_group_copy(tile, in, 16, 0);
  async_work_group_copy_fence(CLK_LOCAL_MEM_FENCE);
  done = async_work_group_copy(out, tile, 16, done);
  wait_group_events(1, &done);
}
