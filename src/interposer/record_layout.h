#pragma once

// The file that each watched process keeps mapped, so that what it holds outlasts any death. The
// interposer writes it and src/watch/records.cpp reads it; both are in one executable, so the
// layout may change freely. Entries are updated in place: the file grows only with what is
// distinct.

#include <array>
#include <cstddef>
#include <cstdint>

namespace clprobe::layout {

inline constexpr const char* kFolderVariable = "CLPROBE_WATCH";
inline constexpr const char* kSyncVariable = "CLPROBE_WATCH_SYNC";
inline constexpr const char* kDriversVariable = "CLPROBE_WATCH_DRIVERS";  // a library a line
inline constexpr std::uint32_t kFirstDeviceQuery = 0x1000;
inline constexpr std::size_t kLargestFile = std::size_t{128} << 20U;

// An offset in the file; 0 is none. A list runs by `next` from its newest entry to its oldest.
using Ref = std::uint32_t;
using Count = std::uint64_t;
using Flag = std::uint8_t;  // a bool could not be read from a damaged file
using Sides = std::array<Count, 3>;
inline constexpr Count kUnknown = ~Count{0};

// Its bytes follow it.
struct Text {
  Count length;
};

struct Name {
  Ref next;
  Ref text;
};

// What a driver answered, as it gave it.
struct Answer {
  Ref next;
  std::uint32_t query;
  Ref bytes;
};

struct DeviceEntry {
  Ref next;
  Ref answers;
  Ref platform_answers;
  std::uint32_t position;  // among its platform's devices
  Flag shares_context;     // so its memory objects may be on another device
  Count largest_allocation;
  Count held;
  Count peak;
};

struct ImageEntry {
  Ref next;
  Ref device;
  std::uint32_t type;
  std::uint32_t access;
  std::uint32_t order;
  std::uint32_t data_type;
  Sides largest;
  Count layers;
};

enum class Origin : std::uint32_t { unknown, source, binary, il };

// One program on one device with one set of options.
struct BuildEntry {
  Ref next;
  Ref device;
  Origin origin;
  Ref source;
  Ref text;  // the source with its headers
  Ref options;
  Flag is_linked;
  Flag built;
};

// One size over a kernel's launches.
struct Maxima {
  Count largest;
  Count open;      // of the launches since none was unfinished
  Count finished;  // of those that were seen to finish
};

// A `pointer` is to shared virtual memory of unknown size.
enum class Passed : std::uint32_t { nothing, value, null, buffer, pointer, image, sampler };

struct ArgumentEntry {
  Ref name;  // these three where the driver tells
  std::uint32_t space;
  std::uint32_t access;
  Passed passed;
  Maxima bytes;  // of the value, the memory object or the local memory
};

struct Shape {
  Count dimensions;
  Sides global;
  Sides local;  // zeros if it is left to the driver

  // Faster than the default's calls of memcmp, and every launch comes here.
  bool operator==(const Shape& other) const {
    Count difference = dimensions ^ other.dimensions;
    for (std::size_t i = 0; i < global.size(); ++i)
      difference |= (global[i] ^ other.global[i]) | (local[i] ^ other.local[i]);
    return difference == 0;
  }
};

struct KernelEntry {
  Ref next;
  Ref name;
  Ref build;
  Ref device;
  Ref arguments;  // an array
  std::uint32_t argument_count;
  // What the driver says of it, or kUnknown.
  Count local_bytes;
  Count private_bytes;
  Count largest_group;
  Sides required_group;

  Flag asked_for_group;  // the program asked how large a group it can have, or should
  Count launches;
  Flag has_finished;
  Count open_queues;  // those on which a launch has not been seen to finish
  Count last_launch;  // its number in the process
  Maxima local_arguments;
  Maxima group;
  std::array<Maxima, 3> group_sides;
  Shape last_shape;
  std::array<Shape, 8> shapes;  // the first distinct ones
  Flag more_shapes;

  Count serial;  // by which the notes of its saved launches name it
  Ref unsaved;   // why the latest launch that was due could not be saved
};

// What a call is about. Each part may be missing.
struct Subject {
  Ref device;
  Ref build;
  Ref kernel;
  std::uint32_t argument;  // from 1
  Count bytes;
};

struct FailureEntry {
  Ref next;
  Ref call;
  Ref log;
  std::int32_t code;
  Subject subject;
  Count count;
  Count unfinished;  // if set, so many kernels may be the cause, and the subject is the last
};

// A call in flight.
struct alignas(64) Call {
  std::uint32_t taken;
  std::array<char, 44> name;
  Subject subject;
};

// The objects of one kind. An extension's functions may make more, unseen.
struct Tally {
  Count made;
  std::int64_t references;  // that the program has yet to release
};
enum class Kind { event, memory, kernel, program, sampler, queue, context };
using Tallies = std::array<Tally, static_cast<std::size_t>(Kind::context) + 1>;

struct Header {
  Ref process;  // its name
  std::uint32_t pid;
  Flag exited;
  Flag full;               // something could not be recorded
  Flag unwatched_library;  // the program may have reached OpenCL through one without hooks
  Ref unwatched_function;  // the name of an extension's function that it was given
  Ref calls;               // a list of Name
  Ref devices;
  Ref images;
  Ref builds;
  Ref kernels;
  Ref failures;
  Tallies tallies;
  std::array<Flag, 128> asked;  // whether it made each query of a device, from kFirstDeviceQuery
  std::array<Call, 128> in_flight;
};

}  // namespace clprobe::layout
