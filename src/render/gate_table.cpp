#include "render/gate_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "model/text.h"

namespace clprobe {
namespace {

constexpr std::size_t kCheckIndent = 15;
constexpr std::size_t kRecapLines = 8;

std::string status_tally(const std::vector<const GateCheck*>& checks) {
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

std::string labelled_title(const GateCheck& check, std::string title, Ink ink, const Style& style) {
  if (check.severity > Severity::note)
    title = fmt::format("{} {}", name_of(*check.severity), title);
  return "  " + style.paint(ink, pad_right(name_of(check.status), kCheckIndent - 2)) +
         std::string(trim(paragraph(title, kCheckIndent))) + "\n";
}

std::string accepted_check(const GateCheck& check, const Style& style) {
  const Ink ink = check.status == CheckStatus::noted ? Ink::cyan : Ink::yellow;
  std::string out = labelled_title(check, check.title(), ink, style);
  if (check.status != CheckStatus::in_baseline) out += paragraph(check.message, kCheckIndent);
  if (!check.reason.empty()) out += paragraph("Reason: " + check.reason, kCheckIndent);
  return out;
}

Ink blocking_ink(const GateCheck& check) {
  return check.status == CheckStatus::failed ? Ink::red : Ink::yellow;
}

std::string blocking_check(const GateCheck& check, const Style& style) {
  std::string out = labelled_title(check, fmt::format("{} on {}", check.title(), check.place()),
                                   blocking_ink(check), style);
  out += paragraph(check.message, kCheckIndent);
  if (!check.advice.empty()) out += paragraph("To do: " + check.advice, kCheckIndent);
  if (!check.waiver.empty()) out += paragraph("To accept it, add to the policy:", kCheckIndent);
  // Never wrapped, so that it can be pasted.
  for (const std::string& line : split(check.waiver, "\n")) {
    out += std::string(kCheckIndent + 2, ' ') + printable(line) + "\n";
  }
  return out + "\n";
}

bool baseline_can_accept(const GateCheck* check) {
  return check->kind != CheckKind::requirement && !check->waiver.empty() &&
         check->finding != "driver-crash" && check->finding != "driver-hang";
}

// What a reader sees who looks only at the end of a CI log.
std::string recap(const std::vector<const GateCheck*>& blocking) {
  std::string out;
  for (std::size_t i = 0; i < std::min(blocking.size(), kRecapLines); ++i) {
    const GateCheck& check = *blocking[i];
    out += paragraph(
        fmt::format("{}: {} on {}", name_of(check.status), check.title(), check.place()), 2);
  }
  if (blocking.size() > kRecapLines) {
    out += fmt::format("  and {} more, above\n", blocking.size() - kRecapLines);
  }
  const auto waivable = [](const GateCheck* check) { return !check->waiver.empty(); };
  if (std::none_of(blocking.begin(), blocking.end(), waivable)) return out;
  out += "To accept one, copy its [[waive]] from above into the file that you give to --policy.\n";
  if (std::all_of(blocking.begin(), blocking.end(), baseline_can_accept)) {
    out +=
        "To accept all, record a baseline (clprobe audit -o FILE.json) and give it to "
        "--baseline.\n";
  }
  return out;
}

}  // namespace

std::string gate_headline(const GateResult& result) {
  constexpr std::array kEndings{"passed", "could not decide", "failed", "has no device to check"};
  std::vector<const GateCheck*> checks;
  checks.reserve(result.checks.size());
  for (const GateCheck& check : result.checks) checks.push_back(&check);
  return fmt::format("The gate {}: {}.", kEndings.at(static_cast<std::size_t>(result.verdict)),
                     status_tally(checks));
}

std::string render_gate(const GateResult& result, const Style& style) {
  std::string out;
  std::vector<const GateCheck*> blocking;
  for (const std::vector<const GateCheck*>& checks : result.by_place()) {
    out += style.paint(Ink::bold, trim(paragraph(checks.front()->place(), 0))) + "\n";
    out += paragraph(status_tally(checks), 2);
    for (const GateCheck* check : checks) {
      if (check->blocks()) {
        blocking.push_back(check);
      } else if (!check->finding.empty()) {
        out += accepted_check(*check, style);
      }
    }
    out += "\n";
  }

  std::stable_sort(blocking.begin(), blocking.end(), [](const GateCheck* a, const GateCheck* b) {
    return std::tie(a->status, a->severity) > std::tie(b->status, b->severity);
  });
  if (!blocking.empty()) out += style.paint(Ink::bold, "Not passed") + "\n";
  for (const GateCheck* check : blocking) out += blocking_check(*check, style);
  const Ink ink = result.verdict == GateVerdict::passed      ? Ink::green
                  : result.verdict == GateVerdict::undecided ? Ink::yellow
                                                             : Ink::red;
  return out + style.paint(ink, trim(paragraph(gate_headline(result), 0))) + "\n" + recap(blocking);
}

}  // namespace clprobe
