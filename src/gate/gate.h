#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "clprobe/gate.h"
#include "clprobe/report.h"
#include "gate/policy.h"

namespace clprobe {

struct GateTerms {
  Policy policy;
  std::optional<Report> baseline;
  std::optional<Severity> fail_on;  // as given; the default is warning, at common impact only
  // -d, --probe and --skip as given to `check`. What they leave out is left out on purpose; what
  // the report lacks for any other reason is undecided.
  RunOptions asked;
  std::chrono::year_month_day today{};
  std::string offered_reason = "Say why this is acceptable";  // in the waivers that it offers
  // A saved baseline or a waiver names a driver by its redacted path, and a live report does not.
  std::function<std::string(std::string_view)> redact = [](auto text) { return std::string(text); };
};

// Drops the results that --probe and --skip leave out, and applies today's rules to the rest.
void narrow_probes(Report& report, const RunOptions& asked);

// Where the chosen probes only failed, the smoke test tells a known fault, which a baseline
// accepts, from a dead device, which it does not. Its results come from `smoke_run`, called only
// then.
void add_smoke_results(Report& report, const std::function<Report()>& smoke_run);

// `report` must already be narrowed to `terms.asked`.
GateResult judge_gate(const Report& report, GateTerms terms);

}  // namespace clprobe
