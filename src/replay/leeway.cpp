#include "replay/leeway.h"

#include <algorithm>
#include <bit>
#include <cctype>
#include <initializer_list>
#include <map>
#include <span>
#include <string_view>

#include "model/lists.h"
#include "model/text.h"
#include "source/lexer.h"
#include "source/options.h"

namespace clprobe {
namespace {

// An outline tells which words a kernel reaches. So what is no word gets one of these beside it.
constexpr std::string_view kDivisionMark = "clprobe_divides";
constexpr std::string_view kPaddingMark = "clprobe_pads";
constexpr std::string_view kAtomicMark = "clprobe_ordered_";
constexpr std::string_view kMacroMark = "clprobe_branches_on_";

using Prefixes = std::initializer_list<std::string_view>;

bool starts_with_any(std::string_view word, Prefixes prefixes) {
  return std::ranges::any_of(prefixes, [&](auto prefix) { return word.starts_with(prefix); });
}

bool is_atomic_function(std::string_view word) {
  return starts_with_any(word, {"atomic_", "atom_"});
}

// Atomics of one family give the same total in any order. Empty for any other.
std::string_view commuting_family(std::string_view word) {
  std::string_view operation = word.substr(word.find('_') + 1);
  if (operation.starts_with("fetch_")) operation.remove_prefix(operation.find('_') + 1);
  if (starts_with_any(operation, {"add", "sub", "inc", "dec"})) return "add";
  const bool commutes = starts_with_any(operation, {"min", "max", "and", "or", "xor"});
  return commutes ? operation.substr(0, 2) : "";
}

// Whether the call at `at` is a statement of its own, so that nothing reads what it returns.
bool is_statement(std::span<const Token> tokens, std::size_t at) {
  if (at == 0) return false;
  const std::string_view before = tokens[at - 1].text;
  if (before != ")") return before == ";" || before == "{" || before == "}" || before == "else";
  int depth = 0;
  do {
    const std::string_view text = tokens[--at].text;
    depth += static_cast<int>(text == ")") - static_cast<int>(text == "(");
  } while (depth > 0 && at > 0);
  return at > 0 && contains(Prefixes{"if", "for", "while"}, tokens[at - 1].text);
}

// Whether a struct is defined here whose members are not all plainly of one type.
bool is_mixed_struct(std::span<const Token> tokens) {
  const std::size_t open = tokens.size() > 1 && tokens[1].text == "{" ? 1 : 2;
  if (open >= tokens.size() || tokens[open].text != "{") return false;
  std::set<std::string_view> types;
  for (std::size_t i = open + 1; i + 2 < tokens.size() && tokens[i].text != "}"; ++i) {
    if (tokens[i - 1].text != ";" && i != open + 1) continue;
    types.insert(tokens[i].text);
    if (types.size() > 1 || !tokens[i + 1].is_word() || tokens[i + 2].is_word()) return true;
  }
  return types.empty();
}

// The word to put before a token; mostly none.
std::string mark_for(std::span<const Token> tokens, std::size_t at) {
  const auto text = [&](std::size_t index) {
    return index < tokens.size() ? tokens[index].text : " ";
  };
  const auto is_number = [&](std::size_t index) {
    return std::isdigit(static_cast<unsigned char>(text(index).front())) != 0;
  };
  if (text(at) == "." && (is_number(at - 1) || is_number(at + 1))) return "float";
  if (is_number(at) && !text(at).starts_with("0x") &&
      text(at).find_first_of("eE") != std::string::npos)
    return "float";
  if (text(at) == "struct" && is_mixed_struct(tokens.subspan(at))) return std::string(kPaddingMark);
  if (text(at) == "/") {
    const std::size_t divisor = text(at + 1) == "=" ? at + 2 : at + 1;
    const bool is_exact =
        std::has_single_bit(parse_number(text(divisor)).value_or(0)) && text(divisor + 1) != ".";
    return is_exact ? "" : std::string(kDivisionMark);
  }
  if (is_atomic_function(text(at)) && text(at + 1) == "(" &&
      (commuting_family(text(at)).empty() || !is_statement(tokens, at)))
    return std::string(kAtomicMark).append(text(at));
  return "";
}

// Writes a source again with those marks.
class Marker {
 public:
  explicit Marker(const std::set<std::string>& common_extensions) : common_(common_extensions) {}

  const std::set<std::string>& assumed_extensions() const { return assumed_; }

