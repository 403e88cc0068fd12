#include "render/kernel_problems.h"

#include <fmt/core.h>

#include <map>

#include "model/text.h"
#include "render/findings_view.h"
#include "render/overview.h"

namespace clprobe {

doc::Block problems_block(const std::vector<KernelFinding>& problems, Detail detail,
                          bool name_files) {
  constexpr std::size_t kMostOfAKind = 3;
  if (problems.empty()) return doc::Paragraph{"Problems: none found", doc::Tone::good, true};
  doc::Section section;
  std::vector<Severity> severities;
  std::map<std::pair<std::string, Severity>, std::size_t> seen;
  std::map<std::string, std::vector<std::string>> left_out;
  for (const KernelFinding& problem : problems) {
    severities.push_back(problem.severity);
    const std::string file = name_files ? problem.file : "";
    const std::string place =
        file + (file.empty() || problem.subject.empty() ? "" : ": ") + problem.subject;
    const bool repeats = ++seen[{problem.id, problem.severity}] > kMostOfAKind;
    if (detail == Detail::brief && repeats && !place.empty()) {
      left_out[problem.id].push_back(place);
      continue;
    }
    doc::Note note{std::string(name_of(problem.severity)), tone_of(problem.severity), problem.id,
                   message_blocks(problem.message, problem.advice, true)};
    if (!place.empty()) note.title += " in " + place;
    if (!problem.devices.empty()) note.title += " on " + join(problem.devices, ", ");
    note.blocks.emplace_back(doc::Code{problem.example, "c"});
    section.blocks.emplace_back(std::move(note));
  }
  for (const auto& [id, places] : left_out) {
    section.blocks.emplace_back(
        doc::Paragraph{fmt::format("Also {} in {}; --full shows them.", id, some_of(places, 4))});
  }
  section.title = "Problems: " + severity_counts(severities);
  return section;
}

}  // namespace clprobe
