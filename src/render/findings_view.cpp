#include "render/findings_view.h"

#include <fmt/format.h>

#include <array>
#include <utility>
#include <vector>

#include "model/lists.h"
#include "model/text.h"
#include "model/units.h"
#include "render/causes.h"
#include "render/claims_view.h"

namespace clprobe {
namespace {

enum class Heading { common_errors, rare_errors, warnings, notes, machine, cosmetic };
constexpr std::array kHeadingTitles{"Errors that ordinary programs meet",
                                    "Errors that few programs meet",
                                    "Warnings",
                                    "Worth knowing",
                                    "Notes on this machine and its other drivers",
                                    "Flaws in the driver's description"};

Heading heading_of(const Report& report, const Cause& cause) {
  const Finding& first = cause.first();
  if (cause.devices.empty() && !first.platform && first.severity == Severity::note)
    return Heading::machine;
  if (first.impact == Impact::cosmetic) return Heading::cosmetic;
  if (first.severity == Severity::note) return Heading::notes;
  if (!has_probe_results(report) && is_commonplace_claim(report, first)) return Heading::notes;
  if (first.severity == Severity::warning) return Heading::warnings;
  return first.impact == Impact::common ? Heading::common_errors : Heading::rare_errors;
}

bool is_of_probe(const Cause& cause) {
  if (cause.devices.empty()) return false;
  const Device& device = *cause.devices.front().device;
  const std::string& subject = cause.first().subject;
  return device.limit(subject) != nullptr || device.feature(subject) != nullptr;
}

// It tells of another vendor's compiler, and the table of features says as much.
bool is_on_unknown_attribute(const Cause& cause) {
  if (!is_of_probe(cause) || cause.first().severity != Severity::note) return false;
  const FeatureResult* feature = cause.devices[0].device->feature(cause.first().subject);
  return feature != nullptr &&
         (feature->result == Support::ignored || feature->result == Support::rejected);
}

bool is_harmful(const Finding& finding) {
  return finding.severity == Severity::error ||
         (finding.severity == Severity::warning && finding.harm != Harm::other);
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

// "feature-broken (mad_sat/wrong-data)": what `explain` takes, and what --finding does.
std::string reference_of(const Cause& cause) {
  const Finding& first = cause.first();
  if (!is_of_probe(cause)) return first.id;
  return fmt::format("{} ({})", first.id, first.cause.empty() ? first.subject : first.cause);
}

doc::Note titled_note(const Finding& finding, std::string title) {
  return {std::string(name_of(finding.severity)), tone_of(finding.severity), std::move(title)};
}

doc::Note full_note(const Cause& cause, const std::string& place, Detail detail) {
  const Finding& first = cause.first();
  const bool is_brief = detail == Detail::brief;
  doc::Note note =
      titled_note(first, first.title.empty() ? reference_of(cause) + place : first.title);
  note.blocks = message_blocks(first.message, first.advice,
                               is_brief && is_of_probe(cause) ? "" : first.output);
  doc::Blocks others;
  if (is_brief) others.emplace_back(doc::Paragraph{also_sentence(cause, 12)});
  for (std::size_t i = 1; !is_brief && i < cause.findings.size(); ++i) {
    others.emplace_back(doc::Paragraph{cause.findings[i]->message});
  }
  note.blocks.insert(note.blocks.begin() + 1, others.begin(), others.end());
  if (!first.title.empty())
    note.blocks.emplace_back(doc::Paragraph{reference_of(cause) + place, doc::Tone::faint});
  return note;
}

// A line that says what is wrong, and for an error one that says what to do.
doc::Note short_note(const Cause& cause, const std::string& place) {
  const Finding& first = cause.first();
  std::string line = fmt::format("{}{}: {}", first.id, place, first.message);
  std::string name;
  if (!first.title.empty()) {
    line = first.title + (place.empty() ? "." : "," + place + ".");
    name = fmt::format(" ({})", first.cause.empty() ? first.subject : first.cause);
  }
  if (cause.findings.size() > 1) line += " " + also_sentence(cause, 2);
  const bool has_advice = first.severity == Severity::error && !first.advice.empty();
  doc::Note note = titled_note(first, has_advice ? line : line + name);
  note.compact = true;
  if (has_advice)
    note.blocks.emplace_back(doc::Paragraph{"To do: " + first.advice + name, doc::Tone::faint});
  return note;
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
  std::array<doc::Blocks, kHeadingTitles.size()> notes;
  const std::size_t devices = report.devices().size();
  const bool chose_probes = !report.options.probes.empty();
  std::uint64_t cosmetic = 0;
  std::vector<Severity> dropped;
  for (const Cause& cause : causes_of(report)) {
    const Finding& first = cause.first();
    const Heading heading = heading_of(report, cause);
    doc::Blocks& blocks = notes.at(static_cast<std::size_t>(heading));
    const bool is_on_compilers = first.subject == "compiler";
    const bool is_asked_for = chose_probes && (is_of_probe(cause) || is_on_compilers);
    if (detail != Detail::brief || is_grave(first) || is_asked_for) {
      blocks.emplace_back(full_note(cause, place_of(cause, devices, true), detail));
    } else if (is_harmful(first)) {
      blocks.emplace_back(short_note(cause, place_of(cause, devices, false)));
    } else if (is_on_compilers || is_on_unknown_attribute(cause)) {
      continue;  // nothing speaks against the device
    } else if (first.impact == Impact::cosmetic) {
      ++cosmetic;
    } else if (most_others == 0) {
      dropped.push_back(first.severity);
    } else {
      --most_others;
      blocks.emplace_back(short_note(cause, place_of(cause, devices, false)));
    }
  }
  FindingSections sections;
  for (std::size_t i = 0; i < notes.size(); ++i) {
    (static_cast<Heading>(i) <= Heading::warnings ? sections.faults : sections.others)
        .emplace_back(doc::Section{kHeadingTitles.at(i), std::move(notes.at(i))});
  }
  std::vector<std::string> left_out;
  if (!dropped.empty()) left_out.push_back(severity_counts(dropped));
  if (cosmetic > 0) left_out.push_back(quantity(cosmetic, "cosmetic findings"));
  sections.left_out = join(left_out, " and ");
  return sections;
}

doc::Blocks all_findings(const Report& report) {
  FindingSections sections = finding_sections(report, Detail::full);
  doc::append(sections.faults, std::move(sections.others));
  return sections.faults;
}

doc::Document no_device_view(const Report& report) {
  doc::Document view{"OpenCL report",
                     {doc::Paragraph{"No OpenCL device to work on.", doc::Tone::error, true}}};
  doc::append(view.blocks, notices(report));
  for (const Cause& cause : causes_of(report)) {
    view.blocks.emplace_back(full_note(cause, "", Detail::full));
  }
  return view;
}

}  // namespace clprobe
