// Reports of the first release have no `cases`: a feature had a few named trials and one result.

#include <fmt/format.h>

#include <algorithm>

#include "cases/case_trial.h"
#include "cases/registry.h"
#include "cases/results.h"
#include "import/upgrade.h"
#include "model/lists.h"
#include "model/text.h"

namespace clprobe {
namespace {

struct OldTrial {
  std::string_view probe;
  std::string_view name;
  std::string_view cases;  // that cover it today
};

constexpr std::string_view kWidths = "float float2 float3 float4 float8 float16";

// In the order in which they ran. The list is closed: a new case has no place here.
constexpr OldTrial kOldTrials[] = {
    {"smoke", "a copy", "copy"},
    {"fp64", "double", "product sum"},
    {"fp16", "half", "product sum"},
    {"fp-denormals", "float", "float-product float-sum"},
    {"fp-denormals", "double", "double-product double-sum"},
    {"fp-denormals", "half", "half-product half-sum"},
    {"fp-fma", "float", "float"},
    {"fp-fma", "double", "double"},
    {"fp-fma", "half", "half"},
    {"fp-rounding", "float", "float-rte float-rtz float-rtp float-rtn"},
    {"fp-rounding", "double", "double-rte double-rtz double-rtp double-rtn"},
    {"fp-rounding", "half", "half-rte half-rtz half-rtp half-rtn"},
    {"atomics-32", "sums and a maximum", "global-add global-max local-add"},
    {"atomics-64", "a sum", "global-add"},
    {"images", "a 2D copy", "copy-2d"},
    {"image3d-writes", "a 3D write", "write"},
    {"image-queries", "get_image_width of a 2D image", "width-2d"},
    {"image-queries", "get_image_width of a buffer image", "width-buffer"},
    {"image-transfers", "clEnqueueWriteImage on a 2D image", "write-2d"},
    {"image-transfers", "clEnqueueCopyImage on a 2D image", "copy-2d"},
    {"image-transfers", "clEnqueueFillImage on a 2D image", "fill-2d"},
    {"image-transfers", "clEnqueueWriteImage on a buffer image", "write-buffer"},
    {"image-transfers", "clEnqueueCopyImage on a buffer image", "copy-buffer"},
    {"image-transfers", "clEnqueueFillImage on a buffer image", "fill-buffer"},
    {"printf", "one line", "one-line"},
    {"sub-groups", "broadcast, sum and scan", "broadcast reduce scan"},
    {"svm", "coarse-grained", "coarse-grained"},
    {"svm", "fine-grained", "fine-grained"},
    {"generic-address-space", "private, local and global", "private local global"},
    {"integer-dot-product", "packed", "packed"},
    {"integer-dot-product", "uchar4", "uchar4"},
    {"spir-v", "a store", "core extension"},
    {"sub-buffer-alignment", "at the reported alignment", "read"},
    {"profiling-timer", "against the wall clock", "interval duration"},
    {"long-loop", "100,000 iterations", "100000"},
    {"large-global-id", "a global offset of 2^31", "offset-2-31"},
    {"large-global-id", "a global offset of 2^32", "offset-2-32"},
    {"many-groups", "70,000 groups", "70000"},
    {"barrier", "at the largest group", "largest-group"},
    {"feature-macros", "macros against queries",
     "image-support endian-little fp64-extension fp16-extension 3d-image-writes "
     "atomic-order-acq-rel "
     "atomic-order-seq-cst atomic-scope-device atomic-scope-all-devices device-enqueue fp64 "
     "generic-address-space images int64 pipes program-scope-global-variables read-write-images "
     "subgroups work-group-collective-functions"},
    {"kernel-queries", "a local array", "local-array"},
    {"kernel-queries", "a local argument", "local-argument"},
    {"kernel-queries", "a private array", "private-array"},
    {"limit-errors", "a buffer one byte too large, which should get CL_INVALID_BUFFER_SIZE (-61)",
     "buffer"},
    {"limit-errors", "an image one pixel too wide, which should get CL_INVALID_IMAGE_SIZE (-40)",
     "image"},
    {"max-constant-size", "plain", "plain"},
    {"reqd-work-group-size", "plain", "plain"},
    {"vec-type-hint", "plain", "plain"},
    {"noinline", "plain", "plain"},
    {"always-inline", "plain", "plain"},
    {"opencl-unroll-hint", "plain", "plain"},
    {"aligned", "plain", "plain"},
    {"packed", "plain", "plain"},
    {"intel-sub-group-size", "plain", "narrow wide"},
    {"amdgpu-group-size", "plain", "plain"},
    {"generic-macro", "every width", kWidths},
    {"generic-define", "float, float2, float3", "float float2 float3"},
    {"generic-define", "float4, float8, float16", "float4 float8 float16"},
    {"overloadable", "every width", kWidths},
    {"_Generic", "every width", kWidths},
    {"cpp-templates", "every width", kWidths},
    {"cl-std", "CL1.1", "CL1.1"},
    {"cl-std", "CL1.2", "CL1.2"},
    {"cl-std", "CL2.0", "CL2.0"},
    {"cl-std", "CL3.0", "CL3.0"},
    {"cl-std", "CL3.1", "CL3.1"},
    {"restrict", "restrict pointers", "pointers"},
    {"static", "a static function", "function"},
    {"inline", "optimised", "optimised"},
};

// These ran every trial, and named each that failed in the reason. The others ended at the first.
bool ran_every_trial(std::string_view probe) {
  return probe == "image-transfers" || probe == "kernel-queries" || probe == "limit-errors";
}

// Of the cases that cover one failed trial, the one that the failure's words point to.
CaseResult* likeliest(const std::vector<CaseResult*>& cases, const std::string& detail) {
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const std::string& expression = find_case(cases[i]->id)->expression;
    const bool names_macro =
        expression.starts_with("DEFINED(") &&
        detail.starts_with(fmt::format("whether {} ", split(expression, "()").at(1)));
    if (names_macro ||
        (cases[i]->id.starts_with("atomics-32") && detail.starts_with(fmt::format("word {}:", i))))
      return cases[i];
  }
  return cases.front();
}

FailureKind kind_told_by(const std::string& reason) {
  if (reason.starts_with("the driver crashed")) return FailureKind::crash;
  if (reason.starts_with("the driver hung")) return FailureKind::hang;
  const bool names_a_call =
      reason.starts_with("cl") && reason.find(" returned ") == reason.find(' ');
  return names_a_call ? FailureKind::error : FailureKind::wrong_data;
}

// What the old result says of the cases that cover one trial.
void infer(const FeatureResult& feature, const OldTrial& trial, bool after_failure,
           const std::vector<CaseResult*>& cases) {
  const std::string name(trial.name);
  const std::size_t named_at = ran_every_trial(feature.probe) && feature.failure
                                   ? feature.reason.find(name + ": ")
                                   : std::string::npos;
  if (feature.failure && (name == feature.failed_case || named_at != std::string::npos)) {
    CaseResult& failed = *likeliest(cases, feature.failure->detail);
    // Only the first failure was kept whole.
    const std::string rest = named_at != std::string::npos
                                 ? feature.reason.substr(named_at + name.size() + 2)
                                 : describe(*feature.failure);
    failed.reason = rest.substr(0, rest.find("; "));
    // A private size is a minimum, and local memory may be rounded up: only too little is wrong.
    // Such a case keeps its failure, for a reproducer, and stays open.
    const std::vector<std::string> words = split(failed.reason);
    const bool was_legal =
        feature.probe == "kernel-queries" && words.size() > 2 &&
        (words[0] == "CL_KERNEL_PRIVATE_MEM_SIZE" || parse_number(words[2]) >= 512U);
    if (!was_legal) failed.result = feature.result;
    Failure failure = name == feature.failed_case
                          ? *feature.failure
                          : Failure{.kind = kind_told_by(failed.reason), .detail = failed.reason};
    // Today a refusal with the wrong code is a wrong answer, and baselines compare the kinds.
    if (feature.probe == "limit-errors" && failure.kind == FailureKind::error)
      failure = {.kind = FailureKind::wrong_data, .detail = failed.reason};
    upgrade_failure(failure);
    record_failure(failure, failed);
    return;
  }
  if (feature.details.contains(name) && feature.details.at(name).starts_with("not tried")) return;
  if (feature.result == Support::inconclusive || (after_failure && !ran_every_trial(feature.probe)))
    return;
  const auto own =
      feature.details.contains(name) ? from_name<Support>(feature.details.at(name)) : std::nullopt;
  for (CaseResult* each : cases)
    each->result = own.value_or(feature.failure ? Support::works : feature.result);
}

bool covers(const OldTrial& trial, std::string_view case_id) {
  return contains(split(trial.cases), case_id.substr(trial.probe.size() + 1));
}

}  // namespace

