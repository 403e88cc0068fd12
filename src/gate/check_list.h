#pragma once

// The gate's checks while they are being gathered and weighed, and the steps that do so.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compare/match.h"
#include "gate/gate.h"

namespace clprobe {

struct PlacedCheck {
  DeviceRef where;  // null for the machine
  GateCheck check;
  std::optional<std::size_t> whole;  // for a case with a finding, the entry that sums it up
  bool named_by_policy = false;      // so it counts at any impact
  std::optional<std::size_t>
      fault;               // for a loss since the baseline, the entry of the fault behind it
  std::string news;        // for a fault, a sentence on what is worse than in the baseline
  bool is_repeat = false;  // a loss that the result leaves out, since its fault tells of it
};

class CheckList {
 public:
  // The references hold until the next entry is added.
  GateCheck& add_passed(const DeviceRef& where, CheckKind kind, std::string subject,
                        std::string message);
  GateCheck& add_finding(const DeviceRef& where, CheckKind kind, const Finding& finding);
  // A case's share of the finding in the entry `whole`.
  GateCheck& add_case_of(std::size_t whole, std::string id, std::string message);

  // Entries for the gate's own findings.
  GateCheck& add_error(const DeviceRef& where, CheckKind kind, std::string_view id,
                       std::string_view subject, std::string message);
  GateCheck& add_undecided(const DeviceRef& where, CheckKind kind, std::string_view id,
                           std::string_view subject, std::string message);
  GateCheck& add_note(const DeviceRef& where, CheckKind kind, std::string_view id,
                      std::string_view subject, std::string message);

  std::vector<PlacedCheck>& entries() { return entries_; }

 private:
  std::vector<PlacedCheck> entries_;
};

// The steps, in order; one file each. Until the last, a finding is `noted` whatever its severity.
void check_report(const Report& report, const DeviceList& device_list, const RunOptions& asked,
                  CheckList& checklist);
void check_baseline(const Report& report, const DeviceList& device_list,
                    const DeviceList& baseline_devices, const GateTerms& terms,
                    CheckList& checklist);
void check_requirements(const Report& report, const DeviceList& device_list, const GateTerms& terms,
                        CheckList& checklist);
void apply_policy(const GateTerms& terms, CheckList& checklist);

// Whether --probe and --skip let the probe or the case through, --beyond or not.
bool is_asked_for(std::string_view id, const RunOptions& asked);
// Whether -d lets the device through.
bool is_asked_for(const DeviceRef& device, const RunOptions& asked);

}  // namespace clprobe
