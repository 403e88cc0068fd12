#include <algorithm>
#include <cstring>
#include <functional>

#include "interposer/headers.h"
#include "interposer/queries.h"
#include "interposer/recorder.h"

namespace clprobe::interposer {
namespace {

constexpr cl_uint kMostArguments = 65536;

struct Declaration {
  std::string name;
  cl_uint space = 0;
  cl_uint access = 0;
};

// Empty declarations where the driver does not tell, as most do not without -cl-kernel-arg-info.
std::vector<Declaration> declarations_of(cl_kernel kernel, cl_device_id device) {
  const auto count = value_of<cl_uint>(0, REAL(clGetKernelInfo), kernel, CL_KERNEL_NUM_ARGS);
  std::vector<Declaration> all(std::min(count, kMostArguments));
  // An older driver has no such function for the loader to call.
  if (text_of(REAL(clGetDeviceInfo), device, CL_DEVICE_VERSION) < "OpenCL 1.2") return all;
  const auto ask = REAL(clGetKernelArgInfo);
  for (cl_uint i = 0; i < all.size(); ++i) {
    all[i].space = value_of<cl_uint>(0, ask, kernel, i, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
    if (all[i].space == 0) break;
    all[i].access = value_of<cl_uint>(0, ask, kernel, i, CL_KERNEL_ARG_ACCESS_QUALIFIER);
    all[i].name = text_of(ask, kernel, i, CL_KERNEL_ARG_NAME);
  }
  return all;
}

}  // namespace

void Recorder::add_program(cl_program handle, layout::Origin origin, std::string_view content) {
  const std::size_t digest = std::hash<std::string_view>()(content);
  const Lock lock(*this);
  Object& program = replace(handle);
  program.origin = origin;
  program.digest = digest;
  if (origin == layout::Origin::source) program.source = program.text = file_.text(content);
  if (saver_ == nullptr) return;
  if (origin == layout::Origin::il) program.il = file_.text(content);
  if (origin == layout::Origin::binary && binaries_.contains(digest))
    program.recipes = binaries_[digest];
}

void Recorder::specialize(cl_program handle, cl_uint id, std::string_view value) {
  if (saver_ == nullptr) return;
  const Lock lock(*this);
  Object& program = objects_[handle];
  std::erase_if(program.constants, [&](const auto& constant) { return constant.id == id; });
  program.constants.push_back({id, {value.begin(), value.end()}});
  program.digest = program.digest * 31 + id + std::hash<std::string_view>()(value);
}

void Recorder::note_binaries(cl_program handle, std::span<const char* const> binaries) {
  if (saver_ == nullptr) return;
  const auto ask = REAL(clGetProgramInfo);
  const std::vector<cl_device_id> devices = devices_of(ask, handle, CL_PROGRAM_DEVICES);
  std::vector<std::size_t> sizes(devices.size());
  ask(handle, CL_PROGRAM_BINARY_SIZES, sizes.size() * sizeof sizes[0], sizes.data(), nullptr);
  for (std::size_t i = 0; i < devices.size() && i < binaries.size(); ++i) {
    if (binaries[i] == nullptr || sizes[i] == 0) continue;
    const std::size_t digest = std::hash<std::string_view>()({binaries[i], sizes[i]});
    const Lock lock(*this);
    binaries_[digest] = objects_[handle].recipes;
  }
}

void Recorder::update_recipe(Object& program, layout::Ref device, const char* options) {
  const std::string given = options == nullptr ? "" : options;
  const bool is_il = program.origin == layout::Origin::il;
  if (program.is_linked) {
    if (program.recipes.contains(device)) program.recipes[device].program.link_options = given;
  } else if (program.origin == layout::Origin::binary) {
    program.recipes.try_emplace(device, Recipe{.obstacle = "its program came as a binary"});
  } else if (program.has_doubtful_header) {
    program.recipes[device] = {.obstacle = "two different files could be a header of its source"};
  } else if (program.origin != layout::Origin::unknown) {
    program.recipes[device] =
        compiled_recipe(file_.text_at(is_il ? program.il : program.text),
                        {.is_spirv = is_il, .options = given, .constants = program.constants});
  }
}

void Recorder::read_headers(cl_program handle, const char* options,
                            const std::map<std::string, cl_program>& embedded) {
  std::string source;
  std::map<std::string, std::string> headers;
  {
    const Lock lock(*this);
    if (const Object* program = find(handle)) source = file_.text_at(program->source);
    for (const auto& [name, header] : embedded) {
      if (const Object* known = find(header)) headers[name] = file_.text_at(known->source);
    }
  }
  if (source.find("include") == std::string::npos) return;
  const CompiledText compiled = as_compiled(source, options == nullptr ? "" : options, headers);
  const Lock lock(*this);
  objects_[handle].text = file_.text(compiled.text);
  objects_[handle].has_doubtful_header = compiled.is_doubtful;
}

// It stands for the sources of its inputs, one after another.
void Recorder::add_linked_program(cl_program handle, std::span<const cl_program> inputs) {
  const Lock lock(*this);
  Object linked{.origin = layout::Origin::source, .is_linked = true};
  std::string source;
  std::string text;
  std::vector<Recipes> recipes;
  for (cl_program input : inputs) {
    const Object* part = find(input);
    if (part == nullptr || part->origin != layout::Origin::source)
      linked.origin = layout::Origin::binary;
    recipes.push_back(part == nullptr ? Recipes() : part->recipes);
    if (part == nullptr) continue;
    linked.digest = linked.digest * 31 + part->digest;
    source.append(source.empty() ? "" : "\n").append(file_.text_at(part->source));
    text.append(file_.text_at(part->text)).append("\n");
    if (!part->builds.empty()) linked.compile_options = file_.text_at(part->builds[0]->options);
  }
  if (linked.origin == layout::Origin::source) {
    linked.source = file_.text(source);
    linked.text = file_.text(text);
  }
  linked.recipes = linked_recipes(recipes);
  replace(handle) = std::move(linked);
}

std::vector<cl_device_id> Recorder::start_build(cl_program handle,
                                                std::span<const cl_device_id> devices,
                                                const char* options, layout::Subject& subject) {
  std::vector<cl_device_id> chosen(devices.begin(), devices.end());
  if (chosen.empty()) chosen = devices_of(REAL(clGetProgramInfo), handle, CL_PROGRAM_DEVICES);
  for (cl_device_id id : chosen) {
    const layout::Ref device = file_.ref_of(device_entry(id));
    if (device == 0) continue;
    const Lock lock(*this);
    Object& program = objects_[handle];
    if (saver_ != nullptr) update_recipe(program, device, options);
    std::string all_options = program.compile_options;
    if (options != nullptr && *options != '\0')
      all_options.append(all_options.empty() ? "" : " ").append(options);
    const layout::BuildEntry wanted{.device = device,
                                    .origin = program.origin,
                                    .source = program.source,
                                    .text = program.text,
                                    .options = file_.text(all_options),
                                    .is_linked = program.is_linked};
    layout::BuildEntry*& build = builds_[{device, program.digest, wanted.text, wanted.options}];
    if (build == nullptr) build = file_.add(file_.header().builds, wanted);
    if (build == nullptr) continue;
    std::erase_if(program.builds,
                  [&](const layout::BuildEntry* old) { return old->device == device; });
    program.builds.push_back(build);
    subject = {.device = device, .build = file_.ref_of(build)};
  }
  return chosen;
}

std::string Recorder::end_build(cl_program handle, const std::vector<cl_device_id>& devices,
                                bool built) {
  const auto ask = REAL(clGetProgramBuildInfo);
  std::string log;
  for (cl_device_id id : devices) {
    const layout::Ref device = file_.ref_of(device_entry(id));
    if (!built) {  // an earlier build, with other options, may stand
      const Lock lock(*this);
      objects_[handle].recipes.erase(device);
    }
    if (!built && value_of<cl_build_status>(CL_BUILD_ERROR, ask, handle, id,
                                            CL_PROGRAM_BUILD_STATUS) != CL_BUILD_SUCCESS) {
      if (log.empty()) log = text_of(ask, handle, id, CL_PROGRAM_BUILD_LOG);
      continue;
    }
    const Lock lock(*this);
    for (layout::BuildEntry* build : objects_[handle].builds)
      build->built |= build->device == device;
  }
  return log;
}

// The driver's figure for local memory counts the __local arguments that are set, unless `is_new`.
layout::KernelEntry* Recorder::kernel_entry(cl_kernel handle, const std::string& name,
                                            layout::DeviceEntry* device, layout::BuildEntry* build,
                                            bool is_new) {
  layout::KernelEntry made{.build = file_.ref_of(build), .device = file_.ref_of(device)};
  cl_device_id id = nullptr;
  {
    const Lock lock(*this);
    made.name = file_.text(name);
    const auto known = kernels_.find({made.name, made.build, made.device});
    if (known != kernels_.end()) return known->second;
    id = device_handles_[made.device];
  }
  const auto ask = REAL(clGetKernelWorkGroupInfo);
  made.local_bytes = is_new ? value_of(layout::kUnknown, ask, handle, id, CL_KERNEL_LOCAL_MEM_SIZE)
                            : layout::kUnknown;
  made.private_bytes = value_of(layout::kUnknown, ask, handle, id, CL_KERNEL_PRIVATE_MEM_SIZE);
  made.largest_group = value_of<std::size_t>(0, ask, handle, id, CL_KERNEL_WORK_GROUP_SIZE);
  const auto required =
      value_of(std::array<std::size_t, 3>{}, ask, handle, id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
  std::copy(required.begin(), required.end(), made.required_group.begin());
  const std::vector<Declaration> declared = declarations_of(handle, id);

  const Lock lock(*this);
  layout::KernelEntry*& entry = kernels_[{made.name, made.build, made.device}];
  if (entry != nullptr) return entry;
  auto* arguments = static_cast<layout::ArgumentEntry*>(
      file_.allocate(declared.size() * sizeof(layout::ArgumentEntry)));
  if (arguments == nullptr) return nullptr;
  made.arguments = file_.ref_of(arguments);
  for (const Declaration& one : declared)
    arguments[made.argument_count++] = {file_.text(one.name), one.space, one.access};
  return entry = file_.add(file_.header().kernels, made);
}

void Recorder::add_kernel(cl_kernel handle, cl_program program) {
  Object kernel;
  {
    const Lock lock(*this);
    if (const Object* known = find(program))
      kernel = {.builds = known->builds, .recipes = known->recipes};
  }
  const std::string name = text_of(REAL(clGetKernelInfo), handle, CL_KERNEL_FUNCTION_NAME);
  for (layout::BuildEntry* build : kernel.builds) {
    auto* device = file_.at<layout::DeviceEntry>(build->device);
    if (layout::KernelEntry* entry = kernel_entry(handle, name, device, build, true))
      kernel.kernels.push_back(entry);
  }
  const Lock lock(*this);
  replace(handle) = std::move(kernel);
}

void Recorder::add_clone(cl_kernel handle, cl_kernel original) {
  const Lock lock(*this);
  Object clone = objects_[original];
  clone.references = 1;
  replace(handle) = std::move(clone);
}

void Recorder::note_group_query(cl_kernel handle) {
  const Lock lock(*this);
  const Object* kernel = find(handle);
  if (kernel == nullptr) return;
  for (layout::KernelEntry* entry : kernel->kernels) entry->asked_for_group = true;
}

void Recorder::set_argument(cl_kernel handle, cl_uint index, std::size_t size, const void* value,
                            bool is_pointer, layout::Subject& subject) {
  Setting setting{value == nullptr ? layout::Passed::null : layout::Passed::value, size};
  const void* pointer = nullptr;
  if (value != nullptr && size == sizeof pointer) std::memcpy(&pointer, value, size);
  if (is_pointer && pointer != nullptr) setting = {layout::Passed::pointer};
  const Lock lock(*this);
  const Object* passed = pointer == nullptr ? nullptr : find(pointer);
  if (passed != nullptr && passed->as_argument.passed != layout::Passed::nothing)
    setting = passed->as_argument;
  subject = {.argument = index + 1, .bytes = setting.bytes};
  if (handle == nullptr || index >= kMostArguments) return;
  Object* known = find(handle);
  Object& kernel = known != nullptr ? *known : objects_[handle];
  if (!kernel.kernels.empty()) {
    subject.kernel = file_.ref_of(kernel.kernels.front());
    subject.device = kernel.kernels.front()->device;
  }
  if (index >= kernel.arguments.size()) kernel.arguments.resize(index + 1);
  kernel.arguments[index] = setting;
}

}  // namespace clprobe::interposer
