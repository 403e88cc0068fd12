#include "watch/watch.h"

#include <fmt/format.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <memory>

#include "cli/command.h"
#include "cli/output.h"
#include "cli/run_options.h"
#include "import/json_document.h"
#include "import/load.h"
#include "model/lists.h"
#include "model/selection.h"
#include "model/text.h"
#include "system/claims.h"
#include "system/path.h"
#include "system/progress.h"

namespace clprobe {
namespace {

struct WatchRequest {
  WatchJob job;
  std::string report;
  std::vector<std::string> others;
  RunOptions choice;  // of the others' devices
  Output output{.on_stderr = true};
};

// Every file is read before the command runs.
void read_watch_inputs(WatchRequest& request) {
  if (!request.report.empty()) request.job.audit = load_report(request.report);
  if (request.others.empty() && !request.choice.devices.empty())
    throw UserError("-d chooses among the devices of --for; the command chooses its own");
  for (const std::string& file : request.others) {
    Report report = load_report(file);
    select_devices(report, request.choice.devices);
    if (report.devices().empty()) {
      throw UserError(fmt::format("{} has no device{}", input_name(file),
                                  report.unselected.empty() ? "" : " that -d names"));
    }
    request.job.others.push_back({input_name(file), std::move(report)});
  }
}

// Whether the file is absent or empty, or may be an earlier report.
bool is_replaceable(const std::string& file) {
  std::error_code absent;
  const std::uintmax_t size = std::filesystem::file_size(path_of(file), absent);
  if (absent || size == 0) return true;
  const std::string extension = lower_case(path_of(file).extension().string());
  if (extension == ".json") {
    std::ifstream in(path_of(file));
    return read_json_document(std::string(std::istreambuf_iterator<char>(in), {})).is_report;
  }
  constexpr std::array kOfText{"", ".txt", ".log", ".out", ".md", ".markdown", ".html", ".htm"};
  return contains(kOfText, extension);
}

// The command reads what its words name, and may read any other file.
void claim_command(const std::vector<std::string>& words, const std::string& output) {
  for (const std::string& word : words) claim_inputs_named_in(word);
  if (!is_replaceable(output)) {
    throw UserError(
        fmt::format("will not write {}: it is no report, and the command may read it", output));
  }
}

ExitCode run_watch(WatchRequest& request) {
  if (request.job.command.empty())
    throw UserError("watch needs a command after --, as in: clprobe watch -- python3 app.py");
  claim_command(request.job.command, request.output.file);
  request.output.check();
  read_watch_inputs(request);
  request.job.with_source = request.output.keep_source;

  const auto [report, end] = run_watched(request.job);
  try {
    request.output.write(report, watch_view);
  } catch (const UserError& error) {
    if (end.is_clean()) throw;
    log_warning(printable(error.what()));
  }
  if (!end.is_clean()) end_like(end);
  return ExitCode::ok;
}

}  // namespace

Command watch_command() {
  const auto request = std::make_shared<WatchRequest>();
  WatchJob& job = request->job;
  std::vector<Option> own{
      list_option("--for", "FILE", "Also hold its needs against the devices of a paste or a report",
                  request->others),
      path_option("--report", "Use the limits that this saved audit found to work",
                  request->report),
      flag_option("--sync", "Wait after each launch, to pin a late fault on its kernel", job.sync),
      request->output.source_option(),
  };
  std::vector<Option> devices = device_options(request->choice);
  devices.front().help = "Only this device of --for: P:D, a type such as gpu, or part of a name";
  return {"watch", "Run the command after --, say what it needs of OpenCL, and explain its crash",
          joined({own,
                  devices,
                  driver_options(job.options),
                  request->output.options(),
                  {request->output.full_option()}}),
          [request] { return run_watch(*request); }, &job.command};
}

}  // namespace clprobe
