// The relational functions. A true scalar is 1, and a true lane of a vector is -1.

#include <fmt/format.h>

#include <cmath>

#include "functions/builtin.h"

namespace clprobe {
namespace {

using In = const Operands&;

struct Test {
  std::string_view name;
  std::size_t inputs;
  bool (*holds)(In);
};

constexpr Test kTests[] = {
    {"isequal", 2, [](In x) { return x.a == x.b; }},
    {"isnotequal", 2, [](In x) { return x.a != x.b; }},
    {"isgreater", 2, [](In x) { return x.a > x.b; }},
    {"isgreaterequal", 2, [](In x) { return x.a >= x.b; }},
    {"isless", 2, [](In x) { return x.a < x.b; }},
    {"islessequal", 2, [](In x) { return x.a <= x.b; }},
    {"islessgreater", 2, [](In x) { return std::islessgreater(x.a, x.b); }},
    {"isordered", 2, [](In x) { return !std::isunordered(x.a, x.b); }},
    {"isunordered", 2, [](In x) { return std::isunordered(x.a, x.b); }},
    {"isfinite", 1, [](In x) { return std::isfinite(x.a); }},
    {"isinf", 1, [](In x) { return std::isinf(x.a); }},
    {"isnan", 1, [](In x) { return std::isnan(x.a); }},
    {"isnormal", 1,
     [](In x) { return std::isfinite(x.a) && std::fabs(x.a) >= smallest_normal(x.type); }},
    {"signbit", 1, [](In x) { return std::signbit(x.a); }},
};

Builtin builtin_of(const Test& test, Element type) {
  return {.name = std::string(test.name),
          .expression = fmt::format("{}({})", test.name, test.inputs == 1 ? "a" : "a, b"),
          .inputs = std::vector(test.inputs, type),
          .result = Element::i32,
          .allowed = [&test](In x) -> std::optional<Allowed> {
            if (test.name == "signbit" && std::isnan(x.a)) return std::nullopt;
            return exactly(!test.holds(x) ? 0 : x.is_vector ? -1 : 1);
          },
          .vector_result = signed_of(type)};
}

// A scalar selects by being non-zero, and a lane by its top bit.
Builtin selection(Element type) {
  return {.name = "select",
          .expression = "select(a, b, c)",
          .inputs = {type, type, signed_of(type)},
          .result = type,
          .allowed = [](In x) { return exactly((x.is_vector ? x.c < 0 : x.c != 0) ? x.b : x.a); }};
}

Builtin vote(const char* name, Element type, bool (*holds)(In)) {
  return {.name = name,
          .expression = fmt::format("{}(({}3)(a, b, c))", name, name_of(type)),
          .inputs = {type, type, type},
          .result = Element::i32,
          .allowed = [holds](In x) { return exactly(holds(x) ? 1 : 0); },
          .widest = 0};
}

}  // namespace

std::vector<BuiltinFamily> comparison_families() {
  std::vector<Builtin> members;
  for (const Element type : kFloatingTypes) {
    for (const Test& test : kTests) members.push_back(builtin_of(test, type));
    members.push_back(selection(type));
  }
  for (const Element type : kIntegerTypes) {
    members.push_back(selection(type));
    if (lowest_of(type) == 0) continue;
    members.push_back(vote("any", type, [](In x) { return x.a < 0 || x.b < 0 || x.c < 0; }));
    members.push_back(vote("all", type, [](In x) { return x.a < 0 && x.b < 0 && x.c < 0; }));
  }
  return {{"relational", "Checks the comparisons and classes of floats, and select, any and all.",
           "OpenCL C, Relational Functions", members}};
}

}  // namespace clprobe
