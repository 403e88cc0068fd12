#include "cases/typos.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <vector>

#include "cases/conditions.h"
#include "cases/sections.h"
#include "catalog/properties.h"
#include "clprobe/errors.h"
#include "model/text.h"

namespace clprobe {
namespace {

// Khronos's extensions and features. A name that is missing here only goes unchecked, unless it is
// within a few letters of another.
constexpr std::string_view kKhronosExtensions =
    "3d_image_writes async_work_group_copy_fence byte_addressable_store command_buffer "
    "command_buffer_multi_device command_buffer_mutable_dispatch create_command_queue "
    "d3d10_sharing d3d11_sharing depth_images device_enqueue_local_arg_types device_uuid "
    "dx9_media_sharing egl_event egl_image expect_assume extended_async_copies extended_bit_ops "
    "extended_versioning external_memory external_memory_dma_buf external_memory_dx "
    "external_memory_opaque_fd external_memory_win32 external_semaphore "
    "external_semaphore_dx_fence external_semaphore_opaque_fd external_semaphore_sync_fd "
    "external_semaphore_win32 fp16 fp64 gl_depth_images gl_event gl_msaa_sharing gl_sharing "
    "global_int32_base_atomics global_int32_extended_atomics icd icd_unloadable il_program "
    "image2d_from_buffer initialize_memory int64_base_atomics int64_extended_atomics "
    "integer_dot_product kernel_clock local_int32_base_atomics local_int32_extended_atomics "
    "mipmap_image mipmap_image_writes pci_bus_info priority_hints select_fprounding_mode "
    "semaphore spir spirv_extended_debug_info spirv_linkonce_odr "
    "spirv_no_integer_wrap_decoration spirv_queries srgb_image_writes subgroup_ballot "
    "subgroup_clustered_reduce subgroup_extended_types subgroup_named_barrier "
    "subgroup_non_uniform_arithmetic subgroup_non_uniform_vote subgroup_rotate subgroup_shuffle "
    "subgroup_shuffle_relative subgroups suggested_local_work_size terminate_context "
    "throttle_hints unified_svm work_group_uniform_arithmetic";
constexpr std::string_view kKhronosFeatures =
    "3d_image_writes atomic_order_acq_rel atomic_order_seq_cst atomic_scope_all_devices "
    "atomic_scope_device device_enqueue fp64 generic_address_space images int64 "
    "integer_dot_product_input_4x8bit integer_dot_product_input_4x8bit_packed "
    "kernel_clock_scope_device kernel_clock_scope_sub_group kernel_clock_scope_work_group pipes "
    "program_scope_global_variables read_write_images subgroups work_group_collective_functions";

// These have extensions within a few letters of Khronos's, such as cl_amd_fp64.
constexpr std::string_view kVendors = "amd apple arm exp ext img intel nv pocl qcom";

const std::vector<std::string>& khronos_names() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> all{"cles_khr_int64", "cles_khr_2d_image_array_writes"};
    for (const std::string& name : split(kKhronosExtensions)) all.push_back("cl_khr_" + name);
    for (const std::string& name : split(kKhronosFeatures)) all.push_back("__opencl_c_" + name);
    return all;
  }();
  return names;
}

// Why no device can meet the term; empty if one can.
std::string why_impossible(const std::string& term) {
  if (term.starts_with("cl_") || term.starts_with("cles_") || term.starts_with("__opencl_c_")) {
    const std::vector<std::string> parts = split(lower_case(term), "_");
    if (parts.size() > 1 && is_among(parts[1], kVendors)) return "";
    const std::string nearest = suggestion(term, khronos_names()).value_or(term);
    return nearest == term ? "" : fmt::format("is no known name; the nearest is '{}'", nearest);
  }
  if (const PropertyInfo* query = find_property(term)) {
    const bool is_number =
        query->type >= PropertyType::boolean && query->type <= PropertyType::bit_field;
    return is_number && query->scope == Scope::device ? "" : "is not one number of a device";
  }
  const auto language = term.starts_with("CL") ? parse_version(term.substr(2)) : std::nullopt;
  const bool exists =
      !language || *language >= Version{3, 0} || is_among(term, "CL1.0 CL1.1 CL1.2 CL2.0");
  return exists ? "" : "is not a version of OpenCL C";
}

