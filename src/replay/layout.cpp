#include "replay/layout.h"

#include <CL/cl.h>

#include <algorithm>
#include <bit>
#include <map>
#include <optional>
#include <span>

#include "model/elements.h"
#include "model/lists.h"
#include "model/text.h"
#include "source/lexer.h"
#include "source/options.h"

namespace clprobe {
namespace {

constexpr std::size_t kMostScalars = 4096;  // of one struct
constexpr int kMostExpansions = 8;

using TypeWords = std::vector<std::string>;

TypeLayout vector_layout(Element type, std::uint64_t width) {
  const std::uint64_t bytes = element_bytes(type);
  TypeLayout layout{.size = bytes * std::bit_ceil(width),
                    .alignment = bytes * std::bit_ceil(width)};
  for (std::uint64_t i = 0; i < width; ++i) layout.scalars.push_back({i * bytes, type});
  return layout;
}

TypeLayout builtin_layout(const std::string& name) {
  const std::size_t digits = std::min(name.find_first_of("0123456789"), name.size());
  const std::optional<Element> type = from_name<Element>(name.substr(0, digits));
  const std::uint64_t width =
      digits == name.size() ? 1 : parse_number(name.substr(digits)).value_or(0);
  if (!type || *type < Element::i8 || width == 0 || width > 16) return {};
  return vector_layout(*type, width);
}

std::uint64_t rounded_up(std::uint64_t offset, std::uint64_t alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

// The plain typedefs, structs and macros of a source. A name that is given two meanings, as in the
// branches of an #if, is not known, and neither is whatever else would take a compiler to read.
class SourceTypes {
 public:
  explicit SourceTypes(const std::string& source) {
    std::vector<Token> code;
    for (const Token& token : tokens_of(source)) {
      if (token.is_directive()) {
        read_macro(parts_of(token));
      } else {
        code.push_back(token);
      }
    }
    for (std::size_t i = 0; i < code.size(); ++i) {
      if (code[i].text == "typedef" || code[i].text == "struct")
        read_type(std::span(code).subspan(i));
    }
  }

  TypeLayout layout_of(const TypeWords& spelt) const {
    TypeWords words = expanded(spelt, kMostExpansions);
    std::erase_if(words, [](const std::string& word) {
      return contains(split("const volatile restrict __restrict global __global constant "
                            "__constant signed struct *"),
                      word);
    });
    if (words.size() > 1 && words.back() == "int" && words.end()[-2] != "unsigned")
      words.pop_back();
    if (words == TypeWords{"unsigned"}) words.emplace_back("int");
    if (words.size() == 2 && words[0] == "unsigned") words = {"u" + words[1]};
    if (words.size() != 1) return {};
    const auto own = types_.find(words[0]);
    return own != types_.end() ? own->second : builtin_layout(words[0]);
  }

 private:
  static TypeWords words_in(std::span<const Token> tokens) {
    return transformed(tokens, [](const Token& token) { return std::string(token.text); });
  }

  void read_macro(const std::vector<Token>& parts) {
    if (parts.size() > 1 && parts[0].text == "pragma" && parts[1].text == "pack") is_packed_ = true;
    if (parts[0].text != "define" || parts.size() < 2) return;
    const TypeWords body = words_in(std::span(parts).subspan(2));
    const auto [macro, is_new] = macros_.try_emplace(std::string(parts[1].text), body);
    if (!is_new && macro->second != body) macro->second = {"?"};
  }

  TypeWords expanded(const TypeWords& words, int depth) const {
    TypeWords all;
    for (const std::string& word : words) {
      const auto macro = macros_.find(word);
      const bool expands = macro != macros_.end() && depth > 0 && all.size() < kMostScalars;
      append(all, expands ? expanded(macro->second, macro->second.size() > 3 ? 0 : depth - 1)
                          : TypeWords{word});
    }
    return all;
  }

  void define(std::string_view name, const TypeLayout& layout) {
    const auto [type, is_new] = types_.try_emplace(std::string(name), layout);
    if (!is_new && type->second != layout) type->second = {};
  }

  // `typedef TYPE name;`, `typedef struct [tag] {...} name;` or `struct tag {...};`.
  void read_type(std::span<const Token> tokens) {
    const auto position = [&](std::size_t from, std::string_view marks) {
      while (from < tokens.size() && marks.find(tokens[from].text) == std::string_view::npos)
        ++from;
      return from;
    };
    const bool is_typedef = tokens[0].text == "typedef";
    const std::size_t head_end = position(0, "{;(");
    if (head_end == tokens.size() || head_end < 2) return;
    if (tokens[head_end].text != "{") {
      if (is_typedef && tokens[head_end].text == ";")
        define(tokens[head_end - 1].text, layout_of(words_in(tokens.subspan(1, head_end - 2))));
      return;
    }
    const std::size_t body_end = position(head_end + 1, "{}");
    const std::size_t name = is_typedef ? body_end + 1 : 1;
    const std::size_t end = is_typedef ? body_end + 2 : body_end + 1;
    if (end >= tokens.size() || tokens[is_typedef ? 1 : 0].text != "struct") return;
    const bool is_plain = !is_packed_ && tokens[body_end].text == "}" &&
                          position(body_end, ";(") >= end &&
                          tokens[std::min(position(body_end, ";("), tokens.size() - 1)].text == ";";
    define(tokens[name].text,
           is_plain ? struct_layout(words_in(tokens.subspan(head_end + 1, body_end - head_end - 1)))
                    : TypeLayout());
  }

  TypeLayout struct_layout(const TypeWords& body) const {
    TypeLayout layout;
    for (const std::string& declaration : split(join(body, " "), ";")) {
      TypeLayout type;
      for (const std::string& declarator : split(declaration, ",")) {
        const std::vector<std::string> parts = split(declarator, "[]");
        TypeWords head = split(parts.empty() ? "" : parts[0]);
        if (head.empty()) continue;
        if (contains(head, "*")) return {};
        head.pop_back();
        if (!head.empty()) type = layout_of(head);
        if (!add_member(layout, type, std::span(parts).subspan(1))) return {};
      }
    }
    layout.size = rounded_up(layout.size, layout.alignment);
    return layout;
  }

  bool add_member(TypeLayout& layout, const TypeLayout& type,
                  std::span<const std::string> dimensions) const {
    std::uint64_t count = 1;
    for (const std::string& dimension : dimensions) {
      if (trim(dimension).empty()) continue;
      const auto size = parse_number(join(expanded(split(dimension), kMostExpansions), " "));
      if (!size || *size > kMostScalars || (count *= *size) > kMostScalars) return false;
    }
    if (!type.is_known() || layout.scalars.size() + count * type.scalars.size() > kMostScalars)
      return false;
    layout.alignment = std::max(layout.alignment, type.alignment);
    layout.size = rounded_up(layout.size, type.alignment);
    for (std::uint64_t i = 0; i < count; ++i) {
      for (const auto& [offset, scalar] : type.scalars)
        layout.scalars.push_back({layout.size + offset, scalar});
      layout.size += type.size;
    }
    return true;
  }

  std::map<std::string, TypeWords> macros_;
  std::map<std::string, TypeLayout> types_;
  bool is_packed_ = false;
};

// Packed formats, such as CL_UNORM_SHORT_565, are not known.
TypeLayout pixel_layout(const SavedImage& image) {
  using enum Element;
  static const std::map<cl_channel_type, Element> channels{
      {CL_SNORM_INT8, i8},      {CL_SNORM_INT16, i16},  {CL_UNORM_INT8, u8},
      {CL_UNORM_INT16, u16},    {CL_SIGNED_INT8, i8},   {CL_SIGNED_INT16, i16},
      {CL_SIGNED_INT32, i32},   {CL_UNSIGNED_INT8, u8}, {CL_UNSIGNED_INT16, u16},
      {CL_UNSIGNED_INT32, u32}, {CL_HALF_FLOAT, f16},   {CL_FLOAT, f32}};
  const auto channel = channels.find(image.channel_type);
  return channel == channels.end() ? TypeLayout() : vector_layout(channel->second, 1);
}

}  // namespace

std::vector<TypeLayout> memory_layouts(const SavedLaunch& launch, const Leeway& leeway,
                                       const std::string& source, const std::string& options) {
  const SourceTypes types(definitions_of(option_values("-D", options)) + source);
  const bool has_parameters = leeway.parameters.size() == launch.arguments.size();
  std::vector<std::optional<TypeLayout>> found(launch.memory.size());
  for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
    const SavedArgument& argument = launch.arguments[i];
    if (argument.kind != SavedKind::memory) continue;
    TypeLayout layout;
    if (const auto& image = launch.memory[argument.memory].image) {
      layout = pixel_layout(*image);
    } else if (has_parameters) {
      layout = types.layout_of(split(leeway.parameters[i].type));
    }
    std::optional<TypeLayout>& known = found[argument.memory];
    const bool fits = layout.is_known() && argument.offset % layout.size == 0;
    known = fits && known.value_or(layout) == layout ? layout : TypeLayout();
  }
  return transformed(found, [](const auto& layout) { return layout.value_or(TypeLayout()); });
}

}  // namespace clprobe
