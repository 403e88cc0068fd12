#include "watch/records.h"

#include <CL/cl.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <tuple>

#include "catalog/decode.h"
#include "interposer/launch_note.h"

namespace clprobe {
namespace {

struct DamagedRecord {};

template <class Value>
std::optional<Value> mapped(const std::map<layout::Ref, Value>& map, layout::Ref ref) {
  const auto found = map.find(ref);
  return found == map.end() ? std::nullopt : std::optional(found->second);
}

// The index of the item that is like `wanted`, which is added if there is none.
template <class Item>
std::size_t interned(std::vector<Item>& items, Item wanted, auto key) {
  const auto found = std::find_if(items.begin(), items.end(),
                                  [&](const Item& item) { return key(item) == key(wanted); });
  const auto index = static_cast<std::size_t>(found - items.begin());
  if (index == items.size()) items.push_back(std::move(wanted));
  return index;
}

std::string declared_type(const layout::ArgumentEntry& argument) {
  if (argument.access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY) return "__write_only";
  if (argument.access == CL_KERNEL_ARG_ACCESS_READ_WRITE) return "__read_write";
  if (argument.access == CL_KERNEL_ARG_ACCESS_READ_ONLY) return "__read_only";
  if (argument.space == CL_KERNEL_ARG_ADDRESS_CONSTANT) return "__constant *";
  if (argument.space == CL_KERNEL_ARG_ADDRESS_LOCAL) return "__local *";
  if (argument.space == CL_KERNEL_ARG_ADDRESS_GLOBAL) return "__global *";
  return argument.space == CL_KERNEL_ARG_ADDRESS_PRIVATE ? "__private" : "";
}

class RecordReader {
 public:
  RecordReader(ProcessRecords& records, std::string_view bytes)
      : records_(records), bytes_(bytes), header_(read<layout::Header>(0)) {}

  void add_process() {
    records_.full = records_.full || header_.full != 0;
    records_.unwatched_library = records_.unwatched_library || header_.unwatched_library != 0;
    if (header_.unwatched_function != 0)
      records_.unwatched_function = text(header_.unwatched_function);
    RecordedProcess& process = records_.processes.emplace_back(
        RecordedProcess{text(header_.process), header_.pid, header_.exited != 0, header_.tallies});
    for (const auto& [ref, call] : list<layout::Name>(header_.calls))
      records_.calls.insert(text(call.text));
    add_devices();
    add_builds();
    for (const auto& [ref, entry] : list<layout::KernelEntry>(header_.kernels)) {
      process.kernels.push_back(kernel_of(entry));
      kernels_[ref] = process.kernels.size() - 1;
    }
    for (const layout::Call& call : header_.in_flight) {
      if (call.taken == 0) continue;
      const std::string name(call.name.data(), strnlen(call.name.data(), call.name.size()));
      process.in_flight.push_back(call_of(name, call.subject, process));
    }
    for (const auto& [ref, entry] : list<layout::FailureEntry>(header_.failures)) {
      FailedCall& failed =
          process.failures.emplace_back(call_of(text(entry.call), entry.subject, process)).call;
      failed.code = entry.code;
      failed.count = entry.count;
      failed.unfinished = entry.unfinished;
      failed.log = text(entry.log);
    }
  }

 private:
  std::string_view part(std::uint64_t start, std::uint64_t size) const {
    if (start > bytes_.size() || size > bytes_.size() - start) throw DamagedRecord{};
    return bytes_.substr(start, size);
  }

  template <class Entry>
  Entry read(std::uint64_t start) const {
    Entry entry;
    std::memcpy(&entry, part(start, sizeof entry).data(), sizeof entry);
    return entry;
  }

  std::string text(layout::Ref ref) const {
    if (ref == 0) return "";
    return std::string(part(ref + sizeof(layout::Text), read<layout::Text>(ref).length));
  }

  // Oldest first.
  template <class Entry>
  std::map<layout::Ref, Entry> list(layout::Ref ref) const {
    std::map<layout::Ref, Entry> entries;
    while (ref != 0) {
      const Entry& entry = entries[ref] = read<Entry>(ref);
      if (entry.next >= ref) throw DamagedRecord{};
      ref = entry.next;
    }
    return entries;
  }

  std::size_t device_at(layout::Ref ref) const {
    if (!devices_.contains(ref)) throw DamagedRecord{};
    return devices_.at(ref);
  }

  Properties properties_of(Scope scope, layout::Ref answers) const {
    Properties properties;
    for (const auto& [ref, answer] : list<layout::Answer>(answers)) {
      const std::string given = text(answer.bytes);
      const std::vector<std::uint8_t> bytes(given.begin(), given.end());
      for (const PropertyInfo& info : property_table(scope)) {
        if (info.code != answer.query || bytes.empty()) continue;
        if (auto value = decode_answer(info, bytes).value) properties.set(info.name, *value);
      }
    }
    return properties;
  }

