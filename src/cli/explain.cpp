#include "render/explain.h"

#include <fmt/core.h>

#include <memory>

#include "cli/command.h"
#include "cli/output.h"
#include "model/text.h"
#include "system/files.h"

namespace clprobe {

Command explain_command() {
  struct State {
    std::optional<std::string> id;
    bool markdown = false;
  };
  const auto state = std::make_shared<State>();
  return {"explain",
          "Say what a probe does or a finding means, and what to do",
          {{"id", "ID", "A probe, a finding or a property; without one, the list",
            [state](const std::string& id) { state->id = id; }},
           {"--format", "FORMAT", "table, or markdown for the whole reference page",
            [state](const std::string& name) {
              const auto format = from_name<Format>(lower_case(name));
              if (format != Format::table && format != Format::markdown) {
                throw UserError(fmt::format("'{}' is not table or markdown", name));
              }
              state->markdown = format == Format::markdown;
            }}},
          [state] {
            if (state->id && state->markdown) {
              throw UserError("--format markdown writes the whole reference page, and takes no ID");
            }
            write_stdout(state->id         ? render_explanation(*state->id, stdout_style())
                         : state->markdown ? render_reference_page()
                                           : render_explain_list(stdout_style()));
            return ExitCode::ok;
          }};
}

}  // namespace clprobe
