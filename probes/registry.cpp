#include "registry.h"

#include <fmt/core.h>

#include <algorithm>

#include "clprobe/errors.h"
#include "compiler/compiler.h"
#include "features/features.h"
#include "limits/limits.h"
#include "model/text.h"

namespace clprobe {

const std::vector<LimitProbe>& limit_probes() {
  static const std::vector<LimitProbe> probes{
      constant_buffer_probe(),
      constant_args_probe(),
      constant_program_probe(),
      allocation_probe(),
      local_memory_probe(),
      local_static_probe(),
      global_variable_probe(),
      work_group_probe(),
      work_item_probe("work-item-x", 0),
      work_item_probe("work-item-y", 1),
      work_item_probe("work-item-z", 2),
      parameter_size_probe(),
      image_size_probe("image2d-width", "CL_DEVICE_IMAGE2D_MAX_WIDTH", MemoryKind::image2d, 0),
      image_size_probe("image2d-height", "CL_DEVICE_IMAGE2D_MAX_HEIGHT", MemoryKind::image2d, 1),
      image_size_probe("image3d-width", "CL_DEVICE_IMAGE3D_MAX_WIDTH", MemoryKind::image3d, 0),
      image_size_probe("image3d-height", "CL_DEVICE_IMAGE3D_MAX_HEIGHT", MemoryKind::image3d, 1),
      image_size_probe("image3d-depth", "CL_DEVICE_IMAGE3D_MAX_DEPTH", MemoryKind::image3d, 2),
      image_size_probe("image-array", "CL_DEVICE_IMAGE_MAX_ARRAY_SIZE", MemoryKind::image_array, 2),
      image_buffer_probe(),
      read_images_probe(),
      write_images_probe(),
      samplers_probe(),
      private_memory_probe(),
      private_memory_group_probe(),
      constant_total_probe(),
      total_memory_probe(),
  };
  return probes;
}

const std::vector<FeatureProbe>& feature_probes() {
  static const std::vector<FeatureProbe> probes = [] {
    std::vector<FeatureProbe> all{
        smoke_probe(),
        fp64_probe(),
        fp16_probe(),
        denormals_probe(),
        fma_probe(),
        rounding_probe(),
        atomics32_probe(),
        atomics64_probe(),
        images_probe(),
        image3d_writes_probe(),
        image_queries_probe(),
        image_transfers_probe(),
        printf_probe(),
        sub_groups_probe(),
        svm_probe(),
        generic_address_space_probe(),
        integer_dot_product_probe(),
        spirv_probe(),
        sub_buffer_probe(),
        profiling_timer_probe(),
        long_loop_probe(),
        large_global_id_probe(),
        many_groups_probe(),
        barrier_probe(),
        feature_macros_probe(),
        kernel_queries_probe(),
        limit_errors_probe(),
    };
    for (FeatureProbe& probe : compiler_probes()) all.push_back(std::move(probe));
    return all;
  }();
  return probes;
}

std::vector<ProbeInfo> all_probe_infos() {
  std::vector<ProbeInfo> infos;
  for (const LimitProbe& probe : limit_probes()) infos.push_back(probe.info);
  for (const FeatureProbe& probe : feature_probes()) infos.push_back(probe.info);
  return infos;
}

std::optional<std::uint64_t> reported_figure(const ProbeInfo& probe, const Properties& device) {
  const auto list = device.numbers(probe.query);
  if (list && probe.element < list->size()) return (*list)[probe.element];
  return device.number(probe.query);
}

std::vector<CaseInfo> case_infos(std::string_view /*probe*/) { return {}; }

std::vector<CaseResult> cases_of(const FeatureResult& feature, const Properties& /*device*/) {
  return feature.cases;
}

std::vector<CaseResult> cases_of(const FeatureResult& feature) { return feature.cases; }

bool is_case_selected(const ProbeInfo& probe, std::string_view /*case_id*/,
                      const RunOptions& options) {
  return is_selected(probe, options);
}

void require_probe_name(const std::string& name) {
  const auto groups = names_of(ProbeGroup{});
  std::vector<std::string> names(groups.begin(), groups.end());
  for (const ProbeInfo& probe : all_probe_infos()) names.emplace_back(probe.id);
  if (std::count(names.begin(), names.end(), name) > 0) return;
  throw UserError(
      fmt::format("'{}' is not a probe; the nearest is '{}'. `clprobe explain` lists them", name,
                  nearest(name, names)));
}

bool is_selected(const ProbeInfo& probe, const RunOptions& options) {
  const auto names_it = [&](const std::vector<std::string>& names) {
    return std::any_of(names.begin(), names.end(), [&](const std::string& name) {
      return name == probe.id || name == name_of(probe.group);
    });
  };
  return (options.probes.empty() || names_it(options.probes)) && !names_it(options.skip) &&
         (options.beyond || !probe.beyond_only);
}

}  // namespace clprobe
