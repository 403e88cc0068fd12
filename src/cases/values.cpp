#include "cases/values.h"

#include <fmt/format.h>

#include <cstdlib>

#include "kit.h"
#include "model/elements.h"
#include "model/text.h"

namespace clprobe {
namespace {

constexpr std::uint64_t kMostWords = kSmallBufferBytes / kWordBytes;

// The sizes in "[8x4x2]".
std::vector<std::uint64_t> extent_of(std::string_view brackets, const HeaderLine& line) {
  std::vector<std::uint64_t> extent;
  for (const std::string& size : split(brackets, "[x]")) {
    extent.push_back(parse_number(size).value_or(0));
    if (extent.back() == 0 || extent.back() > kSmallBufferBytes)
      line.refuse(fmt::format("'{}' is not a size from 1 to {}", size, grouped(kSmallBufferBytes)));
  }
  return extent;
}

Values image_values(const std::string& type, std::vector<std::uint64_t> extent,
                    const std::vector<std::string>& words, const HeaderLine& line,
                    std::uint32_t seed) {
  const std::size_t dimensions = type == "image3d" ? 3 : type == "image2d" ? 2 : 1;
  const bool known = dimensions > 1 || type == "image1d_buffer";
  if (!known || extent.size() != dimensions || words != std::vector<std::string>{"pattern"})
    line.refuse(
        "an image is 'image2d[8x8] pattern', 'image3d[8x4x2] pattern' or 'image1d_buffer[64] "
        "pattern'");
  extent.resize(3, 1);
  const Memory image{
      .kind = std::array{MemoryKind::image_buffer, MemoryKind::image2d, MemoryKind::image3d}.at(
          dimensions - 1),
      .width = extent[0],
      .height = extent[1],
      .depth = extent[2]};
  if (image.words() > kMostWords) line.refuse("an object of a case holds at most 1 MiB");
  return {image, pattern_words(seed, image.words()), {}, image.words(), true};
}

// The list as written, or `count` times its one value, or `count` values from the one after "from".
std::vector<std::uint64_t> scalars_of(std::vector<std::string> words, Element element,
                                      std::uint64_t count, const HeaderLine& line,
                                      std::uint32_t seed) {
  const bool rises = words.size() == 2 && words.front() == "from";
  if (rises) words.erase(words.begin());
  std::vector<std::uint64_t> scalars;
  for (const std::string& word : words) {
    const auto bits = parse_element(element, word == "seed" ? std::to_string(seed) : word);
    if (!bits || (word == "seed" && element != Element::u32))
      line.refuse(fmt::format("'{}' is not a value of type {}", word, name_of(element)));
    scalars.push_back(*bits);
  }
  if (scalars.size() > 1) return scalars;
  if (scalars.empty()) scalars.push_back(0);
  while (scalars.size() < count) {
    if (rises && is_floating(element)) {
      const double next =
          std::strtod(words.front().c_str(), nullptr) + static_cast<double>(scalars.size());
      scalars.push_back(parse_element(element, fmt::format("{}", next)).value_or(0));
    } else {
      scalars.push_back(scalars.back() + (rises ? 1 : 0));
    }
  }
  return scalars;
}

}  // namespace

ValueType value_type(std::string_view name, const HeaderLine& line) {
  const std::size_t digits = std::min(name.find_first_of("0123456789"), name.size());
  const std::optional<Element> element = from_name<Element>(name.substr(0, digits));
  for (const std::uint64_t width : {1, 2, 3, 4, 8, 16}) {
    if (element > Element::position &&
        name.substr(digits) == (width == 1 ? "" : std::to_string(width)))
      return {*element, width};
  }
  line.refuse(fmt::format("'{}' is not a type such as uint, long or float4", name));
}

Values read_values(std::string_view text, const HeaderLine& line, std::uint32_t seed,
                   std::uint8_t padding) {
  std::vector<std::string> words = split(text, " \t,");
  if (words.empty()) line.refuse("a type and its values are missing, as in 'uint 1 2 3'");
  const std::string name = words.front().substr(0, words.front().find('['));
  const std::vector<std::uint64_t> extent = extent_of(words.front().substr(name.size()), line);
  words.erase(words.begin());
  if (name.starts_with("image")) return image_values(name, extent, words, line, seed);

  Values values{.type = value_type(name, line), .given = !words.empty()};
  const auto [element, width] = values.type;
  const bool is_pattern = words == std::vector<std::string>{"pattern"};
  if (extent.size() > 1) line.refuse("only an image has several dimensions");
  if (is_pattern && (name != "uint" || extent.empty()))
    line.refuse("the pattern needs a count of uint, as in 'uint[64] pattern'");
  if (!extent.empty() && extent.front() * width * element_bytes(element) > kSmallBufferBytes)
    line.refuse("an object of a case holds at most 1 MiB");

  values.items = extent.empty() ? std::max<std::uint64_t>(1, words.size() / width) : extent.front();
  if (is_pattern) {
    values.data = pattern_words(seed, values.items);
  } else {
    const std::vector<std::uint64_t> given =
        scalars_of(words, element, values.items * width, line, seed);
    if (given.size() != values.items * width)
      line.refuse(fmt::format("there are {} values, where {} are needed", given.size(),
                              values.items * width));
    std::vector<std::uint64_t> scalars;
    for (const std::uint64_t scalar : given) {
      scalars.push_back(scalar);
      if (width == 3 && scalars.size() % 4 == 3) scalars.push_back(0);
    }
    values.data = literal_words(pack_elements(element, scalars, padding));
    values.data.element = element;
  }
  if (values.data.count > kMostWords) line.refuse("an object of a case holds at most 1 MiB");
  values.shape.bytes = values.data.count * kWordBytes;
  return values;
}

}  // namespace clprobe
