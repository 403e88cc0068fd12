// The platform, its devices and their answers.

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <vector>

#include "liar.h"

namespace liar {
namespace {

struct Handle {
  const cl_icd_dispatch* calls;
  const Json* script;
};

cl_device_id device_with_context = nullptr;

Handle& the_platform() {
  static Handle platform{&our_calls(), &script()};
  return platform;
}

std::vector<Handle>& the_devices() {
  static std::vector<Handle> devices = [] {
    std::vector<Handle> made;
    for (const Json& device : script().at("devices")) made.push_back({&our_calls(), &device});
    const std::string counter = script().value("rotate", "");
    if (!counter.empty()) {
      std::ofstream(counter, std::ios::app) << '.';
      std::rotate(made.begin(),
                  made.begin() + static_cast<std::ptrdiff_t>(std::filesystem::file_size(counter) %
                                                             made.size()),
                  made.end());
    }
    std::erase_if(made, [](const Handle& device) {
      return std::filesystem::exists(device.script->value("gone_with", ""));
    });
    return made;
  }();
  return devices;
}

const Json& script_of(cl_device_id device) { return *reinterpret_cast<Handle*>(device)->script; }

cl_int CL_API_CALL platform_info(cl_platform_id /*platform*/, cl_uint code, std::size_t room,
                                 void* value, std::size_t* size) {
  return answer(script().at("info"), code, room, value, size, [code](auto... rest) {
    return real().calls.clGetPlatformInfo(real().platform, code, rest...);
  });
}

cl_int CL_API_CALL device_info(cl_device_id device, cl_uint code, std::size_t room, void* value,
                               std::size_t* size) {
  const cl_int status = answer(
      script_of(device).at("info"), code, room, value, size,
      [code](auto... rest) { return real().calls.clGetDeviceInfo(real().device, code, rest...); });
  if (status == CL_SUCCESS && code == CL_DEVICE_PLATFORM && value != nullptr) {
    *static_cast<Handle**>(value) = &the_platform();
  }
  return status;
}

cl_int CL_API_CALL device_ids(cl_platform_id /*platform*/, cl_device_type wanted, cl_uint room,
                              cl_device_id* ids, cl_uint* count) {
  if (const cl_int status = act(script().value("on_devices", Json())); status != CL_SUCCESS)
    return status;
  const std::string rival = script().value("rival", "");
  if (!rival.empty() && dlopen(rival.c_str(), RTLD_LAZY | RTLD_NOLOAD) != nullptr) {
    if (const cl_int status = act(script().at("on_rival")); status != CL_SUCCESS) return status;
  }
  cl_uint found = 0;
  for (Handle& handle : the_devices()) {
    auto* device = reinterpret_cast<cl_device_id>(&handle);
    cl_device_type type = 0;
    device_info(device, CL_DEVICE_TYPE, sizeof type, &type, nullptr);
    if ((type & wanted) == 0 || (type == CL_DEVICE_TYPE_CUSTOM && wanted == CL_DEVICE_TYPE_ALL))
      continue;
    if (ids != nullptr && found < room) ids[found] = device;
    ++found;
  }
  if (count != nullptr) *count = found;
  return found > 0 ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

cl_context CL_API_CALL create_context(const cl_context_properties* properties, cl_uint /*count*/,
                                      const cl_device_id* devices,
                                      void(CL_CALLBACK* /*notify*/)(const char*, const void*,
                                                                    std::size_t, void*),
                                      void* /*data*/, cl_int* status) {
  if (is_ours(devices[0])) device_with_context = devices[0];
  if (const cl_int refusal = act(opened_device().value("on_context", Json()));
      refusal != CL_SUCCESS) {
    if (status != nullptr) *status = refusal;
    return nullptr;
  }
  // The lock goes with the process.
  const std::string lock = opened_device().value("one_context", "");
  if (!lock.empty() && flock(creat(lock.c_str(), S_IRUSR | S_IWUSR), LOCK_EX | LOCK_NB) != 0) {
    if (status != nullptr) *status = CL_DEVICE_NOT_AVAILABLE;
    return nullptr;
  }
  const std::array<cl_context_properties, 3> real_properties{
      CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(real().platform), 0};
  return adopt(real().calls.clCreateContext(
      properties != nullptr ? real_properties.data() : nullptr, 1,
      is_ours(devices[0]) ? &real().device : devices, nullptr, nullptr, status));
}

cl_context CL_API_CALL create_context_from_type(const cl_context_properties* properties,
                                                cl_device_type type,
                                                void(CL_CALLBACK* notify)(const char*, const void*,
                                                                          std::size_t, void*),
                                                void* data, cl_int* status) {
  cl_device_id first = nullptr;
  const cl_int found = device_ids(
      nullptr, type == CL_DEVICE_TYPE_DEFAULT ? CL_DEVICE_TYPE_ALL : type, 1, &first, nullptr);
  if (found == CL_SUCCESS) return create_context(properties, 1, &first, notify, data, status);
  if (status != nullptr) *status = found;
  return nullptr;
}

cl_int CL_API_CALL platform_ids(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  if (const cl_int status = act(script().value("on_list", Json())); status != CL_SUCCESS)
    return status;
  if (platforms != nullptr && room > 0)
    platforms[0] = reinterpret_cast<cl_platform_id>(&the_platform());
  if (count != nullptr) *count = 1;
  return CL_SUCCESS;
}

std::vector<unsigned char> bytes_of(const Json& lie, std::size_t true_size) {
  if (lie.is_array()) return lie.get<std::vector<unsigned char>>();
  const auto number = lie.get<std::uint64_t>();
  std::vector<unsigned char> bytes(true_size == sizeof(cl_uint) ? true_size : sizeof number);
  std::memcpy(bytes.data(), &number, bytes.size());
  return bytes;
}

[[gnu::constructor]] void on_load() { act(script().value("on_load", Json())); }

}  // namespace

const Json& script() {
  static const Json parsed = [] {
    Dl_info self{};
    dladdr(reinterpret_cast<void*>(&script), &self);
    return Json::parse(std::ifstream(std::string(self.dli_fname) + ".json"));
  }();
  return parsed;
}

const Real& real() {
  static const Real found = [] {
    void* pocl = dlopen(script().value("behind", "libpocl.so.2").c_str(), RTLD_LAZY | RTLD_LOCAL);
    auto* lookup =
        reinterpret_cast<void* (*)(const char*)>(dlsym(pocl, "clGetExtensionFunctionAddress"));
    Real made;
    reinterpret_cast<cl_api_clGetPlatformIDs>(lookup("clIcdGetPlatformIDsKHR"))(1, &made.platform,
                                                                                nullptr);
    made.calls = **reinterpret_cast<cl_icd_dispatch**>(made.platform);
    made.calls.clGetDeviceIDs(made.platform, CL_DEVICE_TYPE_CPU, 1, &made.device, nullptr);
    return made;
  }();
  return found;
}

const cl_icd_dispatch& our_calls() {
  static const cl_icd_dispatch table = [] {
    cl_icd_dispatch calls = real().calls;
    calls.clGetPlatformInfo = platform_info;
    calls.clGetDeviceIDs = device_ids;
    calls.clGetDeviceInfo = device_info;
    calls.clCreateContext = create_context;
    calls.clCreateContextFromType = create_context_from_type;
    add_launch_calls(calls);
    forward_calls(calls);
    add_call_faults(calls);
    record_calls(calls);
    return calls;
  }();
  return table;
}

const Json& opened_device() { return script_of(device_with_context); }

cl_device_id opened_handle() { return device_with_context; }

cl_platform_id our_platform() { return reinterpret_cast<cl_platform_id>(&the_platform()); }

bool is_ours(cl_device_id device) {
  return std::ranges::any_of(
      the_devices(), [&](Handle& ours) { return reinterpret_cast<cl_device_id>(&ours) == device; });
}

cl_int act(const Json& cue) {
  if (cue.is_null()) return CL_SUCCESS;
  if (const std::string words = cue.value("say", ""); !words.empty()) {
    for (std::FILE* stream : {stdout, stderr}) {
      std::fputs(words.c_str(), stream);
      std::fflush(stream);
    }
  }
  const std::string action = cue.at("action");
  if (action == "crash") {
    std::signal(SIGSEGV, SIG_DFL);
    std::raise(SIGSEGV);
  }
  if (action == "replace-handler") std::signal(SIGFPE, [](int /*number*/) { _exit(1); });
  if (action == "kill") std::raise(SIGKILL);
  if (action == "stop") std::raise(SIGSTOP);
  if (action == "slow") usleep(cue.at("milliseconds").get<unsigned>() * 1000);
  if (action == "exit") _exit(0);
  if (action == "become-sleep") execlp("sleep", "sleep", "600", nullptr);
  if (action == "trespass") return trespass(cue);
  if (action == "garble") dprintf(3, "not a message\n");
  if (action == "fork-and-hang") static_cast<void>(fork() == 0);
  while (action == "hang" || action == "fork-and-hang") pause();
  for (std::atomic<bool> spinning = action == "spin"; spinning;) {
  }
  return action == "error" ? cue.value("code", CL_OUT_OF_RESOURCES) : CL_SUCCESS;
}

cl_int answer(const Json& answers, cl_uint code, std::size_t room, void* value, std::size_t* size,
              const std::function<cl_int(std::size_t, void*, std::size_t*)>& truth) {
  const auto lie = answers.find(std::to_string(code));
  if (lie == answers.end()) return truth(room, value, size);
  if (lie->is_object()) return act(*lie);
  std::size_t true_size = 0;
  truth(0, nullptr, &true_size);
  const std::vector<unsigned char> bytes = bytes_of(*lie, true_size);
  if (value != nullptr && room < bytes.size()) return CL_INVALID_VALUE;
  if (value != nullptr) std::copy(bytes.begin(), bytes.end(), static_cast<unsigned char*>(value));
  if (size != nullptr) *size = bytes.size();
  return CL_SUCCESS;
}

}  // namespace liar

extern "C" [[gnu::visibility("default")]] void* clGetExtensionFunctionAddress(const char* name) {
  if (std::strcmp(name, "clIcdGetPlatformIDsKHR") == 0)
    return reinterpret_cast<void*>(liar::platform_ids);
  return std::strcmp(name, "clGetPlatformInfo") == 0 ? reinterpret_cast<void*>(liar::platform_info)
                                                     : nullptr;
}
