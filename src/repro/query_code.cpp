#include "repro/query_code.h"

#include <fmt/core.h>

#include "model/text.h"
#include "repro/c_code.h"

namespace clprobe {
namespace {

// The C type of the answer, or of each of its entries; empty for text and for structs.
std::string_view entry_type(PropertyType type) {
  using enum PropertyType;
  if (type == boolean || type == uint32 || type == version || type == enumeration ||
      type == uint32_list)
    return "cl_uint";
  if (type == uint64 || type == bit_field || type == uint64_list) return "cl_ulong";
  return type == size || type == size_list || type == partition_list ? "size_t" : "";
}

std::string number_checks(std::string_view type, const std::vector<std::uint64_t>& reported) {
  std::vector<std::string> values;
  values.reserve(reported.size());
  for (const std::uint64_t value : reported) values.push_back(fmt::format("{}u", value));
  return fmt::format(
      "for (size_t i = 0; i < size / sizeof({0}); i++) printf(\"%llu\\n\", (({0} *)answer)[i] + "
      "0ull);\n"
      "if (size == {1} * sizeof({0}) && !memcmp(answer, ({0}[]){{{2}}}, size))\n",
      type, reported.size(), values.empty() ? "0" : join(values, ", "));
}

// Prints the answer, and opens an `if` on its being the report's.
std::string value_checks(const PropertyInfo& query, const Properties& answers) {
  const std::string_view type = entry_type(query.type);
  if (const auto text = answers.text(query.name); text && query.type == PropertyType::text)
    return fmt::format("puts(answer);\nif (!strcmp(answer, {}))\n", c_string(*text));
  if (const auto versions = answers.versions(query.name)) {
    std::string listed;
    for (const NamedVersion& entry : *versions)
      listed += fmt::format("{} {:x}\n", entry.name, entry.version);
    return fmt::format(
        "char *list = calloc(2, size + 1); /* an entry is a version and a name of 64 bytes */\n"
        "for (char *at = answer; at < answer + size; at += 68) sprintf(strchr(list, 0), \"%.64s "
        "%x\\n\", at + 4, *(cl_uint *)at);\n"
        "if (printf(\"%s\", list), !strcmp(list, {}))\n",
        c_string(listed));
  }
  if (type.empty()) return "";
  if (const auto numbers = answers.numbers(query.name)) return number_checks(type, *numbers);
  const auto number = answers.flag(query.name)
                          ? std::optional<std::uint64_t>(*answers.flag(query.name))
                          : answers.number(query.name);
  return number ? number_checks(type, {*number}) : "";
}

}  // namespace

std::optional<ReproCode> query_code(const PropertyInfo& query, const Properties& answers,
                                    const Failure* failure) {
  const bool of_device = query.scope == Scope::device;
  const std::string ask = fmt::format(
      "{}, {:#06x} /* {} */", of_device ? "clGetDeviceInfo(device" : "clGetPlatformInfo(owner",
      query.code, query.name);
  CodeWriter code;
  if (!of_device)
    code.add(
        {"cl_platform_id owner;\nCHECK(clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof owner, "
         "&owner, NULL));"});
  code.add(
      {fmt::format("size_t size = 0;\nCHECK({0}, 0, NULL, &size));\nchar *answer = calloc(1, size "
                   "+ 256);\nif (size > 0) CHECK({0}, size, answer, NULL));",
                   ask)});
  const std::string_view type = entry_type(query.type);
  if (failure == nullptr) {
    const std::string checks = value_checks(query, answers);
    if (checks.empty()) return std::nullopt;
    code.add({checks + R"(  FAIL("expected another answer, got the report's\n");)"});
  } else if (failure->kind == FailureKind::wrong_data && query.type == PropertyType::text) {
    code.add(
        {R"(if (size == 0 || !memchr(answer, 0, size)) FAIL("expected text that ends in a zero byte, got none\n");)"});
  } else if (failure->kind == FailureKind::wrong_data) {
    if (type.empty()) return std::nullopt;
    const bool is_list = query.type >= PropertyType::uint32_list;
    code.add({fmt::format(
        R"(if (size {1} sizeof({0})) FAIL("expected {2}%u bytes, got %u\n", (unsigned)sizeof({0}), (unsigned)size);)",
        type, is_list ? "%" : "!=", is_list ? "a multiple of " : "")});
  }
  return ReproCode{"", code.text()};
}

}  // namespace clprobe
