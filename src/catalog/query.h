#pragma once

// Reading a platform's or a device's properties, apart from how a driver is reached.

#include <cstdint>
#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "clprobe/failure.h"
#include "clprobe/properties.h"
#include "clprobe/report.h"

namespace clprobe {

enum class Scope { platform, device };

// One clGetPlatformInfo or clGetDeviceInfo: the size is asked first, and then the value.
struct Question {
  std::string name;
  std::uint32_t code = 0;
  std::uint32_t least_room = 0;  // offer this many bytes even if the size query asks for fewer
  bool string_pointers = false;  // follow the `const char*` entries; answer each with its NUL

  static void fields(auto& self, auto& field) {
    field("name", self.name);
    field("code", self.code);
    field("least_room", self.least_room);
    field("string_pointers", self.string_pointers);
  }
};

// The question was never put: the run was interrupted, or the driver keeps dying.
struct NotAsked {};

using Answer = std::variant<std::vector<std::uint8_t>, Failure, NotAsked>;
using Ask = std::function<Answer(const Question&)>;

struct Reading {
  Properties properties;
  std::vector<FailedQuery> failed_queries;
};

// Asks every query that the version and the extensions allow. For a device, `platform` holds its
// platform's properties. Stops at the first NotAsked.
Reading read_properties(Scope scope, const Ask& ask, const Properties& platform = {});

}  // namespace clprobe
