#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "clprobe/errors.h"
#include "import/dump.h"
#include "import/json_input.h"
#include "import/listing.h"
#include "import/load.h"
#include "import/paste.h"
#include "model/text.h"

namespace clprobe {
namespace {

std::string why_unreadable(std::string_view text) {
  const auto has = [&](std::string_view part) { return text.find(part) != text.npos; };
  if (trim(text).empty()) return "it is empty";
  if (has("clinfo") && has("^C")) return fmt::format("it holds no device. {}", kInterruptedClinfo);
  if (has("Platform #0: ")) {
    return "`clinfo -l` lists only names: give the output of plain `clinfo`";
  }
  if (has("\"CL_DEVICE_") || has("\"schema_version\"")) {
    return "it is only a part of a JSON file: its start is cut off";
  }
  constexpr std::string_view kNeither =
      "it is neither a clprobe report in JSON nor a device listing";
  if (text.starts_with("\x1f\x8b") || text.starts_with("PK\x03\x04")) {
    return fmt::format("{}: unpack it first", kNeither);
  }
  const std::string_view listing = foreign_listing(text);
  return fmt::format(
      "{}.\nAsk for the whole output of `clinfo`, or for the file that `clprobe audit -o "
      "report.json` writes.",
      listing.empty() ? fmt::format("{} that clprobe knows", kNeither)
                      : fmt::format("it is {}, which holds no OpenCL device's figures", listing));
}

// Whether the terminal's echo of Ctrl-C stands after the last of clinfo's rows.
bool ends_in_interrupt(std::string_view text) {
  const std::size_t mark = text.rfind("^C");
  return mark != text.npos && read_clinfo_text(text.substr(mark)).empty();
}

}  // namespace

Report import_report(std::string_view text) {
  // JSON comes first as it stands, since its strings may hold what looks like markup.
  JsonInput json = read_json_input(text);
  if (json.report) return std::move(*json.report);

  const std::string bare = without_prefixes(without_markup(text));
  JsonInput pasted = bare == text ? JsonInput{} : read_json_input(bare);
  if (pasted.report) return std::move(*pasted.report);
  if (pasted.error_line > json.error_line) json = std::move(pasted);

  const std::string rows = unwrapped(bare);
  std::vector<Dump> dumps = read_clinfo_text(rows);
  // clinfo says the most, so a listing beside it counts only if clinfo's text has no device.
  if (std::ranges::none_of(dumps, &Dump::has_devices)) {
    if (auto listing = read_listing(rows)) return std::move(*listing);
  }
  if (dumps.empty()) throw UserError(json.error.empty() ? why_unreadable(text) : json.error);
  dumps.back().was_interrupted = ends_in_interrupt(rows);
  return report_of_dumps(std::move(dumps));
}

}  // namespace clprobe
