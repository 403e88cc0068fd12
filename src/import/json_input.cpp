#include "import/json_input.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <tuple>
#include <utility>
#include <vector>

#include "import/dump.h"
#include "import/upgrade.h"
#include "model/report_json.h"
#include "model/text.h"

namespace clprobe {
namespace {

constexpr std::string_view kJsonSpace = " \t\n";

// A brace at the very start, or one before a key. Arrays count only where they open the text, as
// the raw form's lines start with a bracket too.
std::size_t find_document(std::string_view text, std::size_t from) {
  const auto next_is = [&](std::size_t at, std::string_view marks) {
    const std::size_t next = text.find_first_not_of(kJsonSpace, at + 1);
    return next != text.npos && marks.find(text[next]) != marks.npos;
  };
  const std::size_t first = from == 0 ? text.find_first_not_of(kJsonSpace) : text.npos;
  if (first != text.npos && (text[first] == '{' || (text[first] == '[' && next_is(first, "[{")))) {
    return first;
  }
  std::size_t at = text.find('{', from);
  while (at != text.npos && !next_is(at, "\"")) at = text.find('{', at + 1);
  return at;
}

struct Extent {
  std::size_t length;
  bool too_deep = false;  // then `length` is where
};

// How far the value at the start of `text` reaches, by its brackets alone.
Extent extent_of(std::string_view text) {
  std::size_t depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (in_string) {
      if (c == '\\') ++at;
      in_string = c != '"' && c != '\n';
    } else if (c == '"') {
      in_string = true;
    } else if (c == '{' || c == '[') {
      if (++depth > kMaxJsonDepth) return {at, true};
    } else if ((c == '}' || c == ']') && --depth == 0) {
      return {at + 1};
    }
  }
  return {text.size()};
}

JsonInput json_error(std::string_view text, std::size_t at, std::string_view what,
                     std::string_view cause = {}) {
  const std::string_view before = text.substr(0, at);
  const auto line = static_cast<std::size_t>(1 + std::count(before.begin(), before.end(), '\n'));
  const std::size_t column = 1 + display_width(before.substr(before.rfind('\n') + 1));
  return {std::nullopt,
          fmt::format("the JSON is {} at line {}, column {}{}{}", what, line, column,
                      cause.empty() ? "" : ": ", cause),
          line};
}

// What is wrong with `json`, which stands at `at` in the text.
JsonInput syntax_error(std::string_view text, std::size_t at, std::string_view json) {
  std::string cause;
  try {
    std::ignore = nlohmann::json::parse(json);
  } catch (const nlohmann::json::parse_error& error) {
    // The library's message has its own idea of the position, and may quote megabytes.
    cause = error.what();
    cause.erase(0, cause.find(" - ") + 3);
    at += error.byte - 1;
  } catch (const nlohmann::json::out_of_range& error) {  // "[ID] number overflow parsing '1e999'"
    cause = error.what();
    cause.erase(0, cause.find("] ") + 2);
    at += json.find(split(cause, "'").back());
  }
  const std::size_t end = text.find_last_not_of(kJsonSpace) + 1;
  if (at >= end) return json_error(text, end, "cut off");
  return json_error(text, at, "broken",
                    cause.substr(0, std::min<std::size_t>(cause.find("; last read"), 100)));
}

bool mentions_our_keys(std::string_view json) {
  return json.find("\"schema_version\"") != json.npos || json.find("\"CL_") != json.npos;
}

}  // namespace

JsonInput read_json_input(std::string_view text) {
  std::size_t reports = 0;
  nlohmann::json last_report;
  std::vector<Dump> dumps;
  JsonInput failure;
  const std::size_t text_start = text.find_first_not_of(kJsonSpace);
  const std::size_t text_end = text.find_last_not_of(kJsonSpace) + 1;
  for (std::size_t at = find_document(text, 0); at != text.npos;) {
    const Extent extent = extent_of(text.substr(at, text_end - at));
    if (extent.too_deep) {
      return json_error(text, at + extent.length,
                        fmt::format("nested deeper than {}", kMaxJsonDepth));
    }
    const std::string_view json = text.substr(at, extent.length);
    nlohmann::json document = nlohmann::json::parse(json, nullptr, false);
    if (document.contains("schema_version")) {
      ++reports;
      last_report = std::move(document);
    } else if (document.contains("platforms")) {
      document = nullptr;  // one tree at a time is memory enough
      if (auto dump = read_clinfo_json(json)) dumps.push_back(std::move(*dump));
    } else if (document.is_discarded() && failure.error.empty() &&
               (at == text_start || mentions_our_keys(json))) {
      failure = syntax_error(text, at, json);
    }
    at = find_document(text, at + extent.length);
  }
  if (reports == 0 && dumps.empty()) return failure;

  Report report = reports == 0 ? report_of_dumps(std::move(dumps)) : report_from_json(last_report);
  upgrade_report(report);
  if (reports > 1) {
    report.remarks.push_back(fmt::format(
        "The file holds {} reports, and this is the last. Split the file to see another.",
        reports));
  }
  if (!failure.error.empty()) {
    report.remarks.push_back(
        fmt::format("Another part of the file is left out: {}.", failure.error));
  }
  return {std::move(report)};
}

bool is_report_json(std::string_view text) {
  using Event = nlohmann::json::parse_event_t;
  bool has_version = false;
  const auto note = [&](int depth, Event event, const nlohmann::json& parsed) {
    if (depth == 1 && event == Event::key && parsed == "schema_version") has_version = true;
    return depth == 0;  // nothing else need be kept
  };
  std::ignore = nlohmann::json::parse(text, note, false);
  return has_version;
}

}  // namespace clprobe
