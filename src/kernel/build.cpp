#include "kernel/build.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "drivers/worker.h"
#include "fit/calibration.h"
#include "fit/inquiry.h"
#include "fit/language.h"
#include "fit/usage.h"
#include "kernel/diagnostics.h"
#include "model/lists.h"
#include "model/text.h"
#include "model/units.h"

namespace clprobe {
namespace {

constexpr const char* kUnoptimised = " -cl-opt-disable";
constexpr std::size_t kLogBytesKept = 64 * kKiB;
// Each costs another build of the file.
constexpr std::size_t kMostFatalKernels = 4;

bool names_a_place(const Outcome& outcome, const KernelSource& source) {
  return has_error(read_build_log(outcome.build_log, source));
}

// Its start, and the errors that so many warnings would hide.
std::string shortened_log(const std::string& log) {
  if (log.size() <= kLogBytesKept) return log;
  const std::size_t cut = std::min(log.rfind('\n', kLogBytesKept), kLogBytesKept);
  std::string kept = log.substr(0, cut);
  for (const std::string& line : split(std::string_view(log).substr(cut), "\n")) {
    if (line.find("error: ") != std::string::npos && kept.size() + line.size() < 2 * kLogBytesKept)
      kept += "\n" + line;
  }
  return kept;
}

// Whether the driver died creating a kernel, which is then the last one described.
bool died_in_kernel(const Outcome& outcome) {
  return outcome.failure && !outcome.kernels.empty() && outcome.kernels.back().failure;
}

// The definition of a kernel, in the branches that count.
const Definition* definition_of(const Outline& outline, const std::string& name,
                                const Branches& taken) {
  const Definition* found = nullptr;
  for (const Definition& each : outline.definitions) {
    if (each.kind != Definition::Kind::function || each.name != name || !counts(each.branch, taken))
      continue;
    if (found != nullptr) return nullptr;  // which of them is not known
    found = &each;
  }
  return found;
}

std::vector<std::string> parameter_types(const Definition& function) {
  return transformed(function.parameters.value_or(std::vector<Parameter>()), &Parameter::type);
}

std::vector<std::string> kernels_in(const Outline& outline, const Branches& taken) {
  std::vector<std::string> names;
  for (const Definition& each : outline.definitions) {
    if (each.is_kernel && counts(each.branch, taken)) add_new(names, each.name);
  }
  return names;
}

// What only the compiler's front end can tell of these kernels.
Questions questions_on(const Outline& outline, const std::vector<std::string>& names,
                       const std::vector<KernelFacts>& kernels) {
  Questions questions{arrays_of(outline, names)};
  std::set<std::string> types;
  const auto ask_of = [&](const std::vector<std::string>& arguments) {
    for (std::string& type : count_arguments(arguments, 0).unsized) types.insert(std::move(type));
  };
  std::set<std::string> described;
  for (const KernelFacts& kernel : kernels) {
    if (!kernel.arguments) continue;
    ask_of(*kernel.arguments);
    described.insert(kernel.name);
  }
  for (const Definition& each : outline.definitions) {
    if (each.is_kernel && !described.contains(each.name)) ask_of(parameter_types(each));
  }
  questions.types.assign(types.begin(), types.end());
  return questions;
}

Usage declared_usage(std::uint64_t bytes) {
  return bytes == 0 ? Usage() : Usage{bytes, Basis::declared, true};
}

KernelUsage declared_kernel(const Outline& outline, const Answers& answers, const std::string& name,
                            std::uint64_t pointer_bytes) {
  KernelUsage kernel{
      name, declared_usage(declared_bytes(outline, answers, {name}, AddressSpace::local)),
      declared_usage(declared_bytes(outline, answers, {name}, AddressSpace::private_memory))};
  const Definition* definition = definition_of(outline, name, answers.taken);
  if (definition != nullptr && definition->parameters) {
    set_arguments(kernel,
                  count_arguments(parameter_types(*definition), pointer_bytes, answers.types),
                  Basis::declared);
  }
  return kernel;
}

class Builder {
 public:
  Builder(const Properties& device, const Compile& compile, BuildSettings settings)
      : device_(device), compile_(compile), settings_(settings) {}

