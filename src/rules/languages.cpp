// The versions of OpenCL C and of SPIR-V that a device must accept.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "catalog/properties.h"
#include "model/text.h"
#include "rules/inspection.h"

namespace clprobe {
namespace {

std::vector<std::string> versions_lacking(const std::vector<Version>& wanted,
                                          const std::set<Version>& listed) {
  std::vector<std::string> lacking;
  for (const Version version : std::set(wanted.begin(), wanted.end())) {
    if (!listed.contains(version)) lacking.push_back(version.text());
  }
  return lacking;
}

// On 3.x the string names the highest language that is wholly backward compatible.
void check_claim_of_c_2(Inspection& at) {
  std::string features =
      "atomic_order_acq_rel atomic_order_seq_cst atomic_scope_device atomic_scope_all_devices "
      "device_enqueue generic_address_space pipes program_scope_global_variables "
      "work_group_collective_functions";
  if (at.flag("IMAGE_SUPPORT") == true) features += " 3d_image_writes read_write_images";
  std::vector<std::string> lacking;
  for (const std::string& feature : split(features)) {
    const std::string macro = "__opencl_c_" + feature;
    if (at.has_feature(macro) == false) lacking.push_back(macro);
  }
  if (lacking.empty()) return;
  at.cite(
      "inconsistent-values", "CL_DEVICE_OPENCL_C_VERSION",
      fmt::format("{}, but the device lacks {}; above 1.2, every optional feature must be there",
                  at.stated("OPENCL_C_VERSION"), join(lacking, ", ")));
}

void check_c_version(Inspection& at, Version c_version) {
  const Version device = *opencl_version(at.properties);
  const Version least = at.since({3, 0}) ? Version{1, 2} : std::min(device, Version{2, 0});
  if (c_version < least) {
    at.cite("missing-capability", "CL_DEVICE_OPENCL_C_VERSION",
            fmt::format("{}; {} requires OpenCL C {}", at.stated("OPENCL_C_VERSION"), at.edition(),
                        least.text()),
            {Severity::error, Impact::common});
  } else if (at.since({3, 0})) {
    if (c_version > least) check_claim_of_c_2(at);
  } else if (c_version > std::max(least, Version{1, 1})) {
    at.cite("unusual-value", "CL_DEVICE_OPENCL_C_VERSION",
            fmt::format("{}, above the {} that goes with {}", at.stated("OPENCL_C_VERSION"),
                        least.text(), at.edition()),
            Severity::note);
  }
}

void check_all_c_versions(Inspection& at, std::optional<Version> c_version) {
  constexpr const char* kSubject = "CL_DEVICE_OPENCL_C_ALL_VERSIONS";
  const auto entries = at.versions("OPENCL_C_ALL_VERSIONS");
  // clinfo's JSON repeats the name as a key, and a JSON tool then keeps only one of the entries.
  if (!entries || !at.since({3, 0}) || (!at.is_live() && entries->size() == 1)) return;
  std::set<Version> listed;
  for (const auto& [name, version] : *entries) {
    listed.insert(unpack_version(version));
    if (name == "OpenCL C") continue;
    at.cite("invalid-value", kSubject,
            fmt::format("{} names \"{}\"; every name must be \"OpenCL C\"", kSubject, name));
  }
  if (at.flag("COMPILER_AVAILABLE") != true) return;
  std::vector<Version> wanted{{1, 0}, {1, 1}, {1, 2}, {3, 0}};
  if (at.since({3, 1})) wanted.push_back({3, 1});
  if (c_version) wanted.push_back(*c_version);
  if (const auto lacking = versions_lacking(wanted, listed); !lacking.empty()) {
    at.cite("missing-capability", kSubject,
            fmt::format("{} lacks OpenCL C {}, which {} requires of this device", kSubject,
                        join(lacking, ", "), at.edition()));
  }
}

// The minor number of the highest SPIR-V 1.x that the device must accept.
std::optional<unsigned> required_spirv(const Inspection& at) {
  if (at.since({3, 1})) return 4;
  if (at.within({2, 2}, {2, 2})) return 2;
  if (at.within({2, 1}, {2, 1}) || at.lists("cl_khr_il_program") == true) return 0;
  return std::nullopt;
}

void check_spirv(Inspection& at) {
  constexpr std::string_view kPrefix = "SPIR-V_";
  const auto highest = required_spirv(at);
  const auto text = at.text("IL_VERSION");
  if (!highest || !text || !at.has_whole_lists()) return;
  std::set<Version> listed;
  for (const std::string& entry : split(*text)) {
    if (!entry.starts_with(kPrefix)) continue;
    if (const auto version = parse_version(entry.substr(kPrefix.size()))) listed.insert(*version);
  }
  std::vector<Version> wanted;
  for (unsigned minor = 0; minor <= *highest; ++minor) wanted.push_back({1, minor});
  const std::vector<std::string> lacking = versions_lacking(wanted, listed);
  if (lacking.empty()) return;
  const std::string sentence = fmt::format("{}, without the SPIR-V {} that this device must accept",
                                           at.stated("IL_VERSION"), join(lacking, ", "));
  if (listed.empty() || *listed.rbegin() < wanted.back()) {
    at.cite("missing-capability", "CL_DEVICE_IL_VERSION", sentence);
  } else {
    at.cite("unusual-value", "CL_DEVICE_IL_VERSION",
            sentence + "; some drivers name only their highest version", Severity::note);
  }
}

}  // namespace

void inspect_languages(Inspection& at) {
  if (at.is_custom() || !at.since({1, 0})) return;
  const auto c_version = parse_version(at.text("OPENCL_C_VERSION").value_or(""));
  if (c_version && at.flag("COMPILER_AVAILABLE") != false) check_c_version(at, *c_version);
  check_all_c_versions(at, c_version);
  check_spirv(at);
}

}  // namespace clprobe
