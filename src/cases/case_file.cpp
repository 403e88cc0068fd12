// Reads a file of probes: headers in `//` comments, with code between them.

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <deque>
#include <set>
#include <utility>

#include "cases/c_text.h"
#include "cases/case.h"
#include "cases/case_trial.h"
#include "cases/conditions.h"
#include "cases/rows.h"
#include "catalog/properties.h"
#include "clprobe/embedded.h"
#include "clprobe/errors.h"
#include "model/text.h"

namespace clprobe {
namespace {

constexpr std::string_view kOpeningKeys = "probe case row";
constexpr std::string_view kProbeKeys = "about attribute note deep";
constexpr std::string_view kCaseKeys =
    "title clause impact workaround optional risky spoils-context after options global local "
    "offset memory names warm-up within";
constexpr std::string_view kArgumentKeys = "in out inout value local-memory observe";
constexpr std::string_view kOtherKeys = "needs source for";

constexpr std::size_t kMostCasesInFile = 2000;

bool is_among(const std::string& key, std::string_view keys) {
  return fmt::format(" {} ", keys).find(" " + key + " ") != std::string::npos;
}

std::string all_keys() {
  return fmt::format("{} {} {} {} {}", kOpeningKeys, kProbeKeys, kCaseKeys, kArgumentKeys,
                     kOtherKeys);
}

// A `probe:`, `case:` or `row:` line, and all that stands before the next.
struct Section {
  std::vector<HeaderLine> header;
  std::string code;  // without blank lines and `//` lines
};

// A comment is a header line if it starts with a known key. Beside one, any other key is a slip.
std::vector<Section> sections_of(const std::string& file, std::string_view text) {
  std::vector<Section> sections;
  bool in_header = false;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    const std::string place = fmt::format("{}:{}", file, number);
    const bool was_in_header = std::exchange(in_header, false);
    if (trim(line).empty()) continue;
    if (std::any_of(line.begin(), line.end(),
                    [](unsigned char c) { return c < ' ' && std::isspace(c) == 0; }))
      HeaderLine{.place = place}.refuse(
          "this line has a control character, such as a terminal's colour code");
    if (!trim(line).starts_with("//")) {
      if (sections.empty())
        HeaderLine{.place = place}.refuse(
            "the file must start with a line such as '// probe: my-probe'");
      sections.back().code += std::string(line.substr(0, line.find_last_not_of(" \t") + 1)) + "\n";
      continue;
    }
    const std::string_view comment = trim(line).substr(2);
    const std::size_t colon = comment.find(':');
    const std::string key =
        colon == std::string_view::npos ? "" : lower_case(trim(comment.substr(0, colon)));
    // Source keeps its indentation.
    const HeaderLine read{key,
                          key == "source" && comment.size() > colon + 2
                              ? std::string(comment.substr(colon + 2))
                              : std::string(trim(comment.substr(colon + 1))),
                          place};
    const bool is_one_word = split(key).size() == 1;
    in_header = was_in_header;
    if (is_one_word && is_among(key, all_keys()) && (line.starts_with("//") || was_in_header)) {
      if (is_among(key, kOpeningKeys)) sections.emplace_back();
      if (sections.empty())
        read.refuse("the file must start with a line such as '// probe: my-probe'");
      if (read.text.empty()) read.refuse(fmt::format("'{}:' has no value", key));
      sections.back().header.push_back(read);
      in_header = true;
    } else if (was_in_header && (comment.starts_with("  ") || comment.starts_with('\t'))) {
      sections.back().header.back().text += " " + std::string(trim(comment));
    } else if (was_in_header && is_one_word) {
      read.refuse(fmt::format("'{}' is not a key of a header{}", key,
                              suggestion_clause(key, split(all_keys()))));
    }
  }
  return sections;
}

// "T = int uint", or with several names "OP SUM = add 5 | sub 3 - 4": a copy of the section for
// each value, with $T replaced by it. Of several names, the last takes all the words that are left.
// A lone "-" stands for nothing.
void expand_loops(Section section, std::vector<Section>& expanded) {
  const auto loop = std::find_if(section.header.begin(), section.header.end(),
                                 [](const HeaderLine& line) { return line.key == "for"; });
  if (loop == section.header.end()) return expanded.push_back(std::move(section));
  const HeaderLine line = *loop;
  section.header.erase(loop);
  const std::size_t equals = line.text.find('=');
  const std::vector<std::string> names = split(line.text.substr(0, equals));
  const std::vector<std::string> rounds =
      split(line.text.substr(equals + 1), names.size() > 1 ? "|" : " \t");
  if (equals == std::string::npos || names.empty() || rounds.empty() ||
      section.header.front().key == "probe")
    line.refuse("write 'for: T = int uint' under a 'case:' or 'row:' line");
  for (const std::string& round : rounds) {
    std::vector<std::string> values = split(round);
    if (values.size() < names.size())
      line.refuse(fmt::format("'{}' has fewer values than there are names", trim(round)));
    const auto last = values.begin() + static_cast<std::ptrdiff_t>(names.size()) - 1;
    *last = join(std::vector(last, values.end()), " ");
    std::map<std::string, std::string, std::greater<>> value_of;  // $TYPE before $T
    for (std::size_t i = 0; i < names.size(); ++i)
      value_of["$" + names[i]] = values[i] == "-" ? "" : values[i];
    Section copy = section;
    for (const auto& [name, value] : value_of) {
      for (HeaderLine& other : copy.header) other.text = replace_all(other.text, name, value);
      copy.code = replace_all(copy.code, name, value);
    }
    expand_loops(std::move(copy), expanded);
    if (expanded.size() > kMostCasesInFile)
      line.refuse(fmt::format("this makes over {} cases", kMostCasesInFile));
  }
}

std::string id_in(const HeaderLine& line) {
  std::string id(trim(line.key == "row" ? line.text.substr(0, line.text.find(';')) : line.text));
  const auto is_allowed = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '-' || c == '_' || c == '.';
  };
  if (id.empty() || id.size() > 64 || id.front() == '-' ||
      !std::all_of(id.begin(), id.end(), is_allowed))
    line.refuse(
        fmt::format("'{}' is not an id: use up to 64 letters, digits, '-', '_' and '.'", id));
  return id;
}

