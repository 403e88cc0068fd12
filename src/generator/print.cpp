#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "generator/generator.h"
#include "generator/operators.h"
#include "model/lists.h"
#include "model/text.h"

namespace clprobe::tree {
namespace {

bool is_narrow_scalar(DataType type) { return type.width == 1 && type.bits() < 32; }

bool is_infix(Operator op) {
  return op >= Operator::choose && (op < Operator::add || info_of(op).name.empty());
}

std::string scalar_literal(DataType type, Integer value) {
  if (type.is_float()) return fmt::format("{}.0{}", value, type.element == Element::f32 ? "f" : "");
  if (type.bits() < 32) return fmt::format("({}){}", type.name(), value);
  const std::string_view length = type.bits() == 64 ? "L" : "";
  if (!type.is_signed())
    return value < 1000 ? fmt::format("{}U{}", value, length)
                        : fmt::format("{:#x}U{}", value, length);
  // Negated, it would have no positive literal of its type.
  if (value == type.lowest()) return type.bits() == 64 ? "LONG_MIN" : "INT_MIN";
  return fmt::format("{}{}", value, length);
}

std::string fence_text(std::size_t fences) {
  if (fences == kLocalFence) return "CLK_LOCAL_MEM_FENCE";
  if (fences == kGlobalFence) return "CLK_GLOBAL_MEM_FENCE";
  return "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE";
}

std::string_view atomic_name(Operator combine) {
  if (combine == Operator::add) return "add";
  if (combine == Operator::bit_or) return "or";
  return combine == Operator::bit_xor ? "xor" : info_of(combine).name;
}

class Printer {
 public:
  explicit Printer(const RandomKernel& kernel) : kernel_(kernel), used_(used_variables(kernel)) {}

  std::string print() {
    print_extensions();
    const std::vector<bool> called = called_functions(kernel_);
    print_structure(called);
    for (std::size_t i = 0; i < called.size(); ++i) {
      if (called[i]) print_function(i);
    }
    std::vector<std::string> parameters;
    for (std::size_t i = 0; i < used_.size(); ++i) {
      if (used_[i] && kernel_.variables[i].is_parameter()) parameters.push_back(declarator(i));
    }
    open(fmt::format("__kernel void {}({})", kNameMark, join(parameters, ", ")));
    for (std::size_t i = 0; i < used_.size(); ++i) {
      if (used_[i] && kernel_.variables[i].storage == Storage::in_local) line(declarator(i) + ";");
    }
    print(kernel_.body);
    close();
    return text_;
  }

 private:
  void line(std::string_view words) {
    text_.append(2 * depth_, ' ');
    text_ += words;
    text_ += '\n';
  }

  void open(const std::string& head) {
    line(head + " {");
    ++depth_;
  }

  void close() {
    --depth_;
    line("}");
  }

  void print_extensions() {
    const Constructs has = constructs_of(kernel_);
    if (has.doubles) line("#pragma OPENCL EXTENSION cl_khr_fp64 : enable");
    if (!has.sub_groups) return;
    line("#ifdef cl_khr_subgroups");
    line("#pragma OPENCL EXTENSION cl_khr_subgroups : enable");
    line("#endif");
  }

  // All the structs of a kernel have one type.
  void print_structure(const std::vector<bool>& called) {
    std::vector<bool> declared = used_;
    for (std::size_t i = 0; i < called.size(); ++i) {
      for (const std::size_t parameter : kernel_.functions[i].parameters)
        declared[parameter] = called[i];
    }
    for (std::size_t i = 0; i < declared.size(); ++i) {
      const Variable& variable = kernel_.variables[i];
      if (!declared[i] || variable.aggregate != Aggregate::structure) continue;
      return line(fmt::format("typedef struct {} {}_record;", members_text(variable), kNameMark));
    }
  }

  void print_function(std::size_t index) {
    const Callee& function = kernel_.functions[index];
    const std::vector<std::string> parameters = transformed(
        function.parameters, [&](std::size_t parameter) { return declarator(parameter); });
    open(fmt::format("{}{} {}_step{}({})", function.is_noinline ? "__attribute__((noinline)) " : "",
                     function.result.type.name(), kNameMark, index,
                     parameters.empty() ? "void" : join(parameters, ", ")));
    print(function.body);
    line(fmt::format("return {};", text_of(function.result)));
    close();
  }

  std::string member_text(const Variable& variable, const Member& member,
                          const std::string& name) const {
    std::string text = member.type.name() + " " + name;
    if (member.length == 0) return text;
    return fmt::format("{}[{}]", text, kernel_.length_of(variable, member));
  }

  std::string members_text(const Variable& variable) const {
    std::string text = "{ ";
    for (const Member& member : variable.members)
      text += member_text(variable, member, member.name) + "; ";
    return text + "}";
  }

