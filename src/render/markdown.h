#pragma once

#include <cstddef>
#include <string>

#include "clprobe/report.h"

namespace clprobe {

// GitHub takes 65,536 characters in one comment.
inline constexpr std::size_t kMarkdownLimit = 65'000;

// The report for a bug tracker: findings first, details folded. It stays under the limit by leaving
// out what matters least, and says so.
std::string render_markdown(const Report& report);

}  // namespace clprobe
