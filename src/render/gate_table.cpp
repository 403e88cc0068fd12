#include "render/gate_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>

#include "cases/registry.h"
#include "model/lists.h"
#include "model/text.h"
#include "model/units.h"
#include "render/findings_view.h"
#include "render/overview.h"

namespace clprobe {
namespace {

constexpr std::size_t kRecapLines = 8;

using Checks = std::vector<const GateCheck*>;

std::string status_tally(const Checks& checks) {
  std::map<CheckStatus, std::size_t, std::greater<>> counts;
  for (const GateCheck* check : checks) ++counts[check->status];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [status, count] : counts) {
    parts.push_back(fmt::format("{} {}", count,
                                status == CheckStatus::in_baseline ? "in the baseline"
                                : status == CheckStatus::new_probe ? "newer than the baseline"
                                                                   : name_of(status)));
  }
  return join(parts, ", ");
}

// To go after a check's id and subject, which several causes may share.
std::string title_clause(const GateCheck& check) {
  return check.finding_title.empty() ? "" : ": " + check.finding_title;
}

class GateView {
 public:
  explicit GateView(const Report& report) : result_(report.gate.value()) {
    for (const PlacedDevice& placed : placed_devices(report)) {
      titles_[placed.device->id] = device_title(placed, 100);
      if (fails_smoke(*placed.device)) unusable_.insert(placed.device->id);
    }
    blocking_ = result_.worst_first();
    std::erase_if(blocking_, [](const GateCheck* check) { return !check->blocks(); });
  }

  // What did not pass, and how to accept it; then a tally for each device and what was let through.
  doc::Blocks checks(Detail detail) const {
    doc::Blocks blocks;
    for (const Checks& checks : result_.by_place()) {
      doc::Section section{place(*checks.front()), {doc::Paragraph{status_tally(checks)}}};
      for (const GateCheck* check : checks) {
        if (check->blocks() || check->finding.empty()) continue;
        if (!check->tolerated || detail != Detail::brief)
          section.blocks.emplace_back(accepted(*check));
      }
      blocks.emplace_back(std::move(section));
    }
    doc::Section refused{"Not passed"};
    std::map<std::string, std::size_t> untried;  // by place
    std::set<std::string_view> offered;
    for (const GateCheck* check : blocking_) {
      if (detail == Detail::brief && check->finding == "probe-inconclusive" &&
          unusable_.contains(check->device)) {
        ++untried[place(*check)];
      } else {
        refused.blocks.emplace_back(blocked(*check, offered.insert(check->waiver).second));
      }
    }
    for (const auto& [where, count] : untried) {
      refused.blocks.emplace_back(doc::Paragraph{fmt::format(
          "Since smoke fails, {} could not be tried on {}.", quantity(count, "probes"), where)});
    }
    blocks.insert(blocks.begin(), std::move(refused));
    return blocks;
  }

  // What a reader sees who looks only at the end of a CI log.
  doc::Blocks recap() const {
    constexpr std::array kTones{doc::Tone::good, doc::Tone::warning, doc::Tone::error,
                                doc::Tone::error};
    doc::Blocks blocks{doc::Paragraph{result_.tolerated_summary()},
                       doc::Paragraph{gate_headline(result_),
                                      kTones.at(static_cast<std::size_t>(result_.verdict)), true}};
    for (std::size_t i = 0; i < std::min(blocking_.size(), kRecapLines); ++i) {
      const GateCheck& check = *blocking_[i];
      blocks.emplace_back(
          doc::Paragraph{fmt::format("{}: {} on {}{}", name_of(check.status), check.title(),
                                     place(check), title_clause(check))});
    }
    if (blocking_.size() > kRecapLines) {
      blocks.emplace_back(
          doc::Paragraph{fmt::format("and {} more", blocking_.size() - kRecapLines)});
    }
    return blocks;
  }

