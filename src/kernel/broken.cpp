// What a broken case is about follows from its name and its code, so a new case needs no entry
// here.

#include "kernel/broken.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "kernel/lexer.h"
#include "model/text.h"
#include "registry.h"

namespace clprobe {
namespace {

using Words = std::set<std::string>;

// The functions that a case calls, less its own. Empty for a case that this release lacks.
Words calls_of(const std::string& id) {
  const Case* found = find_case(id);
  if (found == nullptr) return {};
  const std::string code =
      found->expression.empty()
          ? (found->own_source.empty() ? found->shared_source : found->own_source)
          : found->expression;
  const std::vector<Token> tokens = tokens_of(code);
  Words calls;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    if (tokens[i].is_word() && tokens[i + 1].text == "(") calls.emplace(tokens[i].text);
  }
  // Nearly every kernel has these, so a case that fails with them says nothing of them.
  std::erase_if(calls, [](const std::string& name) {
    return name.starts_with("get_") || name == "if" || name == "for" || name == "while";
  });
  return calls;
}

// The built-in that the case is named after; else those that no working case calls.
Words subjects_of(const std::string& id, const Words& proven) {
  const std::string probe(probe_of(id));
  if (probe == "long-loop") return {"for", "while"};
  const std::string name = id.substr(std::min(id.size(), probe.size() + 1));
  const std::string stem = name.substr(0, name.find('-'));
  Words calls = calls_of(id);
  const Case* found = find_case(id);
  if (found == nullptr || calls.contains(stem)) return {stem};
  const std::string probe_stem = split(probe, "-").back();  // fp-fma, barrier, printf
  if (calls.contains(probe_stem) || probe == "printf") return {probe_stem};
  std::erase_if(calls, [&](const std::string& call) { return proven.contains(call); });
  return calls;
}

// The extension of the type that a case is for, such as "sinpi-double"; empty for none.
std::string type_extension_of(const std::string& id) {
  for (const std::string& word : split(id, "/-")) {
    if (word.starts_with("double") || word == "fp64") return "cl_khr_fp64";
    if (word == "fp16" || word.substr(0, word.find_first_of("12348")) == "half")
      return "cl_khr_fp16";
  }
  return "";
}

// "mad_sat", "fma with cl_khr_fp64" or "loops"; empty if the case is about nothing that is used.
std::string use_of(const std::string& id, const Words& proven, const Needs& needs) {
  const std::string extension = type_extension_of(id);
  if (!extension.empty() &&
      std::count(needs.extensions.begin(), needs.extensions.end(), extension) == 0) {
    return "";
  }
  if (extension == "cl_khr_" + std::string(probe_of(id))) return extension;
  for (const std::string& subject : subjects_of(id, proven)) {
    if (std::count(needs.uses.begin(), needs.uses.end(), subject) == 0) continue;
    if (subject == "for" || subject == "while") return "loops";
    return extension.empty() ? subject : subject + " with " + extension;
  }
  return "";
}

std::string evidence_of(const CaseResult& result) {
  if (!result.reason.empty()) return result.reason;
  return fmt::format("expected {}, got {}", result.expected, result.seen);
}

}  // namespace

std::vector<KernelFinding> broken_uses(const Needs& needs, const KnownDevice& known) {
  if (known.audit == nullptr || (needs.uses.empty() && needs.extensions.empty())) return {};
  std::vector<CaseResult> broken;
  Words proven;
  for (const FeatureResult& feature : known.audit->features) {
    for (CaseResult& result : cases_of(feature, known.audit->properties)) {
      if (result.result == Support::works) proven.merge(calls_of(result.id));
      if (result.result == Support::broken && result.impact != Impact::cosmetic)
        broken.push_back(std::move(result));
    }
  }
  std::stable_sort(broken.begin(), broken.end(),
                   [](const CaseResult& a, const CaseResult& b) { return a.impact > b.impact; });
  std::map<std::string, std::vector<const CaseResult*>> by_use;
  for (const CaseResult& result : broken) {
    const std::string use = use_of(result.id, proven, needs);
    if (!use.empty()) by_use[use].push_back(&result);
  }
  std::vector<KernelFinding> problems;
  for (const auto& [use, results] : by_use) {
    const CaseResult& first = *results.front();
    KernelFinding& problem = problems.emplace_back(kernel_finding(
        "broken-feature", needs.subject, Severity::warning,
        fmt::format("It uses {}, and the audit found {}{} broken: {}.", use, first.id,
                    results.size() > 1 ? fmt::format(" and {} more", results.size() - 1) : "",
                    evidence_of(first)),
        {known.device->id}));
    problem.impact = first.impact;
    problem.advice = fmt::format(
        "Check whether your inputs go there. `clprobe show REPORT --finding {}` has the evidence.",
        first.id);
  }
  return problems;
}

}  // namespace clprobe
