// Functions across a sub-group or a work-group. The driver chooses the size of a sub-group, so each
// work-item works out the right answer by a plain loop, and `right` counts those that got it.

// probe: sub-group-functions
// about: Checks each sub-group function of the core and of each advertised extension, on each type.
// fault-in: sub-group functions
// workaround: Exchange the values through local memory, behind a barrier.
// deep: yes
// clause: OpenCL C, Sub-Group Functions
// impact: edge
// needs: sub_groups
// after: sub-groups/broadcast
// options: {latest_c} -DHAS_LONG={int64} -DHAS_DOUBLE={cl_khr_fp64} -DHAS_HALF={cl_khr_fp16}
// global: 64
// local: up to 64
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
#if HAS_HALF
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#define LANE get_sub_group_local_id()
#define LANES get_sub_group_size()
/* Each check has the next counter in `right`, which counts the work-items that pass it. */
#define COUNT(is_right) atomic_add(right++, (is_right) ? 1 : 0)
/* These apply CHECK to each type, with its lowest and highest value. A missing type passes. */
#define IF_0(CHECK, T, LOW, HIGH) atomic_inc(right++)
#define IF_1(CHECK, T, LOW, HIGH) CHECK(T, LOW, HIGH)
#define IF_EXPANDED(has) IF_##has
#define IF_HAS(has) IF_EXPANDED(has)
#define IF_LONG IF_HAS(HAS_LONG)
#define IF_DOUBLE IF_HAS(HAS_DOUBLE)
#define IF_HALF IF_HAS(HAS_HALF)
#define CHAR_TYPES(CHECK)          \
  CHECK(char, CHAR_MIN, CHAR_MAX); \
  CHECK(uchar, 0, UCHAR_MAX)
#define SHORT_TYPES(CHECK)          \
  CHECK(short, SHRT_MIN, SHRT_MAX); \
  CHECK(ushort, 0, USHRT_MAX)
#define WIDE_TYPES(CHECK)                   \
  CHECK(int, INT_MIN, INT_MAX);             \
  CHECK(uint, 0, UINT_MAX);                 \
  IF_LONG(CHECK, long, LONG_MIN, LONG_MAX); \
  IF_LONG(CHECK, ulong, 0, ULONG_MAX)
#define FLOAT_TYPES(CHECK)                       \
  CHECK(float, -INFINITY, INFINITY);             \
  IF_DOUBLE(CHECK, double, -INFINITY, INFINITY); \
  IF_HALF(CHECK, half, -INFINITY, INFINITY)
#define NARROW_TYPES(CHECK) \
  CHAR_TYPES(CHECK);        \
  SHORT_TYPES(CHECK)
#define CORE_TYPES(CHECK) \
  WIDE_TYPES(CHECK);      \
  FLOAT_TYPES(CHECK)
#define INTEGER_TYPES(CHECK) \
  NARROW_TYPES(CHECK);       \
  WIDE_TYPES(CHECK)
#define ALL_TYPES(CHECK) \
  INTEGER_TYPES(CHECK);  \
  FLOAT_TYPES(CHECK)
/* Every fourth lane stays out of a non-uniform function, unless it is the only one. */
#define STAYS_OUT(lane) ((lane) % 4 == 0 && LANES > 1)
#define VALUE_AT(T, lane) (T)((lane) == 2 ? 5 : (lane) == 5 ? -3 : (lane) % 3 == 1 ? -1 : 1)
#define EXPECTED(T, LOW, START) \
  (is_empty ? (T)START : (T)(LOW == 0 ? (int)without_sign : with_sign))

