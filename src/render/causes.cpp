#include "render/causes.h"

#include <algorithm>
#include <map>
#include <string_view>
#include <tuple>
#include <utility>

#include "model/lists.h"

namespace clprobe {
namespace {

// A rule's findings of lesser impact count as one cause, as when several lists disagree.
std::vector<Cause> causes_among(const std::vector<Finding>& findings) {
  std::vector<Cause> causes;
  std::map<std::tuple<Impact, Severity, std::string_view>, std::size_t> index_of;
  for (const Finding& finding : findings) {
    std::string_view key = finding.cause;
    if (key.empty() && finding.impact != Impact::common) key = finding.id;
    const std::size_t index =
        key.empty() ? causes.size()
                    : index_of.try_emplace({finding.impact, finding.severity, key}, causes.size())
                          .first->second;
    if (index == causes.size()) causes.emplace_back();
    causes[index].findings.push_back(&finding);
  }
  return causes;
}

}  // namespace

std::vector<Cause> causes_of(const Report& report) {
  std::vector<Cause> causes = causes_among(report.findings);
  std::map<std::vector<std::string_view>, std::size_t> index_of;
  for (const PlacedDevice& placed : placed_devices(report)) {
    for (Cause& cause : causes_among(placed.device->findings)) {
      std::vector<std::string_view> key{name_of(cause.first().severity),
                                        name_of(cause.first().impact)};
      for (const Finding* finding : cause.findings) {
        append(key,
               {finding->id, finding->subject, finding->message, finding->advice, finding->output});
      }
      const auto [entry, is_new] = index_of.try_emplace(std::move(key), causes.size());
      if (is_new) causes.push_back(std::move(cause));
      causes[entry->second].devices.push_back(placed);
    }
  }
  std::ranges::stable_sort(causes, is_worse, &Cause::first);
  return causes;
}

}  // namespace clprobe
