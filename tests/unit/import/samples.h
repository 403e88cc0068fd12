#pragma once

#include <string>

#include "import/encoding.h"
#include "import/load.h"

namespace clprobe {

inline std::string paste_sample(const std::string& folder, const std::string& name) {
  return read_text(CLPROBE_SOURCE_DIR "/tests/fixtures/" + folder + "/" + name + ".txt");
}

inline std::string clinfo_sample(const std::string& name) { return paste_sample("clinfo", name); }

inline Report import_bytes(const std::string& bytes) { return import_report(decode_text(bytes)); }

}  // namespace clprobe
