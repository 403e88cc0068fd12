#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "clprobe/trial.h"
#include "worker/opencl.h"

namespace clprobe {

// A trial's memory objects, by their index in it. Every member throws CallFailed.
class TrialMemory {
 public:
  // Creates the objects and puts their contents in place.
  TrialMemory(const OpenDevice& open, const std::vector<Memory>& described);
  ~TrialMemory();
  TrialMemory(const TrialMemory&) = delete;
  TrialMemory& operator=(const TrialMemory&) = delete;

  void set_argument(cl_kernel kernel, cl_uint position, std::size_t index) const;
  void write(std::size_t index, const Span& span) const;
  std::vector<std::uint32_t> read(std::size_t index, std::uint64_t offset,
                                  std::uint64_t count) const;

  // These fail as wrong data, with a mismatch for each subject that differs.
  void verify(std::size_t index, const Span& span) const;
  void verify_all() const;  // each object against what is expected of it

 private:
  void compare_with(std::size_t index, const std::vector<Span>& spans,
                    std::vector<Mismatch>& mismatches) const;
  void add_buffer(const Memory& memory);
  void add_image(const Memory& memory);

  const OpenDevice& open_;
  const std::vector<Memory>& described_;
  std::vector<Owned<cl_mem>> objects_;
};

// The span's words from `from` on, at most `count` of them.
std::vector<std::uint32_t> words_of(const Span& span, std::uint64_t from, std::uint64_t count);

}  // namespace clprobe
