#include <memory>
#include <optional>
#include <string>

#include "cli/command.h"
#include "cli/output.h"
#include "cli/run_options.h"
#include "import/json_document.h"
#include "import/load.h"
#include "model/selection.h"
#include "redact/redact.h"
#include "render/bug_view.h"
#include "repro/reduced.h"
#include "rules/rules.h"
#include "system/files.h"

namespace clprobe {
namespace {

void write_bug_report(Report report, const std::string& id, const Output& output) {
  if (report.devices().empty() && !report.unselected.empty())
    throw UserError(nothing_selected(report).message);
  if (!output.keep_identifiers) report = redacted(std::move(report));
  std::vector<Fault> faults = find_faults(report, id);
  faults.front() = with_reduced_kernel(faults.front());
  const BugReport bug = bug_report(report, faults);
  output.write([&](Format format, bool on_terminal) {
    if (format == Format::json) return bug_json(bug);
    doc::Document view = bug_view(bug);
    if (format == Format::table)
      view.blocks.insert(view.blocks.begin(), doc::Paragraph{view.title, doc::Tone::plain, true});
    return output.text_of([&](Detail) { return view; }, format, on_terminal);
  });
}

// The one input that an output may replace: a report, alone in its file, that is written back as
// JSON to redact it.
bool is_report_onto_itself(const std::string& file, const Output& output) {
  if (file == "-" || output.file.empty() || !is_same_file(output.file, file)) return false;
  const JsonDocument document = read_json_document(read_text(file));
  return document.is_report && !document.error_at && output.chosen_format() == Format::json;
}

}  // namespace

Command show_command() {
  struct State {
    std::string file;
    std::optional<std::string> finding;
    RunOptions run;
    Output output;
  };
  const auto state = std::make_shared<State>();
  Option file = text_option(
      "FILE", "FILE",
      "A saved report, or what clinfo or an application printed; - is standard input", state->file);
  file.required = true;
  const Option finding{"--finding", "ID",
                       "One bug for a driver's tracker: a finding's id or subject, or a case's id",
                       [state](const std::string& id) { state->finding = id; }};
  return {"show", "Judge a saved report or a pasted listing by today's rules",
          joined({{file, finding, probe_file_option(state->run)},
                  device_options(state->run),
                  state->output.options(),
                  {state->output.full_option()}}),
          [state] {
            const bool is_whole = !state->finding && state->run.devices.empty();
            if (is_whole && is_report_onto_itself(state->file, state->output)) {
              check_writable(state->output.file);
            } else {
              state->output.check();
            }
            Report report = load_report(state->file);
            select_devices(report, state->run.devices);
            apply_rules(report);
            if (state->finding) {
              write_bug_report(std::move(report), *state->finding, state->output);
              return ExitCode::ok;
            }
            state->output.write(report, report.watch && !report.gate ? watch_view : saved_view);
            return exit_code_of(report);
          }};
}

}  // namespace clprobe
