// Chooses the trial or the query for a fault, and puts it in frame.c.in.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <sstream>

#include "cases/c_text.h"
#include "cases/case_trial.h"
#include "cases/registry.h"
#include "clprobe/embedded.h"
#include "clprobe/errors.h"
#include "drivers/worker.h"
#include "model/text.h"
#include "model/units.h"
#include "repro/c_code.h"
#include "repro/fault.h"
#include "repro/launch_code.h"
#include "repro/query_code.h"
#include "repro/trial_code.h"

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

Subject case_subject(const Fault& fault) {
  const Device& device = *fault.device;
  const FeatureResult& feature = *fault.feature;
  const CaseResult& result = *fault.failed_case;
  const Case* each = fault.reduced ? fault.reduced.get() : find_case(result.id);
  if (each == nullptr) {
    throw UserError(fmt::format(
        "this clprobe has no case '{}'. If it is your own, give its file again with --probe-file",
        result.id));
  }
  Case alone = *each;
  if (!alone.from_user)
    alone.shared_source = without_unused_macros(alone.shared_source, alone.own_source);
  Trial trial = case_trial(alone, device.properties, feature.seed, result.failure->element);
  // Hundreds of values would add nothing to a build that fails.
  if (each->builtin && result.failure->call == "clBuildProgram") trial = {trial.program};
  const CaseInfo& info = each->info;
  Subject subject{fmt::format("clprobe's {}{}.{}", info.id,
                              info.id.ends_with("/" + info.title) ? "" : ": " + info.title,
                              info.clause.empty() ? "" : " See " + info.clause + "."),
                  trial_code(trial, device.properties, *result.failure), *result.failure};
  subject.code.definitions += each->host_code() + "\n";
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
  // Where another card has the same name, one of these tells them apart.
  std::string pci_address;
  std::optional<std::ptrdiff_t> position;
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
    choice.pci_address = fmt::format("{}, {}, {}, {}", (*bus)[0] & 0xffffffffU, (*bus)[1] & 0xffU,
                                     (*bus)[2] & 0xffU, (*bus)[3] & 0xffU);
  } else {
    choice.position = std::ranges::count_if(
        twins, [&](const std::string& id) { return position(id) < position(device.id); });
  }
  return choice;
}

// The frame's first lines say what its marks mean.
std::string frame_for(const std::set<std::string>& words) {
  std::string frame;
  std::istringstream lines(embedded_file("src/repro/frame.c.in"));
  for (std::string line; std::getline(lines, line);) {
    const std::size_t mark = line.find("//@");
    if (mark == std::string::npos) {
      frame += line + '\n';
    } else if (mark > 0 && std::ranges::any_of(split(line.substr(mark + 3)), [&](const auto& key) {
                 return words.contains(key);
               })) {
      frame += line.substr(0, line.find_last_not_of(' ', mark - 1) + 1) + '\n';
    }
  }
  return frame;
}

// Replaces each $NAME. What is put in is never searched for another name.
std::string with_parts(std::string_view frame, const std::map<std::string, std::string>& parts) {
  std::string program;
  for (std::size_t start = frame.find('$'); start != frame.npos; start = frame.find('$')) {
    const std::size_t end = frame.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_", start + 1);
    program += frame.substr(0, start);
    program += parts.at(std::string(frame.substr(start + 1, end - start - 1)));
    frame.remove_prefix(end);
  }
  return program + std::string(frame);
}

// For the comment that opens the program.
std::string title_lines(const std::string& title) {
  std::string safe = printable(title);
  for (const char* mark : {"*/", "/*", "??"}) safe = replace_all(safe, mark, "..");
  return join(wrap(safe, 96), "\n * ");
}

std::string framed(const Report& report, const Subject& subject, const DeviceChoice& choice) {
  const std::vector<std::string> tokens = c_tokens(subject.code.definitions + subject.code.calls);
  std::set<std::string> words(tokens.begin(), tokens.end());
  if (subject.host) words.insert("host_case");
  if (!choice.pci_address.empty()) words.insert("by_address");
  if (choice.position) words.insert("by_position");
  // Windows has no fork, so there a crash or a hang is the program's own.
  if (subject.failure.died() && !report.host.os.starts_with("Windows")) words.insert("died");

  // As long as a build may take, and for a sweep of every word as long as a whole probe.
  const double seconds = std::max(report.options.timeout * kSlowFactor,
                                  report.options.thorough ? report.options.probe_time : 0);
  const HostCall host = subject.host.value_or(HostCall());
  const std::string whole = with_parts(
      frame_for(words),
      {{"TITLE", title_lines(subject.title)},
       {"SEED", fmt::format("{:#x}", host.seed)},
       {"MEMORY_BYTES", std::to_string(host.bytes)},
       {"DEFINITIONS",
        c_string_constant("reported_device", choice.wanted) + subject.code.definitions},
       {"PCI_ADDRESS", choice.pci_address},
       {"POSITION", std::to_string(choice.position.value_or(0))},
       {"SECONDS", std::to_string(std::lround(std::ceil(std::clamp(seconds, 1.0, 86400.0))))},
       {"CALLS", std::string(trim(subject.code.calls))}});
  const std::size_t after_includes = whole.find("\n\n") + 2;
  const std::string needed =
      definitions_for("main", std::string_view(whole).substr(after_includes));
  return whole.substr(0, after_includes) + std::string(trim(needed)) + '\n';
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
  const Subject subject = fault.limit != nullptr
                              ? limit_subject(report, *fault.device, *fault.limit)
                          : fault.failed_case ? case_subject(fault)
                                              : query_subject(fault);
  const DeviceChoice choice = device_choice(report, *fault.platform, *fault.device);
  return framed(report, subject, choice);
}

std::string launch_reproducer(const Report& report, const WrongLaunch& wrong) {
  const Failure failure{.kind =
                            wrong.expected.empty() ? FailureKind::crash : FailureKind::wrong_data};
  const Subject subject{"One launch of a kernel, as clprobe recorded it from a program.",
                        launch_code(wrong), failure};
  const DeviceChoice choice = device_choice({}, {.properties = wrong.device.platform},
                                            {.properties = wrong.device.properties});
  return framed(report, subject, choice);
}

}  // namespace clprobe
