#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "system/identity.h"

namespace clprobe {

inline constexpr std::string_view kRedacted = "<redacted>";

// Takes identifiers out of free text, in time linear in its length.
class TextRedactor {
 public:
  explicit TextRedactor(const Identity& identity);

  // A serial number or the like, to be taken out wherever it stands as a word.
  void add_secret(std::string_view secret);

  std::string operator()(std::string_view text) const;

 private:
  struct Name {
    std::string text;
    std::string_view placeholder;
    bool ordinary;  // also an everyday word, so only its surroundings can show that it is a name
  };

  void add_name(const std::string& name, std::string_view placeholder);

  std::vector<std::string> homes_;
  std::vector<Name> names_;
  std::set<std::string, std::less<>> secrets_;
};

}  // namespace clprobe
