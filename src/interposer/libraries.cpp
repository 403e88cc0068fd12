// This library defines no OpenCL function, so a program finds the same ones with it as without it.
// When a library that defines them has been loaded, its symbol table is pointed at our hooks, each
// of which calls the function that it replaced. The dynamic linker then hands out the hooks, by its
// own rules, to every module and to dlsym.

#include "interposer/libraries.h"

#include <algorithm>
#include <bitset>
#include <cerrno>
#include <cstdint>
#include <string_view>

#include "interposer/loaded_object.h"
#include "interposer/recorder.h"

namespace clprobe::interposer {
namespace {

using Slots = std::bitset<libraries.size()>;

// A loader reaches these through their tables, so they need no hooks.
constinit std::array<const void*, 64> drivers_of_loaders{};
constinit std::size_t driver_count = 0;
constinit unsigned long long loads_seen = 0;

void note_unwatched_library() {
  if (Recorder* recorder = Recorder::current()) recorder->note_unwatched_library();
}

bool is_driver_of_loader(const LoadedObject& object) {
  return std::count(drivers_of_loaders.begin(), drivers_of_loaders.end(), object.id()) > 0;
}

// Where the object's symbols say that the function is; null if they lack it.
void* address_in(const LoadedObject& object, Function function) {
  const auto symbols = object.functions_named(kFunctionNames[static_cast<std::size_t>(function)]);
  return symbols.empty() ? nullptr : object.address_of(*symbols.front());
}

// Every library of any use has the first, or wraps the second.
constexpr std::array kTypicalFunctions{Function::clGetPlatformIDs,
                                       Function::clEnqueueNDRangeKernel};

bool defines_opencl(const LoadedObject& object) {
  return std::any_of(kTypicalFunctions.begin(), kTypicalFunctions.end(),
                     [&](Function function) { return address_in(object, function) != nullptr; });
}

// Python's wheels add a hash to the name.
bool has_name_of_loader(const LoadedObject& object) {
  return object.soname().starts_with("libOpenCL.") || object.soname().starts_with("libOpenCL-");
}

// Each driver has this one function for loaders. Some have the others too, and a program may link
// such a driver itself.
bool is_driver(const LoadedObject& object) {
  if (address_in(object, Function::clGetExtensionFunctionAddress) == nullptr) return false;
  const bool is_for_loader = active_call.library != nullptr && active_call.library->is_loader;
  return !defines_opencl(object) || (is_for_loader && !has_name_of_loader(object));
}

// The slot whose hooks it has, if any.
Slots slot_of(const LoadedObject& object) {
  Slots slots;
  for (const Function function : kTypicalFunctions) {
    void* address = address_in(object, function);
    for (std::size_t i = 0; address != nullptr && i < slots.size(); ++i) {
      if (address == hook_for(i, function)) slots.set(i);
    }
  }
  return slots;
}

// The modules that were loaded along with a library have its functions' own addresses already.
bool hook_references(const LoadedObject& object, std::size_t slot) {
  bool hooked_all = true;
  object.for_each_reference([&](const char* name, void** place) {
    if (name[0] != 'c' || name[1] != 'l') return;
    const auto index = static_cast<std::size_t>(
        std::find(kFunctionNames.begin(), kFunctionNames.end(), std::string_view(name)) -
        kFunctionNames.begin());
    if (index == kFunctionNames.size() || *place == nullptr) return;
    if (*place != libraries[slot].functions[index]) return;
    hooked_all &= object.write(*place, hook_for(slot, static_cast<Function>(index)));
  });
  return hooked_all;
}

bool hook(const LoadedObject& object, std::size_t slot) {
  HookedLibrary& library = libraries[slot];
  library.is_loader = has_name_of_loader(object);
  library.is_wrapper = false;
  bool hooked_all = true;
  for (std::size_t i = 0; i < kFunctionNames.size(); ++i) {
    const auto function = static_cast<Function>(i);
    library.functions[i] = address_in(object, function);
    for (LoadedObject::Symbol* symbol : object.functions_named(kFunctionNames[i])) {
      if (object.address_of(*symbol) == library.functions[i])
        hooked_all &= object.redirect(*symbol, hook_for(slot, function));
    }
  }
  for_each_loaded_object([&](const LoadedObject& other) {
    if (other.id() != object.id()) hooked_all &= hook_references(other, slot);
  });
  return hooked_all;
}

void hook_if_new(const LoadedObject& object, Slots& taken) {
  if (is_driver_of_loader(object) || slot_of(object).any()) return;
  const bool is_in_call = active_call.library != nullptr;
  if (is_driver(object)) {
    drivers_of_loaders[driver_count++ % drivers_of_loaders.size()] = object.id();
    if (!is_in_call) note_unwatched_library();  // the program has a loader linked into it
    return;
  }
  if (!defines_opencl(object)) return;
  std::size_t slot = 0;
  while (slot < taken.size() && taken[slot]) ++slot;
  if (slot < taken.size()) taken.set(slot);
  if (slot == taken.size() || !hook(object, slot)) note_unwatched_library();
}

// The dynamic linker holds its lock for as long as it is listing, so this runs on one thread.
int hook_if_any_was_loaded(dl_phdr_info* first, std::size_t /*size*/, void* /*data*/) {
  if (first->dlpi_adds == loads_seen) return 1;
  loads_seen = first->dlpi_adds;
  Slots taken;
  for_each_loaded_object([&](const LoadedObject& object) { taken |= slot_of(object); });
  for_each_loaded_object([&](const LoadedObject& object) { hook_if_new(object, taken); });
  return 1;
}

[[gnu::constructor]] void hook_new_libraries() {
  const int saved_errno = errno;
  dl_iterate_phdr(hook_if_any_was_loaded, nullptr);
  errno = saved_errno;
}

// A program that is built for gprof has a __gmon_start__ of its own, so ours is never called.
[[gnu::destructor]] void end_record() {
  for_each_loaded_object([](const LoadedObject& object) {
    if (defines_opencl(object) && slot_of(object).none() && !is_driver_of_loader(object))
      note_unwatched_library();
  });
  Recorder::note_exit();
}

}  // namespace
}  // namespace clprobe::interposer

// The C library's start-up code in each shared object calls this, if it is defined, between the
// object's relocation and its constructors.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" void __gmon_start__() { clprobe::interposer::hook_new_libraries(); }
