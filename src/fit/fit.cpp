#include "fit/fit.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <tuple>

#include "catalog/findings.h"
#include "catalog/minimums.h"
#include "fit/language.h"
#include "fit/resources.h"
#include "model/lists.h"
#include "model/units.h"

namespace clprobe {
namespace {

// The most work-items that the probe private-memory-group puts in its group.
constexpr std::uint64_t kProbedPrivateGroup = 8192;

std::string ceiling_text(const Ceiling& ceiling, std::uint64_t need, std::string_view unit) {
  const std::string safe = quantity(*ceiling.safe, unit);
  if (!ceiling.failure.empty() && ceiling.safe == 0U)
    return "the audit found that even at the smallest size " + ceiling.failure;
  if (!ceiling.failure.empty()) {
    return fmt::format("the audit found that {} works, and that at {} {}", safe,
                       quantity(*ceiling.fails_from, unit), ceiling.failure);
  }
  if (!ceiling.fails_from) return fmt::format("the audit went no further than {}", safe);
  if (ceiling.safe == 0U) return "the device takes none";
  if (need >= *ceiling.fails_from) return "the device's limit is " + safe;
  return fmt::format(
      "the device's limit is {}, {}", safe,
      ceiling.measured ? "though the audit saw that much work" : "as the listing rounds it");
}

// Libraries ask for every limit, and fit only their groups to the answer as a matter of course.
void soften(KernelFinding& problem, const Need& need) {
  problem.severity = is_of_group(need.resource) ? Severity::note : Severity::warning;
  problem.message += " The program asked its own device for a limit, so it may need less there.";
  problem.advice = "Check that the program goes by the answer, or watch it on that device.";
}

class FitJudge {
 public:
  FitJudge(const Needs& needs, const KnownDevice& known) : needs_(needs), known_(known) {}

  std::vector<KernelFinding> problems() && {
    for (const Need& need : needs_.amounts) {
      if (is_of_group(need.resource)) continue;
      if (!exceeds(need, ceiling_of(need.resource, known_)) &&
          need.resource == Resource::private_memory) {
        judge_private_memory_of_group(need);
      }
    }
    judge_group();
    judge_image_formats();
    append(problems_, language_problems(needs_, *known_.device));
    return std::move(problems_);
  }

 private:
  void add(std::string_view cause, Severity severity, std::string message) {
    problems_.push_back(
        kernel_finding(cause, needs_.subject, severity, std::move(message), {known_.device->id}));
  }

  bool exceeds(const Need& need, const Ceiling& ceiling) {
    if (!ceiling.safe || need.amount <= *ceiling.safe) return false;
    // The specification neither promises nor limits the size of a program's own tables.
    const bool certain = !need.estimate && need.resource != Resource::constant_data &&
                         ceiling.fails_from && need.amount >= ceiling.fails_from;
    const ResourceInfo& info = info_of(need.resource);
    add(info.cause, certain ? Severity::error : Severity::warning,
        fmt::format("{}; {}.", need_text(need), ceiling_text(ceiling, need.amount, info.unit)));
    if (need.asked) soften(problems_.back(), need);
    return true;
  }

  // A driver may give a kernel that requires its group more than the figure for any kernel. It
  // shows that by its answer for this kernel, or by reporting the hardware's own limit.
  Ceiling group_ceiling(const Need& items) const {
    Ceiling ceiling = ceiling_of(items.resource, known_);
    if (items.resource != Resource::required_group || !ceiling.failure.empty()) return ceiling;
    const Properties& device = known_.device->properties;
    const std::optional<std::uint64_t> longest = ceiling_of(Resource::work_item_x, known_).safe;
    std::optional<std::uint64_t> wider = device.number("CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD");
    // Some listings leave that query out.
    if (!wider && has_extension(device, "cl_amd_device_attribute_query")) wider = longest;
    if (known_.small_kernel_group && needs_.largest_group > known_.small_kernel_group &&
        needs_.largest_group <= longest) {
      wider = needs_.largest_group;
    }
    return wider > ceiling.safe ? Ceiling{wider, *wider + 1} : ceiling;
  }

  void judge_group() {
    const Need* items = needs_.group();
    if (items != nullptr && exceeds(*items, group_ceiling(*items))) return;
    for (const Resource side :
         {Resource::work_item_x, Resource::work_item_y, Resource::work_item_z}) {
      const Need* need = needs_.find(side);
      if (need != nullptr && exceeds(*need, ceiling_of(side, known_))) return;
    }
    if (items == nullptr || !needs_.largest_group || items->amount <= *needs_.largest_group) return;
    // A driver that holds a trivial kernel to the same figure is not speaking of this one.
    const bool certain = known_.small_kernel_group > needs_.largest_group;
    add("work-group", certain ? Severity::error : Severity::warning,
        fmt::format("{}; the driver promises this kernel {}{}.", need_text(*items),
                    grouped(*needs_.largest_group),
                    certain || !known_.small_kernel_group
                        ? ""
                        : ". It may run all the same: a trivial kernel is promised no more"));
  }

