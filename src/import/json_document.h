#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "import/dump.h"

namespace clprobe {

struct JsonDocument {
  bool is_report = false;      // it has a schema_version
  std::optional<Dump> clinfo;  // set if it is what `clinfo --json` prints
  std::optional<std::size_t> error_at;
  std::string error;
};

// Checks one JSON value and, in the same pass, reads it as clinfo's.
JsonDocument read_json_document(std::string_view json);

}  // namespace clprobe
