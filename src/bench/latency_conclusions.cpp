#include <CL/cl.h>
#include <fmt/format.h>

#include <algorithm>

#include "bench/conclusions.h"
#include "bench/figures.h"
#include "model/lists.h"
#include "model/text.h"
#include "model/units.h"
#include "timing/spaces.h"

namespace clprobe {
namespace {

// Shorter address arithmetic alone gives local memory up to a fifth on a CPU.
constexpr double kFasterMemory = 1.25;
constexpr double kSlowerMemory = 1 / 1.5;

// How a space's curve compares with that of global memory.
struct Lead {
  Holds faster = Holds::no;
  const Measurement* shown = nullptr;  // the largest size at which it leads, or else the smallest
  std::uint64_t largest = 0;           // of those tried
  bool lags = false;                   // it is much slower at every size
};

// One size alone is no lead: at the edge of a cache, the placing of the data decides.
Lead lead_of(const std::vector<const Measurement*>& curve) {
  Lead lead{Holds::no, curve.front(), curve.back()->size.value_or(0)};
  std::size_t unknown = 0;
  bool led = curve.size() == 1;
  for (const Measurement* point : curve) {
    const Holds leads = differs_by(*point, kFasterMemory);
    if (leads == Holds::yes && led) lead = {Holds::yes, point, lead.largest};
    if (leads == Holds::unknown) ++unknown;
    led = leads == Holds::yes;
  }
  if (lead.faster == Holds::no && 2 * unknown > curve.size()) lead.faster = Holds::unknown;
  lead.lags = std::ranges::all_of(curve, [](const Measurement* point) {
    return differs_by(*point, kSlowerMemory) == Holds::yes;
  });
  return lead;
}

std::string side_by_side(const Experiment& experiment, const Measurement& point) {
  const auto global = curve_of(experiment, kGlobalSpace);
  const Measurement* twin = *find_in(global, point.size, &Measurement::size);
  return fmt::format("{} ns against {} ns at {}", figure_text(point.value.median),
                     figure_text(twin->value.median), scaled_bytes(point.size.value_or(0)));
}

std::string local_claim(const Properties& device, bool faster) {
  const auto type = device.number("CL_DEVICE_LOCAL_MEM_TYPE");
  if (type != CL_LOCAL && type != CL_GLOBAL) return "";
  return fmt::format(" The driver reports {}, which {}.",
                     type == CL_LOCAL ? "dedicated memory (CL_LOCAL)" : "global memory (CL_GLOBAL)",
                     (type == CL_LOCAL) == faster ? "agrees" : "this does not bear out");
}

Conclusion conclude_local(const Experiment& experiment, const Lead& lead,
                          const Properties& device) {
  if (lead.faster == Holds::unknown) return too_noisy("local-memory", "if local memory is faster");
  const std::string figures = side_by_side(experiment, *lead.shown);
  if (lead.faster == Holds::yes) {
    return {"local-memory", "faster",
            fmt::format("Local memory is faster than global: {}.{}", figures,
                        local_claim(device, true)),
            "Stage data that a work-group reads many times in local memory."};
  }
  return {"local-memory", "ordinary",
          fmt::format("Local memory is ordinary memory, no faster than global: {}.{}", figures,
                      local_claim(device, false)),
          "Use it to share results within a group; a copy made only for speed gains no latency."};
}

Conclusion conclude_constant(const Experiment& experiment, const Lead& lead, std::string id,
                             std::string_view subject) {
  if (lead.faster == Holds::unknown) {
    return too_noisy(std::move(id), fmt::format("if a {} is faster", subject));
  }
  const std::string figures = side_by_side(experiment, *lead.shown);
  if (lead.lags) {
    return {std::move(id), "slower",
            fmt::format("A {} is slower than global memory up to the {} tried: {}.", subject,
                        scaled_bytes(lead.largest), figures),
            "Where one load leads to the next, pass the data as a global const pointer."};
  }
  if (lead.faster == Holds::no) {
    return {std::move(id), "ordinary",
            fmt::format("A {} is ordinary memory, no faster than global up to the {} tried: {}.",
                        subject, scaled_bytes(lead.largest), figures),
            "A global const pointer loses no latency, and has no small limit on its size."};
  }
  const std::string limit = scaled_bytes(lead.shown->size.value_or(0));
  return {std::move(id), "faster",
          fmt::format("A {} is faster than global memory up to {}, of the {} tried: {}.", subject,
                      limit, scaled_bytes(lead.largest), figures),
          fmt::format("Use it for up to {} of data that work-items read in step.", limit)};
}

std::string cache_claim(const Experiment& experiment, const Properties& device) {
  const std::uint64_t reported = device.number("CL_DEVICE_GLOBAL_MEM_CACHE_SIZE").value_or(0);
  if (reported == 0) return "The driver reports no cache.";
  // Sizes double, and a cache begins to miss before it is full.
  const bool matches = std::ranges::any_of(experiment.steps, [&](std::uint64_t step) {
    return step <= reported && reported < 4 * step;
  });
  return fmt::format("The driver reports a cache of {}, which matches {}.", scaled_bytes(reported),
                     matches ? "a step" : "no step");
}

Conclusion conclude_caches(const Experiment& experiment, const Properties& device) {
  if (experiment.steps.empty() && could_hide_step(experiment))
    return too_noisy("caches", "where the caches end");
  const auto global = curve_of(experiment, kGlobalSpace);
  std::vector<std::string> sizes;
  for (const std::uint64_t step : experiment.steps) sizes.push_back(scaled_bytes(step));
  const std::string message = fmt::format(
      "A global load takes {} ns at {} and {} ns at {}, {}. {}",
      figure_text(global.front()->value.median), scaled_bytes(global.front()->size.value_or(0)),
      figure_text(global.back()->value.median), scaled_bytes(global.back()->size.value_or(0)),
      sizes.empty() ? "with no step between" : "and steps up after " + join(sizes, ", "),
      cache_claim(experiment, device));
  if (sizes.empty()) return {"caches", "flat", message, "Tiling for a cache will gain little."};
  return {"caches", "stepped", message,
          fmt::format("Keep what a compute unit reads over and over within {}.", sizes.front())};
}

}  // namespace

Conclusions conclude_latency(const Experiment& experiment, const Properties& device) {
  Conclusions all;
  if (const auto curve = curve_of(experiment, kLocalSpace); !curve.empty()) {
    all.push_back(conclude_local(experiment, lead_of(curve), device));
  }
  if (const auto curve = curve_of(experiment, kArgumentSpace); !curve.empty()) {
    all.push_back(
        conclude_constant(experiment, lead_of(curve), "constant-argument", "constant argument"));
  }
  all.push_back(conclude_caches(experiment, device));
  return all;
}

Conclusions conclude_table_latency(const Experiment& experiment, const Properties& /*device*/) {
  return {conclude_constant(experiment, lead_of(curve_of(experiment, kTableSpace)),
                            "constant-table", "program-scope constant table")};
}

}  // namespace clprobe