bool is_digit(char letter) { return std::isdigit(static_cast<unsigned char>(letter)) != 0; }

// "float4 1 2 3 4" or "uint[64]", and not "int a" or "float values".
bool are_values(std::string_view text) {
  const std::vector<std::string> words = split(text, " \t[");
  if (words.size() < 2) return false;
  const std::string scalar = words[0].substr(0, words[0].find_first_of("0123456789"));
  const bool is_type = from_name<Element>(scalar) > Element::position || scalar == "image";
  return is_type && (is_digit(words[1].front()) || words[1].front() == '-' ||
                     is_among(words[1], "inf seed pattern"));
}

// "row: ID; INPUTS; EXPRESSION; RESULT", whatever became of the key.
bool has_columns_of_row(std::string_view text) {
  const std::vector<std::string> columns = split(replace_all(text, ";", " ; "), ";");
  return columns.size() >= 4 && columns.size() <= 5 && split(columns.front()).size() <= 2 &&
         (are_values(columns[3]) || are_values(columns.back()));
}

bool is_condition(const std::string& text) {
  try {
    holds({.text = text}, {});
    return true;
  } catch (const UserError&) {
    return false;
  }
}

// Whether `value` is what a header gives for that key. Words for people are never taken for one.
bool suits_key(const std::string& key, const std::string& value) {
  if (value.empty()) return false;
  if (is_among(key, "probe case")) return split(value).size() == 1 && !parse_number(value);
  if (is_among(key, kArgumentKeys) || key == "warm-up") return are_values(value);
  if (is_among(key, "needs optional risky spoils-context")) return is_condition(value);
  if (is_among(key, "global local offset within")) {
    return is_among(value, "none") || value == "one group" || value.starts_with("up to ") ||
           value.find_first_not_of("0123456789 ,.e-") == std::string::npos;
  }
  if (key == "options") return value.starts_with('-') || value.starts_with('{');
  if (key == "impact") return from_name<Impact>(value).has_value();
  return false;
}

}  // namespace

std::optional<std::string> intended_key(std::string_view line, bool precedes_header_line) {
  line = trim(line);
  const bool is_comment = line.starts_with("//");
  if (is_comment && trim(line.substr(2)).starts_with("//")) return std::nullopt;
  line.remove_prefix(std::min(line.find_first_not_of(" \t/\\*#!-"), line.size()));
  if (line.ends_with("*/")) line.remove_suffix(2);
  if (has_columns_of_row(line)) return "row";

  const std::string word(line.substr(0, line.find_first_of(" \t:;=")));
  line = trim(line.substr(word.size()));
  const bool has_colon = line.starts_with(':');
  if (!has_colon && !is_comment) return std::nullopt;
  line.remove_prefix(std::min(line.find_first_not_of(" \t:;="), line.size()));
  std::optional<std::string> key = suggestion(word, header_keys());
  if (key == "row" && std::ranges::count(line, ';') >= 2 && has_colon) return key;
  if (!key || !suits_key(*key, std::string(trim(line)))) return std::nullopt;

  // Any word suits these two, so that "base: ten" and "Case two" need more evidence.
  const bool is_exact = word == *key || (has_colon && lower_case(word) == *key);
  const bool is_evident =
      is_exact || (is_among(*key, "probe case") ? precedes_header_line : has_colon);
  return is_evident ? key : std::nullopt;
}

std::string with_plain_spaces(std::string_view text) {
  std::string plain(text);
  for (const char* space : {"\u00a0", "\u202f", "\u3000"}) plain = replace_all(plain, space, " ");
  for (const char* invisible : {"\u200b", "\ufeff"}) plain = replace_all(plain, invisible, "");
  return plain;
}

void refuse_impossible_terms(const HeaderLine& condition) {
  for (const std::string& term : split(condition.text)) {
    const std::string why = why_impossible(term);
    if (!why.empty()) condition.refuse(fmt::format("'{}' {}", term, why));
  }
}

}  // namespace clprobe
