#pragma once

#include <string>

#include "clprobe/kernel.h"
#include "clprobe/report.h"
#include "render/terminal.h"

namespace clprobe {

// The builds, the compilers' messages, each kernel's figures and the problems. With no device, the
// report's findings, which say why.
std::string render_kernels(const Report& report, const KernelCheck& check, const Style& style);

// Its parts that have a file of their own.
std::string render_compiler_messages(const KernelCheck& check, const Style& style);
std::string render_kernel_figures(const KernelCheck& check, const Style& style);

}  // namespace clprobe
