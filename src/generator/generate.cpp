#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "generator/expressions.h"
#include "generator/generator.h"
#include "generator/hazards.h"

namespace clprobe::tree {
namespace {

constexpr unsigned kDeepestBlock = 3;
constexpr unsigned kStoredMagnitude = 12;  // of a float in an array or a struct
constexpr unsigned kPermutations = 3;

// The variables that a reduction has to find again.
constexpr const char* kResults = "out";
constexpr const char* kLocalId = "me";
constexpr const char* kLaunchId = "id";
constexpr const char* kItemCount = "count";

// Each cell of `totals` belongs to one of these, so the order of the groups cannot matter.
constexpr std::array kAtomics{Operator::add, Operator::max, Operator::bit_xor, Operator::bit_or,
                              Operator::min};

Mix random_mix(Random& random) {
  using enum Element;
  Mix mix{.integers = {u32, i32}};
  if (random.percent(40)) mix.integers.insert(mix.integers.end(), {i8, u8, i16, u16});
  if (random.percent(25)) mix.integers.insert(mix.integers.end(), {i64, u64});
  if (random.percent(40)) mix.floats = {f32};
  if (!mix.floats.empty() && random.percent(25)) mix.floats.push_back(f64);
  if (random.percent(30)) mix.widths = {random.one_of({2U, 3U, 4U, 4U, 8U})};
  mix.functions = random.percent(35);
  return mix;
}

// At most 64 work-items, which nearly every device allows any kernel.
std::vector<unsigned> random_group(Random& random) {
  const unsigned kind = random.below(10);
  if (kind < 4) return {random.one_of({8U, 16U, 32U, 64U})};
  if (kind < 7) return {random.between(3, 63)};
  if (kind < 9) return {random.between(2, 9), random.between(2, 7)};
  return {random.between(2, 5), random.between(2, 4), random.between(2, 3)};
}

Statement assignment(Expression target, Expression value) {
  return {Action::assign, std::move(target), {std::move(value)}};
}

Statement when(Expression condition, Statements taken, Statements other = {}) {
  return {.action = Action::branch,
          .values = {std::move(condition)},
          .blocks = {std::move(taken), std::move(other)}};
}

// Where the next statement stands.
struct Position {
  Statements* block = nullptr;
  unsigned depth = 0;
  bool is_uniform = true;  // all the work-items of a group come here, or none
  bool may_jump = false;   // out of a loop that holds no barrier
  bool is_in_function = false;
};

class Generator {
 public:
  explicit Generator(std::uint64_t seed) : random_(seed), mix_(random_mix(random_)) {}

  RandomKernel make() {
    kernel_.group = random_group(random_);
    kernel_.groups = random_.between(1, 2);
    at_.block = &kernel_.body;
    add_parameters();
    add_ids();
    add_variables();
    choose_moves();
    for (left_ = random_.between(6, 16); left_ > 0;) add_statement();
    add_checksum();
    return std::move(kernel_);
  }

 private:
  // Adds a statement of one kind, unless none fits here.
  using Move = bool (Generator::*)();

  void choose_moves() {
    const auto offer = [&](Move move, unsigned chance, unsigned weight) {
      if (random_.percent(chance)) moves_.insert(moves_.end(), weight, move);
    };
    offer(&Generator::add_assignment, 100, 4);
    offer(&Generator::add_declaration, 100, 2);
    offer(&Generator::add_load, 100, 5);
    offer(&Generator::add_store, 100, 5);
    offer(&Generator::add_barrier, 60, 1);
    offer(&Generator::add_branch, 85, 3);
    offer(&Generator::add_loop, 70, 3);
    offer(&Generator::add_selection, 20, 2);
    offer(&Generator::add_jump, 40, 3);
    offer(&Generator::add_untaken_return, 35, 2);
    offer(&Generator::add_tree_reduction, 20, 1);
    offer(&Generator::add_butterfly, 50, 4);
    offer(&Generator::add_atomic, 25, 3);
    offer(&Generator::add_call, 25, 2);
    offer(&Generator::add_pointer, 25, 2);
    offer(&Generator::add_sub_group_step, 12, 3);
  }

