#include "import/listing.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <string>
#include <utility>
#include <vector>

#include "catalog/properties.h"
#include "import/dump.h"
#include "import/rows.h"
#include "model/lists.h"
#include "model/text.h"
#include "model/units.h"

namespace clprobe {
namespace {

// The rows of one platform or device, before their values are read.
using ListedRecord = std::vector<ListingRow>;

struct ListedPlatform {
  ListedRecord rows;
  std::vector<ListedRecord> devices;

  const ListingRow* find(std::string_view target) const {
    return find_in(rows, target, &ListingRow::target);
  }
};

// Sorts rows into platforms and devices: by the layout's headings, and else where a row repeats.
class ListingSorter {
 public:
  explicit ListingSorter(const ListingLayout& layout) : has_headings_(!layout.has_cl_names) {}

  void take(ListingRow row) {
    if (row.role == LabelRole::leaves_opencl) is_other_api_ = true;
    if (row.role == LabelRole::starts_platform) start_platform();
    if (is_other_api_) return;
    if (row.role == LabelRole::starts_device) start_device();
    if (row.role == LabelRole::names_platform) choose_platform(row.text);
    if (row.role != LabelRole::property) return;

    if (!row.target.starts_with("CL_")) {
      row.target.insert(0, is_in_device_ ? "CL_DEVICE_" : "CL_PLATFORM_");
    }
    if (row.target.starts_with("CL_PLATFORM_")) {
      take_platform_row(std::move(row));
    } else {
      take_device_row(std::move(row));
    }
  }

  // Whether the platforms all came first, and nothing said which devices are whose.
  bool is_ambiguous() const {
    return !has_headings_ && !was_chosen_ && platforms.size() > 1 &&
           std::all_of(platforms.begin(), platforms.end() - 1,
                       [](const ListedPlatform& platform) { return platform.devices.empty(); });
  }

  std::vector<ListedPlatform> platforms;

 private:
  ListedPlatform& platform() {
    if (platforms.empty()) platforms.emplace_back();
    return platforms[current_];
  }

  void start_platform() {
    current_ = platforms.size();
    platforms.emplace_back();
    is_in_device_ = is_other_api_ = false;
  }

  void start_device() {
    platform().devices.emplace_back();
    is_in_device_ = true;
  }

  void choose_platform(std::string_view text) {
    const auto index = parse_number(text);
    if (!index || *index >= platforms.size()) return;
    current_ = *index;
    was_chosen_ = true;
    is_in_device_ = false;
  }

  void take_platform_row(ListingRow row) {
    if (has_headings_) {
      if (is_in_device_ && row.target == "CL_PLATFORM_NAME") move_device_to(row.text);
      if (platforms.empty()) return;
    } else if (!platform().devices.empty() || platform().find(row.target) != nullptr) {
      start_platform();
    }
    if (platform().find(row.target) == nullptr) platform().rows.push_back(std::move(row));
  }

  // darktable names the platform among the rows of each device.
  void move_device_to(std::string_view name) {
    const ListingRow* known = platform().find("CL_PLATFORM_NAME");
    if (known == nullptr || known->text == name) return;
    ListedRecord device = std::move(platform().devices.back());
    platform().devices.pop_back();
    start_platform();
    start_device();
    platform().devices.back() = std::move(device);
  }

  void take_device_row(ListingRow row) {
    if (!is_in_device_) {
      if (has_headings_) return;
      start_device();
    }
    ListedRecord& device = platform().devices.back();
    if (const ListingRow* earlier = find_in(device, row.target, &ListingRow::target)) {
      if (has_headings_) return;
      // The next device began at the last gap, which is further up if this one lacks its start.
      auto first = device.end();
      for (auto at = device.end() - 1; !row.follows_gap && &*at != earlier; --at) {
        if (!at->follows_gap) continue;
        first = at;
        break;
      }
      ListedRecord next(first, device.end());
      device.erase(first, device.end());
      platform().devices.push_back(std::move(next));
    }
    platform().devices.back().push_back(std::move(row));
  }

