#include <CL/cl.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "fit/resources.h"
#include "model/lists.h"
#include "model/text.h"
#include "model/total_needs.h"
#include "model/units.h"
#include "render/findings_view.h"
#include "render/kernel_problems.h"
#include "render/overview.h"

namespace clprobe {
namespace {

// For a terminal.
constexpr std::size_t kMostWatchedRows = 20;
constexpr std::size_t kMostWatchedNotes = 6;

// Cuts the items short, and returns a line that says so.
template <class Item>
doc::Paragraph shorten(std::vector<Item>& items, std::size_t most, Detail detail) {
  if (detail != Detail::brief || items.size() <= most) return {};
  const std::size_t more = items.size() - most;
  items.erase(items.begin() + static_cast<std::ptrdiff_t>(most), items.end());
  return {fmt::format("{} more; --full shows them.", grouped(more)), doc::Tone::faint};
}

void add_if_any(doc::Blocks& blocks, doc::Paragraph paragraph) {
  if (!paragraph.text.empty()) blocks.emplace_back(std::move(paragraph));
}

doc::Paragraph ending_of(const Watch& watch) {
  std::string text = watch.signal.empty()
                         ? fmt::format("exited with status {}", watch.exit_status.value_or(0))
                         : "was killed by " + watch.signal;
  if (!watch.interrupted_by.empty()) {
    text = fmt::format("was interrupted by {}{}", watch.interrupted_by,
                       watch.interrupted_by == watch.signal ? "" : ", and " + text);
  }
  return {fmt::format("`{}` {}.", watch.command, text),
          watch.exit_status == 0 ? doc::Tone::plain : doc::Tone::error, true};
}

std::string sides_text(const std::vector<std::uint64_t>& sides) {
  return join(transformed(sides, grouped), " x ");
}

std::string shape_text(const LaunchShape& shape) {
  return sides_text(shape.global) + (shape.local.empty() ? "" : " by " + sides_text(shape.local));
}

// "clSetKernelArg for argument 1 of `refract`, with 200,000 bytes".
std::string call_text(const WatchedCall& call, const Watch& watch) {
  std::string text = call.call;
  if (call.argument) text += fmt::format(" for argument {}", *call.argument);
  if (!call.kernel.empty()) text += fmt::format(" of `{}`", call.kernel);
  if (!call.device.empty()) text += " on " + call.device;
  if (call.bytes) text += ", with " + quantity(*call.bytes, "bytes");
  if (call.build && *call.build < watch.builds.size() && !watch.builds[*call.build].options.empty())
    text += fmt::format(", with `{}`", watch.builds[*call.build].options);
  return text;
}

doc::Note unfinished_note(const UnfinishedLaunch& launch, Detail detail) {
  doc::Table table{.figures = {3}};
  for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
    const WatchedArgument& one = launch.arguments[i];
    if (one.kind == PassedAs::value || one.kind == PassedAs::sampler) continue;
    table.rows.push_back({fmt::format("argument {}", i), one.name,
                          one.kind == PassedAs::unknown ? "buffer" : std::string(name_of(one.kind)),
                          quantity(one.bytes, "bytes")});
  }
  const doc::Paragraph rest = shorten(table.rows, kMostWatchedRows, detail);
  const LaunchShape& shape = launch.shape;
  doc::Note note{"launch",
                 doc::Tone::note,
                 fmt::format("{} on {}, over {} work-item{}{}", launch.kernel, launch.device,
                             sides_text(shape.global),
                             shape.global == std::vector<std::uint64_t>{1} ? "" : "s",
                             shape.local.empty() ? "" : " in groups of " + sides_text(shape.local)),
                 {std::move(table)}};
  add_if_any(note.blocks, rest);
  return note;
}

std::string why_no_suspect(const WatchedStop& stop) {
  for (const UnfinishedLaunch& launch : stop.launches) {
    if (contains(launch.arguments, PassedAs::unknown, &WatchedArgument::kind)) {
      return fmt::format(
          "No cause is known. Without the source of `{}`, some of its needs are not known either. "
          "If the program caches its binaries, clear that cache and watch again.",
          launch.kernel);
    }
  }
  return "No limit is suspect: each size that is known is portable, or has been seen to work here.";
}

// Each once, however many processes met it.
doc::Section causes_section(const Report& report) {
  const Watch& watch = *report.watch;
  std::vector<Suspect> suspects;
  for (const WatchedStop& stop : watch.stops) {
    for (const Suspect& suspect : stop.suspects) add_new(suspects, suspect);
  }
  doc::Section section{"Why it stopped"};
  for (const Suspect& one : suspects) {
    section.blocks.emplace_back(
        doc::Note{std::string(name_of(one.likelihood)),
                  one.likelihood == Likelihood::likely ? doc::Tone::error : doc::Tone::warning,
                  fmt::format("cause: {}{}", name_of(one.need.resource),
                              one.kernel.empty() ? "" : " in " + one.kernel),
                  message_blocks(one.message, one.advice)});
  }
  if (suspects.empty()) {
    section.blocks.emplace_back(doc::Paragraph{why_no_suspect(watch.stops.front())});
  }
  if (suspects.empty() && !report.replay) {
    section.blocks.emplace_back(doc::Paragraph{
        "To do: `clprobe watch --replay` tells a kernel's own fault from its driver's."});
  }
  for (const Device* device : report.devices()) {
    if (device->limits.empty()) continue;
    section.blocks.emplace_back(doc::Paragraph{
        fmt::format("To check, clprobe ran the audit of {} on {}.",
                    join(transformed(device->limits, &LimitResult::probe), " and "), device->id),
        doc::Tone::faint});
  }
  return section;
}

// Whether a cause of a stop is about the same need of the same kernel.
bool is_told_as_cause(const KernelFinding& problem, const Watch& watch) {
  const auto tells = [&](const Suspect& suspect) {
    const bool is_elsewhere =
        !problem.devices.empty() && problem.devices != std::vector{suspect.device};
    return problem.subject == suspect.kernel && !is_elsewhere &&
           problem.cause.find(info_of(suspect.need.resource).cause) != std::string::npos;
  };
  return std::ranges::any_of(watch.stops, [&](const WatchedStop& stop) {
    return std::ranges::any_of(stop.suspects, tells);
  });
}

bool is_about_drivers(const FailedCall& call) {
  return call.call == "clGetPlatformIDs" && !call.log.empty();
}

doc::Section no_platform_section(const Report& report) {
  const FailedCall* call = find_where(report.watch->failed_calls, is_about_drivers);
  if (call == nullptr) return {};
  doc::Section section{"It found no platform"};
  section.blocks.emplace_back(doc::Paragraph{fmt::format(
      "clprobe finds {}. This is how each driver fares in the program's process:",
      report.platforms.empty() ? "none either"
                               : join(transformed(report.platforms, &Platform::name), ", "))});
  section.blocks.emplace_back(log_code(call->log));
  const bool needs_newer_library = call->log.find("libstdc++") != std::string::npos;
  const char* advice =
      report.platforms.empty() ? "Run `clprobe info`, which says more."
      : needs_newer_library
          ? "The program has loaded an older libstdc++ than the driver needs. Start it with "
            "LD_PRELOAD set to the libstdc++.so.6 that came with the driver."
          : "If a driver loads, the program's loader does not look for it. Check the program's "
            "OCL_ICD_VENDORS, and whether it brings a loader of its own, as conda and pip do.";
  section.blocks.emplace_back(doc::Paragraph{std::string("To do: ") + advice});
  return section;
}

doc::Section stop_section(const WatchedStop& stop, const Watch& watch, Detail detail) {
  doc::Section section{fmt::format("Under way when {} stopped", stop.process)};
  doc::Blocks& blocks = section.blocks;
  for (const WatchedCall& call : stop.calls)
    blocks.emplace_back(doc::Paragraph{fmt::format("It was in {}.", call_text(call, watch))});
  std::vector<UnfinishedLaunch> launches = stop.launches;
  const doc::Paragraph rest = shorten(launches, kMostWatchedNotes, detail);
  if (!launches.empty()) blocks.emplace_back(doc::Paragraph{"Not seen to finish, latest first:"});
  for (const UnfinishedLaunch& launch : launches)
    blocks.emplace_back(unfinished_note(launch, detail));
  add_if_any(blocks, rest);
  if (stop.launches.size() > 1 && !watch.sync)
    blocks.emplace_back(doc::Paragraph{"Run it again with --sync to see which of them it is."});
  return section;
}

doc::Section failed_calls_section(const Watch& watch, Detail detail) {
  std::vector<FailedCall> calls = watch.failed_calls;
  std::erase_if(calls, is_about_drivers);
  const doc::Paragraph rest = shorten(calls, kMostWatchedRows, detail);
  doc::Section section{"Calls that failed"};
  for (FailedCall& one : calls) {
    std::string after;
    if (one.unfinished > 0) {
      after = fmt::format(", waiting for `{}`{}", one.kernel,
                          one.unfinished > 1 ? " and earlier kernels" : "");
      one.kernel.clear();
    }
    section.blocks.emplace_back(doc::Paragraph{
        fmt::format("{}{}: {}{}.", call_text(one, watch), after, error_text(one.code),
                    one.count > 1 ? fmt::format(", {} times", grouped(one.count)) : "")});
    if (one.code == CL_INVALID_ARG_SIZE) {
      section.blocks.emplace_back(doc::Paragraph{
          "That is the arg_size that was passed. The kernel's parameter has another size.",
          doc::Tone::faint});
    }
    std::vector<std::string> log = split(log_code(one.log).text, "\n");
    const doc::Paragraph more = shorten(log, kMostWatchedRows, detail);
    if (!log.empty()) section.blocks.emplace_back(log_code(join(log, "\n")));
    add_if_any(section.blocks, more);
  }
  add_if_any(section.blocks, rest);
  return section;
}

doc::Section targets_section(const Watch& watch) {
  const std::array<doc::Cell, 4> verdicts{{{"undecided", doc::Tone::note},
                                           {"fits", doc::Tone::good},
                                           {"may not fit", doc::Tone::warning},
                                           {"does not fit", doc::Tone::error}}};
  doc::Table table;
  for (const WatchTarget& one : watch.targets) {
    std::string text = one.file.empty() ? fmt::format("{} {}", one.id, trim(one.name))
                                        : fmt::format("{} in {}", one.id, one.file);
    text += one.audited ? ", by its audit" : ", by what it reports";
    if (!one.not_checked.empty()) {
      text += "; not checked: " + join(one.not_checked, ", ");
    } else if (one.fit == Fit::undecided) {
      text += "; this run may not have shown every need";
    }
    table.rows.push_back({verdicts.at(static_cast<std::size_t>(one.fit)), text});
  }
  return {"Devices", {std::move(table)}};
}

std::string need_cell(const WatchedKernel& kernel, Resource resource) {
  const Need* need = kernel.needs.find(resource);
  const bool is_not_known = contains(kernel.not_known, name_of(resource));
  if (need == nullptr) return is_not_known ? "?" : "-";
  return fmt::format("{}{}{}", need->estimate ? "~" : "", short_bytes(need->amount),
                     is_not_known ? " + ?" : "");
}

doc::Section kernels_section(const Watch& watch, Detail detail) {
  doc::Table table{
      .head = {"kernel", "launches", "constant", "local", "private", "parameters", "largest shape"},
      .figures = {1, 2, 3, 4, 5}};
  bool lacks_spaces = false;
  for (const WatchedKernel& kernel : watch.kernels) {
    std::string constant = need_cell(kernel, Resource::constant_buffer);
    if (const Need* count = kernel.needs.find(Resource::constant_args); count && count->amount > 1)
      constant += fmt::format(" (of {})", count->amount);
    lacks_spaces = lacks_spaces || contains(kernel.not_known, name_of(Resource::constant_args));
    const auto items = [](const LaunchShape& shape) {
      double product = 1;
      for (const std::uint64_t side : shape.global) product *= static_cast<double>(side);
      return product;
    };
    const auto largest =
        std::max_element(kernel.shapes.begin(), kernel.shapes.end(),
                         [&](const auto& a, const auto& b) { return items(a) < items(b); });
    table.rows.push_back(
        {kernel.needs.subject + (watch.devices.size() > 1 ? " on " + kernel.device : ""),
         grouped(kernel.launches), constant, need_cell(kernel, Resource::local_memory),
         need_cell(kernel, Resource::private_memory), need_cell(kernel, Resource::parameter_size),
         largest == kernel.shapes.end() ? "" : shape_text(*largest)});
  }
  if (table.rows.empty()) return {"Kernels", {doc::Paragraph{"None was launched."}}};
  const doc::Paragraph rest = shorten(table.rows, kMostWatchedRows, detail);
  doc::Section section{"Kernels", {std::move(table)}};
  add_if_any(section.blocks, rest);
  section.blocks.emplace_back(doc::Paragraph{
      "A shape is work-items by group. ~ an estimate, ? no figure that can be trusted.",
      doc::Tone::faint});
  if (lacks_spaces) {
    section.blocks.emplace_back(doc::Paragraph{
        "The driver does not tell which buffers are __constant, and no source showed it. If the "
        "program caches its binaries, clear that cache; or build with -cl-kernel-arg-info."});
  }
  return section;
}

doc::Section needs_section(const Watch& watch, Detail detail) {
  const Needs total = total_needs(watch);
  doc::Table table;
  for (const Need& need : total.amounts) {
    const std::string_view unit = info_of(need.resource).unit;
    table.rows.push_back({std::string(name_of(need.resource)),
                          quantity(need.amount, unit),
                          {need.from, doc::Tone::faint}});
  }
  std::vector<std::string> formats;
  for (const ImageUse& image : total.images) add_new(formats, image.format);
  doc::Table words;
  if (!formats.empty()) words.rows.push_back({"image formats", join(formats, ", ")});
  if (!total.language.empty()) words.rows.push_back({"language", total.language});
  if (!total.extensions.empty()) words.rows.push_back({"extensions", join(total.extensions, ", ")});
  if (has_unknown_extensions(watch))
    words.rows.push_back({"not known", "the extensions of a program without its whole source"});
  for (const WatchedBuild& build : watch.builds) {
    if (detail == Detail::brief) break;
    words.rows.push_back({fmt::format("{} build on {}", name_of(build.origin), build.device),
                          build.options.empty() ? "no options" : build.options});
  }
  if (table.rows.empty() && words.rows.empty()) return {};
  return {"The most that it needs", {std::move(table), std::move(words)}};
}

}  // namespace

