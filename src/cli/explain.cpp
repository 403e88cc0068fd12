#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "cli/command.h"
#include "cli/output.h"
#include "explain/views.h"
#include "import/load.h"
#include "model/text.h"
#include "render/print.h"
#include "system/files.h"

namespace clprobe {
namespace {

// Without words, a terminal gets the list and the other formats the whole reference.
std::string explanation_text(const std::vector<std::string>& words, Format format,
                             const Screen& screen) {
  Explanation explanation;
  if (!words.empty()) explanation = look_up(join(words, " "));
  if (format == Format::json) {
    for (const Topic& topic : all_topics()) {
      if (words.empty() && topic.kind != TopicKind::probe_case) {
        explanation.answers.push_back(&topic);
      }
    }
    return explanation_json(explanation);
  }
  const doc::Document view = !words.empty()            ? explanation_view(explanation)
                             : format == Format::table ? topic_list_view()
                                                       : reference_view();
  if (format != Format::markdown) return printed(view, format, screen);
  return print_markdown(view, {.limit = SIZE_MAX, .title_level = 1});
}

}  // namespace

Command explain_command() {
  struct State {
    std::vector<std::string> words;
    Output output;
  };
  const auto state = std::make_shared<State>();
  std::vector<Option> options = state->output.options();
  std::erase_if(options, [](const Option& option) { return option.names == "--keep-identifiers"; });
  options.insert(
      options.begin(),
      list_option("words", "ID",
                  "A probe, case, finding, query, error code or extension, a compiler's "
                  "message (- is standard input) or your own words; without any, the list",
                  state->words));
  return {"explain", "Say what a probe does, or what a finding, query or error code means",
          std::move(options), [state] {
            if (state->words == std::vector<std::string>{"-"}) state->words = {read_text("-")};
            state->output.write([&](Format format, bool on_terminal) {
              return explanation_text(state->words, format,
                                      on_terminal ? screen_of(stdout) : Screen());
            });
            return ExitCode::ok;
          }};
}

}  // namespace clprobe
