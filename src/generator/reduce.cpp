// Each try on a device costs a build, so the large cuts come first, and the host turns away what is
// illegal or has been tried.

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <string>
#include <utility>

#include "generator/generator.h"
#include "generator/tidy.h"

namespace clprobe::tree {
namespace {

// Where a statement stands.
struct Spot {
  Statements* block;
  std::size_t index;

  Statement& statement() const { return (*block)[index]; }
  void replace(const Statements& others) const {
    const auto after = block->erase(block->begin() + static_cast<std::ptrdiff_t>(index));
    block->insert(after, others.begin(), others.end());
  }
};

void add_spots(Statements& block, std::vector<Spot>& spots) {
  for (std::size_t i = 0; i < block.size(); ++i) {
    spots.push_back({&block, i});
    for (Statements& inner : block[i].blocks) add_spots(inner, spots);
  }
}

// In the order of the text, with the functions first.
std::vector<Spot> spots_of(RandomKernel& kernel) {
  std::vector<Spot> spots;
  const std::vector<bool> called = called_functions(kernel);
  for (std::size_t i = 0; i < called.size(); ++i) {
    if (called[i]) add_spots(kernel.functions[i].body, spots);
  }
  add_spots(kernel.body, spots);
  return spots;
}

bool is_pointer(const Expression& expression) {
  return expression.op == Operator::address ||
         (expression.op == Operator::choose && is_pointer(expression.operands[1]));
}

void add_parts(Expression& expression, std::vector<Expression*>& parts) {
  const bool is_leaf = expression.operands.empty() && expression.op != Operator::read;
  if (!is_leaf && expression.op != Operator::address) parts.push_back(&expression);
  for (Expression& operand : expression.operands) add_parts(operand, parts);
}

// The expressions that could be simpler, each before those within it.
std::vector<Expression*> parts_of(RandomKernel& kernel) {
  std::vector<Expression*> parts;
  for (const Spot& spot : spots_of(kernel)) {
    Statement& statement = spot.statement();
    if (statement.action == Action::loop) continue;
    for (Expression& value : statement.values) add_parts(value, parts);
    if (statement.action == Action::call)
      add_parts(kernel.functions[statement.number].result, parts);
    Expression& target = statement.target;
    for (Expression& index : (target.op == Operator::lane ? target.operands[0] : target).operands)
      add_parts(index, parts);
  }
  return parts;
}

void add_nearest_of_type(const Expression& within, DataType type, std::vector<Expression>& found) {
  for (const Expression& operand : within.operands) {
    if (operand.op == Operator::literal) continue;
    if (operand.type == type) {
      found.push_back(operand);
    } else {
      add_nearest_of_type(operand, type, found);
    }
  }
}

std::vector<Expression> simpler_than(const Expression& expression) {
  if (is_pointer(expression)) return {expression.operands[1], expression.operands[2]};
  // A variable becomes a constant when its declaration goes.
  if (expression.operands.empty()) return {};
  std::vector<Expression> simpler;
  add_nearest_of_type(expression, expression.type, simpler);
  simpler.push_back(constant(expression.type, 1));
  return simpler;
}

// What can stand for a statement that holds others.
std::vector<Statements> simpler_than(const Statement& statement) {
  if (statement.action == Action::call)
    return {{{Action::assign, statement.target, {statement.values.front()}}}};
  std::vector<Statements> simpler = statement.blocks;
  std::erase_if(simpler, [](const Statements& block) { return block.empty(); });
  if (statement.action == Action::loop && !simpler.empty())
    simpler[0].insert(simpler[0].begin(),
                      {Action::declare, statement.target, {statement.values[0]}});
  return simpler;
}

// Puts the declared value wherever a plain variable is read. That may change what the kernel
// computes, which does no harm to a try.
void inline_variable(RandomKernel& kernel, const Statement& declaration) {
  const Variable& variable = kernel.variables[declaration.target.variable];
  if (variable.aggregate != Aggregate::none || variable.members[0].length > 0) return;
  for (Expression* part : parts_of(kernel)) {
    if (*part == declaration.target) *part = declaration.values[0];
  }
}

class Reducer {
 public:
  Reducer(RandomKernel kernel, const KernelTest& still_fails, const KernelTest& will_do)
      : best_(std::move(kernel)), still_fails_(still_fails), will_do_(will_do) {}

