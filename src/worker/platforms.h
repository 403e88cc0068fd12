#pragma once

#include <vector>

#include "worker/opencl.h"
#include "worker/protocol.h"

namespace clprobe {

// The platforms and devices that this worker can see.
class Platforms {
 public:
  Listing list(const ListRequest& request);
  InfoReply ask(const InfoRequest& request) const;
  OpenDevice open(const OpenRequest& request) const;

 private:
  struct Entry {
    cl_platform_id platform;
    CallSource calls;
    std::vector<cl_device_id> devices;
  };

  void add_from_loader(const ListRequest& request, Listing& listing);
  void add_from_driver(const std::string& library, Listing& listing);
  // Sends the calls that follow to this platform.
  const Entry& turn_to(std::size_t platform) const;

  std::vector<Entry> entries_;
};

// Loads `library` and says why it is of no use as an ICD; empty if it is.
std::string icd_load_error(const std::string& library);

FormatsReply list_image_formats(const OpenDevice& open);

}  // namespace clprobe
