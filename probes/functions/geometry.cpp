// The geometric functions. Their vectors are made of three inputs: p = (a, b, c, b) and
// q = (c, a, b, c), each cut to the width.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "functions/builtin.h"

namespace clprobe {
namespace {

using In = const Operands&;
using Point = std::array<Real, 4>;

Point cut_to(Point point, int width) {
  std::fill(point.begin() + width, point.end(), 0);
  return point;
}
Point p_of(In x, int width) { return cut_to({x.a, x.b, x.c, x.b}, width); }
Point q_of(In x, int width) { return cut_to({x.c, x.a, x.b, x.c}, width); }

Real dot_of(const Point& p, const Point& q) {
  return p[0] * q[0] + p[1] * q[1] + p[2] * q[2] + p[3] * q[3];
}
Real length_of(const Point& p) { return std::sqrt(dot_of(p, p)); }

Point difference(In x, int width) {
  Point p = p_of(x, width);
  const Point q = q_of(x, width);
  std::transform(p.begin(), p.end(), q.begin(), p.begin(), std::minus());
  return p;
}

// No square of these overflows or underflows, even in a half.
bool is_moderate_point(In x) {
  const Point p = p_of(x, 3);
  return std::all_of(p.begin(), p.end(), [](Real v) {
    return v == 0 || (std::fabs(v) > 0x1p-6L && std::fabs(v) < 64);
  });
}

// The bounds of the specification are a constant and a share for each lane, by type.
struct Bound {
  Real constant;
  Real each_lane;
};
using Bounds = std::array<Bound, 3>;  // float, double, half

Allowed bounded(Real exact, const Bounds& bounds, int width, In x) {
  const Bound bound = bounds.at(x.type == Element::f32 ? 0 : x.type == Element::f64 ? 1 : 2);
  if (x.is_embedded && !std::isnan(exact)) return kAnyNumber;
  return within_ulps(exact, bound.constant + bound.each_lane * width, x);
}

// "max * max * operations * epsilon"
Allowed with_products(Real exact, int operations, In x) {
  const Real largest = std::max({std::fabs(x.a), std::fabs(x.b), std::fabs(x.c)});
  const Real epsilon = ulp_at(1, x.type == Element::f16 ? x.type : Element::f32);
  return x.is_embedded ? kAnyNumber : within(exact, largest * largest * operations * epsilon, x);
}

Real last_lane_normalized(Point p, int width) {
  if (std::any_of(p.begin(), p.end(), [](Real v) { return std::isnan(v); })) return kNotANumber;
  if (std::isinf(length_of(p))) {
    for (Real& v : p) v = std::isinf(v) ? std::copysign(1.0L, v) : 0;
  }
  return length_of(p) == 0 ? 0 : p.at(width - 1) / length_of(p);
}

class GeometryTable {
 public:
  GeometryTable(Element type, int width, std::vector<Builtin>& members)
      : type_(type), width_(width), members_(members) {
    const auto vector_of = [&](std::string_view lanes) {
      return width == 1
                 ? std::string(lanes.substr(0, 1))
                 : fmt::format("({}{})({})", name_of(type), width, lanes.substr(0, 3 * width - 2));
    };
    p_ = vector_of("a, b, c, b");
    q_ = vector_of("c, a, b, c");
  }

  void add_all() {
    const int n = width_;
    add("dot", both(), [n](In x) {
      return is_moderate_point(x)
                 ? std::optional(with_products(dot_of(p_of(x, n), q_of(x, n)), 2 * n - 1, x))
                 : std::nullopt;
    });
    add_lengths("", {{{2.75L, 0.5L}, {5.5L, 1}, {0.25L, 0.5L}}}, {{{2.5L, 2}, {5.5L, 2}, {0, 2}}},
                {{{2, 1}, {4.5L, 1}, {1, 1}}});
    if (type_ == Element::f32)
      add_lengths("fast_", {{{8191.5L, 1}}}, {{{8191.5L, 2}}}, {{{8192, 1}}});
    if (n < 3) return;
    add("cross", both() + ".y", [](In x) {
      return is_moderate_point(x) ? std::optional(with_products(x.c * x.c - x.a * x.b, 3, x))
                                  : std::nullopt;
    });
  }

 private:
  std::string both() const { return fmt::format("({}, {})", p_, q_); }

  void add(const std::string& name, const std::string& rest, decltype(Builtin::allowed) allowed) {
    members_.push_back({.name = fmt::format("{}-{}", name, width_),
                        .expression = name + rest,
                        .inputs = {type_, type_, type_},
                        .result = type_,
                        .allowed = std::move(allowed),
                        .widest = 0});
    if (name == "length" || name == "distance") members_.back().kin = "length and distance";
  }

  // The plain forms must not overflow or underflow on the way; the fast ones may.
  void add_lengths(const std::string& prefix, Bounds length, Bounds distance, Bounds normalize) {
    const int n = width_;
    const auto is_defined = [is_fast = !prefix.empty()](In x) {
      return !is_fast || is_moderate_point(x);
    };
    const auto is_finite = [](In x) { return std::isfinite(x.a + x.b + x.c); };
    add(prefix + "length", "(" + p_ + ")", [=](In x) {
      return is_defined(x) && is_finite(x)
                 ? std::optional(bounded(length_of(p_of(x, n)), length, n, x))
                 : std::nullopt;
    });
    add(prefix + "distance", both(), [=](In x) {
      return is_defined(x) && is_finite(x)
                 ? std::optional(bounded(length_of(difference(x, n)), distance, n, x))
                 : std::nullopt;
    });
    add(prefix + "normalize", fmt::format("({}){}", p_, n == 1 ? "" : fmt::format(".s{}", n - 1)),
        [=](In x) {
          return is_defined(x)
                     ? std::optional(bounded(last_lane_normalized(p_of(x, n), n), normalize, n, x))
                     : std::nullopt;
        });
  }

  Element type_;
  int width_;
  std::vector<Builtin>& members_;
  std::string p_;
  std::string q_;
};

}  // namespace

std::vector<BuiltinFamily> geometric_families() {
  std::vector<Builtin> members;
  for (const Element type : kFloatingTypes) {
    for (const int width : {1, 2, 3, 4}) GeometryTable(type, width, members).add_all();
  }
  return {{"geometry",
           "Checks dot, cross, length, distance and normalize, on vectors of one to four lanes.",
           "OpenCL C, Geometric Functions; OpenCL C, Additional Requirements Beyond C99 TC2",
           members}};
}

}  // namespace clprobe
