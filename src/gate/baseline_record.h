#pragma once

// Which findings a baseline accepts.

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "gate/gate.h"

namespace clprobe {

// The findings of a device or a machine in the baseline.
class RecordedFindings {
 public:
  RecordedFindings(const std::vector<Finding>& findings, const GateTerms& terms);

  // Whether the check's finding is among them, and no worse.
  bool has(const GateCheck& check) const;

 private:
  const GateTerms& terms_;
  std::multimap<std::pair<std::string, std::string>, const Finding*> by_id_and_subject_;
};

// One device as the baseline has it, and as the report does.
class DeviceRecord {
 public:
  DeviceRecord(const Device& before, const Device& after, const Report& report,
               const GateTerms& terms);

  // `in_baseline`, `new_probe`, or else the status that the check has.
  CheckStatus status_of(const GateCheck& check) const;

  // Whether the case works in the baseline.
  bool worked(const std::string& id) const { return cases_before_.at(id).result == Support::works; }

  // The cases that have a result in the baseline and none in the report, though asked for.
  std::vector<std::string> cases_not_run() const;

  // Whether --probe-file added the probe, to either run.
  bool is_users(const std::string& probe) const;

 private:
  CheckStatus status_of_case(const GateCheck& check) const;
  bool is_as_undecided(const std::string& probe) const;
  bool is_newer_probe(const std::string& id) const;
  bool is_newer_query(const std::string& subject) const;

  const Device& before_;
  const Device& after_;
  const Report& report_;
  const GateTerms& terms_;
  RecordedFindings findings_;
  std::map<std::string, CaseResult> cases_before_;
  std::map<std::string, CaseResult> cases_after_;
};

}  // namespace clprobe
