#pragma once

// A generated kernel is a tree, which is printed as OpenCL C and evaluated on the host.
//
// Every value in it is a whole number, floats included. So no result depends on rounding, on
// contraction or on denormals, and the host needs no floating-point arithmetic of its own.

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "clprobe/trial.h"

namespace clprobe::tree {

// Holds any value of any type, and any product of two signed ones.
__extension__ using Integer = __int128;

struct DataType {
  Element element = Element::u32;
  unsigned width = 1;  // of a vector

  unsigned bits() const;
  bool is_float() const;
  bool is_signed() const;  // of an integer
  // For a float, these bound the whole numbers that it holds exactly.
  Integer lowest() const;
  Integer highest() const;

  DataType scalar() const { return {element}; }
  DataType with(Element other) const { return {other, width}; }
  DataType as_signed() const;
  DataType as_unsigned() const;
  std::string name() const;

  bool operator==(const DataType&) const = default;
};

inline constexpr DataType kUint{Element::u32};
inline constexpr DataType kInt{Element::i32};

// The length of an array with a cell for each work-item: of the group if it is local, and of the
// launch if it is global.
inline constexpr unsigned kOneEach = ~0U;

struct Member {
  std::string name;  // empty outside a struct or a union
  DataType type;
  unsigned length = 0;     // zero unless it is an array
  unsigned magnitude = 0;  // a float is never further from zero than two to this power
};

enum class Storage { in_private, argument, in_local, input, output };
enum class Aggregate { none, structure, overlay, pointer };  // `overlay` is a union

struct Variable {
  std::string name;
  std::vector<Member> members;
  Storage storage = Storage::in_private;
  Aggregate aggregate = Aggregate::none;
  std::uint32_t value = 0;  // of an argument; for an input, the seed of its contents

  bool is_shared() const { return storage >= Storage::in_local; }
  bool is_parameter() const { return storage == Storage::argument || storage >= Storage::input; }
};

enum class Operator {
  literal,
  read,     // of a variable or its member, at the index that is its operand, or through a pointer
  address,  // of the same
  whole,    // a struct, passed by value
  local_id,
  local_size,
  group_id,
  group_items,  // the size of the group, as a literal
  convert,
  convert_saturated,
  reinterpret,
  lane,
  reversed,
  vector,
  choose,
  both,
  either,
  // The rest work on each lane by itself, and are rows of the table in operators.cpp.
  add,
  subtract,
  multiply,
  divide,
  remainder,
  negate,
  bit_and,
  bit_or,
  bit_xor,
  bit_not,
  shift_left,
  shift_right,
  less,
  at_least,
  equal,
  unequal,
  min,
  max,
  abs,
  abs_diff,
  add_sat,
  sub_sat,
  hadd,
  mul_hi,
  rotate,
  clz,
  bitselect,
  select,
  fma,
  fmin,
  fmax,
  fabs,
  sub_group_scans,
  sub_group_bound,
};

struct Expression {
  Operator op = Operator::literal;
  DataType type;
  std::vector<Expression> operands;
  Integer number = 0;  // a constant's value, a lane, or an axis
  std::size_t variable = 0;
  std::size_t member = 0;

  bool names_variable() const { return op >= Operator::read && op <= Operator::whole; }
  bool operator==(const Expression&) const = default;
};

enum class Action {
  declare,  // `values` fill the target's variable
  assign,
  call,  // of function `number`, whose result goes to the target
  atomic,
  sub_group_atomic,  // the same effect, through a reduction in each sub-group
  barrier,
  branch,     // `blocks` are for a true and for a false `values[0]`
  loop,       // `values` are the target's start, the condition, and the target's next value
  selection,  // a switch, whose last block is the default
  leave,      // break
  repeat,     // continue
  finish,     // return
};

// The bits of a barrier's `number`.
inline constexpr std::size_t kLocalFence = 1;
inline constexpr std::size_t kGlobalFence = 2;

struct Statement;
using Statements = std::vector<Statement>;

struct Statement {
  Action action = Action::assign;
  Expression target;
  std::vector<Expression> values;
  std::vector<Statements> blocks;
  std::size_t number = 0;
  Operator combine = Operator::add;  // of an atomic
};

// It has private memory only.
struct Callee {
  std::vector<std::size_t> parameters;
  Statements body;
  Expression result;
  bool is_noinline = false;
};

struct RandomKernel {
  std::vector<unsigned> group{1};  // its size, in each dimension
  unsigned groups = 1;             // along the first
  std::vector<Variable> variables;
  std::vector<Callee> functions;
  Statements body;

  unsigned group_items() const;
  unsigned items() const { return groups * group_items(); }
  // How many values of its type the member has.
  unsigned length_of(const Variable& variable, const Member& member) const;
};

Expression constant(DataType type, Integer value);
Expression operation(Operator op, DataType type, std::vector<Expression> operands = {},
                     Integer number = 0);
// Of the first operand's type.
Expression binary(Operator op, Expression left, Expression right);
Expression binary(Operator op, Expression left, Integer right);
Expression comparison(Operator op, Expression left, Expression right);

// A uint that every lane and every bit of the value goes into.
Expression folded(Expression value);

// The variable that an assignment to `target` changes.
std::size_t variable_of(const Expression& target);

using StatementVisit = std::function<void(const Statement&)>;
using ExpressionVisit = std::function<void(const Expression&)>;

// These visit the kernel's body and the functions that it calls, each part before those within it.
void each_statement(const RandomKernel& kernel, const StatementVisit& visit);
void each_expression(const RandomKernel& kernel, const ExpressionVisit& visit);
// Only those of the statement itself, and the result of a function that it calls.
void each_expression(const RandomKernel& kernel, const Statement& statement,
                     const ExpressionVisit& visit);

// By index, whether the kernel's text has them.
std::vector<bool> called_functions(const RandomKernel& kernel);
std::vector<bool> used_variables(const RandomKernel& kernel);

}  // namespace clprobe::tree