bool is_printed_watch_view(std::string_view text) {
  constexpr std::size_t kOpening = 2000;
  const std::string opening = join(split(text.substr(0, kOpening)), " ");
  const auto has = [&](const char* words) { return opening.find(words) != std::string::npos; };
  if (opening.starts_with('`'))
    return has("` exited with status ") || has("` was killed by ") || has("` was interrupted by ");
  return (opening.starts_with("## What ") || has("<title>What ")) && has(" needs of OpenCL");
}

doc::Document watch_view(const Report& report, Detail detail) {
  const Watch& watch = report.watch.value();
  doc::Document view{"What " + watch.command + " needs of OpenCL", {ending_of(watch)}};
  doc::Blocks& blocks = view.blocks;
  doc::append(blocks, notices(report));
  if (watch.processes == 0) {
    blocks.emplace_back(doc::Paragraph{
        "No OpenCL call was seen, so nothing was judged. Calls are missed in a program that is "
        "static, setuid or 32-bit, or that is started without LD_PRELOAD.",
        doc::Tone::warning});
    return view;
  }
  if (watch.stops.empty() && !watch.signal.empty())
    blocks.emplace_back(doc::Paragraph{"No OpenCL call or launch was under way."});
  if (!watch.stops.empty()) blocks.emplace_back(causes_section(report));
  for (const WatchedStop& stop : watch.stops)
    blocks.emplace_back(stop_section(stop, watch, detail));
  blocks.emplace_back(no_platform_section(report));
  blocks.emplace_back(failed_calls_section(watch, detail));
  if (watch.processes > 1) {
    blocks.emplace_back(doc::Paragraph{grouped(watch.processes) + " processes called OpenCL."});
  }
  if (!watch.variables.empty()) {
    blocks.emplace_back(
        doc::Paragraph{fmt::format("It ran with {}, so that no cached binary hides a source.",
                                   join(watch.variables, " and ")),
                       doc::Tone::faint});
  }
  if (watch.devices.empty()) {
    blocks.emplace_back(doc::Paragraph{
        "It made no queue, memory object or program on any device, so nothing was judged.",
        doc::Tone::warning});
  } else {
    // These would push the cause off a terminal's screen.
    if (detail != Detail::brief || watch.stops.empty())
      doc::append(blocks, {kernels_section(watch, detail), needs_section(watch, detail)});
    blocks.emplace_back(targets_section(watch));
    const bool went_well = watch.exit_status == 0 && watch.failed_calls.empty() &&
                           watch.stops.empty() && report.complete;
    std::vector<KernelFinding> problems = watch.problems;
    std::erase_if(problems, [&](const auto& one) { return is_told_as_cause(one, watch); });
    if (went_well || !problems.empty()) blocks.push_back(problems_block(problems, detail));
  }
  if (detail != Detail::brief) doc::append(blocks, all_findings(report));
  return view;
}

}  // namespace clprobe
