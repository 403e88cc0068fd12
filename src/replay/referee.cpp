#include "replay/referee.h"

#include <CL/cl.h>
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "drivers/survey.h"
#include "model/text.h"
#include "model/units.h"
#include "system/files.h"
#include "system/path.h"
#include "system/resources.h"

namespace clprobe {
namespace {

// Finding races takes about this many bytes of the host for each byte of a launch's memory.
constexpr std::uint64_t kRaceBytesPerByte = 64;
constexpr std::size_t kLongestLog = kMiB;

// Each work-item and each group takes the place of the one as far from the other end.
constexpr std::string_view kReverseOrder = R"(
#define get_global_id(d) (2 * get_global_offset(d) + get_global_size(d) - 1 - get_global_id(d))
#define get_local_id(d) (get_local_size(d) - 1 - get_local_id(d))
#define get_group_id(d) (get_num_groups(d) - 1 - get_group_id(d))
)";

// Clang calls these two where a value is undefined, and Oclgrind reports their writes.
constexpr std::string_view kUndefinedValues = R"(
__attribute__((weak)) void __ubsan_handle_float_cast_overflow_minimal(void) {
  *(__global volatile int *)8 = 0;
}
__attribute__((weak)) void __ubsan_handle_divrem_overflow_minimal(void) {
  *(__global volatile int *)8 = 0;
}
#define mul24(a, b) mul24((a) << 8 >> 8, (b) << 8 >> 8)
#define mad24(a, b, c) mad24((a) << 8 >> 8, (b) << 8 >> 8, c)
)";
// Oclgrind's own pass over a NaN, and a device's may return it.
constexpr std::string_view kNanBounds = R"(
#define min(a, b) ((a) != (a) ? (a) : (b) != (b) ? (b) : min(a, b))
#define max(a, b) ((a) != (a) ? (a) : (b) != (b) ? (b) : max(a, b))
#define clamp(x, low, high) ((x) != (x) ? (x) : clamp(x, low, high))
)";
constexpr std::string_view kSanitizerOptions =
    "-fsanitize=float-cast-overflow,integer-divide-by-zero -fsanitize-minimal-runtime "
    "-fsanitize-recover=float-cast-overflow,integer-divide-by-zero";

// A GPU saturates a float that is out of an integer's range, and x86 does not.
std::string saturated_conversions(const Leeway& leeway) {
  std::string macros;
  for (const std::string& word : leeway.words) {
    const std::vector<std::string> parts = split(word, "_");
    if (parts.size() < 2 || parts[0] != "convert" || word.find("_sat") != std::string::npos)
      continue;
    const std::size_t digits = std::min(parts[1].find_first_of("0123456789"), parts[1].size());
    const std::optional<Element> type = from_name<Element>(parts[1].substr(0, digits));
    if (!type || *type >= Element::f16) continue;
    macros += fmt::format(
        "#define {0}(...) _Generic((__VA_ARGS__), float{1}: convert_{2}_sat{3}(__VA_ARGS__), "
        "default: {0}(__VA_ARGS__))\n",
        word, parts[1].substr(digits), parts[1], parts.size() > 2 ? "_" + parts[2] : "");
  }
  return macros;
}

// Built-in functions may be off by several ulps, where the host's rounding moves them by one.
std::string nudged_functions(const Leeway& leeway, char sign) {
  std::string macros;
  for (const std::string& word : leeway.words) {
    if (!inexact_functions().contains(word)) continue;
    macros += fmt::format(
        "#define {0}(...) ({{ __typeof__({0}(__VA_ARGS__)) exact_ = {0}(__VA_ARGS__); "
        "exact_ * (1 {1} 4 * nextafter(exact_ * 0 + 1, exact_ * 0 + 2) {2} 4); }})\n",
        word, sign, sign == '+' ? '-' : '+');
  }
  return macros;
}

LaunchRequest with_prelude(LaunchRequest request, std::string_view prelude) {
  for (Program& unit : request.build.units)
    unit.source.insert(0, fmt::format("{}\n#line 1\n", prelude));
  return request;
}

std::string library_beside_program() {
  for (const std::string& program : found_on_path({"oclgrind"})) {
    std::error_code absent;
    const std::filesystem::path prefix =
        std::filesystem::canonical(path_of(program), absent).parent_path().parent_path();
    for (const char* library : {"lib/oclgrind/liboclgrind-rt-icd.so", "lib/liboclgrind-rt-icd.so",
                                "lib64/liboclgrind-rt-icd.so", "lib/oclgrind-rt-icd.dll"}) {
      if (std::filesystem::exists(prefix / library, absent)) return (prefix / library).string();
    }
  }
  return "";
}

