#pragma once

// Reading the options of a build.

#include <string>
#include <string_view>
#include <vector>

namespace clprobe {

// Split at the spaces outside quotation marks, and without those marks.
std::vector<std::string> option_words(const std::string& options);

// The same, with those marks.
std::vector<std::string> quoted_option_words(const std::string& options);

// The values of an option such as -I, whether joined to it or not.
std::vector<std::string> option_values(std::string_view option, const std::string& options);

// A #define line for each macro, which is NAME or NAME=VALUE.
std::string definitions_of(const std::vector<std::string>& macros);

}  // namespace clprobe
