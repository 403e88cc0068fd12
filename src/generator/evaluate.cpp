// The work-items of a group take each statement together. In a kernel without races every order
// gives the same answer, and one with a race is refused.

#include <algorithm>
#include <optional>
#include <utility>

#include "generator/generator.h"
#include "generator/operators.h"

namespace clprobe::tree {
namespace {

// Far more than any generated kernel takes, and far less than would keep a GPU busy.
constexpr std::size_t kMostSteps = 200'000;
constexpr unsigned kWidestVector = 8;

struct Objection {
  const char* reason;
};

void require(bool holds, const char* otherwise) {
  if (!holds) throw Objection{otherwise};
}

// Mostly any bits, and now and then a small value or the end of a range.
std::uint32_t input_value(std::uint32_t seed, std::size_t index) {
  constexpr std::array<std::uint32_t, 4> kEdges{0, 0x7fffffff, 0x80000000, 0xffffffff};
  const std::uint32_t bits = pattern(pattern(seed, index), 1);
  const std::uint32_t kind = pattern(bits, 2) % 8;
  if (kind == 0) return kEdges.at(bits % kEdges.size());
  return kind == 1 ? bits % 100 : bits;
}

// One use of a cell of local or global memory: a read, a write (Operator::literal), or an atomic.
struct CellUse {
  unsigned group;
  unsigned item;
  Operator how;
};

struct Cell {
  std::optional<Integer> value;
  std::vector<CellUse> uses;  // those that no barrier has ordered yet
};

// What a pointer holds, too.
struct Location {
  std::size_t variable;
  std::size_t cell;
};

using Items = std::vector<unsigned>;  // of one group, by their linear local ids

// The work-items that have left a block early, until the statement at which they go on.
struct Jumps {
  Items left;
  Items repeated;
};

void take_back(Items& items, Items& from) {
  items.insert(items.end(), from.begin(), from.end());
  from.clear();
}

class Evaluator {
 public:
  explicit Evaluator(const RandomKernel& kernel)
      : kernel_(kernel), group_items_(kernel.group_items()), used_(used_variables(kernel)) {
    for (const Variable& variable : kernel.variables) {
      std::vector<std::size_t>& offsets = offsets_.emplace_back(1);
      for (const Member& member : variable.members)
        offsets.push_back(offsets.back() + kernel.length_of(variable, member) * member.type.width);
      const bool is_private = variable.storage == Storage::in_private;
      std::vector<Cell>& cells =
          memory_.emplace_back(offsets.back() * (is_private ? group_items_ : 1));
      for (std::size_t i = 0; variable.is_parameter() && i < cells.size(); ++i)
        cells[i].value =
            variable.storage == Storage::input ? input_value(variable.value, i) : variable.value;
    }
  }

  Evaluation run() {
    for (group_ = 0; group_ < kernel_.groups; ++group_) run_group();
    Evaluation result;
    bool has_written = false;
    for (std::size_t i = 0; i < memory_.size(); ++i) {
      const Storage storage = kernel_.variables[i].storage;
      if (!used_[i] || storage < Storage::input) continue;
      for (const Cell& cell : memory_[i]) {
        result.buffers[i].push_back(static_cast<std::uint32_t>(*cell.value));
        has_written = has_written || (storage == Storage::output && cell.value != 0);
      }
    }
    require(has_written, "it leaves its outputs as they were");
    return result;
  }

 private:
  void run_group() {
    for (std::size_t i = 0; i < memory_.size(); ++i) {
      if (kernel_.variables[i].storage == Storage::in_local) std::ranges::fill(memory_[i], Cell());
    }
    Items items;
    for (unsigned item = 0; item < group_items_; ++item) items.push_back(item);
    Jumps jumps;
    run(kernel_.body, items, jumps);
  }

  // Afterwards `items` holds those that reached the end.
  void run(const Statements& statements, Items& items, Jumps& jumps) {
    for (const Statement& statement : statements) {
      if (items.empty()) return;
      count_steps(items);
      run(statement, items, jumps);
    }
  }

  void count_steps(const Items& items) {
    steps_ += items.size();
    require(steps_ < kMostSteps, "it runs for too long");
    are_all_here_ = items.size() == group_items_;
  }

