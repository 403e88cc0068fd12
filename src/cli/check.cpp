#include <fmt/core.h>

#include <filesystem>
#include <memory>

#include "audit/audit.h"
#include "cli/check_output.h"
#include "cli/paths.h"
#include "cli/run_options.h"
#include "gate/gate.h"
#include "gate/policy_text.h"
#include "import/load.h"
#include "model/selection.h"
#include "model/text.h"
#include "render/redact.h"
#include "render/redact_text.h"
#include "system/console.h"
#include "system/files.h"
#include "system/path.h"
#include "system/progress.h"

namespace clprobe {
namespace {

struct CheckRequest {
  std::string file;  // empty for the live devices
  std::string policy;
  std::string baseline;
  std::optional<Severity> fail_on;
  bool init = false;
  RunOptions run;
  CheckOutput output;
};

Report report_to_check(const CheckRequest& request) {
  if (request.file.empty()) return run_audit(request.run);
  const RunOptions& run = request.run;
  if (run !=
      RunOptions{
          .devices = run.devices, .probes = run.probes, .skip = run.skip, .beyond = run.beyond}) {
    log_warning("a file is judged as it is: options that steer probes have no effect on it");
  }
  Report report = load_report(request.file);
  select_devices(report, run.devices);
  narrow_probes(report, run);
  // Whoever reads the result as a baseline must know what it leaves out.
  if (!run.probes.empty()) report.options.probes = run.probes;
  report.options.skip.insert(report.options.skip.end(), run.skip.begin(), run.skip.end());
  return report;
}

GateTerms terms_of(const CheckRequest& request) {
  GateTerms terms{.fail_on = request.fail_on.value_or(Severity::warning),
                  .asked = request.run,
                  .today = std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now()),
                  .redact = TextRedactor(local_identity())};
  if (!request.policy.empty()) {
    terms.policy = parse_policy(read_text(request.policy), input_name(request.policy));
  }
  if (request.baseline.empty()) return terms;
  terms.baseline = load_report(request.baseline);
  if (terms.baseline->devices().empty()) {
    throw UserError(fmt::format("{}: the baseline has no device, so nothing could be found lost",
                                input_name(request.baseline)));
  }
  return terms;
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
  const Report report = report_to_check(request);
  if (const ExitCode code = exit_code_of(report); code != ExitCode::ok) {
    log_warning(code == ExitCode::no_device
                    ? "no device to write a policy for; `clprobe info` tells why"
                    : "interrupted; no policy was written");
    return code;
  }
  const std::string text = starter_policy(output.keep_identifiers ? report : redacted(report));
  if (output.file.empty()) {
    write_stdout(text);
  } else {
    write_file(output.file, text);
    write_stdout(fmt::format("Wrote {0}. Trim it, then run: clprobe check --policy {0}\n",
                             printable(output.file)));
  }
  return ExitCode::ok;
}

ExitCode run_check(const CheckRequest& request) {
  require_separate({request.file, request.policy, request.baseline},
                   {request.output.report.file, request.output.junit});
  if (request.init) return write_starter_policy(request);
  GateTerms terms = terms_of(request);
  request.output.check();
  Report report = report_to_check(request);
  const GateResult result = judge_gate(report, std::move(terms));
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
      {"--fail-on", "LEVEL",
       "Fail on findings from this severity up: note, warning (default) or error",
       [&level = request->fail_on](const std::string& name) {
         level = from_name<Severity>(lower_case(trim(name)));
         if (!level) throw UserError(fmt::format("'{}' is not note, warning or error", name));
       }},
      path_option("--junit", "Also write the checks as JUnit XML", request->output.junit),
      flag_option("--init", "Print a policy that the devices meet, to start from", request->init),
  };
  return {"check", "The CI gate: exit 1 on findings, unmet requirements or losses since a baseline",
          joined({own, device_options(request->run), driver_options(request->run),
                  probe_options(request->run), request->output.report.options()}),
          [request] { return run_check(*request); }};
}

}  // namespace clprobe
