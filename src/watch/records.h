#pragma once

// The records of a command's processes, read from their folder. A program may have written over
// its own, so nothing in a file is trusted.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "clprobe/report.h"
#include "interposer/record_layout.h"

namespace clprobe {

struct RecordedDevice {
  Properties platform;
  Properties properties;
  std::uint32_t position = 0;
  std::vector<layout::DeviceEntry> uses;  // one for each process
  std::vector<layout::ImageEntry> images;
  std::set<std::uint32_t> asked;  // the queries that its processes made of any device
  std::string id;                 // in the report, once it has been found there
};

struct RecordedBuild {
  std::size_t device = 0;
  BuildOrigin origin = BuildOrigin::unknown;
  std::string source;
  std::string text;  // the source, with the headers that were found in place
  std::string options;
  bool is_linked = false;  // from other builds, whose sources it has one after another
  bool built = false;
  // These two once the source has been looked into.
  Needs needs;
  bool knows_extensions = false;
};

struct RecordedArgument {
  layout::ArgumentEntry figures;
  std::string name;
  std::string type;  // as far as its address space and its access; empty if that is not known
};

struct RecordedKernel {
  std::string name;
  std::size_t device = 0;
  std::optional<std::size_t> build;
  layout::KernelEntry figures;
  std::vector<RecordedArgument> arguments;
  // Of its own arrays, once the driver's figures have been checked.
  Usage local_bytes;
  Usage private_bytes;
  std::vector<std::string> uses;  // as in Needs
  std::string unsaved;            // why some launch could not be saved
};

struct RecordedCall {
  FailedCall call;  // without its device; one in flight has no code
  std::optional<std::size_t> device;
  std::optional<std::size_t> kernel;  // of its process
};

struct RecordedProcess {
  std::string name;
  std::uint32_t pid = 0;
  bool exited = false;
  layout::Tallies tallies{};
  std::vector<RecordedKernel> kernels;
  std::vector<RecordedCall> in_flight;
  std::vector<RecordedCall> failures;
};

// Devices and builds that several processes have are there once.
struct ProcessRecords {
  std::vector<RecordedDevice> devices;
  std::vector<RecordedBuild> builds;
  std::vector<RecordedProcess> processes;  // by pid
  std::set<std::string> calls;
  bool full = false;
  bool unwatched_library = false;
  std::string unwatched_function;
  bool damaged = false;
};

ProcessRecords read_records(const std::string& folder);

// Adds the bytes of one process's file.
void add_record(ProcessRecords& records, std::string_view bytes);

// Whether some process has made a kernel. It reads little, and may be asked while they run.
bool has_kernels(const std::string& folder);

}  // namespace clprobe