  std::size_t add_variable(Variable variable) {
    kernel_.variables.push_back(std::move(variable));
    return kernel_.variables.size() - 1;
  }

  std::string fresh_name(std::string_view start) const {
    return fmt::format("{}{}", start, kernel_.variables.size());
  }

  void emit(Statement statement) const { at_.block->push_back(std::move(statement)); }

  std::size_t declare(Variable variable, std::vector<Expression> values) {
    const std::size_t index = add_variable(std::move(variable));
    emit({Action::declare, make_.read(index), std::move(values)});
    return index;
  }

  std::size_t declare_writable(const Bounded& value) {
    const DataType type = value.expression.type;
    const Member member{.type = type, .magnitude = value.magnitude};
    const std::size_t index = declare({fresh_name("v"), {member}}, {value.expression});
    names_.writable.push_back(index);
    return index;
  }

  void add_parameters() {
    const Member cells{.length = kOneEach};
    out_ = add_variable({kResults, {cells}, Storage::output});
    names_.input = add_variable({.name = "in",
                                 .members = {cells},
                                 .storage = Storage::input,
                                 .value = static_cast<std::uint32_t>(random_.bits())});
    if (random_.percent(25)) shared_.push_back(add_variable({"cells", {cells}, Storage::output}));
    totals_ = add_variable({"totals", {{.length = kAtomics.size() - 1}}, Storage::output});
    const auto argument = [&](const char* name, std::uint32_t value) {
      return add_variable({name, {{}}, Storage::argument, Aggregate::none, value});
    };
    names_.zero = argument("zero", 0);
    count_ = argument(kItemCount, kernel_.group_items());
    rounds_ = argument("rounds", random_.between(2, 4));
    names_.uniform = {count_, rounds_};
  }

  void add_ids() {
    Expression linear = operation(Operator::local_id, kUint, {}, kernel_.group.size() - 1);
    for (std::size_t axis = kernel_.group.size() - 1; axis-- > 0;) {
      linear = binary(Operator::multiply, linear, operation(Operator::local_size, kUint, {}, axis));
      linear = binary(Operator::add, linear, operation(Operator::local_id, kUint, {}, axis));
    }
    me_ = declare({kLocalId, {{}}}, {linear});
    names_.id = declare({kLaunchId, {{}}}, {in_launch(me())});
    names_.fixed = {me_, *names_.id, rounds_};
  }

  Expression me() const { return make_.read(me_); }
  static Expression group_items() { return operation(Operator::group_items, kUint); }

  static Expression in_launch(Expression cell) {
    const Expression group = operation(Operator::group_id, kUint);
    return binary(Operator::add, binary(Operator::multiply, group, group_items()), std::move(cell));
  }

  Member random_member(std::string name, unsigned length) {
    return {std::move(name), make_.any_type(), length, kStoredMagnitude};
  }

  void declare_filled(Variable variable) {
    std::vector<Expression> values;
    for (const Member& member : variable.members) {
      for (unsigned i = 0; i < std::max(1U, member.length); ++i)
        values.push_back(make_.value_for(member, 0));
      if (variable.aggregate == Aggregate::overlay) break;
    }
    names_.writable.push_back(declare(std::move(variable), std::move(values)));
  }

