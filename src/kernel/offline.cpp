#include "kernel/offline.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <system_error>

#include "clprobe/errors.h"
#include "drivers/worker.h"
#include "import/load.h"
#include "kernel/build.h"
#include "kernel/offline_figures.h"
#include "model/lists.h"
#include "model/text.h"
#include "model/units.h"
#include "source/options.h"
#include "system/console.h"
#include "system/files.h"
#include "system/path.h"
#include "system/progress.h"

namespace clprobe {
namespace {

namespace fs = std::filesystem;

constexpr const char* kAmdPackages =
    "clang and ROCm's device libraries (on Debian 12, the packages clang-15 and rocm-device-libs)";
constexpr const char* kIntelPackages =
    "ocloc (on Debian 12, in the package intel-opencl-icd; elsewhere often intel-ocloc)";
constexpr int kNewestClang = 30;
constexpr int kOldestClang = 13;
// ocloc builds kernels that are too large for the GPU. These are what Intel's driver reports for
// the GPUs with IP versions from `first` to `last`. Each has 64 KiB of local memory.
struct IntelFamily {
  Version first;
  Version last;
  std::uint64_t largest_group;
};
constexpr IntelFamily kIntelFamilies[] = {
    {{9, 0}, {11, 2}, 256},      // Skylake to Elkhart Lake
    {{12, 0}, {12, 10}, 512},    // Tiger Lake to DG1
    {{12, 55}, {12, 57}, 1024},  // Arc A
};

// From Ponte Vecchio on, but for the integrated GPUs of version 12.
std::uint64_t intel_register_bytes(Version gpu) {
  return gpu >= Version{20, 0} || (gpu >= Version{12, 60} && gpu < Version{12, 70}) ? 64 : 32;
}

// The newest first, since a clang cannot read the device libraries of a later one.
std::vector<std::string> names_of_clang() {
  std::vector<std::string> names{"amdclang"};
  for (int version = kNewestClang; version >= kOldestClang; --version)
    names.push_back(fmt::format("clang-{}", version));
  names.emplace_back("clang");
  return names;
}

// Debian 12 keeps them where clang does not look. Empty if they are not there, or the user chose.
std::string debian_device_libraries() {
  if (environment_variable("ROCM_PATH") || environment_variable("HIP_DEVICE_LIB_PATH")) return "";
  for (const char* system : {"x86_64", "aarch64", "powerpc64le"}) {
    std::string folder = fmt::format("/usr/lib/{}-linux-gnu/amdgcn/bitcode", system);
    std::error_code absent;
    if (fs::is_directory(path_of(folder), absent)) return folder;
  }
  return "";
}

std::string bytes_of(const Program& program) {
  if (program.spirv.empty()) return program.source;
  return {reinterpret_cast<const char*>(program.spirv.data()), program.spirv.size() * kWordBytes};
}

}  // namespace

OfflineCompiler::OfflineCompiler(const std::string& target, const std::string& path,
                                 Seconds timeout)
    : target_(lower_case(target)), timeout_(timeout) {
  if (target_.empty() || target_.starts_with('-') ||
      target_.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789._:+-") != std::string::npos) {
    throw UserError(
        fmt::format("--target: '{}' is not a GPU's name, such as gfx906 or dg2", target));
  }
  const char* packages = is_amd() ? kAmdPackages : kIntelPackages;
  std::vector<std::string> candidates{path};
  if (path.empty()) {
    candidates = found_on_path(is_amd() ? names_of_clang() : std::vector<std::string>{"ocloc"});
    if (candidates.empty())
      throw UserError(
          fmt::format("--target {} needs {}, not found on the PATH", target_, packages));
  } else if (!path_of(path).has_parent_path()) {
    candidates = found_on_path({path});
    if (candidates.empty()) throw UserError(fmt::format("--compiler: {} is not on the PATH", path));
  }
  catch_interrupts();
  // Each clang has device libraries of its own, which may be missing.
  std::string refusals;
  for (const std::string& candidate : candidates) {
    path_ = candidate;
    device_libraries_.clear();
    Outcome control = compile({kTrivialKernel}, "a trivial kernel");
    if (control.failure && is_amd()) device_libraries_ = debian_device_libraries();
    if (!device_libraries_.empty()) control = compile({kTrivialKernel}, "a trivial kernel again");
    if (interrupted()) return;
    if (control.passed() && !control.kernels.empty()) {
      if (!is_amd()) ask_for_versions(control.build_log);
      return;
    }
    const std::vector<std::string> said = split(control.build_log, "\n");
    refusals += fmt::format("\n{} builds nothing for it: {}", path_,
                            said.empty() ? describe(control) : said.front());
  }
  throw UserError(fmt::format("--target {} needs {}, of a version that knows that GPU.{}", target_,
                              packages, refusals));
}

// A GPU has many names, and a name may stand for several GPUs.
void OfflineCompiler::ask_for_versions(const std::string& log) {
  constexpr std::string_view kNamed = " device id: ";  // how ocloc takes a PCI id
  const std::size_t named = log.find(kNamed);
  const std::vector<std::string> rest =
      split(named == std::string::npos ? "" : log.substr(named + kNamed.size()));
  const TemporaryFolder scratch;
  const ToolRun run =
      run_tool({path_, "ids", rest.empty() ? target_ : rest.front()}, timeout_, scratch.path());
  if (!run.end || run.end->exit_status != 0) return;
  for (const std::string& word : split(run.output + " " + target_)) {
    if (const auto version = parse_version(word)) versions_.push_back(*version);
  }
}

Platform OfflineCompiler::platform() const {
  Device device{.name = target_};
  Properties& limits = device.properties;
  if (is_amd()) {  // clang itself refuses what is over the GPU's other limits
    limits.set("CL_DEVICE_MAX_WORK_GROUP_SIZE", std::uint64_t{1024});
  }
  for (const IntelFamily& family : kIntelFamilies) {
    const auto is_member = [&](Version gpu) { return gpu >= family.first && gpu <= family.last; };
    if (versions_.empty() || !std::ranges::all_of(versions_, is_member)) continue;
    limits.set("CL_DEVICE_LOCAL_MEM_SIZE", 64 * kKiB);
    limits.set("CL_DEVICE_MAX_PARAMETER_SIZE", 2 * kKiB);
    limits.set("CL_DEVICE_MAX_WORK_GROUP_SIZE", family.largest_group);
  }
  return {.name = path_of(path_).filename().string() + ", offline", .devices = {device}};
}

std::vector<std::string> OfflineCompiler::command(const Program& program, const std::string& input,
                                                  const std::string& folder) const {
  if (!is_amd()) {
    std::vector<std::string> words{path_,      "compile", "-file",    input,  "-device", target_,
                                   "--format", "zebin",   "-out_dir", folder, "-options"};
    words.emplace_back(trim(program.options + " -cl-kernel-arg-info"));
    if (!program.spirv.empty()) words.emplace_back("-spirv_input");
    return words;
  }
  std::vector<std::string> words{path_, "-x", "cl", "-O3", "-target", "amdgcn-amd-amdhsa",
                                 "-mcpu=" + target_, "-S", "-fno-color-diagnostics",
                                 "-cl-kernel-arg-info",
                                 // As ROCm does, so that no code is made for what no kernel calls.
                                 "-mllvm", "-amdgpu-internalize-symbols",
                                 // A driver defines these, and clang does not.
                                 "-D__OPENCL_VERSION__=200", "-D__IMAGE_SUPPORT__=1"};
  if (!device_libraries_.empty() && program.options.find("--rocm-") == std::string::npos)
    words.push_back("--rocm-device-lib-path=" + device_libraries_);
  append(words, option_words(program.options));
  words.insert(words.end(), {input, "-o", folder + "/kernels.s"});
  return words;
}

Outcome OfflineCompiler::compile(const Program& program, const std::string& label) const {
  log_step(fmt::format("{} {}: building", target_, label));
  const std::string tool = path_of(path_).filename().string();
  try {
    const TemporaryFolder scratch;
    const fs::path output = path_of(scratch.path()) / "out";
    const std::string input =
        (path_of(scratch.path()) / (program.spirv.empty() ? "in.cl" : "in.spv")).string();
    fs::create_directory(output);
    write_file(input, bytes_of(program));
    const ToolRun run =
        run_tool(command(program, input, output.string()), timeout_, scratch.path());
    if (interrupted()) return Outcome::not_decided("the run was interrupted", Stop::interrupt);
    if (!run.end) {
      return Outcome::not_decided(
          fmt::format("{} took over {:.3g} s; --timeout gives it longer", tool, timeout_.count()));
    }
    if (run.end->from_outside)
      return Outcome::not_decided(
          fmt::format("{} was killed from outside ({})", tool, run.end->how));
    // ocloc repeats its command line, with our scratch files in it.
    Outcome outcome{.build_log = run.output.substr(0, run.output.rfind("Command was: "))};
    if (run.end->exit_status != 0) {
      outcome.failure = {.kind = run.end->exit_status ? FailureKind::error : FailureKind::crash,
                         .call = tool,
                         .detail = run.end->how};
      return outcome;
    }
    const Version gpu = versions_.empty() ? Version() : versions_.front();
    for (const fs::directory_entry& file : fs::directory_iterator(output)) {
      if (!outcome.kernels.empty()) break;
      std::string made = read_bytes(file.path().string());
      std::erase(made, '\r');
      if (const std::string missing = is_amd() ? undefined_function(made) : ""; !missing.empty()) {
        outcome.failure = {.call = "linking", .detail = missing + " is not defined"};
        break;
      }
      outcome.kernels =
          is_amd() ? amd_kernels(made) : intel_kernels(made, run.output, intel_register_bytes(gpu));
    }
    return outcome;
  } catch (const std::runtime_error& error) {
    return Outcome::not_decided(fmt::format("{} could not be run: {}", tool, error.what()));
  }
}

}  // namespace clprobe
