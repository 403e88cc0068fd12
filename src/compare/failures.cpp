#include "compare/failures.h"

#include <fmt/format.h>

#include <algorithm>

#include "model/lists.h"
#include "model/text.h"
#include "model/units.h"

namespace clprobe {
namespace {

constexpr std::size_t kMostSubjectsNamed = 6;

std::string kinds_text(const FailureSummary& summary) {
  const auto text = [](FailureKind kind) { return std::string(name_of(kind)); };
  return join(transformed(summary.kinds, text), " and ");
}

std::string subjects_text(const FailureSummary& summary, std::vector<std::string> subjects) {
  std::replace(subjects.begin(), subjects.end(), std::string(), std::string("an unnamed check"));
  return fmt::format("{} in {}", kinds_text(summary), some_of(subjects, kMostSubjectsNamed));
}

// An old report's subject may since have been divided: "A" stands for "A, size" and "A, type".
bool stands_for(const std::string& old_subject, const std::string& subject) {
  return old_subject.empty() || subject.starts_with(old_subject + ", ");
}

std::vector<std::string> new_subjects(const FailureSummary& before, const FailureSummary& after) {
  std::vector<std::string> subjects;
  if (before.subjects.empty()) return subjects;
  for (const std::string& subject : after.subjects) {
    const auto is_same = [&](const std::string& known) {
      return known == subject || (before.may_omit_subjects && stands_for(known, subject)) ||
             (after.may_omit_subjects && stands_for(subject, known));
    };
    if (std::ranges::none_of(before.subjects, is_same)) subjects.push_back(subject);
    if (before.may_omit_subjects) break;
  }
  return subjects;
}

}  // namespace

FailureSummary summary_of(const Failure& failure) {
  FailureSummary summary{.kinds = {failure.kind}, .may_omit_subjects = failure.may_omit_subjects};
  for (const Mismatch& mismatch : failure.mismatches) summary.subjects.push_back(mismatch.subject);
  return summary;
}

FailureSummary summary_of(const LimitResult& limit) {
  FailureSummary summary{.kinds = {limit.failure->kind}, .unit = limit.unit};
  if (limit.worst_failure) summary.kinds.insert(limit.worst_failure->kind);
  for (const SizeResult& tried : limit.above_failure) {
    std::optional<FailureKind>& kind = summary.above[tried.size];
    if (tried.failure) kind = *summary.kinds.insert(tried.failure->kind).first;
  }
  // A clean refusal is how a limit ought to end, so it is never the news.
  if (summary.kinds.size() > 1) summary.kinds.erase(FailureKind::error);
  return summary;
}

std::string describe(const FailureSummary& summary) {
  const bool has_names = std::ranges::any_of(
      summary.subjects, [](const std::string& subject) { return !subject.empty(); });
  return has_names ? subjects_text(summary, summary.subjects) : kinds_text(summary);
}

std::optional<NewFailure> new_failure(const FailureSummary& before, const FailureSummary& after) {
  for (const auto& [size, kind] : after.above) {
    const auto known = before.above.find(size);
    if (!kind || known == before.above.end() || known->second == kind) continue;
    if (known->second && kind == FailureKind::error) continue;
    const std::string place = " at " + quantity(size, after.unit);
    return NewFailure{std::string(known->second ? name_of(*known->second) : "working") + place,
                      std::string(name_of(*kind)) + place, !known->second};
  }
  const bool is_refused_limit = !after.unit.empty() && after.kinds.contains(FailureKind::error);
  if (!is_refused_limit && !std::includes(before.kinds.begin(), before.kinds.end(),
                                          after.kinds.begin(), after.kinds.end())) {
    return NewFailure{kinds_text(before), kinds_text(after)};
  }
  const std::vector<std::string> subjects = new_subjects(before, after);
  if (subjects.empty()) return std::nullopt;
  return NewFailure{describe(before), subjects_text(after, subjects)};
}

}  // namespace clprobe