// Oclgrind is made to take any launch that a device took.
struct RaisedLimit {
  const char* variable;
  const char* property;
  std::uint64_t value;
};
constexpr RaisedLimit kRaisedLimits[] = {
    {"OCLGRIND_MAX_WGSIZE", "CL_DEVICE_MAX_WORK_GROUP_SIZE", 8192},
    {"OCLGRIND_LOCAL_MEM_SIZE", "CL_DEVICE_LOCAL_MEM_SIZE", 16 * kMiB},
    {"OCLGRIND_CONSTANT_MEM_SIZE", "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE", kGiB},
    {"OCLGRIND_GLOBAL_MEM_SIZE", "CL_DEVICE_MAX_MEM_ALLOC_SIZE", 4 * kGiB - 1},
    {"OCLGRIND_GLOBAL_MEM_SIZE", "CL_DEVICE_GLOBAL_MEM_SIZE", 4 * kGiB - 1},
};

Device with_raised_limits(const Properties& properties) {
  Device device{.properties = properties};
  for (const RaisedLimit& limit : kRaisedLimits) device.properties.set(limit.property, limit.value);
  return device;
}

DeviceLocation with_own_settings(DeviceLocation location) {
  EnvironmentChanges& variables = location.route.environment;
  for (const RaisedLimit& limit : kRaisedLimits)
    variables[limit.variable] = std::to_string(limit.value);
  variables["OCLGRIND_MAX_ERRORS"] = "500";
  // The user's settings would change what its silence means.
  for (const char* name : {"QUICK", "DATA_RACES", "UNINITIALIZED", "UNIFORM_WRITES", "INTERACTIVE",
                           "CHECK_API", "PLUGINS", "INST_COUNTS", "BUILD_OPTIONS"})
    variables[std::string("OCLGRIND_") + name] = std::nullopt;
  return location;
}

}  // namespace

bool is_oclgrind(const Properties& platform) {
  return platform.text("CL_PLATFORM_NAME") == "Oclgrind";
}

std::optional<std::pair<SavedDevice, DeviceLocation>> find_oclgrind(const Inventory& inventory) {
  for (const Platform& platform : inventory.report.platforms) {
    if (!is_oclgrind(platform.properties) || platform.devices.empty()) continue;
    const Device& device = platform.devices.front();
    return {{{platform.properties, device.properties}, inventory.locations.at(device.id)}};
  }
  const std::string library = library_beside_program();
  if (library.empty()) return std::nullopt;
  Survey survey = survey_driver({library, "the PATH"}, {inventory.report.options.timeout});
  if (survey.platforms.empty() || survey.platforms[0].devices.empty()) return std::nullopt;
  const Platform& platform = survey.platforms[0];
  const Address first{0, 0};
  return {{{platform.properties, platform.devices[0].properties},
           {survey.route, {first, {1, 2}}, survey.identities[first]}}};
}

Referee::Referee(const SavedDevice& device, DeviceLocation location, const RunOptions& options,
                 std::string scratch)
    : implementation_(implementation_of(device)),
      device_(with_raised_limits(device.properties)),
      target_(make_target(device_, with_own_settings(std::move(location)), card_, options)),
      scratch_(std::move(scratch)) {
  // It claims to be every type of device, and no fault of its can harm a card.
  device_.properties.set("CL_DEVICE_TYPE", std::uint64_t{CL_DEVICE_TYPE_CPU});
}

Simulation Referee::check(const LaunchRequest& request) {
  const double timeout = target_.options.timeout;
  return extended(request, checked(request, false, timeout), timeout / 5);
}

Simulation Referee::check_whole(const LaunchRequest& request, Simulation first) {
  return extended(request, std::move(first), target_.options.timeout * kSlowFactor);
}

Simulation Referee::extended(const LaunchRequest& request, Simulation first, double seconds) {
  if (first.is_whole || (first.log.defect && is_invalid_access(*first.log.defect))) return first;
  const bool has_time = seconds > target_.options.timeout;
  if (first.result.outputs) {
    // Two groups also bear all that a launch costs once, so this is too high.
    const double estimate = first.result.seconds *
                            static_cast<double>(work_items_in(request.launch.global)) /
                            static_cast<double>(first.work_items);
    if (estimate > 8 * seconds) return first;
  } else if (!has_time || !first.result.death || first.result.death->kind != FailureKind::hang) {
    return first;
  }
  Simulation whole = checked(request, true, seconds);
  if (whole.result.outputs) return whole;
  if (whole.log.defect) first.log.defect = whole.log.defect;
  return first;
}

