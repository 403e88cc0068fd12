#include <gmock/gmock.h>

#include <algorithm>

#include "model/report_json.h"
#include "model/text.h"
#include "samples.h"

namespace clprobe {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kOneDevice =
    "Number of platforms  1\n  Platform Name  P\n  Platform Profile  FULL_PROFILE\n"
    "  Platform Name  P\nNumber of devices  1\n  Device Name  D\n  Device Version  OpenCL 3.0\n";

Report with_rows(const std::string& rows) {
  return import_report(kOneDevice + rows + "  Device Extensions  cl_khr_icd\n");
}

Properties properties_with(const std::string& rows) {
  return with_rows(rows).platforms.at(0).devices.at(0).properties;
}

TEST(Clinfo, ItsThreeFormsGiveOneReport) {
  const Report plain = import_report(clinfo_sample("plain"));
  ASSERT_EQ(plain.devices().size(), 3);
  EXPECT_EQ(plain.source, Source::imported);
  EXPECT_TRUE(plain.complete);
  EXPECT_THAT(plain.remarks, ElementsAre());
  EXPECT_EQ(plain.host.loader, "OpenCL ICD Loader 2.3.1");
  for (const Device* device : plain.devices()) EXPECT_GT(device->properties.all().size(), 55);
  EXPECT_EQ(report_to_json(import_report(clinfo_sample("raw"))), report_to_json(plain));

  // The text forms show the bit for correctly rounded division only for single precision.
  Report json = import_report(clinfo_sample("json"));
  Properties& pocl = json.devices().at(0)->properties;
  EXPECT_EQ(pocl.number("CL_DEVICE_DOUBLE_FP_CONFIG"), 0xbf);
  pocl.set("CL_DEVICE_DOUBLE_FP_CONFIG", std::uint64_t{0x3f});
  EXPECT_EQ(report_to_json(json), report_to_json(plain));
}

TEST(Clinfo, AmdsLayout) {
  const Report report = import_report(clinfo_sample("amd-layout"));
  EXPECT_TRUE(report.complete);
  ASSERT_EQ(report.platforms.size(), 1);
  EXPECT_EQ(report.platforms[0].properties.text("CL_PLATFORM_VENDOR"), "Example Devices");
  const Device& second = report.platforms[0].devices.at(1);
  EXPECT_EQ(second.id + " " + second.name, "0:1 second");
  EXPECT_THAT(*second.properties.numbers("CL_DEVICE_MAX_WORK_ITEM_SIZES"),
              ElementsAre(1024, 512, 64));
  EXPECT_EQ(second.properties.number("CL_DEVICE_SINGLE_FP_CONFIG"), 0x2e);
  EXPECT_EQ(second.properties.number("CL_DEVICE_QUEUE_PROPERTIES"), 2);
  EXPECT_EQ(second.properties.number("CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE"), 3'000'000'000);
  EXPECT_EQ(second.properties.find("CL_DEVICE_IMAGE2D_MAX_WIDTH"), nullptr);
}

TEST(Clinfo, RowsThatHoldSeveralProperties) {
  const Properties device = properties_with(
      "  Address bits  32, Big-Endian\n    half  8 / 4  (cl_khr_fp16)\n"
      "    Max 3D image size  30x20x10 pixels\n  Compute Capability (NV)  8.6\n");
  EXPECT_EQ(device.number("CL_DEVICE_ADDRESS_BITS"), 32);
  EXPECT_EQ(device.flag("CL_DEVICE_ENDIAN_LITTLE"), false);
  EXPECT_EQ(device.number("CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF"), 8);
  EXPECT_EQ(device.number("CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF"), 4);
  EXPECT_EQ(device.number("CL_DEVICE_IMAGE3D_MAX_WIDTH"), 30);
  EXPECT_EQ(device.number("CL_DEVICE_IMAGE3D_MAX_DEPTH"), 10);
  EXPECT_EQ(device.number("CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV"), 6);
}

TEST(Clinfo, QueueFamiliesAreNotTheDevicesQueueProperties) {
  const Properties device = properties_with(
      "  Device queue families  ccs  (4)\n   Queue properties  Out-of-order execution, Profiling\n"
      "   Capabilities  create single-queue events\n   bcs  (1)\n   Queue properties  Profiling\n"
      "   Capabilities  marker enqueue, barrier enqueue\n");
  EXPECT_THAT(*device.texts("CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL"),
              ElementsAre("ccs:4:0x3:0x1", "bcs:1:0x2:0x3000000"));
  EXPECT_EQ(device.find("CL_DEVICE_QUEUE_PROPERTIES"), nullptr);
}

TEST(Clinfo, ABitFieldWithRowsMissingIsUnknown) {
  const Properties device =
      properties_with("  Single-precision Floating-point support  (core)\n    Denormals  Yes\n");
  EXPECT_EQ(device.find("CL_DEVICE_SINGLE_FP_CONFIG"), nullptr);
}

TEST(Clinfo, OnlyAnErrorFromAQueryThatWasOwedIsAFailedQuery) {
  const Report report = with_rows(
      "  Max compute units  <printDeviceInfo:9: get CL_DEVICE_MAX_COMPUTE_UNITS : error -5>\n"
      "  Warp size (NV)  <printDeviceInfo:68: get CL_DEVICE_WARP_SIZE_NV : error -30>\n"
      "  Preferred work group size multiple  <getWGsizes:498: build program : error -3>\n");
  const Device& device = *report.devices().at(0);
  ASSERT_EQ(device.failed_queries.size(), 1);
  EXPECT_EQ(device.failed_queries[0].property, "CL_DEVICE_MAX_COMPUTE_UNITS");
  EXPECT_EQ(device.failed_queries[0].failure.code, -5);
  EXPECT_EQ(device.properties.find("CL_DEVICE_MAX_COMPUTE_UNITS"), nullptr);
  EXPECT_THAT(report.remarks, ElementsAre());
}

TEST(Clinfo, ATestKernelIsOwedOnlyByADeviceWithACompiler) {
  const std::string row =
      "  Preferred work group size multiple  <getWGsizes:9: create kernel : error -46>\n";
  EXPECT_TRUE(
      with_rows(row + "  Compiler Available  No\n").devices().at(0)->failed_queries.empty());
  const Report report = with_rows(row + "  Compiler Available  Yes\n");
  EXPECT_EQ(report.devices().at(0)->failed_queries.at(0).failure.call, "clCreateKernel");
}

TEST(Clinfo, AContextIsOwedByEveryDeviceAndItsErrorMayBePositive) {
  const Report report = with_rows(
      "  Preferred work group size multiple  <getWGsizes:9: create context : error 999>\n");
  const Failure& failure = report.devices().at(0)->failed_queries.at(0).failure;
  EXPECT_EQ(failure.call, "clCreateContext");
  EXPECT_EQ(failure.code, 999);
}

TEST(Clinfo, TheClosingSectionsNamesAreNoDevicesAfterGrep) {
  const auto grep = [](const std::vector<std::string>& labels, bool collapse) {
    std::string kept;
    for (const std::string& line : split(clinfo_sample("plain"), "\n")) {
      const auto is_in_line = [&](const std::string& label) {
        return trim(line).starts_with(label);
      };
      if (std::none_of(labels.begin(), labels.end(), is_in_line)) continue;
      kept += (collapse ? join(split(line), " ") : line) + "\n";
    }
    return import_report(kept).devices().size();
  };
  EXPECT_EQ(grep({"Device Name"}, false), 3);
  EXPECT_EQ(grep({"Platform Name", "Device Name", "Driver Version"}, false), 3);
  EXPECT_EQ(grep({"Device Name", "Driver Version"}, true), 3);
}

TEST(Clinfo, ALabelFromALaterReleaseIsNamedAndNotMistakenForAnother) {
  const Report report = with_rows(pad_right("  Max work group size (XYZ)", 50) + "7\n");
  EXPECT_EQ(report.devices().at(0)->properties.find("CL_DEVICE_MAX_WORK_GROUP_SIZE"), nullptr);
  EXPECT_THAT(report.remarks, ElementsAre(HasSubstr("Max work group size (XYZ)")));
}

TEST(Clinfo, OfTwoRunsTheLastCompleteOneCounts) {
  const std::string first = clinfo_sample("plain");
  const std::string second = replace_all(first, "3.1+debian", "9.9+debian");
  const Report both = import_report(first + "$ clinfo\n" + second);
  EXPECT_TRUE(both.platforms == import_report(second).platforms);
  EXPECT_THAT(both.remarks, ElementsAre(HasSubstr("2 runs of clinfo, and this is run 2")));
  EXPECT_TRUE(import_report(first + second.substr(0, 9000)).platforms ==
              import_report(first).platforms);
  EXPECT_TRUE(import_report(first + second.substr(second.find('\n'))).platforms == both.platforms);
}

TEST(Clinfo, NoPlatformIsAnAnswer) {
  for (const char* text :
       {"Number of platforms 0", "#PLATFORMS  0\n", R"({ "platforms" : [ ] })"}) {
    const Report report = import_report(text);
    EXPECT_TRUE(report.complete) << text;
    EXPECT_THAT(report.remarks, ElementsAre(HasSubstr("no OpenCL platform"))) << text;
  }
}

}  // namespace
}  // namespace clprobe