  doc::Blocks ways_to_accept() const {
    const auto waivable = [](const GateCheck* check) { return !check->waiver.empty(); };
    if (std::ranges::none_of(blocking_, waivable)) return {};
    doc::Blocks blocks{doc::Paragraph{
        "To accept one, copy its [[waive]] from above into the file that you give to --policy."}};
    if (std::ranges::all_of(blocking_, &GateCheck::baseline_accepts)) {
      blocks.emplace_back(doc::Paragraph{
          "To accept all, record a baseline (clprobe check --save-baseline FILE) and give it to "
          "--baseline."});
    }
    return blocks;
  }

 private:
  std::string place(const GateCheck& check) const {
    const auto title = titles_.find(check.device);
    return title == titles_.end() ? check.place() : title->second;
  }

  static doc::Note titled(const GateCheck& check, const std::string& title, doc::Tone tone) {
    return {std::string(name_of(check.status)), tone,
            check.severity > Severity::note ? fmt::format("{} {}", name_of(*check.severity), title)
                                            : title};
  }

  static doc::Note accepted(const GateCheck& check) {
    doc::Note note =
        titled(check, check.title() + title_clause(check),
               check.status == CheckStatus::noted ? doc::Tone::note : doc::Tone::warning);
    note.folded = true;
    note.compact = true;
    if (check.status != CheckStatus::in_baseline) note.blocks = message_blocks(check.message, "");
    if (!check.reason.empty()) note.blocks.emplace_back(doc::Paragraph{"Reason: " + check.reason});
    return note;
  }

  doc::Note blocked(const GateCheck& check, bool with_waiver) const {
    doc::Note note =
        titled(check, fmt::format("{} on {}", check.title(), place(check)),
               check.status == CheckStatus::failed ? doc::Tone::error : doc::Tone::warning);
    note.blocks = message_blocks(check.message, check.advice, check.output);
    note.blocks.insert(note.blocks.begin(),
                       doc::Paragraph{check.finding_title, doc::Tone::plain, true});
    if (with_waiver && !check.waiver.empty()) {
      note.blocks.emplace_back(doc::Paragraph{"To accept it, add to the policy:"});
      note.blocks.emplace_back(doc::Code{check.waiver, "toml"});
    }
    return note;
  }

  const GateResult& result_;
  std::map<std::string, std::string> titles_;
  std::set<std::string> unusable_;  // the devices on which the plainest kernel fails
  Checks blocking_;
};

}  // namespace

std::string gate_headline(const GateResult& result) {
  constexpr std::array kEndings{"passed", "could not decide", "failed", "has no device to check"};
  Checks all;
  for (const Checks& checks : result.by_place()) append(all, checks);
  return fmt::format("The gate {}: {}.", kEndings.at(static_cast<std::size_t>(result.verdict)),
                     status_tally(all));
}

doc::Section recorded_gate(const Report& report, Detail detail) {
  const GateView gate(report);
  doc::Section section{"The gate, when this report was made", gate.recap()};
  if (detail != Detail::brief)
    section.blocks.emplace_back(doc::Section{"Checks", gate.checks(detail), true});
  return section;
}

// A log is read from its end, and a page from its top.
doc::Document gate_view(const Report& report, Detail detail) {
  const GateView gate(report);
  doc::Document view{"clprobe check"};
  if (detail != Detail::brief) view.blocks = gate.recap();
  if (report.kernel) {
    view.blocks.emplace_back(doc::Section{"Kernels in this report, which the gate does not judge",
                                          kernel_view(report, detail).blocks});
  }
  doc::append(view.blocks, gate.checks(detail));
  if (detail == Detail::brief) doc::append(view.blocks, gate.recap());
  doc::append(view.blocks, gate.ways_to_accept());
  if (detail != Detail::brief) {
    view.blocks.emplace_back(doc::Section{"The report", audit_view(report, detail).blocks});
  }
  return view;
}

}  // namespace clprobe
