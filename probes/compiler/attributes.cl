// Each attribute is used in a kernel that runs, and is built with -Werror too. How the compiler
// took it is weighed in src/cases/conclusions.cpp.

// probe: attribute-controls
// optional: yes
// options: -Werror
// global: none
// case: none
__kernel void no_attribute(__global uint *out) {
  *out = 1;
}
// case: made-up
__kernel __attribute__((clprobe_made_up)) void made_up(__global uint *out) {
  *out = 1;
}

// probe: max-constant-size
// about: Runs a kernel with max_constant_size on a __constant argument, an attribute of AMD's
//   compiler before ROCm. Builds it with -Werror too, and compares with a made-up attribute.
// fault-in: max_constant_size
// workaround: Leave the attribute out.
// attribute: max_constant_size
// clause: Not in the specification
// impact: edge
// optional: yes
__kernel void sized(__constant uint *in __attribute__((max_constant_size(65536))),
                    __global uint *out) {
  out[get_global_id(0)] = in[get_global_id(0)] + 1;
}
// case: plain
// in: uint[16] from 100
// out: uint[16] from 101
// case: werror
// options: -Werror
// global: none

// probe: reqd-work-group-size
// about: Runs a kernel with reqd_work_group_size, and checks that the kernel reports that group.
//   Builds it with -Werror too.
// fault-in: reqd_work_group_size
// workaround: Leave the attribute out, and give the local size at each launch.
// attribute: reqd_work_group_size
// clause: OpenCL C, Optional Attribute Qualifiers
// needs: largest_group >= 4
__kernel __attribute__((reqd_work_group_size(4, 1, 1))) void fixed_group(__global uint *in,
                                                                         __global uint *out) {
  out[get_global_id(0)] = in[get_global_id(0)] + 1;
}
// case: plain
// local: 4
// in: uint[16] from 100
// out: uint[16] from 101
// case: werror
// impact: edge
// optional: yes
// options: -Werror
// global: none

// probe: vec-type-hint
// about: Runs a kernel with vec_type_hint, and builds it with -Werror too. A hint has no effect
//   that can be checked.
// fault-in: vec_type_hint
// workaround: Leave the hint out: it changes no result.
// attribute: vec_type_hint
// clause: OpenCL C, Optional Attribute Qualifiers
__kernel __attribute__((vec_type_hint(uint4))) void hinted(__global uint *in, __global uint *out) {
  out[get_global_id(0)] = in[get_global_id(0)] + 1;
}
// case: plain
// in: uint[16] from 100
// out: uint[16] from 101
// case: werror
// impact: edge
// optional: yes
// options: -Werror
// global: none

// probe: noinline
// about: Runs a kernel that calls a noinline function. Builds it with -Werror too, and compares
//   with a made-up attribute. Whether the call remains is not checked.
// fault-in: noinline
// workaround: Leave the attribute out.
// attribute: noinline
// clause: Not in the specification
// impact: edge
// optional: yes
__attribute__((noinline)) uint next(uint n) {
  return n + 1;
}
__kernel void caller(__global uint *in, __global uint *out) {
  out[get_global_id(0)] = next(in[get_global_id(0)]);
}
// case: plain
// in: uint[16] from 100
// out: uint[16] from 101
// case: werror
// options: -Werror
// global: none

// probe: always-inline
// about: Runs a kernel that calls an always_inline function. Builds it with -Werror too, and
//   compares with a made-up attribute. Whether the call is inlined is not checked.
// fault-in: always_inline
// workaround: Leave the attribute out.
// attribute: always_inline
// clause: Not in the specification
// impact: edge
// optional: yes
__attribute__((always_inline)) uint successor(uint n) {
  return n + 1;
}
__kernel void inliner(__global uint *in, __global uint *out) {
  out[get_global_id(0)] = successor(in[get_global_id(0)]);
}
// case: plain
// in: uint[16] from 100
// out: uint[16] from 101
// case: werror
// options: -Werror
// global: none

// probe: opencl-unroll-hint
// about: Runs a loop with opencl_unroll_hint, as OpenCL C 2.0 or 3.0 where the device has one.
//   Builds it with -Werror too, and compares with a made-up attribute. Whether the loop is
//   unrolled is not checked.
// fault-in: opencl_unroll_hint
// workaround: Leave the hint out, or unroll the loop by hand.
// attribute: opencl_unroll_hint
// clause: OpenCL C, Specifying Attribute for Unrolling Loops
// impact: edge
// optional: yes
// The count is fixed: an optimiser that leaves a loop of unknown length alone warns of that, which
// says nothing against the attribute.
__kernel void unrolled(__constant uint *in, __global uint *out) {
  uint sum = 0;
  __attribute__((opencl_unroll_hint(2))) for (uint i = 0; i < 6; i++) {
    sum = sum * 31 + in[get_global_id(0) + i];
  }
  out[get_global_id(0)] = sum;
}
// case: plain
// options: {latest_c}
// in: uint 1 2 3 4 5 6 7
// out: uint 30569571 60153027
// case: werror
// options: {latest_c} -Werror
// global: none

