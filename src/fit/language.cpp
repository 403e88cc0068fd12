#include "fit/language.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "catalog/properties.h"
#include "fit/fit.h"
#include "model/lists.h"
#include "model/text.h"
#include "source/options.h"

namespace clprobe {
namespace {

struct OptionalPart {
  std::string_view extension;
  std::string_view words;   // one that ends in '*' is a prefix; any may have a vector's width
  std::string_view others;  // the extensions and features that give the same
  // Words that have a use without it. They need it where a #pragma enables it, or for atomic
  // functions, where a compiler has told that they work on 64 bits.
  std::string_view if_enabled;
};

constexpr OptionalPart kOptionalParts[] = {
    {"cl_khr_fp64", "double convert_double* as_double*", "cl_amd_fp64 __opencl_c_fp64"},
    {"cl_khr_fp16", "half2 half3 half4 half8 half16 convert_half* read_imageh write_imageh", "",
     "half"},
    {"cl_khr_int64_base_atomics", "atomic_long atomic_ulong", "",
     "atom_add atom_sub atom_inc atom_dec atom_xchg atom_cmpxchg"},
    {"cl_khr_int64_extended_atomics", "atomic_long atomic_ulong", "",
     "atom_min atom_max atom_and atom_or atom_xor"},
    {"cl_khr_subgroup_shuffle", "sub_group_shuffle sub_group_shuffle_xor"},
    {"cl_khr_subgroup_shuffle_relative", "sub_group_shuffle_up sub_group_shuffle_down"},
    {"cl_khr_subgroup_ballot", "sub_group_ballot* sub_group_broadcast_first"},
    {"cl_khr_subgroups",
     "sub_group_reduce_* sub_group_scan_* sub_group_broadcast sub_group_barrier sub_group_all "
     "sub_group_any get_sub_group_* get_num_sub_groups",
     "cl_intel_subgroups __opencl_c_subgroups"},
    {"cl_khr_integer_dot_product", "dot_acc_sat* dot_4x8packed_*"},
    {"cl_khr_extended_bit_ops", "bitfield_insert bitfield_extract_* bit_reverse"},
    {"cl_intel_subgroups", "intel_sub_group_shuffle* intel_sub_group_block_*"},
    {"cl_amd_media_ops", "amd_bitalign amd_bytealign amd_pack amd_unpack* amd_sad* amd_lerp"},
    {"cl_amd_media_ops2", "amd_bfe amd_bfm amd_max3 amd_min3 amd_median3"},
    {"__opencl_c_work_group_collective_functions",
     "work_group_reduce_* work_group_scan_* work_group_broadcast work_group_all work_group_any"},
    {"__opencl_c_generic_address_space", "to_global to_local to_private"},
    {"__opencl_c_device_enqueue", "enqueue_kernel get_default_queue"},
    {"__opencl_c_pipes", "read_pipe write_pipe"},
};

bool is_listed(std::string_view word, std::string_view list) {
  const std::string_view scalar = word.substr(0, word.find_last_not_of("123468") + 1);
  for (std::size_t end = 0; !list.empty(); list.remove_prefix(std::min(end + 1, list.size()))) {
    end = std::min(list.find(' '), list.size());
    const std::string_view entry = list.substr(0, end);
    if (entry.ends_with('*') ? word.starts_with(entry.substr(0, end - 1))
                             : word == entry || scalar == entry) {
      return true;
    }
  }
  return false;
}

// A compiler reads it all, whether a kernel calls it or not.
std::vector<std::string> all_code(const Outline& outline) {
  std::vector<std::string> names;
  for (const Definition& definition : outline.definitions) {
    if (definition.kind != Definition::Kind::macro) names.push_back(definition.name);
  }
  return names;
}

// The words of those definitions, less what the source defines itself.
std::set<std::string> undefined_words(const Outline& outline, const std::vector<std::string>& roots,
                                      const Branches& taken, bool only_calls) {
  std::set<std::string> words;
  for (const std::size_t i : reached_from(outline, roots, taken)) {
    for (const Mention& mention : outline.definitions[i].mentions) {
      if (counts(mention.branch, taken) && (mention.is_call || !only_calls))
        words.insert(mention.word);
    }
  }
  for (const Definition& definition : outline.definitions) {
    if (counts(definition.branch, taken)) words.erase(definition.name);
  }
  return words;
}

}  // namespace

std::optional<bool> speaks(const Properties& device, Version language) {
  if (const auto listed = lists_language(device, language)) return listed;
  const auto version = opencl_version(device);
  const auto stated = opencl_c_version(device);
  if (stated >= language) return true;
  if (version >= Version{3, 0} || (!stated && (!version || version >= language)))
    return std::nullopt;
  return false;
}

std::optional<bool> loads_spirv(const Properties& device) {
  for (const char* name : {"CL_DEVICE_IL_VERSION", "CL_DEVICE_IL_VERSION_KHR"}) {
    if (const auto versions = device.text(name))
      return versions->find("SPIR-V") != std::string::npos;
  }
  const auto version = opencl_version(device);
  return version && *version < Version{2, 1} ? offers(device, "cl_khr_il_program") : std::nullopt;
}

std::string without_option(const std::string& options, const std::string& option) {
  const std::string word = " " + option + " ";
  return std::string(trim(replace_all(replace_all(" " + options + " ", word, "  "), word, " ")));
}

std::string language_of(std::string_view options) {
  const std::vector<std::string> given = option_values("-cl-std=", std::string(options));
  return given.empty() ? "" : given.back();
}

std::string extension_behind(std::string_view word) {
  for (const OptionalPart& part : kOptionalParts) {
    if (is_listed(word, part.words)) return std::string(part.extension);
  }
  return "";
}

std::vector<std::string> macros_of(const std::vector<std::string>& extensions) {
  std::vector<std::string> macros = extensions;
  for (const OptionalPart& part : kOptionalParts) {
    if (contains(extensions, part.extension)) append(macros, split(part.others));
  }
  return macros;
}

std::optional<bool> offers(const Properties& device, std::string_view extension) {
  const auto version = opencl_version(device);
  if (extension.starts_with("__opencl_c_")) {
    if (device.versions("CL_DEVICE_OPENCL_C_FEATURES")) return has_c_feature(device, extension);
    return !version || *version >= Version{3, 0} ? std::nullopt : speaks(device, {2, 0});
  }
  if (extensions(device).empty()) return std::nullopt;
  for (const OptionalPart& part : kOptionalParts) {
    if (part.extension != extension) continue;
    for (const std::string& other : split(part.others)) {
      if (has_extension(device, other) || has_c_feature(device, other)) return true;
    }
  }
  return has_extension(device, extension);
}

std::vector<std::string> extensions_of(const Outline& outline, const Branches& taken,
                                       const WideAtomics& wide) {
  const std::vector<std::string> code = all_code(outline);
  const std::set<std::string> words = undefined_words(outline, code, taken, false);
  const std::set<std::string> calls = undefined_words(outline, code, taken, true);
  std::vector<std::string> extensions;
  for (const OptionalPart& part : kOptionalParts) {
    const auto needs_it = [&](const std::string& word) {
      const bool is_function = word.find('_') != std::string::npos && !word.starts_with("atomic_");
      if (is_function && !calls.contains(word)) return false;  // a variable of that name
      if (is_listed(word, part.words)) return true;
      if (!is_listed(word, part.if_enabled)) return false;
      return is_function && wide ? wide->contains(word)
                                 : words.contains(std::string(part.extension));
    };
    if (std::ranges::any_of(words, needs_it)) extensions.emplace_back(part.extension);
  }
  return extensions;
}

std::vector<std::string> atomics_in(const Outline& outline) {
  std::vector<std::string> atomics;
  for (const std::string& word : undefined_words(outline, all_code(outline), {}, true)) {
    if (word.starts_with("atom_")) atomics.push_back(word);
  }
  return atomics;
}

std::vector<std::string> uses_of(const Outline& outline, const std::vector<std::string>& kernels,
                                 const Branches& taken) {
  const bool are_found = !kernels.empty() && defines_all(outline, kernels);
  const std::set<std::string> uses =
      undefined_words(outline, are_found ? kernels : all_code(outline), taken, true);
  return {uses.begin(), uses.end()};
}

std::vector<KernelFinding> language_problems(const Needs& needs, const Device& device) {
  std::vector<KernelFinding> problems;
  const auto language =
      needs.language.size() == 5 ? parse_version(needs.language.substr(2)) : std::nullopt;
  if (language && speaks(device.properties, *language) == false) {
    // Many drivers of a later version take an OpenCL C that they do not list.
    const bool certain = opencl_version(device.properties) < language;
    problems.push_back(kernel_finding(
        "language", needs.subject, certain ? Severity::error : Severity::warning,
        fmt::format("It is built with -cl-std={}, which the device does not list.", needs.language),
        {device.id}));
  }
  for (const std::string& extension : needs.extensions) {
    if (offers(device.properties, extension) != false) continue;
    problems.push_back(kernel_finding(
        "extension", needs.subject, Severity::error,
        fmt::format("It needs {}, which the device does not have.", extension), {device.id}));
  }
  return problems;
}

}  // namespace clprobe