  void run(const Statement& statement, Items& items, Jumps& jumps) {
    switch (statement.action) {
      case Action::declare:
        for (const unsigned item : items)
          declare(statement.target.variable, statement.values, item);
        return;
      case Action::assign:
        for (const unsigned item : items) assign(statement.target, statement.values[0], item);
        return;
      case Action::call:
        return call(statement, items);
      case Action::sub_group_atomic:
        require(are_all_here_, "not all work-items reach a sub-group function");
        [[fallthrough]];
      case Action::atomic:
        for (const unsigned item : items) atomic(statement, item);
        return;
      case Action::barrier:
        return barrier(statement.number);
      case Action::branch:
        return branch(statement, items, jumps);
      case Action::loop:
        return loop(statement, items);
      case Action::selection:
        return selection(statement, items, jumps);
      case Action::leave:
        return take_back(jumps.left, items);
      case Action::repeat:
        return take_back(jumps.repeated, items);
      case Action::finish:
        return items.clear();
    }
  }

  // Moves the work-items for which the condition is false to `others`.
  void sift(const Expression& condition, Items& items, Items& others) {
    std::erase_if(items, [&](unsigned item) {
      const bool is_false = value_of(condition, item) == 0;
      if (is_false) others.push_back(item);
      return is_false;
    });
  }

  void branch(const Statement& statement, Items& items, Jumps& jumps) {
    Items others;
    sift(statement.values[0], items, others);
    run(statement.blocks[0], items, jumps);
    run(statement.blocks[1], others, jumps);
    take_back(items, others);
  }

  void loop(const Statement& statement, Items& items) {
    for (const unsigned item : items) assign(statement.target, statement.values[0], item);
    Jumps jumps;
    while (!items.empty()) {
      count_steps(items);
      sift(statement.values[1], items, jumps.left);
      run(statement.blocks[0], items, jumps);
      take_back(items, jumps.repeated);
      for (const unsigned item : items) assign(statement.target, statement.values[2], item);
    }
    take_back(items, jumps.left);
  }

  void selection(const Statement& statement, Items& items, Jumps& outer) {
    std::vector<Items> entering(statement.blocks.size());
    for (const unsigned item : std::exchange(items, {})) {
      const Integer label = value_of(statement.values[0], item);
      entering[static_cast<std::size_t>(std::min<Integer>(label, entering.size() - 1))].push_back(
          item);
    }
    Jumps jumps;
    for (std::size_t i = 0; i < entering.size(); ++i) {
      take_back(items, entering[i]);
      run(statement.blocks[i], items, jumps);
    }
    take_back(items, jumps.left);
    take_back(outer.repeated, jumps.repeated);
  }

  void call(const Statement& statement, Items& items) {
    const Callee& function = kernel_.functions[statement.number];
    for (const unsigned item : items) {
      for (std::size_t i = 0; i < function.parameters.size(); ++i)
        declare(function.parameters[i], {statement.values[i]}, item);
    }
    Jumps jumps;
    run(function.body, items, jumps);
    for (const unsigned item : items) assign(statement.target, function.result, item);
  }

  void barrier(std::size_t fences) {
    require(are_all_here_, "not all work-items reach a barrier");
    for (std::size_t i = 0; i < memory_.size(); ++i) {
      const Storage storage = kernel_.variables[i].storage;
      const bool is_fenced = (storage == Storage::in_local && (fences & kLocalFence) != 0) ||
                             (storage == Storage::output && (fences & kGlobalFence) != 0);
      if (!is_fenced) continue;
      // Nothing orders two groups, so a use stays on record for the later ones.
      for (Cell& cell : memory_[i]) {
        if (storage == Storage::in_local) cell.uses.clear();
        for (CellUse& use : cell.uses) use.item = kOneEach;
      }
    }
  }

  void atomic(const Statement& statement, unsigned item) {
    const Integer operand = value_of(statement.values[0], item);
    Cell& cell = use(locate(statement.target, item), statement.combine, item);
    require(cell.value.has_value(), "it reads what was never written");
    cell.value = wrapped(info_of(statement.combine).apply({*cell.value, operand}), kUint);
  }

