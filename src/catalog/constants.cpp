#include "catalog/constants.h"

namespace clprobe {

const Constant* find_constant(Constants constants, std::uint64_t value) {
  for (const Constant& constant : constants) {
    if (constant.value == value) return &constant;
  }
  return nullptr;
}

const Constant* find_constant(Constants constants, std::string_view name) {
  for (const Constant& constant : constants) {
    if (constant.name == name) return &constant;
  }
  return nullptr;
}

}  // namespace clprobe
