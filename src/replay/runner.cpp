#include "replay/runner.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <variant>

#include "model/lists.h"
#include "model/text.h"
#include "system/console.h"
#include "system/path.h"
#include "system/progress.h"

namespace clprobe {
namespace {

std::string text_of(const Properties& properties, const char* name) {
  return std::string(trim(properties.text(name).value_or("")));
}

// "22.3.6" and "3.1+debian" become "22.3" and "3.1".
std::string short_version(const std::string& version) {
  const std::size_t start = version.find_first_of("0123456789");
  if (start == std::string::npos) return "";
  std::vector<std::string> parts =
      split(version.substr(start, version.find_first_not_of("0123456789.", start) - start), ".");
  parts.resize(std::min<std::size_t>(parts.size(), 2));
  return join(parts, ".");
}

bool is_build_call(const std::string& call) {
  return call == "clBuildProgram" || call == "clCompileProgram" || call == "clLinkProgram";
}

bool is_complete(const MemoryFiles& files, const SavedLaunch& launch) {
  for (std::size_t i = 0; i < files.size(); ++i) {
    std::error_code absent;
    if (std::filesystem::file_size(path_of(files[i]), absent) != launch.memory[i].size)
      return false;
  }
  return true;
}

}  // namespace

bool Implementation::is_same_as(const Implementation& other) const {
  return name == other.name &&
         std::ranges::all_of(std::array{"CL_DEVICE_NAME", "CL_DRIVER_VERSION"}, [&](auto query) {
           return text_of(properties.properties, query) ==
                  text_of(other.properties.properties, query);
         });
}

Implementation implementation_of(const SavedDevice& device) {
  std::string platform = text_of(device.platform, "CL_PLATFORM_NAME");
  if (platform == "Portable Computing Language") platform = "PoCL";
  if (platform == "rusticl") platform = "Rusticl";
  if (platform.empty()) platform = "an unnamed driver";
  const std::string version = short_version(text_of(device.properties, "CL_DRIVER_VERSION"));
  // "Mesa" and "Mesa/X.org" are one maker.
  std::vector<std::string> maker =
      split(lower_case(text_of(device.platform, "CL_PLATFORM_VENDOR")), " /(,");
  std::erase(maker, "the");
  return {std::string(trim(platform.substr(0, 100) + " " + version)),
          maker.empty() ? "" : maker.front(), device};
}

LaunchRequest with_options(LaunchRequest request, std::string_view options) {
  for (Program& unit : request.build.units) unit.options.append(" ").append(options);
  return request;
}

SavedBuild without_options(SavedBuild build, const std::vector<std::string>& prefixes) {
  const auto remove = [&](std::string& options) {
    options.insert(0, " ");
    for (const std::string& prefix : prefixes) {
      for (std::size_t at = 0; (at = options.find(" " + prefix)) != std::string::npos;)
        options.erase(at, options.find(' ', at + 1) - at);
    }
    options = std::string(trim(options));
  };
  for (Program& unit : build.units) remove(unit.options);
  if (build.link_options) remove(*build.link_options);
  return build;
}

// Nothing is launched past a reported limit.
std::string Runner::why_unfit_for(const LaunchRequest& request) const {
  if (!target_.skip_reason.empty()) return target_.skip_reason;
  if (target_.card.stopped) return "its card was stopped after a fault";
  const Properties& device = target_.device.properties;
  const SavedLaunch& launch = request.launch;
  for (const SavedMemory& memory : launch.memory) {
    if (memory.image && device.flag("CL_DEVICE_IMAGE_SUPPORT") != true) return "it has no images";
    if (memory.size > device.number("CL_DEVICE_MAX_MEM_ALLOC_SIZE"))
      return "it cannot allocate that much";
  }
  if (memory_bytes_of(launch) > target_.memory_budget)
    return "the launch is over its memory budget";
  std::uint64_t local_bytes = 0;
  for (const SavedArgument& argument : launch.arguments)
    local_bytes += argument.kind == SavedKind::local ? argument.size : 0;
  if (local_bytes > device.number("CL_DEVICE_LOCAL_MEM_SIZE"))
    return "it has too little local memory";
  if (work_items_in(launch.local) > device.number("CL_DEVICE_MAX_WORK_GROUP_SIZE"))
    return "its work-groups are too small";
  if (!request.build.units.at(0).spirv.empty() && text_of(device, "CL_DEVICE_IL_VERSION").empty())
    return "it does not take SPIR-V";
  return "";
}

LaunchResult Runner::run(LaunchRequest request) {
  if (interrupted()) return {.reason = "the run was interrupted"};
  if (std::string reason = why_unfit_for(request); !reason.empty()) return {.reason = reason};
  static std::atomic<std::uint64_t> runs = 0;
  request.outputs += fmt::format("/{}", ++runs);
  LaunchResult result = run_as_given(request);
  // Many programs ask for a later OpenCL C than their kernels need.
  const SavedBuild plainer = without_options(request.build, {"-cl-std="});
  if (!result.build_refused || plainer == without_options(request.build, {})) return result;
  request.build = plainer;
  return run_as_given(request);
}

Outcome Runner::build(const Program& program) {
  if (Outcome opened = session_.open(); !opened.passed()) return opened;
  const auto reply = session_.run({program});
  const Loss* loss = std::get_if<Loss>(&reply);
  return loss != nullptr ? loss->outcome : std::get<Outcome>(reply);
}

LaunchResult Runner::run_as_given(const LaunchRequest& request) {
  const std::string label = fmt::format("{}, launch {}, on {}", request.launch.kernel,
                                        request.launch.number, implementation_.name);
  log_step(label + ": running");
  if (const Outcome opened = session_.open(); !opened.passed()) return {.reason = describe(opened)};
  const auto reply = session_.ask<Outcome>(request, {"reading the launch"});
  const Loss* loss = std::get_if<Loss>(&reply);
  const Outcome& outcome = loss != nullptr ? loss->outcome : std::get<Outcome>(reply);
  log_step(fmt::format("{}: {}", label, describe(outcome)));
  if (outcome.passed()) {
    MemoryFiles files;
    for (std::size_t i = 0; i < request.launch.memory.size(); ++i)
      files.push_back(output_file(request.outputs, i));
    if (outcome.times.empty() || !is_complete(files, request.launch))
      return {.reason = "its worker left no results"};
    return {.outputs = std::move(files),
            .seconds = outcome.times[0].wall_seconds,
            .private_bytes =
                outcome.kernels.empty() ? 0 : outcome.kernels[0].private_bytes.value_or(0)};
  }
  if (!outcome.failure) return {.reason = describe(outcome)};

  Failure failure = *outcome.failure;
  if (failure.kind == FailureKind::error && is_build_call(failure.call)) {
    log_step(failure.log);
    return {.reason = "its compiler refuses the program", .build_refused = true};
  }
  session_.close();
  failure.log.clear();  // it may quote the source, or be what the kernel printed
  LaunchResult result{.reason = describe(failure), .was_busy = loss != nullptr && loss->was_busy};
  // A launch that faults on a GPU shows as an error from the wait.
  if (loss != nullptr ? loss->on_device : failure.in_event || failure.call == "clFinish") {
    result.death = failure;
    if (needs_caution(target_.device.properties)) target_.card.stopped = true;
  }
  return result;
}

}  // namespace clprobe
