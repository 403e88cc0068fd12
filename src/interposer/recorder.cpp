#include "interposer/recorder.h"

#include <CL/cl_ext.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "interposer/queries.h"
#include "interposer/saver.h"

namespace clprobe::interposer {
namespace {

// Enough to find the device in clprobe's own inventory, or to judge by if it is not there.
constexpr std::array<cl_uint, 3> kPlatformQueries{CL_PLATFORM_NAME, CL_PLATFORM_VENDOR,
                                                  CL_PLATFORM_VERSION};
constexpr cl_uint kDeviceQueries[] = {CL_DEVICE_NAME,
                                      CL_DEVICE_VENDOR,
                                      CL_DEVICE_TYPE,
                                      CL_DEVICE_VERSION,
                                      CL_DRIVER_VERSION,
                                      CL_DEVICE_PROFILE,
                                      CL_DEVICE_EXTENSIONS,
                                      CL_DEVICE_ADDRESS_BITS,
                                      CL_DEVICE_ENDIAN_LITTLE,
                                      CL_DEVICE_OPENCL_C_VERSION,
                                      CL_DEVICE_SINGLE_FP_CONFIG,
                                      CL_DEVICE_DOUBLE_FP_CONFIG,
                                      CL_DEVICE_GLOBAL_MEM_SIZE,
                                      CL_DEVICE_MAX_MEM_ALLOC_SIZE,
                                      CL_DEVICE_LOCAL_MEM_SIZE,
                                      CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE,
                                      CL_DEVICE_MAX_CONSTANT_ARGS,
                                      CL_DEVICE_MAX_PARAMETER_SIZE,
                                      CL_DEVICE_MAX_WORK_GROUP_SIZE,
                                      CL_DEVICE_MAX_WORK_ITEM_SIZES};

// How the names start of the extensions' functions that launch kernels or allocate memory.
constexpr std::array kExtensionsWithNeeds{
    "clCommandNDRangeKernel", "clDeviceMemAlloc", "clHostMemAlloc",
    "clSharedMemAlloc",       "clSVMAlloc",       "clCreateBuffer"};

constexpr std::size_t kLongestLog = std::size_t{64} << 10U;

constexpr auto kPaddedNames = [] {
  std::array<decltype(layout::Call::name), kFunctionNames.size()> names{};
  for (std::size_t i = 0; i < names.size(); ++i)
    std::copy_n(kFunctionNames[i], std::string_view(kFunctionNames[i]).size(), names[i].begin());
  return names;
}();

// A signal handler may call exit(), and so OpenCL, on a thread that holds the lock.
[[gnu::tls_model("initial-exec")]] thread_local bool is_recording = false;

std::atomic<Recorder*> instance;
std::atomic<bool> has_tried;
pthread_mutex_t starting = PTHREAD_MUTEX_INITIALIZER;

struct Settings {
  const char* folder;
  bool sync;
};

// Read before main() can clear the environment.
const Settings& settings() {
  static const Settings read = [] {
    const char* folder = std::getenv(layout::kFolderVariable);
    pthread_atfork(nullptr, nullptr, [] {
      instance = nullptr;
      has_tried = false;
      pthread_mutex_init(&starting, nullptr);
    });
    return Settings{folder == nullptr ? nullptr : strdup(folder),
                    std::getenv(layout::kSyncVariable) != nullptr};
  }();
  return read;
}

[[gnu::constructor]] void on_load() { settings(); }

// Whether a call that waits gives this code for a launch that went wrong.
bool is_late_error(cl_int code) {
  return code == CL_OUT_OF_RESOURCES || code == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
         code == CL_OUT_OF_HOST_MEMORY || code == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST ||
         code == CL_INVALID_COMMAND_QUEUE || code < -1000;
}

std::uint32_t position_of(cl_device_id device, cl_platform_id platform) {
  std::array<cl_device_id, 256> all{};
  if (platform != nullptr && REAL(clGetDeviceIDs) != nullptr)
    REAL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, all.size(), all.data(), nullptr);
  return (std::find(all.begin(), all.end(), device) - all.begin()) % all.size();
}

}  // namespace

