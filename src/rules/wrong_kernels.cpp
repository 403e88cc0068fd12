#include "rules/wrong_kernels.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "cases/computed.h"
#include "model/lists.h"
#include "model/text.h"

namespace clprobe {
namespace {

bool is_broken_case(const CaseResult& each) { return each.result == Support::broken; }

bool has_barriers(const CaseResult& each) { return each.clause == kBarrierClause; }

std::string share_of(std::size_t cured, std::size_t broken) {
  if (cured < broken) return fmt::format("{} of the {}", cured, broken);
  return broken == 1 ? "it" : broken == 2 ? "both" : fmt::format("all {}", broken);
}

}  // namespace

std::string wrong_kernels_sentence(std::span<const CaseResult> cases) {
  std::set<FailureKind> kinds;
  bool all_have_barriers = true;
  for (const CaseResult& each : cases) {
    if (!is_broken_case(each) || !each.failure) continue;
    kinds.insert(each.failure->kind);
    all_have_barriers = all_have_barriers && has_barriers(each);
  }
  if (kinds.empty()) return "";
  std::vector<std::string> harms;
  if (kinds.contains(FailureKind::wrong_data)) harms.emplace_back("give wrong results");
  if (kinds.contains(FailureKind::crash)) harms.emplace_back("crash");
  if (kinds.contains(FailureKind::hang)) harms.emplace_back("hang");
  if (kinds.contains(FailureKind::error)) harms.emplace_back("be refused");
  const auto tried = std::ranges::count_if(cases, [&](const CaseResult& each) {
    return (is_broken_case(each) || each.result == Support::works) &&
           (has_barriers(each) || !all_have_barriers);
  });
  return fmt::format("{} can {} ({} of {} tried).",
                     all_have_barriers ? "Kernels with barriers" : "Ordinary kernels",
                     join(harms, " or "), std::ranges::count_if(cases, is_broken_case), tried);
}

std::string cure_sentence(std::span<const CaseResult> cases) {
  std::vector<std::string> tried;
  std::map<std::string, std::set<std::string>> cured_by;
  for (const CaseResult& each : cases) {
    for (const Workaround& workaround : each.workarounds) {
      add_new(tried, workaround.change);
      if (workaround.cured) cured_by[workaround.change].insert(each.id);
    }
  }
  if (tried.empty()) return "";
  if (cured_by.empty())
    return fmt::format("No cure was found: {} did not help.", join(tried, ", "));

  // Of two that cure as many, the later is the driver's own switch, which leaves kernels quicker.
  std::ranges::reverse(tried);
  std::ranges::stable_sort(tried, std::greater(),
                           [&](const std::string& change) { return cured_by[change].size(); });
  const auto broken = static_cast<std::size_t>(std::ranges::count_if(cases, is_broken_case));
  std::vector<std::string> clauses;
  std::set<std::string> covered;
  for (const std::string& change : tried) {
    const std::set<std::string>& cured = cured_by[change];
    if (std::ranges::includes(covered, cured)) continue;
    covered.insert(cured.begin(), cured.end());
    clauses.push_back(fmt::format("{} cured {}", change, share_of(cured.size(), broken)));
  }
  return join(clauses, "; ") + ".";
}

}  // namespace clprobe