// A case starts as a copy of what its probe's header says. Its own arguments replace the probe's.
void apply_header(const Section& section, bool is_built_in, Case& each) {
  std::vector<HeaderLine> arguments;
  std::set<std::string> seen;
  for (const HeaderLine& line : section.header) {
    if (line.key == "after" && !is_built_in)
      line.refuse("'after:' is only for clprobe's own probes");
    if (line.key == "observe" && !is_built_in) line.refuse("nothing would check it; use 'out:'");
    if (line.key == "needs") {
      holds(line, {});
      each.needs.push_back(line);
    } else if (line.key == "source") {
      each.own_source += line.text + "\n";
    } else if (is_among(line.key, kArgumentKeys)) {
      arguments.push_back(line);
    } else if (is_among(line.key, kProbeKeys) && section.header.front().key != "probe") {
      line.refuse(fmt::format("'{}:' belongs to the probe, before its first case", line.key));
    } else if (!seen.insert(line.key).second) {
      line.refuse(fmt::format("'{}:' is given twice; is a 'case:' line missing?", line.key));
    } else {
      each.settings[line.key] = line;
    }
  }
  if (!arguments.empty()) each.arguments = arguments;
}

std::string text_or(const Case& each, std::string_view key, const std::string& otherwise) {
  const HeaderLine* line = each.setting(key);
  return line != nullptr ? line->text : otherwise;
}

void find_kernel(const HeaderLine& opening, Case& each) {
  const auto kernel = last_function(each.shared_source + each.own_source, "kernel");
  if (!kernel) opening.refuse("this case has no __kernel function");
  each.kernel = kernel->name;
  if (!each.function.empty() || text_or(each, "global", "") == "none") return;
  each.parameters = kernel->parameters.value_or(std::vector<std::string>());
  if (kernel->parameters && each.parameters.size() != each.arguments.size()) {
    opening.refuse(fmt::format("the kernel {} has {} parameters, and the header gives {} arguments",
                               each.kernel, each.parameters.size(), each.arguments.size()));
  }
  if (std::none_of(each.arguments.begin(), each.arguments.end(),
                   [](const HeaderLine& line) { return is_among(line.key, "out inout observe"); }))
    opening.refuse(
        "this case checks nothing: add an 'out:' line, or 'global: none' to only build it");
}

// Stands in for a device when a header is checked: every figure is one that any size can be.
const Properties& any_device() {
  static const Properties device = [] {
    Properties made;
    for (const PropertyInfo& info : property_table(Scope::device))
      made.set(info.name, std::uint64_t{64});
    return made;
  }();
  return device;
}

