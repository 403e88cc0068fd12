#pragma once

// A recording as one zip file.

#include <string>

#include "recording/recording.h"

namespace clprobe {

// Whether the file begins as a zip does. False if it cannot be read, or only once, as a pipe can.
bool is_zip_file(const std::string& path);

// Where the zip has it: "sources/ID" or "data/ID".
std::string entry_name(const ContentId& id);

// Puts each content in `folder`, as the file `folder/ID`. Throws UserError, with the cause, if the
// file is cut, damaged, unsound, of a later version or past a limit. "-" is standard input.
Recording unpack_recording(const std::string& path, const std::string& folder);

// Call before the work. Throws UserError unless the file can be written, and is absent, empty or an
// earlier recording.
void claim_recording(const std::string& path);

// Writes the recording, and the contents that it names, to a file that only its owner can read.
void pack_recording(const Recording& recording, const std::string& folder, const std::string& path);

}  // namespace clprobe
