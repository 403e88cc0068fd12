#pragma once

// Random expressions that are defined for any values of their variables. They read private memory
// and the input alone, so they cannot race.

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "generator/random.h"
#include "generator/tree.h"

namespace clprobe::tree {

// What one kernel may use. Each takes only some, since a fault that needs two things to meet is
// likelier where little else is in the way.
struct Mix {
  std::vector<Element> integers;
  std::vector<Element> floats;
  std::vector<unsigned> widths;  // of vectors
  bool functions = false;        // built-in ones, on integers
};

// The variables that the next statement can name.
struct VisibleNames {
  std::vector<std::size_t> writable;
  std::vector<std::size_t> fixed;    // ids and counters
  std::vector<std::size_t> uniform;  // fixed, and equal throughout a group
  // These three are not visible in a function.
  std::optional<std::size_t> input;
  std::optional<std::size_t> id;    // the work-item's, in the launch
  std::optional<std::size_t> zero;  // an argument, so the compiler does not know it
};

// An expression, and for a float the power of two that bounds it.
struct Bounded {
  Expression expression;
  unsigned magnitude = 0;
};

// So that every float is exact, and fits an int.
unsigned largest_magnitude(DataType type);

class ExpressionMaker {
 public:
  ExpressionMaker(Random& random, const Mix& mix, const RandomKernel& kernel,
                  const VisibleNames& names)
      : random_(random), mix_(mix), kernel_(kernel), names_(names) {}

  DataType integer_type();
  DataType any_type();

  Expression integer(DataType type, unsigned depth);
  Bounded floating(DataType type, unsigned most_magnitude, unsigned depth);
  // What may be stored in the member.
  Expression value_for(const Member& member, unsigned depth);
  // One that differs between work-items, and that the compiler cannot know.
  Bounded loaded(DataType type);

  Expression condition(unsigned depth);
  // These two are equal throughout a group.
  Expression uniform();
  Expression uniform_condition();

  Expression read(std::size_t variable, std::optional<Expression> index = {},
                  std::size_t member = 0) const;
  // A member of one of the variables that `is_wanted`, at a random index if it is an array.
  std::optional<Expression> place(
      const std::vector<std::size_t>& variables,
      const std::function<bool(const Variable&, const Member&)>& is_wanted);
  const Member& member_of(const Expression& place) const;
  Expression index_below(Expression end);

  // To an integer type.
  Expression converted(Expression value, DataType type);

 private:
  Expression literal(DataType type);
  Expression other_than(const Expression& left, Expression right);
  Expression leaf(DataType type);
  Expression arithmetic(DataType type, unsigned depth);
  Expression built_in(DataType type, unsigned depth);
  Expression choice(Expression one, Expression other, unsigned depth);
  Bounded float_leaf(DataType type, unsigned most_magnitude);
  Bounded to_float(Expression value, DataType type, unsigned most_magnitude);
  Expression in_width(Expression value, unsigned width);

  Random& random_;
  const Mix& mix_;
  const RandomKernel& kernel_;
  const VisibleNames& names_;
};

}  // namespace clprobe::tree
