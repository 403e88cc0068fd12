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
  // A saved baseline or a waiver names a driver by its redacted path, and a live report does not.
  std::function<std::string(std::string_view)> redact = [](auto text) { return std::string(text); };
};

// Drops the results that --probe and --skip leave out, and applies today's rules to the rest.
void narrow_probes(Report& report, const RunOptions& asked);

// `asked`, and the smoke test unless it is skipped. It tells a known fault, which a baseline
// accepts, from a dead device, which it does not.
RunOptions with_smoke_test(RunOptions asked);

// `report` must already be narrowed to `terms.asked`.
GateResult judge_gate(const Report& report, GateTerms terms);

}  // namespace clprobe
