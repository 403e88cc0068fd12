#include "fit/fit.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "../rules/sample_report.h"
#include "fit/broken.h"
#include "fit/resources.h"
#include "kernel/offline_figures.h"

namespace clprobe {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Device sample_device(std::string_view edits, std::string_view version = "1.2") {
  return *samples::report_of(version, edits).devices().front();
}

std::vector<std::string> held(const Needs& needs, const Device& device,
                              std::optional<std::uint64_t> small_kernel_group = {}) {
  std::vector<std::string> found;
  for (const KernelFinding& problem : hold_against(needs, {&device, &device, small_kernel_group}))
    found.push_back(problem.cause + " " + std::string(name_of(problem.severity)));
  return found;
}

TEST(Fit, EachResourceFitsUpToItsFigure) {
  const Device device = sample_device("", "2.0");
  for (const ResourceInfo& info : resource_infos()) {
    if (info.property.empty() || !info.resource) continue;
    const Resource resource = *info.resource;
    const std::uint64_t figure = ceiling_of(resource, {&device}).safe.value();
    const std::string cause(info.cause);
    const char* over = resource == Resource::constant_data ? " warning" : " error";
    EXPECT_THAT(held({.amounts = {{resource, figure}}}, device), IsEmpty()) << cause;
    EXPECT_THAT(held({.amounts = {{resource, figure + 1}}}, device), ElementsAre(cause + over));
    EXPECT_THAT(held({.amounts = {{resource, figure + 1, true}}}, device),
                ElementsAre(cause + " warning"));
    const Device unknown;
    EXPECT_EQ(
        hold_against_minimums({.amounts = {{resource, info.minimum + 1}}}, {{&unknown}}).size(),
        info.minimum > 0 ? 1U : 0U);
  }
}

TEST(Fit, EachResourceHasARow) {
  for (const char* name : names_of(Resource{})) {
    const auto is_its_row = [&](const ResourceInfo& info) {
      return info.resource == from_name<Resource>(name);
    };
    EXPECT_EQ(std::ranges::count_if(resource_infos(), is_its_row), 1) << name;
  }
}

TEST(Fit, ARoundedFigureIsCertainOnlyAUnitAway) {
  Device device = sample_device("LOCAL_MEM_SIZE=49152");
  device.rounded["CL_DEVICE_LOCAL_MEM_SIZE"] = 1024;
  EXPECT_THAT(held({.amounts = {{Resource::local_memory, 50175}}}, device),
              ElementsAre("local-memory warning"));
  EXPECT_THAT(held({.amounts = {{Resource::local_memory, 50176}}}, device),
              ElementsAre("local-memory error"));
}

TEST(Fit, ARequiredGroupMayPassTheFigureWhereTheDriverSaysSo) {
  const std::string limits = "MAX_WORK_GROUP_SIZE=256;MAX_WORK_ITEM_SIZES=1024,1024,1024";
  Needs required;
  required.add_group({32, 32, 1}, true);
  Needs launched;
  launched.add_group({32, 32}, false);
  const auto error = ElementsAre("work-group error");
  EXPECT_THAT(held(required, sample_device(limits)), error);
  for (const char* more : {";MAX_WORK_GROUP_SIZE_AMD=1024", ";+cl_amd_device_attribute_query"}) {
    EXPECT_THAT(held(required, sample_device(limits + more)), IsEmpty());
    EXPECT_THAT(held(launched, sample_device(limits + more)), error);
  }
  required.largest_group = 1024;
  EXPECT_THAT(held(required, sample_device(limits), 256), IsEmpty());
  EXPECT_THAT(held(required, sample_device(limits), 1024), error);
}

TEST(Fit, LanguageExtensionsAndImages) {
  const Needs needs{.amounts = {{Resource::read_images, 1}},
                    .language = "CL2.0",
                    .extensions = {"cl_khr_subgroups"}};
  Device device = sample_device("");
  device.properties.set("CL_DEVICE_IMAGE_SUPPORT", false);
  EXPECT_THAT(held(needs, device),
              ElementsAre("image-args error", "language error", "extension error"));
  EXPECT_THAT(held(needs, sample_device("+cl_intel_subgroups", "2.0")), IsEmpty());
  EXPECT_THAT(held(needs, Device()), IsEmpty());
}

TEST(Fit, ABrokenCaseWarnsOnlyThoseWhoUseIt) {
  const auto warns = [](const std::string& id, const std::string& word, bool with_fp64 = false) {
    Device device;
    device.features = {
        {.probe = id.substr(0, id.find('/')), .cases = {{.id = id, .result = Support::broken}}}};
    Needs needs{.uses = {"get_global_id", word}};
    if (with_fp64) needs.extensions = {"cl_khr_fp64"};
    return !AuditedFaults({&device, &device}).hints_for(needs).empty();
  };
  EXPECT_TRUE(warns("of-a-later-release/mad_sat-int", "mad_sat"));
  EXPECT_TRUE(warns("of-a-later-release/convert_int_sat-float", "convert_int4_sat"));
  EXPECT_TRUE(warns("images/copy-2d", "read_imagef"));
  EXPECT_TRUE(warns("long-loop/100000", "while"));
  EXPECT_TRUE(warns("fp-fma/double", "fma", true));
  EXPECT_FALSE(warns("fp-fma/double", "fma"));
  EXPECT_TRUE(warns("fp64/sum", "sin", true));
  EXPECT_FALSE(warns("sub-groups/reduce", "reduce"));
  EXPECT_FALSE(warns("atomics-32/global-add", "for"));
}

TEST(OfflineFigures, IntelsSpillsAreRegistersHoweverOclocWordsThem) {
  const std::string binary = "---\nkernels:\n  - name: a\n    execution_env:\n      simd_size: 8\n";
  const std::string log = "warning: in kernel 'a': compiled SIMD8 and spilled around 453\n";
  EXPECT_EQ(intel_kernels(binary, log).at(0).figures.at("spills"), 453U);
  const std::string with_size = binary + "      spill_size: 14496\n";
  EXPECT_EQ(intel_kernels(with_size, "").at(0).figures.at("spills"), 453U);
}

TEST(OfflineFigures, AnOccupancyThatClangLeavesAsAFormulaIsWorkedOut) {
  const auto occupancy = [](const std::string& registers, const std::string& scalars) {
    const std::string assembly =
        ".amdhsa_kernel k\n; Occupancy: occupancy(10, 4, 256, 8, 10, max(k.sgpr, 1), k.vgpr)\n"
        "amdhsa.kernels:\n  - .name: k\n    .vgpr_count: " +
        registers + "\n    .sgpr_count: " + scalars + "\n";
    return amd_kernels(assembly).at(0).figures.at("occupancy");
  };
  EXPECT_EQ(occupancy("2", "10"), 10U);
  EXPECT_EQ(occupancy("33", "40"), 7U);
  EXPECT_EQ(occupancy("2", "96"), 8U);
}

TEST(OfflineFigures, IntelsBuffersAreForAThreadUnlessTheySayOtherwise) {
  const std::vector<KernelFacts> kernels = intel_kernels(
      "\x7f"
      "ELF---\nkernels:\n  - name: a\n    execution_env:\n      simd_size: 8\n      slm_size: 64\n"
      "      required_work_group_size: [ 4, 2, 1 ]\n    per_thread_memory_buffers:\n"
      "      - type: scratch\n        size: 8192\n      - type: global\n        size: 100\n"
      "        is_simt_thread: true\n  - name: ab\n...\n",
      "warning: kernel ab  compiled SIMD8 allocated 128 regs and spilled around 12\n");
  ASSERT_EQ(kernels.size(), 2U);
  EXPECT_EQ(kernels[0].private_bytes, 1124U);
  EXPECT_EQ(kernels[0].local_bytes, 64U);
  EXPECT_THAT(kernels[0].required_group, ElementsAre(4, 2, 1));
  EXPECT_EQ(kernels[0].figures.at("spills"), 0U);
  EXPECT_EQ(kernels[1].figures.at("spills"), 12U);
}

}  // namespace
}  // namespace clprobe
