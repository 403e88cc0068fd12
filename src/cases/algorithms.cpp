#include "algorithms/algorithms.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cases/c_text.h"
#include "cases/computed.h"
#include "clprobe/embedded.h"
#include "model/elements.h"
#include "model/text.h"

namespace clprobe {
namespace {

// Of any algorithm here: two arrays of pairs of eight bytes, for each of 128 work-items.
constexpr std::size_t kMostLocalBytes = 4096;

HeaderLine argument_line(const WorkloadArgument& argument, Element data) {
  const Element element = argument.element.value_or(data);
  // A ulong past 2^63 is held as a negative number.
  const std::string numbers =
      element == Element::u64
          ? fmt::format("{}", fmt::join(std::vector<std::uint64_t>(argument.numbers.begin(),
                                                                   argument.numbers.end()),
                                        " "))
          : fmt::format("{}", fmt::join(argument.numbers, " "));
  constexpr std::array kKeys{"in", "out", "inout", "value"};
  const bool is_zeroed = argument.role == WorkloadArgument::zeroed_output;
  return {kKeys.at(argument.role),
          fmt::format("{}[{}] {}{}", name_of(element), argument.numbers.size(),
                      is_zeroed ? "0 -> " : "", numbers)};
}

void add_workload(const Workload& workload, WorkloadTerms terms, Case& each) {
  const std::vector<std::size_t> local(workload.global.size(), terms.n);
  each.settings["global"] = {"global", fmt::format("{}", fmt::join(workload.global, " "))};
  each.settings["local"] = {"local", fmt::format("{}", fmt::join(local, " "))};
  each.parameters = *last_function(each.own_source, "kernel")->parameters;
  for (const WorkloadArgument& argument : workload.arguments)
    each.arguments.push_back(argument_line(argument, terms.element));
}

Case algorithm_case(const Algorithm& algorithm, Element element, std::size_t side) {
  const std::string text =
      embedded_file(fmt::format("probes/algorithms/{}.cl", replace_all(algorithm.id, "-", "_")));
  Case each{.info = {.id = std::string(algorithm.id), .title = std::string(algorithm.title)}};
  each.is_deep = element != algorithm.types.front() || side != algorithm.sides.front();
  if (each.is_deep) {
    each.info.id += fmt::format("-{}-{}", name_of(element), side);
    each.info.title += fmt::format(" ({}, {} wide)", name_of(element), side);
  }
  // An id such as "rotate" is also the name of a built-in function.
  each.kernel = "run_" + replace_all(each.info.id, "-", "_");
  each.info.id = fmt::format("{}/{}", kAlgorithmsProbe, each.info.id);
  describe_ordinary_kernel(text.find("barrier(") != std::string::npos, each.info);

  each.needs = {{"needs", "opencl_c_version >= 1.1"},
                {"needs", fmt::format("CL_DEVICE_LOCAL_MEM_SIZE > {}", kMostLocalBytes)}};
  if (element == Element::f64) {
    each.needs.push_back({"needs", "cl_khr_fp64"});
    each.own_source = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n";
  } else if (element_bytes(element) == 8) {
    each.needs.push_back({"needs", "int64"});
  }
  each.own_source +=
      replace_all(replace_all(replace_all(text, "$NAME", each.kernel), "$N", std::to_string(side)),
                  "$T", name_of(element));
  each.add_arguments = [workload = algorithm.workload, element, side](Case& whole,
                                                                      std::uint32_t seed) {
    const WorkloadTerms terms{side, element, seed};
    add_workload(workload(terms), terms, whole);
  };
  return each;
}

}  // namespace

void describe_ordinary_kernel(bool has_barriers, CaseInfo& info) {
  info.clause = has_barriers ? kBarrierClause : kOrdinaryKernelsClause;
  info.topic = has_barriers ? kBarrierTopic : kOrdinaryKernelsTopic;
  info.workaround = "Compare your program's results with another driver's.";
}

FeatureProbe algorithms_probe() {
  FeatureProbe probe{
      {.id = kAlgorithmsProbe,
       .group = ProbeGroup::compiler,
       .about = "Runs small kernels in the shapes that real programs use, such as FFTs, scans and "
                "reductions, against exact references on the host. --deep tries more types and "
                "group sizes."}};
  for (const Algorithm& algorithm : algorithms()) {
    for (const Element element : algorithm.types)
      probe.cases.push_back(algorithm_case(algorithm, element, algorithm.sides.front()));
    for (std::size_t i = 1; i < algorithm.sides.size(); ++i)
      probe.cases.push_back(algorithm_case(algorithm, algorithm.types.front(), algorithm.sides[i]));
  }
  return probe;
}

}  // namespace clprobe
