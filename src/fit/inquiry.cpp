#include "fit/inquiry.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "model/lists.h"
#include "model/text.h"

namespace clprobe {
namespace {

constexpr std::string_view kOnlyAnswers =
    "#pragma clang diagnostic ignored \"-Weverything\"\n"
    "#pragma clang diagnostic warning \"-W#pragma-messages\"\n"
    "#pragma clang diagnostic warning \"-Wconditional-type-mismatch\"\n";
constexpr std::string_view kBranchMark = "clprobe-branch ";
constexpr std::string_view kMismatch = "mismatch in conditional expression";

std::string branch_question(std::size_t branch) {
  return fmt::format("\n#pragma message(\"{}{}\")\n", kBranchMark, branch);
}

// The first warning has the question's number and the size, and the second the type of `address`.
std::string size_question(std::size_t index, const std::string& what, const std::string& address) {
  return fmt::format(
      "\ntypedef char clprobe_{0}[sizeof(0 ? (char (*)[{0}][sizeof({1})])1 : 1) +\n"
      "sizeof(0 ? {2} : 1)];\n",
      index + 1, what, address);
}

// The function becomes a macro, which gives a warning with the size of what each call works on.
std::string width_question(std::size_t index, const std::string& function) {
  const char* operands = function == "atom_cmpxchg"                         ? ", old, new"
                         : function == "atom_inc" || function == "atom_dec" ? ""
                                                                            : ", operand";
  return fmt::format(
      "#undef {0}\n#define {0}(p{1}) (sizeof(0 ? (char (*)[{2}][sizeof(*(p))])1 : 1){1}, *(p))\n",
      function, operands, index + 1);
}

std::optional<std::uint64_t> number_at(std::string_view text) {
  return parse_number(text.substr(0, text.find_first_not_of("0123456789")));
}

// From "... ('__local int (*)[64]' and 'int')". The last spelling has its typedefs resolved.
AddressSpace space_in(std::string_view line) {
  line = line.substr(0, line.rfind("(*)"));
  line.remove_prefix(line.find_last_of("'*") + 1);
  if (line.find("__constant") != std::string_view::npos) return AddressSpace::constant;
  if (line.find("__local") != std::string_view::npos) return AddressSpace::local;
  return line.find("__global") != std::string_view::npos ? AddressSpace::global
                                                         : AddressSpace::private_memory;
}

}  // namespace

std::string inquiry_source(const Outline& outline, const Questions& questions) {
  std::multimap<std::size_t, std::string> insertions;
  for (std::size_t i = 1; i < outline.branches.size(); ++i)
    insertions.emplace(outline.branches[i].start, branch_question(i));
  std::size_t index = 0;
  for (const std::size_t which : questions.arrays) {
    const Array& array = outline.arrays.at(which);
    insertions.emplace(array.end, size_question(index++, array.name, "&" + array.name));
  }
  std::string source(kOnlyAnswers);
  for (const std::string& macro : questions.undefined) source += "#undef " + macro + "\n";
  const std::size_t first_atomic = questions.arrays.size() + questions.types.size();
  for (std::size_t i = 0; i < questions.atomics.size(); ++i)
    source += width_question(first_atomic + i, questions.atomics[i]);
  std::size_t copied = 0;
  for (const auto& [place, question] : insertions) {
    source.append(outline.text, copied, place - copied).append(question);
    copied = place;
  }
  source.append(outline.text, copied);
  for (const std::string& type : questions.types) source += size_question(index++, type, "1");
  return source + branch_question(0) + "typedef char clprobe_end[-1];\n";
}

Answers read_answers(const std::string& log, const Questions& questions) {
  Answers answers;
  std::set<std::string> wide_atomics;
  Answers::ArraySize* awaiting_type = nullptr;
  for (const std::string& line : split(log, "\r\n")) {
    if (const std::size_t mark = line.find(kBranchMark); mark != std::string::npos) {
      if (const auto branch = number_at(std::string_view(line).substr(mark + kBranchMark.size())))
        answers.taken.insert(*branch);
    }
    const std::size_t start = line.find(kMismatch);
    if (start == std::string::npos) continue;
    if (awaiting_type != nullptr) {
      std::exchange(awaiting_type, nullptr)->space = space_in(line);
      continue;
    }
    const std::vector<std::string> pieces = split(std::string_view(line).substr(start), "[]");
    if (pieces.size() < 3) continue;
    const auto number = parse_number(pieces[1]);
    const auto bytes = parse_number(pieces[2]);
    if (!bytes || number.value_or(0) == 0) continue;
    const std::uint64_t type = *number - 1 - questions.arrays.size();
    const std::uint64_t atomic = type - questions.types.size();
    if (*number <= questions.arrays.size()) {
      awaiting_type = &(answers.arrays[questions.arrays[*number - 1]] = {.bytes = *bytes});
    } else if (type < questions.types.size()) {
      answers.types[questions.types[type]] = *bytes;
    } else if (atomic < questions.atomics.size() && *bytes == 8) {
      wide_atomics.insert(questions.atomics[atomic]);
    }
  }
  if (answers.taken.contains(0)) {
    answers.wide_atomics = std::move(wide_atomics);
  } else {
    answers.taken.clear();  // it did not get to the end
  }
  return answers;
}

Answers Inquiry::ask(const Questions& questions) const {
  const Program program{inquiry_source(outline, questions), without_option(options, "-w")};
  return read_answers(compile(program, "the sizes in " + name).build_log, questions);
}

std::vector<std::string> Inquiry::required_extensions(const Answers& answers) const {
  std::vector<std::string> needed =
      extensions_of(outline, certain(answers.taken), answers.wide_atomics);
  const bool are_unconditional = needed == extensions_of(outline, {0}, answers.wide_atomics);
  if (needed.empty() || are_unconditional) return needed;
  const Answers without = ask({.undefined = macros_of(needed), .atomics = atomics_in(outline)});
  if (without.taken.empty()) return needed;
  const std::vector<std::string> still =
      extensions_of(outline, without.taken, without.wide_atomics);
  std::erase_if(needed, [&](const std::string& extension) { return !contains(still, extension); });
  return needed;
}

bool hides_extensions(const Outline& outline) {
  return extensions_of(outline, {}) != extensions_of(outline, {0}) || !atomics_in(outline).empty();
}

std::vector<std::size_t> arrays_of(const Outline& outline,
                                   const std::vector<std::string>& kernels) {
  const std::set<std::size_t> reached = reached_from(outline, kernels, {});
  const bool all_found = defines_all(outline, kernels);
  std::vector<std::size_t> arrays;
  for (std::size_t i = 0; i < outline.arrays.size(); ++i) {
    if (!all_found || reached.contains(outline.arrays[i].owner)) arrays.push_back(i);
  }
  return arrays;
}

std::uint64_t declared_bytes(const Outline& outline, const Answers& answers,
                             const std::vector<std::string>& kernels, AddressSpace space) {
  if (answers.arrays.empty()) return 0;
  const std::set<std::size_t> reached = reached_from(outline, kernels, answers.taken);
  std::map<std::size_t, std::uint64_t> by_owner;
  for (const auto& [index, size] : answers.arrays) {
    const std::size_t owner = outline.arrays.at(index).owner;
    if (size.space == space && reached.contains(owner)) by_owner[owner] += size.bytes;
  }
  std::uint64_t bytes = 0;
  for (const auto& [owner, own] : by_owner)
    bytes = space == AddressSpace::private_memory ? std::max(bytes, own) : bytes + own;
  return bytes;
}

}  // namespace clprobe
