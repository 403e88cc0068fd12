#include "drivers/shortage.h"

#include <fmt/core.h>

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
  return std::any_of(signs.begin(), signs.end(),
                     [&](const char* sign) { return text.find(sign) != std::string::npos; });
}

bool speaks_of_shortage(const std::string& text) {
  return mentions(text, {"bad_alloc", "LLVM ERROR: out of memory", "Cannot allocate memory",
                         "No space left on device", "Resource temporarily unavailable",
                         "Disk quota exceeded", "Read-only file system", "memory allocation of",
                         "failed to map segment", "cannot map zero-fill pages"});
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
  if (speaks_of_shortage(failure.log)) return "the machine ran short: " + tail(failure.log, 200);
  if (!could_be_a_full_disk(failure)) return std::nullopt;
  for (const std::string& folder : scratch_folders()) {
    if (is_full(folder, kRoomForABuild))
      return fmt::format("the disk that holds {} is full, and {}", folder, describe(failure));
  }
  return std::nullopt;
}

void excuse_capped_drivers(std::vector<Survey>& surveys) {
  const std::optional<std::uint64_t> cap = process_memory_cap();
  if (!cap) return;
  for (Survey& survey : surveys) {
    const std::string trouble = take_trouble(survey);
    if (trouble.empty()) continue;
    survey.gap = fmt::format(
        "{} may have lacked memory, since each process is limited to {}: {}. Lift the limit to "
        "find out.",
        survey.driver.library, scaled_bytes(*cap), trouble);
  }
}

}  // namespace clprobe
