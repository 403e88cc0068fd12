#include "cases/builtin_case.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <utility>

#include "cases/call_class.h"
#include "cases/conditions.h"
#include "functions/builtin.h"
#include "functions/samples.h"
#include "kit.h"
#include "model/elements.h"
#include "model/lists.h"
#include "model/text.h"

namespace clprobe {
namespace {

constexpr std::array<std::uint32_t, 5> kLanes{2, 3, 4, 8, 16};
constexpr std::uint64_t kGroup = 16;
constexpr std::size_t kWholeVectors = 48;  // a count of samples that every width and kGroup divide

// Narrow types travel as wider ones, which C has too and which show stray high bits.
Element carrier_of(Element type) {
  if (is_floating(type)) return type == Element::f64 ? type : Element::f32;
  if (bits_of(type) == 64) return type;
  return is_signed_integer(type) ? Element::i32 : Element::u32;
}

std::uint64_t carried(Element type, Real value) {
  const Element carrier = carrier_of(type);
  if (carrier == Element::f64) return std::bit_cast<std::uint64_t>(static_cast<double>(value));
  if (carrier == Element::f32) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  const auto size = static_cast<std::uint64_t>(std::fabs(value));
  return (value < 0 ? -size : size) & all_ones(carrier);
}

Real operand(const Operands& call, std::size_t index) {
  return std::array{call.a, call.b, call.c}.at(index);
}

std::string value_text(Element type, Real value) {
  return element_text(carrier_of(type), carried(type, value));
}

std::string source_literal(Element type, Real value) {
  if (std::isnan(value)) return "NAN";
  if (std::isinf(value)) return value < 0 ? "-INFINITY" : "INFINITY";
  if (is_floating(type))
    return fmt::format("{:#}{}", static_cast<double>(value), type == Element::f64 ? "" : "f");
  if (value < 0 && value == lowest_of(type)) return value_text(type, value + 1) + " - 1";
  return value_text(type, value) + (is_signed_integer(type) ? "" : "U");
}

// "0", or "1 within 5e-07".
std::string allowed_text(Element type, const Allowed& allowed) {
  const std::string low = value_text(type, allowed.low);
  const std::string high = value_text(type, allowed.high);
  if (low == high || !is_floating(type)) return value_text(type, allowed.low);
  const Real error = (allowed.high - allowed.low) / 2;
  if (!std::isfinite(error)) return low + " to " + high;
  if (allowed.low <= 0 && allowed.high >= 0 && error < smallest_normal(type)) return "0";
  const auto middle = static_cast<double>(allowed.low + error);
  int digits = 1;
  const auto rounded = [&] {
    return std::strtod(fmt::format("{:.{}g}", middle, digits).c_str(), nullptr);
  };
  while (std::fabs(rounded() - middle) > error / 2) ++digits;
  return fmt::format("{} within {:.2g}", rounded(), static_cast<double>(error));
}

// Some geometric functions leave the last inputs out.
std::size_t inputs_used(const Builtin& builtin) {
  const std::vector<std::string> words = split(builtin.expression, " (),");
  return contains(words, "c") ? 3 : contains(words, "b") ? 2 : 1;
}

struct Stretch {
  CallForm form;
  std::vector<Operands> calls;
};

class BuiltinKernel {
 public:
  explicit BuiltinKernel(const Case& each) : name_(each.kernel), builtin_(*each.builtin) {
    std::uint32_t hash = 0;
    for (const char letter : each.info.id) hash = pattern(hash, letter);
    const auto widths =
        std::upper_bound(kLanes.begin(), kLanes.end(), builtin_.widest) - kLanes.begin();
    if (widths > 0) width_ = kLanes.at((hash >> 8U) % widths);
  }

  std::uint32_t width() const { return width_; }

  std::vector<Stretch> stretches(const std::vector<Operands>& samples,
                                 const Operands& blank) const {
    std::vector<Stretch> all{{CallForm::scalar, samples}};
    if (width_ > 0) all.push_back({CallForm::vector, samples});
    if (!is_floating(builtin_.inputs.front()) && !is_floating(builtin_.result))
      all.push_back({CallForm::compared, samples});
    all.push_back({CallForm::constant, constants_of(builtin_, blank)});
    return all;
  }

  std::string source(const std::vector<Stretch>& stretches) const {
    std::string text = fmt::format("__kernel void {}(", name_);
    for (std::size_t i = 0; i < builtin_.inputs.size(); ++i)
      text += fmt::format("__global {} *{}_, ", name_of(carrier_of(builtin_.inputs[i])), "abc"[i]);
    text += fmt::format("__global {} *out) {{\n", name_of(carrier_of(builtin_.result)));
    text += "  uint i = get_global_id(0);\n  uint n = get_global_size(0);\n";
    for (const Stretch& stretch : stretches) {
      if (&stretch != &stretches.front()) text += "  out += n;\n";
      text += statements(stretch);
    }
    return text + "}\n";
  }

