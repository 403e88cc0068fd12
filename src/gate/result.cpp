#include "clprobe/gate.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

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
  return std::count_if(checks.begin(), checks.end(),
                       [&](const GateCheck& check) { return check.status == status; });
}

std::vector<std::vector<const GateCheck*>> GateResult::by_place() const {
  std::vector<std::vector<const GateCheck*>> places;
  std::map<std::string, std::size_t> index_of;
  for (const GateCheck& check : checks) {
    const auto [entry, is_new] = index_of.try_emplace(check.place(), places.size());
    if (is_new) places.emplace_back();
    places[entry->second].push_back(&check);
  }
  return places;
}

}  // namespace clprobe