Case read_case(const std::string& file, bool is_built_in, const Section& of_probe,
               const Section& section, Case each) {
  const HeaderLine& opening = section.header.front();
  const std::string name = id_in(opening);
  each.info.id += "/" + name;
  apply_header(section, is_built_in, each);
  each.info.title = text_or(each, "title", name);
  each.info.clause = text_or(each, "clause", "");
  each.info.workaround = text_or(each, "workaround", "");
  const std::optional<Impact> impact = from_name<Impact>(text_or(each, "impact", "common"));
  if (!impact) each.setting("impact")->refuse("the impact is common, edge or cosmetic");
  each.info.impact = *impact;

  if (is_built_in && file.ends_with(".c")) {
    std::optional<Signature> function;
    for (const std::string& line : split(section.code, "\n")) {
      if (line.starts_with("static void ")) function = last_function(line, "static");
    }
    if (!function) opening.refuse("this case has no function");
    each.file = file;
    each.function = function->name;
    each.host_code =
        definitions_for(section.code, embedded_file("probes/helpers.c") + of_probe.code) +
        section.code;
    if (!each.own_source.empty()) find_kernel(opening, each);
  } else if (opening.key == "row") {
    if (!section.code.empty())
      opening.refuse("code follows this row; put it before the probe's first row");
    each.shared_source = of_probe.code;
    each.arguments.clear();
    expand_row(opening, each);
  } else {
    each.shared_source = of_probe.code;
    each.own_source += section.code;
    find_kernel(opening, each);
  }
  if (is_built_in) return each;  // a test checks these, and every command starts sooner
  // Whatever else is wrong with the header shows here, and not in the middle of an audit.
  is_risky(each, {});
  spoils_context(each, {});
  is_optional(each, {});
  case_trial(each, any_device(), 0);
  return each;
}

// ProbeInfo holds views.
std::string_view kept(std::string text) {
  static std::deque<std::string> texts;
  return texts.emplace_back(std::move(text));
}

}  // namespace

void HeaderLine::refuse(const std::string& why) const { throw UserError(place + ": " + why); }

const HeaderLine* Case::setting(std::string_view key) const {
  const auto found = settings.find(key);
  return found == settings.end() ? nullptr : &found->second;
}

std::string_view Case::prerequisite() const {
  const HeaderLine* line = setting("after");
  return line == nullptr || line->text == info.id ? std::string_view() : line->text;
}

std::vector<FeatureProbe> read_probes(const std::string& file, std::string_view text,
                                      bool is_built_in) {
  std::vector<Section> sections;
  for (Section& section : sections_of(file, text)) expand_loops(std::move(section), sections);
  if (sections.empty())
    HeaderLine{.place = file + ":1"}.refuse("there is no line such as '// probe: my-probe'");
  std::vector<FeatureProbe> probes;
  std::set<std::string> ids;
  for (auto section = sections.begin(); section != sections.end();) {
    const Section& of_probe = *section;
    const HeaderLine& opening = of_probe.header.front();
    if (opening.key != "probe")
      opening.refuse("a line such as '// probe: my-probe' must come first");
    Case common{.info = {id_in(opening)}};
    apply_header(of_probe, is_built_in, common);
    for (const char* key : {"attribute", "note", "deep"}) {
      if (!is_built_in && common.setting(key) != nullptr)
        common.setting(key)->refuse(fmt::format("'{}:' is only for clprobe's own probes", key));
    }
    FeatureProbe& probe = probes.emplace_back();
    probe.info = {.id = kept(common.info.id),
                  .group = is_built_in && file.starts_with("probes/compiler/")
                               ? ProbeGroup::compiler
                               : ProbeGroup::features,
                  .about = kept(text_or(common, "about", "")),
                  .deep = common.setting("deep") != nullptr,
                  .from_user = !is_built_in,
                  .note = kept(text_or(common, "note", ""))};
    probe.attribute = text_or(common, "attribute", "");
    if (!ids.insert(common.info.id).second) opening.refuse("an earlier probe has this id");
    while (++section != sections.end() && section->header.front().key != "probe") {
      probe.cases.push_back(read_case(file, is_built_in, of_probe, *section, common));
      if (!ids.insert(probe.cases.back().info.id).second)
        section->header.front().refuse("an earlier case has this id");
    }
    if (probe.cases.empty()) opening.refuse("this probe has no 'case:' or 'row:' line");
  }
  return probes;
}

}  // namespace clprobe
