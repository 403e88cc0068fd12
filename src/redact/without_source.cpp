#include <algorithm>
#include <cctype>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "model/lists.h"
#include "model/text.h"
#include "redact/redact.h"
#include "source/options.h"

namespace clprobe {
namespace {

constexpr const char* kOmitted = "...";

// A shorter word would be found among the compiler's own, and is no secret.
constexpr std::size_t kShortestSecret = 4;

using Words = std::set<std::string>;

// `is_secret` is asked about each name and number, and told whether it is inside quotation marks.
std::string without_words(std::string_view text, const auto& is_secret) {
  const auto is_in_word = [](char c) { return is_word_character(c) || (c & 0x80) != 0; };
  std::string result;
  char closing = 0;  // the mark that ends the quotation; an apostrophe inside a word opens none
  for (bool follows_word = false; !text.empty();) {
    const auto length = std::find_if_not(text.begin(), text.end(), is_in_word) - text.begin();
    const std::string piece(text.substr(0, std::max<std::size_t>(length, 1)));
    result += length > 0 && is_secret(piece, closing != 0) ? kOmitted : piece;
    if (closing != 0 && piece[0] == closing) {
      closing = 0;
    } else if (closing == 0 && !follows_word && (piece == "'" || piece == "\"" || piece == "`")) {
      closing = piece == "`" ? '\'' : piece[0];
    }
    follows_word = length > 0;
    text.remove_prefix(piece.size());
  }
  return result;
}

void add_words(Words& words, std::string_view text) {
  without_words(text, [&](const std::string& word, bool /*is_quoted*/) {
    if (word.size() >= kShortestSecret) words.insert(word);
    return false;
  });
}

// A keyword, a scalar or vector type, or a name that OpenCL reserves.
bool is_opencls_word(const std::string& word) {
  static const std::vector<std::string> keywords = split(
      "bool char uchar short ushort int uint long ulong half float double void size_t signed "
      "unsigned const volatile restrict static extern inline struct union enum typedef sizeof "
      "return kernel global local constant private __kernel __global __local __constant __private "
      "__generic include define defined error warning pragma line max_constant_size");
  return contains(keywords, word.substr(0, word.find_last_not_of("0123456789") + 1)) ||
         word.starts_with("cl_") || word.starts_with("CL_") || word.starts_with("__opencl_c_");
}

// The words of the files that `kernel` built.
struct SourceWords {
  Words all;
  Words shown;  // as the names of files and kernels, which the report needs

  bool is_secret(const std::string& word, bool is_quoted) const {
    return (is_quoted || all.contains(word)) && !shown.contains(word) && !is_opencls_word(word);
  }
};

// Where a compiler's message starts, after its place and its "error:"; npos if the line has none.
std::size_t message_start(const std::string& line) {
  const std::string lower = lower_case(line);
  std::size_t start = std::string::npos;
  for (const std::string_view label : {"error", "warning", "note"}) {
    // NVIDIA's assembler pads its labels.
    const bool is_padded = lower.starts_with("ptxas " + std::string(label));
    const std::size_t found = lower.find(std::string(label) + (is_padded ? "" : ":"));
    if (found != std::string::npos) start = std::min(start, found + label.size());
  }
  return start;
}

bool is_caret_line(const std::string& line) {
  return line.find('^') != std::string::npos &&
         line.find_first_not_of(" \t^~|") == std::string::npos;
}

// Takes the values out of one build's options, and then out of what its compiler said.
class SourceRemover {
 public:
  // A watched program's code is not at hand, so without `words` all that is quoted goes.
  explicit SourceRemover(std::string& options, const SourceWords* words = nullptr) : words_(words) {
    std::vector<std::string> kept;
    bool has_changed = false;
    bool is_in_value = false;  // which may have spaces, and any kind of quotation marks or none
    for (const std::string& word : option_words(options)) {
      const bool is_macro = word.starts_with("-D") || (!kept.empty() && kept.back() == "-D");
      const bool is_option =
          word.size() > 1 && word[0] == '-' && !std::isdigit(static_cast<unsigned char>(word[1]));
      const std::size_t equals = is_macro ? word.find('=') : std::string::npos;
      is_in_value = equals != std::string::npos || (is_in_value && !is_option);
      has_changed = has_changed || is_in_value;
      if (!is_in_value) kept.push_back(word);
      if (is_in_value) add_words(values_, word.substr(equals + 1));
      if (equals != std::string::npos) kept.push_back(word.substr(0, equals + 1) + kOmitted);
    }
    if (has_changed) options = join(kept, " ");
  }

