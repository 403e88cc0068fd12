#include "generator/expressions.h"

#include <algorithm>
#include <utility>

#include "generator/operators.h"

namespace clprobe::tree {
namespace {

// Of a float that is made from an integer.
constexpr unsigned kFreshMagnitude = 4;

bool is_anything(const Variable& /*variable*/, const Member& /*member*/) { return true; }

}  // namespace

unsigned largest_magnitude(DataType type) { return type.element == Element::f32 ? 24 : 30; }

DataType ExpressionMaker::integer_type() {
  return {random_.percent(50) ? Element::u32 : random_.one_of(mix_.integers)};
}

DataType ExpressionMaker::any_type() {
  DataType type = integer_type();
  if (!mix_.floats.empty() && random_.percent(45)) type.element = random_.one_of(mix_.floats);
  if (!mix_.widths.empty() && random_.percent(40)) type.width = random_.one_of(mix_.widths);
  return type;
}

Expression ExpressionMaker::read(std::size_t variable, std::optional<Expression> index,
                                 std::size_t member) const {
  Expression place{.op = Operator::read,
                   .type = kernel_.variables[variable].members[member].type,
                   .variable = variable,
                   .member = member};
  if (index) place.operands.push_back(std::move(*index));
  return place;
}

const Member& ExpressionMaker::member_of(const Expression& place) const {
  return kernel_.variables[place.variable].members[place.member];
}

std::optional<Expression> ExpressionMaker::place(
    const std::vector<std::size_t>& variables,
    const std::function<bool(const Variable&, const Member&)>& is_wanted) {
  std::vector<std::pair<std::size_t, std::size_t>> choices;
  for (const std::size_t index : variables) {
    const Variable& variable = kernel_.variables[index];
    for (std::size_t member = 0; member < variable.members.size(); ++member) {
      if (is_wanted(variable, variable.members[member])) choices.emplace_back(index, member);
    }
  }
  if (choices.empty()) return std::nullopt;
  const auto [variable, member] = random_.one_of(choices);
  const unsigned length = kernel_.variables[variable].members[member].length;
  if (length == 0) return read(variable, {}, member);
  if (random_.percent(30)) return read(variable, constant(kUint, random_.below(length)), member);
  return read(variable, index_below(constant(kUint, length)), member);
}

Expression ExpressionMaker::index_below(Expression end) {
  std::optional<Expression> value =
      place(!names_.fixed.empty() && random_.percent(50) ? names_.fixed : names_.writable,
            [](const Variable&, const Member& member) { return member.length == 0; });
  return binary(Operator::remainder,
                value ? converted(std::move(*value), kUint) : constant(kUint, 1), std::move(end));
}

Expression ExpressionMaker::in_width(Expression value, unsigned width) {
  const DataType from = value.type;
  if (from.width == width) return value;
  if (from.width > 1)
    value = operation(Operator::lane, from.scalar(), {value}, random_.below(from.width));
  return width == 1 ? value : operation(Operator::vector, {from.element, width}, {value});
}

// C leaves it open what becomes of a value that a signed type cannot hold, so that never happens.
Expression ExpressionMaker::converted(Expression value, DataType type) {
  if (value.type.width != type.width && value.type.width > 1) value = in_width(value, 1);
  const DataType wanted{type.element, value.type.width};
  if (value.type.is_float())
    value = operation(Operator::convert, wanted.with(Element::i32), {value});
  const bool fits =
      value.type.lowest() >= wanted.lowest() && value.type.highest() <= wanted.highest();
  if (value.type == wanted) return in_width(value, type.width);
  if (fits || !wanted.is_signed())
    return in_width(operation(Operator::convert, wanted, {value}), type.width);
  if (mix_.functions && random_.percent(30))
    return in_width(operation(Operator::convert_saturated, wanted, {value}), type.width);
  if (value.type != wanted.as_unsigned())
    value = operation(Operator::convert, wanted.as_unsigned(), {value});
  return in_width(operation(Operator::reinterpret, wanted, {value}), type.width);
}

Expression ExpressionMaker::literal(DataType type) {
  const unsigned kind = random_.below(10);
  if (kind < 5) return constant(type, random_.between(1, 40));
  if (kind < 7) return constant(type, wrapped(random_.bits(), type));
  if (kind < 8) return constant(type, wrapped(Integer{1} << random_.below(type.bits()), type));
  return constant(type, random_.one_of({type.lowest(), type.highest(), wrapped(-1, type)}));
}

// A compiler folds "a ^ a" and "a < a" before anything that is worth testing sees them.
Expression ExpressionMaker::other_than(const Expression& left, Expression right) {
  return right == left ? literal(left.type) : std::move(right);
}

Expression ExpressionMaker::leaf(DataType type) {
  const unsigned kind = random_.below(100);
  if (kind < 12) return literal(type);
  // The compiler knows a part of this value: what is added, and that the sum does not overflow.
  if (kind < 17 && names_.zero) {
    Expression unknown = converted(read(*names_.zero), type);
    return binary(Operator::add, std::move(unknown), literal(type));
  }
  std::optional<Expression> value;
  if (kind < 65)
    value = place(names_.writable,
                  [&](const Variable&, const Member& member) { return member.type == type; });
  if (!value && kind < 85) value = place(names_.writable, is_anything);
  if (!value) value = place(names_.fixed, is_anything);
  return value ? converted(std::move(*value), type) : literal(type);
}

Bounded ExpressionMaker::loaded(DataType type) {
  if (!names_.input) {
    if (type.is_float()) return float_leaf(type, kFreshMagnitude);
    return {leaf(type)};
  }
  Expression value = read(*names_.input, read(*names_.id));
  if (type.width > 1) {
    Expression factors = operation(Operator::vector, {Element::u32, type.width});
    for (unsigned i = 0; i < type.width; ++i)
      factors.operands.push_back(constant(kUint, 2 * random_.below(50) + 1));
    value = binary(Operator::multiply, in_width(value, type.width), std::move(factors));
  } else if (type.bits() == 64 && !type.is_float()) {
    value = converted(value, type.as_unsigned());
    value = binary(Operator::multiply, value, random_.bits() | 1U);
  } else if (random_.percent(70)) {
    const unsigned odd = 2 * random_.between(1, 12) + 1;
    value = binary(random_.percent(50) ? Operator::shift_right : Operator::multiply, value, odd);
  }
  if (type.is_float()) return to_float(value, type, kFreshMagnitude);
  return {converted(value, type)};
}

Expression ExpressionMaker::arithmetic(DataType type, unsigned depth) {
  using enum Operator;
  Operator op =
      random_.one_of({add, add, add, subtract, multiply, multiply, bit_xor, bit_xor, bit_and,
                      bit_or, shift_left, shift_right, divide, remainder, bit_not});
  if (op == shift_left && type.is_signed()) op = shift_right;
  Expression left = integer(type, depth - 1);
  if (op == bit_not) return operation(op, type, {left});
  const bool is_shift = op == shift_left || op == shift_right;
  const bool is_division = op == divide || op == remainder;
  if ((is_shift || is_division) && random_.percent(60))
    return binary(op, left,
                  is_shift ? random_.between(1, type.bits() - 1) : random_.between(2, 99));
  Expression right = other_than(left, integer(type, depth - 1));
  if (is_shift && type.bits() < 32) right = binary(bit_and, right, type.bits() - 1);
  if (is_division && type.is_signed()) right = binary(bit_and, right, 63);
  if (is_division) right = binary(bit_or, right, 1);
  // Signed operands are first made too small to overflow.
  if (type.is_signed() && op <= multiply) {
    const unsigned spare = op == multiply ? type.bits() / 2 : 1;
    for (Expression* operand : {&left, &right}) {
      if (operand->op == Operator::literal) {
        operand->number >>= spare;
      } else {
        *operand = binary(shift_right, *operand, spare);
      }
    }
  }
  return binary(op, std::move(left), std::move(right));
}

Expression ExpressionMaker::built_in(DataType type, unsigned depth) {
  using enum Operator;
  const Operator op = type.is_signed()
                          ? random_.one_of({min, max, add_sat, sub_sat, hadd, mul_hi})
                          : random_.one_of({min, max, add_sat, sub_sat, hadd, mul_hi, abs, abs_diff,
                                            abs_diff, rotate, rotate, clz, bitselect});
  const bool takes_signed = op == abs || (op == abs_diff && random_.percent(70));
  const std::size_t count = op == abs || op == clz ? 1 : op == bitselect ? 3 : 2;
  Expression call = operation(op, type);
  while (call.operands.size() < count)
    call.operands.push_back(integer(takes_signed ? type.as_signed() : type, depth - 1));
  return call;
}

Expression ExpressionMaker::choice(Expression one, Expression other, unsigned depth) {
  const DataType type = one.type;
  if (type.width == 1 || random_.percent(40))
    return operation(Operator::choose, type,
                     {condition(depth - 1), std::move(one), std::move(other)});
  const Expression left = leaf(type.as_signed());
  return operation(
      Operator::select, type,
      {one, other, comparison(Operator::less, left, other_than(left, leaf(left.type)))});
}

Expression ExpressionMaker::integer(DataType type, unsigned depth) {
  if (depth == 0 || random_.percent(20)) return leaf(type);
  const unsigned kind = random_.below(100);
  if (kind < 8) {
    const Expression one = integer(type, depth - 1);
    return choice(one, leaf(type), depth);
  }
  if (kind < 30 && mix_.functions) return built_in(type, depth);
  if (kind < 38 && type.width > 1)
    return operation(Operator::reversed, type, {integer(type, depth - 1)});
  if (kind < 45 && type.width > 1 && type.width <= 4) {
    Expression lanes = operation(Operator::vector, type);
    while (lanes.operands.size() < type.width) lanes.operands.push_back(leaf(type.scalar()));
    return lanes;
  }
  if (kind >= 95) return converted(condition(depth - 1), type);
  if (kind >= 88) return converted(integer(type.with(integer_type().element), depth - 1), type);
  return arithmetic(type, depth);
}

Bounded ExpressionMaker::to_float(Expression value, DataType type, unsigned most_magnitude) {
  const unsigned magnitude = std::min(most_magnitude, kFreshMagnitude);
  const Element through = random_.percent(50) ? Element::u32 : Element::i32;
  value = converted(std::move(value), type.with(through));
  return {operation(Operator::convert, type,
                    {binary(Operator::remainder, value, (1U << magnitude) + 1)}),
          magnitude};
}

Bounded ExpressionMaker::float_leaf(DataType type, unsigned most_magnitude) {
  const unsigned kind = random_.below(100);
  if (kind < 8) {
    const unsigned magnitude = std::min(most_magnitude, 2U);
    return {constant(type, random_.between(1, 1U << magnitude)), magnitude};
  }
  const std::optional<Expression> found =
      place(names_.writable, [&](const Variable&, const Member& member) {
        return member.type.is_float() && member.magnitude <= most_magnitude;
      });
  if (!found || kind < 18) return to_float(leaf(type.with(Element::u32)), type, most_magnitude);
  Expression value = in_width(*found, type.width);
  if (value.type != type) value = operation(Operator::convert, type, {value});
  return {value, member_of(*found).magnitude};
}

Bounded ExpressionMaker::floating(DataType type, unsigned most_magnitude, unsigned depth) {
  using enum Operator;
  if (depth == 0 || most_magnitude < 4 || random_.percent(15))
    return float_leaf(type, most_magnitude);
  const Operator op = random_.one_of(
      {fma, fma, fma, add, subtract, multiply, negate, negate, fabs, fmin, fmax, choose});
  const bool adds = op == fma || op == add || op == subtract;
  const bool multiplies = op == fma || op == multiply;
  const unsigned room = adds ? most_magnitude - 1 : most_magnitude;
  const Bounded a = floating(type, multiplies ? room / 2 : room, depth - 1);
  if (op == negate || op == fabs) return {operation(op, type, {a.expression}), a.magnitude};
  const Bounded b = floating(type, multiplies ? room - a.magnitude : room, depth - 1);
  const unsigned both_operands =
      multiplies ? a.magnitude + b.magnitude : std::max(a.magnitude, b.magnitude);
  if (op == choose) return {choice(a.expression, b.expression, depth), both_operands};
  if (op != fma) return {binary(op, a.expression, b.expression), both_operands + (adds ? 1 : 0)};
  const Bounded c = floating(type, room, depth - 1);
  return {operation(fma, type, {a.expression, b.expression, c.expression}),
          std::max(both_operands, c.magnitude) + 1};
}

Expression ExpressionMaker::value_for(const Member& member, unsigned depth) {
  return member.type.is_float() ? floating(member.type, member.magnitude, depth).expression
                                : integer(member.type, depth);
}

Expression ExpressionMaker::condition(unsigned depth) {
  using enum Operator;
  const unsigned kind = random_.below(100);
  if (kind < 15 && depth > 0)
    return operation(kind < 9 ? both : either, kInt, {condition(depth - 1), condition(0)});
  const Operator op = random_.one_of({less, less, at_least, equal, unequal});
  if (kind < 30 && !mix_.floats.empty()) {
    const DataType type{random_.one_of(mix_.floats)};
    const Expression left = float_leaf(type, largest_magnitude(type)).expression;
    return comparison(op, left, float_leaf(type, largest_magnitude(type)).expression);
  }
  // A small range makes both outcomes likely.
  if (kind < 75 || op == equal || op == unequal) {
    const unsigned range = random_.between(2, 8);
    const Expression left = index_below(constant(kUint, range));
    return comparison(op, left, constant(kUint, random_.between(1, range - 1)));
  }
  const Expression left = integer(integer_type(), depth);
  return comparison(op, left, other_than(left, leaf(left.type)));
}

Expression ExpressionMaker::uniform() {
  if (names_.uniform.empty()) return constant(kUint, random_.between(1, 9));
  const unsigned kind = random_.below(10);
  if (kind == 0 && names_.input) return operation(Operator::group_id, kUint);
  if (kind == 1 && names_.input) return read(*names_.input, constant(kUint, 0));
  return read(random_.one_of(names_.uniform));
}

Expression ExpressionMaker::uniform_condition() {
  using enum Operator;
  const Operator op = random_.one_of({less, at_least, equal, unequal, unequal});
  const Expression value = binary(remainder, uniform(), 3);
  return comparison(op, value, constant(kUint, random_.between(1, 2)));
}

}  // namespace clprobe::tree
