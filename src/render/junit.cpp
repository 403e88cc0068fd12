#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "model/text.h"
#include "render/escape.h"
#include "render/gate_formats.h"

namespace clprobe {
namespace {

std::string_view junit_element(CheckStatus status) {
  if (status == CheckStatus::failed) return "failure";
  if (status == CheckStatus::undecided) return "error";
  return status == CheckStatus::passed || status == CheckStatus::noted ? "" : "skipped";
}

// Jenkins's schema allows `skipped` on a suite, and not on the list of suites.
std::string junit_counts(const std::vector<const GateCheck*>& checks, bool with_skipped) {
  const auto count = [&](std::string_view element) {
    return std::ranges::count_if(
        checks, [&](const GateCheck* check) { return junit_element(check->status) == element; });
  };
  std::string counts = fmt::format(R"(tests="{}" failures="{}" errors="{}")", checks.size(),
                                   count("failure"), count("error"));
  if (with_skipped) counts += fmt::format(R"( skipped="{}")", count("skipped"));
  return counts;
}

std::string junit_body(const GateCheck& check) {
  std::string message = check.message;
  if (!check.finding.empty()) message = fmt::format("{}: {}", check.finding, message);
  const std::string_view element = junit_element(check.status);
  if (element.empty()) return fmt::format("<system-out>{}</system-out>", html_text(message));
  if (!check.blocks()) {
    const std::string reason = check.reason.empty() ? "" : fmt::format(" ({})", check.reason);
    return fmt::format(R"(<skipped message="{}"/>)",
                       html_text(fmt::format("{}{}: {}", name_of(check.status), reason, message)));
  }
  std::string details = fmt::format("{}\n{}", html_text(check.message), html_text(check.advice));
  if (!check.output.empty()) details += "\nThe driver printed: " + html_text(check.output);
  if (!check.waiver.empty()) details += "\nTo accept it, add to the policy:";
  for (const std::string& line : split(check.waiver, "\n")) details += "\n" + html_text(line);
  return fmt::format(R"(<{0} type="{1}" message="{2}">{3}</{0}>)", element,
                     html_text(check.finding), html_text(message), details);
}

// A probe or a requirement keeps its name whether it passes or fails, so that CI tracks it as one.
std::string junit_case_name(const GateCheck& check) {
  const bool has_own_name = check.kind == CheckKind::probe || check.kind == CheckKind::requirement;
  return has_own_name ? fmt::format("{} {}", name_of(check.kind), check.subject) : check.title();
}

}  // namespace

std::string render_junit(const GateResult& result) {
  std::string suites;
  std::vector<const GateCheck*> all;
  for (const std::vector<const GateCheck*>& checks : result.by_place(true)) {
    const std::string place = html_text(checks.front()->place());
    suites += fmt::format("  <testsuite name=\"{}\" {}>\n", place, junit_counts(checks, true));
    std::map<std::string, unsigned> uses;  // GitLab drops cases whose names repeat
    for (const GateCheck* check : checks) {
      std::string name = junit_case_name(*check);
      if (const unsigned use = ++uses[name]; use > 1) name += fmt::format(" #{}", use);
      suites +=
          fmt::format("    <testcase classname=\"{}\" name=\"{}\">\n      {}\n    </testcase>\n",
                      place, html_text(name), junit_body(*check));
    }
    suites += "  </testsuite>\n";
    all.insert(all.end(), checks.begin(), checks.end());
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"clprobe\" "
      "{}>\n{}</testsuites>\n",
      junit_counts(all, false), suites);
}

}  // namespace clprobe
