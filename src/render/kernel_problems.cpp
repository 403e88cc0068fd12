#include "render/kernel_problems.h"

#include <fmt/format.h>

#include <map>
#include <set>
#include <tuple>

#include "model/lists.h"
#include "model/text.h"
#include "render/findings_view.h"
#include "render/overview.h"

namespace clprobe {

doc::Block problems_block(const std::vector<KernelFinding>& problems, Detail detail,
                          bool name_files) {
  constexpr std::size_t kMostOfAKind = 4;
  if (problems.empty()) return doc::Paragraph{"Problems: none found", doc::Tone::good, true};
  doc::Section section;
  std::vector<Severity> severities;
  std::map<std::string, std::set<std::string>> shown;
  std::map<std::string, std::size_t> left_out;
  // The same words about several kernels of a file are told once.
  const auto words = [](const KernelFinding& one) {
    return std::tie(one.id, one.file, one.message, one.devices);
  };
  for (const std::vector<KernelFinding>& alike : grouped_by(problems, words)) {
    const KernelFinding& problem = alike.front();
    std::vector<std::string> kernels = transformed(alike, &KernelFinding::subject);
    std::erase(kernels, "");
    severities.push_back(problem.severity);
    const std::string file = name_files ? problem.file : "";
    const std::string place = file + (file.empty() || kernels.empty() ? "" : ": ") +
                              some_of(kernels, detail == Detail::brief ? 3 : kernels.size());
    std::set<std::string>& places = shown[problem.id];
    if (detail == Detail::brief && places.size() == kMostOfAKind && !places.contains(place)) {
      ++left_out[problem.id];
      continue;
    }
    places.insert(place);
    doc::Note note{std::string(name_of(problem.severity)), tone_of(problem.severity), problem.id,
                   message_blocks(problem.message, problem.advice)};
    if (!place.empty()) note.title += " in " + place;
    if (!problem.devices.empty()) note.title += " on " + join(problem.devices, ", ");
    note.blocks.emplace_back(doc::Code{problem.example, "c"});
    section.blocks.emplace_back(std::move(note));
  }
  for (const auto& [id, count] : left_out) {
    section.blocks.emplace_back(
        doc::Paragraph{fmt::format("And {} more of {}; --full shows them.", count, id)});
  }
  section.title = "Problems: " + severity_counts(severities);
  return section;
}

}  // namespace clprobe
