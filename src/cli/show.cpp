#include <fmt/format.h>

#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "cli/command.h"
#include "cli/output.h"
#include "cli/replay.h"
#include "cli/run_options.h"
#include "import/json_input.h"
#include "import/load.h"
#include "model/selection.h"
#include "recording/archive.h"
#include "redact/redact.h"
#include "render/bug_view.h"
#include "render/replay_view.h"
#include "repro/reduced.h"
#include "rules/rules.h"
#include "system/files.h"

namespace clprobe {
namespace {

BugReport bug_from_report(Report report, const std::string& id, const Output& output) {
  refuse_replayed_finding(report, id);
  if (report.devices().empty() && !report.unselected.empty())
    throw UserError(nothing_selected(report).message);
  if (!output.keep_identifiers) report = redacted(std::move(report));
  std::vector<Fault> faults = find_faults(report, id);
  faults.front() = with_reduced_kernel(faults.front());
  return bug_report(report, faults);
}

BugReport bug_from_recording(const RecordedFault& fault, const Output& output) {
  return launch_bug_report(output.keep_identifiers ? fault.report() : redacted(fault.report()),
                           fault.kernel(), fault.launch());
}

void write_bug_report(const BugReport& bug, const Output& output) {
  output.write([&](Format format, bool on_terminal) {
    if (format == Format::json) return bug_json(bug);
    BugReport shown = bug;
    if (on_terminal && !output.file.empty() && !bug.reproducer.empty()) {
      shown.reproducer.clear();
      shown.remarks.push_back(fmt::format("The reproducer is in {}.", output.file));
    }
    doc::Document view = bug_view(shown);
    if (format == Format::table)
      view.blocks.insert(view.blocks.begin(), doc::Paragraph{view.title, doc::Tone::plain, true});
    return output.text_of([&](Detail) { return view; }, format, on_terminal);
  });
}

// The one input that an output may replace: a report, alone in its file, that is written back as
// JSON to redact it.
bool is_report_onto_itself(const std::string& file, const Output& output) {
  if (file == "-" || output.file.empty() || !is_same_file(output.file, file)) return false;
  const std::string text = read_text(file);
  return nlohmann::json::accept(text) && is_report_json(text) &&
         output.chosen_format() == Format::json;
}

}  // namespace

Command show_command() {
  struct State {
    std::string file;
    std::optional<std::string> finding;
    bool trusted = false;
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
          joined({{file, finding, probe_file_option(state->run), trusted_option(state->trusted)},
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
            if (state->finding && is_zip_file(state->file)) {
              const RecordedFault fault(state->file, *state->finding, state->trusted, state->run);
              write_bug_report(bug_from_recording(fault, state->output), state->output);
              return ExitCode::ok;
            }
            Report report = load_report(state->file);
            select_devices(report, state->run.devices);
            apply_rules(report);
            if (state->finding) {
              write_bug_report(bug_from_report(std::move(report), *state->finding, state->output),
                               state->output);
              return ExitCode::ok;
            }
            state->output.write(report,
                                report.watch && !report.gate ? watch_and_replay_view : saved_view);
            return exit_code_of(report);
          }};
}

}  // namespace clprobe
