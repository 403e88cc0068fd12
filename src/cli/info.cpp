#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <memory>

#include "audit/audit.h"
#include "catalog/properties.h"
#include "cli/command.h"
#include "cli/output.h"
#include "cli/run_options.h"
#include "model/text.h"
#include "render/findings_view.h"
#include "render/print.h"
#include "render/raw.h"

namespace clprobe {
namespace {

struct InfoArguments {
  RunOptions run;
  Output output;
  bool list = false;
  bool raw = false;
  std::vector<std::string> patterns;
  bool image_formats = false;

  bool is_for_scripts() const { return list || raw || !patterns.empty(); }
};

void require_property_pattern(const std::string& pattern) {
  if (trim(pattern).empty()) throw UserError("the property's name is empty");
  std::vector<std::string> names(kLoaderProperties.begin(), kLoaderProperties.end());
  for (const Scope scope : {Scope::platform, Scope::device}) {
    for (const PropertyInfo& info : property_table(scope)) names.emplace_back(info.name);
  }
  for (const PropertyAlias& alias : property_aliases()) names.emplace_back(alias.name);
  const auto matches = [&](const std::string& name) { return matches_property(name, pattern); };
  if (std::ranges::any_of(names, matches)) return;
  for (std::string& name : names) {
    name = lower_case(contains_ignoring_case(pattern, "cl_") ? name
                                                             : replace_all(name, "CL_DEVICE_", ""));
  }
  throw UserError(fmt::format("no property's name holds '{}'{}", pattern,
                              suggestion_clause(lower_case(pattern), names)));
}

std::vector<Option> info_options(InfoArguments& request) {
  return {
      flag_option("-l,--list", "Only the names of platforms and devices, as clinfo -l",
                  request.list),
      flag_option("--raw", "CL names and unscaled values, as clinfo --raw", request.raw),
      {"--prop", "NAME", "Only the properties with NAME in their CL name, as clinfo --prop",
       [&request](const std::string& pattern) {
         require_property_pattern(pattern);
         request.patterns.push_back(pattern);
       },
       true},
      flag_option("--image-formats", "Also list the image formats; this creates a context",
                  request.image_formats),
  };
}

void check_info_request(const InfoArguments& request) {
  if (request.list && !request.patterns.empty()) {
    throw UserError("--list prints no properties, so it cannot go with --prop");
  }
  const Output& output = request.output;
  if (request.is_for_scripts() && output.file.empty() &&
      output.format.value_or(Format::table) != Format::table) {
    throw UserError(fmt::format("--list, --raw and --prop print text, not {}; add -o FILE for both",
                                name_of(*output.format)));
  }
  output.check();
}

// Standard output belongs to the script, so what explains a missing device goes to stderr.
void explain_missing_devices(const Report& report) {
  const auto is_troubled = [](const Driver& driver) {
    return driver.status != DriverStatus::ok || driver.conflict;
  };
  if (report.devices().empty()) {
    std::fputs(print_terminal(no_device_view(report), screen_of(stderr)).c_str(), stderr);
  } else if (std::ranges::any_of(report.drivers, is_troubled)) {
    std::fputs("clprobe: a driver fails, or is hidden from applications; `clprobe info` says why\n",
               stderr);
  }
}

ExitCode run_info(const InfoArguments& request) {
  check_info_request(request);
  const Report report = take_inventory(request.run, request.image_formats);
  if (request.is_for_scripts()) {
    request.output.write(report, info_view, [&](const Report& shown) {
      return request.list ? render_device_list(shown, request.raw)
                          : render_raw(shown, request.patterns);
    });
    explain_missing_devices(report);
  } else {
    request.output.write(report, info_view);
  }
  return exit_code_of(report);
}

}  // namespace

Command info_command() {
  const auto request = std::make_shared<InfoArguments>();
  return {"info", "List every property and judge it, without running a kernel",
          joined({info_options(*request), device_options(request->run),
                  driver_options(request->run), request->output.options()}),
          [request] { return run_info(*request); }};
}

}  // namespace clprobe