  Build build(const KernelSource& source) {
    Build build{{.file = source.name}};
    DeviceKernels& device = build.device;
    if (!source.program.spirv.empty() && loads_spirv(device_) == false) {
      device.build = BuildStatus::failed;
      device.reason = "the device does not take SPIR-V";
      return build;
    }
    Outcome outcome = build_users_program(source);
    device.log = shortened_log(outcome.build_log);
    device.failure = outcome.failure;
    if (!outcome.passed()) device.reason = describe(outcome);
    if (outcome.undecided) return build;
    device.build = outcome.passed() ? BuildStatus::built : BuildStatus::failed;
    const Program program =
        outcome.passed() ? source.program
                         : with_other_options(source, outcome, device).value_or(source.program);
    if (!outcome.passed()) {
      if (names_a_place(outcome, source)) return build;
      outcome.kernels.clear();
    }
    measure(program, outcome.kernels, device);
    read_declarations(source, program, outcome.kernels, build);
    build.program.add({Resource::constant_data, device.constant_bytes.value.value_or(0)});
    build.program.language = language_of(source.program.options);
    return build;
  }

 private:
  // After a build in which the driver died creating a kernel, what the other kernels give.
  Outcome with_fatal_kernels_skipped(Outcome outcome, const KernelSource& source) const {
    Program program = source.program;
    std::vector<KernelFacts> fatal;
    while (died_in_kernel(outcome) && fatal.size() < kMostFatalKernels) {
      const std::string name = fatal.emplace_back(outcome.kernels.back()).name;
      program.skipped_kernels.push_back(name);
      outcome = compile_(program, source.name + " without " + name);
    }
    append(outcome.kernels, std::move(fatal));
    return outcome;
  }

  // A compiler that names a place in the source has answered. Any other failure counts only if it
  // comes again, and if the device can build something else.
  Outcome build_users_program(const KernelSource& source) const {
    Outcome first = compile_(source.program, source.name);
    if (!first.failure || names_a_place(first, source)) return first;
    Outcome second = compile_(source.program, source.name + " again");
    if (second.passed())
      return Outcome::not_decided(
          fmt::format("it failed once ({}) and then built", describe(first)));
    if (second.undecided) return second;
    const Outcome control = compile_({kTrivialKernel}, "a trivial kernel");
    if (!control.passed())
      return Outcome::not_decided("a trivial kernel does not build either: " + describe(control));
    return with_fatal_kernels_skipped(std::move(second), source);
  }

  // The program with other options, if they make it build. `outcome` is then that build's.
  std::optional<Program> with_other_options(const KernelSource& source, Outcome& outcome,
                                            DeviceKernels& device) const {
    const bool is_placed =
        std::ranges::any_of(read_build_log(outcome.build_log, source), may_fail_build);
    const auto builds = [&](const Program& program, const std::string& how) {
      Outcome retried = compile_(program, source.name + how);
      if (!retried.passed()) return false;
      outcome = std::move(retried);
      return true;
    };
    if (outcome.failure->died()) return std::nullopt;
    Program lenient = source.program;
    lenient.options = without_option(lenient.options, "-Werror");
    if (lenient.options != trim(source.program.options) && builds(lenient, " without -Werror")) {
      device.builds_without_werror = true;
      return lenient;
    }
    const std::string given = language_of(source.program.options);
    for (const Version version : {Version{3, 0}, Version{2, 0}}) {
      if (!is_placed || speaks(device_, version) == false || given.starts_with("CLC") ||
          given == "CL" + version.text()) {
        continue;
      }
      const std::string option = "-cl-std=CL" + version.text();
      Program newer = source.program;
      newer.options = without_option(newer.options, "-cl-std=" + given) + " " + option;
      if (!builds(newer, " with " + option)) continue;
      device.builds_with = option;
      return newer;
    }
    return std::nullopt;
  }

  const DeviceKernels& calibration() {
    if (calibration_) return *calibration_;
    DeviceKernels& found = calibration_.emplace();
    if (settings_.is_offline) {
      found.local_query = found.private_query = {Trust::reliable};
      return found;
    }
    const Outcome known = compile_({calibration_source()}, "kernels of known size");
    if (!known.passed()) {
      found.local_query =
          found.private_query = {.evidence = "could not be checked, since " + describe(known)};
      return found;
    }
    found.small_kernel_group = small_kernel_group(known.kernels);
    found.local_query = local_query_trust(known.kernels);
    found.private_query = private_query_trust(known.kernels);
    if (found.private_query.trust != Trust::inflated) return found;
    const QueryTrust plain = private_query_trust(
        compile_({calibration_source(), kUnoptimised}, "the same, unoptimised").kernels);
    if (plain.trust == Trust::reliable) {
      found.private_query.overhead = plain.overhead;
    } else {
      found.private_query.trust = Trust::useless;
    }
    return found;
  }

