#include <fmt/format.h>

#include <filesystem>
#include <memory>
#include <set>
#include <utility>

#include "audit/audit.h"
#include "cases/registry.h"
#include "cli/check_output.h"
#include "cli/run_options.h"
#include "compare/evidence.h"
#include "gate/baseline.h"
#include "gate/gate.h"
#include "gate/policy_text.h"
#include "import/load.h"
#include "model/selection.h"
#include "model/text.h"
#include "redact/redact.h"
#include "redact/redact_text.h"
#include "rules/rules.h"
#include "system/claims.h"
#include "system/console.h"
#include "system/files.h"
#include "system/path.h"
#include "system/progress.h"
#include "system/resources.h"

namespace clprobe {
namespace {

struct CheckRequest {
  std::string file;  // empty for the live devices
  std::string policy;
  std::string baseline;
  std::optional<Severity> fail_on;
  bool init = false;
  std::string save_baseline;
  RunOptions run;
  CheckOutput output;
};

// What a check starts from. Every file is read before a live device is probed.
struct CheckInputs {
  GateTerms terms;
  std::optional<Report> saved;
};

// Of its feature probes and their cases, a user's own among them.
std::vector<std::string> feature_ids(const Report& report) {
  std::set<std::string> ids;
  for (const Device* device : report.devices()) {
    for (const FeatureResult& feature : device->features) {
      ids.insert(feature.probe);
      for (const CaseResult& one : feature.cases) ids.insert(one.id);
    }
  }
  return {ids.begin(), ids.end()};
}

CheckInputs read_inputs(const CheckRequest& request) {
  CheckInputs inputs{
      {.fail_on = request.fail_on,
       .asked = request.run,
       .today = std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now()),
       .redact = TextRedactor(local_identity())}};
  if (!request.file.empty()) inputs.saved = load_report(request.file);
  if (!request.policy.empty()) {
    inputs.terms.policy =
        parse_policy(read_text(request.policy), input_name(request.policy),
                     inputs.saved ? feature_ids(*inputs.saved) : std::vector<std::string>());
  }
  if (request.baseline.empty()) return inputs;
  inputs.terms.baseline = load_report(request.baseline);
  if (inputs.terms.baseline->devices().empty()) {
    throw UserError(fmt::format("{}: the baseline has no device, so nothing could be found lost",
                                input_name(request.baseline)));
  }
  return inputs;
}

Report report_to_check(const CheckRequest& request, CheckInputs& inputs) {
  RunOptions run = request.run;
  if (!inputs.saved) {
    run.required_sizes = inputs.terms.policy.required_sizes();
    if (inputs.terms.baseline) follow_baseline(run, *inputs.terms.baseline);
    if (!request.save_baseline.empty()) prepare_for_baseline(run, available_host_memory());
    Report report = run_audit(run);
    run.probes = {std::string(kSmokeProbe)};
    run.skip.clear();
    if (inputs.terms.baseline && report.complete)
      add_smoke_results(report, [&] { return run_audit(run); });
    return report;
  }
  if (run != RunOptions{.devices = run.devices,
                        .probes = run.probes,
                        .skip = run.skip,
                        .user_probes = run.user_probes,
                        .deep = run.deep,
                        .beyond = run.beyond}) {
    log_warning("a file is judged as it is: options that steer probes have no effect on it");
  }
  Report report = *inputs.saved;
  select_devices(report, run.devices);
  narrow_probes(report, run);
  if (inputs.terms.baseline) add_smoke_results(report, [&] { return std::move(*inputs.saved); });
  // Whoever reads the result as a baseline must know what it leaves out.
  if (!run.probes.empty()) report.options.probes = run.probes;
  report.options.skip.insert(report.options.skip.end(), run.skip.begin(), run.skip.end());
  return report;
}

// The report from which to write a policy or a baseline, unless its exit code says otherwise.
std::pair<Report, ExitCode> report_to_record(const CheckRequest& request, std::string_view what) {
  CheckInputs inputs = read_inputs(request);
  Report report = report_to_check(request, inputs);
  const ExitCode code = exit_code_of(report);
  if (code == ExitCode::no_device) {
    const std::string why =
        report.unselected.empty() ? "`clprobe info` tells why." : nothing_selected(report).message;
    log_warning(fmt::format("no device to write a {} for. {}", what, why));
  } else if (code != ExitCode::ok) {
    log_warning(fmt::format("interrupted; no {} was written", what));
  }
  for (const Device* device : report.devices()) {
    if (code != ExitCode::ok || !is_dead(*device)) continue;
    log_warning(fmt::format("no kernel was seen to work on {}, and the {} does not excuse that",
                            printable(device->id), what));
  }
  return {request.output.report.keep_identifiers ? std::move(report) : redacted(std::move(report)),
          code};
}

// `next` ends in a command that takes the file.
std::string written_note(const std::string& file, std::string_view next) {
  return without_workflow_commands(
      fmt::format("Wrote {}. {} {}\n", printable(file), next, shell_word(file)));
}

ExitCode write_baseline(const CheckRequest& request) {
  const Output& output = request.output.report;
  if (request.init || !request.baseline.empty() || !request.output.junit.empty() ||
      request.fail_on || output.format || !output.file.empty()) {
    throw UserError(
        "--save-baseline judges nothing, so it takes no --init, --baseline, --fail-on, --junit, "
        "--format or -o");
  }
  const std::string& file = request.save_baseline;
  if (file != "-") claim_output(file);
  auto [report, code] = report_to_record(request, "baseline");
  if (code != ExitCode::ok) return code;
  if (!report.complete) throw UserError("the report is incomplete, so it cannot be a baseline");
  if (stopped_a_card_early(report)) {
    log_warning(
        "a fault stopped a GPU before all probes had run, so the baseline accepts nothing that the "
        "rest may find. To record them too, run `clprobe check --baseline FILE -o report.json`, "
        "and "
        "then `clprobe check report.json --save-baseline FILE`");
  }
  const std::string text = short_baseline(std::move(report));
  if (file != "-") write_file(file, text);
  write_stdout(file == "-"
                   ? text
                   : written_note(file, "To hold the devices to it: clprobe check --baseline"));
  return ExitCode::ok;
}

ExitCode write_starter_policy(const CheckRequest& request) {
  const Output& output = request.output.report;
  if (!request.policy.empty() || !request.baseline.empty() || !request.output.junit.empty() ||
      request.fail_on || output.format) {
    throw UserError(
        "--init judges nothing, so it takes no --policy, --baseline, --fail-on, --junit or "
        "--format. It prints a policy, or writes it to -o FILE");
  }
  if (std::error_code ignored; std::filesystem::is_regular_file(path_of(output.file), ignored)) {
    throw UserError(fmt::format("{} exists, and --init replaces no file", output.file));
  }
  output.check();
  const auto [report, code] = report_to_record(request, "policy");
  if (code != ExitCode::ok) return code;
  const std::string text = without_workflow_commands(starter_policy(report));
  if (output.file.empty()) {
    write_stdout(text);
  } else {
    write_file(output.file, text);
    write_stdout(written_note(output.file, "Trim it, then run: clprobe check --policy"));
  }
  return ExitCode::ok;
}

ExitCode run_check(const CheckRequest& request) {
  if (!request.save_baseline.empty()) return write_baseline(request);
  if (request.init) return write_starter_policy(request);
  CheckInputs inputs = read_inputs(request);
  request.output.check();
  Report report = report_to_check(request, inputs);
  const GateResult result = judge_gate(report, std::move(inputs.terms));
  request.output.write(std::move(report), result);
  return interrupted() ? ExitCode::interrupted : result.exit_code();
}

}  // namespace

