#include <memory>

#include "cli/command.h"
#include "cli/output.h"
#include "cli/paths.h"
#include "cli/run_options.h"
#include "import/load.h"
#include "kernel/check.h"

namespace clprobe {
namespace {

struct KernelRequest {
  std::string file;
  std::string options;
  std::string report;
  RunOptions run;
  Output output;
};

ExitCode run_kernel(const KernelRequest& request) {
  require_separate({request.file, request.report}, {request.output.file});
  request.output.check();
  const KernelSource source = load_kernel_source(request.file, request.options);
  std::optional<Report> audit;
  if (!request.report.empty()) audit = load_report(request.report);

  const Report report = check_kernels(source, audit, request.run);
  request.output.write(report, kernel_view);
  const ExitCode code = exit_code_of(report);
  return code == ExitCode::ok && report.kernel->failed ? ExitCode::failed : code;
}

}  // namespace

Command kernel_command() {
  const auto request = std::make_shared<KernelRequest>();
  std::vector<Option> own{
      path_option("file", "The OpenCL C source, or - for standard input", request->file),
      text_option("--options", "TEXT", "Build options, such as \"-DN=4 -Werror\"",
                  request->options),
      path_option("--report", "Use the limits that this saved audit found to work",
                  request->report),
  };
  own.front().required = true;
  return {"kernel", "Build your own kernels on each device, and see whether they fit",
          joined({own, device_options(request->run), driver_options(request->run),
                  request->output.options()}),
          [request] { return run_kernel(*request); }};
}

}  // namespace clprobe
