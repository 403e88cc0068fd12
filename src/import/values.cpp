#include "import/values.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "catalog/properties.h"
#include "model/lists.h"
#include "model/text.h"

namespace clprobe {
namespace {

using NumberList = std::vector<std::uint64_t>;

// Values that clinfo names and the property table does not.
constexpr Constant kOtherConstants[] = {
    {0xffffffff, "CL_DEVICE_TYPE_ALL", "all"},
    {0, "CL_QUEUE_DEFAULT_CAPABILITIES_INTEL", "default"},
};

constexpr std::pair<std::string_view, std::string_view> kKernelSteps[] = {
    {"create context", "clCreateContext"},
    {"create program", "clCreateProgramWithSource"},
    {"build program", "clBuildProgram"},
    {"create kernel", "clCreateKernel"},
    {"get kernel info", "clGetKernelWorkGroupInfo"},
};

constexpr std::size_t kMostWordsInConstant = 5;

// Drops what clinfo adds in brackets to explain a figure: "65536 (64KiB)".
std::string without_brackets(std::string_view text) {
  std::string bare;
  bool inside = false;
  for (const char c : text) {
    if (c == '(' || c == ')') {
      inside = c == '(';
    } else if (!inside) {
      bare += c;
    }
  }
  return std::string(trim(bare));
}

std::string_view without_unit(std::string_view text) {
  for (const std::string_view unit :
       {" bytes", " bits", " pixels", " images", " C", "MHz", "Mhz", "ns"}) {
    if (text.ends_with(unit)) return trim(text.substr(0, text.size() - unit.size()));
  }
  return text;
}

std::optional<std::uint64_t> parse_hex(std::string_view digits) {
  return parse_number("0x" + std::string(digits));
}

std::optional<std::uint64_t> parse_figure(std::string_view text) {
  const std::string bare = without_brackets(text);
  const std::string_view figure = without_unit(bare);
  return figure.ends_with('h') ? parse_hex(figure.substr(0, figure.size() - 1))
                               : parse_number(figure);
}

template <class Parse>
std::optional<NumberList> parse_each(const std::vector<std::string>& words, Parse parse) {
  NumberList numbers;
  for (const std::string& word : words) {
    const auto number = parse(word);
    if (!number) return std::nullopt;
    numbers.push_back(*number);
  }
  return numbers;
}

std::optional<NumberList> parse_figures(std::string_view text) {
  return parse_each(split(without_brackets(text), " \t,x|/[]"), parse_number);
}

// Names stand between commas, bars or mere spaces, and hold spaces themselves.
std::optional<NumberList> parse_constants(Constants constants, std::string_view text) {
  NumberList values;
  for (const std::string& piece : split(text, ",|")) {
    const std::vector<std::string> words = split(piece);
    for (auto word = words.begin(); word != words.end();) {
      auto end = word + std::min<std::ptrdiff_t>(kMostWordsInConstant, words.end() - word);
      std::optional<std::uint64_t> value;
      while (end != word && !(value = parse_constant(constants, join({word, end}, " ")))) --end;
      if (!value) return std::nullopt;
      values.push_back(*value);
      word = end;
    }
  }
  return values;
}

std::optional<std::uint64_t> parse_bits(Constants constants, std::string_view text) {
  // Old releases repeat the row above, the partition types, for a field without bits.
  if (text.starts_with("by <unknown>")) return std::nullopt;
  const auto values = parse_constants(constants, text);
  if (!values) return std::nullopt;
  std::uint64_t bits = 0;
  for (const std::uint64_t value : *values) bits |= value;
  return bits;
}

// Arm's masks are printed as the numbers of their bits: "0, 2, 16-18".
std::optional<std::uint64_t> parse_bit_numbers(std::string_view text) {
  if (text.starts_with("0x")) return parse_number(text);
  std::uint64_t bits = 0;
  for (const std::string& range : split(text, " ,|")) {
    const auto ends = parse_each(split(range, "-"), parse_number);
    if (!ends || ends->empty() || ends->back() > 63) return std::nullopt;
    for (std::uint64_t bit = ends->front(); bit <= ends->back(); ++bit) bits |= 1ULL << bit;
  }
  return bits;
}

// "OpenCL C:0x400000 ..." or "OpenCL C   0x400000 (1.0.0) ...".
std::optional<std::vector<NamedVersion>> parse_versions(std::string_view text) {
  std::vector<NamedVersion> versions;
  std::vector<std::string> name;
  for (std::string& word : split(without_brackets(text), " \t\n:")) {
    const auto version = name.empty() ? std::nullopt : parse_number(word);
    if (version && std::in_range<std::uint32_t>(*version)) {
      versions.push_back(
          {join(std::exchange(name, {}), " "), static_cast<std::uint32_t>(*version)});
    } else {
      name.push_back(std::move(word));
    }
  }
  if (!name.empty()) return std::nullopt;
  return versions;
}

// "PCI-E, 0000:c1:00.0", whose domain old releases leave out, or "PCI[ B#193, D#0, F#0 ]". Both
// programs print a bus above 127 as if it were negative.
std::optional<NumberList> parse_pci_address(std::string_view text) {
  std::optional<NumberList> parts;
  if (text.starts_with("PCI-E,")) {
    parts = parse_each(split(text.substr(6), " :."), parse_hex);
  } else if (text.starts_with("PCI[")) {
    parts = parse_each(split(text.substr(4), " ,BDF#]"), [](std::string_view word) {
      const bool negative = word.starts_with('-');
      const auto number = parse_number(word.substr(negative ? 1 : 0));
      return number && negative ? std::optional(0 - *number) : number;
    });
  }
  if (parts && parts->size() == 3) parts->insert(parts->begin(), 0);
  if (!parts || parts->size() != 4) return std::nullopt;
  (*parts)[1] &= 0xffU;
  return parts;
}

// Each family is "NAME:COUNT:PROPERTIES:CAPABILITIES"; a space comes before the next one's name.
std::optional<std::vector<std::string>> parse_queue_families(std::string_view text) {
  const auto take_field = [&] {
    const std::string_view field = text.substr(0, text.find(':'));
    text.remove_prefix(std::min(field.size() + 1, text.size()));
    return field;
  };
  std::vector<std::string> families;
  while (!text.empty()) {
    const std::string_view name = trim(take_field());
    const auto count = parse_number(take_field());
    const auto properties = parse_bits(kQueueProperties, take_field());
    const std::size_t colon = text.find(':');
    const std::string_view last =
        text.substr(0, colon == text.npos ? colon : text.rfind(' ', colon));
    const auto capabilities = parse_bits(kIntelQueueCapabilities, last);
    if (!count || !properties || !capabilities) return std::nullopt;
    families.push_back(fmt::format("{}:{}:{:#x}:{:#x}", name, *count, *properties, *capabilities));
    text.remove_prefix(last.size());
  }
  return families;
}

// Each set of APIs ends in a zero, which clinfo prints as what stands between two sets.
std::optional<NumberList> parse_interop_sets(Constants constants, std::string_view text) {
  NumberList all;
  for (const std::string& set : split(text, ",")) {
    const auto values = parse_constants(constants, set);
    if (!values) return std::nullopt;
    all.insert(all.end(), values->begin(), values->end());
    all.push_back(0);
  }
  return all;
}

Value inferred_value(std::string_view text) {
  if (const auto number = parse_figure(text)) return *number;
  if (const auto flag = parse_yes_or_no(text)) return *flag;
  return std::string(text);
}

}  // namespace

std::optional<Value> parse_clinfo_value(std::string_view name, std::string_view text) {
  text = trim(text);
  if (text == "(n/a)") text = {};
  const PropertyInfo* info = find_property(name);
  if (info == nullptr) return inferred_value(text);
  if (name == "CL_DEVICE_COMPUTE_UNITS_BITFIELD_ARM" || name == "CL_DEVICE_JOB_SLOTS_ARM") {
    return parse_bit_numbers(text);
  }
  if (name == "CL_DEVICE_SIMULTANEOUS_INTEROPS_INTEL") {
    return parse_interop_sets(info->constants, text);
  }
  switch (info->type) {
    case PropertyType::text:
    case PropertyType::uuid:
    case PropertyType::luid:
      return std::string(text);
    case PropertyType::boolean:
      return parse_yes_or_no(text);
    case PropertyType::uint32:
    case PropertyType::uint64:
    case PropertyType::size:
    case PropertyType::version:
      return parse_figure(text);
    case PropertyType::enumeration:
      return parse_constant(info->constants, text);
    case PropertyType::bit_field:
      return parse_bits(info->constants, text);
    case PropertyType::uint32_list:
    case PropertyType::uint64_list:
    case PropertyType::size_list:
    case PropertyType::dot_product:
      return parse_figures(text);
    case PropertyType::enum_list:
    case PropertyType::partition_list:
      return parse_constants(info->constants, text);
    case PropertyType::version_list:
      return parse_versions(text);
    case PropertyType::text_list:
      return split(text, " ,");
    case PropertyType::pci_address:
    case PropertyType::amd_topology:
      return text.empty() ? NumberList{} : parse_pci_address(text);
    case PropertyType::queue_families:
      return parse_queue_families(text);
    case PropertyType::handle:
    case PropertyType::handle_list:
      break;
  }
  return std::nullopt;
}

std::optional<std::uint64_t> parse_constant(Constants constants, std::string_view text) {
  const std::string words = lower_case(trim(text));
  if (const auto number = parse_number(words)) return number;
  for (const std::string_view opening : {"<unknown> (", "by <unknown> ("}) {
    if (words.starts_with(opening) && words.ends_with(')')) {
      return parse_number(words.substr(opening.size(), words.size() - opening.size() - 1));
    }
  }
  for (const Constants table : {constants, Constants(kOtherConstants)}) {
    for (const Constant& constant : table) {
      if (constant.name == text || lower_case(constant.label) == words ||
          contains(split(constant.spellings, "|"), words))
        return constant.value;
    }
  }
  return std::nullopt;
}

std::optional<bool> parse_yes_or_no(std::string_view text) {
  const std::string word = lower_case(trim(text));
  if (contains(split("yes cl_true true 1 little little-endian"), word)) return true;
  if (contains(split("no cl_false false 0 big big-endian"), word)) return false;
  return std::nullopt;
}

std::vector<std::string> split_shared_row(std::string_view text) {
  if (const auto address = parse_pci_address(text)) {  // NVIDIA's bus, slot and domain
    const NumberList& parts = *address;
    std::vector<std::string> texts{std::to_string(parts[1]),
                                   std::to_string(parts[2] * 8 + parts[3])};
    if (text.find(':') != text.rfind(':')) texts.push_back(std::to_string(parts[0]));
    return texts;
  }
  const std::string bare = without_brackets(text);
  return split(without_unit(bare), "x/.,");
}

std::optional<Placeholder> parse_placeholder(std::string_view text) {
  text = trim(text);
  const std::size_t start = text.find('<');
  if (start == text.npos || !text.ends_with('>')) return std::nullopt;
  if (text.find(": size mismatch (") != text.npos) return Placeholder{};
  const std::vector<std::string> words = split(text.substr(start), "<> \t");
  if (words.size() < 3 || words[words.size() - 2] != "error") return std::nullopt;

  Placeholder placeholder;
  const auto is_query = [](const std::string& word) { return word.starts_with("CL_"); };
  if (const std::string* query = find_where(words, is_query)) placeholder.query = *query;
  // NVIDIA's driver also passes on CUDA's codes.
  const bool negative = words.back().starts_with('-');
  const auto code = parse_number(std::string_view(words.back()).substr(negative ? 1 : 0));
  for (const auto& [step, call] : kKernelSteps) {
    if (text.find(step) != text.npos) placeholder.call = call;
  }
  if (code > 0U && std::in_range<std::int32_t>(*code)) {
    placeholder.code = static_cast<std::int32_t>(*code) * (negative ? -1 : 1);
  }
  return placeholder;
}

}  // namespace clprobe
