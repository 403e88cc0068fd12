// What each argument of a launch that is saved holds, and where its memory is.

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <tuple>

#include "interposer/queries.h"
#include "interposer/saver.h"
#include "recording/sizes.h"

namespace clprobe::interposer {
namespace {

constexpr cl_mem_flags kAccessFlags = CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;

cl_mem_flags access_in(cl_mem_flags flags) {
  return (flags & kAccessFlags) == 0 ? CL_MEM_READ_WRITE : flags & kAccessFlags;
}

// Null unless the bytes are as many as a pointer's.
void* pointer_in(std::string_view bytes) {
  void* pointer = nullptr;
  if (bytes.size() == sizeof pointer) std::memcpy(&pointer, bytes.data(), sizeof pointer);
  return pointer;
}

// Each of a driver's objects starts with the same pointer, to its table of functions. A pipe reads
// from any address without a fault.
bool is_driver_object(const void* address, const void* known) {
  std::array<int, 2> ends{};
  if (address == nullptr || pipe2(ends.data(), O_CLOEXEC) != 0) return false;
  std::array<char, sizeof(void*)> start{};
  const auto size = static_cast<ssize_t>(start.size());
  const bool is_readable = write(ends[1], address, start.size()) == size &&
                           read(ends[0], start.data(), start.size()) == size;
  close(ends[0]);
  close(ends[1]);
  return is_readable && std::memcmp(start.data(), known, start.size()) == 0;
}

bool is_image_type(cl_mem_object_type type) {
  return type >= CL_MEM_OBJECT_IMAGE2D && type <= CL_MEM_OBJECT_IMAGE1D_BUFFER;
}

SavedImage image_of(cl_mem object, cl_mem_object_type type) {
  const auto ask = REAL(clGetImageInfo);
  const auto side = [&](bool has_it, cl_image_info query) {
    return has_it ? value_of<std::size_t>(0, ask, object, query) : 1;
  };
  const auto format = value_of(cl_image_format{}, ask, object, CL_IMAGE_FORMAT);
  const bool is_3d = type == CL_MEM_OBJECT_IMAGE3D;
  const bool is_2d_array = type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
  return {type,
          format.image_channel_order,
          format.image_channel_data_type,
          side(true, CL_IMAGE_WIDTH),
          side(is_3d || is_2d_array || type == CL_MEM_OBJECT_IMAGE2D, CL_IMAGE_HEIGHT),
          side(is_3d, CL_IMAGE_DEPTH),
          side(is_2d_array || type == CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_IMAGE_ARRAY_SIZE)};
}

SavedSampler sampler_of(cl_sampler sampler) {
  const auto ask = REAL(clGetSamplerInfo);
  return {value_of<cl_bool>(CL_FALSE, ask, sampler, CL_SAMPLER_NORMALIZED_COORDS) != CL_FALSE,
          value_of<cl_addressing_mode>(0, ask, sampler, CL_SAMPLER_ADDRESSING_MODE),
          value_of<cl_filter_mode>(0, ask, sampler, CL_SAMPLER_FILTER_MODE)};
}

// The allocation that holds the address, or the end.
auto allocation_at(auto& allocations, std::uintptr_t address) {
  auto found = allocations.upper_bound(address);
  if (found == allocations.begin()) return allocations.end();
  --found;
  return address - found->first < found->second.size ? found : allocations.end();
}

}  // namespace

class Saver::ArgumentReader {
 public:
  ArgumentReader(cl_kernel kernel, SavedLaunch& launch, Sources& sources)
      : kernel_(kernel), launch_(launch), sources_(sources) {}
  ~ArgumentReader() {
    if (twin_ != nullptr) REAL(clReleaseKernel)(twin_);
  }
  ArgumentReader(const ArgumentReader&) = delete;
  ArgumentReader& operator=(const ArgumentReader&) = delete;

