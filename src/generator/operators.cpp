#include "generator/operators.h"

#include <algorithm>
#include <bit>

namespace clprobe::tree {
namespace {

__extension__ using Product = unsigned __int128;
using In = const LaneInputs&;

// The product of two ulongs needs all 128 bits.
Integer product(In x) {
  return static_cast<Integer>(static_cast<Product>(x.a) * static_cast<Product>(x.b));
}

Integer distance(Integer a, Integer b) { return a < b ? b - a : a - b; }

// OpenCL C takes a shift's count modulo the size of its operand.
unsigned shift_count(In x) { return static_cast<unsigned>(x.b & (x.type.bits() - 1)); }

Integer rotated(In x) { return x.a << shift_count(x) | x.a >> (x.type.bits() - shift_count(x)); }

Integer leading_zeros(In x) {
  return x.type.bits() - std::bit_width(static_cast<std::uint64_t>(x.a));
}

// True is 1 for a scalar, and all bits for a vector.
Integer truth(In x, bool holds) {
  if (!holds) return 0;
  return x.type.width > 1 ? -1 : 1;
}

constexpr OperatorInfo kOperators[] = {
    {Operator::add, "", "{0} + {1}", [](In x) { return x.a + x.b; }},
    {Operator::subtract, "", "{0} - {1}", [](In x) { return x.a - x.b; }},
    {Operator::multiply, "", "{0} * {1}", product},
    {Operator::divide, "", "{0} / {1}", [](In x) { return x.a / x.b; }},
    {Operator::remainder, "", "{0} % {1}", [](In x) { return x.a % x.b; }},
    {Operator::negate, "", "-{0}", [](In x) { return -x.a; }},
    {Operator::bit_and, "", "{0} & {1}", [](In x) { return x.a & x.b; }},
    {Operator::bit_or, "", "{0} | {1}", [](In x) { return x.a | x.b; }},
    {Operator::bit_xor, "", "{0} ^ {1}", [](In x) { return x.a ^ x.b; }},
    {Operator::bit_not, "", "~{0}", [](In x) { return ~x.a; }},
    {Operator::shift_left, "", "{0} << {1}", [](In x) { return x.a << shift_count(x); }},
    {Operator::shift_right, "", "{0} >> {1}", [](In x) { return x.a >> shift_count(x); }},
    {Operator::less, "", "{0} < {1}", [](In x) { return truth(x, x.a < x.b); }},
    {Operator::at_least, "", "{0} >= {1}", [](In x) { return truth(x, x.a >= x.b); }},
    {Operator::equal, "", "{0} == {1}", [](In x) { return truth(x, x.a == x.b); }},
    {Operator::unequal, "", "{0} != {1}", [](In x) { return truth(x, x.a != x.b); }},
    {Operator::min, "min", "min({0}, {1})", [](In x) { return std::min(x.a, x.b); }},
    {Operator::max, "max", "max({0}, {1})", [](In x) { return std::max(x.a, x.b); }},
    {Operator::abs, "abs", "abs({0})", [](In x) { return distance(x.a, 0); }},
    {Operator::abs_diff, "abs_diff", "abs_diff({0}, {1})", [](In x) { return distance(x.a, x.b); }},
    {Operator::add_sat, "add_sat", "add_sat({0}, {1})",
     [](In x) { return saturated(x.a + x.b, x.type); }},
    {Operator::sub_sat, "sub_sat", "sub_sat({0}, {1})",
     [](In x) { return saturated(x.a - x.b, x.type); }},
    {Operator::hadd, "hadd", "hadd({0}, {1})", [](In x) { return (x.a + x.b) >> 1U; }},
    {Operator::mul_hi, "mul_hi", "mul_hi({0}, {1})",
     [](In x) { return product(x) >> x.type.bits(); }},
    {Operator::rotate, "rotate", "rotate({0}, {1})", rotated},
    {Operator::clz, "clz", "clz({0})", leading_zeros},
    {Operator::bitselect, "bitselect", "bitselect({0}, {1}, {2})",
     [](In x) { return (x.a & ~x.c) | (x.b & x.c); }},
    {Operator::select, "select", "select({0}, {1}, {2})", [](In x) { return x.c < 0 ? x.b : x.a; }},
    {Operator::fma, "fma", "fma({0}, {1}, {2})", [](In x) { return product(x) + x.c; }},
    {Operator::fmin, "fmin", "fmin({0}, {1})", [](In x) { return std::min(x.a, x.b); }},
    {Operator::fmax, "fmax", "fmax({0}, {1})", [](In x) { return std::max(x.a, x.b); }},
    {Operator::fabs, "fabs", "fabs({0})", [](In x) { return distance(x.a, 0); }},
    // The driver chooses the sub-groups, so these two give the same in any that it may choose.
    {Operator::sub_group_scans, "sub_group_scan",
     "(sub_group_scan_inclusive_add({0}) - sub_group_scan_exclusive_add({0}))",
     [](In x) { return x.a; }},
    {Operator::sub_group_bound, "sub_group_reduce", "min({0}, sub_group_reduce_max({0}))",
     [](In x) { return x.a; }},
};

constexpr std::size_t row_of(Operator op) {
  return static_cast<std::size_t>(op) - static_cast<std::size_t>(Operator::add);
}

static_assert(std::ranges::is_sorted(kOperators, {}, &OperatorInfo::op) &&
              std::size(kOperators) == row_of(Operator::sub_group_bound) + 1);

}  // namespace

const OperatorInfo& info_of(Operator op) { return kOperators[row_of(op)]; }

Integer wrapped(Integer value, DataType type) {
  const Integer size = Integer{1} << type.bits();
  value &= size - 1;
  return type.is_signed() && value >= size / 2 ? value - size : value;
}

Integer saturated(Integer value, DataType type) {
  return std::clamp(value, type.lowest(), type.highest());
}

}  // namespace clprobe::tree
