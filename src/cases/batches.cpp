#include "cases/batches.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "cases/case_trial.h"
#include "cases/computed.h"
#include "cases/conditions.h"
#include "cases/registry.h"
#include "functions/builtin.h"
#include "kit.h"
#include "model/text.h"

namespace clprobe {
namespace {

// Cases with the same key may share a program; one with none shares nothing. What may well not
// build keeps to its own probe, and so does a user's code, whose macros could mean anything. So
// do ordinary kernels, whose faults can come and go with their neighbours in a program.
std::string sharing_key(const Case& each, const Properties& device) {
  const auto text_of = [&](std::string_view key) {
    const HeaderLine* line = each.setting(key);
    return line != nullptr ? filled_in(*line, device) : "";
  };
  if (each.kernel.empty()) return "";
  const FeatureProbe* probe = find_feature_probe(probe_of(each.info.id));
  // An attribute that a compiler does not know is mostly a warning, and so an error under -Werror.
  const bool is_likely_to_build =
      probe != nullptr && !probe->attribute.empty() &&
      (text_of("options").empty() || !is_optional(probe->cases.front(), device));
  if (text_of("global") == "none" && !is_likely_to_build) return "";
  const bool keeps_apart = (is_optional(each, device) && !is_likely_to_build) || probe == nullptr ||
                           probe->info.from_user || is_of_ordinary_kernels(probe->info.id);
  // A deep case must not slow or spoil the program of an everyday one.
  return fmt::format("{} {} {} {} {}", keeps_apart ? probe_of(each.info.id) : "",
                     each.is_deep || (probe != nullptr && probe->info.deep), is_risky(each, device),
                     each.prerequisite(), text_of("options"));
}

// Roughly, how long it takes to compile. Some compilers' time grows faster than a program does.
std::size_t weight_of(const Case& each) {
  if (each.builtin) return each.builtin->is_long ? 4 : 1;
  return each.expression.empty() && each.function.empty() ? 3 : 1;
}

bool clash(const Case& a, const Case& b) {
  return a.kernel == b.kernel && a.shared_source + a.own_source != b.shared_source + b.own_source;
}

// The kernel that calls each row as a function.
std::string rows_kernel(const Batch& batch, std::size_t pointers) {
  std::string source = "__kernel void rows(uint row";
  for (std::size_t i = 0; i < pointers; ++i) source += fmt::format(", __global void *p{}", i);
  source += ") {\n";
  for (std::size_t row = 0; row < batch.size(); ++row) {
    if (batch[row]->expression.empty()) continue;
    std::vector<std::string> arguments;
    for (const HeaderLine& line : batch[row]->arguments)
      arguments.push_back(
          fmt::format("(__global {} *)p{}", split(line.text, " [").front(), arguments.size()));
    source +=
        fmt::format("  if (row == {}) {}({});\n", row, batch[row]->kernel, join(arguments, ", "));
  }
  return source + "}\n";
}

}  // namespace

std::vector<Batch> plan_batches(const std::vector<const Case*>& cases, const Properties& device,
                                std::size_t largest) {
  std::vector<Batch> batches;
  std::map<std::string, std::size_t> latest;  // by key
  for (const Case* each : cases) {
    const std::string key = sharing_key(*each, device);
    const auto has_room = [&](const Batch& batch) {
      std::size_t weight = 0;
      for (const Case* other : batch) weight += weight_of(*other);
      return weight < largest && std::none_of(batch.begin(), batch.end(), [&](const Case* other) {
               return clash(*each, *other);
             });
    };
    if (key.empty() || !latest.contains(key) || !has_room(batches[latest[key]])) {
      latest[key] = batches.size();
      batches.emplace_back();
    }
    batches[latest[key]].push_back(each);
  }
  return batches;
}

std::vector<Trial> batch_trials(const Batch& batch, const Properties& device,
                                std::uint32_t run_seed, Rows rows) {
  std::string source;
  std::set<std::string> included;
  std::size_t pointers = 0;
  for (const Case* each : batch) {
    const bool is_row = !each->expression.empty() && rows == Rows::in_one_kernel;
    if (is_row) pointers = std::max(pointers, each->arguments.size());
    for (const std::string& part :
         {each->shared_source,
          is_row ? replace_all(each->own_source, "__kernel ", "") : each->own_source}) {
      if (included.insert(part).second) source += part;
    }
  }
  if (pointers > 0) source += rows_kernel(batch, pointers);

  std::vector<Trial> trials;
  for (const Case* each : batch) {
    const auto row = static_cast<std::uint32_t>(trials.size());
    Trial& trial = trials.emplace_back(case_trial(*each, device, run_seed));
    trial.program.source = source;
    if (each->expression.empty()) continue;
    auto& launch = std::get<Launch>(trial.steps.front());
    if (launch.local.empty()) launch.local = {1};  // some drivers compile again for each group size
    if (rows == Rows::apart) continue;
    launch.kernel = "rows";
    launch.arguments.resize(pointers, Argument(launch.arguments.back()));
    launch.arguments.insert(launch.arguments.begin(), word_argument(row));
  }
  return trials;
}

}  // namespace clprobe