  RandomKernel run() {
    tried_.insert(key_of(best_));
    // A fault that needs dead code is rare, and would defeat every later try.
    RandomKernel live = best_;
    remove_dead_code(live);
    drops_dead_code_ = key_of(live) == key_of(best_) || accept(live);
    straighten();
    for (std::size_t run = spots_of(best_).size() / 4; run > 1; run /= 2) remove_statements(run);
    for (std::string before; before != key_of(best_);) {
      before = key_of(best_);
      shrink_launch();
      remove_statements(1);
      end_early();
      flatten();
      make_variables_plain();
      simplify_expressions();
    }
    inline_variables();
    return std::move(best_);
  }

 private:
  static std::string key_of(const RandomKernel& kernel) {
    std::string key = source_of(kernel) + std::to_string(kernel.groups);
    for (const unsigned size : kernel.group) key += fmt::format(" {}", size);
    return key;
  }

  bool accept(RandomKernel candidate) {
    if (will_do_(best_)) return false;
    mend_names(candidate);
    if (drops_dead_code_) remove_dead_code(candidate);
    if (!tried_.insert(key_of(candidate)).second || !evaluate(candidate).objection.empty() ||
        !still_fails_(candidate))
      return false;
    best_ = std::move(candidate);
    return true;
  }

  // Many faults need no control flow at all.
  void straighten() {
    RandomKernel candidate = best_;
    std::erase_if(candidate.body, [](const Statement& statement) {
      return statement.action != Action::declare && statement.action != Action::assign &&
             statement.action != Action::barrier;
    });
    accept(std::move(candidate));
  }

  // A vector, a struct or a float may only happen to carry the value.
  void make_variables_plain() {
    std::vector<std::size_t> variables;
    for (const Statement& statement : best_.body) {
      if (statement.action == Action::declare) variables.push_back(statement.target.variable);
    }
    for (std::size_t i = 0; i < best_.variables.size(); ++i) {
      if (best_.variables[i].storage == Storage::in_local) variables.push_back(i);
    }
    for (const std::size_t variable : variables) {
      const Variable& before = best_.variables[variable];
      const Member& first = before.members.front();
      const bool is_plain = before.members.size() == 1 && first.type == kUint &&
                            (first.length == 0 || before.is_shared());
      if (is_plain || before.aggregate == Aggregate::pointer) continue;
      RandomKernel candidate = best_;
      if (make_plain(candidate, variable)) accept(std::move(candidate));
    }
  }

  // From the end, where the checksum is: without a value's line there, all that led to it is dead.
  // The last statement stores the result, and most declarations go only once they are dead.
  void remove_statements(std::size_t run) {
    for (std::size_t kept = run > 1 ? 1 : 0; kept < spots_of(best_).size();) {
      RandomKernel candidate = best_;
      const std::vector<Spot> spots = spots_of(candidate);
      const std::size_t end = spots.size() - kept;
      const std::size_t first = end - std::min(run, end);
      for (std::size_t i = end; i-- > first;) {
        if (run == 1 || spots[i].statement().action != Action::declare) spots[i].replace({});
      }
      if (!accept(std::move(candidate))) kept += run;
    }
  }

