#pragma once

#include <cstddef>
#include <cstdio>
#include <optional>
#include <string>
#include <vector>

namespace clprobe {

// Call once at start. Afterwards a closed pipe or a full disk is an error and not a signal, and no
// file of ours can take the place of a standard stream that was closed. The streams carry
// bytes as they are, and a console takes them for UTF-8.
void prepare_console();

bool is_terminal(std::FILE* stream);
// A terminal that shows colours, to a user who has not set NO_COLOR.
bool wants_colour(std::FILE* stream);
std::size_t terminal_columns(std::FILE* stream);

// From here on the first Ctrl-C, hangup or termination request sets interrupted(); a second Ctrl-C
// ends the process.
void catch_interrupts();
bool interrupted();

// Empty if the variable is unset or empty.
std::optional<std::string> environment_variable(const char* name);

// The arguments after the program's name. On Windows they are UTF-8, which main()'s are not.
std::vector<std::string> program_arguments(int argc, char** argv);

}  // namespace clprobe
