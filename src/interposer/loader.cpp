// A program that links its loader reaches our functions because this library is preloaded. One that
// opens the loader itself reaches them through our dlsym.

#include "interposer/loader.h"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <atomic>
#include <string>
#include <string_view>
#include <vector>

#include "interposer/recorder.h"

namespace clprobe::interposer {
namespace {

#if defined(__x86_64__)
constexpr const char* kDlsymVersion = "GLIBC_2.2.5";
#elif defined(__aarch64__)
constexpr const char* kDlsymVersion = "GLIBC_2.17";
#else
constexpr const char* kDlsymVersion = "GLIBC_2.34";
#endif

using Dlsym = void* (*)(void*, const char*) noexcept;  // or no call of it is a tail call

std::atomic<Dlsym> libc_dlsym;
std::atomic<void*> loader;
std::array<std::atomic<void*>, kFunctionNames.size()> real_functions;

Dlsym real_dlsym() {
  if (libc_dlsym == nullptr)
    libc_dlsym = reinterpret_cast<Dlsym>(dlvsym(RTLD_NEXT, "dlsym", kDlsymVersion));
  return libc_dlsym;
}

// A search that fails must not leave an error for the program's dlerror().
void* find_symbol(void* library, const char* name) {
  void* found = real_dlsym()(library, name);
  if (found == nullptr) dlerror();
  return found;
}

// Takes the library that holds the function for the loader, unless there is one already. It then
// stays loaded, since our pointers lead into it.
void adopt_library_of(void* function) {
  Dl_info info{};
  if (loader != nullptr || dladdr(function, &info) == 0) return;
  void* library = dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  if (library == nullptr) return;
  void* none = nullptr;
  if (find_symbol(library, "clEnqueueNDRangeKernel") == nullptr ||
      !loader.compare_exchange_strong(none, library)) {
    dlclose(library);
  }
}

// A Python module, for one, brings its loader into a scope of its own.
void adopt_private_loader() {
  std::vector<std::string> names;
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t /*size*/, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(library->dlpi_name);
        return 0;
      },
      &names);
  for (const std::string& name : names) {
    void* library = name.empty() ? nullptr : dlopen(name.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (library == nullptr) continue;
    void* found = find_symbol(library, "clGetPlatformIDs");
    if (found != our_function(Function::clGetPlatformIDs)) adopt_library_of(found);
    dlclose(library);
    if (loader != nullptr) return;
  }
}

[[gnu::noinline]] void* resolve(Function function) {
  const auto index = static_cast<std::size_t>(function);
  void* found = find_symbol(RTLD_NEXT, kFunctionNames[index]);
  if (found != nullptr) {
    adopt_library_of(found);
  } else {
    if (loader == nullptr) adopt_private_loader();
    if (loader != nullptr) found = find_symbol(loader, kFunctionNames[index]);
  }
  return real_functions[index] = found;
}

// Loaders look for these in each driver.
bool is_asked_of_drivers(std::string_view name) {
  return name == "clGetPlatformInfo" || name.starts_with("clGetExtensionFunctionAddress");
}

[[gnu::noinline]] void* look_up(void* library, const char* name, Function function) {
  void* found = real_dlsym()(library, name);
  if (found == nullptr) return nullptr;
  void* ours = our_function(function);
  if (found == ours)
    return real_function(function) != nullptr ? ours : real_dlsym()(RTLD_NEXT, name);
  if (!is_asked_of_drivers(name)) adopt_library_of(found);
  if (loader != nullptr && found == real_function(function)) return ours;
  if (function == Function::clEnqueueNDRangeKernel) {
    if (Recorder* recorder = Recorder::current()) recorder->note_other_loader();
  }
  return found;
}

// Past the last function, if it is none of them.
[[gnu::noinline]] std::size_t index_of(std::string_view name) {
  return std::find(kFunctionNames.begin(), kFunctionNames.end(), name) - kFunctionNames.begin();
}

}  // namespace

void* real_function(Function function) {
  void* known = real_functions[static_cast<std::size_t>(function)].load(std::memory_order_acquire);
  return known != nullptr ? known : resolve(function);
}

}  // namespace clprobe::interposer

// The real dlsym finds its caller's scope by its return address, so it must be reached by a tail
// call. Sanitizers come here before libc works, so other names get no call into it.
extern "C" void* dlsym(void* __restrict handle, const char* __restrict name) noexcept {
  using namespace clprobe::interposer;
  if (handle != RTLD_NEXT && name[0] == 'c' && name[1] == 'l' && name[2] >= 'A' && name[2] <= 'Z') {
    const std::size_t index = index_of(name);
    if (index < kFunctionNames.size()) return look_up(handle, name, static_cast<Function>(index));
  }
  return real_dlsym()(handle, name);
}