  std::string declarator(std::size_t index) const {
    const Variable& variable = kernel_.variables[index];
    const Member& first = variable.members.front();
    if (variable.storage == Storage::input) return "__global const uint *" + variable.name;
    if (variable.storage == Storage::output) return "__global uint *" + variable.name;
    switch (variable.aggregate) {
      case Aggregate::structure:
        return fmt::format("{}_record {}", kNameMark, variable.name);
      case Aggregate::overlay:
        return fmt::format("union {} {}", members_text(variable), variable.name);
      case Aggregate::pointer:
        return fmt::format("{} *{}", first.type.name(), variable.name);
      case Aggregate::none:
        break;
    }
    return (variable.storage == Storage::in_local ? "__local " : "") +
           member_text(variable, first, variable.name);
  }

  std::string initializer(const Statement& statement) const {
    const Variable& variable = kernel_.variables[statement.target.variable];
    const std::vector<std::string> values = texts_of(statement.values);
    std::vector<std::string> members;
    auto next = values.begin();
    for (const Member& member : variable.members) {
      if (next == values.end()) break;
      const auto end = next + std::max(1U, member.length);
      members.push_back(member.length == 0 ? *next
                                           : fmt::format("{{{}}}", join({next, end}, ", ")));
      next = end;
    }
    return variable.members.size() == 1 ? members.front()
                                        : fmt::format("{{{}}}", join(members, ", "));
  }

  // "a += b" for "a = a + b".
  std::string assignment(const Expression& target, const Expression& value) const {
    const bool is_compound = value.op >= Operator::add && is_infix(value.op) &&
                             value.op < Operator::less && value.operands.size() == 2 &&
                             value.operands[0] == target && !is_narrow_scalar(target.type);
    if (!is_compound) return fmt::format("{} = {}", text_of(target), text_of(value));
    return fmt::format("{} {}= {}", text_of(target), split(info_of(value.op).pattern)[1],
                       text_of(value.operands[1]));
  }

  std::string atomic_text(const Statement& statement) const {
    const std::string_view name = atomic_name(statement.combine);
    std::string value = text_of(statement.values[0]);
    if (statement.action == Action::sub_group_atomic) {
      value = fmt::format("sub_group_reduce_{}({})", name, value);
      if (statement.combine == Operator::add) value += " * (get_sub_group_local_id() == 0)";
    }
    return fmt::format("atomic_{}(&{}, {});", name, text_of(statement.target), value);
  }

  void print(const Statements& statements) {
    for (const Statement& statement : statements) print(statement);
  }

  void print(const Statement& statement) {
    const std::vector<Expression>& values = statement.values;
    switch (statement.action) {
      case Action::declare:
        return line(declarator(statement.target.variable) + " = " + initializer(statement) + ";");
      case Action::assign:
        return line(assignment(statement.target, values[0]) + ";");
      case Action::call:
        return line(fmt::format("{} = {}_step{}({});", text_of(statement.target), kNameMark,
                                statement.number, join(texts_of(values), ", ")));
      case Action::atomic:
      case Action::sub_group_atomic:
        return line(atomic_text(statement));
      case Action::barrier:
        return line(fmt::format("barrier({});", fence_text(statement.number)));
      case Action::branch:
        return print_branch(statement);
      case Action::loop:
        open(fmt::format("for ({} = {}; {}; {})", declarator(statement.target.variable),
                         text_of(values[0]), text_of(values[1]),
                         assignment(statement.target, values[2])));
        print(statement.blocks[0]);
        return close();
      case Action::selection:
        return print_selection(statement);
      case Action::leave:
        return line("break;");
      case Action::repeat:
        return line("continue;");
      case Action::finish:
        return line("return;");
    }
  }

  void print_branch(const Statement& statement) {
    const std::string head = fmt::format("if ({})", text_of(statement.values[0]));
    const Statements& taken = statement.blocks[0];
    const Statements& other = statement.blocks[1];
    if (other.empty() && taken.size() == 1 && taken[0].action >= Action::leave) {
      line(head + " ");
      text_.pop_back();
      const std::size_t depth = std::exchange(depth_, 0);
      print(taken);
      depth_ = depth;
      return;
    }
    open(head);
    print(taken);
    if (!other.empty()) {
      --depth_;
      open("} else");
      print(other);
    }
    close();
  }

  void print_selection(const Statement& statement) {
    open(fmt::format("switch ({})", text_of(statement.values[0])));
    for (std::size_t i = 0; i < statement.blocks.size(); ++i) {
      const Statements& block = statement.blocks[i];
      const bool is_last = i + 1 == statement.blocks.size();
      const std::string label = is_last ? "default:" : fmt::format("case {}:", i);
      if (std::ranges::count(block, Action::declare, &Statement::action) > 0) {
        open(label);
        print(block);
        close();
        continue;
      }
      line(is_last && block.empty() ? label + " break;" : label);
      ++depth_;
      print(block);
      --depth_;
    }
    close();
  }

