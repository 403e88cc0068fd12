#pragma once

// What the rules on reported values work with. A value that the report lacks is unknown: the
// accessors give nothing for it, and a rule must then stay silent.

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "clprobe/report.h"

namespace clprobe {

// How bad a finding is. A severity alone leaves the impact to the catalogue.
struct Grade {
  Grade(Severity level, std::optional<Impact> reach = {}) : severity(level), impact(reach) {}

  Severity severity;
  std::optional<Impact> impact;
};

// Holds one finding for each id and subject: a second one adds its message to the first.
class FindingList {
 public:
  Finding& add(std::string_view id, std::string_view subject, Grade grade, std::string message,
               std::string advice = {});
  std::vector<Finding> take() { return std::move(findings_); }

 private:
  std::vector<Finding> findings_;
  std::map<std::pair<std::string, std::string>, std::size_t> index_of_;  // by id and subject
  std::set<std::pair<std::size_t, std::string>> said_;                   // by index
};

// What rules need to know of the whole report, found once so that their time stays linear in it.
class ReportIndex {
 public:
  explicit ReportIndex(const Report& whole);

  const Report& report;

  bool found_nothing() const { return last_device_ == nullptr && report.unselected.empty(); }
  // Whether -d left out any of the platform's devices.
  bool has_unselected_devices(const Platform& platform) const;
  // Whether pasted text was cut off at this device, or at its platforms if `device` is null.
  bool ends_cut_text(const Device* device) const;

 private:
  const Device* last_device_ = nullptr;
  std::set<std::string> narrowed_platforms_;  // their numbers
};

// A platform or a device under the rules.
class Inspection {
 public:
  // `of_device` is null for the platform itself, whose name then leads each subject and message.
  Inspection(const ReportIndex& whole, const Platform& of_platform, const Device* of_device,
             FindingList& findings);

  const ReportIndex& report_index;
  const Report& report;
  const Platform& platform;
  const Device* const device;
  const Properties& properties;

  // The full name of a property of this platform or device, from what follows its prefix. The
  // accessors take such short names too.
  std::string full_name(std::string_view name) const;
  std::optional<std::uint64_t> number(std::string_view name) const;
  std::optional<bool> flag(std::string_view name) const;
  std::optional<std::string> text(std::string_view name) const;
  std::optional<std::vector<NamedVersion>> versions(std::string_view name) const;
  std::optional<bool> is_nonzero(std::string_view name) const;
  std::optional<bool> has_bits(std::string_view name, std::uint64_t bits) const;
  std::optional<bool> lists(std::string_view extension) const;
  std::optional<bool> has_feature(std::string_view macro) const;
  std::optional<bool> has_doubles() const;

  // "CL_DEVICE_LOCAL_MEM_SIZE is 16 KiB". The property must be known.
  std::string stated(std::string_view name) const;

  // False if the version is unknown, or is not one that these rules know.
  bool since(Version first) const { return version_ && *version_ >= first; }
  bool within(Version first, Version last) const { return since(first) && *version_ <= last; }
  std::string edition() const;  // "OpenCL 1.2"

  bool is_live() const { return report.source == Source::live; }
  bool is_full_profile() const;
  bool is_custom() const;
  bool is_gpu() const;
  bool is_on(std::string_view platform_name) const;
  // False at the end of pasted text that was cut off, where any list may have lost entries.
  bool has_whole_lists() const { return whole_lists_; }

  Finding& add(std::string_view id, std::string_view subject, Grade grade, std::string message);

  // A rule of the specification: `sentence` lacks its full stop, which follows the section.
  void cite(std::string_view id, std::string_view subject, std::string_view sentence,
            Grade grade = Severity::error, std::string_view section = {});

 private:
  FindingList& findings_;
  std::optional<Version> version_;
  bool whole_lists_;
};

inline constexpr std::string_view kOptionalFeaturesSection = "API specification, appendix H";
inline constexpr std::string_view kEmbeddedSection = "API specification, Embedded Profile chapter";

bool is_known_version(Version version);

// The groups of rules, one file each. These three take a platform or a device,
void inspect_queries(Inspection& at);
void inspect_strings(Inspection& at);
void inspect_lists(Inspection& at);
// this one a platform,
void inspect_platform(Inspection& at);
// and these a device.
void inspect_minimums(Inspection& at);
void inspect_required(Inspection& at);
void inspect_languages(Inspection& at);
void inspect_consistency(Inspection& at);
void inspect_optional_features(Inspection& at);
void inspect_suspicious(Inspection& at);
void inspect_habits(Inspection& at);

// Why there are no devices, or fewer than there could be, and what the environment changes.
void inspect_host(const ReportIndex& report_index, FindingList& findings);

}  // namespace clprobe
