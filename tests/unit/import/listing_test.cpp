#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "model/text.h"
#include "model/units.h"
#include "samples.h"

namespace clprobe {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

Report sample_listing(const char* name) { return import_report(paste_sample("listings", name)); }

std::vector<std::string> places(const Report& report) {
  std::vector<std::string> all;
  for (const Platform& platform : report.platforms) {
    for (const Device& device : platform.devices) {
      all.push_back(device.id + " " + platform.name + "/" + device.name);
    }
  }
  return all;
}

TEST(Listing, PyOpenClsScript) {
  const Report report = sample_listing("pyopencl");
  EXPECT_THAT(places(report),
              ElementsAre("0:0 First Platform/Small GPU", "1:0 Second Platform/Shared GPU",
                          "1:1 Second Platform/Some CPU @ 3.00GHz"));
  EXPECT_TRUE(report.complete);
  EXPECT_THAT(report.remarks, ElementsAre(HasSubstr("PyOpenCL")));
  EXPECT_EQ(device_type(report.devices()[0]->properties), DeviceType::gpu);
  EXPECT_EQ(report.devices()[0]->properties.number("CL_DEVICE_MAX_CLOCK_FREQUENCY"), 900);
  const Device& shared = *report.devices()[1];
  EXPECT_EQ(shared.properties.number("CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE"), 3 * kGiB);
  EXPECT_THAT(shared.rounded, ElementsAre(Pair("CL_DEVICE_GLOBAL_MEM_SIZE", kGiB),
                                          Pair("CL_DEVICE_LOCAL_MEM_SIZE", kKiB),
                                          Pair("CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE", kKiB)));
}

TEST(Listing, ABlogsDashesChangeNothing) {
  const std::string text = paste_sample("listings", "pyopencl");
  EXPECT_TRUE(import_report(replace_all(text, " - ", " \u2013 ")) == import_report(text));
}

TEST(Listing, DarktablesLog) {
  const Report report = sample_listing("darktable");
  EXPECT_THAT(places(report),
              ElementsAre("0:0 First Platform/Card One", "0:1 First Platform/Card Two",
                          "1:0 Second Platform/Some CPU"));
  EXPECT_EQ(report.platforms[0].properties.text("CL_PLATFORM_VENDOR"), "First Vendor, Inc.");
  const Properties& card = report.devices()[0]->properties;
  EXPECT_EQ(card.number("CL_DEVICE_VENDOR_ID"), 4660);
  EXPECT_EQ(card.number("CL_DEVICE_MAX_MEM_ALLOC_SIZE"), 1531 * kMiB);
  EXPECT_EQ(card.number("CL_DEVICE_IMAGE2D_MAX_HEIGHT"), 16384);
  EXPECT_THAT(*card.numbers("CL_DEVICE_MAX_WORK_ITEM_SIZES"), ElementsAre(256, 128, 64));
}

TEST(Listing, HashcatsOpenClDevicesWithoutItsOwnFigures) {
  const Report report = sample_listing("hashcat");
  EXPECT_THAT(places(report), ElementsAre("0:0 First Platform/Card One"));
  const Properties& card = report.devices()[0]->properties;
  EXPECT_EQ(card.text("CL_DEVICE_VERSION"), "OpenCL 1.2 first");
  EXPECT_EQ(card.number("CL_DEVICE_GLOBAL_MEM_SIZE"), 6000 * kMiB);
  EXPECT_EQ(card.number("CL_DEVICE_LOCAL_MEM_SIZE"), 48 * kKiB);
  EXPECT_EQ(card.find("CL_DEVICE_VENDOR_ID"), nullptr);
  EXPECT_EQ(card.find("CL_DEVICE_MAX_MEM_ALLOC_SIZE"), nullptr);
}

TEST(Listing, JohnsDevicesWithoutItsOpinions) {
  const Report report = sample_listing("john");
  EXPECT_THAT(places(report), ElementsAre("0:0 First Platform/Card One",
                                          "1:0 Second Platform With A Rather Long Name/Some CPU"));
  EXPECT_THAT(report.remarks, ElementsAre(HasSubstr("John")));
  const Properties& card = report.devices()[0]->properties;
  EXPECT_EQ(card.text("CL_DRIVER_VERSION"), "7.1 (a,b)");
  EXPECT_EQ(card.number("CL_DEVICE_GLOBAL_MEM_SIZE"), 6128 * kMiB);
  EXPECT_EQ(card.number("CL_DEVICE_LOCAL_MEM_SIZE"), 32 * kKiB);
  EXPECT_EQ(card.number("CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE"), 1531 * kMiB);
  EXPECT_EQ(card.number("CL_DEVICE_MAX_WORK_GROUP_SIZE"), 256);
  const Properties& cpu = report.devices()[1]->properties;
  EXPECT_EQ(device_type(cpu), DeviceType::cpu);
  EXPECT_EQ(cpu.text("CL_DRIVER_VERSION"), "18.1");
  EXPECT_EQ(cpu.number("CL_DEVICE_GLOBAL_MEM_SIZE"), 7680 * kMiB);
}

TEST(Listing, OlderReleases) {
  const Report darktable = import_report(
      "0.04 [opencl_init] device 0 `Old' supports image sizes of 8192 x 8192\n"
      "[opencl_init] device 0: Old \n  GLOBAL_MEM_SIZE:  2000MB\n  DRIVER_VERSION:  1.5\n");
  EXPECT_THAT(places(darktable), ElementsAre("0:0 unnamed platform/Old"));
  const Report hashcat = import_report(
      "Platform ID #1\n  Name    : P\n\n  Device ID #1\n    Type     : Gpu\n    Name     : Old\n"
      "    Memory   : 500/2000 MB allocatable\n");
  EXPECT_THAT(places(hashcat), ElementsAre("0:0 P/Old"));
  for (const Report* report : {&darktable, &hashcat}) {
    EXPECT_EQ(report->devices().at(0)->properties.number("CL_DEVICE_GLOBAL_MEM_SIZE"), 2000 * kMiB);
  }
}

TEST(Listing, QueriesByTheirOwnNames) {
  const Report report = sample_listing("cl-names");
  EXPECT_THAT(places(report),
              ElementsAre("0:0 First Platform/Card One", "0:1 First Platform/Card Two"));
  const Device& one = *report.devices()[0];
  EXPECT_THAT(one.rounded, ElementsAre(Pair("CL_DEVICE_GLOBAL_MEM_SIZE", kMiB)));
  EXPECT_EQ(one.properties.number("CL_DEVICE_QUEUE_PROPERTIES"), 3);
  EXPECT_THAT(extensions(one.properties), ElementsAre("cl_khr_icd", "cl_khr_fp16"));
  const Properties& two = report.devices()[1]->properties;
  EXPECT_THAT(*two.numbers("CL_DEVICE_MAX_WORK_ITEM_SIZES"), ElementsAre(64, 16, 4));
  // 48 of what?
  EXPECT_EQ(two.find("CL_DEVICE_LOCAL_MEM_SIZE"), nullptr);
  EXPECT_THAT(report.remarks.back(), HasSubstr("not understood: CL_DEVICE_LOCAL_MEM_SIZE"));
}

TEST(Listing, AListOfExtensionsIsWholeOrUnknown) {
  const auto read = [](const std::string& list) {
    const Report report = import_report(
        "CL_DEVICE_NAME: D\nCL_DEVICE_TYPE: GPU\nCL_DRIVER_VERSION: 1\n"
        "CL_DEVICE_EXTENSIONS: " +
        list + "\n");
    return report.devices().at(0)->properties.text("CL_DEVICE_EXTENSIONS");
  };
  EXPECT_EQ(read("cl_khr_icd cl_kh\nr_fp16 cl_khr_fp64"), "cl_khr_icd cl_khr_fp16 cl_khr_fp64");
  EXPECT_EQ(read("cl_khr_icd ..."), std::nullopt);
}

TEST(Listing, ADeviceThatLacksItsStartDoesNotTakeTheNextOnesRows) {
  const std::string text = paste_sample("listings", "cl-names");
  const Report report = import_report(text.substr(text.find("  CL_DEVICE_TYPE")));
  EXPECT_THAT(places(report),
              ElementsAre("0:0 unnamed platform/unnamed device", "0:1 unnamed platform/Card Two"));
}

TEST(Listing, DevicesGoToAPlatformOnlyWhereTheTextSaysWhich) {
  const std::string platforms = "CL_PLATFORM_NAME: A\nCL_PLATFORM_NAME: B\n";
  const auto device = [](const std::string& name) {
    return "CL_DEVICE_NAME: " + name + "\nCL_DEVICE_TYPE: GPU\n";
  };
  EXPECT_THAT(places(import_report(platforms + "Platform index: 0\n" + device("a") +
                                   "Platform index: 1\n" + device("b"))),
              ElementsAre("0:0 A/a", "1:0 B/b"));
  EXPECT_THAT(places(import_report(platforms + device("a") + device("b"))),
              ElementsAre("0:0 unnamed platform/a", "0:1 unnamed platform/b"));
}

TEST(Listing, ClinfoBesideItCounts) {
  const std::string clinfo = clinfo_sample("plain");
  for (const char* name : {"pyopencl", "darktable", "hashcat", "john", "cl-names"}) {
    EXPECT_TRUE(import_report(paste_sample("listings", name) + clinfo) == import_report(clinfo))
        << name;
  }
}

}  // namespace
}  // namespace clprobe
