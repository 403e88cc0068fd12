#include "clprobe/failure.h"

#include <fmt/format.h>

#include "model/text.h"

namespace clprobe {
namespace {

// The first in full, and the subjects of the others.
std::string describe_all(const std::vector<Mismatch>& mismatches) {
  constexpr std::size_t kMostNamed = 4;
  std::vector<std::string> others;
  for (std::size_t i = 1; i < mismatches.size(); ++i)
    others.push_back(mismatches[i].subject.empty() ? mismatches[i].place : mismatches[i].subject);
  const std::string first = describe(mismatches.at(0));
  return others.empty() ? first : first + "; also wrong: " + some_of(others, kMostNamed);
}

}  // namespace

std::string detail_of(const Failure& failure) {
  if (failure.mismatches.empty()) return failure.in_event ? "in its event" : failure.detail;
  return failure.kind == FailureKind::wrong_data ? describe_all(failure.mismatches)
                                                 : failure.mismatches.back().subject;
}

std::string describe(const Mismatch& mismatch) {
  const std::string& where = mismatch.place.empty() ? mismatch.subject : mismatch.place;
  const std::string what =
      mismatch.expected.empty()
          ? mismatch.seen
          : fmt::format("expected {}, got {}", mismatch.expected, mismatch.seen);
  return where + (where.empty() || what.empty() ? "" : ": ") + what;
}

std::string describe(const Failure& failure) {
  const std::string call = failure.call.empty() ? "the driver" : failure.call;
  const std::string during = failure.call.empty() ? "" : " in " + failure.call;
  std::string detail = detail_of(failure);
  if (!detail.empty()) detail = " (" + detail + ")";
  switch (failure.kind) {
    case FailureKind::wrong_data:
      return "the results were wrong" + detail;
    case FailureKind::crash:
      return "the driver crashed" + during + detail;
    case FailureKind::hang:
      return "the driver hung" + during + detail;
    case FailureKind::error:
      break;
  }
  if (!failure.code) return call + " failed" + detail;
  return fmt::format("{} returned {}{}", call, error_text(*failure.code), detail);
}

}  // namespace clprobe
