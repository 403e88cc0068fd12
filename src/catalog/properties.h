#pragma once

// The property table: one row for each platform or device query. It drives querying, printing and
// importing.

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "catalog/constants.h"
#include "catalog/query.h"
#include "clprobe/properties.h"

namespace clprobe {

// What a driver answers with. The comments say which Value holds it.
enum class PropertyType {
  text,            // string, verbatim up to its NUL
  boolean,         // bool
  uint32,          // number
  uint64,          // number
  size,            // number
  version,         // number: a packed cl_version
  enumeration,     // number, named by `constants`
  bit_field,       // number, its bits named by `constants`
  uint32_list,     // numbers
  uint64_list,     // numbers
  size_list,       // numbers
  enum_list,       // numbers, each named by `constants`
  partition_list,  // numbers, each named by `constants`; a lone 0 means none
  version_list,    // named versions
  text_list,       // strings
  uuid,            // string: "00112233-4455-6677-8899-aabbccddeeff"
  luid,            // string: "0011-223344556677"
  pci_address,     // numbers: domain, bus, device, function
  amd_topology,    // the same, with a domain of 0; empty if the device is not on PCI Express
  dot_product,     // six numbers, 0 or 1: signed, unsigned and mixed, then each with saturation
  queue_families,  // strings: "NAME:COUNT:PROPERTIES:CAPABILITIES", the last two as "0x3"
  handle,          // bool: whether it is set; its value means nothing outside one process
  handle_list,     // number: how many there are
};

enum PropertyFlag : unsigned {
  kVolatile = 1U << 0,      // may change from one run to the next
  kMayFail = 1U << 1,       // an error is no fault
  kIdentifying = 1U << 2,   // tells one machine from another of the same kind
  kHex = 1U << 3,           // printed in hexadecimal
  kExperimental = 1U << 4,  // its extension is not final
  kOfKernel = 1U << 5,      // asked of a trivial kernel, so only an audit has it
};

struct PropertyInfo {
  std::string_view name;  // the main name, as clinfo spells it
  std::uint32_t code = 0;
  PropertyType type = PropertyType::text;
  std::string_view label;
  // Alternatives between '|': the lowest core version, an extension, or "extension@version".
  std::string_view since = "1.0";
  std::string_view unit;  // "bytes", "work-items", "MHz" ...
  unsigned flags = 0;
  Constants constants;
  Scope scope = Scope::device;
  std::string_view group;

  bool has(PropertyFlag flag) const { return (flags & flag) != 0; }
  bool is_figure() const { return type >= PropertyType::uint32 && type <= PropertyType::size; }
  bool is_vendor_query() const;
};

// A second name for a query, from the core version or the extension that the main name is not from.
struct PropertyAlias {
  std::string_view name;
  std::string_view main_name;
  std::string_view since;
};

// In the order of printing, a group's rows together.
std::span<const PropertyInfo> property_table(Scope scope);
std::span<const PropertyAlias> property_aliases();

// The row of a main name or of an alias; null if there is none.
const PropertyInfo* find_property(std::string_view name);
bool is_alias(std::string_view name);

// Whether the version and the extensions in `properties` meet a row's or an alias's `since`.
bool is_available(std::string_view since, const Properties& properties);

// Whether they allow the query, under any of its names.
bool is_available(const PropertyInfo& info, const Properties& properties);

// Copies each value to its main name, and to every alias that is available. Readers can then
// always use the main name: CL_DEVICE_QUEUE_PROPERTIES, CL_DEVICE_MAX_WORK_ITEM_SIZES,
// CL_DEVICE_UUID_KHR, CL_DEVICE_IL_VERSION, CL_DEVICE_NUMERIC_VERSION.
void add_aliases(Scope scope, Properties& properties);

// The major and minor number of a packed cl_version.
Version unpack_version(std::uint64_t packed);

// Empty if the device gives no list of its OpenCL C versions.
std::optional<bool> lists_language(const Properties& device, Version language);

// The version that the versioned list of extensions gives one of them.
std::optional<Version> extension_version(const Properties& properties, std::string_view name);

}  // namespace clprobe
