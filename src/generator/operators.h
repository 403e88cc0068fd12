#pragma once

// How each operator that works lane by lane is written, and what it gives.

#include <string_view>

#include "generator/tree.h"

namespace clprobe::tree {

struct LaneInputs {
  Integer a = 0;
  Integer b = 0;
  Integer c = 0;
  DataType type;  // of `a`
};

struct OperatorInfo {
  Operator op;
  std::string_view name;                // of a function; empty for a sign
  std::string_view pattern;             // with {0}, {1} and {2} for the operands
  Integer (*apply)(const LaneInputs&);  // before the result wraps or overflows
};

// `op` is Operator::add or a later one.
const OperatorInfo& info_of(Operator op);

// Modulo the size of an integer type, into its range.
Integer wrapped(Integer value, DataType type);
Integer saturated(Integer value, DataType type);

}  // namespace clprobe::tree
