#include "drivers/shortage.h"

#include <CL/cl.h>
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "drivers/survey.h"
#include "model/text.h"
#include "model/units.h"
#include "system/console.h"
#include "system/files.h"
#include "system/resources.h"

namespace clprobe {
namespace {

// More than the files of the largest program that a probe builds.
constexpr std::uint64_t kRoomForABuild = 32 * kMiB;

bool mentions(const std::string& text, std::initializer_list<const char*> signs) {
  return std::ranges::any_of(
      signs, [&](const char* sign) { return text.find(sign) != std::string::npos; });
}

bool speaks_of_shortage(const std::string& text) {
  return mentions(
      text, {"bad_alloc", "LLVM ERROR: out of memory", "Cannot allocate memory",
             "No space left on device", "Resource temporarily unavailable", "Disk quota exceeded",
             "Read-only file system", "memory allocation of", "failed to map segment",
             "cannot map zero-fill pages", "Too many open files"});
}

// A compiler that names a line of the source has answered, whatever words it quotes from there.
bool blames_the_source(const std::string& log) {
  return std::ranges::any_of(split(log, "\n"), [](const std::string& line) {
    const std::vector<std::string> parts = split(replace_all(line, ", line ", ":"), ":()");
    const auto is_number = [](const std::string& part) { return parse_number(part).has_value(); };
    return mentions(line, {"error"}) && !mentions(line, {"fatal error"}) &&
           std::ranges::any_of(parts, is_number);
  });
}

// What keeps every process short, as a clause; empty if nothing does.
std::string process_caps() {
  std::vector<std::string> caps;
  if (const auto bytes = process_memory_cap()) caps.push_back(scaled_bytes(*bytes));
  if (const auto files = tight_open_files_cap())
    caps.push_back(fmt::format("{} open files", *files));
  return caps.empty() ? "" : "each process is limited to " + join(caps, " and ");
}

// Where drivers keep their caches and their compilers' files.
std::vector<std::string> scratch_folders() {
  std::vector<std::string> folders;
  for (const char* name : {"POCL_CACHE_DIR", "MESA_SHADER_CACHE_DIR", "CUDA_CACHE_PATH",
                           "XDG_CACHE_HOME", "HOME", "LOCALAPPDATA"}) {
    const std::string folder = environment_variable(name).value_or("");
    if (!folder.empty()) folders.push_back(folder);
  }
  std::error_code error;
  const std::filesystem::path temporary = std::filesystem::temp_directory_path(error);
  if (!error) folders.push_back(temporary.string());
  return folders;
}

// On a full disk, Mesa dies of SIGBUS in its cache and PoCL fails each build without a cause.
bool could_be_a_full_disk(const Failure& failure) {
  return failure.kind == FailureKind::crash ||
         (failure.call == "clBuildProgram" && !mentions(failure.log, {"error"}));
}

// What went wrong that a lack of memory could explain; empty if nothing did. Clears it.
std::string take_trouble(Survey& survey) {
  Driver& driver = survey.driver;
  if (driver.status == DriverStatus::crash ||
      (driver.status == DriverStatus::load_failed && speaks_of_shortage(driver.detail))) {
    driver.status = DriverStatus::ok;
    return driver.detail;
  }
  if (driver.status == DriverStatus::ok && survey.platforms.empty() && !survey.gap)
    return driver.detail;
  if (std::exchange(driver.conflict, std::nullopt)) return "it failed beside the other drivers";
  for (Platform& platform : survey.platforms) {
    if (!platform.devices.empty() || platform.failed_queries.empty()) continue;
    return describe(std::exchange(platform.failed_queries, {}).back().failure);
  }
  return "";
}

}  // namespace

std::optional<std::string> shortage_behind(const Failure& failure) {
  if (failure.call == "clBuildProgram" && blames_the_source(failure.log)) return std::nullopt;
  if (tight_open_files_cap() && failure.kind != FailureKind::wrong_data)
    return fmt::format("{}, and {}", process_caps(), describe(failure));
  if (speaks_of_shortage(failure.log)) return "the machine ran short: " + tail(failure.log, 200);
  if (!could_be_a_full_disk(failure)) return std::nullopt;
  for (const std::string& folder : scratch_folders()) {
    if (is_full(folder, kRoomForABuild))
      return fmt::format("the disk that holds {} is full, and {}", folder, describe(failure));
  }
  return std::nullopt;
}

bool is_memory_refusal(const Failure& failure, std::uint64_t bytes) {
  constexpr std::uint64_t kMuchOfADevice = 16 * kMiB;
  if (failure.kind != FailureKind::error) return false;
  const bool says_resources =
      failure.code == CL_OUT_OF_RESOURCES || failure.code == CL_OUT_OF_HOST_MEMORY;
  return failure.code == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
         (says_resources && bytes > kMuchOfADevice);
}

bool host_is_short() { return !process_caps().empty() || available_host_memory() < kGiB; }

void excuse_capped_drivers(std::vector<Survey>& surveys) {
  const std::string caps = process_caps();
  if (caps.empty()) return;
  for (Survey& survey : surveys) {
    const std::string trouble = take_trouble(survey);
    if (trouble.empty()) continue;
    survey.gap = fmt::format("{} may have lacked {}, since {}: {}. Lift the limit to find out.",
                             survey.driver.library, process_memory_cap() ? "memory" : "files", caps,
                             trouble);
  }
}

}  // namespace clprobe
