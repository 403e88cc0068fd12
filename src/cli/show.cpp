#include <memory>

#include "cli/command.h"
#include "cli/output.h"
#include "cli/run_options.h"
#include "import/load.h"
#include "model/selection.h"
#include "render/bench_rows.h"
#include "render/bench_table.h"
#include "render/info.h"
#include "render/overview.h"
#include "render/table.h"
#include "rules/rules.h"

namespace clprobe {
namespace {

// Without probe results the figures are all there is. They fill screens, so that they were not
// probed is said both above and below them.
std::string render_loaded(const Report& report, const Style& style) {
  if (has_benchmarks(report)) return render_bench_table(report, style);
  if (has_probe_results(report)) return render_table(report, style);
  const std::string notice = style.paint(Ink::yellow, paragraph(provenance(report), 0));
  if (report.devices().empty()) return notice + "\n" + render_info(report, style);
  return notice + "\n" + render_info(report, style) + "\n" +
         paragraph(
             "Nothing was probed. Run `clprobe audit` on that machine to see which figures hold.",
             0);
}

}  // namespace

Command show_command() {
  struct State {
    std::string file;
    RunOptions run;
    Output output;
  };
  const auto state = std::make_shared<State>();
  Option file = text_option("FILE", "FILE",
                            "A saved report or clinfo's output; - is standard input", state->file);
  file.required = true;
  return {"show", "Judge a saved report or pasted clinfo output by today's rules",
          joined({{file}, device_options(state->run), state->output.options()}), [state] {
            state->output.check();
            Report report = load_report(state->file);
            select_devices(report, state->run.devices);
            apply_rules(report);
            state->output.write(report, render_loaded);
            return exit_code_of(report);
          }};
}

}  // namespace clprobe
