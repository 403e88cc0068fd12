#pragma once

// The functions, macros and arrays of a source, found without preprocessing it. Which #if branches
// count and how large the arrays are is left to a compiler: see fit/inquiry.h.

#include <compare>
#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace clprobe {

struct Mention {
  std::string word;
  bool is_call = false;    // in a macro, any word may be one
  std::size_t branch = 0;  // an index into Outline::branches

  auto operator<=>(const Mention&) const = default;
};

struct Parameter {
  std::string type;  // "__constant float *"
  std::string name;
};

struct Definition {
  enum class Kind { function, macro, table, sampler, other };

  Kind kind = Kind::other;
  std::string name;
  std::size_t branch = 0;
  bool is_kernel = false;
  std::optional<std::vector<Parameter>> parameters;  // empty where a macro or an #if hides them
  std::set<Mention> mentions;
};

struct Array {
  std::string name;
  std::size_t owner = 0;  // an index into Outline::definitions: its function, or itself as a table
  std::size_t end = 0;    // of its declaration, in the text
};

// The text under an #if, an #elif or an #else.
struct Branch {
  std::size_t start = 0;
  std::size_t end = 0;
  bool is_guard = false;     // of a header, so it is always taken
  bool has_include = false;  // of a header that is not in the text
};

struct Outline {
  std::string text;
  std::vector<Definition> definitions;  // the first stands for all else at file scope
  std::vector<Array> arrays;            // but for small private ones
  std::vector<Branch> branches;         // the first is the whole text
};

// It has the macros that the -D in `options` define too.
Outline outline_of(std::string text, const std::string& options = "");

// The branches that a compiler took; empty if that is not known, and then all count.
using Branches = std::set<std::size_t>;

inline bool counts(std::size_t branch, const Branches& taken) {
  return taken.empty() || taken.contains(branch);
}

// Without the compiler's word on the branches, only what stands outside them is certain.
inline Branches certain(const Branches& taken) { return taken.empty() ? Branches{0} : taken; }

// How many samplers that the source declares the kernel uses.
std::size_t declared_samplers(const Outline& outline, const std::string& kernel,
                              const Branches& taken);

// If not, a macro makes one of these functions, and that may use anything.
bool defines_all(const Outline& outline, const std::vector<std::string>& functions);

// The definitions with these names and all that they use, as indices.
std::set<std::size_t> reached_from(const Outline& outline, const std::vector<std::string>& names,
                                   const Branches& taken);

}  // namespace clprobe
