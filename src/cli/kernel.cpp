#include <fmt/format.h>

#include <memory>
#include <set>

#include "cli/command.h"
#include "cli/output.h"
#include "cli/run_options.h"
#include "import/load.h"
#include "kernel/check.h"
#include "model/lists.h"
#include "model/text.h"
#include "source/lexer.h"
#include "system/claims.h"
#include "system/path.h"

namespace clprobe {
namespace {

struct KernelRequest {
  std::vector<std::string> files;
  BuildOptions options;
  std::string report;
  std::string others;
  KernelJob job;
  Output output;
};

// Headers that only the compiler will find: those that a macro or a build option names.
void claim_unseen_headers(const KernelSource& source, const BuildOptions& options) {
  std::vector<std::string> names = split(options.text(), " \t\"'=<>");
  for (const Token& token : tokens_of(source.outline.text)) {
    if (!token.is_directive()) continue;
    append(names, split(token.text, " \t\"<>(),"));
  }
  std::vector<std::string> folders = options.include_folders;
  folders.insert(folders.end(), {".", source.folder});
  for (const std::string& name : std::set(names.begin(), names.end())) {
    if (name.find('.') == std::string::npos) continue;
    for (const std::string& folder : folders)
      claim_input((path_of(folder) / path_of(name)).string());
  }
}

ExitCode run_kernel(KernelRequest& request) {
  request.output.check();
  KernelJob& job = request.job;
  if (!job.compiler.empty() && job.targets.empty()) throw UserError("--compiler needs --target");
  job.options = request.options.text();
  claim_inputs_named_in(job.compiler);
  for (const std::string& file : request.files) {
    job.sources.push_back(load_kernel_source(file, request.options));
    claim_unseen_headers(job.sources.back(), request.options);
  }
  if (!request.report.empty()) job.audit = load_report(request.report);
  if (!request.others.empty()) job.others = load_report(request.others);

  const Report report = check_kernels(job);
  request.output.write(report, kernel_view);
  const ExitCode code = exit_code_of(report);
  return code == ExitCode::ok && report.kernel->failed ? ExitCode::failed : code;
}

// Like list_option(), but refuses an empty value, and takes each once.
Option names_option(std::string names, const std::string& value_name, std::string help,
                    std::vector<std::string>& target) {
  return {std::move(names), value_name, std::move(help),
          [&target, value_name](const std::string& value) {
            if (value.empty())
              throw UserError(fmt::format("the {}'s name is empty", lower_case(value_name)));
            if (value == "-" || !contains(target, value)) target.push_back(value);
          },
          true};
}

Option macro_option(std::vector<std::string>& macros) {
  return {"-D", "NAME[=VALUE]", "Define a macro",
          [&macros](const std::string& macro) {
            const std::string name = macro.substr(0, macro.find_first_of("=("));
            const std::vector<Token> tokens = tokens_of(name);
            if (tokens.size() != 1 || !tokens[0].is_word() || macro.ends_with('\\') ||
                macro.find_first_of("\r\n") != std::string::npos) {
              throw UserError(fmt::format("'{}' is not NAME or NAME=VALUE on one line", macro));
            }
            macros.push_back(macro);
          },
          true};
}

}  // namespace

Command kernel_command() {
  const auto request = std::make_shared<KernelRequest>();
  std::vector<Option> own{
      names_option("file", "FILE", "OpenCL C or SPIR-V, each a program; - is standard input",
                   request->files),
      names_option("-I", "FOLDER", "Look for headers there", request->options.include_folders),
      macro_option(request->options.macros),
      text_option("--options", "TEXT", "Other build options, such as \"-cl-std=CL2.0 -Werror\"",
                  request->options.others),
      path_option("--report", "Use the limits and faults that this saved audit found",
                  request->report),
      path_option("--for", "Judge the devices of this paste or report, by estimates",
                  request->others),
      names_option("--target", "GPU", "Build offline for an AMD or Intel GPU: gfx906, kbl, dg2 ...",
                   request->job.targets),
      path_option("--compiler", "The clang or ocloc for --target", request->job.compiler),
  };
  own.front().required = true;
  return {"kernel", "Build your own kernels on each device, and see whether they fit",
          joined({own,
                  device_options(request->job.run),
                  driver_options(request->job.run),
                  request->output.options(),
                  {request->output.full_option(), request->output.source_option()}}),
          [request] { return run_kernel(*request); }};
}

}  // namespace clprobe
