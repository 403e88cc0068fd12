#pragma once

#include <span>
#include <string_view>

namespace clprobe {

struct ExtensionInfo {
  std::string_view name;
  std::string_view gives;  // a sentence
};

// The extensions that programs most often ask for. The property table names others.
std::span<const ExtensionInfo> extension_infos();

}  // namespace clprobe
