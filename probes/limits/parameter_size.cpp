#include <fmt/format.h>

#include "limits/limits.h"
#include "model/text.h"

namespace clprobe {
namespace {

constexpr std::uint64_t kWholeBlockWords = 256;

// Every index is a literal. With a computed one, compilers copy the block to private memory, and
// the trial would test that.
Trial parameter_trial(const TrialParameters& parameters) {
  const std::uint64_t words = (parameters.size - pointer_bytes(parameters.device)) / kWordBytes;
  const std::vector<Span> spans = WordCheck(parameters, words, kWholeBlockWords).contents();
  Memory out;
  std::string copies;
  for (const Span& span : spans) {
    copies += fmt::format("RUN({},{}) ", out.words(), span.first);
    out.expected.push_back({out.words(), span.count, span.seed, span.first});
    out.bytes += span.count * kWordBytes;
  }
  static_assert(kSampleRun == 4);
  const bool whole = spans.size() == 1;
  const std::string macros = whole ? each_macro(words) + "#define COPY(i) out[i] = block.word[i];\n"
                                   : "#define COPY(to, from) out[to] = block.word[from];\n"
                                     "#define RUN(i, p) COPY(i, p) COPY(i + 1, p + 1) COPY(i + 2, "
                                     "p + 2) COPY(i + 3, p + 3)\n";
  Trial trial{
      {fmt::format("{}typedef struct {{ uint word[{}]; }} Block;\n"
                   "__kernel void parameter_size(__global uint *out, Block block) {{\n  {}\n}}\n",
                   macros, words, whole ? "EACH(COPY)" : join(wrap(copies, 86), "\n  "))}};
  trial.steps = {one_item("parameter_size", {add_memory(trial, out),
                                             {.value = pattern_words(parameters.seed, words)}})};
  return trial;
}

}  // namespace

LimitProbe parameter_size_probe() {
  return {.info = {.id = "parameter-size",
                   .about = "Passes an output pointer and one struct by value that together have "
                            "this size, so that no limit on the number of arguments comes into it.",
                   .query = "CL_DEVICE_MAX_PARAMETER_SIZE",
                   .unit = "bytes"},
          .plan = [](const Properties& device, std::uint64_t reported) -> std::optional<LimitPlan> {
            const std::uint64_t pointer = pointer_bytes(device);
            if (reported < 2 * pointer) return std::nullopt;
            return LimitPlan{.control = 32,
                             .step = kWordBytes,
                             .cap = 64 * kKiB,
                             .promised = reported / pointer * pointer,  // padding may count
                             .checked_whole = kWholeBlockWords * kWordBytes + pointer,
                             .build_each_size = true};
          },
          .trial = parameter_trial};
}

}  // namespace clprobe
