#include "watch/describe.h"

#include <CL/cl.h>
#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "audit/lane.h"
#include "fit/calibration.h"
#include "fit/usage.h"
#include "model/lists.h"
#include "model/text.h"
#include "model/units.h"
#include "source/outline.h"
#include "system/process.h"
#include "system/progress.h"
#include "watch/needs.h"
#include "watch/source_needs.h"

namespace clprobe {
namespace {

bool is_device(const RecordedDevice& recorded, const Platform& platform, const Device& device) {
  const auto same = [](const Properties& a, const Properties& b, std::string_view name) {
    return a.text(name) == b.text(name);
  };
  return same(recorded.platform, platform.properties, "CL_PLATFORM_NAME") &&
         same(recorded.properties, device.properties, "CL_DEVICE_NAME") &&
         same(recorded.properties, device.properties, "CL_DRIVER_VERSION");
}

// Twins are told apart by their position.
const Device* find_device(const RecordedDevice& recorded, const Report& inventory,
                          const std::set<std::string>& taken) {
  const Device* found = nullptr;
  for (const Platform& platform : inventory.platforms) {
    for (std::size_t i = 0; i < platform.devices.size(); ++i) {
      const Device& device = platform.devices[i];
      if (is_device(recorded, platform, device) && !taken.contains(device.id) &&
          (found == nullptr || i == recorded.position)) {
        found = &device;
      }
    }
  }
  return found;
}

bool has_keyword(std::string_view text, const std::string& keyword) {
  const std::vector<std::string> words = split(text, " \t\r\n*(),;{}=\\\"'");
  return contains(words, keyword) || contains(words, "__" + keyword);
}

// False only if the whole text is known, and lacks it.
bool may_have_keyword(const RecordedBuild* build, const std::string& keyword) {
  if (build == nullptr || build->text.empty()) return true;
  const std::string text = build->text + " " + build->options;
  const std::vector<std::string> words = split(text, " \t\r\n#\"<-");
  if (contains(words, "include")) return true;
  return has_keyword(text, keyword) || text.find("##") != std::string::npos;
}

bool lacks_types(const RecordedKernel& kernel) {
  return std::ranges::any_of(kernel.arguments, [](const auto& argument) {
    return kind_of(argument) == PassedAs::unknown;
  });
}

std::optional<std::uint64_t> figure_of(layout::Count count) {
  return count == layout::kUnknown ? std::nullopt : std::optional(count);
}

using KernelList = std::vector<RecordedKernel*>;

// Builds in a worker on one device, for as long as the time lasts. After that nothing builds.
class WorkerCompiler {
 public:
  explicit WorkerCompiler(const Target& target) : lane_(target) {}

  bool ran_out_of_time() const { return ran_out_; }

  void check_figures(const KernelList& kernels) {
    const std::vector<KernelFacts> known =
        compile({calibration_source()}, "kernels of known size").kernels;
    const DeviceKernels trust{.local_query = local_query_trust(known),
                              .private_query = private_query_trust(known)};
    for (RecordedKernel* kernel : kernels) {
      const KernelUsage usage =
          own_usage(trust,
                    {.local_bytes = figure_of(kernel->figures.local_bytes),
                     .private_bytes = figure_of(kernel->figures.private_bytes)},
                    std::nullopt);
      if (!kernel->local_bytes.value) kernel->local_bytes = usage.local_bytes;
      kernel->private_bytes = usage.private_bytes;
    }
  }

  // The program's own build is never changed, so the option that makes a driver tell goes to ours.
  void ask_for_types(const RecordedBuild& build, const KernelList& kernels) {
    if (opencl_version(lane_.target().device.properties) < Version{1, 2} ||
        std::ranges::none_of(kernels, [](auto* one) { return lacks_types(*one); })) {
      return;
    }
    const Program program{build.text, std::string(trim(build.options + " -cl-kernel-arg-info"))};
    for (const KernelFacts& facts :
         compile(program, kernels[0]->name + "'s source again").kernels) {
      for (RecordedKernel* kernel : kernels) {
        if (kernel->name != facts.name || !facts.arguments ||
            facts.arguments->size() != kernel->arguments.size()) {
          continue;
        }
        for (std::size_t i = 0; i < kernel->arguments.size(); ++i)
          kernel->arguments[i].type = (*facts.arguments)[i];
      }
    }
  }

  Outcome compile(Program program, const std::string& label) {
    ran_out_ = seconds_since(start_) > kTimeoutsInAll * lane_.target().options.timeout;
    if (ran_out_) return Outcome::not_decided("there was no time");
    const ProgressLine progress(1);
    progress.show("building " + label);
    return lane_.run({.program = std::move(program), .describe_kernels = true}, label,
                     {.may_be_rejected = true});
  }

 private:
  // A tuner has hundreds of programs. This many times --timeout go to them all.
  static constexpr double kTimeoutsInAll = 6;

