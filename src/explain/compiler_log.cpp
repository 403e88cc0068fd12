#include "explain/compiler_log.h"

#include <set>

#include "explain/topics.h"
#include "fit/language.h"
#include "model/lists.h"
#include "model/text.h"

namespace clprobe {
namespace {

struct Complaint {
  std::string_view words;  // a part of the message
  std::string_view id;
};

constexpr Complaint kComplaints[] = {
    {"max_constant_size", "max-constant-size-unknown"},
    // NVIDIA's assembler
    {"too much shared data", "kernel-local-memory"},
    {"too much global constant data", "kernel-constant-data"},
    {"too much parameter space", "kernel-parameter-size"},
    {"parameter space overflowed", "kernel-parameter-size"},
    // LLVM for AMD's GPUs
    {"local memory (", "kernel-local-memory"},
    {"local memory limit exceeded", "kernel-local-memory"},
    {"stack frame size (", "kernel-large-private-memory"},
    // Clover, on a GPU that is newer than its kernel library
    {"mesa3d.bc", "unmaintained-driver"},
    // Clang
    {"in '-cl-std=", "kernel-language"},
    {"OpenCL C version", "kernel-language"},
    {"[-Werror", "kernel-werror"},
};

// Clang's words for a type or a function that the device does not offer.
bool says_that_something_is_missing(std::string_view line) {
  const auto has = [&](std::string_view part) { return line.find(part) != line.npos; };
  return has("requires") || has("undeclared") || has("implicit declaration") ||
         has("is not allowed");
}

// The extension that the first name in quotes belongs to; empty for none.
std::string extension_of_quoted_name(std::string_view line) {
  const std::size_t open = line.find('\'');
  if (open == line.npos) return "";
  const std::string_view rest = line.substr(open + 1);
  const std::vector<std::string> words = split(rest.substr(0, rest.find('\'')));
  if (words.empty()) return "";
  return extension_behind(words.back() == "half" ? "half2" : words.back());
}

}  // namespace

std::vector<std::string> ids_in_log(std::string_view log) {
  std::vector<std::string> ids;
  for (const std::string& line : split(log, "\n")) {
    const std::string extension =
        says_that_something_is_missing(line) ? extension_of_quoted_name(line) : "";
    if (extension.empty()) continue;
    add_new(ids, extension);
    add_new(ids, "kernel-extension");
  }
  for (const Complaint& complaint : kComplaints) {
    if (log.find(complaint.words) != log.npos) add_new(ids, std::string(complaint.id));
  }
  const std::vector<std::string> words = split(log, " \t\r\n.,:;=()[]<>'\"`");
  const std::set<std::string_view> names(words.begin(), words.end());
  for (const Topic& topic : all_topics()) {
    const bool is_of_opencl = topic.id.starts_with("cl_") || topic.id.starts_with("CL_");
    if (is_of_opencl && names.contains(topic.id)) add_new(ids, topic.id);
  }
  return ids;
}

}  // namespace clprobe
