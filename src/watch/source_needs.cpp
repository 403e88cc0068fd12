#include "watch/source_needs.h"

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "fit/language.h"
#include "model/lists.h"
#include "source/lexer.h"

namespace clprobe {
namespace {

bool lacks_a_header(const Outline& outline, const Branches& taken) {
  for (std::size_t i = 0; i < outline.branches.size(); ++i) {
    if (outline.branches[i].has_include && counts(i, taken)) return true;
  }
  return false;
}

// The #if branches in which code that no launched kernel reaches uses the extension.
Branches unreached_uses(const Outline& outline, const std::vector<std::string>& kernels,
                        const Branches& taken, const std::string& extension) {
  const std::set<std::size_t> reached = reached_from(outline, kernels, taken);
  Branches found;
  for (std::size_t i = 0; i < outline.definitions.size(); ++i) {
    if (reached.contains(i) || outline.definitions[i].kind == Definition::Kind::macro) continue;
    for (const Mention& mention : outline.definitions[i].mentions) {
      if (mention.branch == 0 || outline.branches[mention.branch].is_guard) continue;
      if (taken.contains(mention.branch) && extension_behind(mention.word) == extension)
        found.insert(mention.branch);
    }
  }
  return found;
}

// Libraries switch on helpers for each extension that the device has, whether or not a kernel calls
// them. A build without those branches shows that the kernels do not.
bool builds_without(const std::string& extension, const Inquiry& inquiry, const Answers& answers,
                    const std::vector<std::string>& kernels) {
  const Outline& outline = inquiry.outline;
  const Branches unused = unreached_uses(outline, kernels, answers.taken, extension);
  if (unused.empty()) return false;
  Branches rest = answers.taken;
  std::string text = outline.text;
  for (const std::size_t index : unused) {
    const Branch& branch = outline.branches[index];
    text.replace(branch.start, branch.end - branch.start, branch.end - branch.start, '\n');
    std::erase_if(rest, [&](std::size_t other) {
      return other >= index && other < outline.branches.size() &&
             outline.branches[other].start < branch.end;
    });
  }
  const std::vector<std::string> still = extensions_of(outline, rest, answers.wide_atomics);
  if (contains(still, extension)) return false;
  const Outcome outcome = inquiry.compile({text, inquiry.options}, inquiry.name + " in part");
  const auto is_there = [&](const std::string& name) {
    return contains(outcome.kernels, name, &KernelFacts::name);
  };
  return outcome.passed() && std::ranges::all_of(kernels, is_there);
}

bool is_local_keyword(std::string_view word) { return word == "local" || word == "__local"; }

// In `__local float *tile`, the keyword takes no local memory.
std::string without_local_pointers(const std::string& text) {
  std::string rest = text;
  std::string_view keyword;  // if only words have followed it
  for (const Token& token : tokens_of(text)) {
    if (!keyword.empty() && token.text == "*")
      rest.replace(keyword.data() - text.data(), keyword.size(), keyword.size(), ' ');
    if (is_local_keyword(token.text)) keyword = token.text;
    if (!token.is_word()) keyword = {};
  }
  return rest;
}

// `outline` is of a source without its local pointers.
bool may_declare_local_memory(const Outline& outline, const std::string& kernel) {
  if (lacks_a_header(outline, {}) || !defines_all(outline, {kernel})) return true;
  const std::set<std::size_t> reached = reached_from(outline, {kernel}, {});
  const bool pastes_names = outline.text.find("##") != std::string::npos;
  for (std::size_t i = 0; i < outline.definitions.size(); ++i) {
    if (i > 0 && !pastes_names && !reached.contains(i)) continue;
    for (const Mention& mention : outline.definitions[i].mentions) {
      if (is_local_keyword(mention.word)) return true;
    }
  }
  return false;
}

// Where a driver's figure is of no use, the source may still show that there is nothing to count.
void note_kernels_without_local_memory(const RecordedBuild& build,
                                       const std::vector<RecordedKernel*>& kernels) {
  std::optional<Outline> outline;
  for (RecordedKernel* kernel : kernels) {
    if (kernel->local_bytes.value || build.is_linked) continue;
    if (!outline) outline = outline_of(without_local_pointers(build.text), build.options);
    if (!may_declare_local_memory(*outline, kernel->name))
      kernel->local_bytes = {0, Basis::declared};
  }
}

// Some drivers' figures for a kernel's arrays are of no use.
void add_declared_arrays(RecordedKernel& kernel, const Outline& outline, const Answers& answers) {
  const auto fill = [&](Usage& usage, AddressSpace space) {
    const std::uint64_t bytes = declared_bytes(outline, answers, {kernel.name}, space);
    if (!usage.value && bytes > 0) usage = {bytes, Basis::declared, true};
  };
  fill(kernel.local_bytes, AddressSpace::local);
  fill(kernel.private_bytes, AddressSpace::private_memory);
}

}  // namespace

void add_source_needs(RecordedBuild& build, const std::vector<RecordedKernel*>& kernels,
                      const SourceSettings& settings) {
  const Outline outline = outline_of(build.text, build.options);
  const std::vector<std::string> names = transformed(kernels, &RecordedKernel::name);
  const Questions questions{.arrays = arrays_of(outline, names), .atomics = atomics_in(outline)};
  const bool is_hidden = hides_extensions(outline) || lacks_a_header(outline, {});
  const bool uses_vary = settings.wants_uses && !names.empty() && outline.branches.size() > 1;
  const Inquiry inquiry{outline, build.options, names.empty() ? "a source" : names[0] + "'s source",
                        settings.compile};
  const bool has_questions = is_hidden || uses_vary || !questions.arrays.empty();
  const Answers answers = has_questions ? inquiry.ask(questions) : Answers();

  build.needs.add(
      {Resource::constant_data, declared_bytes(outline, answers, names, AddressSpace::constant)});
  for (RecordedKernel* kernel : kernels) {
    add_declared_arrays(*kernel, outline, answers);
    kernel->uses = uses_of(outline, {kernel->name}, certain(answers.taken));
  }
  if (questions.arrays.empty() || !answers.taken.empty())
    note_kernels_without_local_memory(build, kernels);
  if (!names.empty()) build.needs.uses = uses_of(outline, names, certain(answers.taken));
  build.needs.extensions = inquiry.required_extensions(answers);
  std::erase_if(build.needs.extensions, [&](const std::string& extension) {
    return settings.asked_for_extensions && builds_without(extension, inquiry, answers, names);
  });
  const bool is_answered = !answers.taken.empty() && !lacks_a_header(outline, answers.taken);
  // What was linked has been looked into part by part.
  build.knows_extensions = !is_hidden || is_answered || build.is_linked;
}

}  // namespace clprobe