Recorder::Lock::Lock(Recorder& recorder) : mutex_(recorder.mutex_) {
  is_recording = true;
  mutex_.lock();
}

Recorder::Lock::~Lock() {
  mutex_.unlock();
  is_recording = false;
}

Recorder* Recorder::current() {
  if (is_recording) return nullptr;
  return has_tried.load(std::memory_order_acquire) ? instance.load() : start();
}

Recorder* Recorder::start() {
  const int saved_errno = errno;
  is_recording = true;
  pthread_mutex_lock(&starting);
  if (!has_tried && settings().folder != nullptr) {
    auto* made = new Recorder(settings().folder, settings().sync);  // it outlives every destructor
    if (made->file_.is_open()) {
      made->file_.header().pid = getpid();
      made->file_.header().process = made->file_.text(program_invocation_short_name);
      made->saver_ = Saver::start(*made, settings().folder);
      instance = made;
    }
  }
  has_tried = true;
  pthread_mutex_unlock(&starting);
  is_recording = false;
  errno = saved_errno;
  return instance;
}

void Recorder::note_exit() {
  if (Recorder* started = instance) started->file_.header().exited = true;
}

layout::Call* Recorder::enter(Function function) {
  const auto index = static_cast<std::size_t>(function);
  if (!called_[index].load(std::memory_order_relaxed) && !called_[index].exchange(true)) {
    const Lock lock(*this);
    file_.add(file_.header().calls, layout::Name{.text = file_.text(kFunctionNames[index])});
  }
  for (layout::Call& call : file_.header().in_flight) {
    if (__atomic_load_n(&call.taken, __ATOMIC_RELAXED) != 0 ||
        __atomic_exchange_n(&call.taken, 1, __ATOMIC_ACQUIRE) != 0) {
      continue;
    }
    call.subject = {};
    call.name = kPaddedNames[index];
    return &call;
  }
  return nullptr;
}

void Recorder::leave(layout::Call* call) {
  if (call != nullptr) __atomic_store_n(&call->taken, 0, __ATOMIC_RELEASE);
}

void Recorder::note_failure(const char* call, cl_int code, layout::Subject subject, bool waited,
                            const std::string& log) {
  const Lock lock(*this);
  layout::Count unfinished = 0;
  if (waited && is_late_error(code) && !open_.empty()) {
    const auto last = std::max_element(
        open_.begin(), open_.end(), [](const auto& a, const auto& b) { return a.last < b.last; });
    if (subject.kernel == 0)
      subject = {.device = last->kernel->device, .kernel = file_.ref_of(last->kernel)};
    unfinished = open_.size();
  }
  layout::FailureEntry*& failure =
      failures_[{call, code, subject.kernel, subject.build, subject.argument}];
  if (failure == nullptr) {
    failure = file_.add(file_.header().failures,
                        layout::FailureEntry{.call = file_.text(call),
                                             .log = file_.text(log.substr(0, kLongestLog)),
                                             .code = code,
                                             .subject = subject,
                                             .unfinished = unfinished});
  }
  if (failure != nullptr) ++failure->count;
}

void Recorder::note_extension_function(std::string_view name) {
  if (name.starts_with("clGetKernelSuggestedLocalWorkSize"))
    note_query(CL_DEVICE_MAX_WORK_GROUP_SIZE);
  const auto is_named = [&](std::string_view start) { return name.starts_with(start); };
  if (std::none_of(kExtensionsWithNeeds.begin(), kExtensionsWithNeeds.end(), is_named)) return;
  const Lock lock(*this);
  file_.header().unwatched_function = file_.text(name);
}

void Recorder::note_query(cl_device_info query) {
  auto& asked = file_.header().asked;
  const std::size_t index = query - layout::kFirstDeviceQuery;
  if (index < asked.size()) __atomic_store_n(&asked[index], 1, __ATOMIC_RELAXED);
}

