#include "catalog/constants.h"

#include "model/lists.h"

namespace clprobe {

const Constant* find_constant(Constants constants, std::uint64_t value) {
  return find_in(constants, value, &Constant::value);
}

const Constant* find_constant(Constants constants, std::string_view name) {
  return find_in(constants, name, &Constant::name);
}

}  // namespace clprobe