  void add_variables() {
    declare_writable(make_.loaded(kUint));
    for (unsigned left = random_.between(1, 3); left > 0; --left)
      declare_writable(make_.loaded(make_.any_type()));
    if (random_.percent(30)) {
      const unsigned length = random_.between(2, 5);
      declare_filled({fresh_name("row"), {random_member("", length)}});
    }
    if (random_.percent(25)) {
      record_ = {random_member("a", 0), random_member("b", random_.percent(50) ? 2 : 0),
                 random_member("c", 0)};
      declare_filled({fresh_name("record"), record_, Storage::in_private, Aggregate::structure});
    }
    if (random_.percent(12)) {
      declare_filled({fresh_name("parts"),
                      {{"word"}, {"halves", {Element::u16}, 2}, {"bytes", {Element::u8}, 4}},
                      Storage::in_private,
                      Aggregate::overlay});
    }
    for (unsigned left = random_.one_of({0U, 1U, 1U, 1U, 2U, 2U}); left > 0; --left) {
      Member cells = random_member("", kOneEach);
      if (random_.percent(40)) cells.type = kUint;
      const std::size_t tile = add_variable({fresh_name("tile"), {cells}, Storage::in_local});
      shared_.push_back(tile);
      claim({tile, SharedUse::write, 1});
      emit(assignment(make_.read(tile, me()), make_.value_for(cells, 1)));
    }
  }

  void add_statement() {
    --left_;
    // An assignment always fits, so this ends.
    while (!(this->*random_.one_of(moves_))()) {
    }
  }

  // What is declared in it is not visible afterwards.
  Statements block(Position inside, const std::function<void()>& fill) {
    Statements statements;
    inside.block = &statements;
    ++inside.depth;
    const Position outside = std::exchange(at_, inside);
    const VisibleNames visible = names_;
    fill();
    names_ = visible;
    at_ = outside;
    return statements;
  }

  void add_statements(unsigned most) {
    for (unsigned count = random_.between(1, most); count > 0; --count) add_statement();
  }

  Position divergent() const {
    Position inside = at_;
    inside.is_uniform = false;
    return inside;
  }

  bool may_nest() const { return at_.depth < kDeepestBlock && left_ > 0; }

  // Shared memory.

  std::size_t fence_of(std::size_t variable) const {
    return kernel_.variables[variable].storage == Storage::in_local ? kLocalFence : kGlobalFence;
  }

  void emit_barrier(std::size_t fences) {
    emit({.action = Action::barrier, .number = fences});
    std::erase_if(pending_,
                  [&](const SharedUse& use) { return (fence_of(use.variable) & fences) != 0; });
  }

  // Puts a barrier first if the use needs one. False if it does, and none may stand here.
  bool claim(const SharedUse& use) {
    if (races_with_any(use, pending_)) {
      if (!at_.is_uniform) return false;
      emit_barrier(random_.percent(85) ? fence_of(use.variable) : kLocalFence | kGlobalFence);
    }
    pending_.push_back(use);
    all_uses_.push_back(use);
    return true;
  }

  std::optional<std::size_t> shared_array() {
    if (shared_.empty() || at_.is_in_function) return std::nullopt;
    return random_.one_of(shared_);
  }

  Expression shared_cell(std::size_t variable, Expression index) const {
    const bool is_local = fence_of(variable) == kLocalFence;
    return make_.read(variable, is_local ? std::move(index) : in_launch(std::move(index)));
  }

  // The index for a SharedUse::way.
  Expression shared_index(unsigned way) {
    if (way == 1) return me();
    if (way == 2)
      return binary(Operator::subtract, binary(Operator::subtract, group_items(), 1), me());
    if (way == 3) return binary(Operator::remainder, binary(Operator::add, me(), 1), group_items());
    const unsigned kind = random_.below(3);
    if (kind == 0) return constant(kUint, 0);
    if (kind == 1) return make_.index_below(group_items());
    return binary(Operator::remainder, binary(Operator::add, me(), make_.uniform()), group_items());
  }

