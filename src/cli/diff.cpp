#include "compare/diff.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>

#include "cli/output.h"
#include "cli/run_options.h"
#include "import/load.h"
#include "model/json_codec.h"
#include "model/selection.h"
#include "redact/redact.h"
#include "render/diff_view.h"
#include "rules/rules.h"
#include "system/path.h"

namespace clprobe {
namespace {

constexpr std::size_t kMostComparedDevices = 64;

struct DiffRequest {
  std::vector<std::string> paths;
  bool fleet = false;
  bool devices = false;
  RunOptions run;
  Output output;
  Identity identity;
};

// One side is usually redacted already, so both must be.
Report comparable_report(const std::string& path, const DiffRequest& request) {
  Report report = load_report(path);
  select_devices(report, request.run.devices);
  report = redacted(std::move(report), request.identity);
  apply_rules(report);
  return report;
}

// The JSON has no "schema_version", so that it cannot be taken for a report.
void write_comparison(const Output& output, const char* view_name, const auto& comparison,
                      const std::function<doc::Document(Detail)>& view) {
  output.write([&](Format format, bool on_terminal) {
    if (format != Format::json) return output.text_of(view, format, on_terminal);
    JsonOut document{{"diff_version", 1}, {"view", view_name}};
    document.update(encode(comparison));
    return json_file_text(document);
  });
}

ExitCode run_pair(const DiffRequest& request) {
  const Report before = comparable_report(request.paths[0], request);
  const Report after = comparable_report(request.paths[1], request);
  ReportDiff diff = diff_reports(before, after);
  const bool no_device = before.devices().empty() && after.devices().empty();
  if (no_device) diff.remarks.emplace_back("Neither report has a device to compare.");
  write_comparison(request.output, "pair", diff,
                   [&](Detail detail) { return diff_view(diff, detail); });
  if (no_device) return ExitCode::no_device;
  return diff.matters ? ExitCode::failed : ExitCode::ok;
}

bool is_folder(const std::string& path) {
  std::error_code ignored;
  return path != "-" && std::filesystem::is_directory(path_of(path), ignored);
}

// Every file under `path` but the hidden ones. What cannot be listed is kept, to fail when read.
void list_reports(const std::filesystem::path& path, std::vector<std::string>& files) {
  std::error_code error;
  std::vector<std::filesystem::path> entries;
  for (std::filesystem::directory_iterator entry(path, error), end; !error && entry != end;
       entry.increment(error)) {
    if (!entry->path().filename().string().starts_with('.')) entries.push_back(entry->path());
  }
  if (error) files.push_back(path.string());
  std::sort(entries.begin(), entries.end());
  for (const std::filesystem::path& entry : entries) {
    if (is_folder(entry.string()) && !std::filesystem::is_symlink(entry, error)) {
      list_reports(entry, files);
    } else {
      files.push_back(entry.string());
    }
  }
}

// A report holds no host name, so its file names the machine: by its stem, where that is enough.
std::vector<std::string> machine_names(const std::vector<std::string>& files) {
  std::vector<std::string> names;
  std::map<std::string, std::size_t> uses;
  for (const std::string& file : files) {
    ++uses[names.emplace_back(path_of(input_name(file)).stem().string())];
  }
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (uses[names[i]] > 1 || names[i].empty()) names[i] = files[i];
  }
  return names;
}

std::vector<std::string> input_files(const DiffRequest& request) {
  std::vector<std::string> files;
  for (const std::string& path : request.paths) {
    const std::size_t known = files.size();
    if (is_folder(path)) {
      list_reports(path_of(path), files);
    } else {
      files.push_back(path);
    }
    if (files.size() == known) throw UserError(fmt::format("{} holds no file", path));
  }
  return files;
}

ExitCode run_devices(const DiffRequest& request) {
  const std::vector<std::string> files = input_files(request);
  const std::vector<std::string> names = machine_names(files);
  std::vector<std::pair<std::string, Report>> reports;
  std::size_t count = 0;
  for (std::size_t i = 0; i < files.size(); ++i) {
    count += reports.emplace_back(names[i], comparable_report(files[i], request))
                 .second.devices()
                 .size();
    if (count > kMostComparedDevices) {
      throw UserError(
          fmt::format("--devices compares up to {} devices; choose some with -d, or use --fleet",
                      kMostComparedDevices));
    }
  }
  if (count == 1) throw UserError("--devices needs at least two devices, and there is only one");
  const DeviceComparison comparison = compare_devices(reports);
  write_comparison(request.output, "devices", comparison,
                   [&](Detail detail) { return devices_view(comparison, detail); });
  if (count == 0) return ExitCode::no_device;
  return comparison.matters ? ExitCode::failed : ExitCode::ok;
}

ExitCode run_fleet(const DiffRequest& request) {
  const std::vector<std::string> files = input_files(request);
  FleetSurvey survey;
  const std::vector<std::string> machines = machine_names(files);
  for (std::size_t i = 0; i < files.size(); ++i) {
    try {
      survey.add(machines[i], comparable_report(files[i], request));
    } catch (const UserError& error) {
      survey.add_unreadable(machines[i], error.what());
    }
  }
  const Fleet fleet = std::move(survey).finish();
  write_comparison(request.output, "fleet", fleet,
                   [&](Detail detail) { return fleet_view(fleet, detail); });
  if (const std::size_t count = fleet.unreadable.size(); count > 0) {
    throw UserError(fleet.unreadable.front().message +
                    (count > 1 ? fmt::format("\n{} more files are unreadable", count - 1) : ""));
  }
  if (fleet.groups.empty()) return ExitCode::no_device;
  return fleet.matters ? ExitCode::failed : ExitCode::ok;
}

ExitCode run_diff(DiffRequest& request) {
  const std::vector<std::string>& paths = request.paths;
  if (request.devices && request.fleet)
    throw UserError("--devices and --fleet are two views: choose one");
  request.output.check();
  request.identity = local_identity();
  if (request.devices) return run_devices(request);
  if (request.fleet || paths.size() > 2 || std::ranges::any_of(paths, is_folder)) {
    return run_fleet(request);
  }
  if (paths.size() == 2) return run_pair(request);
  throw UserError(
      fmt::format("{} is not a folder, and diff needs a folder or at least two files; --devices "
                  "compares the devices of one file",
                  paths[0]));
}

}  // namespace

Command diff_command() {
  const auto request = std::make_shared<DiffRequest>();
  Option files =
      list_option("files", "FILE", "Two reports or clinfo outputs; more, or a folder, for a fleet",
                  request->paths);
  files.required = true;
  std::vector<Option> output = request->output.options();
  std::erase_if(output, [](const Option& option) { return option.names == "--keep-identifiers"; });
  output.push_back(request->output.full_option());
  return {
      "diff", "What differs between two reports, between devices, or across a fleet",
      joined({{files,
               flag_option("--fleet", "The fleet view, even for one or two files", request->fleet),
               flag_option("--devices", "Any devices side by side, from one file or several",
                           request->devices)},
              device_options(request->run),
              output}),
      [request] { return run_diff(*request); }};
}

}  // namespace clprobe