  std::string message(const std::string& text) const {
    if (words_ != nullptr) {
      return without_words(text, [&](const std::string& word, bool is_quoted) {
        return values_.contains(word) || words_->is_secret(word, is_quoted);
      });
    }
    const std::size_t first = text.find_first_of("'\"`");
    const std::size_t last = text.find_last_of("'\"`");
    const std::string rest = first < last ? text.substr(last) : "";
    return without_values(first == text.npos ? text : text.substr(0, first + 1) + kOmitted + rest);
  }

  // Only the lines that are messages stay, since a log may also hold source or compiled code.
  void clean(std::string& log) const {
    const std::vector<std::string> lines = split(log, "\r\n");
    std::vector<std::string> kept;
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const std::size_t start = message_start(lines[i]);
      const bool is_quoted = lines[i].front() == ' ' || lines[i].front() == '\t' ||
                             (i + 1 < lines.size() && is_caret_line(lines[i + 1]));
      if (start != std::string::npos && !is_quoted)
        kept.push_back(without_values(lines[i].substr(0, start)) + message(lines[i].substr(start)));
    }
    if (kept.size() < lines.size()) kept.emplace_back("(--source keeps the whole log)");
    log = join(kept, "\n");
  }

  void clean(std::optional<Failure>& failure) const {
    if (failure) clean(failure->log);
  }

 private:
  std::string without_values(const std::string& text) const {
    return without_words(
        text, [&](const std::string& word, bool /*is_quoted*/) { return values_.contains(word); });
  }

  const SourceWords* words_;
  Words values_;
};

void remove_source(KernelCheck& check) {
  SourceWords words;
  add_words(words.all, std::exchange(check.code, {}));
  add_words(words.shown, join(check.files, " "));
  for (const Diagnostic& diagnostic : check.diagnostics) add_words(words.shown, diagnostic.file);
  for (const DeviceKernels& device : check.devices) {
    for (const KernelUsage& kernel : device.kernels) add_words(words.shown, kernel.name);
  }
  const SourceRemover remover(check.options, &words);
  for (Diagnostic& diagnostic : check.diagnostics) {
    diagnostic.text.clear();
    diagnostic.message = remover.message(diagnostic.message);
  }
  for (DeviceKernels& device : check.devices) {
    remover.clean(device.log);
    remover.clean(device.failure);
    for (KernelUsage& kernel : device.kernels) remover.clean(kernel.failure);
    if (!device.failure || device.failure->call != "linking") continue;
    // It names a function that is not defined, and problems repeat it.
    std::string& detail = device.failure->detail;
    const std::string named = std::exchange(detail, remover.message(detail));
    if (named == detail) continue;
    device.reason = replace_all(device.reason, named, detail);
    for (KernelFinding& problem : check.problems)
      problem.message = replace_all(problem.message, named, detail);
  }
}

void remove_source(Watch& watch) {
  std::vector<SourceRemover> removers;
  removers.reserve(watch.builds.size() + 1);
  for (WatchedBuild& build : watch.builds) {
    removers.emplace_back(build.options);
    build.source.reset();
    build.needs.uses.clear();
  }
  std::string no_options;
  removers.emplace_back(no_options);
  for (FailedCall& call : watch.failed_calls) {
    if (call.call == "clGetPlatformIDs") continue;  // its log is the dynamic linker's
    removers.at(call.build.value_or(watch.builds.size())).clean(call.log);
  }
  for (WatchedKernel& kernel : watch.kernels) kernel.needs.uses.clear();
}

// Whatever a driver prints about a user's case may quote it, in any form.
void remove_output_of(const std::string& probe, Report& report) {
  for (Device* device : report.devices()) {
    for (FeatureResult& feature : device->features) {
      if (feature.probe != probe) continue;
      if (feature.failure) feature.failure->log.clear();
      for (CaseResult& each : feature.cases) {
        if (each.failure) each.failure->log.clear();
      }
    }
    for (Finding& finding : device->findings) {
      if (finding.subject == probe) finding.output.clear();
    }
  }
  if (!report.gate) return;
  for (GateCheck& check : report.gate->checks) {
    if (check.subject == probe || check.part_of == probe) check.output.clear();
  }
}

}  // namespace

Report without_source(Report report) {
  for (const std::string& probe : report.options.user_probes) remove_output_of(probe, report);
  if (report.kernel) remove_source(*report.kernel);
  if (report.watch) remove_source(*report.watch);
  return report;
}

}  // namespace clprobe
