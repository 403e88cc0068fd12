#include "system/claims.h"

#include <fmt/format.h>

#include <mutex>
#include <set>
#include <vector>

#include "model/text.h"
#include "system/console.h"
#include "system/files.h"

namespace clprobe {
namespace {

// Windows has neither file, and itself keeps a running program and a redirected file in place.
constexpr const char* kOwnExecutableFile = "/proc/self/exe";
constexpr const char* kStandardInputFile = "/dev/stdin";

struct Claims {
  std::mutex mutex;
  std::set<std::string> inputs{kOwnExecutableFile};
  std::vector<std::string> outputs;
  bool has_standard_input = false;
};

Claims& claims_so_far() {
  static Claims claims;
  return claims;
}

void refuse_if_same(const std::string& output, const std::string& input) {
  if (!is_same_file(output, input)) return;
  throw FileInUse(fmt::format("will not write {}: this command reads or runs it{}", output,
                              input == output ? "" : ", as " + input));
}

}  // namespace

void claim_input(const std::string& path) {
  Claims& claims = claims_so_far();
  const std::lock_guard lock(claims.mutex);
  if (path == "-") {
    if (claims.has_standard_input)
      throw FileInUse("standard input ('-') can stand for only one file");
    claims.has_standard_input = true;
  }
  const std::string file = path == "-" ? kStandardInputFile : path;
  for (const std::string& output : claims.outputs) refuse_if_same(output, file);
  claims.inputs.insert(file);
}

void claim_inputs_named_in(const std::string& words) {
  std::vector<std::string> names = split(words, " \t\n\"'=,:;&|<>()@");
  names.push_back(words);
  names.push_back(words.substr(words.find('=') + 1));
  const std::vector<std::string> folders = split(environment_variable("PATH").value_or(""), ":");
  for (const std::string& name : std::set(names.begin(), names.end())) {
    if (name.empty() || name == "-") continue;
    claim_input(name);
    for (const std::string& folder : folders) claim_input(fmt::format("{}/{}", folder, name));
  }
}

void claim_log(const std::string& path) {
  Claims& claims = claims_so_far();
  const std::lock_guard lock(claims.mutex);
  for (const std::string& input : claims.inputs) refuse_if_same(path, input);
  for (const std::string& output : claims.outputs) {
    if (is_same_file(path, output))
      throw FileInUse(fmt::format("will not write {}: two outputs are that one file", path));
  }
  claims.outputs.push_back(path);
}

void claim_output(const std::string& path) {
  claim_log(path);
  check_writable(path);
}

}  // namespace clprobe
