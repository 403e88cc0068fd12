// The strings whose form the specification fixes.

#include <fmt/format.h>

#include <algorithm>

#include "catalog/properties.h"
#include "model/text.h"
#include "rules/inspection.h"

namespace clprobe {
namespace {

// "major.minor" and nothing else.
bool is_bare_version(std::string_view text) {
  const auto version = parse_version(text);
  return version && version->text() == text;
}

// The grammar has a space after the number even with nothing behind it; few drivers keep it.
bool has_version_form(std::string_view text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return is_bare_version(text.substr(0, text.find(' ')));
}

void check_version_string(Inspection& at, std::string_view property, std::string_view prefix,
                          std::string_view numeric) {
  const auto text = at.text(property);
  if (!text) return;
  if (!has_version_form(*text, prefix)) {
    at.cite("invalid-value", at.full_name(property),
            fmt::format("{}; it must have the form \"{}<major>.<minor> <text>\"",
                        at.stated(property), prefix),
            {Severity::error, Impact::edge});
    return;
  }
  const Version version = *parse_version(*text);
  if (!is_known_version(version) && version < Version{3, 1}) {
    at.cite("invalid-value", at.full_name(property),
            fmt::format("{}, but there is no version {}", at.stated(property), version.text()));
  }
  if (const auto packed = at.number(numeric); packed && unpack_version(*packed) != version) {
    at.cite("inconsistent-values", at.full_name(numeric),
            fmt::format("{}, but {}; the two must agree", at.stated(numeric), at.stated(property)));
  }
}

void check_profile(Inspection& at) {
  const auto profile = at.text("PROFILE");
  if (profile && profile != "FULL_PROFILE" && profile != "EMBEDDED_PROFILE") {
    at.cite("invalid-value", at.full_name("PROFILE"),
            at.stated("PROFILE") + "; it must be exactly FULL_PROFILE or EMBEDDED_PROFILE");
  }
}

void check_il_string(Inspection& at) {
  const std::vector<std::string> entries = split(at.text("IL_VERSION").value_or(""));
  const auto well_formed = [](const std::string& entry) {
    const std::size_t bar = entry.rfind('_');
    return bar != std::string::npos && bar > 0 && is_bare_version(entry.substr(bar + 1));
  };
  if (at.has_whole_lists() && !std::ranges::all_of(entries, well_formed)) {
    at.cite("invalid-value", "CL_DEVICE_IL_VERSION",
            at.stated("IL_VERSION") + "; each entry must have the form \"<name>_<major>.<minor>\"");
  }
}

bool is_conformance_version(const std::string& text) {
  constexpr std::string_view kPattern = "v0000-00-00-00";
  const auto fits = [](char wanted, char found) {
    return wanted == '0' ? found >= '0' && found <= '9' : wanted == found;
  };
  if (!std::equal(kPattern.begin(), kPattern.end(), text.begin(), text.end(), fits)) return false;
  const auto month = parse_number(text.substr(6, 2));
  const auto day = parse_number(text.substr(9, 2));
  return month >= 1U && month <= 12U && day >= 1U && day <= 31U;
}

void check_conformance_string(Inspection& at) {
  constexpr const char* kProperty = "LATEST_CONFORMANCE_VERSION_PASSED";
  if (const auto text = at.text(kProperty); text && !is_conformance_version(*text)) {
    at.add("unusual-value", at.full_name(kProperty), Severity::note,
           at.stated(kProperty) + "; the conformance tests expect the form \"vYYYY-MM-DD-NN\".");
  }
}

}  // namespace

void inspect_strings(Inspection& at) {
  check_version_string(at, "VERSION", "OpenCL ", "NUMERIC_VERSION");
  check_profile(at);
  if (at.device == nullptr) return;
  const bool may_be_empty = at.flag("COMPILER_AVAILABLE") != true || at.is_custom();
  if (at.since({1, 1}) && !(may_be_empty && at.text("OPENCL_C_VERSION") == "")) {
    check_version_string(at, "OPENCL_C_VERSION", "OpenCL C ", "OPENCL_C_NUMERIC_VERSION_KHR");
  }
  check_il_string(at);
  check_conformance_string(at);
}

}  // namespace clprobe
