#include "model/report_json.h"

#include <fmt/format.h>

#include "clprobe/errors.h"
#include "model/json_codec.h"

namespace clprobe {

std::string report_to_json(const Report& report) {
  JsonOut json = encode(report);
  if (!report.kernel) json.erase("kernel");
  if (!report.watch) json.erase("watch");
  if (!report.replay) json.erase("replay");
  if (!report.fuzz) json.erase("fuzz");
  if (report.gate) {
    json["gate"]["exit_code"] = static_cast<int>(report.gate->exit_code());
  } else {
    json.erase("gate");
  }
  return json_file_text(json);
}

Report report_from_json(const JsonIn& json) {
  const auto version = json.find("schema_version");
  if (version == json.end() || !version->is_number_unsigned() || *version == 0) {
    throw UserError("not a clprobe report: it has no valid schema_version");
  }
  if (version->get<std::uint64_t>() > kSchemaVersion) {
    throw UserError(
        fmt::format("the report has schema_version {} and this clprobe reads up to {}: upgrade it",
                    version->get<std::uint64_t>(), kSchemaVersion));
  }
  Report report;
  try {
    decode(json, report);
  } catch (const JsonShapeError& error) {
    throw UserError(fmt::format("the report is damaged at {}: {}", error.path, error.what()));
  }
  if (report.gate) report.gate->unknown.erase("exit_code");  // it follows from the verdict
  return report;
}

}  // namespace clprobe
