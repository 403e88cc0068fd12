#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <optional>

#include "clprobe/probe.h"
#include "fit/fit.h"
#include "fit/resources.h"
#include "model/text.h"
#include "model/units.h"
#include "watch/judge.h"
#include "watch/needs.h"

namespace clprobe {
namespace {

// Programs exit with launches that they never waited for, and with threads that still wait.
bool was_cut_short(const RecordedProcess& process, const CommandEnd& end) {
  if (std::ranges::any_of(process.failures,
                          [](const RecordedCall& one) { return one.call.unfinished > 0; })) {
    return true;
  }
  if (end.is_clean())
    return !process.exited && !process.in_flight.empty() && !is_running(process.pid);
  return !process.exited || !process.in_flight.empty();
}

class StopExplainer {
 public:
  StopExplainer(const ProcessRecords& records, const RecordedProcess& process,
                const UsedDevices& used)
      : records_(records), process_(process), used_(used), stop_{process.name} {
    for (const RecordedKernel& kernel : process.kernels) {
      if (kernel.figures.has_finished == 0) continue;
      for (const Need& need : kernel_needs(records, kernel, &layout::Maxima::finished).amounts)
        finished_[kernel.device].add(need);
    }
  }

  WatchedStop explain() && {
    for (const RecordedCall& call : process_.in_flight) add_call(call);
    std::vector<const RecordedKernel*> open;
    for (const RecordedKernel& kernel : process_.kernels) {
      if (kernel.figures.open_queues > 0) open.push_back(&kernel);
    }
    std::sort(open.begin(), open.end(), [](const RecordedKernel* a, const RecordedKernel* b) {
      return a->figures.last_launch > b->figures.last_launch;
    });
    for (const RecordedKernel* kernel : open) {
      stop_.launches.push_back({kernel->name, records_.devices[kernel->device].id,
                                shape_of(kernel->figures.last_shape),
                                arguments_of(*kernel, &layout::Maxima::open)});
      Needs needs = kernel_needs(records_, *kernel, &layout::Maxima::open);
      // A driver that chooses the group can choose none larger than the launch.
      std::uint64_t items = 1;
      for (const std::uint64_t side : stop_.launches.back().shape.global)
        items *= std::min(side, needs.largest_group.value_or(1));
      if (needs.largest_group && needs.group() == nullptr)
        needs.largest_group = std::min(*needs.largest_group, items);
      weigh(needs, kernel->device);
    }
    std::stable_sort(
        stop_.suspects.begin(), stop_.suspects.end(),
        [](const Suspect& a, const Suspect& b) { return a.likelihood > b.likelihood; });
    return std::move(stop_);
  }

 private:
  void add_call(const RecordedCall& recorded) {
    const WatchedCall& call = stop_.calls.emplace_back(placed_call(records_, recorded));
    if (!recorded.device) return;
    Needs needs{call.kernel};
    if (call.call.starts_with("clCreateImage")) {
      needs.amounts = device_needs(records_.devices[*recorded.device]).amounts;
      std::erase_if(needs.amounts,
                    [](const Need& one) { return !info_of(one.resource).needs_images(); });
    } else if (!call.argument) {
      needs.add({Resource::allocation, call.bytes.value_or(0)});
    } else if (recorded.kernel &&
               *call.argument < process_.kernels[*recorded.kernel].arguments.size()) {
      const RecordedArgument& argument =
          process_.kernels[*recorded.kernel].arguments[*call.argument];
      const PassedAs kind = kind_of(argument);
      if (kind != PassedAs::constant && kind != PassedAs::local) return;
      needs.add(
          {.resource = kind == PassedAs::local ? Resource::local_memory : Resource::constant_buffer,
           .amount = call.bytes.value_or(0),
           .detail = in_argument(*call.argument, argument.name)});
    }
    weigh(needs, *recorded.device);
  }

  // A size that has finished on this device is not suspect, whatever the device reports.
  void weigh(const Needs& needs, std::size_t device) {
    const KnownDevice& known = used_.at(records_.devices[device].id);
    for (const Need& need : needs.amounts) {
      const Need* done = finished_[device].find(need.resource);
      if (done != nullptr && done->amount >= need.amount) continue;
      std::optional<Suspect> suspect = past_limit(need, needs, known);
      if (need.resource == Resource::private_memory && has_thread_stacks(known))
        suspect = on_thread_stack(need, needs, known, suspect);
      if (!suspect) suspect = faulted_in_audit(need, known);
      if (!suspect) suspect = untried(need, known);
      if (!suspect) continue;
      suspect->kernel = needs.subject;
      suspect->device = known.device->id;
      suspect->need = need;
      if (done != nullptr) {
        suspect->message += fmt::format(" The largest that was seen to finish had {}.",
                                        quantity(done->amount, info_of(need.resource).unit));
      }
      stop_.suspects.push_back(std::move(*suspect));
    }
  }