  bool add_load() {
    const std::optional<std::size_t> array = shared_array();
    const unsigned way = random_.below(kPermutations + 1);
    if (!array || !claim({*array, SharedUse::read, way})) return false;
    const Expression cell = shared_cell(*array, shared_index(way));
    if (at_.depth == 0 && random_.percent(60)) {
      declare_writable({cell, kStoredMagnitude});
      return true;
    }
    const Expression target = *unsigned_place();
    const Expression value = make_.converted(cell, target.type);
    emit(assignment(target,
                    binary(random_.one_of({Operator::add, Operator::bit_xor}), target, value)));
    return true;
  }

  bool add_store() {
    const std::optional<std::size_t> array = shared_array();
    const unsigned way = random_.percent(50) ? 1 : random_.between(1, kPermutations);
    if (!array || !claim({*array, SharedUse::write, way})) return false;
    const Expression cell = shared_cell(*array, shared_index(way));
    const Expression value = make_.value_for(make_.member_of(cell), random_.below(2));
    emit(assignment(cell, random_.percent(25) ? combined(cell, value) : value));
    return true;
  }

  // Of two values of one type, in a way that neither overflows nor raises a float's magnitude.
  static Expression combined(const Expression& left, const Expression& right) {
    const DataType type = left.type;
    const Operator op = type.is_float()    ? Operator::fmax
                        : type.is_signed() ? Operator::bit_xor
                                           : Operator::add;
    return binary(op, left, right);
  }

  bool add_barrier() {
    if (!at_.is_uniform) return false;
    emit_barrier(random_.one_of({kLocalFence, kLocalFence, kLocalFence | kGlobalFence}));
    return true;
  }

  // In each round, every second of the cells that are left takes in its neighbour.
  bool add_tree_reduction() {
    const std::optional<std::size_t> array = shared_array();
    if (!array || !at_.is_uniform || at_.depth > 1) return false;
    claim({*array, SharedUse::write, kPermutations + 1});
    const Expression gap = make_.read(add_variable({fresh_name("gap"), {{}}}));
    const Expression doubled = binary(Operator::multiply, gap, 2);
    const Expression end = random_.percent(50) ? group_items() : make_.read(count_);
    const Expression neighbour = binary(Operator::add, me(), gap);
    const Expression own = shared_cell(*array, me());
    const Expression is_left =
        comparison(Operator::equal, binary(Operator::remainder, me(), doubled), constant(kUint, 0));
    const Statements body = block(at_, [&] {
      emit(when(
          operation(Operator::both, kInt, {is_left, comparison(Operator::less, neighbour, end)}),
          {assignment(own, combined(own, shared_cell(*array, neighbour)))}));
      emit_barrier(fence_of(*array));
    });
    emit({Action::loop,
          gap,
          {constant(kUint, 1), comparison(Operator::less, gap, end), doubled},
          {body}});
    return true;
  }

  bool add_atomic() {
    const std::optional<std::size_t> array = shared_array();
    if (at_.is_in_function) return false;
    const bool is_on_array = array && kernel_.variables[*array].members[0].type == kUint;
    // A minimum would leave `totals` at the zeros that it starts with.
    const unsigned which = random_.below(is_on_array ? kAtomics.size() : kAtomics.size() - 1);
    if (is_on_array && !claim({*array, SharedUse::atomic, which})) return false;
    const Expression cell = is_on_array ? shared_cell(*array, shared_index(0))
                                        : make_.read(totals_, constant(kUint, which));
    emit({.action = Action::atomic,
          .target = cell,
          .values = {make_.integer(kUint, 1)},
          .combine = kAtomics.at(which)});
    return true;
  }

  bool add_sub_group_step() {
    if (!at_.is_uniform) return false;
    const Expression value = make_.integer(kUint, 0);
    const unsigned kind = random_.below(4);
    if (kind < 2) {
      emit({.action = Action::sub_group_atomic,
            .target = make_.read(totals_, constant(kUint, kind)),
            .values = {value},
            .combine = kAtomics.at(kind)});
    } else {
      const Operator op = kind == 2 ? Operator::sub_group_scans : Operator::sub_group_bound;
      declare_writable({operation(op, kUint, {value})});
    }
    return true;
  }

