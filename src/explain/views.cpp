#include "explain/views.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "model/text.h"
#include "model/units.h"

namespace clprobe {
namespace {

constexpr std::size_t kMostRelated = 20;

// A line for each topic.
doc::Table summary_table(const Topics& topics) {
  doc::Table table{.clipped = true};
  for (const Topic* topic : topics) table.rows.push_back({topic->id, doc::prose(topic->text)});
  return table;
}

std::string_view who_meets(Impact impact) {
  switch (impact) {
    case Impact::common:
      return "ordinary programs meet a failure";
    case Impact::edge:
      return "only a program that uses this rare feature or value meets a failure";
    case Impact::cosmetic:
      break;
  }
  return "a failure misleads only a reader of the driver's description";
}

doc::Section topic_section(const Topic& topic) {
  doc::Section section{fmt::format("{} ({})", topic.id, name_of(topic.kind))};
  const auto say = [&](std::string_view lead, std::string_view text) {
    if (!text.empty()) section.blocks.emplace_back(doc::Paragraph{fmt::format("{}{}", lead, text)});
  };
  say(topic.kind == TopicKind::probe_case ? "Tries: " : "", topic.text);
  if (topic.impact) {
    say("Impact: ", fmt::format("{}; {}.", name_of(*topic.impact), who_meets(*topic.impact)));
  }
  say("Rests on: ", topic.clause);
  say("To do: ", topic.advice);
  if (!topic.command.empty()) say("To run it: ", "`" + topic.command + "`");
  doc::Table cases{{"Case", "Impact", "Tries", "Rests on"}};
  for (const Topic* one : case_topics(topic)) {
    cases.rows.push_back({one->id, std::string(name_of(*one->impact)), doc::prose(one->text),
                          doc::prose(one->clause)});
  }
  section.blocks.emplace_back(std::move(cases));
  return section;
}

std::vector<Topics> topic_groups() {
  std::vector<Topics> groups;
  for (const Topic& topic : all_topics()) {
    if (groups.empty() || groups.back().front()->group != topic.group) groups.emplace_back();
    groups.back().push_back(&topic);
  }
  return groups;
}

doc::Table reference_table(const Topics& group) {
  const TopicKind kind = group.front()->kind;
  const bool has_advice = kind == TopicKind::finding || kind == TopicKind::error_code;
  doc::Table table{{doc::Cell("Id"), doc::Cell("What it is")}};
  if (has_advice) table.head.emplace_back("What to do");
  if (kind == TopicKind::probe_case) table.head = {"Id", "Tries", "Impact", "Rests on"};
  for (const Topic* topic : group) {
    doc::Row row{doc::prose("`" + topic->id + "`"), doc::prose(topic->text)};
    if (has_advice) row.push_back(doc::prose(topic->advice));
    if (topic->impact) {
      row.emplace_back(std::string(name_of(*topic->impact)));
      row.push_back(doc::prose(topic->clause));
    }
    table.rows.push_back(std::move(row));
  }
  return table;
}

}  // namespace

doc::Document explanation_view(const Explanation& explanation) {
  doc::Document view{"clprobe explain"};
  for (const Topic* topic : explanation.answers) view.blocks.emplace_back(topic_section(*topic));
  Topics shown = explanation.related;
  if (shown.empty()) return view;
  shown.resize(std::min(shown.size(), kMostRelated));
  doc::Section section{explanation.answers.empty() ? "These mention it" : "See also",
                       {summary_table(shown)}};
  if (const std::size_t more = explanation.related.size() - shown.size(); more > 0) {
    section.blocks.emplace_back(
        doc::Paragraph{fmt::format("And {} more, which --json lists.", grouped(more))});
  }
  view.blocks.emplace_back(std::move(section));
  return view;
}

doc::Document topic_list_view() {
  doc::Document view{"clprobe explain"};
  for (const Topics& group : topic_groups()) {
    const TopicKind kind = group.front()->kind;
    if (kind == TopicKind::probe || kind == TopicKind::benchmark || kind == TopicKind::finding) {
      view.blocks.emplace_back(doc::Section{group.front()->group, {summary_table(group)}});
    }
  }
  view.blocks.emplace_back(
      doc::Paragraph{"`clprobe explain ID` tells more. It also takes a case, a query, an error "
                     "code, an extension, "
                     "a compiler's message or your own words."});
  return view;
}

doc::Document reference_view() {
  doc::Document view{
      "Probes, findings and properties",
      {doc::Paragraph{"`clprobe explain ID` prints any one of these. This page is generated: after "
                      "changing a probe or the catalogue, run `build/clprobe explain --format "
                      "markdown > docs/reference.md`."}}};
  for (const Topics& group : topic_groups()) {
    if (group.front()->group == kDeepCases) continue;
    view.blocks.emplace_back(doc::Section{group.front()->group, {reference_table(group)}});
  }
  return view;
}

}  // namespace clprobe
