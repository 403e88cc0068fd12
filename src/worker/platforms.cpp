#include "worker/platforms.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "catalog/image_formats.h"
#include "model/lists.h"
#include "model/units.h"
#include "system/library.h"
#include "worker/dispatch.h"
#include "worker/programs.h"

namespace clprobe {
namespace {

// No real answer comes near these; a driver's garbage must not size our buffers.
constexpr cl_uint kMostHandles = 4096;
constexpr std::size_t kLongestAnswer = kMiB;

constexpr const char* kListPlatforms = "clIcdGetPlatformIDsKHR";

using AddressFunction = decltype(clGetExtensionFunctionAddress);

Library open_library(const std::string& name) {
  tell_supervisor(Calling{"loading " + name, Phase::query});
  return load_library(name);
}

void* extension_function(const Library& library, const char* name) {
  void* lookup = library.symbol("clGetExtensionFunctionAddress");
  return lookup == nullptr ? nullptr : reinterpret_cast<AddressFunction*>(lookup)(name);
}

void* icd_function(const Library& icd, const char* name) {
  void* function = extension_function(icd, name);
  return function != nullptr ? function : icd.symbol(name);
}

Library open_icd(const std::string& name) {
  Library icd = open_library(name);
  if (icd.handle == nullptr || icd_function(icd, kListPlatforms) != nullptr) return icd;
  return {nullptr, fmt::format("it is not an OpenCL driver: it has no {}", kListPlatforms)};
}

// Since version 2 of cl_khr_icd a driver may leave its table empty, and hand out calls by name.
CallSource calls_of(const Library& icd, cl_platform_id platform) {
  using LookUp = void* CL_API_CALL(cl_platform_id, const char*);
  auto* look_up =
      reinterpret_cast<LookUp*>(icd_function(icd, "clIcdGetFunctionAddressForPlatformKHR"));
  return {"the driver's table of calls", [platform, look_up](const char* name) {
            void* function = dispatched(platform, name);
            return function == nullptr && look_up != nullptr ? look_up(platform, name) : function;
          }};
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

std::vector<cl_platform_id> all_platforms(const char* call) {
  const Call<decltype(clGetPlatformIDs)> list{call, Phase::query};
  cl_uint count = 0;
  if (list.attempt(0U, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  count = std::min(count, kMostHandles);
  std::vector<cl_platform_id> platforms(count);
  if (list.attempt(count, platforms.data(), nullptr) != CL_SUCCESS) return {};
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
void add_custom_devices(cl_platform_id platform, std::vector<cl_device_id>& devices) {
  if (parse_version(platform_text(platform, CL_PLATFORM_VERSION)) < Version{1, 2}) return;
  for (cl_device_id custom : devices_of_type(platform, CL_DEVICE_TYPE_CUSTOM)) {
    add_new(devices, custom);
  }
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

std::string icd_load_error(const std::string& library) { return open_icd(library).error; }

void Platforms::add_from_loader(const ListRequest& request, Listing& listing) {
  const Library loader = open_loader();
  listing.loader_error = loader.error;
  if (!request.library.empty()) listing.load_error = icd_load_error(request.library);
  if (!listing.loader_error.empty() || !listing.load_error.empty()) return;

  const CallSource calls{"the ICD loader",
                         [loader](const char* name) { return loader.symbol(name); }};
  resolve_calls_in(calls);
  for (cl_platform_id platform : all_platforms("clGetPlatformIDs")) {
    entries_.push_back({platform, calls});
  }
  listing.loader = loader_description(loader);
  listing.layers = loaded_layers();
}

void Platforms::add_from_driver(const std::string& library, Listing& listing) {
  const Library icd = open_icd(library);
  if (icd.handle == nullptr) {
    listing.load_error = icd.error;
    return;
  }
  resolve_calls_in({"the driver", [icd](const char* name) { return icd_function(icd, name); }});
  for (cl_platform_id platform : all_platforms(kListPlatforms)) {
    entries_.push_back({platform, calls_of(icd, platform)});
  }
}

const Platforms::Entry& Platforms::turn_to(std::size_t platform) const {
  const Entry& entry = entries_.at(platform);
  resolve_calls_in(entry.calls);
  return entry;
}

Listing Platforms::list(const ListRequest& request) {
  Listing listing;
  if (request.direct.empty()) add_from_loader(request, listing);
  for (const std::string& library : request.direct) add_from_driver(library, listing);

  for (auto& [platform, calls, devices] : entries_) {
    resolve_calls_in(calls);
    ListedPlatform& listed = listing.platforms.emplace_back();
    if (!request.terse) listed.name = platform_text(platform, CL_PLATFORM_NAME);
    // A driver that stands in for the loader need not have a dispatch table.
    if (platform_text(platform, CL_PLATFORM_EXTENSIONS).find("cl_khr_icd") != std::string::npos) {
      listed.code_file = library_holding(dispatched(platform, "clGetDeviceIDs"));
    }
    try {
      devices = devices_of_type(platform, CL_DEVICE_TYPE_ALL);
      if (!request.terse) add_custom_devices(platform, devices);
    } catch (const CallFailed& failed) {
      listed.failure = failed.failure;
    }
    listed.devices = devices.size();
  }
  return listing;
}

InfoReply Platforms::ask(const InfoRequest& request) const {
  const auto& [address, question] = request;
  const Entry& entry = turn_to(address.platform);
  const auto query = [&request, &entry](std::size_t room, void* value, std::size_t* size) {
    const std::optional<std::size_t>& device = request.address.device;
    const cl_uint code = request.question.code;
    return device
               ? CLPROBE_CALL(clGetDeviceInfo)
                     .pointer()(entry.devices.at(*device), code, room, value, size)
               : CLPROBE_CALL(clGetPlatformInfo).pointer()(entry.platform, code, room, value, size);
  };
  const char* call = address.device ? "clGetDeviceInfo" : "clGetPlatformInfo";

  std::size_t size = 0;
  // Wine edits this one answer even when only its size is asked for, and so needs a place for it.
  std::array<cl_bitfield, 8> place{};
  cl_int status = question.code == CL_DEVICE_EXECUTION_CAPABILITIES
                      ? query(sizeof place, place.data(), &size)
                      : query(0, nullptr, &size);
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
  const Entry& entry = turn_to(request.address.platform);
  OpenDevice open{entry.platform, entry.devices.at(request.address.device.value()), request.version,
                  request.uses_host_memory};
  const std::array<cl_context_properties, 3> properties{
      CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(open.platform), 0};
  open.context = CLPROBE_CALL(clCreateContext)
                     .create(properties.data(), 1U, &open.device, keep_driver_message, nullptr);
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
