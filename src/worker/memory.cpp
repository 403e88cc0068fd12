#include "worker/memory.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "model/elements.h"
#include "model/lists.h"
#include "model/units.h"
#include "model/zero_signs.h"

namespace clprobe {
namespace {

constexpr cl_image_format kPixelFormat{CL_RGBA, CL_UNSIGNED_INT8};

using Triple = std::array<std::size_t, 3>;

cl_mem_flags flags_of(Access access) {
  if (access == Access::read_only) return CL_MEM_READ_ONLY;
  return access == Access::write_only ? CL_MEM_WRITE_ONLY : CL_MEM_READ_WRITE;
}

// The whole object on the host, with a word to spare for an odd size.
std::vector<std::uint32_t> host_copy(const Memory& memory) {
  std::vector<std::uint32_t> words(memory.words() + 1, memory.background * 0x01010101U);
  for (const Span& span : memory.contents) {
    for (std::uint64_t i = 0; i < span.count; ++i) words.at(span.offset + i) = span.word(i);
  }
  return words;
}

// Floats in the order of their values, with -0 just under +0.
std::int64_t rank_of(Element element, std::uint64_t bits) {
  const std::uint64_t sign = std::uint64_t{1} << (8 * element_bytes(element) - 1);
  const auto size = static_cast<std::int64_t>(bits & (sign - 1));
  return (bits & sign) != 0 ? -size - 1 : size;
}

bool is_within(Element element, std::uint64_t bits, std::uint64_t low, std::uint64_t high) {
  if (is_nan(element, low)) return is_nan(element, bits);
  return rank_of(element, low) <= rank_of(element, bits) &&
         rank_of(element, bits) <= rank_of(element, high);
}

// Shorter values, and test data, are too likely to have these bits by chance.
std::optional<std::uint64_t> bits_of_unwritten(Element element) {
  if (element == Element::word || element_bytes(element) < kWordBytes) return std::nullopt;
  return kUnwritten * 0x0101010101010101ULL & all_ones(element);
}

std::string place_in(const Span& span, std::uint64_t index, std::size_t elements) {
  if (index < span.names.size()) return span.names[index];
  if (span.label.empty())
    return "word " + grouped((span.words.empty() ? span.first : span.offset) + index);
  return elements > 1 ? fmt::format("{}, element {}", span.label, grouped(index)) : span.label;
}

const std::string& subject_in(const Span& span, std::size_t index) {
  if (!span.subjects.empty())
    return span.subjects.at(span.subject_of.empty() ? 0 : span.subject_of.at(index));
  return index < span.names.size() ? span.names[index] : span.label;
}

// Whether a zero of one sign was expected, and a zero was seen.
bool are_both_zeros(Element element, std::uint64_t low, std::uint64_t high, std::uint64_t seen) {
  return is_floating(element) && low == high && ((low | seen) & all_ones(element) >> 1U) == 0;
}

// Adds the first wrong value of each subject that `mismatches` does not have yet.
void compare(const Span& span, const std::uint32_t* found, std::vector<Mismatch>& mismatches) {
  const std::vector<std::uint32_t> words = words_of(span, 0, span.count);
  if (std::equal(words.begin(), words.end(), found)) return;
  const Element element = span.element;
  const auto low = unpack_elements(element, words);
  const auto high = span.highest.empty() ? low : unpack_elements(element, span.highest);
  const auto seen = unpack_elements(element, {found, found + span.count});
  for (std::size_t i = 0; i < seen.size(); ++i) {
    if (span.highest.empty() ? seen[i] == low[i] : is_within(element, seen[i], low[i], high[i]))
      continue;
    const bool is_classed = !span.subject_of.empty();
    const std::string subject = is_classed && are_both_zeros(element, low[i], high[i], seen[i])
                                    ? std::string(kZeroSigns)
                                    : subject_in(span, i);
    if (contains(mismatches, subject, &Mismatch::subject)) continue;
    const bool is_unwritten = bits_of_unwritten(element) == seen[i];
    const std::string upto = high[i] == low[i] ? "" : " to " + element_text(element, high[i]);
    mismatches.push_back({.subject = subject,
                          .place = place_in(span, i, seen.size()),
                          .expected = element_text(element, low[i]) + upto,
                          .seen = is_unwritten ? "nothing" : element_text(element, seen[i]),
                          .element = span.label.empty() ? std::nullopt : std::optional(i)});
  }
}

void fail_on(const std::vector<Mismatch>& mismatches) {
  if (!mismatches.empty())
    throw CallFailed{{.kind = FailureKind::wrong_data, .mismatches = mismatches}};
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
    } else {
      add_buffer(memory);
    }
  }
}

