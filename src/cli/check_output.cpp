#include "cli/check_output.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "catalog/properties.h"
#include "model/text.h"
#include "render/gate_table.h"
#include "render/github.h"
#include "render/junit.h"
#include "render/redact_text.h"
#include "system/console.h"
#include "system/files.h"

namespace clprobe {
namespace {

bool on_github() { return environment_variable("GITHUB_ACTIONS") == "true"; }

// Appended, since the step's other commands write there too.
void append_job_summary(std::string_view text) {
  const auto path = environment_variable("GITHUB_STEP_SUMMARY");
  if (!on_github() || !path) return;
  std::FILE* file = open_file(*path, "ab");
  const bool written =
      file != nullptr && std::fwrite(text.data(), 1, text.size(), file) == text.size();
  if (file == nullptr || std::fclose(file) != 0 || !written) {
    throw UserError(fmt::format("cannot write the job summary {}: {}", *path,
                                std::generic_category().message(errno)));
  }
}

void redact_result(GateResult& result, const Report& report) {
  TextRedactor redact(local_identity());
  for (const Device* device : report.devices()) {
    for (const auto& [name, value] : device->properties.all()) {
      const auto text = device->properties.text(name);
      const PropertyInfo* info = find_property(name);
      if (text && info != nullptr && info->has(kIdentifying)) redact.add_secret(*text);
    }
  }
  for (GateCheck& check : result.checks) {
    for (std::string* text : {&check.device_name, &check.subject, &check.message, &check.advice,
                              &check.reason, &check.waiver}) {
      *text = redact(*text);
    }
  }
}

// For Markdown and HTML, which show a report's remarks at the top.
void remark_on_verdict(Report& report, const GateResult& result) {
  report.remarks.push_back(gate_headline(result));
  for (const GateCheck& check : result.checks) {
    if (!check.blocks()) continue;
    report.remarks.push_back(fmt::format("{}: {} on {}. {}", name_of(check.status), check.title(),
                                         check.place(), check.message));
  }
}

}  // namespace

void CheckOutput::check() const {
  report.check();
  if (!junit.empty()) check_writable(junit);
  append_job_summary("");
}

void CheckOutput::write(Report judged, GateResult result) const {
  if (!report.keep_identifiers) redact_result(result, judged);
  if (!junit.empty()) write_file(junit, render_junit(result));
  append_job_summary(render_job_summary(result));

  const std::string annotations = on_github() ? render_annotations(result) : "";
  const auto table = [&](const Report& /*report*/, const Style& style) {
    const std::string text = render_gate(result, style);
    return on_github() ? without_workflow_commands(text) : text;
  };
  if (report.format ? report.format == Format::json : lower_case(report.file).ends_with(".json")) {
    judged.gate = result;
  } else {
    remark_on_verdict(judged, result);
  }
  if (report.file.empty() && report.format.value_or(Format::table) != Format::table) {
    // Standard output holds a document, and the log must still say why the job failed.
    report.write(judged, table);
    std::fputs((annotations + table(judged, {wants_colour(stderr)})).c_str(), stderr);
  } else {
    write_stdout(annotations);
    report.write(judged, table);
  }
}

}  // namespace clprobe
