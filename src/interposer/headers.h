#pragma once

#include <map>
#include <string>

namespace clprobe::interposer {

struct CompiledText {
  std::string text;
  bool is_doubtful = false;  // a driver may have taken another file for some header
};

// The source with the headers that it includes, which may be gone by the time the program ends.
// They are read as a driver would: from `embedded`, by name, and else from files. The text
// names them as its #include lines do, and not by their paths.
CompiledText as_compiled(const std::string& source, const std::string& options,
                         const std::map<std::string, std::string>& embedded);

}  // namespace clprobe::interposer
