#include "timing/trial_builder.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "clprobe/embedded.h"
#include "kit.h"

namespace clprobe {
namespace {

// Results wrap round a buffer that is small enough to stay in a cache, and starts as zeros.
constexpr std::uint64_t kResultWords = kSmallBufferBytes / kWordBytes;

std::uint64_t compute_units(const Properties& device) {
  return std::clamp<std::uint64_t>(device.number("CL_DEVICE_MAX_COMPUTE_UNITS").value_or(1), 1,
                                   1024);
}

}  // namespace

Program timing_program(std::string_view file, const std::string& head, const std::string& tail) {
  return {fmt::format("#define TILE {}U\n#define RESULT_WORDS {}U\n{}\n{}\n{}\n{}", kTile,
                      kResultWords, embedded_file("probes/timing/frame.cl"), head,
                      embedded_file("probes/timing/" + std::string(file)), tail)};
}

Load::Load(const Properties& device, std::uint32_t effort, std::uint32_t most_steps)
    : steps(std::min(effort, most_steps)), tiles(effort / steps * compute_units(device)) {}

std::uint32_t Load::most_effort(const Properties& device, std::uint32_t most_steps) {
  return static_cast<std::uint32_t>(
      std::min<std::uint64_t>(kMostTiles / compute_units(device) * most_steps, 1U << 31U));
}

TrialBuilder::TrialBuilder(const Properties& device, Program program)
    : device_(device), trial_{std::move(program)}, verdicts_(add_memory(trial_, {})) {}

Argument TrialBuilder::buffer(std::uint64_t bytes,
                              const std::function<void(const Argument&)>& prepare) {
  const auto [entry, is_new] = buffers_.try_emplace(bytes);
  if (is_new) {
    entry->second = add_memory(trial_, {.bytes = bytes});
    if (prepare) prepare(entry->second);
  }
  return entry->second;
}

std::size_t TrialBuilder::add_tiles(std::string kernel, std::vector<Argument> arguments,
                                    std::uint64_t tiles) {
  const std::uint64_t group = std::bit_floor(std::min(kTile, largest_row(device_)));
  trial_.steps.emplace_back(
      Launch{std::move(kernel), std::move(arguments), {tiles * kTile}, {group}, GroupFit::halve});
  return trial_.steps.size() - 1;
}

std::size_t TrialBuilder::add_group(std::string kernel, const std::vector<Argument>& arguments,
                                    std::uint32_t expected) {
  trial_.steps.emplace_back(
      one_group(device_, std::move(kernel), arguments + next_verdict(expected), kTile));
  return trial_.steps.size() - 1;
}

std::size_t TrialBuilder::add_checked(std::string kernel, const std::vector<Argument>& arguments,
                                      std::uint64_t tiles, std::uint32_t expected) {
  if (!results_) results_ = add_memory(trial_, {.bytes = kResultWords * kWordBytes});
  const std::size_t timed = add_tiles(std::move(kernel), arguments + std::vector{*results_}, tiles);
  const auto words = static_cast<std::uint32_t>(std::min(tiles * kTile, kResultWords));
  const std::vector checked{*results_, word_argument(words), word_argument(expected)};
  trial_.steps.emplace_back(
      spread(device_, "check_results", checked + next_verdict(words), words / kTile));
  expected_.push_back(0);  // no result was wrong
  return timed;
}

std::vector<Argument> TrialBuilder::next_verdict(std::uint32_t expected) {
  expected_.push_back(expected);
  return {verdicts_, word_argument(static_cast<std::uint32_t>(expected_.size() - 1))};
}

Trial TrialBuilder::finish() && {
  Memory& verdicts = trial_.memory.at(verdicts_.number);
  verdicts.bytes = std::max<std::size_t>(1, expected_.size()) * kWordBytes;
  if (!expected_.empty()) verdicts.expected = {literal_words(std::move(expected_))};
  return std::move(trial_);
}

Argument float_argument(float number) {
  return word_argument(std::bit_cast<std::uint32_t>(number));
}

}  // namespace clprobe