  void declare(std::size_t variable, const std::vector<Expression>& values, unsigned item) {
    std::size_t next = first_cell(variable, item);
    for (const Expression& value : values) {
      if (value.op == Operator::whole) {
        const std::size_t from = first_cell(value.variable, item);
        for (std::size_t i = 0; i < offsets_[variable].back(); ++i)
          memory_[variable][next++] = memory_[value.variable][from + i];
        continue;
      }
      for (unsigned lane = 0; lane < value.type.width; ++lane)
        memory_[variable][next++].value = value_of(value, item, lane);
    }
  }

  void assign(const Expression& target, const Expression& value, unsigned item) {
    std::array<Integer, kWidestVector> lanes{};
    for (unsigned lane = 0; lane < target.type.width; ++lane)
      lanes[lane] = value_of(value, item, lane);
    const bool is_one_lane = target.op == Operator::lane;
    const Expression& place = is_one_lane ? target.operands[0] : target;
    if (is_part_of_word(place)) {
      Integer& word = *memory_[place.variable][first_cell(place.variable, item)].value;
      const unsigned shift = shift_in_word(place, item);
      word = (word & ~(place.type.highest() << shift)) | lanes[0] << shift;
      return;
    }
    Location location = locate(place, item);
    if (is_one_lane) location.cell += static_cast<std::size_t>(target.number);
    for (unsigned lane = 0; lane < target.type.width; ++lane)
      use({location.variable, location.cell + lane}, Operator::literal, item).value = lanes[lane];
  }

  // A union is kept as its first member, a uint.
  bool is_part_of_word(const Expression& place) const {
    return place.member > 0 && kernel_.variables[place.variable].aggregate == Aggregate::overlay;
  }

  unsigned shift_in_word(const Expression& place, unsigned item) {
    return static_cast<unsigned>(index_of(place, item)) * place.type.bits();
  }

  std::size_t first_cell(std::size_t variable, unsigned item) const {
    const bool is_private = kernel_.variables[variable].storage == Storage::in_private;
    return is_private ? item * offsets_[variable].back() : 0;
  }

  std::size_t index_of(const Expression& place, unsigned item) {
    if (place.operands.empty()) return 0;
    const Variable& variable = kernel_.variables[place.variable];
    const Integer index = value_of(place.operands[0], item);
    require(index >= 0 && index < kernel_.length_of(variable, variable.members[place.member]),
            "an index is out of bounds");
    return static_cast<std::size_t>(index);
  }

  Location locate(const Expression& place, unsigned item) {
    const std::size_t first = first_cell(place.variable, item);
    if (kernel_.variables[place.variable].aggregate == Aggregate::pointer) {
      const Integer held = *memory_[place.variable][first].value;
      return {static_cast<std::size_t>(held >> 32U), static_cast<std::uint32_t>(held)};
    }
    return {place.variable, first + offsets_[place.variable][place.member] +
                                index_of(place, item) * place.type.width};
  }

  // Two work-items may share a cell only if both read it, or both apply the same atomic.
  Cell& use(Location location, Operator how, unsigned item) {
    Cell& cell = memory_[location.variable][location.cell];
    const Variable& variable = kernel_.variables[location.variable];
    if (!variable.is_shared() || variable.storage == Storage::input) return cell;
    int alike = 0;
    for (const CellUse& earlier : cell.uses) {
      const bool is_pending = earlier.group == group_ && earlier.item != kOneEach;
      const bool is_ordered = earlier.group == group_ && (!is_pending || earlier.item == item);
      require(is_ordered || (earlier.how == how && how != Operator::literal), "it has a race");
      if (is_pending && earlier.how == how) alike += earlier.item == item ? 2 : 1;
    }
    // Two work-items' uses of one kind conflict with all that a third's would.
    if (alike < 2) cell.uses.push_back({group_, item, how});
    return cell;
  }

  Integer read(const Expression& place, unsigned item, unsigned lane) {
    if (is_part_of_word(place)) {
      const Integer word = *memory_[place.variable][first_cell(place.variable, item)].value;
      return wrapped(word >> shift_in_word(place, item), place.type);
    }
    Location location = locate(place, item);
    location.cell += lane;
    const Cell& cell = use(location, Operator::read, item);
    require(cell.value.has_value(), "it reads what was never written");
    return *cell.value;
  }

