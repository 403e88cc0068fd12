// The record that `watch` reads of a program, which may have written over it.

#include <cstddef>
#include <cstdint>
#include <string>

#include "interposer/record_layout.h"
#include "watch/records.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  // A short input would be refused for its length alone. Its lists may lie within its header.
  std::string bytes(data, data + size);
  bytes.append(sizeof(clprobe::layout::Header), '\0');
  clprobe::ProcessRecords records;
  clprobe::add_record(records, bytes);
  return 0;
}