  Lane lane_;
  Clock::time_point start_ = Clock::now();
  bool ran_out_ = false;
};

// Those that were launched on the device. `compiler` is null if no worker can reach it.
void describe_on_device(ProcessRecords& records, std::size_t device, WorkerCompiler* compiler,
                        bool wants_uses) {
  KernelList all;
  std::map<RecordedBuild*, KernelList> by_source;
  std::map<const RecordedBuild*, bool> may_have_arrays;
  bool wants_check = false;
  for (RecordedProcess& process : records.processes) {
    for (RecordedKernel& kernel : process.kernels) {
      if (kernel.device != device || kernel.figures.launches == 0) continue;
      RecordedBuild* build = kernel.build ? &records.builds[*kernel.build] : nullptr;
      all.push_back(&kernel);
      if (build != nullptr && !build->text.empty()) by_source[build].push_back(&kernel);
      if (!may_have_arrays.contains(build))
        may_have_arrays[build] = may_have_keyword(build, "local");
      if (!may_have_arrays[build]) kernel.local_bytes = {0, Basis::reported};
      // A new context can take a second, so it is spared where no figure can matter.
      wants_check =
          wants_check || may_have_arrays[build] || figure_of(kernel.figures.private_bytes) >= kKiB;
    }
  }
  for (const auto& [build, kernels] : by_source) read_declarations(*build, kernels);
  const std::set<std::uint32_t>& asked = records.devices[device].asked;
  SourceSettings settings{
      [](const Program&, const std::string&) { return Outcome::not_decided("no worker has it"); },
      wants_uses,
      asked.contains(CL_DEVICE_EXTENSIONS) || asked.contains(CL_DEVICE_EXTENSIONS_WITH_VERSION) ||
          asked.contains(CL_DEVICE_DOUBLE_FP_CONFIG)};
  if (compiler != nullptr) {
    settings.compile = std::bind_front(&WorkerCompiler::compile, compiler);
    if (wants_check) compiler->check_figures(all);
    for (const auto& [build, kernels] : by_source) compiler->ask_for_types(*build, kernels);
  }
  for (const auto& [build, kernels] : by_source) add_source_needs(*build, kernels, settings);
  for (RecordedBuild& build : records.builds) {
    if (build.device == device && !build.text.empty() && !by_source.contains(&build))
      add_source_needs(build, {}, settings);
  }
}

// Null unless there is just one, with as many parameters, and no other under an #if.
const std::vector<Parameter>* parameters_of(const Outline& outline, const RecordedKernel& kernel) {
  const std::vector<Parameter>* found = nullptr;
  for (const Definition& one : outline.definitions) {
    if (one.name != kernel.name) continue;
    if (found != nullptr || !one.parameters || one.parameters->size() != kernel.arguments.size())
      return nullptr;
    found = &*one.parameters;
  }
  return found;
}

}  // namespace

void place_devices(ProcessRecords& records, Report& inventory) {
  std::set<std::string> taken;
  for (RecordedDevice& recorded : records.devices) {
    const Device* device = find_device(recorded, inventory, taken);
    if (device == nullptr) {
      Platform& platform = inventory.platforms.emplace_back(
          Platform{.name = recorded.platform.text("CL_PLATFORM_NAME").value_or(""),
                   .properties = recorded.platform});
      device = &platform.devices.emplace_back(
          Device{fmt::format("{}:0", inventory.platforms.size() - 1),
                 recorded.properties.text("CL_DEVICE_NAME").value_or(""), recorded.properties});
      inventory.remarks.push_back(fmt::format(
          "The program found a device, {}, that clprobe does not. Only its main figures are here.",
          device->id));
    }
    recorded.id = device->id;
    taken.insert(device->id);
  }
}

void read_declarations(const RecordedBuild& build, const std::vector<RecordedKernel*>& kernels) {
  const Outline outline = outline_of(build.text, build.options);
  const bool is_redefined = std::ranges::any_of(outline.definitions, [](const auto& one) {
    return one.kind == Definition::Kind::macro && has_keyword(one.name, "constant");
  });
  const bool may_have_constant = may_have_keyword(&build, "constant");
  for (RecordedKernel* kernel : kernels) {
    const std::vector<Parameter>* declared = parameters_of(outline, *kernel);
    for (std::size_t i = 0; i < kernel->arguments.size(); ++i) {
      RecordedArgument& argument = kernel->arguments[i];
      if (declared != nullptr && argument.name.empty()) argument.name = (*declared)[i].name;
      if (declared != nullptr && argument.type.empty() && !is_redefined)
        argument.type = (*declared)[i].type;
      if (!may_have_constant && kind_of(argument) == PassedAs::unknown &&
          argument.figures.passed >= layout::Passed::buffer) {
        argument.type = "__global *";
      }
    }
  }
}

void describe_launched_kernels(ProcessRecords& records, Inventory& inventory, bool wants_uses) {
  for (std::size_t i = 0; i < records.devices.size(); ++i) {
    const std::string& id = records.devices[i].id;
    if (!inventory.locations.contains(id)) {
      describe_on_device(records, i, nullptr, wants_uses);
      continue;
    }
    Card card;  // nothing is launched, so there are no turns to share
    const Target target = make_target(device_with_id(inventory.report, id),
                                      inventory.locations.at(id), card, inventory.report.options);
    WorkerCompiler compiler(target);
    describe_on_device(records, i, &compiler, wants_uses);
    if (!compiler.ran_out_of_time()) continue;
    inventory.report.complete = false;
    inventory.report.remarks.push_back(
        fmt::format("There was no time to look into every source on {}; raise --timeout.", id));
  }
}

}  // namespace clprobe
