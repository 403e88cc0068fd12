#include "watch/describe.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "audit/lane.h"
#include "kernel/calibration.h"
#include "kernel/inquiry.h"
#include "kernel/outline.h"
#include "kernel/usage.h"
#include "model/text.h"
#include "model/units.h"
#include "system/progress.h"
#include "watch/needs.h"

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
  return std::any_of(words.begin(), words.end(), [&](const std::string& word) {
    return word == keyword || word == "__" + keyword;
  });
}

// False only if the whole text is known, and lacks it.
bool may_have_keyword(const RecordedBuild* build, const std::string& keyword) {
  if (build == nullptr || build->source.empty()) return true;
  const std::string text = build->source + " " + build->options;
  return has_keyword(text, keyword) || has_keyword(text, "include") ||
         text.find("#include") != std::string::npos || text.find("-include") != std::string::npos ||
         text.find("##") != std::string::npos;
}

bool lacks_types(const RecordedKernel& kernel) {
  return std::any_of(kernel.arguments.begin(), kernel.arguments.end(),
                     [](const auto& argument) { return kind_of(argument) == PassedAs::unknown; });
}

std::optional<std::uint64_t> figure_of(layout::Count count) {
  return count == layout::kUnknown ? std::nullopt : std::optional(count);
}

// The kernels of one device, by build.
class KernelDescriber {
 public:
  KernelDescriber(Recording& recording, std::size_t device) {
    for (RecordedProcess& process : recording.processes) {
      for (RecordedKernel& kernel : process.kernels) {
        if (kernel.device != device || kernel.figures.launches == 0) continue;
        kernels_[kernel.build ? &recording.builds[*kernel.build] : nullptr].push_back(&kernel);
      }
    }
  }

  // `lane` is null for a device that no worker can reach.
  void describe(Lane* lane) {
    bool wants_check = false;
    for (const auto& [build, kernels] : kernels_) {
      if (build != nullptr && !build->source.empty()) {
        read_declarations(*build, kernels);
        if (lane != nullptr) ask_compiler(*lane, *build, kernels);
      }
      const bool may_have_arrays = may_have_keyword(build, "local");
      for (RecordedKernel* kernel : kernels) {
        if (!may_have_arrays) kernel->local_bytes = {0, Basis::reported};
        wants_check =
            wants_check || may_have_arrays || figure_of(kernel->figures.private_bytes) >= kKiB;
      }
    }
    if (lane == nullptr) return;
    if (wants_check) check_figures(*lane);
    for (const auto& [build, kernels] : kernels_) {
      if (build != nullptr) size_arrays(*lane, *build, kernels);
    }
  }

 private:
  static Outcome compile(Lane& lane, Program program, const std::string& label) {
    const ProgressLine progress(1);
    progress.show("building " + label);
    return lane.run({.program = std::move(program), .describe_kernels = true}, label,
                    {.may_be_rejected = true});
  }

  // The program's own build is never changed, so the option that makes a driver tell goes to ours.
  static void ask_compiler(Lane& lane, const RecordedBuild& build,
                           const std::vector<RecordedKernel*>& kernels) {
    if (opencl_version(lane.target().device.properties) < Version{1, 2} ||
        std::none_of(kernels.begin(), kernels.end(), [](auto* one) { return lacks_types(*one); })) {
      return;
    }
    const Program program{build.source, std::string(trim(build.options + " -cl-kernel-arg-info"))};
    for (const KernelFacts& facts :
         compile(lane, program, kernels[0]->name + "'s source again").kernels) {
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

  void check_figures(Lane& lane) {
    const std::vector<KernelFacts> known =
        compile(lane, {calibration_source()}, "kernels of known size").kernels;
    const DeviceKernels trust{.local_query = local_query_trust(known),
                              .private_query = private_query_trust(known)};
    for (const auto& [build, kernels] : kernels_) {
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
  }

  // No query gives a program's tables, and some drivers' figures for a kernel are of no use.
  static void size_arrays(Lane& lane, RecordedBuild& build,
                          const std::vector<RecordedKernel*>& kernels) {
    const Outline outline = outline_of(build.source);
    std::vector<std::string> names;
    names.reserve(kernels.size());
    for (const RecordedKernel* kernel : kernels) names.push_back(kernel->name);
    const std::set<std::size_t> reached = reached_from(outline, names, {});
    Questions questions;
    for (std::size_t i = 0; i < outline.arrays.size(); ++i) {
      if (reached.contains(outline.arrays[i].owner)) questions.arrays.push_back(i);
    }
    if (questions.arrays.empty()) return;
    const Program inquiry{inquiry_source(outline, questions),
                          std::string(trim(replace_all(" " + build.options + " ", " -w ", " ")))};
    const Answers answers = read_answers(
        compile(lane, inquiry, "the sizes in " + names[0] + "'s source").build_log, questions);
    build.table_bytes = declared_bytes(outline, answers, names, AddressSpace::constant);
    for (RecordedKernel* kernel : kernels) {
      const auto fill = [&](Usage& usage, AddressSpace space) {
        const std::uint64_t bytes = declared_bytes(outline, answers, {kernel->name}, space);
        if (!usage.value && bytes > 0) usage = {bytes, Basis::declared, true};
      };
      fill(kernel->local_bytes, AddressSpace::local);
      fill(kernel->private_bytes, AddressSpace::private_memory);
    }
  }

  std::map<RecordedBuild*, std::vector<RecordedKernel*>> kernels_;
};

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

void place_devices(Recording& recording, Report& inventory) {
  std::set<std::string> taken;
  for (RecordedDevice& recorded : recording.devices) {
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
  const Outline outline = outline_of(build.source);
  const bool is_redefined =
      build.options.find("constant=") != std::string::npos ||
      std::any_of(outline.definitions.begin(), outline.definitions.end(), [](const auto& one) {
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
          argument.figures.passed == layout::Passed::buffer) {
        argument.type = "__global *";
      }
    }
  }
}

void describe_launched_kernels(Recording& recording, const Inventory& inventory) {
  for (std::size_t i = 0; i < recording.devices.size(); ++i) {
    const std::string& id = recording.devices[i].id;
    KernelDescriber describer(recording, i);
    if (!inventory.locations.contains(id)) {
      describer.describe(nullptr);
      continue;
    }
    Card card;  // nothing is launched, so there are no turns to share
    const Target target = make_target(device_with_id(inventory.report, id),
                                      inventory.locations.at(id), card, inventory.report.options);
    Lane lane(target);
    describer.describe(&lane);
  }
}

}  // namespace clprobe
