#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

namespace clprobe {

// The last `bytes` of what a process has printed. A very long line loses its middle first, so that
// a dump does not push out the message before it.
inline std::string output_tail(std::string_view output, std::size_t bytes) {
  constexpr std::size_t kEachEnd = 300;
  constexpr std::string_view kGap = " ... ";
  std::string kept;
  while (!output.empty()) {
    const std::string_view line = output.substr(0, std::min(output.find('\n'), output.size()) + 1);
    output.remove_prefix(line.size());
    if (line.size() <= 2 * kEachEnd + kGap.size()) {
      kept += line;
    } else {
      kept.append(line.substr(0, kEachEnd))
          .append(kGap)
          .append(line.substr(line.size() - kEachEnd));
    }
  }
  return kept.erase(0, kept.size() - std::min(kept.size(), bytes));
}

}  // namespace clprobe
