// The integer functions and operators.

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

#include "functions/builtin.h"
#include "model/elements.h"
#include "model/text.h"

namespace clprobe {
namespace {

__extension__ using Wide = __int128;
__extension__ using WideBits = unsigned __int128;

// A call's operands as whole numbers. What a reference returns is wrapped to the result's type.
struct Whole {
  Wide a, b, c;
  int bits;
  Wide low, high;  // of the type
  bool is_vector;

  explicit Whole(const Operands& x)
      : a(static_cast<Wide>(x.a)),
        b(static_cast<Wide>(x.b)),
        c(static_cast<Wide>(x.c)),
        bits(bits_of(x.type)),
        low(static_cast<Wide>(lowest_of(x.type))),
        high(static_cast<Wide>(highest_of(x.type))),
        is_vector(x.is_vector) {}

  Wide saturated(Wide value) const { return std::clamp(value, low, high); }
  std::uint64_t bits_in(Wide value) const {
    return static_cast<std::uint64_t>(value) & ~0ULL >> (64 - bits);
  }
  // Modulo 2^128, which only that of two large ulongs exceeds.
  Wide product() const {
    return static_cast<Wide>(static_cast<WideBits>(a) * static_cast<WideBits>(b));
  }
  // A scalar char or short is promoted to an int first.
  int shift() const { return static_cast<int>(b & ((is_vector ? bits : std::max(bits, 32)) - 1)); }
  bool has_24_bits() const {
    const Wide least = low < 0 ? -(1 << 23) : 0;
    return std::min(a, b) >= least && std::max(a, b) < least + (1 << 24);
  }
};
using Of = const Whole&;

enum class Result { same, without_sign, with_sign, doubled };

struct IntegerRow {
  std::string_view name;
  std::string_view expression;
  Wide (*exact)(Of);
  Result result = Result::same;
  bool (*is_defined)(Of) = nullptr;
  std::string_view needs;
};

Wide rotated(Of x) {
  const int by = static_cast<int>(x.b & (x.bits - 1));
  const Wide value = x.bits_in(x.a);
  return value << by | value >> (x.bits - by);
}

Wide reversed(Of x) {
  Wide result = 0;
  for (int bit = 0; bit < x.bits; ++bit) result = result << 1 | (x.a >> bit & 1);
  return result;
}

Wide mad_saturated(Of x) {
  const bool is_huge = x.low == 0 && (x.product() < 0 || x.product() > x.high);
  return is_huge ? x.high : x.saturated(x.product() + x.c);
}

bool can_divide(Of x) { return x.b != 0 && (x.a != x.low || x.b != -1); }
// A scalar ushort is multiplied as an int.
bool can_multiply(Of x) {
  return x.low < 0 ? x.saturated(x.product()) == x.product()
                   : x.bits != 16 || x.product() >> 31 == 0;
}

constexpr std::string_view kBitOps = "cl_khr_extended_bit_ops";

// clang-format off
constexpr IntegerRow kFunctions[] = {
  {"abs", "abs(a)", [](Of x) { return std::max(x.a, -x.a); }, Result::without_sign},
  {"abs_diff", "abs_diff(a, b)", [](Of x) { return std::max(x.a - x.b, x.b - x.a); }, Result::without_sign},
  {"add_sat", "add_sat(a, b)", [](Of x) { return x.saturated(x.a + x.b); }},
  {"sub_sat", "sub_sat(a, b)", [](Of x) { return x.saturated(x.a - x.b); }},
  {"hadd", "hadd(a, b)", [](Of x) { return (x.a + x.b) >> 1; }},
  {"rhadd", "rhadd(a, b)", [](Of x) { return (x.a + x.b + 1) >> 1; }},
  {"max", "max(a, b)", [](Of x) { return std::max(x.a, x.b); }},
  {"min", "min(a, b)", [](Of x) { return std::min(x.a, x.b); }},
  {"clamp", "clamp(a, b, c)", [](Of x) { return std::clamp(x.a, x.b, x.c); }, Result::same, [](Of x) { return x.b <= x.c; }},
  {"mul_hi", "mul_hi(a, b)", [](Of x) { return x.product() >> x.bits; }},
  {"mad_hi", "mad_hi(a, b, c)", [](Of x) { return (x.product() >> x.bits) + x.c; }, Result::same,
   [](Of x) { return x.low == 0 || x.saturated((x.product() >> x.bits) + x.c) == (x.product() >> x.bits) + x.c; }},
  {"mad_sat", "mad_sat(a, b, c)", mad_saturated},
  {"rotate", "rotate(a, b)", rotated},
  {"bitselect", "bitselect(a, b, c)", [](Of x) { return (x.a & ~x.c) | (x.b & x.c); }},
  {"clz", "clz(a)", [](Of x) -> Wide { return std::countl_zero(x.bits_in(x.a)) + x.bits - 64; }},
  {"popcount", "popcount(a)", [](Of x) -> Wide { return std::popcount(x.bits_in(x.a)); }, Result::same, nullptr, "opencl_c_version >= 1.2"},
  {"ctz", "ctz(a)", [](Of x) -> Wide { return std::min(std::countr_zero(x.bits_in(x.a)), x.bits); }, Result::same, nullptr, "latest_c_version"},
  {"upsample", "upsample(a, b)", [](Of x) { return x.a << x.bits | x.b; }, Result::doubled},
};

constexpr IntegerRow kOf24Bits[] = {
  {"mul24", "mul24(a, b)", [](Of x) { return x.product(); }, Result::same, [](Of x) { return x.has_24_bits() && can_multiply(x); }},
  {"mad24", "mad24(a, b, c)", [](Of x) { return x.product() + x.c; }, Result::same,
   [](Of x) { return x.has_24_bits() && can_multiply(x) && x.saturated(x.product() + x.c) == x.product() + x.c; }},
};

constexpr IntegerRow kOperators[] = {
  {"multiply", "a * b", [](Of x) { return x.product(); }, Result::same, can_multiply},
  {"divide", "a / b", [](Of x) { return x.a / x.b; }, Result::same, can_divide},
  {"modulo", "a % b", [](Of x) { return x.a % x.b; }, Result::same, can_divide},
  {"shift-left", "a << b", [](Of x) { return x.a << x.shift(); }, Result::same, [](Of x) { return x.low == 0 || (x.a >= 0 && x.a <= x.high >> x.shift()); }},
  {"shift-right", "a >> b", [](Of x) { return x.a >> x.shift(); }},
};

constexpr IntegerRow kBitFields[] = {
  {"bitfield_insert", "bitfield_insert(a, b, 3, 5)", [](Of x) { return (x.a & ~Wide{0xf8}) | (x.b & 31) << 3; }, Result::same, nullptr, kBitOps},
  {"bitfield_extract_signed", "bitfield_extract_signed(a, 3, 5)", [](Of x) { return ((x.a >> 3 & 31) ^ 16) - 16; }, Result::with_sign, nullptr, kBitOps},
  {"bitfield_extract_unsigned", "bitfield_extract_unsigned(a, 3, 5)", [](Of x) { return x.a >> 3 & 31; }, Result::without_sign, nullptr, kBitOps},
  {"bit_reverse", "bit_reverse(a)", reversed, Result::same, nullptr, kBitOps},
};
// clang-format on

Real wrapped(Wide value, Element type) {
  const auto low = static_cast<Wide>(lowest_of(type));
  return static_cast<Real>(((value - low) & all_ones(type)) + low);
}

Builtin builtin_of(const IntegerRow& row, Element type) {
  const std::vector<std::string> words = split(row.expression, " (),");
  const std::size_t inputs =
      1 + std::count(words.begin(), words.end(), "b") + std::count(words.begin(), words.end(), "c");
  Builtin builtin{.name = std::string(row.name),
                  .expression = std::string(row.expression),
                  .inputs = std::vector(inputs, type),
                  .result = type,
                  .allowed = [&row](const Operands& call) -> std::optional<Allowed> {
                    const Whole x(call);
                    if (row.is_defined != nullptr && !row.is_defined(x)) return std::nullopt;
                    return exactly(wrapped(row.exact(x), call.result));
                  },
                  .needs = std::string(row.needs),
                  .needs_latest_c = row.needs == "latest_c_version" || row.needs == kBitOps};
  if (row.result == Result::without_sign) builtin.result = unsigned_of(type);
  if (row.result == Result::with_sign) builtin.result = signed_of(type);
  if (row.result == Result::doubled) {
    builtin.inputs[1] = unsigned_of(type);
    builtin.result = *(std::find(kIntegerTypes.begin(), kIntegerTypes.end(), type) + 2);
  }
  return builtin;
}

std::vector<Builtin> on_types(std::span<const IntegerRow> rows,
                              std::span<const Element> types = kIntegerTypes) {
  std::vector<Builtin> members;
  for (const IntegerRow& row : rows) {
    for (const Element type : types) {
      if (row.result != Result::doubled || bits_of(type) < 64)
        members.push_back(builtin_of(row, type));
    }
  }
  return members;
}

// `signs` is "uu", "ss", "us" or "su": whether the bytes of each operand are signed.
Builtin dot_product(const std::string& signs, bool is_packed, bool accumulates) {
  const Element result = signs == "uu" ? Element::u32 : Element::i32;
  const std::string function = accumulates ? "dot_acc_sat" : "dot";
  const auto bytes = [&](std::size_t i) { return signs[i] == 'u' ? "as_uchar4" : "as_char4"; };
  const std::string name = is_packed
                               ? fmt::format("{}_4x8packed_{}_{}", function, signs, name_of(result))
                               : function + "-" + signs;
  const std::string start =
      is_packed ? name + "(a, b" : fmt::format("{}({}(a), {}(b)", function, bytes(0), bytes(1));
  Builtin builtin{
      .name = name,
      .expression = start + (accumulates ? ", c)" : ")"),
      .inputs = {Element::u32, Element::u32},
      .result = result,
      .allowed =
          [signs](const Operands& call) {
            const Whole x(call);
            Real sum = call.c;
            for (int at = 0; at < 32; at += 8) {
              sum += wrapped(x.a >> at, signs[0] == 'u' ? Element::u8 : Element::i8) *
                     wrapped(x.b >> at, signs[1] == 'u' ? Element::u8 : Element::i8);
            }
            return exactly(std::clamp(sum, lowest_of(call.result), highest_of(call.result)));
          },
      .widest = 0,
      .needs = fmt::format(
          "cl_khr_integer_dot_product and CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR & {}",
          is_packed ? 1 : 2),
      .needs_latest_c = true};
  if (accumulates) builtin.inputs.push_back(result);
  return builtin;
}

}  // namespace

std::vector<BuiltinFamily> integer_families() {
  std::vector<Builtin> functions = on_types(kFunctions);
  for (Builtin& builtin : on_types(kOf24Bits, std::array{Element::i32, Element::u32}))
    functions.push_back(std::move(builtin));
  std::vector<Builtin> dot_products;
  for (const char* signs : {"uu", "ss", "us", "su"}) {
    for (const bool is_packed : {true, false}) {
      for (const bool accumulates : {false, true})
        dot_products.push_back(dot_product(signs, is_packed, accumulates));
    }
  }
  return {{"integer-functions", "Checks each integer function on each integer type.",
           "OpenCL C, Integer Functions", functions},
          {"integer-operators",
           "Checks products, quotients, remainders and shifts on each integer type.",
           "OpenCL C, Operators", on_types(kOperators)},
          {"bit-fields", "With cl_khr_extended_bit_ops: inserts, extracts and reverses bits.",
           "OpenCL C, Extended Bit Operations", on_types(kBitFields)},
          {"dot-products",
           "With cl_khr_integer_dot_product: checks each mix of signs, with and without a "
           "saturating sum.",
           "OpenCL C, Integer Functions", dot_products}};
}

}  // namespace clprobe