// case: $KIND_$OP$SET
// fault-in: sub-group reductions and scans
// for: KIND END = reduce LANES | scan_inclusive LANE + 1 | scan_exclusive LANE
// for: OP START STEP = add 0 a + b | min HIGH b < a ? b : a | max LOW b > a ? b : a
// for: SET PREFIX TYPES COUNT NAMES NEEDS AFTER = - - CORE_TYPES 7
//   int,uint,long,ulong,float,double,half yes broadcast
//   | _narrow - NARROW_TYPES 4 char,uchar,short,ushort cl_khr_subgroup_extended_types broadcast
//   | _intel_short intel_ SHORT_TYPES 2 short,ushort cl_intel_subgroups_short intel_broadcast-short
//   | _intel_char intel_ CHAR_TYPES 2 char,uchar cl_intel_subgroups_char intel_broadcast-char
// after: sub-group-functions/$AFTER
// needs: $NEEDS
// inout: int[$COUNT] 0 -> 64
// names: $NAMES
__kernel void try_$KIND_$OP$SET(__global int *right) {
#define COMBINE(a, b) ($STEP)
  /* The right answer, with a sign and without one. */
  int with_sign = 0;
  uint without_sign = 0;
  int is_empty = 1;
  for (uint lane = 0; lane < $END; lane++) {
    int value = VALUE_AT(int, lane);
    with_sign = is_empty ? value : COMBINE(with_sign, value);
    without_sign = is_empty ? (uint)value : COMBINE(without_sign, (uint)value);
    is_empty = 0;
  }
#define CHECK(T, LOW, HIGH) \
  COUNT($PREFIXsub_group_$KIND_$OP(VALUE_AT(T, LANE)) == EXPECTED(T, LOW, $START))
  $TYPES(CHECK);
#undef CHECK
#undef COMBINE
}

// case: non_uniform_$KIND_$OP
// fault-in: cl_khr_subgroup_non_uniform_arithmetic
// for: KIND END = reduce LANES | scan_inclusive LANE + 1 | scan_exclusive LANE
// for: OP TYPES COUNT START STEP = add ALL_TYPES 11 0 a + b | mul ALL_TYPES 11 1 a * b
//   | min ALL_TYPES 11 HIGH b < a ? b : a | max ALL_TYPES 11 LOW b > a ? b : a
//   | and INTEGER_TYPES 8 -1 a & b | or INTEGER_TYPES 8 0 ~(~a & ~b) | xor INTEGER_TYPES 8 0 a ^ b
// needs: cl_khr_subgroup_non_uniform_arithmetic
// inout: int[$COUNT] 0 -> 64
// names: char uchar short ushort int uint long ulong float double half
__kernel void try_non_uniform_$KIND_$OP(__global int *right) {
#define COMBINE(a, b) ($STEP)
  /* The right answer, with a sign and without one. */
  int with_sign = 0;
  uint without_sign = 0;
  int is_empty = 1;
  for (uint lane = 0; lane < $END; lane++) {
    if (STAYS_OUT(lane)) {
      continue;
    }
    int value = VALUE_AT(int, lane);
    with_sign = is_empty ? value : COMBINE(with_sign, value);
    without_sign = is_empty ? (uint)value : COMBINE(without_sign, (uint)value);
    is_empty = 0;
  }
#define CHECK(T, LOW, HIGH) \
  COUNT(STAYS_OUT(LANE) ||  \
        sub_group_non_uniform_$KIND_$OP(VALUE_AT(T, LANE)) == EXPECTED(T, LOW, $START))
  $TYPES(CHECK);
#undef CHECK
#undef COMBINE
}

// case: clustered_reduce_$OP
// fault-in: cl_khr_subgroup_clustered_reduce
// for: OP TYPES COUNT START STEP = add ALL_TYPES 11 0 a + b | mul ALL_TYPES 11 1 a * b
//   | min ALL_TYPES 11 HIGH b < a ? b : a | max ALL_TYPES 11 LOW b > a ? b : a
//   | and INTEGER_TYPES 8 -1 a & b | or INTEGER_TYPES 8 0 ~(~a & ~b) | xor INTEGER_TYPES 8 0 a ^ b
// needs: cl_khr_subgroup_clustered_reduce
// inout: int[$COUNT] 0 -> 64
// names: char uchar short ushort int uint long ulong float double half
__kernel void try_clustered_$OP(__global int *right) {
#define COMBINE(a, b) ($STEP)
  /* The right answer, with a sign and without one. */
  int with_sign = 0;
  uint without_sign = 0;
  int is_empty = 1;
  for (uint lane = LANE & ~3; lane < (LANE & ~3) + 4; lane++) {
    int value = VALUE_AT(int, lane);
    with_sign = is_empty ? value : COMBINE(with_sign, value);
    without_sign = is_empty ? (uint)value : COMBINE(without_sign, (uint)value);
    is_empty = 0;
  }
#define CHECK(T, LOW, HIGH)                                                                    \
  COUNT(LANES % 4 == 0                                                                         \
            ? sub_group_clustered_reduce_$OP(VALUE_AT(T, LANE), 4) == EXPECTED(T, LOW, $START) \
            : sub_group_clustered_reduce_$OP(VALUE_AT(T, LANE), 1) == VALUE_AT(T, LANE))
  $TYPES(CHECK);
#undef CHECK
#undef COMBINE
}

