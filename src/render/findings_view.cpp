#include "render/findings_view.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "model/lists.h"
#include "model/text.h"
#include "model/units.h"
#include "render/escape.h"
#include "render/overview.h"

namespace clprobe {
namespace {

constexpr std::size_t kBriefMessageBytes = 330;

// Findings that have one cause, on the devices that have just those.
struct Cause {
  std::vector<const Finding*> findings;
  std::vector<PlacedDevice> devices;
  bool is_of_probe = false;

  const Finding& first() const { return *findings.front(); }
};

// Equal for probes that died with the same last words, or failed alike at their smallest size.
std::string symptom_of(const Failure& failure, bool at_smallest_size) {
  if (failure.died() && !trim(failure.log).empty()) return describe(failure) + failure.log;
  return at_smallest_size && failure.kind != FailureKind::wrong_data ? describe(failure) : "";
}

// By probe; empty where nothing shows that another probe's fault is the same.
std::map<std::string_view, std::string> symptoms_of(const Device& device) {
  std::map<std::string_view, std::string> symptoms;
  for (const LimitResult& limit : device.limits) {
    symptoms[limit.probe] =
        limit.failure ? symptom_of(*limit.failure, limit.verdict == Verdict::broken) : "";
  }
  for (const FeatureResult& feature : device.features) {
    std::string symptom = feature.failure ? symptom_of(*feature.failure, false) : "";
    for (const CaseResult& one : feature.cases) {
      if (one.failure && symptom_of(*one.failure, false) != symptom) symptom.clear();
    }
    symptoms[feature.probe] = std::move(symptom);
  }
  return symptoms;
}

// A rule's findings of lesser impact count as one cause, as when several lists disagree.
std::vector<Cause> causes_among(const std::vector<Finding>& findings,
                                const std::map<std::string_view, std::string>& symptoms) {
  std::vector<Cause> causes;
  std::map<std::tuple<Impact, Severity, std::string_view>, std::size_t> index_of;
  for (const Finding& finding : findings) {
    const auto probe = symptoms.find(finding.subject);
    const bool is_of_probe = probe != symptoms.end();
    std::string_view key;
    if (is_of_probe) {
      key = probe->second;
    } else if (finding.impact != Impact::common) {
      key = finding.id;
    }
    const std::size_t index =
        key.empty() ? causes.size()
                    : index_of.try_emplace({finding.impact, finding.severity, key}, causes.size())
                          .first->second;
    if (index == causes.size()) causes.push_back({.is_of_probe = is_of_probe});
    causes[index].findings.push_back(&finding);
  }
  return causes;
}

std::vector<Cause> causes_of(const Report& report) {
  std::vector<Cause> causes = causes_among(report.findings, {});
  std::map<std::vector<std::string_view>, std::size_t> index_of;
  for (const PlacedDevice& placed : placed_devices(report)) {
    for (Cause& cause : causes_among(placed.device->findings, symptoms_of(*placed.device))) {
      std::vector<std::string_view> key{name_of(cause.first().severity),
                                        name_of(cause.first().impact)};
      for (const Finding* finding : cause.findings) {
        key.insert(key.end(), {finding->id, finding->subject, finding->message, finding->output});
      }
      const auto [entry, is_new] = index_of.try_emplace(std::move(key), causes.size());
      if (is_new) causes.push_back(std::move(cause));
      causes[entry->second].devices.push_back(placed);
    }
  }
  std::stable_sort(causes.begin(), causes.end(), [](const Cause& a, const Cause& b) {
    return std::tie(a.first().impact, a.first().severity) >
           std::tie(b.first().impact, b.first().severity);
  });
  return causes;
}

// The table of features says as much, and few programs use any such attribute.
bool is_on_unknown_attribute(const Cause& cause) {
  if (!cause.is_of_probe || cause.first().severity != Severity::note) return false;
  const FeatureResult* feature = cause.devices[0].device->feature(cause.first().subject);
  return feature != nullptr &&
         (feature->result == Support::ignored || feature->result == Support::rejected);
}

std::string place_of(const Cause& cause, std::size_t devices, bool with_name) {
  if (cause.devices.empty() || devices == 1) return "";
  if (cause.devices.size() == devices) return " on all devices";
  if (cause.devices.size() == 1 && with_name) return " on " + device_title(cause.devices[0], 100);
  const auto id_of = [](const PlacedDevice& placed) { return placed.device->id; };
  return " on " + some_of(transformed(cause.devices, id_of), 12);
}

std::string also_sentence(const Cause& cause, std::size_t most) {
  std::vector<std::string> subjects;
  for (std::size_t i = 1; i < cause.findings.size(); ++i) {
    subjects.push_back(cause.findings[i]->subject);
  }
  return subjects.empty() ? "" : fmt::format("Likewise: {}.", some_of(subjects, most));
}

doc::Note full_note(const Cause& cause, const std::string& place, Detail detail) {
  const Finding& first = cause.first();
  const bool is_brief = detail == Detail::brief;
  const std::string subject = cause.is_of_probe ? " (" + first.subject + ")" : "";
  doc::Note note{std::string(name_of(first.severity)), tone_of(first.severity),
                 first.id + subject + place,
                 message_blocks(first.message, first.advice,
                                is_brief && cause.is_of_probe ? "" : first.output),
                 true};
  doc::Blocks others;
  if (is_brief) others.emplace_back(doc::Paragraph{also_sentence(cause, 12)});
  for (std::size_t i = 1; !is_brief && i < cause.findings.size(); ++i) {
    others.emplace_back(doc::Paragraph{cause.findings[i]->message});
  }
  note.blocks.insert(note.blocks.begin() + 1, others.begin(), others.end());
  return note;
}

doc::Note short_note(const Cause& cause, const std::string& place) {
  const Finding& first = cause.first();
  return {std::string(name_of(first.severity)), tone_of(first.severity),
          fmt::format("{}{}: {} {}", first.id, place, shortened(first.message, kBriefMessageBytes),
                      also_sentence(cause, 2))};
}

}  // namespace

doc::Blocks message_blocks(std::string_view message, std::string_view advice,
                           std::string_view output) {
  doc::Blocks blocks{doc::Paragraph{std::string(message)}};
  if (!output.empty()) {
    blocks.emplace_back(doc::Paragraph{"The driver printed:"});
    blocks.emplace_back(log_code(output));
  }
  if (!advice.empty()) blocks.emplace_back(doc::Paragraph{fmt::format("To do: {}", advice)});
  return blocks;
}

FindingSections finding_sections(const Report& report, Detail detail, std::size_t most_others) {
  std::array<doc::Section, 3> by_impact{
      {{"Cosmetic findings, about the driver's description"},
       {"Edge findings, which only a program that goes there meets"},
       {"Common findings, which ordinary programs meet"}}};
  const std::size_t devices = report.devices().size();
  const bool chose_probes = !report.options.probes.empty();
  std::uint64_t cosmetic = 0;
  std::vector<Severity> dropped;
  std::string_view last_advice;
  for (const Cause& cause : causes_of(report)) {
    const Finding& first = cause.first();
    doc::Blocks& blocks = by_impact.at(static_cast<std::size_t>(first.impact)).blocks;
    const bool is_asked_for = chose_probes && (cause.is_of_probe || first.subject == "compiler");
    if (detail != Detail::brief || is_grave(first) || is_asked_for) {
      doc::Note note = full_note(cause, place_of(cause, devices, true), detail);
      if (detail == Detail::brief && !first.advice.empty() && first.advice == last_advice) {
        note.blocks.back() = doc::Paragraph{"To do: as above."};
      }
      last_advice = first.advice;
      blocks.emplace_back(std::move(note));
    } else if (first.impact == Impact::cosmetic) {
      ++cosmetic;
    } else if (most_others == 0 || is_on_unknown_attribute(cause)) {
      dropped.push_back(first.severity);
    } else {
      --most_others;
      blocks.emplace_back(short_note(cause, place_of(cause, devices, false)));
    }
  }
  std::vector<std::string> left_out;
  if (!dropped.empty()) left_out.push_back(severity_counts(dropped));
  if (cosmetic > 0) left_out.push_back(quantity(cosmetic, "cosmetic findings"));
  return {{by_impact[2]}, {by_impact[1], by_impact[0]}, join(left_out, " and ")};
}

doc::Blocks all_findings(const Report& report) {
  FindingSections sections = finding_sections(report, Detail::full);
  doc::append(sections.common, std::move(sections.others));
  return sections.common;
}

doc::Document no_device_view(const Report& report) {
  doc::Document view{"OpenCL report",
                     {doc::Paragraph{"No OpenCL device to work on.", doc::Tone::error, true}}};
  doc::append(view.blocks, notices(report));
  for (const Cause& cause : causes_of(report)) {
    doc::Note note = full_note(cause, "", Detail::full);
    note.folded = false;
    view.blocks.emplace_back(std::move(note));
  }
  return view;
}

}  // namespace clprobe