  std::vector<std::string> texts_of(const std::vector<Expression>& expressions) const {
    return transformed(expressions, [&](const Expression& each) { return text_of(each); });
  }

  // As the operand of a sign.
  std::string enclosed(const Expression& expression) const {
    const std::string text = text_of(expression);
    const bool is_bare = is_infix(expression.op) && !is_cast_back(expression);
    return is_bare || text.starts_with('-') ? "(" + text + ")" : text;
  }

  // Before ".s0".
  std::string vector_text(const Expression& expression) const {
    const std::string text = enclosed(expression);
    return expression.op == Operator::vector || expression.op == Operator::literal
               ? "(" + text + ")"
               : text;
  }

  // C computes with narrow scalars as ints.
  static bool is_cast_back(const Expression& expression) {
    return is_narrow_scalar(expression.type) &&
           (expression.op != Operator::choose || expression.operands[1].op != Operator::address);
  }

  std::string place_text(const Expression& place) const {
    const Variable& variable = kernel_.variables[place.variable];
    if (variable.aggregate == Aggregate::pointer) return "*" + variable.name;
    std::string text = variable.name;
    if (variable.aggregate != Aggregate::none) text += "." + variable.members[place.member].name;
    if (!place.operands.empty()) text += fmt::format("[{}]", text_of(place.operands[0]));
    return text;
  }

  std::string infix_text(const Expression& expression) const {
    std::array<std::string, 3> parts;
    for (std::size_t i = 0; i < expression.operands.size(); ++i)
      parts.at(i) = enclosed(expression.operands[i]);
    // As ints, the product of two ushorts could overflow.
    if (expression.op == Operator::multiply && expression.type == DataType{Element::u16})
      parts[0].insert(0, "(uint)");
    const std::string_view pattern = expression.op == Operator::choose ? "{0} ? {1} : {2}"
                                     : expression.op == Operator::both ? "{0} && {1}"
                                     : expression.op == Operator::either
                                         ? "{0} || {1}"
                                         : info_of(expression.op).pattern;
    const std::string text = fmt::format(fmt::runtime(pattern), parts[0], parts[1], parts[2]);
    return is_cast_back(expression) ? fmt::format("({})({})", expression.type.name(), text) : text;
  }

  std::string text_of(const Expression& expression) const {
    const std::vector<Expression>& operands = expression.operands;
    const DataType type = expression.type;
    if (is_infix(expression.op)) return infix_text(expression);
    switch (expression.op) {
      case Operator::literal:
        if (type.width == 1) return scalar_literal(type, expression.number);
        return fmt::format("({})({})", type.name(),
                           scalar_literal(type.scalar(), expression.number));
      case Operator::read:
        return place_text(expression);
      case Operator::address:
        return fmt::format("&{}", place_text(expression));
      case Operator::whole:
        return kernel_.variables[expression.variable].name;
      case Operator::local_id:
        return fmt::format("(uint)get_local_id({})", expression.number);
      case Operator::local_size:
        return fmt::format("(uint)get_local_size({})", expression.number);
      case Operator::group_id:
        return "(uint)get_group_id(0)";
      case Operator::group_items:
        return scalar_literal(kUint, kernel_.group_items());
      case Operator::convert:
        if (type.width == 1) return fmt::format("({}){}", type.name(), enclosed(operands[0]));
        return fmt::format("convert_{}({})", type.name(), text_of(operands[0]));
      case Operator::convert_saturated:
        return fmt::format("convert_{}_sat({})", type.name(), text_of(operands[0]));
      case Operator::reinterpret:
        return fmt::format("as_{}({})", type.name(), text_of(operands[0]));
      case Operator::lane:
        return fmt::format("{}.s{}", vector_text(operands[0]), expression.number);
      case Operator::reversed:
        return fmt::format("{}.s{}", vector_text(operands[0]),
                           std::string_view("76543210").substr(8 - type.width));
      case Operator::vector:
        return fmt::format("({})({})", type.name(), join(texts_of(operands), ", "));
      default: {
        std::vector<std::string> parts = texts_of(operands);
        parts.resize(3);
        return fmt::format(fmt::runtime(info_of(expression.op).pattern), parts[0], parts[1],
                           parts[2]);
      }
    }
  }

  const RandomKernel& kernel_;
  std::vector<bool> used_;
  std::string text_;
  std::size_t depth_ = 0;
};

}  // namespace

std::string source_of(const RandomKernel& kernel) { return Printer(kernel).print(); }

}  // namespace clprobe::tree
