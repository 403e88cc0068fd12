// clang-format off
#include <windows.h>
#include <cfgmgr32.h>
#include <setupapi.h>
// clang-format on

#include <algorithm>
#include <memory>
#include <type_traits>

#include "drivers/icd.h"
#include "model/text.h"
#include "system/console.h"
#include "system/win32.h"

namespace clprobe {
namespace {

constexpr const char* kVendorsKey = R"(SOFTWARE\Khronos\OpenCL\Vendors)";
constexpr std::size_t kLongestRegistryText = 16384;

struct DeviceClass {
  const char* name;
  GUID id;
};

constexpr DeviceClass kDeviceClasses[] = {
    {"display adapter",
     {0x4d36e968, 0xe325, 0x11ce, {0xbf, 0xc1, 0x08, 0x00, 0x2b, 0xe1, 0x03, 0x18}}},
    {"software component",
     {0x5c4c3332, 0x344d, 0x483c, {0x87, 0x39, 0x25, 0x9e, 0x93, 0x4c, 0x9c, 0xc8}}}};

using RegistryKey = std::unique_ptr<std::remove_pointer_t<HKEY>, decltype(&RegCloseKey)>;

// Each value is named after a library, which is enabled if the value is the DWORD 0.
std::vector<Icd> vendor_icds() {
  HKEY opened = nullptr;
  if (RegOpenKeyExA(HKEY_LOCAL_MACHINE, kVendorsKey, 0, KEY_READ, &opened) != ERROR_SUCCESS)
    return {};
  const RegistryKey key(opened, RegCloseKey);
  std::vector<Icd> icds;
  std::wstring name(kLongestRegistryText, L'\0');
  for (DWORD index = 0;; ++index) {
    DWORD length = name.size();
    DWORD type = REG_NONE;
    DWORD disabled = 0;
    DWORD size = sizeof disabled;
    const LSTATUS status = RegEnumValueW(key.get(), index, name.data(), &length, nullptr, &type,
                                         reinterpret_cast<BYTE*>(&disabled), &size);
    if (status != ERROR_SUCCESS && status != ERROR_MORE_DATA) return icds;
    if (status == ERROR_SUCCESS && type == REG_DWORD && disabled == 0 && length > 0) {
      icds.push_back({win32::utf8(name.substr(0, length)), std::string("HKLM\\") + kVendorsKey});
    }
  }
}

// Of a list of strings, the loader takes the first.
std::string library_of(HDEVINFO devices, SP_DEVINFO_DATA& device) {
  HKEY opened =
      SetupDiOpenDevRegKey(devices, &device, DICS_FLAG_GLOBAL, 0, DIREG_DRV, KEY_QUERY_VALUE);
  if (opened == INVALID_HANDLE_VALUE) return "";
  const RegistryKey key(opened, RegCloseKey);
  std::wstring text(kLongestRegistryText, L'\0');
  DWORD size = text.size() * sizeof(wchar_t);
  const LSTATUS status =
      RegGetValueW(key.get(), nullptr, L"OpenCLDriverName", RRF_RT_REG_SZ | RRF_RT_REG_MULTI_SZ,
                   nullptr, text.data(), &size);
  return status == ERROR_SUCCESS ? win32::utf8(text.substr(0, text.find(L'\0'))) : "";
}

// Until then a new library would meet the old kernel driver, so the loader leaves it alone too.
bool awaits_restart(const SP_DEVINFO_DATA& device) {
  ULONG status = 0;
  ULONG problem = 0;
  CM_Get_DevNode_Status(&status, &problem, device.DevInst, 0);
  return (status & DN_NEED_RESTART) != 0 ||
         ((status & DN_HAS_PROBLEM) != 0 && problem == CM_PROB_NEED_RESTART);
}

// Only devices that are present count: the registry keeps the keys of cards long gone.
std::vector<Icd> device_icds(const DeviceClass& kind) {
  HDEVINFO found = SetupDiGetClassDevsW(&kind.id, nullptr, nullptr, DIGCF_PRESENT);
  if (found == INVALID_HANDLE_VALUE) return {};
  const std::unique_ptr<void, decltype(&SetupDiDestroyDeviceInfoList)> devices(
      found, SetupDiDestroyDeviceInfoList);
  std::vector<Icd> icds;
  SP_DEVINFO_DATA device{.cbSize = sizeof device};
  for (DWORD index = 0; SetupDiEnumDeviceInfo(found, index, &device) != 0; ++index) {
    const std::string library = library_of(found, device);
    if (library.empty()) continue;
    icds.push_back(awaits_restart(device)
                       ? Icd{"", library, "Windows must restart to finish installing it"}
                       : Icd{library, std::string("the registry key of a ") + kind.name});
  }
  return icds;
}

}  // namespace

std::vector<std::string> find_icd_files(bool /*with_vendor_path*/) { return {}; }

std::vector<Icd> find_icds(const std::vector<std::string>& /*files*/) {
  std::vector<Icd> icds;
  const auto add = [&](const Icd& icd) {
    const bool listed = std::any_of(icds.begin(), icds.end(), [&](const Icd& other) {
      return win32::same_name(win32::wide(other.library), win32::wide(icd.library));
    });
    if (!listed || icd.library.empty()) icds.push_back(icd);
  };
  for (const std::string& library :
       split(environment_variable("OCL_ICD_FILENAMES").value_or(""), ";")) {
    add({library, "OCL_ICD_FILENAMES"});
  }
  for (const DeviceClass& kind : kDeviceClasses) {
    for (const Icd& icd : device_icds(kind)) add(icd);
  }
  for (const Icd& icd : vendor_icds()) add(icd);
  return icds;
}

// No variable keeps the loader from the registry's drivers, so these routes go around it.
Route route_to(const std::string& library) { return {.request = {.direct = {library}}}; }

PairRoute::PairRoute(const std::string& first, const std::string& second)
    : route_(Route{.request = {.direct = {first, second}}}) {}

PairRoute::~PairRoute() = default;

}  // namespace clprobe
