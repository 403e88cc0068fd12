#pragma once

#include <map>
#include <string>

namespace clprobe::interposer {

// The source with the headers that it includes, which may be gone by the time the program ends.
// They are read as a driver would: from `embedded`, by name, and else from files.
std::string as_compiled(const std::string& source, const std::string& options,
                        const std::map<std::string, std::string>& embedded);

}  // namespace clprobe::interposer