// A lane that is not there gives an undefined value. `from` wraps round, so one test covers both
// ends.
// case: $NAME
// for: NAME CALL FROM NEEDS = broadcast_narrow broadcast(own,LANES/2) LANES/2
//   cl_khr_subgroup_extended_types
//   | non_uniform_broadcast non_uniform_broadcast(own,LANES/2) LANES/2 cl_khr_subgroup_ballot
//   | broadcast_first broadcast_first(own) 0 cl_khr_subgroup_ballot
//   | shuffle shuffle(own,LANES-1-LANE) LANES-1-LANE cl_khr_subgroup_shuffle
//   | shuffle_xor shuffle_xor(own,3) LANE^3 cl_khr_subgroup_shuffle
//   | shuffle_up shuffle_up(own,1) LANE-1 cl_khr_subgroup_shuffle_relative
//   | shuffle_down shuffle_down(own,1) LANE+1 cl_khr_subgroup_shuffle_relative
//   | rotate rotate(own,1) (LANE+1)%get_max_sub_group_size() cl_khr_subgroup_rotate
//   | clustered_rotate clustered_rotate(own,1,2) LANE^1 cl_khr_subgroup_rotate
// fault-in: $NEEDS
// needs: $NEEDS
// inout: int[11] 0 -> 64
// names: char uchar short ushort int uint long ulong float double half
__kernel void try_$NAME(__global int *right) {
  uint from = $FROM;
#define CHECK(T, LOW, HIGH)                          \
  {                                                  \
    T own = (T)(-(int)LANE);                         \
    T seen = sub_group_$CALL;                        \
    COUNT(from >= LANES || seen == (T)(-(int)from)); \
  }
  ALL_TYPES(CHECK);
#undef CHECK
}

// case: broadcast
// inout: int[7] 0 -> 64
// names: int uint long ulong float double half
__kernel void try_broadcast(__global int *right) {
#define CHECK(T, LOW, HIGH) \
  COUNT(sub_group_broadcast((T)(-(int)LANE), LANES / 2) == (T)(-(int)(LANES / 2)))
  CORE_TYPES(CHECK);
#undef CHECK
}

// case: intel_$NAME-$T
// for: NAME CALL FROM = shuffle shuffle(own,LANES-1-LANE) LANES-1-LANE
//   | shuffle_xor shuffle_xor(own,3) LANE^3
//   | shuffle_up shuffle_up(own,own,1) LANE-1 | shuffle_down shuffle_down(own,own,1) LANE+1
// for: T NEEDS AFTER = int cl_intel_subgroups broadcast
//   | short cl_intel_subgroups_short intel_broadcast-short
//   | char cl_intel_subgroups_char intel_broadcast-char
// after: sub-group-functions/$AFTER
// clause: $NEEDS, New OpenCL C Functions
// fault-in: the functions of cl_intel_subgroups
// needs: $NEEDS
// inout: int[3] 0 -> 64
// names: $T u$T $T4
__kernel void try_intel_$NAME_$T(__global int *right) {
  uint from = $FROM;
  {
    $T own = -(int)LANE;
    $T seen = intel_sub_group_$CALL;
    COUNT(from >= LANES || seen == -(int)from);
  }
  {
    u$T own = LANE;
    u$T seen = intel_sub_group_$CALL;
    COUNT(from >= LANES || seen == from);
  }
  {
    $T4 own = ($T4)(1, 2, 3, ($T)LANE);
    $T4 seen = intel_sub_group_$CALL;
    COUNT(from >= LANES || (seen.y == 2 && seen.w == from));
  }
}

// case: intel_broadcast-$T
// for: T = short char
// clause: cl_intel_subgroups_$T, New OpenCL C Functions
// fault-in: intel_sub_group_broadcast
// needs: cl_intel_subgroups_$T
// inout: int 0 -> 64
__kernel void try_intel_broadcast_$T(__global int *right) {
  COUNT(intel_sub_group_broadcast(($T)LANE, LANES / 2) == LANES / 2);
}

// A predicate is any non-zero value, and so is a true result.
// case: vote
// title: sub_group_all and sub_group_any
// inout: int[4] 0 -> 64
// names: all-true all-false any-true any-false
__kernel void try_vote(__global int *right) {
  COUNT(sub_group_all(1 << LANE % 8));
  COUNT(!sub_group_all(LANE));
  COUNT(sub_group_any(LANE == 0 ? 2 : 0));
  COUNT(!sub_group_any(LANE > LANES));
}

