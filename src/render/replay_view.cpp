#include "render/replay_view.h"

#include <fmt/format.h>

#include <algorithm>

#include "clprobe/errors.h"
#include "model/lists.h"
#include "model/text.h"
#include "model/units.h"
#include "render/overview.h"
#include "render/views.h"
#include "repro/launch_code.h"
#include "rules/replayed.h"

namespace clprobe {
namespace {

std::vector<const ReplayedKernel*> kernels_with(const Replay& replay, ReplayVerdict verdict) {
  std::vector<const ReplayedKernel*> kernels;
  for (const ReplayedKernel& kernel : replay.kernels) {
    if (kernel.verdict == verdict) kernels.push_back(&kernel);
  }
  return kernels;
}

std::string witnesses_sentence(const Replay& replay) {
  std::vector<std::string> here = replay.at_hand;
  if (!replay.oclgrind.empty()) here.push_back(replay.oclgrind);
  const std::string recorded =
      replay.edited ? "The source was replaced, so the recorded results do not count."
                    : fmt::format("Recorded on {}.", listed_with_and(replay.recorded));
  return fmt::format("{} Replayed on {}.", recorded,
                     here.empty() ? "no device" : listed_with_and(here));
}

// The worst first.
doc::Table verdict_table(const Replay& replay, Detail detail) {
  doc::Table table;
  const auto add = [&](std::string_view label, doc::Tone tone, std::string text) {
    table.rows.push_back({doc::Cell(std::string(label), tone), doc::prose(std::move(text))});
  };
  using enum ReplayVerdict;
  for (const ReplayVerdict verdict : {program_fault, driver_fault, differs}) {
    for (const ReplayedKernel* kernel : kernels_with(replay, verdict)) {
      add(name_of(verdict), verdict == differs ? doc::Tone::warning : doc::Tone::error,
          std::string(trim(replayed_message(*kernel) + " " + kernel->advice)));
    }
  }
  const std::vector<const ReplayedKernel*> agreeing = kernels_with(replay, agrees);
  for (const ReplayedKernel* kernel : agreeing) {
    if (kernel->defect || kernel->failure)
      add("warning", doc::Tone::warning, replayed_message(*kernel));
  }
  for (const ReplayedKernel* kernel : kernels_with(replay, not_compared))
    add(name_of(not_compared), doc::Tone::note, replayed_message(*kernel));
  if (!agreeing.empty()) {
    add(name_of(agrees), doc::Tone::good,
        some_of(transformed(agreeing, &ReplayedKernel::name),
                detail == Detail::brief ? 6 : agreeing.size()));
  }
  return table;
}

// What the agreement rests on.
doc::Blocks coverage_of(const Replay& replay) {
  const std::vector<const ReplayedKernel*> agreeing = kernels_with(replay, ReplayVerdict::agrees);
  if (agreeing.empty()) return {};
  doc::Blocks blocks;
  const auto count = [&](const auto& test) { return std::ranges::count_if(agreeing, test); };
  if (!replay.oclgrind.empty()) {
    const auto whole =
        count([](const auto* each) { return each->work_items_checked == each->work_items; });
    const auto none = count([](const auto* each) { return each->work_items_checked == 0; });
    const auto part = std::ssize(agreeing) - whole - none;
    std::vector<std::string> shares;
    if (whole > 0) shares.push_back(fmt::format("all of {}", whole));
    if (part > 0) shares.push_back(fmt::format("the first and last group of {}", part));
    if (none > 0) shares.push_back(fmt::format("nothing of {}", none));
    blocks.emplace_back(doc::Paragraph{
        fmt::format("Of the kernels that agree, Oclgrind checked {}.", listed_with_and(shares)),
        doc::Tone::faint});
  }
  std::uint64_t left_out = 0;
  for (const ReplayedKernel* each : agreeing)
    left_out += each->launches - std::min(each->compared, each->launches);
  if (left_out > 0) {
    blocks.emplace_back(doc::Paragraph{
        fmt::format("Of their launches, {} could not be compared. --full counts them.",
                    grouped(left_out)),
        doc::Tone::warning});
  }
  const auto* const* alone =
      find_where(agreeing, [](const auto* each) { return !each->advice.empty(); });
  if (alone != nullptr) {
    blocks.emplace_back(doc::Paragraph{
        fmt::format(
            "One maker's driver was the only witness for {}. {}",
            quantity(count([](const auto* each) { return !each->advice.empty(); }), "kernels"),
            (*alone)->advice),
        doc::Tone::warning});
  } else if (replay.oclgrind.empty()) {
    blocks.emplace_back(doc::Paragraph{
        "Nothing checked the kernels themselves. For that, install Oclgrind (Debian 12: oclgrind).",
        doc::Tone::warning});
  }
  return blocks;
}

doc::Section launches_of(const Replay& replay) {
  doc::Table table{.head = {"Kernel", "Launches", "Compared", "On Oclgrind", "Witnesses"},
                   .figures = {1, 2, 3}};
  for (const ReplayedKernel& kernel : replay.kernels) {
    std::vector<std::string> witnesses = kernel.witnesses;
    for (const AbsentWitness& absent : kernel.absent)
      witnesses.push_back(fmt::format("not {} ({})", absent.name, absent.reason));
    table.rows.push_back(
        {kernel.name, grouped(kernel.launches), grouped(kernel.compared),
         fmt::format("{} of {}", grouped(kernel.work_items_checked), grouped(kernel.work_items)),
         doc::prose(join(witnesses, ", "))});
  }
  return {"Launches, and the work-items of one", {table}};
}

doc::Section replay_steps(const Replay& replay) {
  const auto wrong = kernels_with(replay, ReplayVerdict::driver_fault);
  auto own = kernels_with(replay, ReplayVerdict::program_fault);
  append(own, kernels_with(replay, ReplayVerdict::differs));
  if (replay.edited || (wrong.empty() && own.empty())) return {};
  doc::Section section{"What to run next"};
  if (replay.file.empty()) {
    section.blocks.emplace_back(doc::Paragraph{
        "This run was not kept. Run it again with `--record run.zip`, for these commands."});
  }
  const std::string file = replay.file.empty() ? "run.zip" : shell_word(replay.file);
  if (!wrong.empty()) {
    section.blocks.emplace_back(doc::Paragraph{
        "Write a report for the driver's maintainers. It holds that kernel and its data:"});
    section.blocks.emplace_back(doc::Code{
        fmt::format("clprobe show {} --finding {} -o bug.md", file, shell_word(wrong[0]->name)),
        "sh"});
  }
  if (!own.empty()) {
    section.blocks.emplace_back(doc::Paragraph{"Try a change to the kernel on the same data:"});
    section.blocks.emplace_back(
        doc::Code{fmt::format("clprobe replay {} --kernel {} --source changed.cl", file,
                              shell_word(own[0]->name)),
                  "sh"});
  }
  return section;
}

}  // namespace

doc::Document replay_view(const Report& report, Detail detail) {
  const Replay& replay = report.replay.value();
  doc::Document view{"Replay", notices(report)};
  if (replay.kernels.empty()) {
    view.blocks.emplace_back(
        doc::Paragraph{"The program launched no kernel, so there is nothing to replay.",
                       doc::Tone::warning, true});
    return view;
  }
  view.blocks.emplace_back(doc::Paragraph{witnesses_sentence(replay), doc::Tone::faint});
  view.blocks.emplace_back(verdict_table(replay, detail));
  doc::append(view.blocks, coverage_of(replay));
  for (const Finding& finding : report.findings) {
    if (finding.id == "platform-needs-variable" && replay.at_hand.size() < 2) {
      view.blocks.emplace_back(doc::Paragraph{
          fmt::format("There could be another witness. {} {}", finding.message, finding.advice)});
    }
  }
  if (detail != Detail::brief) view.blocks.emplace_back(launches_of(replay));
  view.blocks.emplace_back(replay_steps(replay));
  return view;
}

doc::Document watch_and_replay_view(const Report& report, Detail detail) {
  if (!report.replay) return watch_view(report, detail);
  // What a program needs is beside the point here, unless that is why it failed.
  const Watch& watch = report.watch.value();
  const bool ran_through = watch.processes > 0 && watch.signal.empty() &&
                           watch.failed_calls.empty() && watch.stops.empty();
  if (ran_through && detail == Detail::brief) return replay_view(report, detail);
  doc::Document view = watch_view(report, detail);
  view.blocks.emplace_back(doc::Section{"Replay", replay_view(report, detail).blocks});
  return view;
}

BugReport launch_bug_report(const Report& report, const ReplayedKernel& kernel,
                            const WrongLaunch& wrong) {
  const auto text = [](const Properties& properties, const char* name) {
    return std::string(trim(properties.text(name).value_or("")));
  };
  const auto& [platform, device] = wrong.device;
  BugReport bug{
      .title = fmt::format("{} {} on {}: {} in the kernel {}", text(platform, "CL_PLATFORM_NAME"),
                           text(device, "CL_DRIVER_VERSION"), text(device, "CL_DEVICE_NAME"),
                           kernel.failure ? name_of(kernel.failure->kind) : "wrong results",
                           kernel.name),
      .finding = "replay-driver-fault",
      .subject = kernel.name,
      .impact = "common",
      .device = text(device, "CL_DEVICE_NAME") + "; " + text(device, "CL_DEVICE_VERSION"),
      .platform = text(platform, "CL_PLATFORM_NAME") + "; " + text(platform, "CL_PLATFORM_VERSION"),
      .driver = text(device, "CL_DRIVER_VERSION"),
      .tool = report.tool.name + " " + report.tool.version};
  const std::string witnesses = listed_with_and(kernel.witnesses);
  if (const auto& difference = kernel.difference) {
    bug.expected = fmt::format("{} in {}, as on {}", difference->values.at(1).value,
                               element_name(*difference), witnesses);
    bug.seen = fmt::format("{}; {} in all", difference->values.at(0).value,
                           quantity(difference->elements, "wrong elements"));
  } else {
    bug.expected = "the launch ends, as on " + witnesses;
    bug.seen = describe(kernel.failure.value());
  }
  if (kernel.repeated) describe_system(report.host, bug);
  bug.remarks = {
      kernel.repeated
          ? "It happened twice, in separate processes."
          : "It was seen once, in a recording of the program. This machine lacks that driver.",
      oclgrind_sentence(kernel), workaround_sentence(kernel)};
  std::erase(bug.remarks, "");
  try {
    bug.reproducer = launch_reproducer(report, wrong);
  } catch (const UserError& error) {
    bug.remarks.push_back(fmt::format("There is no reproducer: {}.", error.what()));
  }
  return bug;
}

}  // namespace clprobe
