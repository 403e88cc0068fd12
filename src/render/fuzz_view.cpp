#include <fmt/format.h>

#include <algorithm>

#include "model/lists.h"
#include "model/text.h"
#include "model/units.h"
#include "render/findings_view.h"
#include "render/overview.h"
#include "render/views.h"
#include "rules/wrong_kernels.h"

namespace clprobe {
namespace {

constexpr std::size_t kMostSourcesShown = 3;

doc::Note fault_note(const FuzzFault& fault, const CaseResult& result, bool with_source) {
  const bool is_proven = result.result == Support::broken;
  doc::Note note{is_proven ? "error" : "unproven",
                 is_proven ? doc::Tone::error : doc::Tone::warning,
                 fmt::format("{}: {}", fault.probe,
                             fault.shape.empty() ? "plain arithmetic" : join(fault.shape, ", "))};
  std::vector<std::string> sentences{
      is_proven ? fmt::format("Expected {}; got {}.", result.expected, result.seen)
                : fmt::format("Once, {}. Then {}.", describe(*result.failure),
                              result.stopped_by == Stop::card_fault ? "the card was stopped"
                                                                    : "the run was interrupted"),
      cure_sentence({&result, 1}),
      fault.kernels > 1 ? fmt::format("{} kernels seem to share this fault.", fault.kernels) : ""};
  std::erase(sentences, "");
  note.blocks = {doc::Paragraph{join(sentences, " ")}};
  if (with_source) note.blocks.emplace_back(doc::Code{fault.source, "c"});
  return note;
}

doc::Paragraph fuzz_verdict(const FuzzedDevice& fuzzed, const Device& device) {
  const std::uint64_t tried = fuzzed.passed + fuzzed.failed + fuzzed.undecided;
  if (tried == 0) {
    const bool has_cause = !device.features.empty() && device.features[0].result != Support::works;
    return {has_cause ? "No kernel was tried, since the plainest one did not run: " +
                            device.features[0].reason + "."
                      : "No kernel was tried: there was no time, or the device can run none.",
            doc::Tone::warning, true};
  }
  std::string text = fmt::format("{} of {} failed in {:.0f} s",
                                 fuzzed.failed == 0 ? "None" : grouped(fuzzed.failed),
                                 quantity(tried, "kernels"), fuzzed.seconds);
  if (!fuzzed.faults.empty())
    text += ", and reduced to " + quantity(fuzzed.faults.size(), "shapes");
  text += ".";
  if (fuzzed.undecided > 0)
    text += fmt::format(" Undecided: {}, which stalled or did not fail again.",
                        grouped(fuzzed.undecided));
  return {text, fuzzed.failed == 0 ? doc::Tone::good : doc::Tone::error, true};
}

doc::Section fuzz_steps(const Report& report) {
  for (const FuzzedDevice& fuzzed : report.fuzz->devices) {
    if (fuzzed.faults.empty()) continue;
    const FuzzFault& fault = fuzzed.faults.front();
    if (fault.file.empty()) {
      return {
          "What to run next",
          {doc::Paragraph{"Run it again with `--keep FOLDER` to save each fault as a probe file. "
                          "The same seed gives the same kernels."}}};
    }
    return {
        "What to run next",
        {doc::Paragraph{
             "Each fault is a probe file. These check one again, and write its bug report:"},
         doc::Code{fmt::format("clprobe check -d {2} --probe-file {0} --probe {1} -o fault.json\n"
                               "clprobe show fault.json --probe-file {0} --finding {1}",
                               shell_word(fault.file), shell_word(fault.probe),
                               shell_word(fuzzed.device)),
                   "sh"}}};
  }
  return {};
}

}  // namespace

doc::Document fuzz_view(const Report& report, Detail detail) {
  if (report.devices().empty()) return no_device_view(report);
  doc::Document view{"Random kernels", notices(report)};
  std::size_t notes = 0;
  for (const PlacedDevice& placed : placed_devices(report)) {
    const FuzzedDevice* fuzzed =
        find_in(report.fuzz->devices, placed.device->id, &FuzzedDevice::device);
    if (fuzzed == nullptr) continue;
    doc::Section section{
        device_title(placed),
        {doc::Paragraph{fmt::format("{}; seed {}", device_facts(placed), report.options.seed),
                        doc::Tone::faint},
         fuzz_verdict(*fuzzed, *placed.device)}};
    for (const FuzzFault& fault : fuzzed->faults) {
      const FeatureResult* feature = placed.device->feature(fault.probe);
      if (feature != nullptr && !feature->cases.empty() && feature->cases[0].failure)
        section.blocks.emplace_back(fault_note(
            fault, feature->cases[0], detail != Detail::brief || ++notes <= kMostSourcesShown));
    }
    view.blocks.emplace_back(std::move(section));
  }
  if (notes > kMostSourcesShown)
    view.blocks.emplace_back(
        doc::Paragraph{"--full shows every fault's kernel.", doc::Tone::faint});
  view.blocks.emplace_back(fuzz_steps(report));
  return view;
}

}  // namespace clprobe