void Recorder::tally(layout::Kind kind, layout::Count made, std::int64_t references) {
  layout::Tally& tally = file_.header().tallies[static_cast<std::size_t>(kind)];
  if (made > 0) __atomic_fetch_add(&tally.made, made, __ATOMIC_RELAXED);
  __atomic_fetch_add(&tally.references, references, __ATOMIC_RELAXED);
}

// A sub-device counts as the device that it is part of.
layout::DeviceEntry* Recorder::device_entry(cl_device_id device) {
  if (device == nullptr) return nullptr;
  {
    const Lock lock(*this);
    if (const auto known = devices_.find(device); known != devices_.end()) return known->second;
  }
  const auto ask = REAL(clGetDeviceInfo);
  auto* const parent = value_of<cl_device_id>(nullptr, ask, device, CL_DEVICE_PARENT_DEVICE);
  if (parent != nullptr && parent != device) return device_entry(parent);

  auto* const platform = value_of<cl_platform_id>(nullptr, ask, device, CL_DEVICE_PLATFORM);
  const std::uint32_t position = position_of(device, platform);
  std::map<cl_uint, std::string> answers;
  for (const cl_uint query : kDeviceQueries) answers[query] = bytes_of(ask, device, query);
  if (answers[CL_DEVICE_EXTENSIONS].find("cl_khr_fp16") != std::string::npos)
    answers[CL_DEVICE_HALF_FP_CONFIG] = bytes_of(ask, device, CL_DEVICE_HALF_FP_CONFIG);
  for (const cl_uint query : kPlatformQueries)
    answers[query] = bytes_of(REAL(clGetPlatformInfo), platform, query);

  const Lock lock(*this);
  layout::DeviceEntry*& entry = devices_[device];
  if (entry != nullptr) return entry;
  layout::DeviceEntry made{.position = position};
  for (const auto& [query, bytes] : answers) {
    file_.add(query < CL_DEVICE_TYPE ? made.platform_answers : made.answers,
              layout::Answer{.query = query, .bytes = file_.text(bytes)});
  }
  entry = file_.add(file_.header().devices, made);
  device_handles_[file_.ref_of(entry)] = device;
  return entry;
}

layout::DeviceEntry* Recorder::device_entry(cl_context context) {
  const std::vector<cl_device_id> devices =
      devices_of(REAL(clGetContextInfo), context, CL_CONTEXT_DEVICES);
  layout::DeviceEntry* first = devices.empty() ? nullptr : device_entry(devices.front());
  if (first != nullptr && devices.size() > 1) first->shares_context = true;
  return first;
}

std::pair<const void*, Recorder::Object*>& Recorder::recent_slot(const void* handle) {
  constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  return recent_[reinterpret_cast<std::uintptr_t>(handle) * kGoldenRatio >> 56U];
}

Recorder::Object* Recorder::find(const void* handle) {
  auto& recent = recent_slot(handle);
  if (recent.first == handle) return recent.second;
  const auto found = objects_.find(handle);
  if (found == objects_.end()) return nullptr;
  recent = {handle, &found->second};
  return recent.second;
}

Recorder::Object& Recorder::replace(const void* handle) {
  if (Object* stale = find(handle)) {
    stale->references = 1;
    forget(handle);
  }
  return objects_[handle];
}

void Recorder::forget(const void* handle) {
  Object* object = find(handle);
  if (object == nullptr || --object->references > 0) return;
  if (object->held > 0) object->device->held -= object->held;
  const void* parent = object->parent;
  objects_.erase(handle);
  recent_slot(handle) = {};
  if (parent != nullptr) forget(parent);
}

void Recorder::retain(const void* handle) {
  const Lock lock(*this);
  if (Object* object = find(handle)) ++object->references;
}

void Recorder::release(const void* handle) {
  const Lock lock(*this);
  forget(handle);
}

}  // namespace clprobe::interposer
