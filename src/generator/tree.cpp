#include "generator/tree.h"

#include <bit>
#include <numeric>
#include <utility>

#include "model/elements.h"

namespace clprobe::tree {
namespace {

void visit_statements(const Statements& statements, const StatementVisit& visit) {
  for (const Statement& statement : statements) {
    visit(statement);
    for (const Statements& block : statement.blocks) visit_statements(block, visit);
  }
}

void visit_expression(const Expression& expression, const ExpressionVisit& visit) {
  visit(expression);
  for (const Expression& operand : expression.operands) visit_expression(operand, visit);
}

std::size_t size_rank(DataType type) { return std::countr_zero(element_bytes(type.element)); }

}  // namespace

unsigned DataType::bits() const { return 8 * static_cast<unsigned>(element_bytes(element)); }

bool DataType::is_float() const { return is_floating(element); }

bool DataType::is_signed() const { return is_signed_integer(element); }

Integer DataType::lowest() const {
  if (is_float()) return -highest();
  return is_signed() ? -highest() - 1 : 0;
}

Integer DataType::highest() const {
  if (is_float()) return Integer{1} << (element == Element::f32 ? 24U : 53U);
  return (Integer{1} << (is_signed() ? bits() - 1 : bits())) - 1;
}

DataType DataType::as_signed() const {
  using enum Element;
  return with(std::array{i8, i16, i32, i64}.at(size_rank(*this)));
}

DataType DataType::as_unsigned() const {
  using enum Element;
  return with(std::array{u8, u16, u32, u64}.at(size_rank(*this)));
}

std::string DataType::name() const {
  return std::string(name_of(element)) + (width > 1 ? std::to_string(width) : "");
}

unsigned RandomKernel::group_items() const {
  return std::accumulate(group.begin(), group.end(), 1U, std::multiplies<>());
}

unsigned RandomKernel::length_of(const Variable& variable, const Member& member) const {
  if (member.length != kOneEach) return member.length == 0 ? 1 : member.length;
  return variable.storage == Storage::in_local ? group_items() : items();
}

Expression constant(DataType type, Integer value) { return {.type = type, .number = value}; }

Expression operation(Operator op, DataType type, std::vector<Expression> operands, Integer number) {
  return {op, type, std::move(operands), number};
}

Expression binary(Operator op, Expression left, Expression right) {
  Expression result{op, left.type};
  result.operands.push_back(std::move(left));
  result.operands.push_back(std::move(right));
  return result;
}

Expression binary(Operator op, Expression left, Integer right) {
  const DataType type = left.type;
  return binary(op, std::move(left), constant(type, right));
}

Expression comparison(Operator op, Expression left, Expression right) {
  Expression result = binary(op, std::move(left), std::move(right));
  result.type = result.type.width > 1 ? result.type.as_signed() : kInt;
  return result;
}

Expression folded(Expression value) {
  const DataType type = value.type;
  if (type.width > 1) {
    Expression all = folded(operation(Operator::lane, type.scalar(), {value}, 0));
    for (unsigned lane = 1; lane < type.width; ++lane)
      all = binary(Operator::add, all,
                   folded(operation(Operator::lane, type.scalar(), {value}, lane)));
    return all;
  }
  if (type.is_float()) {
    value = operation(Operator::convert, kInt, {value});
  } else if (type.bits() == 64) {
    value = binary(Operator::bit_xor, value, binary(Operator::shift_right, value, 32));
  }
  return type == kUint ? value : operation(Operator::convert, kUint, {value});
}

std::size_t variable_of(const Expression& target) {
  return target.op == Operator::lane ? target.operands[0].variable : target.variable;
}

std::vector<bool> called_functions(const RandomKernel& kernel) {
  std::vector<bool> called(kernel.functions.size());
  visit_statements(kernel.body, [&](const Statement& statement) {
    if (statement.action == Action::call) called[statement.number] = true;
  });
  return called;
}

void each_statement(const RandomKernel& kernel, const StatementVisit& visit) {
  visit_statements(kernel.body, visit);
  const std::vector<bool> called = called_functions(kernel);
  for (std::size_t i = 0; i < called.size(); ++i) {
    if (called[i]) visit_statements(kernel.functions[i].body, visit);
  }
}

void each_expression(const RandomKernel& kernel, const Statement& statement,
                     const ExpressionVisit& visit) {
  visit_expression(statement.target, visit);
  for (const Expression& value : statement.values) visit_expression(value, visit);
  if (statement.action == Action::call)
    visit_expression(kernel.functions[statement.number].result, visit);
}

void each_expression(const RandomKernel& kernel, const ExpressionVisit& visit) {
  each_statement(kernel, [&](const Statement& each) { each_expression(kernel, each, visit); });
}

std::vector<bool> used_variables(const RandomKernel& kernel) {
  std::vector<bool> used(kernel.variables.size());
  each_expression(kernel, [&](const Expression& expression) {
    if (expression.names_variable()) used[expression.variable] = true;
  });
  return used;
}

}  // namespace clprobe::tree