Simulation Referee::checked(const LaunchRequest& request, bool is_whole, double seconds) {
  const bool checks_races =
      memory_bytes_of(request.launch) * kRaceBytesPerByte <= available_host_memory() / 4;
  EnvironmentChanges variables;
  if (checks_races) variables["OCLGRIND_DATA_RACES"] = "1";
  Simulation simulation =
      simulate(with_options(request, "-cl-opt-disable"), variables, is_whole, seconds);
  simulation.checked_races = checks_races;
  return simulation;
}

Simulation Referee::vary(LaunchRequest request, const Leeway& leeway, Variation variation,
                         const Simulation& plain) {
  EnvironmentChanges variables;
  if (variation == Variation::rounding_up || variation == Variation::rounding_down) {
    request.rounding = variation == Variation::rounding_up ? HostRounding::up : HostRounding::down;
  } else if (variation == Variation::flushed_denormals) {
    request.rounding = HostRounding::flushing;
  } else if (variation == Variation::reverse_order) {
    request = with_prelude(request, kReverseOrder);
    variables["OCLGRIND_NUM_THREADS"] = "1";
  } else if (variation == Variation::unwritten_private) {
    request = with_options(request, "-ftrivial-auto-var-init=pattern");
  } else if (variation == Variation::unwritten_local) {
    variables["OCLGRIND_UNINITIALIZED"] = "1";
  } else if (variation == Variation::undefined_values) {
    request = with_prelude(request, std::string(kUndefinedValues) + saturated_conversions(leeway));
    if (leeway.floats) request = with_prelude(request, kNanBounds);
    request = with_options(request, kSanitizerOptions);
  }
  if (variation == Variation::optimised) {
    request = with_options(request, "-O2 -fno-unroll-loops");
  } else {
    request = with_options(request, "-cl-opt-disable");
  }
  const double seconds = target_.options.timeout * kSlowFactor;
  if (variation <= Variation::rounding_down) {
    const char sign = request.rounding == HostRounding::up ? '+' : '-';
    Simulation nudged = simulate(with_prelude(request, nudged_functions(leeway, sign)), variables,
                                 plain.is_whole, seconds);
    // A source may have functions of its own by those names, and then does not build so.
    if (nudged.result.outputs || nudged.result.death) return nudged;
  }
  return simulate(request, variables, plain.is_whole, seconds);
}

Simulation Referee::simulate(const LaunchRequest& request, EnvironmentChanges variables,
                             bool is_whole, double seconds) {
  const std::uint64_t items = work_items_in(request.launch.global);
  const std::uint64_t in_two_groups = 2 * work_items_in(request.launch.local);
  is_whole = is_whole || items <= in_two_groups;
  if (!is_whole) variables["OCLGRIND_QUICK"] = "1";

  auto entry = runners_.find({variables, seconds});
  if (entry == runners_.end()) {
    Target target = target_;
    target.timeouts.timeout = seconds;
    target.timeouts.runs_on_host = false;  // so that a launch gets just that long
    for (const auto& [name, value] : variables) target.location.route.environment[name] = value;
    target.location.route.environment["OCLGRIND_LOG"] =
        fmt::format("{}/oclgrind-{}.log", scratch_, runners_.size());
    entry = runners_.try_emplace({variables, seconds}, implementation_, target).first;
  }
  Runner& runner = entry->second;
  const std::string log_file =
      runner.target().location.route.environment.at("OCLGRIND_LOG").value();
  const bool is_fresh = !runner.has_worker();
  Simulation simulation{runner.run(request), {}, is_whole};

  std::string text(kLongestLog, '\0');
  std::ifstream in(path_of(log_file), std::ios::binary);
  text.resize(in.read(text.data(), kLongestLog).gcount());
  in.close();
  simulation.log = read_oclgrind_log(text, request.launch);
  if (!text.empty()) {
    // It counts its messages, and numbers its buffers, for as long as it lives.
    runner.end_worker();
    std::error_code ignored;
    std::filesystem::remove(path_of(log_file), ignored);
    if (!is_fresh && simulation.log.defect && simulation.log.defect->space == "global")
      return simulate(request, variables, is_whole, seconds);
  }
  if (simulation.log.gave_up) simulation.result = {.reason = "it cannot simulate this kernel"};
  if (simulation.result.death && simulation.result.death->kind == FailureKind::hang)
    simulation.result.reason = fmt::format("it needs more than {:g} s", seconds);
  if (simulation.result.outputs) simulation.work_items = is_whole ? items : in_two_groups;
  simulation.is_whole = is_whole && simulation.result.outputs;
  return simulation;
}

}  // namespace clprobe