Command check_command() {
  const auto request = std::make_shared<CheckRequest>();
  const std::vector<Option> own{
      path_option("file", "A saved report or clinfo output to judge, in place of the live devices",
                  request->file),
      path_option("--policy", "What the project requires and waives, in TOML", request->policy),
      path_option("--baseline", "Accept this report's findings, and fail on what got worse",
                  request->baseline),
      path_option("--save-baseline", "Write a short baseline of the devices, and judge nothing",
                  request->save_baseline),
      {"--fail-on", "LEVEL",
       "Fail from this severity up, at any impact: note, warning or error (warning, at common "
       "impact)",
       [&level = request->fail_on](const std::string& name) {
         level = from_name<Severity>(lower_case(trim(name)));
         if (!level) throw UserError(fmt::format("'{}' is not note, warning or error", name));
       }},
      path_option("--junit", "Also write the checks as JUnit XML", request->output.junit),
      flag_option("--init", "Print a policy that the devices meet, to start from", request->init),
  };
  return {"check", "The CI gate: exit 1 on findings, unmet requirements or losses since a baseline",
          joined({own,
                  device_options(request->run),
                  driver_options(request->run),
                  probe_options(request->run),
                  request->output.report.options(),
                  {request->output.report.source_option()}}),
          [request] { return run_check(*request); }};
}

}  // namespace clprobe
