// Chooses the trial or the query for a fault, and puts it in frame.c.in.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "cases/c_text.h"
#include "cases/case_trial.h"
#include "clprobe/embedded.h"
#include "clprobe/errors.h"
#include "drivers/worker.h"
#include "model/text.h"
#include "model/units.h"
#include "registry.h"
#include "repro/c_code.h"
#include "repro/fault.h"
#include "repro/query_code.h"
#include "repro/trial_code.h"
#include "worker/dispatch.h"

namespace clprobe {
namespace {

struct Subject {
  std::string title;  // never text from the report
  ReproCode code;
  Failure failure;
  std::optional<HostCall> host;
};

const LimitProbe* find_limit_probe(std::string_view id) {
  const auto& probes = limit_probes();
  const auto found = std::find_if(probes.begin(), probes.end(),
                                  [&](const LimitProbe& each) { return each.info.id == id; });
  return found == probes.end() ? nullptr : &*found;
}

Subject limit_subject(const Report& report, const Device& device, const LimitResult& result) {
  const LimitProbe* probe = find_limit_probe(result.probe);
  if (probe == nullptr)
    throw UserError(fmt::format("this clprobe has no limit named '{}'", result.probe));
  const auto reported = reported_figure(probe->info, device.properties);
  const std::optional<LimitPlan> plan = probe->plan(device.properties, reported.value_or(0));
  const std::uint64_t size = result.failure->size.value_or(0);
  if (!plan || size < std::max(plan->step, std::min(plan->control, reported.value_or(kNoLimit))) ||
      size > std::min(plan->cap, kNoLimit / 8)) {
    throw UserError(fmt::format("the report is damaged: {} never tries a size of {} on this device",
                                result.probe, size));
  }
  std::string title =
      fmt::format("clprobe's {} at {}", probe->info.id, quantity(size, probe->info.unit));
  if (reported) title += fmt::format(". {} is {}", probe->info.query, grouped(*reported));
  if (result.works) title += fmt::format(", and {} worked", grouped(*result.works));
  const Trial trial =
      probe->trial_at(device.properties, size, result.seed, report.options.thorough);
  return {title + ".", trial_code(trial, device.properties, *result.failure), *result.failure};
}

Subject case_subject(const Device& device, const FeatureResult& feature, const CaseResult& result) {
  const Case* each = find_case(result.id);
  if (each == nullptr) {
    throw UserError(fmt::format(
        "this clprobe has no case '{}'. If it is your own, give its file again with --probe-file",
        result.id));
  }
  Trial trial = case_trial(*each, device.properties, feature.seed, result.failure->element);
  // Hundreds of values would add nothing to a build that fails.
  if (each->builtin && result.failure->call == "clBuildProgram") trial = {trial.program};
  const CaseInfo& info = each->info;
  Subject subject{fmt::format("clprobe's {}{}.{}", info.id,
                              info.id.ends_with("/" + info.title) ? "" : ": " + info.title,
                              info.clause.empty() ? "" : " See " + info.clause + "."),
                  trial_code(trial, device.properties, *result.failure), *result.failure};
  subject.code.definitions += each->host_code;
  if (!each->function.empty()) subject.host = std::get<HostCall>(trial.steps.front());
  return subject;
}

Subject query_subject(const Fault& fault) {
  const PropertyInfo* query = find_property(fault.bare_subject());
  if (query != nullptr && fault.device != nullptr && !query->has(kOfKernel)) {
    const bool of_device = query->scope == Scope::device;
    const auto& failed = of_device ? fault.device->failed_queries : fault.platform->failed_queries;
    const auto own = std::find_if(failed.begin(), failed.end(), [&](const FailedQuery& one) {
      return one.property == query->name;
    });
    const Failure* failure = own != failed.end() ? &own->failure : nullptr;
    if (const auto code = query_code(
            *query, of_device ? fault.device->properties : fault.platform->properties, failure))
      return {fmt::format("Asks for {}, about which clprobe had a finding.", query->name), *code,
              failure != nullptr ? *failure : Failure()};
  }
  throw UserError(
      fmt::format("{} ({}) is not about one failed trial or one query, so no program repeats it",
                  fault.finding->id, fault.finding->subject));
}

// How the program knows its device from the others that the report had.
struct DeviceChoice {
  std::string wanted;  // part of its line
  std::string twin_state;
  std::string other_twin;  // a condition; empty if it has no twin
};

DeviceChoice device_choice(const Report& report, const Platform& platform, const Device& device) {
  constexpr std::size_t kLongestText = 255;
  const auto text = [](const Properties& of, const char* name, const std::string& otherwise) {
    return of.text(name).value_or(otherwise).substr(0, kLongestText);
  };
  DeviceChoice choice{fmt::format("| {} | {} |",
                                  text(device.properties, "CL_DEVICE_NAME", device.name),
                                  text(platform.properties, "CL_PLATFORM_NAME", platform.name))};
  const auto position = [](const std::string& id) {
    std::vector<std::uint64_t> numbers;
    for (const std::string& part : split(id, ":"))
      numbers.push_back(parse_number(part).value_or(0));
    return numbers;
  };
  std::vector<std::string> twins;  // their ids
  bool has_other_driver = false;
  for (std::size_t index = 0; index < report.platforms.size(); ++index) {
    const Platform& other = report.platforms[index];
    if (other.name != platform.name) continue;
    const bool is_same_driver = other.driver == platform.driver;
    has_other_driver = has_other_driver || !is_same_driver;
    for (const Device& each : other.devices) {
      if (is_same_driver && &each != &device && each.name == device.name) twins.push_back(each.id);
    }
    for (const UnselectedDevice& each : report.unselected) {
      if (is_same_driver && each.name == device.name &&
          each.id.starts_with(fmt::format("{}:", index)))
        twins.push_back(each.id);
    }
  }
  if (has_other_driver)
    choice.wanted += fmt::format(" driver {} |", text(device.properties, "CL_DRIVER_VERSION", ""));
  if (twins.empty()) return choice;

  const auto bus = device.properties.numbers("CL_DEVICE_PCI_BUS_INFO_KHR");
  if (bus && bus->size() == 4) {
    choice.twin_state = ", pci[4]";
    choice.other_twin = fmt::format(
        "(clGetDeviceInfo(ids[d], 0x410f, 16, pci, NULL) || memcmp(pci, (cl_uint[]){{{}, {}, {}, "
        "{}}}, 16))",
        (*bus)[0] & 0xffffffffU, (*bus)[1] & 0xffU, (*bus)[2] & 0xffU, (*bus)[3] & 0xffU);
  } else {
    choice.twin_state = ", seen = 0";
    choice.other_twin = fmt::format(
        "strstr(line, wanted) && seen++ != {}",
        std::count_if(twins.begin(), twins.end(),
                      [&](const std::string& id) { return position(id) < position(device.id); }));
  }
  return choice;
}

// Whether a header for OpenCL 1.2 lacks this call or constant.
bool is_after_1_2(const std::string& word) {
  static const std::set<std::string> constants{"CL_DEVICE_IMAGE_PITCH_ALIGNMENT",
                                               "CL_MEM_KERNEL_READ_AND_WRITE",
                                               "CL_PROFILING_COMMAND_COMPLETE"};
  return constants.contains(word) ||
         (word.starts_with("cl") &&
          dispatch_slot(word) >= dispatch_slot("clCreateCommandQueueWithProperties"));
}

// A line of the frame that ends in "//@ WORD..." stays only if one of those words is in `words`.
std::string frame_for(const std::set<std::string>& words,
                      const std::map<std::string, std::string>& parts) {
  std::string program;
  for (const std::string& line : split(embedded_file("src/repro/frame.c.in"), "\n")) {
    const std::size_t mark = std::min(line.find(" //@ "), line.size());
    const std::vector<std::string> keys = split(line.substr(mark), " /@");
    if (!keys.empty() && std::none_of(keys.begin(), keys.end(),
                                      [&](const std::string& key) { return words.contains(key); }))
      continue;
    // What is put in is never searched for another name.
    for (const std::string& piece : split(line.substr(0, mark), "@"))
      program += parts.contains(piece) ? parts.at(piece) : piece;
    program += '\n';
  }
  return program;
}

}  // namespace

bool has_changed(const Fault& fault) {
  if (fault.failed_case) {
    const Case* each = find_case(fault.failed_case->id);
    return each != nullptr && each->revision() != fault.failed_case->revision;
  }
  const LimitProbe* probe = fault.limit != nullptr ? find_limit_probe(fault.limit->probe) : nullptr;
  return probe != nullptr && probe->revision() != fault.limit->probe_revision;
}

std::string reproducer(const Report& report, const Fault& fault) {
  const Subject subject =
      fault.limit != nullptr ? limit_subject(report, *fault.device, *fault.limit)
      : fault.failed_case    ? case_subject(*fault.device, *fault.feature, *fault.failed_case)
                             : query_subject(fault);
  const DeviceChoice choice = device_choice(report, *fault.platform, *fault.device);
  const std::vector<std::string> tokens = c_tokens(subject.code.definitions + subject.code.calls);
  std::set<std::string> words(tokens.begin(), tokens.end());
  const bool after_1_2 = std::ranges::any_of(words, is_after_1_2);
  if (after_1_2) words.insert("after_1_2");
  if (!choice.other_twin.empty()) words.insert("twin");
  // Windows has no fork, so there a crash or a hang is the program's own.
  if (subject.failure.died() && !report.host.os.starts_with("Windows")) words.insert("died");

  std::string globals;
  if (words.contains("context") || words.contains("queue"))
    globals += " static cl_context context; static cl_command_queue queue;";
  if (subject.host && words.contains("kernel")) globals += " static cl_kernel kernel;";
  if (words.contains("WRONG")) globals += " static int any_wrong;";
  if (subject.host && words.contains("seed"))
    globals += fmt::format("\nstatic const cl_uint seed = {:#x};", subject.host->seed);
  if (subject.host && words.contains("memory_bytes"))
    globals += fmt::format(" static const cl_ulong memory_bytes = {};", subject.host->bytes);
  // As long as a build may take, and for a sweep of every word as long as a whole probe.
  const double seconds = std::max(report.options.timeout * kSlowFactor,
                                  report.options.thorough ? report.options.probe_time : 0);
  std::string title = printable(subject.title);
  for (const char* mark : {"*/", "/*", "??"}) title = replace_all(title, mark, "..");
  return frame_for(
      words,
      {{"TITLE", title},
       {"VERSION", after_1_2 ? "300" : "120"},
       {"SKIPPED", words.contains("SKIP") ? ", 77: not advertised" : ""},
       {"IF_WRONG", words.contains("WRONG") ? "any_wrong ? FAIL(\"failed\\n\") : (void)" : ""},
       {"GLOBALS", globals},
       // A driver may well exit with 0 or 2 itself, so the child has codes of its own.
       {"NO_DEVICE", words.contains("died") ? "44" : "2"},
       {"PASSED", words.contains("died") ? "42" : "0"},
       {"DEFINITIONS", subject.code.definitions},
       {"WANTED", c_string(choice.wanted)},
       {"TWIN_STATE", choice.twin_state},
       {"OTHER_TWIN", choice.other_twin},
       {"SECONDS", std::to_string(std::lround(std::ceil(std::clamp(seconds, 1.0, 86400.0))))},
       {"CALLS", subject.code.calls}});
}

}  // namespace clprobe