  // The audit tried one size of group. That the product is what counts holds where a group shares
  // one stack, and is not certain, so this is never an error.
  void judge_private_memory_of_group(const Need& bytes) {
    const Ceiling each = private_ceiling_in_group(known_);
    const bool is_fixed = needs_.group() != nullptr;
    const std::uint64_t items =
        is_fixed ? needs_.group()->amount : needs_.largest_group.value_or(1);
    if (items <= 1 || bytes.amount == 0) return;
    if (!each.safe) {
      if (bytes.amount < kMuchPrivateMemory / items) return;
      add("private-memory-untested", Severity::note,
          "It has much private memory for its largest group. No query gives that limit, and some "
          "drivers crash past it.");
      return;
    }
    const std::uint64_t probed =
        std::min({kProbedPrivateGroup, ceiling_of(Resource::work_group, known_).safe.value_or(1),
                  ceiling_of(Resource::work_item_x, known_).safe.value_or(1),
                  known_.small_kernel_group.value_or(kProbedPrivateGroup)});
    const std::uint64_t fitting = *each.safe * probed / bytes.amount;
    if (each.failure.empty() || items <= fitting) return;
    add("private-memory-group", Severity::warning,
        fmt::format("{}, and {} {}. In a group of {}, {}.", need_text(bytes),
                    is_fixed ? "runs in groups of" : "may run in groups of up to", grouped(items),
                    grouped(probed), ceiling_text(each, bytes.amount, "bytes")));
    if (fitting == 0) return;
    problems_.back().advice = fmt::format(
        "Launch it in groups of {} or fewer, which need no more in all than worked, and never "
        "leave the size to the driver. Or move its large private arrays to a __global buffer.",
        grouped(std::bit_floor(fitting)));
  }

  void judge_image_formats() {
    const bool has_lists = !known_.device->image_formats.empty() || known_.audit == nullptr;
    for (const ImageFormats& list : (has_lists ? known_.device : known_.audit)->image_formats) {
      for (const ImageUse& image : needs_.images) {
        if (list.image_type != image.image_type || list.access != image.access ||
            contains(list.formats, image.format)) {
          continue;
        }
        add("image-format", Severity::error,
            fmt::format("It needs the format {}, which the device does not list for {} with {}.",
                        image.format, image.image_type, image.access));
      }
    }
  }

  const Needs& needs_;
  const KnownDevice& known_;
  std::vector<KernelFinding> problems_;
};

}  // namespace

bool is_of_group(Resource resource) { return info_of(resource).cause == "work-group"; }

bool lacks_limit_for(const Need& need, const KnownDevice& known) {
  if (ceiling_of(need.resource, known).safe) return false;
  if (need.resource == Resource::total_memory) {  // there is room for the largest allocation
    const Need whole{Resource::allocation, need.amount};
    const std::optional<std::uint64_t> largest = ceiling_of(whole.resource, known).safe;
    return largest ? need.amount > *largest : lacks_limit_for(whole, known);
  }
  if (is_of_group(need.resource)) return need.amount > 1;
  const ResourceInfo& info = info_of(need.resource);
  const Properties& device = known.device->properties;
  const Minimum* minimum = find_minimum(info.property);
  if (minimum == nullptr || (info.needs_images() && device.flag("CL_DEVICE_IMAGE_SUPPORT") != true))
    return true;
  const bool is_full_profile = device.text("CL_DEVICE_PROFILE") != "EMBEDDED_PROFILE";
  return need.amount >
         minimum->figure(opencl_version(device).value_or(Version{1, 2}), is_full_profile);
}

std::vector<KernelFinding> hold_against(const Needs& needs, const KnownDevice& known) {
  return FitJudge(needs, known).problems();
}

std::vector<KernelFinding> hold_against_minimums(const Needs& needs,
                                                 const std::vector<KnownDevice>& devices) {
  std::vector<KernelFinding> problems;
  for (const Need& need : needs.amounts) {
    const ResourceInfo& info = info_of(need.resource);
    if (need.resource == Resource::private_memory && need.amount > kLargePrivateBytes) {
      problems.push_back(kernel_finding(
          "large-private-memory", needs.subject, Severity::warning,
          need_text(need) + ". A GPU keeps that much in slow memory, and some refuse 128 KiB."));
    }
    const auto fits = [&](const KnownDevice& known) {
      return need.amount <= ceiling_of(need.resource, known).safe.value_or(need.amount);
    };
    if (info.minimum == 0 || need.amount <= info.minimum ||
        (need.asked && is_of_group(need.resource)) || std::ranges::none_of(devices, fits)) {
      continue;
    }
    problems.push_back(kernel_finding(
        "minimum-" + std::string(info.cause), needs.subject,
        is_of_group(need.resource) ? Severity::note : Severity::warning,
        fmt::format("{}. Only {} is portable: the specification promises no more.", need_text(need),
                    info.unit == "bytes" ? exact_bytes(info.minimum) : grouped(info.minimum))));
  }
  return problems;
}

KernelFinding kernel_finding(std::string_view cause, std::string_view kernel, Severity severity,
                             std::string message, std::vector<std::string> devices) {
  const std::string id = std::string(KernelFinding::kPrefix).append(cause);
  return {make_finding(id, kernel, severity, std::move(message)), std::string(cause), "",
          std::move(devices)};
}

std::vector<KernelFinding> merged_problems(const std::vector<KernelFinding>& problems) {
  const auto words = [](const KernelFinding& one) {
    return std::tie(one.cause, one.severity, one.file, one.subject, one.message);
  };
  std::vector<KernelFinding> merged;
  for (const std::vector<KernelFinding>& alike : grouped_by(problems, words)) {
    merged.push_back(alike.front());
    for (const KernelFinding& one : alike) {
      for (const std::string& id : one.devices) add_new(merged.back().devices, id);
    }
  }
  std::ranges::stable_sort(merged, std::greater(), &KernelFinding::severity);
  return merged;
}

}  // namespace clprobe