  // `space` is 0 where the driver does not tell.
  void add(const KeptArgument& kept, cl_uint space) {
    void* pointer = pointer_in(kept.bytes);
    const bool is_value = space == CL_KERNEL_ARG_ADDRESS_PRIVATE;
    SavedArgument saved;
    if (kept.kind == KeptArgument::Kind::unset) {
      refuse("was not set by a call that clprobe follows");
    } else if (kept.kind == KeptArgument::Kind::released && !is_value) {
      refuse("was released after it was set");
    } else if (kept.bytes.empty()) {
      // A null buffer is passed as local memory of a pointer's size would be.
      const bool is_local = space == CL_KERNEL_ARG_ADDRESS_LOCAL || kept.size != sizeof(void*);
      saved = {.kind = is_local ? SavedKind::local : SavedKind::null,
               .size = is_local ? kept.size : 0};
    } else if (kept.kind == KeptArgument::Kind::shared) {
      saved.kind = pointer == nullptr ? SavedKind::null : SavedKind::memory;
      if (pointer != nullptr) add_shared(pointer);
    } else if (kept.kind == KeptArgument::Kind::sampler) {
      saved = {.kind = SavedKind::sampler, .sampler = sampler_of(static_cast<cl_sampler>(pointer))};
    } else if (kept.kind == KeptArgument::Kind::memory && !is_value) {
      saved.kind = SavedKind::memory;
      add_object(static_cast<cl_mem>(pointer), space);
    } else if (space != 0 && !is_value) {
      if (pointer != nullptr) refuse("is a memory object that clprobe did not see made");
      saved.kind = SavedKind::null;
    } else {
      if (kept.kind != KeptArgument::Kind::memory && is_driver_object(pointer, kernel_))
        refuse("is an object that clprobe did not see made, or cannot save");
      sources_.check_for_pointers(kept.bytes);
      saved.value.assign(kept.bytes.begin(), kept.bytes.end());
    }
    launch_.arguments.push_back(std::move(saved));
  }

  // Arguments that overlap get one memory. Each part is read through an argument that covers it.
  void share_memory(const std::vector<Mapping>& mappings) {
    for (const Use& use : uses_) check_neighbours(use, mappings);
    std::vector<std::vector<Use>> groups;
    std::ranges::stable_sort(uses_, {}, [](const Use& use) {
      return std::tuple(reinterpret_cast<std::uintptr_t>(use.extent.root), use.extent.begin);
    });
    Extent covered;
    for (const Use& use : uses_) {
      if (!use.extent.overlaps(covered)) {
        groups.emplace_back();
        covered = use.extent;
      }
      covered.end = std::max(covered.end, use.extent.end);
      groups.back().push_back(use);
    }
    std::ranges::sort(groups, {}, [](const std::vector<Use>& group) {
      return std::ranges::min(group, {}, &Use::argument).argument;
    });
    for (const std::vector<Use>& group : groups) add_memory(group);
  }

 private:
  // An argument that is memory.
  struct Use {
    std::size_t argument = 0;
    Stretch whole;
    Extent extent;
    Extent on_host;  // empty unless it is the program's own memory
    cl_mem_flags access = 0;
    std::optional<SavedImage> image;
  };

  [[noreturn]] static void refuse(std::size_t argument, const char* what) {
    throw Unsaved{"its argument " + std::to_string(argument) + " " + what};
  }
  [[noreturn]] void refuse(const char* what) const { refuse(launch_.arguments.size(), what); }

  // Only a pointer takes null. The program's own kernel must keep its arguments.
  bool is_pointer_argument() {
    if (twin_ == nullptr) {
      const auto ask = REAL(clGetKernelInfo);
      twin_ = REAL(clCreateKernel)(value_of<cl_program>(nullptr, ask, kernel_, CL_KERNEL_PROGRAM),
                                   text_of(ask, kernel_, CL_KERNEL_FUNCTION_NAME).c_str(), nullptr);
    }
    const auto index = static_cast<cl_uint>(launch_.arguments.size());
    return twin_ != nullptr &&
           REAL(clSetKernelArg)(twin_, index, sizeof(void*), nullptr) == CL_SUCCESS;
  }

  void add_object(cl_mem object, cl_uint space) {
    const auto ask = REAL(clGetMemObjectInfo);
    const auto type = value_of<cl_mem_object_type>(0, ask, object, CL_MEM_TYPE);
    const auto flags = value_of<cl_mem_flags>(0, ask, object, CL_MEM_FLAGS);
    Use use{.argument = launch_.arguments.size(),
            .whole = {.object = object,
                      .size = value_of<std::size_t>(0, ask, object, CL_MEM_SIZE),
                      .is_host_readable =
                          (flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)) == 0},
            .extent = extent_of(object),
            .access = access_in(flags)};
    if ((flags & CL_MEM_USE_HOST_PTR) != 0) {
      const auto start = value_of<std::uintptr_t>(0, ask, object, CL_MEM_HOST_PTR);
      if (start != 0) use.on_host = {nullptr, start, start + use.whole.size};
    }
    if (is_image_type(type)) {
      const auto ask_image = REAL(clGetImageInfo);
      if (value_of<cl_uint>(0, ask_image, object, CL_IMAGE_NUM_MIP_LEVELS) > 1 ||
          value_of<cl_uint>(0, ask_image, object, CL_IMAGE_NUM_SAMPLES) > 1) {
        refuse("is an image with several levels or samples");
      }
      use.image = image_of(object, type);
      const std::optional<std::uint64_t> bytes = image_bytes(*use.image);
      if (!bytes) refuse("is an image of a format that clprobe does not know");
      use.whole.size = *bytes;
    } else if (type != CL_MEM_OBJECT_BUFFER || use.whole.size == 0) {
      refuse("is a pipe, whose packets cannot be read");
    } else if (space == 0 && !is_pointer_argument()) {
      refuse("may be a number that only looks like a buffer");
    }
    uses_.push_back(use);
  }

