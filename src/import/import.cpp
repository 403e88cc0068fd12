#include "import/import.h"

#include <nlohmann/json.hpp>

#include "clprobe/errors.h"
#include "model/report_json.h"

namespace clprobe {

Report import_report(std::string_view text) {
  try {
    return report_from_json(nlohmann::json::parse(text));
  } catch (const nlohmann::json::exception& error) {
    throw UserError(error.what());
  }
}

}  // namespace clprobe
