#pragma once

// The two probes of ordinary kernels, whose right results the host computes.

#include <cstdint>
#include <string>
#include <string_view>

#include "cases/case.h"

namespace clprobe {

inline constexpr std::string_view kAlgorithmsProbe = "algorithms";
inline constexpr std::string_view kGeneratedProbe = "generated-kernels";

inline bool is_of_ordinary_kernels(std::string_view probe) {
  return probe == kAlgorithmsProbe || probe == kGeneratedProbe;
}

// What both rest on.
inline constexpr const char* kOrdinaryKernelsClause = "OpenCL C, Operators";
inline constexpr const char* kBarrierClause = "OpenCL C, Synchronization Functions";

// Their topics, which some cases of other probes have too.
inline constexpr const char* kOrdinaryKernelsTopic = "ordinary kernels";
inline constexpr const char* kBarrierTopic = "kernels with barriers";

// Sets the clause, the topic and the advice.
void describe_ordinary_kernel(bool has_barriers, CaseInfo& info);

FeatureProbe algorithms_probe();
FeatureProbe generated_probe();

// A case of the probe of generated kernels, whose id is a hash of its content.
Case generated_case(tree::RandomKernel kernel);

// The id of a probe that holds this generated case alone, and a probe file with that probe.
std::string standalone_id(const Case& generated);
std::string probe_file_of(const Case& generated, const std::string& about);

}  // namespace clprobe
