#include "cases/rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "cases/conditions.h"
#include "cases/values.h"
#include "model/lists.h"
#include "model/text.h"

namespace clprobe {
namespace {

// What a type needs of the device is implied.
void add_needs_of(const ValueType& type, const HeaderLine& line, Case& row) {
  const auto need = [&](const std::string& condition) {
    if (!contains(row.needs, condition, &HeaderLine::text))
      row.needs.insert(row.needs.begin(), {"needs", condition, line.place});
    const std::string pragma = fmt::format("#pragma OPENCL EXTENSION {} : enable\n", condition);
    if (condition.starts_with("cl_") && row.own_source.find(pragma) == std::string::npos)
      row.own_source += pragma;
  };
  if (type.element == Element::f64) need("cl_khr_fp64");
  if (type.element == Element::f16) need("cl_khr_fp16");
  if (type.element == Element::i64 || type.element == Element::u64) need("int64");
  if (type.width == 3) need("opencl_c_version >= 1.1");
}

}  // namespace

void expand_row(const HeaderLine& line, Case& row) {
  const std::vector<std::string> columns = split(replace_all(line.text, ";", " ; "), ";");
  if (columns.size() != 4 || trim(columns[2]).empty())
    line.refuse(
        "a row has an id, inputs, an expression and its result: 'sum; int a = 1, int b = 2; a + b; "
        "int 3'");
  const auto values_in = [&](const std::string& text) {
    Values values = read_values(filled_in({line.key, text, line.place}, {}), line, 0);
    add_needs_of(value_type(split(text, " [").front(), line), line, row);
    return values;
  };
  const std::string expected(trim(columns[3]));
  const Values result = values_in(expected);

  std::string parameters;
  std::string loads;
  for (const std::string& input : split(trim(columns[1]), ",")) {
    const std::size_t equals = input.find('=');
    const std::vector<std::string> head = split(input.substr(0, equals));
    if (equals == std::string::npos || head.size() != 2)
      line.refuse(fmt::format("'{}' is not an input such as 'float a = 1 2'", trim(input)));
    const std::string text = head[0] + " " + input.substr(equals + 1);
    if (values_in(text).items != result.items)
      line.refuse(fmt::format("{} has not as many values as the result", head[1]));
    row.arguments.push_back({"in", text, line.place});
    const std::string type = split(head[0], "[").front();
    parameters += fmt::format("__global {} *{}_, ", type, head[1]);
    loads += fmt::format("  {0} {1} = {1}_[get_global_id(0)];\n", type, head[1]);
  }

  // A 3-vector goes out as scalars, since its fourth lane is undefined.
  const std::string type = split(expected, " [").front();
  const bool as_scalars = result.type.width == 3;
  const std::string stored = as_scalars ? std::string(name_of(result.type.element)) : type;
  row.arguments.push_back({"out", stored + expected.substr(type.size()), line.place});
  row.settings["global"] = {"global", std::to_string(result.items), line.place};
  row.settings.erase("local");
  row.expression = trim(columns[2]);
  row.kernel = "row_" + row.info.id;
  std::replace_if(
      row.kernel.begin(), row.kernel.end(), [](unsigned char c) { return std::isalnum(c) == 0; },
      '_');
  const std::string store = as_scalars
                                ? fmt::format(
                                      "{} r_ = {};\n  out_ += 3 * get_global_id(0);\n"
                                      "  out_[0] = r_.x;\n  out_[1] = r_.y;\n  out_[2] = r_.z;",
                                      type, row.expression)
                                : fmt::format("out_[get_global_id(0)] = {};", row.expression);
  row.own_source += fmt::format("__kernel void {}({}__global {} *out_) {{\n{}  {}\n}}\n",
                                row.kernel, parameters, stored, loads, store);
}

}  // namespace clprobe
