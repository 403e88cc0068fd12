#include "watch/watch.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <memory>
#include <optional>

#include "audit/audit.h"
#include "cli/command.h"
#include "cli/guarded_output.h"
#include "cli/output.h"
#include "cli/run_options.h"
#include "import/json_input.h"
#include "import/load.h"
#include "model/lists.h"
#include "model/selection.h"
#include "model/text.h"
#include "model/units.h"
#include "recording/archive.h"
#include "recording/soundness.h"
#include "replay/replay.h"
#include "system/claims.h"
#include "system/path.h"
#include "system/progress.h"
#include "watch/saved_launches.h"

namespace clprobe {
namespace {

struct WatchRequest {
  WatchJob job;
  std::string report;
  std::string record;
  bool replays = false;
  std::optional<std::uint64_t> record_size;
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

// Whether the file is absent or empty, or is an earlier report.
bool is_replaceable(const std::string& file) {
  constexpr std::uintmax_t kLargestOldReport = 256 * kMiB;
  std::error_code absent;
  const std::uintmax_t size = std::filesystem::file_size(path_of(file), absent);
  if (absent || size == 0) return true;
  std::ifstream in(path_of(file));
  std::string text(std::min<std::uintmax_t>(size, kLargestOldReport), '\0');
  in.read(text.data(), static_cast<std::streamsize>(text.size()));
  return is_printed_watch_view(text) || is_report_json(text);
}

// The command reads what its words name, and may read any other file.
void claim_command(const std::vector<std::string>& words, const std::string& output) {
  for (const std::string& word : words) claim_inputs_named_in(word);
  if (!is_replaceable(output)) {
    throw UserError(
        fmt::format("will not write {}: it is no report, and the command may read it", output));
  }
}

Option record_size_option(std::optional<std::uint64_t>& size) {
  return {"--record-size", "SIZE", "The most of the program's data to save (1GiB)",
          [&size](const std::string& text) {
            size = parse_size(text);
            if (size.value_or(0) == 0 || *size > kLargestRecording) {
              throw UserError(fmt::format("'{}' is not a size such as 4GiB, of at most {}", text,
                                          exact_bytes(kLargestRecording)));
            }
          }};
}

void prepare_recording(WatchRequest& request) {
  if (request.record.empty() && !request.replays) {
    if (request.record_size) throw UserError("--record-size needs --record or --replay");
    return;
  }
  if (!request.record.empty()) claim_recording(request.record);
  request.job.record_size = request.record_size.value_or(kDefaultRecordSize);
}

void write_recording(const WatchedLaunches& launches, const std::string& path) {
  pack_recording(launches.recording, launches.contents, path);
  const std::string summary = "\n" + recording_summary(launches.recording, path);
  std::fputs(without_workflow_commands(summary).c_str(), stderr);
}

// The code is the user's own, which has just run unconfined.
void add_replay(const WatchRequest& request, WatchResult& result) {
  const auto& [recording, contents, folder] = result.launches.value();
  Report replayed = replay(recording, contents, {.trusted = true}, request.job.options).report;
  replayed.replay->file = request.record;
  result.report.replay = std::move(replayed.replay);
  result.report = finish_report(std::move(result.report));
}

ExitCode run_watch(WatchRequest& request) {
  if (request.job.command.empty())
    throw UserError("watch needs a command after --, as in: clprobe watch -- python3 app.py");
  claim_command(request.job.command, request.output.file);
  request.output.check();
  prepare_recording(request);
  read_watch_inputs(request);
  request.job.with_source = request.output.keep_source;

  const GuardedOutput report_file(request.output.file);
  const GuardedOutput record_file(request.record);
  WatchResult result = run_watched(request.job);
  const std::array asked_for{request.output.file, request.record};
  request.output.file = report_file.safe_path();
  request.record = record_file.safe_path();
  // One output that cannot be written must not cost the other, nor the command's own status.
  bool has_written = asked_for == std::array{request.output.file, request.record};
  const auto write = [&](const auto& output) {
    try {
      output();
    } catch (const UserError& error) {
      log_warning(printable(error.what()));
      has_written = false;
    }
  };
  if (!request.replays) write([&] { request.output.write(result.report, watch_and_replay_view); });
  if (!request.record.empty()) write([&] { write_recording(*result.launches, request.record); });
  if (request.replays) {
    write([&] { add_replay(request, result); });
    write([&] { request.output.write(result.report, watch_and_replay_view); });
  }
  result.launches.reset();
  if (!result.end.is_clean()) end_like(result.end);
  return has_written ? ExitCode::ok : ExitCode::usage;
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
      path_option("--record", "Save launches, with their source and data, in this zip for replay",
                  request->record),
      flag_option("--replay",
                  "Record, then say which kernel gives wrong results, and whose fault it is",
                  request->replays),
      record_size_option(request->record_size),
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