TrialMemory::~TrialMemory() {  // NOLINT(bugprone-exception-escape): as for Owned
  if (std::uncaught_exceptions() > 0) return;
  // Last first, since a view goes before the buffer under it.
  while (!objects_.empty()) objects_.pop_back();
}

void TrialMemory::add_buffer(const Memory& memory) {
  const bool copied = !memory.is_large_buffer();
  std::vector<std::uint32_t> source = copied ? host_copy(memory) : std::vector<std::uint32_t>();
  objects_.emplace_back(CLPROBE_CALL(clCreateBuffer)
                            .create(open_.context,
                                    flags_of(memory.access) | (copied ? CL_MEM_COPY_HOST_PTR : 0),
                                    memory.bytes, copied ? source.data() : nullptr));
  if (copied) return;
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
      description.buffer = objects_.at(memory.parent).get();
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
  objects_.emplace_back(image);
}

void TrialMemory::set_argument(cl_kernel kernel, cl_uint position, std::size_t index) const {
  cl_mem handle = objects_.at(index).get();
  CLPROBE_CALL(clSetKernelArg)(kernel, position, sizeof(cl_mem), &handle);
}

void TrialMemory::write(std::size_t index, const Span& span) const {
  for (std::uint64_t done = 0; done < span.count; done += kChunkWords) {
    const std::vector<std::uint32_t> words = words_of(span, done, kChunkWords);
    CLPROBE_CALL(clEnqueueWriteBuffer)
    (open_.queue, objects_.at(index).get(), CL_TRUE, (span.offset + done) * kWordBytes,
     words.size() * kWordBytes, words.data(), 0U, nullptr, nullptr);
    // A blocking write may return once the data is staged, and staged copies would pile up.
    if (words.size() == kChunkWords) CLPROBE_CALL(clFinish)(open_.queue);
  }
}

// An image is read whole.
std::vector<std::uint32_t> TrialMemory::read(std::size_t index, std::uint64_t offset,
                                             std::uint64_t count) const {
  const Memory& memory = described_.at(index);
  cl_mem handle = objects_[index].get();
  std::vector<std::uint32_t> words(count);
  if (memory.is_image()) {
    const Triple origin{};
    const Triple region{memory.width, memory.height, memory.depth};
    CLPROBE_CALL(clEnqueueReadImage)
    (open_.queue, handle, CL_TRUE, origin.data(), region.data(), 0U, 0U, words.data(), 0U, nullptr,
     nullptr);
  } else {
    CLPROBE_CALL(clEnqueueReadBuffer)
    (open_.queue, handle, CL_TRUE, offset * kWordBytes, count * kWordBytes, words.data(), 0U,
     nullptr, nullptr);
  }
  return words;
}

void TrialMemory::compare_with(std::size_t index, const std::vector<Span>& spans,
                               std::vector<Mismatch>& mismatches) const {
  const Memory& memory = described_.at(index);
  std::vector<std::uint32_t> whole;
  for (const Span& span : spans) {
    const bool has_one_subject = span.names.empty() && span.subject_of.empty();
    if (has_one_subject && contains(mismatches, subject_in(span, 0), &Mismatch::subject)) continue;
    if (memory.is_large_buffer()) {
      compare(span, read(index, span.offset, span.count).data(), mismatches);
      continue;
    }
    if (whole.empty()) whole = read(index, 0, memory.words());
    compare(span, &whole.at(span.offset), mismatches);
  }
}

void TrialMemory::verify(std::size_t index, const Span& span) const {
  std::vector<Mismatch> mismatches;
  compare_with(index, {span}, mismatches);
  fail_on(mismatches);
}

void TrialMemory::verify_all() const {
  std::vector<Mismatch> mismatches;
  for (std::size_t i = 0; i < described_.size(); ++i)
    compare_with(i, described_[i].expected, mismatches);
  fail_on(mismatches);
}

}  // namespace clprobe
