#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>
#include <string>
#include <string_view>

#include "cli/command.h"
#include "model/text.h"
#include "system/claims.h"
#include "system/console.h"
#include "worker/serve.h"

namespace clprobe {
namespace {

void complain(std::string_view message) {
  if (message.empty()) return;
  std::string text = "clprobe: ";
  for (const std::string& line : split(message, "\n")) text += printable(line) + "\n";
  std::fputs(without_workflow_commands(text).c_str(), stderr);
}

// An exception would end in an abort, since a JSON tree allocates while it is destroyed.
[[noreturn]] void exit_for_lack_of_memory() {
  std::fputs(
      "clprobe: out of memory. Reading a report takes about ten times its size; raise the limit "
      "(ulimit -v), or give it a smaller file.\n",
      stderr);
  std::_Exit(static_cast<int>(ExitCode::usage));
}

ExitCode run_main(int argc, char** argv) {
  try {
    if (argc == 2 && argv[1] == kWorkerArgument) serve();
    std::set_new_handler(exit_for_lack_of_memory);
    prepare_console();
    return run_command_line(program_arguments(argc, argv));
  } catch (const UserError& error) {
    complain(error.what());
    return ExitCode::usage;
  } catch (const FileInUse& error) {
    complain(error.what());
    return ExitCode::usage;
  } catch (const std::exception& error) {
    complain(std::string("this is a bug in clprobe; please report it: ") + error.what());
    return ExitCode::bug;
  }
}

}  // namespace
}  // namespace clprobe

int main(int argc, char** argv) { return static_cast<int>(clprobe::run_main(argc, argv)); }
