#pragma once

// What probes build their trials from.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "clprobe/probe.h"
#include "model/units.h"

namespace clprobe {

// Source text, with pattern() and the SAMPLE macros put before it if it uses them.
Program program_of(std::string source, std::string options = "");
// The same for a file under probes/.
Program program_from(std::string_view file, std::string options = "");

// `count` words of the pattern from position `first`, at the start of an object.
Span pattern_words(std::uint32_t seed, std::uint64_t count, std::uint64_t first = 0);
Span literal_words(std::vector<std::uint32_t> words);

Argument word_argument(std::uint32_t word);
Argument local_argument(std::uint64_t bytes);

// Each adds an object to the trial, and returns the argument that passes it.
Argument add_memory(Trial& trial, Memory memory);
Argument add_input(Trial& trial, Span contents);
Argument add_output(Trial& trial, Span expected);

// One work-item for each of `items` at least, in small groups. The kernel skips the surplus.
Launch spread(const Properties& device, std::string kernel, std::vector<Argument> arguments,
              std::uint64_t items);
// A single group of `items`, or of as many as the device and the kernel allow.
Launch one_group(const Properties& device, std::string kernel, std::vector<Argument> arguments,
                 std::uint64_t items);
// A single work-item.
Launch one_item(std::string kernel, std::vector<Argument> arguments);

std::vector<Argument> operator+(std::vector<Argument> head, const std::vector<Argument>& rest);

// Defines the macro EACH(M) as M(0x0) M(0x1) ... for every index below `count`, in a few lines, so
// that a kernel with a thousand arguments still makes a short reproducer.
std::string each_macro(std::uint64_t count);

std::uint64_t pointer_bytes(const Properties& device);
std::uint64_t largest_allocation(const Properties& device);
// The most work-items of a one-dimensional group.
std::uint64_t largest_row(const Properties& device);
bool is_at_least(const Properties& device, Version version);
bool has_images(const Properties& device);
// The option that selects the device's OpenCL C 2.0 or 3.0; empty if it has neither.
std::string modern_c_option(const Properties& device);

// Objects of up to this many words have every word checked, unless a probe chooses otherwise.
inline constexpr std::uint64_t kWholeWords = 32 * kKiB;

inline constexpr std::uint32_t kSampleRun = 4;  // words at each sampled place

// Which words of an object to check, and the launches that check them. A large object is sampled
// at both ends, on both sides of every power of two and at seeded places; a thorough trial sweeps
// the rest as well. A kernel ends its arguments with SAMPLE and copies word POSITION(i) to out[i].
class WordCheck {
 public:
  // Makes the launches from the SAMPLE arguments and the number of words.
  using Launches = std::function<std::vector<Launch>(const std::vector<Argument>&, std::uint32_t)>;

  // `window` is the most words that one launch may check.
  WordCheck(const TrialParameters& parameters, std::uint64_t words,
            std::uint64_t whole = kWholeWords, std::uint64_t window = kMiB);
  // The same with the sample at `starts`, in place of the usual places.
  WordCheck(const TrialParameters& parameters, std::uint64_t words, std::uint64_t whole,
            std::vector<std::uint64_t> starts);

  // What the object must hold for the check to pass.
  std::vector<Span> contents() const;
  // The sampled words with the pattern of `seed`.
  std::vector<Span> sampled(std::uint32_t seed) const;

  // Returns the SAMPLE arguments of the sampled launches, which come last.
  std::vector<Argument> add_to(Trial& trial, const Launches& launches) const;
  // For the usual case: one launch of `kernel`, a work-item a word.
  std::vector<Argument> add_reader(Trial& trial, const std::string& kernel,
                                   const std::vector<Argument>& leading) const;

  std::uint32_t count() const { return static_cast<std::uint32_t>(starts_.size()) * run_; }

 private:
  void add_sweep(Trial& trial, const Launches& launches) const;

  TrialParameters parameters_;
  std::uint64_t words_;
  std::uint64_t window_;
  bool sweeps_;
  std::vector<std::uint64_t> starts_;
  std::uint32_t run_;
};

}  // namespace clprobe