  const bool has_headings_;
  std::size_t current_ = 0;
  bool is_in_device_ = false;
  bool is_other_api_ = false;
  bool was_chosen_ = false;
};

// Below this, a bare figure is in some unit that the program does not name.
std::uint64_t least_plausible_bytes(std::string_view name) {
  if (name == "CL_DEVICE_GLOBAL_MEM_SIZE" || name == "CL_DEVICE_MAX_MEM_ALLOC_SIZE") return kMiB;
  const bool is_small_memory =
      name == "CL_DEVICE_LOCAL_MEM_SIZE" || name == "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE";
  return is_small_memory ? kKiB : 0;
}

// Stores "48 KB", "255 MByte" or "65536". Returns false if the text is no size.
bool store_size(DumpedDevice& device, const ListingRow& row) {
  const std::string text = replace_all(
      replace_all(lower_case(row.text.substr(0, row.text.find('('))), "bytes", "b"), "byte", "b");
  const auto size = parse_size(text);
  if (!size || *size < least_plausible_bytes(row.target)) return false;
  device.properties.set(row.target, *size);
  const auto unit = parse_size("1" + text.substr(text.find_last_of("0123456789") + 1));
  if (unit > 1U) device.rounded[row.target] = *unit;
  return true;
}

// Whether a value in which the text ends cannot be the start of a longer one.
bool shows_its_end(const ListingRow& row) {
  const PropertyInfo* info = find_property(row.target);
  if (row.target.empty()) return true;  // a heading
  if (info == nullptr) return false;    // a name, a vendor or a version
  if (info->type == PropertyType::boolean || row.text.ends_with(']')) return true;
  if (!info->is_figure()) return false;
  const auto number = parse_number(row.text);
  if (!number) return row.text.find_first_not_of("0123456789.,_x") != row.text.npos;  // has a unit
  // No count that a device reports starts with the digits of such a power of two.
  return info->unit != "bytes" && *number >= 128 && std::has_single_bit(*number);
}

DumpedDevice read_record(const ListedRecord& record, std::vector<std::string>& unread) {
  DumpedDevice reading;
  for (const ListingRow& row : record) {
    if (row.text.empty() || row.text == "N/A") continue;
    const bool is_size = find_property(row.target)->unit == "bytes";
    // A list that ends in "..." must not be taken for all that the device has.
    const bool is_elided = row.target.ends_with("_EXTENSIONS") && !is_extension_line(row.text);
    if (is_elided ||
        !(is_size ? store_size(reading, row) : Dump::store(reading, row.target, row.text))) {
      unread.push_back(row.target);
    }
  }
  return reading;
}

struct Listing {
  Report report{.source = Source::imported};
  std::size_t device_values = 0;
};

Listing listing_of(ListingRows read) {
  ListingSorter sorter(*read.layout);
  std::string cut_property;
  for (ListingRow& row : read.rows) {
    if (row.may_be_cut && !shows_its_end(row)) {
      cut_property = row.target;
    } else {
      sorter.take(std::move(row));
    }
  }
  const bool is_ambiguous = sorter.is_ambiguous();
  if (is_ambiguous) sorter.platforms = {{.devices = sorter.platforms.back().devices}};

  Listing listing;
  Report& report = listing.report;
  std::vector<std::string> unread;
  bool is_rounded = false;
  for (const ListedPlatform& listed : sorter.platforms) {
    Platform platform = platform_of(read_record(listed.rows, unread));
    for (const ListedRecord& record : listed.devices) {
      DumpedDevice device = read_record(record, unread);
      listing.device_values += device.properties.all().size();
      is_rounded = is_rounded || !device.rounded.empty();
      platform.devices.push_back(
          device_of(std::move(device), report.platforms.size(), platform.devices.size()));
    }
    report.platforms.push_back(std::move(platform));
  }
  report.remarks.push_back(fmt::format("This is {}, which shows only a part of what clinfo does{}.",
                                       read.layout->name, is_rounded ? ", and rounds sizes" : ""));
  if (is_ambiguous) {
    report.remarks.emplace_back(
        "It does not say which platform each device belongs to, so its platforms are left out.");
  }
  if (!cut_property.empty()) {
    report.remarks.push_back(
        fmt::format("The last line has no line end, so its value may be cut off. {} is left out.",
                    cut_property));
  }
  if (!unread.empty()) report.remarks.push_back(unread_remark(unread));
  return listing;
}

}  // namespace

std::optional<Report> read_listing(std::string_view text) {
  Listing best;
  for (ListingRows& read : listing_rows(text)) {
    Listing listing = listing_of(std::move(read));
    if (listing.device_values > best.device_values) best = std::move(listing);
  }
  if (best.device_values < kFewestRows) return std::nullopt;
  return std::move(best.report);
}

}  // namespace clprobe