// case: ids
// title: the sub-group's sizes and ids, and its barrier
// needs: CL_DEVICE_LOCAL_MEM_SIZE >= 20480
// inout: int[4] 0 -> 64
// names: sizes ids members sub_group_barrier
__kernel void try_ids(__global int *right) {
  __local uint members[64];
  __local uint marks[64 * 64];
  uint group = get_sub_group_id() % 64;
  uint lane = LANE % 64;
  members[get_local_id(0)] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(members + group);
  barrier(CLK_LOCAL_MEM_FENCE);
  COUNT(LANES <= get_max_sub_group_size() &&
        get_num_sub_groups() * get_max_sub_group_size() >= get_local_size(0));
  COUNT(LANE < LANES && get_sub_group_id() < get_num_sub_groups());
  COUNT(members[group] == LANES);
  marks[64 * group + lane] = lane + 7;
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  COUNT(marks[64 * group + (LANES - 1 - lane) % 64] == LANES - 1 - lane + 7);
}

// case: non_uniform_vote
// needs: cl_khr_subgroup_non_uniform_vote
// inout: int[5] 0 -> 64
// names: elect all any all_equal all_equal-false
__kernel void try_non_uniform_vote(__global int *right) {
  int elect = 1;
  int all = 1;
  int any = 1;
  int equal = 1;
  int unequal = 1;
  if (!STAYS_OUT(LANE)) {
    elect = !sub_group_elect() == (LANE > 1);
    all = sub_group_non_uniform_all(LANES > 1 ? LANE % 4 : 2);
    any = !sub_group_non_uniform_any(STAYS_OUT(LANE));
    equal = sub_group_non_uniform_all_equal(STAYS_OUT(LANE) ? 0.0f : 2.5f);
    unequal = !sub_group_non_uniform_all_equal(LANE) || LANES < 3;
  }
  COUNT(elect);
  COUNT(all);
  COUNT(any);
  COUNT(equal);
  COUNT(unequal);
}

// Lanes 0 and 1 have the predicates 2 and 1, and all others 0.
// case: $NAME
// for: NAME CALL TRUTH = non_uniform_logical_and non_uniform_reduce_logical_and(predicate) LANES<3
//   | non_uniform_logical_or non_uniform_scan_exclusive_logical_or(predicate) LANE>0
//   | non_uniform_logical_xor non_uniform_scan_inclusive_logical_xor(predicate) LANE==0
// fault-in: sub_group_non_uniform logical functions
// workaround: Pass `predicate != 0`, or exchange the values through local memory.
// needs: cl_khr_subgroup_non_uniform_arithmetic
// inout: int 0 -> 64
__kernel void try_$NAME(__global int *right) {
  int predicate = LANE < 2 ? 2 - LANE : 0;
  COUNT(!sub_group_$CALL == !($TRUTH));
}

// case: clustered_logical_$OP
// fault-in: cl_khr_subgroup_clustered_reduce
// for: OP TRUTH = and LANE<2 | or LANE<2 | xor 0
// needs: cl_khr_subgroup_clustered_reduce
// inout: int 0 -> 64
__kernel void try_clustered_logical_$OP(__global int *right) {
  int predicate = LANE < 2 ? 2 - LANE : 0;
  if (LANES % 2 == 0) {
    COUNT(!sub_group_clustered_reduce_logical_$OP(predicate, 2) == !($TRUTH));
  } else {
    COUNT(!sub_group_clustered_reduce_logical_$OP(predicate, 1) == !predicate);
  }
}