  void measure(Program program, const std::vector<KernelFacts>& kernels, DeviceKernels& device) {
    if (kernels.empty()) return;
    device.small_kernel_group = calibration().small_kernel_group;
    device.local_query = calibration().local_query;
    device.private_query = calibration().private_query;
    std::vector<KernelFacts> unoptimised;
    if (device.private_query.trust == Trust::inflated) {
      program.options += kUnoptimised;
      unoptimised = compile_(program, "the source, unoptimised").kernels;
    }
    for (const KernelFacts& facts : kernels) {
      const KernelFacts* twin = find_in(unoptimised, facts.name, &KernelFacts::name);
      device.kernels.push_back(
          own_usage(device, facts, twin == nullptr ? std::nullopt : twin->private_bytes));
    }
  }

  void read_declarations(const KernelSource& source, const Program& program,
                         const std::vector<KernelFacts>& kernels, Build& build) const {
    const Outline& outline = source.outline;
    std::vector<std::string> names = kernel_names({build.device});
    const bool is_described = !names.empty() && kernels.front().arguments;
    Questions questions =
        questions_on(outline, names.empty() ? kernels_in(outline, {}) : names, kernels);
    if (settings_.wants_uses) questions.atomics = atomics_in(outline);
    const bool wants_branches =
        outline.branches.size() > 1 && (settings_.wants_uses || !is_described);
    const bool is_open = wants_branches || !questions.arrays.empty() || !questions.types.empty() ||
                         !questions.atomics.empty();
    const Inquiry inquiry{outline, program.options, source.name, compile_};
    const Answers answers = is_open && !outline.text.empty() ? inquiry.ask(questions) : Answers();
    if (names.empty()) names = kernels_in(outline, answers.taken);

    const std::uint64_t pointer_bytes = device_.number("CL_DEVICE_ADDRESS_BITS") == 32U ? 4 : 8;
    for (std::size_t i = 0; i < kernels.size(); ++i) {
      if (!kernels[i].arguments) continue;
      set_arguments(build.device.kernels.at(i),
                    count_arguments(*kernels[i].arguments, pointer_bytes, answers.types),
                    Basis::reported);
    }
    for (const std::string& name : names)
      build.declared.push_back(declared_kernel(outline, answers, name, pointer_bytes));
    for (auto* list : {&build.device.kernels, &build.declared}) {
      for (KernelUsage& kernel : *list) {
        const std::size_t more = declared_samplers(outline, kernel.name, answers.taken);
        if (more > 0 && kernel.samplers.value)  // an estimate, since a compiler may merge them
          kernel.samplers = declared_usage(*kernel.samplers.value + more);
      }
    }
    if (!defines_all(outline, names)) {
      for (const Definition& each : outline.definitions) names.push_back(each.name);
    }
    if (const auto bytes = declared_bytes(outline, answers, names, AddressSpace::constant))
      build.device.constant_bytes = {bytes, Basis::declared};
    if (!settings_.wants_uses) return;
    build.program.uses = uses_of(outline, names, certain(answers.taken));
    build.program.extensions =
        settings_.for_others ? inquiry.required_extensions(answers)
                             : extensions_of(outline, certain(answers.taken), answers.wide_atomics);
  }

  const Properties& device_;
  const Compile& compile_;
  BuildSettings settings_;
  std::optional<DeviceKernels> calibration_;
};

}  // namespace

std::vector<Build> build_sources(const std::vector<KernelSource>& sources, const Device& device,
                                 const Compile& compile, BuildSettings settings,
                                 ProgressLine& progress) {
  Builder builder(device.properties, compile, settings);
  return transformed(sources, [&](const KernelSource& source) {
    progress.show(fmt::format("building {} on {} {}", source.name, device.id, device.name));
    Build build = builder.build(source);
    build.device.id = device.id;
    progress.count_one();
    return build;
  });
}

}  // namespace clprobe
