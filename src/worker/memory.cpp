#include "worker/memory.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "model/units.h"

namespace clprobe {
namespace {

// Words moved at a time, which bounds the worker's own memory and the time of one call.
constexpr std::uint64_t kChunkWords = kMiB;
constexpr cl_image_format kPixelFormat{CL_RGBA, CL_UNSIGNED_INT8};

using Triple = std::array<std::size_t, 3>;

cl_mem_flags flags_of(Access access) {
  if (access == Access::read_only) return CL_MEM_READ_ONLY;
  return access == Access::write_only ? CL_MEM_WRITE_ONLY : CL_MEM_READ_WRITE;
}

// The whole object on the host: zeros around its contents, and a word to spare for an odd size.
std::vector<std::uint32_t> host_copy(const Memory& memory) {
  std::vector<std::uint32_t> words(memory.words() + 1);
  for (const Span& span : memory.contents) {
    for (std::uint64_t i = 0; i < span.count; ++i) words.at(span.offset + i) = span.word(i);
  }
  return words;
}

Triple pixel_at(const Memory& image, std::uint64_t offset) {
  return {offset % image.width, offset / image.width % image.height,
          offset / image.width / image.height};
}

// A small word is a count; any other is a pattern of bits.
std::string word_text(std::uint32_t word) {
  return word < kMiB ? grouped(word) : fmt::format("{:#010x}", word);
}

cl_mem_object_type image_type_of(MemoryKind kind) {
  if (kind == MemoryKind::image_buffer) return CL_MEM_OBJECT_IMAGE1D_BUFFER;
  if (kind == MemoryKind::image_array) return CL_MEM_OBJECT_IMAGE2D_ARRAY;
  return kind == MemoryKind::image3d ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D;
}

}  // namespace

std::vector<std::uint32_t> words_of(const Span& span, std::uint64_t from, std::uint64_t count) {
  std::vector<std::uint32_t> words(std::min(count, span.count - from));
  for (std::size_t i = 0; i < words.size(); ++i) words[i] = span.word(from + i);
  return words;
}

TrialMemory::TrialMemory(const OpenDevice& open, const std::vector<Memory>& described)
    : open_(open), described_(described) {
  for (const Memory& memory : described) {
    if (memory.is_image()) {
      add_image(memory);
    } else if (memory.is_svm()) {
      add_svm(memory);
    } else {
      add_buffer(memory);
    }
  }
}

TrialMemory::~TrialMemory() {  // NOLINT(bugprone-exception-escape): as for Owned
  if (std::uncaught_exceptions() > 0) return;
  // Last first, since a view goes before the buffer under it.
  for (; !objects_.empty(); objects_.pop_back()) {
    if (objects_.back().shared != nullptr) {
      CLPROBE_CALL(clSVMFree).attempt(open_.context, objects_.back().shared);
    }
  }
}

void TrialMemory::add_buffer(const Memory& memory) {
  const cl_mem_flags flags = flags_of(memory.access);
  const bool zeroed = memory.kind == MemoryKind::buffer && memory.bytes <= kZeroedBufferBytes;
  std::vector<std::uint32_t> source = zeroed ? host_copy(memory) : std::vector<std::uint32_t>();
  cl_mem buffer = nullptr;
  if (memory.kind == MemoryKind::sub_buffer) {
    const cl_buffer_region region{memory.origin, memory.bytes};
    buffer = CLPROBE_CALL(clCreateSubBuffer)
                 .create(objects_.at(memory.parent).handle.get(), flags,
                         CL_BUFFER_CREATE_TYPE_REGION, &region);
  } else if (zeroed) {
    buffer = CLPROBE_CALL(clCreateBuffer)
                 .create(open_.context, flags | CL_MEM_COPY_HOST_PTR, memory.bytes, source.data());
  } else {
    buffer = CLPROBE_CALL(clCreateBuffer).create(open_.context, flags, memory.bytes, nullptr);
  }
  objects_.push_back({.handle = Owned(buffer), .source = std::move(source)});
  if (zeroed) return;
  for (const Span& span : memory.contents) write(objects_.size() - 1, span);
}

// Pixels go in at creation, or through the buffer, so that no trial leans on image transfers.
void TrialMemory::add_image(const Memory& memory) {
  const bool copied = !memory.contents.empty();
  std::vector<std::uint32_t> pixels = copied ? host_copy(memory) : std::vector<std::uint32_t>();
  void* host = copied ? pixels.data() : nullptr;
  const cl_mem_flags flags = flags_of(memory.access) | (copied ? CL_MEM_COPY_HOST_PTR : 0);

  cl_mem image = nullptr;
  if (open_.version >= Version{1, 2}) {
    cl_image_desc description{};
    description.image_type = image_type_of(memory.kind);
    description.image_width = memory.width;
    description.image_height = memory.height;
    description.image_depth = memory.kind == MemoryKind::image3d ? memory.depth : 1;
    description.image_array_size = memory.kind == MemoryKind::image_array ? memory.depth : 1;
    if (memory.kind == MemoryKind::image_buffer) {
      description.buffer = objects_.at(memory.parent).handle.get();
    }
    image =
        CLPROBE_CALL(clCreateImage).create(open_.context, flags, &kPixelFormat, &description, host);
  } else if (memory.kind == MemoryKind::image3d) {
    image = CLPROBE_CALL(clCreateImage3D)
                .create(open_.context, flags, &kPixelFormat, memory.width, memory.height,
                        memory.depth, 0U, 0U, host);
  } else {
    image = CLPROBE_CALL(clCreateImage2D)
                .create(open_.context, flags, &kPixelFormat, memory.width, memory.height, 0U, host);
  }
  objects_.push_back({Owned(image)});
}

void TrialMemory::add_svm(const Memory& memory) {
  const cl_svm_mem_flags flags =
      CL_MEM_READ_WRITE | (memory.kind == MemoryKind::fine_svm ? CL_MEM_SVM_FINE_GRAIN_BUFFER : 0);
  void* shared = CLPROBE_CALL(clSVMAlloc).attempt(open_.context, flags, memory.bytes, 0U);
  if (shared == nullptr) throw CallFailed{{.call = "clSVMAlloc", .detail = "it returned nothing"}};
  objects_.push_back({{}, static_cast<std::uint32_t*>(shared)});
  map_svm(objects_.size() - 1, true);
  std::copy_n(host_copy(memory).begin(), memory.words(), objects_.back().shared);
  map_svm(objects_.size() - 1, false);
}

// Fine-grained memory is promised to work without mapping, so it gets none.
void TrialMemory::map_svm(std::size_t index, bool mapped) const {
  if (described_[index].kind == MemoryKind::fine_svm) return;
  void* shared = objects_[index].shared;
  if (mapped) {
    CLPROBE_CALL(clEnqueueSVMMap)
    (open_.queue, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, shared, described_[index].bytes, 0U, nullptr,
     nullptr);
  } else {
    CLPROBE_CALL(clEnqueueSVMUnmap)(open_.queue, shared, 0U, nullptr, nullptr);
    CLPROBE_CALL(clFinish)(open_.queue);
  }
}

void TrialMemory::set_argument(cl_kernel kernel, cl_uint position, std::size_t index) const {
  const Object& object = objects_.at(index);
  if (object.shared != nullptr) {
    return CLPROBE_CALL(clSetKernelArgSVMPointer)(kernel, position, object.shared);
  }
  cl_mem handle = object.handle.get();
  CLPROBE_CALL(clSetKernelArg)(kernel, position, sizeof(cl_mem), &handle);
}

void TrialMemory::write(std::size_t index, const Span& span) const {
  for (std::uint64_t done = 0; done < span.count; done += kChunkWords) {
    const std::vector<std::uint32_t> words = words_of(span, done, kChunkWords);
    CLPROBE_CALL(clEnqueueWriteBuffer)
    (open_.queue, objects_.at(index).handle.get(), CL_TRUE, (span.offset + done) * kWordBytes,
     words.size() * kWordBytes, words.data(), 0U, nullptr, nullptr);
    // A blocking write may return once the data is staged, and staged copies would pile up.
    if (words.size() == kChunkWords) CLPROBE_CALL(clFinish)(open_.queue);
  }
}

void TrialMemory::transfer(const Transfer& step) const {
  cl_mem image = objects_.at(step.image).handle.get();
  const Triple origin = pixel_at(described_[step.image], step.span.offset);
  const Triple region{step.span.count, 1, 1};
  const std::vector<std::uint32_t> words = words_of(step.span, 0, step.span.count);
  if (step.kind == TransferKind::write) {
    CLPROBE_CALL(clEnqueueWriteImage)
    (open_.queue, image, CL_TRUE, origin.data(), region.data(), 0U, 0U, words.data(), 0U, nullptr,
     nullptr);
  } else if (step.kind == TransferKind::fill) {
    const std::uint32_t pixel = words.at(0);
    const std::array<cl_uint, 4> colour{pixel & 0xffU, pixel >> 8U & 0xffU, pixel >> 16U & 0xffU,
                                        pixel >> 24U};
    CLPROBE_CALL(clEnqueueFillImage)
    (open_.queue, image, colour.data(), origin.data(), region.data(), 0U, nullptr, nullptr);
  } else {
    CLPROBE_CALL(clEnqueueCopyImage)
    (open_.queue, objects_.at(step.source).handle.get(), image, origin.data(), origin.data(),
     region.data(), 0U, nullptr, nullptr);
  }
  CLPROBE_CALL(clFinish)(open_.queue);
}

// Of an image, the words must lie in one row.
std::vector<std::uint32_t> TrialMemory::read(std::size_t index, std::uint64_t offset,
                                             std::uint64_t count) const {
  const Memory& memory = described_.at(index);
  cl_mem handle = objects_[index].handle.get();
  std::vector<std::uint32_t> words(count);
  if (memory.is_image()) {
    const Triple region{count, 1, 1};
    CLPROBE_CALL(clEnqueueReadImage)
    (open_.queue, handle, CL_TRUE, pixel_at(memory, offset).data(), region.data(), 0U, 0U,
     words.data(), 0U, nullptr, nullptr);
  } else if (memory.is_svm()) {
    map_svm(index, true);
    std::copy_n(objects_[index].shared + offset, count, words.begin());
    map_svm(index, false);
  } else {
    CLPROBE_CALL(clEnqueueReadBuffer)
    (open_.queue, handle, CL_TRUE, offset * kWordBytes, count * kWordBytes, words.data(), 0U,
     nullptr, nullptr);
  }
  return words;
}

void TrialMemory::verify(std::size_t index, const Span& span) const {
  for (std::uint64_t done = 0; done < span.count; done += kChunkWords) {
    const std::vector<std::uint32_t> wanted = words_of(span, done, kChunkWords);
    const std::vector<std::uint32_t> found = read(index, span.offset + done, wanted.size());
    const auto [expected, got] = std::mismatch(wanted.begin(), wanted.end(), found.begin());
    if (expected == wanted.end()) continue;
    const std::uint64_t word =
        (span.words.empty() ? span.first : span.offset) + done + (expected - wanted.begin());
    throw CallFailed{
        {.kind = FailureKind::wrong_data,
         .detail = fmt::format("{}: expected {}, got {}",
                               span.label.empty() ? "word " + grouped(word) : span.label,
                               word_text(*expected), word_text(*got))}};
  }
}

}  // namespace clprobe