// case: $NAME
// for: NAME CHECK = ballot BITS(sub_group_ballot(LANE & 1 ? 6 : 0)) == (0xaaaaaaaaaaaaaaaaUL &
//   UNDER(LANES))
//   | inverse_ballot !sub_group_inverse_ballot(ODD) == !(LANE & 1)
//   | ballot_bit_extract !sub_group_ballot_bit_extract(ODD, LANES - 1) == !((LANES - 1) & 1)
//   | ballot_bit_count sub_group_ballot_bit_count(ODD) == get_max_sub_group_size() / 2
//   | ballot_inclusive_scan sub_group_ballot_inclusive_scan(ODD) == (LANE + 1) / 2
//   | ballot_exclusive_scan sub_group_ballot_exclusive_scan(ODD) == LANE / 2
//   | ballot_find_lsb LANES < 2 ? 1 : sub_group_ballot_find_lsb(ODD) == 1
//   | ballot_find_msb LANES < 2 ? 1 : sub_group_ballot_find_msb(ODD) == get_max_sub_group_size() /
//   2 * 2 - 1
//   | eq_mask BITS(get_sub_group_eq_mask()) == 1UL << LANE
//   | lt_mask BITS(get_sub_group_lt_mask()) == UNDER(LANE)
//   | le_mask BITS(get_sub_group_le_mask()) == UNDER(LANE + 1)
//   | ge_mask BITS(get_sub_group_ge_mask()) == (UNDER(get_max_sub_group_size()) & ~UNDER(LANE))
//   | gt_mask BITS(get_sub_group_gt_mask()) == (UNDER(get_max_sub_group_size()) & ~UNDER(LANE + 1))
// fault-in: cl_khr_subgroup_ballot
// workaround: Treat cl_khr_subgroup_ballot as absent on this device.
// needs: cl_khr_subgroup_ballot and int64
// inout: int 0 -> 64
/* ODD has a bit for each odd lane, and BITS is the first 64 bits of a mask. */
#define ODD (uint4)0xaaaaaaaa
#define BITS(mask) upsample((mask).y, (mask).x)
#define UNDER(n) ((n) >= 64 ? ~0UL : (1UL << (n)) - 1)
__kernel void try_$NAME(__global int *right) {
  COUNT($CHECK);
}

// A group has at least one sub-group, however small it is.
// probe: sub-group-counts
// about: Counts the sub-groups of work-groups that they do not fill, with and without a required
//   sub-group size.
// fault-in: get_num_sub_groups
// workaround: Work the count out from get_local_size and get_max_sub_group_size.
// deep: yes
// clause: OpenCL C, Work-Item Functions
// impact: edge
// needs: sub_groups
// after: sub-groups/broadcast
// options: {latest_c} -DWIDE={wide_sub_group}
// global: one group
// names: get_num_sub_groups get_sub_group_size
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
/* Each counter counts the work-items whose figures agree with each other. */
void count_sub_groups_right(__global int *right) {
  uint count = get_num_sub_groups();
  uint most = get_max_sub_group_size();
  uint size = get_sub_group_size();
  uint items = get_local_size(0);
  atomic_add(right, get_sub_group_id() < count && count <= items && count * most >= items);
  atomic_add(right + 1, get_sub_group_local_id() < size && size <= most);
}

// case: chosen-$ITEMS
// title: a work-group of $ITEMS
// for: ITEMS = 1 3 37
// local: $ITEMS
// inout: int[2] 0 -> $ITEMS
__kernel void with_chosen_size(__global int *right) {
  count_sub_groups_right(right);
}

// case: required-$ITEMS
// title: a work-group of $ITEMS, with a required sub-group size
// for: ITEMS = 1 3 37
// needs: cl_intel_required_subgroup_size
// after: intel-sub-group-size/wide
// workaround: Make the work-group a multiple of the required sub-group size.
// local: $ITEMS
// inout: int[2] 0 -> $ITEMS
__kernel __attribute__((intel_reqd_sub_group_size(WIDE))) void with_required_size(
    __global int *right) {
  count_sub_groups_right(right);
}

// A block must start at a multiple of 16 bytes, and needs a whole sub-group.
// probe: sub-group-blocks
// about: With Intel's sub-group extensions: reads and writes a block of each element size.
// fault-in: intel_sub_group_block_read and _write
// workaround: Have each work-item load and store its own elements.
// deep: yes
// impact: edge
// after: sub-groups/broadcast

// case: $T
// for: T SUFFIX NEEDS = uint - cl_intel_subgroups | ushort _us cl_intel_subgroups_short
//   | uchar _uc cl_intel_subgroups_char
//   | ulong _ul cl_intel_subgroups_long
// clause: $NEEDS, New OpenCL C Functions
// needs: $NEEDS
// options: {latest_c}
// global: 64
// local: 64
// in: $T[256] from 0
// out: $T[256] from 0
__kernel void block_$T(__global const $T *in, __global $T *out) {
  uint lanes = get_max_sub_group_size();
  uint start = 2 * lanes * get_sub_group_id();
  uint at = start + get_sub_group_local_id();
  if (lanes % 8 != 0 || 64 % lanes != 0) {
    for (uint i = get_local_id(0); i < 256; i += 64) {
      out[i] = in[i];
    }
    return;
  }
  $T2 pair = intel_sub_group_block_read$SUFFIX2(in + start);
  out[at] = pair.x;
  out[at + lanes] = pair.y;
  intel_sub_group_block_write$SUFFIX2(out + 128 + start, ($T2)(in[128 + at], in[128 + at + lanes]));
}

