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
  std::vector<cl_platform_id> platforms_;
  std::vector<std::vector<cl_device_id>> devices_;
};

// Loads `library` and says why it is of no use as an ICD; empty if it is.
std::string icd_load_error(const std::string& library);

FormatsReply list_image_formats(const OpenDevice& open);

}  // namespace clprobe