// probe: aligned
// about: Has a kernel read structs with an aligned(16) member from where the host put them.
//   Builds it with -Werror too.
// fault-in: the attribute aligned
// workaround: Pad the struct with members of your own.
// attribute: aligned
// clause: OpenCL C, Specifying Attributes of Variables
typedef struct {
  uint tag;
  uint value __attribute__((aligned(16)));
} spaced;
__kernel void read_spaced(__global const spaced *in, __global uint *out) {
  out[get_global_id(0)] = in[get_global_id(0)].value;
}
// case: plain
// in: uint[32] from 100
// out: uint 104 112 120 128
// case: werror
// impact: edge
// optional: yes
// options: -Werror
// global: none

// probe: packed
// about: Has a kernel read packed structs of five bytes from where the host put them. Builds it
//   with -Werror too.
// fault-in: the attribute packed
// workaround: Read the members from an array of bytes.
// attribute: packed
// clause: OpenCL C, Specifying Attributes of Types
typedef struct __attribute__((packed)) {
  uchar tag;
  uint value;
} tight;
__kernel void read_tight(__global const tight *in, __global uint *out) {
  out[get_global_id(0)] = in[get_global_id(0)].value;
}
// case: plain
// The values read the same in either byte order. The zeros are room for the natural layout.
// in: uchar 9 1 2 2 1  9 3 4 4 3  9 5 6 6 5  0 0 0 0 0 0 0 0 0
// out: uint 0x01020201 0x03040403 0x05060605
// case: werror
// impact: edge
// optional: yes
// options: -Werror
// global: none

// probe: intel-sub-group-size
// about: Runs two kernels with different values of Intel's intel_reqd_sub_group_size, and checks
//   the size of their sub-groups. Builds one with -Werror too.
// fault-in: intel_reqd_sub_group_size
// workaround: Leave the attribute out, and ask get_sub_group_size in the kernel.
// attribute: intel_reqd_sub_group_size
// clause: cl_intel_required_subgroup_size
// impact: edge
// optional: yes
// options: {latest_c} -DSUB_GROUPS={sub_groups} -DNARROW={narrow_sub_group} -DWIDE={wide_sub_group}
// global: one group
// local: up to {wide_sub_group}
// observe: uint
#if !SUB_GROUPS
#define get_max_sub_group_size() 0
#elif defined(cl_khr_subgroups) && __OPENCL_C_VERSION__ == 200
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
// case: narrow
__kernel __attribute__((intel_reqd_sub_group_size(NARROW))) void narrow(__global uint *out) {
  if (get_global_id(0) == 0) {
    *out = get_max_sub_group_size();
  }
}
// case: wide
__kernel __attribute__((intel_reqd_sub_group_size(WIDE))) void wide(__global uint *out) {
  if (get_global_id(0) == 0) {
    *out = get_max_sub_group_size();
  }
}
// case: werror
// options: {latest_c} -DSUB_GROUPS={sub_groups} -DWIDE={wide_sub_group} -Werror
// global: none
__kernel __attribute__((intel_reqd_sub_group_size(WIDE))) void wide(__global uint *out) {
  if (get_global_id(0) == 0) {
    *out = get_max_sub_group_size();
  }
}

// 192 is whole wavefronts, and no device's own limit.
// probe: amdgpu-group-size
// about: Runs a kernel with AMD's amdgpu_flat_work_group_size, and checks that the kernel reports
//   that limit. Builds it with -Werror too.
// fault-in: amdgpu_flat_work_group_size
// workaround: Use reqd_work_group_size.
// attribute: amdgpu_flat_work_group_size
// clause: Not in the specification
// impact: edge
// optional: yes
__kernel __attribute__((amdgpu_flat_work_group_size(1, 192))) void flat(__global uint *in,
                                                                        __global uint *out) {
  out[get_global_id(0)] = in[get_global_id(0)] + 1;
}
// case: plain
// in: uint[16] from 100
// out: uint[16] from 101
// case: werror
// options: -Werror
// global: none