  void add_devices() {
    for (const auto& [ref, entry] : list<layout::DeviceEntry>(header_.devices)) {
      devices_[ref] = interned(records_.devices,
                               {properties_of(Scope::platform, entry.platform_answers),
                                properties_of(Scope::device, entry.answers), entry.position},
                               [](const RecordedDevice& one) {
                                 return std::tuple(one.platform, one.position,
                                                   one.properties.text("CL_DEVICE_NAME"));
                               });
      RecordedDevice& device = records_.devices[devices_[ref]];
      device.uses.push_back(entry);
      for (std::uint32_t i = 0; i < header_.asked.size(); ++i) {
        if (header_.asked[i] != 0) device.asked.insert(layout::kFirstDeviceQuery + i);
      }
    }
    for (const auto& [ref, image] : list<layout::ImageEntry>(header_.images))
      records_.devices[device_at(image.device)].images.push_back(image);
  }

  void add_builds() {
    for (const auto& [ref, entry] : list<layout::BuildEntry>(header_.builds)) {
      if (entry.origin > layout::Origin::il) throw DamagedRecord{};
      builds_[ref] = interned(
          records_.builds,
          {device_at(entry.device), static_cast<BuildOrigin>(entry.origin), text(entry.source),
           text(entry.text), text(entry.options), entry.is_linked != 0},
          [](const RecordedBuild& one) {
            return std::tie(one.device, one.origin, one.options, one.text);
          });
      if (entry.built != 0) records_.builds[builds_[ref]].built = true;
    }
  }

  RecordedKernel kernel_of(const layout::KernelEntry& entry) const {
    RecordedKernel kernel{text(entry.name), device_at(entry.device), mapped(builds_, entry.build),
                          entry};
    for (std::uint64_t i = 0; i < entry.argument_count; ++i) {
      const auto argument =
          read<layout::ArgumentEntry>(entry.arguments + i * sizeof(layout::ArgumentEntry));
      kernel.arguments.push_back({argument, text(argument.name), declared_type(argument)});
    }
    kernel.unsaved = text(entry.unsaved);
    return kernel;
  }

  RecordedCall call_of(const std::string& name, const layout::Subject& subject,
                       const RecordedProcess& process) const {
    RecordedCall made{.device = mapped(devices_, subject.device),
                      .kernel = mapped(kernels_, subject.kernel)};
    made.call.call = name;
    made.call.build = mapped(builds_, subject.build);
    if (made.kernel) made.call.kernel = process.kernels[*made.kernel].name;
    if (subject.argument > 0) made.call.argument = subject.argument - 1;
    if (subject.bytes > 0) made.call.bytes = subject.bytes;
    return made;
  }

  ProcessRecords& records_;
  std::string_view bytes_;
  layout::Header header_;
  std::map<layout::Ref, std::size_t> devices_;
  std::map<layout::Ref, std::size_t> builds_;
  std::map<layout::Ref, std::size_t> kernels_;
};

// The start of each file.
void for_each_record(const std::string& folder, std::size_t most, const auto& take) {
  std::error_code error;
  for (std::filesystem::directory_iterator file(folder, error), end; !error && file != end;
       file.increment(error)) {
    if (file->path().filename() == layout::kContentsFolder) continue;
    std::error_code is_gone;
    const std::uintmax_t size = file->file_size(is_gone);
    std::string bytes(is_gone ? 0 : std::min<std::uintmax_t>(size, most), '\0');
    std::ifstream(file->path(), std::ios::binary)
        .read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    take(bytes);
  }
}

}  // namespace

void add_record(ProcessRecords& records, std::string_view bytes) {
  // A process that could not map its file leaves it blank.
  if (bytes.find_first_not_of('\0') == std::string_view::npos) {
    records.full = true;
    return;
  }
  try {
    RecordReader(records, bytes).add_process();
  } catch (const DamagedRecord&) {
    records.damaged = true;
  }
}

ProcessRecords read_records(const std::string& folder) {
  ProcessRecords records;
  for_each_record(folder, layout::kLargestFile,
                  [&](const std::string& bytes) { add_record(records, bytes); });
  std::stable_sort(
      records.processes.begin(), records.processes.end(),
      [](const RecordedProcess& a, const RecordedProcess& b) { return a.pid < b.pid; });
  return records;
}

bool has_kernels(const std::string& folder) {
  bool found = false;
  for_each_record(folder, sizeof(layout::Header), [&](const std::string& bytes) {
    layout::Header header{};
    std::memcpy(&header, bytes.data(), bytes.size());
    found = found || header.kernels != 0;
  });
  return found;
}

}  // namespace clprobe
