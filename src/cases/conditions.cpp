#include "cases/conditions.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "catalog/properties.h"
#include "kit.h"
#include "model/lists.h"
#include "model/text.h"

namespace clprobe {
namespace {

std::uint64_t version_number(const std::optional<Version>& version) {
  return version ? version->major_number * 100 + version->minor_number * 10 : 0;
}

bool claims_language(const Properties& device, Version version) {
  if (const auto listed = lists_language(device, version)) return *listed;
  // A version brings the 1.x versions under it, but 3.0 does not bring 2.0.
  const std::optional<Version> stated = opencl_c_version(device);
  return version.major_number == 1 ? stated >= version : stated == version;
}

// Two sizes to ask for, since either alone may be the one that the compiler would have chosen.
std::uint64_t sub_group_size(const Properties& device, std::size_t which) {
  auto sizes =
      device.numbers("CL_DEVICE_SUB_GROUP_SIZES_INTEL").value_or(std::vector<std::uint64_t>{});
  std::erase_if(sizes, [&](auto size) { return size < 2 || size > largest_row(device); });
  if (sizes.size() < 2) sizes = {8, 16};
  std::sort(sizes.begin(), sizes.end());
  return sizes[which + (sizes.size() > 2 && sizes.front() < 8 ? 1 : 0)];
}

// Half of local memory leaves room for the driver's own use of it.
std::uint64_t exchange_group(const Properties& device) {
  const std::uint64_t words = device.number("CL_DEVICE_LOCAL_MEM_SIZE").value_or(kKiB) / kWordBytes;
  return std::clamp<std::uint64_t>(std::min(largest_row(device), words / 2), 1, 65536);
}

// Nearly all of local memory: a kernel's own use of it counts against the figure.
std::uint64_t local_words(const Properties& device) {
  constexpr std::uint64_t kLeftToDriver = 256;
  const std::uint64_t bytes = device.number("CL_DEVICE_LOCAL_MEM_SIZE").value_or(kKiB);
  return (std::clamp(bytes, 2 * kLeftToDriver, kSmallBufferBytes) - kLeftToDriver) / kWordBytes;
}

// Of the largest square RGBA8 image whose side is a power of two up to 8192. It takes at most a
// quarter of the largest allocation, which leaves room for any padding.
std::uint64_t square_image_bytes(const Properties& device) {
  std::uint64_t side = std::bit_floor(
      std::min({std::uint64_t{8192}, device.number("CL_DEVICE_IMAGE2D_MAX_WIDTH").value_or(0),
                device.number("CL_DEVICE_IMAGE2D_MAX_HEIGHT").value_or(0)}));
  while (16 * side * side > device.number("CL_DEVICE_MAX_MEM_ALLOC_SIZE").value_or(0)) side /= 2;
  return 4 * side * side;
}

// Of the largest groups, two for each compute unit.
std::uint64_t busy_items(const Properties& device) {
  const std::uint64_t units = device.number("CL_DEVICE_MAX_COMPUTE_UNITS").value_or(1);
  return 2 * std::clamp<std::uint64_t>(units, 2, 256) * std::bit_floor(largest_row(device));
}

bool takes_spirv(const Properties& device) {
  return device.text("CL_DEVICE_IL_VERSION")
             .value_or(device.text("CL_DEVICE_IL_VERSION_KHR").value_or(""))
             .find("SPIR-V_1.") != std::string::npos;
}

// By the queries, since some compilers define the macros of every extension.
bool has_sub_groups(const Properties& device) {
  return (has_extension(device, "cl_khr_subgroups") && !modern_c_option(device).empty()) ||
         has_c_feature(device, "__opencl_c_subgroups") ||
         has_extension(device, "cl_intel_subgroups");
}

struct Fact {
  std::string_view name;
  std::uint64_t (*of)(const Properties&);
};
using Number = std::uint64_t;

constexpr Fact kFacts[] = {
    {"yes", [](const Properties&) -> Number { return 1; }},
    {"opencl_version", [](const Properties& d) { return version_number(opencl_version(d)); }},
    {"opencl_c_version", [](const Properties& d) { return version_number(opencl_c_version(d)); }},
    {"cpu", [](const Properties& d) -> Number { return device_type(d) == DeviceType::cpu; }},
    {"embedded", [](const Properties& d) -> Number { return is_embedded(d); }},
    {"int64",
     [](const Properties& d) -> Number {
       return !is_embedded(d) || has_extension(d, "cles_khr_int64") ||
              has_c_feature(d, "__opencl_c_int64");
     }},
    {"lists_features",
     [](const Properties& d) -> Number {
       return d.versions("CL_DEVICE_OPENCL_C_FEATURES").has_value();
     }},
    {"spirv", [](const Properties& d) -> Number { return takes_spirv(d); }},
    {"sub_groups", [](const Properties& d) -> Number { return has_sub_groups(d); }},
    {"narrow_sub_group", [](const Properties& d) { return sub_group_size(d, 0); }},
    {"wide_sub_group", [](const Properties& d) { return sub_group_size(d, 1); }},
    {"largest_group", largest_row},
    {"exchange_group", exchange_group},
    {"square_image_bytes", square_image_bytes},
    {"largest_group_2", [](const Properties& d) { return std::bit_floor(largest_row(d)); }},
    {"local_words", local_words},
    {"busy_items", busy_items},
    {"latest_c_version",
     [](const Properties& d) -> Number {
       const std::string option = modern_c_option(d);
       return option.empty() ? 0 : option.ends_with("2.0") ? 200 : 300;
     }},
};

std::uint64_t value_of(const std::string& name, const HeaderLine& line, const Properties& device) {
  if (name.starts_with("cl_") || name.starts_with("cles_")) return has_extension(device, name);
  if (name.starts_with("__opencl_c_")) return has_c_feature(device, name);
  if (const auto number = parse_number(name)) return *number;
  if (name.size() == 3 && parse_version(name)) return version_number(parse_version(name));
  if (name.size() == 5 && name.starts_with("CL") && parse_version(name.substr(2)))
    return claims_language(device, *parse_version(name.substr(2)));
  if (find_property(name) != nullptr)
    return device.number(name).value_or(device.flag(name).value_or(false));
  std::vector<std::string> names;
  for (const Fact& fact : kFacts) {
    if (fact.name == name) return fact.of(device);
    names.emplace_back(fact.name);
  }
  for (const PropertyInfo& info : property_table(Scope::device)) names.emplace_back(info.name);
  line.refuse(fmt::format("'{}' is not an extension, a feature, a query or a number{}", name,
                          suggestion_clause(name, names)));
}

// [not] NAME [OPERATOR VALUE]
std::uint64_t term_value(std::vector<std::string> words, const HeaderLine& line,
                         const Properties& device) {
  if (!words.empty() && words.front() == "not") {
    words.erase(words.begin());
    return term_value(words, line, device) == 0;
  }
  if (words.size() == 1) return value_of(words[0], line, device);
  if (words.size() == 3) {
    const PropertyInfo* query = find_property(words[0]);
    const Constant* named =
        query != nullptr ? find_in(query->constants, words[2], &Constant::name) : nullptr;
    const std::uint64_t left = value_of(words[0], line, device);
    const std::uint64_t right = named != nullptr ? named->value : value_of(words[2], line, device);
    const std::map<std::string, bool> results{{"&", (left & right) != 0}, {"==", left == right},
                                              {">=", left >= right},      {">", left > right},
                                              {"<=", left <= right},      {"<", left < right}};
    if (results.contains(words[1])) return results.at(words[1]);
  }
  line.refuse(
      fmt::format("'{}' is not a condition such as 'cl_khr_fp64' or 'opencl_version >= 1.2'",
                  join(words, " ")));
}

// `and` binds more tightly than `or`. A lone term keeps its value.
std::uint64_t evaluate(std::string_view text, const HeaderLine& line, const Properties& device) {
  std::vector<std::string> words = split(text);
  words.emplace_back("or");
  std::vector<std::string> term;
  bool any = false;
  bool all = true;
  for (const std::string& word : words) {
    if (word != "and" && word != "or") {
      term.push_back(word);
      continue;
    }
    const std::uint64_t value = term_value(term, line, device);
    if (term.size() + 1 == words.size()) return value;
    term.clear();
    all = all && value != 0;
    if (word == "or") any = std::exchange(all, true) || any;
  }
  return any;
}

}  // namespace

bool holds(const HeaderLine& condition, const Properties& device) {
  return evaluate(condition.text, condition, device) != 0;
}

std::string filled_in(const HeaderLine& line, const Properties& device) {
  std::string text = replace_all(line.text, "{latest_c}", modern_c_option(device));
  for (std::size_t open = text.find('{'); open != std::string::npos; open = text.find('{', open)) {
    const std::size_t close = text.find('}', open);
    if (close == std::string::npos) line.refuse("a '{' is not closed");
    const std::uint64_t value = evaluate(text.substr(open + 1, close - open - 1), line, device);
    text.replace(open, close - open + 1, std::to_string(value));
  }
  return std::string(trim(text));
}

}  // namespace clprobe
