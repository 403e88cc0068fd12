#include "redact/without_source.h"

#include <algorithm>
#include <cctype>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/text.h"
#include "source/options.h"

namespace clprobe {
namespace {

constexpr const char* kOmitted = "...";

// `replace` is given each name and number in the text.
std::string with_names_replaced(std::string_view text, const auto& replace) {
  std::string result;
  while (!text.empty()) {
    const auto length =
        std::find_if_not(text.begin(), text.end(), is_word_character) - text.begin();
    const std::string piece(text.substr(0, std::max<std::size_t>(length, 1)));
    result += length == 0 ? piece : replace(piece);
    text.remove_prefix(piece.size());
  }
  return result;
}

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
  // A program's logs may be of code that its user has never seen, so there no name is kept.
  SourceRemover(std::string& options, bool keeps_names) : keeps_names_(keeps_names) {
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
      if (is_in_value) note_value(word.substr(equals + 1));
      if (equals != std::string::npos) kept.push_back(word.substr(0, equals + 1) + kOmitted);
    }
    if (has_changed) options = join(kept, " ");
  }

  std::string message(const std::string& text) const {
    const std::size_t first = text.find_first_of("'\"`");
    const std::size_t last = text.find_last_of("'\"`");
    const bool hides_quotation = !keeps_names_ && first != std::string::npos;
    const std::string rest = first < last ? text.substr(last) : "";
    return without_values(hides_quotation ? text.substr(0, first + 1) + kOmitted + rest : text);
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
    return with_names_replaced(
        text, [&](const std::string& name) { return values_.contains(name) ? kOmitted : name; });
  }

  // A shorter one would be found in the compiler's own words, and is no secret.
  void note_value(const std::string& value) {
    constexpr std::size_t kShortest = 4;
    with_names_replaced(value, [&](const std::string& name) {
      if (name.size() >= kShortest) values_.insert(name);
      return name;
    });
  }

  bool keeps_names_;
  std::set<std::string> values_;
};

void remove_source(KernelCheck& check) {
  const SourceRemover remover(check.options, true);
  for (Diagnostic& diagnostic : check.diagnostics) {
    diagnostic.text.clear();
    diagnostic.message = remover.message(diagnostic.message);
  }
  for (DeviceKernels& device : check.devices) {
    remover.clean(device.log);
    remover.clean(device.failure);
    for (KernelUsage& kernel : device.kernels) remover.clean(kernel.failure);
  }
}

void remove_source(Watch& watch) {
  std::vector<SourceRemover> removers;
  removers.reserve(watch.builds.size() + 1);
  for (WatchedBuild& build : watch.builds) {
    removers.emplace_back(build.options, false);
    build.source.reset();
    build.needs.uses.clear();
  }
  std::string no_options;
  removers.emplace_back(no_options, false);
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
