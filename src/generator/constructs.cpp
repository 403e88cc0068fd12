#include <algorithm>
#include <bit>

#include "generator/generator.h"
#include "generator/operators.h"

namespace clprobe::tree {
namespace {

bool has_barrier(const Statement& statement) {
  return statement.action == Action::barrier ||
         std::ranges::any_of(statement.blocks, [](const Statements& block) {
           return std::ranges::any_of(block, has_barrier);
         });
}

std::string words_for(const Statement& statement) {
  switch (statement.action) {
    case Action::call:
      return "a call";
    case Action::atomic:
      return "an atomic";
    case Action::sub_group_atomic:
      return "sub_group_reduce";
    case Action::barrier:
      return "a barrier";
    case Action::branch:
      return has_barrier(statement) ? "a barrier in a branch" : "a branch";
    case Action::loop:
      return has_barrier(statement) ? "a barrier in a loop" : "a loop";
    case Action::selection:
      return "a switch";
    case Action::finish:
      return "an early return";
    default:
      return "";
  }
}

std::string words_for(const Variable& variable) {
  if (variable.storage == Storage::in_local) return "local memory";
  if (variable.storage != Storage::in_private) return "";
  if (variable.aggregate == Aggregate::structure) return "a struct";
  if (variable.aggregate == Aggregate::overlay) return "a union";
  if (variable.aggregate == Aggregate::pointer) return "a pointer";
  return variable.members.front().length > 0 ? "a private array" : "";
}

}  // namespace

Constructs constructs_of(const RandomKernel& kernel) {
  Constructs has;
  const auto note = [&](DataType type) {
    has.doubles = has.doubles || type.element == Element::f64;
    has.longs = has.longs || (type.bits() == 64 && !type.is_float());
  };
  each_expression(kernel, [&](const Expression& expression) {
    note(expression.type);
    has.sub_groups = has.sub_groups || expression.op >= Operator::sub_group_scans;
  });
  each_statement(kernel, [&](const Statement& statement) {
    has.sub_groups = has.sub_groups || statement.action == Action::sub_group_atomic;
    has.barriers = has.barriers || statement.action == Action::barrier;
  });
  const std::vector<bool> used = used_variables(kernel);
  for (std::size_t i = 0; i < used.size(); ++i) {
    if (!used[i]) continue;
    const Variable& variable = kernel.variables[i];
    const DataType type = variable.members.front().type;
    has.unions = has.unions || variable.aggregate == Aggregate::overlay;
    if (variable.storage == Storage::in_local)
      has.local_bytes += kernel.group_items() * std::bit_ceil(type.width) * type.bits() / 8;
  }
  return has;
}

std::set<std::string> flow_of(const RandomKernel& kernel) {
  std::set<std::string> shape;
  // Beside a barrier in a loop or a branch, one that stands alone tells little.
  const bool has_nested_barrier = std::ranges::any_of(kernel.body, [](const Statement& statement) {
    return !statement.blocks.empty() && has_barrier(statement);
  });
  each_statement(kernel, [&](const Statement& statement) {
    if (statement.action != Action::barrier || !has_nested_barrier)
      shape.insert(words_for(statement));
  });
  shape.erase("");
  return shape;
}

std::set<std::string> shape_of(const RandomKernel& kernel) {
  std::set<std::string> shape = flow_of(kernel);
  each_expression(kernel, [&](const Expression& expression) {
    if (expression.names_variable()) shape.insert(words_for(kernel.variables[expression.variable]));
    if (expression.op >= Operator::add) shape.emplace(info_of(expression.op).name);
    if (expression.op == Operator::convert_saturated) shape.emplace("convert_sat");
    if (expression.type.width > 1) shape.emplace("vectors");
    if (expression.type.is_float()) shape.emplace("floats");
  });
  shape.erase("");
  return shape;
}

}  // namespace clprobe::tree
