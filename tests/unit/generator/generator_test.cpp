#include <gmock/gmock.h>

#include <set>
#include <string>

#include "cases/computed.h"
#include "generator/generator.h"

namespace clprobe::tree {
namespace {

using testing::HasSubstr;
using testing::IsSupersetOf;

TEST(Generator, EveryKernelIsLegalAndTogetherTheyUseEveryConstruct) {
  std::set<std::string> shapes;
  std::set<std::size_t> dimensions;
  std::string sources;
  for (std::uint32_t number = 0; number < 600; ++number) {
    const RandomKernel kernel = generate(7, number);
    ASSERT_EQ(evaluate(kernel).objection, "") << source_of(kernel);
    shapes.merge(shape_of(kernel));
    dimensions.insert(kernel.group.size());
    sources += source_of(kernel);
  }
  EXPECT_THAT(shapes, IsSupersetOf({"a barrier in a branch", "a barrier in a loop", "a call",
                                    "a pointer", "a private array", "a struct", "a switch",
                                    "a union", "abs_diff", "an atomic", "an early return", "fma",
                                    "local memory", "sub_group_reduce", "vectors"}));
  EXPECT_EQ(dimensions, (std::set<std::size_t>{1, 2, 3}));
  for (const char* word : {" char ", " uchar ", " short ", " ushort ", " long ", " ulong ",
                           " double ", "cells[", "continue;", "zero + "})
    EXPECT_THAT(sources, HasSubstr(word));
}

// Every compiler and standard library must agree on this, or a seed would name other kernels on
// another machine. A change to the generator changes it.
TEST(Generator, ASeedNamesTheSameKernelsEverywhere) {
  std::uint32_t hash = 0;
  for (std::uint32_t number = 0; number < 200; ++number) {
    for (const char letter : generated_case(generate(1, number)).info.id)
      hash = pattern(hash, letter);
  }
  EXPECT_EQ(hash, 2830879979U);
  EXPECT_NE(source_of(generate(1, 0)), source_of(generate(2, 0)));
}

TEST(Generator, AnIdFollowsTheLaunchAndTheDataAsWellAsTheSource) {
  const RandomKernel kernel = generate(1, 0);
  RandomKernel more_groups = kernel;
  ++more_groups.groups;
  RandomKernel other_input = kernel;
  for (Variable& variable : other_input.variables)
    variable.value += variable.storage == Storage::input ? 1 : 0;
  const std::set ids{generated_case(kernel).info.id, generated_case(more_groups).info.id,
                     generated_case(other_input).info.id};
  EXPECT_EQ(ids.size(), 3U);
}

// Kernels of two groups of four, written out to see what the evaluator makes of them.
class Evaluate : public testing::Test {
 protected:
  static Expression me() { return operation(Operator::local_id, kUint); }
  static Expression opposite() { return binary(Operator::subtract, constant(kUint, 3), me()); }
  static Expression id() {
    return binary(Operator::add,
                  binary(Operator::multiply, operation(Operator::group_id, kUint), 4), me());
  }
  static Expression out(Expression index) {
    return {Operator::read, kUint, {std::move(index)}, 0, 0};
  }
  static Expression tile(Expression index) {
    return {Operator::read, kUint, {std::move(index)}, 0, 1};
  }
  static Statement set(Expression target, Expression value) {
    return {Action::assign, std::move(target), {std::move(value)}};
  }
  static Statement barrier(std::size_t fences = kLocalFence) {
    return {.action = Action::barrier, .number = fences};
  }
  static Statement in_first(Statement statement) {
    return {.action = Action::branch,
            .values = {comparison(Operator::equal, me(), constant(kUint, 0))},
            .blocks = {{std::move(statement)}, {}}};
  }
  static Statement atomic(Operator combine) {
    return {.action = Action::atomic,
            .target = out(constant(kUint, 0)),
            .values = {id()},
            .combine = combine};
  }

