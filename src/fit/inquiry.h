#pragma once

// No query gives the size of a table or of a struct, and none answers for a kernel that does not
// build. So the compiler is given the source with questions in it, which make it print warnings
// such as "... ('char (*)[7][280000]' and 'int')", and an error at the end, so that no code is
// generated. Every OpenCL compiler of today is built on Clang. One that is not gives no answers.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "clprobe/outcome.h"
#include "clprobe/trial.h"
#include "fit/arguments.h"
#include "fit/language.h"
#include "source/outline.h"

namespace clprobe {

enum class AddressSpace { private_memory, local, constant, global };

struct Questions {
  std::vector<std::size_t> arrays;     // indices into Outline::arrays
  std::vector<std::string> types;      // whose sizes are wanted
  std::vector<std::string> undefined;  // macros that the compiler is to do without
  std::vector<std::string> atomics;    // atom_ functions, whose widths are wanted
};

struct Answers {
  struct ArraySize {
    AddressSpace space = AddressSpace::private_memory;
    std::uint64_t bytes = 0;
  };
  Branches taken;
  std::map<std::size_t, ArraySize> arrays;
  TypeSizes types;
  WideAtomics wide_atomics;
};

std::string inquiry_source(const Outline& outline, const Questions& questions);
Answers read_answers(const std::string& log, const Questions& questions);

// A driver's compiler or an offline one. It builds a program and describes its kernels. The label
// names the build in the verbose log.
using Compile = std::function<Outcome(const Program&, const std::string& label)>;

// A source with its options, and the compiler that answers questions on it.
struct Inquiry {
  const Outline& outline;
  std::string options;
  std::string name;  // of the source, for the log
  Compile compile;

  Answers ask(const Questions& questions) const;
  // Those that the source needed here, less those that it tests for and so can do without.
  std::vector<std::string> required_extensions(const Answers& answers) const;
};

// Whether it takes a compiler to tell which extensions the source needs.
bool hides_extensions(const Outline& outline);

// The arrays that these kernels may use, as Questions::arrays.
std::vector<std::size_t> arrays_of(const Outline& outline, const std::vector<std::string>& kernels);

// Of the arrays in that space that these kernels reach. Functions may share their private memory,
// so there only the function with the most counts.
std::uint64_t declared_bytes(const Outline& outline, const Answers& answers,
                             const std::vector<std::string>& kernels, AddressSpace space);

}  // namespace clprobe
