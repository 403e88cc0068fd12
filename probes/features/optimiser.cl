// What an optimiser makes of ordinary code. Inputs come at run time.

// LLVM replaces each of these by something that no source could spell: integers of 33 or 65 bits,
// or an intrinsic. A back end that lacks it fails on a kernel that looks harmless.
// probe: idioms
// about: Runs loops and expressions that an optimiser recognises and replaces: series, fills,
//   copies, bit counts, byte swaps and saturating sums.
// fault-in: loops and expressions that the optimiser replaces
// workaround: Write that loop or expression in another way, or try -cl-opt-disable.
// deep: yes
// clause: C99 6.5, Expressions; C99 6.8.5, Iteration statements
// global: 1

// case: series-$T
// title: the sum of an arithmetic series, as $T
// for: T NEEDS = int yes | long int64
// needs: $NEEDS
// value: $T 11
// value: $T 3
// value: $T 10
// out: $T 245
__kernel void series_$T($T first, $T step, $T terms, __global $T *out) {
  $T total = 0;
  for ($T i = 0; i < terms; i++) {
    total += first + step * i;
  }
  *out = total;
}

// case: powers
// title: the sums of squares and of cubes
// value: uint 10
// out: uint 285 2025
// names: squares cubes
__kernel void sums_of_powers(uint terms, __global uint *out) {
  uint squares = 0;
  uint cubes = 0;
  for (uint i = 0; i < terms; i++) {
    squares += i * i;
    cubes += i * i * i;
  }
  out[0] = squares;
  out[1] = cubes;
}

// case: fill
// title: a loop that fills memory
// value: int 5
// inout: int[8] 9 -> 0 0 0 0 0 9 9 9
__kernel void fill_loop(int count, __global int *cells) {
  for (int i = 0; i < count; i++) {
    cells[i] = 0;
  }
}

// case: copy
// title: a loop that copies memory
// value: int 5
// in: int[8] from 1
// inout: int[8] 9 -> 1 2 3 4 5 9 9 9
__kernel void copy_loop(int count, __global const int *restrict from, __global int *restrict to) {
  for (int i = 0; i < count; i++) {
    to[i] = from[i];
  }
}

// case: move
// title: a loop that moves memory onto itself
// value: int 5
// inout: int[8] from 1 -> 2 3 4 5 6 6 7 8
__kernel void move_loop(int count, __global int *cells) {
  for (int i = 0; i < count; i++) {
    cells[i] = cells[i + 1];
  }
}

// case: bit-counts
// title: loops that count bits
// value: uint 0x00f0a500
// out: uint 8 24
// names: ones length
__kernel void bit_counts(uint word, __global uint *out) {
  uint ones = 0;
  for (uint rest = word; rest != 0; rest &= rest - 1) {
    ones++;
  }
  uint length = 0;
  for (uint rest = word; rest != 0; rest >>= 1) {
    length++;
  }
  out[0] = ones;
  out[1] = length;
}

// case: byte-swap
// title: a byte swap written with shifts
// value: uint 0x12345678
// out: uint 0x78563412
__kernel void byte_swap(uint word, __global uint *out) {
  *out = (word << 24) | ((word & 0xff00) << 8) | ((word >> 8) & 0xff00) | (word >> 24);
}

// case: bit-reversal
// title: a bit reversal written with shifts
// value: uint 0x12345678
// out: uint 0x1e6a2c48
__kernel void bit_reversal(uint word, __global uint *out) {
  word = ((word >> 1) & 0x55555555) | ((word & 0x55555555) << 1);
  word = ((word >> 2) & 0x33333333) | ((word & 0x33333333) << 2);
  word = ((word >> 4) & 0x0f0f0f0f) | ((word & 0x0f0f0f0f) << 4);
  word = ((word >> 8) & 0x00ff00ff) | ((word & 0x00ff00ff) << 8);
  *out = (word >> 16) | (word << 16);
}

// case: funnel-shift
// title: a shift across two words
// value: uint 0x12345678
// value: uint 0x9abcdef0
// out: uint 0x34567812 0x3456789a
// names: rotation funnel
__kernel void funnel_shift(uint high, uint low, __global uint *out) {
  out[0] = (high << 8) | (high >> 24);
  out[1] = (high << 8) | (low >> 24);
}

// case: saturation
// title: saturating sums written with comparisons
// value: uint 0xfffffff0
// value: uint 100
// out: uint 0xffffffff 0 0xffffff8c
// names: sum low-difference high-difference
__kernel void saturating_sums(uint large, uint small, __global uint *out) {
  out[0] = large + small < large ? UINT_MAX : large + small;
  out[1] = small > large ? small - large : 0;
  out[2] = large > small ? large - small : 0;
}

// case: overflow
// title: a test of whether a product overflows
// value: uint 0x10000
// value: uint 0xffff
// out: uint 1 0
// names: too-large fits
__kernel void product_overflows(uint large, uint smaller, __global uint *out) {
  out[0] = large * large / large != large;
  out[1] = large * smaller / large != smaller;
}

// case: lookup
// title: a switch that only chooses a constant
// value: uint 2
// out: int 41
__kernel void switch_lookup(uint key, __global int *out) {
  int value = 0;
  switch (key & 7) {
    case 0:
      value = 17;
      break;
    case 1:
      value = -3;
      break;
    case 2:
      value = 41;
      break;
    case 3:
      value = 8;
      break;
    case 4:
      value = 99;
      break;
  }
  *out = value;
}

// A built-in function that overflows inside is often right when nothing is known of its arguments.
// It goes wrong once the compiler knows their signs, and what its result is compared with.
// probe: partly-constant
// about: Calls integer functions at the ends of each signed type, with one argument constant and
//   the sign of the other known, and compares each result with a constant.
// fault-in: integer functions with a constant at the end of its range
// workaround: Keep the lowest and highest values of the type away from the function that is named.
// deep: yes
// clause: OpenCL C, Integer Functions
// impact: edge
// needs: opencl_c_version >= 1.1
// global: 1

// case: $T
// title: at the ends of $T
// for: T LOW HIGH TOP NEEDS = char CHAR_MIN CHAR_MAX UCHAR_MAX yes
//   | short SHRT_MIN SHRT_MAX USHRT_MAX yes | int INT_MIN INT_MAX UINT_MAX yes
//   | long LONG_MIN LONG_MAX ULONG_MAX int64
// needs: $NEEDS
// value: int 0
// out: int[7] 1
// names: abs_diff add_sat sub_sat hadd rhadd mul_hi rotate
__kernel void partly_constant_$T(int zero, __global int *is_right) {
  const $T lowest = $LOW;
  const $T highest = $HIGH;
  const $T one = 1;
  const $T minus_one = -1;
  $T low = lowest + zero;
  $T high = highest - zero;
  is_right[0] = abs_diff(low, highest) == $TOP && abs_diff(high, lowest) == $TOP;
  is_right[1] = add_sat(low, minus_one) == lowest && add_sat(high, one) == highest;
  is_right[2] = sub_sat(low, one) == lowest && sub_sat(high, minus_one) == highest;
  is_right[3] = hadd(low, lowest) == lowest && hadd(high, highest) == highest;
  is_right[4] = rhadd(low, lowest) == lowest && rhadd(high, highest) == highest;
  is_right[5] = mul_hi(low, lowest) == highest / 2 + 1 && mul_hi(high, minus_one) == -1;
  is_right[6] = rotate(low, one) == 1 && rotate(high, one) == -2;
}
