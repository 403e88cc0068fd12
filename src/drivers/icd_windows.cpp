// clang-format off
#include <windows.h>
#include <cfgmgr32.h>
#include <setupapi.h>
// clang-format on

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <type_traits>

#include "drivers/icd.h"
#include "model/text.h"
#include "system/console.h"
#include "system/win32.h"

namespace clprobe {
namespace {

constexpr const char* kVendorsKey = R"(SOFTWARE\Khronos\OpenCL\Vendors)";
constexpr std::size_t kLongestRegistryText = 16384;

constexpr const char* kElevated = "the loader ignores OCL_ICD_FILENAMES when run as administrator";

struct DeviceClass {
  const char* name;
  GUID id;
};

constexpr DeviceClass kDisplayAdapters{
    "display adapter",
    {0x4d36e968, 0xe325, 0x11ce, {0xbf, 0xc1, 0x08, 0x00, 0x2b, 0xe1, 0x03, 0x18}}};
constexpr DeviceClass kSoftwareComponents{
    "software component",
    {0x5c4c3332, 0x344d, 0x483c, {0x87, 0x39, 0x25, 0x9e, 0x93, 0x4c, 0x9c, 0xc8}}};

struct PresentDevice {
  DEVINST node = 0;
  std::optional<DEVINST> parent;
  bool is_started = false;
  bool awaits_restart = false;
  Icd icd;  // without a library if its key names none
};

using RegistryKey = std::unique_ptr<std::remove_pointer_t<HKEY>, decltype(&RegCloseKey)>;

// Each value is named after a library, which is enabled if the value is the DWORD 0.
std::vector<Icd> vendor_icds() {
  HKEY opened = nullptr;
  if (RegOpenKeyExA(HKEY_LOCAL_MACHINE, kVendorsKey, 0, KEY_READ, &opened) != ERROR_SUCCESS)
    return {};
  const RegistryKey key(opened, RegCloseKey);
  std::vector<Icd> icds;
  std::wstring name(kLongestRegistryText, L'\0');
  std::string error;
  for (DWORD index = 0;; ++index) {
    DWORD length = name.size();
    DWORD type = REG_NONE;
    DWORD disabled = 0;
    DWORD size = sizeof disabled;
    const LSTATUS status = RegEnumValueW(key.get(), index, name.data(), &length, nullptr, &type,
                                         reinterpret_cast<BYTE*>(&disabled), &size);
    if (status != ERROR_SUCCESS && status != ERROR_MORE_DATA) return icds;
    if (status == ERROR_MORE_DATA) {
      error = "the loader stops at an earlier value of its registry key, which is no DWORD";
    } else if (type == REG_DWORD && disabled == 0 && length > 0) {
      icds.push_back(
          {win32::utf8(name.substr(0, length)), std::string("HKLM\\") + kVendorsKey, error});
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

// The registry also keeps the keys of cards long gone.
std::vector<PresentDevice> present_devices(const DeviceClass& kind) {
  HDEVINFO found = SetupDiGetClassDevsW(&kind.id, nullptr, nullptr, DIGCF_PRESENT);
  if (found == INVALID_HANDLE_VALUE) return {};
  const std::unique_ptr<void, decltype(&SetupDiDestroyDeviceInfoList)> list(
      found, SetupDiDestroyDeviceInfoList);
  std::vector<PresentDevice> devices;
  SP_DEVINFO_DATA data{.cbSize = sizeof data};
  for (DWORD index = 0; SetupDiEnumDeviceInfo(found, index, &data) != 0; ++index) {
    PresentDevice& device = devices.emplace_back();
    device.node = data.DevInst;
    if (DEVINST parent = 0; CM_Get_Parent(&parent, device.node, 0) == CR_SUCCESS)
      device.parent = parent;
    ULONG status = 0;
    ULONG problem = 0;
    CM_Get_DevNode_Status(&status, &problem, device.node, 0);
    device.is_started = (status & DN_STARTED) != 0;
    device.awaits_restart = (status & DN_NEED_RESTART) != 0 ||
                            ((status & DN_HAS_PROBLEM) != 0 && problem == CM_PROB_NEED_RESTART);
    device.icd = {library_of(found, data), std::string("the registry key of a ") + kind.name};
  }
  return devices;
}

// Until the restart, a new library would meet the old kernel driver.
Icd icd_unless_pending(const PresentDevice& device) {
  if (!device.awaits_restart) return device.icd;
  return {"", device.icd.library, "Windows must restart to finish installing it"};
}

// The loader asks the graphics kernel (DXGK) for the keys of the adapters that run. Only if that
// gives it no driver does it take each adapter's key, or else that of one of its components.
std::vector<Icd> adapter_icds() {
  const std::vector<PresentDevice> adapters = present_devices(kDisplayAdapters);
  std::vector<Icd> icds;
  for (const PresentDevice& adapter : adapters) {
    if (adapter.is_started && !adapter.icd.library.empty()) icds.push_back(adapter.icd);
  }
  if (!icds.empty()) return icds;

  const std::vector<PresentDevice> components = present_devices(kSoftwareComponents);
  for (const PresentDevice& adapter : adapters) {
    const auto component =
        std::find_if(components.begin(), components.end(), [&](const PresentDevice& each) {
          return each.parent == adapter.node && !each.icd.library.empty();
        });
    if (!adapter.icd.library.empty()) {
      icds.push_back(icd_unless_pending(adapter));
    } else if (component != components.end() && !adapter.awaits_restart) {
      icds.push_back(icd_unless_pending(*component));
    }
  }
  return icds;
}

// Whether this process runs above the medium integrity level of an ordinary user's.
bool is_elevated() {
  HANDLE opened = nullptr;
  if (OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &opened) == 0) return false;
  const win32::Handle token(opened);
  struct {
    TOKEN_MANDATORY_LABEL level;
    std::array<BYTE, SECURITY_MAX_SID_SIZE> room;
  } answer{};
  DWORD size = 0;
  if (GetTokenInformation(opened, TokenIntegrityLevel, &answer, sizeof answer, &size) == 0)
    return false;
  PSID level = answer.level.Label.Sid;
  return *GetSidSubAuthority(level, *GetSidSubAuthorityCount(level) - 1) >
         SECURITY_MANDATORY_MEDIUM_RID;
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
    add({library, "OCL_ICD_FILENAMES", is_elevated() ? kElevated : ""});
  }
  for (const Icd& icd : adapter_icds()) add(icd);
  for (const Icd& icd : vendor_icds()) add(icd);
  return icds;
}

// No variable keeps the loader from the registry's drivers, so these routes go around it.
Route route_to(const std::string& library) { return {.request = {.direct = {library}}}; }

PairRoute::PairRoute(const std::string& first, const std::string& second)
    : route_(Route{.request = {.direct = {first, second}}}) {}

}  // namespace clprobe
