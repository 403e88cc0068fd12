#include "rules/fault_words.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <set>

#include "cases/builtin_case.h"
#include "cases/call_class.h"
#include "cases/computed.h"
#include "cases/registry.h"
#include "cases/sections.h"
#include "model/lists.h"
#include "model/text.h"
#include "model/units.h"
#include "rules/rules.h"
#include "rules/wrong_kernels.h"

namespace clprobe {
namespace {

constexpr std::size_t kLongestTitle = 88;

struct ClassWords {
  std::string_view inputs;
  std::string_view advice;  // empty where no test of the inputs will do
};

// In the order of InputClass.
constexpr std::array<ClassWords, 8> kClassWords{{
    {"ordinary inputs", ""},
    {"zeros", "Test for zero before you call {}."},
    {"inputs without a finite result", "Test that the result will be finite before you call {}."},
    {"the ends of the range", "Keep the inputs of {} away from the ends of their type's range."},
    {"-0", "Add 0 to the inputs of {} first, which turns -0 into 0."},
    {"denormals", "Flush denormals to zero before you call {}."},
    {"infinities", "Test with isinf and isnan before you call {}."},
    {"NaN", "Test with isnan before you call {}."},
}};

const ClassWords& words_for(InputClass inputs) {
  return kClassWords.at(static_cast<std::size_t>(inputs));
}

// Where the cases of built-in functions failed.
struct Reach {
  std::vector<std::string> functions;
  std::vector<std::string> types;
  std::set<InputClass> inputs;
  std::set<CallForm> forms;
};

Reach reach_of(std::span<const BrokenCase> cases) {
  Reach reach;
  for (const BrokenCase& broken : cases) {
    if (broken.known == nullptr || !broken.known->builtin) continue;
    const Builtin& builtin = *broken.known->builtin;
    add_new(reach.functions, function_of(builtin));
    add_new(reach.types, std::string(name_of(builtin.inputs.front())));
    for (const Mismatch* mismatch : broken.weight.alike) {
      const std::optional<CallClass> call = class_named(mismatch->subject);
      if (!call) continue;
      reach.inputs.insert(call->inputs);
      reach.forms.insert(call->form);
    }
  }
  return reach;
}

bool is_builtin_case(const BrokenCase& broken) {
  return broken.known != nullptr && broken.known->builtin;
}

// Null unless the ruling makes a fault of its own.
const Ruling* shared_fault_of(const BrokenCase& broken) {
  const Ruling* ruling = broken.weight.ruling;
  return ruling != nullptr && !ruling->cause.empty() ? ruling : nullptr;
}

std::string failure_words(const Failure& failure) {
  if (failure.kind == FailureKind::wrong_data) return "wrong results";
  if (failure.died()) return failure.kind == FailureKind::crash ? "a crash" : "a hang";
  if (failure.call == "clBuildProgram") return "a failed build";
  return failure.code ? "refused with " + error_text(*failure.code) : "refused";
}

std::string what_happened(const BrokenCase& broken) {
  if (!broken.result->failure) return "broken";
  const Mismatch* worst = broken.weight.mismatch;
  if (worst == nullptr) return failure_words(*broken.result->failure);
  if (worst->expected == "CL_SUCCESS") return "refused with " + with_error_name(*worst).seen;
  if (broken.weight.harm == Harm::refusal) return "refused";
  return broken.weight.harm == Harm::other ? "a wrong answer" : "wrong results";
}

std::string builtin_title(std::span<const BrokenCase> cases) {
  const BrokenCase& first = cases.front();
  const Reach reach = reach_of(cases);
  const bool are_many_conversions =
      reach.functions.size() > 2 && std::ranges::all_of(reach.functions, [](const auto& name) {
        return name.starts_with("convert_");
      });
  const std::string functions = are_many_conversions ? reach.functions.front() + " and its like"
                                                     : listed_with_and(reach.functions, 3);
  if (const Ruling* shared = shared_fault_of(first))
    return fmt::format("{}: {}", functions, shared->title);
  std::string title = fmt::format("{}: {}", functions, what_happened(first));
  const Mismatch* worst = first.weight.mismatch;
  const auto call = worst != nullptr ? class_named(worst->subject) : std::nullopt;
  if (!call) return title + " for " + listed_with_and(reach.types, 3);
  if (reach.forms == std::set{CallForm::vector}) return title + " in vectors";
  if (reach.forms == std::set{CallForm::constant}) return title + " with constants";
  return fmt::format("{} at {}", title, words_for(call->inputs).inputs);
}

// Where the topic has many functions, the name of the wrong value says which.
std::string detail_for_title(const BrokenCase& broken) {
  const Mismatch* worst = broken.weight.mismatch;
  const bool names_function =
      is_among(probe_of(broken.result->id), "everyday-math atomic-operations partly-constant");
  return names_function && worst != nullptr ? worst->subject : broken.known->info.title;
}

// The wrong result that weighs most, or else how the case failed.
std::string example_of(const BrokenCase& broken) {
  const Failure& failure = *broken.result->failure;
  const Mismatch* worst = broken.weight.mismatch;
  if (worst == nullptr) return describe(failure);
  std::vector<std::string> others;
  for (const Mismatch& mismatch : failure.mismatches) {
    if (&mismatch != worst && !mismatch.subject.empty()) others.push_back(mismatch.subject);
  }
  std::string example = describe(with_error_name(*worst));
  if (others.empty() || is_builtin_case(broken)) return example;
  return fmt::format("{}; also for {}", example, listed_with_and(others, 3));
}

std::string builtin_message(std::span<const BrokenCase> cases) {
  const BrokenCase& first = cases.front();
  const Reach reach = reach_of(cases);
  std::string where = listed_with_and(reach.types, 11);
  if (shared_fault_of(first) == nullptr && !reach.inputs.empty()) {
    const auto name = [](InputClass inputs) { return std::string(words_for(inputs).inputs); };
    where += ", at " + listed_with_and(transformed(reach.inputs, name), kClassWords.size());
  }
  const std::string example = first.weight.mismatch != nullptr
                                  ? example_of(first)
                                  : fmt::format("In {}, {}", first.result->id, example_of(first));
  return fmt::format("{}. It touches {}, on {} ({}).", example, listed_with_and(reach.functions, 8),
                     where, quantity(cases.size(), "cases"));
}

// With the cases of their topic that work, for the share that fails.
std::string ordinary_kernels_message(std::span<const BrokenCase> cases, const Device& device) {
  std::vector<CaseResult> tried =
      transformed(cases, [](const BrokenCase& one) { return *one.result; });
  for (const FeatureResult& feature : device.features) {
    if (!is_of_ordinary_kernels(feature.probe)) continue;
    for (const CaseResult& each : feature.cases) {
      if (each.result == Support::works) tried.push_back(each);
    }
  }
  return fmt::format("{} In {}, {}.", wrong_kernels_sentence(tried), cases.front().result->id,
                     example_of(cases.front()));
}

bool is_ordinary_kernel(const BrokenCase& broken) {
  return is_of_ordinary_kernels(probe_of(broken.result->id));
}

// For the cases that most programs meet, which come first.
std::string builtin_advice(std::span<const BrokenCase> cases) {
  const Reach reach = reach_of(cases.first(std::ranges::count_if(cases, [&](const BrokenCase& one) {
    return one.weight.impact == cases.front().weight.impact;
  })));
  const std::string functions =
      reach.functions.size() > 4 ? "these functions" : listed_with_and(reach.functions, 3);
  if (reach.forms == std::set{CallForm::vector})
    return fmt::format("Call {} on each lane as a scalar, which gave the right results.",
                       functions);
  if (reach.forms == std::set{CallForm::constant})
    return fmt::format("Pass the inputs of {} as arguments of the kernel, and not as constants.",
                       functions);
  const std::string_view test = reach.inputs.empty() ? "" : words_for(*reach.inputs.begin()).advice;
  if (!test.empty()) return fmt::format(fmt::runtime(test), functions);
  const Mismatch* worst = cases.front().weight.mismatch;
  const auto call = worst != nullptr ? class_named(worst->subject) : std::nullopt;
  const std::string own = fmt::format("Write your own {} for {} on this device.", functions,
                                      listed_with_and(reach.types, 3));
  return call && call->inputs == InputClass::zero ? "Test for zero first. " + own : own;
}

}  // namespace

std::string limit_title(const LimitResult& limit, const Failure& failure) {
  const bool names_call = !failure.call.empty() && failure.call != "clBuildProgram";
  return fmt::format("{}: {}{} at {}", limit.probe, failure_words(failure),
                     names_call ? " in " + failure.call : "",
                     limit.verdict == Verdict::broken
                         ? "any size"
                         : quantity(failure.size.value_or(0), limit.unit));
}

std::string fault_title(std::span<const BrokenCase> cases) {
  const BrokenCase& first = cases.front();
  if (is_builtin_case(first)) return builtin_title(cases);
  std::string topic =
      first.known != nullptr ? first.known->info.topic : std::string(probe_of(first.result->id));
  // Such a title, as in "clEnqueueFillImage on a buffer image", is more exact than its topic.
  if (cases.size() == 1 && is_among(probe_of(first.result->id), "image-transfers image-queries") &&
      first.known != nullptr)
    topic = first.known->info.title;
  std::string title = fmt::format("{}: {}", topic, what_happened(first));
  if (first.known == nullptr) return title;
  const Failure& failure = *first.result->failure;
  if (failure.died() && failure.call != "clFinish" && !failure.call.empty() &&
      !contains(split(topic), failure.call))
    return fmt::format("{} in {}", title, failure.call);
  if (cases.size() > 1) return title;
  const std::string detail = detail_for_title(first);
  const bool repeats_topic = std::ranges::any_of(split(detail, " ,"), [&](const std::string& word) {
    return word.size() > 5 && contains_ignoring_case(topic, word);
  });
  if (repeats_topic || title.size() + detail.size() > kLongestTitle) return title;
  return fmt::format("{} ({})", title, detail);
}

std::string fault_message(std::span<const BrokenCase> cases, const Device& device) {
  const BrokenCase& first = cases.front();
  std::string message;
  if (is_builtin_case(first)) {
    message = builtin_message(cases);
  } else if (first.known->info.topic == kBarrierTopic || is_ordinary_kernel(first)) {
    message = ordinary_kernels_message(cases, device);
  } else {
    message = fmt::format("{} is broken: {}.", first.result->id, example_of(first));
    const auto id_of = [](const BrokenCase& broken) { return broken.result->id; };
    if (cases.size() > 1) {
      message += fmt::format(" So {} {}.", cases.size() == 2 ? "is" : "are",
                             listed_with_and(transformed(cases.subspan(1), id_of), 3));
    }
  }
  if (first.weight.ruling != nullptr) message += fmt::format(" {}", first.weight.ruling->remark);
  if (is_builtin_case(first) && first.result->failure->may_omit_subjects &&
      first.weight.impact != Impact::common) {
    message += " This old report has only the first wrong result of each case.";
  }
  return message;
}

std::string fault_advice(std::span<const BrokenCase> cases) {
  const BrokenCase& first = cases.front();
  const std::vector<CaseResult> results =
      transformed(cases, [](const BrokenCase& broken) { return *broken.result; });
  const bool is_cured = std::ranges::any_of(results, [](const CaseResult& result) {
    return contains(result.workarounds, true, &Workaround::cured);
  });
  // That no setting helped is worth saying only where there is no other way round.
  const bool has_own_way = first.known != nullptr && !is_ordinary_kernel(first);
  std::vector<std::string> sentences{is_cured || !has_own_way ? cure_sentence(results) : ""};
  const Ruling* ruling = first.weight.ruling;
  if (ruling != nullptr && !ruling->advice.empty()) {
    sentences.emplace_back(ruling->advice);
  } else if (is_builtin_case(first)) {
    sentences.push_back(builtin_advice(cases));
  } else if (const Case* known = find_case(first.result->id)) {
    sentences.push_back(known->info.workaround);
  }
  std::erase(sentences, "");
  return join(sentences, " ");
}

Mismatch with_error_name(Mismatch mismatch) {
  const std::string& seen = mismatch.seen;
  std::int32_t code = 0;
  const auto [end, error] = std::from_chars(seen.data(), seen.data() + seen.size(), code);
  const bool is_code = error == std::errc() && end == seen.data() + seen.size() && code <= 0 &&
                       mismatch.expected.starts_with("CL_");
  if (is_code) mismatch.seen = code == 0 ? "CL_SUCCESS" : error_text(code);
  return mismatch;
}

std::string drivers_words(const Failure& failure) {
  if (failure.died()) return last_words(failure.log);
  for (const std::string& line : split(failure.log, "\n")) {
    if (failure.call == "clBuildProgram" && contains_ignoring_case(line, "error")) {
      return tail(line, 200);
    }
  }
  return "";
}

}  // namespace clprobe
