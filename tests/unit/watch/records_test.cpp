#include "watch/records.h"

#include <gmock/gmock.h>

#include <cstddef>
#include <random>

#include "watch/describe.h"
#include "watch/needs.h"

namespace clprobe {
namespace {

// One device, and on it one kernel with one argument.
struct SampleRecord {
  layout::Header header{.pid = 7,
                        .devices = offsetof(SampleRecord, device),
                        .kernels = offsetof(SampleRecord, kernel)};
  layout::DeviceEntry device{};
  layout::KernelEntry kernel{.device = offsetof(SampleRecord, device),
                             .arguments = offsetof(SampleRecord, argument),
                             .argument_count = 1,
                             .launches = 3};
  layout::ArgumentEntry argument{.passed = layout::Passed::buffer, .bytes = {100}};

  std::string bytes() const { return {reinterpret_cast<const char*>(this), sizeof *this}; }
};

ProcessRecords records_of(const std::string& bytes) {
  ProcessRecords records;
  add_record(records, bytes);
  return records;
}

TEST(ProcessRecords, ALoopOrAnOffsetPastTheEndIsDamage) {
  SampleRecord record;
  const ProcessRecords whole = records_of(record.bytes());
  EXPECT_FALSE(whole.damaged);
  EXPECT_EQ(whole.processes.at(0).kernels.at(0).figures.launches, 3U);
  EXPECT_TRUE(records_of(record.bytes().substr(0, offsetof(SampleRecord, argument))).damaged);
  record.kernel.next = record.header.kernels;
  EXPECT_TRUE(records_of(record.bytes()).damaged);
}

TEST(ProcessRecords, WhatAProgramWroteOverStillGivesAReport) {
  std::mt19937 dice(1);
  int damaged = 0;
  for (int round = 0; round < 500; ++round) {
    std::string bytes = SampleRecord().bytes();
    for (int i = 0; i < 3; ++i) {
      const std::size_t place = round % 2 == 0 ? dice() % 192 : bytes.size() - 1 - dice() % 1000;
      bytes[place] = static_cast<char>(dice());
    }
    ProcessRecords records = records_of(bytes);
    Report report;
    place_devices(records, report);
    add_needs(records, false, report.watch.emplace());
    EXPECT_EQ(report.watch->devices.size(), report.devices().size());
    damaged += records.damaged ? 1 : 0;
  }
  EXPECT_GT(damaged, 0);
}

PassedAs declared_kind(const std::string& source, const std::string& options = "") {
  RecordedKernel kernel{.name = "k", .arguments = {{SampleRecord().argument}}};
  read_declarations({.text = source, .options = options}, {&kernel});
  return kind_of(kernel.arguments[0]);
}

TEST(ProcessRecords, TheSourceTellsAnAddressSpaceOnlyWhereNoMacroCanChangeIt) {
  EXPECT_EQ(declared_kind("kernel void k(constant int *a) {}"), PassedAs::constant);
  EXPECT_EQ(declared_kind("kernel void k(/* constant */ global int *a) {}"), PassedAs::global);
  EXPECT_EQ(declared_kind("#define S global\nkernel void k(S int *a) {}"), PassedAs::global);
  for (const char* source : {"#define S constant\nkernel void k(S int *a) {}",
                             "#include \"s.h\"\nkernel void k(S int *a) {}",
                             "#define __constant __global\nkernel void k(__constant int *a) {}",
                             "#if A\nkernel void k(constant int *a) {}\n#else\n"
                             "kernel void k(global int *a) {}\n#endif"}) {
    EXPECT_EQ(declared_kind(source), PassedAs::unknown) << source;
  }
  EXPECT_EQ(declared_kind("kernel void k(S int *a) {}", "-DS=__constant"), PassedAs::unknown);
}

}  // namespace
}  // namespace clprobe
