#include "rules/inspection.h"

#include <CL/cl.h>
#include <fmt/format.h>

#include <algorithm>

#include "catalog/findings.h"
#include "catalog/value_text.h"
#include "model/lists.h"
#include "model/text.h"

namespace clprobe {
namespace {

constexpr Version kKnownVersions[] = {{1, 0}, {1, 1}, {1, 2}, {2, 0},
                                      {2, 1}, {2, 2}, {3, 0}, {3, 1}};

// A later 3.x keeps the rules of 3.1; of anything else, nothing is known.
std::optional<Version> judged_version(const Properties& properties) {
  const auto version = opencl_version(properties);
  const bool judged = version && (is_known_version(*version) || version->major_number == 3);
  return judged ? version : std::nullopt;
}

}  // namespace

Finding& FindingList::add(std::string_view id, std::string_view subject, Grade grade,
                          std::string message, std::string advice) {
  const std::size_t index =
      index_of_.try_emplace({std::string(id), std::string(subject)}, findings_.size())
          .first->second;
  const bool is_news = said_.emplace(index, message).second;
  Finding finding =
      make_finding(id, subject, grade.severity, std::move(message), std::move(advice));
  finding.impact = grade.impact.value_or(finding.impact);
  if (index == findings_.size()) return findings_.emplace_back(std::move(finding));
  Finding& earlier = findings_[index];
  if (is_news) earlier.message += " " + finding.message;
  earlier.severity = std::max(earlier.severity, finding.severity);
  earlier.impact = std::max(earlier.impact, finding.impact);
  return earlier;
}

ReportIndex::ReportIndex(const Report& whole) : report(whole) {
  for (const Platform& platform : report.platforms) {
    if (!platform.devices.empty()) last_device_ = &platform.devices.back();
  }
  for (const UnselectedDevice& left : report.unselected) {
    narrowed_platforms_.insert(left.id.substr(0, left.id.find(':')));
  }
}

bool ReportIndex::has_unselected_devices(const Platform& platform) const {
  return narrowed_platforms_.contains(std::to_string(&platform - report.platforms.data()));
}

bool ReportIndex::ends_cut_text(const Device* device) const {
  return !report.complete && report.source != Source::live &&
         (last_device_ == nullptr || last_device_ == device);
}

Inspection::Inspection(const ReportIndex& whole, const Platform& of_platform,
                       const Device* of_device, FindingList& findings)
    : report_index(whole),
      report(whole.report),
      platform(of_platform),
      device(of_device),
      properties(device != nullptr ? device->properties : platform.properties),
      findings_(findings),
      version_(judged_version(properties)),
      whole_lists_(!whole.ends_cut_text(device)) {}

std::string Inspection::full_name(std::string_view name) const {
  return (device != nullptr ? "CL_DEVICE_" : "CL_PLATFORM_") + std::string(name);
}

std::optional<std::uint64_t> Inspection::number(std::string_view name) const {
  // No rule may accuse on a figure that a pasted listing rounded.
  if (device != nullptr && device->rounded.contains(full_name(name))) return std::nullopt;
  return properties.number(full_name(name));
}

std::optional<bool> Inspection::flag(std::string_view name) const {
  return properties.flag(full_name(name));
}

std::optional<std::string> Inspection::text(std::string_view name) const {
  return properties.text(full_name(name));
}

std::optional<std::vector<NamedVersion>> Inspection::versions(std::string_view name) const {
  return whole_lists_ ? properties.versions(full_name(name)) : std::nullopt;
}

std::optional<bool> Inspection::is_nonzero(std::string_view name) const {
  const auto value = number(name);
  return value ? std::optional(*value != 0) : std::nullopt;
}

std::optional<bool> Inspection::has_bits(std::string_view name, std::uint64_t bits) const {
  const auto value = number(name);
  return value ? std::optional((*value & bits) == bits) : std::nullopt;
}

std::optional<bool> Inspection::lists(std::string_view extension) const {
  if (has_extension(properties, extension)) return true;
  return text("EXTENSIONS") && whole_lists_ ? std::optional(false) : std::nullopt;
}

std::optional<bool> Inspection::has_feature(std::string_view macro) const {
  if (has_c_feature(properties, macro)) return true;
  return versions("OPENCL_C_FEATURES") ? std::optional(false) : std::nullopt;
}

std::optional<bool> Inspection::has_doubles() const {
  if (since({1, 2}) && is_nonzero("DOUBLE_FP_CONFIG") == true) return true;
  return lists("cl_khr_fp64");
}

std::string Inspection::stated(std::string_view name) const {
  const std::string full = full_name(name);
  const PropertyInfo& info = *find_property(full);
  const Value& value = *properties.find(full);
  std::string shown = raw_text(info, value);
  if (const auto figure = number(name); figure && !info.unit.empty()) {
    shown = exact_and_scaled(*figure, info.unit);
  } else if (figure && info.type == PropertyType::version) {
    shown = readable_items(info, value).front();
  } else if (info.type == PropertyType::text) {
    shown = fmt::format("\"{}\"", trim(shown));
  } else if (shown.empty()) {
    shown = figure ? "0" : "empty";
  }
  return fmt::format("{} is {}", full, shown);
}

std::string Inspection::edition() const {
  return version_ ? "OpenCL " + version_->text() : "OpenCL";
}

bool Inspection::is_full_profile() const {
  return trim(text("PROFILE").value_or("")) == "FULL_PROFILE";
}

bool Inspection::is_custom() const { return has_bits("TYPE", CL_DEVICE_TYPE_CUSTOM) == true; }

bool Inspection::is_gpu() const { return device_type(properties) == DeviceType::gpu; }

bool Inspection::is_on(std::string_view platform_name) const {
  return contains_ignoring_case(platform.name, platform_name);
}

Finding& Inspection::add(std::string_view id, std::string_view subject, Grade grade,
                         std::string message) {
  if (device != nullptr) return findings_.add(id, subject, grade, std::move(message));
  Finding& finding = findings_.add(id, fmt::format("{}/{}", platform.name, subject), grade,
                                   fmt::format("{}: {}", platform.name, message));
  if (!finding.platform) finding.platform = &platform - report.platforms.data();
  return finding;
}

void Inspection::cite(std::string_view id, std::string_view subject, std::string_view sentence,
                      Grade grade, std::string_view section) {
  if (section.empty()) {
    section =
        device != nullptr ? "API specification, section 4.2" : "API specification, section 4.1";
  }
  add(id, subject, grade, fmt::format("{} ({}).", sentence, section)).clause = section;
}

bool is_known_version(Version version) { return contains(kKnownVersions, version); }

}  // namespace clprobe