  // The first value that is wrong can be the result itself. All that only carried it there goes.
  void end_early() {
    for (std::size_t last = 0; last < best_.body.size(); ++last) {
      RandomKernel shorter = best_;
      shorter.body.resize(last + 1);
      std::vector<Spot> within{{&shorter.body, last}};
      for (Statements& block : shorter.body.back().blocks) add_spots(block, within);
      for (const Spot& spot : within) {
        Statement& statement = spot.statement();
        const bool is_plain = statement.action == Action::assign ||
                              statement.action == Action::atomic ||
                              (statement.action == Action::declare && statement.values.size() == 1);
        // An id or a constant is not worth a try, unless it depends on control flow.
        if (!is_plain || is_pointer(statement.values[0]) ||
            (spot.block == &shorter.body && statement.values[0].operands.empty() &&
             statement.action == Action::declare))
          continue;
        const Statement original =
            std::exchange(statement, result_store(shorter, statement.values[0]));
        if (accept(shorter)) return;
        statement = original;
      }
    }
  }

  void flatten() {
    for (std::size_t i = 0; i < spots_of(best_).size(); ++i) {
      for (const Statements& simpler : simpler_than(spots_of(best_)[i].statement())) {
        RandomKernel candidate = best_;
        spots_of(candidate)[i].replace(simpler);
        if (accept(std::move(candidate))) break;
      }
    }
  }

  // One group of one dimension, as small as shows the fault.
  void shrink_launch() {
    if (std::exchange(has_shrunk_launch_, true)) return;
    const unsigned items = best_.group_items();
    for (const unsigned size : {4U, 16U, items}) {
      if (size <= items && accept(in_one_group(best_, size))) return;
    }
  }

  void simplify_expressions() {
    for (std::size_t i = 0; i < parts_of(best_).size();) {
      const std::vector<Expression> choices = simpler_than(*parts_of(best_)[i]);
      const bool is_simpler = std::ranges::any_of(choices, [&](const Expression& simpler) {
        RandomKernel candidate = best_;
        *parts_of(candidate)[i] = simpler;
        return accept(std::move(candidate));
      });
      if (!is_simpler && !replace_by_id(i)) ++i;
    }
  }

  // All the variables that merely stand for another or for a constant, in one try. Then any others,
  // as long as the kernel has too many lines.
  void inline_variables() {
    RandomKernel plainer = best_;
    for (const Statement& statement : plainer.body) {
      if (statement.action == Action::declare && statement.values[0].operands.empty() &&
          statement.values[0].op <= Operator::read)
        inline_variable(plainer, statement);
    }
    accept(std::move(plainer));
    for (std::size_t i = spots_of(best_).size(); i-- > 0 && !is_short(best_);) {
      RandomKernel candidate = best_;
      const std::vector<Spot> spots = spots_of(candidate);
      if (i >= spots.size() || spots[i].statement().action != Action::declare) continue;
      inline_variable(candidate, spots[i].statement());
      accept(std::move(candidate));
    }
  }

  // A fault may need any value that the compiler cannot know, whatever it is made of. That is worth
  // a try only if it takes a whole construct out.
  bool replace_by_id(std::size_t part) {
    RandomKernel candidate = best_;
    Expression& expression = *parts_of(candidate)[part];
    const DataType type = expression.type;
    if (type.width > 1 || is_pointer(expression)) return false;
    expression = operation(Operator::local_id, kUint);
    if (type != kUint) expression = operation(Operator::convert, type, {expression});
    remove_dead_code(candidate);
    return shape_of(candidate).size() < shape_of(best_).size() && accept(std::move(candidate));
  }

  RandomKernel best_;
  const KernelTest& still_fails_;
  const KernelTest& will_do_;
  std::set<std::string> tried_;
  bool drops_dead_code_ = false;
  bool has_shrunk_launch_ = false;
};

}  // namespace

std::size_t lines_of(const RandomKernel& kernel) {
  return static_cast<std::size_t>(std::ranges::count(source_of(kernel), '\n'));
}

bool is_short(const RandomKernel& kernel) { return lines_of(kernel) <= 25; }

RandomKernel reduce(RandomKernel kernel, const KernelTest& still_fails, const KernelTest& will_do) {
  return Reducer(std::move(kernel), still_fails, will_do).run();
}

}  // namespace clprobe::tree
