#pragma once

// A document in each format. No line of any of them is a command to GitHub's runner.

#include <cstddef>
#include <string>

#include "render/document.h"

namespace clprobe {

// As it stands, it is for a file or a pipe.
struct Screen {
  std::size_t columns = 100;
  bool colour = false;
};
std::string print_terminal(const doc::Document& document, const Screen& screen = {});

// Issue trackers take a comment of this many bytes.
inline constexpr std::size_t kMarkdownLimit = 65'000;

struct MarkdownLayout {
  // In bytes. Folds are left out first, then the end, and the last line says so.
  std::size_t limit = kMarkdownLimit;
  std::size_t title_level = 2;
};
std::string print_markdown(const doc::Document& document, const MarkdownLayout& layout = {});

// One file that loads nothing else.
std::string print_html(const doc::Document& document);

}  // namespace clprobe
