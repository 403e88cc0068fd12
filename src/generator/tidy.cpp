#include "generator/tidy.h"

#include <algorithm>
#include <set>

namespace clprobe::tree {
namespace {

using VariableSet = std::set<std::size_t>;

class NameMender {
 public:
  explicit NameMender(const RandomKernel& kernel) : kernel_(kernel) {}

  // Returns what is declared at the block's end.
  VariableSet mend(Statements& block, VariableSet declared, bool in_loop, bool in_switch) const {
    Statements kept;
    for (Statement& statement : block) {
      if (statement.action == Action::repeat && !in_loop) continue;
      if (statement.action == Action::leave && !in_loop && !in_switch) continue;
      const bool is_loop = statement.action == Action::loop;
      const bool declares = is_loop || statement.action == Action::declare;
      VariableSet inside = declared;
      if (is_loop) inside.insert(statement.target.variable);
      if (!declares && !mend(statement.target, inside, true)) continue;
      if (!std::ranges::all_of(statement.values,
                               [&](Expression& value) { return mend(value, inside, false); }))
        continue;
      for (Statements& inner : statement.blocks)
        mend(inner, inside, in_loop || is_loop, in_switch || statement.action == Action::selection);
      if (statement.action == Action::declare) declared.insert(statement.target.variable);
      kept.push_back(std::move(statement));
    }
    block = std::move(kept);
    return declared;
  }

  // False if it needs a variable that is gone.
  bool mend(Expression& expression, const VariableSet& declared, bool is_target) const {
    const bool is_gone = expression.names_variable() && !declared.contains(expression.variable) &&
                         kernel_.variables[expression.variable].storage == Storage::in_private;
    if (is_gone && (is_target || expression.op != Operator::read)) return false;
    if (is_gone) expression = constant(expression.type, 1);
    return std::ranges::all_of(expression.operands, [&](Expression& operand) {
      return mend(operand, declared, is_target && expression.op == Operator::lane);
    });
  }

 private:
  const RandomKernel& kernel_;
};

// Finds the variables that an output or the flow of control may depend on.
class Liveness {
 public:
  explicit Liveness(const RandomKernel& kernel) : kernel_(kernel) {
    const auto add_name = [&](const Expression& expression) {
      if (expression.names_variable()) live_.insert(expression.variable);
    };
    for (std::size_t known = kOneEach; known != live_.size();) {
      known = live_.size();
      each_statement(kernel, [&](const Statement& statement) {
        if (matters(statement)) each_expression(kernel, statement, add_name);
      });
    }
  }

  void remove_dead(Statements& block) const {
    std::erase_if(block, [&](const Statement& statement) { return !matters(statement); });
    for (Statement& statement : block) {
      for (Statements& inner : statement.blocks) remove_dead(inner);
    }
  }

 private:
  bool matters(const Statement& statement) const {
    if (!statement.blocks.empty()) {
      return std::ranges::any_of(statement.blocks, [&](const Statements& block) {
        return std::ranges::any_of(block, [&](const Statement& inner) { return matters(inner); });
      });
    }
    if (statement.action >= Action::barrier || statement.action == Action::call) return true;
    const std::size_t target = variable_of(statement.target);
    const Variable& variable = kernel_.variables[target];
    return live_.contains(target) || variable.storage == Storage::output ||
           (variable.aggregate == Aggregate::pointer && statement.action != Action::declare);
  }

  const RandomKernel& kernel_;
  VariableSet live_;
};

// Rewrites the uses of one variable for make_plain().
struct Retyper {
  std::size_t variable;
  bool keeps_index;
  bool is_addressed = false;

  Expression place_like(const Expression& place) const {
    return {Operator::read, kUint, keeps_index ? place.operands : std::vector<Expression>(), 0,
            variable};
  }

  void rewrite(Expression& expression) {
    for (Expression& operand : expression.operands) rewrite(operand);
    if (!expression.names_variable() || expression.variable != variable) return;
    is_addressed = is_addressed || expression.op != Operator::read;
    const DataType type = expression.type;
    expression = place_like(expression);
    // Small enough for any type.
    if (type.is_float() || type.is_signed()) expression = binary(Operator::bit_and, expression, 63);
    if (type.scalar() != kUint)
      expression = operation(Operator::convert, type.scalar(), {expression});
    if (type.width > 1) expression = operation(Operator::vector, type, {expression});
  }

  void rewrite(Statements& block) {
    for (Statement& statement : block) {
      for (Expression& value : statement.values) rewrite(value);
      for (Statements& inner : statement.blocks) rewrite(inner);
      Expression& place =
          statement.target.op == Operator::lane ? statement.target.operands[0] : statement.target;
      for (Expression& index : place.operands) rewrite(index);
      if (!place.names_variable() || place.variable != variable) continue;
      statement.target = place_like(place);
      statement.values = {folded(statement.values.back())};
    }
  }
};

// The first stays, as what can stand for the whole call.
void remove_unused_parameters(Statements& block, RandomKernel& kernel,
                              const std::vector<bool>& used) {
  for (Statement& statement : block) {
    for (Statements& inner : statement.blocks) remove_unused_parameters(inner, kernel, used);
    if (statement.action != Action::call) continue;
    std::vector<std::size_t>& parameters = kernel.functions[statement.number].parameters;
    for (auto i = static_cast<std::ptrdiff_t>(parameters.size()) - 1; i > 0; --i) {
      if (used[parameters[i]]) continue;
      parameters.erase(parameters.begin() + i);
      statement.values.erase(statement.values.begin() + i);
    }
  }
}

}  // namespace

void mend_names(RandomKernel& kernel) {
  const NameMender mender(kernel);
  mender.mend(kernel.body, {}, false, false);
  for (Callee& function : kernel.functions) {
    const VariableSet parameters(function.parameters.begin(), function.parameters.end());
    mender.mend(function.result, mender.mend(function.body, parameters, false, false), false);
  }
}

bool make_plain(RandomKernel& kernel, std::size_t variable) {
  Variable& plain = kernel.variables[variable];
  Retyper retyper{variable, plain.is_shared()};
  plain.members = {{.length = plain.is_shared() ? kOneEach : 0}};
  plain.aggregate = Aggregate::none;
  retyper.rewrite(kernel.body);
  return !retyper.is_addressed;
}

void remove_dead_code(RandomKernel& kernel) {
  remove_unused_parameters(kernel.body, kernel, used_variables(kernel));
  const Liveness liveness(kernel);
  liveness.remove_dead(kernel.body);
  for (Callee& function : kernel.functions) liveness.remove_dead(function.body);
  mend_names(kernel);
}

}  // namespace clprobe::tree