std::vector<CaseResult> cases_of_first_release(const FeatureResult& feature,
                                               const Properties& device) {
  const FeatureProbe* probe = find_feature_probe(feature.probe);
  if (probe == nullptr) return {};
  std::vector<CaseResult> cases;
  for (const Case& each : probe->cases) {
    const bool applies =
        feature.result != Support::unsupported && why_unsupported(each, device).empty();
    cases.push_back({each.info.id, applies ? Support::not_run : Support::unsupported,
                     each.info.impact, each.info.clause});
  }
  bool after_failure = false;
  for (const OldTrial& trial : kOldTrials) {
    if (trial.probe != feature.probe) continue;
    std::vector<CaseResult*> covering;
    for (CaseResult& each : cases) {
      if (each.result == Support::not_run && covers(trial, each.id)) covering.push_back(&each);
    }
    if (!covering.empty()) infer(feature, trial, after_failure, covering);
    after_failure = after_failure || trial.name == feature.failed_case;
  }
  std::erase_if(cases, [](const CaseResult& each) {
    return each.result == Support::not_run && !each.failure;
  });
  const bool says_nothing = std::ranges::all_of(
      cases, [](const CaseResult& each) { return each.result == Support::unsupported; });
  if (says_nothing && feature.result != Support::unsupported) cases.clear();
  return cases;
}

}  // namespace clprobe
