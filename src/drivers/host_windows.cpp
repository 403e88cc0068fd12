#include <fmt/format.h>

#include "drivers/host.h"
#include "system/win32.h"

namespace clprobe {

// GetVersionEx answers with the version that the executable was made for.
std::string host_os() {
  OSVERSIONINFOW version{.dwOSVersionInfoSize = sizeof version};
  win32::function_in<LONG WINAPI(OSVERSIONINFOW*)>(L"ntdll.dll", "RtlGetVersion")(&version);
  const auto wine = win32::wine_version();
  return fmt::format("Windows {}.{}.{}{}", version.dwMajorVersion, version.dwMinorVersion,
                     version.dwBuildNumber, wine ? fmt::format(" {}{})", kWineMark, *wine) : "");
}

// That of this executable, and so of the drivers that it can load.
std::string host_architecture() {
  SYSTEM_INFO system{};
  GetSystemInfo(&system);
  switch (system.wProcessorArchitecture) {
    case PROCESSOR_ARCHITECTURE_AMD64:
      return "x86_64";
    case PROCESSOR_ARCHITECTURE_ARM64:
      return "aarch64";
    default:
      return "";
  }
}

std::vector<std::string> host_environment() {
  std::vector<std::string> entries;
  for (const std::wstring& entry : win32::environment()) entries.push_back(win32::utf8(entry));
  return entries;
}

// No file stands between a user and a GPU.
std::vector<DeviceNode> gpu_device_nodes(const std::string& /*dev_folder*/) { return {}; }

}  // namespace clprobe
