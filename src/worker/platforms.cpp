#include "worker/platforms.h"

#include <CL/cl_icd.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <map>

#include "catalog/image_formats.h"
#include "model/units.h"
#include "system/library.h"

namespace clprobe {
namespace {

// No real answer comes near these; a driver's garbage must not size our buffers.
constexpr cl_uint kMostHandles = 4096;
constexpr std::size_t kLongestAnswer = kMiB;

using AddressFunction = decltype(clGetExtensionFunctionAddress);
using ListFunction = decltype(clGetPlatformIDs);

Library open_library(const std::string& name) {
  tell_supervisor(Calling{"loading " + name, Phase::query});
  return load_library(name);
}

void* extension_function(const Library& library, const char* name) {
  void* lookup = library.symbol("clGetExtensionFunctionAddress");
  return lookup == nullptr ? nullptr : reinterpret_cast<AddressFunction*>(lookup)(name);
}

ListFunction* icd_entry(const Library& library) {
  void* entry = extension_function(library, "clIcdGetPlatformIDsKHR");
  if (entry == nullptr) entry = library.symbol("clIcdGetPlatformIDsKHR");
  return reinterpret_cast<ListFunction*>(entry);
}

const cl_icd_dispatch& dispatch_of(cl_platform_id platform) {
  return **reinterpret_cast<const cl_icd_dispatch* const*>(platform);
}

// A call from the driver's own table, as a loader would reach it.
void* dispatched(cl_platform_id platform, std::string_view name) {
#define CLPROBE_SLOT(call) \
  { #call, offsetof(cl_icd_dispatch, call) }
  static const std::map<std::string_view, std::size_t> slots{
      CLPROBE_SLOT(clGetPlatformInfo),
      CLPROBE_SLOT(clGetDeviceIDs),
      CLPROBE_SLOT(clGetDeviceInfo),
      CLPROBE_SLOT(clCreateContext),
      CLPROBE_SLOT(clCreateCommandQueue),
      CLPROBE_SLOT(clCreateBuffer),
      CLPROBE_SLOT(clCreateSubBuffer),
      CLPROBE_SLOT(clCreateImage),
      CLPROBE_SLOT(clCreateImage2D),
      CLPROBE_SLOT(clCreateImage3D),
      CLPROBE_SLOT(clCreateSampler),
      CLPROBE_SLOT(clSVMAlloc),
      CLPROBE_SLOT(clSVMFree),
      CLPROBE_SLOT(clEnqueueSVMMap),
      CLPROBE_SLOT(clEnqueueSVMUnmap),
      CLPROBE_SLOT(clSetKernelArgSVMPointer),
      CLPROBE_SLOT(clGetSupportedImageFormats),
      CLPROBE_SLOT(clCreateProgramWithSource),
      CLPROBE_SLOT(clCreateProgramWithIL),
      CLPROBE_SLOT(clBuildProgram),
      CLPROBE_SLOT(clGetProgramBuildInfo),
      CLPROBE_SLOT(clCreateKernel),
      CLPROBE_SLOT(clCreateKernelsInProgram),
      CLPROBE_SLOT(clGetKernelInfo),
      CLPROBE_SLOT(clGetKernelArgInfo),
      CLPROBE_SLOT(clGetKernelWorkGroupInfo),
      CLPROBE_SLOT(clSetKernelArg),
      CLPROBE_SLOT(clEnqueueNDRangeKernel),
      CLPROBE_SLOT(clFinish),
      CLPROBE_SLOT(clGetEventInfo),
      CLPROBE_SLOT(clGetEventProfilingInfo),
      CLPROBE_SLOT(clEnqueueReadBuffer),
      CLPROBE_SLOT(clEnqueueWriteBuffer),
      CLPROBE_SLOT(clEnqueueReadImage),
      CLPROBE_SLOT(clEnqueueWriteImage),
      CLPROBE_SLOT(clEnqueueFillImage),
      CLPROBE_SLOT(clEnqueueCopyImage),
      CLPROBE_SLOT(clReleaseMemObject),
      CLPROBE_SLOT(clReleaseKernel),
      CLPROBE_SLOT(clReleaseSampler),
      CLPROBE_SLOT(clReleaseEvent),
      CLPROBE_SLOT(clGetExtensionFunctionAddressForPlatform)};
#undef CLPROBE_SLOT
  const auto slot = slots.find(name);
  void* function = nullptr;
  if (slot != slots.end()) {
    const auto* table = reinterpret_cast<const char*>(&dispatch_of(platform));
    std::memcpy(&function, table + slot->second, sizeof function);
  }
  return function;
}

std::string loader_description(const Library& loader) {
  // Both loaders answer this call: 1 asks for the OpenCL version, 2 for their own, 3 for the name.
  using InfoFunction = cl_int CL_API_CALL(cl_uint, std::size_t, void*, std::size_t*);
  auto* info =
      reinterpret_cast<InfoFunction*>(extension_function(loader, "clGetICDLoaderInfoOCLICD"));
  std::array<char, 256> name{};
  std::array<char, 256> version{};
  if (info == nullptr || info(3, name.size() - 1, name.data(), nullptr) != CL_SUCCESS) {
    return library_holding(loader.symbol("clGetPlatformIDs"));
  }
  info(2, version.size() - 1, version.data(), nullptr);
  return fmt::format("{} {}", name.data(), version.data());
}

Library open_loader() {
  Library first;
  for (const std::string& name : loader_names()) {
    Library loader = open_library(name);
    if (loader.handle != nullptr && loader.symbol("clGetPlatformIDs") == nullptr) {
      loader = {nullptr, name + " does not have clGetPlatformIDs"};
    }
    if (loader.handle != nullptr) return loader;
    if (first.error.empty()) first = loader;
  }
  return first;
}

std::vector<cl_platform_id> platforms_from(ListFunction* list) {
  tell_supervisor(Calling{"clGetPlatformIDs", Phase::query});
  cl_uint count = 0;
  if (list(0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  std::vector<cl_platform_id> platforms(std::min(count, kMostHandles));
  if (list(platforms.size(), platforms.data(), nullptr) != CL_SUCCESS) return {};
  std::erase(platforms, nullptr);
  return platforms;
}

std::vector<cl_device_id> devices_of_type(cl_platform_id platform, cl_device_type type) {
  const auto list = CLPROBE_CALL(clGetDeviceIDs, Phase::query);
  cl_uint count = 0;
  const cl_int status = list.attempt(platform, type, 0U, nullptr, &count);
  if (status == CL_DEVICE_NOT_FOUND || (status != CL_SUCCESS && type != CL_DEVICE_TYPE_ALL))
    return {};
  check_status(list.name, status);
  std::vector<cl_device_id> devices(std::min(count, kMostHandles));
  if (count > 0)
    list(platform, type, static_cast<cl_uint>(devices.size()), devices.data(), nullptr);
  return devices;
}

std::string platform_text(cl_platform_id platform, cl_platform_info code) {
  std::string text(16 * kKiB, '\0');
  CLPROBE_CALL(clGetPlatformInfo, Phase::query)
      .attempt(platform, code, text.size() - 1, text.data(), nullptr);
  return text.substr(0, text.find('\0'));
}

// Until OpenCL 3.0.17, "all" left out the custom devices that came with 1.2.
std::vector<cl_device_id> devices_of(cl_platform_id platform) {
  std::vector<cl_device_id> devices = devices_of_type(platform, CL_DEVICE_TYPE_ALL);
  if (parse_version(platform_text(platform, CL_PLATFORM_VERSION)) < Version{1, 2}) return devices;
  for (cl_device_id custom : devices_of_type(platform, CL_DEVICE_TYPE_CUSTOM)) {
    if (std::count(devices.begin(), devices.end(), custom) == 0) devices.push_back(custom);
  }
  return devices;
}

std::vector<std::uint8_t> follow_strings(const std::vector<std::uint8_t>& pointers) {
  std::vector<std::uint8_t> strings;
  for (std::size_t at = 0; at + sizeof(char*) <= pointers.size(); at += sizeof(char*)) {
    const char* text = nullptr;
    std::memcpy(&text, &pointers[at], sizeof text);
    if (text != nullptr) strings.insert(strings.end(), text, text + std::strlen(text) + 1);
  }
  return strings;
}

}  // namespace

std::string icd_load_error(const std::string& library) {
  const Library icd = open_library(library);
  if (icd.handle == nullptr) return icd.error;
  return icd_entry(icd) != nullptr ? ""
                                   : "it is not an OpenCL driver: it has no clIcdGetPlatformIDsKHR";
}

Listing Platforms::list(const ListRequest& request) {
  Listing listing;
  const Library loader = request.directly ? Library() : open_loader();
  listing.loader_error = loader.error;
  if (!request.library.empty()) listing.load_error = icd_load_error(request.library);
  if (!listing.loader_error.empty() || !listing.load_error.empty()) return listing;

  if (request.directly) {
    platforms_ = platforms_from(icd_entry(load_library(request.library)));
  } else {
    resolve_calls_with([loader](const char* name) { return loader.symbol(name); });
    platforms_ = platforms_from(CLPROBE_CALL(clGetPlatformIDs).pointer());
    listing.loader = loader_description(loader);
  }
  for (cl_platform_id platform : platforms_) {
    if (request.directly) {
      resolve_calls_with([platform](const char* name) { return dispatched(platform, name); });
    }
    ListedPlatform& listed = listing.platforms.emplace_back();
    listed.name = platform_text(platform, CL_PLATFORM_NAME);
    // A driver that stands in for the loader need not have a dispatch table.
    if (platform_text(platform, CL_PLATFORM_EXTENSIONS).find("cl_khr_icd") != std::string::npos) {
      listed.code_file = library_holding(dispatched(platform, "clGetDeviceIDs"));
    }
    devices_.emplace_back();
    try {
      devices_.back() = devices_of(platform);
    } catch (const CallFailed& failed) {
      listed.failure = failed.failure;
    }
    listed.devices = devices_.back().size();
  }
  return listing;
}

InfoReply Platforms::ask(const InfoRequest& request) const {
  const auto& [address, question] = request;
  const auto query = [&request, this](std::size_t room, void* value, std::size_t* size) {
    const auto& [platform, device] = request.address;
    const cl_uint code = request.question.code;
    return device ? CLPROBE_CALL(clGetDeviceInfo)
                        .pointer()(devices_.at(platform).at(*device), code, room, value, size)
                  : CLPROBE_CALL(clGetPlatformInfo)
                        .pointer()(platforms_.at(platform), code, room, value, size);
  };
  const char* call = address.device ? "clGetDeviceInfo" : "clGetPlatformInfo";

  std::size_t size = 0;
  cl_int status = query(0, nullptr, &size);
  if (status == CL_SUCCESS && size > kLongestAnswer) {
    return {.failure = Failure{.kind = FailureKind::wrong_data,
                               .call = call,
                               .detail = fmt::format("an answer of {} bytes", size)}};
  }
  const std::size_t room = std::max<std::size_t>(size, question.least_room);
  // The slack takes the overrun of a driver that writes more than it asked room for.
  std::vector<std::uint8_t> bytes(status == CL_SUCCESS ? room + 256 : 0);
  if (status == CL_SUCCESS && room > 0) status = query(room, bytes.data(), &size);
  if (status != CL_SUCCESS) return {.failure = Failure{.call = call, .code = status}};
  bytes.resize(std::min(size, room));
  return {question.string_pointers ? follow_strings(bytes) : bytes};
}

OpenDevice Platforms::open(const OpenRequest& request) const {
  OpenDevice open{platforms_.at(request.address.platform),
                  devices_.at(request.address.platform).at(request.address.device.value()),
                  request.version};
  const std::array<cl_context_properties, 3> properties{
      CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(open.platform), 0};
  open.context =
      CLPROBE_CALL(clCreateContext).create(properties.data(), 1U, &open.device, nullptr, nullptr);
  open.queue = CLPROBE_CALL(clCreateCommandQueue).create(open.context, open.device, 0U);
  return open;
}

FormatsReply list_image_formats(const OpenDevice& open) {
  struct Choice {
    cl_uint code;
    const char* name;
    Version since;
  };
  const std::array<Choice, 6> types{
      {{CL_MEM_OBJECT_IMAGE1D, "CL_MEM_OBJECT_IMAGE1D", {1, 2}},
       {CL_MEM_OBJECT_IMAGE1D_BUFFER, "CL_MEM_OBJECT_IMAGE1D_BUFFER", {1, 2}},
       {CL_MEM_OBJECT_IMAGE1D_ARRAY, "CL_MEM_OBJECT_IMAGE1D_ARRAY", {1, 2}},
       {CL_MEM_OBJECT_IMAGE2D, "CL_MEM_OBJECT_IMAGE2D"},
       {CL_MEM_OBJECT_IMAGE2D_ARRAY, "CL_MEM_OBJECT_IMAGE2D_ARRAY", {1, 2}},
       {CL_MEM_OBJECT_IMAGE3D, "CL_MEM_OBJECT_IMAGE3D"}}};
  const std::array<Choice, 4> accesses{
      {{CL_MEM_READ_ONLY, "CL_MEM_READ_ONLY"},
       {CL_MEM_WRITE_ONLY, "CL_MEM_WRITE_ONLY"},
       {CL_MEM_READ_WRITE, "CL_MEM_READ_WRITE"},
       {CL_MEM_KERNEL_READ_AND_WRITE, "CL_MEM_KERNEL_READ_AND_WRITE", {2, 0}}}};
  const auto list = CLPROBE_CALL(clGetSupportedImageFormats, Phase::query);

  FormatsReply reply;
  for (const Choice& type : types) {
    for (const Choice& access : accesses) {
      if (open.version < std::max(type.since, access.since)) continue;
      std::vector<cl_image_format> formats(kMostHandles);
      cl_uint count = 0;
      const cl_int status =
          list.attempt(open.context, access.code, type.code, kMostHandles, formats.data(), &count);
      if (status != CL_SUCCESS) {
        // Kernel read-and-write images are optional, and drivers without them refuse the flag.
        if (access.code == CL_MEM_KERNEL_READ_AND_WRITE) continue;
        reply.failure = Failure{.call = list.name,
                                .code = status,
                                .detail = fmt::format("{}, {}", type.name, access.name)};
        continue;
      }
      formats.resize(std::min(count, kMostHandles));
      ImageFormats& named = reply.lists.emplace_back(ImageFormats{type.name, access.name});
      for (const cl_image_format& format : formats) {
        named.formats.push_back(
            image_format_name(format.image_channel_order, format.image_channel_data_type));
      }
    }
  }
  return reply;
}

}  // namespace clprobe
