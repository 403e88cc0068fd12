#pragma once

#include <string>

#include "render/print.h"
#include "render/views.h"

namespace clprobe {

inline std::string render_markdown(const Report& report) {
  return print_markdown(saved_view(report, Detail::full));
}

}  // namespace clprobe
