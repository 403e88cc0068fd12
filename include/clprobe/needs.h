#pragma once

// What a kernel or a whole program asks of a device. src/fit/fit.h holds it against one.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "clprobe/record.h"

namespace clprobe {

// Sizes are in bytes, an image's in pixels or layers, and the rest are counts.
enum class Resource {
  local_memory,
  private_memory,   // of one work-item
  constant_args,    // how many
  constant_buffer,  // the largest that is passed as one
  constant_data,    // the __constant variables of the source
  parameter_size,
  read_images,
  write_images,
  read_write_images,
  samplers,
  work_group,      // the work-items of a launch's group
  required_group,  // in place of that, where reqd_work_group_size fixes it
  work_item_x,
  work_item_y,
  work_item_z,
  allocation,    // the largest
  total_memory,  // at its peak
  image2d_width,
  image2d_height,
  image3d_width,
  image3d_height,
  image3d_depth,
  image_array,
  image_buffer,
};
constexpr auto names_of(Resource /*tag*/) {
  return std::array{"local-memory",      "private-memory", "constant-args",  "constant-buffer",
                    "constant-data",     "parameter-size", "read-images",    "write-images",
                    "read-write-images", "samplers",       "work-group",     "required-group",
                    "work-item-x",       "work-item-y",    "work-item-z",    "allocation",
                    "total-memory",      "image2d-width",  "image2d-height", "image3d-width",
                    "image3d-height",    "image3d-depth",  "image-array",    "image-buffer"};
}

struct Need {
  Resource resource = Resource::local_memory;
  std::uint64_t amount = 0;
  bool estimate = false;  // the device may count otherwise, so this can only warn
  std::string from;       // where an estimate comes from, such as "1:0"; may be empty
  std::string detail;     // follows the amount, such as "in argument 1"; may be empty
  bool asked = false;  // the program asked its device for this limit, so may need less on another
  UnknownFields unknown;

  bool operator==(const Need&) const = default;
  static void fields(auto& self, auto& field) {
    field("resource", self.resource);
    field("amount", self.amount);
    field("estimate", self.estimate);
    field("from", self.from);
    field("detail", self.detail);
    field("asked", self.asked);
  }
};

// Spelt as in a report's `image_formats`.
struct ImageUse {
  std::string image_type;  // "CL_MEM_OBJECT_IMAGE2D"
  std::string access;      // "CL_MEM_READ_ONLY"
  std::string format;      // "CL_RGBA/CL_FLOAT"
  UnknownFields unknown;

  bool operator==(const ImageUse&) const = default;
  static void fields(auto& self, auto& field) {
    field("image_type", self.image_type);
    field("access", self.access);
    field("format", self.format);
  }
};

// What is left out is not judged.
struct Needs {
  std::string subject;  // the kernel's name; empty for a whole program
  std::vector<Need> amounts;
  // What the driver promises the kernel. Set it only for the device whose driver that is.
  std::optional<std::uint64_t> largest_group;
  std::vector<ImageUse> images;
  std::string language;                 // as -cl-std has it, such as "CL2.0"
  std::vector<std::string> extensions;  // __opencl_c_ features too
  std::vector<std::string> uses;        // the built-ins that it calls, and its kinds of loop
  UnknownFields unknown;

  const Need* find(Resource resource) const;
  const Need* group() const;  // the required one, or else the largest that was launched
  // Keeps the larger amount if the resource is there already. Zero is no need.
  void add(const Need& need);
  // The group's work-items and each of its sides.
  void add_group(const std::vector<std::uint64_t>& sides, bool is_required);

  bool operator==(const Needs&) const = default;
  static void fields(auto& self, auto& field) {
    field("subject", self.subject, kId);
    field("amounts", self.amounts);
    field("largest_group", self.largest_group);
    field("images", self.images);
    field("language", self.language);
    field("extensions", self.extensions);
    field("uses", self.uses);
  }
};

}  // namespace clprobe
