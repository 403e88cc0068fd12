#include "repro/query_code.h"

#include <fmt/format.h>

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

// `arguments` are those of printf.
std::string fail_if(std::string_view condition, std::string_view arguments) {
  return fmt::format("if ({}) {{\nprintf({});\nfinish(1);\n}}", condition, arguments);
}

std::string fail_if_reported(std::string_view condition) {
  return fail_if(condition, R"("expected another answer, got the same as in the report\n")");
}

ReproCode number_checks(std::string_view type, const std::vector<std::uint64_t>& reported) {
  std::vector<std::string> values;
  values.reserve(reported.size());
  for (const std::uint64_t value : reported) values.push_back(fmt::format("{}u", value));
  return {"", fmt::format("const {0} reported[] = {{{1}}};\n"
                          "const {0} *entries = (const {0} *)answer;\n"
                          "for (size_t i = 0; i < size / sizeof({0}); i++) {{\n"
                          "printf(\"%llu\\n\", (unsigned long long)entries[i]);\n}}\n",
                          type, values.empty() ? "0" : join(values, ", ")) +
                  fail_if_reported(
                      fmt::format("size == {} * sizeof({}) && memcmp(entries, reported, size) == 0",
                                  reported.size(), type))};
}

ReproCode version_checks(const std::vector<NamedVersion>& reported) {
  std::string listed;
  for (const NamedVersion& entry : reported)
    listed += fmt::format("{} {:x}\n", entry.name, entry.version);
  return {c_string_constant("reported", listed),
          "const cl_name_version *entries = (const cl_name_version *)answer;\n"
          "char *list = calloc(2, size + 1);\n"
          "for (size_t i = 0; i < size / sizeof(cl_name_version); i++) {\n"
          "sprintf(list + strlen(list), \"%.64s %x\\n\", entries[i].name, entries[i].version);\n}\n"
          "fputs(list, stdout);\n" +
              fail_if_reported("strcmp(list, reported) == 0")};
}

// Prints the answer, and fails if it is the report's.
std::optional<ReproCode> value_checks(const PropertyInfo& query, const Properties& answers) {
  if (const auto text = answers.text(query.name); text && query.type == PropertyType::text) {
    return ReproCode{c_string_constant("reported", *text),
                     "puts(answer);\n" + fail_if_reported("strcmp(answer, reported) == 0")};
  }
  if (const auto versions = answers.versions(query.name)) return version_checks(*versions);
  const std::string_view type = entry_type(query.type);
  if (type.empty()) return std::nullopt;
  if (const auto numbers = answers.numbers(query.name)) return number_checks(type, *numbers);
  if (const auto flag = answers.flag(query.name)) return number_checks(type, {*flag ? 1U : 0U});
  if (const auto number = answers.number(query.name)) return number_checks(type, {*number});
  return std::nullopt;
}

// Fails if the answer does not have the size of its type.
std::optional<ReproCode> size_checks(const PropertyInfo& query) {
  if (query.type == PropertyType::text) {
    return ReproCode{"", fail_if("memchr(answer, 0, size) == NULL",
                                 R"("expected text that ends in a zero byte, got none\n")")};
  }
  const std::string_view type = entry_type(query.type);
  if (type.empty()) return std::nullopt;
  const bool is_list = query.type >= PropertyType::uint32_list;
  return ReproCode{"", fail_if(is_list ? fmt::format("size % sizeof({}) != 0", type)
                                       : fmt::format("size != sizeof({})", type),
                               fmt::format(R"("expected {}%zu bytes, got %zu\n", sizeof({}), size)",
                                           is_list ? "a multiple of " : "", type))};
}

}  // namespace

std::optional<ReproCode> query_code(const PropertyInfo& query, const Properties& answers,
                                    const Failure* failure) {
  const std::optional<ReproCode> checks = failure == nullptr ? value_checks(query, answers)
                                          : failure->kind == FailureKind::wrong_data
                                              ? size_checks(query)
                                              : ReproCode();
  if (!checks) return std::nullopt;
  const bool of_device = query.scope == Scope::device;
  CodeWriter code;
  if (!of_device) {
    code.add(
        {"cl_platform_id platform = NULL;\n"
         "CHECK(clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL));"});
  }
  code.add(
      {fmt::format("const cl_uint query = {1:#06x};\n"
                   "puts(\"{2}:\");\n"
                   "size_t size = 0;\n"
                   "CHECK({0}, query, 0, NULL, &size));\n"
                   "char *answer = calloc(1, size + 256);\n"
                   "if (size > 0) {{\nCHECK({0}, query, size, answer, NULL));\n}}",
                   of_device ? "clGetDeviceInfo(device" : "clGetPlatformInfo(platform", query.code,
                   query.name)});
  code.add_blank_line();
  code.add({checks->calls});
  return ReproCode{checks->definitions, code.text()};
}

}  // namespace clprobe
