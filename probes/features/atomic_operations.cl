// Every atomic operation. Each has a cell of its own, which all work-items change.

// probe: atomic-operations
// about: Has many work-items apply each 32-bit atomic function, in global and in local memory.
// clause: OpenCL C, OpenCL C 1.x Legacy Atomics
// fault-in: 32-bit atomic functions
// workaround: Do without the function that is named: build it from atomic_cmpxchg, or reduce in
//   local memory behind barriers.
// needs: opencl_c_version >= 1.1 and not embedded
// after: atomics-32/global-add
// names: add sub inc inc-result dec min max min-unsigned max-unsigned and or xor xchg cmpxchg
//   winners
#define APPLY_ATOMICS(SPACE, atoms, id)                \
  atomic_add(atoms, id);                               \
  atomic_sub(atoms + 1, id);                           \
  atomic_add(atoms + 3, atomic_inc(atoms + 2));        \
  atomic_dec(atoms + 4);                               \
  atomic_min(atoms + 5, id - 9);                       \
  atomic_max(atoms + 6, id - 9);                       \
  atomic_min((SPACE uint *)atoms + 7, (uint)(id - 9)); \
  atomic_max((SPACE uint *)atoms + 8, (uint)(id - 9)); \
  atomic_and(atoms + 9, ~(1 << id % 16));              \
  atomic_or(atoms + 10, 1 << id % 16);                 \
  atomic_xor(atoms + 11, id + 1);                      \
  if (atomic_xchg(atoms + 12, 7) == 3) {               \
    atomic_inc(atoms + 14);                            \
  }                                                    \
  if (atomic_cmpxchg(atoms + 13, 3, 9) == 3) {         \
    atomic_inc(atoms + 14);                            \
  }

// case: global
// title: in global memory
// global: 1024
// local: up to 64
// inout: int 0 0 0 0 0 5 -20 -1 0 -1 0 0 3 3 0
//   -> 523776 -523776 1024 523776 -1024 -9 1014 0 -1 -65536 65535 1024 7 9 2
__kernel void global_atomics(__global int *cells) {
  APPLY_ATOMICS(__global, cells, (int)get_global_id(0));
}

