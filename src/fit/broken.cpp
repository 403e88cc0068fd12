// What a broken case is about follows from its name and its code, so a new case needs no entry
// here.

#include "fit/broken.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "cases/registry.h"
#include "model/lists.h"
#include "model/text.h"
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

// Whether the id has the function's name or its last part, as "atomics-32/global-add" has.
bool is_named_in(const std::string& id, const std::string& function) {
  return std::ranges::any_of(split(id, "/-"), [&](std::string word) {
    if (word == "images") word = "image";
    return family_of(word) == function || function.ends_with("_" + word) ||
           function.starts_with(word + "_");
  });
}

// The built-ins that a broken case is about. One that a kernel merely calls, and that works in
// another case, is not among them: a barrier in an odd loop says nothing of other barriers.
Words subjects_of(const CaseResult& result, const Words& working) {
  const std::string probe(probe_of(result.id));
  if (probe == "long-loop") return {"for", "while"};
  if (probe == "printf") return {probe};
  const std::string name = result.id.substr(std::min(result.id.size(), probe.size() + 1));
  const std::string stem = family_of(name.substr(0, name.find('-')));
  if (find_feature_probe(probe) == nullptr) return {stem};  // of a later release
  const Case* found = find_case(result.id);
  if (found == nullptr) return {};
  Words calls = calls_of(result.id);
  Words named;
  const Failure failure = result.failure.value_or(Failure());
  for (const Mismatch& mismatch : failure.mismatches) {
    if (calls.contains(family_of(mismatch.subject))) named.insert(family_of(mismatch.subject));
  }
  if (!named.empty()) return named;
  const bool is_row = !found->expression.empty();
  if (is_row && calls.contains(stem)) return {stem};
  const std::string probe_stem = split(probe, "-").back();  // fp-fma, barrier
  if (calls.contains(probe_stem)) return {probe_stem};
  std::erase_if(calls, [&](const std::string& call) {
    return working.contains(call) || (!is_row && !is_named_in(result.id, call));
  });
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
std::string use_of(const std::string& id, const Words& subjects, const Needs& needs) {
  std::string extension = type_extension_of(id);
  if (!extension.empty() && !contains(needs.extensions, extension)) {
    return "";
  }
  if (extension == "cl_khr_" + std::string(probe_of(id))) return extension;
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

AuditedFaults::AuditedFaults(const KnownDevice& known) : device_(known.device->id) {
  if (known.audit == nullptr) return;
  std::vector<std::string> passed;
  for (const FeatureResult& feature : known.audit->features) {
    for (const CaseResult& result : feature.cases) {
      if (result.result == Support::works) passed.push_back(result.id);
      if (result.result == Support::broken && result.impact != Impact::cosmetic)
        faults_.push_back({result});
    }
  }
  if (faults_.empty()) return;
  Words working;
  for (const std::string& id : passed) working.merge(calls_of(id));
  for (Fault& fault : faults_) fault.subjects = subjects_of(fault.result, working);
  std::stable_sort(faults_.begin(), faults_.end(), [](const Fault& a, const Fault& b) {
    return a.result.impact > b.result.impact;
  });
}

std::vector<KernelFinding> AuditedFaults::hints_for(const Needs& needs) const {
  std::map<std::string, std::vector<const CaseResult*>> by_use;
  for (const auto& [result, subjects] : faults_) {
    const std::string use = use_of(result.id, subjects, needs);
    if (!use.empty()) by_use[use].push_back(&result);
  }
  std::vector<KernelFinding> hints;
  for (const auto& [use, results] : by_use) {
    const CaseResult& first = *results.front();
    const std::string more =
        results.size() > 1 ? fmt::format(" So did {} more.", results.size() - 1) : "";
    KernelFinding& hint = hints.emplace_back(kernel_finding(
        "broken-feature", needs.subject, Severity::note,
        fmt::format("A hint only: it uses {}, as does the case {}, which failed in the audit: {}."
                    "{} Nothing shows that your code meets that fault.",
                    use, first.id, evidence_of(first), more),
        {device_}));
    hint.impact = first.impact;
    hint.advice = fmt::format(
        "If your results are wrong, compare your types and values with those of `clprobe show "
        "REPORT --finding {}`.",
        shell_word(first.id));
  }
  return hints;
}

}  // namespace clprobe
