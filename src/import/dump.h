#pragma once

// One run of clinfo, in the shape that all its forms share: first a list of the platforms and
// their properties, then a section of devices for each.

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/query.h"
#include "clprobe/report.h"

namespace clprobe {

// Fewer rows than this are a sentence that happens to start like one.
inline constexpr std::size_t kFewestRows = 3;

inline constexpr std::string_view kInterruptedClinfo =
    "clinfo was stopped with ^C, so a driver had probably hung. Any OpenCL program may hang in the "
    "same way.";

struct DumpedDevice : Reading {
  std::map<std::string, std::uint64_t> rounded;  // as in Device
  bool has_last_row = false;                     // every form prints the extensions last
};

struct DeviceSection {
  std::optional<std::string> platform_name;
  std::optional<std::uint64_t> device_count;
  std::vector<DumpedDevice> devices;
};

struct Dump {
  std::optional<std::uint64_t> platform_count;
  std::vector<Reading> platforms;
  std::vector<DeviceSection> sections;
  Reading loader;
  bool has_ending = false;  // something that clinfo prints after the last device
  bool ends_inside_row = false;
  bool was_interrupted = false;     // by Ctrl-C
  std::vector<std::string> unread;  // the labels of rows that were not understood

  // Stores a value or the error that stands for it. The first value of a property stays. Returns
  // false if the text is neither.
  static bool store(Reading& reading, std::string_view name, std::string_view text);

  bool has_devices() const;
  bool lacks_start() const;
  bool lacks_devices() const;  // or a part of one
};

// Each run of clinfo in text that is free of markup: the plain form, --raw, or AMD's layout.
std::vector<Dump> read_clinfo_text(std::string_view text);

// Of one valid JSON value. Empty unless it is what `clinfo --json` prints.
std::optional<Dump> read_clinfo_json(std::string_view json);

// A reading as the report holds it.
Platform platform_of(Reading reading);
Device device_of(DumpedDevice dumped, std::size_t platform, std::size_t index);

std::string unread_remark(const std::vector<std::string>& labels);

// The report of the best run: the last that is complete and has a device, if there is one. `dumps`
// must not be empty.
Report report_of_dumps(std::vector<Dump> dumps);

}  // namespace clprobe
