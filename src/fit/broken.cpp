// What a broken case is about follows from its name and its code, so a new case needs no entry
// here.

#include "fit/broken.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "model/text.h"
#include "registry.h"
#include "source/lexer.h"

namespace clprobe {
namespace {

using Words = std::set<std::string>;

// One name for the variants of a built-in, such as convert_int_sat and convert_int4_sat.
std::string family_of(std::string name) {
  for (const char* prefix : {"read_image", "write_image"}) {
    if (name.starts_with(prefix)) return prefix;
  }
  if (name.starts_with("convert_") || name.starts_with("as_") || name.starts_with("vload") ||
      name.starts_with("vstore")) {
    std::erase_if(name, [](char letter) { return letter >= '0' && letter <= '9'; });
  }
  return name;
}

// The functions that a case calls. Empty for a case that this release lacks.
Words calls_of(const std::string& id) {
  // Nearly every kernel has these, so a case that fails with them says nothing of them.
  static const Words everywhere{"if", "for", "while", "return", "sizeof", "__attribute__"};
  const Case* found = find_case(id);
  if (found == nullptr) return {};
  std::string code = found->own_source.empty() ? found->shared_source : found->own_source;
  if (!found->expression.empty()) code = replace_all(found->expression, "#", "");
  const std::vector<Token> tokens = tokens_of(code);
  Words calls;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    const std::string name(tokens[i].text);
    if (tokens[i].is_word() && tokens[i + 1].text == "(" && !everywhere.contains(name) &&
        !name.starts_with("get_global_") && !name.starts_with("get_local_")) {
      calls.insert(family_of(name));
    }
  }
  return calls;
}

// The built-in that the case is named after; else those that no working case calls.
Words subjects_of(const std::string& id, const Words& proven) {
  const std::string probe(probe_of(id));
  if (probe == "long-loop") return {"for", "while"};
  const std::string name = id.substr(std::min(id.size(), probe.size() + 1));
  const std::string stem = family_of(name.substr(0, name.find('-')));
  Words calls = calls_of(id);
  if (find_case(id) == nullptr || calls.contains(stem)) return {stem};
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
  std::string extension = type_extension_of(id);
  if (!extension.empty() &&
      std::count(needs.extensions.begin(), needs.extensions.end(), extension) == 0) {
    return "";
  }
  if (extension == "cl_khr_" + std::string(probe_of(id))) return extension;
  const Words subjects = subjects_of(id, proven);
  for (const std::string& word : needs.uses) {
    if (!subjects.contains(family_of(word))) continue;
    if (word == "for" || word == "while") return "loops";
    return extension.empty() ? word : word + " with " + extension;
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
  std::vector<std::string> working;
  for (const FeatureResult& feature : known.audit->features) {
    for (const CaseResult& result : feature.cases) {
      if (result.result == Support::works) working.push_back(result.id);
      if (result.result == Support::broken && result.impact != Impact::cosmetic)
        broken.push_back(result);
    }
  }
  if (broken.empty()) return {};
  Words proven;
  for (const std::string& id : working) proven.merge(calls_of(id));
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
