// What a supervisor reads from a worker, on whose pipe a driver may have scribbled.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "worker/protocol.h"

namespace {

template <class Parse>
void check_line(std::string_view line, Parse parse) {
  const auto parsed = parse(line);
  if (!parsed) return;
  const std::string written = clprobe::to_line(*parsed);
  const auto again = parse(written);
  if (!again || clprobe::to_line(*again) != written) {
    throw std::logic_error("a message changes when it is sent on");
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string_view bytes(reinterpret_cast<const char*>(data), size);
  clprobe::LineReader reader;
  bool parsed_one = false;
  // A pipe delivers its bytes in pieces of any size.
  for (std::size_t piece = 1 + size % 7; !bytes.empty(); piece *= 2) {
    reader.feed(bytes.substr(0, piece));
    bytes.remove_prefix(std::min(piece, bytes.size()));
    while (const auto line = reader.next_line()) {
      if (std::exchange(parsed_one, true)) continue;  // each is parsed alone, and a bad one slowly
      check_line(*line, clprobe::parse_message);
      check_line(*line, clprobe::parse_request);
    }
  }
  return 0;
}