  Allowed allowed(CallForm form, Operands call) const {
    call.is_vector = form == CallForm::vector;
    const Allowed allowed = builtin_.allowed(call).value_or(kAnyNumber);
    return form == CallForm::compared ? exactly(allowed.low == top_bit() ? 1 : 0) : allowed;
  }

  std::string subject(CallForm form, const Operands& call) const {
    return CallClass{class_of(builtin_, call, inputs_used_), form}.subject();
  }

  // "pow(2, -0.5), in a vector of 4"
  std::string label(CallForm form, const Operands& call) const {
    const std::string text = " " + replace_all(builtin_.expression, "#", "") + " ";
    const auto is_of_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    std::string label;
    for (std::size_t i = 1; i + 1 < text.size(); ++i) {
      const std::size_t input = std::string_view("abc").find(text[i]);
      const bool is_input =
          input < builtin_.inputs.size() && !is_of_word(text[i - 1]) && !is_of_word(text[i + 1]);
      label +=
          is_input ? value_text(builtin_.inputs[input], operand(call, input)) : text.substr(i, 1);
    }
    if (form == CallForm::vector) return fmt::format("{}, in a vector of {}", label, width_);
    if (form == CallForm::compared) return label + " == " + value_text(builtin_.result, top_bit());
    return form == CallForm::constant ? label + ", of constants" : label;
  }

 private:
  Real top_bit() const {
    return is_signed_integer(builtin_.result) ? lowest_of(builtin_.result)
                                              : std::ldexp(1.0L, bits_of(builtin_.result) - 1);
  }

  // Declares the inputs, each as `value` gives it, and then the result `r`.
  std::string call_text(const std::string& width,
                        const std::function<std::string(std::size_t)>& value) const {
    std::string text;
    for (std::size_t i = 0; i < builtin_.inputs.size(); ++i)
      text += fmt::format("    {}{} {} = {};\n", name_of(builtin_.inputs[i]), width, "abc"[i],
                          value(i));
    if (builtin_.temporary)
      text += fmt::format("    {}{} t;\n", name_of(*builtin_.temporary), width);
    const Element result =
        width.empty() ? builtin_.result : builtin_.vector_result.value_or(builtin_.result);
    return text + fmt::format("    {}{} r = {};\n", name_of(result), width,
                              replace_all(builtin_.expression, "#", width));
  }

  // The same in a whole group: spreading vectors over work-items takes some compilers far longer.
  std::string vector_statement() const {
    const std::string width = std::to_string(width_);
    std::string stores;
    for (std::uint32_t lane = 0; lane < width_; ++lane)
      stores += fmt::format("      out[k + {0}] = r.s{0:x};\n", lane);
    const auto load = [&](std::size_t input) {
      const std::string_view type = name_of(builtin_.inputs[input]);
      std::vector<std::string> lanes(width_);
      for (std::uint32_t lane = 0; lane < width_; ++lane)
        lanes[lane] = fmt::format("({}){}_[k + {}]", type, "abc"[input], lane);
      return fmt::format("({}{})({})", type, width, join(lanes, ", "));
    };
    return fmt::format(
        "  for (uint k = {0} * get_group_id(0); k < n; k += {0} * get_num_groups(0)) {{\n{1}"
        "    if (get_local_id(0) == 0) {{\n{2}    }}\n  }}\n",
        width, call_text(width, load), stores);
  }

  std::string statements(const Stretch& stretch) const {
    if (stretch.form == CallForm::vector) return vector_statement();
    if (stretch.form != CallForm::constant) {
      const auto load = [](std::size_t input) { return fmt::format("{}_[i]", "abc"[input]); };
      const std::string test = stretch.form == CallForm::compared
                                   ? " == " + source_literal(builtin_.result, top_bit())
                                   : "";
      return fmt::format("  {{\n{}    out[i] = r{};\n  }}\n", call_text("", load), test);
    }
    std::string text;
    for (std::size_t i = 0; i < stretch.calls.size(); ++i) {
      const auto literal = [&](std::size_t input) {
        return source_literal(builtin_.inputs[input], operand(stretch.calls[i], input));
      };
      text += fmt::format("  {{\n{}    out[{}] = r;\n  }}\n", call_text("", literal), i);
    }
    std::string indented;
    for (const std::string& line : split(text, "\n")) indented += "  " + line + "\n";
    return "  if (i == 0) {\n" + indented + "  }\n";
  }