  std::string marked(const std::string& source) {
    const std::vector<Token> tokens = tokens_of(source);
    std::string text;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (tokens[i].is_directive()) {
        text += "\n" + marked_directive(tokens[i]) + "\n";
        continue;
      }
      const bool starts_part = i > 0 && (tokens[i - 1].is_directive() || tokens[i - 1].text == "{");
      if (starts_part) text += branch_mark() + " ";
      text.append(mark_for(tokens, i)).append(" ").append(tokens[i].text).append(" ");
    }
    return text;
  }

 private:
  // The compiler's macro that a word of an #if stands for; empty if all compilers read it alike.
  std::string macro_behind(const std::string& word, bool is_only_tested) {
    if (const auto own = defined_.find(word); own != defined_.end()) return own->second;
    const bool is_everywhere =
        starts_with_any(word, {"__OPENCL_VERSION__", "__OPENCL_C_VERSION__"});
    if (common_.contains(word)) assumed_.insert(word);
    if ((is_everywhere && is_only_tested) || common_.contains(word)) return "";
    if (starts_with_any(word, {"__cplusplus", "__CUDA", "__HIP", "__FAST_RELAXED_MATH__",
                               "__ENDIAN_LITTLE__", "CL_VERSION_1_"}))
      return "";
    return starts_with_any(word, {"_", "cl_", "CL_VERSION_", "FP_FAST_", "POCL_", "LLVM_", "NV_"})
               ? word
               : "";
  }

  std::string macro_in(std::span<const Token> parts) {
    const bool tests_all = parts.front().text.ends_with("def");
    for (std::size_t i = 1; i < parts.size(); ++i) {
      const bool is_only_tested =
          tests_all || parts[i - 1].text == "defined" || (i > 1 && parts[i - 2].text == "defined");
      std::string macro = macro_behind(std::string(parts[i].text), is_only_tested);
      if (!macro.empty()) return macro;
    }
    return "";
  }

  std::string deciding_macro() const {
    const std::string* macro =
        find_where(open_ifs_, [](const auto& each) { return !each.empty(); });
    return macro != nullptr ? *macro : "";
  }

  std::string branch_mark() const {
    const std::string macro = deciding_macro();
    return macro.empty() ? "" : std::string(kMacroMark) + macro;
  }

  std::string marked_directive(const Token& directive) {
    const std::vector<Token> parts = parts_of(directive);
    const std::string_view name = parts.front().text;
    // An #ifndef with the macro's own definition next is a header's guard, or gives a default.
    if (name == "define" && parts.size() > 1 && parts[1].text == last_undefined_ &&
        !open_ifs_.empty())
      open_ifs_.back().clear();
    last_undefined_ = name == "ifndef" ? parts.back().text : "";

    if (name.starts_with("if")) open_ifs_.emplace_back();
    if (open_ifs_.empty() && name != "define") return std::string(directive.text);
    if (name == "endif") open_ifs_.pop_back();
    if (starts_with_any(name, {"if", "elif"}) && open_ifs_.back().empty())
      open_ifs_.back() = macro_in(parts);
    if (name != "define" || parts.size() < 2) return std::string(directive.text);

    std::string& behind = defined_[std::string(parts[1].text)];
    if (behind.empty()) behind = deciding_macro();
    if (behind.empty()) behind = macro_in(std::span(parts).subspan(1));
    std::string text = std::string(directive.text) + " " + branch_mark();
    for (std::size_t i = 2; i < parts.size(); ++i) text += " " + mark_for(parts, i);
    return text;
  }

  const std::set<std::string>& common_;
  std::set<std::string> assumed_;
  std::map<std::string, std::string> defined_;  // the source's macros, each with the one behind it
  std::vector<std::string> open_ifs_;           // for each, the compiler's macro that decides it
  std::string_view last_undefined_;
};

std::string first_with(const std::set<std::string>& words, Prefixes prefixes) {
  const auto found = std::ranges::find_if(
      words, [&](const std::string& word) { return starts_with_any(word, prefixes); });
  return found == words.end() ? "" : *found;
}

std::string marked_name(const std::set<std::string>& words, std::string_view mark) {
  const std::string word = first_with(words, {mark});
  return word.empty() ? "" : word.substr(mark.size());
}

// An addition and a minimum of one place do not commute with each other.
std::string ordered_atomic_in(const std::set<std::string>& words) {
  std::string_view family;
  for (const std::string& word : words) {
    if (!is_atomic_function(word) || commuting_family(word).empty()) continue;
    if (!family.empty() && commuting_family(word) != family) return word;
    family = commuting_family(word);
  }
  return marked_name(words, kAtomicMark);
}

bool uses_macro_at_file_scope(const Outline& outline) {
  std::set<std::string_view> macros;
  for (const Definition& each : outline.definitions) {
    if (each.kind == Definition::Kind::macro) macros.insert(each.name);
  }
  return std::ranges::any_of(outline.definitions, [&](const Definition& each) {
    return each.kind != Definition::Kind::macro && each.kind != Definition::Kind::function &&
           std::ranges::any_of(each.mentions, [&](const Mention& mention) {
             return macros.contains(mention.word);
           });
  });
}

bool is_three_vector(const std::string& word) {
  return word.ends_with('3') &&
         starts_with_any(std::string_view(word).substr(word.starts_with('u') ? 1 : 0),
                         {"char3", "short3", "int3", "long3", "half3", "float3", "double3"});
}

}  // namespace

