#include <fmt/format.h>

#include <algorithm>

#include "model/text.h"
#include "model/units.h"
#include "render/escape.h"
#include "render/gate_formats.h"
#include "render/gate_table.h"

namespace clprobe {
namespace {

constexpr std::size_t kJobSummaryBytes = 256 * kKiB;
constexpr std::size_t kSummaryCellBytes = 1000;

std::string command_data(std::string_view text) {
  return replace_all(without_workflow_commands(printable(text)), "%", "%25");
}

std::string command_property(std::string_view text) {
  return replace_all(replace_all(command_data(text), ":", "%3A"), ",", "%2C");
}

std::string summary_cell(std::string_view text) {
  return markdown_text(shortened(text, kSummaryCellBytes));
}

}  // namespace

std::string render_annotations(const GateResult& result) {
  std::string out;
  for (const GateCheck* found : result.worst_first()) {
    const GateCheck& check = *found;
    if (!check.blocks() && check.kind != CheckKind::waiver) continue;
    const std::string title =
        fmt::format("clprobe {}: {} on {}", name_of(check.status), check.title(), check.place());
    out += fmt::format(
        "::{} title={}::{}%0A{}\n", check.status == CheckStatus::failed ? "error" : "warning",
        command_property(title), command_data(check.message), command_data(check.advice));
  }
  return out;
}

std::string render_job_summary(const GateResult& result) {
  std::vector<const GateCheck*> found = result.worst_first();
  std::erase_if(found, [](const GateCheck* check) { return check->tolerated; });

  std::string out = fmt::format("\n## clprobe check\n\n**{}**\n\n", gate_headline(result));
  if (const std::string rest = result.tolerated_summary(); !rest.empty())
    out += markdown_text(rest) + "\n\n";
  if (found.empty()) return out;
  out += "| Status | Device | Finding | What was seen |\n|---|---|---|---|\n";
  for (const GateCheck* check : found) {
    if (out.size() > kJobSummaryBytes) return out + "\nThe job's log has the rest.\n";
    const std::string reason =
        check->reason.empty() ? "" : "<br>Reason: " + summary_cell(check->reason);
    out += fmt::format("| {} | {} | {} | {}{} |\n", name_of(check->status),
                       summary_cell(check->place()), summary_cell(check->title()),
                       summary_cell(check->message), reason);
  }
  const bool waivable =
      std::ranges::any_of(found, [](const GateCheck* check) { return !check->waiver.empty(); });
  return waivable ? out + "\nThe job's log has the waiver that accepts each failure.\n" : out;
}

}  // namespace clprobe
