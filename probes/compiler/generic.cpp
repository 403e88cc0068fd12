#include <fmt/core.h>

#include <bit>

#include "compiler/compiler.h"
#include "model/text.h"

namespace clprobe {
namespace {

using VectorWidths = std::vector<std::uint32_t>;

// With "{0}" standing for the type.
constexpr std::string_view kNamedBlend = "{0} blend_{0}({0} a, {0} b) { return a * b + a; }\n";
constexpr std::string_view kMacroBlend =
    "#define DEFINE_BLEND(T) T blend_##T(T a, T b) { return a * b + a; }\n";
constexpr std::string_view kOverloadedBlend =
    "__attribute__((overloadable)) {0} blend({0} a, {0} b) { return a * b + a; }\n";
constexpr std::string_view kTemplateBlend =
    "template <class T> T blend(T a, T b) { return a * b + a; }\n";

VectorWidths every_width() { return {1, 2, 3, 4, 8, 16}; }

std::string float_type(std::uint32_t width) {
  return width == 1 ? "float" : fmt::format("float{}", width);
}

std::string for_each_type(std::string_view line) {
  std::string text;
  for (const std::uint32_t width : every_width())
    text += replace_all(line, "{0}", float_type(width));
  return text;
}

// Each width has a slot of 16 floats in each buffer. They are small whole numbers, so that the
// result is exact however it is rounded or fused.
Trial blend_trial(const VectorWidths& widths, std::uint32_t seed, Program program) {
  constexpr std::uint32_t kSlot = 16;
  const std::uint64_t count = widths.size() * kSlot;
  std::vector<std::uint32_t> a;
  std::vector<std::uint32_t> b;
  Memory out{.bytes = count * kWordBytes};
  for (const std::uint32_t width : widths) {
    Span expected{.offset = a.size(), .count = width};
    for (std::uint32_t lane = 0; lane < kSlot; ++lane) {
      const auto x = static_cast<float>((pattern(seed, a.size()) >> 22U) + 1);
      const auto y = static_cast<float>((pattern(seed, count + a.size()) >> 22U) + 1);
      a.push_back(std::bit_cast<std::uint32_t>(x));
      b.push_back(std::bit_cast<std::uint32_t>(y));
      if (lane < width) expected.words.push_back(std::bit_cast<std::uint32_t>(x * y + x));
    }
    out.expected.push_back(expected);
  }
  Trial trial{std::move(program)};
  trial.steps = {
      one_item("blend_all", {add_input(trial, literal_words(a)), add_input(trial, literal_words(b)),
                             add_memory(trial, out)})};
  return trial;
}

// The kernel that calls `function` for each type; "{0}" in its name stands for the type.
// Plain pointers move the data, since vload crashes some compilers.
std::string blend_kernel(const std::vector<std::string>& types, std::string_view function) {
  std::string source =
      "\n#define AT(T, slot) (*(__global T *)(slot))\n"
      "__kernel void blend_all(__global float16 *a, __global float16 *b, __global float16 *out) "
      "{\n";
  for (std::size_t slot = 0; slot < types.size(); ++slot) {
    source += fmt::format("  AT({1}, out + {2}) = {0}(AT({1}, a + {2}), AT({1}, b + {2}));\n",
                          replace_all(function, "{0}", types[slot]), types[slot], slot);
  }
  return source + "}\n";
}

Trial trial_at_every_width(const std::string& definitions, std::string_view function,
                           std::uint32_t seed, std::string options = "") {
  const std::string kernel = blend_kernel(split(for_each_type("{0} ")), function);
  return blend_trial(every_width(), seed, {definitions + kernel, std::move(options)});
}

// Two builds of one text cover the six widths, and show a cache that overlooks the options.
std::vector<Case> define_cases(const Properties& /*device*/, std::uint32_t seed) {
  const std::string source =
      repeated(3, "T{0} blend_T{0}(T{0} a, T{0} b) { return a * b + a; }\n") +
      blend_kernel({"T0", "T1", "T2"}, "blend_{0}");
  std::vector<Case> cases;
  for (const VectorWidths& widths : {VectorWidths{1, 2, 3}, VectorWidths{4, 8, 16}}) {
    std::vector<std::string> types;
    std::vector<std::string> options;
    for (const std::uint32_t width : widths) {
      options.push_back(fmt::format("-DT{}={}", types.size(), float_type(width)));
      types.push_back(float_type(width));
    }
    cases.push_back({join(types, ", "), blend_trial(widths, seed, {source, join(options, " ")})});
  }
  return cases;
}

std::vector<Case> generic_macro_cases(const Properties& /*device*/, std::uint32_t seed) {
  const std::string definitions = std::string(kMacroBlend) + for_each_type("DEFINE_BLEND({0})\n");
  return {{"every width", trial_at_every_width(definitions, "blend_{0}", seed)}};
}

std::vector<Case> overloadable_cases(const Properties& /*device*/, std::uint32_t seed) {
  return {
      {"every width", trial_at_every_width(for_each_type(kOverloadedBlend), "blend", seed), false}};
}

// OpenCL C has no function pointers, so each branch must be a call; and every branch must compile,
// so one that is not taken gets zeros of its own type.
std::vector<Case> selection_cases(const Properties& /*device*/, std::uint32_t seed) {
  const std::string definitions =
      for_each_type(kNamedBlend) +
      "#define IF(T, x) _Generic((x), T: (x), default: (T)0)\n#define blend(a, b) _Generic((a)" +
      for_each_type(", \\\n  {0}: blend_{0}(IF({0}, a), IF({0}, b))") + ")\n";
  return {{"every width", trial_at_every_width(definitions, "blend", seed), false}};
}

std::vector<Case> template_cases(const Properties& /*device*/, std::uint32_t seed) {
  return {{"every width",
           trial_at_every_width(std::string(kTemplateBlend), "blend", seed, "-cl-std=CLC++"),
           false}};
}

void conclude_generic(const Properties& /*device*/, const std::vector<CaseOutcome>& outcomes,
                      FeatureResult& result) {
  if (!reject_if_failed(outcomes.front(), result))
    result.reason = "right for float, float2, 3, 4, 8 and 16";
}

}  // namespace

std::vector<FeatureProbe> generic_probes() {
  const auto probe = [](std::string_view id, std::string_view about, auto cases) {
    return FeatureProbe{
        .info = {id, ProbeGroup::compiler, about}, .cases = cases, .conclude = conclude_generic};
  };
  return {
      probe("generic-macro",
            "Has a macro define one function for each of float, float2, 3, 4, 8 and 16, with the "
            "type in its name, and checks each against the host. This is standard OpenCL C.",
            generic_macro_cases),
      probe("generic-define",
            "Builds one source with its types given by -D, and checks it against the host for "
            "float, float2, 3, 4, 8 and 16. This is standard OpenCL C.",
            define_cases),
      probe("overloadable",
            "Overloads one name for float, float2, 3, 4, 8 and 16 with Clang's attribute "
            "overloadable, and checks each against the host.",
            overloadable_cases),
      probe("_Generic",
            "Has C11's _Generic choose a function for float, float2, 3, 4, 8 and 16, and checks "
            "each against the host.",
            selection_cases),
      probe("cpp-templates",
            "Builds a function template as C++ for OpenCL (-cl-std=CLC++), advertised or not, and "
            "checks it against the host for float, float2, 3, 4, 8 and 16.",
            template_cases),
  };
}

}  // namespace clprobe
