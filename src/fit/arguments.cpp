#include "fit/arguments.h"

#include <algorithm>
#include <optional>

#include "model/lists.h"
#include "model/text.h"

namespace clprobe {
namespace {

// Of a scalar or a vector such as "unsigned int" or "float3".
std::optional<std::uint64_t> built_in_size(std::vector<std::string> words) {
  static const TypeSizes scalars{{"char", 1},  {"uchar", 1}, {"short", 2}, {"ushort", 2},
                                 {"half", 2},  {"int", 4},   {"uint", 4},  {"unsigned", 4},
                                 {"float", 4}, {"long", 8},  {"ulong", 8}, {"double", 8}};
  std::erase_if(words, [](const std::string& word) {
    return word == "const" || word == "private" || word == "__private";
  });
  if (words.size() == 2 && words.front() == "unsigned") words.erase(words.begin());
  if (words.size() != 1) return std::nullopt;
  const std::size_t digits = std::min(words[0].find_first_of("12348"), words[0].size());
  const auto scalar = scalars.find(words[0].substr(0, digits));
  const auto width = digits == words[0].size() ? 1 : parse_number(words[0].substr(digits));
  if (scalar == scalars.end() || !width || *width > 16) return std::nullopt;
  return scalar->second * (*width == 3 ? 4 : *width);
}

}  // namespace

ArgumentCounts count_arguments(const std::vector<std::string>& arguments,
                               std::uint64_t pointer_bytes, const TypeSizes& sizes) {
  ArgumentCounts counts;
  for (const std::string& argument : arguments) {
    const std::vector<std::string> words = split(argument, " *");
    const auto has = [&](const std::string& keyword) {
      return contains(words, keyword) || contains(words, "__" + keyword);
    };
    const bool is_image = !words.empty() && words.back().starts_with("image") &&
                          words.back().ends_with("_t") && words.back().find("d_") == 6;
    std::optional<std::uint64_t> size = pointer_bytes;
    if (argument.find('*') != std::string::npos || has("pipe") || has("queue_t")) {
      counts.constant += has("constant") ? 1 : 0;
      counts.local += has("local") ? 1 : 0;
    } else if (has("write_only")) {
      ++counts.write_images;
    } else if (has("read_write")) {
      ++counts.read_write_images;
    } else if (has("read_only") || is_image) {
      ++counts.read_images;
    } else if (has("sampler_t")) {
      ++counts.samplers;
      size = kSamplerBytes;
    } else {
      size = sizes.contains(argument) ? sizes.at(argument) : built_in_size(words);
    }
    counts.bytes += size.value_or(0);
    if (!size) counts.unsized.push_back(argument);
  }
  return counts;
}

}  // namespace clprobe