// case: local
// title: in local memory
// global: 32
// local: 32
// inout: int 0 0 0 0 0 5 -20 -1 0 -1 0 0 3 3 0
//   -> 496 -496 32 496 -32 -9 22 0 -1 -65536 65535 32 7 9 2
__kernel void local_atomics(__global int *cells) {
  __local int own[15];
  int me = get_local_id(0);
  if (me < 15) {
    own[me] = cells[me];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  APPLY_ATOMICS(__local, own, me);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (me < 15) {
    cells[me] = own[me];
  }
}

// STEP and SHIFT lift the 64-bit cells over 32 bits, and are taken off again at the end.
// probe: atomic-extensions
// about: Applies each atom_ function of the 32-bit and 64-bit extensions, and float atomics.
// fault-in: atom_ functions and float atomics
// workaround: Use the 32-bit atomic_ functions of the core, or reduce in local memory behind
//   barriers.
// deep: yes
// clause: OpenCL C, OpenCL C 1.x Legacy Atomics; OpenCL C, Legacy 64-Bit Atomic Extensions
// impact: edge
// after: atomics-32/global-add
// global: 32
// local: 32
#define IN_global(own, cells) cells
#define IN_local(own, cells) own

// case: base-$SPACE-$T
// for: SPACE T STEP EXTENSION = global int 1 global_int32 | local int 1 local_int32
//   | global long 0x80000001L int64 | local long 0x80000001L int64
// needs: cl_khr_$EXTENSION_base_atomics
// inout: $T 0 0 0 0 3 3 0 -> 496 -496 32 -32 7 9 2
// names: atom_add atom_sub atom_inc atom_dec atom_xchg atom_cmpxchg winners
#pragma OPENCL EXTENSION cl_khr_$EXTENSION_base_atomics : enable
__kernel void base_$SPACE_$T(__global $T *cells) {
  __local $T own[7];
  __$SPACE $T *atoms = IN_$SPACE(own, cells);
  $T me = get_local_id(0);
  if (me < 7) {
    atoms[me] = cells[me];
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  atom_add(atoms, me * $STEP);
  atom_sub(atoms + 1, me * $STEP);
  atom_inc(atoms + 2);
  atom_dec(atoms + 3);
  if (atom_xchg(atoms + 4, ($T)7) == 3) {
    atom_inc(atoms + 6);
  }
  if (atom_cmpxchg(atoms + 5, ($T)3, ($T)9) == 3) {
    atom_inc(atoms + 6);
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (me < 7) {
    cells[me] = me < 2 ? atoms[me] / $STEP : atoms[me];
  }
}

// case: extended-$SPACE-$T
// for: SPACE T SHIFT EXTENSION = global int 0 global_int32 | local int 0 local_int32
//   | global long 30 int64 | local long 30 int64
// needs: cl_khr_$EXTENSION_extended_atomics
// inout: $T 5 -20 -1 0 -1 0 0 -> -9 22 0 -1 -65536 65535 32
// names: atom_min atom_max atom_min-unsigned atom_max-unsigned atom_and atom_or atom_xor
#pragma OPENCL EXTENSION cl_khr_$EXTENSION_extended_atomics : enable
__kernel void extended_$SPACE_$T(__global $T *cells) {
  __local $T own[7];
  __$SPACE $T *atoms = IN_$SPACE(own, cells);
  $T me = get_local_id(0);
  $T one = ($T)1 << $SHIFT;
  if (me < 7) {
    atoms[me] = cells[me] * one;
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  atom_min(atoms, (me - 9) * one);
  atom_max(atoms + 1, (me - 9) * one);
  atom_min((__$SPACE u$T *)atoms + 2, (u$T)((me - 9) * one));
  atom_max((__$SPACE u$T *)atoms + 3, (u$T)((me - 9) * one));
  atom_and(atoms + 4, ~(one << me % 16));
  atom_or(atoms + 5, one << me % 16);
  atom_xor(atoms + 6, (me + 1) * one);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (me < 7) {
    cells[me] = atoms[me] >> $SHIFT;
  }
}

// case: xchg-float
// clause: OpenCL C, OpenCL C 1.x Legacy Atomics
// needs: opencl_c_version >= 1.1 and not embedded
// inout: float 1.5 0 -> 2.5 1.5
__kernel void exchange_float(__global float *cells) {
  float old = atomic_xchg(cells, 2.5f);
  if (old != 2.5f) {
    cells[1] = old;
  }
}

// Drivers make these of a loop, which in some never ends.
// case: $OP-$SPACE-$T
// for: T BITS QUERY = float 32 SINGLE | double 64 DOUBLE
// for: SPACE WHERE = global GLOBAL | local LOCAL
// for: OP KIND WANT = add ADD 498 | sub ADD -494 | min MIN_MAX 0 | max MIN_MAX 31
// clause: cl_ext_float_atomics, New OpenCL C Functions
// needs: cl_ext_float_atomics
//   and CL_DEVICE_$QUERY_FP_ATOMIC_CAPABILITIES_EXT & CL_DEVICE_$WHERE_FP_ATOMIC_$KIND_EXT
// options: {latest_c}
// warm-up: int 0
// value: int 1
// inout: $T 2 -> $WANT
#if $BITS == 64
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif
__kernel void $OP_$SPACE_$T(int applies, __global $T *cell) {
  __local $T own[1];
  __$SPACE $T *atoms = IN_$SPACE(own, cell);
  if (get_local_id(0) == 0) {
    *atoms = *cell;
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (applies) {
    atomic_fetch_$OP_explicit((__$SPACE atomic_$T *)atoms, ($T)get_local_id(0),
                              memory_order_relaxed, memory_scope_work_group);
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (get_local_id(0) == 0) {
    *cell = *atoms;
  }
}

// Relaxed order and the work-group's scope are all that OpenCL 3.0 requires.
// probe: c11-atomics
// about: Applies each atomic function of OpenCL C 2.0, and each advertised order and scope.
// fault-in: atomic functions of OpenCL C 2.0
// workaround: Use the atomic functions of OpenCL C 1.1, such as atomic_add, or a narrower scope.
// deep: yes
// clause: OpenCL C, Atomic Functions
// impact: edge
// needs: latest_c_version
// options: {latest_c}
// global: 32
// local: 32
#define IN_global(own, cells) cells
#define IN_local(own, cells) own
#define RELAXED memory_order_relaxed, memory_scope_work_group

// case: $SPACE-$T
// for: T NEEDS = int yes | long cl_khr_int64_base_atomics and cl_khr_int64_extended_atomics
// for: SPACE = global local
// needs: $NEEDS
// inout: $T 0 0 5 -20 0 -1 0 0 3 3 0 -> 496 -496 -9 22 -1 -65536 65535 32 7 9 2
// names: add sub min max max-unsigned and or xor exchange compare_exchange_strong winners
#if defined cl_khr_int64_base_atomics && defined cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif
__kernel void c11_$SPACE_$T(__global $T *cells) {
  __local $T own[11];
  __$SPACE atomic_$T *atoms = (__$SPACE atomic_$T *)IN_$SPACE(own, cells);
  $T me = get_local_id(0);
  $T three = 3;
  if (me < 11) {
    atomic_store_explicit(atoms + me, cells[me], RELAXED);
  }
  work_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  atomic_fetch_add_explicit(atoms, me, RELAXED);
  atomic_fetch_sub_explicit(atoms + 1, me, RELAXED);
  atomic_fetch_min_explicit(atoms + 2, me - 9, RELAXED);
  atomic_fetch_max_explicit(atoms + 3, me - 9, RELAXED);
  atomic_fetch_max_explicit((__$SPACE atomic_u$T *)atoms + 4, (u$T)(me - 9), RELAXED);
  atomic_fetch_and_explicit(atoms + 5, ($T) ~(1 << me % 16), RELAXED);
  atomic_fetch_or_explicit(atoms + 6, ($T)(1 << me % 16), RELAXED);
  atomic_fetch_xor_explicit(atoms + 7, me + 1, RELAXED);
  $T wins = atomic_exchange_explicit(atoms + 8, ($T)7, RELAXED) == 3;
  wins += atomic_compare_exchange_strong_explicit(atoms + 9, &three, ($T)9, memory_order_relaxed,
                                                  RELAXED);
  atomic_fetch_add_explicit(atoms + 10, wins, RELAXED);
  work_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_scope_work_group);
  if (me < 11) {
    cells[me] = atomic_load_explicit(atoms + me, RELAXED);
  }
}

// A weak exchange may fail for no reason, so it gets several tries.
// case: flag-weak-float
// title: a flag, a weak exchange and a float
// inout: int 0 0 3 0 0 -> 0 1 9 1075838976 1
// names: flag flag-winners compare_exchange_weak exchange-float exchange-winners
__kernel void c11_others(__global int *cells) {
  __global atomic_int *atoms = (__global atomic_int *)cells;
  if (!atomic_flag_test_and_set_explicit((__global atomic_flag *)atoms, RELAXED)) {
    atomic_fetch_add_explicit(atoms + 1, 1, RELAXED);
  }
  int three = 3;
  for (int tries = 0; tries < 100 && three == 3; tries++) {
    atomic_compare_exchange_weak_explicit(atoms + 2, &three, 9, memory_order_relaxed, RELAXED);
  }
  if (atomic_exchange_explicit((__global atomic_float *)atoms + 3, 2.5f, RELAXED) == 0) {
    atomic_fetch_add_explicit(atoms + 4, 1, RELAXED);
  }
  work_group_barrier(CLK_GLOBAL_MEM_FENCE);
  if (get_local_id(0) == 0) {
    atomic_flag_clear_explicit((__global atomic_flag *)atoms, RELAXED);
  }
}

// case: $NAME
// for: NAME ORDER SCOPE NEEDS = acq_rel acq_rel work_group __opencl_c_atomic_order_acq_rel
//   | seq_cst seq_cst work_group __opencl_c_atomic_order_seq_cst
//   | device relaxed device __opencl_c_atomic_scope_device
//   | all_svm_devices relaxed all_svm_devices __opencl_c_atomic_scope_all_devices
// needs: latest_c_version == 200 or $NEEDS
// inout: int 0 -> 32
__kernel void c11_$NAME(__global atomic_int *count) {
  atomic_fetch_add_explicit(count, 1, memory_order_$ORDER, memory_scope_$SCOPE);
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_$ORDER, memory_scope_work_group);
}

// case: all_devices
// clause: API, OpenCL 3.0 Backwards Compatibility: Memory Consistency Model
// needs: latest_c_version == 300
//   and CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES & CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES
// inout: int 0 -> 32
__kernel void c11_all_devices(__global atomic_int *count) {
  atomic_fetch_add_explicit(count, 1, memory_order_relaxed, memory_scope_all_devices);
}

// case: implicit
// title: the forms without _explicit
// needs: latest_c_version == 200 or __opencl_c_atomic_order_seq_cst
//   and __opencl_c_atomic_scope_device
// global: 1024
// local: up to 64
// inout: int 0 -1 -> 1024 1023
__kernel void c11_implicit(__global atomic_int *cells) {
  atomic_fetch_max(cells + 1, atomic_fetch_add(cells, 1));
}
