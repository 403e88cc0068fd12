#include "render/html.h"

#include <fmt/core.h>

#include "clprobe/embedded.h"
#include "model/text.h"
#include "render/bench_html.h"
#include "render/escape.h"
#include "render/html_sections.h"
#include "render/overview.h"

namespace clprobe {
namespace {

std::string html_findings(const Report& report) {
  std::string items;
  for (const auto& [finding, place] : merged_findings(report)) {
    items += fmt::format(
        "<li class=\"{0}\"><h3><span class=\"badge {0}\">{0}</span> <code>{1}</code> "
        "<small>{2}</small></h3><p>{3}</p>",
        name_of(finding->severity), html_text(finding->id), html_text(place),
        html_text(finding->message));
    if (!finding->advice.empty()) {
      items += "<p class=\"advice\"><b>To do:</b> " + html_text(finding->advice) + "</p>";
    }
    items += "</li>\n";
  }
  if (items.empty()) return "<p>None.</p>\n";
  return fmt::format("<p>{}</p>\n<ul>\n{}</ul>\n", finding_counts(report), items);
}

std::string html_logs(const Report& report) {
  std::string markup;
  const auto add = [&](const Facts& logs) {
    for (const auto& [label, text] : logs) {
      markup += fmt::format("<details><summary>{}</summary>{}</details>\n", html_text(label),
                            html_lines(text));
    }
  };
  add(driver_logs(report));
  for (const Device* device : report.devices()) add(probe_logs(*device));
  return markup;
}

std::string html_host(const Report& report) {
  std::string terms;
  for (const auto& [label, value] : machine_facts(report)) {
    terms += fmt::format("<dt>{}</dt><dd>{}</dd>\n", label, html_text(value));
  }
  return terms.empty() ? "" : "<dl>\n" + terms + "</dl>\n";
}

struct PageSection {
  std::string_view title;  // in lower case, it is the section's id
  std::string (*content)(const Report&);
};

constexpr PageSection kPageSections[] = {
    {"Benchmarks", html_benchmarks},
    {"Findings", html_findings},
    {"Devices", html_devices},
    {"Limits", html_limits},
    {"Features", html_features},
    {"Properties", html_properties},
    {"Logs", html_logs},
    {"Host", html_host},
};

std::string html_notices(const Report& report) {
  std::string notices = report.complete ? "" : "<p><b>This report is incomplete.</b></p>";
  for (const std::string& remark : report.remarks) notices += "<p>" + html_text(remark) + "</p>";
  return notices.empty() ? "" : "<aside>" + notices + "</aside>\n";
}

std::string page_title(const Report& report) {
  const std::vector<const Device*> devices = report.devices();
  if (devices.empty()) return "OpenCL report";
  return fmt::format("OpenCL report: {}{}", html_text(shortened(devices[0]->name, 100)),
                     devices.size() > 1 ? fmt::format(" and {} more", devices.size() - 1) : "");
}

constexpr std::string_view kPage = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{}</title>
<style>
{}</style>
</head>
<body>
<header>
<h1>OpenCL report</h1>
<p>{}</p>
{}<nav>{}</nav>
</header>
<main>
{}</main>
<script>
{}</script>
</body>
</html>
)";

}  // namespace

std::string render_html(const Report& report) {
  std::string links;
  std::string sections;
  for (const auto& [title, content_of] : kPageSections) {
    const std::string content = content_of(report);
    if (content.empty()) continue;
    const std::string id = lower_case(title);
    links += fmt::format("<a href=\"#{}\">{}</a>", id, title);
    sections += fmt::format("<section id=\"{}\">\n<h2>{}</h2>\n{}</section>\n", id, title, content);
  }
  return fmt::format(kPage, page_title(report),
                     embedded_file("src/render/page.css") + embedded_file("src/render/bench.css"),
                     html_text(provenance(report)), html_notices(report), links, sections,
                     embedded_file("src/render/page.js"));
}

}  // namespace clprobe
