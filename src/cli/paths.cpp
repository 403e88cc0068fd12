#include "cli/paths.h"

#include <fmt/core.h>

#include <algorithm>

#include "system/files.h"

namespace clprobe {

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
    const auto is_replaced = [&](const std::string& path) {
      return !path.empty() && path != "-" && is_same_file(output, path);
    };
    if (!output.empty() && std::any_of(taken.begin(), taken.end(), is_replaced)) {
      throw UserError(
          fmt::format("will not write {}: this command also uses it for something else", output));
    }
    taken.push_back(output);
  }
}

}  // namespace clprobe
