// A Windows ICD that forwards to the first platform of Wine's OpenCL.dll, and fails on cue. Its
// script is a JSON file named after it; windows_machine.py describes and writes it.

#include <CL/cl_icd.h>
#include <fmt/format.h>
#include <windows.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <string>
#include <thread>

#include "worker/dispatch.h"

extern "C" IMAGE_DOS_HEADER __ImageBase;

namespace {

struct Platform {
  const cl_icd_dispatch* calls;
};

cl_icd_dispatch wine_calls{};
cl_icd_dispatch our_calls{};
const cl_icd_dispatch no_calls{};
Platform our_platform{&our_calls};
cl_platform_id wine_platform = nullptr;
std::size_t local_bytes = 0;
cl_uint first_word = 0;

std::filesystem::path file_of(HMODULE module) {
  std::wstring name(MAX_PATH, L'\0');
  name.resize(GetModuleFileNameW(module, name.data(), MAX_PATH));
  return name;
}

const nlohmann::json& script() {
  static const auto json = nlohmann::json::parse(
      std::ifstream(file_of(reinterpret_cast<HMODULE>(&__ImageBase)) += ".json"));
  return json;
}

template <class Function>
Function* function_in(HMODULE module, const char* name) {
  return reinterpret_cast<Function*>(reinterpret_cast<void*>(GetProcAddress(module, name)));
}

// Through another C runtime than clprobe's, as a real driver does, and without a flush.
void print(const std::string& line) {
  function_in<int(const char*)>(LoadLibraryA("ucrtbase.dll"), "puts")(line.c_str());
}

void start_lasting_child() {
  STARTUPINFOW startup{.cb = sizeof startup};
  PROCESS_INFORMATION child{};
  CreateProcessW(file_of(nullptr).c_str(), nullptr, nullptr, nullptr, FALSE, CREATE_SUSPENDED,
                 nullptr, nullptr, &startup, &child);
}

void obey(const char* moment) {
  if (!script().contains(moment)) return;
  const nlohmann::json& cue = script()[moment];
  if (cue.contains("above") && local_bytes <= cue["above"]) return;
  if (cue.contains("rival") && GetModuleHandleA(cue.value("rival", "").c_str()) == nullptr) return;
  for (const auto& [key, stream] :
       {std::pair{"say", STD_OUTPUT_HANDLE}, {"cry", STD_ERROR_HANDLE}}) {
    const std::string text = cue.value(key, "");
    DWORD written = 0;
    WriteFile(GetStdHandle(stream), text.data(), text.size(), &written, nullptr);
  }

  const std::string action = cue["action"];
  const auto crash = [] {
    volatile int* volatile nowhere = nullptr;
    *nowhere = 1;
  };
  if (action == "crash") crash();
  if (action == "crash-in-thread") std::thread(crash).join();
  if (action == "exit") ExitProcess(cue["code"]);
  if (action == "kill") TerminateProcess(GetCurrentProcess(), 1);
  if (action == "print")
    print(fmt::format("clprobe {} and {:x}", first_word, first_word ^ 0xffffU));
  if (action == "misprint") print("something else");
  if (action == "spin") {
    for (;;) GetTickCount();
  }
  if (action == "hang") {
    start_lasting_child();
    std::ofstream("hanging").flush();
    Sleep(INFINITE);
  }
}

cl_int CL_API_CALL platform_info(cl_platform_id /*platform*/, cl_uint code, std::size_t room,
                                 void* value, std::size_t* size) {
  if (code != CL_PLATFORM_NAME && code != CL_PLATFORM_EXTENSIONS) {
    return wine_calls.clGetPlatformInfo(wine_platform, code, room, value, size);
  }
  const std::string text = code == CL_PLATFORM_NAME ? script().value("name", "") : "cl_khr_icd";
  if (size != nullptr) *size = text.size() + 1;
  if (value == nullptr) return CL_SUCCESS;
  if (room <= text.size()) return CL_INVALID_VALUE;
  std::memcpy(value, text.c_str(), text.size() + 1);
  return CL_SUCCESS;
}

// Each call that Wine exports goes in its slot.
void find_wines_calls() {
  const HMODULE wine = LoadLibraryA(R"(C:\windows\system32\opencl.dll)");
  const auto* base = reinterpret_cast<const char*>(wine);
  const auto* headers = reinterpret_cast<const IMAGE_NT_HEADERS*>(
      base + reinterpret_cast<const IMAGE_DOS_HEADER*>(base)->e_lfanew);
  const auto* exports = reinterpret_cast<const IMAGE_EXPORT_DIRECTORY*>(
      base + headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_EXPORT].VirtualAddress);
  for (DWORD i = 0; i < exports->NumberOfNames; ++i) {
    const char* name = base + reinterpret_cast<const DWORD*>(base + exports->AddressOfNames)[i];
    if (const auto slot = clprobe::dispatch_slot(name)) {
      reinterpret_cast<void**>(&wine_calls)[*slot] = function_in<void>(wine, name);
    }
  }
}

void set_up() {
  find_wines_calls();
  wine_calls.clGetPlatformIDs(1, &wine_platform, nullptr);
  if (script().value("by_name", false)) our_platform.calls = &no_calls;
  our_calls = wine_calls;
  our_calls.clGetPlatformInfo = platform_info;
  our_calls.clGetDeviceIDs = [](cl_platform_id, auto... rest) {
    return wine_calls.clGetDeviceIDs(wine_platform, rest...);
  };
  our_calls.clCreateContext = [](const cl_context_properties*, auto... rest) {
    return wine_calls.clCreateContext(nullptr, rest...);
  };
  our_calls.clGetExtensionFunctionAddressForPlatform = nullptr;
  our_calls.clSetKernelArg = [](cl_kernel kernel, cl_uint index, std::size_t size,
                                const void* value) {
    if (value == nullptr) local_bytes = size;
    if (value != nullptr && index == 0 && size == sizeof first_word) {
      std::memcpy(&first_word, value, size);
    }
    return wine_calls.clSetKernelArg(kernel, index, size, value);
  };
  our_calls.clEnqueueNDRangeKernel = [](auto... arguments) {
    obey("on_launch");
    return wine_calls.clEnqueueNDRangeKernel(arguments...);
  };
}

cl_int CL_API_CALL list_platforms(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  obey("on_list");
  if (wine_platform == nullptr) set_up();
  if (count != nullptr) *count = 1;
  if (room > 0) platforms[0] = reinterpret_cast<cl_platform_id>(&our_platform);
  return CL_SUCCESS;
}

void* CL_API_CALL call_by_name(cl_platform_id /*platform*/, const char* name) {
  const auto slot = clprobe::dispatch_slot(name);
  return slot ? reinterpret_cast<void**>(&our_calls)[*slot] : nullptr;
}

}  // namespace

extern "C" void* CL_API_CALL clGetExtensionFunctionAddress(const char* name) {
  const std::string_view wanted = name;
  if (wanted == "clIcdGetPlatformIDsKHR") return reinterpret_cast<void*>(list_platforms);
  if (wanted == "clIcdGetFunctionAddressForPlatformKHR" && script().value("by_name", false)) {
    return reinterpret_cast<void*>(call_by_name);
  }
  return nullptr;
}
