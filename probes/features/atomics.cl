// They are part of the full profile from OpenCL 1.1, and optional in the embedded one.
// probe: atomics-32
// about: Has 1,024 work-items add to global and local counters, and raise a maximum.
// clause: OpenCL C, OpenCL C 1.x Legacy Atomics
// fault-in: atomic_add and atomic_max
// workaround: Do without atomics: reduce in local memory behind barriers, and add up the groups in
//   a second launch.
// needs: opencl_version >= 1.1
// global: 1024
// local: up to 64

// case: global-add
// title: a sum in global memory
// needs: not embedded or cl_khr_global_int32_base_atomics
// inout: uint 7 -> 2146957831
__kernel void global_add(__global uint *sum) {
  atomic_add(sum, (uint)get_global_id(0) * 4099);
}

// case: global-max
// title: a maximum in global memory
// needs: not embedded or cl_khr_global_int32_extended_atomics
// inout: uint 7 -> 1023
__kernel void global_max(__global uint *most) {
  atomic_max(most, (uint)get_global_id(0) * 7 % 1024);
}

// case: local-add
// title: a sum in local memory
// needs: not embedded or cl_khr_local_int32_base_atomics and cl_khr_global_int32_base_atomics
// inout: uint 7 -> 2146957831
__kernel void local_add(__global uint *sum) {
  __local uint part;
  if (get_local_id(0) == 0) {
    part = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&part, (uint)get_global_id(0) * 4099);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) {
    atomic_add(sum, part);
  }
}

// probe: atomics-64
// about: With cl_khr_int64_base_atomics: has 1,024 work-items add to a counter that carries past 32
//   bits.
// fault-in: 64-bit atom_add
// workaround: Count in 32 bits, or add up the groups in a second launch.

// case: global-add
// title: a sum in global memory
// clause: OpenCL C, Legacy 64-Bit Atomic Extensions
// impact: edge
// needs: cl_khr_int64_base_atomics
// global: 1024
// local: up to 64
// inout: ulong 7 -> 4398045986311
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
__kernel void global_add_64(__global ulong *sum) {
  atom_add(sum, 0xffffffffUL - get_global_id(0));
}
