#include "render/bench_html.h"

#include <fmt/core.h>

#include "bench/figures.h"
#include "render/bench_chart.h"
#include "render/bench_rows.h"
#include "render/escape.h"

namespace clprobe {
namespace {

std::string html_measurements(const Experiment& experiment) {
  std::string rows;
  for (const Measurement& each : experiment.measurements) {
    rows += fmt::format("<tr><td>{}</td><td>{}</td><td>{}</td><td>{}</td></tr>\n",
                        html_text(variant_label(each)), figure_text(each.value.median),
                        interval_text(each.value), html_text(contrast_text(each)));
  }
  return "<details><summary>Figures</summary><table>\n<tr><th>Variant</th><th>Median</th>"
         "<th>95% interval</th><th>Comparison</th></tr>\n" +
         rows + "</table></details>\n";
}

std::string html_experiment(const Experiment& experiment) {
  const std::string body =
      experiment.measurements.empty()
          ? "<p>No result: " + html_text(experiment.reason) + "</p>\n"
          : fmt::format("{}<p class=\"remark\">{}</p>\n{}", bench_chart(experiment),
                        method_remark(experiment), html_measurements(experiment));
  return fmt::format("<figure><figcaption>{}</figcaption>\n{}</figure>\n",
                     html_text(experiment_heading(experiment)), body);
}

std::string html_benchmark(const Benchmark& benchmark) {
  std::string conclusions;
  for (const Conclusion& each : benchmark.conclusions) {
    conclusions += fmt::format(
        "<dt><code>{}</code></dt><dd>{} <span class=\"advice\"><b>To do:</b> {}</span></dd>\n",
        html_text(each.id), html_text(each.message), html_text(each.advice));
  }
  std::string charts;
  for (const Experiment& each : benchmark.experiments) charts += html_experiment(each);
  return fmt::format("<h4>{} <small>{}</small></h4>\n{}<div class=\"charts\">\n{}</div>\n",
                     html_text(benchmark.probe), clock_remark(benchmark),
                     conclusions.empty() ? "" : "<dl>\n" + conclusions + "</dl>\n", charts);
}

}  // namespace

std::string html_benchmarks(const Report& report) {
  std::string out;
  for (const Device* device : report.devices()) {
    if (device->benchmarks.empty()) continue;
    out += fmt::format("<h3>{} {}</h3>\n", html_text(device->id), html_text(device->name));
    for (const Benchmark& benchmark : device->benchmarks) out += html_benchmark(benchmark);
  }
  return out;
}

}  // namespace clprobe