  // Private memory.

  // The kernel and each function start with a uint, so there is one.
  std::optional<Expression> unsigned_place() {
    return make_.place(names_.writable, [](const Variable&, const Member& member) {
      return !member.type.is_float() && !member.type.is_signed();
    });
  }

  bool add_assignment() {
    Expression target =
        *make_.place(names_.writable, [](const Variable&, const Member&) { return true; });
    Member member = make_.member_of(target);
    if (member.type.width > 1 && random_.percent(30)) {
      const unsigned lane = random_.below(member.type.width);
      member.type.width = 1;
      target = operation(Operator::lane, member.type, {target}, lane);
    }
    const Expression value = make_.value_for(member, 2);
    emit(assignment(target, random_.percent(50) ? combined(target, value) : value));
    return true;
  }

  bool add_declaration() {
    if (at_.depth > 0 && random_.percent(70)) return false;
    const DataType type = make_.any_type();
    declare_writable(type.is_float() ? make_.floating(type, largest_magnitude(type), 2)
                                     : Bounded{make_.integer(type, 2)});
    return true;
  }

  // The sum and the difference of a value and a product, as in a Fourier transform. The results
  // feed the next butterfly, as long as they stay exact.
  bool add_butterfly() {
    if (mix_.floats.empty() || at_.depth > 0) return false;
    if (wings_.empty() ||
        wings_[1].magnitude + wings_[2].magnitude >= largest_magnitude(wings_[0].expression.type)) {
      const DataType type{random_.one_of(mix_.floats)};
      wings_.clear();
      while (wings_.size() < 3) wings_.push_back(named(make_.loaded(type)));
    }
    const Expression x = wings_[0].expression;
    const Expression y = wings_[1].expression;
    const Expression twiddle = wings_[2].expression;
    const unsigned magnitude =
        std::max(wings_[0].magnitude, wings_[1].magnitude + wings_[2].magnitude) + 1;
    const Expression opposite = operation(Operator::negate, x.type, {twiddle});
    wings_[0] = named({operation(Operator::fma, x.type, {twiddle, y, x}), magnitude});
    wings_[1] = named({operation(Operator::fma, x.type, {opposite, y, x}), magnitude});
    return true;
  }

  Bounded named(const Bounded& value) {
    return {make_.read(declare_writable(value)), value.magnitude};
  }

  std::optional<Expression> address_of(DataType type) {
    std::optional<Expression> place =
        make_.place(names_.writable, [&](const Variable& variable, const Member& member) {
          return member.type == type && variable.aggregate <= Aggregate::structure;
        });
    if (place) place->op = Operator::address;
    return place;
  }

  bool add_pointer() {
    const DataType type = make_.integer_type();
    const std::optional<Expression> one = address_of(type);
    if (!one) return false;
    const Expression address =
        operation(Operator::choose, type, {make_.condition(0), *one, *address_of(type)});
    const std::size_t pointer = declare(
        {fresh_name("p"), {{.type = type}}, Storage::in_private, Aggregate::pointer}, {address});
    names_.writable.push_back(pointer);
    emit(assignment(make_.read(pointer), make_.integer(type, 1)));
    return true;
  }