  const std::string& name_;
  const Builtin& builtin_;
  std::size_t inputs_used_ = inputs_used(builtin_);
  std::uint32_t width_ = 0;
};

// Of each floating type: the extension that brings it, and the query that describes it.
struct FloatingType {
  Element type;
  std::string_view extension;
  std::string_view config;
};
constexpr FloatingType kConfigs[] = {{Element::f32, "", "CL_DEVICE_SINGLE_FP_CONFIG"},
                                     {Element::f64, "cl_khr_fp64", "CL_DEVICE_DOUBLE_FP_CONFIG"},
                                     {Element::f16, "cl_khr_fp16", "CL_DEVICE_HALF_FP_CONFIG"}};

bool uses(const Builtin& builtin, Element type) {
  return builtin.result == type || builtin.vector_result == type || contains(builtin.inputs, type);
}

Operands blank_for(const Builtin& builtin, const Properties& device) {
  Operands blank{.type = builtin.inputs.front(),
                 .result = builtin.result,
                 .flushes = builtin.may_flush,
                 .is_embedded = is_embedded(device)};
  for (const FloatingType& each : kConfigs) {
    if (uses(builtin, each.type) &&
        !holds({.text = fmt::format("{} & CL_FP_DENORM", each.config)}, device))
      blank.flushes = true;
  }
  return blank;
}

Case case_of(const BuiltinFamily& family, Builtin builtin) {
  const std::string name = fmt::format("{}-{}", builtin.name, name_of(builtin.inputs.front()));
  Case each{.info = {fmt::format("{}/{}", family.probe, name), name, std::string(family.clause),
                     Impact::common, "",
                     builtin.kin.empty() ? function_of(builtin) : std::string(builtin.kin)},
            .kernel = "try_" + replace_all(name, "-", "_"),
            .expression = builtin.expression};
  const auto need = [&](std::string_view condition) {
    if (!condition.empty()) each.needs.push_back({"needs", std::string(condition)});
  };
  if (!family.after.empty()) each.settings["after"] = {"after", std::string(family.after)};
  need(builtin.needs);
  for (const auto& [type, extension, config] : kConfigs) {
    if (!uses(builtin, type)) continue;
    need(extension);
    need(fmt::format("{0} & CL_FP_INF_NAN and {0} & CL_FP_ROUND_TO_NEAREST", config));
    if (!extension.empty())
      each.own_source += fmt::format("#pragma OPENCL EXTENSION {} : enable\n", extension);
  }
  if (uses(builtin, Element::i64) || uses(builtin, Element::u64)) need("int64");
  need("opencl_c_version >= 1.1");
  if (builtin.needs_latest_c) each.settings["options"] = {"options", "{latest_c}"};
  for (const Element input : builtin.inputs)
    each.arguments.push_back({"in", std::string(name_of(carrier_of(input)))});
  each.arguments.push_back({"out", std::string(name_of(carrier_of(builtin.result)))});

  const Operands blank{.type = builtin.inputs.front(), .result = builtin.result};
  each.builtin = std::make_shared<const Builtin>(std::move(builtin));
  const BuiltinKernel kernel(each);
  each.own_source += kernel.source(kernel.stretches({}, blank));
  return each;
}

Span carried_span(Element type, const std::vector<std::uint64_t>& values) {
  Span span = literal_words(pack_elements(carrier_of(type), values, 0));
  span.element = carrier_of(type);
  return span;
}

// The one call that gives an element of the output, as often as makes the same launch.
struct OneCall {
  Stretch stretch;
  Operands lane;
};

struct Sampling {
  std::vector<Operands> samples;
  std::vector<Stretch> stretches;
};

Sampling sampling_of(const Case& each, const Properties& device, std::uint32_t seed) {
  const Operands blank = blank_for(*each.builtin, device);
  std::vector<Operands> samples = samples_of(*each.builtin, blank, seed);
  for (std::size_t i = 0; samples.size() % kWholeVectors != 0; ++i)
    samples.push_back(Operands(samples[i]));
  return {samples, BuiltinKernel(each).stretches(samples, blank)};
}

std::optional<OneCall> narrowed(const std::vector<Stretch>& stretches, std::uint64_t element,
                                std::uint32_t width) {
  for (const auto& [form, calls] : stretches) {
    if (element >= calls.size()) {
      element -= calls.size();
      continue;
    }
    const std::uint64_t lanes = form == CallForm::vector ? width : 1;
    OneCall one{{form}, calls[element]};
    if (form == CallForm::constant) {
      // With a few others, since a compiler treats a function that is called once differently.
      for (std::size_t i = 0; i < std::min<std::size_t>(calls.size(), 3); ++i)
        one.stretch.calls.push_back(calls[(element + i) % calls.size()]);
      return one;
    }
    for (std::size_t i = 0; i < kWholeVectors; ++i)
      one.stretch.calls.push_back(calls[element - element % lanes + i % lanes]);
    return one;
  }
  return std::nullopt;
}

}  // namespace

std::string function_of(const Builtin& builtin) {
  const std::vector<std::string> words = split(replace_all(builtin.expression, "#", ""), " (),");
  return words.front() == "a" ? builtin.expression : words.front();
}

std::vector<FeatureProbe> builtin_probes() {
  std::vector<FeatureProbe> probes;
  for (const auto families : {maths_families, geometric_families, comparison_families,
                              integer_families, conversion_families}) {
    for (BuiltinFamily& family : families()) {
      FeatureProbe& probe = probes.emplace_back();
      probe.info = {
          .id = family.probe, .group = ProbeGroup::features, .about = family.about, .deep = true};
      for (Builtin& builtin : family.members)
        probe.cases.push_back(case_of(family, std::move(builtin)));
    }
  }
  return probes;
}

std::vector<Mismatch> builtin_calls(const Case& each, const Properties& device,
                                    std::uint32_t seed) {
  const BuiltinKernel kernel(each);
  std::vector<Mismatch> named;
  for (const auto& [form, calls] : sampling_of(each, device, seed).stretches) {
    for (const Operands& call : calls) {
      named.push_back({kernel.subject(form, call), kernel.label(form, call),
                       allowed_text(each.builtin->result, kernel.allowed(form, call))});
    }
  }
  return named;
}

Trial builtin_trial(const Case& each, const Properties& device, std::uint32_t seed,
                    std::optional<std::uint64_t> element) {
  const Builtin& builtin = *each.builtin;
  const BuiltinKernel kernel(each);
  Sampling sampling = sampling_of(each, device, seed);
  std::vector<Operands>& samples = sampling.samples;
  std::vector<Stretch>& stretches = sampling.stretches;

  const HeaderLine* options = each.setting("options");
  Trial trial{{each.own_source, options != nullptr ? filled_in(*options, device) : ""}};
  const std::optional<OneCall> one =
      element ? narrowed(stretches, *element, kernel.width()) : std::nullopt;
  if (one) {
    stretches = {one->stretch};
    samples = one->stretch.calls;
    samples.resize(kWholeVectors, one->lane);
    trial.program.source.resize(each.own_source.find("__kernel"));
    trial.program.source += kernel.source(stretches);
  }

  Launch launch{.kernel = each.kernel,
                .global = {samples.size()},
                .local = {std::min(kGroup, std::bit_floor(largest_row(device)))},
                .fit = GroupFit::halve};
  for (std::size_t i = 0; i < builtin.inputs.size(); ++i) {
    std::vector<std::uint64_t> values(samples.size());
    std::transform(samples.begin(), samples.end(), values.begin(), [&](const Operands& call) {
      return carried(builtin.inputs[i], operand(call, i));
    });
    launch.arguments.push_back(add_input(trial, carried_span(builtin.inputs[i], values)));
  }
  std::vector<std::uint64_t> low;
  std::vector<std::uint64_t> high;
  std::vector<std::string> subjects;
  std::vector<std::uint32_t> subject_indices;
  for (const auto& [form, calls] : stretches) {
    for (const Operands& call : calls) {
      const Allowed allowed = kernel.allowed(form, call);
      low.push_back(carried(builtin.result, allowed.low));
      high.push_back(carried(builtin.result, allowed.high));
      const std::string subject = kernel.subject(form, call);
      const auto known = std::ranges::find(subjects, subject);
      subject_indices.push_back(static_cast<std::uint32_t>(known - subjects.begin()));
      if (known == subjects.end()) subjects.push_back(subject);
    }
  }
  Span expected = carried_span(builtin.result, low);
  if (is_floating(builtin.result)) expected.highest = carried_span(builtin.result, high).words;
  expected.subjects = std::move(subjects);
  expected.subject_of = std::move(subject_indices);
  expected.label =
      one ? kernel.label(one->stretch.form, one->lane) : replace_all(builtin.expression, "#", "");
  launch.arguments.push_back(add_memory(
      trial,
      {.bytes = expected.count * kWordBytes, .background = kUnwritten, .expected = {expected}}));
  trial.steps = {launch};
  return trial;
}

}  // namespace clprobe
