#include "cases/registry.h"

#include <fmt/format.h>

#include <algorithm>

#include "cases/builtin_case.h"
#include "cases/computed.h"
#include "cases/typos.h"
#include "clprobe/embedded.h"
#include "clprobe/errors.h"
#include "limits/limits.h"
#include "model/lists.h"
#include "model/text.h"

namespace clprobe {
namespace {

struct FeatureRegistry {
  std::deque<FeatureProbe> probes;
  FeatureProbe controls;

  // Features first, led by the smoke test, and otherwise in the order of their files.
  FeatureRegistry() {
    for (const char* folder : {"probes/features/", "probes/compiler/"}) {
      for (const std::string& path : embedded_paths()) {
        if (!path.starts_with(folder)) continue;
        for (FeatureProbe& probe : read_probes(path, embedded_file(path), true)) {
          if (probe.info.id == kAttributeControls) {
            controls = std::move(probe);
          } else {
            probes.insert(probe.info.id == kSmokeProbe ? probes.begin() : probes.end(),
                          std::move(probe));
          }
        }
      }
    }
    probes.push_back(algorithms_probe());
    probes.push_back(generated_probe());
    for (FeatureProbe& probe : builtin_probes()) probes.push_back(std::move(probe));
  }
};

FeatureRegistry& feature_registry() {
  static FeatureRegistry registry;
  return registry;
}

std::vector<std::string> selectable_names() {
  const auto groups = names_of(ProbeGroup{});
  std::vector<std::string> names(groups.begin(), groups.end());
  for (const ProbeInfo& probe : all_probe_infos()) names.emplace_back(probe.id);
  for (const FeatureProbe& probe : feature_probes()) {
    for (const Case& each : probe.cases) names.push_back(each.info.id);
  }
  return names;
}

}  // namespace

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

const std::deque<FeatureProbe>& feature_probes() { return feature_registry().probes; }

const FeatureProbe& attribute_controls() { return feature_registry().controls; }

const FeatureProbe* find_feature_probe(std::string_view id) {
  return find_where(feature_probes(), [&](const FeatureProbe& one) { return one.info.id == id; });
}

const Case* find_case(std::string_view id) {
  const FeatureProbe* probe = find_feature_probe(probe_of(id));
  if (probe == nullptr) return nullptr;
  return find_where(probe->cases, [&](const Case& each) { return each.info.id == id; });
}

std::vector<std::string> add_user_probes(const std::string& file, std::string_view text) {
  std::vector<std::string> ids;
  for (FeatureProbe& probe : read_probes(file, with_plain_spaces(text), false)) {
    if (probe.info.id == kAttributeControls || contains(selectable_names(), probe.info.id))
      probe.cases.front().setting("probe")->refuse(
          fmt::format("there is a probe named '{}' already", probe.info.id));
    ids.emplace_back(probe.info.id);
    feature_registry().probes.push_back(std::move(probe));
  }
  return ids;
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

std::vector<CaseInfo> case_infos(std::string_view probe) {
  std::vector<CaseInfo> infos;
  if (const FeatureProbe* found = find_feature_probe(probe)) {
    for (const Case& each : found->cases) infos.push_back(each.info);
  }
  return infos;
}

void require_probe_name(const std::string& name) {
  const std::vector<std::string> names = selectable_names();
  if (contains(names, name)) return;
  throw UserError(fmt::format("'{}' is not a probe or a case{}. `clprobe explain` lists them", name,
                              suggestion_clause(name, names)));
}

bool is_case_selected(const ProbeInfo& probe, std::string_view case_id, const RunOptions& options) {
  const auto names_it = [&](const std::vector<std::string>& names) {
    return contains(names, case_id) || contains(names, probe.id) ||
           contains(names, name_of(probe.group));
  };
  const auto is_deep_case = [&] {
    const Case* each = find_case(case_id);
    return each != nullptr && each->is_deep;
  };
  // Naming a probe brings in all its cases, but not the many deep ones of ordinary kernels.
  const bool is_named = contains(options.probes, case_id) ||
                        (contains(options.probes, probe.id) && !is_of_ordinary_kernels(probe.id));
  const bool is_deep_enough = options.deep || is_named || (!probe.deep && !is_deep_case());
  return (options.probes.empty() || names_it(options.probes)) && !names_it(options.skip) &&
         is_deep_enough && (options.beyond || !probe.beyond_only);
}

bool is_selected(const ProbeInfo& probe, const RunOptions& options) {
  const FeatureProbe* feature = find_feature_probe(probe.id);
  if (feature == nullptr) return is_case_selected(probe, probe.id, options);
  return std::ranges::any_of(feature->cases, [&](const Case& each) {
    return is_case_selected(probe, each.info.id, options);
  });
}

}  // namespace clprobe
