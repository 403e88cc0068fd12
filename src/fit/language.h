#pragma once

// Which OpenCL C and which extensions a source needs, and whether a device has them.

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "clprobe/kernel.h"
#include "clprobe/needs.h"
#include "clprobe/report.h"
#include "source/outline.h"

namespace clprobe {

std::string without_option(const std::string& options, const std::string& option);

// The value of the last -cl-std; empty without one.
std::string language_of(std::string_view options);

// The extension or the feature that a type or a built-in belongs to; empty for none.
std::string extension_behind(std::string_view word);

// The macros by which a source can test for these extensions.
std::vector<std::string> macros_of(const std::vector<std::string>& extensions);

// These three are empty if the device's description does not tell.
std::optional<bool> speaks(const Properties& device, Version language);
std::optional<bool> loads_spirv(const Properties& device);
std::optional<bool> offers(const Properties& device, std::string_view extension);

// The atom_ functions that a source calls on 64 bits; empty if no compiler has told.
using WideAtomics = std::optional<std::set<std::string>>;

// The extensions that the code in those branches needs.
std::vector<std::string> extensions_of(const Outline& outline, const Branches& taken,
                                       const WideAtomics& wide = {});

// The atom_ functions that it may call.
std::vector<std::string> atomics_in(const Outline& outline);

// As in Needs. Where a macro hides one of these kernels, those of the whole source.
std::vector<std::string> uses_of(const Outline& outline, const std::vector<std::string>& kernels,
                                 const Branches& taken);

// What the device lacks of `language` and `extensions`.
std::vector<KernelFinding> language_problems(const Needs& needs, const Device& device);

}  // namespace clprobe
