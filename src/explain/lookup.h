#pragma once

#include <span>
#include <string_view>

#include "explain/topics.h"

namespace clprobe {

// What people call a subject, where no id says so.
struct Synonyms {
  std::string_view words;  // between commas
  std::string_view ids;    // the answer first
};
std::span<const Synonyms> all_synonyms();

struct Explanation {
  Topics answers;  // what the words name
  Topics related;  // what else mentions them
};

// Takes an id, a name from OpenCL with or without its prefix, an error code's number, plain
// words or a build log. Case, and the marks between words, make no difference. Throws UserError if
// nothing fits.
Explanation look_up(std::string_view text);

}  // namespace clprobe
