#pragma once

#include <string>

#include "render/print.h"
#include "render/views.h"

namespace clprobe {

inline std::string render_html(const Report& report) {
  return print_html(saved_view(report, Detail::wide));
}

}  // namespace clprobe
