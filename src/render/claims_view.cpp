#include "render/claims_view.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "cases/registry.h"
#include "catalog/properties.h"
#include "catalog/value_text.h"
#include "fit/language.h"
#include "model/lists.h"
#include "model/text.h"
#include "model/units.h"

namespace clprobe {
namespace {

constexpr std::size_t kMostDevicesNamed = 3;

std::string yes_or_no(std::optional<bool> claim) {
  if (!claim) return "";
  return *claim ? "yes" : "no";
}

std::optional<bool> claims_doubles(const Properties& device) {
  if (const auto listed = offers(device, "cl_khr_fp64")) return listed;
  const auto config = device.number("CL_DEVICE_DOUBLE_FP_CONFIG");
  return config ? std::optional(*config != 0) : std::nullopt;
}

std::optional<bool> claims_images(const Properties& device) {
  return device.flag("CL_DEVICE_IMAGE_SUPPORT");
}

// "1.2, 3.0": a later language than the stated one need not include it.
std::string languages_of(const Properties& device) {
  const std::optional<Version> stated = opencl_c_version(device);
  std::set<Version> versions;
  if (stated) versions.insert(*stated);
  const auto listed = device.versions("CL_DEVICE_OPENCL_C_ALL_VERSIONS");
  for (const NamedVersion& language : listed.value_or(std::vector<NamedVersion>())) {
    const Version version = unpack_version(language.version);
    if (version > stated) versions.insert(version);
  }
  return join(transformed(versions, &Version::text), ", ");
}

std::vector<std::string> claims_of(const Device& device, const std::vector<ProbeInfo>& figures) {
  std::vector<std::string> claims;
  for (const ProbeInfo& probe : figures) {
    const auto figure = reported_figure(probe, device.properties);
    const bool is_rounded = device.rounded.contains(std::string(probe.query));
    claims.push_back(figure ? (is_rounded ? "about " : "") + short_figure(*figure, probe.unit)
                            : "");
  }
  return claims;
}

// One for each reported figure; briefly, only those of memory and groups.
std::vector<ProbeInfo> claimed_figures(Detail detail) {
  std::vector<ProbeInfo> figures{
      {.id = "global-memory", .query = "CL_DEVICE_GLOBAL_MEM_SIZE", .unit = "bytes"}};
  for (const ProbeInfo& probe : all_probe_infos()) {
    const bool is_repeated = std::ranges::any_of(figures, [&](const ProbeInfo& one) {
      return one.query == probe.query && one.element == probe.element;
    });
    const bool is_main = probe.unit == "bytes" || probe.id == "work-group";
    if (probe.query.empty() || probe.beyond_only || is_repeated) continue;
    if (is_main || detail != Detail::brief) figures.push_back(probe);
  }
  return figures;
}

// The sizes that a grave finding is about.
std::vector<std::string> suspect_sizes(const Report& report) {
  std::vector<std::string> suspects;
  for (const Device* device : report.devices()) {
    for (const Finding& finding : device->findings) {
      const PropertyInfo* property = find_property(finding.subject);
      const bool is_of_size = property != nullptr && property->name.ends_with("_SIZE");
      if (is_of_size && is_grave(finding) && !is_commonplace_claim(report, finding))
        suspects.push_back(fmt::format("{} on {}", finding.subject, device->id));
    }
  }
  return suspects;
}

}  // namespace

doc::Blocks claims_tables(const std::vector<PlacedDevice>& devices, Detail detail) {
  const std::vector<ProbeInfo> figures = claimed_figures(detail);
  doc::Table table{.head = {"reported"},
                   .rows = {{"device"}, {"OpenCL C"}, {"doubles"}, {"halves"}, {"images"}}};
  for (const ProbeInfo& probe : figures) table.rows.push_back({std::string(probe.id)});
  // Cards that claim the same share a column.
  std::map<std::vector<std::string>, std::size_t> column_of;
  std::vector<std::uint64_t> twins{0};
  for (const PlacedDevice& placed : devices) {
    const Properties& properties = placed.device->properties;
    std::vector<std::string> claims{
        device_facts(placed), languages_of(properties), yes_or_no(claims_doubles(properties)),
        yes_or_no(offers(properties, "cl_khr_fp16")), yes_or_no(claims_images(properties))};
    append(claims, claims_of(*placed.device, figures));
    claims.insert(claims.end(), {placed.device->name, placed.platform->name});
    const auto [entry, is_new] = column_of.try_emplace(claims, table.head.size());
    if (!is_new) {
      ++twins[entry->second];
      continue;
    }
    twins.push_back(0);
    table.head.emplace_back(device_title(placed, 100));
    for (std::size_t i = 0; i < table.rows.size(); ++i) table.rows[i].emplace_back(claims[i]);
  }
  for (std::size_t i = 0; i < twins.size(); ++i) {
    if (twins[i] > 0) table.head[i].text += fmt::format(" and {} like it", grouped(twins[i]));
  }
  std::erase_if(table.rows, [](const doc::Row& row) {
    return std::all_of(row.begin() + 1, row.end(),
                       [](const doc::Cell& cell) { return cell.text.empty(); });
  });
  return in_columns(table, detail);
}

doc::Blocks lacks_blocks(const Report& report) {
  doc::Blocks blocks;
  const auto tell = [&](const auto& claims, std::string_view what, std::string_view outcome) {
    std::vector<std::string> lacking;
    for (const PlacedDevice& placed : placed_devices(report)) {
      if (!claims(placed.device->properties).value_or(true))
        lacking.push_back(device_title(placed, 60));
    }
    if (lacking.empty()) return;
    blocks.emplace_back(doc::Paragraph{
        fmt::format("No {} on {}: {}.", what, some_of(lacking, kMostDevicesNamed), outcome),
        doc::Tone::plain, true});
  };
  tell(claims_doubles, "doubles", "a kernel that uses them does not build there");
  tell(claims_images, "images", "a program that uses them does not run there");
  return blocks;
}

doc::Section steps_after_claims(const Report& report) {
  std::string lead = "Claims cannot show why a program fails on one device.";
  if (const std::vector<std::string> suspects = suspect_sizes(report); !suspects.empty())
    lead += fmt::format(" Look first at anything that it sizes by {}.", some_of(suspects, 2));
  doc::Blocks steps{doc::Paragraph{lead}};
  if (contains(report.platforms, "Apple", &Platform::name)) {
    steps.emplace_back(
        doc::Paragraph{"clprobe does not run on macOS, so it cannot try the claims."});
  } else {
    doc::append(steps, command_blocks("To try the claims, on that machine:",
                                      "clprobe audit -o report.json"));
  }
  doc::append(steps, command_blocks("To hold your kernels against them, on any machine:",
                                    "clprobe kernel FILE.cl --for THIS-FILE"));
  return {"What to run next", std::move(steps)};
}

bool is_commonplace_claim(const Report& report, const Finding& finding) {
  const auto claims_less = [&](const Device* device) {
    return device->properties.number(finding.subject) &&
           !contains(device->findings, finding.id, &Finding::id);
  };
  return finding.id == "huge-constant-buffer" &&
         std::ranges::none_of(report.devices(), claims_less);
}

}  // namespace clprobe
