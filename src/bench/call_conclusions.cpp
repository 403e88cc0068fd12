#include <fmt/format.h>

#include "bench/conclusions.h"
#include "bench/figures.h"
#include "timing/calls.h"

namespace clprobe {
namespace {

constexpr double kWorthChanging = 1.25;

struct CallQuestion {
  const char* id;
  const char* variant;
  const char* subject;
  const char* if_costly;
  const char* if_free;
};

constexpr CallQuestion kCallQuestions[] = {
    {"function", kPlainFunction, "a plain function",
     "Mark small, hot functions always_inline, or write them as macros.",
     "Split kernels into functions freely."},
    {"always-inline", kAlwaysInline, "an always_inline function",
     "Write the hottest few lines in place, or as macros.",
     "It is worth adding only where a plain function is slower."},
    {"noinline", kNoInline, "a noinline function",
     "Keep noinline for large functions that are seldom called.",
     "Expect little from noinline: the compiler ignores it, or calls are cheap."},
};

Conclusion conclude_call(const Experiment& experiment, const CallQuestion& question) {
  const Measurement& plain = measurement_of(experiment, question.variant);
  const Measurement& qualified =
      measurement_of(experiment, std::string(question.variant) + kQualified);
  const Holds first = differs_by(plain, 1 / kWorthChanging);
  const Holds second = differs_by(qualified, 1 / kWorthChanging);
  const bool costly = first == Holds::yes || second == Holds::yes;
  if (!costly && (first == Holds::unknown || second == Holds::unknown)) {
    return too_noisy(question.id, fmt::format("what {} costs", question.subject));
  }
  return {question.id, costly ? "costly" : "free",
          fmt::format("Calling {}, against the work in place: {}; with const restrict on both, {}.",
                      question.subject, difference_text(experiment, plain),
                      difference_text(experiment, qualified)),
          costly ? question.if_costly : question.if_free};
}

Conclusion conclude_qualifiers(const Experiment& experiment) {
  const Measurement& qualified = measurement_of(experiment, std::string(kInPlace) + kQualified);
  const Holds helps = differs_by(qualified, kWorthChanging);
  if (helps == Holds::unknown) return too_noisy("const-restrict", "if const restrict helps");
  const std::string message =
      fmt::format("With const restrict, a loop that reads one buffer and writes another: {}.",
                  difference_text(experiment, qualified));
  if (helps == Holds::yes) {
    return {"const-restrict", "faster", message,
            "Mark pointers that do not overlap restrict, and inputs const."};
  }
  return {"const-restrict", "no-gain", message, "Add them for the reader's sake, not for speed."};
}

}  // namespace

Conclusions conclude_calls(const Experiment& experiment, const Properties& /*device*/) {
  Conclusions all;
  for (const CallQuestion& question : kCallQuestions) {
    all.push_back(conclude_call(experiment, question));
  }
  all.push_back(conclude_qualifiers(experiment));
  return all;
}

}  // namespace clprobe
