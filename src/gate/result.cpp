#include "clprobe/gate.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "cases/registry.h"
#include "model/lists.h"
#include "model/text.h"

namespace clprobe {

std::string GateCheck::place() const {
  const std::string both(trim(fmt::format("{} {}", device, trim(device_name))));
  return both.empty() ? "this machine" : both;
}

std::string GateCheck::title() const {
  return finding.empty() ? fmt::format("{} {}", name_of(kind), subject)
                         : fmt::format("{} ({})", finding, subject);
}

ExitCode GateResult::exit_code() const {
  constexpr std::array kCodes{ExitCode::ok, ExitCode::undecided, ExitCode::failed,
                              ExitCode::no_device};
  return kCodes.at(static_cast<std::size_t>(verdict));
}

std::size_t GateResult::count(CheckStatus status) const {
  return std::ranges::count_if(checks, [&](const GateCheck& check) {
    return check.status == status && check.part_of.empty();
  });
}

std::vector<std::vector<const GateCheck*>> GateResult::by_place(bool with_cases) const {
  std::vector<const GateCheck*> shown;
  for (const GateCheck& check : checks) {
    if (with_cases || check.part_of.empty()) shown.push_back(&check);
  }
  return grouped_by(shown, &GateCheck::place);
}

std::vector<const GateCheck*> GateResult::worst_first() const {
  std::vector<const GateCheck*> found;
  for (const GateCheck& check : checks) {
    if (!check.finding.empty() && check.part_of.empty()) found.push_back(&check);
  }
  // Among equals, what costs a whole device comes first, and a loss after the fault behind it.
  const auto weight = [](const GateCheck* check) {
    const bool whole_device =
        check->device.empty() || check->subject == "device" || check->subject == kSmokeProbe;
    return std::tuple(check->status, check->severity, check->impact, whole_device, check->harm,
                      check->kind != CheckKind::baseline, check->finding != "extension-lost");
  };
  std::stable_sort(found.begin(), found.end(),
                   [&](const GateCheck* a, const GateCheck* b) { return weight(a) > weight(b); });
  return found;
}

std::string GateResult::tolerated_summary() const {
  std::vector<std::string> counts;
  for (const Impact impact : {Impact::edge, Impact::cosmetic}) {
    const auto count = std::ranges::count_if(checks, [&](const GateCheck& check) {
      return check.tolerated && check.impact == impact && check.part_of.empty();
    });
    if (count > 0) counts.push_back(fmt::format("{} {}", count, name_of(impact)));
  }
  if (counts.empty()) return "";
  return fmt::format("Findings of lesser impact: {}. --fail-on warning fails on them too.",
                     join(counts, ", "));
}

}  // namespace clprobe
