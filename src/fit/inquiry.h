#pragma once

// No query gives the size of a table or of a struct, and none answers for a kernel that does not
// build. So the compiler is given the source with questions in it, which make it print warnings
// such as "... ('char (*)[7][280000]' and 'int')", and an error at the end, so that no code is
// generated. Every OpenCL compiler of today is built on Clang. One that is not gives no answers.

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "fit/arguments.h"
#include "source/outline.h"

namespace clprobe {

enum class AddressSpace { private_memory, local, constant, global };

struct Questions {
  std::vector<std::size_t> arrays;     // indices into Outline::arrays
  std::vector<std::string> types;      // whose sizes are wanted
  std::vector<std::string> undefined;  // macros that the compiler is to do without
};

struct Answers {
  struct ArraySize {
    AddressSpace space = AddressSpace::private_memory;
    std::uint64_t bytes = 0;
  };
  Branches taken;
  std::map<std::size_t, ArraySize> arrays;
  TypeSizes types;
};

std::string inquiry_source(const Outline& outline, const Questions& questions);
Answers read_answers(const std::string& log, const Questions& questions);

// Of the arrays in that space that these kernels reach. Functions may share their private memory,
// so there only the function with the most counts.
std::uint64_t declared_bytes(const Outline& outline, const Answers& answers,
                             const std::vector<std::string>& kernels, AddressSpace space);

}  // namespace clprobe
