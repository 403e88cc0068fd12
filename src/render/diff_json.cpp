#include "render/diff_json.h"

#include "model/json_codec.h"

namespace clprobe {
namespace {

// It has no "schema_version", so that it cannot be taken for a report.
std::string comparison_document(const char* view, const JsonOut& body) {
  JsonOut document{{"diff_version", 1}, {"view", view}};
  document.update(body);
  return json_file_text(document);
}

}  // namespace

std::string diff_json(const ReportDiff& diff) { return comparison_document("pair", encode(diff)); }

std::string fleet_json(const Fleet& fleet) { return comparison_document("fleet", encode(fleet)); }

std::string devices_json(const DeviceComparison& comparison) {
  return comparison_document("devices", encode(comparison));
}

}  // namespace clprobe
