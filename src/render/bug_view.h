#pragma once

// One fault, as a driver's tracker wants it.

#include <string>
#include <vector>

#include "catalog/clauses.h"
#include "render/document.h"
#include "repro/fault.h"

namespace clprobe {

// Whatever is unknown or does not apply is empty.
struct BugReport {
  std::string title;
  std::string finding;  // its id
  std::string subject;  // the case, probe or property
  std::string severity;
  std::string impact;
  std::string device;
  std::string platform;
  std::string driver;
  std::string system;
  std::vector<std::string> variables;  // "NAME=value"
  std::string tool;
  std::string tried;  // the title of a case
  std::string where;  // the call or the value that was wrong
  std::string expected;
  std::string seen;
  std::string clause;
  std::vector<ClauseLink> links;
  std::string log;
  std::string reproducer;
  std::vector<std::string> remarks;  // such as why there is no reproducer

  static void fields(auto& self, auto& field) {
    field("title", self.title);
    field("finding", self.finding);
    field("subject", self.subject);
    field("severity", self.severity);
    field("impact", self.impact);
    field("device", self.device);
    field("platform", self.platform);
    field("driver", self.driver);
    field("system", self.system);
    field("variables", self.variables);
    field("tool", self.tool);
    field("tried", self.tried);
    field("where", self.where);
    field("expected", self.expected);
    field("seen", self.seen);
    field("clause", self.clause);
    field("links", self.links);
    field("log", self.log);
    field("reproducer", self.reproducer);
    field("remarks", self.remarks);
  }
};

// Of the first of `faults`. A remark names the others.
BugReport bug_report(const Report& report, const std::vector<Fault>& faults);

// Fills in the operating system, the loader and the variables that steer drivers.
void describe_system(const Host& host, BugReport& bug);

doc::Document bug_view(const BugReport& bug);
std::string bug_json(const BugReport& bug);

}  // namespace clprobe
