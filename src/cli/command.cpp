#include "cli/command.h"

namespace clprobe {

Option flag_option(std::string names, std::string help, bool& target) {
  return {std::move(names), "", std::move(help), [&target](const std::string&) { target = true; }};
}

Option text_option(std::string names, std::string value_name, std::string help,
                   std::string& target) {
  return {std::move(names), std::move(value_name), std::move(help),
          [&target](const std::string& value) { target = value; }};
}

Option path_option(std::string names, std::string help, std::string& target) {
  return {std::move(names), "FILE", std::move(help), [&target](const std::string& path) {
            if (path.empty()) throw UserError("the file's name is empty");
            target = path;
          }};
}

Option list_option(std::string names, std::string value_name, std::string help,
                   std::vector<std::string>& target) {
  return {std::move(names), std::move(value_name), std::move(help),
          [&target](const std::string& value) { target.push_back(value); }, true};
}

std::vector<Option> joined(const std::vector<std::vector<Option>>& groups) {
  std::vector<Option> options;
  for (const auto& group : groups) options.insert(options.end(), group.begin(), group.end());
  return options;
}

}  // namespace clprobe
