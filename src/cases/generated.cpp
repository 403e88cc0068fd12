#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "cases/case_trial.h"
#include "cases/computed.h"
#include "generator/generator.h"
#include "model/text.h"
#include "model/units.h"

namespace clprobe {
namespace {

// `fuzz` starts at seed 1, so that it goes over new ground.
constexpr std::uint32_t kAuditSeed = 0;
constexpr std::uint32_t kDefaultKernels = 16;
constexpr std::uint32_t kDeepKernels = 80;

constexpr std::size_t kHeaderColumns = 94;

std::string sizes_text(std::vector<unsigned> sizes, unsigned groups) {
  sizes.front() *= groups;
  return fmt::format("{}", fmt::join(sizes, " "));
}

std::vector<std::string> needs_of(const tree::Constructs& has) {
  std::vector<std::string> needs{"opencl_c_version >= 1.1"};
  if (has.longs) needs.emplace_back("int64");
  if (has.doubles) needs.emplace_back("cl_khr_fp64");
  if (has.sub_groups) needs.emplace_back("sub_groups");
  if (has.unions) needs.emplace_back("CL_DEVICE_ENDIAN_LITTLE");
  // With room for the driver's own use of it.
  if (has.local_bytes > kKiB / 2)
    needs.push_back(fmt::format("CL_DEVICE_LOCAL_MEM_SIZE >= {}", 2 * has.local_bytes));
  return needs;
}

void add_arguments(Case& each, std::uint32_t /*seed*/) {
  const tree::RandomKernel& kernel = *each.generated;
  const tree::Evaluation evaluation = tree::evaluate(kernel);
  if (!evaluation.objection.empty())
    throw std::logic_error(each.info.id + " is not legal: " + evaluation.objection);
  const std::vector<bool> used = tree::used_variables(kernel);
  for (std::size_t i = 0; i < used.size(); ++i) {
    const tree::Variable& variable = kernel.variables[i];
    if (!used[i] || !variable.is_parameter()) continue;
    each.parameters.push_back(variable.name);
    if (variable.storage == tree::Storage::argument) {
      each.arguments.push_back({"value", fmt::format("uint {}", variable.value)});
      continue;
    }
    const std::vector<std::uint32_t>& words = evaluation.buffers.at(i);
    const bool is_input = variable.storage == tree::Storage::input;
    each.arguments.push_back(
        {is_input ? "in" : "inout", fmt::format("uint[{}] {}{}", words.size(),
                                                is_input ? "" : "0 -> ", fmt::join(words, " "))});
  }
}

std::string header_text(std::string_view key, std::string_view text) {
  return "// " + join(wrap(fmt::format("{}: {}", key, text), kHeaderColumns), "\n//   ") + "\n";
}

}  // namespace

Case generated_case(tree::RandomKernel kernel) {
  const std::string source = tree::source_of(kernel);
  const std::string global = sizes_text(kernel.group, kernel.groups);
  const std::string local = sizes_text(kernel.group, 1);
  std::uint32_t hash = 0;
  for (const char letter : source + global + ";" + local) hash = pattern(hash, letter);
  for (const tree::Variable& variable : kernel.variables) {
    if (variable.is_parameter()) hash = pattern(hash, variable.value);
  }

  const std::string name = fmt::format("{:08x}", hash);
  const tree::Constructs has = tree::constructs_of(kernel);
  Case each{.info = {.id = fmt::format("{}/{}", kGeneratedProbe, name),
                     .title = "random kernel " + name}};
  describe_ordinary_kernel(has.barriers, each.info);
  each.settings["global"] = {"global", global};
  each.settings["local"] = {"local", local};
  if (has.sub_groups) each.settings["options"] = {"options", "{latest_c}"};
  for (std::string& need : needs_of(has)) each.needs.push_back({"needs", std::move(need)});
  each.kernel = "random_" + name;
  each.own_source = replace_all(source, tree::kNameMark, each.kernel);
  each.generated = std::make_shared<const tree::RandomKernel>(std::move(kernel));
  each.add_arguments = add_arguments;
  return each;
}

FeatureProbe generated_probe() {
  FeatureProbe probe{
      {.id = kGeneratedProbe,
       .group = ProbeGroup::compiler,
       .about = "Runs a fixed set of random kernels, which are legal by construction and whose "
                "results the host computes. --deep runs more, and `clprobe fuzz` as many as you "
                "like."}};
  for (std::uint32_t number = 0; number < kDeepKernels; ++number) {
    probe.cases.push_back(generated_case(tree::generate(kAuditSeed, number)));
    probe.cases.back().is_deep = number >= kDefaultKernels;
  }
  return probe;
}

std::string standalone_id(const Case& generated) {
  return "fuzz-" + generated.info.id.substr(kGeneratedProbe.size() + 1);
}

std::string probe_file_of(const Case& generated, const std::string& about) {
  const Case whole = with_arguments(generated, 0);
  std::string text = header_text("probe", standalone_id(whole)) + header_text("about", about) +
                     "\n" + header_text("case", "kernel") + header_text("title", whole.info.title) +
                     header_text("clause", whole.info.clause);
  for (const HeaderLine& line : whole.needs) text += header_text(line.key, line.text);
  for (const auto& [key, line] : whole.settings) text += header_text(key, line.text);
  for (const HeaderLine& line : whole.arguments) text += header_text(line.key, line.text);
  return text + whole.own_source;
}

}  // namespace clprobe
