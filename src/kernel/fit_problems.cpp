#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "kernel/problems.h"
#include "kernel/usage.h"
#include "model/units.h"

namespace clprobe {
namespace {

// The most work-items that the probe private-memory-group puts in its group.
constexpr std::uint64_t kProbedPrivateGroup = 8192;
// A group's private memory from here up may not fit a thread's stack.
constexpr std::uint64_t kMuchPrivateMemory = kMiB;

struct Resource {
  std::string_view cause;
  std::string_view unit;
  std::string_view what;  // follows a quantity
};

constexpr Resource kLocalMemory{"local-memory", "bytes", " of local memory"};
constexpr Resource kPrivateMemory{"private-memory", "bytes",
                                  " of private memory for each work-item"};
constexpr Resource kConstantArguments{"constant-args", "arguments", " in __constant"};
constexpr Resource kGroup{"work-group", "work-items", " in a group"};
constexpr Resource kGroupSides[] = {{"work-group", "work-items", " along x"},
                                    {"work-group", "work-items", " along y"},
                                    {"work-group", "work-items", " along z"}};

std::string need_text(const Usage& usage, const Resource& resource) {
  const std::string need =
      quantity(usage.value.value_or(0), resource.unit) + std::string(resource.what);
  if (!usage.estimate) return "It needs " + need;
  return fmt::format("It needs about {} (an estimate{})", need,
                     usage.from ? " from " + *usage.from : "");
}

std::string ceiling_text(const Ceiling& ceiling, std::uint64_t need, std::string_view unit) {
  const std::string safe = quantity(*ceiling.safe, unit);
  if (!ceiling.failure.empty()) {
    return fmt::format("the audit found that {} works, and that at {} {}", safe,
                       quantity(*ceiling.fails_from, unit), ceiling.failure);
  }
  if (!ceiling.fails_from) return fmt::format("the audit went no further than {}", safe);
  return fmt::format("the device's limit is {}{}", safe,
                     need < *ceiling.fails_from ? ", though the audit saw that much work" : "");
}

// The problems of one kernel on one device.
class FitJudge {
 public:
  FitJudge(const DeviceKernels& device, std::string kernel, std::vector<KernelFinding>& problems)
      : device_(device), kernel_(std::move(kernel)), problems_(problems) {}

  void judge(const KernelUsage& kernel) {
    const Ceilings& limits = device_.limits;
    exceeds(kernel.local_bytes, limits.local_bytes, kLocalMemory);
    exceeds(kernel.constant_arguments, limits.constant_arguments, kConstantArguments);
    if (!kernel.required_group.empty()) judge_required_group(kernel);
    if (!exceeds(kernel.private_bytes, limits.private_bytes, kPrivateMemory))
      judge_private_memory_of_group(kernel);
  }

  bool exceeds(const Usage& usage, const Ceiling& ceiling, const Resource& resource) {
    if (!usage.value || !ceiling.safe || *usage.value <= *ceiling.safe) return false;
    const bool certain = !usage.estimate && ceiling.fails_from && usage.value >= ceiling.fails_from;
    add(resource.cause, certain ? Severity::error : Severity::warning,
        fmt::format("{}; {}.", need_text(usage, resource),
                    ceiling_text(ceiling, *usage.value, resource.unit)));
    return true;
  }

 private:
  void add(std::string_view cause, Severity severity, std::string message) {
    problems_.push_back(kernel_finding(cause, kernel_, severity, std::move(message), {device_.id}));
  }

  void judge_required_group(const KernelUsage& kernel) {
    const Ceilings& limits = device_.limits;
    const std::uint64_t items = required_items(kernel);
    if (exceeds({items}, limits.group, kGroup)) return;
    for (std::size_t i = 0; i < std::min<std::size_t>(3, kernel.required_group.size()); ++i) {
      if (exceeds({kernel.required_group[i]}, limits.group_sides.at(i), kGroupSides[i])) return;
    }
    if (!kernel.largest_group || items <= *kernel.largest_group) return;
    // A driver that holds a trivial kernel to the same figure is not speaking of this one.
    const bool certain = device_.small_kernel_group > kernel.largest_group;
    add(kGroup.cause, certain ? Severity::error : Severity::warning,
        fmt::format(
            "{}; the driver promises this kernel {}{}.", need_text({items}, kGroup),
            grouped(*kernel.largest_group),
            certain ? "" : ". It may run all the same: a trivial kernel is promised no more"));
  }

  // The audit tried one size of group. That the product is what counts holds where a group shares
  // one stack, and is not certain, so this is never an error.
  void judge_private_memory_of_group(const KernelUsage& kernel) {
    const Ceilings& limits = device_.limits;
    const Ceiling& each = limits.private_bytes_in_group;
    const std::uint64_t bytes = kernel.private_bytes.value.value_or(0);
    const bool is_fixed = !kernel.required_group.empty();
    const std::uint64_t group =
        is_fixed ? required_items(kernel) : kernel.largest_group.value_or(1);
    if (bytes == 0 || group <= 1) return;
    if (!each.safe) {
      if (bytes < kMuchPrivateMemory / group) return;
      add("private-memory-untested", Severity::note,
          "It has much private memory for its largest group. No query gives that limit, and some "
          "drivers crash past it.");
      return;
    }
    const std::uint64_t probed = std::min(
        {kProbedPrivateGroup, limits.group.safe.value_or(1), limits.group_sides[0].safe.value_or(1),
         device_.small_kernel_group.value_or(kProbedPrivateGroup)});
    const std::uint64_t fitting = *each.safe * probed / bytes;
    if (each.failure.empty() || group <= fitting) return;
    add("private-memory-group", Severity::warning,
        fmt::format("{}, and {} in groups of {}{}. In a group of {}, {}.",
                    need_text(kernel.private_bytes, kPrivateMemory), is_fixed ? "runs" : "may run",
                    is_fixed ? "" : "up to ", grouped(group), grouped(probed),
                    ceiling_text(each, bytes, "bytes")));
    if (fitting == 0) return;
    problems_.back().advice = fmt::format(
        "Launch it in groups of {} or fewer, which need no more in all "
        "than worked, and never leave the size to the driver. Or move "
        "its large private arrays to a __global buffer.",
        grouped(std::bit_floor(fitting)));
  }

  const DeviceKernels& device_;
  std::string kernel_;
  std::vector<KernelFinding>& problems_;
};

}  // namespace

std::vector<KernelFinding> fit_problems(const KernelCheck& check) {
  std::vector<KernelFinding> problems;
  for (const std::string& name : kernel_names(check.devices)) {
    for (const DeviceKernels& device : check.devices) {
      FitJudge judge(device, name, problems);
      if (const KernelUsage* kernel = find_kernel(device, name)) {
        judge.judge(*kernel);
      } else if (device.build == BuildStatus::failed) {
        // Some compilers refuse what does not fit, and other devices' figures may show why.
        judge.judge(borrowed_kernel(check.devices, name));
      }
    }
  }
  return problems;
}

}  // namespace clprobe
