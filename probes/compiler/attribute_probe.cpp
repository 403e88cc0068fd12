#include "compiler/attribute_probe.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "clprobe/embedded.h"
#include "compiler/compiler.h"
#include "model/text.h"

namespace clprobe {
namespace {

constexpr std::uint32_t kMarkedItems = 64;
constexpr std::uint32_t kMarkedRounds = 5;
constexpr std::string_view kMadeUpAttribute = "clprobe_made_up";

enum AttributeCase : std::size_t { kPlainCase, kStrictCase, kBareCase, kMadeUpCase };

// An empty `text` gives the kernel with no attribute.
std::string marked_source(AttributePlace place, std::string_view text) {
  constexpr std::array kMacros{"ON_KERNEL", "ON_ARGUMENT", "ON_FUNCTION", "ON_LOOP"};
  std::string source;
  for (std::size_t i = 0; i < kMacros.size(); ++i) {
    const bool is_marked = i == static_cast<std::size_t>(place) && !text.empty();
    source += fmt::format("#define {} {}\n", kMacros.at(i),
                          is_marked ? fmt::format("__attribute__(({}))", text) : "");
  }
  return source + embedded_file("probes/compiler/marked.cl");
}

Case strict_build(std::string name, Program program) {
  program.options += program.options.empty() ? "-Werror" : " -Werror";
  return {std::move(name), {std::move(program)}, false};
}

// The last two are the same for every attribute, so a worker's builds serve several probes.
std::vector<Case> attribute_cases(const Attribute& attribute, const Properties& device,
                                  std::uint32_t seed) {
  const Trial trial = attribute.trial(device, seed);
  std::vector<Case> cases{
      {"plain", trial, attribute.standard},
      strict_build("-Werror", trial.program),
      strict_build("no attribute", {marked_source(AttributePlace::kernel, "")})};
  if (!attribute.standard) {
    cases.push_back(strict_build("made-up attribute",
                                 {marked_source(AttributePlace::kernel, kMadeUpAttribute)}));
  }
  return cases;
}

// Logs also quote source lines, which name the attribute without complaining of it.
bool warns_of(const Outcome& outcome, std::string_view name) {
  const std::vector<std::string> lines = split(outcome.build_log, "\n");
  return std::any_of(lines.begin(), lines.end(), [&](const std::string& line) {
    return line.find(name) != std::string::npos && contains_ignoring_case(line, "warning");
  });
}

// How a build went, apart from what the same compiler does with no attribute at all: some mention
// `noinline` in every log.
struct Reception {
  bool stops_werror = false;
  bool warned = false;

  bool complains() const { return stops_werror || warned; }
};

Reception reception(std::string_view name, const Outcome& plain, const Outcome& strict,
                    const Outcome& bare) {
  return {bare.passed() && !strict.passed(),
          (warns_of(plain, name) || warns_of(strict, name)) && !warns_of(bare, name)};
}

void weigh_hint(const Reception& own, bool silence_counts, FeatureResult& result) {
  if (own.complains()) {
    result.result = Support::ignored;
    result.reason = own.warned ? "ignored with a warning" : "ignored";
  } else if (silence_counts) {
    result.reason = "accepted; its effect is not checked";
  } else {
    result.result = Support::ignored;
    result.reason = "accepted, but no differently from a made-up attribute";
  }
}

void conclude_attribute(const Attribute& attribute, const Properties& device,
                        const std::vector<CaseOutcome>& outcomes, FeatureResult& result) {
  const Outcome& plain = outcomes[kPlainCase].outcome;
  const Outcome& strict = outcomes[kStrictCase].outcome;
  const Outcome& bare = outcomes[kBareCase].outcome;
  if (!plain.passed() && !bare.passed()) {
    result.result = Support::inconclusive;
    result.reason = "the kernel fails without the attribute too: " + describe(*bare.failure);
    return;
  }
  const Reception own = reception(attribute.name, plain, strict, bare);
  result.details["werror"] = strict.passed() ? "builds" : own.stops_werror ? "fails" : "unknown";
  bool silence_counts = attribute.standard;
  if (!attribute.standard) {
    const Outcome& made_up = outcomes[kMadeUpCase].outcome;
    const Reception control = reception(kMadeUpAttribute, made_up, made_up, bare);
    silence_counts = control.complains();
    result.details["made_up_attribute"] = control.stops_werror ? "fails"
                                          : control.warned     ? "warns"
                                                               : "silent";
  }
  if (reject_if_failed(outcomes[kPlainCase], result)) return;

  if (attribute.effect) {
    const AttributeEffect effect = attribute.effect(device, plain);
    result.result = effect.seen ? Support::works : Support::ignored;
    result.reason = (effect.seen ? "takes effect: " : "accepted, but ") + effect.evidence;
    result.details["effect"] = effect.seen ? "seen" : "absent";
  } else {
    weigh_hint(own, silence_counts, result);
    result.details["effect"] = "not-checked";
  }
  if (own.stops_werror) result.reason += "; an error under -Werror";
}

}  // namespace

Trial marked_trial(const Properties& device, std::uint32_t seed, AttributePlace place,
                   std::string_view text) {
  const Span in = pattern_words(seed, kMarkedItems + kMarkedRounds);
  std::vector<std::uint32_t> sums(kMarkedItems);
  for (std::uint32_t item = 0; item < kMarkedItems; ++item) {
    for (std::uint32_t i = 0; i < kMarkedRounds; ++i)
      sums[item] = sums[item] * 31 + in.word(item + i);
  }
  Trial trial{{marked_source(place, text)}};
  const std::vector arguments{add_input(trial, in), word_argument(kMarkedRounds),
                              add_output(trial, literal_words(sums))};
  trial.steps = {spread(device, "marked", arguments, kMarkedItems)};
  return trial;
}

FeatureProbe attribute_probe(const Attribute& attribute) {
  return {
      .info = {attribute.id, ProbeGroup::compiler, attribute.about},
      .cases = [=](const Properties& device,
                   std::uint32_t seed) { return attribute_cases(attribute, device, seed); },
      .conclude =
          [=](const Properties& device, const std::vector<CaseOutcome>& outcomes,
              FeatureResult& result) { conclude_attribute(attribute, device, outcomes, result); }};
}

}  // namespace clprobe