  // The function takes a value, and perhaps a pointer and a copy of the caller's struct.
  bool add_call() {
    if (at_.is_in_function) return false;
    Statement call{.action = Action::call, .target = make_.read(names_.writable.front())};
    Callee function{.is_noinline = random_.percent(50)};
    const auto pass = [&](Variable parameter, Expression argument) {
      function.parameters.push_back(add_variable(std::move(parameter)));
      call.values.push_back(std::move(argument));
    };
    pass({fresh_name("v"), {{}}}, make_.integer(kUint, 1));
    if (const std::optional<Expression> address = address_of(make_.integer_type())) {
      pass({fresh_name("p"), {{.type = address->type}}, Storage::in_private, Aggregate::pointer},
           *address);
    }
    for (const std::size_t variable : names_.writable) {
      if (kernel_.variables[variable].aggregate != Aggregate::structure) continue;
      pass({fresh_name("copy"), record_, Storage::in_private, Aggregate::structure},
           {.op = Operator::whole, .variable = variable});
    }
    const Position inside{.depth = 1, .is_uniform = false, .is_in_function = true};
    function.body = block(inside, [&] {
      names_ = {.writable = function.parameters};
      add_statements(3);
      function.result = combined(make_.read(function.parameters.front()), make_.integer(kUint, 1));
    });
    call.number = kernel_.functions.size();
    kernel_.functions.push_back(std::move(function));
    emit(std::move(call));
    return true;
  }

  // Control flow.

  bool add_branch() {
    if (!may_nest()) return false;
    const bool is_uniform = at_.is_uniform && random_.percent(40);
    const Position inside = is_uniform ? at_ : divergent();
    Expression condition = is_uniform ? make_.uniform_condition() : make_.condition(1);
    if (!is_uniform && !at_.is_in_function && random_.percent(35))
      condition = comparison(Operator::less, me(), make_.read(rounds_));
    const SharedUses before = pending_;
    Statements taken = block(inside, [&] { add_statements(3); });
    // In a divergent branch, both sides run at the same time.
    const SharedUses after_taken = is_uniform ? std::exchange(pending_, before) : SharedUses();
    Statements other;
    if (random_.percent(30)) other = block(inside, [&] { add_statements(2); });
    pending_.insert(pending_.end(), after_taken.begin(), after_taken.end());
    emit(when(std::move(condition), std::move(taken), std::move(other)));
    return true;
  }

  bool add_loop() {
    if (!may_nest()) return false;
    const bool is_uniform = at_.is_uniform && random_.percent(55);
    Position inside = is_uniform ? at_ : divergent();
    inside.may_jump = !is_uniform;
    Expression end = constant(kUint, random_.between(2, 4));
    if (random_.percent(70))
      end = is_uniform ? make_.read(rounds_) : make_.index_below(constant(kUint, 5));
    // The body may change what the end was computed from.
    if (end.op == Operator::remainder) end = make_.read(declare({fresh_name("end"), {{}}}, {end}));
    const Expression counter = make_.read(add_variable({fresh_name("i"), {{}}}));
    const SharedUses before = pending_;
    const std::size_t first_use = all_uses_.size();
    Statements body = block(inside, [&] {
      names_.fixed.push_back(counter.variable);
      if (is_uniform) names_.uniform.push_back(counter.variable);
      add_statements(4);
      // What the end of one round leaves pending must not race with the next round.
      for (std::size_t i = first_use; i < all_uses_.size(); ++i) {
        if (is_uniform && races_with_any(all_uses_[i], pending_))
          emit_barrier(fence_of(all_uses_[i].variable));
      }
    });
    pending_.insert(pending_.end(), before.begin(), before.end());
    emit({Action::loop,
          counter,
          {constant(kUint, 0), comparison(Operator::less, counter, end),
           binary(Operator::add, counter, 1)},
          {std::move(body)}});
    return true;
  }

  bool add_selection() {
    if (!may_nest()) return false;
    const unsigned labels = random_.between(2, 3);
    Statement selection{.action = Action::selection,
                        .values = {make_.index_below(constant(kUint, labels + 1))}};
    while (selection.blocks.size() < labels) {
      selection.blocks.push_back(block(divergent(), [&] {
        add_statement();
        if (random_.percent(70)) emit({.action = Action::leave});
      }));
    }
    emit(std::move(selection));
    return true;
  }

  bool add_jump() {
    if (!at_.may_jump) return false;
    const Statement jump{.action = random_.one_of({Action::leave, Action::repeat})};
    emit(when(make_.condition(0), {jump}));
    return true;
  }