const std::set<std::string>& inexact_functions() {
  static const std::vector<std::string> names = split(
      "acos acosh acospi asin asinh asinpi atan atan2 atan2pi atanh atanpi cbrt cos cosh cospi "
      "degrees distance erf erfc exp exp10 exp2 expm1 hypot length lgamma log log10 log1p log2 "
      "normalize pow pown powr radians rootn rsqrt sin sincos sinh sinpi sqrt tan tanh tanpi "
      "tgamma");
  static const std::set<std::string> functions(names.begin(), names.end());
  return functions;
}

Leeway leeway_of(const std::string& source, const std::string& options, const std::string& kernel,
                 const std::set<std::string>& common_extensions) {
  const std::string whole = definitions_of(option_values("-D", options)) + source;
  Marker marker(common_extensions);
  const Outline outline = outline_of(marker.marked(whole));
  const bool is_outlined = defines_all(outline, {kernel});
  std::vector<std::string> roots = transformed(outline.definitions[0].mentions, &Mention::word);
  roots.push_back(kernel);
  const std::set<std::size_t> reached = reached_from(outline, roots, {});

  Leeway leeway{.is_read = true, .assumed_extensions = marker.assumed_extensions()};
  std::set<std::string>& words = leeway.words;
  std::size_t versions = 0;  // of the kernel, in the branches of an #if
  for (std::size_t i = 0; i < outline.definitions.size(); ++i) {
    const Definition& definition = outline.definitions[i];
    if (is_outlined && i > 0 && !reached.contains(i)) continue;
    for (const Mention& mention : definition.mentions) words.insert(mention.word);
    if (definition.name == kernel && definition.kind == Definition::Kind::function) {
      leeway.parameters = ++versions == 1 ? definition.parameters.value_or(leeway.parameters)
                                          : std::vector<Parameter>();
    }
  }
  for (const std::string& option : option_words(options)) {
    if (option.starts_with("-cl-")) words.insert(option);
  }

  const auto has = [&](Prefixes prefixes) { return !first_with(words, prefixes).empty(); };
  leeway.doubles = has({"double", "convert_double", "as_double"});
  leeway.floats = leeway.doubles || has({"float", "half", "convert_float", "as_float", "vload_half",
                                         "vloada_half", "read_imagef", "read_imageh", "M_"});
  leeway.inexact = leeway.floats && std::ranges::any_of(words, [](const std::string& word) {
                     return word == kDivisionMark || inexact_functions().contains(word);
                   });
  leeway.three_vectors = std::ranges::any_of(words, is_three_vector);
  leeway.local_memory = words.contains("local") || words.contains("__local");
  leeway.groups = leeway.local_memory || has({"get_local_", "get_group_id", "get_num_groups",
                                              "get_enqueued_local_size", "work_group_", "barrier"});
  leeway.may_pad = has({kPaddingMark, "union", "aligned", "__aligned__"});
  leeway.may_keep_state =
      has({"-cl-std=CL2", "-cl-std=CL3", "-cl-std=CLC++"}) && uses_macro_at_file_scope(outline);
  leeway.has_samplers = words.contains("sampler_t");
  if (leeway.floats) {
    leeway.unbounded_error = first_with(
        words, {"native_", "half_cos", "half_sin", "half_tan", "half_exp", "half_log", "half_powr",
                "half_sqrt", "half_rsqrt", "half_recip", "half_divide", "fast_length",
                "fast_distance", "fast_normalize", "-cl-fast-relaxed-math",
                "-cl-unsafe-math-optimizations", "-cl-finite-math-only"});
  }
  leeway.ordered_atomic = ordered_atomic_in(words);
  leeway.sub_group_function =
      first_with(words, {"sub_group_", "intel_sub_group_", "get_sub_group_", "get_max_sub_group_",
                         "get_num_sub_groups", "get_enqueued_num_sub_groups"});
  leeway.compiler_macro = marked_name(words, kMacroMark);
  leeway.loose_sampling = first_with(words, {"CLK_FILTER_LINEAR", "CLK_ADDRESS_NONE"});
  return leeway;
}

}  // namespace clprobe