  void add_shared(const void* pointer) {
    const auto address = reinterpret_cast<std::uintptr_t>(pointer);
    const auto found = sources_.shared.find(address);
    if (found == sources_.shared.end())
      refuse("points to shared virtual memory, and not to the start of an allocation");
    const auto& [size, flags, mappings] = found->second;
    if ((flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0)
      refuse("is fine-grained shared virtual memory, which the host may change at any time");
    if (mappings > 0) refuse("is mapped");
    uses_.push_back({.argument = launch_.arguments.size(),
                     .whole = {.pointer = static_cast<const char*>(pointer), .size = size},
                     .extent = {pointer, 0, size},
                     .on_host = {nullptr, address, address + size},
                     .access = access_in(flags)});
  }

  void check_neighbours(const Use& use, const std::vector<Mapping>& mappings) const {
    for (const Mapping& mapping : mappings) {
      if (mapping.is_written && mapping.extent.overlaps(use.extent))
        refuse(use.argument, "is mapped for writing");
    }
    for (const Use& other : uses_) {
      if (use.access == CL_MEM_READ_ONLY && other.access == CL_MEM_READ_ONLY && !use.image)
        continue;
      if (use.extent.root != other.extent.root && use.on_host.overlaps(other.on_host))
        refuse(use.argument, "shares the host's memory with another");
      if (use.image && use.whole.object != other.whole.object && use.extent.overlaps(other.extent))
        refuse(use.argument, "is an image that shares its memory with another argument");
    }
  }

  void add_memory(const std::vector<Use>& group) {
    SavedMemory memory{.access = group.front().access, .image = group.front().image};
    std::vector<Stretch> stretches;
    for (const Use& use : group) {
      SavedArgument& argument = launch_.arguments[use.argument];
      argument.memory = launch_.memory.size();
      argument.offset = use.extent.begin - group.front().extent.begin;
      argument.size = use.whole.size;
      if (use.access != memory.access) memory.access = CL_MEM_READ_WRITE;
      if (argument.offset + argument.size <= memory.size) continue;
      Stretch& rest = stretches.emplace_back(use.whole);
      rest.offset = memory.size - argument.offset;
      rest.size -= rest.offset;
      memory.size += rest.size;
    }
    launch_.memory.push_back(std::move(memory));
    sources_.stretches.push_back(std::move(stretches));
  }

  cl_kernel kernel_;
  SavedLaunch& launch_;
  Sources& sources_;
  cl_kernel twin_ = nullptr;
  std::vector<Use> uses_;
};

// An image counts as the whole of what it was made from.
Saver::Extent Saver::extent_of(cl_mem object) {
  const auto ask = REAL(clGetMemObjectInfo);
  const auto type = value_of<cl_mem_object_type>(0, ask, object, CL_MEM_TYPE);
  auto* parent = value_of<cl_mem>(nullptr, ask, object, CL_MEM_ASSOCIATED_MEMOBJECT);
  if (parent == nullptr && type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
    parent = value_of<cl_mem>(nullptr, REAL(clGetImageInfo), object, CL_IMAGE_BUFFER);
  if (parent == object) parent = nullptr;
  if (is_image_type(type)) return parent != nullptr ? extent_of(parent) : Extent{object, 0, 1};
  const auto begin = value_of<std::size_t>(0, ask, object, CL_MEM_OFFSET);
  const auto size = value_of<std::size_t>(0, ask, object, CL_MEM_SIZE);
  return {parent != nullptr ? parent : object, begin, begin + size};
}

void Saver::Sources::check_for_pointers(std::string_view bytes) const {
  if (shared.empty()) return;
  for (std::uintptr_t word = 0; bytes.size() >= sizeof word; bytes.remove_prefix(sizeof word)) {
    std::memcpy(&word, bytes.data(), sizeof word);
    if (word >= shared.begin()->first && allocation_at(shared, word) != shared.end())
      throw Unsaved{"its data holds pointers to shared virtual memory"};
  }
}

bool Saver::is_alive(const void* handle, std::uint64_t serial) {
  const Recorder::Object* object = recorder_.find(handle);
  return object != nullptr && object->serial == serial;
}

Saver::Sources Saver::describe_arguments(cl_kernel kernel, const layout::KernelEntry& entry,
                                         SavedLaunch& launch) {
  if (has_unseen_arguments_)
    throw Unsaved{"the program may set its arguments through an extension's function"};
  Sources sources;
  std::vector<KeptArgument> kept;
  std::vector<Mapping> mappings;
  {
    const Recorder::Lock lock(recorder_);
    const Recorder::Object& object = recorder_.objects_[kernel];
    if (object.has_indirect_pointers)
      throw Unsaved{"it follows pointers inside shared virtual memory"};
    kept = object.kept;
    for (KeptArgument& argument : kept) {
      if (argument.serial != 0 && !is_alive(pointer_in(argument.bytes), argument.serial))
        argument.kind = KeptArgument::Kind::released;
    }
    std::erase_if(mappings_, [&](const Mapping& one) { return !is_alive(one.object, one.serial); });
    mappings = mappings_;
    sources.shared = shared_;
  }
  kept.resize(entry.argument_count);
  const auto* declared = recorder_.file_.at<layout::ArgumentEntry>(entry.arguments);
  ArgumentReader reader(kernel, launch, sources);
  for (std::size_t i = 0; i < kept.size(); ++i) reader.add(kept[i], declared[i].space);
  reader.share_memory(mappings);
  return sources;
}

void Saver::set_argument(cl_kernel kernel, cl_uint index, std::size_t size, const void* value,
                         KeptArgument::Kind kind) {
  const Recorder::Lock lock(recorder_);
  Recorder::Object* object = recorder_.find(kernel);
  if (object == nullptr || index >= object->arguments.size()) return;
  object->kept.resize(object->arguments.size());
  KeptArgument& kept = object->kept[index];
  kept.kind = kind;
  kept.size = size;
  kept.serial = 0;
  kept.bytes.clear();
  if (value == nullptr || kind == KeptArgument::Kind::unset) return;
  kept.bytes.append(static_cast<const char*>(value), size);
  const void* pointer = pointer_in(kept.bytes);
  const Recorder::Object* passed = pointer == nullptr ? nullptr : recorder_.find(pointer);
  if (passed == nullptr || passed->serial == 0) return;
  kept.serial = passed->serial;
  if (shared_.contains(reinterpret_cast<std::uintptr_t>(pointer))) return;
  kept.kind = passed->as_argument.passed == layout::Passed::sampler ? KeptArgument::Kind::sampler
                                                                    : KeptArgument::Kind::memory;
}

void Saver::allow_indirect_pointers(cl_kernel kernel) {
  const Recorder::Lock lock(recorder_);
  recorder_.objects_[kernel].has_indirect_pointers = true;
}

void Saver::note_extension_function(std::string_view name) {
  if (name.starts_with("clSetKernelArg")) has_unseen_arguments_ = true;
  if (name.starts_with("clEnqueue")) has_unseen_commands_ = true;
}

void Saver::add_mapping(cl_mem object, const void* pointer, cl_map_flags flags) {
  const Extent extent = extent_of(object);
  const Recorder::Lock lock(recorder_);
  if (const Recorder::Object* known = recorder_.find(object))
    mappings_.push_back({object, known->serial, pointer, extent, flags != CL_MAP_READ});
}

void Saver::remove_mapping(cl_mem object, const void* pointer) {
  const Recorder::Lock lock(recorder_);
  const auto found = std::ranges::find_if(mappings_, [&](const Mapping& one) {
    return one.object == object && one.pointer == pointer && is_alive(object, one.serial);
  });
  if (found != mappings_.end()) mappings_.erase(found);
}

void Saver::add_shared(const void* pointer, std::size_t size, cl_svm_mem_flags flags) {
  const Recorder::Lock lock(recorder_);
  shared_[reinterpret_cast<std::uintptr_t>(pointer)] = {size, flags};
}

void Saver::remove_shared(const void* pointer) {
  const Recorder::Lock lock(recorder_);
  shared_.erase(reinterpret_cast<std::uintptr_t>(pointer));
}

void Saver::count_shared_mapping(const void* pointer, int change) {
  const Recorder::Lock lock(recorder_);
  const auto found = allocation_at(shared_, reinterpret_cast<std::uintptr_t>(pointer));
  if (found != shared_.end()) found->second.mappings += change;
}

}  // namespace clprobe::interposer