  // A bounds check that no work-item fails, which the compiler cannot know.
  bool add_untaken_return() {
    if (at_.is_in_function) return false;
    const Expression never =
        random_.percent(70)
            ? comparison(Operator::at_least, me(), make_.read(count_))
            : comparison(Operator::unequal, make_.read(*names_.zero), constant(kUint, 0));
    emit(when(never, {{.action = Action::finish}}));
    return true;
  }

  // Every value that is left goes into the work-item's one result.
  void add_checksum() {
    std::vector<Expression> values;
    for (const std::size_t array : shared_) {
      if (fence_of(array) != kLocalFence) continue;
      const unsigned way = random_.between(1, kPermutations);
      claim({array, SharedUse::read, way});
      values.push_back(shared_cell(array, shared_index(way)));
    }
    for (const std::size_t index : names_.writable) {
      const Variable& variable = kernel_.variables[index];
      if (variable.aggregate == Aggregate::pointer) continue;
      for (std::size_t member = 0; member < variable.members.size(); ++member) {
        const unsigned length = variable.members[member].length;
        if (length == 0) values.push_back(make_.read(index, {}, member));
        for (unsigned i = 0; i < length; ++i)
          values.push_back(make_.read(index, constant(kUint, i), member));
        if (variable.aggregate == Aggregate::overlay) break;
      }
    }
    const Expression sum = make_.read(declare({"sum", {{}}}, {constant(kUint, 1)}));
    for (const Expression& value : values)
      emit(assignment(sum,
                      binary(Operator::add, binary(Operator::multiply, sum, 31), folded(value))));
    emit(assignment(make_.read(out_, make_.read(*names_.id)), sum));
  }

  Random random_;
  Mix mix_;
  RandomKernel kernel_;
  VisibleNames names_;
  ExpressionMaker make_{random_, mix_, kernel_, names_};
  std::vector<Move> moves_;  // each as often as its weight
  Position at_;
  std::int64_t left_ = 0;  // statements

  std::size_t out_ = 0;
  std::size_t totals_ = 0;
  std::size_t count_ = 0;
  std::size_t rounds_ = 0;
  std::size_t me_ = 0;
  std::vector<std::size_t> shared_;  // the arrays through which a group exchanges values
  std::vector<Member> record_;       // of the kernel's struct
  std::vector<Bounded> wings_;       // the next butterfly's two inputs, and its factor

  SharedUses pending_;
  SharedUses all_uses_;
};

}  // namespace

RandomKernel generate(std::uint32_t seed, std::uint32_t number) {
  return Generator(std::uint64_t{seed} << 32U | number).make();
}

Statement result_store(const RandomKernel& kernel, const Expression& value) {
  const auto read = [&](std::string_view name) -> Expression {
    const auto found = std::ranges::find(kernel.variables, name, &Variable::name);
    return {.op = Operator::read,
            .variable = static_cast<std::size_t>(found - kernel.variables.begin())};
  };
  Expression cell = read(kResults);
  const bool is_one_row = kernel.groups == 1 && kernel.group.size() == 1;
  cell.operands = {is_one_row ? operation(Operator::local_id, kUint) : read(kLaunchId)};
  return assignment(cell, folded(value));
}

RandomKernel in_one_group(RandomKernel kernel, unsigned items) {
  kernel.groups = 1;
  kernel.group = {items};
  for (Variable& variable : kernel.variables) {
    if (variable.name == kItemCount) variable.value = items;
  }
  for (Statement& statement : kernel.body) {
    const std::string& name = kernel.variables[statement.target.variable].name;
    if (statement.action == Action::declare && (name == kLocalId || name == kLaunchId))
      statement.values = {operation(Operator::local_id, kUint)};
  }
  return kernel;
}

}  // namespace clprobe::tree
