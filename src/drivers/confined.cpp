#include "drivers/confined.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string_view>
#include <system_error>

#include "catalog/variables.h"
#include "drivers/host.h"
#include "model/lists.h"
#include "model/text.h"
#include "system/console.h"
#include "system/path.h"

namespace clprobe {
namespace {

// Programs and libraries, and what describes the hardware. Most of /etc and /proc is left out.
constexpr std::string_view kSystemFiles =
    "/bin /lib /lib32 /lib64 /usr/bin /usr/include /usr/lib /usr/lib32 /usr/lib64 /usr/libexec "
    "/usr/share /usr/local/include /usr/local/lib /usr/local/lib64 /usr/local/share /nix/store "
    "/etc/OpenCL /etc/drirc /etc/ld.so.cache /etc/localtime /etc/os-release "
    "/proc/cpuinfo /proc/devices /proc/driver /proc/filesystems /proc/meminfo /proc/modules "
    "/proc/stat /proc/sys/vm /sys/bus /sys/class /sys/dev /sys/devices /sys/fs/cgroup "
    "/sys/kernel/mm /sys/module /dev/random /dev/urandom";

constexpr std::string_view kCommonDevices = "/dev/null /dev/zero /dev/nvidia-uvm-tools";

// Besides those that steer drivers. The last two are for builds with sanitizers.
constexpr std::string_view kHarmlessVariables = "PATH LANG LC_ALL ASAN_OPTIONS UBSAN_OPTIONS";

std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> entries;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    entries.push_back(entry->path());
  }
  return entries;
}

// For a folder that may hold the user's own files too.
std::vector<std::string> shared_libraries_in(const std::filesystem::path& folder) {
  std::vector<std::string> libraries;
  for (const std::filesystem::path& entry : entries_of(folder)) {
    std::error_code ignored;
    const bool is_library = (entry.filename().string() + ".").find(".so.") != std::string::npos;
    if (is_library && std::filesystem::is_regular_file(entry, ignored))
      libraries.push_back(entry.string());
  }
  return libraries;
}

// Those in which the dynamic linker looks for a library that is named without a path.
std::vector<std::string> library_folders(const std::vector<std::string>& users_own) {
  std::vector<std::string> folders = users_own;
  std::vector<std::filesystem::path> lists = entries_of("/etc/ld.so.conf.d");
  lists.emplace_back("/etc/ld.so.conf");
  for (const std::filesystem::path& list : lists) {
    std::ifstream in(list);
    for (std::string line; std::getline(in, line);) {
      if (line.starts_with('/')) add_new(folders, std::string(trim(line)));
    }
  }
  return folders;
}

DriverFiles files_for(const std::string& library, const std::vector<std::string>& library_path) {
  DriverFiles files{split(kSystemFiles), split(kCommonDevices)};
  append(files.devices, transformed(gpu_device_nodes(), &DeviceNode::path));
  const std::string home = environment_variable("HOME").value_or("/");
  const bool is_bare = library.find('/') == std::string::npos;
  if (!is_bare) append(files.readable, installation_of(library, home));
  for (const std::string& folder : library_folders(library_path)) {
    const auto is_inside = [&](const std::string& system) {
      return (folder + "/").starts_with(system + "/");
    };
    if (std::ranges::any_of(split(kSystemFiles), is_inside)) continue;
    append(files.readable, shared_libraries_in(path_of(folder)));
    if (is_bare) append(files.readable, installation_of(folder + "/" + library, home));
  }
  return files;
}

}  // namespace

std::vector<std::string> installation_of(const std::string& library, const std::string& home) {
  std::error_code error;
  const std::filesystem::path file = std::filesystem::canonical(path_of(library), error);
  if (error || !std::filesystem::is_regular_file(file, error)) return {};
  const std::string real_home = std::filesystem::weakly_canonical(path_of(home), error).string();

  // A driver is in its prefix's folder of libraries, or one folder further down.
  for (const std::filesystem::path& folder :
       {file.parent_path(), file.parent_path().parent_path()}) {
    const bool holds_home = (real_home + "/").starts_with(folder.string() + "/");
    if (holds_home || (folder.filename() != "lib" && folder.filename() != "lib64")) continue;
    const std::filesystem::path prefix = folder.parent_path();
    // The prefix may be a home or ~/.local, whose `bin` and `share` are the user's own.
    std::vector<std::string> parts{folder.filename().string(), "share/pocl", "include/oclgrind"};
    if (std::filesystem::exists(prefix / "conda-meta", error))
      append(parts, split("bin libexec x86_64-conda-linux-gnu aarch64-conda-linux-gnu"));
    return transformed(parts, [&](const std::string& part) { return (prefix / part).string(); });
  }
  std::vector<std::string> libraries = shared_libraries_in(file.parent_path());
  add_new(libraries, file.string());
  return libraries;
}

EnvironmentChanges confined_environment(const Route& route, const Confinement& confinement) {
  // The worker moves to the scratch folder, where a relative path would lose its meaning.
  std::vector<std::string> library_path;
  for (const std::string& folder : split(environment_variable("LD_LIBRARY_PATH").value_or(""), ":"))
    library_path.push_back(std::filesystem::absolute(path_of(folder)).string());

  // Of two values for a variable, the earlier one here stays.
  EnvironmentChanges changes =
      confining_variables(confinement, files_for(route.request.library, library_path));
  changes.insert(route.environment.begin(), route.environment.end());
  if (!library_path.empty()) changes.emplace("LD_LIBRARY_PATH", join(library_path, ":"));
  for (const std::string& entry : host_environment()) {
    const std::string name = entry.substr(0, entry.find('='));
    const bool steers_driver = variable_effect(name) && !name.ends_with("CACHE_DIR");
    if (!steers_driver && !contains(split(kHarmlessVariables), name))
      changes.emplace(name, std::nullopt);
  }
  return changes;
}

}  // namespace clprobe
