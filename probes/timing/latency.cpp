#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "kit.h"
#include "timing/spaces.h"
#include "timing/trial_builder.h"

namespace clprobe {
namespace {

constexpr std::uint32_t kNodeWords = 32;  // no two nodes share a cache line
constexpr std::uint64_t kNodeBytes = kNodeWords * kWordBytes;
constexpr std::uint32_t kHopsPerTurn = 16;
// Modulo any power of two, these visit every node, in an order that no prefetcher follows.
constexpr std::uint32_t kChainMultiplier = 0x2c9277b5;
constexpr std::uint32_t kChainIncrement = 0x3779b9;

constexpr std::uint64_t kShortestChain = kKiB;
constexpr std::uint64_t kLongestChain = 256 * kMiB;
constexpr std::uint64_t kLongestOnChip = 32 * kKiB;
// Up to here, drawing a chain in costs next to nothing wherever it comes from.
constexpr std::uint64_t kLongestLightChain = 64 * kKiB;

enum class Space { global, argument, table, local, own };

std::uint32_t nodes_of(std::uint64_t bytes) {
  return static_cast<std::uint32_t>(bytes / kNodeBytes);
}

// The program-scope table holds a chain of each size, side by side in the words of its nodes.
std::uint32_t table_column(std::uint64_t bytes) { return std::countr_zero(bytes / kShortestChain); }

std::string chain_table(std::uint64_t table_bytes) {
  std::vector<std::uint32_t> words(std::max<std::uint64_t>(1, table_bytes / kWordBytes));
  for (std::uint64_t bytes = kShortestChain; bytes <= table_bytes; bytes *= 2) {
    for (std::uint32_t node = 0; node < nodes_of(bytes); ++node) {
      const std::uint32_t next = (node * kChainMultiplier + kChainIncrement) % nodes_of(bytes);
      words.at(node * kNodeWords + table_column(bytes)) = next * kNodeWords + table_column(bytes);
    }
  }
  std::string text = "constant uint chain_table[] = {";
  for (const std::uint32_t word : words) text += std::to_string(word) + ",";
  return text + "};\n";
}

std::uint32_t chase_sum(std::uint32_t nodes, std::uint32_t node, std::uint32_t column,
                        std::uint32_t turns) {
  std::uint32_t multiplier = 1;
  std::uint32_t increment = 0;
  for (std::uint32_t hop = 0; hop < kHopsPerTurn; ++hop) {
    multiplier *= kChainMultiplier;
    increment = increment * kChainMultiplier + kChainIncrement;
  }
  std::uint32_t sum = 1;
  for (std::uint32_t turn = 0; turn < turns; ++turn) {
    node = (node * multiplier + increment) & (nodes - 1);
    sum += (node * kNodeWords + column) | 1U;
  }
  return sum;
}

struct Chase {
  BenchSetup setup;
  Space space;
  std::uint64_t bytes;

  Argument linked(TrialBuilder& builder) const {
    return builder.buffer(bytes, [&](const Argument& chain) {
      const std::uint32_t piece = nodes_of(std::min(bytes, setup.piece));
      for (std::uint32_t first = 0; first < nodes_of(bytes); first += piece) {
        builder.add_tiles("link_chain",
                          {chain, word_argument(first), word_argument(nodes_of(bytes))},
                          (piece + kTile - 1) / kTile);
      }
    });
  }

  std::pair<std::string, std::vector<Argument>> prepared_kernel(TrialBuilder& builder) const {
    if (space == Space::table) return {"chase_table", {}};
    const Argument chain = linked(builder);
    if (space == Space::local) return {"chase_local", {chain, local_argument(bytes)}};
    if (space == Space::own) return {"chase_private", {chain}};
    return {space == Space::global ? "chase_global" : "chase_argument", {chain}};
  }

  std::size_t add_walk(TrialBuilder& builder, std::uint32_t turns) const {
    const auto [kernel, leading] = prepared_kernel(builder);
    const std::uint32_t nodes = nodes_of(bytes);
    const std::uint32_t node = pattern(setup.seed, builder.advance(1)) % nodes;
    const std::uint32_t column = space == Space::table ? table_column(bytes) : 0;
    const std::vector walk{word_argument(nodes), word_argument(node * kNodeWords + column),
                           word_argument(turns)};
    return builder.add_group(kernel, leading + walk, chase_sum(nodes, node, column, turns));
  }

  // Taking off a walk of no turns leaves the loads alone. Both walks must find the caches in the
  // same state, so a third goes before them.
  Timing operator()(TrialBuilder& builder, std::uint32_t turns) const {
    if (bytes > kLongestLightChain) add_walk(builder, 0);
    const std::size_t idle = add_walk(builder, 0);
    return {add_walk(builder, turns), idle, static_cast<double>(turns) * kHopsPerTurn};
  }
};

struct Rival {
  const char* name;
  Space space;
  std::uint64_t longest;
};

// Global memory up to `longest`, and at each size the rivals that reach it.
Design chase_design(const BenchSetup& setup, std::string id, std::string title,
                    const std::string& head, std::uint64_t longest,
                    const std::vector<Rival>& rivals) {
  const std::string constants = fmt::format(
      "#define NODE {}U\n#define MULTIPLIER {}U\n#define INCREMENT {}U\n#define PRIVATE_WORDS {}\n",
      kNodeWords, kChainMultiplier, kChainIncrement, kShortestChain / kWordBytes);
  Design design{.id = std::move(id),
                .title = std::move(title),
                .unit = "ns",
                .program = timing_program("latency.cl", constants + head, ""),
                .one_item = true};
  const std::uint32_t most_turns = setup.long_loops ? 1U << 20U : 50'000;
  for (std::uint64_t bytes = kShortestChain; bytes <= longest; bytes *= 2) {
    const std::size_t global = design.contenders.size();
    design.contenders.push_back(
        {kGlobalSpace, bytes, {}, most_turns, Chase{setup, Space::global, bytes}});
    for (const Rival& rival : rivals) {
      if (bytes > rival.longest) continue;
      design.contenders.push_back(
          {rival.name, bytes, global, most_turns, Chase{setup, rival.space, bytes}});
    }
  }
  return design;
}

}  // namespace

Design latency_design(const BenchSetup& setup) {
  // Each chain has its own buffer, and together they take twice as much as the longest.
  return chase_design(
      setup, "latency", "Latency of a load, by the size of the data", "",
      std::min(kLongestChain, setup.largest_buffer / 2),
      {{kArgumentSpace, Space::argument, constant_room(setup.device)},
       {kLocalSpace, Space::local, std::min(kLongestOnChip, local_room(setup.device))},
       {kPrivateSpace, Space::own, kShortestChain}});
}

Design table_latency_design(const BenchSetup& setup) {
  const std::uint64_t table =
      std::min(kLongestOnChip, std::bit_floor(constant_room(setup.device) / 2));
  return chase_design(
      setup, "table-latency", "Latency of a load from a program-scope constant table",
      "#define WITH_TABLE\n" + chain_table(table), table, {{kTableSpace, Space::table, table}});
}

}  // namespace clprobe