  unsigned size_along(std::size_t axis) const {
    return axis < kernel_.group.size() ? kernel_.group[axis] : 1;
  }

  unsigned id_along(std::size_t axis, unsigned item) const {
    for (std::size_t lower = 0; lower < axis; ++lower) item /= size_along(lower);
    return item % size_along(axis);
  }

  // Unsigned values wrap. C leaves it open what becomes of others that do not fit.
  static Integer fitted(Integer value, DataType type) {
    if (!type.is_float() && !type.is_signed()) return wrapped(value, type);
    require(value >= type.lowest() && value <= type.highest(), "a value does not fit its type");
    return value;
  }

  Integer apply(const Expression& expression, unsigned item, unsigned lane) {
    const std::vector<Expression>& operands = expression.operands;
    LaneInputs inputs{.a = value_of(operands[0], item, lane), .type = operands[0].type};
    if (operands.size() > 1) inputs.b = value_of(operands[1], item, lane);
    if (operands.size() > 2) inputs.c = value_of(operands[2], item, lane);
    const Operator op = expression.op;
    if (op == Operator::divide || op == Operator::remainder)
      require(inputs.b > 0, "a divisor is not positive");
    // A narrow scalar is promoted before it is shifted, and a narrow vector is not.
    if ((op == Operator::shift_left || op == Operator::shift_right) && inputs.type.bits() < 32)
      require(inputs.b >= 0 && inputs.b < inputs.type.bits(), "a shift is too long");
    if (op >= Operator::sub_group_scans)
      require(are_all_here_, "not all work-items reach a sub-group function");
    return fitted(info_of(op).apply(inputs), expression.type);
  }

  Integer value_of(const Expression& expression, unsigned item, unsigned lane = 0) {
    const auto operand = [&](std::size_t index, unsigned of_lane) {
      return value_of(expression.operands[index], item, of_lane);
    };
    const auto number = static_cast<unsigned>(expression.number);
    switch (expression.op) {
      case Operator::literal:
        return expression.number;
      case Operator::read:
        return read(expression, item, lane);
      case Operator::address: {
        const Location location = locate(expression, item);
        return Integer{location.variable} << 32U | location.cell;
      }
      case Operator::local_id:
        return id_along(number, item);
      case Operator::local_size:
        return size_along(number);
      case Operator::group_id:
        return group_;
      case Operator::group_items:
        return group_items_;
      case Operator::convert: {
        const Integer value = operand(0, lane);
        require(
            value >= 0 || !expression.operands[0].type.is_float() || expression.type.lowest() < 0,
            "a negative float becomes unsigned");
        require(value <= expression.type.highest() || !expression.operands[0].type.is_float(),
                "a value does not fit its type");
        return fitted(value, expression.type);
      }
      case Operator::convert_saturated:
        return saturated(operand(0, lane), expression.type);
      case Operator::reinterpret:
        return wrapped(operand(0, lane), expression.type);
      case Operator::lane:
        return operand(0, number);
      case Operator::reversed:
        return operand(0, expression.type.width - 1 - lane);
      case Operator::vector:
        return operand(lane % expression.operands.size(), 0);
      case Operator::choose:
        return operand(operand(0, 0) != 0 ? 1 : 2, lane);
      case Operator::both:
        return operand(0, 0) != 0 && operand(1, 0) != 0 ? 1 : 0;
      case Operator::either:
        return operand(0, 0) != 0 || operand(1, 0) != 0 ? 1 : 0;
      default:
        return apply(expression, item, lane);
    }
  }

  const RandomKernel& kernel_;
  unsigned group_items_;
  std::vector<bool> used_;
  std::vector<std::vector<Cell>> memory_;          // by variable
  std::vector<std::vector<std::size_t>> offsets_;  // of each variable's members, and of its end
  unsigned group_ = 0;
  std::size_t steps_ = 0;
  bool are_all_here_ = true;  // at the statement under way
};

}  // namespace

Evaluation evaluate(const RandomKernel& kernel) {
  try {
    return Evaluator(kernel).run();
  } catch (const Objection& objection) {
    return {.objection = objection.reason};
  }
}

}  // namespace clprobe::tree
