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
  void transfer(const Transfer& step) const;
  std::vector<std::uint32_t> read(std::size_t index, std::uint64_t offset,
                                  std::uint64_t count) const;

  // Fails as wrong data at the first word that differs.
  void verify(std::size_t index, const Span& span) const;

 private:
  struct Object {
    Owned<cl_mem> handle;
    std::uint32_t* shared = nullptr;  // of SVM, in place of a handle
    // What a buffer was created from. Clover reads it again to make a sub-buffer.
    std::vector<std::uint32_t> source;
  };

  void add_buffer(const Memory& memory);
  void add_image(const Memory& memory);
  void add_svm(const Memory& memory);
  void map_svm(std::size_t index, bool mapped) const;

  const OpenDevice& open_;
  const std::vector<Memory>& described_;
  std::vector<Object> objects_;
};

// The span's words from `from` on, at most `count` of them.
std::vector<std::uint32_t> words_of(const Span& span, std::uint64_t from, std::uint64_t count);

}  // namespace clprobe
