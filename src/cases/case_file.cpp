// From the sections of a file to its probes and their cases.

#include <fmt/format.h>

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
#include "cases/sections.h"
#include "cases/typos.h"
#include "catalog/properties.h"
#include "clprobe/embedded.h"
#include "clprobe/errors.h"
#include "model/text.h"

namespace clprobe {
namespace {

std::string id_in(const HeaderLine& line) {
  std::string id(trim(line.key == "row" ? line.text.substr(0, line.text.find(';')) : line.text));
  const auto is_allowed = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '-' || c == '_' || c == '.';
  };
  if (id.empty() || id.size() > 64 || id.front() == '-' || !std::ranges::all_of(id, is_allowed))
    line.refuse(
        fmt::format("'{}' is not an id: use up to 64 letters, digits, '-', '_' and '.'", id));
  return id;
}

// A case starts as a copy of what its probe's header says. Its own arguments replace the probe's.
void apply_header(const FileSection& section, bool is_built_in, Case& each) {
  std::vector<HeaderLine> arguments;
  std::set<std::string> seen;
  for (const HeaderLine& line : section.header) {
    if (is_among(line.key, "after fault-in wrong-means") && !is_built_in)
      line.refuse(fmt::format("'{}:' is only for clprobe's own probes", line.key));
    if (line.key == "observe" && !is_built_in) line.refuse("nothing would check it; use 'out:'");
    if (is_among(line.key, "needs optional risky spoils-context") && !is_built_in)
      refuse_impossible_terms(line);
    if (line.key == "needs") {
      holds(line, {});
      each.needs.push_back(line);
    } else if (line.key == "source") {
      each.own_source += line.text + "\n";
    } else if (is_among(line.key, kArgumentKeys)) {
      arguments.push_back(line);
    } else if (line.key == "deep" && is_built_in && section.header.front().key != "probe") {
      each.is_deep = true;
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
  if (std::ranges::none_of(each.arguments, [](const HeaderLine& line) {
        return is_among(line.key, "out inout observe");
      }))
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

Case read_case(const std::string& file, bool is_built_in, const FileSection& of_probe,
               const FileSection& section, Case each) {
  const HeaderLine& opening = section.header.front();
  const std::string name = id_in(opening);
  each.info.id += "/" + name;
  apply_header(section, is_built_in, each);
  each.info.title = text_or(each, "title", name);
  each.info.clause = text_or(each, "clause", "");
  each.info.workaround = text_or(each, "workaround", "");
  each.info.topic = text_or(each, "fault-in", each.info.title);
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
    each.shared_host_code = of_probe.code;
    each.own_host_code = trim(section.code);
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

std::string Case::host_code() const {
  if (function.empty()) return "";
  const std::string library = embedded_file("probes/helpers.c") + "\n" + shared_host_code;
  return definitions_for(own_host_code, library) + own_host_code + "\n";
}

std::string_view Case::prerequisite() const {
  const HeaderLine* line = setting("after");
  return line == nullptr || line->text == info.id ? std::string_view() : line->text;
}

std::vector<FeatureProbe> read_probes(const std::string& file, std::string_view text,
                                      bool is_built_in) {
  const std::vector<FileSection> sections = sections_of(file, text, is_built_in);
  if (sections.empty())
    HeaderLine{.place = file + ":1"}.refuse("there is no line such as '// probe: my-probe'");
  std::vector<FeatureProbe> probes;
  std::set<std::string> ids;
  for (auto section = sections.begin(); section != sections.end();) {
    const FileSection& of_probe = *section;
    const HeaderLine& opening = of_probe.header.front();
    if (opening.key != "probe")
      opening.refuse("a line such as '// probe: my-probe' must come first");
    Case common{.info = {id_in(opening)}, .from_user = !is_built_in};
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