  static Evaluation of(Statements body) {
    const Member cells{.length = kOneEach};
    return evaluate(
        {.group = {4},
         .groups = 2,
         .variables = {{"out", {cells}, Storage::output}, {"tile", {cells}, Storage::in_local}},
         .body = std::move(body)});
  }

  static std::string objection_to(Expression value) {
    return of({set(out(id()), operation(Operator::convert, kUint, {std::move(value)}))}).objection;
  }
};

TEST_F(Evaluate, GivesTheResultsOfALegalKernel) {
  EXPECT_EQ(of({set(tile(me()), id()), barrier(), set(out(id()), tile(opposite()))}).buffers.at(0),
            (std::vector<std::uint32_t>{3, 2, 1, 0, 7, 6, 5, 4}));
  EXPECT_EQ(of({atomic(Operator::add)}).buffers.at(0).front(), 28U);
}

TEST_F(Evaluate, RefusesRaces) {
  const Statement fill = set(tile(me()), id());
  const Statement copy = set(out(id()), tile(opposite()));
  const std::vector<Statements> racing{
      {fill, copy},
      {fill, barrier(kGlobalFence), copy},
      {fill, barrier(), copy, fill},
      {set(out(me()), id()), barrier(kGlobalFence)},  // between the groups
      {atomic(Operator::add), atomic(Operator::max)},
  };
  for (const Statements& body : racing) EXPECT_EQ(of(body).objection, "it has a race");
}

TEST_F(Evaluate, RefusesABarrierThatSomeWorkItemsMiss) {
  const Statement store = set(out(id()), id());
  EXPECT_THAT(of({store, in_first(barrier())}).objection, HasSubstr("reach a barrier"));
  EXPECT_THAT(of({store, in_first({.action = Action::finish}), barrier()}).objection,
              HasSubstr("reach a barrier"));
}

TEST_F(Evaluate, RefusesWhatIsUndefinedOrInexact) {
  const DataType single{Element::f32};
  EXPECT_THAT(objection_to(tile(me())), HasSubstr("never written"));
  EXPECT_THAT(objection_to(tile(constant(kUint, 4))), HasSubstr("out of bounds"));
  EXPECT_THAT(objection_to(binary(Operator::divide, id(), me())), HasSubstr("divisor"));
  EXPECT_THAT(objection_to(binary(Operator::add, constant(kInt, kInt.highest()), 1)),
              HasSubstr("not fit"));
  EXPECT_THAT(objection_to(binary(Operator::multiply, constant(single, 4097), 4097)),
              HasSubstr("not fit"));
  EXPECT_THAT(objection_to(constant(single, -1)), HasSubstr("negative float"));
  EXPECT_THAT(objection_to(constant(kUint, 0)), HasSubstr("leaves its outputs"));
}

TEST_F(Evaluate, RefusesALoopThatDoesNotEnd) {
  const Expression one = constant(kUint, 1);
  EXPECT_THAT(of({{Action::loop, tile(me()), {one, one, one}, {{}}}}).objection,
              HasSubstr("too long"));
}

TEST(Reduce, LeavesAFewLegalLinesOfOneShape) {
  std::set<std::set<std::string>> shapes;
  for (std::uint32_t number = 0, reduced = 0; reduced < 4; ++number) {
    const auto still_fails = [](const RandomKernel& kernel) {
      EXPECT_EQ(evaluate(kernel).objection, "");
      return shape_of(kernel).contains("a barrier in a loop");
    };
    const RandomKernel kernel = generate(3, number);
    if (!still_fails(kernel) || lines_of(kernel) < 40) continue;
    ++reduced;
    const RandomKernel small =
        reduce(kernel, still_fails, [](const RandomKernel&) { return false; });
    EXPECT_TRUE(still_fails(small));
    EXPECT_LE(lines_of(small), 9U) << source_of(small);
    shapes.insert(shape_of(small));
  }
  EXPECT_EQ(shapes.size(), 1U);
}

}  // namespace
}  // namespace clprobe::tree
