#include <fmt/format.h>

#include "kit.h"
#include "model/text.h"
#include "timing/spaces.h"
#include "timing/trial_builder.h"

namespace clprobe {
namespace {

constexpr std::uint64_t kReadTableBytes = 4 * kKiB;
constexpr std::uint32_t kReadsPerStep = 16;
constexpr std::uint32_t kReadSteps = 128;
constexpr std::uint32_t kReadStride = 5;

struct TableRead {
  std::string space;  // as in the kernels' names
  std::string access;
  std::uint32_t step_sum;

  Timing operator()(TrialBuilder& builder, std::uint32_t effort) const {
    const Load load(builder.device(), effort, kReadSteps);
    std::vector<Argument> arguments;
    if (space != "table") {
      arguments.push_back(builder.buffer(kReadTableBytes, [&](const Argument& words) {
        builder.add_tiles("fill_table", {words}, kReadTableBytes / kWordBytes / kTile);
      }));
    }
    if (space == "local") arguments.push_back(local_argument(kReadTableBytes));
    arguments.push_back(word_argument(load.steps));
    arguments.push_back(word_argument(kReadStride));
    return {builder.add_checked(fmt::format("read_{}_{}", space, access), arguments, load.tiles,
                                step_sum * load.steps),
            {},
            load.item_steps() * kReadsPerStep * kWordBytes};
  }
};

// Each space as the kernels spell it and as the report does; the first is the baseline.
using ReadSpaces = std::vector<std::pair<const char*, const char*>>;

Design reads_design(const BenchSetup& setup, std::string id, std::string title,
                    const ReadSpaces& spaces) {
  Design design{std::move(id), std::move(title), "GB/s"};
  if (constant_room(setup.device) < 2 * kReadTableBytes ||
      local_room(setup.device) < kReadTableBytes) {
    return design;
  }
  std::string period;
  std::uint32_t step_sum = 0;
  for (std::uint32_t i = 0; i < kReadsPerStep; ++i) {
    period += fmt::format("{}U,", pattern(setup.seed, i));
    step_sum += pattern(setup.seed, i);
  }
  constexpr std::uint64_t kWords = kReadTableBytes / kWordBytes;
  const std::string head =
      fmt::format("#define TABLE_WORDS {}U\nconstant uint read_table[] = {{{}}};\n", kWords,
                  join(std::vector(kWords / kReadsPerStep, period), ""));
  std::string kernels;

  for (const auto& [access, suffix] :
       {std::pair{"uniform", kUniformReads}, {"scattered", kScatteredReads}}) {
    const std::size_t global = design.contenders.size();
    for (const auto& [space, name] : spaces) {
      kernels += fmt::format("READER_{0}(read_{0}_{1}, START_{1})\n", space, access);
      const bool is_global = design.contenders.size() == global;
      design.contenders.push_back({std::string(name) + suffix,
                                   {},
                                   is_global ? std::nullopt : std::optional(global),
                                   Load::most_effort(setup.device, kReadSteps),
                                   TableRead{space, access, step_sum}});
    }
  }
  design.program = timing_program("table_reads.cl", head, kernels);
  return design;
}

}  // namespace

Design shared_reads_design(const BenchSetup& setup) {
  return reads_design(
      setup, "shared-reads", "Reading the same 4 KiB from every work-item",
      {{"global", kGlobalSpace}, {"argument", kArgumentSpace}, {"local", kLocalSpace}});
}

Design table_reads_design(const BenchSetup& setup) {
  return reads_design(setup, "table-reads",
                      "Reading a program-scope table of 4 KiB from every work-item",
                      {{"global", kGlobalSpace}, {"table", kTableSpace}});
}

}  // namespace clprobe
