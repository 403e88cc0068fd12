#pragma once

// The gate's checks while they are being gathered and weighed, and the steps that do so.

#include <string>
#include <string_view>
#include <vector>

#include "gate/gate.h"
#include "gate/match.h"

namespace clprobe {

struct LedgerEntry {
  DeviceRef where;  // null for the machine
  GateCheck check;
};

class Ledger {
 public:
  // The references hold until the next entry is added.
  GateCheck& pass(const DeviceRef& where, CheckKind kind, std::string subject, std::string message);
  GateCheck& find(const DeviceRef& where, CheckKind kind, const Finding& finding);

  // Entries for the gate's own findings.
  GateCheck& fault(const DeviceRef& where, CheckKind kind, std::string_view id,
                   std::string_view subject, std::string message);
  GateCheck& doubt(const DeviceRef& where, CheckKind kind, std::string_view id,
                   std::string_view subject, std::string message);
  GateCheck& mention(const DeviceRef& where, CheckKind kind, std::string_view id,
                     std::string_view subject, std::string message);

  std::vector<LedgerEntry>& entries() { return entries_; }

 private:
  std::vector<LedgerEntry> entries_;
};

// The steps, in order; one file each. Until the last, a finding is `noted` whatever its severity.
void check_report(const Report& report, const Roster& roster, const RunOptions& asked,
                  Ledger& ledger);
void check_baseline(const Report& report, const Roster& roster, const Roster& baseline_roster,
                    const GateTerms& terms, Ledger& ledger);
void check_requirements(const Report& report, const Roster& roster, const GateTerms& terms,
                        Ledger& ledger);
void apply_policy(const GateTerms& terms, Ledger& ledger);

// Whether --probe and --skip let the probe through, --beyond or not.
bool is_asked_for(std::string_view probe, const RunOptions& asked);
// Whether -d lets the device through.
bool is_asked_for(const DeviceRef& device, const RunOptions& asked);

// The ids of the probes that have a result, whatever it is.
std::vector<std::string> probes_run(const Device& device);

}  // namespace clprobe
