#include "unit/rules/sample_report.h"

#include <stdexcept>

#include "catalog/properties.h"
#include "model/text.h"
#include "rules/rules.h"

namespace clprobe::samples {
namespace {

// Each step adds to, or raises, what the steps before it gave.
constexpr std::pair<std::string_view, std::string_view> kSteps[] = {
    {"1.0",
     "TYPE=4;VENDOR_ID=0x1234;PROFILE=FULL_PROFILE;EXTENSIONS=;MAX_COMPUTE_UNITS=1;"
     "MAX_CLOCK_FREQUENCY=900;MAX_WORK_ITEM_DIMENSIONS=3;MAX_WORK_ITEM_SIZES=64,64,64;"
     "MAX_WORK_GROUP_SIZE=64;GLOBAL_MEM_SIZE=0x80000000;MAX_MEM_ALLOC_SIZE=0x20000000;"
     "MAX_PARAMETER_SIZE=256;MEM_BASE_ADDR_ALIGN=8;MIN_DATA_TYPE_ALIGN_SIZE=1;"
     "MAX_CONSTANT_BUFFER_SIZE=65536;MAX_CONSTANT_ARGS=8;LOCAL_MEM_SIZE=16384;LOCAL_MEM_TYPE=1;"
     "IMAGE_SUPPORT=1;MAX_READ_IMAGE_ARGS=128;MAX_WRITE_IMAGE_ARGS=8;IMAGE2D_MAX_WIDTH=8192;"
     "IMAGE2D_MAX_HEIGHT=8192;IMAGE3D_MAX_WIDTH=2048;IMAGE3D_MAX_HEIGHT=2048;"
     "IMAGE3D_MAX_DEPTH=2048;MAX_SAMPLERS=16;SINGLE_FP_CONFIG=6;EXECUTION_CAPABILITIES=1;"
     "QUEUE_PROPERTIES=2;ADDRESS_BITS=32;GLOBAL_MEM_CACHE_TYPE=2;GLOBAL_MEM_CACHE_SIZE=4096;"
     "GLOBAL_MEM_CACHELINE_SIZE=64;COMPILER_AVAILABLE=1;PREFERRED_VECTOR_WIDTH_DOUBLE=0;"
     "PROFILING_TIMER_RESOLUTION=1"},
    {"1.1",
     "MAX_PARAMETER_SIZE=1024;MEM_BASE_ADDR_ALIGN=1024;MIN_DATA_TYPE_ALIGN_SIZE=128;"
     "LOCAL_MEM_SIZE=32768;OPENCL_C_VERSION=OpenCL C 1.1 ;PREFERRED_VECTOR_WIDTH_HALF=0;"
     "NATIVE_VECTOR_WIDTH_HALF=0;HOST_UNIFIED_MEMORY=0;+cl_khr_byte_addressable_store;"
     "+cl_khr_global_int32_base_atomics;+cl_khr_global_int32_extended_atomics;"
     "+cl_khr_local_int32_base_atomics;+cl_khr_local_int32_extended_atomics"},
    {"1.2",
     "OPENCL_C_VERSION=OpenCL C 1.2 ;PRINTF_BUFFER_SIZE=0x100000;IMAGE_MAX_BUFFER_SIZE=65536;"
     "IMAGE_MAX_ARRAY_SIZE=2048;LINKER_AVAILABLE=1;DOUBLE_FP_CONFIG=0;PARENT_DEVICE=0;"
     "PARTITION_MAX_SUB_DEVICES=1;PARTITION_PROPERTIES=0;PARTITION_AFFINITY_DOMAIN=0;"
     "PARTITION_TYPE=;REFERENCE_COUNT=1;BUILT_IN_KERNELS="},
    {"2.0",
     "OPENCL_C_VERSION=OpenCL C 2.0 ;MAX_WRITE_IMAGE_ARGS=64;MAX_READ_WRITE_IMAGE_ARGS=64;"
     "IMAGE2D_MAX_WIDTH=16384;IMAGE2D_MAX_HEIGHT=16384;IMAGE_PITCH_ALIGNMENT=1;"
     "IMAGE_BASE_ADDRESS_ALIGNMENT=1;MAX_GLOBAL_VARIABLE_SIZE=65536;MAX_PIPE_ARGS=16;"
     "PIPE_MAX_ACTIVE_RESERVATIONS=1;PIPE_MAX_PACKET_SIZE=1024;QUEUE_ON_DEVICE_PROPERTIES=3;"
     "QUEUE_ON_DEVICE_PREFERRED_SIZE=16384;QUEUE_ON_DEVICE_MAX_SIZE=262144;MAX_ON_DEVICE_QUEUES=1;"
     "MAX_ON_DEVICE_EVENTS=1024;SVM_CAPABILITIES=1;+cl_khr_3d_image_writes;+cl_khr_depth_images;"
     "+cl_khr_image2d_from_buffer"},
    {"2.1", "MAX_NUM_SUB_GROUPS=1;SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS=0;IL_VERSION=SPIR-V_1.0"},
    {"2.2", "IL_VERSION=SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2"},
    {"3.0",
     "OPENCL_C_VERSION=OpenCL C 1.2 ;ATOMIC_MEMORY_CAPABILITIES=0x11;"
     "OPENCL_C_ALL_VERSIONS=OpenCL C:1.0,OpenCL C:1.1,OpenCL C:1.2,OpenCL C:3.0;"
     "ATOMIC_FENCE_CAPABILITIES=0x13;PIPE_SUPPORT=1;DEVICE_ENQUEUE_CAPABILITIES=1;"
     "GENERIC_ADDRESS_SPACE_SUPPORT=1;WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT=0;"
     "LATEST_CONFORMANCE_VERSION_PASSED=v2024-12-31-00;+__opencl_c_images;+__opencl_c_int64;"
     "+__opencl_c_read_write_images;+__opencl_c_3d_image_writes;+__opencl_c_pipes;"
     "+__opencl_c_generic_address_space;+__opencl_c_program_scope_global_variables;"
     "+__opencl_c_device_enqueue;+__opencl_c_subgroups"},
    {"3.1",
     "OPENCL_C_ALL_VERSIONS=OpenCL C:1.0,OpenCL C:1.1,OpenCL C:1.2,OpenCL C:3.0,OpenCL C:3.1;"
     "IL_VERSION=SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2 SPIR-V_1.3 SPIR-V_1.4;"
     "INTEGER_DOT_PRODUCT_CAPABILITIES_KHR=1;+__opencl_c_integer_dot_product_input_4x8bit_packed;"
     "+cl_khr_device_uuid;+cl_khr_extended_bit_ops;+cl_khr_integer_dot_product;"
     "+cl_khr_spirv_queries;+cl_khr_subgroup_extended_types;+cl_khr_subgroup_rotate;"
     "+cl_khr_subgroup_shuffle;+cl_khr_subgroup_shuffle_relative;"
     "+cl_khr_suggested_local_work_size"},
};

Value parsed_value(const PropertyInfo& info, const std::string& given) {
  using enum PropertyType;
  std::vector<std::uint64_t> numbers;
  std::vector<NamedVersion> versions;
  switch (info.type) {
    case text:
      return given;
    case boolean:
    case handle:
      return given == "1";
    case size_list:
    case partition_list:
      for (const std::string& entry : split(given, ","))
        numbers.push_back(parse_number(entry).value());
      return numbers;
    case version_list:
      for (const std::string& entry : split(given, ",")) {
        const auto parts = split(entry, ":");
        const Version at = parse_version(parts.at(1)).value();
        versions.push_back({parts[0], at.major_number << 22 | at.minor_number << 12});
      }
      return versions;
    default:
      return parse_number(given).value();
  }
}

void edit_names(Properties& device, const std::string& name, bool add) {
  if (name.starts_with("__")) {
    auto features =
        device.versions("CL_DEVICE_OPENCL_C_FEATURES").value_or(std::vector<NamedVersion>{});
    std::erase_if(features, [&](const NamedVersion& feature) { return feature.name == name; });
    if (add) features.push_back({name, 3U << 22});
    device.set("CL_DEVICE_OPENCL_C_FEATURES", features);
    return;
  }
  std::vector<std::string> names = extensions(device);
  std::erase(names, name);
  if (add) names.push_back(name);
  device.set("CL_DEVICE_EXTENSIONS", join(names, " "));
}

void edit_property(Platform& platform, std::string name, const std::optional<std::string>& text) {
  if (!name.starts_with("CL_")) name.insert(0, "CL_DEVICE_");
  const PropertyInfo* info = find_property(name);
  if (info == nullptr) throw std::logic_error("no such property: " + name);
  Properties& properties =
      info->scope == Scope::platform ? platform.properties : platform.devices[0].properties;
  properties.erase(name);
  if (text) properties.set(name, parsed_value(*info, *text));
}

void apply_edits(Report& report, std::string_view edits) {
  Platform& platform = report.platforms[0];
  for (const std::string& edit : split(edits, ";")) {
    const std::string name = edit.substr(0, edit.find('='));
    const std::string text = name == edit ? "" : edit.substr(name.size() + 1);
    if (edit == "imported" || edit == "cut-off") {
      report.source = Source::imported;
      report.complete = edit == "imported";
    } else if (edit == "embedded") {
      edit_property(platform, "PROFILE", "EMBEDDED_PROFILE");
    } else if (name == "platform" || name == "name") {
      (name == "name" ? platform.devices[0].name : platform.name) = text;
    } else if (edit[0] == '+' || edit[0] == '-') {
      edit_names(platform.devices[0].properties, edit.substr(1), edit[0] == '+');
    } else if (edit[0] == '!') {
      edit_property(platform, edit.substr(1), std::nullopt);
    } else {
      edit_property(platform, name, text);
    }
  }
}

}  // namespace

Report report_of(std::string_view version, std::string_view edits) {
  Report report;
  report.platforms.push_back({.name = "P", .devices = {{.id = "0:0", .name = "D"}}});
  for (const auto& [first, step] : kSteps) {
    if (first <= version) apply_edits(report, step);
  }
  apply_edits(report, "VERSION=OpenCL " + std::string(version) + " ");
  apply_edits(report, edits);
  return report;
}

std::vector<std::string> findings_of(Report report) {
  apply_rules(report);
  std::vector<std::string> lines;
  for (const auto& [device, finding] : findings_worst_first(report)) {
    lines.push_back(join({finding->id, replace_all(finding->subject, "CL_DEVICE_", ""),
                          std::string(name_of(finding->severity))},
                         " "));
  }
  return lines;
}

}  // namespace clprobe::samples
