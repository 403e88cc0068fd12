#include "kit.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "clprobe/embedded.h"
#include "model/elements.h"
#include "model/text.h"

namespace clprobe {
namespace {

constexpr std::uint64_t kSmallGroup = 64;
constexpr std::uint32_t kSeededPlaces = 16;

}  // namespace

Program program_of(std::string source, std::string options) {
  if (source.find("SAMPLE") != std::string::npos)
    source.insert(0, embedded_file("probes/sample.cl"));
  if (source.find("pattern(") != std::string::npos)
    source.insert(0, embedded_file("probes/prelude.cl"));
  return {std::move(source), std::move(options)};
}

Program program_from(std::string_view file, std::string options) {
  return program_of(embedded_file("probes/" + std::string(file)), std::move(options));
}

Span pattern_words(std::uint32_t seed, std::uint64_t count, std::uint64_t first) {
  return {.count = count, .seed = seed, .first = first};
}

Span literal_words(std::vector<std::uint32_t> words) {
  const std::uint64_t count = words.size();
  return {.count = count, .words = std::move(words)};
}

Argument word_argument(std::uint32_t word) { return {.value = literal_words({word})}; }

Argument local_argument(std::uint64_t bytes) { return {ArgumentKind::local, bytes}; }

Argument add_memory(Trial& trial, Memory memory) {
  trial.memory.push_back(std::move(memory));
  return {ArgumentKind::memory, trial.memory.size() - 1};
}

Argument add_input(Trial& trial, Span contents) {
  const std::uint64_t bytes = (contents.offset + contents.count) * kWordBytes;
  return add_memory(trial, {.bytes = bytes, .contents = {std::move(contents)}});
}

Argument add_output(Trial& trial, Span expected) {
  const std::uint64_t bytes = (expected.offset + expected.count) * kWordBytes;
  return add_memory(trial, {.bytes = bytes, .expected = {std::move(expected)}});
}

Launch spread(const Properties& device, std::string kernel, std::vector<Argument> arguments,
              std::uint64_t items) {
  const std::uint64_t group = std::bit_floor(std::min(kSmallGroup, largest_row(device)));
  return {std::move(kernel),
          std::move(arguments),
          {(items + group - 1) / group * group},
          {group},
          GroupFit::halve};
}

Launch one_group(const Properties& device, std::string kernel, std::vector<Argument> arguments,
                 std::uint64_t items) {
  const std::uint64_t group = std::min(items, largest_row(device));
  return {std::move(kernel), std::move(arguments), {group}, {group}, GroupFit::one_group};
}

Launch one_item(std::string kernel, std::vector<Argument> arguments) {
  return {std::move(kernel), std::move(arguments), {1}, {1}};
}

std::vector<Argument> operator+(std::vector<Argument> head, const std::vector<Argument>& rest) {
  head.insert(head.end(), rest.begin(), rest.end());
  return head;
}

std::string each_macro(std::uint64_t count) {
  const auto define = [](const std::string& text) {
    return join(wrap("#define " + text, 86), " \\\n  ") + "\n";
  };
  // TIMES256(M,0x3) stands for the 256 indexes whose hexadecimal digits start with 3.
  const auto times = [](std::uint64_t run, const std::string& digits) {
    return run == 1 ? fmt::format(" M({})", digits) : fmt::format(" TIMES{}(M,{})", run, digits);
  };
  std::string source;
  std::uint64_t run = 1;
  for (; run * 16 <= count; run *= 16) {
    std::string text = fmt::format("TIMES{}(M,p)", run * 16);
    for (int digit = 0; digit < 16; ++digit) text += times(run, fmt::format("p##{:x}", digit));
    source += define(text);
  }
  std::string each = "EACH(M)";
  for (std::uint64_t done = 0; run > 0; run /= 16) {
    for (; count - done >= run; done += run) each += times(run, fmt::format("{:#x}", done / run));
  }
  return source + define(each);
}

std::uint64_t pointer_bytes(const Properties& device) {
  return device.number("CL_DEVICE_ADDRESS_BITS") == 32 ? 4 : 8;
}

std::uint64_t largest_allocation(const Properties& device) {
  return device.number("CL_DEVICE_MAX_MEM_ALLOC_SIZE").value_or(kMiB);
}

std::uint64_t largest_row(const Properties& device) {
  const auto sizes = device.numbers("CL_DEVICE_MAX_WORK_ITEM_SIZES");
  const std::uint64_t group = device.number("CL_DEVICE_MAX_WORK_GROUP_SIZE").value_or(1);
  return std::max<std::uint64_t>(1, sizes && !sizes->empty() ? std::min(group, sizes->front()) : 1);
}

bool is_at_least(const Properties& device, Version version) {
  return opencl_version(device) >= version;
}

bool has_images(const Properties& device) {
  return device.flag("CL_DEVICE_IMAGE_SUPPORT").value_or(false);
}

std::string modern_c_option(const Properties& device) {
  if (is_at_least(device, {3, 0})) return "-cl-std=CL3.0";
  const auto language = parse_version(device.text("CL_DEVICE_OPENCL_C_VERSION").value_or(""));
  return language >= Version{2, 0} ? "-cl-std=CL2.0" : "";
}

WordCheck::WordCheck(const TrialParameters& parameters, std::uint64_t words, std::uint64_t whole,
                     std::uint64_t window)
    : parameters_(parameters),
      words_(words),
      window_(std::min(window, words)),
      sweeps_(parameters.thorough && words > whole),
      starts_{0},
      run_(words > whole ? kSampleRun : static_cast<std::uint32_t>(words)) {
  if (words <= whole) return;
  const std::uint64_t last = words - run_;
  for (std::uint64_t power = run_; power < words; power *= 2)
    starts_.push_back(std::min(power - run_ / 2, last));
  for (std::uint32_t i = 0; i < kSeededPlaces; ++i) {
    const std::uint64_t random = std::uint64_t{pattern(parameters.seed, 2 * i)} << 31U ^
                                 pattern(parameters.seed, 2 * i + 1) >> 1U;
    starts_.push_back(random % last);
  }
  starts_.push_back(last);
  std::sort(starts_.begin(), starts_.end());
}

WordCheck::WordCheck(const TrialParameters& parameters, std::uint64_t words, std::uint64_t whole,
                     std::vector<std::uint64_t> starts)
    : WordCheck(parameters, words, whole) {
  if (words > whole) starts_ = std::move(starts);
}

std::vector<Span> WordCheck::sampled(std::uint32_t seed) const {
  std::vector<Span> spans;
  spans.reserve(starts_.size());
  for (const std::uint64_t start : starts_) spans.push_back({start, run_, seed, start});
  return spans;
}

std::vector<Span> WordCheck::contents() const {
  return sweeps_ ? std::vector{pattern_words(parameters_.seed, words_)} : sampled(parameters_.seed);
}

void WordCheck::add_sweep(Trial& trial, const Launches& launches) const {
  const auto window = static_cast<std::uint32_t>(window_);
  const Argument start = add_memory(trial, {.bytes = 2 * kWordBytes});
  const Argument out = add_memory(trial, {.bytes = window_ * kWordBytes});
  const std::vector arguments{start, word_argument(window), word_argument(window),
                              word_argument(parameters_.seed), out};
  trial.steps.emplace_back(
      Sweep{launches(arguments, window), start.number, out.number, words_, parameters_.seed});
}

std::vector<Argument> WordCheck::add_to(Trial& trial, const Launches& launches) const {
  if (sweeps_) add_sweep(trial, launches);
  Span halves = literal_words(pack_elements(Element::position, starts_, 0));
  halves.element = Element::position;
  Memory out{.bytes = count() * kWordBytes};
  for (const std::uint64_t start : starts_) {
    out.expected.push_back({out.expected.size() * run_, run_, parameters_.seed, start});
  }
  std::vector arguments{add_input(trial, halves), word_argument(run_), word_argument(count()),
                        word_argument(parameters_.seed), add_memory(trial, out)};
  for (Launch& launch : launches(arguments, count())) trial.steps.emplace_back(std::move(launch));
  return arguments;
}

std::vector<Argument> WordCheck::add_reader(Trial& trial, const std::string& kernel,
                                            const std::vector<Argument>& leading) const {
  return add_to(trial, [&](const std::vector<Argument>& sample, std::uint32_t items) {
    return std::vector{spread(parameters_.device, kernel, leading + sample, items)};
  });
}

}  // namespace clprobe
