#include "explain/lookup.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "clprobe/errors.h"
#include "explain/compiler_log.h"
#include "model/lists.h"
#include "model/text.h"

namespace clprobe {
namespace {

constexpr Synonyms kSynonyms[] = {
    {"gentype, generic, generics, template, templates, overload, overloading",
     "generic-functions generic-macro"},
    {"max constant size", "max-constant-size-unknown"},
    {"constant memory, constant, cl device max constant buffer size, max constant buffer size",
     "huge-constant-buffer constant-buffer"},
    {"shared memory, lds, local", "local-memory emulated-local-memory"},
    {"segfault, segmentation fault, sigsegv, crash", "limit-fails feature-broken driver-crash"},
    {"tdr, watchdog", "kernel-watchdog"},
    {"double, doubles, double precision", "cl_khr_fp64 fp64"},
    {"half, half precision", "cl_khr_fp16 fp16"},
    {"warp, wavefront, subgroup, subgroups", "sub-groups"},
    {"workgroup, workgroup size, work group size, local size, block size", "work-group"},
    {"out of memory, oom", "allocation memory-unavailable"},
    {"no device, no devices, no platform", "no-platforms empty-platform"},
};

// Lower case, with one space for whatever parts two words.
std::string plain_words(std::string_view text) {
  return join(split(lower_case(text), " \t\n_-/.,:;()'\"`?"), " ");
}

// Without what surrounds a name where it is copied from: "error -5", "__attribute__((packed))".
std::string bare_words(std::string_view text) {
  std::string words = plain_words(text);
  for (const std::string_view lead : {"attribute ", "opencl error ", "error ", "code "}) {
    if (words.starts_with(lead)) words.erase(0, lead.size());
  }
  // A code after its name, or an attribute's argument.
  const std::size_t space = words.rfind(' ');
  if (text.find('(') != text.npos && space != words.npos && parse_number(words.substr(space + 1))) {
    words.erase(space);
  }
  return words;
}

bool is_named(const Topic& topic, const std::string& words) {
  const auto fits = [&](const std::string& name) {
    const std::string plain = plain_words(name);
    if (!plain.ends_with(words)) return false;
    const std::string prefix = plain.substr(0, plain.size() - words.size());
    return prefix.empty() || prefix == "cl " || prefix == "cl device " || prefix == "cl khr ";
  };
  return fits(topic.id) || std::ranges::any_of(topic.aliases, fits);
}

// Whether every word starts a word of `text`.
bool has_words(const std::string& text, const std::vector<std::string>& words) {
  const std::string plain = " " + plain_words(text);
  return std::ranges::all_of(
      words, [&](const std::string& word) { return plain.find(" " + word) != std::string::npos; });
}

// Whether its text has the other's id, and not merely as a part of a longer name.
bool refers_to(const Topic& topic, const Topic& other) {
  const std::vector<std::string> words = split(topic.text + " " + topic.advice, " .,;:()`");
  return other.id.find_first_of("-_") != std::string::npos && contains(words, other.id);
}

void add_where(Topics& topics, const Topics& except, const auto& fits) {
  for (const Topic& topic : all_topics()) {
    if (!contains(topics, &topic) && !contains(except, &topic) && fits(topic))
      topics.push_back(&topic);
  }
}

Topics named_topics(std::string_view text, const std::string& words) {
  Topics named;
  add_where(named, {}, [&](const Topic& topic) { return topic.id == trim(text); });
  for (const Synonyms& row : kSynonyms) {
    if (fmt::format(", {},", row.words).find(", " + words + ",") == std::string::npos) continue;
    for (const std::string& id : split(row.ids)) {
      add_where(named, {}, [&](const Topic& topic) { return topic.id == id; });
    }
  }
  add_where(named, {}, [&](const Topic& topic) { return is_named(topic, words); });
  return named;
}

[[noreturn]] void refuse_words(std::string_view text, const std::string& words) {
  if (parse_number(words)) {
    throw UserError(fmt::format(
        "{} is not one of OpenCL's own error codes; a vendor's driver or a library may have made "
        "it up",
        trim(text)));
  }
  if (contains_ignoring_case(text, "error:") || contains_ignoring_case(text, "warning:")) {
    throw UserError(
        "nothing is known of this message. `clprobe kernel FILE.cl` shows what each device's "
        "compiler says of a source");
  }
  std::vector<std::string> ids;
  for (const Topic& topic : all_topics()) ids.push_back(topic.id);
  throw UserError(fmt::format("nothing is known of '{}'{}. `clprobe explain` lists the subjects",
                              text, suggestion_clause(trim(text), ids)));
}

}  // namespace

std::span<const Synonyms> all_synonyms() { return kSynonyms; }

Explanation look_up(std::string_view text) {
  const std::string words = bare_words(text);
  if (words.empty()) refuse_words(text, words);
  Explanation found{named_topics(text, words)};
  for (const Topic* answer : found.answers) {
    add_where(found.related, found.answers,
              [&](const Topic& topic) { return refers_to(topic, *answer); });
  }
  if (!found.answers.empty()) return found;

  if (parse_number(words)) refuse_words(text, words);
  const std::vector<std::string> each = split(words);
  add_where(found.related, {}, [&](const Topic& topic) { return has_words(topic.id, each); });
  add_where(found.related, {},
            [&](const Topic& topic) { return has_words(topic.id + " " + topic.text, each); });
  if (found.related.size() == 1) found.answers.swap(found.related);
  if (!found.answers.empty() || !found.related.empty()) return found;

  for (const std::string& id : ids_in_log(text)) {
    add_where(found.answers, {}, [&](const Topic& topic) { return topic.id == id; });
  }
  if (found.answers.empty()) refuse_words(text, words);
  return found;
}

}  // namespace clprobe