// probe: work-group-functions
// about: Checks each work-group reduction, scan, broadcast and vote, on each type.
// fault-in: work-group functions
// workaround: Write the reduction, scan or broadcast yourself, in local memory.
// deep: yes
// clause: OpenCL C, Work-group Collective Functions
// impact: edge
// needs: latest_c_version == 200 or __opencl_c_work_group_collective_functions
// options: {latest_c}
// global: 48
// local: 24
#define OF_ITEM(T, item) (T)((item) == 2 ? 5 : (item) == 5 ? -3 : (item) % 3 == 1 ? -1 : 1)
/* Compares the function with a loop that folds each value b into a, and counts who agrees. */
#define CHECK_FOLD(T, function, start, step, end) \
  {                                               \
    T seen = function(OF_ITEM(T, me));            \
    T a = start;                                  \
    for (uint item = 0; item < end; item++) {     \
      T b = OF_ITEM(T, item);                     \
      a = step;                                   \
    }                                             \
    atomic_add(right++, seen == a);               \
  }

// case: $OP-$T
// for: T LOW HIGH NEEDS = int INT_MIN INT_MAX yes | uint 0 UINT_MAX yes
//   | long LONG_MIN LONG_MAX int64 | ulong 0 ULONG_MAX int64
//   | float -INFINITY INFINITY yes | double -INFINITY INFINITY cl_khr_fp64
// for: OP START STEP = add 0 a + b | min $HIGH b < a ? b : a | max $LOW b > a ? b : a
// needs: $NEEDS
// inout: int[3] 0 -> 48
// names: reduce scan_inclusive scan_exclusive
__kernel void group_$OP_$T(__global int *right) {
  uint me = get_local_id(0);
  CHECK_FOLD($T, work_group_reduce_$OP, $START, $STEP, 24);
  CHECK_FOLD($T, work_group_scan_inclusive_$OP, $START, $STEP, me + 1);
  CHECK_FOLD($T, work_group_scan_exclusive_$OP, $START, $STEP, me);
}

// case: $OP-uniform-arithmetic
// for: OP START STEP = mul 1 a * b | and -1 a & b | or 0 ~(~a & ~b) | xor 0 a ^ b
// needs: cl_khr_work_group_uniform_arithmetic
// inout: int[3] 0 -> 48
// names: reduce scan_inclusive scan_exclusive
__kernel void group_$OP(__global int *right) {
  uint me = get_local_id(0);
  CHECK_FOLD(int, work_group_reduce_$OP, $START, $STEP, 24);
  CHECK_FOLD(int, work_group_scan_inclusive_$OP, $START, $STEP, me + 1);
  CHECK_FOLD(int, work_group_scan_exclusive_$OP, $START, $STEP, me);
}

// case: work_group_$NAME
// for: NAME TRUE FALSE = all me+1 me | any me==7?4:0 me>24
// fault-in: work_group_$NAME
// workaround: For work_group_all and work_group_any, pass `predicate != 0`.
// inout: int[3] 0 -> 48
// names: of-1-and-0 of-other-values false
__kernel void group_$NAME(__global int *right) {
  int me = get_local_id(0);
  atomic_add(right, work_group_$NAME(($TRUE) != 0) != 0);
  atomic_add(right + 1, work_group_$NAME($TRUE) != 0);
  atomic_add(right + 2, work_group_$NAME($FALSE) == 0);
}

// case: broadcast-$NAME
// for: NAME LOCAL WANT FROM = 1d 24 5 5 | 2d 6,4 21 1,2 | 3d 4,3,2 123 3,2,1
// global: $LOCAL
// local: $LOCAL
// inout: int[2] 0 -> 24
// names: int float
__kernel void group_broadcast_$NAME(__global int *right) {
  int me = get_local_id(0) + 10 * get_local_id(1) + 100 * get_local_id(2);
  atomic_add(right, work_group_broadcast(me, $FROM) == $WANT);
  atomic_add(right + 1, work_group_broadcast((float)me, $FROM) == $WANT);
}