  static std::optional<Suspect> past_limit(const Need& need, const Needs& all,
                                           const KnownDevice& known) {
    Needs alone{all.subject, {need}};
    if (need.resource == Resource::private_memory) {  // which a whole group may need at once
      alone.largest_group = all.largest_group;
      for (const Resource group : {Resource::work_group, Resource::required_group}) {
        if (const Need* items = all.find(group)) alone.add(*items);
      }
    }
    for (const KernelFinding& problem : hold_against(alone, known)) {
      if (!problem.cause.starts_with(info_of(need.resource).cause)) continue;
      return Suspect{.likelihood = problem.severity == Severity::error ? Likelihood::likely
                                                                       : Likelihood::possible,
                     .message = problem.message,
                     .advice = problem.advice};
    }
    return std::nullopt;
  }

  // `past` is what holding the need against the device gave. The need is mostly an estimate, but a
  // probe that fails with less is a second witness.
  static std::optional<Suspect> on_thread_stack(const Need& need, const Needs& all,
                                                const KnownDevice& known,
                                                const std::optional<Suspect>& past) {
    const bool was_tried = ceiling_of(need.resource, known).safe.has_value() ||
                           private_ceiling_in_group(known).safe.has_value();
    if (!past && (was_tried || need.amount < kLargeForStack)) return std::nullopt;
    const std::uint64_t items =
        all.group() != nullptr ? all.group()->amount : all.largest_group.value_or(1);
    const std::string stack = fmt::format(
        "A CPU driver keeps a whole group's private memory on one thread stack, and here that is "
        "up to {}. ",
        scaled_bytes(need.amount * items));
    if (past && was_tried) {
      return Suspect{.likelihood = Likelihood::likely,
                     .message = stack + past->message,
                     .advice = past->advice};
    }
    return Suspect{.message = stack + need_text(need) + ".",
                   .advice =
                       "Launch it in smaller groups, or move its large private arrays to a "
                       "__global buffer."};
  }

  // An audit stops at a card's first fault, and so proves nothing. This program is the second
  // witness.
  static std::optional<Suspect> faulted_in_audit(const Need& need, const KnownDevice& known) {
    const ResourceInfo& info = info_of(need.resource);
    for (const std::string& probe : split(info.probes)) {
      const LimitResult* limit = known.audit != nullptr ? known.audit->limit(probe) : nullptr;
      if (limit == nullptr || limit->stopped_by != Stop::card_fault || !limit->works ||
          !limit->failure || limit->failure->size.value_or(kNoLimit) > need.amount)
        continue;
      return Suspect{.likelihood = Likelihood::likely,
                     .message = fmt::format("{}. In the audit too, at {}, {}.", need_text(need),
                                            quantity(*limit->failure->size, info.unit),
                                            describe(*limit->failure)),
                     .advice = fmt::format("Stay within {}, which the audit saw work.",
                                           quantity(*limit->works, info.unit))};
    }
    return std::nullopt;
  }

  static std::optional<Suspect> untried(const Need& need, const KnownDevice& known) {
    const ResourceInfo& info = info_of(need.resource);
    const Ceiling ceiling = ceiling_of(need.resource, known);
    if (info.minimum <= 1 || need.amount <= info.minimum || ceiling.measured || !ceiling.safe)
      return std::nullopt;
    return Suspect{
        .message =
            fmt::format("{}. The device claims {}, but only {} is portable.", need_text(need),
                        quantity(*ceiling.safe, info.unit), quantity(info.minimum, info.unit)),
        .advice = fmt::format("Try the claim with `clprobe audit -d {} --probe {} -o audit.json`, "
                              "then watch again with `--report audit.json`.",
                              known.device->id, join(split(info.probes), ","))};
  }

  const ProcessRecords& records_;
  const RecordedProcess& process_;
  const UsedDevices& used_;
  std::map<std::size_t, Needs> finished_;  // by device
  WatchedStop stop_;
};

}  // namespace

std::vector<WatchedStop> explain_stops(const ProcessRecords& records, const CommandEnd& end,
                                       const UsedDevices& used) {
  std::vector<WatchedStop> stops;
  for (const RecordedProcess& process : records.processes) {
    if (!was_cut_short(process, end)) continue;
    WatchedStop stop = StopExplainer(records, process, used).explain();
    if (!stop.calls.empty() || !stop.launches.empty()) stops.push_back(std::move(stop));
  }
  return stops;
}

}  // namespace clprobe
