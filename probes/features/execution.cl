// What every device must do with a launch, and some do not.

// probe: long-loop
// about: Runs a loop of 100,000 iterations in one work-item. Some drivers silently stop at 65,535.
// fault-in: long loops
// workaround: Keep the loops of a work-item short: spread the work over more work-items or more
//   launches.

// case: 100000
// title: 100,000 iterations
// clause: C99 6.8.5, Iteration statements
// value: uint 100000
// out: uint 100000
// out: uint 861175200
__kernel void long_loop(uint rounds, __global uint *count, __global uint *result) {
  uint i = 0;
  uint state = 1;
  for (; i < rounds; i++) {
    state = (state ^ state >> 7) * 33U + i;
  }
  *count = i;
  *result = state;
}

// A whole group, since compilers that vectorise across work-items go wrong only there.
// probe: large-global-id
// about: Checks get_global_id() under a global offset of 2^31 and, on a 64-bit device, of 2^32.
// clause: API, Executing Kernels: global_work_offset
// fault-in: get_global_id with a large offset
// workaround: Pass the offset as a ulong argument, and add it in the kernel.
// impact: edge
// needs: opencl_version >= 1.1 and int64
// local: up to 64
__kernel void global_id(__global ulong *ids) {
  ids[get_group_id(0) * get_local_size(0) + get_local_id(0)] = get_global_id(0);
}

// case: offset-2-31
// title: a global offset of 2^31
// offset: 0x80000000
// out: ulong[64] from 0x80000000

// case: offset-2-32
// title: a global offset of 2^32
// needs: CL_DEVICE_ADDRESS_BITS > 32
// offset: 0x100000000
// out: ulong[64] from 0x100000000

// probe: many-groups
// about: Launches more than 65,536 work-groups, a count that no query limits.
// fault-in: clEnqueueNDRangeKernel with many groups
// workaround: Split the launch into parts of at most 65,535 groups.

// case: 70000
// title: 70,000 groups
// clause: API, Executing Kernels: global_work_size
// local: 1
// in: uint[70000] pattern
// out: uint[70000] pattern
__kernel void many_groups(__global const uint *in, __global uint *out) {
  out[get_group_id(0)] = in[get_group_id(0)];
}

// probe: barrier
// about: Exchanges values through local memory across the kernel's largest work-group.
// fault-in: kernels with barriers
// workaround: Compare your program's results with another driver's.

// case: largest-group
// title: at the largest group
// clause: OpenCL C, Synchronization Functions
// global: one group
// local: up to {exchange_group}
// value: uint seed
// local-memory: uint[{exchange_group}]
// inout: uint 0 0 -> seed 0
__kernel void group_barrier(uint seed, __local uint *scratch, __global uint *ran_and_wrong) {
  uint me = get_local_id(0);
  uint opposite = get_local_size(0) - 1 - me;
  scratch[me] = seed + me;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (opposite == 0) {
    ran_and_wrong[0] = scratch[0];
  }
  if (scratch[opposite] != seed + opposite) {
    ran_and_wrong[1] = 1;
  }
}
