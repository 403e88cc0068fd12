#include "cli/paths.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace clprobe {
namespace {

bool is_same_file(const std::string& a, const std::string& b) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (a.empty() || b.empty() || b == "-" || fs::is_other(a, error)) return false;
  const fs::path real = fs::weakly_canonical(fs::absolute(a, error), error);
  return !error && real == fs::weakly_canonical(fs::absolute(b, error), error);
}

}  // namespace

Option path_option(std::string names, std::string help, std::string& target) {
  return {std::move(names), "FILE", std::move(help), [&target](const std::string& path) {
            if (path.empty()) throw UserError("the file's name is empty");
            target = path;
          }};
}

void require_separate(const std::vector<std::string>& inputs,
                      const std::vector<std::string>& outputs) {
  if (std::count(inputs.begin(), inputs.end(), "-") > 1) {
    throw UserError("standard input ('-') can stand for only one file");
  }
  std::vector<std::string> taken = inputs;
  for (const std::string& output : outputs) {
    if (std::any_of(taken.begin(), taken.end(),
                    [&](const std::string& path) { return is_same_file(output, path); })) {
      throw UserError(
          fmt::format("will not write {}: this command also uses it for something else", output));
    }
    taken.push_back(output);
  }
}

}  // namespace clprobe
