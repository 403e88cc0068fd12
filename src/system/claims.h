#pragma once

// The one rule that keeps outputs off inputs: a command writes no file that it reads or runs, and
// writes none twice. Each file is claimed before it is used, and the later claim throws, so a
// command that reads and claims before it starts its work loses nothing.

#include <stdexcept>
#include <string>

namespace clprobe {

// Bad usage, but no UserError: code that goes on without an unreadable file must not swallow it.
class FileInUse : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// read_bytes() calls this for all that it reads. "-" is standard input, which can be read once.
void claim_input(const std::string& path);

// For what another program is given: a word of its command line, or a script of several. Claims
// each file that it may name, here or on the PATH.
void claim_inputs_named_in(const std::string& words);

// Also throws UserError if the file could not be written.
void claim_output(const std::string& path);

// The same for a file that is only added to.
void claim_log(const std::string& path);

}  // namespace clprobe
