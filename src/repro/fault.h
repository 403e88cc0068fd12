#pragma once

// What a report holds against a driver, found by name, and a C program that shows it.

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cases/case.h"
#include "clprobe/report.h"

namespace clprobe {

// The pointers are into the report. Any but `platform` and `device` may be null, and so may those
// for a finding on the machine.
struct Fault {
  const Platform* platform = nullptr;
  const Device* device = nullptr;
  const Finding* finding = nullptr;
  const LimitResult* limit = nullptr;      // that failed
  const FeatureResult* feature = nullptr;  // with the case that failed
  std::optional<CaseResult> failed_case;
  std::shared_ptr<const Case> reduced;  // a smaller case that fails as that one does
  std::string remark;                   // on its reproducer

  // The finding's subject. On a platform that is "PLATFORM/PROPERTY", and this gives the property.
  std::string bare_subject() const;
};

// Those that `id` names, failed trials first: as a finding's id, subject or cause, or as the id of
// a probe or a case that failed. A feature gives one for each failed case. Throws UserError, with
// what the report does hold, if there is none.
std::vector<Fault> find_faults(const Report& report, std::string_view id);

// A C99 program that exits 0 only once the fault is gone. It is made anew from ids, sizes and
// seeds: a report is untrusted, and supplies no code. Throws UserError, saying why, if there can be
// none.
std::string reproducer(const Report& report, const Fault& fault);

// Whether this release's probe or case differs from the one that made the report.
bool has_changed(const Fault& fault);

}  // namespace clprobe
