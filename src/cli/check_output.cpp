#include "cli/check_output.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <optional>
#include <system_error>

#include "redact/redact.h"
#include "render/gate_formats.h"
#include "render/print.h"
#include "system/claims.h"
#include "system/console.h"
#include "system/files.h"

namespace clprobe {
namespace {

bool on_github() { return environment_variable("GITHUB_ACTIONS") == "true"; }

std::optional<std::string> job_summary_file() {
  return on_github() ? environment_variable("GITHUB_STEP_SUMMARY") : std::nullopt;
}

// Appended, since the step's other commands write there too.
void append_job_summary(std::string_view text) {
  const auto path = job_summary_file();
  if (!path) return;
  std::FILE* file = open_file(*path, "ab");
  const bool written =
      file != nullptr && std::fwrite(text.data(), 1, text.size(), file) == text.size();
  if (file == nullptr || std::fclose(file) != 0 || !written) {
    throw UserError(fmt::format("cannot write the job summary {}: {}", *path,
                                std::generic_category().message(errno)));
  }
}

}  // namespace

void CheckOutput::check() const {
  report.check();
  if (!junit.empty()) claim_output(junit);
  if (const auto summary = job_summary_file()) claim_log(*summary);
  append_job_summary("");
}

void CheckOutput::write(Report judged, GateResult result) const {
  judged.gate = std::move(result);
  if (!report.keep_identifiers) judged = redacted(std::move(judged));
  const GateResult for_files = report.keep_source ? *judged.gate : *without_source(judged).gate;
  if (!junit.empty()) write_file(junit, render_junit(for_files));
  append_job_summary(render_job_summary(for_files));

  const std::string annotations = on_github() ? render_annotations(*judged.gate) : "";
  if (report.prints_table()) write_stdout(annotations);
  report.write(judged, gate_view);
  if (report.prints_table()) return;
  // Standard output holds a document, and the log must still say why the job failed.
  const std::string table = print_terminal(gate_view(judged, Detail::brief), screen_of(stderr));
  std::fputs((annotations + table).c_str(), stderr);
}

}  // namespace clprobe
