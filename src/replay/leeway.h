#pragma once

// What a kernel leaves open to each implementation, read from its source. Where the source is
// unclear, as behind an #if, the kernel is taken to use whatever it might.

#include <set>
#include <string>
#include <vector>

#include "source/outline.h"

namespace clprobe {

struct Leeway {
  bool is_read = false;  // false for SPIR-V, which may do any of the following
  bool floats = true;
  bool doubles = true;
  bool inexact = true;        // it divides, or calls a function that may be off by some ulps
  bool three_vectors = true;  // whose fourth element is padding
  bool local_memory = true;
  bool groups = true;   // it can tell how its work-items are grouped
  bool may_pad = true;  // it has a union, or a struct whose members are not all of one type
  bool has_samplers = true;
  bool may_keep_state = true;  // in a global variable that a macro hides from the recorder
  // Each of these is a name from the source or the options, or is empty.
  std::string unbounded_error;  // native_sin, -cl-fast-relaxed-math
  std::string ordered_atomic;   // one whose place among the others shows in the result
  std::string sub_group_function;
  std::string compiler_macro;  // that decides an #if, and that compilers define differently
  std::string loose_sampling;  // CLK_FILTER_LINEAR, CLK_ADDRESS_NONE
  std::set<std::string> assumed_extensions;  // that an #if tests, and that count as present
  std::set<std::string> words;
  std::vector<Parameter> parameters;  // empty if a macro hides them
};

// `common_extensions` are those that both the recorded devices and Oclgrind have.
Leeway leeway_of(const std::string& source, const std::string& options, const std::string& kernel,
                 const std::set<std::string>& common_extensions);

// The built-in functions of floats whose results may be off by more than half an ulp.
const std::set<std::string>& inexact_functions();

}  // namespace clprobe
